//! Interactive maps.

mod evaluated;
mod gestures;
mod pane;
mod search;

use idokoro_areas::AreaId;
use idokoro_protocol::Disclosure;
use idokoro_report::ItemBody;
use leptos::prelude::*;

pub use self::evaluated::MapPanel;
use self::pane::Pane;
pub use self::search::AreaSearch;
use super::saving::{Downloads, ExportSource, ItemBuilder};
use super::state::App;
use super::viewer::Viewer;

/// The panes of a map item, with zoom buttons, attribution and downloads. `children` are rendered below the panes.
#[component]
pub fn MapView(
    viewer: Viewer,
    make: ItemBuilder,
    /// The source of downloads, if `make` cannot build the item with the privacy options applied.
    #[prop(optional)]
    saved: Option<ExportSource>,
    #[prop(optional)] on_pick: Option<Callback<Option<AreaId>>>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (app, camera) = (App::from_context(), viewer.camera);
    let item = Memo::new(move |_| make.run(Disclosure::ON_SCREEN));
    let layer = move |index: usize| match &item.read().as_ref()?.body {
        ItemBody::Map(layers) => layers.clone_layer(index),
        _ => None,
    };
    let [first, second] = [0, 1].map(|index| Memo::new(move |_| layer(index)));
    let zoom = move |factor| move |_| camera.update(|camera| *camera = camera.zoom_by(factor));
    view! {
        <div class="panes">
            <Pane viewer layer=first on_pick />
            <Show when=move || second.read().is_some()>
                <Pane viewer layer=second on_pick />
            </Show>
            <div class="zoom">
                <button type="button" aria-label=t!("Zoom in", "拡大") on:click=zoom(2.0)>
                    "+"
                </button>
                <button type="button" aria-label=t!("Zoom out", "縮小") on:click=zoom(0.5)>
                    "−"
                </button>
                <Show when=move || viewer.extent.read().is_some()>
                    <button type="button" class="word" on:click=move |_| viewer.fit_to_data()>
                        {t!("Fit", "範囲")}
                    </button>
                </Show>
                <button type="button" class="word" on:click=zoom(0.0)>
                    {t!("All", "全体")}
                </button>
            </div>
        </div>
        {children.map(|children| children())}
        <div class="map-foot note">
            <span>{move || item.read().as_ref().map(|item| item.note.clone())}</span>
            <span class="credit">{move || viewer.basemap.get()?.geometry.get_attribution(app.lang.get())}</span>
            <Downloads saved=saved.unwrap_or(ExportSource::Builder(make)) is_picture=true viewer />
        </div>
    }
}

/// A button with the selected area's `name` that clears the selection, or `hint` if no area is selected.
#[component]
pub fn SelectedArea(
    name: Signal<Option<String>>,
    hint: Signal<String>,
    on_pick: Callback<Option<AreaId>>,
) -> impl IntoView {
    view! {
        <Show when=move || name.read().is_some() fallback=move || view! { <span class="note hint">{hint}</span> }>
            <button type="button" class="chip" title=t!("Clear", "選択を解除") on:click=move |_| on_pick.run(None)>
                {name}
                " ×"
            </button>
        </Show>
    }
}
