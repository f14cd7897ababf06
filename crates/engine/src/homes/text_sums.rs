//! Aggregates the words and place names of users' texts, one batch at a time.

use std::sync::Arc;

use idokoro_areas::Atlas;
use idokoro_text::Dictionary;
use itertools::Itertools;

use super::post_places::PostsByArea;
use super::user_words::UserWords;
use crate::parallel;
use crate::words::toponyms::{Toponyms, normalise_weights};

pub(super) struct UserText {
    /// The textual id of the author.
    pub user: Box<str>,
    /// The normalised text of the post.
    pub normalised: Box<str>,
}

#[derive(Default)]
pub(super) struct TextSums {
    /// The post counts by user and area, from place names.
    pub named: PostsByArea,
    /// The terms of each user.
    pub words: UserWords,
    gazetteer: Option<Gazetteer>,
}

struct Gazetteer {
    dictionary: Arc<Dictionary>,
    toponyms: Toponyms,
    prior: Vec<f32>,
}

impl TextSums {
    /// Creates an aggregator that also finds place names with `dictionary` and maps them to `atlas`.
    pub fn with_gazetteer(dictionary: Arc<Dictionary>, atlas: &Atlas) -> Self {
        let gazetteer = Gazetteer {
            dictionary,
            toponyms: Toponyms::new(atlas),
            prior: normalise_weights(atlas.estimate_populations()),
        };
        Self { gazetteer: Some(gazetteer), ..Self::default() }
    }

    /// Adds the words and place names of `texts`.
    pub fn add_batch(&mut self, texts: Vec<UserText>) {
        let add_words = || texts.iter().for_each(|text| self.words.add_text(&text.user, &text.normalised));
        let add_names = || {
            self.gazetteer.iter_mut().for_each(|gazetteer| gazetteer.add_place_names(&texts, &mut self.named))
        };
        parallel::join(add_words, add_names);
    }
}

impl Gazetteer {
    fn add_place_names(&mut self, texts: &[UserText], named: &mut PostsByArea) {
        const TEXTS_PER_CHUNK: usize = 128;
        let places = parallel::map(texts.chunks(TEXTS_PER_CHUNK), |texts| {
            let mut finder = self.dictionary.create_finder();
            texts.iter().map(|text| finder.find_toponyms(&text.normalised).places).collect_vec()
        });
        for (text, places) in texts.iter().zip(places.iter().flatten()) {
            let names = self.toponyms.intern_names(places);
            let areas = self.toponyms.compute_area_probabilities(&names, &self.prior);
            if !areas.is_empty() {
                named.add_shares(&text.user, areas);
            }
        }
    }
}
