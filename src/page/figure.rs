//! The dialog that formats a figure or a table for publication, with a preview of the saved figure.

use std::future::ready;
use std::mem::discriminant;
use std::sync::Arc;

use idokoro_engine::setting::parse_free_form_list;
use idokoro_report::map::{Bounds, Classification};
use idokoro_report::{FigureOptions, ItemBody, ReportItem, terms, tr};
use itertools::Itertools;
use leptos::context::Provider;
use leptos::html::Dialog;
use leptos::prelude::*;
use strum::VariantArray;
use web_sys::Url;

use super::controls::{Checkbox, Select};
use super::field::{NumberField, TextField};
use super::saving::{ExportSource, FileType, render_item, save_item};
use super::state::{App, FieldErrors};
use crate::page::viewer::Viewer;

/// The part of the basemap that a saved map includes.
#[derive(Clone, Copy, PartialEq, VariantArray)]
enum Extent {
    Data,
    Screen,
    Whole,
}

terms!(Extent {
    Data: "Fitted to the data", "データに合わせる";
    Screen: "As on screen", "画面と同じ";
    Whole: "Everything", "全体";
});

impl Extent {
    fn get_bounds(self, viewer: Viewer) -> Option<Bounds> {
        match self {
            Self::Data => viewer.get_data_bounds(),
            Self::Screen => Some(viewer.get_visible_bounds()),
            Self::Whole => None,
        }
    }
}

#[component]
pub fn FigureDialog(
    saved: ExportSource,
    is_picture: bool,
    viewer: Option<Viewer>,
    is_open: RwSignal<bool>,
) -> impl IntoView {
    let (app, dialog, errors) = (App::from_context(), NodeRef::<Dialog>::new(), FieldErrors::default());
    Effect::new(move |_| dialog.get().map(|dialog| dialog.show_modal().is_ok()));
    // The item is built once, and both the preview and the file are rendered from it.
    let item = LocalResource::new(move || saved.build_item(app));
    let run = app.pin_displayed_run();
    Effect::new(move || {
        let runs = app.displayed.get().zip(run.get_value());
        if runs.is_some_and(|(displayed, run)| !Arc::ptr_eq(&displayed.run, &run)) {
            is_open.set(false);
        }
    });
    let is_zoomed = viewer.is_some_and(|viewer| untrack(|| viewer.is_zoomed()));
    let (figure, extent) = (
        RwSignal::new(FigureOptions::default()),
        RwSignal::new(if is_zoomed { Extent::Screen } else { Extent::Data }),
    );
    let choices = move || (figure.get(), viewer.and_then(|viewer| extent.get().get_bounds(viewer)));
    let has_width = move || FigureOptions::WIDTH_RANGE_MM.contains(&figure.read().width_mm);

    let preview = LocalResource::new(move || {
        let (item, choices) = (item.get().flatten().filter(|_| is_picture && has_width()), choices());
        async move { Url::create_object_url_with_blob(&render_item(app, item?, choices, None).await?).ok() }
    });
    Effect::new(move || {
        let url = preview.get().flatten();
        on_cleanup(move || drop(url.map(|url| Url::revoke_object_url(&url))));
    });
    let button = move |&(name, file_type): &(&'static str, FileType)| {
        view! {
            <button
                type="button"
                class="primary"
                disabled=move || errors.has_errors() || !has_width() || item.get().flatten().is_none()
                on:click=move |_| save_item(app, ready(item.get_untracked().flatten()), untrack(choices), file_type)
            >
                {name}
            </button>
        }
    };
    let heading =
        if is_picture { t!("Save a figure", "図を保存") } else { t!("Save a table", "表を保存") };
    view! {
        <dialog node_ref=dialog class="figure" class:narrow=!is_picture aria-label=heading on:close=move |_| is_open.set(false)>
            <div class="toolbar">
                <h2>{heading}</h2>
                <button type="button" class="secondary" on:click=move |_| _ = dialog.get_untracked().map(|it| it.close())>
                    {t!("Close", "閉じる")}
                </button>
            </div>
            <div class="choices">
                <Provider value=errors>
                    {move || item.get().flatten().map(|item| view! { <ItemOptions item figure /> })}
                    {viewer.map(|_| view! {
                        <Select
                            label=t!("Extent", "範囲")
                            options=app.localize_options(Extent::VARIANTS)
                            value=move || extent.get()
                            on_change=move |selected| extent.set(selected)
                        />
                    })}
                    {is_picture.then(|| view! {
                        <NumberField
                            label=t!("Width (mm)", "幅（mm）")
                            value=move || figure.read().width_mm
                            on_change=move |width| figure.write().width_mm = width
                        />
                        <p class=move || if has_width() { "note" } else { "field-error" }>
                            {t!("From 50 to 1,000. One column is about 85, and two 180.", "50〜1,000。1段は約85、2段は約180です。")}
                        </p>
                        <Checkbox
                            label=t!("Greyscale", "グレースケール")
                            value=move || figure.read().is_greyscale
                            on_change=move |is_on| figure.write().is_greyscale = is_on
                        />
                    })}
                </Provider>
                <p class="formats">{FileType::list_choices(is_picture).iter().map(button).collect_view()}</p>
            </div>
            <div class="proof" tabindex="0">
                {move || preview.get().flatten().map(|src| view! { <img src=src alt=t!("Preview", "プレビュー") /> })}
            </div>
        </dialog>
    }
}

