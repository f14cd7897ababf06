//! The dialog with the link and the iframe snippet for the displayed state.

mod copyable;
mod preview;

use idokoro_report::Localize;
use idokoro_view::{EmbedPart, Tab};
use leptos::html::Dialog;
use leptos::prelude::*;
use strum::VariantArray;

use self::copyable::CopyableText;
use self::preview::{Heights, Preview};
use super::controls::render_checklist;
use super::link::{capture_link, format_preview_url, format_url};
use super::state::Tabs;

#[component]
pub fn Share() -> impl IntoView {
    let (tabs, dialog, is_open) = (Tabs::from_context(), NodeRef::<Dialog>::new(), RwSignal::new(false));
    let open = move |_| {
        is_open.set(true);
        dialog.get_untracked().map(|dialog| dialog.show_modal());
    };
    view! {
        <button type="button" class="link" data-testid="embed" on:click=open>
            {t!("Link and embed", "リンクと埋め込み")}
        </button>
        <dialog
            class="share"
            node_ref=dialog
            aria-label=t!("Link and embed", "リンクと埋め込み")
            on:close=move |_| is_open.set(false)
        >
            <div class="toolbar">
                <h2>{t!("Link and embed", "リンクと埋め込み")}</h2>
                <button
                    type="button"
                    class="secondary"
                    on:click=move |_| _ = dialog.get_untracked().map(|dialog| dialog.close())
                >
                    {t!("Close", "閉じる")}
                </button>
            </div>
            <Show when=move || is_open.get()>
                <ShareOptions tabs />
            </Show>
        </dialog>
    }
}

#[component]
fn ShareOptions(tabs: Tabs) -> impl IntoView {
    let is_task_tab = matches!(tabs.site.tab.get_untracked(), Tab::Homes | Tab::Posts);
    let parts =
        RwSignal::new(if is_task_tab { vec![EmbedPart::Map, EmbedPart::Results] } else { Vec::new() });
    let embed = move || capture_link(tabs).with_embedded_parts(parts.get());
    let heights = RwSignal::new(None::<Heights>);
    let snippet = move || heights.get().unwrap_or_default().format_snippet(&format_url(&embed()));
    view! {
        <p class="note">
            {t!(
                "Both give what is on screen, on synthetic data. Neither holds your files, nor an area, time or zoom that you chose in them.",
                "どちらも表示中の内容を合成データで開きます。読み込んだファイルと、その上で選んだエリア・時間・拡大位置は含まれません。"
            )}
        </p>
        <CopyableText
            label=t!("Link", "リンク")
            test_id="link"
            text=Signal::derive(move || format_url(&capture_link(tabs)))
            is_ready=Signal::stored(true)
        />
        <Show when=move || is_task_tab>
            <h3>{t!("Panels to embed", "埋め込むパネル")}</h3>
            {render_checklist(EmbedPart::VARIANTS, EmbedPart::localize, move || parts.get(), move |selected| parts.set(selected))}
        </Show>
        <CopyableText
            label=t!("HTML to embed", "埋め込み用HTML")
            test_id="snippet"
            text=Signal::derive(snippet)
            is_ready=Signal::derive(move || heights.read().is_some())
        />
        <Preview address=Memo::new(move |_| format_preview_url(&embed())) heights />
    }
}
