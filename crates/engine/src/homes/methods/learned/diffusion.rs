//! Computes a soft label for every unlabelled user by diffusing the known labels through the graph.

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::profiles::DeclaredEvidence;
use crate::cases::Labels;
use crate::graph::{Link, Relation, UserId};
use crate::homes::network::Network;
use crate::inference::{AreaSums, Evidence, Prior, REGION_SCALE, select_top_areas};
use crate::progress::{Cancelled, ProgressCounter};
use crate::ragged::Ragged;

/// A user with more links than this is represented by an evenly spaced sample.
const MAX_LINK_COUNT: usize = 200;
const MAX_ROUND_COUNT: usize = 10;
/// Rounds continue until at most this fraction of random walks has not reached a label.
const MAX_UNFINISHED_FRACTION: f64 = 0.05;
/// The number of a user's top-weighted areas that are compared. `MAX_KEPT_AREAS` of them are kept.
const MAX_COMPARED_AREAS: usize = 12;
const MAX_KEPT_AREAS: usize = 8;
/// A smaller weight is treated as rounding error.
const WEIGHT_EPSILON: f32 = 1e-3;

/// An approximate home distribution for each unlabelled user.
#[derive(Default)]
pub(super) struct SoftLabels {
    /// By user, a few weighted areas. The weights sum to at most 1, and to less for users far from any label.
    areas: Ragged<(AreaId, f32)>,
    /// By user, the total weight of the inputs that the soft label averages.
    weights: Vec<f32>,
}

impl SoftLabels {
    /// Returns the soft label of the neighbour at the other end of `link`, minus the part that came from `user`.
    ///
    /// Without the subtraction, the user's own profile or geotags would be counted again through each neighbour.
    pub fn get_neighbour_label(
        &self,
        sources: EvidenceInputs,
        user: UserId,
        link: Link,
    ) -> Vec<(AreaId, f32)> {
        let neighbour = link.other_user();
        let (mut neighbour_areas, user_areas) =
            (self.areas[neighbour.index()].to_vec(), &self.areas[user.index()]);
        if !link.to_reversed(user).matches_relation(sources.relation) || neighbour_areas.is_empty() {
            return neighbour_areas;
        }
        let feedback_ratio =
            compute_link_weight(sources.network, neighbour, user) / self.weights[neighbour.index()];
        let remaining_weight = sum_weights(&neighbour_areas) - feedback_ratio * sum_weights(user_areas);
        for (area, weight) in &mut neighbour_areas {
            let user_weight =
                user_areas.iter().find(|(other, _)| other == area).map_or(0.0, |&(_, weight)| weight);
            *weight -= feedback_ratio * user_weight;
        }
        neighbour_areas.retain(|&(_, weight)| weight > 0.0 && remaining_weight > WEIGHT_EPSILON);
        scale_weights(neighbour_areas, remaining_weight)
    }
}

/// Returns the weight of `neighbour` in the soft label of `user`. It decreases with the neighbour's degree.
#[inline]
fn compute_link_weight(network: &Network, user: UserId, neighbour: UserId) -> f32 {
    network.graph.get_strength(user, neighbour)
        / (1.0 + network.graph.get_links(neighbour).len() as f32).sqrt()
}

fn sum_weights(areas: &[(AreaId, f32)]) -> f32 {
    areas.iter().map(|&(_, weight)| weight).sum()
}

fn scale_weights(mut areas: Vec<(AreaId, f32)>, target_sum: f32) -> Vec<(AreaId, f32)> {
    let scale = target_sum / sum_weights(&areas).max(f32::MIN_POSITIVE);
    areas.iter_mut().for_each(|(_, weight)| *weight *= scale);
    areas
}

/// The inputs from which the evidence about homes is computed.
#[derive(Clone, Copy)]
pub(super) struct EvidenceInputs<'a> {
    /// The users and their links.
    pub network: &'a Network,
    /// The labels that the evidence may use.
    pub labels: &'a Labels,
    /// The relation that defines neighbours.
    pub relation: Relation,
    /// The kinds of evidence that are disabled.
    pub excluded_evidence: &'a [Evidence],
    /// Whether profile locations may be used.
    pub reads_profiles: bool,
}

struct Diffusion<'a> {
    network: &'a Network,
    labels: &'a Labels,
    relation: Relation,
    prior: &'a Prior<'a>,
    declared: &'a DeclaredEvidence<'a>,
}

