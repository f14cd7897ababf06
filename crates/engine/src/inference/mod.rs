//! Turns weighted votes for areas into calibrated probabilities. `learned` and `fused` differ only in their votes.
//!
//! Each kind of [`Evidence`] casts [`Votes`]. [`Features`] list the candidate areas, and describe each by how far the
//! votes for it, and for its neighbourhood, exceed what the [`Prior`] expects. A [`Model`] scores them, and a softmax
//! gives the posterior.

mod calibration;
mod cross_fit;
mod decision_rule;
mod distribution;
mod features;
mod fit;
mod model;
mod outcomes;
mod posterior;
mod prior;
mod source_distribution;
mod votes;

pub use self::calibration::{Calibration, Cutoff, ReliabilityBin};
pub(crate) use self::cross_fit::{CrossFitted, cross_fit_examples};
pub use self::decision_rule::DecisionRule;
pub use self::distribution::{Cell, Distribution};
pub(crate) use self::features::Features;
pub use self::fit::MIN_EXAMPLE_COUNT;
pub(crate) use self::fit::{EXAMPLE_FOLD_COUNT, Example, MAX_EXAMPLE_COUNT};
pub use self::model::Fit;
pub(crate) use self::model::Model;
pub use self::posterior::{DecisionPolicy, Influence, PredictionConfidence};
pub use self::prior::smooth_shares;
pub(crate) use self::prior::{DISTRICT_SCALE, Prior, REGION_SCALE};
pub(crate) use self::source_distribution::{
    MAX_SOURCE_AREA_COUNT, SOURCE_VOTE_WEIGHT, SkillTest, SourceDistribution, compute_probabilities,
    compute_source_distribution,
};
pub use self::votes::Evidence;
pub(crate) use self::votes::{AreaSums, Votes, select_top_areas};
