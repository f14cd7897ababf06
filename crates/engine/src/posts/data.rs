//! The input data of an experiment on posts.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use idokoro_areas::{AreaId, LatLon};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::corpus::Corpus;
use super::post::Post;
use crate::cases::{Cases, Labels};
use crate::study::Benchmark;

/// A corpus, and the areas of the posts that have a geotag.
#[derive(Clone, Debug)]
pub struct PostData {
    /// The posts and their authors.
    pub corpus: Arc<Corpus>,
    /// The area of each post that has a geotag.
    pub labels: Arc<Labels>,
    /// The known homes in the corpus's network. They may have been made from the geotags.
    pub(super) homes: Option<Arc<Labels>>,
    /// The geotags that were given as coordinates, by row number. They are used only to measure errors.
    pub(super) points: Arc<HashMap<u32, LatLon>>,
    pub(crate) benchmark: Arc<Benchmark>,
}

/// The size of a corpus. All fields except `authors` count posts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorpusStats {
    /// The number of posts.
    pub posts: usize,
    /// The number of posts that have a geotag.
    pub labelled_posts: usize,
    /// The number of distinct authors.
    pub authors: usize,
    /// The number of posts that have a time.
    pub with_time: usize,
    /// The number of posts whose text is not empty.
    pub with_text: usize,
    /// The number of posts that contain a place name.
    pub with_place_names: usize,
}

impl PostData {
    /// Returns each author's known home.
    ///
    /// Without home labels, it is the mode of the author's geotags, if there are at least `min_geotag_count`.
    pub fn find_author_homes(&self, min_geotag_count: u32) -> Vec<Option<AreaId>> {
        if let Some(homes) = self.homes.as_ref().filter(|homes| !homes.entries().is_empty()) {
            return self.corpus.find_author_nodes().into_iter().map(|node| homes.get(node?)).collect();
        }
        let find_mode = |posts: &Range<usize>| {
            let geotags = self.labels.by_case()[posts.clone()].iter().copied().flatten().sorted();
            let has_enough = geotags.len() >= min_geotag_count as usize;
            let mode = geotags.dedup_with_count().max_by_key(|&(posts, area)| (posts, Reverse(area)));
            mode.map(|(_, area)| area).filter(|_| has_enough)
        };
        self.corpus.timelines.iter().map(find_mode).collect()
    }

    /// Counts the posts and the authors of the corpus.
    pub fn compute_stats(&self) -> CorpusStats {
        let corpus = &self.corpus;
        let count = |predicate: fn(&Post) -> bool| corpus.posts.iter().filter(|post| predicate(post)).count();
        CorpusStats {
            posts: corpus.posts.len(),
            labelled_posts: self.labels.entries().len(),
            authors: corpus.authors.len(),
            with_time: count(|post| post.time.is_some()),
            with_text: count(|post| !post.text.is_empty()),
            with_place_names: corpus.iter_ids().filter(|&post| corpus.has_place_name(post)).count(),
        }
    }
}
