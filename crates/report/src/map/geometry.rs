//! Projects an atlas to path data that both SVG and a canvas can draw.

use std::fmt::Write;

use geo::{
    BoundingRect, Coord, CoordsIter, LineString, MapCoords, MultiPoint, MultiPolygon, Point, Simplify,
};
use idokoro_areas::world::World;
use idokoro_areas::{Area, AreaId, Atlas, BuiltIn, Lang, LatLon, Name, ParentId, dissolve_shapes, japan};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::projection::{EARTH_RADIUS_KM, InsetRegion, JAPANESE_INSETS, project_mercator};
use super::rotation::Rotation;
use super::scope::AreaTableId;

/// The longer side of a map, in map units. Paths have integer coordinates; for Japan, a unit is about 10 m.
const EXTENT: f64 = 200_000.0;
const COARSE_TOLERANCE: f64 = 100.0;
const FINE_TOLERANCE: f64 = 2.0;
/// Coarse paths are part of the page's first load, and round numbers compress better. Rounding moves a vertex by a
/// third of a pixel at most.
const COARSE_STEP: f64 = 50.0;

/// An axis-aligned rectangle in map units. The y axis points south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The minimum x coordinate.
    pub left: f64,
    /// The minimum y coordinate.
    pub top: f64,
    /// The maximum x coordinate.
    pub right: f64,
    /// The maximum y coordinate.
    pub bottom: f64,
}

impl Bounds {
    /// Returns the bounding box of `points`, or `None` if there are none.
    pub fn from_points(points: impl IntoIterator<Item = [f64; 2]>) -> Option<Self> {
        let rect = points.into_iter().map(Point::from).collect::<MultiPoint>().bounding_rect()?;
        Some(Self { left: rect.min().x, top: rect.min().y, right: rect.max().x, bottom: rect.max().y })
    }

    /// Returns the extent along the x axis.
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    /// Returns the extent along the y axis.
    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    /// Returns the larger of the width and the height.
    pub fn get_longer_side(self) -> f64 {
        self.width().max(self.height())
    }

    /// Returns the midpoint as `[x, y]`.
    pub fn get_centre(self) -> [f64; 2] {
        [self.left.midpoint(self.right), self.top.midpoint(self.bottom)]
    }

    /// Returns the top-left and bottom-right corners.
    pub fn to_corners(self) -> [[f64; 2]; 2] {
        [[self.left, self.top], [self.right, self.bottom]]
    }

    /// Returns the bounds expanded by `margin` on every side.
    pub fn with_margin(self, margin: f64) -> Self {
        Self {
            left: self.left - margin,
            top: self.top - margin,
            right: self.right + margin,
            bottom: self.bottom + margin,
        }
    }

    /// Returns whether `self` and `other` intersect or touch.
    pub fn overlaps(self, other: Self) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }
}

/// A shape as SVG path data, at two levels of detail.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    coarse: String,
    fine: String,
    /// The bounding box of the shape.
    pub bounds: Bounds,
}

impl Outline {
    /// Returns whether the error of the coarse paths exceeds one pixel at the scale `pixels_per_unit`.
    pub fn needs_detail(pixels_per_unit: f64) -> bool {
        pixels_per_unit * COARSE_TOLERANCE > 1.0
    }

    /// Returns the fine path data if `is_detailed` is set and it is loaded, or else the coarse path data.
    pub fn get_path(&self, is_detailed: bool) -> &str {
        if is_detailed && !self.fine.is_empty() { &self.fine } else { &self.coarse }
    }

    /// Creates an empty outline at `centre`, for an area without a shape in an atlas with shapes.
    fn from_point(centre: [f64; 2]) -> Self {
        Self { bounds: Bounds::from_points([centre]).unwrap_or_default(), ..Self::default() }
    }

