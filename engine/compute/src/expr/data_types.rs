//! Types as written, to types.

use std::rc::Rc;

use super::evaluate_constant;
use crate::error::{At, Error, Result};
use crate::runtime::Environment;
use crate::sql::ast::{Literal, TypeArgument, TypeExpr};
use crate::types::time::Zone;
use crate::types::{DataType, EnumType, IntervalUnit, Parameter, Primitive, TupleType, sort_items};
use crate::{aggregates, bail, error};

/// Names that may be written in any letter case, after the family that each stands for.
const SYNONYMS: &[(&str, &str)] = &[
    ("Int8", "TINYINT,INT1,BYTE,TINYINT SIGNED,INT1 SIGNED"),
    ("Int16", "SMALLINT,SMALLINT SIGNED"),
    ("Int32", "INT,INTEGER,MEDIUMINT,INT SIGNED,INTEGER SIGNED,MEDIUMINT SIGNED"),
    ("Int64", "BIGINT,SIGNED,BIGINT SIGNED"),
    ("UInt8", "TINYINT UNSIGNED,INT1 UNSIGNED"),
    ("UInt16", "SMALLINT UNSIGNED,YEAR"),
    ("UInt32", "INT UNSIGNED,INTEGER UNSIGNED,MEDIUMINT UNSIGNED"),
    ("UInt64", "BIGINT UNSIGNED,UNSIGNED,BIT,SET"),
    ("Float32", "FLOAT,REAL,SINGLE"),
    ("Float64", "DOUBLE,DOUBLE PRECISION"),
    ("Bool", "BOOL,BOOLEAN"),
    (
        "String",
        "TEXT,TINYTEXT,MEDIUMTEXT,LONGTEXT,BLOB,TINYBLOB,MEDIUMBLOB,LONGBLOB,CLOB,BYTEA,CHAR,NCHAR,CHARACTER,VARCHAR,\
         VARCHAR2,NVARCHAR,VARBINARY,CHAR VARYING,NCHAR VARYING,CHARACTER VARYING,BINARY VARYING,NATIONAL CHAR,\
         NATIONAL CHARACTER,NATIONAL CHAR VARYING,NATIONAL CHARACTER VARYING,CHAR LARGE OBJECT,NCHAR LARGE OBJECT,\
         CHARACTER LARGE OBJECT,BINARY LARGE OBJECT,NATIONAL CHARACTER LARGE OBJECT",
    ),
    ("FixedString", "BINARY"),
    ("Decimal", "DECIMAL,DEC,NUMERIC,FIXED"),
    ("Decimal32", "DECIMAL32"),
    ("Decimal64", "DECIMAL64"),
    ("Decimal128", "DECIMAL128"),
    ("Decimal256", "DECIMAL256"),
    ("Date", "DATE"),
    ("Date32", "DATE32"),
    ("DateTime", "DATETIME,DATETIME32,TIMESTAMP"),
    ("DateTime64", "DATETIME64"),
    ("Enum", "ENUM"),
    ("IPv4", "INET4"),
    ("IPv6", "INET6"),
    ("JSON", "JSON"),
    ("Time", "TIME,TIME64"),
];

const LACKING: &str =
    "JSON Dynamic Time BFloat16 QBit Geometry Point MultiPoint Ring LineString MultiLineString Polygon MultiPolygon";

/// `Nested(a T, b U)` gives `Array(Tuple(a T, b U))`.
pub fn resolve_type(written: &TypeExpr, environment: &Environment) -> Result<DataType> {
    let is_synonym = |names: &str| names.split(',').any(|name| name.eq_ignore_ascii_case(&written.name));
    let resolved = match plain_type(&written.name) {
        Some(_) => resolve_family(&written.name, &written.arguments, environment),
        None => {
            let family = SYNONYMS.iter().find(|entry| is_synonym(entry.1)).map_or(&*written.name, |entry| entry.0);
            resolve_family(family, &written.arguments, environment)
        }
    };
    resolved.at(written.span)
}

