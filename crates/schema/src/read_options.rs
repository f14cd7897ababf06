//! The options for reading a file: the user's overrides, and the values that the reader resolved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::ColumnRole;

/// The format of an input file.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Format {
    /// Delimited text or a worksheet that has no tool-specific structure.
    Table,
    /// JSON Lines, or a JSON array of rows.
    Json,
    /// Apache Parquet.
    Parquet,
    /// GraphML.
    Graphml,
    /// Gephi's GEXF.
    Gexf,
    /// The Graph Modelling Language.
    Gml,
    /// Pajek's `.net` format.
    Pajek,
    /// The Large Graph Layout format, as igraph writes it.
    Lgl,
    /// A networkx edge list with attribute dictionaries, or a multiline adjacency list.
    Networkx,
    /// The Edges or Vertices sheet of a NodeXL workbook.
    Nodexl,
    /// One row per user, listing the users whom they follow.
    AdjacencyList,
    /// A matrix with one row and one column per user.
    AdjacencyMatrix,
    /// `following.js` or `follower.js` from a Twitter account archive.
    ArchiveFollows,
    /// `tweets.js` from a Twitter account archive.
    ArchiveTweets,
    /// The output of `snscrape --jsonl`.
    Snscrape,
    /// The CSV output of twarc.
    TwarcCsv,
    /// The CSV output of R's rtweet.
    Rtweet,
    /// JSON from Twitter's v1.1 or v2 API.
    Tweets,
    /// Area boundaries as a GeoJSON feature collection.
    #[serde(rename = "geojson")]
    #[strum(serialize = "geojson")]
    GeoJson,
    /// Area boundaries as TopoJSON.
    #[serde(rename = "topojson")]
    #[strum(serialize = "topojson")]
    TopoJson,
}

/// The separator between the cells of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Delimiter {
    /// A tab character.
    #[strum(to_string = "tab", serialize = "\t", serialize = "\\t")]
    Tab,
    /// The character `;`.
    #[strum(to_string = "semicolon", serialize = ";")]
    Semicolon,
    /// The character `,`.
    #[strum(to_string = "comma", serialize = ",")]
    Comma,
    /// The character `|`.
    #[strum(to_string = "bar", serialize = "|")]
    Bar,
    /// Any run of spaces and tabs.
    #[strum(to_string = "space", serialize = " ")]
    Space,
    /// No separator: each line is one cell.
    #[strum(to_string = "none")]
    None,
}

impl Delimiter {
    /// Returns the byte at which lines are split.
    pub fn to_byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Comma => b',',
            Self::Bar => b'|',
            Self::Space => b' ',
            // This byte never occurs in UTF-8.
            Self::None => 0xFF,
        }
    }
}

/// The user's overrides for reading one file. Every option that is unset is detected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadOptions {
    /// Whether the table has a header row.
    pub header: Option<bool>,
    /// The column of each role, by name or 1-based number. If any are given, the other columns are not assigned main
    /// roles.
    pub columns: BTreeMap<ColumnRole, String>,
    /// The file format.
    pub format: Option<Format>,
    /// A label of the WHATWG Encoding Standard, such as `shift_jis`.
    pub encoding: Option<String>,
    /// The delimiter of a text table.
    pub delimiter: Option<Delimiter>,
    /// The name of a sheet in a workbook, or of a file in a zip archive.
    pub sheet: Option<String>,
}

/// The options with which a file was read. A field is `None` if it does not apply to the format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ResolvedFormat {
    /// The detected or selected format.
    pub format: Format,
    /// The name of the text encoding.
    pub encoding: Option<String>,
    /// The delimiter of a text table.
    pub delimiter: Option<Delimiter>,
    /// The name of the sheet in a workbook, or of the file in a zip archive.
    pub sheet: Option<String>,
    /// The column of each role, by name, or by 1-based number if it has no name.
    pub columns: BTreeMap<ColumnRole, String>,
}

impl From<Format> for ResolvedFormat {
    fn from(format: Format) -> Self {
        Self { format, encoding: None, delimiter: None, sheet: None, columns: BTreeMap::new() }
    }
}