    fn new(shape: &MultiPolygon) -> Option<Self> {
        let rings = shape.0.iter().flat_map(|polygon| polygon.interiors().iter().chain([polygon.exterior()]));
        let path = |tolerance: f64, step| {
            rings.clone().map(|ring| format_ring_path(&ring.simplify(tolerance), step)).collect()
        };
        let bounds = Bounds::from_points(
            rings.clone().flat_map(|ring| ring.coords().map(|&coord| round_coordinate(coord, 1.0))),
        )?;
        Some(Self { coarse: path(COARSE_TOLERANCE, COARSE_STEP), fine: path(FINE_TOLERANCE, 1.0), bounds })
    }
}

fn round_coordinate(coord: Coord, step: f64) -> [f64; 2] {
    [coord.x, coord.y].map(|value| (value / step).round() * step)
}

fn format_ring_path(ring: &LineString, step: f64) -> String {
    let mut vertices =
        ring.coords().map(|&coord| round_coordinate(coord, step).map(|value| value as i64)).dedup();
    let Some(mut last) = vertices.next() else { return String::new() };
    let mut path = format!("M{} {}l0 0", last[0], last[1]);
    for vertex in vertices {
        write!(path, " {} {}", vertex[0] - last[0], vertex[1] - last[1])
            .expect("writing to a String cannot fail");
        last = vertex;
    }
    path + "z"
}

/// A framed part of the map that displays remote islands away from their true position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inset {
    /// The caption of the frame.
    pub name: Name,
    /// The position of the frame on the map.
    pub frame: Bounds,
}

/// The projected outlines and centres of an atlas, in map units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    /// The bounds of the whole map, with a margin.
    pub bounds: Bounds,
    /// The centre of each area, indexed by area id.
    pub centres: Vec<[f64; 2]>,
    /// The outline of each area, indexed by area id. Empty if the areas are drawn as points.
    pub areas: Vec<Outline>,
    /// The outlines of the parent areas.
    pub parents: Vec<Outline>,
    /// Land that is drawn below the areas, without borders.
    pub backdrop: Option<Outline>,
    /// The countries and states of the world, which are drawn under its areas, with their borders.
    pub land: Vec<Outline>,
    /// The insets of remote islands, which only maps of Japan have.
    pub insets: Vec<Inset>,
    pub(super) built_in: Option<BuiltIn>,
    /// Whether blank areas are omitted: blank grid cells would cover the coast, and blank cities each other.
    pub(super) hides_blanks: bool,
    pub(super) table_id: AreaTableId,
    units_per_radian: f64,
}

impl Geometry {
    /// Projects `atlas`. A world map is centred on the prime meridian.
    pub fn new(atlas: &Atlas) -> Self {
        Self::from_case_counts(atlas, &[])
    }

