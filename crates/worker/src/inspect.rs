//! Checks a file before the page puts it in a slot.

use idokoro_pipeline::{Population, detect_slots, load_atlas, preview_file};
use idokoro_protocol::{FileHandles, Inspection, InspectionTarget};
use idokoro_schema::{InputKind, JobError, Preview, ReadOptions, Record, Slot};

use super::blobs::{self, AttachedFiles};
use super::sink::CallSink;

/// Inspects the first file of `handles`.
pub async fn inspect_file(
    target: InspectionTarget,
    handles: FileHandles,
    sink: &CallSink,
) -> Result<Inspection, JobError> {
    let file = handles.values().next().ok_or(JobError::MissingFile(InputKind::Edges))?.clone();
    let open = || blobs::open_file(&file);
    Ok(match target {
        InspectionTarget::Data(kind, choice) => Inspection::Data(preview_file(open(), kind, &choice)?.into()),
        InspectionTarget::Population(setup) => {
            let (atlas, _) = load_atlas(&setup, &AttachedFiles::new(handles), sink).await?;
            Population::from_input(open(), &atlas)?;
            Inspection::Population
        }
        InspectionTarget::Unknown if !Record::is_record(open()) => {
            let tables = detect_slots(open)?;
            let has_anonymous_posts = tables.contains(&vec![Slot::Data(InputKind::Posts)])
                && preview_file(open(), InputKind::Posts, &ReadOptions::default())
                    .as_ref()
                    .is_ok_and(Preview::lacks_users);
            Inspection::Dropped { tables, has_anonymous_posts }
        }
        InspectionTarget::Unknown | InspectionTarget::Record => {
            Inspection::Record(Record::from_input(open())?.into())
        }
    })
}
