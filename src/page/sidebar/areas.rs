//! The controls that select the candidate areas: the atlas, its level, a grid or custom areas.

use idokoro_areas::{BuiltIn, CellSize, Formula, Level};
use idokoro_report::{Control, Localize, format_level, tr};
use idokoro_schema::InputKind;
use itertools::Itertools;
use leptos::prelude::*;
use strum::VariantArray;

use super::file_slot::FileSlot;
use super::shared::SetByRecord;
use crate::page::controls::Select;
use crate::page::state::App;

/// Returns the built-in atlas that is selected in the sidebar, or `None` if a file of custom areas is loaded.
fn get_built_in_atlas(app: App) -> Option<BuiltIn> {
    (!app.files.read().contains_key(&InputKind::Areas)).then(|| app.setup.read().atlas)
}

/// Returns whether the next run uses the world atlas, which has no grids. The sample never uses it.
fn uses_world_atlas(app: App) -> bool {
    get_built_in_atlas(app) == Some(BuiltIn::World) && !app.files.read().is_empty()
}

/// The controls for the atlas and its level. They are never collapsed, since every accuracy depends on them.
#[component]
pub fn AreaSize() -> impl IntoView {
    let app = App::from_context();
    let is_world = move || get_built_in_atlas(app) == Some(BuiltIn::World);
    // The world has no wards to merge.
    let normalize_level = move |level| if is_world() && level == Level::City { Level::Ward } else { level };
    let levels = move || {
        let available = Level::VARIANTS.iter().copied().map(normalize_level).dedup();
        available.map(|level| (level, format_level(level, get_built_in_atlas(app), app.lang.get()))).collect()
    };
    view! {
        <SetByRecord>
            <Show when=move || get_built_in_atlas(app).is_some()>
                <Select
                    label=t!("Atlas", "対象地域")
                    options=app.localize_options(BuiltIn::VARIANTS)
                    value=move || app.setup.read().atlas
                    on_change=move |atlas| app.setup.write().atlas = atlas
                />
            </Show>
            <Show when=move || is_world() && !uses_world_atlas(app)>
                <p class="note">
                    {t!("It is for your files. The sample is of Japan.", "読み込むファイルに適用されます。サンプルは日本のままです。")}
                </p>
            </Show>
            <Show when=move || is_world() || app.setup.read().grid.is_none() || app.locate_settings.read().grid.is_none()>
                <Select
                    label=t!("Level", "粒度")
                    options=levels
                    value=move || normalize_level(app.setup.read().level)
                    on_change=move |level| app.setup.write().level = level
                />
            </Show>
        </SetByRecord>
    }
}

/// The button that switches to the world atlas and repeats the last evaluation or prediction.
#[component]
pub fn UseWorldAtlasButton() -> impl IntoView {
    let app = App::from_context();
    let accept = move |_| {
        app.setup.write().atlas = BuiltIn::World;
        app.errors.write().clear();
        app.run_goal(app.goal.get_untracked());
    };
    view! {
        <Show when=move || get_built_in_atlas(app) == Some(BuiltIn::Japan) && app.record.read().is_none()>
            <button type="button" data-testid="use-the-world" on:click=accept>
                {move || Control::World.localize(app.lang.get())}
            </button>
        </Show>
    }
}

/// Returns the region options: grids of the standard sizes and of the `selected` size, then `None` for the areas.
pub fn list_region_options(app: App, selected: Option<CellSize>) -> Vec<(Option<CellSize>, String)> {
    let lang = app.lang.get();
    if uses_world_atlas(app) {
        return vec![(selected, format_level(app.setup.read().level, get_built_in_atlas(app), lang))];
    }
    let standard_sizes =
        [2.0, 1.0, 0.5, 0.25, 0.1].into_iter().filter_map(|degrees| CellSize::try_from(degrees).ok());
    let sizes = standard_sizes.chain(selected).unique_by(|size| size.to_degrees().to_bits());
    let grids = sizes.map(|size| (Some(size), size.localize(lang)));
    let areas = if app.files.read().contains_key(&InputKind::Areas) {
        tr!(lang, "Your own areas", "独自のエリア")
    } else if app.setup.read().level == Level::Prefecture {
        tr!(lang, "Prefectures", "都道府県")
    } else {
        tr!(lang, "Municipalities", "市区町村")
    };
    grids.chain([(None, areas)]).collect()
}

/// The choice between a grid and the areas, for an evaluation.
#[component]
pub fn RegionSelect() -> impl IntoView {
    let app = App::from_context();
    let options = move || list_region_options(app, app.setup.read().grid);
    view! {
        <Select
            label=t!("Regions", "地域の単位")
            options
            value=move || app.setup.read().grid
            on_change=move |grid| app.setup.write().grid = grid
        />
    }
}

/// The slot for a file of custom areas, and the formula for distances between areas.
#[component]
pub fn CustomAreaSettings() -> impl IntoView {
    let app = App::from_context();
    let formulas = move || {
        let named =
            Formula::VARIANTS.iter().map(|&formula| (Some(formula), formula.localize(app.lang.get())));
        [(None, tr!(app.lang.get(), "automatic", "自動"))].into_iter().chain(named).collect()
    };
    view! {
        <FileSlot
            kind=InputKind::Areas
            hint=t!(
                "A table or GeoJSON, in place of the atlas", "内蔵のエリアの代わりに使う表またはGeoJSON"
            )
        />
        <SetByRecord>
            <Select
                label=t!("Distance", "距離")
                options=formulas
                value=move || app.setup.read().distance
                on_change=move |formula| app.setup.write().distance = formula
            />
        </SetByRecord>
    }
}
