//! Tracks the input fields whose text cannot be parsed.

use idokoro_engine::setting::ParseSettingError;
use leptos::prelude::*;

/// The errors of a group of fields. Any error blocks the action that those fields configure.
#[derive(Clone, Copy, Default)]
pub struct FieldErrors(RwSignal<Vec<FieldEntry>>);

struct FieldEntry {
    label: Signal<String>,
    error: RwSignal<Option<ParseSettingError>>,
}

impl FieldErrors {
    /// Registers the field `label` until its view is disposed, and returns the signal for its error.
    pub fn add_field(self, label: Signal<String>) -> RwSignal<Option<ParseSettingError>> {
        let error = RwSignal::new(None);
        self.0.write().push(FieldEntry { label, error });
        on_cleanup(move || self.0.write().retain(|entry| entry.error != error));
        error
    }

    /// Returns the labels of the fields that have an error.
    pub fn list_invalid_labels(self) -> Vec<String> {
        let entries = self.0.read();
        entries.iter().filter(|entry| entry.error.get().is_some()).map(|entry| entry.label.get()).collect()
    }

    pub fn has_errors(self) -> bool {
        !self.list_invalid_labels().is_empty()
    }
}
