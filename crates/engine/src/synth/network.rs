//! Generates synthetic follow graphs.
//!
//! Each user gets a home, sampled in proportion to how built-up each area is, and a heavy-tailed activity level.
//! Users create ties in proportion to their activity: to a celebrity, to a nearby user, or to any user.

use foldhash::HashSet;
use idokoro_areas::{AreaId, Atlas, Distances, Formula, japan};
use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::weighted_sampler::WeightedSampler;
use crate::homes::DatasetBuilder;
use crate::progress::{Cancelled, ProgressCounter, ProgressSink, Stage};
use crate::setting::{OutOfRangeError, SettingMetadata, Settings as _};

crate::settings! {
    /// The settings of a synthetic graph. The default is shaped like Table 1(b) of Hironaka et al. (2017).
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    pub struct Settings {
        /// How many users there are
        users: u32 = 472_350 => SettingMetadata::new("users", "Users", "ユーザー数").with_range(10.0, 20_000_000.0);
        /// Follows per user, on average
        follows: f64 = 17.28 => SettingMetadata::new("follows", "Follows per user", "1人あたりのフォロー数");
        /// The share of ordinary ties that are made nearby
        locality: f64 = 0.66 => SettingMetadata::new("locality", "Locality", "近くの相手の割合").with_range(0.0, 1.0);
        /// The share of ties that go to a celebrity, who never follows back
        celebrities: f64 = 0.08 => SettingMetadata::new("celebrities", "Celebrities", "有名人へのフォローの割合").with_range(0.0, 1.0);
        /// The share of ordinary ties that are mutual
        reciprocity: f64 = 0.67 => SettingMetadata::new("reciprocity", "Reciprocity", "相互フォローの割合").with_range(0.0, 1.0);
        /// The share of users who have a label
        labelled: f64 = 1.0
            => SettingMetadata::new("labelled", "Share labelled", "ラベル付きの割合").with_link_name("labelled-users").with_range(0.001, 1.0);
        /// Decides the graph and the posts
        seed: u64 = 1 => SettingMetadata::new("seed", "Sample seed", "サンプルのシード").with_link_name("sample-seed");
    }
}

impl Settings {
    /// Returns the settings of the sample graph that the page shows initially.
    pub fn new_sample() -> Self {
        Self { users: 12_000, follows: 14.0, labelled: 0.85, ..Self::default() }
    }

    /// Returns an error if a setting is out of range. The limit on `follows` depends on `users`.
    pub fn validate_values(&self) -> Result<(), OutOfRangeError> {
        const MAX_FOLLOW_COUNT: f64 = 200_000_000.0;
        self.validate_ranges()?;
        let users = f64::from(self.users);
        OutOfRangeError::validate_range(
            "follows",
            self.follows,
            0.1,
            (users / 5.0).min(MAX_FOLLOW_COUNT / users).floor(),
        )
    }
}

const USERS_PER_CELEBRITY: u32 = 50;
/// A nearby tie samples an area in proportion to its users' activity / (km + `DISTANCE_OFFSET_KM`)².
const DISTANCE_OFFSET_KM: f64 = 9.0;

/// A generated follow graph. A user is an index into `ids`, `homes` and `true_homes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The id of each user: a number of 9 or 10 digits, as on Twitter.
    pub ids: Vec<String>,
    /// The label of each user, or `None` for an unlabelled user.
    pub homes: Vec<Option<AreaId>>,
    /// The true home of each user, including the unlabelled ones.
    pub true_homes: Vec<AreaId>,
    /// The distinct `[source, target]` edges, in random order.
    pub follows: Vec<[u32; 2]>,
}

impl Network {
    /// Generates a graph from `settings`, and reports progress to `sink`.
    ///
    /// # Panics
    ///
    /// Panics if `settings` fails [`Settings::validate_values`].
    pub async fn generate_graph(settings: &Settings, sink: &impl ProgressSink) -> Result<Self, Cancelled> {
        const FOLLOWS_PER_STEP: usize = 100_000;
        assert_eq!(settings.validate_values(), Ok(()));
        let mut rng = ChaCha8Rng::seed_from_u64(settings.seed);
        let generator = FollowGenerator::new(settings, &mut rng);

        let target_count = (f64::from(settings.users) * settings.follows) as usize;
        let progress = ProgressCounter::new(sink, Stage::Generating, target_count as u64);
        let mut follows = Vec::with_capacity(target_count + 1);
        // Resample to replace duplicates. The retries are bounded because a small town can run out of new pairs.
        for _ in 0..4 {
            while follows.len() < target_count {
                let previous_count = follows.len();
                generator.sample_follows(
                    &mut rng,
                    &mut follows,
                    target_count.min(previous_count + FOLLOWS_PER_STEP),
                );
                progress.advance_by(follows.len() - previous_count).await?;
            }
            follows.sort_unstable_by_key(|&[source, target]| u64::from(source) << 32 | u64::from(target));
            follows.dedup();
            if follows.len() >= target_count - target_count / 200 {
                break;
            }
        }
        follows.shuffle(&mut rng);

        let mut used_ids = HashSet::default();
        let numbers = std::iter::repeat_with(|| rng.random_range(100_000_000..3_000_000_000_u32));
        let ids = numbers
            .filter(|&id| used_ids.insert(id))
            .take(generator.homes.len())
            .map(|id| id.to_string())
            .collect();
        // Users are in random order already, so the first ones are a random sample.
        let labelled = (settings.labelled * f64::from(settings.users)).ceil() as usize;
        let homes = generator.homes.iter().enumerate().map(|(user, &home)| (user < labelled).then_some(home));
        Ok(Self { ids, homes: homes.collect(), true_homes: generator.homes, follows })
    }