/// Refuses a `LowCardinality` of numbers or dates, unless the settings allow it.
pub fn check_low_cardinality(data_type: &DataType, environment: &Environment) -> Result<()> {
    let is_suspicious = |inner: &DataType| {
        inner.is_low_cardinality() && inner.base().primitive().is_some() && *inner.base() != DataType::Uuid
    };
    if data_type.contains(&is_suspicious) && !environment.settings.allow_suspicious_low_cardinality_types {
        bail!(
            SuspiciousTypeForLowCardinality,
            "{data_type} saves little, as its values are hardly larger than their codes. Drop LowCardinality, or SET \
             allow_suspicious_low_cardinality_types = 1"
        );
    }
    Ok(())
}

fn resolve_family(family: &str, arguments: &[TypeArgument], environment: &Environment) -> Result<DataType> {
    use TypeArgument::Literal as Plain;
    if let Some(plain) = plain_type(family) {
        // MySQL's display widths and lengths are accepted, and mean nothing.
        let ignored = if plain.is_float() { 2 } else { usize::from(plain.is_integer() || plain.is_string()) };
        return match arguments.len() {
            given if given <= ignored => Ok(plain),
            _ if ignored == 0 => bail!(DataTypeCannotHaveArguments, "{family} takes no arguments"),
            _ => bail!(NumberOfArgumentsDoesntMatch, "{family} has too many arguments"),
        };
    }
    let inner = |argument: &TypeArgument| match argument {
        TypeArgument::Type(written) | TypeArgument::Named(_, written) => resolve_type(written, environment),
        _ => bail!(IllegalTypeOfArgument, "The arguments of {family} must be types"),
    };
    let all_inner = |arguments: &[TypeArgument]| arguments.iter().map(inner).collect::<Result<Vec<_>>>();
    Ok(match (family, arguments) {
        ("Nullable", [argument]) => match inner(argument)? {
            inner if inner.can_be_inside_nullable() && !inner.is_low_cardinality() => inner.nullable(),
            inner => bail!(IllegalTypeOfArgument, "{inner} cannot be inside Nullable"),
        },
        ("LowCardinality", [argument]) => low_cardinality(inner(argument)?)?,
        ("Array", [element]) => DataType::array(inner(element)?),
        ("Map", [key, value]) => match inner(key)? {
            key if key.is_nullable() => bail!(BadArguments, "The keys of a Map cannot be {key}"),
            key => DataType::map(key, inner(value)?),
        },
        ("Tuple", _) => tuple(arguments, all_inner(arguments)?)?,
        ("Nested", [_, ..]) => DataType::array(tuple(arguments, all_inner(arguments)?)?),
        ("Variant", [_, ..]) => variant(all_inner(arguments)?)?,
        ("FixedString", [length]) => match length {
            Plain(Literal::UInt(length @ 1..=0xFF_FFFF)) => DataType::FixedString(*length as usize),
            Plain(Literal::UInt(1..)) => bail!(ArgumentOutOfBound, "A FixedString holds at most 16777215 bytes"),
            _ => bail!(UnexpectedAstStructure, "The length of a FixedString must be a positive integer"),
        },
        ("Decimal", []) => decimal(10, 0)?,
        ("Decimal", [precision]) => decimal(integer(precision)?, 0)?,
        ("Decimal", [precision, scale]) => decimal(integer(precision)?, integer(scale)?)?,
        ("Decimal32", [scale]) => decimal(9, integer(scale)?)?,
        ("Decimal64", [scale]) => decimal(18, integer(scale)?)?,
        ("Decimal128", [scale]) => decimal(38, integer(scale)?)?,
        ("Decimal256", [scale]) => decimal(76, integer(scale)?)?,
        ("DateTime", [] | [Plain(Literal::String(_))]) => DataType::DateTime(zone(arguments)?),
        ("DateTime", [Plain(Literal::UInt(0)), rest @ ..]) => DataType::DateTime(zone(rest)?),
        ("DateTime64", []) => DataType::DateTime64 { scale: 3, zone: None },
        ("DateTime" | "DateTime64", [scale, rest @ ..]) => match integer(scale)? {
            scale @ 0..=9 => DataType::DateTime64 { scale: scale as u8, zone: zone(rest)? },
            _ => bail!(ArgumentOutOfBound, "The scale of DateTime64 goes from 0 to 9"),
        },
        ("Enum" | "Enum8" | "Enum16", _) => enumeration(family, arguments)?,
        ("AggregateFunction" | "SimpleAggregateFunction", [_, ..]) => {
            let (version, arguments) = match arguments {
                [Plain(Literal::UInt(version)), rest @ ..] => (Some(*version), rest),
                _ => (None, arguments),
            };
            let [TypeArgument::Aggregate { name, parameters }, types @ ..] = arguments else {
                bail!(BadArguments, "{family} starts with the name of an aggregate function");
            };
            let parameter =
                |expr| evaluate_constant(expr, environment).map(|(data_type, value)| Parameter { value, data_type });
            let (parameters, types) =
                (parameters.iter().map(parameter).collect::<Result<Vec<_>>>()?, all_inner(types)?);
            match family {
                "AggregateFunction" => aggregates::state_type(version, name, &parameters, &types, environment)?,
                _ => aggregates::simple_state_type(name, &parameters, &types, environment)?,
            }
        }
        _ if LACKING.split(' ').any(|name| name == family) => {
            return Err(Error::unsupported(format_args!("the type {family}")));
        }
        ("Nullable" | "LowCardinality" | "Array" | "Map" | "Nested" | "Variant" | "FixedString", _)
        | ("AggregateFunction" | "SimpleAggregateFunction", _)
        | ("Decimal" | "Decimal32" | "Decimal64" | "Decimal128" | "Decimal256", _) => {
            bail!(NumberOfArgumentsDoesntMatch, "{family} cannot have {} arguments", arguments.len())
        }
        _ => bail!(UnknownType, "There is no type named {family} (most type names are case-sensitive)"),
    })
}

