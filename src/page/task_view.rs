//! The layout of the Homes and Posts tabs.

use idokoro_engine::Goal;
use idokoro_report::Section;
use idokoro_view::EmbedPart;
use leptos::prelude::*;

use super::state::{App, Site, Tabs};
use super::{intro, locate, map, notices, panels, report_item, results, sidebar};

#[component]
pub fn TaskView() -> impl IntoView {
    let (site, app) = (Site::from_context(), App::from_context());
    untrack(|| {
        Tabs::from_context().share_files_with(app);
        app.initialize_result();
    });
    view! {
        <div class="workbench">
            <Show when=move || site.is_part_visible(EmbedPart::Controls)>
                <sidebar::Sidebar />
            </Show>
            <main class:outdated=move || app.detect_change().is_some()>
                <Show when=move || site.embedded.read().is_none() && app.files.read().is_empty()>
                    <intro::Intro />
                </Show>
                <notices::Notices />
                <Show when=move || app.get_displayed_goal() == Goal::Predict fallback=EvaluationResults>
                    <locate::PredictionResults />
                </Show>
            </main>
        </div>
    }
}

/// The result of an evaluation: the map, the results table, the error plots and the detail panels.
#[component]
fn EvaluationResults() -> impl IntoView {
    let (site, app) = (Site::from_context(), App::from_context());
    let has_result =
        Memo::new(move |_| app.displayed.get().is_some_and(|displayed| displayed.get_report().is_some()));
    view! {
        <Show when=move || site.is_part_visible(EmbedPart::Map)>
            <Show when=move || has_result.get() fallback=|| view! { <div class="card map-placeholder"></div> }>
                <map::MapPanel />
            </Show>
        </Show>
        <div class="overview">
            <Show when=move || site.is_part_visible(EmbedPart::Results)>
                <results::Results />
            </Show>
            <Show when=move || site.is_part_visible(EmbedPart::Plots)>
                <report_item::SectionView section=Section::Errors />
            </Show>
        </div>
        <Show when=move || site.is_part_visible(EmbedPart::Details) && has_result.get()>
            <panels::Panels />
        </Show>
    }
}
