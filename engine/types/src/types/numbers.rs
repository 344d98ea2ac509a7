//! The machine numbers that columns are made of, and macros to write a loop once for all of them.

use ethnum::{AsI256, AsU256, I256, U256};

use super::{Buffer, Column, Value};

/// Runs `$body` with `$values` bound to the typed buffer inside a [`Numbers`].
#[macro_export]
macro_rules! with_numbers {
    ($numbers:expr, $values:ident => $body:expr) => {
        $crate::with_numbers!(@ $numbers, $values, $body, U8 U16 U32 U64 U128 U256 I8 I16 I32 I64 I128 I256 F32 F64)
    };
    (@ $numbers:expr, $values:ident, $body:expr, $($variant:ident)+) => {
        match $numbers {
            $($crate::types::Numbers::$variant($values) => $body,)+
        }
    };
}

/// Runs `$body` with the type `$T` standing for a [`Primitive`].
///
/// Each listed type gets its own copy of the code. To keep the download small, name a family and a fallback where
/// not all are needed: `with_primitive!(narrow: primitive, T => fast::<T>(), else slow())`.
#[macro_export]
macro_rules! with_primitive {
    ($primitive:expr, $T:ident => $body:expr) => {
        $crate::with_primitive!(@ $primitive, $T, $body, [], U8 u8, U16 u16, U32 u32, U64 u64, U128 u128,
            U256 $crate::types::U256, I8 i8, I16 i16, I32 i32, I64 i64, I128 i128, I256 $crate::types::I256,
            F32 f32, F64 f64)
    };
    (narrow: $primitive:expr, $T:ident => $body:expr, else $other:expr) => {
        $crate::with_primitive!(@ $primitive, $T, $body, [$other], U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16,
            I32 i32, I64 i64, F32 f32, F64 f64)
    };
    (narrow_integer: $primitive:expr, $T:ident => $body:expr, else $other:expr) => {
        $crate::with_primitive!(@ $primitive, $T, $body, [$other], U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16,
            I32 i32, I64 i64)
    };
    (@ $primitive:expr, $T:ident, $body:expr, [$($other:expr)?], $($variant:ident $type:ty),+) => {
        match $primitive {
            $($crate::types::Primitive::$variant => {
                type $T = $type;
                $body
            })+
            $(_ => $other,)?
        }
    };
}

/// A number that a column can hold. Conversions wrap and truncate, as `as` does.
pub trait Native: Copy + Default + PartialOrd + 'static {
    const PRIMITIVE: Primitive;

    fn wrap(values: Buffer<Self>) -> Numbers;
    fn view(numbers: &Numbers) -> Option<&Buffer<Self>>;
    /// Not generic, so that each crate that converts does not get a copy of its own.
    fn converted(numbers: &Numbers) -> Buffer<Self>;
    fn to_value(self) -> Value;
    fn from_value(value: &Value) -> Self;
    /// The low 64 bits, sign-extended if narrower.
    fn to_u64(self) -> u64;
    fn to_f64(self) -> f64;
    fn from_u64(value: u64) -> Self;
    fn from_i64(value: i64) -> Self;
    fn from_f64(value: f64) -> Self;
    /// Addition that wraps for integers.
    fn wrapping_sum(self, other: Self) -> Self;
    fn write_le(self, out: &mut Vec<u8>);
    /// `None` unless `bytes` has exactly this type's size.
    fn read_le(bytes: &[u8]) -> Option<Self>;
}

/// `as`, extended to the 256-bit integers.
macro_rules! convert {
    ($value:expr, I256, $type:tt) => {
        $value.as_i256()
    };
    ($value:expr, U256, $type:tt) => {
        $value.as_u256()
    };
    ($value:expr, $variant:ident, $type:tt) => {
        $value as $type
    };
}

macro_rules! primitives {
    ($($variant:ident $type:tt, $boxed:path, $narrow:ident, $add:path;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Primitive {
            $($variant,)+
        }

        #[derive(Debug, Clone)]
        pub enum Numbers {
            $($variant(Buffer<$type>),)+
        }

        impl Primitive {
            pub const fn bytes(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$type>(),)+
                }
            }
        }

        impl Numbers {
            pub fn primitive(&self) -> Primitive {
                match self {
                    $(Self::$variant(_) => Primitive::$variant,)+
                }
            }
        }

        $(#[allow(clippy::unnecessary_cast, reason = "one body serves every type")]
        impl Native for $type {
            const PRIMITIVE: Primitive = Primitive::$variant;

            fn wrap(values: Buffer<Self>) -> Numbers {
                Numbers::$variant(values)
            }

            #[inline]
            fn view(numbers: &Numbers) -> Option<&Buffer<Self>> {
                if let Numbers::$variant(values) = numbers { Some(values) } else { None }
            }

            #[inline(never)]
            fn converted(numbers: &Numbers) -> Buffer<Self> {
                numbers.convert_each()
            }

            #[inline]
            fn to_value(self) -> Value {
                $boxed(self.into())
            }

            fn from_value(value: &Value) -> Self {
                match value {
                    Value::UInt(number) => Self::from_u64(*number),
                    Value::Int(number) => Self::from_i64(*number),
                    Value::Float(number) => Self::from_f64(*number),
                    Value::BigInt(number) => number.$narrow(),
                    Value::BigUInt(number) => number.$narrow(),
                    _ => Self::default(),
                }
            }

            #[inline]
            fn to_u64(self) -> u64 {
                primitives!(@narrow self, $variant, as_u64, u64)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                primitives!(@narrow self, $variant, as_f64, f64)
            }

            #[inline]
            fn from_u64(value: u64) -> Self {
                convert!(value, $variant, $type)
            }

            #[inline]
            fn from_i64(value: i64) -> Self {
                convert!(value, $variant, $type)
            }

            #[inline]
            fn from_f64(value: f64) -> Self {
                convert!(value, $variant, $type)
            }

            #[inline]
            fn wrapping_sum(self, other: Self) -> Self {
                $add(self, other)
            }

            #[inline]
            fn write_le(self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            #[inline]
            fn read_le(bytes: &[u8]) -> Option<Self> {
                bytes.try_into().ok().map(Self::from_le_bytes)
            }
        })+
    };
    (@narrow $value:expr, I256, $method:ident, $type:ty) => { $value.$method() };
    (@narrow $value:expr, U256, $method:ident, $type:ty) => { $value.$method() };
    (@narrow $value:expr, $variant:ident, $method:ident, $type:ty) => { $value as $type };
}

