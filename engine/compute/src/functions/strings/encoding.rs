//! Bytes as digits, and back.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use super::editing::rewrite;
use crate::bail;
use crate::error::Result;
use crate::functions::binding::{Call, Definition, Kernel, define};
use crate::functions::conversion::write_stored;
use crate::types::DataType;

pub(super) const FUNCTIONS: &[Definition] = &[
    define("hex", "x", |call| to_digits(call, 4)),
    define("bin", "x", |call| to_digits(call, 1)),
    define("unhex", "s", |_| from_digits(4)),
    define("unbin", "s", |_| from_digits(1)),
    define("char", "n*", |_| {
        rewrite(|row, out| out.extend((0..row.count()).map(|at| row.value(at).to::<i64>() as u8)))
    }),
    define("base64Encode base64URLEncode", "s", |call| {
        let engine = if call.name.contains("URL") { URL_SAFE_NO_PAD } else { STANDARD };
        rewrite(move |row, out| out.extend(engine.encode(row.bytes(0)).bytes()))
    }),
    define("base64Decode base64URLDecode tryBase64Decode tryBase64URLDecode", "s", |call| {
        let (is_url, is_lenient) = (call.name.contains("URL"), call.name.starts_with("try"));
        Kernel::per_string(move |row, out| {
            let text = row.bytes(0);
            let unpadded = text.split(|&byte| byte == b'=').next().unwrap_or_default();
            match if is_url { URL_SAFE_NO_PAD.decode(unpadded) } else { STANDARD.decode(text) } {
                Err(_) if !is_lenient => bail!(IncorrectData, "'{}' is not Base64", String::from_utf8_lossy(text)),
                decoded => out.extend(decoded.unwrap_or_default()),
            }
            Ok(())
        })
    }),
    define("encodeXMLComponent", "s", |_| {
        rewrite(|row, out| {
            for byte in row.bytes(0) {
                match XML_ENTITIES.iter().find(|entity| entity.0 == *byte) {
                    Some((_, name)) => out.extend(["&", name, ";"].iter().flat_map(|piece| piece.bytes())),
                    None => out.push(*byte),
                }
            }
        })
    }),
    define("decodeXMLComponent", "s", |_| {
        rewrite(|row, out| {
            let mut pieces = row.bytes(0).split(|&byte| byte == b'&');
            out.extend(pieces.next().unwrap_or_default());
            for piece in pieces {
                let (character, rest) = xml_entity(piece).unwrap_or(('&', piece));
                out.extend(character.encode_utf8(&mut [0; 4]).bytes().chain(rest.iter().copied()));
            }
        })
    }),
];

const XML_ENTITIES: [(u8, &str); 5] = [(b'<', "lt"), (b'&', "amp"), (b'>', "gt"), (b'"', "quot"), (b'\'', "apos")];

/// The character that the text after an `&` names, and what follows its `;`.
fn xml_entity(text: &[u8]) -> Option<(char, &[u8])> {
    let end = text.iter().position(|&byte| byte == b';')?;
    let name = str::from_utf8(&text[..end]).ok().filter(|name| !name.contains('+'))?;
    let code = match (name.strip_prefix('#'), name.strip_prefix("#x").or(name.strip_prefix("#X"))) {
        (_, Some(digits)) => u32::from_str_radix(digits, 16).ok()?,
        (Some(digits), _) => digits.parse().ok()?,
        _ => XML_ENTITIES.iter().find(|entity| entity.1 == name)?.0.into(),
    };
    Some((char::from_u32(code)?, &text[end + 1..]))
}

/// Integers read as numbers, without leading zero bytes; everything else as the bytes in memory.
fn to_digits(call: &Call, bits: usize) -> Result<Kernel> {
    use DataType::*;
    let source = call.type_of(0).clone();
    let is_integer = source.is_integer() || matches!(source, Date | DateTime(_) | Ipv4);
    if matches!(source, DateTime64 { .. } | Date32) {
        bail!(IllegalColumn, "The function {} cannot take a {source}", call.name);
    }
    call.require(
        is_integer || source.is_number() || source.is_string() || matches!(source, Uuid | Ipv6 | AggregateFunction(_)),
    )?;
    rewrite(move |row, out| {
        let mut bytes = Vec::new();
        write_stored(&row.columns[0], row.index, &source, &mut bytes);
        if is_integer {
            bytes.truncate(crate::functions::cast::trim_zeros(&bytes).len().max(1));
            bytes.reverse();
        } else if source == Uuid {
            bytes.chunks_mut(8).for_each(<[u8]>::reverse);
        }
        for byte in bytes {
            out.extend(
                (0..8 / bits)
                    .rev()
                    .map(|digit| b"0123456789ABCDEF"[usize::from(byte) >> (digit * bits) & ((1 << bits) - 1)]),
            );
        }
    })
}

fn from_digits(bits: usize) -> Result<Kernel> {
    rewrite(move |row, out| {
        let value =
            |digit: &u8| char::from(*digit).to_digit(1 << bits).unwrap_or(if bits == 4 { 255 } else { 1 }) as u8;
        out.extend(
            row.bytes(0)
                .rchunks(8 / bits)
                .rev()
                .map(|digits| digits.iter().fold(0_u8, |byte, digit| (byte << bits).wrapping_add(value(digit)))),
        );
    })
}
