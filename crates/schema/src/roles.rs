//! The roles of columns, and the roles that each kind of input requires.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::InputKind;

/// The 0-based column index of each role.
pub type Columns = BTreeMap<ColumnRole, usize>;

/// The meaning of a column.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ColumnRole {
    /// The user who follows.
    Source,
    /// The user who is followed.
    Target,
    /// A user id. In a file of posts, it is the author's.
    User,
    /// An area's code or name.
    #[serde(rename = "area")]
    #[strum(serialize = "area")]
    Home,
    /// The code of a custom area.
    Code,
    /// The name of a custom area.
    Name,
    /// A latitude in degrees.
    Lat,
    /// A longitude in degrees.
    Lon,
    /// The parent of an area, such as a prefecture or state.
    Parent,
    /// The application from which a post was sent.
    Client,
    /// A post's id.
    Post,
    /// A timestamp, or a time of day if there is also a date column.
    Time,
    /// A date, which is combined with the time column if there is one.
    Date,
    /// The text of a post.
    Text,
    /// The weight of an edge.
    Weight,
    /// Whether an edge is directed, as in Gephi's column `Type`.
    Direction,
    /// A flag that marks a repost, or the id of the reposted post.
    Repost,
    /// The name by which others mention the user.
    Handle,
    /// The accounts that a post mentions, as ids or handles.
    Mentions,
    /// The account that a post replies to, as an id or handle.
    ReplyTo,
    /// The author of the quoted post, as an id or handle.
    Quoted,
    /// The author of the reposted post, as an id or handle.
    Reposted,
    /// The free-text location in a profile.
    Location,
    /// The description in a profile.
    Description,
    /// The subset of a fixed split: `train`, `dev` or `test`.
    Split,
    /// The probability that an imported prediction is correct.
    Probability,
    /// The number of the split for which an imported prediction was made.
    Fold,
}

/// The value of a cell in the [`ColumnRole::Direction`] column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Direction {
    /// The source follows the target.
    Directed,
    /// The two users follow each other.
    #[strum(to_string = "undirected", serialize = "mutual")]
    Undirected,
    /// The row is not an edge, and only declares its source as a user.
    Node,
}

impl Direction {
    /// Parses `cell`, ignoring case. Returns `None` if it is not a direction.
    pub fn from_cell(cell: &str) -> Option<Self> {
        cell.parse().ok()
    }
}

impl InputKind {
    /// Returns the main roles of this kind of file, in the order in which columns are matched to them.
    pub fn get_main_roles(self) -> &'static [ColumnRole] {
        use ColumnRole::*;
        match self {
            Self::Edges => &[Source, Target],
            Self::Labels => &[User, Home, Parent, Lat, Lon],
            Self::Posts => &[User, Lat, Lon, Home, Parent, Client, Post, Time, Date, Text],
            Self::Areas => &[Code, Name, Lat, Lon, Parent],
            Self::Bots => &[User],
            Self::Profiles => &[User, Location],
            Self::Split => &[Post, User, Split],
            Self::Predictions(_) => &[Post, User, Home, Parent, Lat, Lon],
        }
    }

    /// Returns the roles that only qualify a row, and are not used to detect the kind of a file.
    pub fn get_auxiliary_roles(self) -> &'static [ColumnRole] {
        use ColumnRole::*;
        match self {
            Self::Edges => &[Weight, Direction],
            Self::Posts => &[Repost, Handle, Mentions, ReplyTo, Quoted, Reposted, Location, Description],
            Self::Profiles => &[Description, Handle, Time],
            Self::Predictions(_) => &[Probability, Fold],
            _ => &[],
        }
    }

    /// Returns the first required role that `columns` lacks, or `None` if the file can be read.
    pub fn find_missing_role(self, columns: &Columns) -> Option<ColumnRole> {
        use ColumnRole::*;
        let has = |role| columns.contains_key(&role);
        let id = if has(Post) { Post } else { User };
        let required: &[ColumnRole] = match self {
            Self::Edges => &[Source, Target],
            Self::Posts if has(Text) && has(Lat) != has(Lon) => &[Lat, Lon],
            Self::Posts if has(Text) => &[],
            Self::Labels | Self::Posts if has(Lat) && has(Lon) => &[User],
            Self::Labels | Self::Posts if has(Home) => &[User],
            Self::Labels | Self::Posts if has(Lat) || has(Lon) => &[User, Lat, Lon],
            Self::Labels | Self::Posts if has(Parent) => &[User],
            Self::Posts if LINK_ROLES.into_iter().any(has) => &[User],
            Self::Labels => &[User, Home],
            Self::Posts => &[User, Lat],
            Self::Areas => &[Code, Lat, Lon],
            Self::Bots => &[User],
            Self::Profiles => &[User, Location],
            Self::Split => &[id, Split],
            Self::Predictions(_) if !has(Home) && (has(Lat) || has(Lon)) => &[id, Lat, Lon],
            Self::Predictions(_) => &[id, Home],
        };
        required.iter().copied().find(|&role| !has(role))
    }
}

/// The roles whose cells name other accounts.
pub const LINK_ROLES: [ColumnRole; 4] =
    [ColumnRole::Mentions, ColumnRole::ReplyTo, ColumnRole::Quoted, ColumnRole::Reposted];
