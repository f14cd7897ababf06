//! The sets of cases whose totals are compared with the truth.

use std::collections::{BTreeMap, HashSet};

use idokoro_analysis::{LocatedCases, Selection};
use idokoro_engine::Task;
use idokoro_schema::InputKind;
use itertools::Itertools;

use crate::scenario::Dataset;

/// Identifies a set by its kind, such as `periods`, and by a name within the kind.
pub type SetKey = (&'static str, String);
pub type Totals = BTreeMap<SetKey, idokoro_analysis::Totals>;

/// The sets of users that do not depend on the run: those who wrote a keyword, and so on.
pub struct UserSets(Vec<(SetKey, HashSet<String>)>);

impl UserSets {
    pub fn new(dataset: &Dataset) -> Self {
        /// A graph has no text, so its sets are the friends of this many of the best-connected users.
        const HUB_COUNT: usize = 20;
        let (scenario, mut sets) = (dataset.scenario, Vec::new());
        if let Some(posts) = dataset.tables.get(&InputKind::Posts).filter(|_| scenario.task == Task::Homes) {
            let find_authors = |column: &str, is_match: &dyn Fn(&str) -> bool| {
                let index = posts[0].iter().position(|name| name == column)?;
                Some(
                    posts[1..]
                        .iter()
                        .filter(|row| is_match(&row[index]))
                        .map(|row| row[0].to_owned())
                        .collect(),
                )
            };
            for &keyword in scenario.keywords {
                let authors = find_authors("text", &|text| text.to_lowercase().contains(keyword));
                sets.extend(authors.map(|authors| (("keywords", keyword.to_owned()), authors)));
            }
            for year in ["2023", "2024"] {
                let [start, end] = [format!("{year}-04"), format!("{year}-13")];
                let authors = find_authors("time", &|time| (&*start..&*end).contains(&time));
                sets.extend(authors.map(|authors| (("april-to-december", year.to_owned()), authors)));
            }
        }
        if let Some(edges) = dataset.tables.get(&InputKind::Edges) {
            let friends =
                edges[1..].iter().map(|row| (row[0].to_owned(), row[1].to_owned())).into_group_map();
            let hubs = friends
                .into_iter()
                .k_largest_by_key(HUB_COUNT, |(hub, friends)| (friends.len(), hub.clone()));
            sets.extend(hubs.map(|(hub, friends)| (("friends", hub), friends.into_iter().collect())));
        }
        Self(sets)
    }

    /// Estimates the totals of every set of the scenario.
    pub fn estimate_totals(&self, dataset: &Dataset, located: &LocatedCases) -> Totals {
        let (scenario, selection, cases) = (dataset.scenario, Selection::default(), located.data.get_cases());
        let mut totals = Totals::new();
        totals.insert(("everyone", String::new()), located.estimate_where(selection, |_| true));
        for (key, users) in &self.0 {
            totals.insert(
                key.clone(),
                located.estimate_where(selection, |case| users.contains(cases.get_name(case))),
            );
        }
        for &keyword in scenario.keywords.iter().filter(|_| scenario.task == Task::Posts) {
            let post_totals =
                located.estimate_where(selection, |case| cases.get_text(case).contains(keyword));
            totals.insert(("keywords", keyword.to_owned()), post_totals);
        }
        if let Some(by) = scenario.period {
            for (bucket, period_totals) in
                located.estimate_by_period(by, located.get_task_subject(), selection)
            {
                totals.insert(("periods", located.calendar.format_bucket(by, bucket)), period_totals);
            }
        }
        for (place, homes) in located.estimate_flows(selection).iter() {
            totals.insert(("flows", format!("{place:?}")), homes.clone());
        }
        totals
    }
}