primitives! {
    U8 u8, Value::UInt, as_u8, u8::wrapping_add;
    U16 u16, Value::UInt, as_u16, u16::wrapping_add;
    U32 u32, Value::UInt, as_u32, u32::wrapping_add;
    U64 u64, Value::UInt, as_u64, u64::wrapping_add;
    U128 u128, Value::big_uint, as_u128, u128::wrapping_add;
    U256 U256, Value::big_uint, as_u256, U256::wrapping_add;
    I8 i8, Value::Int, as_i8, i8::wrapping_add;
    I16 i16, Value::Int, as_i16, i16::wrapping_add;
    I32 i32, Value::Int, as_i32, i32::wrapping_add;
    I64 i64, Value::Int, as_i64, i64::wrapping_add;
    I128 i128, Value::big_int, as_i128, i128::wrapping_add;
    I256 I256, Value::big_int, as_i256, I256::wrapping_add;
    F32 f32, Value::Float, as_f32, std::ops::Add::add;
    F64 f64, Value::Float, as_f64, std::ops::Add::add;
}

impl Primitive {
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Up to 64 bits.
    pub const fn is_narrow(self) -> bool {
        self.bytes() <= 8
    }

    /// Floats count as signed.
    pub const fn is_signed(self) -> bool {
        !matches!(self, Self::U8 | Self::U16 | Self::U32 | Self::U64 | Self::U128 | Self::U256)
    }

    /// The integer of at least `bytes` bytes, up to 256 bits.
    pub fn integer(bytes: usize, signed: bool) -> Self {
        use Primitive::*;
        let by_size = if signed { [I8, I16, I32, I64, I128, I256] } else { [U8, U16, U32, U64, U128, U256] };
        by_size[(bytes.next_power_of_two().ilog2() as usize).min(5)]
    }
}

impl Numbers {
    pub fn len(&self) -> usize {
        with_numbers!(self, values => values.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn value(&self, row: usize) -> Value {
        with_numbers!(self, values => values[row].to_value())
    }

    /// How each number is stored, padded with zeros. The numbers must be narrow.
    pub fn bits(&self) -> Vec<u64> {
        match self {
            Self::F32(floats) => floats.iter().map(|float| float.to_bits().into()).collect(),
            Self::F64(floats) => floats.iter().map(|float| float.to_bits()).collect(),
            _ => with_primitive!(narrow_integer: self.primitive(), T => {
                self.convert::<T>().iter().map(|integer| integer.to_u64() & (u64::MAX >> (64 - T::BITS))).collect()
            }, else unreachable!("the numbers are narrow")),
        }
    }

    /// The numbers as `T`, converted like `as`. Free if they already are.
    pub fn convert<T: Native>(&self) -> Buffer<T> {
        T::converted(self)
    }

    fn convert_each<T: Native>(&self) -> Buffer<T> {
        if let Some(same) = T::view(self) {
            return same.clone();
        }
        if T::PRIMITIVE.bytes() > 8 {
            // Decimals come this way, and boxing each would be slow.
            let fits_i64 = matches!(self.primitive(), Primitive::I64) || self.primitive().bytes() < 8;
            return match T::PRIMITIVE == Primitive::I128 && fits_i64 && !self.primitive().is_float() {
                true => self.convert::<i64>().iter().map(|&number| T::from_i64(number)).collect(),
                false => self.convert_by_value(),
            };
        }
        with_primitive!(narrow: self.primitive(), S => {
            S::view(self).map_or(&[][..], |values| values).iter().map(|&value| convert_narrow::<S, T>(value)).collect()
        }, else self.convert_by_value())
    }

    pub fn convert_to(&self, primitive: Primitive) -> Numbers {
        with_primitive!(primitive, T => T::wrap(self.convert::<T>()))
    }

    fn convert_by_value<T: Native>(&self) -> Buffer<T> {
        (0..self.len()).map(|row| T::from_value(&self.value(row))).collect()
    }
}

#[inline]
fn convert_narrow<S: Native, T: Native>(value: S) -> T {
    if S::PRIMITIVE.is_float() {
        T::from_f64(value.to_f64())
    } else if S::PRIMITIVE.is_signed() {
        T::from_i64(value.to_u64() as i64)
    } else {
        T::from_u64(value.to_u64())
    }
}

impl<T: Native> From<Buffer<T>> for Column {
    fn from(values: Buffer<T>) -> Self {
        Column::Numbers(T::wrap(values))
    }
}

impl<T: Native> From<Vec<T>> for Column {
    fn from(values: Vec<T>) -> Self {
        Buffer::from(values).into()
    }
}

impl<T: Native> FromIterator<T> for Column {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

/// The positions of the bits that are set, from the lowest.
#[inline]
pub fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
