//! Filters, sorts and paginates the case table. Only the rows up to the requested page are held in memory.

use idokoro_analysis::{Place, find_supported_place};
use idokoro_areas::{AreaTable, Lang, Name, fold_name};
use idokoro_engine::{Data, Outcome};
use idokoro_report::items::MapOptions;
use itertools::{Either, Itertools};
use strum::VariantArray;

use super::run::CompletedRun;
use idokoro_protocol::{CaseFilter, CasePage, CaseQuery, CaseRow, Scope, SortColumn};

/// Returns the cases that pass `filter` and `map_options`, unsorted. Returns none if `scope` does not apply to `run`.
pub fn filter_cases<'a>(
    run: &'a CompletedRun,
    scope: Scope,
    map_options: &MapOptions,
    filter: &'a CaseFilter,
) -> impl Iterator<Item = Outcome> {
    let data = run.output.get_data();
    let outcomes = match scope {
        Scope::Tested(row_id) => Either::Left(
            run.output
                .as_evaluation()
                .into_iter()
                .flat_map(move |it| it.iter_first_repeat_outcomes(row_id.validation_result, row_id.variant)),
        ),
        Scope::Predicted => Either::Right(select_predicted_cases(run, map_options)),
    };
    let is_match = create_search_predicate(data, &filter.search);
    let chosen =
        find_selected_place(run, map_options).filter(|_| scope == Scope::Predicted).map(|(place, _)| place);
    let (areas, by_parent) = (data.get_atlas().table(), matches!(chosen, Some(Place::Parent(_))));
    outcomes.filter(move |outcome| {
        filter.source.is_none_or(|source| outcome.estimate.is_ok() && outcome.source == source)
            && chosen
                .is_none_or(|chosen| find_best_guess(outcome, by_parent, areas).unzip().0 == Some(chosen))
            && is_match(outcome)
    })
}

fn select_predicted_cases<'a>(
    run: &'a CompletedRun,
    map_options: &MapOptions,
) -> impl Iterator<Item = Outcome> + use<'a> {
    let parts = run.output.as_prediction().zip(run.prediction_state.as_ref());
    parts
        .map(|(prediction, prediction_state)| {
            (prediction, &prediction_state.located, prediction_state.resolve_selection(map_options))
        })
        .into_iter()
        .flat_map(|(prediction, located, selection)| {
            prediction
                .iter_all_outcomes(located.variant)
                .filter_map(move |outcome| located.select_outcome(outcome, selection))
        })
}

/// Returns the selected place and its name, if the map displays the cases' own places rather than flows.
fn find_selected_place<'a>(run: &'a CompletedRun, map_options: &MapOptions) -> Option<(Place, &'a Name)> {
    let prediction_state = run.prediction_state.as_ref()?;
    let is_default_map = !prediction_state.located.has_flows()
        || map_options.subject.is_none_or(|it| it == prediction_state.located.get_task_subject().into());
    let by_parent = prediction_state.resolve_selection(map_options).by_parent;
    let areas = run.get_atlas(by_parent).table();
    let area = areas.find_by_code(map_options.area.as_ref().filter(|_| is_default_map)?)?;
    Some((if by_parent { Place::Parent(areas[area].parent) } else { Place::Area(area) }, &areas[area].name))
}

/// Returns the most probable area or parent of `outcome`, with its probability if the method gives one.
fn find_best_guess(outcome: &Outcome, by_parent: bool, areas: &AreaTable) -> Option<(Place, Option<f32>)> {
    let area = outcome.estimate.ok()?;
    Some(match (by_parent, outcome.confidence.and_then(|confidence| confidence.top_parent)) {
        (false, _) => (Place::Area(area), outcome.confidence.map(|confidence| confidence.probability)),
        (true, Some((parent, probability))) => (Place::Parent(parent), Some(probability)),
        (true, None) => (Place::Parent(areas[area].parent), None),
    })
}

/// Returns a predicate for whether a case's id, text or area matches `input_text`.
fn create_search_predicate<'a>(data: &'a Data, input_text: &'a str) -> impl Fn(&Outcome) -> bool {
    let (cases, search, folded) = (data.get_cases(), input_text.trim(), fold_name(input_text));
    let id = strip_at_sign(search);
    let is_named = |name: &Name| {
        !folded.is_empty() && Lang::VARIANTS.iter().any(|&lang| fold_name(name.get(lang)).contains(&folded))
    };
    let areas = cases.atlas().table();
    let area_matches = areas
        .iter()
        .map(|(_, area)| area.code == search || is_named(&area.name) || is_named(&areas[area.parent]))
        .collect_vec();
    move |outcome| {
        search.is_empty()
            || cases.get_name(outcome.case).contains(id)
            || matches_id(cases.get_name(outcome.case), id)
            || cases.get_text(outcome.case).contains(search)
            || outcome.estimate.into_iter().chain(outcome.truth).any(|area| area_matches[area.index()])
    }
}

