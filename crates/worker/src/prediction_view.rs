//! Builds the maps, charts and tables of a prediction for a given set of map options.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use idokoro_analysis::{CaseCounts, CountedCases, LocatedCases, MinCount, Place, Selection};
use idokoro_areas::{Atlas, Lang, Level};
use idokoro_engine::{Fit, Prediction};
use idokoro_pipeline::Population;
use idokoro_pipeline::export::select_file_to_annotate;
use idokoro_protocol::{PredictionItemKind, PredictionView};
use idokoro_report::items::{MapOptions, PredictionContext, TotalsCache};
use idokoro_report::map::Geometry;
use idokoro_report::{Localize, ReportItem, summarize_population, tr};
use idokoro_schema::JobError;
use web_sys::File;

use super::blobs;
use super::data::LoadedData;
use super::run::CompletedRun;
use super::sink::CallSink;

/// The name, size and modification time of a file, which together identify it.
type FileStamp = (String, f64, f64);
type PopulationResult = Rc<Result<Population, JobError>>;

/// The state that the worker derives from a prediction and caches between calls.
pub struct PredictionState {
    pub located: LocatedCases,
    fit: Option<Fit>,
    /// An atlas with one area for each parent, and its geometry. Both are built on first use.
    parents: OnceCell<(Arc<Atlas>, Geometry)>,
    /// The cached totals for the most recent map options.
    totals: RefCell<Option<(MapOptions, Rc<TotalsCache>)>>,
    population: RefCell<Option<(FileStamp, PopulationResult)>>,
}

/// The parameters of a view of a prediction, including the population table that rates need.
pub struct ViewParams<'a> {
    pub map_options: &'a MapOptions,
    pub population: Option<&'a File>,
    pub min_count: MinCount,
    pub lang: Lang,
}

impl PredictionState {
    pub async fn new(prediction: &Prediction, data: &LoadedData, sink: &CallSink) -> Result<Self, JobError> {
        let (source, import) = (&data.source, &data.loaded.import);
        Ok(Self {
            located: idokoro_pipeline::prepare_totals(
                prediction,
                &source.setup,
                import,
                Some(&source.files),
                sink,
            )
            .await?,
            fit: prediction.get_first_summary().fit,
            parents: OnceCell::new(),
            totals: RefCell::default(),
            population: RefCell::default(),
        })
    }

    /// Returns whether the areas merge into a smaller number of parents, which can be mapped.
    fn has_parents(&self) -> bool {
        let (atlas, areas) = (self.located.data.get_atlas(), self.located.get_areas());
        // Areas with Japanese codes merge into prefectures, whatever parents they were given.
        let merge_into_parents = areas.has_prefectures() || !atlas.has_japanese_codes();
        atlas.get_grid_base().is_none() && merge_into_parents && areas.iter_parent_ids().len() < areas.len()
    }

    /// Returns the atlas and geometry of the parents. Returns `None` unless `by_parent` is set and they can be
    /// mapped.
    pub fn get_parent_basemap(&self, by_parent: bool) -> Option<&(Arc<Atlas>, Geometry)> {
        let merge = || {
            let atlas = self.located.data.get_atlas().clone().merge_to_level(Level::Prefecture);
            let totals = self.located.estimate_all(self.located.get_task_subject(), Selection::default());
            // The world's parents keep their order when merged. Other atlases ignore the counts.
            let parents = self.located.get_areas().iter_parent_ids();
            let counts: Vec<f64> = parents.map(|parent| totals.get(Place::Parent(parent)).expected).collect();
            (atlas.clone(), Geometry::from_case_counts(&atlas, &counts))
        };
        (by_parent && self.has_parents()).then(|| self.parents.get_or_init(merge))
    }

    /// Returns the selection of `map_options`, with `by_parent` cleared if the parents cannot be mapped.
    pub fn resolve_selection(&self, map_options: &MapOptions) -> Selection {
        Selection {
            by_parent: map_options.selection.by_parent && self.has_parents(),
            ..map_options.selection
        }
    }

    /// Calls `read` with the report context for `params`.
    pub fn with_context<T>(&self, params: &ViewParams, read: impl FnOnce(PredictionContext) -> T) -> T {
        let ViewParams { min_count, lang, .. } = *params;
        let map_options = &MapOptions {
            selection: self.resolve_selection(params.map_options),
            ..params.map_options.clone()
        };
        let atlas = self
            .get_parent_basemap(map_options.selection.by_parent)
            .map_or(self.located.data.get_atlas(), |(atlas, _)| atlas);
        let table = self.load_population(params.population);
        let residents = table.as_deref().and_then(|table| Some(table.as_ref().ok()?.list_by_area(atlas)));
        let (cache, population) = (&self.get_cache(map_options), residents.as_deref());
        read(PredictionContext {
            located: &self.located,
            atlas,
            population,
            options: map_options,
            cache,
            min_count,
            lang,
        })
    }

