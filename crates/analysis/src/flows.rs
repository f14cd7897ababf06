//! Flows from home to place: how many users who live in one place posted in another.

use std::collections::BTreeMap;

use idokoro_areas::AreaId;
use itertools::Itertools;

use crate::located::LocatedCases;
use crate::place::Place;
use crate::selection::{Selection, Subject};
use crate::totals::{Count, Total, Totals, Unit};

/// The users who posted in each place, by their home. A user counts once in a place.
#[derive(Clone, Debug, Default)]
pub struct Flows {
    by_place: BTreeMap<Place, Totals>,
}

impl Flows {
    /// Returns the homes of the users who posted in `place`, or `None` if nobody did.
    pub fn get_homes(&self, place: Place) -> Option<&Totals> {
        self.by_place.get(&place)
    }

    /// Returns each place where anyone posted, in order, with the homes of those users.
    pub fn iter(&self) -> impl Iterator<Item = (Place, &Totals)> + Clone {
        self.by_place.iter().map(|(&place, homes)| (place, homes))
    }
}

impl LocatedCases {
    /// Estimates the flows of all time between areas, or between parents if `selection` is by parent.
    ///
    /// Each set of cases is defined by the end that is known: a place of geotags for homes, and a home for posts.
    pub fn estimate_flows(&self, selection: Selection) -> Flows {
        let get_place = |area| self.get_place_at_level(area, selection);
        let groups = self.visits.iter().filter_map(|visit| Some((get_place(visit.other_end?), visit)));
        let groups = groups.into_group_map().into_iter().sorted_by_key(|&(place, _)| place);
        let estimate = |visits: Vec<_>, unit| {
            self.estimator.estimate_totals(&self.find_cases(visits.into_iter()), selection, unit)
        };
        if self.get_task_subject() == Subject::Homes {
            return Flows {
                by_place: groups.map(|(place, visits)| (place, estimate(visits, Unit::Cases))).collect(),
            };
        }

        let unit = Unit::Users { repeat_rate: self.estimate_repeat_rate(selection) };
        let mut homes_by_place: BTreeMap<Place, Vec<(Place, Total)>> = BTreeMap::new();
        for (home, visits) in groups {
            for (place, total) in
                estimate(visits, unit).iter().filter(|&(place, _)| selection.has_level_of(place))
            {
                homes_by_place.entry(place).or_default().push((home, total));
            }
        }
        let append_sum = |(place, homes): (Place, Vec<(Place, Total)>)| {
            let sum = homes.iter().map(|&(_, total)| total).fold(Total::default(), add_totals);
            (place, homes.into_iter().chain([(Place::Anywhere, sum)]).collect())
        };
        Flows { by_place: homes_by_place.into_iter().map(append_sum).collect() }
    }

    fn get_place_at_level(&self, area: AreaId, selection: Selection) -> Place {
        if selection.by_parent { Place::Parent(self.get_areas()[area].parent) } else { Place::Area(area) }
    }

    /// Estimates the probability that two posts of one user are in the same place, from the labelled posts.
    fn estimate_repeat_rate(&self, selection: Selection) -> f64 {
        /// Keeps the posts of one user from counting as five or more users, which would defeat disclosure control.
        const MIN_REPEAT_RATE: f64 = 0.25;
        // One pseudo-user with a rate of 0.5 keeps the result defined for data without pairs of labelled posts.
        let (mut rate_sum, mut user_count) = (0.5, 1.0);
        for cases in self.cases.chunk_by(|a, b| a.user == b.user) {
            let places = cases.iter().filter_map(|case| match case.label? {
                Place::Area(area) => Some(self.get_place_at_level(area, selection)),
                _ => None,
            });
            let count_pairs = |count: usize| count as f64 * (count as f64 - 1.0);
            let pair_count = count_pairs(places.clone().count());
            if pair_count > 0.0 {
                let runs = places.sorted_unstable().dedup_with_count();
                rate_sum += runs.map(|(count, _)| count_pairs(count)).sum::<f64>() / pair_count;
                user_count += 1.0;
            }
        }
        (rate_sum / user_count).max(MIN_REPEAT_RATE)
    }
}

/// Adds the totals of two disjoint sets of users. The sum has no interval.
fn add_totals(a: Total, b: Total) -> Total {
    let add_counts = |a: Count, b: Count| Count { cases: a.cases + b.cases, users: a.users + b.users };
    Total {
        known: add_counts(a.known, b.known),
        placed: add_counts(a.placed, b.placed),
        expected: a.expected + b.expected,
        interval: None,
        expected_users: a.expected_users + b.expected_users,
    }
}
