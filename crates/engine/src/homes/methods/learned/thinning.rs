//! Subsamples the links and geotags of labelled users, who often have more data than the unlabelled users that the
//! model must predict.

use idokoro_areas::AreaId;
use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::cases::Labels;
use crate::graph::UserId;
use crate::homes::network::Network;
use crate::homes::post_places::AreaWeights;

/// A sampler that reduces each labelled user's data to match a randomly chosen unlabelled user.
pub(super) struct Thinning<'a> {
    network: &'a Network,
    labels: &'a Labels,
    geotags_of_labelled: &'a AreaWeights,
    seed: u64,
    /// The fraction of labelled users' links that lead to an unlabelled user, excluding external accounts.
    baseline_fraction: f64,
    unlabelled: Vec<UserId>,
}

impl<'a> Thinning<'a> {
    /// Creates a sampler whose choices depend only on `seed` and the users' ids.
    pub fn new(
        network: &'a Network,
        labels: &'a Labels,
        geotags_of_labelled: &'a AreaWeights,
        seed: u64,
    ) -> Self {
        let baseline_fraction =
            compute_unlabelled_fraction(network, labels, labels.iter_labelled().map(UserId::from));
        let unlabelled = network.iter_internal_users().filter(|&user| labels.get(user).is_none()).collect();
        Self { network, labels, geotags_of_labelled, seed, baseline_fraction, unlabelled }
    }

    /// Returns the unlabelled user that `user` is thinned to match, or `None` if there are no unlabelled users.
    fn pick_reference_user(&self, user: UserId) -> Option<UserId> {
        let index =
            self.network.users.hash_user(user, !self.seed).checked_rem(self.unlabelled.len() as u64)?;
        Some(self.unlabelled[index as usize])
    }

    /// Returns a predicate that tells whether to keep the link from `user` to a user outside the training set.
    ///
    /// The rate is chosen per user because unlabelled users differ: some have all their links, while those at the
    /// boundary of a crawl have only links to labelled users. A single rate would match neither group.
    pub fn build_link_filter(&self, user: UserId) -> impl Fn(UserId) -> bool {
        let fraction = compute_unlabelled_fraction(
            self.network,
            self.labels,
            self.pick_reference_user(user).into_iter(),
        );
        let (keep_probability, users) =
            (fraction / self.baseline_fraction.max(f64::MIN_POSITIVE), &self.network.users);
        let seed = users.hash_user(user, self.seed);
        move |other| {
            self.network.is_external(other)
                || (users.hash_user(other, seed) as f64) < keep_probability * u64::MAX as f64
        }
    }

    /// Returns a sample, with replacement, of the geotags of `user`, as large as the reference user's geotag count
    /// (at most 100).
    pub fn sample_geotags(&self, user: UserId) -> Vec<(AreaId, f32)> {
        const MAX_SAMPLE_SIZE: usize = 100;
        let geotags = &self.network.post_places.geotags;
        let user_geotags = &self.geotags_of_labelled[user.index()];
        let Some(reference_user) = self.pick_reference_user(user).filter(|_| !user_geotags.is_empty()) else {
            return Vec::new();
        };
        let mut rng = ChaCha8Rng::seed_from_u64(self.network.users.hash_user(user, self.seed));
        let count = geotags[reference_user.index()].iter().map(|&(_, posts)| posts).sum::<f32>() as usize;
        let sampled = (0..count.min(MAX_SAMPLE_SIZE))
            .filter_map(|_| user_geotags.choose_weighted(&mut rng, |&(_, posts)| posts).ok());
        sampled.map(|&(area, _)| (area, 1.0)).collect_vec()
    }
}

/// Returns the fraction of the links of `users` that lead to an unlabelled user, excluding external accounts.
fn compute_unlabelled_fraction(
    network: &Network,
    labels: &Labels,
    users: impl Iterator<Item = UserId>,
) -> f64 {
    let others = users.flat_map(|user| network.graph.get_links(user)).map(|link| link.other_user());
    let (mut unlabelled, mut total) = (0_u64, 0_u64);
    for other in others.filter(|&other| !network.is_external(other)) {
        unlabelled += u64::from(labels.get(other).is_none());
        total += 1;
    }
    unlabelled as f64 / total.max(1) as f64
}
