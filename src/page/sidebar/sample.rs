//! The settings of the synthetic sample.

use idokoro_engine::setting::Settings as _;
use idokoro_engine::synth::{PostSettings, Settings};
use idokoro_report::ChangedSettings;
use idokoro_view::Sample;
use leptos::prelude::*;

use super::declared::render_default_control;
use super::shared::ChangedSettingsNotice;
use crate::page::controls::Checkbox;
use crate::page::state::App;

#[component]
pub fn SampleSettings() -> impl IntoView {
    let app = App::from_context();
    let (mut fields, mut paper_sample) =
        (Vec::new(), Sample { network: Settings::default(), ..Sample::default_for(app.tab) });
    if app.is_for_posts() {
        fields.extend(
            PostSettings::ALL
                .iter()
                .map(|setting| render_default_control(setting, app.sample, |sample| &mut sample.posts)),
        );
        paper_sample = Sample {
            network: Settings { users: 7070, ..Settings::default() },
            posts: PostSettings::default(),
            is_dump: false,
        };
    }
    // Posts use their graph only for the authors' homes.
    let graph_settings = Settings::ALL
        .iter()
        .filter(|setting| !app.is_for_posts() || ["users", "seed"].contains(&setting.metadata.name));
    fields.extend(
        graph_settings
            .map(|setting| render_default_control(setting, app.sample, |sample| &mut sample.network)),
    );
    let get_default =
        move |is_dump| if is_dump { Sample::default_dump() } else { Sample::default_for(app.tab) };
    let choose_dump = move |is_dump| app.sample.set(get_default(is_dump));
    let changes = Signal::derive(move || {
        let sample = app.sample.get();
        ChangedSettings::from_sample(&sample.as_source(app.tab), get_default(sample.is_dump).network.users)
    });
    let on_reset = Callback::new(move |()| choose_dump(app.sample.get_untracked().is_dump));
    let dump_switch = (!app.is_for_posts()).then(|| {
        view! {
            <Checkbox
                label=t!("Sample: one dump of posts, with no graph", "サンプル：フォロー関係のない投稿データ")
                value=Signal::derive(move || app.sample.read().is_dump)
                on_change=choose_dump
            />
        }
    });
    view! {
        {dump_switch}
        <details>
            <summary>{t!("Synthetic sample", "合成サンプルの設定")}</summary>
            {fields}
            <button type="button" class="link" on:click=move |_| app.sample.set(paper_sample)>
                {t!("Use the paper's size", "論文と同じ規模にする")}
            </button>
        </details>
        <ChangedSettingsNotice changes on_reset />
    }
}