/// The types without arguments.
fn plain_type(name: &str) -> Option<DataType> {
    use DataType::*;
    use IntervalUnit::*;
    Some(match name {
        "String" => String,
        "UInt8" => UInt8,
        "UInt16" => UInt16,
        "UInt32" => UInt32,
        "UInt64" => UInt64,
        "UInt128" => UInt128,
        "UInt256" => UInt256,
        "Int8" => Int8,
        "Int16" => Int16,
        "Int32" => Int32,
        "Int64" => Int64,
        "Int128" => Int128,
        "Int256" => Int256,
        "Float32" => Float32,
        "Float64" => Float64,
        "Bool" => Bool,
        "Nothing" => Nothing,
        "UUID" => Uuid,
        "IPv4" => Ipv4,
        "IPv6" => Ipv6,
        "Date" => Date,
        "Date32" => Date32,
        _ if name.starts_with("Interval") => {
            let units = [Nanosecond, Microsecond, Millisecond, Second, Minute, Hour, Day, Week, Month, Quarter, Year];
            return units.into_iter().map(Interval).find(|interval| interval.to_string() == name);
        }
        _ => return None,
    })
}

fn integer(argument: &TypeArgument) -> Result<u64> {
    match argument {
        TypeArgument::Literal(Literal::UInt(number)) => Ok(*number),
        TypeArgument::Literal(Literal::Int(_)) => bail!(ArgumentOutOfBound, "A precision or scale cannot be negative"),
        _ => bail!(IllegalTypeOfArgument, "A precision or scale must be an integer"),
    }
}

