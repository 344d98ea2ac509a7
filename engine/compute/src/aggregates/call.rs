//! A request for an aggregate, the checks that most aggregates make of it, and the bound aggregate that results.

use std::rc::Rc;

use super::aggregate::{Aggregate, StateColumn};
use crate::error::{Error, Result};
use crate::runtime::Environment;
use crate::types::{AggregateFunction, DataType, Parameter, Signature, States};
use crate::{bail, error};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: &'a str,
    pub parameters: &'a [Parameter],
    pub arguments: &'a [DataType],
    /// The version of the bytes, where a type names one.
    pub version: Option<u64>,
    pub environment: &'a Environment,
}

#[derive(Debug, Clone)]
pub struct Bound {
    pub signature: Signature,
    pub result_type: DataType,
    /// See [`AggregateFunction::state_layout`].
    pub layout: String,
    pub version: u64,
    pub about: String,
    pub nulls: Nulls,
    /// For -Merge, the aggregate whose states it merges.
    pub merges: Option<Rc<Bound>>,
    /// What a CAST means by this aggregate's type, where that is an older version than a column gets.
    pub cast_target: Option<Rc<Bound>>,
    /// A column of no rows, from which all others are made.
    pub empty: Rc<dyn States>,
}

/// How an aggregate takes nullable arguments.
#[derive(Debug, Clone)]
pub enum Nulls {
    /// Rows with a NULL are skipped, and a flag in the state says whether any other was seen.
    Flagged,
    /// Rows with a NULL are skipped, and the state stays as it is.
    Skipped,
    /// As `Flagged`, but the last argument is a condition on the rows that go to this aggregate.
    Conditional(Rc<Bound>),
}

impl Call<'_> {
    pub fn bound<A: Aggregate>(&self, aggregate: A, result_type: DataType) -> Result<Bound> {
        Ok(self.with_states(Rc::new(StateColumn::new(aggregate, result_type.clone())), result_type))
    }

    pub fn with_states(&self, empty: Rc<dyn States>, result_type: DataType) -> Bound {
        let signature = self.signature();
        Bound {
            layout: layout_of(&signature.spelled(), self.arguments),
            signature,
            result_type,
            version: 0,
            about: String::new(),
            nulls: Nulls::Flagged,
            merges: None,
            cast_target: None,
            empty,
        }
    }

    pub fn signature(&self) -> Signature {
        Signature { name: self.name.into(), parameters: self.parameters.into(), arguments: self.arguments.into() }
    }

    /// The types of exactly `N` arguments.
    pub fn exactly<const N: usize>(&self) -> Result<&[DataType; N]> {
        self.arguments.try_into().map_err(|_| self.wrong_count(&N.to_string()))
    }

    /// The only argument of an aggregate that takes no parameters.
    pub fn unary(&self) -> Result<&DataType> {
        self.no_parameters()?;
        Ok(&self.exactly::<1>()?[0])
    }

    pub fn no_parameters(&self) -> Result<()> {
        if !self.parameters.is_empty() {
            bail!(AggregateFunctionDoesntAllowParameters, "The aggregate {} takes no parameters", self.name);
        }
        Ok(())
    }

    pub fn at_most_parameters(&self, most: usize) -> Result<()> {
        if self.parameters.len() > most {
            bail!(NumberOfArgumentsDoesntMatch, "The aggregate {} takes at most {most} parameters", self.name);
        }
        Ok(())
    }

    /// A parameter that counts something, if it is given.
    pub fn positive_parameter(&self, index: usize) -> Result<Option<u64>> {
        let Some(parameter) = self.parameters.get(index) else { return Ok(None) };
        match parameter.value.as_integer().and_then(|number| u64::try_from(number).ok()) {
            Some(number @ 1..) if parameter.data_type.is_integer() => Ok(Some(number)),
            _ => bail!(BadArguments, "Parameter {} of {} must be a positive whole number", index + 1, self.name),
        }
    }

    /// Any number as a parameter, if it is given.
    pub fn number_parameter(&self, index: usize) -> Result<Option<f64>> {
        match self.parameters.get(index) {
            None => Ok(None),
            Some(Parameter { value, data_type }) if value.is_number() => {
                Ok(Some(value.to::<f64>() / super::support::numbers::divisor(data_type.base())))
            }
            Some(_) => bail!(CannotConvertType, "Parameter {} of {} must be a number", index + 1, self.name),
        }
    }

    pub fn require(&self, argument: &DataType, is_fit: bool, wanted: &str) -> Result<()> {
        if is_fit { Ok(()) } else { Err(self.illegal(argument, wanted)) }
    }

    pub fn illegal(&self, argument: &DataType, wanted: &str) -> Error {
        error!(IllegalTypeOfArgument, "The aggregate {} cannot take {argument}: it needs {wanted}", self.name)
    }

    pub fn wrong_count(&self, wanted: &str) -> Error {
        let (name, given) = (self.name, self.arguments.len());
        error!(NumberOfArgumentsDoesntMatch, "Wrong number of arguments for {name}: it takes {wanted}, and got {given}")
    }
}

impl AggregateFunction for Bound {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn state_type_name(&self) -> String {
        let version = if self.version > 0 { format!("{}, ", self.version) } else { String::new() };
        let arguments = String::from_iter(self.signature.arguments.iter().map(|argument| format!(", {argument}")));
        format!("AggregateFunction({version}{}{arguments})", self.signature.spelled())
    }

    fn state_layout(&self) -> String {
        self.layout.clone()
    }

    fn result_type(&self) -> DataType {
        self.result_type.clone()
    }

    fn cast_target(&self) -> Option<Rc<dyn AggregateFunction>> {
        self.cast_target.clone().map(|bound| bound as _)
    }

    fn about(&self) -> String {
        self.about.clone()
    }

    fn states(&self, count: usize) -> Box<dyn States> {
        let mut states = self.empty.take(&[]);
        states.resize(count);
        states
    }
}

pub fn layout_of(name: &str, arguments: &[DataType]) -> String {
    format!("{name}({})", Vec::from_iter(arguments.iter().map(type_layout)).join(","))
}

/// Leaves out what ClickHouse overlooks when it compares types, such as time zones.
pub fn type_layout(data_type: &DataType) -> String {
    match data_type.plain() {
        DataType::Bool => "UInt8".into(),
        DataType::DateTime(_) => "DateTime".into(),
        DataType::DateTime64 { scale, .. } => format!("DateTime64({scale})"),
        DataType::Decimal { scale, .. } => format!("Decimal({:?},{scale})", data_type.primitive()),
        DataType::AggregateFunction(function) => function.state_layout(),
        DataType::Nullable(_) => layout_of("Nullable", data_type.plain().children()),
        DataType::Array(_) => layout_of("Array", data_type.plain().children()),
        DataType::Map(_) => layout_of("Map", data_type.plain().children()),
        DataType::Tuple(tuple) => layout_of("Tuple", &tuple.types),
        other => other.to_string(),
    }
}
