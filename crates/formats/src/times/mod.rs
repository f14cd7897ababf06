//! Parses the date and time formats that programs and Japanese spreadsheets write.

mod zones;

use std::ops::Range;

use idokoro_engine::posts::UnixSeconds;
use idokoro_schema::JST;
use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use unicode_normalization::UnicodeNormalization;

use crate::cells::is_digits;
use crate::times::zones::split_zone;

const SECONDS_PER_DAY: f64 = 86_400.0;

/// A parsed time, with what its text says about its zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time {
    /// Seconds since 1970: in UTC if `form` is `Zoned`, and otherwise in local time.
    seconds: i64,
    /// Whether the text had a time of day and a zone.
    pub form: TimeForm,
    /// The UTC offset that the text states. A Unix timestamp has none.
    pub offset: Option<Offset>,
}

/// How much of an instant the text of a time determines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeForm {
    /// The text identifies an instant, by an offset or as Unix time.
    Zoned,
    /// The text has a local date and time without a zone.
    Zoneless,
    /// The text has a date without a time of day.
    DateOnly,
}

impl Time {
    fn from_timestamp(timestamp: Timestamp, offset: Offset) -> Self {
        Self { seconds: timestamp.as_second(), form: TimeForm::Zoned, offset: Some(offset) }
    }

    /// Interprets a time without a zone as UTC.
    pub fn assume_utc(self) -> Self {
        match self.form {
            TimeForm::Zoneless => Self { form: TimeForm::Zoned, offset: Some(Offset::UTC), ..self },
            TimeForm::Zoned | TimeForm::DateOnly => self,
        }
    }

    /// Returns the instant. A local time is read in `time_zone`, and a date gives the start of that day.
    ///
    /// A local time that occurs twice is the earlier instant, and one that is skipped moves forward by the gap.
    pub fn to_unix_seconds(self, time_zone: &TimeZone) -> UnixSeconds {
        let convert = || {
            let local = Offset::UTC.to_datetime(Timestamp::from_second(self.seconds).ok()?);
            Some(time_zone.to_timestamp(local).ok()?.as_second())
        };
        UnixSeconds((self.form != TimeForm::Zoned).then(convert).flatten().unwrap_or(self.seconds))
    }
}

/// Parses a date or time. Returns `None` for an unknown or ambiguous format.
pub fn parse_time(text: &str) -> Option<Time> {
    const MAX_LENGTH_BYTES: usize = 100;
    let parse_standard = || parse_rfc_3339(text).or_else(|| parse_twitter_time(text));
    let parse_free_form = || {
        let (local_text, zone) = split_zone(&text.nfkc().collect::<String>().to_uppercase());
        parse_year_first(&local_text, zone)
            .or_else(|| parse_iso_basic(&local_text, zone))
            .or_else(|| parse_english_time(&local_text, zone))
    };
    match text.split_once('.').unwrap_or((text, "0")) {
        _ if text.len() > MAX_LENGTH_BYTES => None,
        (whole, fraction) if is_digits(whole) && is_digits(fraction) => parse_numeric_time(whole, text),
        _ => parse_iso_local(text).or_else(parse_standard).or_else(parse_free_form),
    }
}

fn parse_rfc_3339(text: &str) -> Option<Time> {
    let pieces = Pieces::parse(text).ok()?;
    let offset = pieces.to_numeric_offset()?;
    Some(Time::from_timestamp(offset.to_timestamp(pieces.date().to_datetime(pieces.time()?)).ok()?, offset))
}

fn parse_twitter_time(text: &str) -> Option<Time> {
    let fields = strtime::parse("%a %b %d %H:%M:%S %z %Y", text).ok()?;
    Some(Time::from_timestamp(fields.to_timestamp().ok()?, fields.offset()?))
}

/// The fast path for `2011-03-11 14:46:00`, the most common format without a zone.
fn parse_iso_local(text: &str) -> Option<Time> {
    const TEMPLATE: &[u8] = b"0000-00-00 00:00:00";
    let matches_template = |(byte, &mark): (u8, &u8)| {
        if mark == b'0' { byte.is_ascii_digit() } else { byte == mark || (byte, mark) == (b'T', b' ') }
    };
    let parse_part = |range| parse_integer_at(text, range);
    let is_iso = matches!(text.len(), 16 | 19)
        && text.bytes().zip(TEMPLATE).all(matches_template)
        && parse_part(0..4) >= 1900;
    is_iso.then(|| build_time([0..4, 5..7, 8..10, 11..13, 14..16, 17..19].map(parse_part), None))?
}

/// Parses the integer at `range` in `text`. Returns 0 for an omitted part, such as the seconds.
fn parse_integer_at(text: &str, range: Range<usize>) -> i64 {
    text.get(range).and_then(|part| part.parse().ok()).unwrap_or(0)
}