fn decimal(precision: u64, scale: u64) -> Result<DataType> {
    if !(1..=76).contains(&precision) || scale > precision {
        bail!(ArgumentOutOfBound, "A Decimal's precision goes from 1 to 76, and its scale cannot exceed its precision");
    }
    Ok(DataType::Decimal { precision: precision as u8, scale: scale as u8 })
}

fn zone(arguments: &[TypeArgument]) -> Result<Option<Rc<str>>> {
    match arguments {
        [] => Ok(None),
        [TypeArgument::Literal(Literal::String(name))] => {
            let name = String::from_utf8_lossy(name);
            if name.is_empty() { Ok(None) } else { Zone::named(&name).map(|_| Some(name.into())) }
        }
        _ => bail!(IllegalTypeOfArgument, "A time zone must be one string, such as 'UTC'"),
    }
}

fn low_cardinality(inner: DataType) -> Result<DataType> {
    let is_refused = matches!(
        inner.base(),
        DataType::Decimal { .. } | DataType::DateTime64 { .. } | DataType::Enum(_) | DataType::Tuple(_)
    );
    if is_refused || !inner.base().can_be_inside_nullable() || inner.is_low_cardinality() {
        bail!(IllegalTypeOfArgument, "LowCardinality holds strings, numbers, Date and DateTime, not {inner}");
    }
    Ok(DataType::LowCardinality(Rc::new(inner)))
}

fn tuple(arguments: &[TypeArgument], types: Vec<DataType>) -> Result<DataType> {
    let mut names: Vec<String> = Vec::new();
    for argument in arguments {
        if let TypeArgument::Named(name, _) = argument {
            if names.contains(name) {
                bail!(DuplicateColumn, "Two elements of the tuple are named {name}");
            }
            names.push(name.clone());
        }
    }
    if !names.is_empty() && names.len() != types.len() {
        bail!(BadArguments, "Either all the elements of a tuple have names, or none");
    }
    Ok(DataType::Tuple(Rc::new(TupleType { types, names })))
}

fn variant(mut types: Vec<DataType>) -> Result<DataType> {
    if let Some(refused) = types.iter().find(|inner| inner.is_nullable() || matches!(inner, DataType::Variant(_))) {
        bail!(BadArguments, "{refused} cannot be inside Variant");
    }
    sort_items(&mut types, &|left, right| left.to_string().cmp(&right.to_string()));
    types.dedup();
    if types.len() > 255 {
        bail!(BadArguments, "A Variant holds at most 255 types");
    }
    Ok(DataType::Variant(types.into()))
}

fn enumeration(family: &str, arguments: &[TypeArgument]) -> Result<DataType> {
    let mut members: Vec<(String, i16)> = Vec::new();
    for argument in arguments {
        let (name, number) = match argument {
            TypeArgument::EnumMember(name, number) => (name, *number),
            TypeArgument::Literal(Literal::String(name)) => {
                (name, members.last().map_or(1, |last| i64::from(last.1) + 1))
            }
            _ => bail!(UnexpectedAstStructure, "The members of an Enum are written 'name' = number"),
        };
        let name = String::from_utf8_lossy(name).into_owned();
        let fitting = i16::try_from(number).ok().filter(|&number| family != "Enum8" || i8::try_from(number).is_ok());
        let number = fitting.ok_or_else(|| error!(ArgumentOutOfBound, "{number} does not fit in {family}"))?;
        if members.iter().any(|member| member.0 == name || member.1 == number) {
            bail!(SyntaxError, "The Enum has the name '{name}' or the number {number} twice");
        }
        members.push((name, number));
    }
    if members.is_empty() {
        bail!(EmptyDataPassed, "An Enum needs at least one member");
    }
    sort_items(&mut members, &|left, right| left.1.cmp(&right.1));
    let is_narrow = family != "Enum16" && members.iter().all(|member| i8::try_from(member.1).is_ok());
    Ok(DataType::Enum(Rc::new(EnumType { primitive: if is_narrow { Primitive::I8 } else { Primitive::I16 }, members })))
}
