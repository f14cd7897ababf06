//! Defines [`Atlas`], a set of areas with their shapes and names at one administrative level.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use geo::{MultiPoint, MultiPolygon, Point};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::error::AreasError;
use crate::grid::GridCell;
use crate::level::Level;
use crate::shapes::CentreIndex;
use crate::spelling::Spellings;
use crate::table::compute_sort_key;
use crate::world::{self, World};
use crate::{
    Area, AreaId, AreaTable, CellSize, Gazetteer, Lang, LatLon, MAX_AREAS, Name, ParentId, Place, PlaceKind,
    PlaceRef, Shapes, compute_centroid, date_line, dissolve_shapes, japan,
};

/// An atlas that is distributed with Idokoro.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BuiltIn {
    /// The municipalities and wards of Japan.
    #[default]
    Japan,
    /// The cities of the world with a population of at least 50,000.
    World,
}

impl BuiltIn {
    /// Returns the attribution, in `lang`, that every map and boundary file from this atlas must include.
    pub fn get_attribution(self, lang: Lang) -> &'static str {
        match self {
            Self::Japan => japan::get_attribution(lang),
            Self::World => world::get_attribution(lang),
        }
    }
}

/// A user-defined area, read from one table row or one boundary feature.
#[derive(Clone, Debug)]
pub struct CustomArea {
    /// The code of the area, which must be unique in the atlas.
    pub code: String,
    /// The display name, used for both languages.
    pub name: String,
    /// The parent's name. If empty, the parent is the prefecture of a Japanese code, or else the area itself.
    pub parent: String,
    /// The position from which distances are measured.
    pub centre: LatLon,
    /// The boundary in longitude and latitude, or `None` if the area is a point.
    pub outline: Option<MultiPolygon>,
}

/// A set of areas, with lookup by position and, through its [`Gazetteer`], by code or name.
#[derive(Debug)]
pub struct Atlas {
    table: AreaTable,
    shapes: Option<Shapes>,
    /// The spatial index of the areas that have no shape.
    points: CentreIndex,
    origin: AtlasOrigin,
    gazetteer: OnceLock<Gazetteer>,
}

#[derive(Debug)]
enum AtlasOrigin {
    Japan,
    World(World),
    Custom {
        has_japanese_codes: bool,
    },
    Merged {
        base: Arc<Atlas>,
        level: Level,
        merged_into: Vec<AreaId>,
    },
    /// Each area of `base` is assigned to the cell that contains its centre.
    Grid {
        base: Arc<Atlas>,
        size: CellSize,
    },
}

impl Atlas {
    fn new(table: AreaTable, outlines: Option<Vec<MultiPolygon>>, origin: AtlasOrigin) -> Self {
        let is_point =
            |id: AreaId| outlines.as_ref().is_none_or(|outlines| outlines[id.index()].0.is_empty());
        let points = CentreIndex::new(table.iter().filter(|&(id, _)| is_point(id)));
        Self { table, shapes: outlines.map(Shapes::new), points, origin, gazetteer: OnceLock::new() }
    }

    pub(crate) fn from_japan(table: AreaTable, outlines: Vec<MultiPolygon>) -> Self {
        Self::new(table, Some(outlines), AtlasOrigin::Japan)
    }

    pub(crate) fn from_world(table: AreaTable, world: World) -> Self {
        Self::new(table, None, AtlasOrigin::World(world))
    }

    /// Builds an atlas from `custom_areas`, which may mix shapes and points.
    ///
    /// Fails if there are more than [`MAX_AREAS`] areas or if two have the same code.
    pub fn from_custom_areas(mut custom_areas: Vec<CustomArea>) -> Result<Self, AreasError> {
        if custom_areas.len() > MAX_AREAS {
            return Err(AreasError::TooManyAreas);
        }
        custom_areas.sort_by(|a, b| compute_sort_key(&a.code).cmp(&compute_sort_key(&b.code)));
        if let Some((duplicate, _)) = custom_areas.iter().tuple_windows().find(|(a, b)| a.code == b.code) {
            return Err(AreasError::DuplicateCode(duplicate.code.clone()));
        }

        let prefectures = custom_areas
            .iter()
            .map(|area| japan::find_group(&area.code, area.centre, Level::Prefecture))
            .collect_vec();
        let has_japanese_codes = 2 * prefectures.iter().flatten().count() > custom_areas.len();
        let mut table = AreaTable::default();
        let mut parent_ids = BTreeMap::new();
        for (area, prefecture) in custom_areas.iter().zip(prefectures) {
            let (code, name) = (area.code.clone(), Name::from_verbatim(&area.name));
            let parent = match prefecture.filter(|_| has_japanese_codes) {
                _ if !area.parent.is_empty() => {
                    PlaceRef { code: area.parent.clone(), name: Name::from_verbatim(&area.parent) }
                }
                Some(prefecture) => prefecture,
                None => PlaceRef { code: code.clone(), name: name.clone() },
            };
            let parent = *parent_ids.entry(parent.code.clone()).or_insert_with(|| {
                table.parents.push(parent);
                ParentId(table.parents.len() as u16 - 1)
            });
            table.areas.push(Area { code, name, parent, centre: area.centre });
        }
        let origin = AtlasOrigin::Custom { has_japanese_codes };
        let has_shapes = custom_areas.iter().any(|area| area.outline.is_some());
        let outlines = custom_areas.into_iter().map(|area| area.outline.unwrap_or_else(MultiPolygon::empty));
        Ok(Self::new(table, has_shapes.then(|| outlines.collect()), origin))
    }

