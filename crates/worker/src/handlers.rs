//! Dispatches each call to the code that answers it.

use idokoro_analysis::MinCount;
use idokoro_pipeline::LessonLoader;
use idokoro_pipeline::export::pseudonymize_explanation;
use idokoro_protocol::{BlobReply, Call, FileHandles, Reply, Request, WorkerError};
use wasm_bindgen::JsValue;

use super::blobs::AttachedFiles;
use super::prediction_view::ViewParams;
use super::session::Session;
use super::sink::CallSink;
use super::{cases, exports, inspect, search};

/// Answers `call` with `handler`, which must return the reply type that the call declares.
async fn respond_to<C: Call>(
    call: C,
    handler: impl AsyncFnOnce(C) -> Result<C::Reply, WorkerError>,
) -> Result<JsValue, WorkerError> {
    handler(call).await.map(Reply::into_js)
}

/// Executes `request` with its attached files `handles`, and returns the value to post.
pub async fn handle_request(
    session: &Session,
    request: Request,
    handles: FileHandles,
    sink: &CallSink,
) -> Result<JsValue, WorkerError> {
    let first_file = handles.values().next().cloned();
    let (population, run) = (first_file.as_ref(), || session.get_last_run());
    match request {
        Request::InspectFile(call) => {
            respond_to(*call, async |call| Ok(inspect::inspect_file(call.target, handles, sink).await?)).await
        }
        Request::ExecuteRun(call) => {
            respond_to(*call, async |call| Ok(session.execute_run(call.spec, handles, sink).await?)).await
        }
        Request::RestoreRun(call) => {
            respond_to(*call, async |call| {
                session.restore_run(call.spec, call.data_version, handles, sink).await
            })
            .await
        }
        Request::ComputeBreakdown(call) => {
            respond_to(*call, async |call| Ok(run()?.compute_breakdown(call.row_id))).await
        }
        Request::CompareRows(call) => {
            respond_to(*call, async |call| Ok(run()?.compare_head_to_head(call.row_id, sink).await?)).await
        }
        Request::BuildPredictionView(call) => {
            respond_to(*call, async |call| {
                let (run, map_options) = (run()?, &call.map_options);
                let params =
                    &ViewParams { map_options, population, min_count: MinCount::SHOW_ALL, lang: call.lang };
                Ok(run
                    .prediction_state
                    .as_ref()
                    .map(|state| state.build_view(&run, params, call.needs_parent_basemap)))
            })
            .await
        }
        Request::BuildPredictionItem(call) => {
            respond_to(*call, async |call| {
                let (map_options, min_count) = (&call.map_options, call.min_count);
                let params = &ViewParams { map_options, population, min_count, lang: call.lang };
                Ok(run()?.get_prediction_state()?.build_item(call.item_kind, params))
            })
            .await
        }
        Request::FindAreas(call) => {
            respond_to(*call, async |call| {
                Ok(search::find_areas(run()?.get_atlas(call.by_parent), &call.text, call.lang))
            })
            .await
        }
        Request::ListCases(call) => {
            respond_to(*call, async |call| Ok(cases::build_page(&*run()?, &call.query))).await
        }
        Request::ExplainCase(call) => {
            respond_to(*call, async |call| {
                let explanation = run()?.explain_case(call.scope, call.case, sink).await;
                Ok(explanation
                    .map(|original| [original.clone(), pseudonymize_explanation(original, call.pseudonyms)]))
            })
            .await
        }
        Request::FindLocalWords(call) => {
            respond_to(*call, async |_| Ok(run()?.output.get_data().find_local_words(sink).await?)).await
        }
        Request::BuildLesson(call) => {
            respond_to(*call, async |call| {
                let resources = &LessonLoader { files: &AttachedFiles::new(handles), sink };
                Ok(session.lesson_cache.build_page(&call.settings, call.lang, resources, sink).await?)
            })
            .await
        }
        Request::WriteExport(call) => {
            respond_to(*call, async |call| {
                let blob = exports::write_export(&*run()?, &call.request, population, sink).await?;
                sink.poll_cancellation().await?;
                Ok(BlobReply(blob))
            })
            .await
        }
        Request::MeasureSuppression(call) => {
            respond_to(*call, async |call| exports::measure_suppression(&*run()?, &call.request, population))
                .await
        }
        Request::RenderItem(call) => {
            respond_to(*call, async |call| exports::render_item(&*run()?, call.spec).map(BlobReply)).await
        }
        Request::JoinPool(call) => {
            respond_to(*call, async |call| Ok(session.join_pool(call.spec, handles, sink).await?)).await
        }
        Request::ExecuteWorkItem(call) => {
            respond_to(*call, async |call| session.execute_work_item(call.work_item, sink).await).await
        }
    }
}
