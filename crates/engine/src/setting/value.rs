//! Parses and formats setting values for form fields, links and the command line.
//!
//! Digits may be full-width or have commas as thousands separators, and a fraction may be a percentage. Any other
//! input is rejected, because a wrong guess would run an experiment that the user did not request.
//!
//! ```
//! use idokoro_engine::setting::SettingValue;
//!
//! assert_eq!(u32::parse_text("４００，０００"), Ok(400_000));
//! assert_eq!(f64::parse_text("5%"), Ok(0.05));
//! assert!(f64::parse_text("0,5").is_err());
//! ```

use std::str::FromStr;

use itertools::Itertools;

/// A setting value that can be parsed from text and formatted as text.
pub trait SettingValue: Sized {
    /// Parses `text` as one value.
    fn parse_text(text: &str) -> Result<Self, ParseSettingError>;

    /// Returns text that [`parse_text`](Self::parse_text) parses back to this value.
    fn to_text(&self) -> String;

    /// Parses `text` as a comma-separated list, skipping empty items.
    fn parse_list(text: &str) -> Result<Vec<Self>, ParseSettingError> {
        text.split(',').filter(|item| !item.is_empty()).map(Self::parse_text).collect()
    }

    /// Returns the kind of control or option that accepts this type.
    fn get_kind() -> ValueKind {
        ValueKind::Text
    }

    /// Returns the numbers in the value, to which a declared range applies.
    fn list_numbers(&self) -> Vec<f64> {
        Vec::new()
    }
}

/// The kind of a setting's value, which selects its form control and option syntax.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The value is true or false.
    Boolean,
    /// The value is a single number.
    Number,
    /// The value is free-form text.
    Text,
    /// The value is one of the given names.
    OneOf(Vec<String>),
    /// The value is a list whose items have the given kind.
    ListOf(Box<ValueKind>),
}

/// The text that represents an absent optional value.
pub const NONE: &str = "none";

/// The error for text that cannot be parsed as a setting value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseSettingError {
    /// The text is not a decimal number or a percentage.
    #[error("write a number, such as 0.05 or 5%")]
    NotANumber,
    /// The text is not a non-negative integer.
    #[error("write a whole number, such as 10 or 400,000")]
    NotAWholeNumber,
    /// The number overflows its type.
    #[error("the number is too large")]
    TooLarge,
    /// A number contains a comma that is not a thousands separator, as in `0,5`.
    #[error("a comma marks thousands; write decimals with a point, such as 0.5")]
    MisplacedComma,
    /// A comma or space could be either a thousands separator or a list separator, as in `1,500`.
    #[error("this could be one number or several; write 1500 for one number, or 1, 500 for two")]
    AmbiguousList,
    /// The text is not a validation scheme.
    #[error("write loo, kfold:K (such as kfold:10) or labelled:F (such as labelled:0.1)")]
    NotAValidation,
    /// The text is neither `fit` nor three decay parameters.
    #[error("write fit, or three numbers such as 0.0019,0.196,-1.05")]
    NotADecay,
    /// The text is not a decision rule.
    #[error("write area, distance or within:KM (such as within:161)")]
    NotADecisionRule,
    /// The text is neither an IANA time zone name nor a UTC offset.
    #[error("write an IANA name such as America/Chicago, or an offset such as -05:00")]
    NotATimeZone,
    /// The text is not one of the allowed choices.
    #[error("there is no such choice")]
    NotAChoice,
}

impl SettingValue for f64 {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        let text = normalise_input(text);
        // Dividing by 100 would round twice, and 0.7% would not be 0.007.
        let (digits, exponent) =
            text.strip_suffix('%').map_or((&*text, ""), |number_text| (number_text.trim_end(), "e-2"));
        // Reject "inf" and "NaN", which Rust would parse as numbers.
        if !digits.contains(|character: char| character.is_ascii_digit()) {
            return Err(ParseSettingError::NotANumber);
        }
        let number: f64 = (strip_thousands_separators(digits)? + exponent)
            .parse()
            .map_err(|_| ParseSettingError::NotANumber)?;
        if number.is_finite() { Ok(number) } else { Err(ParseSettingError::TooLarge) }
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn get_kind() -> ValueKind {
        ValueKind::Number
    }

    fn list_numbers(&self) -> Vec<f64> {
        vec![*self]
    }

    fn parse_list(text: &str) -> Result<Vec<Self>, ParseSettingError> {
        parse_comma_list(text)
    }
}

macro_rules! impl_integer_setting {
    ($($type:ty),*) => {$(
        impl SettingValue for $type {
            fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
                parse_integer(text)
            }

            fn to_text(&self) -> String {
                self.to_string()
            }

            fn get_kind() -> ValueKind {
                ValueKind::Number
            }

            fn list_numbers(&self) -> Vec<f64> {
                vec![*self as f64]
            }
        }
    )*};
}
impl_integer_setting!(u32, u64, usize);