    /// Returns the codes, names, parents and centres of the areas.
    pub fn table(&self) -> &AreaTable {
        &self.table
    }

    /// Returns the outlines, or `None` if every area is a point. A point among shapes has an empty outline.
    pub fn shapes(&self) -> Option<&Shapes> {
        self.shapes.as_ref()
    }

    /// Returns the original atlas, before any merging or gridding.
    pub fn get_base_atlas(&self) -> &Self {
        match &self.origin {
            AtlasOrigin::Merged { base, .. } | AtlasOrigin::Grid { base, .. } => base.get_base_atlas(),
            _ => self,
        }
    }

    /// Returns the built-in atlas that this one derives from, or `None` for custom areas.
    pub fn as_built_in(&self) -> Option<BuiltIn> {
        match self.get_base_atlas().origin {
            AtlasOrigin::Japan => Some(BuiltIn::Japan),
            AtlasOrigin::World(_) => Some(BuiltIn::World),
            _ => None,
        }
    }

    /// Returns whether this is the built-in Japan, at any level or as a grid.
    pub fn is_japan(&self) -> bool {
        self.as_built_in() == Some(BuiltIn::Japan)
    }

    /// Returns the world data, or `None` if this atlas does not derive from the built-in world.
    pub fn as_world(&self) -> Option<&World> {
        if let AtlasOrigin::World(world) = &self.get_base_atlas().origin { Some(world) } else { None }
    }

    /// Returns the country code of `area` in the world atlas, or `None` in any other atlas.
    pub fn get_country_code(&self, area: AreaId) -> Option<&str> {
        // A parent is a country, such as `GBR`, or a state, such as `US-TX`.
        self.as_world().and(self.table.parents[self.table[area].parent.index()].code.split('-').next())
    }

    /// Returns each area's approximate population in thousands, plus 1. Every custom area gets 1.
    pub fn estimate_populations(&self) -> Vec<f32> {
        let japan_populations =
            self.is_japan().then(|| self.map_japanese_populations()).into_iter().flatten();
        let cities = self.as_world().into_iter().flat_map(World::iter_populations);
        let world_populations =
            cities.map(|(city, population)| (self.find_containing_area(city), population as f32 / 1000.0));
        let mut sizes = vec![1.0; self.table.len()];
        for (area, size) in japan_populations.chain(world_populations) {
            area.into_iter().for_each(|area| sizes[area.index()] += size);
        }
        sizes
    }

    /// Returns whether the area codes are Japanese, and so may have a check digit or be retired.
    pub fn has_japanese_codes(&self) -> bool {
        matches!(
            self.get_base_atlas().origin,
            AtlasOrigin::Japan | AtlasOrigin::Custom { has_japanese_codes: true }
        )
    }

    /// Returns the area that contains `base_area`, an area of [`Self::get_base_atlas`].
    ///
    /// Returns `None` if this atlas is a grid that does not cover it.
    pub fn find_containing_area(&self, base_area: AreaId) -> Option<AreaId> {
        match &self.origin {
            AtlasOrigin::Merged { base, .. } | AtlasOrigin::Grid { base, .. } => {
                self.map_base_area(base.find_containing_area(base_area)?)
            }
            _ => Some(base_area),
        }
    }

    fn map_base_area(&self, area: AreaId) -> Option<AreaId> {
        match &self.origin {
            AtlasOrigin::Merged { merged_into, .. } => Some(merged_into[area.index()]),
            AtlasOrigin::Grid { base, .. } => self.locate_point(base.table[area].centre),
            _ => Some(area),
        }
    }

    /// Returns the atlas that this grid was built from, or `None` if this atlas is not a grid.
    pub fn get_grid_base(&self) -> Option<&Self> {
        if let AtlasOrigin::Grid { base, .. } = &self.origin { Some(base) } else { None }
    }

