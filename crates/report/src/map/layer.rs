//! The data on a map: a colour class for each area, and lines between areas.

use colorous::{Gradient, PURPLE_ORANGE, RED_PURPLE, YELLOW_GREEN_BLUE};
use idokoro_analysis::{MinCount, PublishedArea, compute_fraction};
use idokoro_areas::{AreaId, Lang};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::DOT_RADIUS_PX;
use crate::number::format_count;
use crate::svg::format_hex;
use crate::tr;

const BLANK_COLOUR: &str = "#e4e7eb";

/// One colour class of a map, and its legend entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Class {
    /// The fill colour, as `#rrggbb`.
    pub colour: String,
    /// The legend text, such as a range of values.
    pub label: String,
}

/// A curved line between the centres of two areas.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// The area where the line starts.
    pub from: AreaId,
    /// The area where the line ends.
    pub to: AreaId,
    /// The stroke width, in pixels.
    pub width: f64,
}

/// The data of one map panel. Its vectors by area are indexed by area id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    /// The heading of the panel.
    pub title: String,
    /// The colour classes. The first is the blank class, for areas without a displayed value.
    pub classes: Vec<Class>,
    /// The index in `classes` of each area.
    pub class_indices: Vec<usize>,
    /// The tooltip text of each area. It is empty if the value is suppressed.
    pub values: Vec<String>,
    /// The value of each area, for reclassification. Empty unless the layer is of counts or rates.
    pub numbers: Vec<Option<f64>>,
    /// Whether the last class is for areas without data, as opposed to those with a value of zero.
    pub(super) has_missing_class: bool,
    /// The indices of the most important classes. Their areas are never drawn smaller than a dot.
    pub(super) prominent: Vec<usize>,
    /// The flow lines between areas.
    pub lines: Vec<Line>,
    /// The areas that are drawn with a highlighted outline.
    pub marked: Vec<AreaId>,
    /// Text that is drawn on areas in place of their names. Where two overlap, the earlier is kept.
    pub captions: Vec<(AreaId, String)>,
}

/// Returns class lower bounds from `min` to `max`, at 1, 2 and 5 times each power of ten.
///
/// If those exceed `max_count`, it uses 1 and 3 times each power, or else only the powers.
fn compute_round_breaks(min: u32, max: u32, max_count: usize) -> Vec<u32> {
    let list_breaks = |mantissas: &[u32]| {
        let steps =
            (0..9).flat_map(|power| mantissas.iter().map(move |mantissa| mantissa * 10_u32.pow(power)));
        [min].into_iter().chain(steps.filter(|&step| step > min && step <= max)).collect_vec()
    };
    [list_breaks(&[1, 2, 5]), list_breaks(&[1, 3])]
        .into_iter()
        .find(|steps| steps.len() <= max_count)
        .unwrap_or_else(|| list_breaks(&[1]))
}

fn format_range_labels(steps: &[u32]) -> impl DoubleEndedIterator<Item = String> {
    (0..steps.len()).map(|index| match (format_count(steps[index]), steps.get(index + 1)) {
        (from, None) => format!("{from}+"),
        (from, Some(&next)) if next == steps[index] + 1 => from,
        (from, Some(&next)) => format!("{from}–{}", format_count(next - 1)),
    })
}

/// Returns the `blank` class, then one class for each of `labels`, spread over `from..=to` of `gradient`.
pub(super) fn build_classes(
    blank: String,
    labels: Vec<String>,
    gradient: Gradient,
    [from, to]: [f64; 2],
) -> Vec<Class> {
    let last = (labels.len() as f64 - 1.0).max(1.0);
    let coloured = labels.into_iter().enumerate().map(|(index, label)| Class {
        colour: format_hex(gradient.eval_continuous(from + (to - from) * index as f64 / last)),
        label,
    });
    [Class { colour: BLANK_COLOUR.into(), label: blank }].into_iter().chain(coloured).collect()
}

/// Returns the label of the blank class, or `None` if `min_count` suppresses nothing.
pub(super) fn format_suppressed_label(min_count: MinCount, lang: Lang) -> Option<String> {
    let threshold = min_count.0;
    min_count
        .is_active()
        .then(|| tr!(lang, "Under {threshold} users (hidden)", "{threshold}人未満（非表示）"))
}

impl Layer {
    pub(super) fn new(
        title: String,
        classes: Vec<Class>,
        areas: impl Iterator<Item = Option<(usize, String)>>,
    ) -> Self {
        let (class_indices, values) = areas.map(Option::unwrap_or_default).unzip();
        Self {
            title,
            classes,
            class_indices,
            values,
            numbers: Vec::new(),
            has_missing_class: false,
            prominent: Vec::new(),
            lines: Vec::new(),
            marked: Vec::new(),
            captions: Vec::new(),
        }
    }