/// Parses a numeric time. The number of `digits` in its integer part determines the format and unit.
fn parse_numeric_time(digits: &str, text: &str) -> Option<Time> {
    let parse_unix = |digit_count| {
        Some(Time { seconds: parse_integer_at(digits, 0..digit_count), form: TimeForm::Zoned, offset: None })
    };
    match digits.len() {
        // As Unix time, it would be after 2033.
        10 if digits.starts_with("20") => parse_iso_basic(digits, None),
        9 | 10 => parse_unix(digits.len()),
        13 | 16 | 19 => parse_unix(10),
        12 | 14 => parse_iso_basic(digits, None),
        // A spreadsheet serial date: days since 30 December 1899.
        5 => {
            let seconds = (text.parse::<f64>().ok()? * SECONDS_PER_DAY).round();
            let epoch = build_time([1899, 12, 30, 0, 0, 0], None)?;
            Some(Time {
                seconds: epoch.seconds + seconds as i64,
                offset: None,
                form: if text == digits { TimeForm::DateOnly } else { TimeForm::Zoneless },
            })
        }
        8 => build_date([0..4, 4..6, 6..8].map(|range| parse_integer_at(digits, range))),
        _ => None,
    }
}

/// Parses year-first formats, in which day and month are unambiguous: `2011/3/11 14:46`, `平成23年3月11日(金) 午後2時46分`.
fn parse_year_first(text: &str, zone: Option<Offset>) -> Option<Time> {
    const ERAS: [(&str, i64); 4] = [("令和", 2018), ("R", 2018), ("平成", 1988), ("H", 1988)];
    const SEPARATORS: &str = " -/.:,T年月日時分秒()火水木金土曜";
    let era = ERAS.iter().find_map(|&(name, before)| Some((text.strip_prefix(name)?, before)));
    let (text, years_before) = era.unwrap_or((text, 0));
    let has_any = |words: [&str; 2]| words.iter().any(|word| text.contains(word));
    let (is_morning, is_afternoon) = (has_any(["AM", "午前"]), has_any(["PM", "午後"]));
    let text = ["AM", "PM", "午前", "午後"]
        .iter()
        .fold(text.replace('元', "1"), |text, word| text.replace(word, " "));

    let numbers = text.split(|c| SEPARATORS.contains(c)).filter(|part| !part.is_empty());
    let numbers: Vec<i64> = numbers.map(str::parse).try_collect().ok()?;
    match numbers[..] {
        [year, ..] if era.is_none() && year < 1900 => None,
        [year, month, day] => build_date([year.saturating_add(years_before), month, day]),
        [year, month, day, hour, ref remaining @ ..] if remaining.len() <= 3 => {
            let hour = if (is_morning || is_afternoon) && hour <= 12 {
                hour % 12 + 12 * i64::from(is_afternoon)
            } else {
                hour
            };
            let [minute, second] = [0, 1].map(|index| remaining.get(index).copied().unwrap_or(0));
            build_time([year.saturating_add(years_before), month, day, hour, minute, second], zone)
        }
        _ => None,
    }
}

/// Parses formats with an English month name, as written by e-mail, `date`, JavaScript and Twitter's site.
fn parse_english_time(text: &str, zone: Option<Offset>) -> Option<Time> {
    const FORMATS: [&str; 8] = [
        "%a, %d %b %Y %H:%M:%S",
        "%a, %d %b %Y %H:%M",
        "%d %b %Y %H:%M:%S",
        "%d %b %Y %H:%M",
        "%a %b %d %H:%M:%S %Y",
        "%a %b %d %Y %H:%M:%S",
        "%b %d, %Y %I:%M %p",
        "%b %d, %Y · %I:%M %p",
    ];
    let time = FORMATS
        .iter()
        .find_map(|form| DateTime::strptime(form, text).ok())
        .filter(|time| time.year() >= 1900)?;
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i64::from);
    build_time([time.year().into(), month, day, hour, minute, second], zone)
}

/// Parses ISO 8601's basic format, such as `20110311T144600`. The `T`, minutes and seconds are optional.
fn parse_iso_basic(text: &str, zone: Option<Offset>) -> Option<Time> {
    let whole = text.split_once('.').map_or(text, |(whole, _)| whole);
    let (date, clock) = whole.split_at_checked(8)?;
    let digits = [date, clock.trim_start_matches(['T', ' ', '_'])].concat();
    let parse_part = |range| parse_integer_at(&digits, range);
    let is_basic = is_digits(&digits) && matches!(digits.len(), 10 | 12 | 14);
    build_time([0..4, 4..6, 6..8, 8..10, 10..12, 12..14].map(parse_part), zone).filter(|_| is_basic)
}