    /// Returns the id and home of each labelled user.
    pub fn iter_labels(&self) -> impl Iterator<Item = (&str, AreaId)> {
        self.ids.iter().zip(&self.homes).filter_map(|(id, home)| Some((id.as_str(), (*home)?)))
    }

    /// Returns the source and target id of each follow.
    pub fn iter_edges(&self) -> impl Iterator<Item = [&str; 2]> {
        self.follows.iter().map(|follow| follow.map(|user| self.ids[user as usize].as_str()))
    }

    /// Returns a builder that holds the labels and follows. `atlas` must be the built-in Japan atlas, at any level.
    pub fn to_builder(&self, atlas: &Atlas) -> DatasetBuilder {
        let mut builder = DatasetBuilder::default();
        let labels =
            self.iter_labels().filter_map(|(user, home)| Some((user, atlas.find_containing_area(home)?)));
        labels.for_each(|(user, home)| builder.add_label(user, home));
        self.iter_edges().for_each(|[source, target]| builder.add_follow(source, target));
        builder
    }
}

struct FollowGenerator {
    settings: Settings,
    homes: Vec<AreaId>,
    /// Samples areas in proportion to the total activity of their residents.
    area_sampler: WeightedSampler<AreaId>,
    /// The samplers of each area, or `None` for an uninhabited area.
    area_samplers: Vec<Option<AreaSamplers>>,
    celebrities: WeightedSampler<u32>,
}

struct AreaSamplers {
    residents: WeightedSampler<u32>,
    nearby: WeightedSampler<AreaId>,
}

impl FollowGenerator {
    fn new(settings: &Settings, rng: &mut ChaCha8Rng) -> Self {
        let atlas = Atlas::get_japan();
        let areas = atlas.table();
        let distances = Distances::new(areas, Formula::Hubeny);
        let by_population = WeightedSampler::new(compute_population_weights(&distances));
        let by_population = by_population.expect("Japan has towns");
        let homes = (0..settings.users).map(|_| by_population.sample_item(rng)).collect_vec();

        let mut residents = vec![Vec::new(); areas.len()];
        for (user, home) in (0..).zip(&homes) {
            residents[home.index()].push((user, sample_activity(rng)));
        }
        let activity = residents.iter().map(|users| users.iter().map(|&(_, activity)| activity).sum::<f64>());
        let inhabited = areas.iter_ids().zip(activity).filter(|&(_, activity)| activity > 0.0).collect_vec();

        let locals = |(area, residents): (AreaId, Vec<_>)| {
            let residents = WeightedSampler::new(residents.into_iter())?;
            let offset_distance = |other| distances.get_distance(area, other).to_km() + DISTANCE_OFFSET_KM;
            let nearby = WeightedSampler::new(inhabited.iter().map(|&(other, activity)| {
                (other, activity / (offset_distance(other) * offset_distance(other)))
            }))?;
            Some(AreaSamplers { residents, nearby })
        };
        let weight_by_rank = |rank: u32| (rank, libm::pow(f64::from(rank + 3), -0.8));
        Self {
            settings: *settings,
            area_samplers: areas.iter_ids().zip(residents).map(locals).collect(),
            area_sampler: WeightedSampler::new(inhabited.iter().copied()).expect("there are users"),
            celebrities: WeightedSampler::new(
                (0..settings.users.div_ceil(USERS_PER_CELEBRITY)).map(weight_by_rank),
            )
            .expect("there are users"),
            homes,
        }
    }

    fn get_samplers(&self, area: AreaId) -> &AreaSamplers {
        self.area_samplers[area.index()].as_ref().expect("only inhabited areas are drawn")
    }

    fn sample_follows(&self, rng: &mut ChaCha8Rng, follows: &mut Vec<[u32; 2]>, target_count: usize) {
        let Settings { celebrities, locality, reciprocity, .. } = self.settings;
        while follows.len() < target_count {
            let home = self.get_samplers(self.area_sampler.sample_item(rng));
            let source = home.residents.sample_item(rng);
            let (target, is_mutual) = if rng.random_bool(celebrities) {
                (self.celebrities.sample_item(rng), false)
            } else {
                let areas = if rng.random_bool(locality) { &home.nearby } else { &self.area_sampler };
                (
                    self.get_samplers(areas.sample_item(rng)).residents.sample_item(rng),
                    rng.random_bool(reciprocity),
                )
            };
            if source != target {
                follows.push([source, target]);
                follows.extend(is_mutual.then_some([target, source]));
            }
        }
    }
}

/// Returns a population proxy for each area: its town count times the square root of the town count within 25 km. The
/// project ships no census data.
pub(super) fn compute_population_weights(distances: &Distances) -> impl Iterator<Item = (AreaId, f64)> {
    const REGION_METRES: f32 = 25_000.0;
    let towns = japan::iter_town_counts().map(f64::from).collect_vec();
    (0..towns.len()).map(AreaId::new).map(move |area| {
        let region =
            distances.get_full_row(area).iter().zip(&towns).filter(|&(&metres, _)| metres < REGION_METRES);
        (area, towns[area.index()] * region.map(|(_, towns)| towns).sum::<f64>().sqrt())
    })
}

/// Samples a log-normal with a heavier tail, because the paper's users have a median of 7 neighbours but a standard
/// deviation over 50.
fn sample_activity(rng: &mut ChaCha8Rng) -> f64 {
    let z = sample_standard_normal(rng).min(3.7);
    libm::exp(1.35 * z + 0.7 * (z - 2.0).max(0.0))
}

/// Samples by the Box–Muller transform, using `libm` so that every platform gives the same numbers.
fn sample_standard_normal(rng: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - rng.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * rng.random::<f64>())
}
