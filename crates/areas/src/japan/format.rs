//! Defines the formats of Japan's data files. The `prepare` tool writes them with the same types.

use std::collections::BTreeSet;

use geo::{Coord, LineString, MultiPolygon, Polygon};
use serde::{Deserialize, Serialize};

/// The type of place that a [`PlaceRow`] describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlaceRowKind {
    /// One of the 47 prefectures.
    Prefecture,
    /// A designated city, whose wards are the areas.
    DesignatedCity,
    /// An area of the atlas: a ward, or a municipality without wards.
    Area,
    /// A municipality or ward that no longer exists.
    Former,
}

/// A row of `japan-places.tsv`, which is sorted by code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlaceRow {
    /// The five-digit local government code.
    pub code: String,
    /// The type of the place.
    pub kind: PlaceRowKind,
    /// The official name with its suffix, without the county or city.
    pub name: String,
    /// The reading of `name` in katakana. It may be empty.
    pub kana: String,
    /// The name in hyphenated romaji, such as `Fukushima-shi`. It may be empty.
    pub romaji: String,
    /// The county of a town or village, or the city of a ward.
    pub district: String,
    /// The reading of `district` in katakana.
    pub district_kana: String,
    /// The name of `district` in romaji.
    pub district_romaji: String,
    /// For a ward, its city's code. For a former municipality, its successors' codes, separated by spaces.
    pub part_of: String,
    /// The latitude of an area's centroid, or of the population centre of a designated city or prefecture.
    pub lat: Option<f64>,
    /// The longitude of the same point as `lat`.
    pub lon: Option<f64>,
    /// The number of towns (大字・町丁目) in an area.
    pub towns: Option<u32>,
    /// The approximate population of an area, in hundreds.
    pub hundreds: Option<u32>,
    /// The previous names under the same code, separated by spaces.
    pub earlier_names: String,
    /// Whether the name without its suffix is better known as a district of a large city.
    pub has_busier_namesake: bool,
}

/// The contents of `japan-shapes.bin`, serialized with postcard.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShapeFile {
    /// The outline of each area, in code order.
    pub areas: Vec<EncodedShape>,
    /// Land that is drawn but belongs to no area.
    pub backdrop: EncodedShape,
}

/// Polygons as lists of rings. Each vertex is a delta from the previous one, in 0.0001 degrees (about 10 m).
#[derive(Debug, Serialize, Deserialize)]
pub struct EncodedShape(Vec<Vec<Vec<[i32; 2]>>>);

const STEPS_PER_DEGREE: f64 = 10_000.0;

impl EncodedShape {
    /// Quantizes and delta-encodes `shape`, dropping the rings that collapse.
    pub fn from_shape(shape: &MultiPolygon) -> Self {
        let encode_ring = |ring: &LineString| {
            let vertices =
                ring.coords().map(|c| [c.x, c.y].map(|deg| (deg * STEPS_PER_DEGREE).round() as i32));
            let steps = vertices.scan([0, 0], |last, [x, y]| {
                let [last_x, last_y] = std::mem::replace(last, [x, y]);
                Some([x - last_x, y - last_y])
            });
            let steps: Vec<_> = steps.filter(|&step| step != [0, 0]).collect();
            (steps.len() > 3).then_some(steps)
        };
        let polygons = shape.iter().filter_map(|polygon| {
            let exterior = encode_ring(polygon.exterior())?;
            Some([exterior].into_iter().chain(polygon.interiors().iter().filter_map(encode_ring)).collect())
        });
        Self(polygons.collect())
    }

    /// Decodes the polygons to longitude and latitude.
    pub fn to_shape(&self) -> MultiPolygon {
        let decode_ring = |steps: &Vec<[i32; 2]>| {
            let vertices = steps.iter().scan([0, 0], |vertex, [dx, dy]| {
                *vertex = [vertex[0] + dx, vertex[1] + dy];
                Some(Coord::from(vertex.map(|steps| f64::from(steps) / STEPS_PER_DEGREE)))
            });
            vertices.collect::<LineString>()
        };
        let polygons = self.0.iter().filter_map(|rings| {
            let (exterior, holes) = rings.split_first()?;
            Some(Polygon::new(decode_ring(exterior), holes.iter().map(decode_ring).collect()))
        });
        polygons.collect()
    }
}

/// The contents of `japan-postal.bin`, serialized with postcard.
#[derive(Debug, Serialize, Deserialize)]
pub struct PostalFile {
    /// The postal codes of each area, in the order of the area codes.
    pub areas: Vec<RunLengthSet>,
}

/// A set of integers stored as runs, each the gap after the previous run and a length.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunLengthSet(Vec<[u32; 2]>);

impl RunLengthSet {
    /// Encodes `numbers` as runs of consecutive values.
    pub fn from_numbers(numbers: &BTreeSet<u32>) -> Self {
        let (mut runs, mut end) = (Vec::<[u32; 2]>::new(), 0);
        for &number in numbers {
            match runs.last_mut() {
                Some([_, length]) if number == end => *length += 1,
                _ => runs.push([number - end, 1]),
            }
            end = number + 1;
        }
        Self(runs)
    }

    /// Decodes the numbers in ascending order.
    pub fn to_numbers(&self) -> Vec<u32> {
        let (mut numbers, mut end) = (Vec::new(), 0);
        for [gap, length] in &self.0 {
            let start = end + gap;
            end = start + length;
            numbers.extend(start..end);
        }
        numbers
    }
}
