//! Spatial indexes that find the area at a point, and the union of shapes.

use geo::bool_ops::FillRule;
use geo::{
    Area as _, BooleanOps, BoundingRect, Contains, Distance, Euclidean, Intersects, LineString, MultiPolygon,
    OpType, Point, Polygon, Rect,
};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::{Area, AreaId, LatLon};

/// The margin is about 2 km, because simplified coastlines leave ports and reclaimed land at sea.
const COAST_MARGIN_DEGREES: f64 = 0.02;
/// The length of 100 km on the unit sphere.
const MAX_CENTRE_CHORD: f64 = 100.0 / 6371.0;

/// A polygon's bounding box, with its area and its index in that area's outline.
type PolygonBox = GeomWithData<Rectangle<[f64; 2]>, (AreaId, usize)>;

/// The outline of each area in longitude and latitude, with a spatial index.
#[derive(Debug)]
pub struct Shapes {
    outlines: Vec<MultiPolygon>,
    boxes: RTree<PolygonBox>,
}

impl Shapes {
    /// Builds the spatial index of `outlines`, which are in the order of the area ids.
    pub fn new(outlines: Vec<MultiPolygon>) -> Self {
        let boxes = outlines.iter().enumerate().flat_map(|(area, outline)| {
            outline.iter().enumerate().filter_map(move |(part, polygon)| {
                let bounds = polygon.bounding_rect()?;
                let bounds = Rectangle::from_corners(bounds.min().into(), bounds.max().into());
                Some(GeomWithData::new(bounds, (AreaId::new(area), part)))
            })
        });
        let boxes = RTree::bulk_load(boxes.collect());
        Self { outlines, boxes }
    }

    /// Returns the outline of `area`, which is empty if the area is a point.
    pub fn get_outline(&self, area: AreaId) -> &MultiPolygon {
        &self.outlines[area.index()]
    }

    /// Returns the area that contains `position`, or else the nearest area within about 2 km.
    pub fn locate_point(&self, position: LatLon) -> Option<AreaId> {
        let point = Point::from(position);
        let containing =
            self.find_polygons_near(point, 0.0).filter(|(_, polygon)| polygon.intersects(&point));
        select_innermost(containing.collect(), point).or_else(|| {
            self.find_polygons_near(point, COAST_MARGIN_DEGREES)
                .map(|(area, polygon)| (Euclidean.distance(&point, polygon), area))
                .filter(|&(distance, _)| distance <= COAST_MARGIN_DEGREES)
                .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
                .map(|(_, area)| area)
        })
    }

    /// Returns whether any area is within `COAST_MARGIN_DEGREES` of `bounds`.
    pub(crate) fn is_near(&self, bounds: Rect) -> bool {
        let margin = geo::Coord { x: COAST_MARGIN_DEGREES, y: COAST_MARGIN_DEGREES };
        let expanded = Rect::new(bounds.min() - margin, bounds.max() + margin);
        let mut near =
            self.find_polygons_near(expanded.center().into(), expanded.width().max(expanded.height()) / 2.0);
        near.any(|(_, polygon)| polygon.intersects(&expanded))
    }

    fn find_polygons_near(&self, point: Point, margin: f64) -> impl Iterator<Item = (AreaId, &Polygon)> {
        let corner = |offset: f64| [point.x() + offset, point.y() + offset];
        let window = AABB::from_corners(corner(-margin), corner(margin));
        self.boxes.locate_in_envelope_intersecting(window).map(|entry| {
            let (area, part) = entry.data;
            (area, &self.get_outline(area).0[part])
        })
    }
}

/// Selects the area of `point` among the `polygons` that intersect it.
///
/// Files often draw an enclave over the surrounding area without a hole, so the smallest polygon is selected. A point
/// on a border is assigned to the lower code.
fn select_innermost(polygons: Vec<(AreaId, &Polygon)>, point: Point) -> Option<AreaId> {
    if let [(only, _)] = polygons[..] {
        return Some(only);
    }
    let containing = polygons.iter().filter(|(_, polygon)| polygon.contains(&point));
    let sized = containing.map(|&(area, polygon)| (polygon.unsigned_area(), area));
    let smallest = sized.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    smallest.map(|(_, area)| area).or_else(|| polygons.iter().map(|&(area, _)| area).min())
}

/// A nearest-neighbour index of area centres, for areas that have no shapes.
#[derive(Debug)]
pub struct CentreIndex(RTree<GeomWithData<[f64; 3], AreaId>>);

impl CentreIndex {
    /// Builds the index of the centres of `areas`.
    pub fn new<'a>(areas: impl Iterator<Item = (AreaId, &'a Area)>) -> Self {
        let centres = areas.map(|(id, area)| GeomWithData::new(area.centre.to_unit_vector(), id));
        Self(RTree::bulk_load(centres.collect()))
    }

    /// Returns the area whose centre is nearest to `position`, or `None` if it is over 100 km away.
    pub fn locate_point(&self, position: LatLon) -> Option<AreaId> {
        self.find_nearest(position).filter(|&(_, chord)| chord <= MAX_CENTRE_CHORD).map(|(area, _)| area)
    }

    /// Returns the area whose centre is nearest to `position`, and the chord length to it on the unit sphere.
    pub fn find_nearest(&self, position: LatLon) -> Option<(AreaId, f64)> {
        let (nearest, chord_squared) = self.0.nearest_neighbor_with_distance_2(position.to_unit_vector())?;
        Some((nearest.data, chord_squared.sqrt()))
    }
}

/// Returns the union of `shapes`, without the slivers that mismatched borders leave.
pub fn dissolve_shapes<'a>(shapes: impl IntoIterator<Item = &'a MultiPolygon>) -> MultiPolygon {
    /// A hole thinner than this, as area over perimeter in degrees, is a gap between borders.
    const SLIVER_WIDTH: f64 = 0.0005;

    let oriented: MultiPolygon = shapes.into_iter().flatten().map(orient_rings).collect();
    let remove_slivers = |polygon: Polygon| {
        let (exterior, mut holes) = polygon.into_inner();
        holes.retain(|hole| {
            let perimeter = geo::Length::length(&Euclidean, hole);
            Polygon::new(hole.clone(), Vec::new()).unsigned_area() > SLIVER_WIDTH * perimeter
        });
        Polygon::new(exterior, holes)
    };
    let union = oriented.boolean_op_with_fill_rule(&MultiPolygon::empty(), OpType::Union, FillRule::NonZero);
    union.into_iter().map(remove_slivers).collect()
}

/// Returns `polygon` with its exterior anticlockwise and its holes clockwise.
///
/// `geo` determines a ring's orientation from one vertex, which fails where a simplified coastline touches or crosses
/// itself. The signed area of the ring is reliable there.
fn orient_rings(polygon: &Polygon) -> Polygon {
    let orient_ring = |ring: &LineString, is_hole: bool| {
        let is_clockwise = Polygon::new(ring.clone(), Vec::new()).signed_area() < 0.0;
        if is_clockwise == is_hole { ring.clone() } else { ring.coords().rev().copied().collect() }
    };
    let holes = polygon.interiors().iter().map(|hole| orient_ring(hole, true));
    Polygon::new(orient_ring(polygon.exterior(), false), holes.collect())
}
