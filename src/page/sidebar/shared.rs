//! Parts that several steps of the sidebar use.

use idokoro_report::ChangedSettings;
use leptos::prelude::*;

use crate::page::state::App;

/// Controls that are disabled while a record is open, because the record decides them.
#[component]
pub fn SetByRecord(children: Children) -> impl IntoView {
    let app = App::from_context();
    view! { <fieldset disabled=move || app.record.read().is_some()>{children()}</fieldset> }
}

/// Names the non-default settings of a collapsible section, so that they stay visible while it is closed.
#[component]
pub fn ChangedSettingsNotice(changes: Signal<ChangedSettings>, on_reset: Callback<()>) -> impl IntoView {
    let lang = App::from_context().lang;
    view! {
        <Show when=move || !changes.read().is_empty()>
            <div class="notice warning section-changes" data-testid="section-changes">
                <p>{move || changes.read().format_sentences(lang.get())}</p>
                <button type="button" class="link" on:click=move |_| on_reset.run(())>
                    {t!("Reset", "既定値に戻す")}
                </button>
            </div>
        </Show>
    }
}
