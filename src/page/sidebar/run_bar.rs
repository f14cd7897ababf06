//! The Locate and Evaluate buttons, with the progress of a run and the reasons that one cannot start.

use idokoro_engine::Goal;
use idokoro_report::{Localize, tr};
use idokoro_schema::Slot;
use itertools::Itertools;
use leptos::prelude::*;

use crate::page::controls::FilePicker;
use crate::page::state::{App, Overwrite, RunBlocker, Tabs};
use crate::page::whole_study::WholeStudyButton;

#[component]
pub fn RunBar() -> impl IntoView {
    let (app, tabs) = (App::from_context(), Tabs::from_context());
    // The invalid field itself may be collapsed or scrolled out of view.
    let fields_to_correct = move || {
        let labels = app.form_errors.list_invalid_labels().join(", ");
        let text = tr!(app.lang.get(), "To run, correct: {labels}", "実行するには修正が必要です：{labels}");
        (!labels.is_empty()).then(|| view! { <p class="field-error" data-testid="to-correct">{text}</p> })
    };
    let blocker_text = move || {
        let blockers = [Goal::Predict, Goal::Evaluate].into_iter().filter_map(|goal| app.find_blocker(goal));
        blockers
            .filter(|&blocker| blocker != RunBlocker::InvalidFields)
            .dedup()
            .map(|blocker| blocker.localize(app.lang.get()))
            .join(" ")
    };
    let stage = move || {
        app.progress.get().map_or_else(|| "…".to_owned(), |progress| progress.stage.localize(app.lang.get()))
    };
    let button = move |goal: Goal, test_id: &'static str, name: Signal<String>, question: Signal<String>| {
        view! {
            <div class="question">
                <button
                    type="button"
                    class="primary"
                    data-testid=test_id
                    aria-describedby="lacking"
                    disabled=move || !app.can_run(goal)
                    on:click=move |_| app.run_goal(goal)
                >
                    {name}
                </button>
                <span class="note">{question}</span>
            </div>
        }
    };
    view! {
        <div class="run-bar">
            <div class="questions">
                {fields_to_correct}
                <p id="lacking" data-testid="lacking">
                    {blocker_text}
                </p>
                <Show when=move || app.is_busy()>
                    <div class="progress" role="status">
                        <span>{stage}</span>
                        <button type="button" class="link" data-testid="cancel" on:click=move |_| app.cancel_long_call()>
                            {t!("Cancel", "中止")}
                        </button>
                        <progress aria-label=stage value=move || app.progress.get().and_then(|progress| progress.fraction)></progress>
                    </div>
                </Show>
                {button(Goal::Predict, "locate", t!("Locate", "推定"), t!("Where are they?", "どこにいるのか"))}
                {button(Goal::Evaluate, "run", t!("Evaluate", "評価"), t!("How often is it right?", "どれだけ当たるのか"))}
            </div>
            <div class="more">
                <FilePicker
                    label=t!("Open a run record…", "実行記録を開く…")
                    test_id="record-file".into()
                    on_pick=move |file| tabs.open_file(app, Slot::Record, file, Overwrite::Always)
                />
                <WholeStudyButton />
            </div>
        </div>
    }
}
