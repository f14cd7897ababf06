//! Converts between a link and the state of the page.

use idokoro_engine::Goal;
use idokoro_view::{Link, Tab};
use leptos::prelude::*;

use crate::page::state::Tabs;

/// Returns the link to the displayed state. It has the settings that produced the result, even if the sidebar has
/// changed.
pub fn capture_link(tabs: Tabs) -> Link {
    let (site, app) = (tabs.site, tabs.get_app(tabs.site.tab.get()));
    let inputs = app.displayed.get().map(|displayed| displayed.inputs).or_else(|| app.get_running_inputs());
    let inputs = inputs.unwrap_or_else(|| app.get_inputs().into());
    Link {
        tab: app.tab,
        lang: site.lang.get(),
        embedded: None,
        lesson_settings: site.lesson_settings.get(),
        form: inputs.form.clone(),
        is_prediction: inputs.goal == Goal::Predict,
        view_state: app.get_view_state(),
    }
}

/// Applies the link to the page, replacing all settings from any earlier link to the same tab.
pub fn apply_link(link: Link, tabs: Tabs) {
    let (site, app) = (tabs.site, tabs.get_app(link.tab));
    site.lang.set(link.lang);
    site.embedded.set(link.embedded);
    match link.tab {
        Tab::Homes | Tab::Posts => {
            app.set_form(link.form);
            app.run_link(if link.is_prediction { Goal::Predict } else { Goal::Evaluate }, link.view_state);
        }
        Tab::Learn => site.lesson_settings.set(link.lesson_settings),
        Tab::Privacy => {}
    }
    site.tab.set(link.tab);
}

pub fn format_url(link: &Link) -> String {
    format!("{}#{}", get_page_url(), link.to_fragment())
}

/// Returns the URL with a `?preview` query, because a browser may refuse to frame a page with the same URL.
pub fn format_preview_url(link: &Link) -> String {
    format!("{}?preview#{}", get_page_url(), link.to_fragment())
}

pub fn get_page_url() -> String {
    let location = window().location();
    [location.origin(), location.pathname()].map(Result::unwrap_or_default).concat()
}
