//! Generates timelines with bursts of posts from home, work, nearby outings and trips of a few days.

use idokoro_areas::{AreaId, AreaTable, Atlas, Distances, Formula};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::network::{Network, compute_population_weights};
use super::phrases::{FILLER_SENTENCES, LOCAL_SUFFIXES, REMOTE_SUFFIXES, sample_phrase};
use super::weighted_sampler::WeightedSampler;
use crate::posts::UnixSeconds;
use crate::progress::{Cancelled, ProgressCounter, ProgressSink, Stage};
use crate::setting::{OutOfRangeError, SettingMetadata, Settings};

crate::settings! {
    /// The settings of synthetic posts. The default has the size of the data of Ueda et al.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct PostSettings {
        /// How many posts there are; the paper has 130705
        posts: u32 = 130_705 => SettingMetadata::new("posts", "Posts", "投稿数").with_range(10.0, 5_000_000.0);
        /// How many of the users post; by default one for each 185 posts
        authors: u32 = 707 => SettingMetadata::new("authors", "Authors", "投稿者数");
        /// The share of posts that name a place
        named: f64 = 0.25 => SettingMetadata::new("named", "Share that names a place", "地名を含む割合").with_range(0.0, 1.0);
        /// The share of posts that have a geotag
        geotagged: f64 = 1.0 => SettingMetadata::new("geotagged", "Share geotagged", "位置情報付きの割合").with_range(0.0, 1.0);
    }
}

impl PostSettings {
    /// Returns the settings of the sample posts that the page shows initially.
    pub fn new_sample() -> Self {
        Self { posts: 6000, authors: 100, geotagged: 0.85, ..Self::default() }
    }

    /// Returns an error if a setting is out of range. `authors` must not exceed `user_count` or `posts`.
    pub fn validate_values(&self, user_count: u32) -> Result<(), OutOfRangeError> {
        self.validate_ranges()?;
        OutOfRangeError::validate_range(
            "authors",
            self.authors.into(),
            1.0,
            user_count.min(self.posts).into(),
        )
    }
}

/// A generated post.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntheticPost<'a> {
    /// The author's user id.
    pub author: &'a str,
    /// The time at which the post was sent.
    pub time: UnixSeconds,
    /// The text of the post.
    pub text: String,
    /// The area from which the post was sent, in the built-in Japan atlas.
    pub area: AreaId,
    /// Whether `area` is available as a label.
    pub is_geotagged: bool,
}

/// Generates posts by the users of `network`, in chronological order. `settings` must pass
/// [`PostSettings::validate_values`].
pub async fn generate_posts<'a>(
    network: &'a Network,
    settings: &PostSettings,
    seed: u64,
    sink: &impl ProgressSink,
) -> Result<Vec<SyntheticPost<'a>>, Cancelled> {
    let atlas = Atlas::get_japan();
    let distances = Distances::new(atlas.table(), Formula::Hubeny);
    let population = compute_population_weights(&distances).collect_vec();
    let area_sampler = WeightedSampler::new(population.iter().copied()).expect("Japan has towns");
    let mut generator = TimelineGenerator {
        settings: *settings,
        areas: atlas.table(),
        area_sampler,
        rng: ChaCha8Rng::seed_from_u64(!seed),
    };

    let (post_count, authors) = (u64::from(settings.posts), u64::from(settings.authors));
    let (mut posts, progress) = (Vec::new(), ProgressCounter::new(sink, Stage::Generating, post_count));
    for author in 0..authors {
        // Authors are evenly spaced among the users, so they are labelled at the same rate as other users.
        let user = (author * network.ids.len() as u64 / authors) as usize;
        let (home, count) = (
            network.true_homes[user],
            (post_count * (author + 1) / authors - post_count * author / authors) as usize,
        );
        let nearby = population.iter().map(|&(area, weight)| {
            (area, weight * libm::pow(distances.get_distance(home, area).to_km() + 8.0, -4.0))
        });
        let nearby = WeightedSampler::new(nearby).expect("Japan has towns");
        generator.generate_timeline(&network.ids[user], home, &nearby, count, &mut posts);
        progress.advance_by(count).await?;
    }
    posts.sort_by_key(|post| post.time);
    Ok(posts)
}

