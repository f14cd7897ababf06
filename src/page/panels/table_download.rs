//! The download of the case table.

use idokoro_protocol::Export;
use idokoro_report::tr;
use leptos::prelude::*;

use super::export::SheetExport;
use crate::page::state::{App, PredictionViewResource};

/// The download under the case table. It annotates the input rows if a file has one row for each case.
#[component]
pub fn TableDownload() -> impl IntoView {
    let (app, source_file_name) = (
        App::from_context(),
        PredictionViewResource::from_context()
            .create_memo(|prediction_view| prediction_view.source_file_name.clone()),
    );
    let label =
        move || match source_file_name.get().flatten().filter(|_| !app.site.disclosure.get().pseudonyms) {
            Some(file) => tr!(
                app.lang.get(),
                "These as your rows of {file}, with the answer appended",
                "この一覧を {file} の行に推定結果を加えて保存"
            ),
            None => tr!(app.lang.get(), "These rows", "この一覧を保存"),
        };
    view! { <SheetExport label=Signal::derive(label) stem="rows" export=Export::AnnotatedRows /> }
}