    /// Returns the area whose shape contains `position`, or else the nearest point area within 100 km.
    ///
    /// The world atlas returns the nearest city at any distance. The exception is (0, 0), which programs write for an
    /// unknown position and which returns `None`.
    pub fn locate_point(&self, position: LatLon) -> Option<AreaId> {
        match &self.origin {
            _ if !position.is_on_earth() => None,
            AtlasOrigin::Merged { .. } => {
                self.find_containing_area(self.get_base_atlas().locate_point(position)?)
            }
            AtlasOrigin::Grid { size, .. } => {
                self.table.find_by_code(&size.find_cell(position)?.format_code())
            }
            AtlasOrigin::World(_) if position == (LatLon { lat: 0.0, lon: 0.0 }) => None,
            AtlasOrigin::World(_) => Some(self.points.find_nearest(position)?.0),
            AtlasOrigin::Japan | AtlasOrigin::Custom { .. } => {
                let containing_area = self.shapes().and_then(|shapes| shapes.locate_point(position));
                containing_area.or_else(|| self.points.locate_point(position))
            }
        }
    }

    /// Returns whether `position` is over 100 km from every city of the world atlas. Other atlases return `false`.
    pub fn is_remote(&self, position: LatLon) -> bool {
        self.as_world().is_some() && self.get_base_atlas().points.locate_point(position).is_none()
    }

    /// Returns the index of places by code and name, which is built on first use.
    pub fn gazetteer(&self) -> &Gazetteer {
        let postal_codes = self.has_japanese_codes().then_some(japan::find_areas_by_postal_code as _);
        let world_names = || match &self.origin {
            AtlasOrigin::World(world) => Some(world::NameIndex::new(world).into()),
            AtlasOrigin::Merged { base, .. } | AtlasOrigin::Grid { base, .. } => {
                base.gazetteer().world.clone()
            }
            AtlasOrigin::Japan | AtlasOrigin::Custom { .. } => None,
        };
        self.gazetteer.get_or_init(|| Gazetteer::new(self.build_places(), postal_codes, world_names()))
    }

    fn build_places(&self) -> Vec<Place> {
        match &self.origin {
            AtlasOrigin::Japan => japan::build_places(&self.table),
            AtlasOrigin::World(world) => world.build_places(),
            AtlasOrigin::Custom { has_japanese_codes: false } => self.build_area_places().collect(),
            AtlasOrigin::Custom { has_japanese_codes: true } => {
                self.build_area_places().chain(japan::build_places(&self.table)).collect()
            }
            AtlasOrigin::Merged { base, .. } | AtlasOrigin::Grid { base, .. } => {
                let merged = base.gazetteer().places.iter().map(|place| {
                    let areas = place.areas.iter().filter_map(|&area| self.map_base_area(area));
                    // A merged area represents its whole city or prefecture, even if members are missing.
                    let is_covered = place.is_covered
                        || self.table.find_by_code(&place.place_ref.code).is_some()
                        || matches!(self.origin, AtlasOrigin::Merged { level: Level::Prefecture, .. })
                            && place.kind != PlaceKind::Region
                            && self.as_world().is_none();
                    Place { areas: areas.sorted().dedup().collect(), is_covered, ..place.clone() }
                });
                merged.chain(self.build_area_places()).collect()
            }
        }
    }

    fn build_area_places(&self) -> impl Iterator<Item = Place> {
        self.table.iter().map(|(id, area)| Place {
            place_ref: area.to_place_ref(),
            kind: PlaceKind::Local,
            is_covered: true,
            spellings: Spellings::from_verbatim(&area.name.ja),
            qualifiers: vec![Spellings::from_verbatim(&self.table[area.parent].ja)],
            areas: vec![id],
        })
    }

