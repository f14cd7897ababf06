//! The search box that finds an area on a map by name or code.

use idokoro_areas::AreaId;
use idokoro_protocol::calls::FindAreas;
use idokoro_protocol::{AreaMatch, FileHandles};
use idokoro_report::map::AreaScoped;
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::page::state::App;
use crate::page::viewer::Viewer;

/// A search box that moves the map to a place, and calls `on_pick` with it if it is a single area.
#[component]
pub fn AreaSearch(
    viewer: Viewer,
    #[prop(optional, into)] by_parent: Signal<bool>,
    on_pick: Callback<Option<AreaId>>,
) -> impl IntoView {
    let (app, input_text) = (App::from_context(), RwSignal::new(String::new()));
    let search = move || {
        let (text, by_parent, lang) = (input_text.get(), by_parent.get(), app.lang.get());
        let request = (!text.trim().is_empty()).then_some(FindAreas { text, by_parent, lang });
        async move { app.call_worker(request?, FileHandles::new()).await }
    };
    let found = LocalResource::new(search);
    let root = NodeRef::<Div>::new();
    let focus = move |selector: &str| {
        root.get_untracked()?.query_selector(selector).ok()??.dyn_ref::<HtmlElement>()?.focus().ok()
    };
    let pick = move |areas: &AreaScoped<Vec<AreaId>>| {
        focus("input");
        input_text.set(String::new());
        let Some(areas) = viewer.frame_areas(areas) else { return };
        on_pick.run(if let &[area] = areas { Some(area) } else { None });
        if areas.len() == 1 {
            viewer.zoom_out();
        }
    };
    // In a Japanese input method, Enter first confirms the conversion. The list may lag behind the text.
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            let found = untrack(search);
            spawn_local(async move {
                let first = found.await.into_iter().flatten().next().filter(|_| !input_text.is_disposed());
                first.inspect(|first| pick(&first.areas));
            });
        }
    };
    let on_key_anywhere = move |event: KeyboardEvent| {
        let next = match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => "input:focus + ul button, li:focus-within + li button",
            "ArrowUp" => "input:focus + ul li:last-child button, li:has(+ li:focus-within) button",
            "Escape" => {
                input_text.set(String::new());
                "input"
            }
            _ => return,
        };
        event.prevent_default();
        focus(next).or_else(|| focus("input"));
    };
    let suggestions = move || {
        let found = found.get().flatten().filter(|_| !input_text.read().trim().is_empty())?;
        let suggestion = |AreaMatch { name, areas }| {
            view! {
                <li>
                    <button type="button" on:click=move |_| pick(&areas)>
                        {name}
                    </button>
                </li>
            }
        };
        let empty_notice = found.is_empty().then(
            || view! { <li class="note">{t!("No area has that name", "該当するエリアがありません")}</li> },
        );
        // The list closes on blur, and Safari does not focus a clicked button, so the input must keep the focus.
        Some(view! {
            <ul on:mousedown=|event| event.prevent_default()>
                {found.into_iter().map(suggestion).collect_view()}
                {empty_notice}
            </ul>
        })
    };
    view! {
        <div class="search" node_ref=root on:keydown=on_key_anywhere>
            <input
                type="search"
                autocomplete="off"
                spellcheck="false"
                aria-label=t!("Find an area", "エリアを検索")
                placeholder=t!("Find an area", "エリアを検索")
                bind:value=input_text
                on:keydown=on_key
            />
            {suggestions}
        </div>
    }
}
