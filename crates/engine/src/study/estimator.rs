//! Defines the two core traits: `TaskData` for tasks and `Estimator` for methods.

use std::any::Any;
use std::sync::Arc;

use idokoro_areas::LatLon;

use super::benchmark::Benchmark;
use super::method::{Method, Variant};
use super::metrics::Metric;
use super::predictions::Predictions;
use super::settings::ExperimentConfig;
use super::split::Split;
use crate::cases::{CaseId, Cases, Labels};
use crate::estimate::Estimate;
use crate::progress::{CancellableFuture, Cancelled, ProgressCounter};
use crate::setting::Task;

/// The data of a task, with every label. It is never passed to a method.
pub(crate) trait TaskData: Sized + Sync + 'static {
    /// The input of a method. It holds no target's label, nor anything derived from one.
    type Training;
    /// The cache of expensive data that depends on no label, which all splits share.
    type Shared: Default;
    /// A method's explanation of one prediction. For an imported method, it has only the estimate.
    type Reasoning: From<Estimate>;

    const TASK: Task;
    const ESTIMATORS: &[EstimatorEntry<Self>];
    const METRICS: &[Metric];
    /// The labelled fractions that a sweep tests.
    const SWEEP_FRACTIONS: &[f64];
    /// Estimates are kept for the maps and exports, so their number is bounded.
    const MAX_ESTIMATE_COUNT: u64;

    fn get_cases(&self) -> &dyn Cases;

    fn labels(&self) -> &Labels;

    fn benchmark(&self) -> &Benchmark;

    /// Returns the coordinates of the label of `case`, if it was given as a point.
    fn get_point(&self, case: CaseId) -> Option<LatLon>;

    fn build_training(&self, split: &Split, shared: &Arc<Self::Shared>) -> Self::Training;
}

/// A method for a task. A value is the fitted state, which is kept to explain the predictions.
pub(crate) trait Estimator<T: TaskData>: Sized + Send + Sync + 'static {
    const METHOD: Method;

    async fn fit(training: &T::Training, request: Request<'_>) -> Result<Self, Cancelled>;

    /// Predicts each of the targets of `request`.
    async fn predict(&self, training: &T::Training, request: Request<'_>) -> Result<Predictions, Cancelled>;

    /// Explains the `estimate` that the method gave for the target `case`.
    async fn explain_case(
        &self,
        training: &T::Training,
        request: Request<'_>,
        case: CaseId,
        estimate: Estimate,
    ) -> Result<T::Reasoning, Cancelled>;
}

/// The arguments for fitting a method and predicting one split.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// The settings of the run.
    pub study: &'a ExperimentConfig,
    /// The variant to run.
    pub variant: Variant,
    /// The cases to predict, sorted by id.
    pub targets: &'a [CaseId],
    /// Whether the targets are unlabelled. It is false in an evaluation.
    pub is_prediction: bool,
    /// The progress counter, which advances by one for each target.
    pub counter: &'a ProgressCounter<'a>,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        study: &'a ExperimentConfig,
        variant: Variant,
        split: &'a Split,
        counter: &'a ProgressCounter<'a>,
    ) -> Self {
        Self { study, variant, targets: &split.targets, is_prediction: split.validation.is_none(), counter }
    }
}

/// A fitted [`Estimator`] of any type.
pub(super) type Fitted = Box<dyn Any + Send + Sync>;

/// The type-erased functions of an [`Estimator`], as an entry of a task's list of methods.
pub(crate) struct EstimatorEntry<T: TaskData> {
    method: Method,
    pub(super) fit: FitFn<T::Training>,
    predict: PredictFn<T::Training>,
    pub(super) explain: ExplainFn<T::Training, T::Reasoning>,
}

type FitFn<Training> = for<'a> fn(&'a Training, Request<'a>) -> CancellableFuture<'a, Fitted>;
type PredictFn<Training> =
    for<'a> fn(&'a Fitted, &'a Training, Request<'a>) -> CancellableFuture<'a, Predictions>;
type ExplainFn<Training, Reasoning> =
    for<'a> fn(&'a Fitted, &'a Training, Request<'a>, CaseId, Estimate) -> CancellableFuture<'a, Reasoning>;

impl<T: TaskData> EstimatorEntry<T> {
    /// Creates the entry for the estimator `E`.
    pub const fn new<E: Estimator<T>>() -> Self {
        Self {
            method: E::METHOD,
            fit: |training, request| {
                Box::pin(async move { Ok(Box::new(E::fit(training, request).await?) as Fitted) })
            },
            predict: |fitted, training, request| {
                Box::pin(downcast_estimator::<E>(fitted).predict(training, request))
            },
            explain: |fitted, training, request, case, estimate| {
                Box::pin(downcast_estimator::<E>(fitted).explain_case(training, request, case, estimate))
            },
        }
    }

    pub(super) async fn fit_and_predict(
        &self,
        training: &T::Training,
        request: Request<'_>,
    ) -> Result<(Fitted, Predictions), Cancelled> {
        let fitted = (self.fit)(training, request).await?;
        let predictions = (self.predict)(&fitted, training, request).await?;
        Ok((fitted, predictions))
    }

    pub(super) fn find_by_method(method: Method) -> &'static Self {
        T::ESTIMATORS
            .iter()
            .find(|entry| entry.method == method)
            .expect("a validated job has only methods of its task")
    }
}

fn downcast_estimator<E: 'static>(fitted: &Fitted) -> &E {
    fitted.downcast_ref().expect("a method is given only what it fitted")
}

/// Returns the methods of `T::ESTIMATORS`. It is evaluated at compile time, so that the page can list them without
/// linking their code.
pub(crate) const fn collect_methods<T: TaskData, const N: usize>() -> [Method; N] {
    let mut methods = [T::ESTIMATORS[0].method; N];
    let mut index = 0;
    while index < N {
        methods[index] = T::ESTIMATORS[index].method;
        index += 1;
    }
    methods
}
