//! Measures how reliable profiles are, and converts profiles and coarse labels to votes.

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::diffusion::EvidenceInputs;
use crate::graph::UserId;
use crate::homes::declared_locations::PlaceId;
use crate::homes::training::Training;
use crate::inference::{Evidence, Prior, Votes, select_top_areas};
use crate::ragged::Ragged;

/// The fraction of users assumed to live in their profile's place when the model's weights are not fitted.
const PRIOR_PROFILE_ACCURACY: f32 = 0.75;

/// The reliability of profiles, as measured against the training labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ProfileTrust {
    /// Profiles agree so well that the labels must be derived from them. Training examples and evaluations must not
    /// read profiles.
    SourceOfLabels,
    /// Most profiles contain their user's label, or too few can be compared. A prediction stays within the profile's
    /// place.
    Normal,
    /// Most profiles disagree with the label, so profiles are evidence but do not constrain a prediction.
    Low,
}

impl ProfileTrust {
    /// Classifies the reliability of profiles by how often they contain the training label.
    pub fn from_training(Training { network, labels, labels_are_from_geotags, .. }: &Training) -> Self {
        /// Profiles and independently obtained labels agree at a lower rate than this.
        const LEAKAGE_THRESHOLD: f64 = 0.95;
        /// In a smaller sample, most profiles can disagree by chance.
        const MIN_SAMPLE_SIZE: usize = 20;
        let agreements = labels.entries().iter().filter_map(|&(user, home)| {
            let place = network.declared_locations.get_profile(user.into())?.get_confident_place()?;
            Some(network.declared_locations.get_areas(place).binary_search(&home).is_ok())
        });
        let (compared, agreeing) = (agreements.clone().count(), agreements.filter(|&holds| holds).count());
        if compared > 0 && agreeing as f64 >= LEAKAGE_THRESHOLD * compared as f64 && !labels_are_from_geotags
        {
            Self::SourceOfLabels
        } else if compared >= MIN_SAMPLE_SIZE && 2 * agreeing < compared {
            Self::Low
        } else {
            Self::Normal
        }
    }
}

/// The places of profiles and coarse labels, each distributed over its areas in proportion to the prior.
pub(super) struct DeclaredEvidence<'a> {
    sources: EvidenceInputs<'a>,
    /// By place, its areas sorted by decreasing share. The shares of each place sum to 1.
    shares: Ragged<(AreaId, f32)>,
}

impl<'a> DeclaredEvidence<'a> {
    /// Distributes each declared place over its areas in proportion to `prior`.
    pub fn new(sources: EvidenceInputs<'a>, prior: &Prior) -> Self {
        let by_size = |areas: &[AreaId]| {
            let total: f32 = areas.iter().map(|&area| prior.get_share(area)).sum();
            select_top_areas(
                areas.iter().map(|&area| (area, prior.get_share(area) / total)).collect_vec(),
                areas.len(),
            )
        };
        Self { sources, shares: sources.network.declared_locations.iter_places().map(by_size).collect() }
    }

    /// Returns the areas of `place` with their shares, sorted by decreasing share.
    pub fn get_shares(&self, place: PlaceId) -> &[(AreaId, f32)] {
        &self.shares[place]
    }

    /// Returns the candidate places of the profile of `user`. The slice is empty if profiles are disabled.
    pub fn get_profile_places(&self, user: UserId) -> &'a [(PlaceId, f32)] {
        let profile =
            self.sources.network.declared_locations.get_profile(user).filter(|_| self.sources.reads_profiles);
        profile.map_or(&[], |profile| &profile.places)
    }

    /// Returns the coarse label of `user`, or `None` if there is none or coarse labels are disabled.
    pub fn get_coarse_label(&self, user: UserId) -> Option<PlaceId> {
        let is_enabled = !self.sources.excluded_evidence.contains(&Evidence::CoarseLabel);
        self.sources.network.declared_locations.get_coarse_label(user).filter(|_| is_enabled)
    }

    /// Adds the profile and the coarse label of `user` to `votes`.
    pub fn add_votes(&self, user: UserId, votes: &mut Votes) {
        // The prior has one vote, so each place's vote is its odds against the user living in none of the places.
        let places = self.get_profile_places(user);
        let remaining_probability =
            1.0 - PRIOR_PROFILE_ACCURACY * places.iter().map(|&(_, share)| share).sum::<f32>().min(1.0);
        for &(place, share) in places {
            votes.add_votes(
                Evidence::Profile,
                self.get_shares(place),
                PRIOR_PROFILE_ACCURACY * share / remaining_probability,
            );
        }
        // Coarse labels have no model weight. These votes only ensure that their areas are scored.
        if let Some(place) = self.get_coarse_label(user) {
            votes.add_votes(Evidence::CoarseLabel, self.get_shares(place), 1.0);
        }
    }
}
