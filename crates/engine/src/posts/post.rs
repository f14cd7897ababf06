//! One post, without its label.

use serde::{Deserialize, Serialize};

use crate::cases::CaseId;
use crate::graph::UserId;

/// The index of a post in its corpus.
pub type PostId = CaseId;

/// A timestamp, in seconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnixSeconds(pub i64);

/// One post of a corpus, without its label.
#[derive(Clone, Debug)]
pub struct Post {
    /// The id in the file, or else the number of the data row.
    pub name: Box<str>,
    /// The number of the post's data row in the file, from 1.
    pub row: u32,
    /// The index among the corpus's authors, or `None` if the post has no author.
    pub author: Option<UserId>,
    /// The time of the post, or `None` if it is unknown.
    pub time: Option<UnixSeconds>,
    /// The normalised text.
    pub text: Box<str>,
    /// The key that identifies the post in every random draw. It depends on neither its row nor its label.
    pub(super) key: u64,
    /// A key that the post shares with its copies, which a split must keep on one side.
    pub(super) copy_key: u64,
}
