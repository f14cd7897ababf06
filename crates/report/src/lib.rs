//! Presents Idokoro's results and errors as tables, charts, maps and messages, in Japanese and English.
//!
//! The page, the command line and the HTML report all display the same [`ReportItem`]s. A [`ReportContext`] builds
//! those of an evaluation, and an [`items::PredictionContext`] those of a prediction. An item renders as SVG, HTML,
//! text, CSV, Markdown or LaTeX, and [`render_html_report`] combines all of them in one file.
//!
//! [`Localize`] gives the display text of a value or an error:
//!
//! ```
//! use idokoro_areas::Lang;
//! use idokoro_engine::{Method, Relation};
//! use idokoro_report::Localize;
//!
//! let variant = Method::MAJORITY_VOTE.with_relation(Relation::Mutual);
//! assert_eq!(variant.localize(Lang::En), "Majority vote / Mutual");
//! assert_eq!(variant.localize(Lang::Ja), "多数決 / 相互");
//! ```

#![warn(missing_docs)]

mod changed_settings;
mod chart;
mod crash;
mod document;
mod figure;
mod i18n;
pub mod items;
mod latex;
pub mod lessons;
pub mod map;
pub mod number;
pub mod sample;
mod score_table;
mod svg;
mod table;

pub use changed_settings::{ChangedSettings, format_level};
pub use chart::Chart;
pub use crash::{Crash, CrashCause};
pub use document::render_html_report;
pub use figure::FigureOptions;
pub use i18n::{
    Control, Describe, Localize, ParentTerm, format_reason_with_remedy, summarize_import,
    summarize_population,
};
pub use items::{ItemBody, MethodsSection, ReportContext, ReportItem, Section};
pub use score_table::{Score, ScoreRow, ScoreTable, format_training_warnings};
pub use table::{RawCell, Table, TableFormat, get_significance_stars};