/// Removes a leading `@`, since users type `@alice` for an id that the file has as `alice`.
fn strip_at_sign(id: &str) -> &str {
    id.strip_prefix(['@', '＠']).filter(|suffix| !suffix.is_empty()).unwrap_or(id)
}

fn matches_id(name: &str, id: &str) -> bool {
    strip_at_sign(name).eq_ignore_ascii_case(id)
}

/// Returns the page of the case table that `query` requests.
pub fn build_page(run: &CompletedRun, query: &CaseQuery) -> CasePage {
    const MAX_TEXT_CHARS: usize = 40;
    let (data, id) = (run.output.get_data(), strip_at_sign(query.filter.search.trim()));
    let cases = data.get_cases();
    let (areas, is_predicted) = (cases.atlas().table(), query.scope == Scope::Predicted);
    let by_parent = run
        .prediction_state
        .as_ref()
        .is_some_and(|prediction_state| prediction_state.resolve_selection(&query.map_options).by_parent);
    let probability = |outcome: &Outcome| match find_best_guess(outcome, by_parent, areas) {
        Some((_, probability)) => probability,
        None => outcome.confidence.filter(|_| !is_predicted).map(|confidence| confidence.probability),
    };
    let find_place = |outcome: &Outcome| match find_supported_place(outcome)? {
        Place::Area(area) if by_parent => Some(Place::Parent(areas[area].parent)),
        place => Some(place),
    };
    // A case without a value in the sort column comes last in both directions.
    let get_sort_key = |outcome: &Outcome| {
        let key = match query.order {
            SortColumn::Id => Some(cases.get_sort_key(outcome.case) as i64),
            SortColumn::Area => {
                match if is_predicted { find_place(outcome) } else { outcome.estimate.ok().map(Place::Area) }
                {
                    Some(Place::Area(area)) => Some(area.index() as i64),
                    Some(Place::Parent(parent)) => Some((areas.len() + parent.index()) as i64),
                    _ => None,
                }
            }
            SortColumn::Source => outcome.estimate.is_ok().then_some(outcome.source as i64),
            SortColumn::Probability => {
                probability(outcome).map(|probability| -i64::from(probability.to_bits()))
            }
        };
        let key = key.map_or(i64::MAX, |key| if query.is_reversed { -key } else { key });
        // A case whose id equals the search text comes first.
        (!matches_id(cases.get_name(outcome.case), id), key, cases.get_sort_key(outcome.case))
    };

    let mut match_count = 0;
    let matching =
        filter_cases(run, query.scope, &query.map_options, &query.filter).inspect(|_| match_count += 1);
    let ordered = matching.map(|outcome| (get_sort_key(&outcome), outcome));
    let up_to_page =
        ordered.k_smallest_by_key((query.page + 1) * CasePage::MAX_ROW_COUNT, |&(order, _)| order);
    let rows = up_to_page.skip(query.page * CasePage::MAX_ROW_COUNT).map(|(_, outcome)| CaseRow {
        case: outcome.case,
        name: cases.get_name(outcome.case).to_owned(),
        text: cases.get_text(outcome.case).chars().take(MAX_TEXT_CHARS).collect(),
        estimate: outcome.estimate,
        supported_place: find_place(&outcome).filter(|_| is_predicted),
        best_guess: find_best_guess(&outcome, by_parent, areas)
            .filter(|(_, probability)| is_predicted && probability.is_some())
            .map(|(place, _)| place),
        source: (is_predicted && outcome.estimate.is_ok()).then_some(outcome.source),
        truth: outcome.truth,
        error_km: data
            .measure_error(&outcome, run.output.get_job().study.errors_to)
            .map(|error| error.to_km()),
        probability: probability(&outcome),
        votes: outcome.support.map(|it| [it.votes, it.labelled_neighbours]).filter(|&[_, all]| all > 0),
    });
    let rows = rows.collect();
    let case_count =
        run.output.as_prediction().map_or(0, |it| it.get_targets().len() + data.get_labels().entries().len());
    CasePage {
        rows,
        match_count,
        case_count,
        selected_area: find_selected_place(run, &query.map_options).map(|(_, name)| name.clone()),
    }
}
