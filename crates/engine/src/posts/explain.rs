//! Explains the estimate of one post.

use std::ops::Range;
use std::sync::Arc;

use idokoro_areas::AreaId;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::data::PostData;
use super::post::{PostId, UnixSeconds};
use super::training::PostLink;
use crate::cases::CaseId;
use crate::estimate::Estimate;
use crate::inference::{Influence, PredictionConfidence};
use crate::progress::ProgressCounter;
use crate::study::{ExperimentConfig, Method, SplitPredictions, TaskData, Variant};
use crate::words::InfluentialWord;

/// One post in its author's timeline, with the evidence that one variant used for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PostExplanation {
    /// The variant whose estimate is explained.
    pub variant: Variant,
    /// The explained post.
    pub post: PostView,
    /// The id of the author, or `None` if the post has none.
    pub author: Option<String>,
    /// The author's posts around this one, and this one, in order.
    pub timeline: Vec<PostView>,
    /// The post's links, in descending order of their contribution to the winning score.
    pub links: Vec<LinkedPost>,
    /// The strongest chain of links from the post to a label of the estimated region.
    pub path: Vec<LinkedPost>,
    /// The probabilities of the estimate, or `None` if the method gives none.
    pub confidence: Option<PredictionConfidence>,
    /// The effect of each kind of evidence, strongest first.
    pub influences: Vec<Influence>,
    /// The post's words that contributed most to the estimate, in descending order of weight.
    pub words: Vec<InfluentialWord>,
}

/// A post, with its label and its estimate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PostView {
    /// The index of the post in its corpus.
    pub id: PostId,
    /// The id in the file, or else the row number.
    pub name: String,
    /// The time of the post, or `None` if it is unknown.
    pub time: Option<UnixSeconds>,
    /// The normalised text.
    pub text: String,
    /// The byte ranges of the place names in `text`.
    pub place_names: Vec<Range<usize>>,
    /// The area of the geotag, or `None` for an unlabelled post.
    pub truth: Option<AreaId>,
    /// Whether the method saw its geotag.
    pub is_training: bool,
    /// The estimate, or `None` if the post was not a target.
    pub estimate: Option<Estimate>,
}

/// The post at the other end of a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkedPost {
    /// The linked post.
    pub post: PostView,
    /// The link that leads to `post`.
    pub link: PostLink,
}

impl PostExplanation {
    /// Returns the training label, or else the estimate, of each post in the explanation.
    pub fn iter_areas(&self) -> impl Iterator<Item = AreaId> {
        let linked = self.links.iter().chain(&self.path).map(|linked| &linked.post);
        let posts = [&self.post].into_iter().chain(&self.timeline).chain(linked).unique_by(|post| post.id);
        posts
            .filter_map(|post| post.truth.filter(|_| post.is_training).or(post.estimate.and_then(Result::ok)))
    }

    /// Replaces each id with the result of `name_user` or `name_post`, and removes the times and all text but
    /// place names.
    pub fn pseudonymize(
        mut self,
        name_user: &dyn Fn(&str) -> String,
        name_post: &dyn Fn(&str) -> String,
    ) -> Self {
        let linked = self.links.iter_mut().chain(&mut self.path).map(|linked| &mut linked.post);
        for post in [&mut self.post].into_iter().chain(&mut self.timeline).chain(linked) {
            post.name = name_post(&post.name);
            post.text = post.place_names.drain(..).map(|span| &post.text[span]).join(" ");
            post.time = None;
        }
        Self { author: self.author.as_deref().map(name_user), words: Vec::new(), ..self }
    }
}

impl PostData {
    /// Explains `post`, which is a target of `round`. Returns `None` if `variant` was not run, or on cancellation.
    pub(crate) async fn explain_post(
        &self,
        split_predictions: &SplitPredictions,
        study: &ExperimentConfig,
        variant: Variant,
        post: PostId,
        counter: &ProgressCounter<'_>,
    ) -> Option<PostExplanation> {
        const POSTS_ON_EACH_SIDE: usize = 6;
        let (corpus, predictions) = (&self.corpus, split_predictions.get_predictions(variant)?);
        let training = self.build_training(&split_predictions.split, &Arc::default());
        let reasons =
            split_predictions.explain_case::<Self>(&training, study, variant, post, counter).await?;

        let view = |id: PostId| PostView {
            id,
            name: corpus.get_post(id).name.to_string(),
            time: corpus.get_post(id).time,
            text: corpus.get_post(id).text.to_string(),
            place_names: if variant.method == Method::FUSED {
                corpus.names.toponym_spans[id.index()].to_vec()
            } else {
                corpus.names.mentions[id.index()].iter().map(|mention| mention.span.clone()).collect()
            },
            truth: self.labels.get(id),
            is_training: training.labels.get(id).is_some(),
            estimate: split_predictions.find_target_index(id).map(|index| predictions.estimates[index]),
        };
        let with_posts = |links: Vec<PostLink>| {
            links.into_iter().map(|link| LinkedPost { post: view(link.to), link }).collect()
        };
        let window = post.index().saturating_sub(POSTS_ON_EACH_SIDE)..=post.index() + POSTS_ON_EACH_SIDE;
        let timeline = window.filter(|other| corpus.get_timeline(post).contains(other));
        Some(PostExplanation {
            variant,
            post: view(post),
            author: corpus.get_post(post).author.map(|author| corpus.authors.get_name(author).to_owned()),
            timeline: timeline.map(|other| view(CaseId(other as u32))).collect(),
            links: with_posts(reasons.links),
            path: with_posts(reasons.path),
            confidence: predictions.get_confidence(split_predictions.find_target_index(post)?),
            influences: reasons.influences,
            words: reasons.words,
        })
    }
}
