//! Models the geographic distribution of the authors who write a place name.

use foldhash::HashMap;
use idokoro_areas::{AreaId, Atlas, Formula, Resolution};
use idokoro_text::{PlaceCandidate, Rank};
use itertools::Itertools;

/// The fraction of a name's authors who are spread over the `NEARBY_AREA_COUNT` nearest areas of Japan. A name
/// therefore identifies its grid cell or prefecture more reliably than its ward. Both were tuned with the rates in
/// `toponyms`.
const NEARBY_AUTHOR_FRACTION: f32 = 0.35;
const NEARBY_AREA_COUNT: usize = 17;

/// The rates at which one place name is used.
pub(super) struct NameRates {
    /// The excess rate in each area where the name is used more than elsewhere, sorted by area.
    pub rates: Vec<(AreaId, f32)>,
    /// The mean rate over the population of Japan.
    pub national_rate: f64,
}

/// The population of Japan, mapped to the areas of one atlas.
pub(super) struct Population {
    /// For each area of Japan, the atlas area that contains it, if any, and the Japanese area's size.
    counterparts: Vec<(Option<AreaId>, f32)>,
    /// By atlas area, the total size of the Japanese areas in it.
    sizes: Vec<f32>,
    total_size: f32,
    /// For each area of Japan seen so far, its nearest areas with their shares of the combined population.
    nearby_cache: HashMap<AreaId, Vec<(AreaId, f32)>>,
}

impl Population {
    /// Maps the areas of Japan to the areas of `atlas`.
    pub fn new(atlas: &Atlas) -> Self {
        let counterparts = atlas.map_japanese_populations();
        let mut sizes = vec![0.0; atlas.table().len()];
        for &(area, size) in &counterparts {
            area.into_iter().for_each(|area| sizes[area.index()] += size);
        }
        let total_size = counterparts.iter().map(|(_, size)| size).sum();
        Self { counterparts, sizes, total_size, nearby_cache: HashMap::default() }
    }

    /// Returns the usage rates of a name whose candidate places are `meanings`.
    pub fn compute_rates<'m>(&mut self, meanings: impl Iterator<Item = PlaceCandidate<'m>>) -> NameRates {
        let authors = meanings.flat_map(|meaning| self.distribute_authors(meaning)).collect_vec();
        let mut rates = HashMap::<AreaId, f32>::default();
        for &(japan_area, thousands) in &authors {
            if let (Some(area), _) = self.counterparts[japan_area.index()] {
                *rates.entry(area).or_default() += thousands / self.sizes[area.index()];
            }
        }
        let total_thousands: f32 = authors.iter().map(|(_, thousands)| thousands).sum();
        let rates = rates.into_iter().sorted_by_key(|&(area, _)| area).collect();
        NameRates { rates, national_rate: f64::from(total_thousands / self.total_size) }
    }

    /// Returns areas of Japan, possibly repeated, with the thousands of people in each who would write the place's
    /// name.
    fn distribute_authors(&mut self, PlaceCandidate { rank, code }: PlaceCandidate) -> Vec<(AreaId, f32)> {
        let place_areas = match Atlas::get_japan().gazetteer().resolve_code(code) {
            Resolution::Area(area) | Resolution::Successor(area) => vec![area],
            Resolution::Spans(areas) => areas,
            Resolution::Ambiguous(_) | Resolution::Unknown => Vec::new(),
        };
        let mut authors = Vec::new();
        for area in place_areas {
            let thousands = estimate_population_thousands(rank, self.counterparts[area.index()].1);
            if rank == Rank::Prefecture {
                authors.push((area, thousands));
                continue;
            }
            authors.push((area, thousands * (1.0 - NEARBY_AUTHOR_FRACTION)));
            let nearby =
                self.nearby_cache.entry(area).or_insert_with(|| find_nearby_areas(area, &self.counterparts));
            authors.extend(
                nearby.iter().map(|&(other, share)| (other, thousands * NEARBY_AUTHOR_FRACTION * share)),
            );
        }
        authors
    }
}

/// Returns the areas nearest to `area` with their population shares. It includes `area`, so no neighbour gets a
/// higher rate.
fn find_nearby_areas(area: AreaId, counterparts: &[(Option<AreaId>, f32)]) -> Vec<(AreaId, f32)> {
    let japan = Atlas::get_japan();
    let (table, size) = (japan.table(), |area: AreaId| counterparts[area.index()].1);
    let by_distance = table
        .iter_ids()
        .map(|other| (Formula::Hubeny.compute_distance(table[area].centre, table[other].centre), other));
    let nearest = by_distance.k_smallest(NEARBY_AREA_COUNT).map(|(_, other)| other).collect_vec();
    let total: f32 = nearest.iter().copied().map(size).sum();
    nearest.into_iter().map(|other| (other, size(other) / total)).collect()
}

/// Returns a rough estimate, in thousands, of the people at a place of `rank` in an area of `size`.
fn estimate_population_thousands(rank: Rank, size: f32) -> f32 {
    match rank {
        Rank::Prefecture | Rank::Municipality => size,
        // A landmark's visitors may outnumber the area's residents.
        Rank::Landmark => 40.0,
        Rank::Station | Rank::Institution => size.min(10.0),
        Rank::FormerMunicipality => size.min(4.0),
        Rank::Town => size.min(1.0),
    }
}
