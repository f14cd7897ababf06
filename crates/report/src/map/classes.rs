//! Colour classes for fractional values, and the alternative classifications and colours of a saved figure.

use colorous::{GREYS, YELLOW_GREEN_BLUE};
use idokoro_analysis::MinCount;
use idokoro_areas::{AreaId, Lang};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Layer;
use super::layer::{Class, build_classes, format_suppressed_label};
use crate::number::format_significant;
use crate::svg::format_hex;

/// How a map's values are divided into colour classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Classification {
    /// Breaks at 1, 2 and 5 times a power of ten, as on screen.
    Round,
    /// Five classes with about the same number of areas.
    Quantiles,
    /// Five classes of equal width.
    Equal,
    /// One class that starts at each of these breaks, and one for lower values.
    From(Vec<f64>),
}

const CLASS_COUNT: usize = 5;
/// More colours would be indistinguishable.
const MAX_BREAK_COUNT: usize = 11;

impl Classification {
    /// Reclassifies the `layers` of one map on a common scale. Layers of ratios or differences are unchanged.
    pub(crate) fn apply_to(&self, layers: Vec<Layer>) -> Vec<Layer> {
        let numbers = layers.iter().flat_map(|layer| &layer.numbers).copied().flatten();
        let numbers = numbers.filter(|&number| number > 0.0).sorted_by(f64::total_cmp).collect_vec();
        let Some(&max_value) = numbers.last() else { return layers };
        let steps: Vec<f64> = match self {
            Self::Round => return layers,
            Self::Quantiles => {
                (1..CLASS_COUNT).map(|class| numbers[class * numbers.len() / CLASS_COUNT]).collect()
            }
            Self::Equal => {
                (1..CLASS_COUNT).map(|class| max_value * class as f64 / CLASS_COUNT as f64).collect()
            }
            Self::From(steps) => {
                steps.iter().copied().filter(|&step| step > 0.0).sorted_by(f64::total_cmp).collect()
            }
        };
        // The breaks are rounded to three significant digits, so that the legend is exact.
        let steps = steps.into_iter().map(|step| format!("{step:.2e}").parse().unwrap_or(step));
        let steps = steps.dedup().take(MAX_BREAK_COUNT).collect_vec();
        layers
            .into_iter()
            .map(|layer| if layer.numbers.is_empty() { layer } else { layer.with_breaks(&steps) })
            .collect()
    }
}

impl Layer {
    /// Creates a layer from `rates` by area, with breaks computed from the `pooled` rates.
    pub(crate) fn from_rates(
        title: String,
        rates: Vec<Option<f64>>,
        pooled: Vec<f64>,
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        /// A village with one user has an extreme rate, and must not determine the scale.
        const TOP_CLASS_QUANTILE: f64 = 0.97;
        const BREAK_COUNT: usize = 6;
        let pooled = pooled.into_iter().filter(|&rate| rate > 0.0).sorted_by(f64::total_cmp).collect_vec();
        let high = pooled.get((pooled.len() as f64 * TOP_CLASS_QUANTILE) as usize).copied().unwrap_or(0.0);
        let round_values =
            (-3..9).flat_map(|power| [1.0, 2.0, 5.0].map(|mantissa| mantissa * 10_f64.powi(power)));
        let steps = round_values
            .filter(|&step| step <= high && Some(&step) > pooled.first())
            .tail(BREAK_COUNT)
            .collect_vec();

        let blank = build_classes(
            format_suppressed_label(min_count, lang).unwrap_or_else(|| "0".into()),
            Vec::new(),
            GREYS,
            [0.0; 2],
        );
        let layer = Self::new(title, blank, rates.iter().map(|_| None));
        Self { numbers: rates, ..layer }.with_breaks(&steps)
    }

    /// Creates a layer from `sums` of probabilities by area, with classes from 0.1 up to `max_value`.
    pub(crate) fn from_fractions(
        title: String,
        sums: Vec<Option<f64>>,
        max_value: f64,
        min_count: MinCount,
        lang: Lang,
    ) -> Self {
        Self::from_rates(title, sums, vec![0.1, max_value], min_count, lang)
    }

    /// Moves `areas`, which have no data, to a new last class named `label`.
    pub(crate) fn with_missing(mut self, label: String, areas: Vec<AreaId>) -> Self {
        const MISSING_COLOUR: &str = "#b8aea3";
        if !areas.is_empty() {
            areas.into_iter().for_each(|area| self.class_indices[area.index()] = self.classes.len());
            self.classes.push(Class { colour: MISSING_COLOUR.into(), label });
            self.has_missing_class = true;
        }
        self
    }

    /// Reclassifies the values, with one class for each of `breaks` and one between zero and the first.
    fn with_breaks(self, breaks: &[f64]) -> Self {
        let below =
            breaks.first().map_or_else(|| "> 0".into(), |&first| format!("< {}", format_significant(first)));
        let between = breaks
            .iter()
            .tuple_windows()
            .map(|(&from, &to)| format!("{}–{}", format_significant(from), format_significant(to)));
        let above = breaks.last().map(|&last| format!("{}+", format_significant(last)));
        let labels = [below].into_iter().chain(between).chain(above).collect();
        let classify = |number: &Option<f64>| match *number {
            Some(number) if number > 0.0 => 1 + breaks.partition_point(|&step| step <= number),
            _ => 0,
        };
        let last = self.classes.len() - 1;
        let missing = self.class_indices.iter().positions(|&class| self.has_missing_class && class == last);
        let (missing, missing_label) = (missing.map(AreaId::new).collect(), self.classes[last].label.clone());
        Self {
            classes: build_classes(self.classes[0].label.clone(), labels, YELLOW_GREEN_BLUE, [0.2, 1.0]),
            class_indices: self.numbers.iter().map(classify).collect(),
            prominent: (1..=breaks.len() + 1).rev().take(2).collect(),
            ..self
        }
        .with_missing(missing_label, missing)
    }

    /// Uses white for the blank class, the lightest grey for missing data, and evenly spaced greys for the others.
    pub(crate) fn into_greyscale(mut self) -> Self {
        let value_class_count = self.classes.len() - 1 - usize::from(self.has_missing_class);
        let last = value_class_count.saturating_sub(1).max(1) as f64;
        for (index, class) in self.classes.iter_mut().enumerate() {
            let darkness = match index {
                0 => 0.0,
                _ if index > value_class_count => 0.12,
                _ => 0.25 + 0.7 * (index - 1) as f64 / last,
            };
            class.colour = format_hex(GREYS.eval_continuous(darkness));
        }
        self
    }
}
