//! The states of all tabs.

use idokoro_view::Tab;
use leptos::prelude::*;

use super::app::App;
use super::opening::SlotQuestion;
use super::site::Site;

/// The state of every tab.
#[derive(Clone, Copy)]
pub struct Tabs {
    pub site: Site,
    apps: StoredValue<[App; 4]>,
    paste_count: StoredValue<u32>,
    /// The dropped files that wait for the user to choose their slots.
    pub questions: RwSignal<Vec<SlotQuestion>, LocalStorage>,
}

impl Tabs {
    pub fn init_context(site: Site) -> Self {
        let apps = [Tab::Homes, Tab::Posts, Tab::Learn, Tab::Privacy].map(|tab| App::new(site, tab));
        let tabs = Self {
            site,
            apps: StoredValue::new(apps),
            paste_count: StoredValue::new(0),
            questions: RwSignal::new_local(Vec::new()),
        };
        provide_context(tabs);
        tabs
    }

    pub fn from_context() -> Self {
        expect_context()
    }

    pub fn get_app(self, tab: Tab) -> App {
        self.apps.read_value()[tab as usize]
    }

    /// Returns whether any tab has files of the user's, which leaving the page would discard.
    pub fn has_user_files(self) -> bool {
        self.apps.read_value().iter().any(|app| app.has_user_files())
    }

    /// Returns a new number for the name of a pasted file, so that a record can distinguish such files.
    pub fn allocate_paste_number(self) -> u32 {
        *self.paste_count.write_value() += 1;
        self.paste_count.get_value()
    }

    /// Copies a dump from the other task tab to `app`, so that one dump serves both Homes and Posts.
    pub fn share_files_with(self, app: App) {
        app.copy_shared_files_from(self.get_app(if app.is_for_posts() { Tab::Homes } else { Tab::Posts }));
    }

    pub(super) fn activate_tab(self, tab: Tab) -> App {
        self.site.tab.set(tab);
        self.get_app(tab)
    }

    /// Activates the Homes tab unless Posts is active, and returns the active tab's state.
    pub(super) fn activate_task_tab(self) -> App {
        self.activate_tab(if self.site.tab.get_untracked() == Tab::Posts { Tab::Posts } else { Tab::Homes })
    }
}
