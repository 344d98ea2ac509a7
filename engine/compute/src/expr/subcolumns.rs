//! Dotted names: the columns of a `Nested`, the elements of a tuple, `m.keys`, `a.size0` and `n.null`.

use super::binder::named_tuple;
use super::{Expr, ExprKind};
use crate::error::Result;
use crate::runtime::Environment;
use crate::types::DataType;

/// The column that `parts` names, a subcolumn of one, or all the columns of a `Nested` zipped together.
pub fn find_column<Name: AsRef<str>>(
    columns: &[(Name, Expr)],
    parts: &[String],
    environment: &Environment,
) -> Result<Option<Expr>> {
    for length in (1..=parts.len()).rev() {
        let name = parts[..length].join(".");
        if let Some((_, whole)) = columns.iter().find(|column| column.0.as_ref() == name)
            && let Some(found) = subcolumn(whole.clone(), &parts[length..], environment)?
        {
            return Ok(Some(found));
        }
    }
    if let [only] = parts
        && only.contains('.')
    {
        return find_column(columns, &Vec::from_iter(only.split('.').map(str::to_owned)), environment);
    }
    let prefix = parts.join(".") + ".";
    let members = columns.iter().filter_map(|(name, expr)| Some((name.as_ref().strip_prefix(&prefix)?, expr)));
    let (names, members): (Vec<String>, Vec<Expr>) =
        members.map(|(name, expr)| (name.to_owned(), expr.clone())).unzip();
    let element = |member: &Expr| match member.data_type() {
        DataType::Array(element) => Some(DataType::clone(element)),
        _ => None,
    };
    let Some(types) = members.iter().map(element).collect::<Option<Vec<_>>>().filter(|types| !types.is_empty()) else {
        return Ok(None);
    };
    Expr::call("arrayZip", members, environment)?
        .cast(&DataType::array(named_tuple(names, types)), environment)
        .map(Some)
}

pub fn subcolumn(whole: Expr, path: &[String], environment: &Environment) -> Result<Option<Expr>> {
    let [name, rest @ ..] = path else { return Ok(Some(whole)) };
    let call = |function| Expr::call(function, vec![whole.clone()], environment);
    let is_null_flag = name == "null" && whole.data_type().is_nullable();
    let part = match (whole.data_type().base(), &**name) {
        _ if is_null_flag => call("isNull")?,
        (DataType::Tuple(tuple), _) => {
            let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|_| tuple.names.is_empty());
            let position = tuple.names.iter().position(|element| element == name).or_else(by_number);
            let Some(position) = position.filter(|&position| position < tuple.types.len()) else { return Ok(None) };
            Expr::call("tupleElement", vec![whole.clone(), Expr::number(position as u64 + 1)], environment)?
        }
        (DataType::Variant(members), _) if members.iter().any(|member| member.to_string() == *name) => {
            Expr::call("variantElement", vec![whole.clone(), Expr::text(name)], environment)?
        }
        (DataType::Map(entry), "keys") => {
            call("mapKeys")?.cast(&DataType::array(entry.children()[0].clone()), environment)?
        }
        (DataType::Map(entry), "values") => {
            call("mapValues")?.cast(&DataType::array(entry.children()[1].clone()), environment)?
        }
        (DataType::Array(_) | DataType::Map(_), "size0") | (DataType::String, "size") => call("length")?,
        (DataType::Map(entry), _) if name.starts_with("key_") => {
            let key = Expr::text(&name["key_".len()..]).cast(&entry.children()[0], environment)?;
            Expr::call("arrayElement", vec![whole.clone(), key], environment)?
        }
        (DataType::Array(element), _) => {
            let parameter = Expr::new(ExprKind::Parameter(0), DataType::clone(element));
            let Some(body) = subcolumn(parameter, path, environment)? else { return Ok(None) };
            let data_type = body.data_type().clone();
            let lambda = Expr::new(ExprKind::Lambda { first_parameter: 0, parameters: 1, body }, data_type);
            return Expr::call("arrayMap", vec![lambda, whole], environment).map(Some);
        }
        _ => return Ok(None),
    };
    subcolumn(part, rest, environment)
}
