//! Column definitions for the exports that have one row per user or post.

use idokoro_analysis::{Place, find_supported_place};
use idokoro_areas::{AreaId, AreaTable, Lang, Metres};
use idokoro_engine::posts::Corpus;
use idokoro_engine::{Abstention, Data, ErrorReference, Outcome, PredictionConfidence, Validation, Variant};
use idokoro_schema::IdMode;
use itertools::Itertools;

use super::Value;
use super::id_mode::IdFormatter;

/// One outcome, with the context from which its column values are computed.
pub(super) struct Row<'a> {
    /// The dataset that contains the case.
    pub data: &'a Data,
    /// Whether ids are written unchanged or as pseudonyms.
    pub id_mode: IdMode,
    /// The language of area names.
    pub lang: Lang,
    /// The reference point from which error distances are measured.
    pub errors_to: ErrorReference,
    /// The validation that produced the outcome, or `None` in a prediction.
    pub validation: Option<Validation>,
    /// The method variant that produced the outcome.
    pub variant: Variant,
    /// The estimate for the case, with its true area if known.
    pub outcome: Outcome,
}

/// A column heading, and the function that computes the column's value for a row.
pub(super) type Column = (&'static str, for<'a> fn(&Row<'a>) -> Value<'a>);

const USER: Column = ("user", |row| IdFormatter::for_users(row.id_mode).format_cell(row.get_case_id()));
const POST: Column = ("post", |row| IdFormatter::for_posts(row.id_mode).format_cell(row.get_case_id()));
const METHOD: Column = ("method", |row| row.variant.method.get_info().name.into());
const RELATION: Column = ("relation", |row| row.variant.relation.map(|relation| relation.to_string()).into());
const AREA: Column = ("area", |row| row.format_area_code(row.outcome.estimate.ok()));
const AREA_NAME: Column = ("area_name", |row| row.format_area_name(row.outcome.estimate.ok()));
const PARENT: Column = ("parent", |row| row.format_parent_name(row.outcome.estimate.ok()));
const REASON: Column = ("reason", |row| row.outcome.estimate.err().map(<&str>::from).into());
const TRUE_AREA: Column = ("true_area", |row| row.format_area_code(row.outcome.truth));
const ERROR_KM: Column =
    ("error_km", |row| row.data.measure_error(&row.outcome, row.errors_to).map(Metres::to_km).into());
pub(super) const SOURCE: Column = ("source", |row| <&str>::from(row.outcome.source).into());

pub(super) const TESTED_USER_COLUMNS: &[Column] = &[
    USER,
    METHOD,
    RELATION,
    TRUE_AREA,
    AREA,
    ERROR_KM,
    REASON,
    ("true_area_name", |row| row.format_area_name(row.outcome.truth)),
    ("true_parent", |row| row.format_parent_name(row.outcome.truth)),
    AREA_NAME,
    PARENT,
    ("validation", |row| row.validation.map(String::from).into()),
    ("split", |row| (row.outcome.split + 1).into()),
];

pub(super) const PREDICTED_USER_COLUMNS: &[Column] = &[
    USER,
    AREA,
    AREA_NAME,
    PARENT,
    REASON,
    METHOD,
    RELATION,
    ("labelled_neighbours", |row| row.outcome.support.map(|support| support.labelled_neighbours).into()),
    ("votes", |row| row.outcome.support.map(|support| support.votes).into()),
    ("runner_up", |row| row.format_area_code(row.outcome.support.and_then(|support| support.runner_up))),
    ("tie_break", |row| row.outcome.support.and_then(|support| support.tie_break).map(<&str>::from).into()),
];

pub(super) const POST_COLUMNS: &[Column] = &[
    POST,
    ("user", |row| {
        row.get_author().map(|author| IdFormatter::for_users(row.id_mode).format_cell(author)).into()
    }),
    AREA,
    AREA_NAME,
    PARENT,
    REASON,
    METHOD,
    ("alpha", |row| row.variant.alpha.into()),
    ("place_names", |row| {
        row.get_corpus().map(|corpus| corpus.iter_place_names(row.outcome.case).join(" ")).into()
    }),
];

/// The columns appended to [`POST_COLUMNS`] in an evaluation.
pub(super) const TESTED_POST_COLUMNS: &[Column] =
    &[TRUE_AREA, ERROR_KM, ("repeat", |row| (row.outcome.split + 1).into())];

/// The columns appended last if any method gives probabilities.
pub(super) const CONFIDENCE_COLUMNS: &[Column] = &[
    ("probability", |row| round_probability(row.get_confidence().map(|confidence| confidence.probability))),
    ("parent_probability", |row| {
        round_probability(row.get_confidence().and_then(|confidence| confidence.parent_probability))
    }),
    ("area_1", |row| row.format_area_code(row.get_ranked_area(0).0)),
    ("probability_1", |row| round_probability(row.get_ranked_area(0).1)),
    ("area_2", |row| row.format_area_code(row.get_ranked_area(1).0)),
    ("probability_2", |row| round_probability(row.get_ranked_area(1).1)),
    ("area_3", |row| row.format_area_code(row.get_ranked_area(2).0)),
    ("probability_3", |row| round_probability(row.get_ranked_area(2).1)),
];

/// The columns appended to annotated input rows. They name an area or parent only if the evidence supports it.
pub(super) const ANNOTATION_COLUMNS: &[Column] = &[
    ("area", |row| row.format_area_code(row.find_supported_area())),
    ("area_name", |row| row.format_area_name(row.find_supported_area())),
    ("parent", |row| match find_supported_place(&row.outcome) {
        Some(Place::Parent(parent)) => row.get_area_table()[parent].get(row.lang).into(),
        _ => row.format_parent_name(row.find_supported_area()),
    }),
    SOURCE,
    ("probability", |row| round_probability(row.get_confidence().map(|confidence| confidence.probability))),
    ("parent_probability", |row| {
        round_probability(row.get_confidence().and_then(|confidence| Some(confidence.top_parent?.1)))
    }),
    ("reason", |row| {
        let is_weak = find_supported_place(&row.outcome).is_none();
        row.outcome.estimate.err().or(is_weak.then_some(Abstention::NotSureEnough)).map(<&str>::from).into()
    }),
    ("best_guess", |row| row.format_area_code(row.outcome.estimate.ok())),
    ("best_guess_name", |row| row.format_area_name(row.outcome.estimate.ok())),
];

fn round_probability(probability: Option<f32>) -> Value<'static> {
    probability.map(|probability| (f64::from(probability) * 1e4).round() / 1e4).into()
}

