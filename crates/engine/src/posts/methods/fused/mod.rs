//! The `fused` method: a probability for every area from the gazetteer, words, timelines, the author's home and
//! concurrent posts.

mod concurrent_posts;
mod evidence;
mod homes;
mod screening;
mod words;

use itertools::Itertools;

use self::evidence::PostEvidence;
use self::homes::{Homes, estimate_author_homes};
use self::screening::find_uninformative_evidence;
use crate::cases::Labels;
use crate::estimate::Estimate;
use crate::inference::{
    CrossFitted, EXAMPLE_FOLD_COUNT, Evidence, Example, Features, MAX_EXAMPLE_COUNT, Model, Votes,
    cross_fit_examples,
};
use crate::posts::author_cap::find_excess_posts;
use crate::posts::corpus::Corpus;
use crate::posts::data::PostData;
use crate::posts::post::PostId;
use crate::posts::training::{PostReasoning, Training};
use crate::progress::{Cancelled, ProgressCounter};
use crate::study::{Estimator, Method, MethodInfo, Predictions, Request};

impl Method {
    /// Predicts the most probable area with a model that is fitted to the labels. Its revision also rises with that
    /// of `learned`.
    pub const FUSED: Self = Self(&MethodInfo {
        revision: 4,
        gives_probabilities: true,
        ..MethodInfo::new("fused", "Fused", "統合モデル")
    });
}

const POSTS_PER_CHUNK: usize = 128;

pub(super) struct Fused {
    model: Model,
    /// The cross-fitted distributions of the examples. It is empty in an evaluation.
    cross_fitted: CrossFitted,
    homes: Homes,
    /// The training labels within each author's cap. Only these are evidence for other authors' posts.
    pooled_labels: Labels,
    /// The kinds of evidence that the configuration excludes or that screening found uninformative.
    excluded: Vec<Evidence>,
}

impl Estimator<PostData> for Fused {
    const METHOD: Method = Method::FUSED;

    /// Hides the labels one fold at a time, so that no label leaks into its own features.
    async fn fit(training: &Training, request: Request<'_>) -> Result<Self, Cancelled> {
        let (Training { corpus, labels, .. }, study, counter) =
            (training, request.study, &request.counter.to_uncounted());
        let homes = estimate_author_homes(training, request.is_prediction, study.seed, counter).await?;
        let bags = corpus.get_or_build_words(counter).await?;
        let pooled_labels =
            labels.exclude_cases(find_excess_posts(&corpus.posts, &labels.iter_labelled().collect_vec()));
        let excluded = [
            &study.without[..],
            &find_uninformative_evidence(corpus, bags, &pooled_labels, study.seed, counter).await?,
        ]
        .concat();
        let unseen_fraction = compute_unseen_author_fraction(corpus, &pooled_labels, request.targets);
        let get_fold = |post| {
            let is_author_hidden =
                (corpus.hash_author(post, !study.seed) as f64) < unseen_fraction * u64::MAX as f64;
            let draw = if is_author_hidden {
                corpus.hash_author(post, study.seed)
            } else {
                corpus.hash_copy_group(post, study.seed)
            };
            draw % EXAMPLE_FOLD_COUNT as u64
        };
        let mut examples = Vec::new();
        for fold in 0..EXAMPLE_FOLD_COUNT as u64 {
            let mut hidden =
                labels.entries().iter().copied().filter(|&(post, _)| get_fold(post) == fold).collect_vec();
            let [others, pooled_others] = [labels, &pooled_labels]
                .map(|labels| labels.exclude_cases(hidden.iter().map(|&(post, _)| post)));
            hidden.retain(|&(post, _)| pooled_labels.get(post).is_some());
            hidden.sort_by_cached_key(|&(post, _)| corpus.hash_post(post, !study.seed));
            hidden.truncate(MAX_EXAMPLE_COUNT / EXAMPLE_FOLD_COUNT);
            let evidence = PostEvidence::new(corpus, bags, &others, &pooled_others, &homes, &excluded);
            let collect_votes = |post, votes: &mut Votes| evidence.collect_votes(post, votes);
            examples.extend(Example::build_all(&hidden, &evidence.prior, collect_votes, counter).await?);
        }
        let cross_fitted = match request.is_prediction {
            true => cross_fit_examples(&examples, corpus.atlas.table(), study.seed, counter).await?,
            false => Vec::new(),
        };
        Ok(Self {
            model: Model::fit(&examples, study.seed, counter).await?,
            cross_fitted,
            homes,
            pooled_labels,
            excluded,
        })
    }

