//! Changes SQL a token at a time, since nearly every change of a byte is only a syntax error.

use std::sync::LazyLock;

use mergescope_engine::runtime::Random;
use mergescope_engine::sql::scan::{PieceKind, Scanner};
use mergescope_engine::{aggregates, functions};

const NUMBERS: &str = "0 1 -1 2 0.5 -0.0 127 -128 255 256 65535 65536 2147483647 -2147483648 4294967295 4294967296 \
    10000000000 9223372036854775807 -9223372036854775808 18446744073709551615 1e-320 1e308 inf -inf nan";
const VALUES: &str = "NULL '' 'é書' '\\xFF' '%' '\\0' [] [[]] [NULL] () (1,'a') map() map(1,2) toNullable(1) \
    toLowCardinality('a') toFixedString('a',2) toDate(65535) toDate32('1900-01-01') toDateTime(4294967295) \
    toDateTime64('2299-12-31',9) toDateTime64(-1e18,0) toDecimal32(-1,8) toDecimal128(1e37,0) toDecimal256(1,75) \
    bitShiftLeft(toInt128(1),127) bitNot(toUInt256(0)) toIntervalYear(1e18) toUUID(toUInt128(1)) toIPv6('::') \
    CAST(1,'Enum8(''a''=1)') sumState(1) arrayJoin([1,2]) number *";
const WRAPPERS: &str = "materialize toNullable toLowCardinality toString array tuple negate toInt8 toFloat32";
const TYPES: &str = "UInt8 Int8 UInt64 Int64 Int128 UInt256 Float32 Bool String FixedString(3) UUID Date Date32 \
    DateTime DateTime64(9) Decimal(9,9) Decimal(76,0) IPv6 Nothing Tuple() Nullable(Int8) LowCardinality(String) \
    Array(String) Map(String,UInt8) Enum8('a'=1) AggregateFunction(uniq,UInt8) SimpleAggregateFunction(max,Int8)";

static FUNCTIONS: LazyLock<Vec<&str>> = LazyLock::new(|| functions::list().iter().map(|it| it.name).collect());
static AGGREGATES: LazyLock<Vec<&str>> = LazyLock::new(|| aggregates::list().iter().map(|it| it.name).collect());

/// A custom mutator, as libFuzzer calls it. It leaves a share of the changes to libFuzzer's own.
pub fn mutate_sql(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let random = Random::seeded(seed.into());
    let text = str::from_utf8(&buffer[..size]).ok().filter(|_| !random.next().is_multiple_of(4));
    let Some(changed) = text.and_then(|text| change_token(text, &random)).filter(|text| text.len() <= max_size) else {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, max_size);
    };
    buffer[..changed.len()].copy_from_slice(changed.as_bytes());
    changed.len()
}

fn change_token(text: &str, random: &Random) -> Option<String> {
    let is_keyword = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    let pieces = Scanner::new(text, 0).significant();
    let pieces = Vec::from_iter(pieces.filter(|(piece, word)| piece.kind != PieceKind::Symbol && !is_keyword(word)));
    let (piece, word) = pick(&pieces, random)?;
    let (head, tail) = (&text[..piece.span.start as usize], &text[piece.span.end as usize..]);
    let one_of = |words: &'static str| pick(&Vec::from_iter(words.split(' ')), random);
    let replacement = if word.starts_with(char::is_uppercase) {
        one_of(TYPES)?.to_owned()
    } else if tail.starts_with('(') {
        pick(if aggregates::is_aggregate(word) { &AGGREGATES } else { &FUNCTIONS }, random)?.to_owned()
    } else {
        match random.next() % 6 {
            0..=2 => one_of(NUMBERS)?.to_owned(),
            3 => one_of(VALUES)?.to_owned(),
            4 => format!("{}({word})", one_of(WRAPPERS)?),
            _ => pick(&pieces, random)?.1.to_owned(),
        }
    };
    Some(format!("{head}{replacement}{tail}"))
}

fn pick<T: Copy>(items: &[T], random: &Random) -> Option<T> {
    Some(items[(random.next() as usize).checked_rem(items.len())?])
}
