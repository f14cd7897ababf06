//! The results table of an evaluation. The selected row determines the map and the plots.

use idokoro_areas::{BuiltIn, Lang};
use idokoro_report::{Localize, ParentTerm, Score, ScoreRow, ScoreTable, get_significance_stars, tr};
use itertools::Itertools;
use leptos::prelude::*;

use super::controls::{Segmented, render_heading};
use super::hints::Hints;
use super::saving::{Downloads, ExportSource};
use super::state::{App, DisplayedResult};
use idokoro_protocol::Disclosure;

#[component]
pub fn Results() -> impl IntoView {
    let app = App::from_context();
    // This does not change with the selected row, so that the row keeps the keyboard focus.
    let scoreboard = Memo::new(move |_| match &*app.partial_result.read() {
        Some(partial_result) => {
            let is_japan =
                app.get_running_inputs()?.to_input_config().get_built_in_atlas() == Some(BuiltIn::Japan);
            let parent_term = if is_japan { ParentTerm::Prefecture } else { ParentTerm::ParentArea };
            Some(ScoreTable::from_validation_result(
                app.tab.to_task(),
                partial_result,
                true,
                parent_term,
                app.lang.get(),
            ))
        }
        None => Some(
            app.displayed
                .get()?
                .create_report_context(app.lang.get(), Disclosure::ON_SCREEN)?
                .build_score_table(),
        ),
    });
    let is_partial = move || app.partial_result.read().is_some();
    let state = move || if app.get_running_inputs().is_some() { "running" } else { "done" };
    let make = Callback::new(move |disclosure| {
        Some(app.displayed.get()?.create_report_context(app.lang.get(), disclosure)?.build_results_table())
    });
    let headings = move || {
        let scoreboard = scoreboard.get()?;
        let names = scoreboard.headings.into_iter().map(|text| render_heading(text, false));
        let metrics = scoreboard.metrics.into_iter().zip(scoreboard.hints);
        let metrics = metrics.map(|(text, hint)| render_heading(text, true).attr("title", hint));
        Some((names.collect_view(), metrics.collect_view()))
    };
    let rows = move || {
        let (lang, rows) = (app.lang.get(), Vec::from_iter(scoreboard.get()?.rows.into_iter().enumerate()));
        let render_method_rows = |rows: &[(usize, ScoreRow)]| {
            let rendered_rows = rows.iter().map(|(index, scores)| {
                render_result_row(app, *index, scores, (*index == rows[0].0).then_some(rows.len()), lang)
            });
            view! { <tbody>{rendered_rows.collect_view()}</tbody> }
        };
        Some(rows.chunk_by(|a, b| a.1.method == b.1.method).map(render_method_rows).collect_view())
    };

    view! {
        <section class="card results">
            <div class="toolbar">
                <h2>{t!("Results", "結果")}</h2>
                // These two controls apply to the last result, not to the rows of a run in progress.
                <Show when=move || !is_partial() fallback=PartialResultCaption>
                    <ValidationSelector />
                    <Downloads saved=ExportSource::Builder(make) is_picture=false />
                </Show>
            </div>
            <Show when=move || !is_partial() && app.displayed.get().is_some_and(|displayed| has_equivalent_relations(&displayed))>
                <p class="remark" data-testid="all-mutual">
                    {t!(
                        "Every link here is mutual, so followees, followers, mutual and linked are the same people, and each relation has the same evidence.",
                        "すべてのリンクが相互のため、フォロー先・フォロワー・相互・いずれかは同じ相手を指し、どの関係でも手がかりは同じです。"
                    )}
                </p>
            </Show>
            <div class="scroll" tabindex="0">
                <table class="data" class:partial=is_partial data-testid="results" data-state=state>
                    <thead>
                        <tr>{headings}</tr>
                    </thead>
                    {rows}
                </table>
            </div>
            <p class="note">
                {t!("Choose a row to map it. ", "行を選ぶと地図とグラフが連動します。")}
                {move || scoreboard.read().as_ref().map(|score_table| score_table.note.clone())}
            </p>
            <Hints terms=Signal::derive(move || {
                scoreboard.get().into_iter().flat_map(|score_table| score_table.metrics.into_iter().zip(score_table.hints)).collect()
            }) />
        </section>
    }
}

