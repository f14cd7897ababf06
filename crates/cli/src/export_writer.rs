//! Writes the exports of a finished run to the paths that the options give.

use std::path::{Path, PathBuf};

use idokoro::Disk;
use idokoro_engine::Breakdown;
use idokoro_pipeline::create_record;
use idokoro_pipeline::export::{AreaCounts, ExportContext, ExportSpec, export_item_table, write_export};
use idokoro_report::items::RenderContext;
use idokoro_report::{Localize, ReportContext, TableFormat};
use idokoro_schema::{JobError, SheetFormat};
use strum::VariantArray;

use crate::console::Console;
use crate::disk::{self, write_bytes};

/// The writer of a run's files. Each method does nothing if its path is `None`.
pub struct ExportWriter<'a> {
    pub context: ExportContext<'a>,
    pub console: &'a Console,
}

impl ExportWriter<'_> {
    /// Writes the export that `create_spec` returns for the format of `path`.
    pub fn write_file<'s>(
        &self,
        path: &Option<PathBuf>,
        create_spec: impl FnOnce(SheetFormat) -> ExportSpec<'s>,
    ) -> Result<(), JobError> {
        let Some(path) = path else { return Ok(()) };
        let spec = create_spec(disk::detect_sheet_format(path).unwrap_or(SheetFormat::Csv));
        disk::write_file(path, |out| write_export(spec, self.context, &Disk::default(), out))
    }

    /// Writes `counts`, and warns if small-count suppression hides most of them.
    pub fn write_area_counts(
        &self,
        destination: &Option<PathBuf>,
        counts: AreaCounts,
    ) -> Result<(), JobError> {
        let Some(path) = destination else { return Ok(()) };
        self.write_file(destination, |format| {
            if disk::is_geojson(path) {
                ExportSpec::GeoJson(counts)
            } else {
                ExportSpec::AreaCounts(counts, format)
            }
        })?;
        let warning = counts.measure_suppression(self.context).localize(self.console.lang);
        if !warning.is_empty() {
            let min_count = self.context.min_count.0;
            self.console.print_message(&format!("{}: {warning} (--min-count {min_count})", path.display()));
        }
        Ok(())
    }

    /// Writes the result row `breakdown` as an HTML report to `report`, and as tables and figures into `directory`.
    pub fn write_report_and_figures(
        &self,
        report: &Option<PathBuf>,
        directory: &Option<PathBuf>,
        breakdown: &Breakdown,
    ) -> Result<(), JobError> {
        if report.is_none() && directory.is_none() {
            return Ok(());
        }
        let geometry = &self.context.build_geometry(breakdown)?;
        self.write_file(report, |_| ExportSpec::Report(breakdown, geometry))?;
        let Some(directory) = directory else { return Ok(()) };
        self.context.with_report(breakdown, geometry, |context, render_context| {
            write_items(directory, context, render_context)
        })?
    }

    pub async fn write_record(&self, path: &Option<PathBuf>) -> Result<(), JobError> {
        let Some(path) = path else { return Ok(()) };
        let record =
            create_record(self.context.setup, self.context.output, &Disk::default(), self.console).await?;
        write_bytes(path, record.to_json())
    }
}

fn write_items(
    directory: &Path,
    context: &ReportContext,
    render_context: RenderContext,
) -> Result<(), JobError> {
    for item in context.build_all_items().into_iter().flat_map(|(_, items)| items) {
        let svg = item.to_svg(render_context).map(|svg| ("svg".to_owned(), svg.into_string().into_bytes()));
        let tables = TableFormat::VARIANTS.iter().filter_map(|&format| {
            Some((format.to_string(), export_item_table(&item, format, render_context)?))
        });
        for (extension, bytes) in svg.into_iter().chain(tables) {
            write_bytes(&directory.join(format!("{}.{extension}", item.slug)), bytes)?;
        }
    }
    Ok(())
}
