//! The ways in which people write numbers and dates, turned into the plain ones that the parser reads.

use std::borrow::Cow;

use crate::types::time::{Civil, MONTH_NAMES};

/// Between thousands, whatever the decimal mark.
const GROUP_MARKS: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

/// A date, and the time after it if there is one.
#[derive(PartialEq)]
pub struct Dated<'a> {
    pub date: (i64, i64, i64),
    pub time: &'a str,
}

/// Whether it stands for a missing number or date.
pub fn is_nothing(text: &str) -> bool {
    ["", "null", "n/a", "na", "#n/a"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn is_truth_value(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

/// Whether it is anything but words.
pub fn is_typed(text: &str) -> bool {
    is_truth_value(text)
        || [false, true].into_iter().any(|side| number(text, side).is_some() || date(text, side).is_some())
}

/// Whether digits look like a postcode, a telephone number or an IP address, which a number would damage.
pub fn is_code(text: &str) -> bool {
    let is_whole = !text.contains(['.', ',']);
    let is_telephone = is_whole && text.len() > 8 && (text.starts_with('+') || text.contains(' '));
    let is_address = text.split('.').count() == 4 && text.split('.').all(|part| part.parse::<u8>().is_ok());
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) || is_telephone || is_address
}

/// With a decimal point, and no marks between thousands.
pub fn number(text: &str, has_decimal_comma: bool) -> Option<Cow<'_, str>> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    let sign = if unsigned.len() == text.len() || text.starts_with('+') { "" } else { "-" };
    let signed = |digits: &str| Some(format!("{sign}{digits}").into());
    if !unsigned.is_empty() && is_digits(unsigned) {
        return if sign.len() + unsigned.len() == text.len() { Some(text.into()) } else { signed(unsigned) };
    } else if ["nan", "inf", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(unsigned)) {
        return signed(&unsigned[..3].to_ascii_lowercase());
    }
    let (mark, other_mark) = if has_decimal_comma { (',', '.') } else { ('.', ',') };
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let is_exponent = exponent.is_empty() || exponent[1..].parse::<i16>().is_ok();
    if !is_exponent || !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let digits: Cow<str> = if is_digits(whole) {
        whole.into()
    } else {
        let groups = || whole.split(|c| c == other_mark || GROUP_MARKS.contains(&c));
        let fits = |(index, group): (usize, &str)| match index {
            0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
            _ => group.len() == 3,
        };
        let is_grouped = exponent.is_empty() && groups().all(is_digits) && groups().enumerate().all(fits);
        is_grouped.then(|| groups().collect::<String>())?.into()
    };
    let point = if fraction.is_empty() { "" } else { "." };
    Some([sign, if digits.is_empty() { "0" } else { &digits }, point, fraction, exponent].concat().into())
}

/// Reads `2024-01-31`, `31/01/2024`, `31-Jan-24`, `January 31, 2024` and the like, if that day exists.
pub fn date(text: &str, is_month_first: bool) -> Option<Dated<'_>> {
    let mut rest = text;
    let (first, mark) = (take_word(&mut rest)?, take_mark(&mut rest)?);
    let (second, second_mark) = (take_word(&mut rest)?, take_mark(&mut rest)?);
    let third = take_word(&mut rest)?;
    let short = |digits: &str| digits.parse::<i64>().ok().filter(|_| digits.len() <= 2);
    let year = |digits: &str| match (digits.len(), digits.parse::<i64>().ok()?) {
        (4, year) => Some(year),
        (2, year) => Some(year + if year >= 70 { 1900 } else { 2000 }),
        _ => None,
    };
    let date = if let Some(month) = month_named(first) {
        (year(third)?, month, short(second)?)
    } else if let Some(month) = month_named(second) {
        if first.len() == 4 { (year(first)?, month, short(third)?) } else { (year(third)?, month, short(first)?) }
    } else if mark != second_mark || !matches!(mark, "-" | "/" | ".") {
        return None;
    } else if first.len() == 4 {
        (year(first)?, short(second)?, short(third)?)
    } else if third.len() == 2 && (mark == "-" || (mark == "." && first.len() + second.len() < 4)) {
        // More often a version, a code, or a date with its year first.
        return None;
    } else if is_month_first {
        (year(third)?, short(first)?, short(second)?)
    } else {
        (year(third)?, short(second)?, short(first)?)
    };
    let time = rest.trim_start_matches([',', ' ', 'T']);
    let exists = (1..=12).contains(&date.1) && date.2 > 0 && Civil::new(date.0, date.1, date.2).exists();
    (exists && (rest.is_empty() || is_time(time))).then_some(Dated { date, time })
}

/// `9:30`, `09:30:00.123Z`, `9:30 PM +02:00` and the like.
fn is_time(text: &str) -> bool {
    let (clock, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(text.len()));
    let fits = |(part, limit): (&str, u8)| part.len() <= 2 && part.parse::<u8>().is_ok_and(|value| value < limit);
    let is_known =
        |word: &str| ["", "z", "am", "pm", "utc", "gmt"].iter().any(|known| known.eq_ignore_ascii_case(word));
    matches!(clock.split(':').count(), 2 | 3)
        && clock.split(':').zip([24, 60, 60]).all(fits)
        && rest.matches(['+', '-']).count() <= 1
        && rest.split(|c: char| c.is_ascii_digit() || " .:+-".contains(c)).all(is_known)
}

/// A run of digits, or of letters.
fn take_word<'a>(text: &mut &'a str) -> Option<&'a str> {
    let is_like =
        if text.starts_with(|c: char| c.is_ascii_digit()) { u8::is_ascii_digit } else { u8::is_ascii_alphabetic };
    take(text, is_like)
}

fn take_mark<'a>(text: &mut &'a str) -> Option<&'a str> {
    take(text, |byte| b"-/., ".contains(byte))
}

fn take<'a>(text: &mut &'a str, test: fn(&u8) -> bool) -> Option<&'a str> {
    let taken;
    (taken, *text) = text.split_at(text.bytes().take_while(test).count());
    (!taken.is_empty()).then_some(taken)
}

fn month_named(word: &str) -> Option<i64> {
    let starts =
        |name: &&str| word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    MONTH_NAMES.iter().position(starts).map(|index| index as i64 + 1)
}
