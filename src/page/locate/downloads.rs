//! The download buttons for the aggregate counts of a prediction.

use idokoro_analysis::Period;
use idokoro_protocol::{Export, Scope};
use idokoro_report::items::MapSubject;
use idokoro_report::{Localize, tr};
use leptos::prelude::*;
use strum::VariantArray;

use crate::page::panels::{
    AreaExport, PrivacyOptions, RecordExport, SheetExport, list_sheet_exports, render_export_row,
};
use crate::page::state::{App, PredictionViewResource};

#[component]
pub fn PredictionDownloads() -> impl IntoView {
    let (app, view_resource) = (App::from_context(), PredictionViewResource::from_context());
    let (has_flows, subject) =
        (view_resource.create_memo(|it| it.has_flows), view_resource.create_memo(|it| it.subject));
    let has_times =
        view_resource.create_memo(|it| it.period_length.is_some() && it.subject != MapSubject::Visitors);
    let area_label = move || match subject.get() {
        Some(MapSubject::Visitors) => {
            tr!(app.lang.get(), "The chosen area’s visitors, by home", "選択中のエリアの来訪者（居住地別）")
        }
        _ => tr!(app.lang.get(), "Counts by area, for all time", "エリア別の集計（全期間）"),
    };
    let by_period = move |&by: &Period| {
        let label = move || {
            let length = by.localize(app.lang.get()).to_lowercase();
            tr!(app.lang.get(), "Counts by area and {length}", "エリア別・{length}別の集計")
        };
        render_export_row(
            Signal::derive(label),
            &format!("areas-by-{by}"),
            list_sheet_exports(|format| Export::Periods(by, format)),
        )
    };
    view! {
        <div class="exhibits">
            <section class="card exports">
                <h3>{t!("Download the map's numbers", "地図の数値の書き出し")}</h3>
                <AreaExport label=Signal::derive(area_label) stem="predicted-areas" scope=Scope::Predicted />
                {move || (has_times.get() == Some(true)).then(|| Period::VARIANTS.iter().map(by_period).collect_view())}
                <Show when=move || has_flows.get() == Some(true)>
                    <SheetExport label=t!("From home to place", "居住地から投稿場所への流れ") stem="flows" export=Export::Flows />
                </Show>
                <RecordExport />
            </section>
            <section class="card exports">
                <PrivacyOptions />
            </section>
        </div>
    }
}
