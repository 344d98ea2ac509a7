use super::prelude::*;
use crate::aggregates::support::hashing::{Arguments, Kind};
use crate::aggregates::support::hyper_log_log::{HyperLogLog, used};
use crate::aggregates::support::key_set::KeySet;
use crate::aggregates::support::show::{Members, show_hash};
use crate::aggregates::support::slots::{Growth, slot_order};
use crate::functions::hash::{murmur_mix64, unsalted_int_hash32};
use crate::types::binary::write_value;

pub const UNIQ_SKETCH: Family = Family {
    names: "uniqCombined uniqCombined64 uniqHLL12",
    bind,
    about: "Keeps a set while there are few distinct values, and then a HyperLogLog sketch of a fixed size.",
};

const MOST_IN_LIST: usize = 16;

struct UniqSketch {
    arguments: Arguments,
    sketch: HyperLogLog,
    /// The set of uniqCombined holds hashes, and can outgrow a list. That of uniqHLL12 holds keys that are yet to be
    /// hashed.
    is_combined: bool,
    most_in_set: usize,
    /// What a member of the set is written as.
    member_type: DataType,
    member_mask: u64,
}

#[derive(Clone, Default)]
struct State {
    set: KeySet<u64>,
    /// Empty until the set gives way to them.
    registers: Vec<u8>,
}

fn bind(call: &Call) -> Result<Bound> {
    let (arguments, is_combined) = (Arguments::of(call)?, call.name != "uniqHLL12");
    if !is_combined {
        call.no_parameters()?;
    }
    call.at_most_parameters(1)?;
    let precision = call.number_parameter(0)?.unwrap_or(if is_combined { 17.0 } else { 12.0 }) as u32;
    if !(12..=20).contains(&precision) {
        bail!(ArgumentOutOfBound, "The precision of {} must be from 12 to 20", call.name);
    }
    let is_wide = is_combined && (call.name.ends_with("64") || arguments.kind == Kind::Text);
    let member_type = match arguments.kind {
        _ if is_combined && !is_wide => DataType::UInt32,
        Kind::Narrow | Kind::Wide if !is_combined && *call.arguments[0].plain() != DataType::Uuid => {
            call.arguments[0].clone()
        }
        _ => DataType::UInt64,
    };
    let sketch = HyperLogLog { precision, hash_bits: if is_wide { 64 } else { 32 }, corrects_bias: precision == 17 };
    let most_in_set = if is_combined { 1 << (precision - if is_wide { 5 } else { 4 }) } else { MOST_IN_LIST };
    let member_mask = u64::MAX >> (64 - 8 * primitive_of(&member_type).bytes().min(8));
    call.bound(UniqSketch { arguments, sketch, is_combined, most_in_set, member_type, member_mask }, DataType::UInt64)
}

impl UniqSketch {
    /// A member is the bits of its type.
    fn member(&self, key: u64) -> u64 {
        let bits = match self.member_type.plain() {
            _ if self.is_combined && self.arguments.kind == Kind::Narrow => murmur_mix64(key),
            // ClickHouse takes the bits of a float for an integer, and rounds that to a float again.
            DataType::Float32 => (key as f32).to_bits().into(),
            DataType::Float64 => (key as f64).to_bits(),
            _ => key,
        };
        bits & self.member_mask
    }

    #[inline]
    fn insert(&self, state: &mut State, member: u64) {
        if state.registers.is_empty() {
            // A full hash table gives way at the next row, even if that brings nothing new.
            if state.set.len() < self.most_in_set || (!self.is_combined && state.set.position(&member).is_some()) {
                state.set.insert(&member);
                return;
            }
            self.start_sketch(state);
        }
        let hash = if self.is_combined || self.arguments.kind == Kind::Compound {
            member & (u64::MAX >> (64 - self.sketch.hash_bits))
        } else {
            unsalted_int_hash32(member).into()
        };
        self.sketch.insert(&mut state.registers, hash);
    }

    #[cold]
    fn start_sketch(&self, state: &mut State) {
        state.registers.resize(self.sketch.size(), 0);
        std::mem::take(&mut state.set).keys().iter().for_each(|&member| self.insert(state, member));
    }

