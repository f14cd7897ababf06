//! Stores user ids and the graph of links between users.

pub(crate) mod interner;
mod link_set;
mod link_weights;
mod links;
pub(crate) mod ties;
mod users;

pub use self::interner::{Id, Ids};
pub(crate) use self::link_set::LinkSet;
pub use self::link_weights::ChannelStrengths;
pub use self::links::{Graph, Link, Relation};
pub use self::ties::{Channel, Interaction, Tie};
pub use self::users::{UserId, Users};
