//! The methods for posts, with one module for each.

mod fused;
pub(super) mod label_propagation;
mod most_common;
mod svm;
mod tuning;

use std::sync::{Arc, OnceLock};

use idokoro_areas::LatLon;

use super::data::PostData;
use super::neighbours::Neighbours;
use super::training::{PostReasoning, Training};
use crate::cases::{CaseId, Cases, Labels};
use crate::setting::Task;
use crate::study::{Benchmark, EstimatorEntry, Metric, Split, TaskData};

impl TaskData for PostData {
    type Training = Training;
    type Shared = OnceLock<Arc<Neighbours>>;
    type Reasoning = PostReasoning;

    const TASK: Task = Task::Posts;
    const ESTIMATORS: &[EstimatorEntry<Self>] = &[
        EstimatorEntry::new::<label_propagation::LabelPropagation<true>>(),
        EstimatorEntry::new::<label_propagation::LabelPropagation<false>>(),
        EstimatorEntry::new::<svm::Svm>(),
        EstimatorEntry::new::<most_common::MostCommon>(),
        EstimatorEntry::new::<fused::Fused>(),
    ];
    const METRICS: &[Metric] = &[
        Metric::Accuracy,
        Metric::AccuracyWithPlaceNames,
        Metric::Coverage,
        Metric::Precision,
        Metric::Within161Km,
        Metric::MeanErrorKm,
        Metric::MedianErrorKm,
        Metric::ParentPrecision,
    ];
    const SWEEP_FRACTIONS: &[f64] = &[0.005, 0.01, 0.03, 0.1, 0.3];
    const MAX_ESTIMATE_COUNT: u64 = 100_000_000;

    fn get_cases(&self) -> &dyn Cases {
        &*self.corpus
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn benchmark(&self) -> &Benchmark {
        &self.benchmark
    }

    fn get_point(&self, post: CaseId) -> Option<LatLon> {
        self.points.get(&self.corpus.get_post(post).row).copied()
    }

    fn build_training(&self, split: &Split, shared: &Arc<Self::Shared>) -> Training {
        Training::new(self, split, shared)
    }
}
