//! The main map of a prediction, and the controls for its options.

use idokoro_analysis::CountedCases;
use idokoro_areas::AreaId;
use idokoro_protocol::{PredictionItemKind, PredictionView};
use idokoro_report::items::{MapSubject, format_area_name};
use idokoro_report::map::Bounds;
use idokoro_report::tr;
use idokoro_schema::Slot;
use leptos::prelude::*;
use strum::VariantArray;

use super::time::TimeBar;
use crate::page::controls::{Checkbox, ConfidenceSlider, FilePicker, Segmented};
use crate::page::map::{AreaSearch, MapView, SelectedArea};
use crate::page::saving::ExportSource;
use crate::page::state::{App, Overwrite, PredictionViewResource, Tabs};
use crate::page::viewer::Viewer;

#[component]
pub fn PredictionMap() -> impl IntoView {
    let (app, view_resource) = (App::from_context(), PredictionViewResource::from_context());
    // The extent changes only with the kind of map, so that the view stays still while a slider moves.
    let extent = Memo::new(move |last: Option<&Option<(_, Bounds)>>| {
        let visited = |prediction_view: &PredictionView| {
            prediction_view.area.filter(|_| prediction_view.subject == MapSubject::Visitors)
        };
        let current = view_resource.with_view(|prediction_view| {
            (
                (prediction_view.subject, prediction_view.by_parent, visited(prediction_view)),
                prediction_view.extent,
            )
        })?;
        last.copied().flatten().filter(|(kind, _)| *kind == current.0).or(Some(current))
    });
    let viewer = Viewer::new(
        Signal::derive(move || view_resource.get_basemap()),
        Signal::derive(move || Some(extent.get()?.1)),
    )
    .into_main();
    let pick = Callback::new(move |area: Option<AreaId>| {
        app.map_options.write().area =
            untrack(|| Some(view_resource.get_basemap()?.areas[area?].code.clone()));
    });
    let selected = move || {
        Some(format_area_name(
            &view_resource.get_basemap()?.areas,
            view_resource.with_view(|prediction_view| prediction_view.area)??,
            app.lang.get(),
        ))
    };
    let by_parent = Signal::derive(move || {
        view_resource.with_view(|prediction_view| prediction_view.by_parent) == Some(true)
    });
    let (title, has_flows) = (
        view_resource.create_memo(|prediction_view| prediction_view.map.title.clone()),
        view_resource.create_memo(|view| view.has_flows),
    );
    view! {
        <section class="card map large" data-testid="map">
            <div class="map-controls">
                <div class="toolbar">
                    <Show when=move || has_flows.get() == Some(true)>
                        <Segmented
                            label=t!("Map view", "地図の表示")
                            options=app.localize_options(MapSubject::VARIANTS)
                            value=move || view_resource.with_view(|prediction_view| prediction_view.subject).unwrap_or(MapSubject::Homes)
                            on_change=move |shows| app.map_options.write().subject = Some(shows)
                        />
                    </Show>
                    <SelectedArea
                        name=Signal::derive(selected)
                        hint=t!("Click an area to look into it", "エリアをクリックすると内訳を表示")
                        on_pick=pick
                    />
                    <AreaSearch viewer by_parent on_pick=pick />
                </div>
                <CountingOptions />
            </div>
            <h2 class="map-title" data-testid="map-title">
                {title}
            </h2>
            <MapView
                viewer
                make=Callback::new(move |_| view_resource.with_view(|prediction_view| prediction_view.map.clone()))
                saved=ExportSource::Worker(PredictionItemKind::Map)
                on_pick=pick
            >
                <TimeBar />
            </MapView>
        </section>
    }
}

/// The controls for which cases are counted, at which level, and whether as counts or rates.
#[component]
fn CountingOptions() -> impl IntoView {
    let (app, view_resource) = (App::from_context(), PredictionViewResource::from_context());
    let (has_parents, has_probabilities) = (
        view_resource.create_memo(|it| it.has_parents),
        view_resource.create_memo(|it| it.has_probabilities),
    );
    let population = view_resource.create_memo(|prediction_view| prediction_view.population.clone());
    let levels = move || {
        let lang = app.lang.get();
        let names = match app.displayed.get().is_some_and(|displayed| displayed.run.areas.has_prefectures()) {
            true => [tr!(lang, "Municipalities", "市区町村"), tr!(lang, "Prefectures", "都道府県")],
            false => [tr!(lang, "Areas", "エリア"), tr!(lang, "Parent areas", "上位エリア")],
        };
        [false, true].into_iter().zip(names).collect()
    };
    let set_level = move |by_parent| {
        app.map_options
            .update(|map_options| (map_options.selection.by_parent, map_options.area) = (by_parent, None))
    };
    let population_notice = move || match population.get()? {
        Some(Err(message)) => Some(("field-error", message)),
        _ if !app.map_options.read().is_rate => None,
        Some(Ok(summary)) => Some(("note", summary)),
        None => Some((
            "remark",
            tr!(
                app.lang.get(),
                "The link asks for rates. Until you add a population, these are counts.",
                "リンクは比率を指定しています。人口を追加するまでは件数を表示します。"
            ),
        )),
    };
    view! {
        <div class="toolbar counting">
            <Segmented
                label=t!("Counted", "集計対象")
                options=app.localize_options(CountedCases::VARIANTS)
                value=move || app.map_options.read().selection.counted
                on_change=move |counted| app.map_options.write().selection.counted = counted
            />
            <Show when=move || has_parents.get() == Some(true)>
                <Segmented
                    label=t!("Map by", "地図の単位")
                    options=levels
                    value=move || app.map_options.read().selection.by_parent
                    on_change=set_level
                />
            </Show>
            <Show when=move || matches!(*population.read(), Some(Some(Ok(_)))) fallback=AddPopulation>
                <Checkbox
                    label=t!("Per 100,000", "10万人あたり")
                    value=move || app.map_options.read().is_rate
                    on_change=move |is_rate| app.map_options.write().is_rate = is_rate
                />
            </Show>
            <Show when=move || has_probabilities.get() == Some(true)>
                <ConfidenceSlider
                    probability=Signal::derive(move || app.map_options.read().selection.min_probability)
                    on_change=move |min_probability| app.map_options.write().selection.min_probability = min_probability
                />
            </Show>
        </div>
        {move || population_notice().map(|(class, text)| view! { <p class=class data-testid="population-read">{text}</p> })}
    }
}

#[component]
fn AddPopulation() -> impl IntoView {
    let (app, tabs) = (App::from_context(), Tabs::from_context());
    view! {
        <FilePicker
            label=t!("Add a population, for rates…", "人口を追加して比率を表示…")
            test_id="add-population".into()
            on_pick=move |file| tabs.open_file(app, Slot::Population, file, Overwrite::Always)
        />
    }
}
