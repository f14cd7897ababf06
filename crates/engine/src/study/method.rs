//! Identifies a method, and declares its capabilities and requirements.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize, Serializer};

use crate::decay::DecaySetting;
use crate::graph::Relation;
use crate::setting::Caption;

/// A method for locating cases. Each is a constant, such as [`Method::MAJORITY_VOTE`], declared next to its code.
#[derive(Clone, Copy)]
pub struct Method(pub(crate) &'static MethodInfo);

/// The capabilities and requirements of a method.
pub struct MethodInfo {
    /// The identifier in options, links and records, such as `majority-vote`.
    pub name: &'static str,
    /// The display name, in English and Japanese.
    pub title: Caption,
    /// The revision, which rises whenever the method's predictions change for the same data.
    pub revision: u32,
    /// Returns whether leave-one-out is exact without refitting, given the decay setting.
    pub supports_leave_one_out: fn(DecaySetting) -> bool,
    /// Whether each estimate comes with a probability.
    pub gives_probabilities: bool,
    /// Whether it is run once for each α.
    pub takes_alpha: bool,
    /// The number of training labels above which the method is skipped, or `None` for no limit.
    pub max_label_count: Option<usize>,
    /// The optional data that the method reads.
    pub requirements: DataRequirements,
    /// Whether it is given the tested labels. It is then an upper bound, which is excluded from comparisons and
    /// cannot predict.
    pub is_oracle: bool,
    /// Whether its predictions come from a file.
    pub is_imported: bool,
    /// The number of decimals with which its candidates' scores are displayed.
    pub score_decimals: usize,
}

/// The data that a method for homes reads, in addition to the labels and the follows among labelled users.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataRequirements {
    /// Whether it reads the users who have no label, with their links.
    pub unlabelled_users: bool,
    /// Whether it reads the evidence that posts give about their authors' homes.
    pub post_places: bool,
}

impl DataRequirements {
    /// Requires only the labels and the follows among labelled users.
    pub const MINIMAL: Self = Self { unlabelled_users: false, post_places: false };
    /// Requires the whole graph, including unlabelled users, but no posts.
    pub const WHOLE_GRAPH: Self = Self { unlabelled_users: true, post_places: false };
}

impl MethodInfo {
    /// Creates the info of a method without capabilities, so that an omission cannot leak a label: it does not
    /// support leave-one-out, and it is given the whole graph but no tested label.
    pub(crate) const fn new(name: &'static str, english: &'static str, japanese: &'static str) -> Self {
        Self {
            name,
            title: [english, japanese],
            revision: 1,
            supports_leave_one_out: |_| false,
            gives_probabilities: false,
            takes_alpha: false,
            max_label_count: None,
            requirements: DataRequirements::WHOLE_GRAPH,
            is_oracle: false,
            is_imported: false,
            score_decimals: 0,
        }
    }

    /// Declares that the method reads only a user's `Case`, so that it supports leave-one-out and needs no unlabelled
    /// user.
    pub(crate) const fn with_local_evidence(self) -> Self {
        Self { supports_leave_one_out: |_| true, requirements: DataRequirements::MINIMAL, ..self }
    }
}

impl Method {
    /// Returns the method's name, capabilities and requirements.
    pub fn get_info(self) -> &'static MethodInfo {
        self.0
    }
}

impl PartialEq for Method {
    fn eq(&self, other: &Self) -> bool {
        self.0.name == other.0.name
    }
}

impl Eq for Method {}

impl Hash for Method {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.name.hash(state);
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.name)
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0.name)
    }
}

/// The prefix of an imported method's stored name, so that a misspelt built-in name is not read as an imported one.
pub(crate) const IMPORTED_PREFIX: &str = "imported:";

impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let prefix = if self.0.is_imported { IMPORTED_PREFIX } else { "" };
        serializer.serialize_str(&format!("{prefix}{self}"))
    }
}

/// A method as it is run for one row of results, written `majority-vote/follower`, `label-propagation/10` or `svm`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The method that is run.
    pub method: Method,
    /// The relation that defines neighbours. Every built-in method for homes has one.
    pub relation: Option<Relation>,
    /// The weight α of a time link, for a method that takes one.
    pub alpha: Option<f64>,
}

impl Method {
    /// Returns the variant of this method for homes that uses `relation`.
    pub const fn with_relation(self, relation: Relation) -> Variant {
        Variant { method: self, relation: Some(relation), alpha: None }
    }
}

impl From<Method> for Variant {
    fn from(method: Method) -> Self {
        Self { method, relation: None, alpha: None }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.method)?;
        self.relation.iter().try_for_each(|relation| write!(f, "/{relation}"))?;
        self.alpha.iter().try_for_each(|alpha| write!(f, "/{alpha}"))
    }
}
