//! Collects the votes for a post's area from its text, its author's timeline and home, and concurrent posts.

use std::cmp::Reverse;

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::concurrent_posts::ConcurrentPosts;
use super::homes::Homes;
use super::words::WordEvidence;
use crate::cases::Labels;
use crate::graph::UserId;
use crate::inference::{AreaSums, Evidence, Prior, SOURCE_VOTE_WEIGHT, Votes, select_top_areas};
use crate::posts::corpus::Corpus;
use crate::posts::post::PostId;
use crate::ragged::Ragged;
use crate::words::{TermBags, toponyms};

/// The maximum number of areas that are kept of the votes of one name or one author.
const MAX_AREA_COUNT: usize = 16;
/// The number of labelled posts, and of posts with place names, that are read on each side in the author's timeline.
const NEAREST_LABELLED_COUNT: usize = 30;
const NEAREST_NAMED_COUNT: usize = 4;
/// A vote counts as one more case than the prior has, and the gazetteer is right about four times in five.
const NAME_VOTE_WEIGHT: f32 = 4.0;

// The remaining constants are round numbers that set the scale of each kind. None was fitted; the fit rescales them.

/// A known home counts for a little less than a name in the text.
const HOME_VOTE_WEIGHT: f32 = 3.0;
/// The vote weight of another post with the same time.
const RECENT_VOTE_WEIGHT: f32 = 2.0;
/// The gap at which a geotag has half its weight, about the time to leave a ward. The weight decays with the squared
/// gap.
const GEOTAG_HALF_MINUTES: f32 = 10.0;
/// The same gap for a name. It is longer, since people write about where they are going and have been. The weight
/// decays with the gap itself.
const NAME_HALF_MINUTES: f32 = 20.0;
/// Only this many of the most probable areas of a nearby post's names vote.
const MAX_RECENT_NAME_AREA_COUNT: usize = 6;

/// The evidence on where posts were sent that one set of labels gives.
pub(super) struct PostEvidence<'a> {
    corpus: &'a Corpus,
    labels: &'a Labels,
    homes: &'a Homes,
    excluded: &'a [Evidence],
    /// The prior from the pooled labels.
    pub prior: Prior<'a>,
    /// The evidence from the words of the posts.
    pub words: WordEvidence<'a>,
    concurrent_posts: ConcurrentPosts<'a>,
    /// The posts that the gazetteer can locate, sorted and without copies.
    named: Vec<PostId>,
    labels_by_term: Ragged<(AreaId, f32)>,
    labels_by_author: Ragged<(AreaId, f32)>,
    /// The gazetteer's areas for each author's posts, in fixed point so that one post can be subtracted exactly.
    names_by_author: Ragged<(AreaId, u64)>,
}

impl<'a> PostEvidence<'a> {
    /// Indexes the evidence. `labels` count for their own authors' posts, and the subset `pooled_labels` for all
    /// posts.
    pub fn new(
        corpus: &'a Corpus,
        bags: &'a TermBags,
        labels: &'a Labels,
        pooled_labels: &'a Labels,
        homes: &'a Homes,
        excluded: &'a [Evidence],
    ) -> Self {
        let names = &corpus.names;
        let named = corpus.iter_ids().filter(|post| !names.distributions[post.index()].is_empty());
        let named =
            named.dedup_by(|&a, &b| corpus.get_post(a).copy_key == corpus.get_post(b).copy_key).collect_vec();
        let author = |post| corpus.get_post(post).author.map(|author| author.index());
        let sum = |lists, votes: Vec<_>| {
            sum_votes_by_area(&Ragged::from_grouped(lists, votes.iter().copied()), labels.counts().len())
        };

        let by_term = pooled_labels.entries().iter().flat_map(|&(post, area)| {
            names.vectors[post.index()]
                .iter()
                .map(move |&(term, weight)| (term as usize, (area, (weight * weight) as f32)))
        });
        let by_author =
            labels.entries().iter().filter_map(|&(post, area)| Some((author(post)?, (area, 1.0))));
        Self {
            prior: Prior::new(&corpus.atlas, &corpus.distances, pooled_labels.counts(), &names.sizes),
            words: WordEvidence::new(corpus, bags, labels, pooled_labels),
            concurrent_posts: ConcurrentPosts::new(corpus, pooled_labels),
            labels_by_term: sum(names.terms.len(), by_term.collect()),
            labels_by_author: sum(corpus.authors.len(), by_author.collect()),
            names_by_author: sum_names_by_author(corpus, &named),
            corpus,
            labels,
            homes,
            excluded,
            named,
        }
    }