/// Computes the soft labels in O(rounds × links of unlabelled users) time.
pub(super) async fn diffuse_labels(
    sources: EvidenceInputs<'_>,
    prior: &Prior<'_>,
    stated: &DeclaredEvidence<'_>,
    progress: &ProgressCounter<'_>,
) -> Result<SoftLabels, Cancelled> {
    const USERS_PER_CHUNK: usize = 1024;
    let EvidenceInputs { network, labels, relation, .. } = sources;
    let (diffusion, users) = (
        Diffusion { network, labels, relation, prior, declared: stated },
        network.users.iter_ids().collect_vec(),
    );
    let mut soft_labels = SoftLabels::default();
    for _ in 0..diffusion.compute_round_count() {
        let process_chunk = |users: &[UserId]| {
            let mut sums = AreaSums::new(labels.counts().len());
            let mut part = SoftLabels::default();
            for &user in users {
                let (areas, weight) = diffusion.compute_soft_label(user, &soft_labels.areas, &mut sums);
                part.areas.push(areas);
                part.weights.push(weight);
            }
            part
        };
        let mut next = SoftLabels::default();
        let append = |part: SoftLabels| {
            next.areas.append(part.areas);
            next.weights.extend(part.weights);
        };
        progress.process_chunks(&users, USERS_PER_CHUNK, process_chunk, append).await?;
        soft_labels = next;
    }
    Ok(soft_labels)
}

impl Diffusion<'_> {
    /// Returns the number of rounds after which nearly every walk from an unlabelled user has reached a label.
    fn compute_round_count(&self) -> usize {
        const SAMPLE_SIZE: usize = 2000;
        let sample =
            self.labels.iter_unlabelled().step_by(self.network.users.len().div_ceil(SAMPLE_SIZE).max(1));
        let steps = sample.flat_map(|user| self.sample_neighbours(user.into()));
        let [missed, all] = steps.fold([0.0, 1.0], |[missed, all], (link, _)| {
            [missed + f64::from(self.labels.get(link.other_user()).is_none()), all + 1.0]
        });
        let unfinished_fractions = std::iter::successors(Some(1.0), |fraction| Some(fraction * missed / all));
        unfinished_fractions
            .take_while(|&fraction| fraction > MAX_UNFINISHED_FRACTION)
            .take(MAX_ROUND_COUNT)
            .count()
    }

    fn sample_neighbours(&self, user: UserId) -> impl Iterator<Item = (Link, usize)> {
        let is_labelled = |other| self.labels.get(other).is_some();
        self.network.graph.sample_neighbours(user, self.relation, MAX_LINK_COUNT, is_labelled)
    }

    /// Returns the next soft label of `user`, and the total weight of the inputs that it averages.
    fn compute_soft_label(
        &self,
        user: UserId,
        previous_labels: &Ragged<(AreaId, f32)>,
        sums: &mut AreaSums<f32>,
    ) -> (Vec<(AreaId, f32)>, f32) {
        let Self { network, labels, .. } = *self;
        if labels.get(user).is_some() {
            return (Vec::new(), 0.0);
        }
        sums.clear();
        let mut total_weight = 0.0;
        for (link, stride) in self.sample_neighbours(user) {
            let other = link.other_user();
            let link_weight = stride as f32 * compute_link_weight(network, user, other);
            total_weight += link_weight;
            match labels.get(other) {
                Some(home) => *sums.entry(home) += link_weight,
                None => previous_labels[other.index()]
                    .iter()
                    .for_each(|&(area, weight)| *sums.entry(area) += link_weight * weight),
            }
        }
        // One geotag, or a profile, has as much weight as all of the user's neighbours together.
        let direct_weight = total_weight.max(1.0);
        for &(area, posts) in &network.post_places.geotags[user.index()] {
            *sums.entry(area) += direct_weight * posts;
            total_weight += direct_weight * posts;
        }
        let coarse_label = self.declared.get_coarse_label(user);
        for (place, share) in
            self.declared.get_profile_places(user).iter().copied().chain(coarse_label.zip(Some(1.0)))
        {
            let largest = self.declared.get_shares(place).iter().take(MAX_KEPT_AREAS);
            let total: f32 = largest.clone().map(|&(_, size)| size).sum();
            largest.for_each(|&(area, size)| *sums.entry(area) += direct_weight * share * size / total);
            total_weight += direct_weight * share;
        }

        let mut areas = sums.entries().to_vec();
        let mut reached_fraction = sum_weights(&areas) / total_weight.max(f32::MIN_POSITIVE);
        if let Some(place) = coarse_label {
            areas.retain(|(area, _)| network.declared_locations.get_areas(place).binary_search(area).is_ok());
            reached_fraction = 1.0;
        }
        (
            scale_weights(
                self.sharpen_weights(select_top_areas(areas, MAX_COMPARED_AREAS)),
                reached_fraction,
            ),
            total_weight,
        )
    }

    /// Boosts the areas that are near other weighted areas, because one user's friends are more concentrated than
    /// their mean distribution suggests.
    fn sharpen_weights(&self, areas: Vec<(AreaId, f32)>) -> Vec<(AreaId, f32)> {
        let supported = areas.iter().map(|&(area, weight)| {
            let support = areas
                .iter()
                .map(|&(other, weight)| weight * self.prior.compute_kernel(REGION_SCALE, area, other));
            (area, weight * support.sum::<f32>().sqrt())
        });
        select_top_areas(supported.collect(), MAX_KEPT_AREAS)
    }
}
