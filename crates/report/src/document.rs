//! Renders a whole run as one HTML file, without scripts, external requests or user ids.

use idokoro_areas::{Atlas, Formula, Lang, japan};
use idokoro_schema::ImportReport;
use maud::{DOCTYPE, Html, html};

use crate::i18n::describe_data_size;
use crate::items::{RenderContext, format_synthetic_warning};
use crate::number::{format_count, pluralize};
use crate::{ItemBody, Localize, MethodsSection, ReportContext, tr};

/// The report's style sheet. The page shares `tables.css`.
const STYLE: &str = concat!(include_str!("../styles/document.css"), include_str!("../styles/tables.css"));

/// Renders the methods, report items and references of `context` as a self-contained HTML document.
///
/// `import`, `atlas` and `formula` are described in the methods section.
pub fn render_html_report(
    context: &ReportContext,
    import: &ImportReport,
    atlas: &Atlas,
    formula: Formula,
    render_context: RenderContext,
) -> String {
    let (lang, MethodsSection { title, methods, references }) =
        (render_context.lang, context.build_methods_section());
    let page = html! {
        (DOCTYPE)
        html lang=(lang) {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Idokoro" }
                style { (Html::from_already_escaped_const(STYLE)) }
            }
            body {
                h1 { (title) }
                @if import.is_synthetic { p.warning { (format_synthetic_warning(lang)) } }
                @if let Some(text) = render_context.changed_settings.format_sentences(lang) { p.warning { (text) } }
                h2 { (tr!(lang, "Methods", "方法")) }
                p { @for sentence in describe_data_size(import, lang) { (sentence) " " } (describe_atlas(atlas, formula, lang)) }
                p { (methods) }
                ul { @for file in &import.files { li { (file.kind.localize(lang)) ": " (file.localize(lang)) } } }
                @for (section, items) in context.build_all_items() {
                    h2 { (section.localize(lang)) }
                    @for item in items {
                        figure {
                            @if let ItemBody::Table(table) = &item.body {
                                figcaption { (item.title) }
                                div.scroll { (table.to_html()) }
                                p.note { (item.note) }
                            }
                            @if let Some(svg) = item.to_svg(render_context) { (svg) }
                        }
                    }
                }
                h2 { (tr!(lang, "References", "参考文献")) }
                ul { @for reference in references { li { (reference) } } }
            }
        }
    };
    page.into_string()
}

fn describe_atlas(atlas: &Atlas, formula: Formula, lang: Lang) -> String {
    let (version, year) = (env!("CARGO_PKG_VERSION"), japan::BOUNDARY_YEAR);
    let (areas, formula) = (format_count(atlas.table().len()), formula.localize(lang));
    let areas = if atlas.get_grid_base().is_some() {
        tr!(
            lang,
            "{areas} {cell_noun} of latitude and longitude",
            "緯度・経度で区切った{areas}区画",
            cell_noun = pluralize(&areas, "cell", "cells")
        )
    } else if atlas.is_japan() {
        tr!(
            lang,
            "{areas} areas of Japan, on boundaries of {year}",
            "{year}年の境界に基づく日本の{areas}エリア"
        )
    } else if atlas.as_world().is_some() && atlas.shapes().is_none() {
        tr!(lang, "{areas} cities of the world, from GeoNames", "GeoNamesに基づく世界の{areas}都市")
    } else if atlas.as_world().is_some() {
        tr!(lang, "{areas} countries and US states", "{areas}の国と米国の州")
    } else {
        tr!(
            lang,
            "{areas} {area_noun} supplied with the data",
            "データとともに与えた{areas}エリア",
            area_noun = pluralize(&areas, "area", "areas")
        )
    };
    tr!(
        lang,
        "Idokoro {version} chose among {areas}. Distances between their centres use {formula}.",
        "Idokoro {version} を用い、{areas}の中から推定した。重心間の距離には{formula}を用いた。"
    )
}
