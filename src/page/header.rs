//! The page header, and the footer that replaces it in an embed.

use idokoro_areas::Lang;
use idokoro_report::Localize;
use idokoro_view::Tab;
use leptos::prelude::*;

use super::controls::Segmented;
use super::link::History;
use super::share::Share;
use super::state::{Site, Tabs};

#[component]
pub fn Header() -> impl IntoView {
    let site = Site::from_context();
    let languages = vec![(Lang::Ja, "日本語".to_owned()), (Lang::En, "English".to_owned())];
    let (tabs, history) = (Tabs::from_context(), History::from_context());
    let question = t!(
        "Drop your files and every result from this tab? The files on your disk are not touched.",
        "読み込んだファイルとすべての結果をこのタブから消去しますか。ディスク上のファイルは変更されません。"
    );
    let clear = move |_| {
        if !tabs.has_user_files() || window().confirm_with_message(&question.get()) == Ok(true) {
            history.reset_page();
        }
    };
    view! {
        <header>
            <h1>
                <img src="icon.svg" alt="" width="22" height="22" />
                "Idokoro"
                <span lang="ja">"居所"</span>
            </h1>
            <nav class="tabs" aria-label=t!("Tabs", "タブ")>
                <Segmented
                    label=t!("Tab", "タブ")
                    options=move || {
                        [Tab::Homes, Tab::Posts, Tab::Learn]
                            .map(|tab| (tab, tab.localize(site.lang.get())))
                            .into()
                    }
                    value=move || site.tab.get()
                    on_change=move |tab| site.tab.set(tab)
                />
            </nav>
            <div class="actions">
                <button
                    type="button"
                    class="privacy"
                    data-testid="privacy"
                    on:click=move |_| site.tab.set(Tab::Privacy)
                >
                    {t!("Your data stays in this tab", "データはこのタブの外に出ません")}
                </button>
                <button type="button" class="link" data-testid="clear" on:click=clear>
                    {t!("Clear data", "データを消去")}
                </button>
                <Share />
            </div>
            <Segmented
                label=t!("Language", "言語")
                options=move || languages.clone()
                value=move || site.lang.get()
                on_change=move |lang| site.lang.set(lang)
            />
        </header>
    }
}

#[component]
pub fn EmbedFooter() -> impl IntoView {
    view! {
        <footer class="note">
            {t!(
                "Idokoro 居所. Everything is computed in your browser.", "Idokoro 居所：計算はすべてブラウザ内で行われます。"
            )}
        </footer>
    }
}
