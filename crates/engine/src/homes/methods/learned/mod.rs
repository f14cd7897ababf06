//! Predicts a probability for every area from many kinds of evidence, with weights fitted on the training users.

mod diffusion;
mod evidence;
mod profiles;
mod scorer;
mod thinning;
mod words;

use self::diffusion::EvidenceInputs;
use self::evidence::HomeEvidence;
use self::profiles::ProfileTrust;
use self::scorer::Scorer;
use self::thinning::Thinning;
use crate::cases::{CaseId, Labels};
use crate::estimate::Estimate;
use crate::graph::{Relation, UserId};
use crate::homes::candidate_scores::ScoreBreakdown;
use crate::homes::data::Dataset;
use crate::homes::network::Network;
use crate::homes::training::Training;
use crate::inference::{
    CrossFitted, DecisionRule, EXAMPLE_FOLD_COUNT, Evidence, Example, MAX_EXAMPLE_COUNT, Model,
    PredictionConfidence, Votes, cross_fit_examples,
};
use crate::progress::{Cancelled, ProgressCounter};
use crate::study::{DataRequirements, Estimator, Method, MethodInfo, Predictions, Request, Support};

impl Method {
    /// The method that predicts the most probable home with a model fitted to the labels.
    pub const LEARNED: Self = Self(&MethodInfo {
        revision: 3,
        gives_probabilities: true,
        requirements: DataRequirements { unlabelled_users: true, post_places: true },
        score_decimals: 4,
        ..MethodInfo::new("learned", "Learned", "学習モデル")
    });
}

const USERS_PER_CHUNK: usize = 64;

pub(super) struct Learned {
    model: Model,
    /// The cross-fitted distributions of the training users. It is empty in an evaluation.
    cross_fitted: CrossFitted,
    trust: ProfileTrust,
}

impl Estimator<Dataset> for Learned {
    const METHOD: Method = Method::LEARNED;

    async fn fit(training: &Training, request: Request<'_>) -> Result<Self, Cancelled> {
        let (trust, seed) = (ProfileTrust::from_training(training), request.study.seed);
        let sources = build_inputs(training, Request { is_prediction: false, ..request }, trust);
        let geotags = training.geotags_of_labelled.as_deref();
        let thinning = geotags.map(|geotags| Thinning::new(sources.network, sources.labels, geotags, seed));
        let progress = &request.counter.to_uncounted();
        let examples = build_examples(sources, thinning.as_ref(), seed, progress).await?;
        let cross_fitted = match request.is_prediction {
            true => cross_fit_examples(&examples, sources.network.atlas.table(), seed, progress).await?,
            false => Vec::new(),
        };
        Ok(Self { model: Model::fit(&examples, seed, progress).await?, cross_fitted, trust })
    }

    async fn predict(&self, training: &Training, request: Request<'_>) -> Result<Predictions, Cancelled> {
        let Request { targets, is_prediction, counter, .. } = request;
        let evidence =
            HomeEvidence::new(build_inputs(training, request, self.trust), &counter.to_uncounted()).await?;
        let policy = request.study.to_decision_policy();
        let predict_chunk = |users: &[CaseId]| {
            let (mut scorer, mut part) =
                (Scorer::new(&self.model, &evidence, self.trust), Predictions::default());
            for &user in users {
                let (confidence, distribution) =
                    scorer.score_user(user.into(), policy.rule, is_prediction).unzip();
                let estimate = policy.apply_threshold(confidence);
                part.estimates.push(estimate);
                part.confidences.push(confidence);
                if is_prediction {
                    let support = scorer.scores.compute_support(&scorer.build_case(user.into()), estimate);
                    let source =
                        if estimate.is_ok() { scorer.get_source(user.into()) } else { support.source };
                    part.distributions.push(distribution.flatten());
                    part.support.push(Support { source, ..support });
                }
            }
            part
        };
        let mut predictions =
            Predictions { fit: Some(self.model.fit), ..Predictions::with_capacity(targets.len()) };
        counter
            .process_chunks(targets, USERS_PER_CHUNK, predict_chunk, |part| predictions.append(part))
            .await?;
        Ok(Predictions { cross_fitted: self.cross_fitted.clone(), ..predictions })
    }

