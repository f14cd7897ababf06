//! Handles a paste anywhere on the Homes or Posts tab in the same way as a file drop.

use std::fmt::Display;

use js_sys::Array;
use leptos::ev::{self, ClipboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, File};

use super::state::Tabs;

pub fn create_pasted_file(text: &str, name: impl Display) -> Option<File> {
    File::new_with_str_sequence(&Array::of1(&text.into()), &format!("pasted-{name}.tsv")).ok()
}

/// Opens pasted cells or files, until the current view is disposed.
pub fn install_paste_listener(tabs: Tabs) {
    let listener = window_event_listener(ev::paste, move |event| {
        let files = extract_clipboard_files(&event, tabs).unwrap_or_default();
        if !files.is_empty() {
            event.prevent_default();
            tabs.open_dropped_files(files);
        }
    });
    on_cleanup(move || listener.remove());
}

fn extract_clipboard_files(event: &ClipboardEvent, tabs: Tabs) -> Option<Vec<File>> {
    const TEXT_INPUT_SELECTOR: &str = "textarea, input[type=text], input[type=search], dialog *";
    let targets_text_input =
        event.target()?.dyn_ref::<Element>().is_some_and(|it| it.matches(TEXT_INPUT_SELECTOR) == Ok(true));
    let data = event.clipboard_data().filter(|_| !targets_text_input)?;
    let text = data.get_data("text/plain").ok()?;
    // A spreadsheet also puts an image of its cells on the clipboard, so text takes priority.
    if is_tabular_text(&text) {
        return Some(vec![create_pasted_file(&text, tabs.allocate_paste_number())?]);
    }
    let files = data.files()?;
    let files = (0..files.length()).filter_map(|index| files.get(index));
    Some(files.filter(|file| !file.type_().starts_with("image/")).collect())
}

/// Returns whether at least two of the first ten lines have a delimiter, so that pasted prose never replaces a file.
fn is_tabular_text(text: &str) -> bool {
    text.lines().take(10).filter(|line| line.contains(['\t', ','])).count() > 1
}
