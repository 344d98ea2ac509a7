use super::prelude::*;
use crate::aggregates::aggregate::{StateColumn, same_layout};
use crate::aggregates::bind::resolve;
use crate::aggregates::support::key_set::KeySet;
use crate::aggregates::support::numbers::{bits, from_bits};
use crate::aggregates::support::roaring;
use crate::aggregates::support::show::Members;
use crate::types::binary::{read_string, write_string};

pub const BITMAP: Family = Family {
    names: "groupBitmap groupBitmapAnd groupBitmapOr groupBitmapXor",
    bind,
    about: "Keeps every distinct integer: in a list up to 32, and then in a compressed bitmap.",
};

const MOST_IN_LIST: usize = 32;

pub struct Bitmaps {
    primitive: Primitive,
    /// How whole bitmaps are combined, if they are what the rows hold.
    operation: Option<Operation>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    And,
    Or,
    Xor,
    AndNot,
}

/// Members are sign-extended.
#[derive(Clone, Default)]
pub struct Bitmap {
    set: KeySet<u64>,
    /// A compressed bitmap lists its members in ascending order, even once it has shrunk.
    is_compressed: bool,
    /// An intersection starts from the first bitmap, not from the empty one.
    is_started: bool,
}

/// The type of the members, if this is the type of a bitmap.
pub fn element_type(data_type: &DataType) -> Option<DataType> {
    let DataType::AggregateFunction(function) = data_type.plain() else { return None };
    let element = function.state_layout().strip_prefix("groupBitmap(")?.trim_end_matches(')').to_owned();
    let integers = [1, 2, 4, 8].map(|bytes| [false, true].map(|is_signed| Primitive::integer(bytes, is_signed).into()));
    integers.into_iter().flatten().find(|integer: &DataType| integer.to_string() == element)
}

fn bind(call: &Call) -> Result<Bound> {
    let argument = call.unary()?;
    let operation = match call.name {
        "groupBitmapAnd" => Operation::And,
        "groupBitmapOr" => Operation::Or,
        "groupBitmapXor" => Operation::Xor,
        _ => {
            call.require(argument, argument.is_integer() && is_narrow(argument), "an integer of up to 64 bits")?;
            return call
                .bound(Bitmaps { primitive: primitive_of(argument), operation: None }, primitive_of(argument).into());
        }
    };
    let element = element_type(argument).ok_or_else(|| call.illegal(argument, "a bitmap"))?;
    let plain = resolve(Call { name: "groupBitmap", arguments: std::slice::from_ref(&element), ..*call })?;
    let bound = call.bound(Bitmaps { primitive: primitive_of(&element), operation: Some(operation) }, element)?;
    Ok(Bound { merges: Some(Rc::new(plain)), ..bound })
}

impl Bitmap {
    pub fn len(&self) -> usize {
        self.set.len()
    }

    pub fn contains(&self, member: u64) -> bool {
        self.set.position(&member).is_some()
    }

    pub fn members(&self) -> Vec<u64> {
        let mut members = self.set.keys().to_vec();
        if self.is_compressed() {
            members.sort_unstable();
        }
        members
    }

    pub fn apply(&mut self, operation: Operation, other: &Self) {
        self.is_compressed = self.is_compressed()
            || operation == Operation::Xor
            || (operation == Operation::Or && other.is_compressed());
        if operation == Operation::Or {
            return self.set.extend(other.set.keys());
        }
        let own = self.set.keys().iter().filter(|&&member| other.contains(member) == (operation == Operation::And));
        let new = other.set.keys().iter().filter(|&&member| operation == Operation::Xor && !self.contains(member));
        self.set = Self::from_iter(own.chain(new).copied()).set;
    }

    fn is_compressed(&self) -> bool {
        self.is_compressed || self.len() > MOST_IN_LIST
    }
}

impl FromIterator<u64> for Bitmap {
    fn from_iter<I: IntoIterator<Item = u64>>(members: I) -> Self {
        let mut bitmap = Self { is_started: true, ..Self::default() };
        bitmap.set.extend(&Vec::from_iter(members));
        bitmap
    }
}

impl Bitmaps {
    pub fn one_state(bitmap: Bitmap, primitive: Primitive) -> Value {
        let mut column = StateColumn::new(Self { primitive, operation: None }, primitive.into());
        column.states.push(Rc::new(bitmap));
        Value::State(Rc::new(column))
    }

    fn combine(&self, state: &mut Rc<Bitmap>, other: &Rc<Bitmap>) {
        if !state.is_started && other.is_started {
            return state.clone_from(other);
        }
        let operation = if state.is_started { self.operation.unwrap_or(Operation::Or) } else { Operation::Or };
        let bitmap = Rc::make_mut(state);
        bitmap.apply(operation, other);
        bitmap.is_started = true;
    }

    fn shown(&self, bitmap: &Bitmap) -> Members {
        let mut values = bitmap.set.keys().iter().map(|&member| from_bits(member, self.primitive));
        Members::values(&mut values, &self.primitive.into())
    }
}

impl Aggregate for Bitmaps {
    type State = Rc<Bitmap>;

    fn add(&self, states: &mut [Rc<Bitmap>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        if self.operation.is_some() {
            let others = arguments[0].states();
            let others = &same_layout::<StateColumn<Self>>(&*others).states;
            feed(states, grouping, others, |state, other| self.combine(state, other));
            return Ok(());
        }
        feed(states, grouping, bits(&arguments[0]), |state, member| {
            let bitmap = Rc::make_mut(state);
            bitmap.set.insert(&member);
            bitmap.is_started = true;
        });
        Ok(())
    }

    fn merge(&self, state: &mut Rc<Bitmap>, other: &Rc<Bitmap>) {
        if other.is_started {
            self.combine(state, other);
        }
    }

    fn finalize(&self, bitmap: &Rc<Bitmap>) -> Result<Value> {
        Ok(Value::UInt(bitmap.len() as u64))
    }

    fn write(&self, bitmap: &Rc<Bitmap>, out: &mut StateWriter) {
        out.flag("is compressed", bitmap.is_compressed());
        if bitmap.is_compressed() {
            let bytes = roaring::write(&bitmap.members(), self.primitive.bytes() == 8);
            return out.field("length, Roaring bitmap", &|out| write_string(&bytes, out), &|| {
                format!("{} members", bitmap.len())
            });
        }
        out.varint("members", bitmap.len() as u64);
        let write =
            |member: u64| write_field("member", &from_bits(member, self.primitive), &self.primitive.into(), out);
        bitmap.members().into_iter().for_each(write);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<Bitmap>> {
        let form = read_number::<u8>(input)?;
        let members = match form {
            0 => read_list(input, |input| Ok(read_value(&self.primitive.into(), input)?.to()))?,
            1 => roaring::read(&mut read_string(input)?, self.primitive.bytes() == 8)?,
            _ => bail!(IncorrectData, "A bitmap has no form {form}"),
        };
        let members = members.into_iter().map(|member| from_bits(member, self.primitive).to::<u64>());
        Ok(Rc::new(Bitmap { is_compressed: form == 1, ..members.collect() }))
    }

    fn chips(&self, bitmap: &Rc<Bitmap>) -> Vec<Chip> {
        self.shown(bitmap).chips()
    }

    fn picture(&self, bitmap: &Rc<Bitmap>) -> Picture {
        self.shown(bitmap).picture()
    }

    fn heap_bytes(&self, bitmap: &Rc<Bitmap>) -> usize {
        bitmap.set.heap_bytes()
    }
}
