//! A glossary of terms, for users who cannot hover to see tooltips.

use leptos::prelude::*;

/// A collapsed list of `terms`, each a pair of a term and its hint.
#[component]
pub fn Hints(terms: Signal<Vec<(String, String)>>) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let entry = |(term, hint)| {
        view! {
            <dt>{term}</dt>
            <dd>{hint}</dd>
        }
    };
    view! {
        <details class="hints" on:toggle=move |_| is_open.set(true)>
            <summary>{t!("What these mean", "用語の説明")}</summary>
            {move || is_open.get().then(|| view! { <dl>{terms.get().into_iter().map(entry).collect_view()}</dl> })}
        </details>
    }
}
