//! One boxed value, for literals, index marks and rare paths. Like a column, it needs a type to mean anything.

use std::cmp::Ordering;
use std::rc::Rc;

use super::DataType;
use super::text::{Style, to_text};
use super::{I256, Native, States, U256};

#[derive(Debug, Clone)]
pub enum Value {
    Null,
    /// Unsigned integers up to 64 bits, and the types stored as them.
    UInt(u64),
    Int(i64),
    /// 128 and 256 bits. Held in place, they would make every value three times as large.
    BigUInt(Box<U256>),
    BigInt(Box<I256>),
    Float(f64),
    Bytes(Vec<u8>),
    /// Also a Map, as an array of key-value tuples.
    Array(Vec<Value>),
    Tuple(Vec<Value>),
    /// A column of exactly one state.
    State(Rc<dyn States>),
}

impl Value {
    /// As SQL. A whole float ends in a dot, so that it reads back as a float.
    pub fn to_literal(&self, data_type: &DataType) -> String {
        let text = to_text(self, data_type, Style::Quoted);
        match (self, data_type.base()) {
            (Self::Array(elements), DataType::Array(element)) => {
                format!("[{}]", Vec::from_iter(elements.iter().map(|item| item.to_literal(element))).join(", "))
            }
            (Self::Float(_), _) if text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => text + ".",
            _ => text,
        }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Bytes(text.into().into_bytes())
    }

    pub fn big_uint(number: U256) -> Self {
        Self::BigUInt(number.into())
    }

    pub fn big_int(number: I256) -> Self {
        Self::BigInt(number.into())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::UInt(_) | Self::Int(_) | Self::BigUInt(_) | Self::BigInt(_) | Self::Float(_))
    }

    /// The number as `T`, converted like `as`; zero for anything else.
    pub fn to<T: Native>(&self) -> T {
        T::from_value(self)
    }

    /// The exact value of an integer that fits.
    pub fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::UInt(number) => Some(number.into()),
            Self::Int(number) => Some(number.into()),
            Self::BigUInt(ref number) => (**number).try_into().ok(),
            Self::BigInt(ref number) => (**number).try_into().ok(),
            _ => None,
        }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// The elements of an array or tuple; none for anything else.
    pub fn elements(&self) -> &[Value] {
        if let Self::Array(elements) | Self::Tuple(elements) = self { elements } else { &[] }
    }

    /// Like `cmp`, but NULL and NaN, at any depth, compare with other values as `null` and `nan` say.
    pub fn compare(&self, other: &Self, null: Ordering, nan: Ordering) -> Ordering {
        let place = |value: &Self| match value {
            Self::Null => 2 * null as i8,
            Self::Float(float) if float.is_nan() => nan as i8,
            _ => 0,
        };
        match (place(self), place(other), self) {
            (0, 0, Self::Array(items) | Self::Tuple(items)) => {
                let mut orders = items.iter().zip(other.elements()).map(|(left, right)| left.compare(right, null, nan));
                orders.find(|order| order.is_ne()).unwrap_or(items.len().cmp(&other.elements().len()))
            }
            (0, 0, _) => self.cmp(other),
            (left, right, _) => left.cmp(&right),
        }
    }

    #[inline(never)]
    fn compare_others(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::UInt(_) | Self::Int(_), Self::UInt(_) | Self::Int(_)) => self.as_integer().cmp(&other.as_integer()),
            (Self::BigInt(left), Self::BigInt(right)) => left.cmp(right),
            (Self::Bytes(left), Self::Bytes(right)) => left.cmp(right),
            (Self::State(left), Self::State(right)) => Self::state_bytes(&**left).cmp(&Self::state_bytes(&**right)),
            (Self::Null, _) | (_, Self::Null) => self.is_null().cmp(&other.is_null()),
            _ if self.is_number() && other.is_number() => self.compare_numbers(other),
            _ => self.elements().cmp(other.elements()),
        }
    }

    fn compare_numbers(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Float(left), Self::Float(right)) => {
                left.partial_cmp(right).unwrap_or_else(|| left.is_nan().cmp(&right.is_nan()))
            }
            (Self::Float(_), _) => other.compare_numbers(self).reverse(),
            // A large integer can round to the float without being equal to it.
            (_, Self::Float(right)) => {
                let rounded = Self::Float(self.to()).compare_numbers(other);
                rounded.then_with(|| self.compare_numbers(&Self::big_int(I256::from_f64(*right))))
            }
            _ => {
                let is_negative = |value: &Self| match value {
                    Self::Int(number) => *number < 0,
                    Self::BigInt(number) => number.is_negative(),
                    _ => false,
                };
                is_negative(other).cmp(&is_negative(self)).then_with(|| self.to::<U256>().cmp(&other.to()))
            }
        }
    }

    fn state_bytes(state: &dyn States) -> Vec<u8> {
        let mut bytes = Vec::new();
        state.serialize(0, &mut bytes);
        bytes
    }
}

/// The order of ORDER BY: numbers by exact value whatever their width, then NaN, and NULL last.
impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::UInt(left), Self::UInt(right)) => left.cmp(right),
            _ => self.compare_others(other),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}
