//! The number of cases of one set in each place.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::cases::Case;
use crate::estimator::{Estimator, Mixture, Shares, Z_95};
use crate::place::{Place, PlaceMap};
use crate::selection::Selection;

/// A number of cases, with the number of distinct users behind them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    /// The number of users or posts.
    pub cases: u32,
    /// The number of distinct users.
    pub users: u32,
}

/// The cases of one set in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Total {
    /// The cases that their labels put in the place.
    pub known: Count,
    /// The cases whose label or top prediction is the place. This count is biased towards large cities.
    pub placed: Count,
    /// The estimated number of cases, including the known ones.
    pub expected: f64,
    /// The 95% confidence interval of that number. `None` if the set has no labels to check the model against.
    pub interval: Option<[f64; 2]>,
    /// A conservative estimate of the number of distinct users behind `expected`, for disclosure control.
    pub expected_users: f64,
}

/// The totals of one set of cases.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    /// The places where any count is above zero.
    places: BTreeMap<Place, Total>,
    /// The interval of an area, and of a parent, that is not among those.
    empty_intervals: [Option<[f64; 2]>; 2],
    /// The cases that have no top prediction, or one below the selection's probability.
    pub unlocated: Count,
}

impl Totals {
    /// The totals of a set without cases.
    pub const EMPTY: &Self = &Self {
        places: BTreeMap::new(),
        empty_intervals: [Some([0.0; 2]); 2],
        unlocated: Count { cases: 0, users: 0 },
    };

    /// Returns the total in `place`.
    pub fn get(&self, place: Place) -> Total {
        let interval = self.empty_intervals[usize::from(!matches!(place, Place::Area(_)))];
        self.places.get(&place).copied().unwrap_or(Total { interval, ..Total::default() })
    }

    /// Returns the places where any count is above zero: the areas in order, the parents, and then `Anywhere`.
    pub fn iter(&self) -> impl Iterator<Item = (Place, Total)> + Clone {
        self.places.iter().map(|(&place, &total)| (place, total))
    }
}

impl FromIterator<(Place, Total)> for Totals {
    fn from_iter<I: IntoIterator<Item = (Place, Total)>>(places: I) -> Self {
        Self { places: places.into_iter().collect(), ..Self::default() }
    }
}

/// What a total counts.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Cases,
    /// Distinct users. Two posts of one user are in the same place with the probability `repeat_rate`.
    Users {
        repeat_rate: f64,
    },
}

/// The sums over the cases of a set that the totals are computed from.
struct Sums<'a> {
    known: PlaceMap<Count>,
    placed: PlaceMap<Count>,
    unlocated: Count,
    /// The mixtures of the counted cases that have a label, exact or coarse.
    labelled: PlaceMap,
    /// The mixtures of the counted cases that have no label.
    unlabelled: PlaceMap,
    /// The mixtures of `unlabelled`, each weighted by the fraction of a distinct user that it adds to its place.
    unlabelled_users: PlaceMap,
    unlabelled_count: f64,
    /// The number of users with a counted case.
    user_count: f64,
    /// The sum over users of the squared number of their unlabelled cases.
    unlabelled_squares: f64,
    /// The labelled cases that correct the estimate, whether they are counted or not.
    sample: Vec<&'a Case>,
}

impl Estimator {
    /// Estimates the totals of `cases`, which are sorted by user.
    pub fn estimate_totals(&self, cases: &[&Case], selection: Selection, unit: Unit) -> Totals {
        let (prior, areas) = (&self.prior, self.prior.get_areas());
        let mut sums = Sums {
            known: PlaceMap::new(areas),
            placed: PlaceMap::new(areas),
            unlocated: Count::default(),
            labelled: PlaceMap::new(areas),
            unlabelled: PlaceMap::new(areas),
            unlabelled_users: PlaceMap::new(areas),
            unlabelled_count: 0.0,
            user_count: 0.0,
            unlabelled_squares: 0.0,
            sample: cases.iter().copied().filter(|case| selection.is_in_sample(case)).collect(),
        };
        let mut scratch = Default::default();
        for cases_of_user in cases.chunk_by(|a, b| a.user == b.user) {
            self.add_user(cases_of_user, selection, unit, &mut sums, &mut scratch);
        }
        for mixtures in [&mut sums.labelled, &mut sums.unlabelled, &mut sums.unlabelled_users] {
            *mixtures = prior.project_weights(mixtures);
        }
        let model = sums.unlabelled.clone().divide_by(sums.unlabelled_count);
        let shares = self.estimate_shares(model, sums.unlabelled_count.max(1.0), &sums.sample);

        let mut totals = Totals { unlocated: sums.unlocated, ..Totals::default() };
        let coarse_counts = [&sums.known.areas, &sums.known.parents].map(|counts| {
            (sums.labelled.anywhere - counts.iter().map(|count| f64::from(count.cases)).sum::<f64>()).round()
        });
        for place in Place::list_parts(areas).chain([Place::Anywhere]) {
            let level = usize::from(!matches!(place, Place::Area(_)));
            let is_empty = sums.unlabelled_count * shares.shares[place] + sums.labelled[place]
                < MIN_LISTED_COUNT
                && sums.placed[place].cases == 0;
            if !is_empty {
                totals.places.insert(place, sums.compute_total(place, &shares, coarse_counts[level], unit));
            } else if totals.empty_intervals[level].is_none() && place != Place::Anywhere {
                totals.empty_intervals[level] =
                    sums.compute_total(place, &shares, coarse_counts[level], unit).interval;
            }
        }
        totals
    }

