//! The panel that displays the import report: which input rows were kept, changed or rejected.

use idokoro_areas::Lang;
use idokoro_protocol::Export;
use idokoro_report::number::format_count;
use idokoro_report::{Localize, format_reason_with_remedy, summarize_import, tr};
use idokoro_schema::{ExportTable, FileReport, Finding, Reason};
use leptos::prelude::*;

use super::export::SheetExport;
use crate::page::state::App;

#[component]
pub fn ImportPanel() -> impl IntoView {
    let app = App::from_context();
    move || {
        let (lang, displayed) = (app.lang.get(), app.displayed.get()?);
        let import = &displayed.run.import;
        let download = (!import.files.is_empty()).then(|| {
            view! {
                <SheetExport
                    label=t!(
                        "Every row that was not simply kept", "そのまま採用されなかった行の一覧"
                    )
                    stem="import-report"
                    export=|format| Export::Sheet(ExportTable::ImportNotes, format)
                />
            }
        });
        Some(view! {
            <section class="card import" data-testid="import-report">
                <p>{summarize_import(import, lang).join(" ")}</p>
                {import.files.iter().map(|file| render_file_report(file, lang)).collect_view()}
                {download}
            </section>
        })
    }
}

fn render_file_report(file: &FileReport, lang: Lang) -> AnyView {
    let row = |(reason, finding): (&Reason, &Finding)| {
        let examples = finding.notes.iter().map(|note| {
            let (line, note) = (note.line, note.localize(lang));
            view! { <li>{tr!(lang, "line {line} {note}", "{line}行目 {note}")}</li> }
        });
        view! {
            <tr>
                <td class="number">{format_count(finding.rows)}</td>
                <td>{reason.get_status().localize(lang)}</td>
                <td>{format_reason_with_remedy(*reason, lang)}</td>
                <td>
                    <ul>{examples.collect_view()}</ul>
                </td>
            </tr>
        }
    };
    view! {
        <h3>{file.kind.localize(lang)} ": " {file.file.clone()}</h3>
        <p class="note">{file.read_as.localize(lang)}</p>
        <p>{file.localize(lang)}</p>
        <table class="data">
            <tbody>{file.findings.iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
