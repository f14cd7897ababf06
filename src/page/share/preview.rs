//! The preview of an embed. It also measures the embed's height, since an iframe cannot set its own.

use gloo_timers::future::TimeoutFuture;
use leptos::html::Iframe;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Document;

/// The maximum width of an embed.
const MAX_WIDTH_PX: u32 = 700;
/// The width of a small phone's screen, less the margins of the host page.
const NARROW_WIDTH_PX: u32 = 330;
const POLL_INTERVAL_MS: u32 = 250;

/// The heights that an embed needs, in CSS pixels.
#[derive(Clone, Copy)]
pub struct Heights {
    wide: i32,
    narrow: i32,
}

/// The fallback heights, used until the measurement ends.
impl Default for Heights {
    fn default() -> Self {
        Self { wide: 500, narrow: 500 }
    }
}

impl Heights {
    /// Returns the HTML that embeds `url`. Its style selects a height by viewport width without a script, and its
    /// attributes are a fallback for hosts that strip styles.
    pub fn format_snippet(self, url: &str) -> String {
        const PAGE_MARGINS_PX: u32 = 40;
        let (Self { wide, narrow }, step) = (self, MAX_WIDTH_PX + PAGE_MARGINS_PX);
        format!(
            "<iframe src=\"{}\" title=\"Idokoro\" width=\"100%\" height=\"{wide}\" \
             style=\"max-width:{MAX_WIDTH_PX}px;height:clamp({wide}px,({step}px - 100vw)*999,{narrow}px);border:0\" \
             sandbox=\"allow-scripts allow-same-origin allow-downloads\"></iframe>",
            url.replace('&', "&amp;")
        )
    }
}

#[component]
pub fn Preview(address: Memo<String>, heights: RwSignal<Option<Heights>>) -> impl IntoView {
    view! {
        <h3>{t!("Preview", "プレビュー")}</h3>
        <div class="scroll embed-preview" tabindex="0">
            // Each URL gets a new iframe, since changing an iframe's URL would add a history entry.
            <For each=move || [address.get()] key=String::clone let:address>
                <Frame address heights />
            </For>
        </div>
    }
}

#[component]
fn Frame(address: String, heights: RwSignal<Option<Heights>>) -> impl IntoView {
    let frame = NodeRef::<Iframe>::new();
    heights.set(None);
    spawn_local(async move {
        if let Some(measured) = measure_heights(frame, &address).await {
            heights.set(Some(measured));
        }
    });
    view! {
        <iframe
            node_ref=frame
            title=t!("Preview", "プレビュー")
            data-testid="preview"
            class:measuring=move || heights.read().is_none()
            height=move || heights.get().unwrap_or_default().wide
        ></iframe>
    }
}

/// Loads `url` in `frame` and measures its height at both widths. Returns `None` if `frame` is removed first.
async fn measure_heights(frame: NodeRef<Iframe>, url: &str) -> Option<Heights> {
    /// Extra height for lines that wrap in another font or at another slider position.
    const HEIGHT_PADDING_PX: i32 = 24;
    // The delay avoids loading the embed for a user who only copies the link and closes the dialog.
    TimeoutFuture::new(POLL_INTERVAL_MS).await;
    frame.try_get_untracked()??.set_src(url);
    let narrow = wait_for_stable_height(frame, NARROW_WIDTH_PX).await? + 2 * HEIGHT_PADDING_PX;
    let wide = wait_for_stable_height(frame, MAX_WIDTH_PX).await? + HEIGHT_PADDING_PX;
    Some(Heights { wide, narrow: narrow.max(wide) })
}

/// Sets `frame` to `width` pixels, and returns its content height once the page is idle and the height is stable.
async fn wait_for_stable_height(frame: NodeRef<Iframe>, width: u32) -> Option<i32> {
    frame.try_get_untracked()??.set_width(&width.to_string());
    let mut last = None;
    loop {
        TimeoutFuture::new(POLL_INTERVAL_MS).await;
        let height =
            frame.try_get_untracked()??.content_document().and_then(|page| measure_document_height(&page));
        if height.is_some() && height == last {
            return height;
        }
        last = height;
    }
}

/// Returns the page height with any lesson answer expanded, or `None` while the page is busy.
fn measure_document_height(document: &Document) -> Option<i32> {
    let find = |selector| document.query_selector(selector).ok().flatten();
    let is_busy = find("[data-state=running], [aria-busy=true]").is_some() && find("[role=alert]").is_none();
    let (page, answer) = (find(".page:not(.busy)").filter(|_| !is_busy)?, find("details.answer"));
    let set_open =
        |is_open| answer.as_ref().map(|answer| answer.toggle_attribute_with_force("open", is_open));
    set_open(true);
    let height = page.scroll_height();
    set_open(false);
    Some(height)
}
