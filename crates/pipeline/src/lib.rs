//! Builds datasets from input files and exports results, for both the web page and the command line.
//!
//! [`preview_file`] shows how one file will be read. [`load_data`] reads all files of a job, and records in an
//! import report whether each row was kept, merged, remapped or rejected. After the engine has run the job,
//! [`prepare_totals`] fits the estimator of totals, and [`export::write_export`] writes any result to a file.
//!
//! ```
//! use idokoro_pipeline::preview_file;
//! use idokoro_schema::{ColumnRole, Input, InputKind, ReadOptions};
//!
//! let file = Input::from_bytes("follows.csv", "target,source\nalice,bob\n");
//! let preview = preview_file(file, InputKind::Edges, &ReadOptions::default())?;
//! assert_eq!(preview.columns[&ColumnRole::Source], 1);
//! # Ok::<(), idokoro_schema::JobError>(())
//! ```

#![warn(missing_docs)]

pub mod export;
mod lessons;
mod load;
mod locate;
mod lookalikes;
mod preview;
mod read;
mod recording;
mod slot_detection;

pub use lessons::LessonLoader;
pub use load::{ImportedData, load_atlas, load_data, load_homes, load_posts};
pub use locate::prepare_totals;
pub use preview::preview_file;
pub use read::files::FileProvider;
pub use read::labelling::{DerivedLabels, Label, label_users};
pub use read::population::Population;
pub use read::synthetic::{DUMP_HEADER, format_dump_rows};
pub use recording::{create_record, verify_recorded_files};
pub use slot_detection::{detect_kinds, detect_slots};
