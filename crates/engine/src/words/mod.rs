//! Infers locations from the words of a text.
//!
//! [`toponyms`] resolves place names with the gazetteer and needs no labels. The other modules learn from labels:
//! texts are split into terms and stored in [`TermBags`], and a [`WordModel`] finds the zones where each term is more
//! or less frequent than expected.

mod bags;
mod bags_builder;
mod counts;
mod local;
mod model;
mod population;
mod readable;
mod term_effects;
mod terms;
pub(crate) mod toponyms;
mod zone_shares;
mod zones;

pub(crate) use self::bags::TermBags;
pub(crate) use self::bags_builder::TermBagsBuilder;
pub use self::local::{LocalWord, LocalWords};
pub use self::model::InfluentialWord;
pub(crate) use self::model::WordModel;
