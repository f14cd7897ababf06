//! The kNN graph of W = S + αT (Ueda et al., section 3).

use itertools::Itertools;

use super::corpus::Corpus;
use super::neighbours::{Neighbour, Neighbours};
use super::post::PostId;
use crate::parallel;
use crate::ragged::Ragged;

/// The parameters by which links are weighted and selected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LinkParameters {
    /// The width of the RBF kernel S. `None` leaves S out.
    pub gamma: Option<f64>,
    /// The weight α of a time link.
    pub alpha: f64,
    /// The number of top-weighted links that each post keeps. A link stays if either end keeps it.
    pub k: usize,
}

/// The normalised weights D^(−1/2) W D^(−1/2), by rows.
pub(super) struct PostGraph {
    /// The linked posts of each post with the normalised weights, sorted by id.
    pub rows: Ragged<(PostId, f32)>,
    /// The square root of each row's sum in W.
    pub root_degrees: Vec<f64>,
}

impl LinkParameters {
    /// Returns the RBF similarity, or zero for posts that share no name. For unit vectors, ‖x − y‖² is 2 − 2
    /// `cosine`.
    fn compute_similarity(self, cosine: f32) -> f64 {
        match self.gamma {
            Some(_) if cosine >= 1.0 => 1.0,
            Some(gamma) if cosine > 0.0 => libm::exp(-gamma * (2.0 - 2.0 * f64::from(cosine))),
            _ => 0.0,
        }
    }

    /// Returns the `k` links of `post` with the largest weights. Among equal weights, time links come first.
    fn select_top_links(self, corpus: &Corpus, neighbours: &Neighbours, post: PostId) -> Vec<(PostId, f64)> {
        let is_close = |other| {
            corpus.get_time_gap_seconds(post, other).is_some_and(|gap| gap <= neighbours.window_seconds)
        };
        let mut by_time =
            if self.alpha > 0.0 { neighbours.by_time[post.index()].to_vec() } else { Vec::new() };
        if self.gamma.is_none() {
            by_time.sort_by_key(|other| {
                (corpus.get_time_gap_seconds(post, other.post), other.post.0.abs_diff(post.0))
            });
        }
        let by_text = neighbours.by_text[post.index()].iter().filter(|_| self.gamma.is_some());
        let by_text = by_text.filter(|other| by_time.iter().all(|listed| listed.post != other.post));
        let weigh = |other: &Neighbour| {
            (
                other.post,
                self.compute_similarity(other.cosine) + if is_close(other.post) { self.alpha } else { 0.0 },
            )
        };
        let mut links = by_time.iter().chain(by_text).map(weigh).collect_vec();
        links.sort_by(|a, b| b.1.total_cmp(&a.1));
        links.truncate(self.k);
        links
    }
}

impl PostGraph {
    /// Builds the graph in O(posts × k) time, plus the time to sort each row.
    pub fn new(corpus: &Corpus, neighbours: &Neighbours, parameters: LinkParameters) -> Self {
        let posts = corpus.iter_ids().collect_vec();
        let kept = map_posts(&posts, |post| parameters.select_top_links(corpus, neighbours, post));
        let reversed = posts.iter().flat_map(|&post| {
            kept[post.index()].iter().map(move |&(other, weight)| (other.index(), (post, weight)))
        });
        let kept_by_others = Ragged::from_grouped(posts.len(), reversed);
        let weights = map_posts(&posts, |post| {
            let mut row = [&kept[post.index()], &kept_by_others[post.index()]].concat();
            row.sort_by_key(|&(other, _)| other);
            row.dedup_by_key(|&mut (other, _)| other);
            row
        });
        let root_degrees = weights
            .iter_lists()
            .map(|row| row.iter().map(|(_, weight)| weight).sum::<f64>().sqrt())
            .collect_vec();
        let rows = weights.iter_lists().zip(&root_degrees).map(|(row, root_degree)| {
            let root_degrees = &root_degrees;
            row.iter().map(move |&(other, weight)| {
                (other, (weight / (root_degree * root_degrees[other.index()])) as f32)
            })
        });
        Self { rows: rows.collect(), root_degrees }
    }

    /// Returns the number of posts.
    pub fn len(&self) -> usize {
        self.root_degrees.len()
    }
}

fn map_posts<T: Send>(posts: &[PostId], list: impl Fn(PostId) -> Vec<T> + Sync) -> Ragged<T> {
    let mut all = Ragged::default();
    let parts = parallel::map(posts.chunks(4096), |posts| posts.iter().map(|&post| list(post)).collect());
    parts.into_iter().for_each(|part| all.append(part));
    all
}
