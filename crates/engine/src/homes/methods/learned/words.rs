//! Converts the words of a user's posts to evidence about the user's home.

use idokoro_areas::AreaId;

use crate::cases::Labels;
use crate::graph::UserId;
use crate::homes::network::Network;
use crate::inference::{Evidence, SOURCE_VOTE_WEIGHT, Votes};
use crate::words::{InfluentialWord, WordModel};

/// The word evidence under one set of labels, which must not include the user being predicted.
pub(super) struct WordEvidence<'a>(WordModel<'a>);

impl<'a> WordEvidence<'a> {
    /// Creates a word model from the terms in `network` and from `labels`.
    pub fn new(network: &'a Network, labels: &'a Labels) -> Self {
        Self(WordModel::new(network.get_term_bags(), labels, network.atlas.table()))
    }

    /// Adds the areas that the words of `user` indicate to `votes`, unless word evidence is disabled.
    pub fn add_votes(&self, user: UserId, votes: &mut Votes) {
        if votes.is_enabled(Evidence::Words) {
            votes.add_votes(Evidence::Words, &self.0.predict_areas(user.into()), SOURCE_VOTE_WEIGHT);
        }
    }

    /// Returns the words of `user` that most favour `area`, sorted by decreasing lift.
    pub fn find_top_words(&self, user: UserId, area: AreaId) -> Vec<InfluentialWord> {
        self.0.find_top_words(user.into(), area)
    }
}
