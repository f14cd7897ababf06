//! Defines the dictionary entry of a place name. The `prepare` tool writes entries with the same types.

use std::fmt;

use strum::{Display, EnumString};

/// IPADIC's context ids for 名詞,固有名詞,地域: ordinary places, and countries.
pub const PLACE_CONTEXT_IDS: [u16; 2] = [1293, 1294];

/// The prefix of an entry whose name ends in a suffix such as 県 or 市.
const SUFFIX_FLAG: char = '-';
/// The prefix of an entry that denotes a place only if the surrounding words indicate it.
const DOUBTFUL_FLAG: char = '?';

/// The type of a place that a name may refer to, in descending order of priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString)]
pub enum Rank {
    /// A prefecture. A region such as 関東 has one candidate for each of its prefectures.
    #[strum(to_string = "p")]
    Prefecture,
    /// A current municipality or ward.
    #[strum(to_string = "m")]
    Municipality,
    /// A landmark from the model-written list.
    #[strum(to_string = "l")]
    Landmark,
    /// An institution such as a university or a hospital, located by its postal address.
    #[strum(to_string = "i")]
    Institution,
    /// A municipality that no longer exists.
    #[strum(to_string = "f")]
    FormerMunicipality,
    /// A railway station.
    #[strum(to_string = "s")]
    Station,
    /// A town (大字・町丁目) within a municipality.
    #[strum(to_string = "t")]
    Town,
}

/// One place that a name may refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PlaceCandidate<'a> {
    /// The type of the place.
    pub rank: Rank,
    /// The five-digit code of the place or, for a smaller place, of the municipality that contains it.
    pub code: &'a str,
}

/// The dictionary entry of a place name. `Display` encodes it, for example as `-m13206m34208` for 府中市.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry<'a> {
    /// Whether the name's last character is a suffix such as 県 or 市.
    pub has_suffix: bool,
    /// Whether the name denotes a place only if the surrounding words indicate it.
    pub is_doubtful: bool,
    /// The places that the name may refer to.
    pub candidates: Vec<PlaceCandidate<'a>>,
}

impl<'a> Entry<'a> {
    pub(crate) fn has_suffix(encoded: &str) -> bool {
        encoded.starts_with(SUFFIX_FLAG)
    }

    pub(crate) fn is_doubtful(encoded: &str) -> bool {
        encoded.trim_start_matches(SUFFIX_FLAG).starts_with(DOUBTFUL_FLAG)
    }

    pub(crate) fn decode_candidates(encoded: &'a str) -> impl Iterator<Item = PlaceCandidate<'a>> {
        const CANDIDATE_BYTES: usize = 6;
        let list = encoded.trim_start_matches([SUFFIX_FLAG, DOUBTFUL_FLAG]);
        (0..list.len()).step_by(CANDIDATE_BYTES).filter_map(|offset| {
            let (rank, code) = list.get(offset..offset + CANDIDATE_BYTES)?.split_at_checked(1)?;
            Some(PlaceCandidate { rank: rank.parse().ok()?, code })
        })
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.has_suffix {
            SUFFIX_FLAG.fmt(f)?;
        }
        if self.is_doubtful {
            DOUBTFUL_FLAG.fmt(f)?;
        }
        self.candidates.iter().try_for_each(|PlaceCandidate { rank, code }| write!(f, "{rank}{code}"))
    }
}