struct TimelineGenerator<'w> {
    settings: PostSettings,
    areas: &'w AreaTable,
    area_sampler: WeightedSampler<AreaId>,
    rng: ChaCha8Rng,
}

impl TimelineGenerator<'_> {
    fn generate_timeline<'a>(
        &mut self,
        author: &'a str,
        home: AreaId,
        nearby: &WeightedSampler<AreaId>,
        count: usize,
        posts: &mut Vec<SyntheticPost<'a>>,
    ) {
        /// Midnight in Japan on 2 September 2014, when the paper's collection began.
        const START: i64 = 1_409_583_600;
        const SECONDS_PER_HOUR: i64 = 3600;
        let (work, end) = (nearby.sample_item(&mut self.rng), posts.len() + count);
        let (mut now, mut trip, mut trip_ends) = (START, home, START);
        while posts.len() < end {
            now += self.rng.random_range(2 * SECONDS_PER_HOUR..30 * SECONDS_PER_HOUR);
            if now > trip_ends && self.rng.random_bool(0.05) {
                (trip, trip_ends) = (
                    self.area_sampler.sample_item(&mut self.rng),
                    now + self.rng.random_range(SECONDS_PER_HOUR..72 * SECONDS_PER_HOUR),
                );
            }
            let area = match (now - START) / SECONDS_PER_HOUR % 24 {
                _ if now <= trip_ends => trip,
                _ if self.rng.random_bool(0.25) => nearby.sample_item(&mut self.rng),
                9..18 => work,
                _ => home,
            };
            loop {
                let (text, is_geotagged) =
                    (self.generate_text(area), self.rng.random_bool(self.settings.geotagged));
                posts.push(SyntheticPost { author, time: UnixSeconds(now), text, area, is_geotagged });
                now += self.rng.random_range(30..2400);
                if posts.len() == end || self.rng.random_bool(0.35) {
                    break;
                }
            }
        }
    }

    fn generate_text(&mut self, current_area: AreaId) -> String {
        let mut text = String::new();
        if self.rng.random_bool(self.settings.named) {
            match self.rng.random_range(0..20) {
                0..11 => text.extend([
                    self.sample_area_name(current_area).as_str(),
                    self.choose_phrase(&LOCAL_SUFFIXES),
                ]),
                11..13 => text.extend([
                    &self.areas[self.areas[current_area].parent].ja,
                    self.choose_phrase(&LOCAL_SUFFIXES),
                ]),
                13..16 => text.extend(["東京", self.choose_phrase(&REMOTE_SUFFIXES)]),
                choice => {
                    let other = self.area_sampler.sample_item(&mut self.rng);
                    text.extend([
                        self.sample_area_name(other).as_str(),
                        self.choose_phrase(&REMOTE_SUFFIXES),
                    ]);
                    if choice >= 18 {
                        text.extend([
                            self.sample_area_name(current_area).as_str(),
                            self.choose_phrase(&LOCAL_SUFFIXES),
                        ]);
                    }
                }
            }
        }
        for _ in 0..self.rng.random_range(1..4) {
            text.push_str(self.choose_phrase(&FILLER_SENTENCES));
        }
        text
    }

    /// Returns the name of `area`. With probability 0.5, a name of over two characters loses its 市, 区, 町 or 村 suffix.
    fn sample_area_name(&mut self, area: AreaId) -> String {
        let mut name = self.areas[area].name.ja.clone();
        if self.rng.random_bool(0.5) && name.chars().count() > 2 {
            name.pop();
        }
        name
    }

    fn choose_phrase(&mut self, phrases: &[&'static str]) -> &'static str {
        sample_phrase(phrases, &mut self.rng)
    }
}
