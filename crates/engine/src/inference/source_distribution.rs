//! Computes the distribution that one source of evidence gives a case, and tests whether a source is informative.

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::select_top_areas;

/// The most probable areas by one source alone, with their probabilities. It is empty if the source has no evidence.
pub(crate) type SourceDistribution = Vec<(AreaId, f32)>;

/// A source distribution is cast as this many votes, so that the model can distinguish lifts below 1.
pub(crate) const SOURCE_VOTE_WEIGHT: f32 = 4.0;
pub(crate) const MAX_SOURCE_AREA_COUNT: usize = 24;
/// A source that moves less than this share of the probability is no evidence.
const MIN_PROBABILITY_SHIFT: f32 = 0.03;

/// Returns the most probable areas of `scored`, which has each area's prior share and log lift. Any other area has a
/// lift of 1.
pub(crate) fn compute_source_distribution(
    scored: impl Iterator<Item = (AreaId, f32, f32)> + Clone,
) -> SourceDistribution {
    let mut top_areas = select_top_areas(compute_probabilities(scored), MAX_SOURCE_AREA_COUNT);
    // The result is cached for many cases, and the vector still has capacity for every area.
    top_areas.shrink_to_fit();
    top_areas
}

/// Returns the posterior of every place of `scored`, or nothing if it differs from the prior by under
/// `MIN_PROBABILITY_SHIFT`.
pub(crate) fn compute_probabilities<P>(scored: impl Iterator<Item = (P, f32, f32)> + Clone) -> Vec<(P, f32)> {
    let max_score = scored.clone().map(|(_, _, score)| score).fold(0.0, f32::max);
    let odds = scored
        .map(|(place, share, score)| (place, share, share * libm::expf(score - max_score)))
        .collect_vec();
    let others = (1.0 - odds.iter().map(|(_, share, _)| share).sum::<f32>()).max(0.0);
    let total = others * libm::expf(-max_score) + odds.iter().map(|(_, _, odds)| odds).sum::<f32>();

    let shift: f32 = odds.iter().map(|(_, share, odds)| (odds / total - share).max(0.0)).sum();
    if shift < MIN_PROBABILITY_SHIFT {
        return Vec::new();
    }
    odds.into_iter().map(|(place, _, odds)| (place, odds / total)).collect()
}

/// A score test of whether source distributions favour the true area more than chance would.
#[derive(Default)]
pub(crate) struct SkillTest {
    sum: f64,
    squares: f64,
}

impl SkillTest {
    /// Adds the distributions of one author's `cases`, each with its true area, as one observation.
    pub fn add_cluster(
        &mut self,
        cases: impl Iterator<Item = (SourceDistribution, AreaId)>,
        share: impl Fn(AreaId) -> f32,
    ) {
        let (mut gain, mut count) = (0.0, 0.0);
        for (distribution, truth) in cases {
            for (area, probability) in distribution {
                let deviation = probability - share(area);
                gain += f64::from(deviation * (f32::from(area == truth) - share(area)));
            }
            count += 1.0;
        }
        // Keeps one prolific author from deciding the test.
        let gain = gain / f64::max(count, 1.0).sqrt();
        self.sum += gain;
        self.squares += gain * gain;
    }

    /// Returns whether the score exceeds three standard errors, which happens by chance about once in 700 tests.
    pub fn is_significant(&self) -> bool {
        self.sum > 3.0 * self.squares.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_distribution_equals_prior_times_lift() {
        let [a, b] = [0, 1].map(AreaId::new);
        let distribution = compute_source_distribution([(a, 0.25, 3_f32.ln()), (b, 0.25, 0.0)].into_iter());
        assert!(
            distribution.len() == 2
                && (distribution[0].1 - 0.5).abs() < 1e-6
                && (distribution[1].1 - 1.0 / 6.0).abs() < 1e-6
        );
        assert_eq!(compute_source_distribution([(a, 0.5, 0.01), (b, 0.5, 0.0)].into_iter()), []);
    }

    #[test]
    fn skill_test_requires_many_correctly_predicted_authors() {
        let [a, b] = [0, 1].map(AreaId::new);
        let is_significant = |authors: &[&[AreaId]]| {
            let mut skill = SkillTest::default();
            for truths in authors {
                skill.add_cluster(truths.iter().map(|&truth| (vec![(a, 0.8), (b, 0.2)], truth)), |_| 0.5);
            }
            skill.is_significant()
        };
        assert!(is_significant(&[&[a][..]; 20]));
        assert!(!is_significant(&[&[a; 500]]));
        assert!(!is_significant(&[&[a][..], &[b]].repeat(200)));
    }
}
