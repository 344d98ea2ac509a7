//! Codecs change no result. They are checked by name, and kept with their defaults filled in for SHOW CREATE.

use crate::error;
use crate::error::Result;
use crate::sql::ast::{Expr, Literal};
use crate::types::{DataType, Primitive};

const CODECS: &[&str] = &[
    "NONE",
    "Default",
    "LZ4",
    "LZ4HC",
    "ZSTD",
    "Delta",
    "DoubleDelta",
    "GCD",
    "Gorilla",
    "FPC",
    "T64",
    "ALP",
    "AES_128_GCM_SIV",
    "AES_256_GCM_SIV",
];

pub fn complete(codecs: &mut [Expr], data_type: &DataType) -> Result<()> {
    for codec in codecs {
        let (written, arguments) = match codec.as_function() {
            Some(function) => (function.name.clone(), function.arguments.clone()),
            None => (codec.as_name().unwrap_or_default(), Vec::new()),
        };
        let Some(&name) = CODECS.iter().find(|name| name.eq_ignore_ascii_case(&written)) else {
            return Err(error!(UnknownCodec, "There is no codec named {written}").at(codec.span));
        };
        let default = match name {
            "ZSTD" => Some(1),
            "LZ4HC" => Some(0),
            "FPC" => Some(12),
            "Delta" | "Gorilla" => data_type.base().primitive().map(Primitive::bytes),
            _ => None,
        };
        *codec = match default {
            _ if !arguments.is_empty() => Expr::call(name, arguments),
            Some(default) => Expr::call(name, vec![Expr::literal(Literal::UInt(default as u64))]),
            None => Expr::identifier(name),
        };
    }
    Ok(())
}
