//! Displays tables and charts, each with its download buttons.

use idokoro_report::{ItemBody, ReportItem, Section};
use leptos::html::Div;
use leptos::prelude::*;

use super::saving::{Downloads, ExportSource};
use super::size::observe_size;
use super::state::App;
use idokoro_protocol::Disclosure;

/// A table or chart in a card. Without `saved`, it has no downloads.
///
/// The markup set as `inner_html` here comes from `maud`, which escapes every piece of text.
#[component]
pub fn ReportItemCard(item: ReportItem, #[prop(optional)] saved: Option<ExportSource>) -> impl IntoView {
    let (lang, ReportItem { slug, title, note, body }) = (App::from_context().lang, item);
    let (is_wide, is_picture) =
        (matches!(&body, ItemBody::Table(table) if table.is_wide()), matches!(body, ItemBody::Chart(_)));
    let content = match body {
        ItemBody::Table(table) => {
            view! { <div class="scroll" tabindex="0" inner_html=table.to_html().into_string()></div> }
                .into_any()
        }
        ItemBody::Chart(chart) => {
            let (frame, is_open, label) = (NodeRef::<Div>::new(), RwSignal::new(false), title.clone());
            let (size, chart) = (observe_size(frame), StoredValue::new(chart));
            let width = Memo::new(move |_| size.get()[0].max(260.0));
            let table = move || {
                is_open.get().then(|| chart.read_value().to_table(lang.get()).to_html().into_string())
            };
            view! {
                <div
                    class="chart"
                    node_ref=frame
                    inner_html=move || chart.read_value().to_svg(&label, width.get()).into_string()
                ></div>
                <details on:toggle=move |_| is_open.set(true)>
                    <summary>{t!("Values", "数値")}</summary>
                    {saved.map(|saved| view! { <Downloads saved is_picture=false /> })}
                    <div class="scroll" tabindex="0" inner_html=table></div>
                </details>
            }
            .into_any()
        }
        ItemBody::Map(_) => ().into_any(),
    };
    view! {
        <figure class="card exhibit" class:wide=is_wide data-testid=slug>
            <figcaption>
                <h3>{title}</h3>
                {saved.map(|saved| view! { <Downloads saved is_picture /> })}
            </figcaption>
            <p class="note">{note}</p>
            {content}
        </figure>
    }
}

/// Renders a card for each item that `build_items` returns. A download calls it again with the user's privacy
/// options.
pub fn render_cards(build_items: Callback<Disclosure, Vec<ReportItem>>) -> impl IntoView {
    move || {
        let card = |(index, item)| {
            let make = Callback::new(move |disclosure| build_items.run(disclosure).into_iter().nth(index));
            view! { <ReportItemCard item saved=ExportSource::Builder(make) /> }
        };
        build_items.run(Disclosure::ON_SCREEN).into_iter().enumerate().map(card).collect_view()
    }
}

#[component]
pub fn SectionView(section: Section) -> impl IntoView {
    let app = App::from_context();
    let build_items = move |disclosure| {
        app.displayed.get().and_then(|displayed| {
            Some(displayed.create_report_context(app.lang.get(), disclosure)?.build_items(section))
        })
    };
    view! {
        <div class="exhibits">
            {render_cards(Callback::new(move |disclosure| build_items(disclosure).unwrap_or_default()))}
        </div>
    }
}
