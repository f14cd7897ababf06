//! Measures the built-in outlines against the official boundaries (国土数値情報 N03).

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use geo::{Area as _, BoundingRect, Geometry, InteriorPoint, Intersects, MultiPolygon, Point, Polygon};
use geojson::{FeatureCollection, JsonValue};
use idokoro_areas::topojson::Topology;
use idokoro_areas::{AreaId, Atlas, Resolution, Shapes};
use itertools::{Itertools, iproduct};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::towns;

const CODE_PROPERTY: &str = "N03_007";
/// The sample spacing in a large polygon, about 500 m.
const STEP_DEGREES: f64 = 0.005;
/// A small polygon is sampled at about the square of this many points.
const MIN_POINTS_PER_SIDE: f64 = 8.0;
/// The jitter is about 500 m. Exact town points would overstate the accuracy of wards derived from them.
const JITTER_DEGREES: f64 = 0.005;
const KM_PER_DEGREE: f64 = 111.2;

/// A municipality or ward of the official file.
struct OfficialArea {
    code: String,
    outline: MultiPolygon,
    /// The built-in areas that count as correct. The official file may be from an earlier year.
    successors: Vec<AreaId>,
}

/// Square kilometres of official land, by the result of looking it up in the built-in Japan.
#[derive(Clone, Copy, Default)]
struct LandAgreement {
    matching: f64,
    in_another_area: f64,
    outside: f64,
}

impl LandAgreement {
    fn compute_total(self) -> f64 {
        self.matching + self.in_another_area + self.outside
    }

    fn compute_agreement(self) -> f64 {
        self.matching / self.compute_total()
    }

    fn add_areas(self, other: Self) -> Self {
        Self {
            matching: self.matching + other.matching,
            in_another_area: self.in_another_area + other.in_another_area,
            outside: self.outside + other.outside,
        }
    }
}

pub fn compare_with_official(path: &Path) -> Result<()> {
    let atlas = Atlas::get_japan();
    let (mut official, mut unknown) = (Vec::new(), Vec::new());
    for (code, polygons) in read_polygons(path).with_context(|| path.display().to_string())? {
        let outline = MultiPolygon(polygons);
        match atlas.gazetteer().resolve_code(&code) {
            Resolution::Area(area) | Resolution::Successor(area) => {
                official.push(OfficialArea { code, outline, successors: vec![area] });
            }
            Resolution::Spans(successors) => official.push(OfficialArea { code, outline, successors }),
            Resolution::Ambiguous(_) | Resolution::Unknown => unknown.push(code),
        }
    }
    ensure!(!official.is_empty(), "no feature has a known code under {CODE_PROPERTY}");
    println!("Codes with no built-in area, not checked: {}", unknown.join(" "));
    check_every_part(&atlas, &official);
    check_near_towns(&atlas, &official)
}

/// Prints the agreement by land area, overall and for each part (a mainland, island or exclave) that fails.
fn check_every_part(atlas: &Atlas, official: &[OfficialArea]) {
    let (mut country, mut part_count, mut wrong_parts, mut poor_areas) =
        (LandAgreement::default(), 0, Vec::new(), Vec::new());
    for area in official {
        let mut area_land = LandAgreement::default();
        for part in &area.outline {
            let Some(inside) = part.interior_point() else { continue };
            let land = measure_agreement(atlas, part, inside, &area.successors);
            (area_land, part_count) = (area_land.add_areas(land), part_count + 1);
            if land.compute_agreement() < 0.5 {
                wrong_parts.push((&area.code, inside, land));
            }
        }
        country = country.add_areas(area_land);
        if area_land.compute_agreement() < 0.9 {
            poor_areas.push((&area.code, area_land.compute_agreement()));
        }
    }

    println!(
        "Of {:.0} km² of land, {:.2}% agrees; {:.0} km² is in another area, and {:.0} km² in none",
        country.compute_total(),
        100.0 * country.compute_agreement(),
        country.in_another_area,
        country.outside,
    );
    println!("{} of {} areas agree on under 90% of their land:", poor_areas.len(), official.len());
    for (code, agreement) in poor_areas.iter().sorted_by(|a, b| a.1.total_cmp(&b.1)) {
        println!("  {code} {:.0}%", 100.0 * agreement);
    }
    println!("{} of {part_count} parts agree on under half of their land:", wrong_parts.len());
    for (code, point, land) in
        wrong_parts.iter().sorted_by(|a, b| b.2.compute_total().total_cmp(&a.2.compute_total()))
    {
        let outcome = if land.outside > land.in_another_area { "in no area" } else { "in another area" };
        println!(
            "  {code} at {:.3}, {:.3}: {:.2} km², mostly {outcome}",
            point.y(),
            point.x(),
            land.compute_total()
        );
    }
}

