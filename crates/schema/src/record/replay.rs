//! Compares the results of a replayed run with its record.

use idokoro_engine::JobOutput;
use serde::{Deserialize, Serialize};

use super::revisions;
use crate::{Record, RecordedResult, VersionedComponent};

/// The comparison of a repeated run with its record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// The version of Idokoro that wrote the record.
    pub release: String,
    /// Whether the record has prediction digests. Without them, only the totals can be compared.
    pub has_digests: bool,
    /// The results that are not known to be the same.
    pub changes: Vec<ResultChange>,
}

/// The outcome of comparing a replay with its record, ordered by severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ReplayStatus {
    /// Every result matches the record.
    Identical,
    /// Results differ, but a method or component that they depend on has been revised since the record.
    Revised,
    /// A result differs, and no revision explains it.
    Differs,
}

/// A result that may differ between the record and the replay, or that only one of them has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResultChange {
    /// The key that identifies the result, such as `loo majority-vote/follower`.
    pub of: String,
    /// The recorded result, or `None` if the record lacks it.
    pub recorded: Option<RecordedResult>,
    /// The replayed result, or `None` if the replay did not produce it.
    pub now: Option<RecordedResult>,
    /// Whether the method's revision differs from the recorded one.
    pub is_method_revised: bool,
    /// The components whose revisions differ from the recorded ones.
    pub revised_parts: Vec<VersionedComponent>,
}

impl ResultChange {
    /// Returns `Revised` if a revision explains this difference, and `Differs` otherwise.
    pub fn get_status(&self) -> ReplayStatus {
        let is_explained = self.is_method_revised || !self.revised_parts.is_empty();
        if is_explained { ReplayStatus::Revised } else { ReplayStatus::Differs }
    }

    fn from_results(key: &str, recorded: Option<&RecordedResult>, replayed: Option<&RecordedResult>) -> Self {
        let (recorded, now) = (recorded.cloned(), replayed.cloned());
        Self { of: key.into(), recorded, now, is_method_revised: false, revised_parts: Vec::new() }
    }
}

impl Replay {
    /// Returns the most severe status among the changes, or `Identical` if there are none.
    pub fn get_status(&self) -> ReplayStatus {
        self.changes.iter().map(ResultChange::get_status).max().unwrap_or(ReplayStatus::Identical)
    }
}

impl Record {
    /// Compares `output`, from replaying this record's job, with the recorded results.
    pub fn compare_results(&self, output: &JobOutput) -> Replay {
        let (results, mut changes) = (RecordedResult::list_from_output(output), Vec::new());
        for recorded in &self.results {
            match results.iter().find(|now| now.of == recorded.of) {
                Some(replayed) => changes.extend(self.detect_change(recorded, replayed)),
                None => changes.push(ResultChange::from_results(&recorded.of, Some(recorded), None)),
            }
        }
        let unrecorded = results.iter().filter(|now| self.results.iter().all(|old| old.of != now.of));
        changes.extend(unrecorded.map(|now| ResultChange::from_results(&now.of, None, Some(now))));
        let has_digests = self.results.iter().all(|result| result.digest.is_some());
        Replay { release: self.idokoro.clone(), has_digests, changes }
    }

    fn detect_change(&self, recorded: &RecordedResult, replayed: &RecordedResult) -> Option<ResultChange> {
        let change = ResultChange {
            is_method_revised: recorded.revision != replayed.revision,
            revised_parts: self.list_revised_components(),
            ..ResultChange::from_results(&replayed.of, Some(recorded), Some(replayed))
        };
        let get_totals =
            |result: &RecordedResult| (result.users, result.answered, result.right, result.mean_error_km);
        let has_same_predictions = match recorded.digest {
            Some(_) => recorded.digest == replayed.digest,
            // Without a digest, an evaluation's mean error reflects any changed prediction, but a prediction's counts
            // do not.
            None => recorded.right.is_some() || change.get_status() != ReplayStatus::Revised,
        };
        (get_totals(recorded) != get_totals(replayed) || !has_same_predictions).then_some(change)
    }

    /// Returns the components revised since the record. One that the record does not list counts as revision 1.
    fn list_revised_components(&self) -> Vec<VersionedComponent> {
        let mut components = revisions::collect_revisions(&self.job, &self.setup);
        components
            .retain(|component, current| *current != self.revisions.get(component).copied().unwrap_or(1));
        components.into_keys().collect()
    }
}
