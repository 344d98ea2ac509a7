//! `SAMPLE` keeps the rows whose sampling key lies in a share of its type's range.

use super::scope::SelectScope;
use super::sources::{Source, Visibility};
use crate::error::{Error, Result};
use crate::expr::{self, Expr, Scope};
use crate::query::steps::Step;
use crate::sql::ast;
use crate::types::{DataType, Field, Value};
use crate::{bail, error};

impl SelectScope<'_> {
    pub(super) fn sample(&mut self, mut step: Step, source: &mut Source, sample: &ast::Sample) -> Result<Step> {
        let mut number =
            |written: &ast::Expr| self.bind(written).map(|bound| bound.as_constant().map_or(0.0, Value::to::<f64>));
        let (share, offset) = (number(&sample.ratio)?, sample.offset.as_ref().map_or(Ok(0.0), number)?);
        let no_key = || error!(SamplingNotSupported, "SAMPLE needs a table with SAMPLE BY");
        let scan = step.own_scan(source.first_column()).ok_or_else(no_key)?;
        let fields = Vec::from_iter(
            scan.table.columns().iter().map(|column| Field::new(&column.name, column.data_type.clone())),
        );
        let key = expr::bind(scan.table.sampling_key().ok_or_else(no_key)?, &fields, self.environment())?;
        let key = key.renumber(&|position| scan.first_column + position);
        let share = if share == 0.0 { 1.0 } else { share };
        if share > 1.0 {
            return Err(Error::unsupported("SAMPLE with a number of rows; give a share, as in SAMPLE 0.1"));
        } else if offset > 1.0 || offset > 0.0 && share == 1.0 {
            bail!(ArgumentOutOfBound, "The OFFSET of a SAMPLE is at most 1, and needs a share below 1");
        }
        let range = 256_f64.powi(key.data_type().primitive().map_or(8, |primitive| primitive.bytes() as i32));
        let mut conditions = Vec::new();
        for (comparison, at) in [("greaterOrEquals", offset), ("less", offset + share)] {
            if at > 0.0 && (at < 1.0 || comparison != "less") {
                conditions.push(self.call(comparison, vec![key.clone(), Expr::number((at * range) as u64)])?);
            }
        }
        scan.prewhere = Expr::all(conditions, self.environment())?;
        let factor = Expr::constant(DataType::Float64, Value::Float(1.0 / share));
        source.columns.push(("_sample_factor".to_owned(), factor));
        source.visibility.push(Visibility::ByName);
        Ok(step)
    }
}
