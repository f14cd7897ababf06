//! The display options of a prediction map.

use idokoro_analysis::{CountedCases, Period, Selection, Subject};
use idokoro_engine::posts::UnixSeconds;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::terms;

/// What a prediction map counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum MapSubject {
    /// Users, by home area.
    Homes,
    /// Posts, by the area where they were sent.
    Posts,
    /// The users who posted in the selected area, by home area.
    Visitors,
}

idokoro_engine::impl_enum_setting!(MapSubject);

impl From<Subject> for MapSubject {
    fn from(subject: Subject) -> Self {
        if subject == Subject::Homes { Self::Homes } else { Self::Posts }
    }
}

/// The display options of a prediction map. An option that the data does not support falls back to its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MapOptions {
    /// Which cases are counted, and at which area level.
    pub selection: Selection,
    /// What the map counts. `None` selects the cases that the task predicts.
    pub subject: Option<MapSubject>,
    /// Whether to display rates per 100,000 residents instead of counts.
    pub is_rate: bool,
    /// The period length. `None` selects one that suits the time span of the data.
    pub period_length: Option<Period>,
    /// A timestamp within the displayed period, or `None` for all time.
    pub time: Option<UnixSeconds>,
    /// The code of the selected area. Unlike an area id, a code is stable across runs.
    pub area: Option<String>,
}

terms!(MapSubject {
    Homes: "Where they live", "居住地";
    Posts: "Where they post", "投稿場所";
    Visitors: "An area's visitors", "来訪者の居住地";
});

terms!(CountedCases {
    Everyone: "Known and estimated", "既知＋推定";
    Known: "Known", "既知";
    Estimated: "Estimated", "推定";
});

terms!(Period {
    Hour: "Hour", "時間";
    Day: "Day", "日";
    Week: "Week", "週";
    Month: "Month", "月";
});
