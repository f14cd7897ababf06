//! The notice that the displayed result does not match the files and settings in the sidebar.

use idokoro_engine::Goal;
use idokoro_report::tr;
use leptos::prelude::*;

use super::state::{App, InputChange};

#[component]
pub fn OutdatedNotice() -> impl IntoView {
    let app = App::from_context();
    let change = Memo::new(move |_| app.detect_change());
    let is_running = move || app.get_running_inputs().is_some();
    let sentence = move || {
        let lang = app.lang.get();
        let data = app.displayed.get()?.inputs.format_data_name(lang);
        Some(match change.get()? {
            _ if is_running() => tr!(
                lang,
                "Until this run ends, the map and the details are those of the last one, on {data}.",
                "実行が終わるまで、地図と詳細は前回（{data}）のものです。"
            ),
            InputChange::Files => tr!(
                lang,
                "Out of date: the files have changed. This result is of {data}.",
                "ファイルが変更されています。表示中の結果は {data} のものです。"
            ),
            InputChange::Settings => tr!(
                lang,
                "Out of date: the settings have changed since this result.",
                "設定が変更されています。表示中の結果は変更前のものです。"
            ),
        })
    };
    let undo_label = move || match change.get() {
        Some(InputChange::Files) => tr!(app.lang.get(), "Back to the data shown", "表示中のデータに戻す"),
        _ => tr!(app.lang.get(), "Back to the settings shown", "表示中の設定に戻す"),
    };
    let undo = move |_| {
        if let Some(change) = change.get_untracked() {
            app.revert_change(change);
        }
    };
    view! {
        <Show when=move || change.read().is_some() && (!is_running() || app.get_displayed_goal() == Goal::Evaluate)>
            <div class="notice outdated" aria-live="polite" data-testid="outdated">
                <p>{sentence}</p>
                <Show when=move || !is_running()>
                    <button type="button" class="link" disabled=move || !app.can_run(app.get_displayed_goal()) on:click=move |_| app.run_goal(untrack(|| app.get_displayed_goal()))>
                        {t!("Run again", "再実行")}
                    </button>
                    <button type="button" class="link" on:click=undo>
                        {undo_label}
                    </button>
                </Show>
            </div>
        </Show>
    }
}
