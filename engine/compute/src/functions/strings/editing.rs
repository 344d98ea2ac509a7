//! Measuring, joining, cutting and rewriting strings.

use std::cell::LazyCell;

use memchr::memmem;

use super::{Unit, changing_bytes, part, slice_range};
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, Row, define, expand, map_numbers};
use crate::runtime::memory;
use crate::types::DataType::{self, Array, FixedString, Int32, Map, Tuple, UInt8, UInt64};
use crate::types::text::Needle;
use crate::types::{Column, StringColumn, Value, append_bytes};
use crate::{bail, error};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("length", "x", |call| {
        call.require(call.type_of(0).is_string() || matches!(call.type_of(0), Array(_) | Map(_)))?;
        Kernel::new(UInt64, |columns, _| Ok(lengths(&columns[0]).map(u64::from).collect()))?.infallible()
    }),
    define("lengthUTF8", "s", |_| {
        Kernel::new(UInt64, |columns, _| {
            Ok(expand(&columns[0])?.strings().iter().map(|text| Unit::Characters.count(text) as u64).collect())
        })
    }),
    define("empty notEmpty", "x", empty),
    define("concat concatAssumeInjective", "|x*", concat),
    define("concatWithSeparator concatWithSeparatorAssumeInjective", "S|x*", |call| {
        as_strings(call, &|_| {
            Kernel::per_string(|row, out| join(row.bytes(0), (1..row.count()).map(|at| row.bytes(at)), out))
        })
    }),
    define("format", "Sx*", format),
    define("lower upper", "s", |call| {
        let change = if call.name == "lower" { <[u8]>::make_ascii_lowercase } else { <[u8]>::make_ascii_uppercase };
        let result = call.type_of(0).clone();
        Kernel::new(result, move |columns, _| Ok(changing_bytes(&expand(&columns[0])?.strings(), change).into()))?
            .infallible()
    })
    .keeping_wrappers(),
    define("lowerUTF8 upperUTF8", "s", |call| {
        let change = if call.name == "lowerUTF8" { str::to_lowercase } else { str::to_uppercase };
        rewrite(move |row, out| append_bytes(out, change(&String::from_utf8_lossy(row.bytes(0))).as_bytes()))
    })
    .keeping_wrappers(),
    define("initcap", "s", |call| {
        let kernel = rewrite(|row, out| {
            for word in row.bytes(0).split_inclusive(|byte| !byte.is_ascii_alphanumeric()) {
                out.push(word[0].to_ascii_uppercase());
                out.extend(word[1..].to_ascii_lowercase());
            }
        });
        Ok(kernel?.retyped(call.type_of(0).clone()))
    }),
    define("reverse reverseUTF8", "x", |call| match (call.type_of(0), Unit::of(call.name)) {
        (Array(_), Unit::Bytes) => call.forward("arrayReverse", &[0]),
        (Tuple(_), Unit::Bytes) => call.composed(|operands, _| {
            Ok(crate::functions::binding::Operand::tuple(
                operands[0].elements().into_iter().rev().collect(),
                operands[0].column.len(),
            ))
        }),
        (source, unit) => {
            call.require(source.is_string())?;
            let kernel = rewrite(move |row, out| {
                let start = out.len();
                append_bytes(out, row.bytes(0));
                if unit == Unit::Characters {
                    // Within the ASCII at the start there is nothing to turn round.
                    let ascii = 8 * out[start..].as_chunks::<8>().0.iter().take_while(|word| word.is_ascii()).count();
                    let rest = &mut out[start + ascii.saturating_sub(1)..];
                    rest.chunk_by_mut(|_, &next| !super::starts_character(next)).for_each(<[u8]>::reverse);
                }
                out[start..].reverse();
            });
            Ok(kernel?.retyped(source.clone()))
        }
    }),
    define("substring substringUTF8", "en|n", |call| {
        if call.integer(1) == Some(0) && call.constant(0).is_none() {
            bail!(ZeroArrayOrTupleIndex, "Positions in a string count from 1");
        }
        cut(call, |count, row| slice_range(count, row.integer(1), (row.count() > 2).then(|| row.integer(2))))
    }),
    define("left leftUTF8", "sn", |call| cut(call, |count, row| slice_range(count, 1, Some(row.integer(1))))),
    define("right rightUTF8", "sn", |call| {
        cut(call, |count, row| {
            slice_range(count, row.integer(1).saturating_neg().saturating_add((row.integer(1) < 0).into()), None)
        })
    }),
    define("substringIndex substringIndexUTF8", "sSi", |call| {
        match Unit::of(call.name).count(call.bytes(1).unwrap_or_default()) {
            1 => {
                let delimiter = Needle::new(call.bytes(1).unwrap_or_default());
                part(move |row| substring_index(row, &delimiter))
            }
            _ => bail!(BadArguments, "The delimiter given to {} must be one character", call.name),
        }
    }),
    define("leftPad rightPad leftPadUTF8 rightPadUTF8", "si|S", |call| Ok(pad(call)?.never_constant(call))),
    define("trimBoth trimLeft trimRight", "s|S", |call| {
        let (trims_left, trims_right) = (call.name != "trimRight", call.name != "trimLeft");
        part(move |row| {
            let (text, unwanted) = (row.bytes(0), if row.count() > 1 { row.bytes(1) } else { b" " });
            let text = &text[text.iter().take_while(|byte| trims_left && unwanted.contains(byte)).count()..];
            &text[..text.len() - text.iter().rev().take_while(|byte| trims_right && unwanted.contains(byte)).count()]
        })
    }),
    define("repeat", "si", |_| Kernel::per_string(|row, out| repeat(row.bytes(0), row.integer(1), out))),
    define("space", "i", |_| Kernel::per_string(|row, out| repeat(b" ", row.integer(0), out))),
    define("replaceAll replaceOne", "sss", |call| {
        let limit = if call.name == "replaceOne" { 1 } else { usize::MAX };
        let constant = call.bytes(1).map(Needle::new);
        Kernel::per_string(move |row, out| {
            let (text, own, mut copied) = (row.bytes(0), LazyCell::new(|| Needle::new(row.bytes(1))), 0);
            for found in constant.as_ref().unwrap_or_else(|| &own).find_all(text, 0..text.len()).take(limit) {
                memory::reserve(2 * (out.len() + row.bytes(2).len()) as u64)?;
                append_bytes(out, &text[copied..found.start]);
                append_bytes(out, row.bytes(2));
                copied = found.end;
            }
            append_bytes(out, &text[copied..]);
            Ok(())
        })
    }),
    define("translate translateUTF8", "sSS", translate),
    define("overlay overlayUTF8", "ssi|i", |call| {
        let unit = Unit::of(call.name);
        rewrite(move |row, out| {
            let (text, count) = (row.bytes(0), unit.count(row.bytes(0)));
            let start = if row.integer(2) == 0 { count } else { slice_range(count, row.integer(2), None).start };
            let length = usize::try_from(row.integer_or(3, -1)).unwrap_or(unit.count(row.bytes(1)));
            out.extend(
                [
                    unit.slice(text, 0..start),
                    row.bytes(1),
                    unit.slice(text, start.saturating_add(length).min(count)..count),
                ]
                .concat(),
            );
        })
    }),
    define("appendTrailingCharIfAbsent", "sS", |call| {
        let &[last] = call.bytes(1).unwrap_or_default() else {
            bail!(BadArguments, "The character to append must be one byte")
        };
        rewrite(move |row, out| {
            out.extend(row.bytes(0).iter().chain(row.bytes(0).last().filter(|&&byte| byte != last).map(|_| &last)))
        })
    }),
    define("firstLine", "s", |_| {
        part(|row| row.bytes(0).split(|byte| matches!(byte, b'\r' | b'\n')).next().unwrap_or_default())
    }),
    define("basename", "s", |_| {
        part(|row| row.bytes(0).rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or_default())
    }),
    define("ascii", "s", |_| {
        Kernel::per_row(Int32, |row| Ok(Value::UInt(row.bytes(0).first().map_or(0, |&first| first.into()))))
    }),
    define("isValidUTF8", "s", |_| {
        Kernel::per_row(UInt8, |row| Ok(Value::UInt(str::from_utf8(row.bytes(0)).is_ok().into())))
    }),
    define("isValidASCII", "s", |_| Kernel::per_row(UInt8, |row| Ok(Value::UInt(row.bytes(0).is_ascii().into())))),
    define("toValidUTF8", "s", |_| {
        rewrite(|row, out| {
            for (index, chunk) in row.bytes(0).utf8_chunks().enumerate() {
                let starts_run = !chunk.invalid().is_empty() && (index == 0 || !chunk.valid().is_empty());
                out.extend(chunk.valid().bytes().chain("\u{FFFD}".bytes().filter(|_| starts_run)));
            }
        })
    }),
];

