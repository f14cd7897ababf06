//! The term for the unit that groups areas.

use idokoro_areas::{AreaTable, Lang};
use idokoro_engine::{ComparedQuantity, Metric};

use super::Localize;
use crate::{terms, tr};

/// The term for the parents of a table of areas. "Prefecture" would be wrong for a state or a country.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParentTerm {
    /// "Prefecture", for the areas of Japan.
    Prefecture,
    /// The generic "parent area", for any other atlas.
    ParentArea,
}

terms!(ParentTerm {
    Prefecture: "prefecture", "都道府県";
    ParentArea: "parent area", "上位エリア";
});

impl ParentTerm {
    /// Returns the term for the parents of `areas`.
    pub fn from_areas(areas: &AreaTable) -> Self {
        if areas.has_prefectures() { Self::Prefecture } else { Self::ParentArea }
    }

    /// Returns the capitalized term, for the start of a heading.
    pub fn format_heading(self, lang: Lang) -> String {
        match self {
            Self::Prefecture => tr!(lang, "Prefecture", "都道府県"),
            Self::ParentArea => tr!(lang, "Parent area", "上位エリア"),
        }
    }

    /// Returns the name of `metric`. The name of a parent-level metric contains this term.
    pub fn format_metric(self, metric: Metric, lang: Lang) -> String {
        match (self, metric) {
            (Self::Prefecture, Metric::ParentPrecision) => {
                tr!(lang, "Prefecture precision", "都道府県 適合率")
            }
            (Self::Prefecture, Metric::ParentRecall) => tr!(lang, "Prefecture recall", "都道府県 再現率"),
            (Self::Prefecture, Metric::ParentF1) => tr!(lang, "Prefecture F1", "都道府県 F値"),
            _ => metric.localize(lang),
        }
    }

    /// Returns the name of the quantity that a significance test compares.
    pub(crate) fn format_compared(self, compared: ComparedQuantity, lang: Lang) -> String {
        let parent = self.localize(lang);
        match compared {
            ComparedQuantity::Area => tr!(lang, "Right area", "エリアの正誤"),
            ComparedQuantity::Parent => tr!(lang, "Right {parent}", "{parent}の正誤"),
            ComparedQuantity::Metric(metric) => self.format_metric(metric, lang),
        }
    }
}
