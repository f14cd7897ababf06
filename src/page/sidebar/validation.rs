//! The controls that select the validations for home estimation.

use std::mem::discriminant;

use idokoro_engine::Validation;
use idokoro_report::{Localize, tr};
use itertools::Itertools;
use leptos::prelude::*;

use crate::page::controls::Checkbox;
use crate::page::field::NumberField;
use crate::page::state::App;

#[component]
pub fn Validations() -> impl IntoView {
    let app = App::from_context();
    let has_same_kind =
        move |like| app.study.read().validations.iter().map(discriminant).contains(&discriminant(&like));
    // Keep at most one validation of each kind, in a fixed order.
    let set = move |validation: Validation, is_on: bool| {
        let validations = &mut app.study.write().validations;
        validations.retain(|other| discriminant(other) != discriminant(&validation));
        validations.extend(is_on.then_some(validation));
        validations.sort_by_key(|validation| {
            (*validation != Validation::LeaveOneOut, matches!(validation, Validation::Labelled(_)))
        });
    };
    let switch = move |label: Signal<String>, default: Validation| {
        view! { <Checkbox label value=move || has_same_kind(default) on_change=move |is_on| set(default, is_on) /> }
    };
    let folds =
        Memo::new(move |_| app.study.read().validations.iter().find_map(|selected| selected.fold_count()));
    let labelled_fraction = Memo::new(move |_| {
        app.study.read().validations.iter().find_map(|selected| selected.get_training_fraction())
    });

    view! {
        <div class="checklist">
            {switch(t!("Leave one out", "一個抜き"), Validation::LeaveOneOut)}
            {switch(t!("K-fold", "K分割"), Validation::KFold(10))}
            {switch(t!("A share labelled", "ラベル率を指定"), Validation::Labelled(0.1))}
        </div>
        <Show when=move || folds.get().is_some()>
            <NumberField
                label=t!("Folds", "分割数")
                value=move || folds.get().unwrap_or_default()
                on_change=move |folds| set(Validation::KFold(folds), true)
            />
        </Show>
        <Show when=move || labelled_fraction.get().is_some()>
            <NumberField
                label=t!("Share that trains", "学習に使う割合")
                value=move || labelled_fraction.get().unwrap_or_default()
                on_change=move |share| set(Validation::Labelled(share), true)
            />
        </Show>
    }
}

/// Names the selected methods that leave-one-out cannot test, and the validation used instead, since selecting one
/// changes the validation.
#[component]
pub fn LeaveOneOutNotice() -> impl IntoView {
    let App { lang, study, .. } = App::from_context();
    let is_for_homes = !App::from_context().is_for_posts();
    let sentence = move || {
        let (lang, study) = (lang.get(), study.get());
        let comma = tr!(lang, ", ", "、");
        let inexact = study.methods.iter().filter(|&&method| !study.can_leave_one_out(method));
        let methods = inexact.map(|method| method.localize(lang)).join(&comma);
        let others = study.validations.iter().filter(|&&validation| validation != Validation::LeaveOneOut);
        let others = others.map(|validation| validation.localize(lang)).join(&comma);
        let remedy = match others.is_empty() {
            true => tr!(lang, "Tick “K-fold” under Validation.", "「検証」で「K分割」を選んでください。"),
            false => tr!(lang, "Validation used: {others}.", "{others}で検証します。"),
        };
        (is_for_homes && !methods.is_empty()).then(|| {
            tr!(
                lang,
                "Leave-one-out cannot test {methods}. {remedy}",
                "{methods}は一個抜きでは検証できません。{remedy}"
            )
        })
    };
    view! { <p class="remark" aria-live="polite" data-testid="why-folds">{sentence}</p> }
}
