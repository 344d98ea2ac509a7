//! Operations on the bits of integers.

use super::arithmetic::{primitive_of, wide};
use super::binding::{Call, Definition, Kernel, define, map_numbers, zip_numbers};
use super::cast::convert;
use super::conversion::write_stored;
use crate::bail;
use crate::error::Result;
use crate::runtime::memory;
use crate::types::text::write_integer;
use crate::types::{Column, DataType, I256, Primitive, U256, Value, set_bits};

pub(super) const FUNCTIONS: &[Definition] = &[
    define("bitAnd bitOr bitXor", "xx", |call| of_integers(call, "ww", bitwise)),
    define("bitShiftLeft bitShiftRight", "xx", |call| of_integers(call, "wi", shift)),
    define("bitRotateLeft bitRotateRight", "xx", |call| of_integers(call, "ii", shift)),
    define("bitNot", "w", |call| {
        Kernel::per_row(primitive_of(call.type_of(0)).into(), |row| Ok(Value::big_int(!row.value(0).to::<I256>())))
    }),
    define("byteSwap", "w", |call| {
        let unused = 256 - width(call);
        Kernel::per_row(call.type_of(0).clone(), move |row| {
            Ok(Value::big_uint(row.value(0).to::<U256>().swap_bytes() >> unused))
        })
    }),
    define("bitTest", "ii", bit_test),
    define("bitTestAll bitTestAny", "ii*", bit_test),
    define("bitCount", "x", |call| {
        let source = call.type_of(0).clone();
        call.require(source.is_string() || source.is_integer() || source.is_float())?;
        let result = if source.is_string() {
            DataType::UInt64
        } else if width(call) == 256 {
            DataType::UInt16
        } else {
            DataType::UInt8
        };
        Kernel::per_row(result, move |row| {
            let mut bytes = Vec::new();
            write_stored(&row.columns[0], row.index, &source, &mut bytes);
            Ok(Value::UInt(bytes.iter().map(|byte| u64::from(byte.count_ones())).sum()))
        })
    }),
    define("bitHammingDistance", "ii", |_| {
        let distance = |left: u64, right: u64| (left ^ right).count_ones() as u8;
        Kernel::new(DataType::UInt8, move |columns, _| Ok(zip_numbers(&columns[0], &columns[1], distance)))
    }),
    define("bitPositionsToArray", "w", |call| for_set_bits(call, DataType::UInt64, U256::from)),
    define("bitmaskToArray", "w", |call| for_set_bits(call, call.type_of(0).clone(), |bit| U256::ONE << bit)),
    define("bitmaskToList", "w", |call| {
        let (width, primitive) = (width(call), primitive_of(call.type_of(0)));
        let powers = Vec::from_iter((0..width).map(|bit| Value::big_uint(U256::ONE << bit).wrap_to(primitive)));
        Kernel::per_string(move |row, out| {
            let mut bits = Vec::new();
            push_set_bits(row.value(0).to(), width, &mut bits);
            for (index, bit) in bits.into_iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_integer(&powers[bit as usize], out);
            }
            Ok(())
        })
    }),
];

/// An IP address counts as its number.
fn of_integers(call: &Call, signature: &str, bind: fn(&Call) -> Result<Kernel>) -> Result<Kernel> {
    let as_number = |data_type| match data_type {
        DataType::Ipv4 => DataType::UInt32,
        DataType::Ipv6 => DataType::UInt128,
        other => other,
    };
    call.after_casts(call.types().into_iter().map(as_number).collect(), &|call| {
        call.check(signature).and_then(|()| bind(call))
    })
}

/// The bits in the first argument's type.
fn width(call: &Call) -> u32 {
    8 * primitive_of(call.type_of(0)).bytes() as u32
}

fn push_set_bits(number: U256, width: u32, positions: &mut Vec<u32>) {
    for (bytes, first) in number.to_le_bytes().as_chunks().0.iter().zip((0..width).step_by(64)) {
        let word = u64::from_le_bytes(*bytes) & (u64::MAX >> 64_u32.saturating_sub(width));
        set_bits(word).for_each(|bit| positions.push(first + bit as u32));
    }
}

