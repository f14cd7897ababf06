//! Runs label propagation for a fixed number of iterations, to visualise it on a small corpus.

use std::sync::Arc;

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::data::PostData;
use super::methods::label_propagation::LabelPropagation;
use super::post::PostId;
use crate::progress::{Cancelled, ProgressCounter, ProgressSink, Stage};
use crate::study::{ExperimentConfig, Split, TaskData};

/// A state of the iteration F ← (1 − μ) Y + μ D^(−1/2) W D^(−1/2) F, whose limit the solver finds faster.
#[derive(Debug)]
pub struct PropagationSnapshot {
    /// Each link once, with its weight in W.
    pub links: Vec<(PostId, PostId, f64)>,
    /// The areas that have a label.
    pub areas: Vec<AreaId>,
    /// The scores, indexed by post and then in the order of `areas`.
    pub scores: Vec<Vec<f64>>,
}

impl PropagationSnapshot {
    /// Returns the scores after `iteration_count` iterations, with all labels and no tuning.
    ///
    /// `alpha` is the weight of a time link. The result takes O(posts × areas) memory.
    pub async fn run_iterations(
        iteration_count: usize,
        data: &PostData,
        study: &ExperimentConfig,
        alpha: f64,
        sink: &impl ProgressSink,
    ) -> Result<Self, Cancelled> {
        let training = data.build_training(&Split::from_unlabelled(Vec::new()), &Arc::default());
        let method = LabelPropagation::<true>::create_untuned(
            &training,
            study,
            alpha,
            &ProgressCounter::new(sink, Stage::Estimating, 1),
        )
        .await?;
        let (corpus, graph, areas) = (&data.corpus, method.build_graph(&training), data.labels.rank_areas());
        let mu = method.get_lambda() / (1.0 + method.get_lambda());
        let next = |scores: Vec<Vec<f64>>| {
            let score = |post: PostId, (lane, &area): (usize, &AreaId)| {
                let from_links = graph.rows[post.index()]
                    .iter()
                    .map(|&(other, weight)| f64::from(weight) * scores[other.index()][lane]);
                (1.0 - mu) * f64::from(data.labels.get(post) == Some(area)) + mu * from_links.sum::<f64>()
            };
            corpus
                .iter_ids()
                .map(|post| areas.iter().enumerate().map(|lane| score(post, lane)).collect())
                .collect()
        };
        let scores =
            (0..=iteration_count).fold(vec![vec![0.0; areas.len()]; graph.len()], |scores, _| next(scores));
        let links = corpus.iter_ids().flat_map(|post| {
            graph.rows[post.index()].iter().map(move |&(other, weight)| (post, other, weight))
        });
        let links = links.filter(|(post, other, _)| post < other).map(|(post, other, weight)| {
            (
                post,
                other,
                f64::from(weight) * graph.root_degrees[post.index()] * graph.root_degrees[other.index()],
            )
        });
        Ok(Self { links: links.collect_vec(), areas, scores })
    }
}
