//! The introduction that is displayed until the user loads a file.

use leptos::prelude::*;

use super::controls::FileInput;
use super::state::{App, Tabs};

#[component]
pub fn Intro() -> impl IntoView {
    let (app, tabs) = (App::from_context(), Tabs::from_context());
    let sentence = if app.is_for_posts() {
        t!(
            "Find out where social-media posts were sent, and how often that is right.",
            "ソーシャルメディアの投稿の発信地を推定し、その精度を確かめます。"
        )
    } else {
        t!(
            "Find out where social-media users live, and how often that is right.",
            "ソーシャルメディアのユーザーの居住地を推定し、その精度を確かめます。"
        )
    };
    view! {
        <section class="intro" data-testid="intro">
            <h2>{sentence}</h2>
            <p>
                {t!("Drop a dump of posts anywhere on this page, or ", "投稿のデータをこのページにドロップするか、")}
                <FileInput
                    label=t!("choose files…", "ファイルを選択…")
                    test_id="any-file".into()
                    is_multiple=true
                    on_pick=move |files| tabs.open_dropped_files(files)
                />
            </p>
        </section>
    }
}
