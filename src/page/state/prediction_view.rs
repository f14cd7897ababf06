//! Fetches the view of the displayed prediction from the worker whenever the map options change.

use std::sync::Arc;

use idokoro_protocol::calls::BuildPredictionView;
use idokoro_protocol::{PredictionView, RunSummary};
use leptos::prelude::*;

use crate::page::state::{App, Basemap, DisplayedResult};

/// A prediction view, with the run that it belongs to and its basemap.
struct LoadedView {
    run: Arc<RunSummary>,
    prediction_view: PredictionView,
    basemap: Basemap,
}

/// The latest prediction view. It is kept while the next one loads, and intermediate map options are skipped.
#[derive(Clone, Copy)]
pub struct PredictionViewResource {
    app: App,
    latest: LocalResource<Option<Arc<LoadedView>>>,
}

impl PredictionViewResource {
    pub fn init_context() -> Self {
        let app = App::from_context();
        // Caches the parents' basemap (second), keyed by the run's basemap (first).
        let parents = StoredValue::new(None::<(Basemap, Basemap)>);
        let latest = LocalResource::new(move || {
            let displayed = app.displayed.get().filter(|shown| shown.get_report().is_none());
            let (map_options, lang, files) =
                (app.map_options.get(), app.lang.get(), app.get_population_handle());
            async move {
                let displayed: DisplayedResult = displayed?;
                let cached_basemap = parents
                    .try_get_value()?
                    .filter(|(run_basemap, _)| *run_basemap == displayed.to_basemap())
                    .map(|(_, it)| it);
                let request =
                    BuildPredictionView { map_options, lang, needs_parent_basemap: cached_basemap.is_none() };
                let mut prediction_view: PredictionView = app.call_worker(request, files).await??;
                let received_basemap = prediction_view
                    .parents
                    .take()
                    .map(|(areas, geometry)| Basemap { areas: areas.into(), geometry: geometry.into() });
                let parent_basemap = received_basemap.or(cached_basemap);
                parents
                    .try_set_value(parent_basemap.clone().map(|basemap| (displayed.to_basemap(), basemap)));
                let basemap =
                    if prediction_view.by_parent { parent_basemap? } else { displayed.to_basemap() };
                Some(Arc::new(LoadedView { run: displayed.run, prediction_view, basemap }))
            }
        });
        let view_resource = Self { app, latest };
        provide_context(view_resource);
        view_resource
    }

    pub fn from_context() -> Self {
        expect_context()
    }

    fn get_loaded_view(self) -> Option<Arc<LoadedView>> {
        let run = self.app.displayed.get()?.run;
        self.latest.get().flatten().filter(|loaded| Arc::ptr_eq(&loaded.run, &run))
    }

    /// Applies `select` to the view. Returns `None` until the first view of the displayed run has loaded.
    pub fn with_view<T>(self, select: impl FnOnce(&PredictionView) -> T) -> Option<T> {
        self.get_loaded_view().map(|loaded| select(&loaded.prediction_view))
    }

    /// Returns a memo of the value that `select` extracts, so that dependents update only when it changes.
    pub fn create_memo<T: PartialEq + Send + Sync + 'static>(
        self,
        select: fn(&PredictionView) -> T,
    ) -> Memo<Option<T>> {
        Memo::new(move |_| self.with_view(select))
    }

    pub fn get_basemap(self) -> Option<Basemap> {
        self.get_loaded_view().map(|loaded| loaded.basemap.clone())
    }
}