    fn add_user(
        &self,
        cases: &[&Case],
        selection: Selection,
        unit: Unit,
        sums: &mut Sums,
        (mixture, known_places, placed_places): &mut (Mixture, Vec<Place>, Vec<Place>),
    ) {
        let areas = self.prior.get_areas();
        // With enough labels, a case without evidence is counted too, since the labels tell where such cases are.
        let counts_all = self.has_enough_labels && selection.min_probability <= 0.0;
        let selected = cases.iter().copied().filter(|case| selection.includes_case(case.is_known()));
        let counted = selected.clone().filter(|case| counts_all || selection.find_place(case).is_some());

        let mut unlocated_count = 0;
        for case in selected {
            match selection.find_place(case) {
                Some(place) => placed_places.extend(place.with_ancestors(areas)),
                None => unlocated_count += 1,
            }
        }
        sums.unlocated.cases += unlocated_count;
        sums.unlocated.users += unlocated_count.min(1);
        known_places
            .extend(counted.clone().filter_map(|case| case.label).flat_map(|it| it.with_ancestors(areas)));
        add_places(placed_places, &mut sums.placed, selection);
        let known_place_count = add_places(known_places, &mut sums.known, selection);

        let case_count = counted.clone().count() as f64;
        let unlabelled_count = counted.clone().filter(|case| case.label.is_none()).count() as f64;
        let repeat_rate = if let Unit::Users { repeat_rate } = unit { repeat_rate } else { 1.0 };
        // Each of a user's posts shares its place with this many of their posts, itself included.
        let multiplicity = 1.0 + repeat_rate * (case_count - 1.0);
        let new_place_count = (case_count / multiplicity - known_place_count as f64).max(0.0);
        for case in counted {
            case.write_location(&self.prior, mixture);
            if case.label.is_some() {
                sums.labelled.add_scaled(mixture, 1.0);
            } else {
                sums.unlabelled.add_scaled(mixture, 1.0);
                sums.unlabelled_users.add_scaled(mixture, (new_place_count / unlabelled_count).min(1.0));
            }
        }
        sums.user_count += case_count.min(1.0);
        sums.unlabelled_count += unlabelled_count;
        sums.unlabelled_squares += unlabelled_count * unlabelled_count;
    }
}

/// A place with a smaller total, which only a coarse label can give, is not listed.
const MIN_LISTED_COUNT: f64 = 1e-3;

/// Drains the `places` of one user's cases into `counts`. Returns the number of distinct places at the selected level.
fn add_places(places: &mut Vec<Place>, counts: &mut PlaceMap<Count>, selection: Selection) -> usize {
    places.sort_unstable();
    let mut distinct_count = 0;
    for (case_count, place) in places.drain(..).dedup_with_count() {
        counts[place].cases += case_count as u32;
        counts[place].users += 1;
        distinct_count += usize::from(selection.has_level_of(place));
    }
    distinct_count
}

impl Sums<'_> {
    /// Computes the total in `place`. `coarse_count` is the number of cases whose label is coarser than the level of
    /// `place`.
    fn compute_total(&self, place: Place, shares: &Shares, coarse_count: f64, unit: Unit) -> Total {
        let (known, placed) = (self.known[place], self.placed[place]);
        let known_count = f64::from(known.cases);
        let is_anywhere = place == Place::Anywhere;
        let from_coarse =
            if coarse_count > 0.0 { (self.labelled[place] - known_count).max(0.0) } else { 0.0 };
        let from_unlabelled = self.unlabelled_count * shares.shares[place];

        let label_count = shares.count_labels(place);
        let margins = if is_anywhere || self.unlabelled_count + coarse_count == 0.0 {
            Some([0.0; 2])
        } else {
            (label_count > 0.0).then(|| {
                let user_count = (self.unlabelled_count.powi(2) / self.unlabelled_squares.max(1.0)).max(1.0);
                let coarse_margin = Z_95 * (from_coarse * (1.0 + coarse_count / label_count)).sqrt();
                let limits = shares.compute_interval(place, user_count);
                limits
                    .map(|limit| libm::hypot(self.unlabelled_count * limit - from_unlabelled, coarse_margin))
            })
        };
        let (estimated, max_estimated) =
            (from_coarse + from_unlabelled, self.unlabelled_count + coarse_count);
        let interval = margins.map(|[below, above]| {
            [(estimated - below).max(0.0), (estimated + above).min(max_estimated).max(estimated)]
        });

        let (model_count, model_users) =
            (self.unlabelled[place].max(0.0), self.unlabelled_users[place].max(0.0));
        let users_per_case = if model_count > 0.0 { (model_users / model_count).min(1.0) } else { 1.0 };
        let expected_users =
            f64::from(known.users) + from_coarse + users_per_case * from_unlabelled.min(model_count);
        let (known, placed, scale, max_count) = match unit {
            Unit::Cases => (known, placed, 1.0, f64::INFINITY),
            Unit::Users { .. } => (known.to_users(), placed.to_users(), users_per_case, self.user_count),
        };
        let add_known = |estimated: f64| (f64::from(known.cases) + scale * estimated).min(max_count);
        Total {
            known,
            placed,
            expected: add_known(estimated),
            interval: interval.map(|limits| limits.map(add_known)),
            expected_users: expected_users.max(placed.users.into()),
        }
    }
}

impl Count {
    fn to_users(self) -> Self {
        Self { cases: self.users, ..self }
    }
}
