//! Defines a grid of latitude and longitude over Japan, as in Ueda et al.

use std::ops::Range;

use geo::{MultiPolygon, Rect};
use itertools::iproduct;
use serde::{Deserialize, Serialize};

use crate::LatLon;
use crate::error::AreasError;

/// The grid's extent is in hundredths of a degree, so that cell borders coincide exactly.
const LATITUDES: Range<u32> = 2300..4600;
const LONGITUDES: Range<u32> = 12_200..14_600;

/// The side length of a grid cell. One degree gives the 24 × 23 = 552 cells of Ueda et al.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct CellSize {
    hundredths: u32,
}

impl CellSize {
    /// The cell size that Ueda et al. use.
    pub const ONE_DEGREE: Self = Self { hundredths: 100 };

    /// Returns the side length in degrees.
    pub fn to_degrees(self) -> f64 {
        f64::from(self.hundredths) / 100.0
    }

    /// Yields the codes of all cells of this size, in ascending order.
    pub fn iter_codes(self) -> impl Iterator<Item = String> {
        self.iter_cells().map(GridCell::format_code)
    }

    /// Yields the cells in rows from south to north, each row from west to east.
    pub(crate) fn iter_cells(self) -> impl Iterator<Item = GridCell> + Clone {
        let step = self.hundredths as usize;
        iproduct!(LATITUDES.step_by(step), LONGITUDES.step_by(step)).map(move |(south, west)| GridCell {
            south,
            west,
            size: self,
        })
    }

    pub(crate) fn find_cell(self, position: LatLon) -> Option<GridCell> {
        let floor = |degrees: f64, range: Range<u32>| {
            // The epsilon corrects rounding: 139.7 × 100 is slightly below 13,970.
            let hundredths = Some((degrees * 100.0 + 1e-7) as u32).filter(|value| range.contains(value))?;
            Some(hundredths - (hundredths - range.start) % self.hundredths)
        };
        Some(GridCell {
            south: floor(position.lat, LATITUDES)?,
            west: floor(position.lon, LONGITUDES)?,
            size: self,
        })
    }
}

impl From<CellSize> for f64 {
    fn from(size: CellSize) -> Self {
        size.to_degrees()
    }
}

impl TryFrom<f64> for CellSize {
    type Error = AreasError;

    /// The minimum is 0.1 degrees, which is about the size of a municipality.
    fn try_from(degrees: f64) -> Result<Self, Self::Error> {
        let size = Self { hundredths: (degrees * 100.0).round() as u32 };
        let is_valid = (10..=1000).contains(&size.hundredths) && size.to_degrees() == degrees;
        is_valid.then_some(size).ok_or(AreasError::InvalidCellSize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GridCell {
    south: u32,
    west: u32,
    size: CellSize,
}

impl GridCell {
    /// Formats the south-west corner, as `N35E139` or `N35.50E139.50`. Codes sort in [`CellSize::iter_cells`] order.
    pub fn format_code(self) -> String {
        let decimals = if self.size.hundredths.is_multiple_of(100) { 0 } else { 2 };
        let corner = self.to_rect().min();
        format!("N{:.decimals$}E{:.decimals$}", corner.y, corner.x)
    }

    /// Returns the cell's bounds in longitude and latitude.
    pub fn to_rect(self) -> Rect {
        let corner =
            |offset| [self.west, self.south].map(|hundredths| f64::from(hundredths + offset) / 100.0);
        Rect::new(corner(0), corner(self.size.hundredths))
    }

    /// Returns the midpoint of the cell's bounds.
    pub fn compute_centre(self) -> LatLon {
        geo::Point::from(self.to_rect().center()).into()
    }

    /// Returns the cell's bounds as a polygon.
    pub fn to_outline(self) -> MultiPolygon {
        self.to_rect().to_polygon().into()
    }
}
