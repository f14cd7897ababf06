//! Keeps the URL in sync with the page, and makes Back and Forward navigate between tabs and lessons.

use std::time::Duration;

use idokoro_report::lessons::Lesson;
use idokoro_report::{Localize, tr};
use idokoro_view::{LINK_VERSION, Link, Tab};
use leptos::ev;
use leptos::prelude::*;

use super::page_state::{apply_link, capture_link, format_url, get_page_url};
use crate::page::state::Tabs;

/// Safari allows at most 100 history updates in 10 seconds, which dragging a map would exceed.
const URL_WRITE_INTERVAL: Duration = Duration::from_millis(150);

/// The part of the page state that gets its own history entry.
#[derive(Clone, Copy, PartialEq)]
struct Route {
    tab: Tab,
    lesson: Option<Lesson>,
}

impl Route {
    fn from_link(link: &Link) -> Self {
        Self { tab: link.tab, lesson: (link.tab == Tab::Learn).then_some(link.lesson_settings.lesson) }
    }
}

/// The page's entries in the browser's history.
#[derive(Clone, Copy)]
pub struct History {
    tabs: Tabs,
    /// A random id stored in the entries created since a link was last opened. The page state is newer than their
    /// URLs.
    visit_id: StoredValue<f64>,
    /// The route of the current entry.
    route: StoredValue<Option<Route>>,
    /// The URL to write when the throttle interval ends.
    pending_url: StoredValue<Option<String>>,
    is_throttled: StoredValue<bool>,
    is_clearing: StoredValue<bool>,
}

impl History {
    /// Opens the current URL, keeps it in sync with the page from then on, and provides the history as context.
    pub fn init_context(tabs: Tabs) {
        let (visit_id, route, pending_url, is_throttled, is_clearing) = Default::default();
        let history = Self { tabs, visit_id, route, pending_url, is_throttled, is_clearing };
        provide_context(history);
        untrack(|| history.open_current_url());
        window_event_listener(ev::popstate, move |event| {
            untrack(|| history.handle_popstate(event.state().as_f64()))
        });
        window_event_listener(ev::beforeunload, move |event| {
            if untrack(|| tabs.has_user_files()) && !history.is_clearing.get_value() {
                event.prevent_default();
            }
        });
        let state = Memo::new(move |_| {
            let link = capture_link(tabs);
            (
                link.to_fragment(),
                tabs.get_app(link.tab).get_running_inputs().is_some(),
                tabs.site.embedded.get(),
            )
        });
        // The URL stays as it was entered until the state changes.
        Effect::new(move |last: Option<()>| {
            let _ = state.read();
            untrack(|| history.sync_with_page(last.is_none()));
        });
    }

    pub fn from_context() -> Self {
        expect_context()
    }

    /// Reloads the current tab with default settings, which releases all files, worker memory and blobs.
    pub fn reset_page(self) {
        let (tab, lang) = (self.tabs.site.tab.get_untracked(), self.tabs.site.lang.get_untracked());
        self.replace_entry(Some(&format!("{}#v={LINK_VERSION}&tab={tab}&lang={lang}", get_page_url())));
        self.is_clearing.set_value(true);
        let _ = window().location().reload();
    }

    fn parse_current_url(self) -> (Link, Vec<String>) {
        let fragment = window().location().hash().unwrap_or_default();
        let (link, ignored) =
            Link::parse_fragment(fragment.trim_start_matches('#'), self.tabs.site.lang.get());
        self.route.set_value(Some(Route::from_link(&link)));
        self.pending_url.set_value(None);
        (link, ignored)
    }

    /// Opens the current URL as a link. Invalid settings are listed on the page, and the others are applied.
    fn open_current_url(self) {
        let (site, (link, ignored)) = (self.tabs.site, self.parse_current_url());
        site.ignored_settings.set(Vec::new());
        ignored.iter().for_each(|setting| site.report_ignored_setting(setting));
        apply_link(link, self.tabs);
        self.visit_id.set_value(js_sys::Math::random());
        self.replace_entry(None);
    }

    /// Handles navigation to a history entry. `entry_visit_id` is `None` for a URL that was just typed or clicked.
    fn handle_popstate(self, entry_visit_id: Option<f64>) {
        let (site, (link, _)) = (self.tabs.site, self.parse_current_url());
        // Going back never changes the settings that the user chose for their own files.
        let keeps_state = entry_visit_id == Some(self.visit_id.get_value())
            || entry_visit_id.is_some() && self.tabs.get_app(link.tab).has_user_files();
        if !keeps_state {
            return self.open_current_url();
        }
        if link.tab == Tab::Learn {
            site.lesson_settings.set(link.lesson_settings);
        }
        site.embedded.set(link.embedded);
        site.tab.set(link.tab);
        self.sync_with_page(false);
    }

    fn sync_with_page(self, is_first: bool) {
        let (site, link) = (self.tabs.site, capture_link(self.tabs));
        let (route, is_running) =
            (Route::from_link(&link), self.tabs.get_app(link.tab).get_running_inputs().is_some());
        if site.embedded.read().is_some() {
            // An embed shares its history with the host page, so its URL is left unchanged.
        } else if self.route.get_value() != Some(route) {
            self.push_entry(route, &format_url(&link));
        } else if !is_first && !is_running {
            self.pending_url.set_value(Some(format_url(&link)));
            self.write_url_throttled();
        }
        document().set_title(&match route {
            Route { lesson: Some(lesson), .. } => format!("{} · Idokoro", lesson.localize(link.lang)),
            Route { tab: Tab::Homes, .. } => {
                tr!(link.lang, "Idokoro: where users live", "Idokoro 居所：居住地推定")
            }
            Route { tab, .. } => format!("{} · Idokoro", tab.localize(link.lang)),
        });
    }

    fn write_url_throttled(self) {
        if self.is_throttled.get_value() || !self.flush_pending_url() {
            return;
        }
        self.is_throttled.set_value(true);
        let resume = move || {
            self.is_throttled.set_value(false);
            self.write_url_throttled();
        };
        set_timeout(resume, URL_WRITE_INTERVAL);
    }

    /// Writes the pending URL if it differs from the current one, and returns whether it did.
    fn flush_pending_url(self) -> bool {
        let url = self.pending_url.write_value().take();
        let url = url.filter(|address| window().location().href().as_ref() != Ok(address));
        url.inspect(|url| self.replace_entry(Some(url))).is_some()
    }

    /// Stores the visit id in the current entry, and sets its URL if `url` is given.
    ///
    /// Errors are ignored: a browser may refuse, as in a sandboxed frame, and the page works without history.
    fn replace_entry(self, url: Option<&str>) {
        let state = self.visit_id.get_value().into();
        if !self.is_clearing.get_value() {
            let _ = window().history().and_then(|history| history.replace_state_with_url(&state, "", url));
        }
    }

    fn push_entry(self, route: Route, url: &str) {
        self.flush_pending_url();
        self.route.set_value(Some(route));
        let state = self.visit_id.get_value().into();
        let _ = window().history().and_then(|history| history.push_state_with_url(&state, "", Some(url)));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
}