    /// Replaces `votes` with those for `post`, which must not be among the labels.
    pub fn collect_votes(&self, post: PostId, votes: &mut Votes) {
        let (corpus, names) = (self.corpus, &self.corpus.names);
        votes.start_case(self.excluded);
        let reads_text = votes.is_enabled(Evidence::NamedPlaces) || votes.is_enabled(Evidence::SameNames);
        let name_count = if reads_text { names.vectors[post.index()].len() } else { 0 };
        votes.case_features = [corpus.get_timeline(post).len() as f32, name_count as f32];
        votes.add_votes(Evidence::NamedPlaces, &names.distributions[post.index()], NAME_VOTE_WEIGHT);
        for &(term, weight) in &names.vectors[post.index()] {
            votes.add_votes(
                Evidence::SameNames,
                &self.labels_by_term[term as usize],
                (weight * weight) as f32,
            );
        }
        self.words.add_votes(post, votes);
        if votes.is_enabled(Evidence::Crowd) {
            votes.add_votes(
                Evidence::Crowd,
                &self.concurrent_posts.compute_distribution(post, &self.prior),
                SOURCE_VOTE_WEIGHT,
            );
        }

        let Some(author) = corpus.get_post(post).author else { return };
        votes.add_votes(Evidence::AllPosts, &self.labels_by_author[author.index()], 1.0);
        votes.add_votes(Evidence::AllNames, &self.sum_other_post_names(post, author), 1.0);
        votes.add_votes(Evidence::Home, &self.homes[author.index()], HOME_VOTE_WEIGHT);
        for (&(other, area), minutes) in
            self.iter_nearest_posts(post, self.labels.entries(), |&(other, _)| other, NEAREST_LABELLED_COUNT)
        {
            const MINUTES_PER_DAY: f32 = 1440.0;
            let minutes_of_day = minutes % MINUTES_PER_DAY;
            let hours_off = minutes_of_day.min(MINUTES_PER_DAY - minutes_of_day) / 60.0;
            votes.add_vote(
                Evidence::RecentPosts,
                area,
                RECENT_VOTE_WEIGHT / (1.0 + minutes * minutes / (GEOTAG_HALF_MINUTES * GEOTAG_HALF_MINUTES)),
            );
            votes.add_vote(Evidence::AdjacentPosts, area, 1.0 / other.0.abs_diff(post.0) as f32);
            votes.add_vote(
                Evidence::DailyRoutine,
                area,
                f32::from(minutes > MINUTES_PER_DAY / 2.0) / (1.0 + hours_off * hours_off),
            );
        }
        for (other, minutes) in
            self.iter_nearest_posts(post, &self.named, |&other| other, NEAREST_NAMED_COUNT)
        {
            let shares = &names.distributions[other.index()];
            votes.add_votes(
                Evidence::RecentNames,
                &shares[..shares.len().min(MAX_RECENT_NAME_AREA_COUNT)],
                RECENT_VOTE_WEIGHT / (1.0 + minutes / NAME_HALF_MINUTES),
            );
        }
    }

    /// Returns the gazetteer's areas for the posts of `author` other than `post`.
    fn sum_other_post_names(&self, post: PostId, author: UserId) -> Vec<(AreaId, f32)> {
        let post_areas = &self.corpus.names.distributions[post.index()];
        let others = self.names_by_author[author.index()].iter().filter_map(|&(area, total)| {
            let post_share = post_areas
                .iter()
                .find(|&&(other, _)| other == area)
                .map_or(0, |&(_, share)| to_fixed_point(share));
            (total > post_share).then(|| (area, (total - post_share) as f32 / FIXED_POINT_SCALE))
        });
        select_top_areas(others.collect(), MAX_AREA_COUNT)
    }

    /// Returns the nearest other posts by the author of `post` in the sorted `list`, with their time gaps in minutes.
    fn iter_nearest_posts<'l, T>(
        &self,
        post: PostId,
        list: &'l [T],
        id: fn(&T) -> PostId,
        count_per_side: usize,
    ) -> impl Iterator<Item = (&'l T, f32)> {
        let (before, after) = list.split_at(list.partition_point(|item| id(item) < post));
        let copy_key = self.corpus.get_post(post).copy_key;
        let is_copy = move |item: &&T| self.corpus.get_post(id(item)).copy_key == copy_key;
        let timed =
            move |item: &'l T| Some((item, self.corpus.get_time_gap_seconds(post, id(item))? as f32 / 60.0));
        let (before, after) = (before.iter().rev().skip_while(is_copy), after.iter().skip_while(is_copy));
        before.take(count_per_side).map_while(timed).chain(after.take(count_per_side).map_while(timed))
    }
}

/// Sums each list of `votes` by area, and keeps the `MAX_AREA_COUNT` largest sums.
fn sum_votes_by_area(votes: &Ragged<(AreaId, f32)>, area_count: usize) -> Ragged<(AreaId, f32)> {
    let mut sums = AreaSums::<f32>::new(area_count);
    let sum = |votes: &[(AreaId, f32)]| {
        sums.clear();
        votes.iter().for_each(|&(area, weight)| *sums.entry(area) += weight);
        select_top_areas(sums.entries().to_vec(), MAX_AREA_COUNT)
    };
    votes.iter_lists().map(sum).collect()
}

const FIXED_POINT_SCALE: f32 = (1 << 24) as f32;

fn to_fixed_point(share: f32) -> u64 {
    (share * FIXED_POINT_SCALE) as u64
}

/// Sums the gazetteer's areas of the `named` posts by author. Enough areas are kept to subtract any one post.
fn sum_names_by_author(corpus: &Corpus, named: &[PostId]) -> Ragged<(AreaId, u64)> {
    let mut sums = AreaSums::<u64>::new(corpus.atlas.table().len());
    let mut remaining = &named[named.partition_point(|&post| corpus.get_post(post).author.is_none())..];
    let mut by_author = Ragged::default();
    for author in corpus.authors.iter_ids() {
        let author_posts;
        (author_posts, remaining) = remaining
            .split_at(remaining.partition_point(|&post| corpus.get_post(post).author == Some(author)));
        sums.clear();
        for &(area, share) in author_posts.iter().flat_map(|post| &corpus.names.distributions[post.index()]) {
            *sums.entry(area) += to_fixed_point(share);
        }
        let kept = MAX_AREA_COUNT + toponyms::MAX_AREAS_PER_TEXT;
        by_author.push(
            sums.entries().iter().copied().k_smallest_by_key(kept, |&(area, sum)| (Reverse(sum), area)),
        );
    }
    by_author
}
