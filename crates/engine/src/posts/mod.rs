//! Estimates where posts were sent, by label propagation over place names and time (Ueda et al.), its baselines, and
//! `fused`.

mod author_cap;
mod builder;
mod corpus;
mod data;
mod explain;
mod graph;
mod iteration;
mod methods;
mod names;
mod neighbours;
mod parameters;
mod post;
mod propagation;
mod training;

pub use self::builder::{CorpusBuilder, NewPost};
pub use self::corpus::Corpus;
pub use self::data::{CorpusStats, PostData};
pub use self::explain::{LinkedPost, PostExplanation, PostView};
pub use self::iteration::PropagationSnapshot;
pub use self::post::{Post, PostId, UnixSeconds};
pub use self::training::PostLink;

/// The revision of the code that all methods for posts share. It rises whenever the order or the splits of posts
/// change.
pub const REVISION: u32 = 2;
