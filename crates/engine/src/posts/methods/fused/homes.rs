//! Finds the homes of the authors, from the given labels or from the follow graph.

use std::cmp::Reverse;

use idokoro_areas::AreaId;
use itertools::Itertools;

use crate::cases::Labels;
use crate::graph::UserId;
use crate::homes::methods::learned::predict_by_group;
use crate::posts::training::Training;
use crate::progress::{Cancelled, ProgressCounter};
use crate::ragged::Ragged;

/// The most probable homes of each author, with their probabilities. It is empty without a graph.
pub(super) type Homes = Ragged<(AreaId, f32)>;

/// Estimates the authors' homes. An author's own posts are separate evidence, so each fold of authors is estimated
/// with its labels hidden.
pub(super) async fn estimate_author_homes(
    training: &Training,
    is_prediction: bool,
    seed: u64,
    counter: &ProgressCounter<'_>,
) -> Result<Homes, Cancelled> {
    const FOLD_COUNT: usize = 5;
    let (Some(network), Some(given)) = (&training.corpus.network, &training.homes) else {
        return Ok(Homes::default());
    };
    let nodes = training.corpus.find_author_nodes();
    let modal_areas = find_modal_areas(training, &nodes);

    // As evidence for neighbours, an author without a given home is assigned their most frequent geotag area.
    let mut known = given.by_case().to_vec();
    for &(node, area) in &modal_areas {
        known[node.index()].get_or_insert(area);
    }
    let known = Labels::new(known, given.counts().len());
    let groups = (0..FOLD_COUNT)
        .map(|group| nodes.iter().flatten().copied().skip(group).step_by(FOLD_COUNT).collect())
        .collect_vec();
    let confidences = predict_by_group(network, &known, &groups, seed, counter).await?;

    let mut by_node = vec![Vec::new(); network.users.len()];
    for (node, confidence) in groups.iter().flatten().zip(confidences.into_iter().flatten()) {
        by_node[node.index()]
            .extend(confidence.into_iter().flat_map(|confidence| confidence.top_areas).flatten());
    }
    for &(node, home) in select_usable_homes(given, &modal_areas, is_prediction).entries() {
        by_node[node.index()] = vec![(home, 1.0)];
    }
    Ok(nodes
        .iter()
        .map(|node| node.map(|node| std::mem::take(&mut by_node[node.index()])).unwrap_or_default())
        .collect())
}

/// Returns each author who has a training post, with the most frequent area of those posts. A tie goes to the lower
/// code.
fn find_modal_areas(
    Training { corpus, labels, .. }: &Training,
    nodes: &[Option<UserId>],
) -> Vec<(UserId, AreaId)> {
    let get_node = |post| nodes[corpus.get_post(post).author?.index()];
    let visits = labels.entries().iter().filter_map(|&(post, area)| Some((get_node(post)?, area)));
    let mut counted = visits.sorted().dedup_with_count().collect_vec();
    counted.sort_by_key(|&(posts, (node, area))| (node, Reverse(posts), area));
    counted.into_iter().map(|(_, visit)| visit).dedup_by(|a, b| a.0 == b.0).collect()
}

/// Returns the `given` homes that may be evidence for their own authors' posts.
///
/// A home that was derived from an author's geotags leaks the labels of that author's examples. Homes are assumed to
/// be derived unless most disagree with `modal_areas`. In an evaluation the tested authors have no home, so the
/// examples get none either.
fn select_usable_homes(given: &Labels, modal_areas: &[(UserId, AreaId)], is_prediction: bool) -> Labels {
    let compared = modal_areas.iter().filter(|&&(node, _)| given.get(node).is_some()).count();
    let agreeing = modal_areas.iter().filter(|&&(node, area)| given.get(node) == Some(area)).count();
    if is_prediction && 2 * agreeing < compared {
        return given.clone();
    }
    given.exclude_cases(modal_areas.iter().map(|&(node, _)| node.into()))
}
