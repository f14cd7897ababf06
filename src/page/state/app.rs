//! The state of one tab.

use std::rc::Rc;
use std::sync::Arc;

use idokoro_areas::Lang;
use idokoro_engine::{ExperimentConfig, Goal, Progress, ValidationResult};
use idokoro_protocol::client::{CallUpdate, Client};
use idokoro_protocol::{CallId, CaseFilter, FileHandles, RunSummary, WorkerError};
use idokoro_report::Localize;
use idokoro_report::items::MapOptions;
use idokoro_schema::{InputConfig, InputKind, Record};
use idokoro_view::{Form, LocateSettings, Sample, Tab, ViewOptions, Zoom};
use leptos::prelude::*;
use web_sys::File;

use super::displayed_result::DisplayedResult;
use super::field_errors::FieldErrors;
use super::inputs::{InputChange, Inputs, SelectedFiles};
use super::site::Site;
use crate::page::worker_script;

/// A long call to the worker, which the user can cancel.
#[derive(Clone)]
pub struct LongCall {
    pub(super) id: CallId,
    /// The inputs of the run, or `None` if the call is not a run.
    pub run: Option<Rc<Inputs>>,
}

/// One tab's files, settings and result. Each tab has its own worker.
#[derive(Clone, Copy)]
pub struct App {
    pub site: Site,
    pub tab: Tab,
    pub lang: RwSignal<Lang>,

    pub files: RwSignal<SelectedFiles, LocalStorage>,
    /// The files that were last shared with the other tab, by either of them.
    pub(super) shared_files: StoredValue<FileHandles, LocalStorage>,
    /// The population table. No run reads it.
    pub population: RwSignal<Option<File>, LocalStorage>,
    /// The slot, if known, and the name of each file that the worker is inspecting.
    pub pending_inspections: RwSignal<Vec<(Option<InputKind>, String)>>,
    // The fields of a `Form`, as separate signals so that a view tracks only those that it reads.
    pub sample: RwSignal<Sample>,
    pub setup: RwSignal<InputConfig>,
    pub study: RwSignal<ExperimentConfig>,
    pub locate_settings: RwSignal<LocateSettings>,
    /// The goal that was last requested, by a button or a link.
    pub goal: RwSignal<Goal>,
    /// The errors in the sidebar's fields. They block a run.
    pub form_errors: FieldErrors,
    /// An opened record that has not been replayed yet.
    pub record: RwSignal<Option<Arc<Record>>>,

    pub call: RwSignal<Option<LongCall>, LocalStorage>,
    pub progress: RwSignal<Option<Progress>>,
    /// The result rows that the run in progress has completed so far.
    pub partial_result: RwSignal<Option<ValidationResult>>,
    /// Whether a new worker is recomputing the displayed result.
    pub is_restoring: RwSignal<bool>,
    pub errors: RwSignal<Vec<WorkerError>>,

    pub displayed: RwSignal<Option<DisplayedResult>, LocalStorage>,
    /// Whether the result is from the user's latest action. If not, its replay verdict is hidden as misleading.
    pub is_latest_attempt: RwSignal<bool>,
    pub view_options: RwSignal<ViewOptions>,
    /// The confidence threshold that is previewed in an evaluation's confidence panel. It changes no result.
    pub cutoff: RwSignal<f64>,
    /// The options for the map of a prediction.
    pub map_options: RwSignal<MapOptions>,
    /// Whether the map of a prediction is stepping through time.
    pub is_playing: RwSignal<bool>,
    pub case_filter: RwSignal<CaseFilter>,
    /// The camera position of the main map. `None` if it is fitted to the data.
    pub zoom: RwSignal<Option<Zoom>>,
    /// The camera position to apply as soon as the main map is laid out.
    pub requested_zoom: RwSignal<Option<Zoom>>,

    /// The handles of the last run, and their `RunSpec::file_set_id`.
    pub(super) last_sent: StoredValue<(FileHandles, u32), LocalStorage>,
    pub(super) client: StoredValue<Rc<Client>, LocalStorage>,
}

