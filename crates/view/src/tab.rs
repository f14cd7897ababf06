//! The tabs of the page, and the parts of a tab that an embed can include.

use idokoro_engine::Task;
use idokoro_report::terms;
use strum::{Display, EnumString, VariantArray};

/// A top-level tab of the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Tab {
    /// Estimates where users live.
    Homes,
    /// Estimates where posts were sent.
    Posts,
    /// Shows the lessons.
    Learn,
    /// Explains what happens to the data.
    Privacy,
}

impl Tab {
    /// Returns the tab's task. Learn and Privacy have no task, and use that of Homes.
    pub fn to_task(self) -> Task {
        if self == Self::Posts { Task::Posts } else { Task::Homes }
    }
}

terms!(Tab {
    Homes: "Homes", "居住地";
    Posts: "Posts", "投稿";
    Learn: "Learn", "学ぶ";
    Privacy: "Privacy", "プライバシー";
});

/// A part of the Homes or Posts tab that an embed may include.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum EmbedPart {
    /// The sidebar with the files and the settings.
    Controls,
    /// The main map.
    Map,
    /// The table of results, or the summary of a prediction.
    Results,
    /// The charts beside the map.
    Plots,
    /// The panels under the result.
    Details,
}

terms!(EmbedPart {
    Controls: "Data and settings", "データと設定";
    Map: "Map", "地図";
    Results: "Results", "結果の表";
    Plots: "Error plots", "誤差のグラフ";
    Details: "Details", "詳細";
});
