//! A completed run, and the queries that the page makes on it.

use std::rc::Rc;

use idokoro_areas::Atlas;
use idokoro_engine::{
    Breakdown, CaseExplanation, CaseId, Evaluation, JobOutput, PairedComparison, ResultRowId,
};
use idokoro_protocol::{Scope, WorkerError};
use idokoro_report::ChangedSettings;
use idokoro_report::map::Geometry;

use super::data::LoadedData;
use super::prediction_view::PredictionState;
use super::sink::CallSink;

pub struct CompletedRun {
    pub data: Rc<LoadedData>,
    pub geometry: Rc<Geometry>,
    pub output: JobOutput,
    /// The state of a prediction. `None` for an evaluation.
    pub prediction_state: Option<PredictionState>,
}

impl CompletedRun {
    pub fn list_changed_settings(&self) -> ChangedSettings {
        ChangedSettings::new(&self.data.source.setup, self.output.get_job())
    }

    pub fn get_prediction_state(&self) -> Result<&PredictionState, WorkerError> {
        self.prediction_state.as_ref().ok_or(WorkerError::ResultLost)
    }

    /// Returns the atlas of the parent areas if `by_parent` is set and they can be mapped, or else the run's atlas.
    pub fn get_atlas(&self, by_parent: bool) -> &Atlas {
        let parents = self
            .prediction_state
            .as_ref()
            .and_then(|prediction_state| prediction_state.get_parent_basemap(by_parent));
        parents.map_or(self.output.get_data().get_atlas(), |(atlas, _)| atlas)
    }

    pub fn get_evaluation(&self) -> Result<&Evaluation, WorkerError> {
        self.output.as_evaluation().ok_or(WorkerError::ResultLost)
    }

    /// Returns the details of a result row, or `None` if this run has no such row, as for an id from an earlier run.
    pub fn compute_breakdown(
        &self,
        ResultRowId { validation_result, variant }: ResultRowId,
    ) -> Option<Breakdown> {
        let evaluation = self.output.as_evaluation()?;
        evaluation.report.validation_results.get(validation_result)?.get_result(variant)?;
        Some(evaluation.compute_breakdown(validation_result, variant))
    }

    /// Compares a result row with each of the others. Returns an empty list if this run has no such row.
    pub async fn compare_head_to_head(
        &self,
        ResultRowId { validation_result, variant }: ResultRowId,
        sink: &CallSink,
    ) -> Result<Vec<PairedComparison>, WorkerError> {
        let (evaluation, mut pairs) = (self.get_evaluation()?, Vec::new());
        if evaluation
            .report
            .validation_results
            .get(validation_result)
            .is_some_and(|validation_result| validation_result.get_result(variant).is_some())
        {
            for pair in evaluation.compare_with_each(validation_result, variant) {
                pairs.push(pair);
                sink.poll_cancellation().await?;
            }
        }
        Ok(pairs)
    }

    pub async fn explain_case(&self, scope: Scope, case: CaseId, sink: &CallSink) -> Option<CaseExplanation> {
        let output = &self.output;
        match scope {
            Scope::Tested(ResultRowId { validation_result, variant }) => {
                output.as_evaluation()?.explain_case(validation_result, variant, case, sink).await
            }
            Scope::Predicted => {
                let prediction = output.as_prediction()?;
                prediction.explain_case(prediction.iter_variants().next()?, case, sink).await
            }
        }
    }
}
