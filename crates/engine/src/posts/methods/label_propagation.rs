//! Label propagation over place names and time (Ueda et al.), and over time alone.

use std::sync::Arc;

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::tuning::tune_parameters;
use crate::cases::Labels;
use crate::estimate::Estimate;
use crate::posts::data::PostData;
use crate::posts::graph::{LinkParameters, PostGraph};
use crate::posts::names::compute_cosine;
use crate::posts::neighbours::Neighbours;
use crate::posts::parameters::{Parameter, ParameterValues};
use crate::posts::post::PostId;
use crate::posts::propagation::{Propagation, TOLERANCE};
use crate::posts::training::{PostLink, PostReasoning, Training};
use crate::progress::{Cancelled, ProgressCounter};
use crate::study::{Estimator, ExperimentConfig, Method, MethodInfo, Predictions, Request};

impl Method {
    /// Predicts the area with the highest propagated score, over links by place name and by time.
    pub const LABEL_PROPAGATION: Self = Self(&MethodInfo {
        revision: 2,
        takes_alpha: true,
        ..MethodInfo::new("label-propagation", "Label propagation", "ラベル伝搬")
    });

    /// Label propagation over time links only.
    pub const TIME_ONLY: Self =
        Self(&MethodInfo { revision: 2, ..MethodInfo::new("time-only", "Time only", "時間のみ") });
}

/// Tuning only has to rank the parameter values, so it uses a looser tolerance.
const TUNING_TOLERANCE: f64 = 1e-3;
/// Every α above zero uses the parameters tuned at the paper's best α, so that the results differ by α alone.
const TUNING_ALPHA: f64 = 10.0;

/// The fitted parameters of label propagation. The graph has links by place name if `BY_NAME` is true.
#[derive(Clone)]
pub(in crate::posts) struct LabelPropagation<const BY_NAME: bool> {
    neighbours: Arc<Neighbours>,
    alpha: f64,
    values: ParameterValues,
}

impl<const BY_NAME: bool> Estimator<PostData> for LabelPropagation<BY_NAME> {
    const METHOD: Method = if BY_NAME { Method::LABEL_PROPAGATION } else { Method::TIME_ONLY };

    async fn fit(training: &Training, request: Request<'_>) -> Result<Self, Cancelled> {
        let (alpha, counter) = (request.variant.alpha.unwrap_or(1.0), &request.counter.to_uncounted());
        let untuned = Self::create_untuned(training, request.study, alpha, counter).await?;
        let values = match training.shared_parameters.get() {
            _ if !BY_NAME || alpha == 0.0 => untuned.tune_parameters(training, request).await?,
            Some(&values) => values,
            None => {
                let reference = Self { alpha: TUNING_ALPHA, ..untuned.clone() };
                let values = reference.tune_parameters(training, request).await?;
                *training.shared_parameters.get_or_init(|| values)
            }
        };
        Ok(Self { values, ..untuned })
    }

    async fn predict(&self, training: &Training, request: Request<'_>) -> Result<Predictions, Cancelled> {
        let graph = self.build_graph(training);
        let propagation = Propagation::new(&graph, &training.labels, self.get_lambda(), TOLERANCE);
        let (estimates, convergence) = propagation.predict_areas(request.targets, request.counter).await?;
        Ok(Predictions {
            settings: self.values.to_named_values(Self::PARAMETERS),
            convergence: Some(convergence),
            ..estimates.into()
        })
    }

    async fn explain_case(
        &self,
        training: &Training,
        _: Request<'_>,
        post: PostId,
        estimate: Estimate,
    ) -> Result<PostReasoning, Cancelled> {
        Ok(estimate.map(|area| self.explain_estimate(training, post, area)).unwrap_or_default())
    }
}

impl<const BY_NAME: bool> LabelPropagation<BY_NAME> {
    const PARAMETERS: &[Parameter] = if BY_NAME {
        &[Parameter::Lambda, Parameter::Gamma, Parameter::K]
    } else {
        &[Parameter::Lambda, Parameter::K]
    };

