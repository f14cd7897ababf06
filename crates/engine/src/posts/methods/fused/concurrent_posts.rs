//! Evidence from the areas of other users' labelled posts at about the time of a post.

use std::array::from_fn;

use foldhash::HashMap;
use idokoro_areas::AreaId;
use itertools::Itertools;

use crate::cases::Labels;
use crate::inference::{Prior, SourceDistribution, compute_source_distribution};
use crate::posts::corpus::Corpus;
use crate::posts::post::PostId;

// The spans and weights are round numbers from a fit to half of the Fukui survey's users.

/// The number of nearest posts in time that are read on each side. They may vote for any area.
const NEAREST_POST_COUNT: usize = 24;
/// The time gap at which a nearby post has half its weight.
const HALF_WEIGHT_SECONDS: f32 = 240.0;
/// The weight of the prior, as a number of nearby posts.
const PRIOR_POST_COUNT: f32 = 3.0;
const NEAREST_POSTS_WEIGHT: f32 = 0.55;

/// A partition of time into slots.
struct SlotScheme {
    slot_hours: i64,
    /// The number of slots after which they repeat, if they do.
    cycle: Option<i64>,
}

const SLOT_SCHEMES: [SlotScheme; 3] = [
    SlotScheme { slot_hours: 100, cycle: None },
    SlotScheme { slot_hours: 700, cycle: None },
    SlotScheme { slot_hours: 1, cycle: Some(24) },
];
/// The weight of the prior, as a number of authors in a slot.
const PRIOR_AUTHOR_COUNT: f32 = 40.0;
const SLOT_SCHEME_WEIGHT: f32 = 0.45;
/// The number of area classes. Each of the most frequent areas is a class, and all other areas form the last one.
const CLASS_COUNT: usize = 32;

type Counts = [f32; CLASS_COUNT];

/// A labelled post that has a time.
#[derive(Clone, Copy)]
struct TimedLabel {
    seconds: i64,
    author: u32,
    area: AreaId,
}

/// The labelled posts, indexed by time.
pub(super) struct ConcurrentPosts<'a> {
    corpus: &'a Corpus,
    /// The labelled posts, sorted by time.
    timed_labels: Vec<TimedLabel>,
    top_areas: Vec<AreaId>,
    /// The counts under each of `SLOT_SCHEMES`.
    slots: [Slots; SLOT_SCHEMES.len()],
}

/// The number of authors in each area class, for each slot.
struct Slots {
    counts: HashMap<i64, Counts>,
    /// Each class's share over all slots.
    shares: Counts,
}

impl<'a> ConcurrentPosts<'a> {
    /// Indexes the posts of `labels` that have a time.
    pub fn new(corpus: &'a Corpus, labels: &Labels) -> Self {
        let create_timed_label = |&(post, area): &(PostId, AreaId)| {
            Some(TimedLabel {
                seconds: corpus.get_post(post).time?.0,
                author: corpus.get_author_key(post),
                area,
            })
        };
        let mut timed_labels = labels.entries().iter().filter_map(create_timed_label).collect_vec();
        let mut top_areas = labels.rank_areas();
        top_areas.truncate(CLASS_COUNT - 1);
        let mut classes = vec![CLASS_COUNT - 1; labels.counts().len()];
        top_areas.iter().enumerate().for_each(|(class, area)| classes[area.index()] = class);

        let slots = SLOT_SCHEMES.each_ref().map(|scheme| Slots::new(scheme, &timed_labels, &classes));
        timed_labels.sort_by_key(|label| label.seconds);
        Self { corpus, timed_labels, top_areas, slots }
    }

