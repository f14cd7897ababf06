//! The sidebar step for Locate: its method, its areas, and the population table for rates.

use idokoro_engine::Relation;
use idokoro_report::{Describe, Localize};
use idokoro_schema::Slot;
use leptos::prelude::*;
use strum::VariantArray;

use super::areas::list_region_options;
use super::shared::SetByRecord;
use crate::page::controls::{FilePicker, Select};
use crate::page::state::{App, Overwrite, Tabs};

#[component]
pub fn LocateStep() -> impl IntoView {
    let app = App::from_context();
    let locating = app.locate_settings;
    let methods = move || {
        let can_predict =
            app.tab.to_task().get_methods().iter().filter(|method| !method.get_info().is_oracle);
        can_predict.map(|&method| (method, method.localize(app.lang.get()))).collect()
    };
    // The best method distinguishes the edge directions itself, so it needs no relation.
    let takes_relation =
        move || !app.is_for_posts() && locating.read().method != app.tab.to_task().get_best_variant().method;
    view! {
        <SetByRecord>
            <Select
                label=t!("Locate with", "推定の手法")
                options=methods
                value=move || locating.read().method
                on_change=move |method| locating.write().method = method
            />
            <p class="note">{move || locating.read().method.describe_term(app.lang.get())}</p>
            <Show when=takes_relation>
                <Select
                    label=t!("Links used", "使う関係")
                    options=app.localize_options(Relation::VARIANTS)
                    value=move || locating.read().relation
                    on_change=move |relation| locating.write().relation = relation
                />
            </Show>
            <Show when=move || app.is_for_posts()>
                <Select
                    label=t!("Locate in", "推定の単位")
                    options=move || list_region_options(app, locating.read().grid)
                    value=move || locating.read().grid
                    on_change=move |grid| locating.write().grid = grid
                />
            </Show>
        </SetByRecord>
        <PopulationSlot />
    }
}

/// The slot for the population table. No run reads it, so a change applies immediately.
#[component]
fn PopulationSlot() -> impl IntoView {
    let (app, tabs) = (App::from_context(), Tabs::from_context());
    let name = move || app.population.read().as_ref().map(|file| file.name());
    let hint = t!(
        "For rates: a table by area, as e-Stat gives it",
        "比率の計算用。e-Statの地域別の表がそのまま使えます"
    );
    view! {
        <div class="slot" class:filled=move || name().is_some() data-testid="population-slot">
            <div class="slot-head">
                <h3>{t!("Population", "人口")}</h3>
                <FilePicker
                    label=t!("Choose…", "選択…")
                    test_id="population-file".into()
                    on_pick=move |file| tabs.open_file(app, Slot::Population, file, Overwrite::Always)
                />
            </div>
            <Show when=move || name().is_some() fallback=move || view! { <p class="note">{hint}</p> }>
                <p class="file">
                    <span>{name}</span>
                    <button type="button" class="link" on:click=move |_| app.set_population(None)>
                        {t!("Remove", "外す")}
                    </button>
                </p>
            </Show>
        </div>
    }
}
