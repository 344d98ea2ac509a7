//! Window functions and their frames.

use super::order::order_key;
use super::scope::SelectScope;
use crate::error::{Error, Result};
use crate::expr::{Expr, Scope};
use crate::query::steps::{Frame, Window, WindowCall, WindowFunction};
use crate::sql::ast::{self, FrameBound, FrameUnits};
use crate::types::{DataType, Value, supertype};
use crate::{aggregates, bail, error};

const NAMES: &str = "row_number rank dense_rank denserank percent_rank percentrank cume_dist ntile lag lead laginframe leadinframe nth_value";

pub fn is_window_function(name: &str) -> bool {
    NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

impl SelectScope<'_> {
    pub fn window_call(&mut self, call: &ast::Function) -> Result<Expr> {
        if call.name == "nonNegativeDerivative" {
            return self.non_negative_derivative(call);
        }
        let written = self.full_window(call.window.as_deref().unwrap_or(&ast::Window::default()), 0)?;
        let partition_by = self.expand_lists(&written.partition_by)?;
        let mut window =
            Window { partition_by: self.bind_each(&partition_by)?, order_by: Vec::new(), calls: Vec::new() };
        for item in &written.order_by {
            window.order_by.push(order_key(self.bind(&item.expr)?, item)?);
        }
        let mut frame = self.frame(written.frame.as_ref(), &window)?;
        let (function, arguments, data_type) = self.window_function(call)?;
        if matches!(&*call.name.to_ascii_lowercase(), "lag" | "lead") {
            if written.frame.is_some() {
                bail!(BadArguments, "{0} takes no frame; {0}InFrame does", call.name);
            }
            frame.end = None;
        }
        if matches!(function, WindowFunction::Tile(_)) && window.order_by.is_empty() {
            bail!(BadArguments, "The window of ntile needs an ORDER BY");
        }
        let needs_whole_partition = matches!(
            function,
            WindowFunction::Tile(_) | WindowFunction::PercentRank | WindowFunction::CumulativeDistribution
        );
        if needs_whole_partition && written.frame.is_some() && (frame.start.is_some() || frame.end.is_some()) {
            bail!(BadArguments, "The frame of {} must be the whole partition", call.name);
        }
        for expr in window.partition_by.iter().chain(window.order_by.iter().map(|key| &key.expr)).chain(&arguments) {
            self.forbid_windows(expr, "another window function")?;
        }
        let is_same = |other: &Window| other.partition_by == window.partition_by && other.order_by == window.order_by;
        let position = self.windows.iter().position(is_same).unwrap_or(self.windows.len());
        if position == self.windows.len() {
            self.planner.count_table()?;
            self.windows.push(window);
        }
        let calls = &mut self.windows[position].calls;
        let is_same = |other: &&WindowCall| {
            (&other.function, &other.arguments, &other.frame, other.column.data_type())
                == (&function, &arguments, &frame, &data_type)
        };
        if let Some(earlier) = calls.iter().find(is_same) {
            return Ok(earlier.column.clone());
        }
        let column = self.planner.new_column(&data_type);
        calls.push(WindowCall { column: column.clone(), function, arguments, frame });
        Ok(column)
    }

    /// The rise of a value since the row before, per second or per given interval, and 0 for a fall.
    fn non_negative_derivative(&mut self, call: &ast::Function) -> Result<Expr> {
        let ([value, time], [] | [_]) = call.arguments.split_at(call.arguments.len().min(2)) else {
            bail!(BadArguments, "nonNegativeDerivative takes a value, a time and perhaps an interval");
        };
        let mut window = self.full_window(call.window.as_deref().unwrap_or(&ast::Window::default()), 0)?;
        window.frame = None;
        let mut change = |written: &ast::Expr| {
            let own = ast::Expr::call("toFloat64", vec![written.clone()]);
            let arguments = vec![own.clone(), ast::Expr::literal(ast::Literal::UInt(1)), own.clone()];
            let before = ast::Function {
                name: "lag".into(),
                arguments,
                window: Some(Box::new(window.clone())),
                ..Default::default()
            };
            self.bind(&ast::Expr::call("minus", vec![own, before.into()]))
        };
        let (rise, elapsed) = (change(value)?, change(time)?);
        let mut rate = self.call("divide", vec![rise, elapsed.clone()])?;
        if let Some(interval) = call.arguments.get(2) {
            let start = Expr::constant(DataType::DateTime64 { scale: 9, zone: Some("UTC".into()) }, Value::Int(0));
            let interval = self.bind(interval)?;
            let seconds = self.cast(&self.call("plus", vec![start, interval])?, &DataType::Float64)?;
            rate = self.call("multiply", vec![rate, seconds])?;
        }
        let is_positive = |number: Expr| self.call("greater", vec![number, Expr::flag(false)]);
        let has_risen = self.call("and", vec![is_positive(elapsed)?, is_positive(rate.clone())?])?;
        self.call("if", vec![has_risen, rate, Expr::flag(false)])
    }

    /// `window` with what it takes from the named window that it builds on.
    fn full_window(&self, window: &ast::Window, depth: usize) -> Result<ast::Window> {
        let Some(name) = &window.base else { return Ok(window.clone()) };
        if self.select.windows.iter().filter(|named| named.0 == *name).count() > 1 {
            bail!(BadArguments, "Two windows are named {name}");
        }
        let base = self
            .select
            .windows
            .iter()
            .find(|named| named.0 == *name)
            .filter(|_| depth < self.select.windows.len().min(100));
        let mut full = self
            .full_window(&base.ok_or_else(|| error!(BadArguments, "There is no window named {name}"))?.1, depth + 1)?;
        let is_bare = window.order_by.is_empty() && window.frame.is_none();
        let overrides_order = !window.order_by.is_empty() && !full.order_by.is_empty();
        if !window.partition_by.is_empty() || overrides_order || full.frame.is_some() && !is_bare {
            bail!(BadArguments, "A window can add to {name}, but not change it");
        }
        full.order_by.extend_from_slice(&window.order_by);
        full.frame = full.frame.or_else(|| window.frame.clone());
        Ok(full)
    }

    fn window_function(&mut self, call: &ast::Function) -> Result<(WindowFunction, Vec<Expr>, DataType)> {
        if !is_window_function(&call.name) {
            if !aggregates::is_aggregate(&call.name) {
                bail!(UnknownAggregateFunction, "{} is neither an aggregate nor a window function", call.name);
            }
            let (function, arguments) = self.bind_aggregate(call)?;
            return Ok((WindowFunction::Aggregate(function.clone()), arguments, function.result_type()));
        }
        let mut arguments = self.bind_each(&call.arguments)?;
        let name = call.name.to_ascii_lowercase().replace('_', "");
        let (function, data_type) = match (&*name, &arguments[..]) {
            ("rownumber", _) => (WindowFunction::RowNumber, DataType::UInt64),
            ("rank", _) => (WindowFunction::Rank, DataType::UInt64),
            ("denserank", _) => (WindowFunction::DenseRank, DataType::UInt64),
            ("percentrank", _) => (WindowFunction::PercentRank, DataType::Float64),
            ("cumedist", _) => (WindowFunction::CumulativeDistribution, DataType::Float64),
            ("ntile", [tiles]) => match tiles.as_constant() {
                Some(Value::UInt(tiles @ 1..)) => (WindowFunction::Tile(*tiles), DataType::UInt64),
                _ => bail!(BadArguments, "ntile takes a constant integer above 0"),
            },
            ("nthvalue", [value, _]) => (WindowFunction::NthValue, without_dictionary(value)),
            ("lag" | "lead" | "laginframe" | "leadinframe", [value, rest @ ..]) if rest.len() <= 2 => {
                let types = Vec::from_iter([value].into_iter().chain(rest.get(1)).map(without_dictionary));
                (
                    WindowFunction::Neighbour { looks_ahead: name.starts_with("lead") },
                    if types.len() == 1 { types[0].clone() } else { supertype(&types)? },
                )
            }
            _ => bail!(BadArguments, "{} cannot take {} arguments", call.name, arguments.len()),
        };
        if !matches!(function, WindowFunction::NthValue | WindowFunction::Neighbour { .. }) {
            return Ok((function, Vec::new(), data_type));
        }
        if arguments.len() == 1 {
            arguments.push(Expr::number(1));
        }
        if !arguments[1].data_type().is_integer() {
            bail!(BadArguments, "The offset of {} must be an integer", call.name);
        }
        for argument in arguments.iter_mut().step_by(2) {
            *argument = argument.cast(&data_type, self.environment())?;
        }
        if let (DataType::Enum(_), 2) = (data_type.plain(), arguments.len()) {
            // Outside the frame ClickHouse gives the number 0, whether or not the Enum has a name for it.
            arguments.push(Expr::constant(data_type.clone(), Value::Int(0)));
        }
        Ok((function, arguments, data_type))
    }

    fn frame(&mut self, written: Option<&ast::Frame>, window: &Window) -> Result<Frame> {
        let Some(ast::Frame { units, start, end }) = written else {
            return Ok(Frame { units: FrameUnits::Range, start: None, end: Some(Value::Int(0)) });
        };
        let frame = Frame {
            units: *units,
            start: self.distance(start, *units, window)?,
            end: self.distance(end, *units, window)?,
        };
        let is_backwards = frame.start.as_ref().zip(frame.end.as_ref()).is_some_and(|(start, end)| start > end);
        if is_backwards || *start == FrameBound::UnboundedFollowing || *end == FrameBound::UnboundedPreceding {
            bail!(BadArguments, "The frame ends before it starts");
        }
        Ok(frame)
    }

    fn distance(&mut self, bound: &FrameBound, units: FrameUnits, window: &Window) -> Result<Option<Value>> {
        let (offset, sign) = match bound {
            FrameBound::UnboundedPreceding | FrameBound::UnboundedFollowing => return Ok(None),
            FrameBound::CurrentRow => return Ok(Some(Value::Int(0))),
            FrameBound::Preceding(offset) => (self.bind(offset)?, -1),
            FrameBound::Following(offset) => (self.bind(offset)?, 1),
        };
        let mut takes_floats = false;
        if units == FrameUnits::Range {
            let [key] = &window.order_by[..] else {
                bail!(BadArguments, "A RANGE with an offset needs exactly one ORDER BY key")
            };
            let key = key.expr.data_type().base();
            if !key.is_integer()
                && !key.is_float()
                && !matches!(key, DataType::Date | DataType::Date32 | DataType::DateTime(_))
            {
                return Err(Error::unsupported(format_args!("a RANGE with an offset over {key}")));
            }
            takes_floats = key.is_float();
        }
        match offset.as_constant().filter(|_| offset.data_type().is_number()) {
            Some(Value::UInt(distance @ ..0x7FFF_FFFF)) => Ok(Some(Value::Int(*distance as i64 * sign))),
            Some(Value::Int(distance @ 0..0x7FFF_FFFF)) => Ok(Some(Value::Int(distance * sign))),
            Some(Value::Float(distance @ 0.0..)) if takes_floats => Ok(Some(Value::Float(distance * sign as f64))),
            _ => bail!(BadArguments, "The offset of a frame must be a constant integer from 0 to 2147483646"),
        }
    }
}

fn without_dictionary(value: &Expr) -> DataType {
    let data_type = value.data_type();
    if data_type.is_low_cardinality() { data_type.plain() } else { data_type }.clone()
}
