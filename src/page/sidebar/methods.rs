//! The controls for the distance decay, the decision rule and the excluded evidence.

use std::mem::discriminant;

use idokoro_engine::setting::SettingValue;
use idokoro_engine::{Decay, DecaySetting, DecisionRule};
use idokoro_report::{Localize, tr};
use idokoro_view::adjust_validation;
use itertools::Itertools;
use leptos::prelude::*;

use crate::page::controls::{Checkbox, Select};
use crate::page::field::{NumberField, TextField};
use crate::page::state::App;

#[component]
pub fn DecayControl(label: Signal<String>) -> impl IntoView {
    let app = App::from_context();
    let decay = move || match app.study.read().decay {
        DecaySetting::Fixed(decay) => Some(decay),
        DecaySetting::Fitted => None,
    };
    let render_coefficient = move |name: &'static str, get_field: fn(&mut Decay) -> &mut f64| {
        let on_change = move |value| {
            if let DecaySetting::Fixed(decay) = &mut app.study.write().decay {
                *get_field(decay) = value;
            }
        };
        view! {
            <NumberField
                label=name.into()
                keyboard="text"
                value=move || *get_field(&mut decay().unwrap_or(Decay::BACKSTROM))
                on_change
            />
        }
    };
    view! {
        <Checkbox
            label
            value=move || decay().is_none()
            on_change=move |fit| {
                app.study.write().decay = if fit {
                    DecaySetting::Fitted
                } else {
                    DecaySetting::Fixed(Decay::BACKSTROM)
                };
                app.study.update(adjust_validation);
            }
        />
        <Show when=move || {
            decay().is_some()
        }>
            {render_coefficient("a", |decay| &mut decay.a)} {render_coefficient("b", |decay| &mut decay.b)}
            {render_coefficient("c", |decay| &mut decay.c)}
        </Show>
    }
}

/// The control for the rule that selects the predicted area, and for its radius if it has one.
#[component]
pub fn DecisionRuleControl(label: Signal<String>) -> impl IntoView {
    let App { lang, study, .. } = App::from_context();
    let (value, on_change) = (move || study.read().aim, move |aim| study.write().aim = aim);
    let radius = move || if let DecisionRule::Within(km) = value() { Some(km) } else { None };
    let options = move || {
        let choices = DecisionRule::CHOICES
            .map(|aim| if discriminant(&aim) == discriminant(&value()) { value() } else { aim });
        choices.map(|aim| (aim, aim.localize(lang.get()))).to_vec()
    };
    let text = Signal::derive(move || radius().unwrap_or_default().to_text());
    let on_text =
        Callback::new(move |km: String| DecisionRule::parse_text(&format!("within:{km}")).map(on_change));
    view! {
        <Select label options value on_change />
        <Show when=move || radius().is_some()>
            <TextField label=t!("Radius (km)", "半径（km）") text on_text keyboard="decimal" />
        </Show>
    }
}

/// Lists the evidence that a link or a record has excluded, which no other control displays.
#[component]
pub fn ExcludedEvidenceNotice() -> impl IntoView {
    let App { lang, study, .. } = App::from_context();
    let excluded = move || study.get().without;
    let sentence = move || {
        let kinds = excluded().iter().map(|kind| kind.localize(lang.get())).join(", ");
        tr!(lang.get(), "Evidence left out: {kinds}", "使わない手がかり：{kinds}")
    };
    view! {
        <Show when=move || !excluded().is_empty()>
            <div class="notice">
                <p>{sentence}</p>
                <button type="button" class="link" on:click=move |_| study.write().without.clear()>
                    {t!("Use all", "すべて使う")}
                </button>
            </div>
        </Show>
    }
}