    fn get_cache(&self, map_options: &MapOptions) -> Rc<TotalsCache> {
        let cache = self
            .totals
            .take()
            .filter(|(last, _)| last.has_same_totals(map_options))
            .unzip()
            .1
            .unwrap_or_default();
        self.totals.replace(Some((map_options.clone(), cache.clone())));
        cache
    }

    /// Reads the population table in `file`, with caching. Returns `None` on a grid, whose cells have no population.
    fn load_population(&self, file: Option<&File>) -> Option<PopulationResult> {
        let atlas = self.located.data.get_atlas();
        let file = file.filter(|_| atlas.get_grid_base().is_none())?;
        let stamp = (file.name(), file.size(), file.last_modified());
        let cached = self.population.take().filter(|(last, _)| *last == stamp);
        let table = cached
            .map_or_else(|| Population::from_input(blobs::open_file(file), atlas).into(), |(_, table)| table);
        self.population.replace(Some((stamp, table.clone())));
        Some(table)
    }

    /// Builds one report item, with small counts suppressed as `params` specifies.
    pub fn build_item(&self, item_kind: PredictionItemKind, params: &ViewParams) -> Option<ReportItem> {
        self.with_context(params, |context| match item_kind {
            PredictionItemKind::Map => Some(context.build_map()),
            PredictionItemKind::Ranking => Some(context.build_ranking_table()),
            PredictionItemKind::Timeline => context.build_timeline_chart(),
            PredictionItemKind::Visitors => context.build_visitor_table(),
        })
    }

    /// Builds the view for `params`. It includes the parents' basemap only if `needs_parent_basemap` is set.
    pub fn build_view(
        &self,
        run: &CompletedRun,
        params: &ViewParams,
        needs_parent_basemap: bool,
    ) -> PredictionView {
        let (selection, setup) = (self.resolve_selection(params.map_options), &run.data.source.setup);
        let parents = self.get_parent_basemap(selection.by_parent);
        let stats = self.located.count_cases(Selection { counted: CountedCases::Everyone, ..selection });
        self.with_context(params, |context| PredictionView {
            stats,
            headline: context.format_headline(stats),
            accuracy_summary: self.format_accuracy_summary(context, stats),
            subject: context.get_map_subject(),
            has_flows: self.located.has_flows(),
            has_parents: self.has_parents(),
            has_probabilities: stats.known < stats.total_count()
                && self.located.variant.method.get_info().gives_probabilities,
            by_parent: selection.by_parent,
            parents: parents
                .filter(|_| needs_parent_basemap)
                .map(|(atlas, ground)| (atlas.table().clone(), ground.clone())),
            area: context.get_selected_area(),
            extent: context.compute_extent(parents.map_or(&run.geometry, |(_, geometry)| geometry)),
            period_lengths: context.list_period_lengths(),
            period_length: context.get_period_length(),
            periods: context.list_periods(),
            population: params.population.map(|file| self.format_population_summary(file, context)),
            source_file_name: select_file_to_annotate(setup)
                .and_then(|kind| Some(setup.get_file(kind)?.name.clone())),
            map: context.build_map(),
            ranking: context.build_ranking_table(),
            timeline: context.build_timeline_chart(),
            visitors: context.build_visitor_table(),
        })
    }

    /// Describes the accuracy of the estimates, with a caveat if the model's weights were not fitted.
    fn format_accuracy_summary(&self, context: PredictionContext, stats: CaseCounts) -> String {
        let fixed = self.fit.filter(|&fit| fit == Fit::Fixed && stats.known < stats.total_count());
        let caveat = fixed.map(|fit| tr!(context.lang, " ", "") + &fit.localize(context.lang));
        context.format_accuracy(stats) + &caveat.unwrap_or_default()
    }

    fn format_population_summary(&self, file: &File, context: PredictionContext) -> Result<String, String> {
        match self.load_population(Some(file)).as_deref() {
            Some(Ok(table)) => {
                Ok(summarize_population(&table.column, context.population.unwrap_or_default(), context.lang))
            }
            Some(Err(error)) => Err(error.localize(context.lang)),
            None => Err(tr!(
                context.lang,
                "Cells have no population. Locate on areas.",
                "グリッドには人口がありません。エリア単位で推定してください。"
            )),
        }
    }
}
