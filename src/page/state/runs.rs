//! Starts runs and displays their results.

use std::convert::identity;
use std::rc::Rc;
use std::sync::Arc;

use idokoro_engine::{Goal, ResultRowId, RowSelector};
use idokoro_protocol::calls::{ComputeBreakdown, ExecuteRun};
use idokoro_protocol::client::RestorePoint;
use idokoro_protocol::{FileHandles, RunReply, RunSpec, WorkerError};
use idokoro_report::ChangedSettings;
use idokoro_report::items::MapOptions;
use idokoro_schema::Record;
use idokoro_view::{ViewState, adjust_validation};
use itertools::Itertools;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::App;
use super::displayed_result::DisplayedResult;
use super::inputs::Inputs;

impl App {
    /// Displays the sample's result if the tab has none. The user's files are run only on request.
    pub fn initialize_result(self) {
        // The map is rebuilt when its tab is reopened, so its zoom must be restored.
        self.requested_zoom.update(|requested| *requested = requested.or(self.zoom.get()));
        // A file that was dropped on another tab may have opened this one.
        let has_unshared_files = !self.files.read().is_empty() && self.shared_files.read_value().is_empty();
        if self.displayed.get().is_none()
            && !self.is_busy()
            && self.record.read().is_none()
            && !has_unshared_files
        {
            self.load_initial_result(None);
        }
    }

    /// Displays the sample's result, precomputed if possible, and applies a link's `view_state` to it.
    pub(super) fn load_initial_result(self, view_state: Option<ViewState>) {
        let inputs = Rc::new(self.get_sample_inputs());
        // The precomputed result has the details of its leading row only.
        let has_other_row = |displayed: &DisplayedResult| {
            let requested = view_state
                .as_ref()
                .zip(displayed.get_report())
                .and_then(|(it, report)| it.row.find_row(report).ok());
            requested.is_some() && requested != displayed.get_selected_row()
        };
        let Some(displayed) =
            DisplayedResult::load_precomputed(inputs.clone()).filter(|shown| !has_other_row(shown))
        else {
            return self.run_sample(view_state);
        };
        let spec = self.create_run_spec(&inputs, None, RowSelector::default());
        self.set_result(displayed, spec.clone());
        // The worker also needs the run, to serve queries about it. Its reply includes the detailed outlines.
        let reply = self.client.get_value().start_first_call(ExecuteRun { spec });
        spawn_local(async move {
            let geometry = reply.await.map(|reply| reply.geometry);
            if let Some((displayed, geometry)) = self.displayed.write().as_mut().zip(geometry.ok().flatten())
            {
                displayed.geometry = geometry.into();
            }
        });
        view_state.into_iter().for_each(|view_state| self.restore_view_state(view_state));
    }

    /// Starts a run for `goal` if nothing blocks it. If a record is open, it is replayed with its own goal.
    pub fn run_goal(self, goal: Goal) {
        if untrack(|| self.can_run(goal)) {
            self.goal.set(goal);
            self.start_run(untrack(|| self.get_inputs()).into(), RowSelector::default(), identity);
        }
    }

    /// Starts a run. `on_end` is called once its result is on screen, or it has failed.
    pub(super) fn start_run(
        self,
        inputs: Rc<Inputs>,
        initial_row: RowSelector,
        on_end: impl FnOnce(Result<(), WorkerError>) -> Result<(), WorkerError> + 'static,
    ) {
        let record = self.record.get_untracked();
        self.is_latest_attempt.set(false);
        let spec = self.create_run_spec(&inputs, record.as_deref(), initial_row);
        self.start_long_call(ExecuteRun { spec: spec.clone() }, Some(inputs.clone()), move |reply| {
            on_end(reply.map(|reply| self.show_result(inputs, spec, reply)))
        });
        spawn_local(self.client.get_value().replace_worker_if_unresponsive());
    }

    fn show_result(self, inputs: Rc<Inputs>, spec: RunSpec, reply: RunReply) {
        let is_replay = spec.replay.is_some();
        let RunReply { summary, breakdown, geometry } = reply;
        if is_replay {
            self.finish_replay(&inputs);
        }
        self.reset_view(&inputs, is_replay);
        self.is_latest_attempt.set(true);

        let geometry = geometry.map(Arc::new).or_else(|| Some(self.displayed.get_untracked()?.geometry));
        let (run, breakdown) = (summary.into(), breakdown.map(Arc::new));
        if let Some(geometry) = geometry {
            let changed_settings = ChangedSettings::new(&spec.setup, &spec.job).into();
            self.set_result(DisplayedResult { inputs, run, changed_settings, geometry, breakdown }, spec);
        }
    }

