//! Text input fields. A field either displays the current setting or is marked as invalid.

use idokoro_engine::setting::{ParseSettingError, SettingValue};
use idokoro_report::Localize;
use leptos::html::Input;
use leptos::prelude::*;

use super::controls::ControlValue;
use super::state::{FieldErrors, Site};

/// A field for a number.
#[component]
pub fn NumberField<T: ControlValue + SettingValue + ToString>(
    label: Signal<String>,
    value: impl Fn() -> T + Send + Sync + 'static,
    on_change: impl Fn(T) + Send + Sync + 'static,
    #[prop(default = "decimal")] keyboard: &'static str,
) -> impl IntoView {
    let text = Signal::derive(move || value().to_string());
    let on_text = Callback::new(move |input_text: String| T::parse_text(&input_text).map(&on_change));
    view! { <TextField label text on_text keyboard /> }
}

/// A field for any setting that has a text form. Its error is registered with the [`FieldErrors`] in the context.
#[component]
pub fn TextField(
    label: Signal<String>,
    /// The current setting, formatted as text.
    text: Signal<String>,
    /// Parses the entered text and updates the setting, or returns the parse error.
    on_text: Callback<String, Result<(), ParseSettingError>>,
    #[prop(default = "text")] keyboard: &'static str,
) -> impl IntoView {
    let (lang, input) = (Site::from_context().lang, NodeRef::<Input>::new());
    let error = expect_context::<FieldErrors>().add_field(label);
    // The setting that the input represents. It distinguishes an edit here from a change made by a link or a record.
    let displayed_setting = StoredValue::new(text.get_untracked());
    let show_setting = move || {
        if let Some(input) = input.get_untracked() {
            input.set_value(&displayed_setting.read_value());
        }
    };
    Effect::new(move || {
        let setting = text.get();
        if setting != *displayed_setting.read_value() {
            displayed_setting.set_value(setting);
            error.set(None);
            show_setting();
        }
    });
    let on_input = move |event| {
        error.set(on_text.run(event_target_value(&event)).err());
        displayed_setting.set_value(text.get_untracked());
    };
    // When the edit is committed, replace the text with the parsed value.
    let on_change = move |_| {
        if error.read_untracked().is_none() {
            show_setting();
        }
    };
    let message = move || {
        let message = error.get()?.localize(lang.get());
        Some(view! { <p class="field-error" role="alert">{message}</p> })
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type="text"
                node_ref=input
                inputmode=keyboard
                value=text.get_untracked()
                aria-invalid=move || error.read().is_some().to_string()
                on:input=on_input
                on:change=on_change
            />
        </label>
        {message}
    }
}
