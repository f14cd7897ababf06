//! Reduces one feature of a boundary file to the fields that an area needs.

use geo::{CoordsIter, Geometry, MultiPolygon, Point, Polygon, Simplify};
use geojson::feature::Id;
use geojson::{JsonObject, JsonValue};
use idokoro_areas::{LatLon, cut_at_date_line, topojson};
use idokoro_formats::cells;
use idokoro_formats::layout::names::find_roles;
use idokoro_schema::{ColumnRole, InputKind};
use serde::Deserialize;

/// The simplification tolerance, about 5 m. Official boundaries have millions of vertices that no lookup needs.
const TOLERANCE_DEGREES: f64 = 0.000_05;
/// N03's name for land that belongs to no municipality. Newer files give such land its prefecture's code.
const UNASSIGNED_LAND: &str = "所属未定地";
/// e-Stat's `HCODE` for a harbour or another stretch of water.
const WATER_HCODE: &str = "8154";

/// The retained fields of a feature. GeoJSON features are converted to this during parsing.
#[derive(Deserialize)]
#[serde(from = "geojson::Feature")]
pub(super) struct Feature {
    /// The area code, or the feature's id if it has no code property. Empty if missing.
    pub code: String,
    /// The area name. Empty if missing.
    pub name: String,
    /// The parent area's name. Empty if missing.
    pub parent: String,
    /// The centre, if the properties or a point geometry give one.
    pub centre: Option<LatLon>,
    /// The simplified boundary. Empty for a point feature.
    pub polygons: MultiPolygon,
    /// Whether the file marks the feature as water, or as land that belongs to no municipality.
    pub is_unassigned: bool,
}

impl From<geojson::Feature> for Feature {
    fn from(feature: geojson::Feature) -> Self {
        let id = match feature.id {
            Some(Id::String(id)) => id,
            Some(Id::Number(id)) => id.to_string(),
            None => String::new(),
        };
        let geometry = feature.geometry.and_then(|geometry| Geometry::try_from(geometry).ok());
        Self::new(id, feature.properties.unwrap_or_default(), geometry)
    }
}

impl From<topojson::Feature> for Feature {
    fn from(feature: topojson::Feature) -> Self {
        Self::new(format_json_value(Some(&feature.id)), feature.properties, Some(feature.geometry))
    }
}

impl Feature {
    fn new(id: String, mut properties: JsonObject, geometry: Option<Geometry>) -> Self {
        // In a table `area` may be a code, but GIS software uses that key for the size of the shape.
        properties.retain(|key, value| !(key.eq_ignore_ascii_case("area") && value.is_f64()));
        let columns = find_roles(InputKind::Areas.get_main_roles(), properties.keys().map(String::as_str));
        let get_by_role =
            |role| format_json_value(columns.get(&role).and_then(|&column| properties.values().nth(column)));
        let get_property = |key: &str| format_json_value(properties.get(key));

        let name = if properties.contains_key("S_NAME") {
            // e-Stat's small areas are named within their municipality.
            get_property("CITY_NAME") + &get_property("S_NAME")
        } else {
            // N03 has a designated city and its ward in two properties, and which two depends on the year.
            let city = Some(get_property("N03_003")).filter(|district| district.ends_with('市'));
            [city.unwrap_or_default(), get_by_role(ColumnRole::Name), get_property("N03_005")].concat()
        };
        let mut feature = Self {
            code: if columns.contains_key(&ColumnRole::Code) { get_by_role(ColumnRole::Code) } else { id },
            name,
            parent: get_by_role(ColumnRole::Parent),
            centre: cells::parse_position(&get_by_role(ColumnRole::Lat), &get_by_role(ColumnRole::Lon)).ok(),
            polygons: MultiPolygon::empty(),
            is_unassigned: get_property("N03_004") == UNASSIGNED_LAND || get_property("HCODE") == WATER_HCODE,
        };
        if let Some(geometry) = geometry {
            feature.add_geometry(geometry);
        }
        feature
    }

    fn add_geometry(&mut self, geometry: Geometry) {
        match geometry {
            Geometry::Point(point) => self.centre = self.centre.or(Some(point.into())),
            Geometry::MultiPoint(points) => {
                self.centre = self.centre.or(idokoro_areas::compute_mean_position(&points))
            }
            Geometry::Polygon(polygon) => self.add_polygon(polygon),
            Geometry::MultiPolygon(polygons) => polygons.into_iter().for_each(|it| self.add_polygon(it)),
            Geometry::GeometryCollection(members) => {
                members.into_iter().for_each(|member| self.add_geometry(member))
            }
            _ => {}
        }
    }

    fn add_polygon(&mut self, polygon: Polygon) {
        if polygon.exterior().0.len() <= 3 {
            return;
        }
        let polygon = polygon.simplify(TOLERANCE_DEGREES);
        // Out-of-range coordinates are not in degrees. They are kept unchanged so that they can be reported.
        let is_in_degrees =
            polygon.coords_iter().all(|coord| coord.x.abs() <= 360.0 && coord.y.abs() <= 90.0);
        self.polygons.0.extend(if is_in_degrees { cut_at_date_line(polygon) } else { vec![polygon] });
    }

    /// Iterates over all vertices of the boundary, followed by the centre.
    pub fn iter_positions(&self) -> impl Iterator<Item = LatLon> {
        self.polygons.coords_iter().map(|coord| Point::from(coord).into()).chain(self.centre)
    }
}

fn format_json_value(value: Option<&JsonValue>) -> String {
    match value {
        Some(JsonValue::String(text)) => text.trim().to_owned(),
        Some(JsonValue::Number(number)) => number.to_string(),
        _ => String::new(),
    }
}