    /// Shows a result, and keeps the `spec` from which a new worker can restore it.
    fn set_result(self, displayed: DisplayedResult, spec: RunSpec) {
        let (data_version, files) = (displayed.run.data_version, displayed.inputs.to_file_handles());
        self.client.get_value().set_restore_point(RestorePoint { spec, data_version, files });
        self.displayed.set(Some(displayed));
    }

    /// Resets the selections from the previous result that would be misleading in the result of `inputs`.
    fn reset_view(self, inputs: &Inputs, is_replay: bool) {
        let last = self.displayed.get_untracked().map(|displayed| displayed.inputs);
        let has_other_files =
            last.as_ref().is_some_and(|last| last.to_file_handles() != inputs.to_file_handles());
        let min_confidence = inputs.form.study.min_confidence;
        let has_other_cutoff = last.map_or(0.0, |last| last.form.study.min_confidence) != min_confidence;
        self.cutoff.set(min_confidence);
        if has_other_files {
            self.view_options.write().area = None;
            self.zoom.set(None);
        }
        self.requested_zoom.set(None);
        self.map_options.update(|map_options| {
            if has_other_files || is_replay {
                *map_options = MapOptions { is_rate: map_options.is_rate, ..MapOptions::default() };
            }
            if has_other_files || is_replay || has_other_cutoff || inputs.goal == Goal::Evaluate {
                map_options.selection.min_probability = min_confidence;
            }
        });
    }

    fn create_run_spec(self, inputs: &Inputs, replay: Option<&Record>, initial_row: RowSelector) -> RunSpec {
        let (setup, job) = match replay {
            Some(record) => (record.setup.clone(), record.job.clone()),
            None => (inputs.to_input_config(), inputs.to_job()),
        };
        let file_set_id = self.get_file_set_id(inputs.to_file_handles());
        RunSpec { setup, job, replay: replay.cloned(), file_set_id, initial_row }
    }

    /// Closes the record, and copies the replayed `inputs` to the sidebar.
    fn finish_replay(self, inputs: &Inputs) {
        self.record.set(None);
        self.set_form(inputs.form.clone());
        self.set_files(inputs.files.clone());
    }

    /// Runs with `learned` or `fused` added to the methods.
    pub fn run_with_probabilities(self) {
        let best = self.tab.to_task().get_best_variant();
        self.study.update(|study| {
            study.methods = study.methods.iter().copied().chain([best.method]).unique().collect();
            // The method distinguishes the edge directions itself, and each extra relation would require another fit.
            if let Some(relation) = best.relation {
                study.relations = vec![relation];
            }
            adjust_validation(study);
        });
        self.run_goal(Goal::Evaluate);
    }

    /// Returns the id of the last run if `handles` are the same objects, and otherwise a new one.
    fn get_file_set_id(self, handles: FileHandles) -> u32 {
        let mut last = self.last_sent.write_value();
        if last.0 != handles {
            *last = (handles, last.1 + 1);
        }
        last.1
    }

    /// Selects the result row at index `row` of the validation at index `validation_result`, for the map and the plots.
    pub fn show_row(self, validation_result: usize, row: usize) {
        let Some(DisplayedResult { run, .. }) = self.displayed.get_untracked() else { return };
        let result = run
            .report
            .as_ref()
            .and_then(|report| report.validation_results.get(validation_result)?.results.get(row));
        let Some(variant) = result.map(|result| result.variant) else { return };
        let reply = self.call_worker(
            ComputeBreakdown { row_id: ResultRowId { validation_result, variant } },
            FileHandles::new(),
        );
        spawn_local(async move {
            let breakdown = reply.await.flatten().map(Arc::new);
            let current = self.displayed.get_untracked().filter(|now| Arc::ptr_eq(&now.run, &run));
            if let Some(current) = current.filter(|_| breakdown.is_some()) {
                self.displayed.set(Some(DisplayedResult { breakdown, ..current }));
            }
        });
    }
}
