//! The button that runs every experiment of the paper.

use idokoro_engine::Goal;
use leptos::prelude::*;

use super::state::App;

#[component]
pub fn WholeStudyButton() -> impl IntoView {
    let app = App::from_context();
    view! {
        <button
            type="button"
            class="secondary"
            title=t!(
                "Every table and figure of the paper, with baselines", "論文のすべての表と図をベースラインとともに作成"
            )
            disabled=move || !app.can_run(Goal::Evaluate) || app.record.read().is_some()
            on:click=move |_| app.run_whole_study()
        >
            {t!("Whole study", "全分析を実行")}
        </button>
    }
}