    /// Returns an atlas in which the areas are merged to `level`.
    ///
    /// In a built-in atlas, a merged area's centre is weighted by population. Custom areas have no population data,
    /// so their merged centre is the centroid of the members.
    pub fn merge_to_level(self: Arc<Self>, level: Level) -> Arc<Self> {
        if level == Level::Ward || level == Level::City && self.as_world().is_some() {
            return self;
        }
        let groups = self.table.iter().map(|(id, area)| (self.find_group(area, level), id));
        let groups =
            groups.sorted_by(|(a, _), (b, _)| compute_sort_key(&a.code).cmp(&compute_sort_key(&b.code)));

        let mut table = AreaTable { areas: Vec::new(), parents: self.table.parents.clone() };
        let mut merged_into = vec![AreaId::new(0); self.table.len()];
        let mut outlines = (self.shapes.is_some() || self.as_world().is_some()).then(Vec::new);
        for group in groups.as_slice().chunk_by(|(a, _), (b, _)| a.code == b.code) {
            let members = group.iter().map(|&(_, id)| id).collect_vec();
            for member in &members {
                merged_into[member.index()] = AreaId::new(table.len());
            }
            let PlaceRef { code, name } = group[0].0.clone();
            let (centroid, outline) = self.merge_geometry(&code, &members);
            let centre = japan::get_centre(&code).filter(|_| self.is_japan()).unwrap_or(centroid);
            table.areas.push(Area { code, name, parent: self.table[members[0]].parent, centre });
            outlines.iter_mut().zip(outline).for_each(|(outlines, outline)| outlines.push(outline));
        }
        Arc::new(Self::new(table, outlines, AtlasOrigin::Merged { base: self, level, merged_into }))
    }

    /// Returns a grid of cells of `size` over Japan. Above 10,000 cells, those in the open sea are omitted.
    ///
    /// Cells cross borders, so a cell's parent is named "around X", where X is the parent that has the most towns in
    /// the cell.
    pub fn to_grid(self: Arc<Self>, size: CellSize) -> Arc<Self> {
        const MAX_CELL_COUNT: usize = 10_000;
        let (centres, keeps_all_cells) =
            (CentreIndex::new(self.table.iter()), size.iter_cells().count() <= MAX_CELL_COUNT);
        let japan = Atlas::get_japan();
        let cells = size.iter_cells().filter(|cell| {
            keeps_all_cells || japan.shapes().is_some_and(|land| land.is_near(cell.to_rect()))
        });
        let mut towns_by_cell = BTreeMap::<String, BTreeMap<ParentId, u32>>::new();
        let towns = japan::iter_town_counts().filter(|_| self.is_japan()).chain(std::iter::repeat(1));
        for ((_, area), towns) in self.table.iter().zip(towns) {
            let cell = size.find_cell(area.centre).map(GridCell::format_code).unwrap_or_default();
            *towns_by_cell.entry(cell).or_default().entry(area.parent).or_default() += towns;
        }
        let build_area = |cell: GridCell| {
            let (code, centre) = (cell.format_code(), cell.compute_centre());
            let largest =
                towns_by_cell.get(&code).and_then(|towns| towns.iter().max_by_key(|&(_, towns)| towns));
            let find_nearest_parent = || {
                Some(
                    self.table
                        [self.locate_point(centre).or_else(|| Some(centres.find_nearest(centre)?.0))?]
                    .parent,
                )
            };
            let parent = largest.map(|(&parent, _)| parent).or_else(find_nearest_parent)?;
            Some((Area { name: Name::from_verbatim(&code), code, parent, centre }, cell.to_outline()))
        };
        let (areas, outlines) = cells.filter_map(build_area).unzip();
        let to_vicinity = |PlaceRef { code, name }: &PlaceRef| PlaceRef {
            code: code.clone(),
            name: Name { ja: format!("{}付近", name.ja), en: format!("around {}", name.en) },
        };
        let table = AreaTable { areas, parents: self.table.parents.iter().map(to_vicinity).collect() };
        Arc::new(Self::new(table, Some(outlines), AtlasOrigin::Grid { base: self, size }))
    }

    fn find_group(&self, area: &Area, level: Level) -> PlaceRef {
        let japanese =
            self.has_japanese_codes().then(|| japan::find_group(&area.code, area.centre, level)).flatten();
        japanese.unwrap_or_else(|| match level {
            Level::Ward | Level::City => area.to_place_ref(),
            Level::Prefecture => self.table.parents[area.parent.index()].clone(),
        })
    }

    fn merge_geometry(&self, code: &str, members: &[AreaId]) -> (LatLon, Option<MultiPolygon>) {
        if let AtlasOrigin::World(world) = &self.origin {
            let (centre, outline) = world.merge_geometry(code, members);
            return (centre, Some(outline));
        }
        let first_centre = self.table[members[0]].centre;
        if let &[only] = members {
            return (first_centre, self.shapes().map(|shapes| shapes.get_outline(only).clone()));
        }
        let outline =
            self.shapes().map(|shapes| dissolve_shapes(members.iter().map(|&id| shapes.get_outline(id))));
        let centres: MultiPoint = members.iter().map(|&id| Point::from(self.table[id].centre)).collect();
        let centre = outline
            .as_ref()
            .and_then(compute_centroid)
            .or_else(|| date_line::compute_mean_position(&centres));
        (centre.unwrap_or(first_centre), outline)
    }
}