fn build_date([year, month, day]: [i64; 3]) -> Option<Time> {
    Some(Time { form: TimeForm::DateOnly, ..build_time([year, month, day, 0, 0, 0], None)? })
}

/// Builds a time from its components. Hours up to 29 are accepted, as on Japanese timetables.
fn build_time([year, month, day, hour, minute, second]: [i64; 6], zone: Option<Offset>) -> Option<Time> {
    let midnight = || {
        let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        zone.unwrap_or(Offset::UTC)
            .to_timestamp(date.into())
            .ok()
            .filter(|_| hour < 30 && minute < 60 && second <= 60)
    };
    let midnight = midnight()?.as_second();
    Some(Time {
        seconds: midnight + 3600 * hour + 60 * minute + second,
        offset: zone,
        form: if zone.is_some() { TimeForm::Zoned } else { TimeForm::Zoneless },
    })
}

/// Formats `time` in Japan Standard Time, as in `2011-03-11T14:46:18+09:00`. Empty if it is out of range.
pub fn format_japan_time(time: UnixSeconds) -> String {
    Timestamp::from_second(time.0)
        .map_or_else(|_| String::new(), |time| time.display_with_offset(JST).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 2011-03-11T05:46:00Z
    const INSTANT: UnixSeconds = UnixSeconds(1_299_822_360);

    fn parse_in_japan(text: &str) -> Option<(UnixSeconds, TimeForm)> {
        parse_time(text).map(|time| (time.to_unix_seconds(&TimeZone::fixed(JST)), time.form))
    }

    #[test]
    fn parses_every_format_to_same_instant() {
        let zoned = "2011-03-11T05:46:00Z|2011-03-11 14:46:00+09:00|2011-03-11T05:46:00.000Z|1299822360|1299822360.5|\
            Fri Mar 11 05:46:00 +0000 2011|Fri, 11 Mar 2011 14:46:00 +0900|1299822360123|2011-03-11 05:46:00 UTC|\
            2011/03/11 14:46:00 JST|2011/3/11 0:46 -0500|2011-03-11 14:46:00 +0900|2011/03/11 14:46 GMT+09:00|\
            Fri, 11 Mar 2011 14:46:00 JST|Thu, 10 Mar 2011 21:46:00 PST|Fri Mar 11 14:46:00 JST 2011|2011/3/11 0:46 EST|\
            2011/3/11 0:46 -5:00|2011-03-11 14:46 +9|2011-03-11 14:46 UTC+9|2011-03-11 11:16+530|20110311T054600Z|\
            20110311T1446+09|2011-03-11 14:46 Asia/Tokyo|Fri Mar 11 2011 14:46:00 GMT+0900 (日本標準時)|\
            2011-03-11 14:46:00 +0900 JST|2011年3月11日 14時46分 (JST)|Mar 11, 2011 · 5:46 AM UTC";
        let zoneless = "2011-03-11T14:46|2011-03-11 14:46:00.25|2011/3/11 14:46|2011.3.11 14:46|2011/3/11 2:46 PM|\
            2011年3月11日 14時46分|２０１１年３月１１日（金）　午後２時４６分００秒|平成23年3月11日 14:46|H23.3.11 14:46|\
            20110311144600|201103111446|40613.6152777778|20110311T144600|20110311T1446|11 Mar 2011 14:46";
        for (forms, form) in [(zoned, TimeForm::Zoned), (zoneless, TimeForm::Zoneless)] {
            for text in forms.split('|') {
                assert_eq!(parse_in_japan(text), Some((INSTANT, form)), "{text}");
            }
        }
        assert_eq!(parse_time("2011031114"), parse_time("2011-03-11 14:00"));
        assert_eq!(parse_time("2011-03-11 05:46").map(Time::assume_utc), parse_time("2011-03-11T05:46Z"));
        assert_eq!(format_japan_time(INSTANT), "2011-03-11T14:46:00+09:00");
    }

    #[test]
    fn rejects_ambiguous_times_and_flags_date_only_values() {
        for form in [
            "3/11/2011 14:46",
            "11/3/11 14:46",
            "1.29982E+12",
            "2011/2/30 10:00",
            "2011/3/11 9:00 CST",
            "Fri, 11 Mar 2011 14:46:00 IST",
            "2011139914",
            "14:46",
        ] {
            assert_eq!(parse_time(form), None, "{form}");
        }
        for form in ["2011-03-11", "2011年3月11日", "20110311", "40613"] {
            assert_eq!(
                parse_in_japan(form),
                Some((UnixSeconds(1_299_769_200), TimeForm::DateOnly)),
                "{form}"
            );
        }
    }
}
