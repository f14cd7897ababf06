//! Text with a button that copies it.

use idokoro_report::tr;
use js_sys::Promise;
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::page::state::Site;

#[wasm_bindgen]
extern "C" {
    /// Throws where there is no clipboard, as over plain HTTP.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<Promise, JsValue>;
}

#[component]
pub fn CopyableText(
    label: Signal<String>,
    test_id: &'static str,
    text: Signal<String>,
    is_ready: Signal<bool>,
) -> impl IntoView {
    let (lang, text_box) = (Site::from_context().lang, NodeRef::<Textarea>::new());
    // The text of the last copy attempt, and whether the attempt succeeded.
    let attempt = RwSignal::new(None::<(String, bool)>);
    let copy = move |_| {
        let text = text.get_untracked();
        text_box.get_untracked().inspect(|text_box| text_box.select());
        let writing = write_text(&text).unwrap_or_else(|error| Promise::reject(&error));
        spawn_local(async move { _ = attempt.try_set(Some((text, JsFuture::from(writing).await.is_ok()))) });
    };
    let status = move || match attempt.get().filter(|(copied_text, _)| *copied_text == text.get()) {
        _ if !is_ready.get() => tr!(lang.get(), "Measuring its height…", "高さを測定中…"),
        Some((_, true)) => tr!(lang.get(), "Copied", "コピーしました"),
        Some((_, false)) => {
            tr!(lang.get(), "Selected: press Ctrl+C", "選択しました。Ctrl+Cでコピーしてください")
        }
        None => String::new(),
    };
    view! {
        <div class="copyable">
            <h3>{label}</h3>
            <span class="note" aria-live="polite">{status}</span>
            <button
                type="button"
                class="secondary"
                data-testid=format!("copy-{test_id}")
                disabled=move || !is_ready.get()
                on:click=copy
            >
                {t!("Copy", "コピー")}
            </button>
            <textarea
                node_ref=text_box
                readonly
                rows="2"
                aria-label=label
                data-testid=test_id
                prop:value=text
                on:focus:target=|event| event.target().select()
            ></textarea>
        </div>
    }
}