pub(super) fn join<'a>(separator: &[u8], items: impl Iterator<Item = &'a [u8]>, out: &mut Vec<u8>) -> Result<()> {
    for (index, item) in items.enumerate() {
        memory::reserve(2 * (out.len() + separator.len() + item.len()) as u64)?;
        append_bytes(out, if index > 0 { separator } else { &[] });
        append_bytes(out, item);
    }
    Ok(())
}

/// A function that cannot fail, and whose result is about as long as its arguments.
pub(super) fn rewrite(function: impl Fn(Row, &mut Vec<u8>) + 'static) -> Result<Kernel> {
    let kernel = Kernel::per_string(move |row, out| {
        function(row, out);
        Ok(())
    });
    kernel?.infallible()
}

fn translate(call: &Call) -> Result<Kernel> {
    let unit = Unit::of(call.name);
    let [from, to] = [1, 2].map(|at| StringColumn::from_iter(unit.split(call.bytes(at).unwrap_or_default())));
    if to.len() > from.len() {
        bail!(BadArguments, "{} has more replacements than characters to replace", call.name);
    }
    let write = move |letter: &[u8], out: &mut Vec<u8>| match (0..from.len()).rfind(|&at| from.get(at) == letter) {
        Some(at) => append_bytes(out, if at < to.len() { to.get(at) } else { &[] }),
        None => append_bytes(out, letter),
    };
    let byte_for_byte: [Option<u8>; 256] = std::array::from_fn(|byte| {
        let mut written = Vec::new();
        write(&[byte as u8], &mut written);
        (written.len() == 1).then(|| written[0])
    });
    rewrite(move |row, out| {
        for letter in unit.split(row.bytes(0)) {
            match *letter {
                [byte] if let Some(byte) = byte_for_byte[usize::from(byte)] => out.push(byte),
                _ => write(letter, out),
            }
        }
    })
}