    /// Creates the method with its initial parameter values, searching for neighbours unless `training` has them
    /// cached.
    pub async fn create_untuned(
        training: &Training,
        study: &ExperimentConfig,
        alpha: f64,
        counter: &ProgressCounter<'_>,
    ) -> Result<Self, Cancelled> {
        let neighbours = match training.neighbours.get() {
            Some(found) => found,
            None => {
                let max_neighbour_count =
                    Parameter::K.list_candidates(study).into_iter().fold(0.0, f64::max) as usize;
                let found = Neighbours::search_corpus(
                    &training.corpus,
                    max_neighbour_count,
                    study.window_minutes,
                    study.seed,
                    counter,
                )
                .await?;
                training.neighbours.get_or_init(|| found.into())
            }
        };
        Ok(Self { neighbours: neighbours.clone(), alpha, values: ParameterValues::create_initial(study) })
    }

    /// Returns λ, which controls how far labels spread.
    pub fn get_lambda(&self) -> f64 {
        self.values.get(Parameter::Lambda)
    }

    /// Builds the kNN graph of the posts of `training` with the current parameters.
    pub fn build_graph(&self, training: &Training) -> PostGraph {
        PostGraph::new(&training.corpus, &self.neighbours, self.get_link_parameters())
    }

    fn get_link_parameters(&self) -> LinkParameters {
        let gamma = BY_NAME.then(|| self.values.get(Parameter::Gamma));
        LinkParameters { gamma, alpha: self.alpha, k: self.values.get(Parameter::K) as usize }
    }

    async fn tune_parameters(
        &self,
        training: &Training,
        request: Request<'_>,
    ) -> Result<ParameterValues, Cancelled> {
        let (counter, mut last_graph) = (&request.counter.to_uncounted(), None);
        let estimate = async |values, labels: &Labels, posts: &[PostId]| {
            let candidate = Self { values, ..self.clone() };
            // The graph does not depend on λ, so it can be reused.
            let cached_graph =
                last_graph.take().filter(|(parameters, _)| *parameters == candidate.get_link_parameters());
            let (_, graph) = last_graph.insert(
                cached_graph
                    .unwrap_or_else(|| (candidate.get_link_parameters(), candidate.build_graph(training))),
            );
            counter.advance_by(0).await?;
            let propagation = Propagation::new(graph, labels, candidate.get_lambda(), TUNING_TOLERANCE);
            Ok(propagation.predict_areas(posts, counter).await?.0)
        };
        tune_parameters(training, request, Self::PARAMETERS, estimate).await
    }

    /// Returns the links of `post`, and a path from it to a label of `area`.
    fn explain_estimate(&self, training: &Training, post: PostId, area: AreaId) -> PostReasoning {
        const MAX_LINK_COUNT: usize = 12;
        const MAX_PATH_LENGTH: usize = 48;
        let (Training { corpus, labels, .. }, graph) = (training, self.build_graph(training));
        let (scores, _) =
            Propagation::new(&graph, labels, self.get_lambda(), TOLERANCE).compute_scores::<1>(&[area]);
        let score = |post: PostId| scores[post.index()][0];

        let links_from = |from: PostId| {
            let (row, vectors) = (&graph.rows[from.index()], &corpus.names.vectors);
            let get_contribution = |&(to, weight): &(PostId, f32)| f64::from(weight) * score(to).max(0.0);
            let total = row.iter().map(get_contribution).sum::<f64>().max(f64::MIN_POSITIVE);
            let links = row.iter().map(|end @ &(to, _)| PostLink {
                to,
                shares_a_name: BY_NAME && compute_cosine(&vectors[from.index()], &vectors[to.index()]) > 0.0,
                seconds_apart: corpus
                    .get_time_gap_seconds(from, to)
                    .filter(|&gap| self.alpha > 0.0 && gap <= self.neighbours.window_seconds),
                share: get_contribution(end) / total,
            });
            links.sorted_by(|a, b| b.share.total_cmp(&a.share))
        };
        // Divided by the root of the degree, the score of a post without the label is below that of some neighbour.
        let get_normalised_score = |post: PostId| score(post) / graph.root_degrees[post.index()];
        let has_label = |post: PostId| labels.get(post) == Some(area);
        let (mut path, mut current) = (Vec::new(), post);
        while !has_label(current) && path.len() < MAX_PATH_LENGTH {
            let Some(next_link) = links_from(current).find(|link| {
                get_normalised_score(link.to) > get_normalised_score(current) || has_label(link.to)
            }) else {
                break;
            };
            path.push(next_link);
            current = next_link.to;
        }
        PostReasoning {
            links: links_from(post).take(MAX_LINK_COUNT).collect(),
            path,
            ..PostReasoning::default()
        }
    }
}