/// Returns whether several relations were tested on a graph whose edges are all mutual, which makes them equivalent.
fn has_equivalent_relations(displayed: &DisplayedResult) -> bool {
    let has_several = displayed.get_selected_validation().is_some_and(|validation_result| {
        !validation_result.iter_variants().map(|it| it.relation).all_equal()
    });
    has_several
        && displayed
            .run
            .import
            .graph_stats
            .is_some_and(|it| it.follows > 0 && it.mutual_follows == it.follows)
}

/// The caption of the rows that a run has finished so far.
#[component]
fn PartialResultCaption() -> impl IntoView {
    let app = App::from_context();
    let caption = move || {
        let lang = app.lang.get();
        let data = app.get_running_inputs()?.format_data_name(lang);
        Some(tr!(lang, "So far, for {data}", "途中経過：{data}"))
    };
    view! { <span class="note" data-testid="rows-so-far">{caption}</span> }
}

/// The choice among the validations of a run on homes.
#[component]
fn ValidationSelector() -> impl IntoView {
    let app = App::from_context();
    let options = move || {
        let (displayed, lang) = (app.displayed.get(), app.lang.get());
        let validation_results = displayed
            .iter()
            .filter_map(DisplayedResult::get_report)
            .flat_map(|report| &report.validation_results);
        validation_results
            .map(|validation_result| validation_result.validation.localize(lang))
            .enumerate()
            .collect()
    };
    // The same variant stays selected, if the new validation has it.
    let find_initial_row = move |validation_result: usize| {
        let displayed = app.displayed.get_untracked()?;
        let (validation_result, selected) = (
            displayed.get_report()?.validation_results.get(validation_result)?,
            displayed.get_selected_row()?.variant,
        );
        let find_row = |variant| validation_result.iter_variants().position(|other| other == variant);
        find_row(selected).or_else(|| find_row(validation_result.find_best_variant()))
    };
    let on_change = move |validation_result: usize| {
        find_initial_row(validation_result).into_iter().for_each(|row| app.show_row(validation_result, row))
    };
    let value = move || {
        app.displayed
            .get()
            .and_then(|displayed| displayed.get_selected_row())
            .map_or(0, |row_id| row_id.validation_result)
    };
    (!app.is_for_posts())
        .then(|| view! { <Segmented label=t!("Validation shown", "表示する検証") options value on_change /> })
}

/// Renders the result row at index `row`. `method_row_count` is set for a method's first row, whose header spans that
/// many rows.
fn render_result_row(
    app: App,
    row: usize,
    scores: &ScoreRow,
    method_row_count: Option<usize>,
    lang: Lang,
) -> AnyView {
    // The rows of a run in progress cannot be selected, because the map displays the previous result.
    let get_selection = move || {
        let displayed = app.displayed.get().filter(|_| app.partial_result.read().is_none())?;
        let row_id = displayed.get_selected_row()?;
        Some((
            row_id.validation_result,
            displayed
                .get_selected_validation()?
                .iter_variants()
                .position(|variant| variant == row_id.variant)?,
        ))
    };
    let is_selected =
        Memo::new(move |_| get_selection().is_some_and(|(_, selected_row)| selected_row == row));
    let method = method_row_count.map(|rows| {
        view! {
            <th scope="rowgroup" class="method" rowspan=rows>
                {scores.method.clone()}
            </th>
        }
    });
    let render_score = |score: &Score| {
        let interval = score
            .format_interval()
            .map(|[low, high]| tr!(lang, "95% interval: {low} to {high}", "95%信頼区間：{low}〜{high}"));
        view! {
            <td
                class="number"
                class:best=score.mark.is_some()
                title=interval
                data-testid=score.id.clone()
                data-value=score.measure.map(|measure| measure.value)
            >
                {score.format_value()}
                {score.mark.map(|mark| view! { <sup>{get_significance_stars(mark)}</sup> })}
            </td>
        }
    };
    view! {
        <tr
            class:chosen=is_selected
            on:click=move |_| get_selection().into_iter().for_each(|(validation_result, _)| app.show_row(validation_result, row))
        >
            {method}
            <th scope="row">
                <button
                    type="button"
                    aria-label=format!("{} / {}", scores.method, scores.variant)
                    aria-pressed=move || is_selected.get().to_string()
                >
                    {scores.variant.clone()}
                </button>
            </th>
            {scores.scores.iter().map(render_score).collect_view()}
        </tr>
    }
    .into_any()
}