    /// Returns the distribution for `post`. It is empty if the post has no time, or if the concurrent posts are close
    /// to `prior`.
    pub fn compute_distribution(&self, post: PostId, prior: &Prior) -> SourceDistribution {
        let Some(time) = self.corpus.get_post(post).time else { return SourceDistribution::new() };
        let mut class_scores = [0.0; CLASS_COUNT];
        for (scheme, slots) in SLOT_SCHEMES.iter().zip(&self.slots) {
            let lifts = slots.compute_log_lifts(scheme, time.0);
            class_scores = from_fn(|class| class_scores[class] + SLOT_SCHEME_WEIGHT * lifts[class]);
        }
        // Scores are relative to the last class, so that an unlisted area has zero.
        let relative_scores = class_scores.map(|score| score - class_scores[CLASS_COUNT - 1]);
        let mut scores = self.top_areas.iter().copied().zip(relative_scores).collect_vec();

        for (area, posts) in self.weigh_nearest_posts(time.0, self.corpus.get_author_key(post)) {
            let score =
                NEAREST_POSTS_WEIGHT * libm::log1pf(posts / (PRIOR_POST_COUNT * prior.get_share(area)));
            match scores.iter_mut().find(|(other, _)| *other == area) {
                Some((_, sum)) => *sum += score,
                None => scores.push((area, score)),
            }
        }
        compute_source_distribution(
            scores.into_iter().map(|(area, score)| (area, prior.get_share(area), score)),
        )
    }

    /// Returns, by area, the weight of the posts near the time `seconds` that are not by `author`. An author counts
    /// once in an area.
    fn weigh_nearest_posts(&self, seconds: i64, author: u32) -> Vec<(AreaId, f32)> {
        /// Posts at twenty times the half-weight gap or more are ignored.
        const MAX_GAP_SECONDS: u64 = 20 * HALF_WEIGHT_SECONDS as u64;
        let middle = self.timed_labels.partition_point(|label| label.seconds < seconds);
        let window = &self.timed_labels[middle.saturating_sub(NEAREST_POST_COUNT)
            ..self.timed_labels.len().min(middle + NEAREST_POST_COUNT)];
        let others = window.iter().filter(|label| label.author != author);
        let gaps = others.map(|label| (label.area, label.author, label.seconds.abs_diff(seconds)));
        let gaps = gaps.filter(|&(_, _, gap)| gap < MAX_GAP_SECONDS).sorted_unstable();
        gaps.dedup_by(|a, b| (a.0, a.1) == (b.0, b.1))
            .map(|(area, _, gap)| (area, 1.0 / (1.0 + gap as f32 / HALF_WEIGHT_SECONDS)))
            .coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) })
            .collect()
    }
}

impl SlotScheme {
    /// Returns the slot of the time `seconds`, and the elapsed fraction of that slot, from 0 to 1.
    fn find_slot(&self, seconds: i64) -> (i64, f32) {
        let length = self.slot_hours * 3600;
        (seconds.div_euclid(length), seconds.rem_euclid(length) as f32 / length as f32)
    }

    fn wrap_slot(&self, slot: i64) -> i64 {
        self.cycle.map_or(slot, |cycle| slot.rem_euclid(cycle))
    }
}

impl Slots {
    /// Counts the authors in each slot of `scheme`. `classes` has the class of each area.
    fn new(scheme: &SlotScheme, timed_labels: &[TimedLabel], classes: &[usize]) -> Self {
        let slot = |label: &TimedLabel| scheme.wrap_slot(scheme.find_slot(label.seconds).0);
        let present =
            timed_labels.iter().map(|label| (label.author, slot(label), classes[label.area.index()]));
        let (mut counts, mut totals) = (HashMap::<i64, Counts>::default(), [0_u32; CLASS_COUNT]);
        for (_, slot, class) in present.sorted_unstable().dedup() {
            counts.entry(slot).or_default()[class] += 1.0;
            totals[class] += 1;
        }
        let all = totals.iter().sum::<u32>().max(1);
        Self { counts, shares: totals.map(|total| total as f32 / all as f32) }
    }

    /// Returns the log ratio of each class's frequency around the time `seconds` to its overall frequency.
    fn compute_log_lifts(&self, scheme: &SlotScheme, seconds: i64) -> Counts {
        let ((slot, elapsed_fraction), mut counts) = (scheme.find_slot(seconds), [0.0; CLASS_COUNT]);
        for (slot, weight) in [(slot - 1, 1.0 - elapsed_fraction), (slot, 1.0), (slot + 1, elapsed_fraction)]
        {
            if let Some(slot_counts) = self.counts.get(&scheme.wrap_slot(slot)) {
                counts = from_fn(|class| counts[class] + weight * slot_counts[class]);
            }
        }
        let all = PRIOR_AUTHOR_COUNT + counts.iter().sum::<f32>();
        from_fn(|class| match self.shares[class] {
            0.0 => 0.0,
            share => libm::logf((PRIOR_AUTHOR_COUNT + counts[class] / share) / all),
        })
    }
}
