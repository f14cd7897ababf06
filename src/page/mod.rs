//! The root component of the page, with its state and views. All estimation is done in the worker.

/// Returns a signal of the English or the Japanese text, according to the page's language.
macro_rules! t {
    ($en:literal, $ja:literal $(,)?) => {{
        let lang = $crate::page::state::Site::from_context().lang;
        leptos::prelude::Signal::derive(move || {
            idokoro_report::tr!(leptos::prelude::Get::get(&lang), $en, $ja)
        })
    }};
}

mod controls;
mod download;
mod field;
mod figure;
mod header;
mod hints;
mod intro;
mod learn;
mod link;
mod locate;
mod map;
mod notices;
mod offline;
mod outdated;
mod panels;
mod paste;
mod report_item;
mod results;
mod saving;
mod share;
mod sidebar;
mod size;
mod slot_dialog;
mod state;
mod task_view;
mod viewer;
mod whole_study;
mod worker_script;

use idokoro_areas::Lang;
use idokoro_view::{EmbedPart, Tab};
use leptos::context::Provider;
use leptos::ev::DragEvent;
use leptos::prelude::*;

use self::state::{Site, Tabs};
use self::task_view::TaskView;

/// Installs the panic hook and mounts the page in the document body.
pub fn mount_page() {
    idokoro_protocol::install_panic_hook();
    // Remove the placeholder that is displayed while the WebAssembly loads.
    document().get_element_by_id("loading").inspect(|placeholder| placeholder.remove());
    mount_to_body(Page);
}

#[component]
fn Page() -> impl IntoView {
    let prefers_japanese = window().navigator().language().is_some_and(|language| language.starts_with("ja"));
    let site = Site::init_context(if prefers_japanese { Lang::Ja } else { Lang::En });
    let tabs = Tabs::init_context(site);
    link::History::init_context(tabs);
    Effect::new(move || {
        let lang = site.lang.get();
        document().document_element().map(|root| root.set_attribute("lang", &lang.to_string()));
    });
    if site.embedded.get_untracked().is_none() {
        offline::register_service_worker();
    }

    let is_dragging = RwSignal::new(false);
    let has_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    let on_drag_over = move |event: DragEvent| {
        if has_files(&event) {
            event.prevent_default();
            is_dragging.set(true);
        }
    };
    let on_drop = move |event: DragEvent| {
        is_dragging.set(false);
        // A file slot may already have handled the drop.
        let should_handle = has_files(&event) && !event.default_prevented();
        let Some(files) = event.data_transfer().and_then(|data| data.files()).filter(|_| should_handle)
        else {
            return;
        };
        event.prevent_default();
        tabs.open_dropped_files((0..files.length()).filter_map(|index| files.get(index)).collect());
    };
    let tab = Memo::new(move |_| site.tab.get());
    let content = move || match tab.get() {
        Tab::Homes | Tab::Posts => {
            let app = tabs.get_app(tab.get());
            view! {
                <Provider value=app>
                    <TaskView />
                </Provider>
            }
            .into_any()
        }
        Tab::Learn => view! { <learn::Learn /> }.into_any(),
        Tab::Privacy => {
            let notes = move || match site.lang.get() {
                Lang::En => include_str!(concat!(env!("OUT_DIR"), "/privacy.html")),
                Lang::Ja => include_str!(concat!(env!("OUT_DIR"), "/privacy.ja.html")),
            };
            view! {
                <main class="reading">
                    <article class="card" inner_html=notes></article>
                </main>
            }
            .into_any()
        }
    };

    view! {
        <div
            class="page"
            class:embedded=move || site.embedded.read().is_some()
            class:map-alone=move || site.embedded.read().as_deref() == Some(&[EmbedPart::Map])
            class:busy=move || tabs.get_app(tab.get()).is_busy()
            on:dragover=on_drag_over
            on:dragleave=move |_| is_dragging.set(false)
            on:drop=on_drop
        >
            <Show when=move || site.embedded.read().is_none()>
                <header::Header />
            </Show>
            <notices::LinkNotice />
            {content}
            <Show when=move || !tabs.questions.read().is_empty()>
                <slot_dialog::SlotDialog />
            </Show>
            <Show when=move || site.embedded.read().is_some()>
                <header::EmbedFooter />
            </Show>
            <Show when=move || is_dragging.get()>
                <div class="drop-target">
                    <p>
                        {t!(
                            "Drop posts, labels, edges, areas, a population or a run record", "投稿・ラベル・エッジ・エリア・人口・実行記録をドロップ"
                        )}
                    </p>
                </div>
            </Show>
        </div>
    }
}
