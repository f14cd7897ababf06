//! Links, which store settings in the URL fragment. A browser does not send the fragment to the server.
//!
//! Users store links, so every version must keep opening. `tests/links.spec.ts` has one link of each version.

mod migrate;
mod parameters;
mod settings;
#[cfg(test)]
mod tests;

use idokoro_areas::Lang;
use idokoro_report::lessons::LessonSettings;
use itertools::Itertools;

use self::parameters::{Parameters, escape_value};
use self::settings::list_settings;
use crate::{EmbedPart, Form, Tab, ViewState};

/// The version of the link format that this release writes.
pub const LINK_VERSION: u32 = 2;

/// Everything that a link can hold. None of it comes from the user's files.
#[derive(Clone)]
pub struct Link {
    /// The tab to open.
    pub tab: Tab,
    /// The language of the page.
    pub lang: Lang,
    /// The parts to show in an embed, or `None` for the whole page.
    pub embedded: Option<Vec<EmbedPart>>,
    /// The lesson and its controls, for the Learn tab.
    pub lesson_settings: LessonSettings,
    /// The settings of the run, for the Homes and Posts tabs.
    pub form: Form,
    /// Whether the link runs a prediction rather than an evaluation.
    pub is_prediction: bool,
    /// The selections within the result.
    pub view_state: ViewState,
}

impl Link {
    /// Returns the link to `tab` with default settings.
    pub fn default_for(tab: Tab, lang: Lang) -> Self {
        Self {
            tab,
            lang,
            embedded: None,
            lesson_settings: LessonSettings::default(),
            form: Form::default_for(tab),
            is_prediction: false,
            view_state: ViewState::default_for(tab),
        }
    }

    /// Returns the link to an embed that shows only `parts`.
    pub fn with_embedded_parts(self, parts: Vec<EmbedPart>) -> Self {
        Self { embedded: Some(parts), ..self }
    }

    /// Parses `fragment` into a link and a list of its invalid `name=value` pairs. Omitted settings get their
    /// defaults.
    pub fn parse_fragment(fragment: &str, lang: Lang) -> (Self, Vec<String>) {
        let params = Parameters::parse(fragment);
        // The tab decides what the other names mean.
        let tab = params.get("tab").and_then(|tab| tab.parse().ok()).unwrap_or(Tab::Homes);
        let (mut link, known, mut ignored) = (Self::default_for(tab, lang), list_settings(tab), Vec::new());
        migrate::apply_legacy_defaults(&mut link, &params);
        for (name, value) in params.iter() {
            let is_used = match known.iter().find(|setting| setting.name == name) {
                Some(setting) => setting.apply_value(&mut link, value),
                None => {
                    name == "v" && value.parse().is_ok_and(|version| (1..=LINK_VERSION).contains(&version))
                }
            };
            if !is_used {
                ignored.push(format!("{name}={value}"));
            }
        }
        if params.get("sure").is_none() {
            link.view_state.map_options.selection.min_probability = link.form.study.min_confidence;
        }
        (link, ignored)
    }

    /// Formats the URL fragment. Default values are included, so that the link keeps its meaning if a default
    /// changes.
    pub fn to_fragment(&self) -> String {
        let written = list_settings(self.tab).into_iter().filter(|setting| setting.is_required_by(self));
        // Values that the page generates need no escaping, but a name that came from a link may.
        let pairs =
            written.map(|setting| format!("{}={}", setting.name, escape_value(&setting.format_value(self))));
        format!("v={LINK_VERSION}&{}", pairs.format("&"))
    }
}
