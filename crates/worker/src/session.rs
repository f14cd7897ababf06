//! The state that the worker keeps between calls. A run is replaced only when its successor is complete.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use idokoro_engine::{
    EvaluationHooks, Job, JobOutput, PoolWorker, ResultRowId, ValidJob, WorkItem, WorkResult,
};
use idokoro_pipeline::ImportedData;
use idokoro_protocol::{DataVersion, FileHandles, RunReply, RunSpec, RunSummary, WorkerError};
use idokoro_report::lessons::LessonCache;
use idokoro_report::map::Geometry;
use idokoro_schema::JobError;

use super::data::{DataSource, LoadedData};
use super::prediction_view::PredictionState;
use super::run::CompletedRun;
use super::sink::CallSink;
use super::worker_pool::WorkerPool;

#[derive(Default)]
pub struct Session {
    /// The loaded data. It outlives a cancelled or failed run, so that the next run need not read the files again.
    data: RefCell<Option<Rc<LoadedData>>>,
    run: RefCell<Option<Rc<CompletedRun>>>,
    pool_worker: Cell<Option<PoolWorker>>,
    pub lesson_cache: LessonCache,
}

impl Session {
    pub fn get_last_run(&self) -> Result<Rc<CompletedRun>, WorkerError> {
        self.run.borrow().clone().ok_or(WorkerError::ResultLost)
    }

    pub async fn execute_run(
        &self,
        spec: RunSpec,
        handles: FileHandles,
        sink: &CallSink,
    ) -> Result<RunReply, JobError> {
        const MAX_DISPLAYED_NOTES: usize = 5;
        let source = DataSource::new(&spec, handles.clone());
        if let Some(record) = &spec.replay {
            idokoro_pipeline::verify_recorded_files(record, &source.files, sink).await?;
        }
        let job = spec.job.clone().validate()?;
        let pool = WorkerPool::spawn(&spec, &handles, sink);
        let data = self.get_or_load_data(source, &spec.job, sink).await?;
        let run = self.compute_run(&job, data, pool, sink).await?;
        sink.poll_cancellation().await?;

        let (ImportedData { data: cases, import, .. }, evaluation) =
            (&run.data.loaded, run.output.as_evaluation());
        let is_geometry_known =
            self.get_last_run().is_ok_and(|last| Rc::ptr_eq(&last.geometry, &run.geometry));
        let reply = RunReply {
            summary: RunSummary {
                data_version: run.data.get_version(),
                areas: cases.get_atlas().table().clone().into(),
                import: import.with_note_limit(MAX_DISPLAYED_NOTES),
                report: evaluation.map(|evaluation| evaluation.report.clone()),
                replayed: spec.replay.map(|record| record.compare_results(&run.output)),
            },
            breakdown: evaluation.map(|evaluation| match spec.initial_row.find_row(&evaluation.report) {
                Ok(ResultRowId { validation_result, variant }) => {
                    evaluation.compute_breakdown(validation_result, variant)
                }
                Err(_) => evaluation.compute_default_breakdown(),
            }),
            geometry: (!is_geometry_known).then(|| Geometry::clone(&run.geometry)),
        };
        self.run.replace(Some(run.into()));
        Ok(reply)
    }

    /// Repeats the run of a terminated worker. The result is discarded if another run completes first.
    pub async fn restore_run(
        &self,
        spec: RunSpec,
        version: DataVersion,
        handles: FileHandles,
        sink: &CallSink,
    ) -> Result<(), WorkerError> {
        if self.get_last_run().is_ok() {
            return Ok(());
        }
        let pool = WorkerPool::spawn(&spec, &handles, sink);
        let data =
            Rc::new(LoadedData::reload(DataSource::new(&spec, handles), &spec.job, version, sink).await?);
        let job = spec.job.validate().map_err(JobError::from)?;
        let run = self.compute_run(&job, data.clone(), pool, sink).await?;
        self.data.borrow_mut().get_or_insert(data);
        self.run.borrow_mut().get_or_insert(run.into());
        Ok(())
    }

    async fn compute_run(
        &self,
        job: &ValidJob,
        data: Rc<LoadedData>,
        pool: WorkerPool<'_>,
        sink: &CallSink,
    ) -> Result<CompletedRun, JobError> {
        let cases = &data.loaded.data;
        pool.set_loaded_data(&data);
        let on_result = |result: &_| sink.post_partial_result(result);
        let output = job
            .run(cases, sink, EvaluationHooks { executor: Some(&pool), on_result: Some(&on_result) })
            .await?;
        drop(pool);
        let prediction_state = match output.as_prediction() {
            Some(prediction) => Some(PredictionState::new(prediction, &data, sink).await?),
            None => None,
        };

        // The world map is rotated to fit each result, so its geometry is never reused.
        let run_with_same_atlas = self.get_last_run().ok().filter(|last| {
            Arc::ptr_eq(last.output.get_data().get_atlas(), cases.get_atlas())
                && cases.get_atlas().as_world().is_none()
        });
        let geometry = run_with_same_atlas.map_or_else(
            || Geometry::from_case_counts(cases.get_atlas(), &count_cases_by_area(&output)).into(),
            |last| last.geometry.clone(),
        );
        Ok(CompletedRun { data, geometry, output, prediction_state })
    }

    async fn get_or_load_data(
        &self,
        source: DataSource,
        job: &Job,
        sink: &CallSink,
    ) -> Result<Rc<LoadedData>, JobError> {
        let data = match self.data.take().filter(|data| data.is_reusable_for(&source, job)) {
            Some(data) => data,
            None => LoadedData::load(source, job, sink).await?.into(),
        };
        self.data.replace(Some(data.clone()));
        Ok(data)
    }

    /// Loads the data of `spec` as a pool worker, and returns the checksum of the bytes read.
    pub async fn join_pool(
        &self,
        spec: RunSpec,
        handles: FileHandles,
        sink: &CallSink,
    ) -> Result<u64, JobError> {
        let data = LoadedData::load(DataSource::new(&spec, handles), &spec.job, sink).await?;
        self.pool_worker.set(Some(PoolWorker::new(data.loaded.data, spec.job.study)));
        Ok(data.checksum)
    }

    pub async fn execute_work_item(
        &self,
        work_item: WorkItem,
        sink: &CallSink,
    ) -> Result<WorkResult, WorkerError> {
        let mut pool_worker = self.pool_worker.take().ok_or(WorkerError::ResultLost)?;
        let work_result = pool_worker.execute_item(work_item, sink).await?;
        self.pool_worker.set(Some(pool_worker));
        Ok(work_result)
    }
}

/// Returns the number of labels in each area, plus the number of estimates if `output` is a prediction.
fn count_cases_by_area(output: &JobOutput) -> Vec<f64> {
    let mut counts: Vec<f64> =
        output.get_data().get_labels().counts().iter().map(|&count| count.into()).collect();
    let outcomes = output.as_prediction().into_iter().flat_map(|prediction| {
        prediction.iter_variants().take(1).flat_map(|variant| prediction.iter_outcomes(variant))
    });
    outcomes.filter_map(|outcome| outcome.estimate.ok()).for_each(|area| counts[area.index()] += 1.0);
    counts
}
