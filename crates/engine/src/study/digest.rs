//! Hashes a method's predictions, so that a replay can verify that all of them are unchanged.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::estimate::Estimate;
use crate::inference::PredictionConfidence;

/// A hash of each case's estimated area or abstention, and of its probability.
///
/// Run records store it, so the bytes that are hashed must never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest(u64);

impl Digest {
    /// Hashes `predictions`, which are in the order of their cases. The files and the seed decide that order.
    pub(crate) fn from_predictions(
        predictions: impl Iterator<Item = (Estimate, Option<PredictionConfidence>)>,
    ) -> Self {
        let mut bytes = Vec::new();
        for (estimate, confidence) in predictions {
            let area = estimate.map_or(u32::MAX, |area| area.index() as u32);
            let probability = confidence.map_or(0, |confidence| confidence.probability.to_bits());
            bytes.extend_from_slice([area, probability].map(u32::to_le_bytes).as_flattened());
        }
        Self(xxh3_64_with_seed(&bytes, 0))
    }

    /// Combines the digests of several splits, in order.
    pub(crate) fn from_parts(parts: impl Iterator<Item = Self>) -> Self {
        Self(parts.fold(0, |hash, part| xxh3_64_with_seed(&part.0.to_le_bytes(), hash)))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
