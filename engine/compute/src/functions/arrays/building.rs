//! Making arrays.

use super::{aligned, arrays, element_of, pick, reserve_copies};
use crate::bail;
use crate::error::Result;
use crate::functions::arithmetic::primitive_of;
use crate::functions::binding::{Call, Definition, Kernel, Operand, apply, define, expand};
use crate::functions::cast::convert;
use crate::functions::logic::common_type;
use crate::runtime::memory;
use crate::types::{Column, DataType, Value, supertype};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("array", "|x*", |call| {
        let element = common_type(call, 0..call.count())?;
        let result = DataType::array(element.clone());
        call.after_casts(vec![element; call.count()], &|_| Kernel::new(result.clone(), side_by_side))?.infallible()
    })
    .seeing_everything(),
    define(
        "emptyArrayUInt8 emptyArrayUInt16 emptyArrayUInt32 emptyArrayUInt64 emptyArrayInt8 emptyArrayInt16 emptyArrayInt32
        emptyArrayInt64 emptyArrayFloat32 emptyArrayFloat64 emptyArrayDate emptyArrayDateTime emptyArrayString",
        "",
        |call| Kernel::constant(DataType::array(call.context.data_type(&call.name["emptyArray".len()..])?), Value::Array(Vec::new())),
    ),
    define("range", "i|ii", range),
    define("arrayWithConstant", "ix", |call| {
call.require(!call.type_of(0).is_nullable())?;
        Kernel::new(DataType::array(call.type_of(1).clone()), |columns, rows| {
            let (counts, values) = (columns[0].numbers::<i64>(), expand(&columns[1])?);
            if counts.iter().any(|count| !(0..=1_000_000_000).contains(count)) {
                bail!(TooLargeArraySize, "The length of an array must be from 0 to 1000000000");
            }
            reserve_copies(&values, counts.iter().sum::<i64>() as u64)?;
            pick(&Vec::from_iter(0..=rows as u32), &values, &mut |row, own, out| {
                out.resize(out.len() + counts[row] as usize, own.start);
                Ok(())
            })
        })
    })
    .never_encoded(),
    define("arrayConcat", "a*", concat),
    define("arrayPushBack arrayPushFront", "ax", |call| {
        let is_back = call.name == "arrayPushBack";
        call.composed(move |operands, environment| {
            let mut both = [operands[0].clone(), apply("array", &operands[1..], environment)?];
            both.rotate_left(usize::from(!is_back));
            apply("arrayConcat", &both, environment)
        })
    })
    .never_encoded(),
    define("arrayZip", "a*", |call| {
        let entry = DataType::tuple((0..call.count()).map(|at| element_of(call, at).clone()).collect());
        Kernel::new(DataType::array(entry), |columns, _| {
            let (first, values) = aligned(columns)?;
            Ok(Column::array(first.offsets.clone(), Column::tuple(values, first.values.len())))
        })
    }),
    define("arrayEnumerate", "a", |_| {
        Kernel::new(DataType::array(DataType::UInt32), |columns, _| {
            let array = columns[0].arrays();
            Ok(Column::array(array.offsets.clone(), array.ranges().flat_map(|range| 1..=range.len() as u32).collect()))
        })
    }),
    define("arrayFlatten", "a", |call| {
        call.composed(|operands, _| {
            let Operand { column, mut data_type } = operands[0].clone();
            let mut outer = arrays(&column)?;
            while let inner_type @ DataType::Array(_) = data_type.children()[0].clone() {
                let inner = outer.values.arrays();
                (outer, data_type) = (Column::array(inner.offsets.take(&outer.offsets), inner.values.clone()).arrays(), inner_type);
            }
            Ok(Operand::new(Column::Array(outer), &data_type))
        })
    }),
];

/// One array per row, of that row's value in each column.
pub(super) fn side_by_side(columns: &[Column], rows: usize) -> Result<Column> {
    let count = columns.len() as u32;
    if columns.is_empty() {
        return Ok(Column::defaults(&DataType::array(DataType::Nothing), rows));
    }
    memory::reserve(8 * rows as u64 * u64::from(count))?;
    let joined = Column::concat(&columns.iter().map(expand).collect::<Result<Vec<_>>>()?);
    let order = Vec::from_iter((0..rows as u32).flat_map(|row| (0..count).map(move |at| at * rows as u32 + row)));
    Ok(Column::array(Vec::from_iter((0..=rows as u32).map(|row| row * count)), joined.take(&order)))
}

/// `arrayConcat` and `mapConcat`.
pub(super) fn concat(call: &Call) -> Result<Kernel> {
    let common = supertype(&call.types())?;
    call.after_casts(vec![common.clone(); call.count()], &|_| {
        Kernel::new(common.clone(), |columns, _| {
            let all = columns.iter().map(arrays).collect::<Result<Vec<_>>>()?;
            let values = Column::concat(&Vec::from_iter(all.iter().map(|array| array.values.clone())));
            pick(&all[0].offsets, &values, &mut |row, _, out| {
                let mut base = 0;
                for array in &all {
                    out.extend(array.range(row).map(|at| (base + at) as u32));
                    base += array.values.len();
                }
                Ok(())
            })
        })
    })
}

fn range(call: &Call) -> Result<Kernel> {
    const MOST_ELEMENTS: i128 = 500_000_000;
    let element = primitive_of(&supertype(&call.types())?);
    call.require(element.is_narrow())?;
    Kernel::new(DataType::array(element.into()), move |columns, rows| {
        let (mut runs, mut offsets, mut total) = (Vec::with_capacity(rows), vec![0], 0);
        let arguments = Vec::from_iter(columns.iter().map(Column::numbers::<i64>));
        let widen = |bits: i64| if element.is_signed() { i128::from(bits) } else { i128::from(bits as u64) };
        for index in 0..rows {
            let argument = |at: usize, default| arguments.get(at).map_or(default, |numbers| widen(numbers[index]));
            let (start, end) = if columns.len() == 1 { (0, argument(0, 0)) } else { (argument(0, 0), argument(1, 0)) };
            let step = argument(2, 1);
            if step == 0 || (columns.len() == 1 && end < 0) {
                bail!(ArgumentOutOfBound, "A range needs a step other than 0, and a lone end must not be negative");
            }
            let count = if step == 1 { end - start } else { (end - start + step - step.signum()) / step }.max(0);
            total += count;
            if total > MOST_ELEMENTS {
                bail!(ArgumentOutOfBound, "range would make more than {MOST_ELEMENTS} elements in one block");
            }
            runs.push((start as i64, step as i64, count as i64));
            offsets.push(total as u32);
        }
        memory::reserve(total as u64 * (8 + element.bytes() as u64))?;
        let mut values = Vec::with_capacity(total as usize);
        for (start, step, count) in runs {
            values.extend((0..count).map(|index| start.wrapping_add(index.wrapping_mul(step))));
        }
        Ok(Column::array(offsets, convert(&values.into(), element)))
    })
}
