//! Restates a comparison of a year, month or day number as one of the date itself, as ClickHouse does before it asks
//! an index. `toYYYYMM(t) > 202401` can then use a key such as `toDate(t)`.

use crate::expr::Expr;
use crate::runtime::Environment;
use crate::types::time::Civil;
use crate::types::{DataType, Value};

pub fn of_comparison(expr: &Expr, environment: &Environment) -> Option<Expr> {
    let (name, subject, constant) = super::atom::with_constant_last(expr.as_call()?)?;
    let extraction = subject.as_call()?;
    let ([date], Value::UInt(number)) = (&extraction.arguments[..], constant.as_constant()?) else { return None };
    let number = i64::try_from(*number).ok().filter(|_| date.as_input().is_some())?;
    let (year, month, day) = match extraction.name {
        "toYear" => (number, 1, 1),
        "toYYYYMM" => (number / 100, number % 100, 1),
        "toYYYYMMDD" => (number / 10_000, number / 100 % 100, number % 100),
        _ => return None,
    };
    let last_year = match date.data_type() {
        DataType::Date => 2148,
        DataType::DateTime(_) => 2105,
        DataType::Date32 | DataType::DateTime64 { .. } => 2298,
        _ => return None,
    };
    let months =
        Some(year).filter(|year| (1970..=last_year).contains(year) && (1..=12).contains(&month))? * 12 + month - 1;
    let first = Some(Civil::from_months(months)).filter(|first| (1..=first.days_in_month()).contains(&day))?;
    let start = Some(first.days() + day - 1).filter(|&start| start > 0)?;
    let end = match extraction.name {
        "toYear" => Civil::from_months(months + 12).days(),
        "toYYYYMM" => start + first.days_in_month(),
        _ => start + 1,
    };
    let compare = |name: &str, day: i64| {
        let Civil { year, month, day } = Civil::from_days(day);
        Expr::call(name, vec![date.clone(), Expr::text(format!("{year}-{month:02}-{day:02}"))], environment).ok()
    };
    let (before, from) = (|day| compare("less", day), |day| compare("greaterOrEquals", day));
    match name {
        "less" => before(start),
        "lessOrEquals" => before(end),
        "greater" => from(end),
        "greaterOrEquals" => from(start),
        "equals" => Expr::call("and", vec![from(start)?, before(end)?], environment).ok(),
        "notEquals" => Expr::call("or", vec![before(start)?, from(end)?], environment).ok(),
        _ => None,
    }
}
