//! The panel that explains the estimate for one user or post.

use idokoro_engine::{CaseExplanation, CaseId};
use idokoro_protocol::calls::ExplainCase;
use idokoro_protocol::{Disclosure, FileHandles, Scope};
use idokoro_report::items;
use idokoro_report::map::AreaScoped;
use leptos::prelude::*;

use super::cases::CaseTable;
use crate::page::map::MapView;
use crate::page::report_item::render_cards;
use crate::page::state::App;
use crate::page::viewer::Viewer;

/// A table of users or posts, beside the evidence for the selected case.
#[component]
pub fn ExplanationPanel(#[prop(into)] scope: Signal<Scope>) -> impl IntoView {
    let (app, viewer, chosen) =
        (App::from_context(), Viewer::for_displayed_run(Signal::stored(None)), RwSignal::new(None::<CaseId>));
    let run = app.pin_displayed_run();
    let explanation = LocalResource::new(move || {
        let pseudonyms = app.site.pseudonyms.get_value();
        let request = chosen.get().map(|case| ExplainCase { scope: scope.get(), case, pseudonyms });
        async move { app.call_worker(request?, FileHandles::new()).await.flatten() }
    });
    let explanation = Memo::new(move |_| explanation.get().flatten());
    Effect::new(move |_| {
        let ([explanation, _], run) = (explanation.get()?, run.get_value()?);
        let areas = match &explanation {
            CaseExplanation::User(user) => {
                user.votes.iter().map(|&(area, _)| area).chain(user.truth).collect()
            }
            CaseExplanation::Post(post) => post.iter_areas().chain(post.post.truth).collect(),
        };
        viewer.frame_areas(&AreaScoped::new(&run.areas, areas));
        matches!(explanation, CaseExplanation::Post(_)).then(|| viewer.zoom_out())
    });
    let build_items = move |Disclosure { pseudonyms, .. }| {
        let (run, [explanation, pseudonymized]) = (run.get_value()?, explanation.get()?);
        Some(items::explain_prediction(
            &if pseudonyms { pseudonymized } else { explanation },
            &run.areas,
            &run.import.zone,
            app.lang.get(),
        ))
    };
    view! {
        <div class="exhibits">
            <CaseTable scope chosen />
            // A case with a known place has no explanation.
            <section class="card map small" class:absent=move || explanation.read().is_none()>
                <MapView viewer make=Callback::new(move |disclosure| Some(build_items(disclosure)?.0)) />
            </section>
            {render_cards(
                Callback::new(move |disclosure| {
                    build_items(disclosure).map(|(_, tables)| tables).unwrap_or_default()
                }),
            )}
        </div>
    }
}
