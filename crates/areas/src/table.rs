//! Defines area ids, names and the table of areas, which holds no shapes.

use std::fmt;
use std::num::NonZeroU16;
use std::ops::Index;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::LatLon;

/// The maximum number of areas in an atlas. It keeps an [`AreaId`] at two bytes in every array of cases.
pub const MAX_AREAS: usize = 50_000;

/// The index of an area in its [`AreaTable`]. Ids are in the same order as codes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u16", into = "u16")]
pub struct AreaId(NonZeroU16);

impl AreaId {
    /// Creates the id of the area at `index`.
    ///
    /// # Panics
    ///
    /// Panics if `index` is not below [`MAX_AREAS`].
    #[inline]
    pub fn new(index: usize) -> Self {
        assert!(index < MAX_AREAS, "area {index} is past the limit");
        (index as u16).into()
    }

    /// Returns the zero-based index of the area in its table.
    #[inline]
    pub fn index(self) -> usize {
        u16::from(self).into()
    }
}

/// Stores `index + 1`, so that `Option<AreaId>` takes two bytes and label arrays use half the cache.
impl From<u16> for AreaId {
    #[inline]
    fn from(index: u16) -> Self {
        Self(NonZeroU16::MIN.saturating_add(index))
    }
}

impl From<AreaId> for u16 {
    #[inline]
    fn from(area: AreaId) -> Self {
        area.0.get() - 1
    }
}

impl fmt::Debug for AreaId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "AreaId({})", self.index())
    }
}

/// The index of a parent in its [`AreaTable`]: a prefecture, or another group of areas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ParentId(pub(crate) u16);

impl ParentId {
    /// Returns the zero-based index of the parent in its table.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The language of names and messages.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Lang {
    /// Japanese.
    Ja,
    /// English.
    #[default]
    En,
}

/// The name of a place in both languages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    /// The Japanese name.
    pub ja: String,
    /// The English name.
    pub en: String,
}

impl Name {
    /// Creates a name that is `name` in both languages.
    pub fn from_verbatim(name: &str) -> Self {
        Self { ja: name.to_owned(), en: name.to_owned() }
    }

    /// Returns the name in `lang`.
    pub fn get(&self, lang: Lang) -> &str {
        match lang {
            Lang::Ja => &self.ja,
            Lang::En => &self.en,
        }
    }
}

/// The code and name that identify a place in a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlaceRef {
    /// The code of the place, or an empty string if it has none.
    pub code: String,
    /// The display name.
    pub name: Name,
}

/// One area of an atlas, the unit in which locations are estimated.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// The code, which is unique in the table.
    pub code: String,
    /// The display name, without the parent's name.
    pub name: Name,
    /// The prefecture or other group that contains the area.
    pub parent: ParentId,
    /// The position from which distances are measured.
    pub centre: LatLon,
}

impl Area {
    /// Returns a copy of the area's code and name.
    pub fn to_place_ref(&self) -> PlaceRef {
        PlaceRef { code: self.code.clone(), name: self.name.clone() }
    }
}

/// Areas in the order of their codes, and the parents that group them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AreaTable {
    pub(crate) areas: Vec<Area>,
    pub(crate) parents: Vec<PlaceRef>,
}

impl AreaTable {
    /// Returns the number of areas.
    pub fn len(&self) -> usize {
        self.areas.len()
    }

    /// Returns whether the table has no areas.
    pub fn is_empty(&self) -> bool {
        self.areas.is_empty()
    }

    /// Yields the id of every area, in ascending order.
    pub fn iter_ids(&self) -> impl ExactSizeIterator<Item = AreaId> + Clone + use<> {
        (0..self.len()).map(AreaId::new)
    }

    /// Yields every area with its id, in code order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (AreaId, &Area)> + Clone {
        self.iter_ids().zip(&self.areas)
    }

    /// Yields the id of every parent, in ascending order.
    pub fn iter_parent_ids(&self) -> impl ExactSizeIterator<Item = ParentId> + use<> {
        (0..self.parents.len() as u16).map(ParentId)
    }

    /// Returns whether most parents have the names of Japanese prefectures, so that messages may call them that.
    pub fn has_prefectures(&self) -> bool {
        let is_prefecture = |name: &str| name.trim_end_matches("付近").ends_with(['都', '道', '府', '県']);
        2 * self.parents.iter().filter(|parent| is_prefecture(&parent.name.ja)).count() > self.parents.len()
    }

    /// Returns the area with exactly this `code`.
    pub fn find_by_code(&self, code: &str) -> Option<AreaId> {
        let position =
            self.areas.binary_search_by_key(&compute_sort_key(code), |area| compute_sort_key(&area.code));
        position.ok().map(AreaId::new)
    }
}

/// Returns a key that sorts numeric codes by value, so that dropped leading zeros change no tie-break.
pub(crate) fn compute_sort_key(code: &str) -> (usize, &str, &str) {
    let significant = code.trim_start_matches('0');
    let is_number = code.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { (significant.len(), significant, code) } else { (usize::MAX, code, code) }
}

impl Index<AreaId> for AreaTable {
    type Output = Area;

    #[inline]
    fn index(&self, id: AreaId) -> &Area {
        &self.areas[id.index()]
    }
}

impl Index<ParentId> for AreaTable {
    type Output = Name;

    fn index(&self, id: ParentId) -> &Name {
        &self.parents[id.index()].name
    }
}
