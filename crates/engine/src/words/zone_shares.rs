//! Finds the most probable areas in a very large atlas, in time that depends on the zones that the terms affect.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::zones::Zones;
use crate::cases::Labels;
use crate::inference::{MAX_SOURCE_AREA_COUNT, SourceDistribution, compute_probabilities};

/// Each zone's share of the labels.
pub(super) struct ZoneShares {
    total_shares: Vec<f32>,
    /// The share of each zone's largest area.
    max_shares: Vec<f32>,
}

impl ZoneShares {
    /// Sums the share of `labels` in each of `zones`.
    pub fn new(zones: &Zones, labels: &Labels) -> Self {
        let (mut total_shares, mut max_shares) = (vec![0.0; zones.all.len()], vec![0.0_f32; zones.all.len()]);
        for (index, zone) in zones.all.iter().enumerate().rev() {
            (total_shares[index], max_shares[index]) = match zone.children {
                Some([a, b]) => (total_shares[a] + total_shares[b], max_shares[a].max(max_shares[b])),
                None => [labels.get_share(zones.areas[zone.span.start]); 2].into(),
            };
        }
        Self { total_shares, max_shares }
    }

    /// Returns the most probable areas, given `effects` on zones that are summed and multiplied by `scale`.
    pub fn predict_areas(
        &self,
        zones: &Zones,
        mut effects: Vec<(u32, f32)>,
        scale: f32,
    ) -> SourceDistribution {
        // Sort in pre-order: a zone precedes its children, and its first child precedes its second.
        effects.sort_by_cached_key(|&(zone, _)| (zones.all[zone as usize].span.start as u16, zone));
        let mut uniform_zones = Vec::new();
        collect_uniform_zones(zones, 0, &effects, 0.0, &mut uniform_zones);
        let scored = uniform_zones.iter().map(|&(zone, sum)| (zone, self.total_shares[zone], scale * sum));

        // Non-negative floats have the same order as their bit patterns.
        let entry = |zone: usize, lift: f32| {
            ((lift * self.max_shares[zone]).to_bits(), Reverse(zone), lift.to_bits())
        };
        let zone_probabilities = compute_probabilities(scored).into_iter();
        let mut queue: BinaryHeap<_> =
            zone_probabilities.map(|(zone, sum)| entry(zone, sum / self.total_shares[zone])).collect();
        let mut distribution = SourceDistribution::new();
        while distribution.len() < MAX_SOURCE_AREA_COUNT
            && let Some((probability, Reverse(zone), lift)) = queue.pop()
        {
            match zones.all[zone].children {
                Some(parts) => queue.extend(parts.map(|part| entry(part, f32::from_bits(lift)))),
                None => {
                    distribution.push((zones.areas[zones.all[zone].span.start], f32::from_bits(probability)))
                }
            }
        }
        distribution
    }
}

/// Appends the maximal zones within `zone` whose areas all have the same sum of effects, each with that sum.
fn collect_uniform_zones(
    zones: &Zones,
    zone: usize,
    effects: &[(u32, f32)],
    ancestor_sum: f32,
    uniform_zones: &mut Vec<(usize, f32)>,
) {
    let (zone_effects, descendant_effects) =
        effects.split_at(effects.partition_point(|effect| effect.0 as usize == zone));
    let sum = ancestor_sum + zone_effects.iter().map(|(_, effect)| effect).sum::<f32>();
    let Some([first, second]) = zones.all[zone].children.filter(|_| !descendant_effects.is_empty()) else {
        return uniform_zones.push((zone, sum));
    };
    let start = |zone: usize| zones.all[zone].span.start;
    let (first_effects, second_effects) = descendant_effects
        .split_at(descendant_effects.partition_point(|effect| start(effect.0 as usize) < start(second)));
    collect_uniform_zones(zones, first, first_effects, sum, uniform_zones);
    collect_uniform_zones(zones, second, second_effects, sum, uniform_zones);
}
