//! A function of a Variant runs once for each of its types.

use super::{Call, Kernel, bind};
use crate::error::{Code, Error, Result};
use crate::functions::cast::per_member;
use crate::functions::{Argument, cast};
use crate::types::{Column, DataType, variant_of};

pub(super) fn for_each_member(call: &Call, index: usize) -> Result<Kernel> {
    if ["Hash", "MD5", "Fingerprint"].iter().any(|word| call.name.contains(word)) {
        // These look at the Variant as a whole.
        return Err(Error::unsupported("hashing a Variant"));
    }
    let mut functions = Vec::new();
    for member in call.type_of(index).plain().children() {
        let mut arguments = call.arguments.to_vec();
        arguments[index] = Argument::column(member.plain().clone());
        match bind(call.name, &arguments, call.context) {
            // A type that does not suit the function is an error only once a row has it.
            Err(error)
                if !matches!(error.code(), Code::IllegalTypeOfArgument | Code::TypeMismatch | Code::NoCommonType) =>
            {
                return Err(error);
            }
            function => functions.push(function),
        }
    }
    let results = Vec::from_iter(functions.iter().flatten().map(|function| function.result_type.plain().clone()));
    let first = results.first().ok_or_else(|| call.illegal())?;
    let is_uniform = results.iter().all(|result| result.base() == first.base());
    let result: DataType = if is_uniform { first.nullable() } else { variant_of(&results) };
    let environment = call.environment();
    Kernel::new(result.clone(), move |columns, _| {
        per_member(&columns[index], &result, &|member, values, rows| {
            let function = functions[member].clone()?;
            let mut arguments = Vec::from_iter(columns.iter().map(|column| column.take(rows)));
            arguments[index] = Column::clone(values);
            cast(&function.call(&arguments, rows.len())?, &function.result_type, &result, &environment)
        })
    })
}
