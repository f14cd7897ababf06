//! Resolves a name such as "Austin, TX" to the places of the world atlas that it may refer to.

use foldhash::HashMap;
use itertools::Itertools;

use super::World;
use crate::spelling::to_lowercase_without_accents;

/// No place name, with its state and its country, has more words.
const MAX_WORD_COUNT: usize = 16;
/// A place with this many times a town's population excludes that town, as Paris excludes Paris, Texas.
const TOWN_DOMINANCE_RATIO: u64 = 10;
/// The corresponding ratio at which a state or a country excludes a city.
const CITY_DOMINANCE_RATIO: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PlaceLevel {
    Region,
    City,
    Town,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum SpellingKind {
    Primary,
    /// Without a qualifier, an abbreviation matches only in uppercase.
    Abbreviation,
    /// A city's name in another language or time, or a nickname.
    Alternative,
}

/// One place that a text may refer to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlaceEntry {
    /// The index of the place in [`World::build_places`].
    pub place_index: u32,
    /// The number of residents.
    pub population: u32,
    level: PlaceLevel,
    spelling: SpellingKind,
    /// The indices of the regions that contain the place, smaller first.
    enclosing_regions: [Option<u16>; 2],
    /// Whether the text also names one of `enclosing_regions`.
    pub is_qualified: bool,
}

impl PlaceEntry {
    /// Returns whether this is an unqualified town. Many ordinary words are also town names.
    pub fn is_doubtful(self) -> bool {
        self.level == PlaceLevel::Town && !self.is_qualified
    }

    /// Returns whether the text matched an abbreviation of the place.
    pub fn is_abbreviated(self) -> bool {
        self.spelling == SpellingKind::Abbreviation
    }

    /// Returns whether the spelling is common. `LA` is seldom Laos, and a small city's alternative names are rare.
    pub fn is_common_spelling(self) -> bool {
        const MIN_LARGE_CITY_POPULATION: u32 = 1_000_000;
        match self.spelling {
            SpellingKind::Primary => true,
            SpellingKind::Abbreviation => self.get_country().is_some(),
            SpellingKind::Alternative => self.population >= MIN_LARGE_CITY_POPULATION,
        }
    }

    /// Returns the index of the enclosing country, or `None` if the place is a country.
    fn get_country(self) -> Option<u16> {
        self.enclosing_regions[1].or(self.enclosing_regions[0])
    }

    fn contains(self, other: Self) -> bool {
        other.enclosing_regions.iter().flatten().any(|&region| u32::from(region) == self.place_index)
    }

    /// Returns whether a text that matches both this entry and `other` is resolved to this one.
    fn is_dominant_over(self, other: Self) -> bool {
        let has_population_ratio =
            |ratio: u64| u64::from(self.population) >= ratio * u64::from(other.population);
        let (is_same_region, is_abroad) =
            (self.enclosing_regions == other.enclosing_regions, self.get_country() != other.get_country());
        match (self.level, other.level) {
            (_, PlaceLevel::Region) => false,
            // The enclosing place is correct in both cases: the city of New York is in the state.
            _ if self.contains(other) => true,
            // "Salem, IN" stays ambiguous between India and Indiana, regardless of population.
            _ if other.is_qualified && is_abroad && other.spelling == SpellingKind::Primary => false,
            _ if other.spelling == SpellingKind::Alternative && self.spelling == SpellingKind::Primary => {
                has_population_ratio(1) || is_same_region && self.level == PlaceLevel::City
            }
            _ if other.spelling == SpellingKind::Alternative => has_population_ratio(TOWN_DOMINANCE_RATIO),
            (_, PlaceLevel::Town) => has_population_ratio(TOWN_DOMINANCE_RATIO),
            (PlaceLevel::Region, PlaceLevel::City) => has_population_ratio(CITY_DOMINANCE_RATIO),
            _ => false,
        }
    }
}

/// The index of the world's places by name.
#[derive(Debug, Default)]
pub(crate) struct NameIndex(HashMap<Box<str>, Vec<PlaceEntry>>);

impl NameIndex {
    /// Indexes the names of the regions, cities and towns of the world.
    pub fn new(World(file): &World) -> Self {
        let (mut names, mut places) = (Self::default(), 0..);
        let mut create_entry = |level, population, region: Option<u16>| {
            let mut regions = region.into_iter().flat_map(|region| file.iter_region_and_country(region));
            let (place_index, enclosing_regions) =
                (places.next().unwrap_or_default(), [regions.next(), regions.next()]);
            PlaceEntry {
                place_index,
                population,
                level,
                spelling: SpellingKind::Primary,
                enclosing_regions,
                is_qualified: false,
            }
        };
        for region in &file.regions {
            let entry = create_entry(PlaceLevel::Region, region.population, region.country);
            names.add_names([&region.name].into_iter().chain(&region.other_names), entry);
            let abbreviations = region.abbreviations.iter().chain([&region.code]);
            names.add_names(abbreviations, PlaceEntry { spelling: SpellingKind::Abbreviation, ..entry });
        }
        for city in &file.cities {
            let entry = create_entry(PlaceLevel::City, city.population, Some(city.region));
            names.add_names([&city.name], entry);
            names.add_names(&city.other_names, PlaceEntry { spelling: SpellingKind::Alternative, ..entry });
        }
        for town in &file.towns {
            names.add_names(
                [&town.name],
                create_entry(
                    PlaceLevel::Town,
                    1000 * u32::from(town.population_thousands),
                    Some(town.region),
                ),
            );
        }
        names
    }

