//! Projects latitude and longitude to a plane, with Japan's remote islands moved into insets.

use geo::Coord;
use idokoro_areas::LatLon;

pub(super) const EARTH_RADIUS_KM: f64 = 6371.0;

/// Projects `position` with Web Mercator, in radians, with y pointing south.
pub(super) fn project_mercator(position: LatLon) -> Coord {
    let lat = position.lat.clamp(-85.0, 85.0).to_radians();
    Coord { x: position.lon.to_radians(), y: -lat.tan().asinh() }
}

/// A group of islands that is drawn in an inset, away from its true position.
pub(super) struct InsetRegion {
    /// The Japanese name.
    pub ja: &'static str,
    /// The English name.
    pub en: &'static str,
    /// Everything between this corner and `north_east` is moved.
    south_west: LatLon,
    north_east: LatLon,
    /// The position at which the centre of the region is drawn.
    display_centre: LatLon,
}

pub(super) const JAPANESE_INSETS: [InsetRegion; 2] = [
    InsetRegion {
        ja: "沖縄・奄美",
        en: "Okinawa and Amami",
        south_west: LatLon { lat: 23.5, lon: 122.5 },
        north_east: LatLon { lat: 30.1, lon: 131.6 },
        display_centre: LatLon { lat: 42.0, lon: 133.3 },
    },
    InsetRegion {
        ja: "小笠原",
        en: "Ogasawara",
        south_west: LatLon { lat: 24.0, lon: 140.2 },
        north_east: LatLon { lat: 28.0, lon: 143.0 },
        display_centre: LatLon { lat: 32.9, lon: 144.6 },
    },
];

impl InsetRegion {
    /// Returns whether `position` is between the region's corners.
    pub fn contains(&self, position: LatLon) -> bool {
        (self.south_west.lat..self.north_east.lat).contains(&position.lat)
            && (self.south_west.lon..self.north_east.lon).contains(&position.lon)
    }

    /// Projects `position` into the inset, at the scale of the surrounding map, so that one scale bar applies to
    /// both.
    pub fn project_point(&self, position: LatLon) -> Coord {
        let centre = LatLon {
            lat: self.south_west.lat.midpoint(self.north_east.lat),
            lon: self.south_west.lon.midpoint(self.north_east.lon),
        };
        let scale = centre.lat.to_radians().cos() / self.display_centre.lat.to_radians().cos();
        project_mercator(self.display_centre)
            + (project_mercator(position) - project_mercator(centre)) * scale
    }

    /// Returns the projected south-west and north-east corners.
    pub fn project_corners(&self) -> [Coord; 2] {
        [self.south_west, self.north_east].map(|corner| self.project_point(corner))
    }
}