impl App {
    pub(super) fn new(site: Site, tab: Tab) -> Self {
        let call = RwSignal::new_local(None::<LongCall>);
        let (progress, partial_result) = (RwSignal::new(None), RwSignal::new(None));
        let is_restoring = RwSignal::new(false);
        let on_update = move |id, update| match update {
            CallUpdate::Restoring(is_in_progress) => is_restoring.set(is_in_progress),
            _ if call.get_untracked().is_none_or(|call| call.id != id) => {}
            CallUpdate::Progress(step) => progress.set(Some(step)),
            CallUpdate::Rows(validation_result) => partial_result.set(Some(validation_result)),
        };
        let Form { sample, setup, study, locate_settings } = Form::default_for(tab);
        Self {
            site,
            tab,
            lang: site.lang,
            files: RwSignal::new_local(SelectedFiles::new()),
            shared_files: StoredValue::new_local(FileHandles::new()),
            population: RwSignal::new_local(None),
            pending_inspections: RwSignal::default(),
            sample: RwSignal::new(sample),
            setup: RwSignal::new(setup),
            study: RwSignal::new(study),
            locate_settings: RwSignal::new(locate_settings),
            goal: RwSignal::new(Goal::Evaluate),
            form_errors: FieldErrors::default(),
            record: RwSignal::default(),
            call,
            progress,
            partial_result,
            is_restoring,
            errors: RwSignal::default(),
            displayed: RwSignal::new_local(None),
            is_latest_attempt: RwSignal::new(false),
            view_options: RwSignal::new(ViewOptions::default_for(tab)),
            cutoff: RwSignal::new(0.0),
            map_options: RwSignal::default(),
            is_playing: RwSignal::new(false),
            case_filter: RwSignal::default(),
            zoom: RwSignal::default(),
            requested_zoom: RwSignal::default(),
            last_sent: StoredValue::new_local((FileHandles::new(), 0)),
            client: StoredValue::new_local(Client::new(worker_script::create_script_url, on_update)),
        }
    }

    pub fn from_context() -> Self {
        expect_context()
    }

    pub fn is_for_posts(self) -> bool {
        self.tab == Tab::Posts
    }

    /// Returns whether any of the user's files is in the sidebar or was used for the displayed result.
    pub fn has_user_files(self) -> bool {
        let has_displayed_files =
            self.displayed.get().is_some_and(|displayed| !displayed.inputs.files.is_empty());
        has_displayed_files || !self.files.read().is_empty() || self.population.read().is_some()
    }

    pub fn get_form(self) -> Form {
        Form {
            sample: self.sample.get(),
            setup: self.setup.get(),
            study: self.study.get(),
            locate_settings: self.locate_settings.get(),
        }
    }

    pub fn set_form(self, form: Form) {
        self.sample.set(form.sample);
        self.setup.set(form.setup);
        self.study.set(form.study);
        self.locate_settings.set(form.locate_settings);
    }

    /// Returns the inputs that a run would use if it started now.
    pub fn get_inputs(self) -> Inputs {
        let inputs =
            Inputs { tab: self.tab, goal: self.goal.get(), files: self.files.get(), form: self.get_form() };
        match self.record.get() {
            Some(record) => inputs.apply_record(&record),
            None => inputs,
        }
    }

    /// Returns what has changed in the sidebar since the displayed result was computed, if anything.
    pub fn detect_change(self) -> Option<InputChange> {
        let displayed = self.displayed.get()?;
        let change = Inputs { goal: displayed.inputs.goal, ..self.get_inputs() }
            .detect_change_since(&displayed.inputs);
        // A record that still lacks its files has no inputs to compare.
        change.or(self.record.read().is_some().then_some(InputChange::Settings))
    }

    /// Reverts `change`, so that the sidebar matches the displayed result again.
    pub fn revert_change(self, change: InputChange) {
        let Some(displayed) = self.displayed.get_untracked() else { return };
        self.record.set(None);
        self.errors.set(Vec::new());
        self.files.set(displayed.inputs.files.clone());
        match change {
            InputChange::Files => self.setup.set(displayed.inputs.form.setup.clone()),
            InputChange::Settings => self.set_form(displayed.inputs.form.clone()),
        }
    }

    /// Returns the inputs of the run in progress, if any.
    pub fn get_running_inputs(self) -> Option<Rc<Inputs>> {
        self.call.get()?.run
    }

    /// Returns the goal of the run in progress, or else of the displayed result, or else the last one requested.
    pub fn get_displayed_goal(self) -> Goal {
        let inputs = self.get_running_inputs().or_else(|| Some(self.displayed.get()?.inputs));
        inputs.map_or_else(|| self.goal.get(), |inputs| inputs.goal)
    }

    /// Returns a reactive closure that localizes `term` in the page's language.
    pub fn localize_reactively<T: Localize + Copy>(self, term: T) -> impl Fn() -> String + Copy {
        move || term.localize(self.lang.get())
    }

    /// Returns a reactive closure that pairs each of `terms` with its localized label, for a control.
    pub fn localize_options<T: Localize + Copy>(
        self,
        terms: &'static [T],
    ) -> impl Fn() -> Vec<(T, String)> + Copy {
        move || terms.iter().map(|&term| (term, term.localize(self.lang.get()))).collect()
    }

    /// Returns the displayed run without tracking it, for a view whose ids must not be resolved against a later run.
    pub fn pin_displayed_run(self) -> StoredValue<Option<Arc<RunSummary>>> {
        StoredValue::new(self.displayed.get_untracked().map(|displayed| displayed.run))
    }
}
