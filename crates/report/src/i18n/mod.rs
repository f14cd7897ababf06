//! English and Japanese text for the values and errors of the engine and the readers.

mod benchmark;
mod controls;
mod errors;
mod experiment;
mod formats;
mod hints;
mod import;
mod macros;
mod parent_term;
mod records;
mod setting_errors;
mod terms;

use idokoro_areas::Lang;

pub use self::controls::Control;
pub use self::hints::Describe;
pub(crate) use self::import::describe_data_size;
pub use self::import::{format_reason_with_remedy, summarize_import, summarize_population};
pub use self::parent_term::ParentTerm;

/// A value with display text in English and Japanese.
pub trait Localize {
    /// Returns the display text in `lang`: a name for a term, or a message for an error or a summary.
    fn localize(&self, lang: Lang) -> String;
}
