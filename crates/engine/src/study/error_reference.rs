//! Measures the distance from an estimate to the truth.

use idokoro_areas::{AreaId, LatLon, Metres};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::estimator::TaskData;
use crate::cases::CaseId;

/// The point to which errors are measured from the centre of the estimated area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ErrorReference {
    /// The centre of the true area.
    Centre,
    /// The label's own coordinates. An imported prediction that has coordinates is measured from those.
    Point,
}

crate::impl_enum_setting!(ErrorReference);

impl ErrorReference {
    /// Returns the error of `estimate`, or `None` if `case` has no reference point. `point` is the coordinates of an
    /// imported prediction.
    #[inline]
    pub(crate) fn measure_error<T: TaskData>(
        self,
        data: &T,
        case: CaseId,
        estimate: AreaId,
        point: Option<LatLon>,
    ) -> Option<Metres> {
        let (areas, distances) = (data.get_cases().atlas().table(), data.get_cases().distances());
        Some(match self {
            Self::Centre => distances.get_distance(data.labels().get(case)?, estimate),
            Self::Point => distances
                .formula()
                .compute_distance(data.get_point(case)?, point.unwrap_or(areas[estimate].centre)),
        })
    }
}
