//! Finds the candidate links of each post, by text and by time. Both searches take linear time.

use foldhash::HashMap;
use itertools::Itertools;

use super::corpus::Corpus;
use super::names::{TermId, Vector, compute_cosine};
use super::post::PostId;
use crate::cases::{CaseId, Cases};
use crate::parallel;
use crate::progress::{Cancelled, ProgressCounter};
use crate::ragged::Ragged;

/// Only this many of a post's top-weighted names are search keys, singly and in pairs.
const MAX_SEARCHED_NAME_COUNT: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbour {
    /// The candidate post.
    pub post: PostId,
    /// The cosine similarity of the two posts' tf-idf vectors.
    pub cosine: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Neighbours {
    /// For each post, the posts that share a place name, most similar first. Ties are in a random order.
    pub by_text: Ragged<Neighbour>,
    /// For each post, its author's posts within the window, most similar first and then closest in time.
    pub by_time: Ragged<Neighbour>,
    /// The maximum time gap of a time link.
    pub window_seconds: u64,
}

impl Neighbours {
    /// Finds up to `max_count` neighbours of each kind for each post. `seed` decides the order of ties.
    pub async fn search_corpus(
        corpus: &Corpus,
        max_count: usize,
        window_minutes: u32,
        seed: u64,
        counter: &ProgressCounter<'_>,
    ) -> Result<Self, Cancelled> {
        const POSTS_PER_CHUNK: usize = 512;
        let (search, window_seconds) = (Search::new(corpus, max_count, seed), 60 * u64::from(window_minutes));
        let search_chunk = |posts: &[PostId]| {
            let by_text = posts.iter().map(|&post| search.find_by_text(post)).collect();
            (by_text, posts.iter().map(|&post| search.find_by_time(post, window_seconds)).collect())
        };
        let mut found = Self { window_seconds, ..Self::default() };
        let keep = |(by_text, by_time)| {
            found.by_text.append(by_text);
            found.by_time.append(by_time);
        };
        counter.process_chunks(&corpus.iter_ids().collect_vec(), POSTS_PER_CHUNK, search_chunk, keep).await?;
        Ok(found)
    }
}

/// A key of the inverted index of posts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Name(TermId),
    Pair(TermId, TermId),
    /// A hash of all its names.
    Whole(u64),
}

/// Returns the keys of `vector`, each with the fraction of the squared length that it covers.
fn list_keys(vector: &Vector) -> impl Iterator<Item = (Key, f64)> {
    let top_terms = vector
        .iter()
        .copied()
        .k_largest_by(MAX_SEARCHED_NAME_COUNT, |a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
    let pairs = top_terms
        .clone()
        .array_combinations()
        .map(|[(a, x), (b, y)]| (Key::Pair(a.min(b), a.max(b)), x * x + y * y));
    let whole =
        (vector.len() > 2).then(|| {
            (
                Key::Whole(vector.iter().fold(0, |hash, &(term, weight)| {
                    combine_hashes(hash ^ u64::from(term), weight.to_bits())
                })),
                1.0,
            )
        });
    top_terms.map(|(term, weight)| (Key::Name(term), weight * weight)).chain(pairs).chain(whole)
}

fn combine_hashes(a: u64, b: u64) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&a.to_le_bytes(), b)
}

struct Search<'a> {
    corpus: &'a Corpus,
    max_count: usize,
    /// The maximum number of posts that are examined under one key or in one window.
    max_candidate_count: usize,
    /// The seeded hash of each post.
    hashes: Vec<u64>,
    /// The posts under each key, in descending order of the fraction that it covers. Ties are in a random order.
    index: HashMap<Key, Vec<(f64, PostId)>>,
}

