//! Suffixes that turn any aggregate into another.

mod adapted;
mod distinct;
mod flagged;
mod keyed;
mod keyed_states;
pub mod nullable;

use super::bind::{resolve, resolve_for_states};
use super::call::{Bound, Call};
use super::registry::Listing;
use crate::bail;
use crate::error::{Error, Result};
use crate::types::{DataType, Parameter, States};

pub struct Combinator {
    pub suffix: &'static str,
    bind: fn(&Combination) -> Result<Bound>,
    about: &'static str,
}

/// A call, with its name cut before the last suffix.
pub struct Combination<'a> {
    pub call: Call<'a>,
    pub nested_name: &'a str,
    suffix: &'static str,
}

const fn combinator(suffix: &'static str, bind: fn(&Combination) -> Result<Bound>, about: &'static str) -> Combinator {
    Combinator { suffix, bind, about }
}

/// SimpleState comes before State, which is its ending.
static COMBINATORS: &[Combinator] = &[
    combinator("SimpleState", adapted::simple_state, "Returns the result, typed for a SimpleAggregateFunction column."),
    combinator("State", adapted::state, "Returns the state itself, to be stored and merged later."),
    combinator("Merge", adapted::merge, "Merges states, and returns the result."),
    combinator("If", adapted::condition, "Takes only the rows where one more argument is true."),
    combinator("Array", adapted::array, "Takes every element of arrays."),
    combinator("OrNull", flagged::or_null, "Returns NULL if there was no row."),
    combinator("OrDefault", flagged::or_default, "Returns the result type's default if there was no row."),
    combinator("Distinct", distinct::bind, "Takes each distinct value once."),
    combinator("ForEach", keyed::for_each, "Aggregates arrays position by position."),
    combinator("Map", keyed::map, "Aggregates maps key by key."),
    combinator("Resample", keyed::resample, "Aggregates each interval of one more argument by itself."),
    combinator("ArgMin", keyed::arg_min, "Takes only the rows where one more argument is least."),
    combinator("ArgMax", keyed::arg_max, "Takes only the rows where one more argument is greatest."),
];

const MISSING: Combinator = combinator("Tuple", |_| Err(Error::unsupported("the combinator -Tuple")), "");

pub fn combinators() -> Vec<Listing> {
    let listing = |each: &Combinator| Listing { name: each.suffix, aliases: Vec::new(), about: each.about };
    COMBINATORS.iter().map(listing).collect()
}

pub fn strip(name: &str) -> Option<(&str, &'static Combinator)> {
    COMBINATORS.iter().chain([&MISSING]).find_map(|each| Some((name.strip_suffix(each.suffix)?, each)))
}

impl Combinator {
    pub fn apply(&self, nested_name: &str, call: Call) -> Result<Bound> {
        if nested_name.ends_with(self.suffix) && !matches!(self.suffix, "Array" | "OrNull" | "OrDefault") {
            bail!(IllegalAggregation, "The combinator -{} cannot be applied twice in a row", self.suffix);
        }
        (self.bind)(&Combination { call, nested_name, suffix: self.suffix })
    }
}

impl Combination<'_> {
    fn nested(&self, arguments: &[DataType]) -> Result<Bound> {
        self.nested_with(self.call.parameters, arguments)
    }

    fn nested_with(&self, parameters: &[Parameter], arguments: &[DataType]) -> Result<Bound> {
        resolve_for_states(Call { name: self.nested_name, parameters, arguments, ..self.call })
    }

    fn resolve_instead(&self, name: &str) -> Result<Bound> {
        resolve(Call { name, ..self.call })
    }

    /// The last argument, which belongs to the combinator, and those before it.
    fn split_last(&self) -> Result<(&DataType, &[DataType])> {
        self.call.arguments.split_last().ok_or_else(|| self.call.wrong_count("at least 1"))
    }

    /// For a combinator that leaves the bytes of `nested` as they are.
    fn same_states(&self, nested: &Bound, empty: impl States, result_type: DataType) -> Bound {
        Bound { layout: nested.layout.clone(), ..self.new_states(nested, empty, result_type, "") }
    }

    fn new_states(&self, nested: &Bound, empty: impl States, result_type: DataType, about: &str) -> Bound {
        let name = format!("{}{}", nested.signature.name, self.suffix);
        let bound = Call { name: &name, ..self.call }.with_states(std::rc::Rc::new(empty), result_type);
        let about = format!("{} {about}", nested.about).trim_end().into();
        Bound { version: nested.version, about, ..bound }
    }

    /// The element types of arguments that must all be arrays.
    fn element_types(&self) -> Result<Vec<DataType>> {
        if self.call.arguments.is_empty() {
            bail!(TooFewArgumentsForFunction, "The aggregate {} needs at least one array", self.call.name);
        }
        let element = |argument: &DataType| match argument.plain() {
            DataType::Array(element) => Ok(DataType::clone(element)),
            _ => Err(self.call.illegal(argument, "an array")),
        };
        self.call.arguments.iter().map(element).collect()
    }
}
