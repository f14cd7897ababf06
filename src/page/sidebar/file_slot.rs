//! The slot that accepts one input file by selection, drop or paste.

use idokoro_report::tr;
use idokoro_schema::{InputKind, Slot};
use leptos::ev::{ClipboardEvent, DragEvent};
use leptos::html::Textarea;
use leptos::prelude::*;

use super::preview::FilePreview;
use crate::page::controls::FilePicker;
use crate::page::paste::create_pasted_file;
use crate::page::state::{App, Overwrite, Tabs};

#[component]
pub fn FileSlot(kind: InputKind, hint: Signal<String>) -> impl IntoView {
    let (app, tabs) = (App::from_context(), Tabs::from_context());
    let (is_pasting, paste_box) = (RwSignal::new(false), NodeRef::<Textarea>::new());
    Effect::new(move |_| paste_box.get().map(|text_area| text_area.focus().is_ok()));
    let use_text = move |text: String| {
        is_pasting.set(false);
        create_pasted_file(&text, kind)
            .into_iter()
            .for_each(|file| tabs.open_file(app, Slot::Data(kind), file, Overwrite::Always));
    };
    // The text is read directly from the clipboard, because a long column would make the text area unresponsive.
    let on_paste = move |event: ClipboardEvent| {
        event.prevent_default();
        event
            .clipboard_data()
            .and_then(|data| data.get_data("text/plain").ok())
            .into_iter()
            .for_each(use_text);
    };
    // A drop of several files propagates to the page, which detects the kind of each.
    let on_drop = move |event: DragEvent| {
        if let Some(file) = event
            .data_transfer()
            .and_then(|data| data.files())
            .filter(|files| files.length() == 1)
            .and_then(|files| files.get(0))
        {
            event.prevent_default();
            tabs.open_file(app, Slot::Data(kind), file, Overwrite::Ask);
        }
    };
    // The preview is rebuilt only when its inputs change, so that its controls keep the focus.
    let previewed = Memo::new(move |_| {
        app.files
            .read()
            .get(&kind)
            .map(|selected| (selected.file.name(), selected.choice.clone(), selected.preview.clone()))
    });
    let reading_status = move || {
        let (_, name) = app.pending_inspections.get().into_iter().rfind(|(slot, _)| *slot == Some(kind))?;
        Some(tr!(app.lang.get(), "Reading {name}…", "{name} を読み込み中…"))
    };

    view! {
        <div
            class="slot"
            class:filled=move || previewed.read().is_some()
            data-testid=format!("{kind}-slot")
            on:drop=on_drop
        >
            <div class="slot-head">
                <h3>{app.localize_reactively(kind)}</h3>
                <FilePicker
                    label=t!("Choose…", "選択…")
                    test_id=format!("{kind}-file")
                    on_pick=move |file| tabs.open_file(app, Slot::Data(kind), file, Overwrite::Always)
                />
                <button
                    type="button"
                    class="link"
                    on:click=move |_| is_pasting.update(bool::toggle)
                >
                    {t!("Paste", "貼り付け")}
                </button>
            </div>
            <Show when=move || is_pasting.get()>
                <textarea
                    node_ref=paste_box
                    rows="2"
                    spellcheck="false"
                    aria-label=t!("Paste cells here", "ここにセルを貼り付け")
                    placeholder=t!("Paste cells here", "ここにセルを貼り付け")
                    on:paste=on_paste
                    on:change:target=move |event| use_text(event.target().value())
                ></textarea>
            </Show>
            {move || match previewed.get() {
                Some((name, choice, preview)) => view! { <FilePreview kind name choice preview /> }.into_any(),
                None => view! { <p class="note">{hint}</p> }.into_any(),
            }}
            <p class="remark" aria-live="polite">{reading_status}</p>
        </div>
    }
}
