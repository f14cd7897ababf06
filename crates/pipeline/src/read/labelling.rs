//! Derives labels from geotagged posts: a user's home is the area with the most of their posts.

use idokoro_areas::{AreaId, Atlas};
use idokoro_engine::{ProgressSink, Stage};
use idokoro_schema::{ColumnRole, FileReport, InputConfig, InputKind, JobError, Reason};

use super::geotags::Geotags;
use super::places::has_geotag;
use super::screening::PostFilter;
use crate::read::files::{FileProvider, open_reader};

/// A home label that was derived from a user's geotagged posts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The user's id.
    pub user: String,
    /// The area with the most of the user's geotagged posts.
    pub home: AreaId,
    /// The number of the user's posts whose geotag resolved to an area.
    pub posts: u64,
    /// The number of those posts in `home`.
    pub posts_at_home: u64,
    /// Whether another area had equally many posts. The lower area code wins a tie.
    pub was_tied: bool,
}

/// The labels derived from a posts file, with the import reports.
#[derive(Debug)]
pub struct DerivedLabels {
    /// The labels, sorted by user.
    pub labels: Vec<Label>,
    /// The reports of the bot list, if any, and of the posts file.
    pub files: Vec<FileReport>,
    /// Whether the posts file is marked as synthetic.
    pub is_synthetic: bool,
}

impl DerivedLabels {
    /// Returns the number of labels that were decided by a tie-break.
    pub fn count_ties(&self) -> usize {
        self.labels.iter().filter(|label| label.was_tied).count()
    }
}

/// Derives a home label in `atlas` for each user who has enough geotagged posts. Fails if no user has.
pub async fn label_users(
    setup: &InputConfig,
    atlas: &Atlas,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<DerivedLabels, JobError> {
    let (mut screen, bots_report) = PostFilter::new(setup, files, sink).await?;
    let mut reader = open_reader(setup, InputKind::Posts, files)?;
    reader.require_label_columns()?;
    let mut geotags = Geotags::new(atlas, false);
    let read_future = reader.for_each_row(Stage::ReadingPosts, sink, |fields, _| {
        let user = &*fields.parse_id(ColumnRole::User)?;
        screen.check_for_bot(user, fields)?;
        if !has_geotag(fields) {
            return Err(Reason::NoGeotag.with_value("").into());
        }
        screen.check_for_duplicate(user, fields)?;
        Ok(geotags.add_geotag(user, fields).map(drop)?)
    });
    read_future.await?;

    let labels = geotags.derive_homes(&mut reader, Some(setup.labelling.min_posts), None)?.labels;
    if labels.is_empty() {
        return Err(geotags.build_no_usable_rows_error(&reader));
    }
    let is_synthetic = reader.is_synthetic;
    Ok(DerivedLabels {
        labels,
        files: bots_report.into_iter().chain([reader.finish()]).collect(),
        is_synthetic,
    })
}
