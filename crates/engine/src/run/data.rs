//! The data of either task.

use std::sync::Arc;

use idokoro_areas::{Atlas, Metres};
use serde::{Deserialize, Serialize};

use crate::cases::{CaseId, Cases, Labels};
use crate::homes::{Dataset, UserExplanation};
use crate::posts::{PostData, PostExplanation};
use crate::progress::{BoxFuture, Cancelled, DynProgressSink, ProgressCounter, Stage};
use crate::setting::Task;
use crate::study::{
    Benchmark, ErrorReference, ExperimentConfig, Outcome, Source, SplitPredictions, TaskData, Variant,
};
use crate::words::LocalWords;

/// The cases to locate, some of which have labels. A clone shares the allocations.
#[derive(Clone, Debug)]
pub enum Data {
    /// Users, whose homes are estimated.
    Homes(Dataset),
    /// Posts, whose locations are estimated.
    Posts(PostData),
}

/// The explanation of the prediction for one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CaseExplanation {
    /// The explanation of a user's home.
    User(UserExplanation),
    /// The explanation of a post's area.
    Post(PostExplanation),
}

impl From<Dataset> for Data {
    fn from(dataset: Dataset) -> Self {
        Self::Homes(dataset)
    }
}

impl From<PostData> for Data {
    fn from(data: PostData) -> Self {
        Self::Posts(data)
    }
}

impl Data {
    /// Returns the data with the fixed split and imported predictions of `benchmark`, which only an evaluation reads.
    pub fn with_benchmark(mut self, benchmark: Benchmark) -> Self {
        match &mut self {
            Self::Homes(data) => data.benchmark = benchmark.into(),
            Self::Posts(data) => data.benchmark = benchmark.into(),
        }
        self
    }

    /// Returns the task that the data is for.
    pub fn get_task(&self) -> Task {
        match self {
            Self::Homes(_) => Task::Homes,
            Self::Posts(_) => Task::Posts,
        }
    }

    /// Returns the cases without their labels.
    pub fn get_cases(&self) -> &dyn Cases {
        match self {
            Self::Homes(data) => data.get_cases(),
            Self::Posts(data) => data.get_cases(),
        }
    }

    /// Returns the labels of all cases, with none hidden.
    pub fn get_labels(&self) -> &Labels {
        match self {
            Self::Homes(data) => &data.labels,
            Self::Posts(data) => &data.labels,
        }
    }

    /// Returns the atlas that the labels refer to.
    pub fn get_atlas(&self) -> &Arc<Atlas> {
        match self {
            Self::Homes(data) => &data.network.atlas,
            Self::Posts(data) => &data.corpus.atlas,
        }
    }

    /// Returns the ids of all cases in ascending order.
    pub fn iter_ids(&self) -> impl ExactSizeIterator<Item = CaseId> + Clone + use<> {
        (0..self.get_labels().by_case().len() as u32).map(CaseId)
    }

    /// Returns the cases that have no label, which are the targets of a prediction.
    pub fn list_unlabelled(&self) -> Vec<CaseId> {
        match self {
            Self::Homes(data) => data
                .network
                .iter_internal_users()
                .filter(|&user| data.get_home(user).is_none())
                .map(CaseId::from)
                .collect(),
            Self::Posts(data) => data.labels.iter_unlabelled().collect(),
        }
    }

    /// Returns an outcome for each labelled case, sorted by id.
    pub fn iter_known_outcomes(&self) -> impl Iterator<Item = Outcome> + Clone {
        self.get_labels().entries().iter().map(move |&(case, area)| {
            let source = match self {
                Self::Homes(data) if !data.is_labelled_by_geotags(case.into()) => Source::Label,
                _ => Source::Geotags,
            };
            Outcome::from_known_area(case, area, source)
        })
    }

    /// Returns the distance from the estimate of `outcome` to the truth, or `None` if either is missing.
    pub fn measure_error(&self, outcome: &Outcome, errors_to: ErrorReference) -> Option<Metres> {
        let &Outcome { case, truth, estimate, point, .. } = outcome;
        let estimate = truth.and(estimate.ok())?;
        match self {
            Self::Homes(data) => errors_to.measure_error(data, case, estimate, point),
            Self::Posts(data) => errors_to.measure_error(data, case, estimate, point),
        }
    }

    /// Returns the first case whose id in the input files is `name`.
    pub fn find_case(&self, name: &str) -> Option<CaseId> {
        self.iter_ids().find(|&case| self.get_cases().get_name(case) == name)
    }

    /// Finds the words that are most specific to each area, using all labels.
    pub fn find_local_words<'a>(
        &'a self,
        sink: &'a dyn DynProgressSink,
    ) -> BoxFuture<'a, Result<LocalWords, Cancelled>> {
        Box::pin(async move {
            let counter = &ProgressCounter::new(sink, Stage::Estimating, 1).to_uncounted();
            let bags = match self {
                Self::Homes(data) => data.network.get_term_bags(),
                Self::Posts(data) => data.corpus.get_or_build_words(counter).await?,
            };
            LocalWords::find_words(bags, self.get_labels(), self.get_atlas().table(), counter).await
        })
    }

    /// Explains `case`, or returns `None` if it is not a target. A user is explained by every method on the relation
    /// of `variant`.
    pub(super) async fn explain_case(
        &self,
        split_predictions: &SplitPredictions,
        study: &ExperimentConfig,
        variant: Variant,
        case: CaseId,
        sink: &dyn DynProgressSink,
    ) -> Option<CaseExplanation> {
        let counter = &ProgressCounter::new(sink, Stage::Estimating, 1).to_uncounted();
        split_predictions.find_target_index(case)?;
        match self {
            Self::Homes(data) => {
                let relation = variant.relation.or(study.relations.first().copied())?;
                data.explain_user(split_predictions, study, relation, case.into(), counter)
                    .await
                    .map(CaseExplanation::User)
            }
            Self::Posts(data) => data
                .explain_post(split_predictions, study, variant, case, counter)
                .await
                .map(CaseExplanation::Post),
        }
    }
}

impl CaseExplanation {
    /// Replaces each id with the result of `name_user` or `name_post`, and removes all text but place names.
    pub fn pseudonymize(
        self,
        name_user: &dyn Fn(&str) -> String,
        name_post: &dyn Fn(&str) -> String,
    ) -> Self {
        match self {
            Self::User(user) => Self::User(user.pseudonymize(name_user)),
            Self::Post(post) => Self::Post(post.pseudonymize(name_user, name_post)),
        }
    }
}
