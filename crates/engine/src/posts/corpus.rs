//! The posts and their authors, without labels.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use idokoro_areas::{Atlas, Distances};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::names::PlaceNames;
use super::post::{Post, PostId};
use crate::cases::{CaseId, Cases, SplitBy};
use crate::graph::{UserId, Users};
use crate::homes::Network;
use crate::progress::{Cancelled, ProgressCounter};
use crate::words::{TermBags, TermBagsBuilder};

/// The data about posts that a method may read, whichever posts are tested.
#[derive(Debug)]
pub struct Corpus {
    /// The areas in which posts are located.
    pub atlas: Arc<Atlas>,
    /// The distances between the areas of `atlas`.
    pub distances: Distances,
    /// The authors of the posts, sorted by id.
    pub authors: Users,
    /// The posts, sorted by author and then by time, so that a timeline is a range.
    pub(super) posts: Vec<Post>,
    /// The range of `posts` of each author.
    pub(super) timelines: Vec<Range<usize>>,
    pub(super) names: PlaceNames,
    /// The bags of words. They are built on first use, since the paper's methods do not need them.
    pub(super) words: OnceLock<TermBags>,
    /// The follow graph over the same areas, if one was loaded.
    pub network: Option<Arc<Network>>,
}

impl Corpus {
    /// Returns the ids of all posts in ascending order.
    pub fn iter_ids(&self) -> impl ExactSizeIterator<Item = PostId> + Clone + use<> {
        (0..self.posts.len() as u32).map(CaseId)
    }

    /// Returns the post with the id `post`.
    #[inline]
    pub fn get_post(&self, post: PostId) -> &Post {
        &self.posts[post.index()]
    }

    /// Returns the distinct place names in `post`, without suffixes, in the order of the text.
    pub fn iter_place_names(&self, post: PostId) -> impl Iterator<Item = &str> {
        self.names.mentions[post.index()].iter().map(|mention| self.names.get_term(mention)).unique()
    }

    /// Returns the terms of every post, building them on the first call.
    pub(crate) async fn get_or_build_words(
        &self,
        counter: &ProgressCounter<'_>,
    ) -> Result<&TermBags, Cancelled> {
        const POSTS_PER_STEP: usize = 2048;
        if let Some(words) = self.words.get() {
            return Ok(words);
        }
        let mut builder = TermBagsBuilder::default();
        for (index, post) in self.posts.iter().enumerate() {
            builder.add_text(index, &post.text);
            if index % POSTS_PER_STEP == 0 {
                counter.advance_by(0).await?;
            }
        }
        let authors = self.iter_ids().map(|post| self.get_author_key(post)).collect();
        Ok(self.words.get_or_init(|| builder.build((0..self.posts.len()).map(Some)).with_authors(authors)))
    }

    /// Returns a number that identifies the author of `post`. The copies of a post without an author share a number
    /// of their own.
    pub(super) fn get_author_key(&self, post: PostId) -> u32 {
        let Post { author, time, copy_key, .. } = *self.get_post(post);
        let first = match author {
            Some(_) => self.get_timeline(post).start,
            None => self
                .posts
                .partition_point(|other| (other.author, other.time, other.copy_key) < (None, time, copy_key)),
        };
        first as u32
    }

    /// Returns each author's node in the network, or `None` for an author who has none.
    pub(super) fn find_author_nodes(&self) -> Vec<Option<UserId>> {
        let node = |author| self.network.as_ref()?.users.find_user(self.authors.get_name(author));
        self.authors.iter_ids().map(node).collect()
    }

    /// Returns the indices of all posts by the author of `post`. The range is empty if it has no author.
    pub(super) fn get_timeline(&self, post: PostId) -> Range<usize> {
        self.get_post(post).author.map_or(0..0, |author| self.timelines[author.index()].clone())
    }

    /// Returns the seconds between `a` and `b`, or `None` unless they have the same author and both have a time.
    #[inline]
    pub(super) fn get_time_gap_seconds(&self, a: PostId, b: PostId) -> Option<u64> {
        let (a, b) = (self.get_post(a), self.get_post(b));
        (a.author? == b.author?).then_some(a.time?.0.abs_diff(b.time?.0))
    }

    pub(super) fn hash_post(&self, post: PostId, seed: u64) -> u64 {
        xxh3_64_with_seed(&self.get_post(post).key.to_le_bytes(), seed)
    }

    /// Returns a hash under `seed` that is equal for all copies of `post`.
    pub(super) fn hash_copy_group(&self, post: PostId, seed: u64) -> u64 {
        xxh3_64_with_seed(&self.get_post(post).copy_key.to_le_bytes(), seed)
    }

    /// Returns a hash under `seed` that is equal for all posts by the author of `post`.
    pub(super) fn hash_author(&self, post: PostId, seed: u64) -> u64 {
        let author = self.get_post(post).author;
        author.map_or_else(|| self.hash_copy_group(post, seed), |author| self.authors.hash_user(author, seed))
    }
}

impl Cases for Corpus {
    fn atlas(&self) -> &Atlas {
        &self.atlas
    }

    fn distances(&self) -> &Distances {
        &self.distances
    }

    fn get_name(&self, post: PostId) -> &str {
        &self.get_post(post).name
    }

    fn get_text(&self, post: PostId) -> &str {
        &self.get_post(post).text
    }

    fn get_sort_key(&self, post: PostId) -> usize {
        self.get_post(post).row as usize
    }

    fn has_place_name(&self, post: PostId) -> bool {
        !self.names.vectors[post.index()].is_empty()
    }

    /// A post without an author counts as a separate user. Those posts have the lowest indices.
    fn get_author_index(&self, post: PostId) -> Option<usize> {
        let anonymous = self.timelines.first().map_or(0, |first| first.start);
        Some(self.get_post(post).author.map_or(post.index(), |author| anonymous + author.index()))
    }

    fn hash_for_split(&self, post: PostId, by: SplitBy, seed: u64) -> u64 {
        match by {
            SplitBy::Post => self.hash_copy_group(post, seed),
            SplitBy::User => self.hash_author(post, seed),
        }
    }
}