/// The options that depend on the item: its title, its panels or columns, and its class breaks.
#[component]
fn ItemOptions(item: ReportItem, figure: RwSignal<FigureOptions>) -> impl IntoView {
    let part = move |(index, name): (usize, String)| {
        let on_change = move |is_kept: bool| {
            figure.write().omitted_parts.retain(|&other| other != index);
            figure.write().omitted_parts.extend((!is_kept).then_some(index));
        };
        view! { <Checkbox label=name value=move || !figure.read().omitted_parts.contains(&index) on_change /> }
    };
    let parts = Some(item.list_part_names()).filter(|parts| parts.len() > 1).into_iter().flatten();
    let has_numbers =
        matches!(&item.body, ItemBody::Map(layers) if layers.iter().any(|it| !it.numbers.is_empty()));
    let text = Signal::derive(move || figure.read().title.clone().unwrap_or_else(|| item.title.clone()));
    let on_text = Callback::new(move |title| {
        figure.write().title = Some(title);
        Ok(())
    });
    view! {
        <div class="long">
            <TextField label=t!("Title", "表題") text on_text />
        </div>
        {parts.enumerate().map(part).collect_view()}
        {has_numbers.then(|| view! { <ClassificationSelect figure /> })}
    }
}

#[component]
fn ClassificationSelect(figure: RwSignal<FigureOptions>) -> impl IntoView {
    let lang = App::from_context().lang;
    let kinds = move || {
        let lang = lang.get();
        [
            (Classification::Round, tr!(lang, "Round numbers", "切りのよい数")),
            (Classification::Quantiles, tr!(lang, "Quintiles", "五分位")),
            (Classification::Equal, tr!(lang, "Equal intervals", "等間隔")),
            (Classification::From(vec![10.0, 50.0]), tr!(lang, "My own", "指定する")),
        ]
    };
    let breaks =
        move || if let Classification::From(steps) = figure.get().classes { Some(steps) } else { None };
    let on_text = Callback::new(move |input_text: String| {
        parse_free_form_list(&input_text).map(|it| figure.write().classes = Classification::From(it))
    });
    view! {
        <Select
            label=t!("Classes", "階級")
            options=move || kinds().into_iter().map(|(_, name)| name).enumerate().collect()
            value=move || kinds().iter().position(|(it, _)| discriminant(it) == discriminant(&figure.read().classes)).unwrap_or(0)
            on_change=move |index: usize| figure.write().classes = untrack(kinds)[index].0.clone()
        />
        <Show when=move || breaks().is_some()>
            <div class="long">
                <TextField label=t!("Starting at", "下限") text=Signal::derive(move || breaks().iter().flatten().join(", ")) on_text />
            </div>
        </Show>
    }
}
