//! Calls to the worker. Starting a long call cancels the previous long call.

use std::rc::Rc;

use idokoro_analysis::Suppression;
use idokoro_protocol::calls::{BuildLesson, MeasureSuppression, WriteExport};
use idokoro_protocol::{Call, Export, ExportRequest, FileHandles, WorkerError};
use idokoro_report::lessons::{LessonPage, LessonSettings};
use idokoro_schema::JobError;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use super::app::{App, LongCall};
use super::inputs::Inputs;
use crate::page::download;

impl App {
    /// Sends `call`, which cannot be cancelled. On failure, displays the error and returns `None`.
    pub fn call_worker<C: Call>(self, call: C, files: FileHandles) -> impl Future<Output = Option<C::Reply>> {
        let (_, reply) = self.client.get_value().start_call(call, files);
        async move { reply.await.map_err(|error| self.show_error(error)).ok() }
    }

    /// Starts a cancellable call. `run` holds its inputs if it is a run. Any error that `on_end` returns is
    /// displayed.
    pub(super) fn start_long_call<C: Call>(
        self,
        call: C,
        run: Option<Rc<Inputs>>,
        on_end: impl FnOnce(Result<C::Reply, WorkerError>) -> Result<(), WorkerError> + 'static,
    ) {
        self.cancel_long_call();
        let files =
            run.as_deref().map_or_else(|| untrack(|| self.get_population_handle()), Inputs::to_file_handles);
        let (id, reply) = self.client.get_value().start_call(call, files);
        self.call.set(Some(LongCall { id, run }));
        self.progress.set(None);
        self.partial_result.set(None);
        self.errors.set(Vec::new());
        spawn_local(async move {
            on_end(reply.await).unwrap_or_else(|error| self.show_error(error));
            if self.call.get_untracked().is_some_and(|call| call.id == id) {
                self.call.set(None);
                self.partial_result.set(None);
            }
        });
    }

    pub fn is_busy(self) -> bool {
        self.call.read().is_some()
    }

    /// Cancels the long call, if any. The page becomes idle immediately, without waiting for the worker.
    pub fn cancel_long_call(self) {
        if let Some(call) = self.call.get_untracked() {
            self.client.get_value().cancel_call(call.id);
            self.call.set(None);
            self.partial_result.set(None);
        }
    }

    fn create_export_request(self, export: Export) -> ExportRequest {
        untrack(|| ExportRequest {
            export,
            disclosure: self.site.disclosure.get(),
            pseudonyms: self.site.pseudonyms.get_value(),
            lang: self.lang.get(),
            map_options: self.map_options.get(),
            filter: self.case_filter.get(),
        })
    }

    /// Asks how much of the file of `export`, which has counts by area, the threshold on small counts suppresses.
    pub fn measure_suppression(self, export: Export) -> impl Future<Output = Option<Suppression>> {
        self.call_worker(
            MeasureSuppression { request: self.create_export_request(export) },
            untrack(|| self.get_population_handle()),
        )
    }

    pub fn download_export(self, export: Export, file_name: String) {
        self.start_long_call(
            WriteExport { request: self.create_export_request(export) },
            None,
            move |blob| {
                self.report_download_error(download::download_blob(&blob?.0, &file_name));
                Ok(())
            },
        );
    }

    /// Computes the lesson for `settings` into `page`. The reply is discarded if the settings have changed since.
    pub fn load_lesson(self, settings: LessonSettings, page: RwSignal<Option<LessonPage>>) {
        let request = BuildLesson { settings: settings.clone(), lang: self.lang.get_untracked() };
        self.start_long_call(request, None, move |reply| {
            if *self.site.lesson_settings.read_untracked() == settings {
                page.try_set(Some(reply?));
            }
            Ok(())
        });
    }

    /// Displays an error if `outcome`, the result of a download, is a failure.
    pub fn report_download_error(self, outcome: Result<(), JsValue>) {
        if let Err(error) = outcome {
            self.show_error(JobError::WriteFailed(format!("{error:?}")).into());
        }
    }

    pub(super) fn show_error(self, error: WorkerError) {
        if error != WorkerError::Job(JobError::Cancelled) && !self.errors.read_untracked().contains(&error) {
            self.errors.write().push(error);
        }
    }
}
