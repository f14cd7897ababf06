//! A simulated attacker who knows every published count and the suppression rule, and tries to recover a small count.

use std::ops::RangeInclusive;

use idokoro_analysis::MinCount;
use itertools::Itertools;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// One count of users, and the range that the saved files imply for it.
#[derive(Clone)]
pub struct PublishedCount {
    pub name: String,
    /// For each kind of user, whether the count includes it.
    pub includes: Vec<bool>,
    pub true_value: u64,
    /// The values that are consistent with the saved files.
    pub range: RangeInclusive<u64>,
}

/// Returns the values that the default threshold would publish as `published`. `None` is a suppressed count.
pub fn infer_range(published: Option<u64>) -> RangeInclusive<u64> {
    let (min_count, radius) = (u64::from(MinCount::DEFAULT.0), u64::from(MinCount::ROUNDING_BASE / 2));
    published.map_or(0..=min_count - 1, |saved| (saved - radius).max(min_count)..=saved + radius)
}

/// Returns the minimum or maximum of `target` that is consistent with `counts`, by linear programming.
fn find_extreme(
    target: &PublishedCount,
    counts: &[&PublishedCount],
    direction: OptimizationDirection,
) -> f64 {
    let mut problem = Problem::new(direction);
    let users = target
        .includes
        .iter()
        .map(|&is_included| problem.add_var(is_included.into(), (0.0, f64::INFINITY)))
        .collect_vec();
    for count in counts {
        let terms = users.iter().zip(&count.includes).filter(|(_, includes)| **includes);
        let terms = terms.map(|(&users, _)| (users, 1.0)).collect_vec();
        if *count.range.start() > 0 {
            problem.add_constraint(terms.clone(), ComparisonOp::Ge, *count.range.start() as f64);
        }
        problem.add_constraint(terms, ComparisonOp::Le, *count.range.end() as f64);
    }
    problem
        .solve()
        .expect("the truth is a solution")
        .into_solution()
        .expect("the solver succeeds")
        .objective()
}

/// Returns the suppressed counts of one to four users, each with whether only one value is consistent with `counts`.
pub fn attack_small_counts(counts: &[PublishedCount]) -> Vec<(&PublishedCount, bool)> {
    for count in counts {
        assert!(count.range.contains(&count.true_value), "{} is saved wrongly", count.name);
    }
    let distinct = counts.iter().unique_by(|figure| (&figure.includes, &figure.range)).collect_vec();
    let targets = distinct.iter().filter(|figure| figure.range == infer_range(None) && figure.true_value > 0);
    let is_recovered = |target: &PublishedCount| {
        [OptimizationDirection::Minimize, OptimizationDirection::Maximize].into_iter().all(|direction| {
            (find_extreme(target, &distinct, direction) - target.true_value as f64).abs() < 0.999
        })
    };
    targets.map(|&target| (target, is_recovered(target))).collect()
}

/// Returns the names of the small counts that the attacker recovers. Panics if `counts` has no small count.
pub fn list_recovered(counts: &[PublishedCount]) -> Vec<String> {
    let results = attack_small_counts(counts);
    assert!(!results.is_empty(), "no count is small");
    results
        .into_iter()
        .filter(|&(_, is_recovered)| is_recovered)
        .map(|(figure, _)| figure.name.clone())
        .collect()
}

/// Returns `counts` as they would be published with a threshold but no rounding.
pub fn remove_rounding(counts: &[PublishedCount]) -> Vec<PublishedCount> {
    let make_exact = |count: &PublishedCount| match count.range == infer_range(None) {
        true => count.clone(),
        false => PublishedCount { range: count.true_value..=count.true_value, ..count.clone() },
    };
    counts.iter().map(make_exact).collect()
}
