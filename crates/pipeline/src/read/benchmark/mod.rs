//! Reads files that assign a value to each labelled case: a split partition, or an external method's prediction.

mod case_ids;
pub(crate) mod predictions;
pub(crate) mod split;

use idokoro_schema::{BenchmarkError, ReadErrorKind};

use super::Rejection;

impl From<BenchmarkError> for Rejection {
    fn from(error: BenchmarkError) -> Self {
        Self::Abort(ReadErrorKind::Benchmark(error))
    }
}
