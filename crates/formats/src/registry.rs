//! The list of tool-specific formats.

use idokoro_schema::{Format, InputKind};
use itertools::Itertools;

use crate::spec::{FormatSpec, ReadRequest};
use crate::{graphs, posts};

/// Every tool-specific format. The first whose signature matches is used.
const FORMAT_SPECS: &[FormatSpec] = &[
    graphs::graphml::FORMAT,
    graphs::gexf::FORMAT,
    graphs::gml::FORMAT,
    graphs::pajek::FORMAT,
    graphs::lgl::FORMAT,
    graphs::networkx::FORMAT,
    graphs::nodexl::FORMAT,
    graphs::adjacency_matrix::FORMAT,
    graphs::adjacency_list::FORMAT,
    posts::archive::TWEETS,
    posts::archive::FOLLOWS,
    posts::snscrape::FORMAT,
    posts::tweets::FORMAT,
    posts::twarc_csv::FORMAT,
    posts::rtweet::FORMAT,
];

impl ReadRequest<'_> {
    /// Returns the tool-specific formats that the input kind and the user's selection allow.
    pub(crate) fn iter_candidate_formats(self) -> impl Iterator<Item = &'static FormatSpec> {
        let (kind, chosen) = (self.kind, self.options.format);
        let is_allowed = move |spec: &FormatSpec| chosen.is_none_or(|format| format == spec.format);
        FORMAT_SPECS.iter().filter(move |spec| spec.kinds.contains(&kind) && is_allowed(spec))
    }

    pub(crate) fn is_format_forced(self) -> bool {
        self.options.format.is_some()
    }
}

/// Returns the input kinds that `format` can provide, or an empty slice if it is not tool-specific.
pub fn get_supported_kinds(format: Format) -> &'static [InputKind] {
    FORMAT_SPECS.iter().find(|spec| spec.format == format).map_or(&[], |named| named.kinds)
}

/// Returns the formats that a user can select for a file of `kind`. The others are always detected reliably.
pub fn list_selectable_formats(kind: InputKind) -> Vec<Format> {
    let named = FORMAT_SPECS.iter().filter(|named| named.kinds.contains(&kind)).map(|named| named.format);
    [Format::Table, Format::Json].into_iter().chain(named).unique().collect()
}
