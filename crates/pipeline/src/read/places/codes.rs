//! Resolves numeric place codes. Spreadsheets drop leading zeros, so the code type is inferred per column.

use idokoro_areas::{Atlas, Gazetteer, PlaceRef, Resolution, code, japan};
use idokoro_schema::{LineError, ReadErrorKind, Reason};

const POSTAL_DIGITS: usize = 7;

/// How the numbers in one column are interpreted, for an atlas with Japanese codes.
pub(super) struct JapaneseCodes<'a> {
    gazetteer: &'a Gazetteer,
    /// The format of the municipal codes, or `None` if the column has only postal codes.
    municipal: Option<CodeFormat>,
    has_postal_codes: bool,
}

/// How five-digit municipal codes in a column are interpreted.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CodeFormat {
    Five,
    /// As six-digit codes that have lost a leading zero.
    Six,
    /// The column has both formats, so a value is usable only if exactly one interpretation is valid.
    Mixed,
}

impl<'a> JapaneseCodes<'a> {
    /// Infers the code types of a column from `values`, its distinct texts, each with its first line number.
    pub fn from_column(atlas: &'a Atlas, values: &[(&str, u64)]) -> Result<Self, LineError> {
        let gazetteer = atlas.gazetteer();
        let (mut whole_postal, mut short_postal, mut municipal, mut neither) = (0, 0, 0, 0);
        for &(text, _) in values {
            let Some(digits) = code::extract_digits(text) else {
                whole_postal += usize::from(code::parse_postal_code(text).is_some());
                continue;
            };
            match (as_postal(&digits), is_municipal(&digits)) {
                (Some(_), _) if digits.len() == POSTAL_DIGITS => whole_postal += 1,
                (Some(_), false) => short_postal += 1,
                (None, true) => municipal += 1,
                (None, false) => neither += 1,
                (Some(_), true) => {}
            }
        }
        // One in 70 random numbers is a valid postal code.
        let has_postal_codes =
            whole_postal + short_postal > neither && (whole_postal > 0 || short_postal > municipal.max(1));
        let has_municipal_codes = municipal > 0 || !has_postal_codes;
        let municipal = has_municipal_codes.then(|| detect_code_format(gazetteer, values)).transpose()?;
        Ok(Self { gazetteer, municipal, has_postal_codes })
    }

    /// Resolves `digits`. Also returns the rejection reason to use if they match no place.
    pub fn resolve_digits(&self, digits: &str) -> (Resolution, Reason) {
        let is_atlas_code = digits.len() == POSTAL_DIGITS && self.gazetteer.get_place(digits).is_some();
        let postal = as_postal(digits).filter(|_| self.has_postal_codes && !is_atlas_code);
        let postal_matches = postal.map(|code| self.gazetteer.find_candidates(&code));
        let [five, six] = look_up_both_formats(self.gazetteer, digits);
        match (postal_matches, self.municipal) {
            (Some(posted), Some(_)) if five.or(six).is_some() => {
                let candidates = posted.places.iter().map(|place| &place.place_ref).chain(five).chain(six);
                (Resolution::Ambiguous(candidates.cloned().collect()), Reason::UnknownCode)
            }
            (Some(posted), _) => (posted.resolve(), Reason::UnknownCode),
            (None, Some(column)) => self.resolve_municipal_code(digits, column),
            (None, None) => (Resolution::Unknown, Reason::UnknownCode),
        }
    }

    fn resolve_municipal_code(&self, digits: &str, code_format: CodeFormat) -> (Resolution, Reason) {
        let place = match (look_up_both_formats(self.gazetteer, digits), code_format) {
            ([Some(five), Some(six)], CodeFormat::Mixed) => {
                return (Resolution::Ambiguous(vec![five.clone(), six.clone()]), Reason::UnknownCode);
            }
            ([five, _], CodeFormat::Five) => five,
            ([_, six], CodeFormat::Six) => six,
            ([five, six], CodeFormat::Mixed) => five.or(six),
        };
        let prefecture = || (digits.len() <= 2).then(|| format!("{digits:0>2}000"));
        let code =
            place.map(|place| place.code.clone()).or_else(prefecture).unwrap_or_else(|| digits.to_owned());
        let has_bad_check_digit = digits.len() == 6 && self.gazetteer.get_place_ref(&digits[..5]).is_some();
        let resolution = if code_format == CodeFormat::Six && place.is_none() && digits.len() == 5 {
            Resolution::Unknown
        } else {
            self.gazetteer.resolve_code(&code)
        };
        (resolution, if has_bad_check_digit { Reason::BadCheckDigit } else { Reason::UnknownCode })
    }
}

/// Returns whether `digits` is a Japanese code of any kind, whether or not its place is among the loaded areas.
pub(super) fn is_japanese(digits: &str) -> bool {
    is_municipal(digits) || as_postal(digits).is_some()
}

fn is_municipal(digits: &str) -> bool {
    let is_prefecture =
        digits.len() <= 2 && digits.parse().is_ok_and(|number: u8| (1..=47).contains(&number));
    is_prefecture
        || [code::parse_five_digit_code(digits), code::parse_six_digit_code(digits)]
            .iter()
            .flatten()
            .any(|code| japan::has_code(code))
}

/// Returns `digits` as a valid postal code, restoring up to two leading zeros.
fn as_postal(digits: &str) -> Option<String> {
    let has_postal_length =
        digits.len() == POSTAL_DIGITS || matches!(digits.len(), 5 | 6) && !digits.starts_with('0');
    let number: u32 = digits.parse().ok().filter(|_| has_postal_length)?;
    (!japan::find_areas_by_postal_code(number).is_empty()).then(|| format!("{number:07}"))
}

/// Returns the place that `digits` matches as a five-digit code, and the one that it matches as a six-digit code.
fn look_up_both_formats<'a>(gazetteer: &'a Gazetteer, digits: &str) -> [Option<&'a PlaceRef>; 2] {
    [code::parse_five_digit_code(digits), code::parse_six_digit_code(digits)]
        .map(|code| gazetteer.get_place_ref(&code?))
}

fn detect_code_format(gazetteer: &Gazetteer, values: &[(&str, u64)]) -> Result<CodeFormat, LineError> {
    let (mut fives, mut sixes, mut short_sixes, mut ambiguous) = (0, 0, 0, None);
    for (digits, line) in values.iter().filter_map(|&(text, line)| Some((code::extract_digits(text)?, line)))
    {
        match look_up_both_formats(gazetteer, &digits) {
            [Some(_), None] => fives += 1,
            [None, Some(_)] if digits.len() == 6 => sixes += 1,
            [None, Some(_)] => short_sixes += 1,
            [Some(five), Some(six)] => ambiguous = ambiguous.or(Some((digits, five, six, line))),
            [None, None] => {}
        }
    }
    match (fives, sixes + short_sixes, ambiguous) {
        (0, 0, Some((value, five, six, line))) => {
            Err(ReadErrorKind::AmbiguousCodes { value, five: five.clone().into(), six: six.clone().into() }
                .at_line(line))
        }
        (0, 1.., _) => Ok(CodeFormat::Six),
        // One mistyped code in ten has a valid check digit, so such a match is not evidence of six-digit codes.
        _ if sixes == 0 && fives >= short_sixes => Ok(CodeFormat::Five),
        _ => Ok(CodeFormat::Mixed),
    }
}
