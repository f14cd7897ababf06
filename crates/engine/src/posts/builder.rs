//! Builds a corpus from the posts of a file.

use std::sync::Arc;

use foldhash::HashMap;
use idokoro_areas::{AreaId, Atlas, Distances, Formula, LatLon};
use idokoro_text::{Dictionary, normalize_text};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::corpus::Corpus;
use super::data::PostData;
use super::names::PlaceNames;
use super::post::{Post, UnixSeconds};
use crate::cases::Labels;
use crate::graph::{UserId, Users};
use crate::homes::Dataset;
use crate::progress::{Cancelled, ProgressSink};

/// A post as it is read from a file.
#[derive(Clone, Copy, Debug, Default)]
pub struct NewPost<'a> {
    /// The id in the file, or `None` if the row has none.
    pub id: Option<&'a str>,
    /// The id of the author, or `None` if the row has none.
    pub author: Option<&'a str>,
    /// The time of the post, or `None` if it is unknown.
    pub time: Option<UnixSeconds>,
    /// The text, before normalisation.
    pub text: &'a str,
    /// The area of the geotag, or `None` for an unlabelled post.
    pub area: Option<AreaId>,
}

/// A builder of a corpus. It accepts posts one at a time, in any order.
#[derive(Debug, Default)]
pub struct CorpusBuilder {
    posts: Vec<Post>,
    /// The geotags by row number. They are stored separately, so that the order of posts cannot depend on them.
    areas: HashMap<u32, AreaId>,
    points: HashMap<u32, LatLon>,
    authors: Users,
    author_ids: HashMap<Box<str>, UserId>,
}

impl CorpusBuilder {
    /// The maximum number of posts. With its links and scores, a post takes about 1 kB.
    pub const MAX_POSTS: usize = 20_000_000;

    /// Adds a post. `row` is its unique number among the file's data rows, from 1, and names a post that has no id.
    pub fn add_post(&mut self, row: u32, NewPost { id, author, time, text, area }: NewPost) {
        let text = normalize_text(text);
        let key = match id {
            Some(id) => xxh3_64_with_seed(id.as_bytes(), 0),
            None => [author.unwrap_or_default(), &text]
                .iter()
                .fold(time.map_or(0, |time| time.0 as u64), |seed, part| {
                    xxh3_64_with_seed(part.as_bytes(), seed)
                }),
        };
        let author = author.map(|name| {
            let known = self.author_ids.get(name).copied();
            known.unwrap_or_else(|| *self.author_ids.entry(name.into()).or_insert(self.authors.push(name)))
        });
        self.areas.extend(area.map(|area| (row, area)));
        let name = id.map_or_else(|| row.to_string().into(), Box::from);
        self.posts.push(Post { name, row, author, time, text: text.into(), key, copy_key: key });
    }

    /// Records `point` as the coordinates of the geotag in `row`, so that errors can be measured to it.
    pub fn add_point(&mut self, row: u32, point: LatLon) {
        self.points.insert(row, point);
    }

    /// Returns whether [`build`](Self::build) needs a dictionary. Romaji matter only if `atlas` covers part of Japan.
    pub fn needs_dictionary(&self, atlas: &Atlas) -> bool {
        let holds_japan = atlas.map_japanese_populations().iter().any(|(area, _)| area.is_some());
        let is_name_character = |c: char| !c.is_ascii() || (holds_japan && c.is_alphabetic());
        self.posts.iter().any(|post| post.text.contains(is_name_character))
    }

    /// Sorts the posts, finds their place names and returns the data.
    ///
    /// Without a `dictionary`, no place names are found. `network` is the authors' follow graph with their known
    /// homes, and `formula` measures the distances between the areas of `atlas`.
    pub async fn build(
        self,
        atlas: Arc<Atlas>,
        formula: Formula,
        dictionary: Option<&Dictionary>,
        network: Option<Dataset>,
        sink: &impl ProgressSink,
    ) -> Result<PostData, Cancelled> {
        let ((authors, new_ids), mut posts) = (self.authors.to_sorted(), self.posts);
        for author in posts.iter_mut().filter_map(|post| post.author.as_mut()) {
            *author = new_ids[author.index()];
        }
        mark_copies(&mut posts);
        posts.sort_unstable_by_key(|post| (post.author, post.time, post.copy_key, post.key));
        let find_start = |author: u32| posts.partition_point(|post| post.author < Some(UserId(author)));
        let timelines =
            (0..authors.len() as u32).map(|author| find_start(author)..find_start(author + 1)).collect();

        let names = PlaceNames::extract_from_posts(&posts, &atlas, dictionary, sink).await?;
        let distances = Distances::new(atlas.table(), formula);
        let labels = Labels::new(
            posts.iter().map(|post| self.areas.get(&post.row).copied()).collect(),
            atlas.table().len(),
        );
        let (network, homes) = network.map(|dataset| (dataset.network, dataset.labels)).unzip();
        let corpus =
            Corpus { atlas, distances, authors, posts, timelines, names, words: Default::default(), network };
        Ok(PostData {
            corpus: corpus.into(),
            labels: labels.into(),
            homes,
            points: self.points.into(),
            benchmark: Arc::default(),
        })
    }
}

/// Gives the copies of each post one `copy_key`, and each of them a distinct `key`.
///
/// Posts are copies if they share an id, or a user, a time and a text. Their labels are never read: posts that differ
/// only in their label cannot be distinguished from copies, and ordering by label would leak it to their neighbours.
fn mark_copies(posts: &mut [Post]) {
    fn get_content(post: &Post) -> (Option<UserId>, Option<UnixSeconds>, &str) {
        (post.author, post.time, &post.text)
    }
    posts.sort_unstable_by(|a, b| get_content(a).cmp(&get_content(b)).then(a.key.cmp(&b.key)));
    for duplicates in posts.chunk_by_mut(|a, b| get_content(a) == get_content(b)) {
        // Posts with different ids are not copies if they share only a time, or have no time.
        let first = &duplicates[0];
        if first.time.is_some() && (first.author.is_some() || !first.text.is_empty()) {
            let copy_key = first.key;
            duplicates.iter_mut().for_each(|post| post.copy_key = copy_key);
        }
        for same_key in duplicates.chunk_by_mut(|a, b| a.key == b.key) {
            // The order is pseudo-random, because the file may be sorted by label.
            same_key.sort_by_cached_key(|post| xxh3_64_with_seed(&post.row.to_le_bytes(), post.key));
            for (copy, post) in (0_u64..).zip(same_key).skip(1) {
                post.key = xxh3_64_with_seed(&copy.to_le_bytes(), post.key);
            }
        }
    }
    // If all posts are identical, no method can detect which ones have a copy on the other side of a split.
    if posts.iter().map(|post| post.copy_key).all_equal() {
        posts.iter_mut().for_each(|post| post.copy_key = post.key);
    }
}
