//! Writes the files that the user downloads. This is done in the worker to keep the format code out of the page.

use idokoro_analysis::Suppression;
use idokoro_pipeline::create_record;
use idokoro_pipeline::export::{self, AreaCounts, ExportContext, ExportSpec};
use idokoro_protocol::{Export, ExportRequest, RenderSpec, Scope, WorkerError};
use idokoro_report::items::RenderContext;
use idokoro_report::{ChangedSettings, ItemBody};
use idokoro_schema::{IdMode, JobError};
use web_sys::{Blob, File};

use super::blobs::write_blob;
use super::cases;
use super::prediction_view::ViewParams;
use super::run::CompletedRun;
use super::sink::CallSink;

fn create_blob(bytes: impl AsRef<[u8]>) -> Result<Blob, JobError> {
    write_blob(|out| out.write_all(bytes.as_ref()).map_err(JobError::from_write_error))
}

/// Writes the file that `request` describes. `population` is the population table for rates, if any.
pub async fn write_export(
    run: &CompletedRun,
    request: &ExportRequest,
    population: Option<&File>,
    sink: &CallSink,
) -> Result<Blob, WorkerError> {
    let (source, changed_settings) = (&run.data.source, &run.list_changed_settings());
    let context = create_context(run, request, changed_settings);
    let write = |spec: ExportSpec| write_blob(|out| export::write_export(spec, context, &source.files, out));
    Ok(match request.export {
        Export::Sheet(table, format) => write(ExportSpec::Table(table, format)),
        Export::Predictions(format) => {
            let state = run.get_prediction_state()?;
            write(ExportSpec::Cases(&state.located, state.resolve_selection(&request.map_options), format))
        }
        Export::AnnotatedRows(format) => {
            let outcomes = cases::filter_cases(run, Scope::Predicted, &request.map_options, &request.filter);
            write(ExportSpec::AnnotatedRows(outcomes.collect(), format))
        }
        Export::Areas(_, Some(format)) | Export::Periods(_, format) | Export::Flows(format) => {
            with_area_counts(run, request, population, |counts| {
                write(ExportSpec::AreaCounts(counts, format))
            })?
        }
        Export::Areas(_, None) => {
            with_area_counts(run, request, population, |counts| write(ExportSpec::GeoJson(counts)))?
        }
        Export::Report(row_id) => {
            let breakdown = run.compute_breakdown(row_id).ok_or(WorkerError::ResultLost)?;
            write(ExportSpec::Report(&breakdown, &run.geometry))
        }
        Export::Record => {
            create_blob(create_record(&source.setup, &run.output, &source.files, sink).await?.to_json())
        }
    }?)
}

/// Measures how much of the file of `request` the threshold on small counts suppresses.
pub fn measure_suppression(
    run: &CompletedRun,
    request: &ExportRequest,
    population: Option<&File>,
) -> Result<Suppression, WorkerError> {
    let changed_settings = &run.list_changed_settings();
    with_area_counts(run, request, population, |counts| {
        counts.measure_suppression(create_context(run, request, changed_settings))
    })
}

fn create_context<'a>(
    run: &'a CompletedRun,
    request: &ExportRequest,
    changed_settings: &'a ChangedSettings,
) -> ExportContext<'a> {
    ExportContext {
        setup: &run.data.source.setup,
        imported: &run.data.loaded,
        output: &run.output,
        changed_settings,
        id_mode: if request.disclosure.pseudonyms { request.pseudonyms } else { IdMode::Ids },
        min_count: request.disclosure.min_count,
        lang: request.lang,
    }
}

/// Calls `read` with the counts by area that `request` exports.
fn with_area_counts<T>(
    run: &CompletedRun,
    request: &ExportRequest,
    population: Option<&File>,
    read: impl FnOnce(AreaCounts) -> T,
) -> Result<T, WorkerError> {
    let ExportRequest { export, disclosure, lang, ref map_options, .. } = *request;
    if let Export::Areas(Scope::Tested(row_id), _) = export {
        return Ok(read(AreaCounts::Tested(&run.compute_breakdown(row_id).ok_or(WorkerError::ResultLost)?)));
    }
    let params = &ViewParams { map_options, population, min_count: disclosure.min_count, lang };
    Ok(run.get_prediction_state()?.with_context(params, |context| {
        read(match export {
            Export::Periods(period, _) => AreaCounts::Periods(context, period),
            Export::Flows(_) => AreaCounts::Flows(context),
            _ => AreaCounts::Totals(context),
        })
    }))
}

/// Renders the item of `spec` as a table in its format, or as SVG if it has none.
pub fn render_item(run: &CompletedRun, spec: RenderSpec) -> Result<Blob, WorkerError> {
    let RenderSpec { item, figure, format, view, lang } = spec;
    let is_parent_map =
        matches!(&item.body, ItemBody::Map(layers) if layers.resolve(&run.geometry).is_none());
    let parents = run
        .prediction_state
        .as_ref()
        .and_then(|prediction_state| prediction_state.get_parent_basemap(is_parent_map));
    let geometry = parents.map_or(&*run.geometry, |(_, geometry)| geometry);
    let (is_synthetic, changed_settings) =
        (run.data.loaded.import.is_synthetic, &run.list_changed_settings());
    let render_context = RenderContext {
        lang,
        is_synthetic,
        changed_settings,
        geometry,
        view: view.unwrap_or(geometry.bounds),
    };
    let content = match format {
        Some(format) => export::export_item_table(&figure.apply_to(item), format, render_context),
        None => figure.to_svg(item, render_context).map(String::into_bytes),
    };
    Ok(create_blob(content.ok_or(WorkerError::ResultReplaced)?)?)
}
