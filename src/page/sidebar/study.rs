//! The sidebar step for Evaluate, with a control for each experiment setting.

use idokoro_engine::setting::{Setting, SettingGroup};
use idokoro_engine::{ErrorReference, ExperimentConfig, Goal, Job, Relation, SplitBy};
use idokoro_report::{ChangedSettings, Describe};
use idokoro_view::adjust_validation;
use itertools::Itertools;
use leptos::prelude::*;
use strum::VariantArray;

use super::areas::RegionSelect;
use super::declared::{self, create_label};
use super::methods::{DecayControl, DecisionRuleControl, ExcludedEvidenceNotice};
use super::shared::ChangedSettingsNotice;
use super::validation::{LeaveOneOutNotice, Validations};
use crate::page::controls::{ConfidenceSlider, Select, render_checklist};
use crate::page::hints::Hints;
use crate::page::state::App;

fn list_settings() -> impl Iterator<Item = &'static Setting<ExperimentConfig>> {
    Job::new(App::from_context().tab.to_task(), Goal::Evaluate).iter_settings()
}

fn render_group(group: SettingGroup) -> impl IntoView {
    list_settings().filter(|setting| setting.metadata.group == group).map(render_control).collect_view()
}

#[component]
pub fn MethodsStep() -> impl IntoView {
    let app = App::from_context();
    let details = list_settings().map(|setting| setting.metadata.group).dedup().filter_map(|group| {
        let SettingGroup::Detail(heading) = group else { return None };
        Some(view! {
            <h3>{app.localize_reactively(heading)}</h3>
            {render_group(group)}
        })
    });
    let terms = move || {
        let entry = |term: &dyn Describe| (term.localize(app.lang.get()), term.describe_term(app.lang.get()));
        let relations =
            Relation::VARIANTS.iter().filter(|_| !app.is_for_posts()).map(|relation| entry(relation));
        app.tab.to_task().get_methods().iter().map(|method| entry(method)).chain(relations).collect()
    };
    let task = app.tab.to_task();
    let changes = Signal::derive(move || {
        ChangedSettings::from_method_details(&Job { task, goal: Goal::Evaluate, study: app.study.get() })
    });
    let on_reset = Callback::new(move |()| {
        let defaults = Job::new(task, Goal::Evaluate);
        for setting in defaults
            .iter_settings()
            .filter(|setting| matches!(setting.metadata.group, SettingGroup::Detail(_)))
        {
            (setting.parse_value)(&mut app.study.write(), &(setting.format_value)(&defaults.study))
                .expect("a default value is valid");
        }
    });
    view! {
        {app.is_for_posts().then(RegionSelect)}
        {render_group(SettingGroup::Main)}
        <Hints terms=Signal::derive(terms) />
        <details>
            <summary>{t!("Method settings", "手法の設定")}</summary>
            {details.collect_view()}
        </details>
        <ChangedSettingsNotice changes on_reset />
    }
}

#[component]
pub fn ValidationStep() -> impl IntoView {
    let app = App::from_context();
    view! {
        <Show when=move || app.has_fixed_split()>
            <p class="remark" data-testid="fixed-split">
                {t!("The fixed split, under Data, says who trains and who is tested.", "学習用と評価用の区分は「データ」の固定の分割に従います。")}
            </p>
        </Show>
        {render_group(SettingGroup::Validation)}
        {render_group(SettingGroup::Sampling)}
    }
}

/// Renders the specialized control for `setting` if it has one, or else the default control.
fn render_control(setting: &'static Setting<ExperimentConfig>) -> AnyView {
    let app = App::from_context();
    let (study, task, label) = (app.study, app.tab.to_task(), create_label(setting));
    let default_control = move || declared::render_default_control(setting, study, |study| study);
    let unless_fixed = move |control: ViewFn| {
        view! { <Show when=move || !app.has_fixed_split()>{control.run()}</Show> }.into_any()
    };
    match setting.metadata.name {
        "method" => {
            let set = move |methods| {
                study.write().methods = methods;
                study.update(adjust_validation);
            };
            (render_checklist(task.get_methods(), Describe::describe_term, move || study.get().methods, set), unless_fixed(LeaveOneOutNotice.into())).into_any()
        }
        "relation" => view! {
            <h3>{label}</h3>
            {render_checklist(Relation::VARIANTS, Describe::describe_term, move || study.get().relations, move |relations| study.write().relations = relations)}
        }
        .into_any(),
        "validation" => unless_fixed(Validations.into()),
        "labelled" => unless_fixed(default_control.into()),
        "split" => {
            let (value, on_change) = (move || study.read().split_by, move |by| study.write().split_by = by);
            let select = move || view! { <Select label options=app.localize_options(SplitBy::VARIANTS) value on_change /> };
            unless_fixed(select.into())
        }
        "repeats" => {
            let has_random_splits = move || if app.has_fixed_split() { study.read().sweep } else { study.read().has_random_splits(task) };
            view! { <Show when=has_random_splits>{default_control()}</Show> }.into_any()
        }
        "errors-to" => {
            let (value, on_change) = (move || study.read().errors_to, move |to| study.write().errors_to = to);
            view! { <Select label options=app.localize_options(ErrorReference::VARIANTS) value on_change /> }.into_any()
        }
        "aim" => view! { <DecisionRuleControl label /> }.into_any(),
        "min-confidence" => {
            let probability = Signal::derive(move || study.read().min_confidence);
            view! { <ConfidenceSlider probability on_change=move |min_confidence| study.write().min_confidence = min_confidence /> }.into_any()
        }
        "without" => ExcludedEvidenceNotice().into_any(),
        "decay" => view! { <DecayControl label /> }.into_any(),
        _ => default_control(),
    }
}
