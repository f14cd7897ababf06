//! Estimates where users live from their links, posts and profiles.
//!
//! Build a [`Dataset`] with a [`DatasetBuilder`], and convert it to [`Data`](crate::Data) to evaluate or predict.

mod breakdown;
mod builder;
mod candidate_scores;
mod case;
mod data;
mod declared_locations;
mod explain;
mod interactions;
mod interned_rows;
pub(crate) mod methods;
mod network;
mod odds;
mod pair_sums;
mod post_places;
mod propagation;
mod reciprocated;
mod relation_profile;
mod residents;
mod text_sums;
mod training;
mod user_words;

pub use self::breakdown::{get_size_class, get_size_class_range};
pub use self::builder::{DatasetBuilder, DroppedEdges};
pub use self::candidate_scores::{Candidate, ScoreBreakdown};
pub use self::data::{Dataset, DatasetStats};
pub use self::declared_locations::ProfilePlace;
pub use self::explain::{Neighbour, UserExplanation};
pub use self::network::Network;
pub use self::post_places::PostPlacesBuilder;
pub use self::relation_profile::{DegreeStats, RelationProfile};
