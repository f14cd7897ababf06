//! The state that all tabs share.

use idokoro_analysis::MinCount;
use idokoro_areas::Lang;
use idokoro_protocol::Disclosure;
use idokoro_report::lessons::LessonSettings;
use idokoro_schema::IdMode;
use idokoro_view::{EmbedPart, Tab};
use leptos::prelude::*;

use super::field_errors::FieldErrors;

/// The state that is not specific to one tab.
#[derive(Clone, Copy)]
pub struct Site {
    pub lang: RwSignal<Lang>,
    pub tab: RwSignal<Tab>,
    /// The parts to show, if the page is an embed.
    pub embedded: RwSignal<Option<Vec<EmbedPart>>>,
    /// The settings of the link that could not be used.
    pub ignored_settings: RwSignal<Vec<String>>,
    pub lesson_settings: RwSignal<LessonSettings>,
    pub disclosure: RwSignal<Disclosure>,
    /// The pseudonym key of every download. Clear data reloads the page, which generates a new one.
    pub pseudonyms: StoredValue<IdMode>,
    /// The errors in the fields that set `disclosure`. They block downloads.
    pub disclosure_errors: FieldErrors,
}

impl Site {
    pub fn init_context(lang: Lang) -> Self {
        let key = IdMode::generate_key().expect("every browser has random numbers");
        let site = Self {
            lang: RwSignal::new(lang),
            tab: RwSignal::new(Tab::Homes),
            embedded: RwSignal::new(None),
            ignored_settings: RwSignal::default(),
            lesson_settings: RwSignal::default(),
            disclosure: RwSignal::new(Disclosure { min_count: MinCount::DEFAULT, pseudonyms: false }),
            pseudonyms: StoredValue::new(IdMode::Pseudonyms(key)),
            disclosure_errors: FieldErrors::default(),
        };
        provide_context(site);
        site
    }

    pub fn from_context() -> Self {
        expect_context()
    }

    /// Adds `setting`, an invalid `name=value` pair of the link, to the notice of ignored settings.
    pub fn report_ignored_setting(self, setting: &str) {
        const MAX_DISPLAYED_CHARS: usize = 60;
        self.ignored_settings.write().push(setting.chars().take(MAX_DISPLAYED_CHARS).collect());
    }

    pub fn is_part_visible(self, part: EmbedPart) -> bool {
        self.embedded.read().as_ref().is_none_or(|parts| parts.contains(&part))
    }
}
