//! Interns the user ids in batches of input rows, and prunes edges when there are too many users.

use idokoro_areas::{AreaId, LatLon};

use super::interactions::InteractionCount;
use crate::graph::interner::{Ids, Interner};
use crate::graph::ties::EdgeList;
use crate::graph::{Interaction, Tie, UserId};

/// The kind of input that a label came from.
#[derive(Clone, Copy, Debug)]
pub(super) enum LabelOrigin {
    /// The label was an area code or name.
    Area,
    Point(LatLon),
    Geotags,
}

/// A batch of rows whose ids are not yet interned.
#[derive(Debug, Default)]
pub(super) struct RowBatch {
    /// The source and target of each follow, interleaved.
    pub follow_ids: Ids,
    /// The attributes of the follows, up to the last that is not the default.
    pub ties: Vec<Tie>,
    /// The source and target of each entry of `interactions`, interleaved.
    pub interaction_ids: Ids,
    /// The kind and post count of each interaction.
    pub interactions: Vec<(Interaction, u32)>,
    /// The user of each entry of `homes`.
    pub user_ids: Ids,
    /// The label of each user in `user_ids`, or `None` for a user added without one.
    pub homes: Vec<Option<(AreaId, LabelOrigin)>>,
    /// If set, pruning starts once more than this many new users appear after this batch.
    pub max_new_users: Option<usize>,
}

#[derive(Debug, Default)]
pub(super) struct InternedRows {
    /// The mapping from textual ids to user numbers.
    pub interner: Interner,
    /// The follows, in one list per batch so that growth never copies them.
    pub follows: Vec<EdgeList>,
    /// The interactions from posts.
    pub interactions: Vec<InteractionCount>,
    /// The labels, in input order.
    pub labels: Vec<(UserId, AreaId, LabelOrigin)>,
    /// The users who were added with no label.
    pub unlabelled: Vec<UserId>,
    /// The user count when pruning was enabled, and the user count above which pruning starts.
    pub pruning: Option<(u32, usize)>,
    /// The number of follows that pruning has removed.
    pub pruned_count: u64,
}

impl InternedRows {
    /// Interns and appends the rows of `batch`, then prunes if the user count exceeds the threshold.
    pub fn add_batch(&mut self, batch: RowBatch) {
        let endpoints = self.interner.intern_all(&batch.follow_ids).as_chunks().0.to_vec();
        self.follows.push(EdgeList { endpoints, ties: batch.ties, ..EdgeList::default() });
        let interacting = self.interner.intern_all(&batch.interaction_ids);
        for (&endpoints, (kind, count)) in interacting.as_chunks().0.iter().zip(batch.interactions) {
            self.interactions.push(InteractionCount { endpoints, kind, count });
        }
        for (user, home) in self.interner.intern_all(&batch.user_ids).into_iter().zip(batch.homes) {
            match home {
                Some((area, origin)) => self.labels.push((user, area, origin)),
                None => self.unlabelled.push(user),
            }
        }
        let user_count = self.interner.len();
        self.pruning = self
            .pruning
            .or(batch.max_new_users.map(|max_new_users| (user_count as u32, user_count + max_new_users)));
        if let Some((kept_user_count, _)) = self.pruning.filter(|&(_, threshold)| user_count > threshold) {
            self.prune_edges(kept_user_count);
        }
    }

    fn prune_edges(&mut self, kept_user_count: u32) {
        let was_closed = std::mem::replace(&mut self.interner.is_closed, true);
        let first_unpruned = if was_closed { self.follows.len() - 1 } else { 0 };
        for follows in &mut self.follows[first_unpruned..] {
            let previous_count = follows.endpoints.len();
            follows.retain(|ends| ends.iter().all(|end| end.0 < kept_user_count));
            self.pruned_count += (previous_count - follows.endpoints.len()) as u64;
        }
    }
}
