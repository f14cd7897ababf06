//! Summary statistics of an imported dump of posts and of the profiles.

use idokoro_engine::Interaction;
use serde::{Deserialize, Serialize};

/// The numbers of authors and interactions in a dump. Interactions with oneself are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DumpStats {
    /// The number of distinct users who have a post.
    pub authors: usize,
    /// The number of mentions.
    pub mentions: u64,
    /// The number of replies.
    pub replies: u64,
    /// The number of quotes.
    pub quotes: u64,
    /// The number of reposts.
    pub reposts: u64,
    /// The number of interactions, of any of the four kinds, whose target has a post in the dump.
    pub links_to_authors: u64,
    /// The number of handles that several accounts have used. A mention by such a handle alone is dropped.
    pub disputed_handles: usize,
}

impl DumpStats {
    /// Returns the total number of mentions, replies, quotes and reposts.
    pub fn link_count(&self) -> u64 {
        self.mentions + self.replies + self.quotes + self.reposts
    }

    /// Returns the counter for interactions of `kind`.
    pub fn get_count_mut(&mut self, kind: Interaction) -> &mut u64 {
        match kind {
            Interaction::Mention => &mut self.mentions,
            Interaction::Reply => &mut self.replies,
            Interaction::Quote => &mut self.quotes,
            Interaction::Repost => &mut self.reposts,
        }
    }
}

/// The numbers of imported profiles, by how usable their location field is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProfileStats {
    /// The number of users who have a profile.
    pub profiles: usize,
    /// The number of profiles with a non-empty location.
    pub with_location: usize,
    /// The number of profiles whose location matches at least one area.
    pub understood: usize,
    /// The number of profiles whose location is identical to the user's label, and so is not independent evidence.
    pub used_as_labels: usize,
}
