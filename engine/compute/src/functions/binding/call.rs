//! A call as a function's `bind` sees it, and ways to build one function from others.

use std::rc::Rc;

use super::kernel::Parts;
use super::{Function, Kernel, bind};
use crate::error::{Error, Result};
use crate::functions::{Argument, CastMode, Context, cast, cast_with};
use crate::runtime::Environment;
use crate::types::time::Zone;
use crate::types::{Column, DataType, Value};
use crate::{bail, error};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: &'static str,
    pub arguments: &'a [Argument],
    /// The lambda before the arguments, if there is one.
    pub lambda: Option<&'a LambdaType>,
    pub context: &'a dyn Context,
}

pub struct LambdaType {
    pub parameters: usize,
    pub result: DataType,
}

/// A column with its type.
#[derive(Debug, Clone)]
pub struct Operand {
    pub column: Column,
    pub data_type: DataType,
}

impl Call<'_> {
    #[inline(never)]
    pub fn environment(&self) -> Environment {
        self.context.environment().clone()
    }

    pub fn count(&self) -> usize {
        self.arguments.len()
    }

    pub fn type_of(&self, index: usize) -> &DataType {
        &self.arguments[index].data_type
    }

    #[inline(never)]
    pub fn types(&self) -> Vec<DataType> {
        self.arguments.iter().map(|argument| argument.data_type.clone()).collect()
    }

    /// The value of an argument that is given and constant.
    pub fn constant(&self, index: usize) -> Option<&Value> {
        self.arguments.get(index)?.constant.as_deref()
    }

    pub fn bytes(&self, index: usize) -> Option<&[u8]> {
        self.constant(index)?.as_bytes()
    }

    /// A constant string, or `""`.
    #[inline(never)]
    pub fn text(&self, index: usize) -> String {
        String::from_utf8_lossy(self.bytes(index).unwrap_or_default()).into_owned()
    }

    pub fn integer(&self, index: usize) -> Option<i64> {
        self.constant(index).filter(|value| value.is_number()).map(Value::to)
    }

    /// The zone named by the argument at `index`, or else that of the argument at `time`, if it has one.
    pub fn zone_name(&self, index: usize, time: usize) -> Result<Option<Rc<str>>> {
        let name = self.text(index);
        Zone::named(&name)?;
        let inherited = self.arguments.get(time).and_then(|argument| argument.data_type.zone_name());
        Ok(if name.is_empty() { inherited.cloned() } else { Some(name.into()) })
    }

    /// Like [`Call::zone_name`], falling back on the session's zone.
    #[inline(never)]
    pub fn zone(&self, index: usize, time: usize) -> Result<Zone> {
        Zone::of(&DataType::DateTime(self.zone_name(index, time)?), self.context.environment())
    }

    /// Code 43.
    #[inline(never)]
    pub fn illegal(&self) -> Error {
        let types = Vec::from_iter(self.arguments.iter().map(|argument| argument.data_type.to_string())).join(", ");
        error!(IllegalTypeOfArgument, "The function {} cannot take arguments of types ({types})", self.name)
    }

    pub fn require(&self, is_legal: bool) -> Result<()> {
        if is_legal { Ok(()) } else { Err(self.illegal()) }
    }

    /// Code 42.
    #[inline(never)]
    pub fn require_count(&self, is_right: bool) -> Result<()> {
        if !is_right {
            bail!(NumberOfArgumentsDoesntMatch, "The function {} cannot take {} arguments", self.name, self.count());
        }
        Ok(())
    }

    /// Checks the arguments against a signature, as described at [`super::Definition`].
    pub fn check(&self, signature: &str) -> Result<()> {
        let fewest = signature.split(['|', '*']).next().map_or(0, str::len);
        let most = if signature.ends_with('*') { usize::MAX } else { signature.replace('|', "").len() };
        self.require_count((fewest..=most).contains(&self.count()))?;
        for (index, (argument, letter)) in self.arguments.iter().zip(letters(signature)).enumerate() {
            let base = argument.data_type.base();
            let is_narrow = base.primitive().is_some_and(|primitive| primitive.is_narrow());
            self.require(match letter.to_ascii_lowercase() {
                b'i' => base.is_integer() && is_narrow,
                b'n' => (base.is_integer() || base.is_float()) && is_narrow,
                b'w' => base.is_integer(),
                b's' if letter == b'S' => *base == DataType::String,
                b'r' => base.is_number(),
                b's' | b'e' => base.is_string(),
                b'd' => base.is_date_or_time(),
                b'a' => matches!(base, DataType::Array(_)),
                b'm' => matches!(base, DataType::Map(_)),
                b't' => matches!(base, DataType::Tuple(_)),
                _ => true,
            })?;
            if letter.is_ascii_uppercase() && argument.constant.is_none() {
                bail!(IllegalColumn, "Argument {} of the function {} must be a constant", index + 1, self.name);
            }
        }
        Ok(())
    }

    /// Another function of the arguments at `order`.
    pub fn forward(&self, name: &str, order: &[usize]) -> Result<Kernel> {
        let arguments = Vec::from_iter(order.iter().map(|&index| self.arguments[index].clone()));
        let order = order.to_vec();
        bind(name, &arguments, self.context)?
            .into_kernel(Box::new(move |columns| Ok(order.iter().map(|&index| columns[index].clone()).collect())))
    }

    /// Binds `inner` as if the arguments had the types `targets`, and casts them before each call.
    pub fn after_casts(&self, targets: Vec<DataType>, inner: &dyn Fn(&Call) -> Result<Kernel>) -> Result<Kernel> {
        self.after(cast, targets, inner)
    }

    /// Like [`Self::after_casts`], with casts that wrap as an explicit `CAST` does.
    pub fn after_conversions(&self, targets: Vec<DataType>, inner: &dyn Fn(&Call) -> Result<Kernel>) -> Result<Kernel> {
        self.after(
            |column, from, to, environment| cast_with(CastMode::Wrapping, column, from, to, environment),
            targets,
            inner,
        )
    }

    fn after(&self, cast: Cast, targets: Vec<DataType>, inner: &dyn Fn(&Call) -> Result<Kernel>) -> Result<Kernel> {
        let (sources, environment) = (self.types(), self.environment());
        if sources == targets {
            return inner(self);
        }
        let mut arguments = Vec::new();
        for (operand, target) in self.samples().iter().zip(&targets) {
            arguments.push(operand.cast(target, &environment)?.describe());
        }
        let Parts { result, body, .. } = *inner(&Call { arguments: &arguments, ..*self })?.0;
        Kernel::higher_order(
            result,
            Box::new(move |columns, rows, lambda| {
                let cast = (0..columns.len()).map(|at| cast(&columns[at], &sources[at], &targets[at], &environment));
                body(&cast.collect::<Result<Vec<_>>>()?, rows, lambda)
            }),
        )
    }

    /// A function written in terms of [`apply`]. A trial on no rows finds the result type.
    pub fn composed(&self, body: impl Fn(&[Operand], &Environment) -> Result<Operand> + 'static) -> Result<Kernel> {
        self.boxed_composed(Box::new(body))
    }

    fn boxed_composed(&self, body: Box<Composition>) -> Result<Kernel> {
        let (types, environment) = (self.types(), self.environment());
        Kernel::new(body(&self.samples(), &environment)?.data_type, move |columns, _| {
            let operands = columns.iter().zip(&types).map(|(column, of)| Operand::new(column.clone(), of));
            Ok(body(&Vec::from_iter(operands), &environment)?.column)
        })
    }

    /// The arguments with no rows.
    fn samples(&self) -> Vec<Operand> {
        let sample = |Argument { data_type, constant }: &Argument| match constant {
            Some(value) => Operand::constant(data_type, value, 0),
            None => Operand::new(Column::empty(data_type), data_type),
        };
        self.arguments.iter().map(sample).collect()
    }
}

