//! Where a view's columns and its target's engine do not fit, whatever the rows.

use super::reading::is_narrow;
use super::{Rollup, Writer, rule_of};
use crate::check::Cause;
use crate::check::origin::{Measure, Origin, last_name, stem};
use crate::inspect::words;
use crate::sql::ast::Expr;
use crate::sql::{ToSql, quote_identifier};
use crate::storage::{Role, Rule};
use crate::types::{DataType, Field};

pub struct Flaw<'a> {
    pub cause: Cause,
    pub writer: &'a Writer,
    /// The target's.
    pub field: &'a Field,
    pub origin: &'a Origin,
    pub sentence: String,
}

/// Roundings of a time, from the finest. Each follows from those before it, but for months from weeks.
const ROUNDINGS: [&[&str]; 10] = [
    &["toDateTime", "toStartOfSecond"],
    &["toStartOfMinute"],
    &["toStartOfFiveMinutes", "toStartOfFiveMinute"],
    &["toStartOfTenMinutes", "toStartOfFifteenMinutes", "toStartOfInterval", "timeSlot"],
    &["toStartOfHour", "toHour"],
    &["toDate", "toDate32", "toStartOfDay", "toYYYYMMDD", "toDayOfWeek", "toDayOfMonth"],
    &["toStartOfWeek", "toMonday"],
    &["toStartOfMonth", "toYYYYMM", "toMonth"],
    &["toStartOfQuarter", "toQuarter"],
    &["toStartOfYear", "toYear"],
];

impl Rollup {
    pub fn flaws(&self) -> Vec<Flaw<'_>> {
        let mut flaws = Vec::new();
        for (column, field) in self.target.definition.columns.stored().iter().enumerate() {
            for (writer, origin) in self.origins_of(&field.name) {
                // A refresh works on the whole source at once.
                let is_partial = !super::is_refreshed(&writer.view);
                let found = (self.lost_key(writer, column, origin).map(|sentence| (Cause::MissingKey, sentence)))
                    .or_else(|| {
                        Some((Cause::FinishedValues, self.miscombined(writer, column, origin).filter(|_| is_partial)?))
                    })
                    .or_else(|| Some((Cause::NarrowType, self.overflow(writer, column, origin)?)));
                flaws.extend(found.map(|(cause, sentence)| Flaw { cause, writer, field, origin, sentence }));
            }
        }
        flaws
    }

    fn lost_key(&self, writer: &Writer, column: usize, origin: &Origin) -> Option<String> {
        let (layout, fields) = (self.target.layout()?, self.target.definition.columns.stored());
        let role = layout.rule.role(column);
        let sums = matches!(layout.rule, Rule::Summing(_) | Rule::Aggregating(_));
        let other_value = |(_, other): (&Writer, &Origin)| other.0 != origin.0;
        let is_dimension = match origin.measure() {
            Measure::Plain => writer.is_grouped && matches!(role, Role::First | Role::Sum),
            // Such as the name of the source, where each view writes another.
            Measure::Constant => {
                role == Role::First
                    && self.origins_of(&fields[column].name).all(|(_, other)| other.measure() == Measure::Constant)
                    && self.origins_of(&fields[column].name).any(other_value)
            }
            _ => false,
        };
        // A column inside an expression of the key may have been rounded on purpose.
        if !sums || !is_dimension || layout.is_key_column(column) || fields[column].nested_parent().is_some() {
            return None;
        }
        let keyed = (0..fields.len()).filter(|&key| layout.is_key_column(key));
        let keyed =
            Vec::from_iter(keyed.filter_map(|key| Some(&writer.origins[writer.position(&fields[key].name)?].0)));
        if role == Role::First && origin.measure() == Measure::Plain && follows_from(&origin.0, &keyed) {
            return None;
        }
        let (name, target) = (quote_identifier(&fields[column].name), self.name());
        let fate = if role == Role::Sum { "add its values up" } else { "keep only one of its values" };
        Some(format!(
            "{} tells rows apart by {name}, but the sorting key of {target} lacks it, so a merge will join those rows and {fate}.",
            self.name_of(&writer.view.id)
        ))
    }

    fn miscombined(&self, writer: &Writer, column: usize, origin: &Origin) -> Option<String> {
        let (field, rule) = (&self.target.definition.columns.stored()[column], rule_of(&self.target));
        let (name, measure) = (quote_identifier(&field.name), origin.measure());
        let own = match &measure {
            _ if !writer.is_grouped || self.target.layout()?.is_key_column(column) => return None,
            Measure::Constant | Measure::Plain => return None,
            Measure::Additive => "sum",
            Measure::Finished(name) => name,
            Measure::State | Measure::Derived => "",
        };
        let fate = match (rule.role(column), &field.data_type) {
            (Role::Sum, _) if own != "sum" => "add those up".to_owned(),
            (Role::First, _) if !own.starts_with("any") => "keep only the first".to_owned(),
            (Role::Carried, _)
                if matches!(rule, Rule::Replacing { .. }) && (own == "sum" || measure == Measure::State) =>
            {
                "keep only one".to_owned()
            }
            (Role::Aggregate, DataType::SimpleAggregateFunction { function, .. }) => {
                let declared = stem(function);
                let is_scalar = ["sum", "min", "max"].contains(&declared.as_str());
                // The larger of two maximums, as in greatest(max(a), max(b)), may well merge by max.
                let may_fit = measure == Measure::Derived && declared != "sum" && !is_additive_only(origin);
                if declared == own || may_fit || !(is_scalar || own == "sum") {
                    return None;
                }
                format!("combine those with {function}")
            }
            _ => return None,
        };
        let written = words::shorten(&origin.0.to_sql(), 50);
        Some(format!(
            "The column {name} gets {written} of each inserted block, and a merge of {} will {fate}, which does not give {written} of all the rows.",
            self.name()
        ))
    }

    fn overflow(&self, writer: &Writer, column: usize, origin: &Origin) -> Option<String> {
        let field = &self.target.definition.columns.stored()[column];
        let is_total = rule_of(&self.target).role(column) == Role::Sum
            || (writer.is_grouped && origin.measure() == Measure::Additive);
        // Counts and sums of small numbers seldom pass four billion, but sums of 32-bit numbers soon do.
        let is_wide = |argument: &Expr| {
            let columns = &writer.source.as_ref()?.definition.columns;
            Some(!is_narrow(&columns.fields()[columns.position(last_name(argument)?)?].data_type, 32))
        };
        let sums_wide = origin
            .aggregates()
            .iter()
            .any(|call| stem(&call.name) == "sum" && call.arguments.first().and_then(is_wide) == Some(true));
        (is_total && is_narrow(&field.data_type, if sums_wide { 64 } else { 32 })).then(|| overflow_sentence(field))
    }
}

