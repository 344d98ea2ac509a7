//! The ways in which people write numbers and dates, turned into the plain ones that the parser reads.

use std::borrow::Cow;

use crate::types::text::digits_value;
use crate::types::time::{Civil, MONTH_NAMES};

/// Between thousands, whatever the decimal mark.
const GROUP_MARKS: [char; 5] = [' ', '\u{A0}', '\u{202F}', '\'', '’'];

/// A date, and the time after it if there is one.
#[derive(PartialEq)]
pub struct Dated<'a> {
    pub date: (i64, i64, i64),
    pub time: &'a str,
    /// Whether the text is already as ClickHouse writes it.
    pub is_plain: bool,
}

impl Dated<'_> {
    fn exists(&self) -> bool {
        let (year, month, day) = self.date;
        Civil::new(year, month, day).exists()
    }
}

/// `str::trim`, at once where there is plainly nothing to take off.
#[inline]
pub fn trim(text: &str) -> &str {
    let is_solid = |end: Option<&u8>| end.is_some_and(u8::is_ascii_graphic);
    if is_solid(text.as_bytes().first()) && is_solid(text.as_bytes().last()) { text } else { text.trim() }
}

pub fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether what [`number`] gives has a fraction or an exponent, or is not finite.
pub fn is_float(plain: &str) -> bool {
    plain.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E' | b'n'))
}

/// The value of a whole number that [`number`] gives. Wide arithmetic is slow in WebAssembly, so it comes second.
pub fn integer(plain: &str) -> Option<i128> {
    plain.parse::<i64>().map(i128::from).or_else(|_| plain.parse()).ok()
}

/// Whether it stands for a missing number or date.
pub fn is_nothing(text: &str) -> bool {
    text.len() <= 4 && ["", "null", "n/a", "na", "#n/a"].iter().any(|word| word.eq_ignore_ascii_case(text))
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
    let is_whole = || !text.contains(['.', ',']);
    let is_telephone = text.len() > 8 && (text.starts_with('+') || text.as_bytes().contains(&b' ')) && is_whole();
    let points = text.bytes().filter(|&byte| byte == b'.').count();
    let is_address = points == 3 && text.split('.').all(|part| part.parse::<u8>().is_ok());
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) || is_telephone || is_address
}

/// With a decimal point, and no marks between thousands.
pub fn number(text: &str, has_decimal_comma: bool) -> Option<Cow<'_, str>> {
    let unsigned = text.strip_prefix(['-', '+', '−']).unwrap_or(text);
    let sign = if unsigned.len() == text.len() || text.starts_with('+') { "" } else { "-" };
    let signed = |digits: &str| Some(format!("{sign}{digits}").into());
    if !unsigned.is_empty() && is_digits(unsigned) {
        return if sign.len() + unsigned.len() == text.len() { Some(text.into()) } else { signed(unsigned) };
    } else if ["nan", "inf", "infinity"].iter().any(|word| word.eq_ignore_ascii_case(unsigned)) {
        return signed(&unsigned[..3].to_ascii_lowercase());
    } else if !matches!(unsigned.as_bytes(), [b'0'..=b'9' | b'.' | b',', ..]) {
        return None;
    }
    // The commonest spellings are settled without being taken apart.
    match unsigned.as_bytes().split_at(unsigned.bytes().take_while(u8::is_ascii_digit).count()) {
        ([_, ..], [b'.', fraction @ ..]) if !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit) => {
            if !has_decimal_comma && sign.len() + unsigned.len() == text.len() {
                return Some(text.into());
            } else if has_decimal_comma && fraction.len() != 3 {
                return None;
            }
        }
        (_, [b'-' | b'/' | b':', ..]) => return None,
        _ => {}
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
    plain_date(text).or_else(|| spelled_date(text, is_month_first).filter(Dated::exists))
}

/// `2024-01-31` or `2024-01-31 09:30:00`, if that day exists.
pub fn plain_date(text: &str) -> Option<Dated<'_>> {
    let (date, time) = text.as_bytes().split_first_chunk()?;
    let has_time = || time.try_into().is_ok_and(|time| fits(time, b" 29:59:59") && (time[1], time[2]) < (b'2', b'4'));
    if !fits(date, b"9999-99-99") || !(time.is_empty() || has_time()) {
        return None;
    }
    let date = (digits_value(&date[..4]), digits_value(&date[5..7]), digits_value(&date[8..]));
    Some(Dated { date, time: text.get(11..).unwrap_or_default(), is_plain: true }).filter(Dated::exists)
}

/// Whether each digit is at most that of `largest`, and all else is equal.
#[inline]
fn fits<const N: usize>(text: &[u8; N], largest: &[u8; N]) -> bool {
    let least = |largest: u8| if largest.is_ascii_digit() { b'0' } else { largest };
    text.iter().zip(largest).fold(true, |fits, (byte, &largest)| fits & (least(largest)..=largest).contains(byte))
}

fn spelled_date(text: &str, is_month_first: bool) -> Option<Dated<'_>> {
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
    (rest.is_empty() || is_time(time)).then_some(Dated { date, time, is_plain: false })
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
    take(text, u8::is_ascii_digit).or_else(|| take(text, u8::is_ascii_alphabetic))
}

fn take_mark<'a>(text: &mut &'a str) -> Option<&'a str> {
    take(text, |byte| b"-/., ".contains(byte))
}

#[inline]
fn take<'a>(text: &mut &'a str, test: impl Fn(&u8) -> bool) -> Option<&'a str> {
    let taken;
    (taken, *text) = text.split_at(text.bytes().take_while(test).count());
    (!taken.is_empty()).then_some(taken)
}

fn month_named(word: &str) -> Option<i64> {
    let starts =
        |name: &&str| word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    MONTH_NAMES.iter().position(starts).map(|index| index as i64 + 1)
}