impl<'a> Row<'a> {
    fn get_case_id(&self) -> &'a str {
        self.data.get_cases().get_name(self.outcome.case)
    }

    fn get_corpus(&self) -> Option<&'a Corpus> {
        if let Data::Posts(data) = self.data { Some(&data.corpus) } else { None }
    }

    fn get_author(&self) -> Option<&'a str> {
        self.get_corpus()
            .and_then(|corpus| Some(corpus.authors.get_name(corpus.get_post(self.outcome.case).author?)))
    }

    fn get_area_table(&self) -> &'a AreaTable {
        self.data.get_atlas().table()
    }

    fn format_area_code(&self, area: Option<AreaId>) -> Value<'a> {
        area.map(|area| self.get_area_table()[area].code.as_str()).into()
    }

    fn format_area_name(&self, area: Option<AreaId>) -> Value<'a> {
        area.map(|area| self.get_area_table()[area].name.get(self.lang)).into()
    }

    fn format_parent_name(&self, area: Option<AreaId>) -> Value<'a> {
        area.map(|area| self.get_area_table()[self.get_area_table()[area].parent].get(self.lang)).into()
    }

    fn find_supported_area(&self) -> Option<AreaId> {
        if let Place::Area(area) = find_supported_place(&self.outcome)? { Some(area) } else { None }
    }

    /// Returns the prediction's confidence, or `None` for an abstention, whose row must name no area.
    fn get_confidence(&self) -> Option<PredictionConfidence> {
        self.outcome.confidence.filter(|_| self.outcome.estimate.is_ok())
    }

    fn get_ranked_area(&self, rank: usize) -> (Option<AreaId>, Option<f32>) {
        self.get_confidence().and_then(|confidence| confidence.top_areas[rank]).unzip()
    }
}