fn lengths(column: &Column) -> impl Iterator<Item = u32> + use<> {
    let between = |offsets: &[u32]| Vec::from_iter(offsets.windows(2).map(|ends| ends[1] - ends[0])).into_iter();
    match column.plain() {
        Column::Strings(strings) => between(strings.offsets()),
        arrays => between(&arrays.arrays().offsets),
    }
}

fn empty(call: &Call) -> Result<Kernel> {
    let is_negated = call.name == "notEmpty";
    let kernel = match call.type_of(0) {
        DataType::String | Array(_) | Map(_) => Kernel::new(UInt8, move |columns, _| {
            Ok(lengths(&columns[0]).map(|length| u8::from((length == 0) ^ is_negated)).collect())
        }),
        FixedString(_) => Kernel::per_row(UInt8, move |row| {
            Ok(Value::UInt((row.bytes(0).iter().all(|&byte| byte == 0) ^ is_negated).into()))
        }),
        DataType::Uuid | DataType::Ipv4 | DataType::Ipv6 => Kernel::new(UInt8, move |columns, _| {
            Ok(map_numbers(&columns[0], |bits: u128| u8::from((bits == 0) ^ is_negated)))
        }),
        _ => Err(call.illegal()),
    };
    kernel?.infallible()
}

fn as_strings(call: &Call, inner: &dyn Fn(&Call) -> Result<Kernel>) -> Result<Kernel> {
    call.after_casts(
        call.types().into_iter().map(|of| if of.is_string() { of } else { DataType::String }).collect(),
        inner,
    )
}

fn concat(call: &Call) -> Result<Kernel> {
    let all = |test: fn(&DataType) -> bool| call.count() > 1 && call.types().iter().all(test);
    let everything = Vec::from_iter(0..call.count());
    if all(|of| matches!(of, Array(_))) {
        call.forward("arrayConcat", &everything)
    } else if all(|of| matches!(of, Map(_))) {
        call.forward("mapConcat", &everything)
    } else if all(|of| matches!(of, Tuple(_))) {
        call.forward("tupleConcat", &everything)
    } else {
        let kernel = as_strings(call, &|_| {
            Kernel::new(DataType::String, |columns, rows| {
                let pieces = columns.iter().map(|column| Ok(expand(column)?.strings())).collect::<Result<Vec<_>>>()?;
                memory::reserve(pieces.iter().map(|piece| piece.joined().len() as u64).sum())?;
                Ok(StringColumn::concat_rows(&pieces, rows).into())
            })
        });
        kernel?.costly().infallible()
    }
}

