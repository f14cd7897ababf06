//! The map of an evaluation, which displays the selected result row.

use idokoro_areas::AreaId;
use idokoro_report::Localize;
use idokoro_report::items::{MapMode, format_area_name};
use itertools::Itertools;
use leptos::prelude::*;
use strum::VariantArray;

use super::{AreaSearch, MapView, SelectedArea};
use crate::page::controls::Segmented;
use crate::page::report_item::render_cards;
use crate::page::state::App;
use crate::page::viewer::Viewer;

#[component]
pub fn MapPanel() -> impl IntoView {
    let app = App::from_context();
    let viewer = Viewer::for_displayed_run(Signal::derive(move || {
        let displayed = app.displayed.get()?;
        let tested =
            displayed.breakdown?.counts.areas.iter().map(|area| area.residents.tested.into()).collect_vec();
        Some(displayed.geometry.fit_bounds(&tested))
    }))
    .into_main();
    let mode = Memo::new(move |_| app.view_options.read().map);
    let selected_code = Memo::new(move |_| app.view_options.read().area.clone());
    let selected_area = move || app.displayed.get()?.run.areas.find_by_code(selected_code.read().as_ref()?);
    let pick = Callback::new(move |area: Option<AreaId>| {
        app.view_options.write().area = untrack(|| Some(app.displayed.get()?.run.areas[area?].code.clone()));
    });
    let make = Callback::new(move |disclosure| {
        let displayed = app.displayed.get()?;
        let maps = displayed.create_report_context(app.lang.get(), disclosure)?.build_maps();
        Some(selected_area().map_or_else(|| maps.build_map(mode.get()), |area| maps.build_flow_map(area)))
    });
    let flow_tables = move |disclosure| {
        let (area, displayed) = (selected_area()?, app.displayed.get()?);
        Some(
            displayed.create_report_context(app.lang.get(), disclosure)?.build_maps().build_flow_tables(area),
        )
    };
    let select_mode = move |selected: Option<MapMode>| {
        pick.run(None);
        app.view_options.write().map = selected.unwrap_or(MapMode::SideBySide);
    };

    view! {
        <section class="card map" data-testid="map">
            <div class="toolbar">
                <h2 class="unseen">{t!("Map", "地図")}</h2>
                <Segmented
                    label=t!("Map view", "地図の表示")
                    options=move || MapMode::VARIANTS.iter().map(|&mode| (Some(mode), mode.localize(app.lang.get()))).collect()
                    value=move || selected_area().is_none().then(|| mode.get())
                    on_change=select_mode
                />
                <SelectedArea
                    name=Signal::derive(move || Some(format_area_name(&app.displayed.get()?.run.areas, selected_area()?, app.lang.get())))
                    hint=t!("Click an area to see where its estimates went", "エリアをクリックすると推定の行き先を表示")
                    on_pick=pick
                />
                <AreaSearch viewer on_pick=pick />
            </div>
            <MapView viewer make on_pick=pick />
        </section>
        <div class="exhibits beside-map">
            {render_cards(Callback::new(move |disclosure| flow_tables(disclosure).unwrap_or_default()))}
        </div>
    }
}
