//! Predicts the area of a user or a post from its terms, under one set of labels.

use std::sync::OnceLock;

use idokoro_areas::{AreaId, AreaTable};
use serde::{Deserialize, Serialize};

use super::bags::{TermBags, TermId};
use super::counts::TermCounts;
use super::readable::select_distinct_words;
use super::term_effects::TermEffects;
use super::zone_shares::ZoneShares;
use crate::cases::{CaseId, Labels};
use crate::inference::{SourceDistribution, compute_source_distribution};
use crate::sum_strategy::SumStrategy;

// Terms overlap, so the sum of their effects is divided by the square root of their total strength. These two
// constants were tuned together with those in `term_effects.rs`.

/// The factor that multiplies the normalised sum of effects.
const EFFECT_SCALE: f32 = 0.42;
/// This is added to the total strength, so that normalisation does not amplify a few weak terms.
const STRENGTH_OFFSET: f32 = 0.5;

/// A word of a user or a post, with its effect on the predicted area.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InfluentialWord {
    /// The spelling of the word.
    pub word: String,
    /// The word's estimated frequency in the area divided by its overall frequency.
    pub lift: f32,
}

/// A naive Bayes model over nested zones, in which each count is shrunk according to its significance.
///
/// Construction does not count any term. Each term is counted on first use.
pub(crate) struct WordModel<'a> {
    counts: TermCounts<'a>,
    table: &'a AreaTable,
    /// The lazily computed effects of each term.
    term_effects: Vec<OnceLock<TermEffects>>,
    /// The label shares by zone. It is `Some` only if there are too many areas to score individually.
    shares: Option<ZoneShares>,
}

impl<'a> WordModel<'a> {
    /// Creates a model of the terms in `bags`, from `labels` over the areas of `table`.
    pub fn new(bags: &'a TermBags, labels: &'a Labels, table: &'a AreaTable) -> Self {
        let term_effects = std::iter::repeat_with(OnceLock::new).take(bags.term_count()).collect();
        let counts = TermCounts::new(bags, labels, table);
        let shares = (SumStrategy::select_for_prediction(counts.zones.areas.len(), table.len())
            == SumStrategy::Clusters)
            .then(|| ZoneShares::new(&counts.zones, labels));
        Self { counts, table, term_effects, shares }
    }

    /// Returns the most probable areas of `case` from its terms alone. `case` must not be among the labels.
    pub fn predict_areas(&self, case: CaseId) -> SourceDistribution {
        let TermCounts { bags, labels, zones, .. } = &self.counts;
        if bags.get_terms(case).is_empty() {
            return SourceDistribution::new();
        }
        let term_effects = bags.get_terms(case).iter().map(|&term| self.get_term_effects(term));
        let scale = EFFECT_SCALE
            / term_effects
                .clone()
                .fold(STRENGTH_OFFSET, |sum, term_effect| sum + term_effect.strength)
                .sqrt();
        let effects = term_effects.flat_map(|term_effect| &term_effect.effects).copied();
        if let Some(shares) = &self.shares {
            return shares.predict_areas(zones, effects.collect(), scale);
        }

        let (mut zone_sums, mut scored) = (vec![0.0; zones.all.len()], Vec::with_capacity(zones.areas.len()));
        effects.for_each(|(zone, effect)| zone_sums[zone as usize] += effect);
        for (index, zone) in zones.all.iter().enumerate() {
            let sum = zone_sums[index];
            match zone.children {
                Some(children) => children.into_iter().for_each(|child| zone_sums[child] += sum),
                None => {
                    let area = zones.areas[zone.span.start];
                    scored.push((area, labels.get_share(area), scale * sum));
                }
            }
        }
        compute_source_distribution(scored.into_iter())
    }

    /// Returns the words of `case` that most favour `area`, sorted by decreasing lift.
    pub fn find_top_words(&self, case: CaseId, area: AreaId) -> Vec<InfluentialWord> {
        const MAX_WORD_COUNT: usize = 8;
        /// A word that raises the frequency by less than about 10% is not displayed.
        const MIN_EFFECT: f32 = 0.1;
        let TermCounts { bags, zones, .. } = &self.counts;
        let Some(area_index) = zones.find_nearest_index(self.table, area) else { return Vec::new() };
        let effects = bags
            .get_terms(case)
            .iter()
            .map(|&term| (term, self.get_term_effects(term).get_effect(zones, area_index)));
        let chosen = select_distinct_words(
            bags,
            effects.filter(|&(_, effect)| effect >= MIN_EFFECT).collect(),
            MAX_WORD_COUNT,
        );
        let word = |(term, effect)| InfluentialWord {
            word: bags.get_spelling(term).into(),
            lift: libm::expf(effect),
        };
        chosen.into_iter().map(word).collect()
    }

    fn get_term_effects(&self, term: TermId) -> &TermEffects {
        self.term_effects[term as usize]
            .get_or_init(|| TermEffects::new(&self.counts.zones, &self.counts.list_occurrences(term)))
    }
}

#[cfg(test)]
mod tests;
