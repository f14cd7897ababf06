//! Aggregates the geotags, place names and words of each user's posts.

use std::sync::Arc;

use foldhash::HashMap;
use idokoro_areas::{AreaId, Atlas};
use idokoro_text::{Dictionary, normalize_text};

use super::text_sums::{TextSums, UserText};
use super::user_words::UserWords;
use crate::cases::Labels;
use crate::graph::{UserId, Users};
use crate::inference::select_top_areas;
use crate::parallel::Consumer;
use crate::ragged::Ragged;
use crate::words::TermBags;

/// A short list of weighted areas for each user.
pub(crate) type AreaWeights = Ragged<(AreaId, f32)>;

/// The evidence from each user's posts. It is empty if there are no posts.
#[derive(Clone, Debug, Default)]
pub(crate) struct PostPlaces {
    /// The number of geotagged posts in each area, for unlabelled users only.
    pub geotags: AreaWeights,
    /// The number of posts that the gazetteer assigns to each area from their text alone.
    pub named: AreaWeights,
    /// The distinct terms of each user's posts.
    pub words: TermBags,
}

/// A builder that aggregates posts by author. Its memory grows with the number of users, not of posts.
///
/// The default builder collects words and does not search for place names.
pub struct PostPlacesBuilder {
    geotags: PostsByArea,
    batch: Vec<UserText>,
    texts: Consumer<TextSums, Vec<UserText>>,
}

impl Default for PostPlacesBuilder {
    fn default() -> Self {
        Self::with_sums(TextSums::default())
    }
}

impl PostPlacesBuilder {
    /// Creates a builder that also finds place names with `dictionary` and maps them to the areas of `atlas`.
    pub fn with_gazetteer(dictionary: Arc<Dictionary>, atlas: &Atlas) -> Self {
        Self::with_sums(TextSums::with_gazetteer(dictionary, atlas))
    }

    fn with_sums(sums: TextSums) -> Self {
        Self {
            geotags: PostsByArea::default(),
            batch: Vec::new(),
            texts: Consumer::new(sums, TextSums::add_batch),
        }
    }

    /// Records that `user` has `post_count` geotagged posts in `area`.
    pub fn add_geotags(&mut self, user: &str, area: AreaId, post_count: u64) {
        self.geotags.add_units(user, [(area, post_count * PostsByArea::UNITS_PER_POST)]);
    }

    /// Adds the `text` of one post by `user`. An empty text is ignored.
    pub fn add_text(&mut self, user: &str, text: &str) {
        const TEXTS_PER_BATCH: usize = 1024;
        if !text.is_empty() {
            self.batch.push(UserText { user: user.into(), normalised: normalize_text(text).into() });
        }
        if self.batch.len() == TEXTS_PER_BATCH {
            self.texts.send(std::mem::take(&mut self.batch));
        }
    }

    pub(super) fn finish(mut self) -> PostSums {
        self.texts.send(self.batch);
        let TextSums { named, words, .. } = self.texts.finish();
        PostSums { geotags: self.geotags, named, words }
    }
}

/// The aggregated evidence from posts, keyed by the textual id of the author.
#[derive(Debug, Default)]
pub(super) struct PostSums {
    geotags: PostsByArea,
    named: PostsByArea,
    words: UserWords,
}

impl PostSums {
    /// Returns the ids of the authors. An id may appear more than once.
    pub fn iter_users(&self) -> impl Iterator<Item = &str> {
        self.geotags.iter_users().chain(self.named.iter_users()).chain(self.words.iter_users())
    }

    /// Indexes the evidence by `users`. The geotags of the users in `labels` are returned separately.
    pub fn build(self, users: &Users, labels: &Labels) -> (PostPlaces, AreaWeights) {
        let places = PostPlaces {
            geotags: self.geotags.select_top_areas(users, |user| labels.get(user).is_none()),
            named: self.named.select_top_areas(users, |_| true),
            words: self.words.build(users),
        };
        (places, self.geotags.select_top_areas(users, |user| labels.get(user).is_some()))
    }
}

/// Post counts by user and area, in integer thousandths so that the order of posts does not affect the sums.
#[derive(Debug, Default)]
pub(super) struct PostsByArea(HashMap<Box<str>, HashMap<AreaId, u64>>);

impl PostsByArea {
    const UNITS_PER_POST: u64 = 1000;

    /// Adds one post by `user`, divided among areas according to `shares`.
    pub fn add_shares(&mut self, user: &str, shares: impl IntoIterator<Item = (AreaId, f32)>) {
        let to_units = |(area, share): (AreaId, f32)| (area, (share * Self::UNITS_PER_POST as f32) as u64);
        self.add_units(user, shares.into_iter().map(to_units));
    }

    fn add_units(&mut self, user: &str, amounts: impl IntoIterator<Item = (AreaId, u64)>) {
        let sums = self.0.entry(user.into()).or_default();
        for (area, units) in amounts {
            *sums.entry(area).or_default() += units;
        }
    }

    fn iter_users(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(|user| &**user)
    }

    fn select_top_areas(&self, users: &Users, is_included: impl Fn(UserId) -> bool) -> AreaWeights {
        const MAX_AREAS_PER_USER: usize = 24;
        let select_for_user = |user| {
            let sums = self.0.get(users.get_name(user)).filter(|_| is_included(user)).into_iter().flatten();
            select_top_areas(
                sums.map(|(&area, &units)| (area, units as f32 / Self::UNITS_PER_POST as f32)).collect(),
                MAX_AREAS_PER_USER,
            )
        };
        users.iter_ids().filter(|_| !self.0.is_empty()).map(select_for_user).collect()
    }
}
