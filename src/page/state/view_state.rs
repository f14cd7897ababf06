//! Reads the view state from the displayed result, and restores it from a link.

use idokoro_engine::{Goal, RowSelector, Validation};
use idokoro_view::ViewState;
use leptos::prelude::*;

use super::app::App;
use super::displayed_result::DisplayedResult;
use super::inputs::{Inputs, SelectedFiles};

impl App {
    /// Returns the selections in the displayed result, excluding anything derived from the user's files.
    pub fn get_view_state(self) -> ViewState {
        let Some(displayed) = self.displayed.get() else { return ViewState::default_for(self.tab) };
        // The names of external methods come from the user, so only built-in methods are included.
        let variant = displayed.get_selected_row().map(|row_id| row_id.variant);
        let variant = variant.filter(|variant| self.tab.to_task().get_methods().contains(&variant.method));
        // A link opens on the sample, which has no fixed split.
        let validation = displayed
            .get_selected_validation()
            .map(|validation_result| validation_result.validation)
            .filter(|&it| it != Validation::Fixed);
        let view_state = ViewState {
            view_options: self.view_options.get(),
            map_options: self.map_options.get(),
            row: RowSelector {
                validation_result: validation.map(|validation| validation.to_string()),
                variant: variant.map(|variant| variant.to_string()),
            },
            zoom: self.zoom.get(),
        };
        if displayed.inputs.files.is_empty() { view_state } else { view_state.clear_private_fields() }
    }

    /// Runs the sample with a link's settings, which must already be in the form. A link never runs the user's files.
    pub fn run_link(self, goal: Goal, view_state: ViewState) {
        self.goal.set(goal);
        self.record.set(None);
        if self.displayed.get().is_none() && !self.is_busy() {
            self.load_initial_result(Some(view_state));
        } else if self.files.read().is_empty() {
            self.run_sample(Some(view_state));
        }
    }

    pub(super) fn get_sample_inputs(self) -> Inputs {
        Inputs { files: SelectedFiles::new(), ..self.get_inputs() }
    }

    pub(super) fn run_sample(self, view_state: Option<ViewState>) {
        let row = view_state.as_ref().map(|view_state| view_state.row.clone()).unwrap_or_default();
        self.start_run(self.get_sample_inputs().into(), row, move |outcome| {
            outcome
                .map(|()| view_state.into_iter().for_each(|view_state| self.restore_view_state(view_state)))
        });
    }

    /// Applies `view_state` to the result that has just arrived, which already has the requested row selected.
    pub(super) fn restore_view_state(self, view_state: ViewState) {
        let displayed = self.displayed.get_untracked();
        if let Some(Err(setting)) =
            displayed.as_ref().and_then(DisplayedResult::get_report).map(|it| view_state.row.find_row(it))
        {
            self.site.report_ignored_setting(&setting);
        }
        self.cutoff.set(view_state.map_options.selection.min_probability);
        self.view_options.set(view_state.view_options);
        self.map_options.set(view_state.map_options);
        self.requested_zoom.set(view_state.zoom);
    }
}
