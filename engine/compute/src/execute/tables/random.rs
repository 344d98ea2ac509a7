//! `generateRandom`: endless rows of random values. They follow ClickHouse's ranges, but not its generator.

use std::rc::Rc;

use super::{report_read, structure};
use crate::bail;
use crate::error::{Error, Result};
use crate::execute::block_rows;
use crate::execute::{Blocks, ScanRequest, Table, TableColumn};
use crate::expr::Expr;
use crate::runtime::{Environment, Random, memory};
use crate::types::{Block, Column, ColumnBuilder, DataType, I256, StringBuilder, Value};

/// Small, because a `LIMIT` nearly always follows.
const BLOCK_ROWS: usize = 8192;

struct RandomTable {
    columns: Vec<TableColumn>,
    seed: u64,
    longest_string: u64,
    longest_array: u64,
}

/// `generateRandom(structure[, seed[, longest string[, longest array]]])`.
pub fn generate_random(arguments: &[Expr], environment: &Environment) -> Result<Rc<dyn Table>> {
    let Some(columns) = arguments.first().filter(|first| first.data_type().is_string()) else {
        return Err(Error::unsupported("generateRandom without a structure"));
    };
    let option = |position: usize| match arguments.get(position).map(Expr::as_constant) {
        None | Some(Some(Value::Null)) => Ok(None),
        Some(Some(Value::UInt(number))) => Ok(Some(*number)),
        _ => bail!(BadArguments, "The seed and the lengths of generateRandom are constant whole numbers"),
    };
    Ok(Rc::new(RandomTable {
        columns: structure(columns, environment)?.into_iter().map(TableColumn::ordinary).collect(),
        seed: option(1)?.unwrap_or_else(|| environment.random.next()),
        longest_string: option(2)?.unwrap_or(10).min(1 << 30),
        longest_array: option(3)?.unwrap_or(10).min(1 << 30),
    }))
}

impl Table for RandomTable {
    fn columns(&self) -> &[TableColumn] {
        &self.columns
    }

    fn scan(self: Rc<Self>, request: ScanRequest) -> Result<Blocks> {
        // A column has the same values whichever others are read.
        let generator = |&position: &usize| Random::seeded(Random::seeded(self.seed ^ (position as u64) << 48).next());
        let generators: Vec<Random> = request.columns.iter().map(generator).collect();
        let rows = block_rows(&request.environment).min(BLOCK_ROWS);
        Ok(Box::new(std::iter::repeat_with(move || {
            let columns = request.columns.iter().zip(&generators);
            let columns =
                columns.map(|(&position, random)| self.column(&self.columns[position].data_type, rows, random));
            let block = Block::new(columns.collect::<Result<_>>()?, rows);
            report_read(&request.environment, &block);
            Ok(block)
        })))
    }
}

impl RandomTable {
    fn column(&self, data_type: &DataType, rows: usize, random: &Random) -> Result<Column> {
        let below = |limit: u64| random.next() % limit;
        let each = |value: &dyn Fn() -> Value| {
            let mut builder = ColumnBuilder::new(data_type);
            (0..rows).for_each(|_| builder.push(&value()));
            builder.finish()
        };
        let wide = || {
            I256::from_words(
                (u128::from(random.next()) << 64 | u128::from(random.next())) as i128,
                (u128::from(random.next()) << 64 | u128::from(random.next())) as i128,
            )
        };
        Ok(match data_type.plain() {
            DataType::Nullable(inner) => Column::nullable(
                Vec::from_iter((0..rows).map(|_| u8::from(below(16) == 0))),
                self.column(inner, rows, random)?,
            ),
            DataType::Array(element) | DataType::Map(element) => {
                memory::reserve(rows as u64 * self.longest_array * size_of::<Value>() as u64)?;
                let mut offsets = vec![0];
                (0..rows).for_each(|row| offsets.push(offsets[row] + below(self.longest_array + 1) as u32));
                let elements = self.column(element, offsets[rows] as usize, random)?;
                Column::array(offsets, elements)
            }
            DataType::Tuple(tuple) => {
                let elements = tuple.types.iter().map(|element| self.column(element, rows, random));
                Column::tuple(elements.collect::<Result<Vec<_>>>()?, rows)
            }
            string @ (DataType::String | DataType::FixedString(_)) => {
                let fixed = if let DataType::FixedString(length) = string { Some(*length as u64) } else { None };
                memory::reserve(rows as u64 * fixed.unwrap_or(self.longest_string))?;
                let mut strings = StringBuilder::default();
                for _ in 0..rows {
                    let byte =
                        |_| if fixed.is_some() { random.next() as u8 } else { b' ' + (random.next() % 95) as u8 };
                    strings.bytes.extend((0..fixed.unwrap_or_else(|| below(self.longest_string + 1))).map(byte));
                    strings.end_row();
                }
                strings.finish().into()
            }
            DataType::Bool => each(&|| Value::UInt(below(2))),
            DataType::Enum(members) => {
                each(&|| Value::Int(members.members[below(members.members.len() as u64) as usize].1.into()))
            }
            DataType::Date32 => each(&|| Value::Int(below(146_097) as i64 - 25_567)),
            DataType::DateTime64 { scale, .. } => each(&|| Value::UInt(below((1 << 32) * 10_u64.pow((*scale).into())))),
            DataType::Decimal { precision, .. } => {
                each(&|| Value::big_int(wide() % I256::new(10).pow((*precision).into())))
            }
            DataType::Float32 => (0..rows).map(|_| f32::from_bits(random.next() as u32)).collect(),
            DataType::Float64 => (0..rows).map(|_| f64::from_bits(random.next())).collect(),
            other => match other.primitive() {
                Some(primitive) if primitive.is_narrow() => each(&|| Value::UInt(random.next())),
                Some(_) => each(&|| Value::big_int(wide())),
                None => return Err(Error::unsupported(format_args!("generateRandom for {other}"))),
            },
        })
    }
}