/// Implements [`SettingValue`] for enums that derive `Display`, `EnumString` and `VariantArray`.
#[macro_export]
macro_rules! impl_enum_setting {
    ($($type:ty),*) => {$(
        impl $crate::setting::SettingValue for $type {
            fn parse_text(text: &str) -> Result<Self, $crate::setting::ParseSettingError> {
                text.parse().map_err(|_| $crate::setting::ParseSettingError::NotAChoice)
            }

            fn to_text(&self) -> String {
                self.to_string()
            }

            fn get_kind() -> $crate::setting::ValueKind {
                let names = <Self as strum::VariantArray>::VARIANTS.iter().map(Self::to_string);
                $crate::setting::ValueKind::OneOf(names.collect())
            }
        }
    )*};
}
impl_enum_setting!(idokoro_areas::BuiltIn, idokoro_areas::Formula, idokoro_areas::Lang, idokoro_areas::Level);

impl SettingValue for idokoro_areas::CellSize {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        f64::parse_text(text)?.try_into().map_err(|_| ParseSettingError::NotAChoice)
    }

    fn to_text(&self) -> String {
        self.to_degrees().to_text()
    }
}

impl SettingValue for bool {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        text.parse().map_err(|_| ParseSettingError::NotAChoice)
    }

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn get_kind() -> ValueKind {
        ValueKind::Boolean
    }
}

impl SettingValue for String {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        Ok(text.into())
    }

    fn to_text(&self) -> String {
        self.clone()
    }
}

impl<T: SettingValue> SettingValue for Vec<T> {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        T::parse_list(text)
    }

    fn to_text(&self) -> String {
        self.iter().map(T::to_text).join(",")
    }

    fn get_kind() -> ValueKind {
        ValueKind::ListOf(T::get_kind().into())
    }

    fn list_numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::list_numbers).collect()
    }
}

/// Blank text also parses as `None`, unless `T` is a list, for which it is the empty list.
impl<T: SettingValue> SettingValue for Option<T> {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        let is_blank = text.trim().is_empty() && !matches!(T::get_kind(), ValueKind::ListOf(_));
        if is_blank || text == NONE { Ok(None) } else { T::parse_text(text).map(Some) }
    }

    fn to_text(&self) -> String {
        self.as_ref().map_or_else(|| NONE.into(), T::to_text)
    }

    fn get_kind() -> ValueKind {
        T::get_kind()
    }

    fn list_numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::list_numbers).collect()
    }
}

/// Parses `text` with the `A,B` syntax of links and options, where `10,100` is two numbers.
///
/// A comma is a thousands separator only where that is unambiguous: in `1,000`, in the paper's α of `2,147,483,647`,
/// and in a space-separated list.
pub fn parse_comma_list(text: &str) -> Result<Vec<f64>, ParseSettingError> {
    parse_number_list(text, |item| item.split(',').map(f64::parse_text).collect())
}

/// Parses `text` from a form field as [`parse_comma_list`] does, but rejects a lone `10,100` as ambiguous.
pub fn parse_free_form_list(text: &str) -> Result<Vec<f64>, ParseSettingError> {
    parse_number_list(text, |_| Err(ParseSettingError::AmbiguousList))
}

/// Parses `text` as numbers. `parse_ambiguous` handles an item that is valid both as a list and as one grouped
/// number.
fn parse_number_list(
    text: &str,
    parse_ambiguous: fn(&str) -> Result<Vec<f64>, ParseSettingError>,
) -> Result<Vec<f64>, ParseSettingError> {
    // The paper and the tables of results print this α with commas, so it gets copied into lists that way.
    let text = normalise_input(text).replace("2,147,483,647", "2147483647");
    let items: Vec<&str> =
        text.split([' ', ';']).map(|item| item.trim_matches(',')).filter(|item| !item.is_empty()).collect();
    let mut numbers = Vec::new();
    for &item in &items {
        // A zero-padded group such as 000 or 050 is never a separate number.
        let has_padded_group =
            item.split(',').any(|group| is_three_digits(get_integer_part(group)) && group.starts_with('0'));
        match strip_thousands_separators(item) {
            Ok(_) if has_padded_group && !item.contains(',') => return Err(ParseSettingError::AmbiguousList),
            Ok(_) if !item.contains(',') || items.len() > 1 || has_padded_group => {
                numbers.push(f64::parse_text(item)?);
            }
            Ok(_) => numbers.extend(parse_ambiguous(item)?),
            Err(_) if has_padded_group => return Err(ParseSettingError::AmbiguousList),
            Err(_) => {
                for part in item.split(',').filter(|part| !part.is_empty()) {
                    numbers.push(f64::parse_text(part)?);
                }
            }
        }
    }
    Ok(numbers)
}

fn parse_integer<T: FromStr>(text: &str) -> Result<T, ParseSettingError> {
    let digits =
        strip_thousands_separators(&normalise_input(text)).map_err(|_| ParseSettingError::NotAWholeNumber)?;
    let digits = digits.trim_prefix('+');
    if !is_digits(digits) {
        return Err(ParseSettingError::NotAWholeNumber);
    }
    digits.parse().map_err(|_| ParseSettingError::TooLarge)
}

