//! Generates a dump of posts that has mentions, profiles and a few geotags, but no follows and no labels.
//!
//! Users address the accounts that they follow in a synthetic graph, which is not part of the output.

use std::sync::Arc;

use idokoro_areas::{AreaId, Atlas};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::network::Network;
use super::phrases::{FILLER_SENTENCES, LOCAL_SUFFIXES, REMOTE_SUFFIXES, sample_phrase};
use super::profiles::{self, SyntheticProfile};
use crate::posts::UnixSeconds;

/// One in this many of the graph's labelled users geotags their posts.
const USERS_PER_GEOTAGGER: usize = 4;

/// A generated row of a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DumpedPost<'a> {
    /// The author's user id.
    pub author: &'a str,
    /// The author's handle, without the `@`.
    pub handle: String,
    /// The author's profile.
    pub profile: &'a SyntheticProfile,
    /// The time at which the post was sent.
    pub time: UnixSeconds,
    /// The id of the user replied to, if any. Other interactions appear only in `text`.
    pub reply_to: Option<&'a str>,
    /// The text of the post.
    pub text: String,
    /// The geotagged area in the built-in Japan atlas, or `None` if the post has no geotag.
    pub geotag: Option<AreaId>,
}

/// A generator of posts by the users of a synthetic graph, each of whom has a handle and a profile.
#[derive(Debug)]
pub struct Dump<'a> {
    network: &'a Network,
    japan: Arc<Atlas>,
    profiles: Vec<SyntheticProfile>,
    seed: u64,
}

impl<'a> Dump<'a> {
    /// Generates a profile for each user of `network`. `seed` determines the profiles and the posts.
    pub fn new(network: &'a Network, seed: u64) -> Self {
        let (japan, mut rng) = (Atlas::get_japan(), create_rng(seed, 1));
        let homes = &network.true_homes;
        let profile = |&home| {
            profiles::generate_profile(
                japan.table(),
                home,
                homes[sample_index(homes.len(), &mut rng)],
                &mut rng,
            )
        };
        let profiles = homes.iter().map(profile).collect();
        Self { network, japan, profiles, seed }
    }

    /// Returns an infinite sequence of posts in chronological order.
    pub fn generate_posts(&self) -> impl Iterator<Item = DumpedPost<'_>> {
        /// Midnight in Japan on 1 April 2024.
        const START: i64 = 1_711_897_200;
        let (mut rng, mut now) = (create_rng(self.seed, 2), START);
        std::iter::repeat_with(move || {
            now += rng.random_range(1..20);
            self.generate_post(UnixSeconds(now), &mut rng)
        })
    }

    fn generate_post(&self, time: UnixSeconds, rng: &mut ChaCha8Rng) -> DumpedPost<'_> {
        let Network { ids, homes, true_homes, follows } = self.network;
        let follow = follows.get(sample_index(follows.len().max(1), rng)).filter(|_| rng.random_bool(0.45));
        let author = follow.map_or_else(|| sample_index(ids.len(), rng), |&[source, _]| source as usize);
        let is_away = rng.random_bool(0.1);
        let current_area = true_homes[if is_away { sample_index(ids.len(), rng) } else { author }];
        let is_geotagger = homes[author].is_some() && author % USERS_PER_GEOTAGGER == 0;
        let mut post = DumpedPost {
            author: &ids[author],
            handle: format_handle(author),
            profile: &self.profiles[author],
            time,
            reply_to: None,
            text: self.generate_text(current_area, rng),
            geotag: (is_geotagger && rng.random_bool(0.7)).then_some(current_area),
        };
        let Some(target) = follow.map(|&[_, target]| target as usize) else { return post };
        let (name, words) = (format_handle(target), post.text);
        let target_text = self.generate_text(true_homes[target], rng);
        (post.text, post.reply_to, post.geotag) = match rng.random_range(0..20) {
            0..8 => (format!("@{name} {words}"), Some(&*ids[target]), post.geotag),
            // Users do not always preserve the case of a handle.
            8..14 => (format!("{words} @{}", name.to_lowercase()), None, post.geotag),
            14..16 => (format!("{words} QT @{name}: {target_text}"), None, post.geotag),
            _ => (format!("RT @{name}: {target_text}"), None, None),
        };
        post
    }

    fn generate_text(&self, current_area: AreaId, rng: &mut ChaCha8Rng) -> String {
        let (areas, homes) = (self.japan.table(), &self.network.true_homes);
        let opening = match rng.random_range(0..25) {
            0 => format!("{}{}", areas[current_area].name.ja, sample_phrase(&LOCAL_SUFFIXES, rng)),
            1 => format!(
                "{}{}",
                areas[homes[sample_index(homes.len(), rng)]].name.ja,
                sample_phrase(&REMOTE_SUFFIXES, rng)
            ),
            _ => String::new(),
        };
        opening + sample_phrase(&FILLER_SENTENCES, rng)
    }
}

/// Returns the generator for stream `stream_index` of `seed`. The graph uses stream 0 of the same seed.
fn create_rng(seed: u64, stream_index: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(stream_index);
    rng
}

fn format_handle(user: usize) -> String {
    format!("Synth_{user:x}")
}

/// Returns a random index below `count`. It samples 32 bits, so the result is the same on every platform.
fn sample_index(count: usize, rng: &mut ChaCha8Rng) -> usize {
    rng.random_range(0..count as u32) as usize
}
