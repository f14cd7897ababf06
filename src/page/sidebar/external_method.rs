//! The file slots that add a fixed split and the predictions of external methods to an evaluation.

use idokoro_schema::{InputKind, Record};
use leptos::prelude::*;

use super::file_slot::FileSlot;
use super::shared::SetByRecord;
use crate::page::field::TextField;
use crate::page::state::App;

#[component]
pub fn ExternalMethodSettings() -> impl IntoView {
    let app = App::from_context();
    let is_in_use = move || {
        let is_recorded =
            |record: &Record| record.setup.iter_files().any(|(kind, _)| kind.is_for_evaluation());
        app.files.read().keys().any(|kind| kind.is_for_evaluation())
            || app.record.read().as_deref().is_some_and(is_recorded)
    };
    view! {
        <details open=is_in_use>
            <summary>{t!("Your own method", "独自の手法との比較")}</summary>
            <For each=move || app.list_prediction_slots() key=|&kind| kind let:kind>
                <PredictionFileSlot kind />
            </For>
            <FileSlot
                kind=InputKind::Split
                hint=t!("An id, and train, dev or test", "IDと、train・dev・test の区分")
            />
        </details>
    }
}

#[component]
fn PredictionFileSlot(kind: InputKind) -> impl IntoView {
    let app = App::from_context();
    let name = Signal::derive(move || app.setup.read().compared.get(&kind).cloned().unwrap_or_default());
    let rename = Callback::new(move |name: String| {
        app.setup.write().compared.insert(kind, name.trim().into());
        Ok(())
    });
    view! {
        <FileSlot
            kind
            hint=t!(
                "An id, an area or coordinates, and perhaps a probability. They become one more row",
                "IDと、エリアまたは緯度経度、確率（任意）。結果の表に行が加わります"
            )
        />
        <Show when=move || app.files.read().contains_key(&kind)>
            <SetByRecord>
                <div class="long">
                    <TextField label=t!("Name of the method", "手法の名前") text=name on_text=rename />
                </div>
            </SetByRecord>
        </Show>
    }
}