/// Trims `text` and converts the full-width characters and punctuation of a Japanese input method to ASCII. NFKC is
/// unsuitable, because it converts 10² to 102.
pub(crate) fn normalise_input(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '０' as u32 - '0' as u32;
    let to_ascii = |character: char| match character {
        '！'..='～' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        '、' => ',',
        '。' => '.',
        'ー' | '−' => '-',
        _ if character.is_whitespace() => ' ',
        _ => character,
    };
    text.trim().chars().map(to_ascii).collect()
}

/// Returns `number` without its thousands separators, or an error if a comma is misplaced.
fn strip_thousands_separators(number: &str) -> Result<String, ParseSettingError> {
    if !number.contains(',') {
        return Ok(number.to_owned());
    }
    let unsigned = number.trim_start_matches(['+', '-']);
    let integer_part = get_integer_part(unsigned);
    let (first_group, other_groups) =
        integer_part.split_once(',').ok_or(ParseSettingError::MisplacedComma)?;
    let is_grouped = is_digits(first_group)
        && first_group.len() <= 3
        && !first_group.starts_with('0')
        && other_groups.split(',').all(is_three_digits)
        && !unsigned[integer_part.len()..].contains(',');
    if is_grouped { Ok(number.replace(',', "")) } else { Err(ParseSettingError::MisplacedComma) }
}

fn get_integer_part(number: &str) -> &str {
    number.split_once('.').map_or(number, |(integer_part, _)| integer_part)
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_three_digits(text: &str) -> bool {
    text.len() == 3 && is_digits(text)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::ParseSettingError::*;
    use super::*;
    use crate::Validation;

    #[test]
    fn parses_grouped_full_width_and_percent_numbers() {
        for text in ["400000", " 400,000 ", "４０００００", "４００，０００", "４００、０００", "+400000"]
        {
            assert_eq!((u32::parse_text(text), f64::parse_text(text)), (Ok(400_000), Ok(4e5)), "{text}");
        }
        for text in ["0.007", ".007", "7e-3", "0.7%", "0.7 %", "０．７％", "０。００７"] {
            assert_eq!(f64::parse_text(text), Ok(0.007), "{text}");
        }
        assert_eq!(
            ["−1.05", "ー１．０５", "-1,050.5"].map(f64::parse_text),
            [Ok(-1.05), Ok(-1.05), Ok(-1050.5)]
        );
        assert_eq!(Validation::parse_text("labelled:５%"), Ok(Validation::Labelled(0.05)));
    }

    #[test]
    fn rejects_malformed_numbers() {
        for text in ["", "abc", "inf", "NaN", "10²", "40万", "1 000", "5%%"] {
            assert_eq!(f64::parse_text(text), Err(NotANumber), "{text}");
        }
        for text in ["0,5", "0,500", "1,5", "1234,567", "1.000,5", "1,000.000,5", "1,"] {
            assert_eq!(f64::parse_text(text), Err(MisplacedComma), "{text}");
        }
        for text in ["", "-1", "1.5", "400.000", "5%", "4,00"] {
            assert_eq!(u32::parse_text(text), Err(NotAWholeNumber), "{text}");
        }
        assert_eq!(
            (u32::parse_text("4,294,967,296"), f64::parse_text("1e999")),
            (Err(TooLarge), Err(TooLarge))
        );
    }

    #[test]
    fn distinguishes_thousands_from_list_separators() {
        let paper = [0.0, 1.0, 10.0, 2_147_483_647.0];
        let lists: [(&str, &[f64]); 9] = [
            ("2,147,483,647", &paper[3..]),
            ("0,1,10,2147483647", &paper),
            ("0,1,10,2,147,483,647", &paper),
            ("0, 1, 10, 2,147,483,647", &paper),
            ("０、１、１０", &paper[..3]),
            ("1,10,100", &[1.0, 10.0, 100.0]),
            ("1,000", &[1000.0]),
            ("1, 1,500", &[1.0, 1500.0]),
            ("", &[]),
        ];
        for (text, numbers) in lists {
            assert_eq!(parse_free_form_list(text).as_deref(), Ok(numbers), "{text}");
            assert_eq!(parse_comma_list(text).as_deref(), Ok(numbers), "{text}");
        }
        assert_eq!(parse_comma_list("10,100"), Ok(vec![10.0, 100.0]));
        assert_eq!(parse_free_form_list("10,100"), Err(AmbiguousList));
        assert_eq!(parse_comma_list("1,10,1,000"), Err(AmbiguousList));
        assert_eq!(parse_comma_list("1 000"), Err(AmbiguousList));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn formatted_list_round_trips(
            numbers in vec(prop_oneof![(0..2000_u32).prop_map(f64::from), -1e4..1e4_f64], 0..5),
        ) {
            prop_assert_eq!(parse_comma_list(&numbers.iter().join(",")), Ok(numbers.clone()));
            prop_assert_eq!(parse_free_form_list(&numbers.iter().join(", ")), Ok(numbers));
        }

        #[test]
        fn parses_only_finite_numbers(text in "[0-9０-９,.%e 、。ー+万inf-]{0,12}") {
            prop_assert!(parse_free_form_list(&text).into_iter().flatten().chain(f64::parse_text(&text)).all(f64::is_finite));
        }
    }
}