/// An array with an element for each bit that is set, from the lowest.
fn for_set_bits(call: &Call, element: DataType, of_bit: fn(u32) -> U256) -> Result<Kernel> {
    let width = width(call);
    let elements = convert(&(0..width).map(of_bit).collect(), primitive_of(&element));
    Kernel::new(DataType::array(element), move |columns, rows| {
        let (mut offsets, mut positions) = (vec![0], Vec::new());
        for row in 0..rows {
            push_set_bits(columns[0].value(row).to(), width, &mut positions);
            offsets.push(positions.len() as u32);
        }
        memory::reserve(positions.len() as u64 * elements.memory_bytes() / u64::from(width))?;
        Ok(Column::array(offsets, elements.take(&positions)))
    })
}

fn result_of(call: &Call) -> Primitive {
    let (left, right) = (primitive_of(call.type_of(0)), primitive_of(call.type_of(1)));
    Primitive::integer(left.bytes().max(right.bytes()), left.is_signed() || right.is_signed())
}

fn bitwise(call: &Call) -> Result<Kernel> {
    let result = result_of(call);
    // `a | b` is `(a & b) ^ (a ^ b)`, so two masks choose among the three.
    let (both, one) = (-i64::from(call.name != "bitXor"), -i64::from(call.name != "bitAnd"));
    let kernel = Kernel::new(result.into(), move |columns, _| {
        let computed = match result.bytes() {
            ..=8 => {
                zip_numbers(&columns[0], &columns[1], |left: i64, right| (left & right & both) | ((left ^ right) & one))
            }
            _ => wide(&columns[0], &columns[1], &|left, right| {
                Ok((left & right & I256::from(both)) | ((left ^ right) & I256::from(one)))
            })?,
        };
        Ok(convert(&computed, result))
    });
    kernel?.infallible()
}

fn shift(call: &Call) -> Result<Kernel> {
    let (result, name, own_width) = (result_of(call), call.name, width(call));
    let bits = 8 * result.bytes() as u32;
    Kernel::new(result.into(), move |columns, _| {
        if let (Column::Constant(by, _), true) = (&columns[1], bits <= 64 && name.starts_with("bitShift"))
            && let by = by.value(0).to::<u64>()
            && by < own_width.into()
        {
            let shifted = match name {
                "bitShiftLeft" => map_numbers(&columns[0], |number: u64| number << by),
                _ if result.is_signed() => map_numbers(&columns[0], |number: i64| number >> by),
                _ => map_numbers(&columns[0], |number: u64| number >> by),
            };
            return Ok(convert(&shifted, result));
        }
        let computed = wide(&columns[0], &columns[1], &|number, by| {
            if name.starts_with("bitRotate") {
                let (number, by) = (number.as_u256() & (U256::MAX >> (256 - bits)), by.as_u32() % bits);
                let by = if name == "bitRotateLeft" { by } else { (bits - by) % bits };
                return Ok((number << by | number.checked_shr(bits - by).unwrap_or_default()).as_i256());
            }
            Ok(match name {
                _ if by < 0 => bail!(ArgumentOutOfBound, "{name} cannot shift by a negative number of bits"),
                _ if by >= I256::from(own_width) => I256::ZERO,
                "bitShiftLeft" => number << by.as_u32(),
                _ if result.is_signed() => number >> by.as_u32(),
                _ => (number.as_u256() >> by.as_u32()).as_i256(),
            })
        });
        Ok(convert(&computed?, result))
    })
}

fn bit_test(call: &Call) -> Result<Kernel> {
    let (width, needs_all) = (width(call), call.name == "bitTestAll");
    Kernel::per_row(DataType::UInt8, move |row| {
        let mut set = 0;
        for position in (1..row.count()).map(|at| row.integer(at)) {
            if !(0..width.into()).contains(&position) {
                bail!(ParameterOutOfBound, "A number of {width} bits has no bit {position}");
            }
            set += (row.value(0).to::<U256>() >> position as u32).as_usize() & 1;
        }
        Ok(Value::UInt(if needs_all { set == row.count() - 1 } else { set > 0 }.into()))
    })
}
