//! Tunes parameters on validation posts, unless the configuration gives their values.

use crate::cases::Labels;
use crate::estimate::Estimate;
use crate::posts::parameters::{Parameter, ParameterValues};
use crate::posts::post::PostId;
use crate::posts::training::Training;
use crate::progress::Cancelled;
use crate::study::{Request, select_holdout};

/// The fraction of the labels that trains. The others validate.
const TRAINING_FRACTION: f64 = 0.7;

/// Returns the values of `parameters` that maximise validation accuracy, by coordinate search.
pub(super) async fn tune_parameters(
    Training { corpus, labels, .. }: &Training,
    Request { study, targets, counter, .. }: Request<'_>,
    parameters: &[Parameter],
    mut estimate: impl AsyncFnMut(ParameterValues, &Labels, &[PostId]) -> Result<Vec<Estimate>, Cancelled>,
) -> Result<ParameterValues, Cancelled> {
    let mut changes = Vec::new();
    for parameter in Parameter::ALL.into_iter().filter(|parameter| parameters.contains(parameter)) {
        let has_no_effect =
            matches!(parameter, Parameter::C | Parameter::Gamma) && corpus.names.terms.is_empty();
        if !has_no_effect {
            changes
                .extend(parameter.list_candidates(study).into_iter().skip(1).map(|value| (parameter, value)));
        }
    }
    let validation = select_holdout(&**corpus, labels, TRAINING_FRACTION, study.split_by, !study.seed);
    let mut best = ParameterValues::create_initial(study);
    if changes.is_empty() || validation.is_empty() {
        return Ok(best);
    }

    let training = labels.exclude_cases(validation.iter().copied());
    let modal_area = training.find_modal_area();
    let mut count_correct = async |values| {
        let estimates = estimate(values, &training, &validation).await?;
        counter.advance_by(targets.len() / (changes.len() + 2)).await?;
        let guesses = estimates.into_iter().map(|estimate| estimate.ok().or(modal_area));
        Ok(guesses.zip(&validation).filter(|&(guess, &post)| guess == labels.get(post)).count())
    };
    let mut max_correct_count = count_correct(best).await?;
    for &(parameter, value) in &changes {
        if !parameter.is_worth_trying(value, best) {
            continue;
        }
        let values = best.with_value(parameter, value);
        let correct_count = count_correct(values).await?;
        if correct_count > max_correct_count {
            (max_correct_count, best) = (correct_count, values);
        }
    }
    Ok(best)
}
