//! Infers an author's location from the place names in a text, using only the gazetteer.

use foldhash::HashMap;
use idokoro_areas::{AreaId, Atlas};
use idokoro_text::PlaceName;

use super::population::{NameRates, Population};
use crate::inference::select_top_areas;

/// The maximum number of areas in the distribution for one text.
pub(crate) const MAX_AREAS_PER_TEXT: usize = 24;
/// The maximum number of place names that are used from one text.
const MAX_NAMES_PER_TEXT: usize = 8;

// These four constants are round numbers, tuned on half of two real sets of posts. See `docs/measurements.md`.

/// The number of mentions of a place from elsewhere in the same corpus, per mention from the place itself.
const REMOTE_MENTION_RATIO: f64 = 0.25;
/// The corresponding ratio for mentions that follow a place's size in Japan, whatever the corpus: Tokyo appears in
/// any news.
const NATIONAL_MENTION_RATIO: f64 = 0.25;
/// The rate at which a word matches a place name by accident. It exceeds the rate of a small town's name.
const FALSE_MATCH_RATE: f64 = 2e-5;
/// The fraction of texts that are about the place where they were written. It caps the total probability from names.
const LOCAL_TEXT_FRACTION: f64 = 0.85;

/// The index of a name in one [`Toponyms`]. Names with the same dictionary entry share an index.
pub(crate) type NameId = usize;

/// The gazetteer's names, with their usage rates in the areas of one atlas.
pub(crate) struct Toponyms {
    population: Population,
    ids: HashMap<Box<str>, NameId>,
    name_rates: Vec<NameRates>,
}

impl Toponyms {
    /// Creates an empty name table for the areas of `atlas`.
    pub fn new(atlas: &Atlas) -> Self {
        Self { population: Population::new(atlas), ids: HashMap::default(), name_rates: Vec::new() }
    }

    /// Returns the ids of the first `MAX_NAMES_PER_TEXT` distinct `names` that refer to an area of the atlas.
    pub fn intern_names(&mut self, names: &[PlaceName]) -> Vec<NameId> {
        let mut ids = Vec::new();
        for name in names {
            let id = self.ids.get(name.entry).copied().unwrap_or_else(|| self.add_name(name));
            if ids.len() < MAX_NAMES_PER_TEXT && !ids.contains(&id) && !self.name_rates[id].rates.is_empty() {
                ids.push(id);
            }
        }
        ids
    }

    fn add_name(&mut self, name: &PlaceName) -> NameId {
        self.name_rates.push(self.population.compute_rates(name.iter_candidates()));
        self.ids.insert(name.entry.into(), self.name_rates.len() - 1);
        self.name_rates.len() - 1
    }

    /// Returns the probability that the `names` of one text add to each area, by naive Bayes. The remaining
    /// probability is distributed as `prior`.
    pub fn compute_area_probabilities(&self, names: &[NameId], prior: &[f32]) -> Vec<(AreaId, f32)> {
        let mut lifts = Vec::new();
        for NameRates { rates, national_rate } in names.iter().map(|&name| &self.name_rates[name]) {
            let corpus_rate: f64 =
                rates.iter().map(|&(area, rate)| f64::from(rate * prior[area.index()])).sum();
            let background_rate = REMOTE_MENTION_RATIO * corpus_rate
                + NATIONAL_MENTION_RATIO * national_rate
                + FALSE_MATCH_RATE;
            lifts.extend(rates.iter().map(|&(area, rate)| (area, 1.0 + f64::from(rate) / background_rate)));
        }
        lifts.sort_by_key(|&(area, _)| area);

        let mut excesses = Vec::new();
        for area_lifts in lifts.chunk_by(|a, b| a.0 == b.0) {
            let (area, lift) = (area_lifts[0].0, area_lifts.iter().map(|(_, lift)| lift).product::<f64>());
            excesses.push((area, f64::from(prior[area.index()]) * (lift - 1.0)));
        }
        let scale = LOCAL_TEXT_FRACTION / (1.0 + excesses.iter().map(|(_, excess)| excess).sum::<f64>());
        select_top_areas(
            excesses.into_iter().map(|(area, excess)| (area, (excess * scale) as f32)).collect(),
            MAX_AREAS_PER_TEXT,
        )
    }
}

/// Scales `weights` so that they sum to 1.
pub(crate) fn normalise_weights(mut weights: Vec<f32>) -> Vec<f32> {
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}
