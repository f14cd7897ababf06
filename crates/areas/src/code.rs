//! Parses Japan's postal codes and local government codes (JIS X 0402: five digits, or six with a check digit).

use unicode_normalization::UnicodeNormalization;

use crate::{address, fold_name};

/// Returns the digits of a code that may be full-width or formatted as `13,101` or `13101.0`.
///
/// Returns `None` if `text` is not a non-negative integer.
pub fn extract_digits(text: &str) -> Option<String> {
    let text: String = text.trim().nfkc().collect();
    let integer_part = match text.split_once('.') {
        Some((whole, zeros)) if zeros.len() <= 2 && zeros.bytes().all(|byte| byte == b'0') => whole,
        _ => &text,
    };
    let grouped_by_thousands = integer_part.split([',', '.', ' ']).skip(1).all(|group| group.len() == 3);
    let is_code = integer_part.chars().all(|c| c.is_ascii_digit() || matches!(c, ',' | '.' | ' '));
    Some(fold_name(integer_part)).filter(|digits| is_code && grouped_by_thousands && !digits.is_empty())
}

/// Returns `digits` as a five-digit code, restoring a lost leading zero, or `None` for other lengths.
pub fn parse_five_digit_code(digits: &str) -> Option<String> {
    matches!(digits.len(), 4 | 5).then(|| format!("{digits:0>5}"))
}

/// Returns the five-digit code in a six-digit code that may have lost its leading zero, or `None` if the length or
/// the check digit is wrong.
///
/// ```
/// use idokoro_areas::code::parse_six_digit_code;
///
/// assert_eq!(parse_six_digit_code("131016").as_deref(), Some("13101"));
/// assert_eq!(parse_six_digit_code("11011").as_deref(), Some("01101"));
/// assert_eq!(parse_six_digit_code("131017"), None);
/// ```
pub fn parse_six_digit_code(digits: &str) -> Option<String> {
    let mut code = match digits.len() {
        5 if !digits.starts_with('0') => format!("0{digits}"),
        6 => digits.to_owned(),
        _ => return None,
    };
    let check_digit = code.pop()?.to_digit(10)?;
    let weighted =
        code.chars().zip([6, 5, 4, 3, 2]).map(|(digit, weight)| Some(digit.to_digit(10)? * weight));
    let sum = weighted.sum::<Option<u32>>()?;
    ((11 - sum % 11) % 10 == check_digit).then_some(code)
}

/// Returns the postal code in `text`, such as `〒150-0041`, without checking that it is in use.
pub fn parse_postal_code(text: &str) -> Option<u32> {
    address::take_postal_code(&text.trim().nfkc().collect::<String>()).map(|(code, _)| code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extracts_digits_from_number_formats() {
        for text in ["13101", "１３１０１", " 13101 ", "13,101", "13.101", "13101.0", "13101.00"] {
            assert_eq!(extract_digits(text).as_deref(), Some("13101"), "{text}");
        }
        for text in ["", "13101.5", "-13101", "13101,13102", "1.3E+04", "千代田区"] {
            assert_eq!(extract_digits(text), None, "{text}");
        }
    }
}
