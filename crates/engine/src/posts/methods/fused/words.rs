//! Evidence for a post's area from its words and from those of its author's other posts.

use std::sync::OnceLock;

use idokoro_areas::AreaId;

use crate::cases::{CaseId, Labels};
use crate::inference::{Evidence, SOURCE_VOTE_WEIGHT, SourceDistribution, Votes};
use crate::posts::corpus::Corpus;
use crate::posts::post::PostId;
use crate::words::{InfluentialWord, TermBags, WordModel};

/// The number of other posts that are read on each side of a post in its author's timeline.
const NEAREST_POST_COUNT: usize = 6;
/// The time gap at which another post's words have half their weight. The weight decays hyperbolically.
const HALF_WEIGHT_MINUTES: f32 = 30.0;

/// The evidence of words that one set of labels gives.
pub(super) struct WordEvidence<'a> {
    corpus: &'a Corpus,
    labels: &'a Labels,
    model: WordModel<'a>,
    /// The cached distribution of each post, which its neighbours in the timeline also use.
    distributions: Vec<OnceLock<Vec<(AreaId, f32)>>>,
}

impl<'a> WordEvidence<'a> {
    /// Fits the word model to `pooled_labels`, which are a subset of `labels`.
    pub fn new(
        corpus: &'a Corpus,
        bags: &'a TermBags,
        labels: &'a Labels,
        pooled_labels: &'a Labels,
    ) -> Self {
        let distributions = corpus.iter_ids().map(|_| OnceLock::new()).collect();
        Self {
            corpus,
            labels,
            model: WordModel::new(bags, pooled_labels, corpus.atlas.table()),
            distributions,
        }
    }

    /// Adds to `votes` the word evidence for `post`, which must not be among the labels.
    pub fn add_votes(&self, post: PostId, votes: &mut Votes) {
        if votes.is_enabled(Evidence::Words) {
            votes.add_votes(Evidence::Words, self.get_cached_distribution(post), SOURCE_VOTE_WEIGHT);
        }
        if !votes.is_enabled(Evidence::RecentWords) && !votes.is_enabled(Evidence::AllWords) {
            return;
        }
        for other in self.iter_nearby_unlabelled(post) {
            let distribution = self.get_cached_distribution(other);
            votes.add_votes(Evidence::AllWords, distribution, 1.0);
            if let Some(seconds) = self.corpus.get_time_gap_seconds(post, other) {
                let closeness = 1.0 / (1.0 + seconds as f32 / 60.0 / HALF_WEIGHT_MINUTES);
                votes.add_votes(Evidence::RecentWords, distribution, SOURCE_VOTE_WEIGHT * closeness);
            }
        }
    }

    /// Returns the distribution over areas that the words of `post` alone give.
    pub fn compute_distribution(&self, post: PostId) -> SourceDistribution {
        self.model.predict_areas(post)
    }

    /// Returns the words of `post` that contribute most to `area`, in descending order of weight.
    pub fn find_top_words(&self, post: PostId, area: AreaId) -> Vec<InfluentialWord> {
        self.model.find_top_words(post, area)
    }

    fn get_cached_distribution(&self, post: PostId) -> &[(AreaId, f32)] {
        self.distributions[post.index()].get_or_init(|| self.compute_distribution(post))
    }

    /// Returns the unlabelled posts near `post` in its timeline. A labelled post's words were counted for its own
    /// area, and its label is separate evidence.
    fn iter_nearby_unlabelled(&self, post: PostId) -> impl Iterator<Item = PostId> {
        let (timeline, copy_key) = (self.corpus.get_timeline(post), self.corpus.get_post(post).copy_key);
        (post.index().saturating_sub(NEAREST_POST_COUNT)..=post.index() + NEAREST_POST_COUNT)
            .filter(move |other| timeline.contains(other))
            .map(|other| CaseId(other as u32))
            .filter(move |&other| {
                self.labels.get(other).is_none() && self.corpus.get_post(other).copy_key != copy_key
            })
    }
}
