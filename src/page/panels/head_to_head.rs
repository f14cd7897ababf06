//! The panel that compares the selected result row with each other row, on the cases that both predict.

use idokoro_engine::PairedComparison;
use idokoro_protocol::FileHandles;
use idokoro_protocol::calls::CompareRows;
use idokoro_report::items::build_pairwise_table;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::page::report_item::render_cards;
use crate::page::state::App;

#[component]
pub fn HeadToHeadPanel() -> impl IntoView {
    let app = App::from_context();
    let row_id = Memo::new(move |_| app.displayed.get()?.get_selected_row());
    let pairs = RwSignal::new(None::<Vec<PairedComparison>>);
    Effect::new(move || {
        let Some(requested) = row_id.get() else { return };
        pairs.set(None);
        let reply = app.call_worker(CompareRows { row_id: requested }, FileHandles::new());
        spawn_local(async move {
            let reply = reply.await;
            if row_id.try_get_untracked() == Some(Some(requested)) {
                pairs.set(reply);
            }
        });
    });
    let table = move |_| {
        Vec::from_iter(pairs.read().as_ref().and_then(|pairs| build_pairwise_table(pairs, app.lang.get())))
    };
    view! {
        <Show when=move || pairs.read().as_ref().is_some_and(Vec::is_empty)>
            <p class="notice">{t!("There is no other row to compare with.", "比較できる他の行がありません。")}</p>
        </Show>
        <div class="exhibits">{render_cards(Callback::new(table))}</div>
    }
}
