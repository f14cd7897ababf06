//! Prepares a prediction for totals by area, period and flow.

use idokoro_analysis::{Context, LocatedCases};
use idokoro_engine::{Data, Prediction, ProgressSink};
use idokoro_schema::{ImportReport, InputConfig, JobError};

use crate::read::files::FileProvider;
use crate::read::post_rows;

/// Fits the estimator of totals to `prediction`, and rereads the file of posts for the times and places that the
/// loaded data omits.
///
/// If `files` is `None`, nothing is read. Users then have neither times nor places that they visited.
pub async fn prepare_totals(
    prediction: &Prediction,
    setup: &InputConfig,
    import: &ImportReport,
    files: Option<&impl FileProvider>,
    sink: &impl ProgressSink,
) -> Result<LocatedCases, JobError> {
    let atlas = prediction.data.get_atlas();
    let rows = match (&prediction.data, files) {
        (Data::Homes(homes), Some(files)) => {
            post_rows::read_post_rows(setup, atlas, Some(&homes.network.users), files, sink).await?
        }
        // The estimators ignore a date without a time of day, but totals by period can use it.
        (Data::Posts(_), Some(files)) if import.date_only_times > 0 => {
            post_rows::read_post_rows(setup, atlas, None, files, sink).await?
        }
        _ => Vec::new(),
    };
    let context = Context {
        rows: &rows,
        min_geotag_count: setup.labelling.min_posts,
        time_zone: import.get_time_zone(),
        time_zone_name: import.get_time_zone_name(),
    };
    Ok(LocatedCases::new(prediction, context, sink).await?)
}
