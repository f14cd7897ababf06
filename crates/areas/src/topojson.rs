//! Decodes TopoJSON, a format in which neighbouring shapes share the arcs of their borders.

use std::cell::Cell;

use geo::{Coord, Geometry, GeometryCollection, LineString, MultiPoint, MultiPolygon, Point, Polygon};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::AreasError;

/// The maximum mean number of uses of each stored position in one layer. A border normally has two.
const MAX_POSITION_USES: usize = 8;

/// A whole TopoJSON file.
#[derive(Debug, Deserialize)]
pub struct Topology {
    objects: IndexMap<String, Object>,
    #[serde(default)]
    arcs: Vec<Vec<Position>>,
    transform: Option<Transform>,
}

/// One shape of a layer, with its id and properties.
#[derive(Debug)]
pub struct Feature {
    /// The feature's `id` member, or null if it has none.
    pub id: Value,
    /// The feature's `properties` member, or an empty map if it has none.
    pub properties: Map<String, Value>,
    /// The polygons and points. Lines are omitted, since they enclose no area.
    pub geometry: Geometry,
}

#[derive(Debug, Deserialize)]
struct Object {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(default)]
    id: Value,
    properties: Option<Map<String, Value>>,
    /// The nesting depth of `arcs` and `coordinates` depends on `kind`.
    #[serde(default)]
    arcs: Value,
    #[serde(default)]
    coordinates: Value,
    #[serde(default)]
    geometries: Vec<Object>,
}

/// The first two numbers of a position, which may have more.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Vec<f64>")]
struct Position(Coord);

impl TryFrom<Vec<f64>> for Position {
    type Error = AreasError;

    fn try_from(numbers: Vec<f64>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y, ..] => Ok(Self(Coord { x, y })),
            _ => Err(AreasError::InvalidGeometry("a position needs two numbers".into())),
        }
    }
}

/// With a transform, positions are quantized, and the positions of an arc are delta-encoded.
#[derive(Clone, Copy, Debug, Deserialize)]
struct Transform {
    scale: [f64; 2],
    translate: [f64; 2],
}

impl Transform {
    fn apply(self, Coord { x, y }: Coord) -> Coord {
        Coord { x: x * self.scale[0] + self.translate[0], y: y * self.scale[1] + self.translate[1] }
    }
}

impl Topology {
    /// Yields the name and the feature count of each layer.
    pub fn iter_layers(&self) -> impl Iterator<Item = (&str, usize)> {
        self.objects.iter().map(|(name, layer)| (name.as_str(), layer.as_features().len()))
    }

    /// Returns the name of the layer with the most features, or the first on a tie. Layers usually divide the same
    /// territory at different levels.
    pub fn find_finest_layer(&self) -> Option<&str> {
        self.iter_layers().min_by_key(|&(_, features)| std::cmp::Reverse(features)).map(|(name, _)| name)
    }

    /// Decodes the features of `layer` in the file's coordinate system. An unknown `layer` gives an empty list.
    pub fn decode_features(&self, layer: &str) -> Result<Vec<Feature>, AreasError> {
        let position_count: usize = self.arcs.iter().map(Vec::len).sum();
        let decoder =
            Decoder { topology: self, remaining_positions: Cell::new(MAX_POSITION_USES * position_count) };
        let objects = self.objects.get(layer).map_or(&[][..], Object::as_features);
        let decode_feature = |object: &Object| {
            Ok(Feature {
                id: object.id.clone(),
                properties: object.properties.clone().unwrap_or_default(),
                geometry: decoder.decode_geometry(object)?,
            })
        };
        objects.iter().map(decode_feature).collect()
    }
}

impl Object {
    /// A layer is a collection of features, or else one feature.
    fn as_features(&self) -> &[Self] {
        let is_collection = self.kind.as_deref() == Some("GeometryCollection");
        if is_collection { &self.geometries } else { std::slice::from_ref(self) }
    }
}

struct Decoder<'a> {
    topology: &'a Topology,
    remaining_positions: Cell<usize>,
}

impl Decoder<'_> {
    fn decode_geometry(&self, object: &Object) -> Result<Geometry, AreasError> {
        Ok(match object.kind.as_deref() {
            Some("Point") => self.decode_point(deserialize_value(&object.coordinates)?).into(),
            Some("MultiPoint") => {
                let positions: Vec<Position> = deserialize_value(&object.coordinates)?;
                positions
                    .into_iter()
                    .map(|position| self.decode_point(position))
                    .collect::<MultiPoint>()
                    .into()
            }
            Some("Polygon") => self.decode_polygon(deserialize_value(&object.arcs)?)?.into(),
            Some("MultiPolygon") => {
                let polygons = deserialize_value::<Vec<_>>(&object.arcs)?
                    .into_iter()
                    .map(|rings| self.decode_polygon(rings));
                polygons.collect::<Result<MultiPolygon, _>>()?.into()
            }
            _ => {
                let members = object.geometries.iter().map(|member| self.decode_geometry(member));
                Geometry::GeometryCollection(GeometryCollection(members.collect::<Result<_, _>>()?))
            }
        })
    }

    fn decode_point(&self, Position(coord): Position) -> Point {
        self.topology.transform.map_or(coord, |transform| transform.apply(coord)).into()
    }

    fn decode_polygon(&self, rings: Vec<Vec<i64>>) -> Result<Polygon, AreasError> {
        let mut rings = rings.iter().map(|arcs| self.decode_ring(arcs));
        let exterior = rings.next().transpose()?.unwrap_or_else(LineString::empty);
        Ok(Polygon::new(exterior, rings.collect::<Result<_, _>>()?))
    }

    fn decode_ring(&self, arcs: &[i64]) -> Result<LineString, AreasError> {
        let mut ring = Vec::new();
        for &index in arcs {
            // Each arc starts where the last one ended.
            ring.pop();
            ring.extend(self.decode_arc(index)?);
        }
        Ok(LineString(ring))
    }

    /// Decodes one arc. A negative `index` is the ones' complement of an arc to be reversed.
    fn decode_arc(&self, index: i64) -> Result<Vec<Coord>, AreasError> {
        let stored = usize::try_from(index.max(!index)).ok().and_then(|index| self.topology.arcs.get(index));
        let stored = stored.ok_or(AreasError::NoSuchArc(index))?;
        let remaining = self.remaining_positions.get().checked_sub(stored.len());
        self.remaining_positions.set(remaining.ok_or(AreasError::ArcsOverused(MAX_POSITION_USES))?);

        let mut coords: Vec<Coord> = stored.iter().map(|position| position.0).collect();
        if let Some(transform) = self.topology.transform {
            let mut steps = Coord::zero();
            for coord in &mut coords {
                steps = steps + *coord;
                *coord = transform.apply(steps);
            }
        }
        if index < 0 {
            coords.reverse();
        }
        Ok(coords)
    }
}

fn deserialize_value<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, AreasError> {
    T::deserialize(value).map_err(|error| AreasError::InvalidGeometry(error.to_string()))
}