    fn bits_type(&self) -> DataType {
        Primitive::integer(primitive_of(&self.member_type).bytes(), false).into()
    }

    fn holds_values(&self) -> bool {
        !self.is_combined && self.arguments.kind == Kind::Narrow && !self.member_type.is_float()
    }

    fn members(&self, state: &State) -> Members {
        let members = state.set.keys().iter();
        if self.holds_values() {
            let mut values = members.map(|&member| wrap(&Value::UInt(member), primitive_of(&self.member_type)));
            return Members::values(&mut values, &self.member_type);
        }
        Members::hashes(&mut members.copied())
    }
}

impl Aggregate for UniqSketch {
    type State = Rc<State>;

    fn add(&self, states: &mut [Rc<State>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let keys = self.arguments.keys(arguments);
        feed(states, grouping, keys, |state, key| self.insert(Rc::make_mut(state), self.member(key)));
        Ok(())
    }

    fn merge(&self, state: &mut Rc<State>, other: &Rc<State>) {
        if state.set.len() == 0 && state.registers.is_empty() {
            return state.clone_from(other);
        }
        let state = Rc::make_mut(state);
        other.set.keys().iter().for_each(|&member| self.insert(state, member));
        if !other.registers.is_empty() {
            self.start_sketch(state);
            state.registers.iter_mut().zip(&other.registers).for_each(|(own, other)| *own = *other.max(own));
        }
    }

    fn finalize(&self, state: &Rc<State>) -> Result<Value> {
        let is_exact = state.registers.is_empty();
        Ok(Value::UInt(if is_exact { state.set.len() as u64 } else { self.sketch.estimate(&state.registers) }))
    }

    fn write(&self, state: &Rc<State>, out: &mut StateWriter) {
        let (members, is_sketch) = (state.set.keys(), !state.registers.is_empty());
        let form = if is_sketch { 3 } else { 1 + u8::from(members.len() > MOST_IN_LIST) };
        let name = ["a list", "a hash table", "a sketch"][usize::from(form) - 1];
        out.field("form", &|out| out.push(if self.is_combined { form } else { is_sketch.into() }), &|| name.into());
        if is_sketch {
            return self.sketch.write(&state.registers, out);
        }
        let hashes = Vec::from_iter(members.iter().map(|&member| (member != 0).then_some(member)));
        let growth = Growth { first_size: 256, factor: 2 };
        out.varint("members", members.len() as u64);
        for at in if form == 2 { slot_order(&hashes, growth) } else { (0..members.len()).collect() } {
            let member = Value::UInt(members[at]);
            let meaning =
                || if self.holds_values() { show(&member, &self.member_type) } else { show_hash(members[at]) };
            out.field("member", &|out| write_value(&self.bits_type(), &member, out), &meaning);
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<State>> {
        let mut state = State::default();
        match (read_number::<u8>(input)?, self.is_combined) {
            (3, true) | (1, false) => state.registers = self.sketch.read(input)?,
            (1 | 2, true) | (0, false) => {
                let members = read_list(input, |input| read_value(&self.bits_type(), input))?;
                members.iter().for_each(|member| self.insert(&mut state, member.to()));
            }
            (form, _) => bail!(IncorrectData, "A state of this aggregate has no form {form}"),
        }
        Ok(Rc::new(state))
    }

    fn chips(&self, state: &Rc<State>) -> Vec<Chip> {
        if state.registers.is_empty() {
            return self.members(state).chips();
        }
        vec![chip("", format!("{} of {} registers", used(&state.registers), self.sketch.size()), Combines::Union)]
    }

    fn picture(&self, state: &Rc<State>) -> Picture {
        if state.registers.is_empty() { self.members(state).picture() } else { self.sketch.picture(&state.registers) }
    }

    fn note(&self, state: &Rc<State>) -> Option<&'static str> {
        (!state.registers.is_empty() && !self.sketch.matches_clickhouse(&state.registers)).then_some(
            "The registers are ClickHouse's. From about 180,000 to 650,000 values it corrects the estimate from a \
             table, and Mergescope by a formula, so the two differ slightly, within the sketch's error of 0.3%.",
        )
    }

    fn heap_bytes(&self, state: &Rc<State>) -> usize {
        state.set.heap_bytes() + state.registers.len()
    }
}
