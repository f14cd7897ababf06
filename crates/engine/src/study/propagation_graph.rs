//! The choice of graph for the methods that propagate homes.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// The graph that `spatial-propagation` and `total-variation` run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PropagationGraph {
    /// The neighbours under the run's relation, as for every other method.
    Relation,
    /// Pairs who mention each other, weighted by the smaller of their two counts. The relation is ignored.
    Reciprocated,
}

crate::impl_enum_setting!(PropagationGraph);