    async fn explain_case(
        &self,
        training: &Training,
        request: Request<'_>,
        user: CaseId,
        estimate: Estimate,
    ) -> Result<ScoreBreakdown, Cancelled> {
        let evidence =
            HomeEvidence::new(build_inputs(training, request, self.trust), request.counter).await?;
        let (user, policy, mut scorer) = (
            user.into(),
            request.study.to_decision_policy(),
            Scorer::new(&self.model, &evidence, self.trust),
        );
        let confidence = scorer.predict(user, policy.rule);
        let gather = |votes: &mut Votes| evidence.collect_votes(user, None, votes);
        let influences = confidence
            .map(|prediction| self.model.compute_influences(&evidence.prior, prediction.area, gather));
        let breakdown = scorer.scores.to_breakdown(&scorer.build_case(user), estimate);
        let influences = influences.unwrap_or_default();
        let word_based =
            confidence.filter(|_| influences.iter().any(|influence| influence.evidence == Evidence::Words));
        let words = word_based
            .map(|confidence| evidence.words.find_top_words(user, confidence.area))
            .unwrap_or_default();
        Ok(ScoreBreakdown { confidence, influences, words, ..breakdown })
    }
}

fn build_inputs<'a>(training: &'a Training, request: Request<'a>, trust: ProfileTrust) -> EvidenceInputs<'a> {
    let (Training { network, labels, .. }, excluded_evidence) = (training, &request.study.without);
    let may_leak_labels = trust == ProfileTrust::SourceOfLabels && !request.is_prediction;
    let reads_profiles = !may_leak_labels && !excluded_evidence.contains(&Evidence::Profile);
    EvidenceInputs { network, labels, relation: request.get_relation(), excluded_evidence, reads_profiles }
}

/// Predicts the home of each user in each of `groups`, using only the labels outside that group.
///
/// All groups share one model, which is fitted without the first group.
pub(crate) async fn predict_by_group(
    network: &Network,
    labels: &Labels,
    groups: &[Vec<UserId>],
    seed: u64,
    progress: &ProgressCounter<'_>,
) -> Result<Vec<Vec<Option<PredictionConfidence>>>, Cancelled> {
    let (mut model, mut confidences) = (None, Vec::new());
    for group in groups {
        let other_labels = labels.exclude_cases(group.iter().map(|&user| user.into()));
        let sources = EvidenceInputs {
            network,
            labels: &other_labels,
            relation: Relation::Linked,
            excluded_evidence: &[],
            reads_profiles: false,
        };
        let model = match &model {
            Some(model) => model,
            None => {
                let examples = build_examples(sources, None, seed, progress).await?;
                model.insert(Model::fit(&examples, seed, progress).await?)
            }
        };
        let evidence = HomeEvidence::new(sources, progress).await?;
        let scorer = || Scorer::new(model, &evidence, ProfileTrust::Low);
        confidences.push(
            progress
                .map_items(group, USERS_PER_CHUNK, scorer, |scorer, &user| {
                    scorer.predict(user, DecisionRule::Area)
                })
                .await?,
        );
    }
    Ok(confidences)
}

/// Builds training examples, hiding one group of labels at a time so that no label leaks into its own features.
async fn build_examples(
    sources: EvidenceInputs<'_>,
    thinning: Option<&Thinning<'_>>,
    seed: u64,
    progress: &ProgressCounter<'_>,
) -> Result<Vec<Example>, Cancelled> {
    let EvidenceInputs { network, labels, .. } = sources;
    let mut shuffled = labels.entries().to_vec();
    shuffled.sort_by_cached_key(|&(user, _)| network.users.hash_user(user.into(), seed));
    let group_size = shuffled.len().div_ceil(EXAMPLE_FOLD_COUNT).max(1);
    shuffled.truncate(MAX_EXAMPLE_COUNT);

    let mut examples = Vec::new();
    for group in shuffled.chunks(group_size) {
        let other_labels = labels.exclude_cases(group.iter().map(|&(user, _)| user));
        let evidence =
            HomeEvidence::new(EvidenceInputs { labels: &other_labels, ..sources }, progress).await?;
        let gather = |user: CaseId, votes: &mut Votes| evidence.collect_votes(user.into(), thinning, votes);
        examples.extend(Example::build_all(group, &evidence.prior, gather, progress).await?);
    }
    Ok(examples)
}
