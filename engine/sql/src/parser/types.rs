//! Types.

use super::Parser;
use crate::ast::*;
use crate::error::Result;
use crate::script::is_one_of;

/// The first words of standard SQL's type names, with the words that may follow.
const LONG_NAMES: [(&str, &str); 3] = [
    ("DOUBLE", "PRECISION"),
    ("NATIONAL CHAR CHARACTER NCHAR BINARY", "CHAR CHARACTER VARYING LARGE OBJECT"),
    (INTEGERS, "SIGNED UNSIGNED"),
];
const INTEGERS: &str = "INT INTEGER TINYINT SMALLINT MEDIUMINT BIGINT INT1";

impl Parser<'_> {
    pub(super) fn data_type(&mut self) -> Result<TypeExpr> {
        let start = self.span(0);
        if !self.is_name(0) {
            return Err(self.expected("a type"));
        }
        let mut name = self.name()?;
        let is_state = name.ends_with("AggregateFunction");
        if is_one_of(&name, INTEGERS) && self.is("(") {
            // MySQL's display width means nothing.
            self.bracketed(Self::whole_number)?;
        }
        if let Some((_, followers)) = LONG_NAMES.iter().find(|(first, _)| is_one_of(&name, first)) {
            while self.is_any(0, followers) {
                name = format!("{name} {}", self.name()?).to_ascii_uppercase();
            }
        }
        if is_one_of(&name, "JSON Dynamic") && self.is("(") {
            return Err(self.unsupported(&format!("the type {name}")));
        }
        let mut arguments = Vec::new();
        if self.eat("(") {
            let mut wants_function = is_state;
            while !self.is(")") {
                let argument = match wants_function && self.is_name(0) {
                    true => self.aggregate_in_type()?,
                    false => self.nested(2, Self::type_argument)?,
                };
                wants_function &= matches!(argument, TypeArgument::Literal(_));
                arguments.push(argument);
                if !self.eat(",") {
                    break;
                }
            }
            self.close_list(")")?;
        }
        Ok(TypeExpr { name, arguments, span: self.since(start) })
    }

    fn aggregate_in_type(&mut self) -> Result<TypeArgument> {
        let name = self.name()?;
        let parameters = if self.is("(") { self.bracketed(Self::expr)? } else { Vec::new() };
        Ok(TypeArgument::Aggregate { name, parameters })
    }

    fn type_argument(&mut self) -> Result<TypeArgument> {
        let continues_type = |&(first, followers): &(&str, &str)| self.is_any(0, first) && self.is_any(1, followers);
        if self.is_name(0) && self.is_name(1) && !LONG_NAMES.iter().any(continues_type) {
            return Ok(TypeArgument::Named(self.name()?, self.data_type()?));
        }
        match self.literal()? {
            Some(Literal::String(name)) if self.eat("=") => {
                let fault = self.expected("a whole number");
                let number = match self.literal()? {
                    Some(Literal::Int(number)) => Some(number),
                    Some(Literal::UInt(number)) => number.try_into().ok(),
                    _ => None,
                };
                Ok(TypeArgument::EnumMember(name, number.ok_or(fault)?))
            }
            Some(literal) => Ok(TypeArgument::Literal(literal)),
            None => Ok(TypeArgument::Type(self.data_type()?)),
        }
    }
}