    /// Projects `atlas`, and rotates a world map if that keeps the cases together. `case_counts` is indexed by area
    /// id.
    pub fn from_case_counts(atlas: &Atlas, case_counts: &[f64]) -> Self {
        let table = atlas.table();
        // A grid has no insets, since a cell cannot be split at the edge of one.
        let is_japan = atlas.get_grid_base().is_none()
            && table.iter().all(|(_, area)| japan::is_in_bounding_box(area.centre))
            && table.iter().any(|(_, area)| area.centre.lat > 33.0);
        let insets = JAPANESE_INSETS
            .iter()
            .filter(|region| is_japan && table.iter().any(|(_, area)| region.contains(area.centre)));
        let projector = Projector::new(atlas, insets.collect(), choose_rotation(atlas, case_counts));

        let outline = |shape: &MultiPolygon| Outline::new(&projector.project_shape(shape));
        let by_parent = iter_shapes(atlas.get_grid_base().unwrap_or(atlas)).into_group_map();
        let by_parent = by_parent.into_iter().sorted_by_key(|&(parent, _)| parent);
        let parents = by_parent.filter_map(|(_, members)| outline(&dissolve_shapes(members))).collect_vec();
        let centres = table
            .iter()
            .map(|(_, area)| round_coordinate(projector.project_point(area.centre), 1.0))
            .collect_vec();
        let insets = projector.insets.iter().filter_map(|region| {
            let frame = Bounds::from_points(
                region.project_corners().map(|corner| (corner * projector.units_per_radian).into()),
            )?;
            Some(Inset { name: Name { ja: region.ja.into(), en: region.en.into() }, frame })
        });
        let insets = insets.collect_vec();
        let land =
            atlas.get_grid_base().into_iter().flat_map(iter_shapes).flat_map(|(_, shape)| shape.0.clone());
        let backdrop = atlas.is_japan().then(japan::decode_backdrop).into_iter().flatten().chain(land);
        let backdrop = outline(&dissolve_shapes([&backdrop.collect()]));

        let land = atlas
            .as_world()
            .into_iter()
            .flat_map(World::iter_outlines)
            .filter_map(|shape| outline(&shape))
            .collect_vec();

        let boxes = parents
            .iter()
            .filter(|_| atlas.get_grid_base().is_none())
            .chain(&backdrop)
            .chain(&land)
            .map(|outline| outline.bounds)
            .chain(insets.iter().map(|inset| inset.frame));
        let mut bounds =
            Bounds::from_points(boxes.flat_map(Bounds::to_corners).chain(centres.iter().copied()))
                .unwrap_or_default();
        if atlas.as_world().is_some() {
            // There is no city north of this latitude, and Mercator would give that region a quarter of the map.
            bounds.top = projector.project_point(LatLon { lat: 73.0, lon: 0.0 }).y;
        }
        Self {
            bounds: bounds.with_margin(EXTENT / 60.0),
            areas: iter_shapes(atlas)
                .zip(&centres)
                .map(|((_, shape), &centre)| outline(shape).unwrap_or_else(|| Outline::from_point(centre)))
                .collect(),
            centres,
            parents,
            backdrop,
            land,
            insets,
            built_in: atlas.as_built_in(),
            hides_blanks: atlas.get_grid_base().is_some() || atlas.as_world().is_some(),
            table_id: AreaTableId::new(table),
            units_per_radian: projector.units_per_radian,
        }
    }

    /// Removes the fine paths, to give a smaller placeholder until the full geometry is loaded.
    pub fn without_detail(mut self) -> Self {
        self.areas
            .iter_mut()
            .chain(&mut self.parents)
            .chain(&mut self.backdrop)
            .for_each(|outline| outline.fine.clear());
        self
    }

    /// Returns the attribution of a built-in atlas, or `None` for custom areas.
    pub fn get_attribution(&self, lang: Lang) -> Option<&'static str> {
        self.built_in.map(|atlas| atlas.get_attribution(lang))
    }

    /// Returns the bounding box of `area`, which is a single point if it has no outline.
    pub fn get_area_bounds(&self, area: AreaId) -> Bounds {
        let [x, y] = self.centres[area.index()];
        self.areas
            .get(area.index())
            .map_or(Bounds { left: x, top: y, right: x, bottom: y }, |outline| outline.bounds)
    }

    /// Returns the control point of a shallow quadratic Bézier curve between the centres of `from` and `to`.
    pub fn compute_control_point(&self, from: AreaId, to: AreaId) -> [f64; 2] {
        let ([x0, y0], [x1, y1]) = (self.centres[from.index()], self.centres[to.index()]);
        [x0.midpoint(x1) + (y1 - y0) / 6.0, y0.midpoint(y1) - (x1 - x0) / 6.0]
    }

    /// Returns the length of the scale bar, in kilometres and in map units.
    ///
    /// It is a round distance of at most a fifth of the width of `view`, measured at its centre.
    pub fn compute_scale_bar(&self, view: Bounds) -> (f64, f64) {
        let km_per_unit =
            EARTH_RADIUS_KM / self.units_per_radian / (view.get_centre()[1] / self.units_per_radian).cosh();
        let max_km = view.width() * km_per_unit / 5.0;
        let decade = 10_f64.powf(max_km.log10().floor());
        let km = [5.0, 2.0].map(|step| step * decade).into_iter().find(|&km| km <= max_km).unwrap_or(decade);
        (km, km / km_per_unit)
    }
}