pub fn overflow_sentence(field: &Field) -> String {
    let most: u32 = match field.data_type.base() {
        DataType::Int8 => i8::MAX as u32,
        DataType::UInt8 => u8::MAX.into(),
        DataType::Int16 => i16::MAX as u32,
        DataType::UInt16 => u16::MAX.into(),
        DataType::Int32 => i32::MAX as u32,
        _ => u32::MAX,
    };
    format!(
        "{} holds a total as {}, which wraps around without an error past {}.",
        quote_identifier(&field.name),
        field.data_type.base(),
        words::number(most.into())
    )
}

/// Whether every aggregate in it is a sum or a count.
fn is_additive_only(origin: &Origin) -> bool {
    origin.aggregates().iter().all(|call| matches!(stem(&call.name).as_str(), "sum" | "count"))
}

/// Whether rows that agree in `keys` must agree in `expr`.
fn follows_from(expr: &Expr, keys: &[&Expr]) -> bool {
    fn rounding(expr: &Expr) -> Option<(usize, &Expr)> {
        let call = expr.as_function()?;
        Some((ROUNDINGS.iter().position(|names| names.contains(&call.name.as_str()))?, call.arguments.first()?))
    }
    let is_finer =
        |key: &&Expr| rounding(key).zip(rounding(expr)).is_some_and(|(key, own)| key.1 == own.1 && key.0 <= own.0);
    keys.contains(&expr)
        || keys.iter().any(is_finer)
        || (last_name(expr).is_none() && expr.children().into_iter().all(|child| follows_from(child, keys)))
}
