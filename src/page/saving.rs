//! Saves a table, chart or map as a file, and renders the buttons for doing so.

use idokoro_protocol::calls::{BuildPredictionItem, RenderItem};
use idokoro_protocol::{Disclosure, PredictionItemKind, RenderSpec};
use idokoro_report::map::Bounds;
use idokoro_report::{FigureOptions, ReportItem, TableFormat};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;

use super::download;
use super::figure::FigureDialog;
use super::state::App;
use crate::page::viewer::Viewer;

/// Builds a report item under the given privacy options, which differ between the screen and a download.
pub type ItemBuilder = Callback<Disclosure, Option<ReportItem>>;

/// The source from which a report item is rebuilt, with the privacy options applied, for a download.
#[derive(Clone, Copy)]
pub enum ExportSource {
    /// The page builds the item with this callback.
    Builder(ItemBuilder),
    /// The worker builds the item, because it holds the counts of the prediction.
    Worker(PredictionItemKind),
}

#[derive(Clone, Copy)]
pub enum FileType {
    Svg,
    Png,
    Table(TableFormat),
}

impl FileType {
    /// Returns the name and type of each file format for a picture if `is_picture` is set, or else for a table.
    pub fn list_choices(is_picture: bool) -> &'static [(&'static str, Self)] {
        use TableFormat::*;
        match is_picture {
            true => &[("SVG", Self::Svg), ("PNG", Self::Png)],
            false => &[
                ("CSV", Self::Table(Csv)),
                ("Markdown", Self::Table(Markdown)),
                ("LaTeX", Self::Table(Latex)),
            ],
        }
    }
}

impl ExportSource {
    pub async fn build_item(self, app: App) -> Option<ReportItem> {
        let disclosure = app.site.disclosure.get_untracked();
        match self {
            Self::Builder(make) => untrack(|| make.try_run(disclosure))?,
            Self::Worker(item_kind) => {
                let (map_options, lang) = (app.map_options.get_untracked(), app.lang.get_untracked());
                let request =
                    BuildPredictionItem { item_kind, map_options, lang, min_count: disclosure.min_count };
                app.call_worker(request, untrack(|| app.get_population_handle())).await?
            }
        }
    }
}

/// Renders `item` as a table in `format`, or as SVG if that is `None`.
pub async fn render_item(
    app: App,
    item: ReportItem,
    (figure, view): (FigureOptions, Option<Bounds>),
    format: Option<TableFormat>,
) -> Option<Blob> {
    let spec = RenderSpec { item, figure, format, view, lang: app.lang.get_untracked() };
    let blob = app.call_worker(RenderItem { spec }, idokoro_protocol::FileHandles::new()).await?.0;
    if format.is_some() {
        Some(blob)
    } else {
        blob.slice_with_f64_and_f64_and_content_type(0.0, blob.size(), download::SVG_MEDIA_TYPE).ok()
    }
}

/// Downloads the item that `item_future` resolves to, as `file_type`.
pub fn save_item(
    app: App,
    item_future: impl Future<Output = Option<ReportItem>> + 'static,
    choices: (FigureOptions, Option<Bounds>),
    file_type: FileType,
) {
    let format = if let FileType::Table(format) = file_type { Some(format) } else { None };
    let save = async move {
        let Some(item) = item_future.await else { return Ok(()) };
        let slug = item.slug.clone();
        let Some(blob) = render_item(app, item, choices, format).await else { return Ok(()) };
        match file_type {
            FileType::Svg => download::download_blob(&blob, &format!("{slug}.svg")),
            FileType::Png => {
                download::download_blob(&download::rasterize_svg(&blob).await?, &format!("{slug}.png"))
            }
            FileType::Table(format) => download::download_blob(&blob, &format!("{slug}.{format}")),
        }
    };
    spawn_local(async move { app.report_download_error(save.await) });
}

/// The buttons that save an item with default options, and the one that opens the figure dialog. `viewer` is set for
/// a map.
#[component]
pub fn Downloads(
    saved: ExportSource,
    is_picture: bool,
    #[prop(optional)] viewer: Option<Viewer>,
) -> impl IntoView {
    let (app, is_dialog_open) = (App::from_context(), RwSignal::new(false));
    let is_blocked = move || app.site.disclosure_errors.has_errors();
    let button = move |&(name, file_type): &(&'static str, FileType)| {
        let view = move || viewer.and_then(|viewer| untrack(|| viewer.get_export_bounds()));
        view! {
            <button
                type="button"
                class="link"
                title=t!("Download as {name}", "{name}で保存")
                disabled=is_blocked
                on:click=move |_| save_item(app, saved.build_item(app), (FigureOptions::default(), view()), file_type)
            >
                {name}
            </button>
        }
    };
    let open_dialog = move |_| {
        app.is_playing.set(false);
        is_dialog_open.set(true);
    };
    let more =
        if is_picture { t!("Figure…", "図の設定…") } else { t!("Columns…", "列の選択…") };
    view! {
        <span class="downloads">
            {FileType::list_choices(is_picture).iter().map(button).collect_view()}
            <button type="button" class="link" disabled=is_blocked on:click=open_dialog>
                {more}
            </button>
        </span>
        <Show when=move || is_dialog_open.get()>
            <FigureDialog saved is_picture viewer is_open=is_dialog_open />
        </Show>
    }
}
