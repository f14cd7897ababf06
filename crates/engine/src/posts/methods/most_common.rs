//! The baseline that predicts the area with the most labels for every post.

use crate::estimate::{Abstention, Estimate};
use crate::posts::data::PostData;
use crate::posts::post::PostId;
use crate::posts::training::{PostReasoning, Training};
use crate::progress::Cancelled;
use crate::study::{Estimator, Method, Predictions, Request};

pub(super) struct MostCommon(Estimate);

impl Estimator<PostData> for MostCommon {
    const METHOD: Method = Method::MOST_COMMON;

    async fn fit(training: &Training, _: Request<'_>) -> Result<Self, Cancelled> {
        Ok(Self(training.labels.find_modal_area().ok_or(Abstention::NoTrainingLabels)))
    }

    async fn predict(&self, _: &Training, request: Request<'_>) -> Result<Predictions, Cancelled> {
        Ok(vec![self.0; request.targets.len()].into())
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