impl<'a> Search<'a> {
    fn new(corpus: &'a Corpus, max_count: usize, seed: u64) -> Self {
        let hashes = corpus.iter_ids().map(|post| corpus.hash_post(post, seed)).collect_vec();
        let mut index = HashMap::<_, Vec<_>>::default();
        for post in corpus.iter_ids().filter(|&post| corpus.has_place_name(post)) {
            for (key, covered) in list_keys(&corpus.names.vectors[post.index()]) {
                index.entry(key).or_default().push((covered, post));
            }
        }
        parallel::map(index.values_mut(), |posts| {
            posts.sort_unstable_by_key(|&(covered, post)| (!covered.to_bits(), hashes[post.index()], post));
        });
        Self { corpus, max_count, max_candidate_count: 2 * max_count + 24, hashes, index }
    }

    fn create_neighbour(&self, source: PostId, post: PostId) -> Neighbour {
        let vectors = &self.corpus.names.vectors;
        Neighbour { post, cosine: compute_cosine(&vectors[source.index()], &vectors[post.index()]) as f32 }
    }

    /// Returns the most similar posts. The result is exact for a post with one name, or whose names each have at most
    /// `max_candidate_count` posts.
    fn find_by_text(&self, post: PostId) -> Vec<Neighbour> {
        if !self.corpus.has_place_name(post) {
            return Vec::new();
        }
        let post_hash = self.hashes[post.index()];
        let lists = list_keys(&self.corpus.names.vectors[post.index()]).map(|(key, _)| &self.index[&key]);
        let candidates = lists
            .flat_map(|list| {
                take_top_candidates(list, self.max_candidate_count, combine_hashes(post_hash, 0))
            })
            .filter(|&other| other != post);
        let ranked = candidates.map(|other| {
            let neighbour = self.create_neighbour(post, other);
            ((!neighbour.cosine.to_bits(), combine_hashes(post_hash, self.hashes[other.index()])), neighbour)
        });
        let ranked = ranked.sorted_unstable_by_key(|&(rank, _)| rank).map(|(_, neighbour)| neighbour);
        ranked
            .dedup_by(|a, b| a.post == b.post)
            .filter(|neighbour| neighbour.cosine > 0.0)
            .take(self.max_count)
            .collect()
    }

    /// Returns the neighbours within `window_seconds`. The result is exact if the window has at most
    /// `max_candidate_count` posts.
    fn find_by_time(&self, post: PostId, window_seconds: u64) -> Vec<Neighbour> {
        let timeline = self.corpus.get_timeline(post);
        let within = |other: usize| {
            let other = CaseId(other as u32);
            self.corpus
                .get_time_gap_seconds(post, other)
                .filter(|&gap| gap <= window_seconds)
                .map(|gap| (gap, other))
        };
        let earlier = (timeline.start..post.index()).rev().map_while(within);
        let later = (post.index() + 1..timeline.end).map_while(within);
        let closeness = |&(gap, other): &(u64, PostId)| (gap, other.0.abs_diff(post.0));
        let nearest =
            earlier.merge_by(later, |a, b| closeness(a) <= closeness(b)).take(self.max_candidate_count);
        let nearest = nearest.map(|(_, other)| self.create_neighbour(post, other));
        nearest.sorted_by(|a, b| b.cosine.total_cmp(&a.cosine)).take(self.max_count).collect()
    }
}

/// Returns the first `count` posts of `list`. Ties at the cut are taken from an offset that `hash` decides, so that
/// no post becomes a hub.
fn take_top_candidates(list: &[(f64, PostId)], count: usize, hash: u64) -> impl Iterator<Item = PostId> {
    let threshold = list.get(count).map_or(f64::NEG_INFINITY, |&(covered, _)| covered);
    let (better, remaining) = list.split_at(list.partition_point(|&(covered, _)| covered > threshold));
    let ties = &remaining[..remaining.partition_point(|&(covered, _)| covered == threshold)];
    let (last, first) = ties.split_at(hash.checked_rem(ties.len() as u64).unwrap_or(0) as usize);
    better.iter().chain(first).chain(last).take(count).map(|&(_, post)| post)
}
