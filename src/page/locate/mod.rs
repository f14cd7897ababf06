//! The result of a prediction: a summary, the main map, its chart and tables, and the downloads.

mod downloads;
mod map;
mod time;

use std::time::Duration;

use idokoro_protocol::{Export, PredictionItemKind, PredictionView};
use idokoro_report::ReportItem;
use idokoro_report::items::MapSubject;
use idokoro_view::EmbedPart;
use leptos::prelude::*;

use super::panels::{Panels, SheetExport};
use super::report_item::ReportItemCard;
use super::saving::ExportSource;
use super::state::App;
use crate::page::state::PredictionViewResource;

/// The parts of the result, in rendering order.
const PARTS: [EmbedPart; 4] = [EmbedPart::Results, EmbedPart::Map, EmbedPart::Plots, EmbedPart::Details];

#[component]
pub fn PredictionResults() -> impl IntoView {
    let (app, view_resource) = (App::from_context(), PredictionViewResource::init_context());
    let is_ready = Memo::new(move |_| view_resource.with_view(|_| ()).is_some());
    let stats = view_resource.create_memo(|prediction_view| prediction_view.stats);
    let rendered_count = schedule_part_rendering(is_ready);
    let is_visible = move |part| {
        let is_rendered = Memo::new(move |_| PARTS[..rendered_count.get()].contains(&part));
        move || is_ready.get() && is_rendered.get() && app.site.is_part_visible(part)
    };
    let is_done =
        move || is_ready.get() && rendered_count.get() == PARTS.len() && app.get_running_inputs().is_none();
    view! {
        <div
            class="answers"
            data-testid="answers"
            data-state=move || if is_done() { "done" } else { "running" }
            data-located=move || stats.get().map(|stats| stats.located_count())
            data-total=move || stats.get().map(|stats| stats.total_count())
        >
            <Show when=move || !is_ready.get()>
                <div class="card map-placeholder"></div>
            </Show>
            <Show when=is_visible(EmbedPart::Results)>
                <Summary />
            </Show>
            <Show when=is_visible(EmbedPart::Map)>
                <map::PredictionMap />
            </Show>
            <Show when=is_visible(EmbedPart::Plots)>
                <div class="exhibits beside-map">
                    {render_card(view_resource, PredictionItemKind::Timeline, |prediction_view| prediction_view.timeline.clone())}
                    {render_card(view_resource, PredictionItemKind::Visitors, |prediction_view| prediction_view.visitors.clone())}
                    {render_card(view_resource, PredictionItemKind::Ranking, |prediction_view| {
                        (prediction_view.subject != MapSubject::Visitors).then(|| prediction_view.ranking.clone())
                    })}
                </div>
            </Show>
            <Show when=is_visible(EmbedPart::Details)>
                <downloads::PredictionDownloads />
                <Panels />
            </Show>
        </div>
    }
}

/// Returns the number of [`PARTS`] to render. It grows by one per event-loop task, so that rendering does not block
/// the page.
fn schedule_part_rendering(is_ready: Memo<bool>) -> RwSignal<usize> {
    let rendered_count = RwSignal::new(1);
    Effect::new(move || match (is_ready.get(), rendered_count.get()) {
        (true, count) if count < PARTS.len() => {
            set_timeout(move || _ = rendered_count.try_set(count + 1), Duration::ZERO)
        }
        (false, 2..) => rendered_count.set(1),
        _ => {}
    });
    rendered_count
}

/// Renders a card that is rebuilt only when the item that `get_item` returns changes.
fn render_card(
    view_resource: PredictionViewResource,
    item_kind: PredictionItemKind,
    get_item: fn(&PredictionView) -> Option<ReportItem>,
) -> impl IntoView {
    let item = view_resource.create_memo(get_item);
    move || {
        item.get()
            .flatten()
            .map(|item| view! { <ReportItemCard item saved=ExportSource::Worker(item_kind) /> })
    }
}

#[component]
fn Summary() -> impl IntoView {
    let (app, view_resource) = (App::from_context(), PredictionViewResource::from_context());
    let each = if app.is_for_posts() {
        t!("Download each post's place", "投稿ごとの発信地を保存")
    } else {
        t!("Download each user's home", "ユーザーごとの居住地を保存")
    };
    view! {
        <section class="card summary">
            <h2 data-testid="prediction-summary">{view_resource.create_memo(|prediction_view| prediction_view.headline.clone())}</h2>
            <SheetExport label=each stem="predictions" export=Export::Predictions />
            <p data-testid="held-back">{view_resource.create_memo(|prediction_view| prediction_view.accuracy_summary.clone())}</p>
        </section>
    }
}