    /// Creates a layer from `counts` by area, where `None` is suppressed. Layers with equal `max_count` have the same
    /// classes.
    pub(crate) fn from_counts(
        title: String,
        counts: &[Option<u32>],
        max_count: u32,
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        let steps = compute_round_breaks(min_count.0.max(1), max_count, 7);
        let blank = format_suppressed_label(min_count, lang).unwrap_or_else(|| "0".into());
        // With few classes, the middle of the gradient is used, so that a single class is neither faint nor black.
        let shades = if steps.len() < 4 { [0.35, 0.7] } else { [0.2, 1.0] };
        let areas = counts.iter().map(|users| {
            users.map(|users| (steps.partition_point(|&step| step <= users), format_count(users)))
        });
        let layer = Self::new(
            title,
            build_classes(blank, format_range_labels(&steps).collect(), YELLOW_GREEN_BLUE, shades),
            areas,
        );
        let numbers = counts.iter().map(|users| users.map(f64::from)).collect();
        Self { prominent: (1..=steps.len()).rev().take(3).collect(), numbers, ..layer }
    }

    /// Marks `from`, and adds lines from it to the areas with the highest `counts`.
    pub(crate) fn with_flow_lines(self, from: AreaId, counts: &[Option<u32>]) -> Self {
        const MAX_LINE_COUNT: usize = 40;
        let others = counts.iter().enumerate().filter_map(|(to, &users)| Some((users?, AreaId::new(to))));
        let others =
            others.filter(|&(users, to)| to != from && users > 0).k_largest(MAX_LINE_COUNT).collect_vec();
        let max_count = others.first().map_or(1.0, |&(users, _)| f64::from(users.max(4)));
        let lines = others.into_iter().map(|(users, to)| Line {
            from,
            to,
            width: 0.5 + 3.0 * f64::from(users) / max_count,
        });
        Self { lines: lines.collect(), marked: vec![from], ..self }
    }

    /// Creates a layer of each area's predicted count minus its true count.
    pub(crate) fn from_differences(
        title: String,
        areas: &[PublishedArea],
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        let difference = |counts: &PublishedArea| {
            let (predicted, residents) = (i64::from(counts.placed?), i64::from(counts.residents?));
            (predicted + residents > 0).then_some(predicted - residents)
        };
        let max_difference = areas.iter().filter_map(difference).map(i64::unsigned_abs).max().unwrap_or(0);
        let steps = compute_round_breaks(1, max_difference as u32, 4);
        let fewer = format_range_labels(&steps).rev().map(|range| tr!(lang, "{range} fewer", "{range} 少"));
        let more = format_range_labels(&steps).map(|range| tr!(lang, "{range} more", "{range} 多"));
        let labels = fewer.chain([tr!(lang, "Same", "同数")]).chain(more).collect();
        let class = |difference: i64| {
            let step = steps.partition_point(|&step| u64::from(step) <= difference.unsigned_abs()) as i64;
            ((1 + steps.len() as i64 + difference.signum() * step) as usize, format!("{difference:+}"))
        };
        let blank =
            format_suppressed_label(min_count, lang).unwrap_or_else(|| tr!(lang, "No users", "ユーザーなし"));
        let (classes, last) =
            (build_classes(blank, labels, PURPLE_ORANGE, [0.08, 0.92]), 2 * steps.len() + 1);
        let layer = Self::new(title, classes, areas.iter().map(|counts| difference(counts).map(class)));
        Self { prominent: vec![1, last], ..layer }
    }

    /// Creates a layer of percentages from each area's `(correct, total)` counts in `ratios`.
    pub(crate) fn from_ratios(
        title: String,
        ratios: impl Iterator<Item = (Option<u32>, Option<u32>)>,
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        const PERCENTS: [u32; 7] = [0, 10, 20, 30, 50, 70, 100];
        let labels = PERCENTS.iter().tuple_windows().map(|(from, to)| format!("{from}–{to}%")).collect();
        let class = |(right, all)| {
            let percent = 100.0 * compute_fraction(right, all)?;
            let (right, all) = right.zip(all)?;
            Some((
                PERCENTS[..6].partition_point(|&from| f64::from(from) <= percent),
                format!("{percent:.0}% ({right}/{all})"),
            ))
        };
        let threshold = min_count.0;
        let blank = if threshold > 0 {
            tr!(lang, "Under {threshold} right (hidden)", "正解{threshold}人未満（非表示）")
        } else {
            tr!(lang, "No users", "ユーザーなし")
        };
        Self::new(title, build_classes(blank, labels, RED_PURPLE, [0.22, 1.0]), ratios.map(class))
    }

    /// Returns whether `area`, which is `pixels` across, is drawn as a dot. Tokyo's wards would otherwise be
    /// invisible.
    pub fn needs_dot(&self, area: AreaId, pixels: f64) -> bool {
        pixels == 0.0
            || pixels < 2.0 * DOT_RADIUS_PX && self.prominent.contains(&self.class_indices[area.index()])
    }

    /// Returns the areas with blank ones first and prominent ones last, so that those are on top where dots overlap.
    pub(super) fn iter_in_paint_order(&self) -> impl Iterator<Item = AreaId> + use<> {
        (0..self.class_indices.len())
            .sorted_by_key(|&area| {
                (self.prominent.contains(&self.class_indices[area]), self.class_indices[area])
            })
            .map(AreaId::new)
    }

    /// Returns the fill colour of `area`, as `#rrggbb`.
    pub fn get_colour(&self, area: AreaId) -> &str {
        &self.classes[self.class_indices[area.index()]].colour
    }
}
