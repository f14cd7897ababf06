//! Estimates how many users or posts are in each area, with confidence intervals, for any set of cases.
//!
//! [`LocatedCases`] holds a prediction together with the times of its posts. One estimator gives the [`Totals`] of
//! any subset of its cases: it sums their probabilities, and corrects the sum with the labels in the subset. Periods
//! and [`Flows`] are such subsets. [`MinCount`] suppresses and rounds the figures before they are saved.
//!
//! ```
//! use idokoro_analysis::{Context, LocatedCases, Place, Selection};
//! use idokoro_areas::{Atlas, Formula};
//! use idokoro_engine::{Data, DatasetBuilder, Goal, Job, Task, NoProgress};
//!
//! let (japan, mut builder) = (Atlas::get_japan(), DatasetBuilder::default());
//! let shibuya = japan.table().find_by_code("13113").ok_or("no such code")?;
//! for index in 0..20 {
//!     builder.add_label(&format!("labelled{index}"), shibuya);
//!     builder.add_follow(&*format!("unlabelled{index}"), &*format!("labelled{index}"));
//! }
//! let data = Data::from(builder.build(japan, Formula::Hubeny, false).0);
//! let study = Job::new(Task::Homes, Goal::Predict).study;
//! let prediction = pollster::block_on(data.predict(&study, &NoProgress))?;
//!
//! let located = pollster::block_on(LocatedCases::new(&prediction, Context::default(), &NoProgress))?;
//! let total = located.estimate_where(Selection::default(), |_| true).get(Place::Area(shibuya));
//! assert_eq!(total.known.cases, 20);
//! assert!(total.expected > 38.0 && total.interval.is_some_and(|[low, _]| low > 30.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod accuracy;
mod area_view;
mod cases;
mod disclosure;
mod estimator;
mod flows;
mod holdout;
mod located;
mod periods;
mod place;
mod selection;
mod totals;
mod visits;

pub use accuracy::{Accuracy, CorrectCounts};
pub use area_view::AreaTotalsView;
pub use disclosure::{
    MinCount, PublishedArea, PublishedConfusionCounts, PublishedHits, PublishedTotal, Suppression,
    compute_fraction,
};
pub use estimator::compute_poisson_lower_bound;
pub use flows::Flows;
pub use located::{Context, LocatedCases};
pub use periods::{Bucket, Calendar, Period};
pub use place::Place;
pub use selection::{CaseCounts, CountedCases, Selection, Subject, find_supported_place};
pub use totals::{Count, Total, Totals};
pub use visits::PostRow;
