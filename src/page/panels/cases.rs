//! A searchable table of users or posts. The rows stay in the worker, and are fetched one page at a time.

use idokoro_analysis::{CountedCases, Selection};
use idokoro_areas::{AreaTable, Lang};
use idokoro_engine::{CaseId, Source};
use idokoro_protocol::calls::ListCases;
use idokoro_protocol::{CaseFilter, CasePage, CaseQuery, CaseRow, FileHandles, Scope, SortColumn};
use idokoro_report::items::MapOptions;
use idokoro_report::number::{MISSING_TEXT, format_count};
use idokoro_report::{Localize, tr};
use itertools::Itertools;
use leptos::prelude::*;
use strum::VariantArray;

use super::case_columns::{Column, list_columns};
use super::table_download::TableDownload;
use crate::page::controls::{Select, render_heading};
use crate::page::state::App;

/// The case table. `chosen` is set to the clicked row, or else to the first listed case that was estimated.
#[component]
pub fn CaseTable(#[prop(into)] scope: Signal<Scope>, chosen: RwSignal<Option<CaseId>>) -> impl IntoView {
    let (app, run) = (App::from_context(), App::from_context().pin_displayed_run());
    let (filter, page, order) = (app.case_filter, RwSignal::new(0), RwSignal::new((SortColumn::Id, false)));
    filter.set(CaseFilter::default());
    let is_predicted = scope.get_untracked() == Scope::Predicted;
    // The table covers all time, so it does not reload during playback of the map.
    let map_options = Memo::new(move |_| MapOptions {
        time: None,
        period_length: None,
        is_rate: false,
        ..app.map_options.get()
    });
    Effect::new(move || {
        let _ = (map_options.read(), filter.read(), order.read());
        page.set(0);
    });
    let page_resource = LocalResource::new(move || {
        let (order, is_reversed) = order.get();
        let query = CaseQuery {
            scope: scope.get(),
            map_options: map_options.get(),
            filter: filter.get(),
            order,
            is_reversed,
            page: page.get(),
        };
        app.call_worker(ListCases { query }, FileHandles::new())
    });
    let case_page = move || page_resource.get().flatten();
    Effect::new(move |_| {
        let rows = case_page()?.rows;
        let is_listed = rows.iter().any(|row| Some(row.case) == chosen.get_untracked());
        (!is_listed).then(|| chosen.set(rows.iter().min_by_key(|row| is_known(row)).map(|row| row.case)))
    });
    let match_count = move || case_page().map_or(0, |listing| listing.match_count);
    let is_last_page = move || (page.get() + 1) * CasePage::MAX_ROW_COUNT >= match_count();
    let table = move || {
        let (run, lang, rows) = (run.get_value()?, app.lang.get(), case_page()?.rows);
        let columns = list_columns(app.is_for_posts(), is_predicted, lang)
            .into_iter()
            .filter(|column| rows.iter().any(|row| (column.cell)(row, &run.areas, lang).is_some()))
            .collect_vec();
        let headings = columns.iter().map(|column| render_sortable_heading(column, order));
        Some(view! {
            <thead>
                <tr>{headings.collect_view()}</tr>
            </thead>
            <tbody>
                {rows.iter().map(|row| render_case_row(row, &columns, chosen, &run.areas, lang)).collect_view()}
            </tbody>
        })
    };
    let position = move || {
        let [from, to, all] = [
            page.get() * CasePage::MAX_ROW_COUNT + 1,
            (page.get() + 1) * CasePage::MAX_ROW_COUNT,
            match_count(),
        ]
        .map(|n| format_count(n.min(match_count())));
        tr!(app.lang.get(), "{from}–{to} of {all}", "{all}件中 {from}–{to}")
    };
    let empty_notice = move || {
        let (lang, search) = (app.lang.get(), filter.read().search.trim().to_owned());
        (case_page()?.match_count == 0).then(|| match search.is_empty() {
            true => tr!(lang, "There is nothing to list.", "該当するものがありません。"),
            false => tr!(lang, "Nothing matches “{search}”.", "「{search}」に該当するものがありません。"),
        })
    };
    let filter_notice = move || {
        let listing = case_page().filter(|listing| listing.match_count < listing.case_count)?;
        let text = format_filters(&listing, &filter.read(), map_options.read().selection, app.lang.get());
        Some(view! { <p class="notice warning" data-testid="table-filters">{text}</p> })
    };
    let on_search = move |text| {
        chosen.set(None);
        filter.write().search = text;
    };
    let sources = move || {
        let named = Source::VARIANTS.iter().map(|&source| (Some(source), source.localize(app.lang.get())));
        [(None, tr!(app.lang.get(), "Any source", "すべての根拠"))].into_iter().chain(named).collect()
    };

    view! {
        <section class="card cases" class:wide=is_predicted data-testid="cases">
            <div class="toolbar">
                <input
                    type="search"
                    autocomplete="off"
                    spellcheck="false"
                    aria-label=t!("Find by id, area or text", "ID・エリア・本文で検索")
                    placeholder=t!("Find by id, area or text", "ID・エリア・本文で検索")
                    on:input:target=move |event| on_search(event.target().value())
                />
                {is_predicted.then(|| view! {
                    <Select
                        label=t!("Source", "根拠")
                        hide_label=true
                        options=sources
                        value=move || filter.read().source
                        on_change=move |source| filter.write().source = source
                    />
                })}
                <span class="note" class:absent=move || match_count() == 0>{position}</span>
                <button
                    type="button"
                    class="link"
                    disabled=move || page.get() == 0
                    on:click=move |_| *page.write() -= 1
                >
                    {t!("Previous", "前へ")}
                </button>
                <button type="button" class="link" disabled=is_last_page on:click=move |_| *page.write() += 1>
                    {t!("Next", "次へ")}
                </button>
            </div>
            {filter_notice}
            <div class="scroll" tabindex="0">
                <table class="data">{table}</table>
            </div>
            <p class="remark" aria-live="polite">{empty_notice}</p>
            {is_predicted.then(|| view! { <TableDownload /> })}
        </section>
    }
}

