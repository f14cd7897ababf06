//! The sidebar: the input data, the settings for Locate and Evaluate, and the buttons that run them.

pub mod areas;
mod data;
mod declared;
mod direction;
mod external_method;
mod file_slot;
mod locating;
mod methods;
mod preview;
mod reading;
mod run_bar;
mod sample;
mod shared;
mod study;
mod validation;

use leptos::context::Provider;
use leptos::prelude::*;

use self::run_bar::RunBar;
use self::shared::SetByRecord;
use super::paste::install_paste_listener;
use super::state::{App, Tabs};

#[component]
pub fn Sidebar() -> impl IntoView {
    let app = App::from_context();
    install_paste_listener(Tabs::from_context());
    view! {
        <aside>
            <Provider value=app.form_errors>
                <div class="steps">
                    <Step number=1 title=t!("Data", "データ")>
                        <OpenRecord />
                        <data::DataStep />
                    </Step>
                    <Step number=2 title=t!("To locate", "推定の設定")>
                        <locating::LocateStep />
                    </Step>
                    <SetByRecord>
                        <Step number=3 title=t!("To evaluate", "評価の設定")>
                            <study::MethodsStep />
                            <h3>{t!("Validation", "検証")}</h3>
                            <study::ValidationStep />
                        </Step>
                    </SetByRecord>
                </div>
            </Provider>
            <RunBar />
        </aside>
    }
}

#[component]
fn Step(number: u8, title: Signal<String>, children: Children) -> impl IntoView {
    view! {
        <section class="step">
            <h2>
                <span class="ordinal">{number}</span>
                {title}
            </h2>
            {children()}
        </section>
    }
}

/// Lists the files that are required to replay the open record.
#[component]
fn OpenRecord() -> impl IntoView {
    let app = App::from_context();
    move || {
        let record = app.record.get()?;
        let needed = record
            .setup
            .iter_files()
            .map(|(kind, spec)| view! { <li>{app.localize_reactively(kind)} ": " {spec.name.clone()}</li> });
        Some(view! {
            <div class="notice record" data-testid="open-record">
                <p>
                    {t!(
                        "To replay the record, load these files and run:", "記録を再現するには、次のファイルを読み込んで実行してください。"
                    )}
                </p>
                <ul>{needed.collect_view()}</ul>
                <button type="button" class="link" on:click=move |_| app.record.set(None)>
                    {t!("Keep only its settings", "設定だけを使う")}
                </button>
            </div>
        })
    }
}
