//! The training input of a method for posts, and its explanation of a prediction.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::corpus::Corpus;
use super::data::PostData;
use super::neighbours::Neighbours;
use super::post::PostId;
use crate::cases::Labels;
use crate::estimate::Estimate;
use crate::inference::Influence;
use crate::posts::parameters::ParameterValues;
use crate::study::Split;
use crate::words::InfluentialWord;

/// The corpus with the training labels of one split.
pub(crate) struct Training {
    /// All posts, without labels.
    pub corpus: Arc<Corpus>,
    /// The training labels, which include no target's label.
    pub labels: Labels,
    /// The known homes in the corpus's network, without those of any user who has a hidden geotag.
    pub homes: Option<Labels>,
    /// The cache of each post's candidate links, which all splits share.
    pub neighbours: Arc<OnceLock<Arc<Neighbours>>>,
    /// The tuned parameters of label propagation, which every α above zero shares.
    pub(super) shared_parameters: OnceLock<ParameterValues>,
}

impl Training {
    pub(super) fn new(data: &PostData, split: &Split, neighbours: &Arc<OnceLock<Arc<Neighbours>>>) -> Self {
        let hidden = split.iter_hidden().filter(|&post| data.labels.get(post).is_some());
        let homes = data.homes.as_ref().map(|homes| {
            let nodes = data.corpus.find_author_nodes();
            homes.exclude_cases(
                hidden.filter_map(|post| nodes[data.corpus.get_post(post).author?.index()]).map(Into::into),
            )
        });
        Self {
            corpus: data.corpus.clone(),
            labels: split.select_training_labels(&data.labels),
            homes,
            neighbours: neighbours.clone(),
            shared_parameters: OnceLock::new(),
        }
    }
}

/// The evidence behind a method's prediction for one post. Fields that do not apply to the method are empty.
#[derive(Default)]
pub(crate) struct PostReasoning {
    /// The post's links, in descending order of their contribution to the winning score.
    pub links: Vec<PostLink>,
    /// The strongest chain of links from the post to a label of the estimated region.
    pub path: Vec<PostLink>,
    /// The effect of each kind of evidence, strongest first.
    pub influences: Vec<Influence>,
    /// The post's words that contributed most to the estimate.
    pub words: Vec<InfluentialWord>,
}

impl From<Estimate> for PostReasoning {
    fn from(_: Estimate) -> Self {
        Self::default()
    }
}

/// A link of the graph of posts, directed away from one of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PostLink {
    /// The post at the other end.
    pub to: PostId,
    /// Whether the two posts have a place name in common.
    pub shares_a_name: bool,
    /// The time gap of a time link, or `None` for any other link.
    pub seconds_apart: Option<u64>,
    /// The fraction of the source post's winning score that the link contributes.
    pub share: f64,
}