fn iter_shapes(atlas: &Atlas) -> impl Iterator<Item = (ParentId, &MultiPolygon)> {
    let shapes = atlas.shapes().into_iter();
    shapes.flat_map(|shapes| atlas.table().iter().map(|(id, area)| (area.parent, shapes.get_outline(id))))
}

/// Chooses the rotation: by `case_counts` for the world, and by the shapes for other atlases, which are drawn in
/// full.
fn choose_rotation(atlas: &Atlas, case_counts: &[f64]) -> Rotation {
    /// A longitude band with at most this fraction of the cases counts as empty.
    const MAX_IGNORED_FRACTION: f64 = 0.005;
    let table = atlas.table();
    if atlas.as_world().is_some() {
        return Rotation::from_longitudes(
            table.iter().zip(case_counts).map(|((_, area), &cases)| (area.centre.lon, cases)),
            MAX_IGNORED_FRACTION,
        );
    }
    let vertex_longitudes =
        iter_shapes(atlas).flat_map(|(_, shape)| shape.exterior_coords_iter()).map(|coord| coord.x);
    let centres = table.iter().map(|(_, area)| area.centre.lon);
    Rotation::from_longitudes(centres.chain(vertex_longitudes).map(|lon| (lon, 1.0)), 0.0)
}

struct Projector {
    rotation: Rotation,
    insets: Vec<&'static InsetRegion>,
    units_per_radian: f64,
}

impl Projector {
    fn new(atlas: &Atlas, insets: Vec<&'static InsetRegion>, rotation: Rotation) -> Self {
        let unscaled = Self { rotation, insets, units_per_radian: 1.0 };
        let extremes = |(id, area): (AreaId, &Area)| {
            let outline = atlas
                .shapes()
                .and_then(|shapes| unscaled.project_shape(shapes.get_outline(id)).bounding_rect());
            outline.map_or([unscaled.project_point(area.centre); 2], |rect| [rect.min(), rect.max()])
        };
        let bounds =
            Bounds::from_points(atlas.table().iter().flat_map(extremes).map(Into::into)).unwrap_or_default();
        // A single point has no extent, so the divisor needs a lower bound.
        Self { units_per_radian: EXTENT / bounds.get_longer_side().max(1e-4), ..unscaled }
    }

    fn find_inset(&self, position: LatLon) -> Option<&InsetRegion> {
        self.insets.iter().copied().find(|region| region.contains(position))
    }

    fn project_with_inset(&self, inset: Option<&InsetRegion>, position: LatLon) -> Coord {
        inset.map_or_else(|| project_mercator(position), |region| region.project_point(position))
            * self.units_per_radian
    }

    fn project_point(&self, position: LatLon) -> Coord {
        self.project_with_inset(self.find_inset(position), self.rotation.rotate_point(position))
    }

    /// Projects each polygon as a whole. Remote southern islets outside every inset, such as Okinotorishima, are
    /// omitted.
    fn project_shape(&self, shape: &MultiPolygon) -> MultiPolygon {
        let rotated = self.rotation.rotate_shape(shape);
        let polygons = rotated.iter().filter_map(|polygon| {
            let position = LatLon::from(polygon.exterior().points().next()?);
            let inset = self.find_inset(position);
            let is_remote_islet =
                !self.insets.is_empty() && inset.is_none() && position.lat < 29.0 && shape.0.len() > 1;
            (!is_remote_islet).then(|| {
                polygon.map_coords(|coord| self.project_with_inset(inset, Point::from(coord).into()))
            })
        });
        polygons.collect()
    }
}
