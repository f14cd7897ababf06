//! Probabilities for labelled cases from models that have not seen their labels.

use idokoro_areas::AreaTable;

use super::{Distribution, Example, Model};
use crate::cases::CaseId;
use crate::progress::{Cancelled, ProgressCounter};

/// Labelled cases, each with its cross-fitted distribution, or `None` if it has no evidence.
pub(crate) type CrossFitted = Vec<(CaseId, Option<Distribution>)>;

/// Scores each half of `examples` with weights that are fitted to the other half.
///
/// The features of an example already exclude the labels of its fold, so no evidence is gathered again.
pub(crate) async fn cross_fit_examples(
    examples: &[Example],
    areas: &AreaTable,
    seed: u64,
    counter: &ProgressCounter<'_>,
) -> Result<CrossFitted, Cancelled> {
    const EXAMPLES_PER_CHUNK: usize = 128;
    let (first, second) = examples.split_at(examples.len() / 2);
    let mut cross_fitted = Vec::with_capacity(examples.len());
    for (scored, training) in [(first, second), (second, first)] {
        let model = Model::fit(training, seed, counter).await?;
        let score = |(): &mut (), example: &Example| {
            let distribution = example.input.as_ref().map(|(features, _)| {
                Distribution::from_outcomes(
                    &features.outcomes,
                    model.weights.run_forward_pass(features).0,
                    areas,
                )
            });
            (example.case, distribution)
        };
        cross_fitted.extend(counter.map_items(scored, EXAMPLES_PER_CHUNK, || (), score).await?);
    }
    Ok(cross_fitted)
}
