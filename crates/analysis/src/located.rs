//! Prepares a prediction for estimating the totals of subsets of its cases.

use idokoro_areas::AreaTable;
use idokoro_engine::{Cancelled, CaseId, Data, Prediction, ProgressSink, Task, Variant};
use itertools::Itertools;
use jiff::tz::TimeZone;

use crate::cases::{Case, collect_cases};
use crate::estimator::Estimator;
use crate::holdout::Holdout;
use crate::periods::Calendar;
use crate::selection::{Selection, Subject};
use crate::totals::{Totals, Unit};
use crate::visits::{PostRow, Visit, collect_post_visits, collect_user_visits};

/// The inputs that the totals need in addition to the prediction.
pub struct Context<'a> {
    /// The rows of the file of posts, in order. Without them, users have neither times nor places that they visited.
    pub rows: &'a [PostRow],
    /// Without a file of labels, an author needs this many geotags to have a home.
    pub min_geotag_count: u32,
    /// The time zone of the periods.
    pub time_zone: TimeZone,
    /// The name of that zone, as outputs give it.
    pub time_zone_name: String,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Self { rows: &[], min_geotag_count: 1, time_zone: TimeZone::UTC, time_zone_name: "UTC".into() }
    }
}

/// Every case of a prediction, known or estimated, with the posts that tie the cases to times and to other places.
pub struct LocatedCases {
    /// The data that the prediction was made from.
    pub data: Data,
    /// The variant whose predictions are counted, which is the first variant of the prediction.
    pub variant: Variant,
    /// The periods that the posts span.
    pub calendar: Calendar,
    /// All cases, sorted by id and therefore by user.
    pub(crate) cases: Vec<Case>,
    /// All visits, sorted by time, with the undated ones first.
    pub(crate) visits: Vec<Visit>,
    pub(crate) estimator: Estimator,
    has_flows: bool,
}

impl LocatedCases {
    /// Fits the estimator of totals to `prediction`.
    ///
    /// A method that gives no probabilities is run once more, with a fifth of the labels hidden.
    pub async fn new(
        prediction: &Prediction,
        context: Context<'_>,
        sink: &impl ProgressSink,
    ) -> Result<Self, Cancelled> {
        let variant = prediction.iter_variants().next().expect("a prediction has a variant");
        let holdout = Holdout::evaluate_variant(prediction, variant, sink).await?;
        Ok(Self::from_cases(
            &prediction.data,
            variant,
            collect_cases(prediction, variant, holdout.as_ref()),
            context,
        ))
    }

    fn from_cases(data: &Data, variant: Variant, cases: Vec<Case>, context: Context) -> Self {
        let mut visits = match data {
            Data::Homes(_) => collect_user_visits(&cases, context.rows),
            Data::Posts(posts) => collect_post_visits(posts, context.min_geotag_count, context.rows),
        };
        visits.sort_unstable_by_key(|visit| visit.time);
        Self {
            data: data.clone(),
            variant,
            calendar: Calendar::new(&visits, context.time_zone, context.time_zone_name),
            estimator: Estimator::fit(&cases, data.get_atlas().clone()),
            has_flows: visits.iter().any(|visit| visit.other_end.is_some()),
            cases,
            visits,
        }
    }

    /// Returns the areas that the cases are placed in.
    pub fn get_areas(&self) -> &AreaTable {
        self.data.get_atlas().table()
    }

    /// Returns the subject that the task predicts. For the other subject, only known places are counted.
    pub fn get_task_subject(&self) -> Subject {
        if self.data.get_task() == Task::Homes { Subject::Homes } else { Subject::Posts }
    }

    /// Returns whether there are both homes and places of posts.
    pub fn has_flows(&self) -> bool {
        self.has_flows
    }

    /// Returns whether there are enough labels to correct the totals and to give intervals.
    pub fn has_enough_labels(&self) -> bool {
        self.estimator.has_enough_labels
    }

    /// Returns whether a test found that the labelled cases are no random sample of all cases.
    pub fn has_label_shift(&self) -> bool {
        self.estimator.has_label_shift()
    }

    /// Estimates the totals of the cases for which `is_member` returns true.
    pub fn estimate_where(&self, selection: Selection, is_member: impl Fn(CaseId) -> bool) -> Totals {
        let cases = self.cases.iter().filter(|case| is_member(case.id)).collect_vec();
        self.estimator.estimate_totals(&cases, selection, Unit::Cases)
    }

    /// Estimates the totals of all users or all posts.
    pub fn estimate_all(&self, subject: Subject, selection: Selection) -> Totals {
        match subject == self.get_task_subject() {
            true => self.estimate_where(selection, |_| true),
            false => self.estimate_visits(self.visits.iter(), subject, selection),
        }
    }

    /// Returns the distinct cases of `visits`, sorted by user.
    pub(crate) fn find_cases<'a>(&self, visits: impl Iterator<Item = &'a Visit>) -> Vec<&Case> {
        let indices = visits.map(|visit| visit.case_index).sorted_unstable().dedup();
        indices.map(|index| &self.cases[index as usize]).collect()
    }

    /// Estimates the totals of the posts of `visits`, or of their authors.
    pub(crate) fn estimate_visits<'a>(
        &self,
        visits: impl Iterator<Item = &'a Visit>,
        subject: Subject,
        selection: Selection,
    ) -> Totals {
        if subject == self.get_task_subject() {
            return self.estimator.estimate_totals(&self.find_cases(visits), selection, Unit::Cases);
        }
        // No method estimates the other subject, so its totals are exact counts of the known places.
        let with_cases = visits.map(|visit| (visit, &self.cases[visit.case_index as usize]));
        let selected =
            with_cases.filter(|(visit, case)| visit.is_post && selection.includes_case(case.is_known()));
        let mut cases =
            selected.map(|(visit, case)| Case::new(case.id, case.user, visit.other_end)).collect_vec();
        cases.sort_unstable_by_key(|case| case.user);
        if subject == Subject::Homes {
            cases.dedup_by_key(|case| case.user);
        }
        let known_only =
            Selection { min_probability: 1.0, by_parent: selection.by_parent, ..Selection::default() };
        self.estimator.estimate_totals(&cases.iter().collect_vec(), known_only, Unit::Cases)
    }
}