type Cast = fn(&Column, &DataType, &DataType, &Environment) -> Result<Column>;
type Composition = dyn Fn(&[Operand], &Environment) -> Result<Operand>;

impl Operand {
    pub fn new(column: Column, data_type: &DataType) -> Self {
        Self { column, data_type: data_type.clone() }
    }

    pub fn constant(data_type: &DataType, value: &Value, rows: usize) -> Self {
        Self::new(Column::constant(data_type, value, rows), data_type)
    }

    pub fn cast(&self, to: &DataType, environment: &Environment) -> Result<Self> {
        Ok(Self::new(cast(&self.column, &self.data_type, to, environment)?, to))
    }

    /// The elements of a tuple. Those of a constant are constants.
    pub fn elements(&self) -> Vec<Operand> {
        let element = |(index, data_type): (usize, &DataType)| match &self.column {
            Column::Constant(value, rows) => Self::new(value.elements()[index].repeat(0, *rows), data_type),
            column => Self::new(column.elements()[index].clone(), data_type),
        };
        self.data_type.base().children().iter().enumerate().map(element).collect()
    }

    pub fn tuple(elements: Vec<Operand>, rows: usize) -> Self {
        let (columns, types): (Vec<_>, _) = elements.into_iter().map(|each| (each.column, each.data_type)).unzip();
        Self { column: Column::tuple(columns, rows), data_type: DataType::tuple(types) }
    }

    fn describe(&self) -> Argument {
        let constant = matches!(self.column, Column::Constant(..)).then(|| self.column.value(0));
        Argument { data_type: self.data_type.clone(), constant: constant.map(Rc::new) }
    }
}

/// Binds and calls a function in one step.
pub fn apply(name: &str, operands: &[Operand], environment: &Environment) -> Result<Operand> {
    let function: Function = bind(name, &Vec::from_iter(operands.iter().map(Operand::describe)), environment)?;
    let columns = Vec::from_iter(operands.iter().map(|operand| operand.column.clone()));
    Ok(Operand::new(function.call(&columns, columns.first().map_or(0, Column::len))?, &function.result_type))
}

/// The letter of each argument in turn.
pub(super) fn letters(signature: &str) -> impl Iterator<Item = u8> {
    let mut letters = signature.bytes().filter(u8::is_ascii_alphabetic);
    letters.clone().chain(std::iter::repeat(letters.next_back().unwrap_or(b'x')))
}