/// Looks up a lattice of points in `part`. The lattice includes `inside`, so every part has a sample.
fn measure_agreement(atlas: &Atlas, part: &Polygon, inside: Point, successors: &[AreaId]) -> LandAgreement {
    let Some(bounds) = part.bounding_rect() else { return LandAgreement::default() };
    let step = STEP_DEGREES.min(bounds.width().max(bounds.height()) / MIN_POINTS_PER_SIDE);
    let build_axis = |start: f64, anchor: f64, end: f64| {
        let steps = ((start - anchor) / step) as i32..=((end - anchor) / step) as i32;
        steps.map(move |steps| anchor + f64::from(steps) * step)
    };
    let (min, max) = (bounds.min(), bounds.max());
    let lattice = iproduct!(build_axis(min.x, inside.x(), max.x), build_axis(min.y, inside.y(), max.y));
    let points = lattice.map(Point::from).filter(|point| part.intersects(point)).collect_vec();

    let km2 = part.unsigned_area() * KM_PER_DEGREE.powi(2) * inside.y().to_radians().cos();
    let (mut land, km2_per_point) = (LandAgreement::default(), km2 / points.len() as f64);
    for point in points {
        match atlas.locate_point(point.into()) {
            Some(area) if successors.contains(&area) => land.matching += km2_per_point,
            Some(_) => land.in_another_area += km2_per_point,
            None => land.outside += km2_per_point,
        }
    }
    land
}

/// Prints the agreement near towns, which weights the land by population, as geotags do.
fn check_near_towns(atlas: &Atlas, official: &[OfficialArea]) -> Result<()> {
    let shapes = Shapes::new(official.iter().map(|area| area.outline.clone()).collect());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut sample_jitter = || rng.random_range(-JITTER_DEGREES..JITTER_DEGREES);
    let (mut on_land_count, mut matching_count) = (0, 0);
    for town in towns::load_municipalities()?.into_values().flat_map(|municipality| municipality.towns) {
        let point = town + Point::new(sample_jitter(), sample_jitter());
        let truth = shapes.locate_point(point.into()).map(|area| &official[area.index()]);
        if let Some(truth) = truth.filter(|truth| truth.outline.intersects(&point)) {
            on_land_count += 1;
            matching_count += u32::from(
                atlas.locate_point(point.into()).is_some_and(|located| truth.successors.contains(&located)),
            );
        }
    }
    let percentage = 100.0 * f64::from(matching_count) / f64::from(on_land_count);
    println!("Of {on_land_count} points on land near towns, {percentage:.2}% agree");
    Ok(())
}

/// Reads the polygons of each area code from the GeoJSON or TopoJSON file at `path`.
fn read_polygons(path: &Path) -> Result<BTreeMap<String, Vec<Polygon>>> {
    let text = std::fs::read_to_string(path)?;
    let mut by_code = BTreeMap::<String, Vec<Polygon>>::new();
    let mut add = |code: Option<&JsonValue>, geometry: Geometry| {
        let polygons = match geometry {
            Geometry::Polygon(polygon) => vec![polygon],
            Geometry::MultiPolygon(polygons) => polygons.0,
            _ => return,
        };
        if let Some(code) = code.and_then(JsonValue::as_str) {
            let non_empty = polygons.into_iter().filter(|polygon| polygon.unsigned_area() > 0.0);
            by_code.entry(code.to_owned()).or_default().extend(non_empty);
        }
    };
    if text.contains("\"Topology\"") {
        let topology: Topology = serde_json::from_str(&text)?;
        for feature in topology.decode_features(topology.find_finest_layer().context("no layers")?)? {
            add(feature.properties.get(CODE_PROPERTY), feature.geometry);
        }
    } else {
        for mut feature in serde_json::from_str::<FeatureCollection>(&text)? {
            if let Some(geometry) = feature.geometry.take() {
                add(feature.property(CODE_PROPERTY), geometry.try_into()?);
            }
        }
    }
    Ok(by_code)
}
