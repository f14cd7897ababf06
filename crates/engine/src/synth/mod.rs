//! Generates synthetic follow graphs and posts over Japan. They demonstrate the methods, but are no evidence of real
//! accuracy.

mod dump;
mod network;
mod phrases;
mod posts;
mod profiles;
mod weighted_sampler;

pub use self::dump::{Dump, DumpedPost};
pub use self::network::{Network, Settings};
pub use self::posts::{PostSettings, SyntheticPost, generate_posts};
pub use self::profiles::SyntheticProfile;

/// The revision of the graph generator. It is incremented whenever the same seed gives a different graph.
pub const NETWORK_REVISION: u32 = 1;
/// The revision of the post generator. It is incremented whenever the same seed gives different posts.
pub const POSTS_REVISION: u32 = 1;
/// The revision of the dump generator. It is incremented whenever the same seed gives a different dump.
pub const DUMP_REVISION: u32 = 1;
