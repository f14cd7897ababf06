//! Finds the zones where one term is more or less frequent than expected.

use super::zones::{Zone, Zones};

// These constants were tuned on half of the Fukui survey's users and on GeoText. See `docs/measurements.md`.

/// This is added to a zone's expected count, so that a few occurrences in a small zone give a bounded lift.
const PSEUDO_COUNT: f32 = 0.3;
/// This is added to the variance of a count, so that a single occurrence is never significant.
const VARIANCE_OFFSET: f32 = 0.5;
/// A zone has an effect only if the square of its count's z-score is above this.
const MIN_Z_SQUARED: f32 = 2.0;
/// The squared z-score at which a zone's excess count is shrunk by half.
const HALF_SHRINKAGE_Z_SQUARED: f32 = 20.0;
/// A zone of several areas has less weight, because its ancestors and descendants repeat much of its effect.
const MULTI_AREA_ZONE_WEIGHT: f32 = 0.4;

/// The effects of one term on the zones.
#[derive(Debug, Default)]
pub(super) struct TermEffects {
    /// The zone index and log lift of each significant zone. An area's log lift is the sum over the zones that
    /// contain it.
    pub effects: Box<[(u32, f32)]>,
    /// The weighted mean square of the areas' log lifts.
    pub strength: f32,
}

impl TermEffects {
    /// Computes the effects from `occurrences`, the sorted indices in `zones.areas` of the term's occurrences.
    pub fn new(zones: &Zones, occurrences: &[u16]) -> Self {
        let mut search = ZoneTraversal {
            zones,
            occurrence_count: occurrences.len() as f32,
            effects: Vec::new(),
            strength: 0.0,
        };
        search.visit_zone(0, occurrences, 0.0);
        Self { effects: search.effects.into(), strength: search.strength }
    }

    /// Returns the log lift of the area at `area_index` in `zones.areas`.
    pub fn get_effect(&self, zones: &Zones, area_index: usize) -> f32 {
        let enclosing =
            self.effects.iter().filter(|(zone, _)| zones.all[*zone as usize].span.contains(&area_index));
        enclosing.map(|(_, effect)| effect).sum()
    }
}

struct ZoneTraversal<'a> {
    zones: &'a Zones,
    occurrence_count: f32,
    effects: Vec<(u32, f32)>,
    strength: f32,
}

impl ZoneTraversal<'_> {
    /// Visits a zone and its descendants. `ancestor_sum` is the sum of the effects of the enclosing zones.
    fn visit_zone(&mut self, zone_index: usize, occurrences: &[u16], ancestor_sum: f32) {
        let Some(zone) = self.zones.all.get(zone_index) else { return };
        let (observed, expected) = (occurrences.len() as f32, self.occurrence_count * zone.share);
        let effect = compute_effect(zone, observed, expected);
        self.effects.extend(effect.map(|effect| (zone_index as u32, effect)));
        let sum = ancestor_sum + effect.unwrap_or(0.0);

        // If both the observed and the expected count are below 2, no descendant can be significant.
        match zone.children.filter(|_| observed.max(expected) >= 2.0) {
            Some([first, second]) => {
                let middle = self.zones.all[second].span.start;
                let (first_occurrences, second_occurrences) = occurrences
                    .split_at(occurrences.partition_point(|&area_index| usize::from(area_index) < middle));
                self.visit_zone(first, first_occurrences, sum);
                self.visit_zone(second, second_occurrences, sum);
            }
            None => self.strength += zone.share * sum * sum,
        }
    }
}

/// Returns log(`observed` / `expected`), shrunk towards 0 by its significance, or `None` if it is not significant.
fn compute_effect(zone: &Zone, observed: f32, expected: f32) -> Option<f32> {
    let excess = observed - expected;
    let z_squared = excess * excess / (expected * (1.0 - zone.share) + VARIANCE_OFFSET);
    let weight = if zone.children.is_some() { MULTI_AREA_ZONE_WEIGHT } else { 1.0 };
    let shrinkage_factor = z_squared / (z_squared + HALF_SHRINKAGE_Z_SQUARED);
    (z_squared > MIN_Z_SQUARED)
        .then(|| weight * libm::log1pf(shrinkage_factor * excess / (expected + PSEUDO_COUNT)))
}
