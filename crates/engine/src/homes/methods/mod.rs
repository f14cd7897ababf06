//! Registers the home estimation methods, each of which is in its own file.

mod geometric_median;
mod iterated_vote;
pub(crate) mod learned;
mod majority_vote;
mod most_common;
mod oracle;
mod probability_model;
mod random_neighbor;
mod spatial_propagation;
mod total_variation;

use std::sync::{Arc, OnceLock};

use idokoro_areas::LatLon;

use super::candidate_scores::ScoreBreakdown;
use super::data::Dataset;
use super::odds::LogOddsTables;
use super::propagation::Propagation;
use super::training::{Training, Voting};
use crate::cases::{CaseId, Cases, Labels};
use crate::setting::Task;
use crate::study::{Benchmark, EstimatorEntry, Method, Metric, Split, TaskData};

impl Method {
    /// The four methods of Hironaka et al. (2017), in the order of that paper's tables.
    pub const PAPER: [Self; 4] =
        [Self::PROBABILITY_MODEL, Self::MAJORITY_VOTE, Self::GEOMETRIC_MEDIAN, Self::RANDOM_NEIGHBOR];
}

impl TaskData for Dataset {
    type Training = Training;
    type Shared = OnceLock<Arc<LogOddsTables>>;
    type Reasoning = ScoreBreakdown;

    const TASK: Task = Task::Homes;
    const ESTIMATORS: &[EstimatorEntry<Self>] = &[
        EstimatorEntry::new::<Voting<probability_model::ProbabilityModel>>(),
        EstimatorEntry::new::<Voting<majority_vote::MajorityVote>>(),
        EstimatorEntry::new::<Voting<geometric_median::GeometricMedian>>(),
        EstimatorEntry::new::<Voting<random_neighbor::RandomNeighbor>>(),
        EstimatorEntry::new::<Voting<most_common::MostCommon>>(),
        EstimatorEntry::new::<Voting<iterated_vote::IteratedVote>>(),
        EstimatorEntry::new::<Voting<Propagation<spatial_propagation::SpatialPropagation>>>(),
        EstimatorEntry::new::<Voting<Propagation<total_variation::TotalVariation>>>(),
        EstimatorEntry::new::<Voting<oracle::Oracle>>(),
        EstimatorEntry::new::<learned::Learned>(),
    ];
    const METRICS: &[Metric] = &[
        Metric::Precision,
        Metric::Recall,
        Metric::F1,
        Metric::Coverage,
        Metric::MeanErrorKm,
        Metric::MedianErrorKm,
        Metric::Within10Km,
        Metric::Within25Km,
        Metric::Within50Km,
        Metric::Within161Km,
        Metric::ParentPrecision,
        Metric::ParentRecall,
        Metric::ParentF1,
    ];
    const SWEEP_FRACTIONS: &[f64] = &[0.01, 0.03, 0.1, 0.25, 0.5, 0.9];
    const MAX_ESTIMATE_COUNT: u64 = 400_000_000;

    fn get_cases(&self) -> &dyn Cases {
        &*self.network
    }

    fn labels(&self) -> &Labels {
        &self.labels
    }

    fn benchmark(&self) -> &Benchmark {
        &self.benchmark
    }

    fn get_point(&self, case: CaseId) -> Option<LatLon> {
        self.get_point(case.into())
    }

    fn build_training(&self, split: &Split, shared: &Arc<Self::Shared>) -> Training {
        Training::new(self, split, shared)
    }
}