/// Names each filter that keeps cases out of the table, and so out of its download.
fn format_filters(case_page: &CasePage, filter: &CaseFilter, selection: Selection, lang: Lang) -> String {
    let area = case_page.selected_area.as_ref().map(|name| name.get(lang));
    let source = filter.source.map(|source| source.localize(lang));
    let search = Some(filter.search.trim()).filter(|search| !search.is_empty());
    let counted = (selection.counted != CountedCases::Everyone).then(|| selection.counted.localize(lang));
    let filters = [
        area.map(|name| tr!(lang, "the area {name}", "エリア「{name}」")),
        source.map(|name| tr!(lang, "the source “{name}”", "根拠「{name}」")),
        search.map(|text| tr!(lang, "the search “{text}”", "検索語「{text}」")),
        counted.map(|name| tr!(lang, "the map’s choice “{name}”", "地図の集計対象「{name}」")),
    ];
    let filters = filters.into_iter().flatten().join(&tr!(lang, " and ", "、"));
    let [listed, all] = [case_page.match_count, case_page.case_count].map(format_count);
    tr!(
        lang,
        "This table and its download have {listed} of all {all}, filtered by {filters}.",
        "この表とそのダウンロードは、{filters}で絞り込んだ{listed}件です（全{all}件）。"
    )
}

fn is_known(row: &CaseRow) -> bool {
    matches!(row.source, Some(Source::Label | Source::Geotags))
}

/// Renders a column header that sorts by `column` on click, and reverses the order on a second click.
fn render_sortable_heading(column: &Column, order: RwSignal<(SortColumn, bool)>) -> AnyView {
    let Some(by) = column.order else {
        return render_heading(column.heading.clone(), column.is_number).into_any();
    };
    let direction = move || match order.get() {
        (sorted_by, _) if sorted_by != by => None,
        (_, is_reversed) if is_reversed == (by == SortColumn::Probability) => Some("ascending"),
        _ => Some("descending"),
    };
    view! {
        <th scope="col" class:number=column.is_number aria-sort=direction>
            <button type="button" on:click=move |_| order.update(|order| *order = (by, *order == (by, false)))>
                {column.heading.clone()}
            </button>
        </th>
    }
    .into_any()
}

/// Renders `row`. The first of `columns` must be the id, which becomes the row header.
fn render_case_row(
    row: &CaseRow,
    columns: &[Column],
    selected: RwSignal<Option<CaseId>>,
    areas: &AreaTable,
    lang: Lang,
) -> AnyView {
    let case = Some(row.case);
    let cell = |column: &Column| {
        let text = (column.cell)(row, areas, lang).unwrap_or_else(|| MISSING_TEXT.into());
        view! { <td class:number=column.is_number>{text}</td> }
    };
    view! {
        <tr class:chosen=move || selected.get() == case on:click=move |_| selected.set(case)>
            <th scope="row">
                <button type="button" aria-pressed=move || (selected.get() == case).to_string()>
                    {row.name.clone()}
                </button>
            </th>
            {columns.iter().skip(1).map(cell).collect_view()}
        </tr>
    }
    .into_any()
}
