//! The paper's baseline: LIBSVM's classifier, one against one, with an RBF kernel on the tf-idf vectors.

use foldhash::HashMap;
use itertools::Itertools;
use libsvm_rs::predict::predict;
use libsvm_rs::train::svm_train;
use libsvm_rs::{SvmNode, SvmParameter, SvmProblem};

use super::tuning::tune_parameters;
use crate::cases::{Cases, Labels};
use crate::estimate::{Abstention, Estimate};
use crate::posts::corpus::Corpus;
use crate::posts::data::PostData;
use crate::posts::names::Vector;
use crate::posts::parameters::{Parameter, ParameterValues};
use crate::posts::post::PostId;
use crate::posts::training::{PostReasoning, Training};
use crate::progress::{Cancelled, ProgressCounter};
use crate::study::{Estimator, Method, MethodInfo, Predictions, Request};

impl Method {
    /// A classifier on the place names. Its training time is quadratic in the labels, and it cannot be interrupted.
    pub const SVM: Self = Self(&MethodInfo {
        revision: 2,
        max_label_count: Some(2000),
        ..MethodInfo::new("svm", "SVM", "SVM")
    });
}

const PARAMETERS: &[Parameter] = &[Parameter::Gamma, Parameter::C];

pub(super) struct Svm(ParameterValues);

impl Estimator<PostData> for Svm {
    const METHOD: Method = Method::SVM;

    async fn fit(training: &Training, request: Request<'_>) -> Result<Self, Cancelled> {
        let estimate = async |values, labels: &Labels, posts: &[PostId]| {
            predict_areas(&training.corpus, labels, values, posts, &request.counter.to_uncounted()).await
        };
        tune_parameters(training, request, PARAMETERS, estimate).await.map(Self)
    }

    async fn predict(&self, training: &Training, request: Request<'_>) -> Result<Predictions, Cancelled> {
        let Training { corpus, labels, .. } = training;
        let estimates =
            predict_areas(corpus, labels, self.0, request.targets, &request.counter.to_uncounted()).await?;
        Ok(Predictions { settings: self.0.to_named_values(PARAMETERS), ..estimates.into() })
    }

    async fn explain_case(
        &self,
        _: &Training,
        _: Request<'_>,
        _: PostId,
        _: Estimate,
    ) -> Result<PostReasoning, Cancelled> {
        Ok(PostReasoning::default())
    }
}

fn to_svm_nodes(vector: &Vector) -> Vec<SvmNode> {
    vector.iter().map(|&(term, value)| SvmNode { index: term as i32 + 1, value }).collect()
}

async fn predict_areas(
    corpus: &Corpus,
    labels: &Labels,
    values: ParameterValues,
    targets: &[PostId],
    counter: &ProgressCounter<'_>,
) -> Result<Vec<Estimate>, Cancelled> {
    const VECTORS_PER_CHUNK: usize = 8;
    let (vectors, areas) = (&corpus.names.vectors, labels.rank_areas());
    if areas.len() < 2 {
        return Ok(vec![labels.find_modal_area().ok_or(Abstention::NoTrainingLabels); targets.len()]);
    }
    // LIBSVM gives a tied vote to the class that occurs first.
    let classes = labels
        .entries()
        .iter()
        .filter_map(|&(post, area)| Some((areas.iter().position(|&other| other == area)?, post)));
    let (classes, instances) =
        classes.sorted().map(|(class, post)| (class as f64, to_svm_nodes(&vectors[post.index()]))).unzip();
    libsvm_rs::set_quiet(true);
    let model = svm_train(
        &SvmProblem { labels: classes, instances },
        &SvmParameter {
            gamma: values.get(Parameter::Gamma),
            c: values.get(Parameter::C),
            ..SvmParameter::default()
        },
    );

    // The model cannot distinguish names that no labelled post has, so most targets share their prediction with many
    // others.
    let mut is_known = vec![false; corpus.names.terms.len()];
    labels
        .iter_labelled()
        .flat_map(|post| &vectors[post.index()])
        .for_each(|&(term, _)| is_known[term as usize] = true);
    let get_cache_key = |post: PostId| {
        let known = vectors[post.index()].iter().filter(|&&(term, _)| is_known[term as usize]);
        (corpus.has_place_name(post), known.map(|&(term, weight)| (term, weight.to_bits())).collect_vec())
    };
    let distinct_posts = targets.iter().copied().unique_by(|&post| get_cache_key(post)).collect_vec();
    let predict_post = |(): &mut (), &post: &PostId| {
        (get_cache_key(post), areas[predict(&model, &to_svm_nodes(&vectors[post.index()])) as usize])
    };
    let predictions: HashMap<_, _> = counter
        .map_items(&distinct_posts, VECTORS_PER_CHUNK, || (), predict_post)
        .await?
        .into_iter()
        .collect();
    Ok(targets.iter().map(|&post| Ok(predictions[&get_cache_key(post)])).collect())
}
