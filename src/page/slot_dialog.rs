//! The dialog that asks what dropped files are for.

use idokoro_report::{Localize, tr};
use idokoro_schema::Slot;
use leptos::html::Dialog;
use leptos::prelude::*;

use super::state::{Overwrite, SlotQuestion, Tabs};

/// Lists the pending questions. Closing it leaves the remaining files unused.
#[component]
pub fn SlotDialog() -> impl IntoView {
    let (tabs, dialog) = (Tabs::from_context(), NodeRef::<Dialog>::new());
    Effect::new(move |_| dialog.get().map(|dialog| dialog.show_modal().is_ok()));
    let heading = t!("What is each file for?", "ファイルの用途を選んでください");
    let rows = move || {
        let questions = tabs.questions.get().into_iter().enumerate();
        questions.map(|(index, question)| view! { <QuestionRow index question /> }).collect_view()
    };
    view! {
        <dialog node_ref=dialog class="slot-questions" aria-label=heading data-testid="slot-dialog" on:close=move |_| tabs.questions.write().clear()>
            <h2>{heading}</h2>
            <p class="note">
                {t!(
                    "These files fit more than one slot, or their slot has another file. A slot holds one file, and nothing changes until you choose.",
                    "次のファイルは複数の用途に当てはまるか、同じ用途のファイルがほかにあります。一つの欄に読み込めるファイルは一つです。選ぶまでは何も変更されません。"
                )}
            </p>
            {rows}
        </dialog>
    }
}

#[component]
fn QuestionRow(index: usize, question: SlotQuestion) -> impl IntoView {
    let (tabs, SlotQuestion { app, file, slots }) = (Tabs::from_context(), question);
    let render_choice = move |slot: Slot| {
        let label = move || {
            let (lang, name) = (app.lang.get(), slot.localize(app.lang.get()));
            match app.get_file_name(slot) {
                Some(loaded) => tr!(lang, "{name}: replace {loaded}", "{name}（{loaded} を置き換える）"),
                None => name,
            }
        };
        let on_click = move |_| {
            let question = tabs.questions.write().remove(index);
            tabs.open_file(app, slot, question.file, Overwrite::Always);
        };
        // A file that is still being read may yet fill this slot, which would change the label.
        view! {
            <button type="button" class="secondary" disabled=move || !app.pending_inspections.read().is_empty() on:click=on_click>
                {label}
            </button>
        }
    };
    view! {
        <div class="slot-question" role="group" aria-label=file.name()>
            <strong>{file.name()}</strong>
            {slots.into_iter().map(render_choice).collect_view()}
            <button type="button" class="link" on:click=move |_| _ = tabs.questions.write().remove(index)>
                {t!("Do not use", "使わない")}
            </button>
        </div>
    }
}