fn format(call: &Call) -> Result<Kernel> {
    let bad = |what: &str| error!(BadArguments, "The pattern '{}' {what}", call.text(0));
    // Text, then the argument that follows it.
    let (mut pieces, mut text, mut next) = (Vec::new(), Vec::new(), 0);
    let mut rest = call.bytes(0).unwrap_or_default();
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        if !matches!(byte, b'{' | b'}') || rest.first() == Some(&byte) {
            text.push(byte);
            rest = &rest[usize::from(matches!(byte, b'{' | b'}'))..];
            continue;
        }
        let end = memchr::memchr(b'}', rest).filter(|_| byte == b'{').ok_or_else(|| bad("has an unpaired brace"))?;
        let index = if end == 0 {
            Some(next)
        } else {
            str::from_utf8(&rest[..end]).ok().and_then(|digits| digits.parse().ok())
        };
        let index: usize = index
            .filter(|&index| index < call.count() - 1)
            .ok_or_else(|| bad("asks for an argument that is not given"))?;
        pieces.push((std::mem::take(&mut text), index + 1));
        (rest, next) = (&rest[end + 1..], next + 1);
    }
    pieces.push((text, usize::MAX));
    as_strings(call, &|_| {
        let pieces = pieces.clone();
        Kernel::per_string(move |row, out| join(b"", pieces.iter().flat_map(|(text, at)| [text, row.bytes(*at)]), out))
    })
}

fn cut(call: &Call, range: fn(usize, Row) -> std::ops::Range<usize>) -> Result<Kernel> {
    let unit = Unit::of(call.name);
    part(move |row| {
        let text = row.bytes(0);
        unit.slice(text, range(unit.count(text), row))
    })
}

fn substring_index<'a>(row: Row<'a>, needle: &Needle) -> &'a [u8] {
    let (text, delimiter, count) = (row.bytes(0), needle.bytes(), row.integer(2));
    let skipped = usize::try_from(count.unsigned_abs().saturating_sub(1)).unwrap_or(usize::MAX);
    match count {
        0 => &[],
        1.. => needle.find_all(text, 0..text.len()).nth(skipped).map_or(text, |found| &text[..found.start]),
        _ => memmem::rfind_iter(text, delimiter).nth(skipped).map_or(text, |at| &text[at + delimiter.len()..]),
    }
}

fn pad(call: &Call) -> Result<Kernel> {
    let (unit, is_left) = (Unit::of(call.name), call.name.starts_with("left"));
    Kernel::per_string(move |row, out| {
        let width = match row.integer(1) {
            ..0 => bail!(IndexOfPositionalArgumentIsOutOfRange, "The length to pad to must not be negative"),
            1_000_001.. => bail!(TooLargeStringSize, "The length to pad to must be at most 1000000"),
            width => width as usize,
        };
        let text = unit.slice(row.bytes(0), 0..width);
        let filler = Some(row.bytes(2)).filter(|filler| unit.count(filler) > 0).unwrap_or(b" ");
        let (missing, length) = (width - unit.count(text), unit.count(filler));
        append_bytes(out, if is_left { &[] } else { text });
        (0..missing / length).for_each(|_| append_bytes(out, filler));
        append_bytes(out, unit.slice(filler, 0..missing % length));
        append_bytes(out, if is_left { text } else { &[] });
        Ok(())
    })
}

fn repeat(text: &[u8], times: i64, out: &mut Vec<u8>) -> Result<()> {
    let bytes = text.len() as u64 * times.clamp(0, 1 << 20) as u64;
    if times > 1_000_000 || bytes > 1 << 30 {
        bail!(TooLargeStringSize, "A string may be repeated at most 1000000 times, and up to 1 GiB");
    }
    memory::reserve(2 * (out.len() as u64 + bytes))?;
    (0..times).for_each(|_| out.extend_from_slice(text));
    Ok(())
}