    fn add_names<'a>(&mut self, names: impl IntoIterator<Item = &'a String>, entry: PlaceEntry) {
        for name in names.into_iter().map(|name| compute_name_key(name)).filter(|name| !name.is_empty()) {
            let entries = self.0.entry(name.into()).or_default();
            if entries.last().is_none_or(|last| last.place_index != entry.place_index) {
                entries.push(entry);
            }
        }
    }

    /// Returns every place that the whole of `text` may refer to.
    pub fn find_entries(&self, text: &str) -> Vec<PlaceEntry> {
        let entries = self.match_name(text);
        // Few countries' provinces are known, so "Munich, Bavaria, Germany" is read without Bavaria.
        match text.split(',').collect_vec()[..] {
            [name, _, .., country] if entries.is_empty() => {
                let mut entries = self.match_name(&format!("{name} {country}"));
                entries.retain(|entry| entry.is_qualified && entry.enclosing_regions[1].is_none());
                entries
            }
            _ => entries,
        }
    }

    /// Returns the entries for `text` that no other entry dominates, in descending order of population.
    pub fn find_dominant_entries(&self, text: &str) -> Vec<PlaceEntry> {
        let entries = self.find_entries(text);
        let is_undominated = |entry: &PlaceEntry| !entries.iter().any(|other| other.is_dominant_over(*entry));
        entries
            .iter()
            .copied()
            .filter(is_undominated)
            .sorted_by_key(|entry| std::cmp::Reverse(entry.population))
            .collect()
    }

    /// Matches `text` as a single name if possible ("West Virginia"), and otherwise as a name with its regions.
    fn match_name(&self, text: &str) -> Vec<PlaceEntry> {
        let words = split_words(text);
        if words.len() > MAX_WORD_COUNT {
            return Vec::new();
        }
        let is_in_capitals = !text.contains(char::is_lowercase);
        let mut entries = self.get_entries(&words).to_vec();
        entries.retain(|entry| is_in_capitals || !entry.is_abbreviated());
        if !text.contains(',') && entries.iter().any(|entry| entry.spelling != SpellingKind::Alternative) {
            return entries;
        }
        let mut qualified = Vec::new();
        for [start, end] in (0..=words.len()).array_combinations().filter(|&span| span != [0, words.len()]) {
            // An abbreviation follows the name: "in Portland" is not in Indiana.
            if start == 1 && self.get_entries(&words[..1]).iter().any(|entry| entry.is_abbreviated()) {
                continue;
            }
            let matches_regions = |entry: &&PlaceEntry| {
                [&words[..start], &words[end..]]
                    .iter()
                    .all(|qualifier| self.are_region_names(qualifier, entry.enclosing_regions))
            };
            let named = self.get_entries(&words[start..end]).iter().filter(matches_regions);
            qualified.extend(named.map(|&entry| PlaceEntry { is_qualified: true, ..entry }));
        }
        qualified
            .into_iter()
            .chain(entries)
            .sorted_by_key(|entry| entry.spelling)
            .unique_by(|entry| entry.place_index)
            .collect()
    }

    /// Returns whether `words` consist only of the names of `regions`.
    fn are_region_names(&self, words: &[String], regions: [Option<u16>; 2]) -> bool {
        let is_region_name = |words: &[String], region: Option<u16>| {
            words.is_empty()
                || self
                    .get_entries(words)
                    .iter()
                    .any(|entry| Some(entry.place_index) == region.map(u32::from))
        };
        let [smaller, larger] = regions;
        (0..=words.len()).map(|index| words.split_at(index)).any(|(first, second)| {
            is_region_name(first, smaller) && is_region_name(second, larger)
                || is_region_name(first, larger) && is_region_name(second, smaller)
        })
    }

    fn get_entries(&self, words: &[String]) -> &[PlaceEntry] {
        self.0.get(words.concat().as_str()).map_or(&[], Vec::as_slice)
    }
}

/// Returns `name` without case, accents, spaces and punctuation. Names with the same key match each other.
pub fn compute_name_key(name: &str) -> String {
    split_words(name).concat()
}

fn split_words(text: &str) -> Vec<String> {
    let mut normalized = String::with_capacity(text.len());
    for c in to_lowercase_without_accents(text) {
        match c {
            'ß' => normalized.push_str("ss"),
            'æ' => normalized.push_str("ae"),
            'đ' | 'ð' => normalized.push('d'),
            'ı' => normalized.push('i'),
            'ł' => normalized.push('l'),
            'ø' => normalized.push('o'),
            // These apostrophes are letters in Unicode, so they are removed explicitly.
            'ʻ' | 'ʼ' => {}
            _ => normalized.push(c),
        }
    }
    // Montana's and Malta's MT becomes the same word in the index, so it is still found.
    let expand_abbreviation = |word: &str| match word {
        "st" => "saint".into(),
        "ft" => "fort".into(),
        "mt" => "mount".into(),
        _ => word.to_owned(),
    };
    normalized
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(expand_abbreviation)
        .collect()
}
