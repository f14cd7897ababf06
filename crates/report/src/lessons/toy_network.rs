//! The editable ten-user network of lesson 1.

use std::f64::consts::TAU;

use idokoro_areas::Lang;
use idokoro_engine::Relation;
use idokoro_engine::setting::{ParseSettingError, SettingValue};
use itertools::{Itertools, iproduct};
use maud::{Html, html};
use serde::{Deserialize, Serialize};

use crate::chart::PALETTE;
use crate::svg::{MUTED_COLOUR, SvgImage, TEXT_COLOUR, format_hex, round_px};
use crate::tr;

/// A network of ten users, each with a home in one of four towns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToyNetwork {
    /// The index of the user whose home is hidden and estimated.
    pub subject: usize,
    /// Each user's home, as an index into [`ToyNetwork::TOWNS`].
    pub homes: [usize; Self::USER_COUNT],
    /// The adjacency matrix, indexed by follower and then by followee.
    pub follows: [[bool; Self::USER_COUNT]; Self::USER_COUNT],
}

impl ToyNetwork {
    /// The number of users. A user's index is serialized as one digit.
    pub const USER_COUNT: usize = 10;
    /// The one-letter names of the towns.
    pub const TOWNS: [&str; 4] = ["A", "B", "C", "D"];

    pub(super) fn iter_edges(&self) -> impl Iterator<Item = (usize, usize)> {
        iproduct!(0..Self::USER_COUNT, 0..Self::USER_COUNT)
            .filter(|&(from, to)| from != to && self.follows[from][to])
    }

    /// Returns whether the edge `from` → `to` links the subject to a neighbour under `relation`.
    fn is_neighbour_edge(&self, [from, to]: [usize; 2], relation: Relation) -> bool {
        let (is_outward, is_inward) = (from == self.subject, to == self.subject);
        match relation {
            Relation::Followee => is_outward,
            Relation::Follower => is_inward,
            Relation::Mutual => (is_outward || is_inward) && self.follows[to][from],
            Relation::Linked => is_outward || is_inward,
        }
    }
}

impl Default for ToyNetwork {
    fn default() -> Self {
        let mut follows = [[false; Self::USER_COUNT]; Self::USER_COUNT];
        let pairs = [
            (0, 1),
            (1, 0),
            (2, 0),
            (0, 3),
            (3, 0),
            (0, 4),
            (5, 0),
            (1, 2),
            (6, 4),
            (7, 4),
            (4, 7),
            (8, 3),
            (9, 8),
            (6, 5),
        ];
        pairs.into_iter().for_each(|(from, to)| follows[from][to] = true);
        Self { subject: 0, homes: [1, 0, 0, 2, 3, 1, 1, 3, 2, 2], follows }
    }
}

/// Serialized as `0.BAACDBBDCC.01-10-20`: the subject, each user's town, and each edge as two user indices.
impl SettingValue for ToyNetwork {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        Self::parse(text).ok_or(ParseSettingError::NotAChoice)
    }

    fn to_text(&self) -> String {
        let homes = self.homes.map(|town| Self::TOWNS[town]).concat();
        let follows = self.iter_edges().map(|(from, to)| format!("{from}{to}")).join("-");
        format!("{}.{homes}.{follows}", self.subject)
    }
}

impl ToyNetwork {
    fn parse(text: &str) -> Option<Self> {
        let user = |digit: char| Some(digit.to_digit(Self::USER_COUNT as u32)? as usize);
        let town = |letter: char| Self::TOWNS.iter().position(|town| town.starts_with(letter));
        let [subject, homes, pairs] = text.split('.').collect_array()?;
        let homes: Vec<_> = homes.chars().map(town).collect::<Option<_>>()?;
        let mut follows = [[false; Self::USER_COUNT]; Self::USER_COUNT];
        for pair in pairs.split_terminator('-') {
            let [from, to] = pair.chars().collect_array()?;
            follows[user(from)?][user(to)?] = from != to;
        }
        Some(Self { subject: user(subject.parse().ok()?)?, homes: homes.try_into().ok()?, follows })
    }
}

/// Renders the users on a ring, coloured by town, with an arrow for each follow. The subject's edges under `relation`
/// are bold.
pub(super) fn render_diagram(network: &ToyNetwork, relation: Relation, lang: Lang) -> Html {
    const NODE_RADIUS_PX: f64 = 19.0;
    let get_position = |user: usize| {
        let (sin, cos) = (TAU * user as f64 / ToyNetwork::USER_COUNT as f64).sin_cos();
        [170.0 + 145.0 * sin, 135.0 - 110.0 * cos]
    };
    let arrow = |(from, to): (usize, usize)| {
        let ([x0, y0], [x1, y1]) = (get_position(from), get_position(to));
        let is_bold = network.is_neighbour_edge([from, to], relation);
        let (length, degrees) =
            ((x1 - x0).hypot(y1 - y0) - NODE_RADIUS_PX - 3.0, (y1 - y0).atan2(x1 - x0).to_degrees());
        html! {
            path transform={ "translate(" (round_px(x0)) " " (round_px(y0)) ") rotate(" (round_px(degrees)) ")" }
                d={ "M" (NODE_RADIUS_PX) " 0H" (round_px(length)) "m-8 -4l8 4l-8 4" } fill="none"
                stroke=(if is_bold { TEXT_COLOUR } else { MUTED_COLOUR }) stroke-width=(if is_bold { 2.4 } else { 0.7 }) {}
        }
    };
    let content = html! {
        @for edge in network.iter_edges() { (arrow(edge)) }
        @for (user, &home) in network.homes.iter().enumerate() {
            @let ([x, y], is_hidden) = (get_position(user).map(round_px), user == network.subject);
            circle cx=(x) cy=(y) r=(NODE_RADIUS_PX) fill=(if is_hidden { "#fff".into() } else { format_hex(PALETTE[home]) })
                fill-opacity="0.3" stroke=(if is_hidden { TEXT_COLOUR.into() } else { format_hex(PALETTE[home]) }) stroke-width="2" {}
            text x=(x) y=(y + 4.0) text-anchor="middle" { (user) " " (if is_hidden { "?" } else { ToyNetwork::TOWNS[home] }) }
        }
    };
    SvgImage { width: 340.0, height: 270.0, content }.to_svg(&tr!(
        lang,
        "Ten users, with an arrow to each one whom they follow",
        "10人のユーザーと、フォロー先への矢印"
    ))
}
