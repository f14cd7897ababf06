//! The notices about the displayed result, and the error messages.

use idokoro_areas::Lang;
use idokoro_engine::Goal;
use idokoro_protocol::WorkerError;
use idokoro_report::items::format_synthetic_warning;
use idokoro_report::number::format_count;
use idokoro_report::{Localize, summarize_import, tr};
use idokoro_schema::{FileReport, ReplayStatus, RowStatus, format_command};
use itertools::Itertools;
use leptos::prelude::*;

use super::outdated::OutdatedNotice;
use super::sidebar::areas::UseWorldAtlasButton;
use super::state::{App, DisplayedResult, Inputs, Site};

#[component]
pub fn LinkNotice() -> impl IntoView {
    let ignored = Site::from_context().ignored_settings;
    view! {
        <Show when=move || !ignored.read().is_empty()>
            <div class="notice warning link-notice" role="status" data-testid="link-notice">
                <p>
                    {t!(
                        "These settings of the link could not be used, and the rest were: ", "リンクの次の設定は使えなかったため、それ以外を適用しました："
                    )} {move || ignored.read().join(", ")}
                </p>
                <button type="button" class="link" on:click=move |_| ignored.set(Vec::new())>
                    {t!("Dismiss", "閉じる")}
                </button>
            </div>
        </Show>
    }
}

#[component]
pub fn Notices() -> impl IntoView {
    let app = App::from_context();
    let data_notice = move || {
        let lang = app.lang.get();
        // The table now has the rows of the run in progress, so the notice must not name the previous run's data.
        if let Some(inputs) = app
            .get_running_inputs()
            .filter(|run| app.partial_result.read().is_some() || run.goal == Goal::Predict)
        {
            return Some(render_running_notice(&inputs, lang));
        }
        let is_brief = app.site.embedded.read().is_some();
        Some(render_result_notices(&app.displayed.get()?, app.is_latest_attempt.get(), is_brief, lang))
    };
    view! {
        <ErrorNotices />
        {data_notice}
    }
}

/// The errors and the warning about an outdated result. They stay visible while the page scrolls.
#[component]
pub fn ErrorNotices() -> impl IntoView {
    let app = App::from_context();
    let errors = move || {
        let notice = |(index, error): (usize, WorkerError)| {
            view! {
                <div class="notice error" role="alert">
                    <p>
                        {error.localize(app.lang.get())}
                        {error.is_out_of_memory().then(|| render_command_line_hint(app))}
                    </p>
                    {matches!(&error, WorkerError::Job(failure) if failure.suggests_world_atlas())
                        .then(|| view! { <UseWorldAtlasButton /> })}
                    <button
                        type="button"
                        class="link"
                        on:click=move |_| drop(app.errors.write().remove(index))
                    >
                        {t!("Dismiss", "閉じる")}
                    </button>
                </div>
            }
        };
        app.errors.get().into_iter().enumerate().map(notice).collect_view()
    };
    view! {
        <div class="troubles">
            {errors}
            <Show when=move || app.is_restoring.get()>
                <div class="notice" aria-live="polite" data-testid="restoring">
                    <p>{t!("Restoring the details of this result…", "この結果の詳細を復元しています…")}</p>
                </div>
            </Show>
            <OutdatedNotice />
        </div>
    }
}

/// Renders the total file size and the equivalent command line. Returns `None` if there are no files.
fn render_command_line_hint(app: App) -> Option<AnyView> {
    let inputs = app.get_inputs();
    let bytes = inputs.files.values().map(|selected| selected.file.size()).sum1::<f64>()?;
    let (megabytes, command) =
        (format_count((bytes / 1e6).ceil()), format_command(&inputs.to_input_config(), &inputs.to_job()));
    let advice = tr!(
        app.lang.get(),
        " The files have {megabytes} MB. The command line has no such limit: ",
        "ファイルは合計{megabytes} MBです。コマンドラインにはこの制限がありません："
    );
    Some(
        view! {
            {advice}
            <code>{command}</code>
        }
        .into_any(),
    )
}

fn render_running_notice(inputs: &Inputs, lang: Lang) -> AnyView {
    let (is_synthetic, data) = (inputs.files.is_empty(), inputs.format_data_name(lang));
    view! {
        <div class="notice" class:synthetic=is_synthetic data-testid="data-shown">
            <p>
                <strong>{tr!(lang, "Running on {data}…", "{data} で実行中…")}</strong>
            </p>
        </div>
    }
    .into_any()
}

/// Renders the data source of `displayed`, its replay verdict if `has_verdict` is set, and its rejected rows.
fn render_result_notices(
    displayed: &DisplayedResult,
    has_verdict: bool,
    is_brief: bool,
    lang: Lang,
) -> AnyView {
    let (run, import) = (&displayed.run, &displayed.run.import);
    let replayed = run.replayed.as_ref().filter(|_| has_verdict).map(|replay| match replay.get_status() {
        ReplayStatus::Identical => ("notice good", replay.localize(lang)),
        ReplayStatus::Revised => ("notice warning", replay.localize(lang)),
        ReplayStatus::Differs => ("notice error", replay.localize(lang)),
    });
    let rejections = import
        .files
        .iter()
        .flat_map(|file| format_rejected_rows(file, lang))
        .map(|text| ("notice warning", text));
    let others = replayed.into_iter().chain(rejections).map(|(class, text)| {
        view! {
            <div class=class>
                <p>{text}</p>
            </div>
        }
    });
    let source = if import.is_synthetic {
        format_synthetic_warning(lang)
    } else {
        import.files.iter().map(|file| &file.file).join(" + ")
    };
    view! {
        <div class="notice" class:synthetic=import.is_synthetic data-testid="data-shown">
            <p>
                <strong>{source}</strong>
                " "
                {(!is_brief).then(|| summarize_import(import, lang).join(" "))}
            </p>
            {displayed.changed_settings.format_sentences(lang).map(|text| view! { <p class="changed-settings" data-testid="changed-settings">{text}</p> })}
            {import.find_file_outside_japan().map(|_| view! { <UseWorldAtlasButton /> })}
        </div>
        {others.collect_view()}
    }
    .into_any()
}

/// Returns a sentence for each of the three most frequent reasons for which data rows of `file` were rejected.
fn format_rejected_rows(file: &FileReport, lang: Lang) -> impl Iterator<Item = String> {
    let rejected = file
        .findings
        .iter()
        .filter(|(reason, _)| reason.get_status() == RowStatus::Rejected && !reason.is_layout());
    rejected.k_largest_by_key(3, |(_, finding)| finding.rows).filter_map(move |(reason, finding)| {
        let first = finding.notes.first()?;
        let (name, line, reason, value, rows) =
            (&file.file, first.line, reason.localize(lang), first.localize(lang), format_count(finding.rows));
        Some(tr!(
            lang,
            "{name}, line {line}: {reason} {value}. Rows set aside for this: {rows}.",
            "{name} {line}行目：{reason} {value}。同じ理由で除外した行：{rows}。"
        ))
    })
}
