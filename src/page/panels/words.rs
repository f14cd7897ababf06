//! The panel that displays the most local words of each area.

use idokoro_protocol::calls::FindLocalWords;
use idokoro_protocol::{Disclosure, FileHandles};
use idokoro_report::items::{build_local_word_items, compute_word_extent};
use leptos::prelude::*;

use crate::page::map::MapView;
use crate::page::report_item::render_cards;
use crate::page::state::App;
use crate::page::viewer::Viewer;

#[component]
pub fn WordsPanel() -> impl IntoView {
    let app = App::from_context();
    let run = app.pin_displayed_run();
    let words = LocalResource::new(move || app.call_worker(FindLocalWords {}, FileHandles::new()));
    let words = Memo::new(move |_| words.get().flatten());
    let screen_min_count = Disclosure::ON_SCREEN.min_count;
    let viewer = Viewer::for_displayed_run(Signal::derive(move || {
        Some(compute_word_extent(
            words.read().as_ref()?,
            screen_min_count,
            &app.displayed.get_untracked()?.geometry,
        ))
    }));
    let is_empty = move || {
        words
            .read()
            .as_ref()
            .is_none_or(|words| words.filter_by_user_count(screen_min_count.0).next().is_none())
    };
    let build_items = move |Disclosure { min_count, .. }| {
        Some(build_local_word_items(
            words.read().as_ref()?,
            &run.get_value()?.areas,
            min_count,
            app.lang.get(),
        ))
    };
    view! {
        <div class="exhibits">
            {render_cards(Callback::new(move |disclosure| build_items(disclosure).into_iter().map(|(_, table)| table).collect()))}
            <section class="card map small" class:absent=is_empty data-testid="map-local-words">
                <MapView viewer make=Callback::new(move |disclosure| Some(build_items(disclosure)?.0)) />
            </section>
        </div>
    }
}
