//! The panel that displays the calibration of the probabilities, and the effect of a confidence threshold.

use idokoro_engine::Goal;
use idokoro_report::{Localize, Section, tr};
use leptos::prelude::*;

use crate::page::controls::ConfidenceSlider;
use crate::page::report_item::SectionView;
use crate::page::state::App;
use idokoro_protocol::Disclosure;

#[component]
pub fn ConfidencePanel() -> impl IntoView {
    let app = App::from_context();
    let calibration = Memo::new(move |_| {
        app.displayed
            .get()?
            .create_report_context(app.lang.get(), Disclosure::ON_SCREEN)?
            .get_calibration()
            .cloned()
    });
    let percent = move || (100.0 * app.cutoff.get()).round() as usize;
    let finding = move || Some(calibration.read().as_ref()?.cutoffs.get(percent())?.localize(app.lang.get()));
    // The threshold that is set here is also the initial threshold for Locate.
    let on_change = move |cutoff| {
        app.cutoff.set(cutoff);
        app.map_options.write().selection.min_probability = cutoff;
    };
    view! {
        <Show when=move || calibration.read().is_some() fallback=NoProbabilities>
            <div class="notice">
                <ConfidenceSlider probability=app.cutoff on_change />
                <p role="status" data-testid="cutoff">
                    {finding}
                </p>
            </div>
            <SectionView section=Section::Confidence />
        </Show>
    }
}

/// The notice for a result row without probabilities. Its button selects a row that has them, starting a run if
/// necessary.
#[component]
fn NoProbabilities() -> impl IntoView {
    let app = App::from_context();
    let show = move |_| {
        let found = app.displayed.get_untracked().and_then(|displayed| {
            let row = displayed
                .get_selected_validation()?
                .results
                .iter()
                .rposition(|result| result.variant.method.get_info().gives_probabilities)?;
            Some((displayed.get_selected_row()?.validation_result, row))
        });
        found.map_or_else(
            || app.run_with_probabilities(),
            |(validation_result, row)| app.show_row(validation_result, row),
        );
    };
    let name = app.localize_reactively(app.tab.to_task().get_best_variant().method);
    let action = move || {
        let name = name();
        tr!(app.lang.get(), "Show “{name}”", "{name}を表示")
    };
    view! {
        <div class="notice">
            <p>
                {t!(
                    "The chosen method gives no probabilities.", "選択中の手法は確率を出力しません。"
                )}
            </p>
            <button
                type="button"
                class="secondary"
                disabled=move || app.is_busy() || !app.can_run(Goal::Evaluate)
                on:click=show
            >
                {action}
            </button>
        </div>
    }
}
