//! Totals by hour, day, week or month, in the time zone of the data.

use std::collections::BTreeMap;
use std::ops::Range;

use idokoro_engine::posts::UnixSeconds;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::located::LocatedCases;
use crate::selection::{Selection, Subject};
use crate::totals::Totals;
use crate::visits::Visit;

const SECONDS_PER_HOUR: i64 = 3600;

/// The length of the intervals into which posts are grouped.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Period {
    /// An hour of the clock.
    Hour,
    /// A calendar day.
    Day,
    /// Seven days from a Monday.
    Week,
    /// A calendar month.
    Month,
}

idokoro_engine::impl_enum_setting!(Period);

/// The posts that are counted together in a table by period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bucket {
    /// The posts without a date, and the users without a post.
    Undated,
    /// In a table by hour, the posts that have a date but no time of day.
    DateOnly,
    /// The posts of the period with this start.
    Starting(UnixSeconds),
}

/// Divides the time from the first post to the last into periods.
pub struct Calendar {
    time_zone: TimeZone,
    /// The name of the time zone, such as `Asia/Tokyo`, `UTC` or `-05:00`.
    pub time_zone_name: String,
    /// The first and last time of the posts that have a date, and of those that also have a time of day.
    date_limits: Option<[UnixSeconds; 2]>,
    time_limits: Option<[UnixSeconds; 2]>,
    /// The number of posts without a date.
    pub undated_count: usize,
    /// The number of posts with a date but no time of day.
    pub date_only_count: usize,
}

impl Calendar {
    /// Creates the calendar of `visits`, which must be sorted by time.
    pub(crate) fn new(visits: &[Visit], time_zone: TimeZone, time_zone_name: String) -> Self {
        let find_limits = |includes_dates: bool| {
            let mut times =
                visits.iter().filter(|visit| includes_dates || !visit.is_date_only).filter_map(|it| it.time);
            let first = times.next()?;
            Some([first, times.next_back().unwrap_or(first)])
        };
        Self {
            time_zone,
            time_zone_name,
            date_limits: find_limits(true),
            time_limits: find_limits(false),
            undated_count: visits.iter().filter(|visit| visit.is_post && visit.time.is_none()).count(),
            date_only_count: visits.iter().filter(|visit| visit.is_date_only).count(),
        }
    }

    /// Returns the interval of length `period` that contains `time`.
    pub fn find_period(&self, period: Period, time: UnixSeconds) -> Range<UnixSeconds> {
        let timestamp = to_timestamp(time);
        let date = self.time_zone.to_datetime(timestamp).date();
        let (first_day, length) = match period {
            Period::Hour => {
                let offset = i64::from(self.time_zone.to_offset(timestamp).seconds());
                let start = time.0 - (time.0 + offset).rem_euclid(SECONDS_PER_HOUR);
                return UnixSeconds(start)..UnixSeconds(start + SECONDS_PER_HOUR);
            }
            Period::Day => (date, 1.day()),
            Period::Week => (date.saturating_sub(date.weekday().to_monday_zero_offset().days()), 1.week()),
            Period::Month => (date.first_of_month(), 1.month()),
        };
        let find_start =
            |date: Date| self.time_zone.to_timestamp(date.into()).map(|it| UnixSeconds(it.as_second()));
        // At the limits of the calendar, a period is cut short and still contains `time`.
        let end = find_start(first_day.saturating_add(length)).unwrap_or(time).max(UnixSeconds(time.0 + 1));
        find_start(first_day).unwrap_or(time).min(time)..end
    }

    /// Returns the start of every period from the first post to the last, including the empty ones.
    pub fn list_starts(&self, period_length: Period) -> impl Iterator<Item = UnixSeconds> {
        let limits = if period_length == Period::Hour { self.time_limits } else { self.date_limits };
        let first = limits.map(|[first, _]| self.find_period(period_length, first));
        let periods = std::iter::successors(first, move |period| {
            Some(period.end..self.find_period(period_length, period.end).end)
        });
        periods
            .map(|period| period.start)
            .take_while(move |&start| limits.is_some_and(|[_, last]| start <= last))
    }

    /// Returns the name of `bucket`, such as `2011-03-11 14:00`, `2011-03-11` or `2011-03`.
    ///
    /// A week has the name of its Monday. An hour that the clocks repeat is followed by its UTC offset.
    pub fn format_bucket(&self, period: Period, bucket: Bucket) -> String {
        let start = match bucket {
            Bucket::Undated => return "undated".into(),
            Bucket::DateOnly => return "date-only".into(),
            Bucket::Starting(start) => to_timestamp(start).to_zoned_datetime(self.time_zone.clone()),
        };
        let is_repeated = self.time_zone.to_ambiguous_timestamp(start.datetime()).is_ambiguous();
        let format = match period {
            Period::Hour if is_repeated => "%Y-%m-%d %H:00%:z",
            Period::Hour => "%Y-%m-%d %H:00",
            Period::Day | Period::Week => "%Y-%m-%d",
            Period::Month => "%Y-%m",
        };
        start.strftime(format).to_string()
    }
}

fn to_timestamp(time: UnixSeconds) -> Timestamp {
    Timestamp::from_second(time.0).unwrap_or(if time.0 < 0 { Timestamp::MIN } else { Timestamp::MAX })
}

impl LocatedCases {
    /// Estimates the totals of each period of `period_length` that has posts. A user counts once in a period.
    pub fn estimate_by_period(
        &self,
        period_length: Period,
        subject: Subject,
        selection: Selection,
    ) -> BTreeMap<Bucket, Totals> {
        let mut buckets: BTreeMap<Bucket, Vec<&Visit>> = BTreeMap::new();
        let mut period = UnixSeconds(0)..UnixSeconds(0);
        for visit in &self.visits {
            let bucket = match visit.time {
                None => Bucket::Undated,
                Some(_) if visit.is_date_only && period_length == Period::Hour => Bucket::DateOnly,
                Some(time) => {
                    if !period.contains(&time) {
                        period = self.calendar.find_period(period_length, time);
                    }
                    Bucket::Starting(period.start)
                }
            };
            buckets.entry(bucket).or_default().push(visit);
        }
        let estimate = |visits: Vec<&Visit>| self.estimate_visits(visits.into_iter(), subject, selection);
        buckets.into_iter().map(|(bucket, visits)| (bucket, estimate(visits))).collect()
    }
}
