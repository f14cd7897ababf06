//! Writes a prediction's totals by area and period, its flows, its map and its annotated input rows.

use std::path::Path;

use idokoro::Disk;
use idokoro_analysis::{CountedCases, LocatedCases, MinCount, Selection};
use idokoro_areas::Atlas;
use idokoro_engine::{Prediction, Task};
use idokoro_pipeline::Population;
use idokoro_pipeline::export::{AreaCounts, ExportContext, ExportSpec, select_file_to_annotate};
use idokoro_report::items::{MapOptions, PredictionContext, RenderContext, TotalsCache};
use idokoro_report::map::Geometry;
use idokoro_report::{FigureOptions, summarize_population, tr};
use idokoro_schema::{InputConfig, InputKind};

use crate::args::PredictArgs;
use crate::console::Console;
use crate::disk::{self, is_pipe};
use crate::error::CliError;
use crate::export_writer::ExportWriter;

/// The options and context needed to write these outputs.
pub struct LocatedOutputs<'a> {
    pub args: &'a PredictArgs,
    pub setup: &'a InputConfig,
    pub console: &'a Console,
}

impl LocatedOutputs<'_> {
    /// Validates the option combinations that can be checked before any data is loaded.
    pub fn validate_options(&self, task: Task) -> Result<(), CliError> {
        let (options, lang) = (&self.args.located, self.console.lang);
        let posts = self.setup.get_file(InputKind::Posts);
        let annotated_file = select_file_to_annotate(self.setup).and_then(|kind| self.setup.get_file(kind));
        let reread_files = [
            posts.filter(|_| self.needs_posts() && task == Task::Homes),
            annotated_file.filter(|_| options.own_rows.is_some()),
        ];
        let message = if self.needs_posts() && posts.is_none() {
            tr!(
                lang,
                "--by, --flows and --count need --posts.",
                "--by、--flows、--count には --posts が必要です。"
            )
        } else if reread_files.iter().flatten().any(|spec| is_pipe(&spec.name)) {
            tr!(
                lang,
                "--by, --flows, --count and --own-rows need a file that can be read again, and not a pipe.",
                "--by、--flows、--count、--own-rows には、パイプではなく再読み込みできるファイルが必要です。"
            )
        } else if options.by.is_some()
            && self.args.output.area_counts.as_deref().is_some_and(disk::is_geojson)
        {
            tr!(
                lang,
                "--by writes a table: .csv, .xlsx or .jsonl.",
                "--by の出力は .csv、.xlsx、.jsonl のいずれかです。"
            )
        } else if options.population.is_some() && self.setup.grid.is_some() {
            tr!(
                lang,
                "--population needs areas: add --regions municipality.",
                "--population には --regions municipality が必要です。"
            )
        } else {
            return Ok(());
        };
        Err(CliError::Message(message))
    }

    fn needs_posts(&self) -> bool {
        let options = &self.args.located;
        options.by.is_some() || options.flows.is_some() || options.count.is_some()
    }

    /// Reads the population of each area, if `--population` is given. It is called before the run, so that an invalid
    /// table fails early.
    pub fn read_population(&self, atlas: &Atlas) -> Result<Option<Vec<Option<u64>>>, CliError> {
        let Some(path) = &self.args.located.population else { return Ok(None) };
        let input = idokoro::open_input(path)
            .map_err(|error| CliError::Message(format!("{}: {error}", path.display())))?;
        let table = Population::from_input(input, atlas)?;
        let residents = table.list_by_area(atlas);
        self.console.print_message(&summarize_population(&table.column, &residents, self.console.lang));
        Ok(Some(residents))
    }

    pub async fn write_outputs(
        &self,
        prediction: &Prediction,
        population: Option<&[Option<u64>]>,
        writer: &ExportWriter<'_>,
    ) -> Result<(), CliError> {
        let (options, lang) = (&self.args.located, self.console.lang);
        let import = &writer.context.imported.import;
        writer.write_file(&options.own_rows, |format| {
            let outcomes = prediction.iter_all_outcomes(prediction.get_first_summary().variant);
            ExportSpec::AnnotatedRows(outcomes.collect(), format)
        })?;
        if self.args.output.area_counts.is_none() && options.flows.is_none() && options.map.is_none() {
            return Ok(());
        }
        let can_read_again = self.setup.get_file(InputKind::Posts).is_some_and(|spec| !is_pipe(&spec.name));
        let files = (self.needs_posts() && can_read_again).then(Disk::default);
        let located =
            idokoro_pipeline::prepare_totals(prediction, self.setup, import, files.as_ref(), self.console)
                .await?;
        self.validate_data(&located)?;

        let counted = if self.args.everyone { CountedCases::Everyone } else { CountedCases::Estimated };
        let selection =
            Selection { counted, min_probability: prediction.job.study.min_confidence, by_parent: false };
        let map_options = MapOptions {
            selection,
            subject: options.count.map(Into::into),
            is_rate: true,
            ..MapOptions::default()
        };
        let context = PredictionContext {
            located: &located,
            atlas: located.data.get_atlas(),
            population,
            options: &map_options,
            cache: &TotalsCache::default(),
            min_count: MinCount(self.args.output.min_count),
            lang,
        };
        let counts = located.count_cases(Selection { counted: CountedCases::Everyone, ..selection });
        self.console.print_message(&context.format_headline(counts));
        if counts.known < counts.total_count() {
            self.console.print_message(&(context.format_accuracy(counts) + &context.format_correction()));
        }

        let totals =
            options.by.map_or(AreaCounts::Totals(context), |period| AreaCounts::Periods(context, period));
        writer.write_area_counts(&self.args.output.area_counts, totals)?;
        if let Some(path) = &options.map {
            self.write_map(path, &context, writer.context)?;
        }
        // Flows always include the known cases.
        let everyone = &MapOptions {
            selection: Selection { counted: CountedCases::Everyone, ..selection },
            ..MapOptions::default()
        };
        let context = PredictionContext { options: everyone, cache: &TotalsCache::default(), ..context };
        Ok(writer.write_area_counts(&options.flows, AreaCounts::Flows(context))?)
    }

    fn validate_data(&self, located: &LocatedCases) -> Result<(), CliError> {
        let (options, lang) = (&self.args.located, self.console.lang);
        let needs_both = options.flows.is_some()
            || options.count.is_some_and(|subject| subject != located.get_task_subject());
        if needs_both && !located.has_flows() {
            return Err(CliError::Message(tr!(
                lang,
                "--flows and --count need users who have both a home and posts with a place.",
                "--flows と --count には、居住地と場所つきの投稿の両方があるユーザーが必要です。"
            )));
        }
        if options.by.is_some_and(|by| located.calendar.list_starts(by).next().is_none()) {
            return Err(CliError::Message(tr!(
                lang,
                "--by needs posts with times: a date, and for hours a time of day.",
                "--by には日付のある投稿が必要です（hour には時刻も必要です）。"
            )));
        }
        let counts_by_area = self.args.output.area_counts.is_some() || options.map.is_some();
        if counts_by_area && !self.args.everyone && !located.data.get_labels().entries().is_empty() {
            self.console.print_message(&tr!(
                lang,
                "The counts by area are of the estimates alone. --everyone adds the known places.",
                "エリア別の集計は推定分のみです。既知の場所も含めるには --everyone を指定してください。"
            ));
        }
        Ok(())
    }

    fn write_map(
        &self,
        path: &Path,
        context: &PredictionContext,
        run: ExportContext,
    ) -> Result<(), CliError> {
        let (options, geometry) = (
            &self.args.located,
            &Geometry::from_case_counts(context.atlas, &context.list_displayed_counts()),
        );
        let view = context.compute_extent(geometry).limit_aspect_ratio();
        let render_context = RenderContext {
            lang: context.lang,
            is_synthetic: run.imported.import.is_synthetic,
            changed_settings: run.changed_settings,
            geometry,
            view,
        };
        let figure = FigureOptions {
            is_greyscale: options.greyscale,
            width_mm: options.map_width.into(),
            ..FigureOptions::default()
        };
        Ok(disk::write_bytes(path, figure.to_svg(context.build_map(), render_context).unwrap_or_default())?)
    }
}
