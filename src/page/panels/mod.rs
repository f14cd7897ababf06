//! The tabs under the results.

mod case_columns;
mod cases;
mod confidence;
mod explain;
mod export;
mod head_to_head;
mod import;
mod table_download;
mod words;

use std::sync::Arc;

use idokoro_engine::Report;
use idokoro_protocol::Scope;
use idokoro_report::{Localize, Section};
use idokoro_schema::InputKind;
use idokoro_view::Panel;
use leptos::prelude::*;
use strum::VariantArray;

pub use self::export::{
    AreaExport, PrivacyOptions, RecordExport, SheetExport, list_sheet_exports, render_export_row,
};
use super::controls::Segmented;
use super::report_item::SectionView;
use super::state::App;
use super::whole_study::WholeStudyButton;

#[component]
pub fn Panels() -> impl IntoView {
    let app = App::from_context();
    let available_panels = Memo::new(move |_| {
        let is_prediction = app.displayed.get().is_some_and(|displayed| displayed.get_report().is_none());
        let is_empty = |&panel: &Panel| match is_prediction {
            true => panel.requires_evaluation(),
            false => panel == Panel::Predict || app.is_for_posts() && panel.is_homes_only(),
        };
        let has_posts = app.is_for_posts()
            || app.displayed.get().is_some_and(|displayed| {
                displayed.inputs.to_input_config().get_file(InputKind::Posts).is_some()
            });
        Panel::VARIANTS
            .iter()
            .copied()
            .filter(|panel| !is_empty(panel) && (has_posts || *panel != Panel::Words))
            .collect::<Vec<_>>()
    });
    // The selected panel may not be available for this kind of result.
    let panel = Memo::new(move |_| {
        Some(app.view_options.read().panel)
            .filter(|it| available_panels.read().contains(it))
            .unwrap_or(available_panels.read()[0])
    });
    // Case and area ids are valid only within one run, so a new run rebuilds the open panel.
    let run = Memo::new_with_compare(
        move |_| app.displayed.get().map(|displayed| displayed.run),
        |previous, current| {
            previous.map(|run| run.as_ref().map(Arc::as_ptr))
                != current.map(|run| run.as_ref().map(Arc::as_ptr))
        },
    );
    let content = move |panel: Panel| match (panel, panel.to_section()) {
        (Panel::Confidence, _) => view! { <confidence::ConfidencePanel /> }.into_any(),
        (_, Some(section)) => view! {
            <WholeStudyOffer section />
            <SectionView section />
        }
        .into_any(),
        (Panel::HeadToHead, _) => view! { <head_to_head::HeadToHeadPanel /> }.into_any(),
        (Panel::Words, _) => view! { <words::WordsPanel /> }.into_any(),
        (Panel::Import, _) => view! { <import::ImportPanel /> }.into_any(),
        (Panel::Export, _) => view! { <export::ExportPanel /> }.into_any(),
        _ => {
            let scope = Memo::new(move |_| {
                app.displayed
                    .get()
                    .and_then(|displayed| displayed.get_selected_row())
                    .map_or(Scope::Predicted, Scope::Tested)
            });
            view! { <explain::ExplanationPanel scope /> }.into_any()
        }
    };
    let options = move || {
        available_panels.get().into_iter().map(|panel| (panel, panel.localize(app.lang.get()))).collect()
    };
    view! {
        <section class="panels">
            <nav class="tabs" aria-label=t!("Details", "詳細")>
                <Segmented
                    label=t!("Details", "詳細")
                    options
                    value=move || panel.get()
                    on_change=move |selected| app.view_options.write().panel = selected
                />
            </nav>
            {move || run.read().is_some().then(|| content(panel.get()))}
        </section>
    }
}

/// Offers to run the whole study if the displayed run did not compute all of `section`.
#[component]
fn WholeStudyOffer(section: Section) -> impl IntoView {
    let app = App::from_context();
    let is_partial = move || {
        let Some(displayed) = app.displayed.get() else { return false };
        let Some((Report { job, .. }, validation_result)) =
            displayed.get_report().zip(displayed.get_selected_validation())
        else {
            return false;
        };
        match section {
            Section::Measures => !job.study.sweep,
            _ if app.is_for_posts() => false,
            Section::Network => !job.study.network,
            Section::Significance => validation_result.comparisons.is_empty(),
            Section::Paper => !displayed.is_whole_study(),
            _ => false,
        }
    };
    view! {
        <Show when=is_partial>
            <div class="notice">
                <p>
                    {t!(
                        "This run did not measure everything that this tab can show.", "今回の実行では、このタブの項目の一部を測定していません。"
                    )}
                </p>
                <WholeStudyButton />
            </div>
        </Show>
    }
}