    async fn predict(&self, training: &Training, request: Request<'_>) -> Result<Predictions, Cancelled> {
        let Request { study, targets, is_prediction, counter, .. } = request;
        let evidence = self.build_evidence(training, counter).await?;
        let predict_chunk = |posts: &[PostId]| {
            let (mut votes, mut features) = (Votes::new(training.labels.counts().len()), Features::default());
            let mut part = Predictions::default();
            for &post in posts {
                evidence.collect_votes(post, &mut votes);
                let posterior = (!votes.is_empty())
                    .then(|| self.model.compute_posterior(&votes, &evidence.prior, &mut features));
                let confidence = posterior.as_ref().map(|forecast| forecast.compute_confidence(study.aim));
                part.estimates.push(study.to_decision_policy().apply_threshold(confidence));
                part.confidences.push(confidence);
                if is_prediction {
                    part.distributions.push(posterior.map(|forecast| forecast.to_distribution()));
                }
            }
            part
        };
        let mut predictions =
            Predictions { fit: Some(self.model.fit), ..Predictions::with_capacity(targets.len()) };
        counter
            .process_chunks(targets, POSTS_PER_CHUNK, predict_chunk, |part| predictions.append(part))
            .await?;
        Ok(Predictions { cross_fitted: self.cross_fitted.clone(), ..predictions })
    }

    async fn explain_case(
        &self,
        training: &Training,
        request: Request<'_>,
        post: PostId,
        _: Estimate,
    ) -> Result<PostReasoning, Cancelled> {
        let evidence = self.build_evidence(training, request.counter).await?;
        let mut votes = Votes::new(training.labels.counts().len());
        evidence.collect_votes(post, &mut votes);
        let area = self
            .model
            .compute_posterior(&votes, &evidence.prior, &mut Features::default())
            .compute_confidence(request.study.aim)
            .area;
        let influences =
            self.model.compute_influences(&evidence.prior, area, |votes| evidence.collect_votes(post, votes));
        let has_words = votes.iter_kinds().contains(&Evidence::Words);
        let words = if has_words { evidence.words.find_top_words(post, area) } else { Vec::new() };
        Ok(PostReasoning { influences, words, ..PostReasoning::default() })
    }
}

impl Fused {
    async fn build_evidence<'a>(
        &'a self,
        training: &'a Training,
        counter: &ProgressCounter<'_>,
    ) -> Result<PostEvidence<'a>, Cancelled> {
        let Training { corpus, labels, .. } = training;
        Ok(PostEvidence::new(
            corpus,
            corpus.get_or_build_words(counter).await?,
            labels,
            &self.pooled_labels,
            &self.homes,
            &self.excluded,
        ))
    }
}

/// Returns the fraction of authors to hide entirely, so that examples lack a labelled post by their author as often
/// as `targets` do.
fn compute_unseen_author_fraction(corpus: &Corpus, labels: &Labels, targets: &[PostId]) -> f64 {
    let originals =
        labels.iter_labelled().map(|post| corpus.get_post(post)).dedup_by(|a, b| a.copy_key == b.copy_key);
    let labelled = originals.filter_map(|post| post.author).counts();
    let count_author_labels = |post: PostId| {
        corpus.get_post(post).author.and_then(|author| labelled.get(&author).copied()).unwrap_or(0)
    };
    let excess = find_excess_posts(&corpus.posts, &targets.iter().copied().sorted().collect_vec());
    let count_unseen =
        |posts: &[PostId]| posts.iter().filter(|&&post| count_author_labels(post) == 0).count();
    let target_fraction =
        (count_unseen(targets) - count_unseen(&excess)) as f64 / (targets.len() - excess.len()).max(1) as f64;
    let baseline_fraction = labels.iter_labelled().filter(|&post| count_author_labels(post) <= 1).count()
        as f64
        / (labels.entries().len() + 1) as f64;
    (target_fraction - baseline_fraction) / (1.0 - baseline_fraction)
}
