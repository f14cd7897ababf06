//! The options that select which part of a result is displayed.

use idokoro_areas::Lang;
use idokoro_report::items::MapMode;
use idokoro_report::{Localize, Section, tr};
use strum::{Display, EnumString, VariantArray};

use crate::Tab;

/// The map options of an evaluation, and the panel that is open under either kind of result.
#[derive(Clone, Debug, PartialEq)]
pub struct ViewOptions {
    /// What the map of an evaluation shows.
    pub map: MapMode,
    /// The open panel under the result.
    pub panel: Panel,
    /// The code of the selected area. Unlike an area id, it stays valid in the next run.
    pub area: Option<String>,
}

impl ViewOptions {
    /// Returns the options that `tab` opens with.
    pub fn default_for(tab: Tab) -> Self {
        let panel = if tab == Tab::Posts { Panel::Measures } else { Panel::Failures };
        Self { map: MapMode::SideBySide, panel, area: None }
    }
}

/// The tabs under the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Panel {
    /// Where the estimates of homes are wrong.
    Failures,
    /// Every metric of each result row.
    Measures,
    /// The calibration of the probabilities.
    Confidence,
    /// The significance tests between result rows.
    Significance,
    /// One result row against each of the others.
    HeadToHead,
    /// The statistics of the follow graph.
    Network,
    /// The paper's tables and figures.
    Paper,
    /// The evidence for one tested case.
    Explain,
    /// The table of predicted cases.
    Predict,
    /// The most local words of each area.
    Words,
    /// The import report.
    Import,
    /// The downloads.
    Export,
}

impl Panel {
    /// Returns the report section that the panel shows, or `None` if it has a view of its own.
    pub fn to_section(self) -> Option<Section> {
        Some(match self {
            Self::Failures => Section::Failures,
            Self::Measures => Section::Measures,
            Self::Confidence => Section::Confidence,
            Self::Significance => Section::Significance,
            Self::Network => Section::Network,
            Self::Paper => Section::Paper,
            Self::HeadToHead | Self::Explain | Self::Predict | Self::Words | Self::Import | Self::Export => {
                return None;
            }
        })
    }

    /// Returns whether the panel is hidden under a prediction.
    pub fn requires_evaluation(self) -> bool {
        !matches!(self, Self::Predict | Self::Words | Self::Import)
    }

    /// Returns whether the panel is hidden on the Posts tab.
    pub fn is_homes_only(self) -> bool {
        matches!(self, Self::Failures | Self::Significance | Self::Network)
    }
}

impl Localize for Panel {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::HeadToHead => tr!(lang, "Head to head", "一対一の比較"),
            Self::Explain => tr!(lang, "Why this estimate", "推定の根拠"),
            Self::Predict => tr!(lang, "Table", "一覧"),
            Self::Words => tr!(lang, "Local words", "地域の単語"),
            Self::Import => tr!(lang, "Import report", "読み込み結果"),
            Self::Export => tr!(lang, "Export", "書き出し"),
            _ => self.to_section().map(|section| section.localize(lang)).unwrap_or_default(),
        }
    }
}
