//! `sumMap`, `minMap` and `maxMap` over an array of keys and arrays of values. Over a Map, they are the -Map combinator.

use super::prelude::*;
use crate::aggregates::support::columns::parallel_arrays;
use crate::aggregates::support::map_keys::MapKeys;
use crate::aggregates::support::numbers::sum_type;
use crate::aggregates::support::single::beats;
use crate::with_primitive;

pub const MAPPED_ARRAYS: Family = Family {
    names: "sumMappedArrays minMappedArrays maxMappedArrays sumMapWithOverflow sumMapFiltered \
        sumMapFilteredWithOverflow",
    bind,
    about: "Keeps each key once, with the sum, the least or the greatest of its values.",
};

struct MappedArrays {
    combines: Combines,
    key_type: DataType,
    /// What each array of values is kept as.
    stored_types: Vec<DataType>,
    written_types: Vec<DataType>,
    wanted_keys: Option<Vec<Value>>,
    is_tuple: bool,
}

#[derive(Clone, Default)]
struct Entries {
    keys: MapKeys,
    /// Those of each key in turn.
    values: Vec<Value>,
}

/// The name of the array form of `sum`, `min` or `max` with -Map.
pub fn name_for(nested: &str) -> String {
    format!("{nested}MappedArrays")
}

fn bind(call: &Call) -> Result<Bound> {
    let name = call.name.replace("MappedArrays", "Map");
    let call = Call { name: &name, ..*call };
    let (arrays, is_tuple) = match call.arguments {
        [only] if matches!(only.plain(), DataType::Tuple(_)) => (only.plain().children(), true),
        several => (several, false),
    };
    if arrays.len() < 2 {
        return Err(call.wrong_count("an array of keys and at least one of values"));
    }
    let element_of = |array: &DataType| match array.plain() {
        DataType::Array(element) => Ok(DataType::clone(element)),
        _ => Err(call.illegal(array, "arrays")),
    };
    let elements = arrays.iter().map(element_of).collect::<Result<Vec<_>>>()?;
    let wanted_keys = match call.parameters {
        _ if !name.contains("Filtered") => call.no_parameters().map(|()| None)?,
        [keys] if matches!(keys.value, Value::Array(_)) => Some(keys.value.elements().to_vec()),
        [other] => return Err(call.illegal(&other.data_type, "an array of the keys to keep as its parameter")),
        _ => bail!(NumberOfArgumentsDoesntMatch, "{name} needs an array of the keys to keep as its only parameter"),
    };
    let combines = match &name[..3] {
        "min" => Combines::Least,
        "max" => Combines::Greatest,
        _ => Combines::Sum,
    };

    let (mut results, mut stored_types, mut written_types) = (vec![elements[0].clone()], Vec::new(), Vec::new());
    for element in &elements[1..] {
        let value = element.base();
        call.require(element, value.is_number() || combines != Combines::Sum, "numbers to add")?;
        let wide = if value.is_number() { sum_type(value) } else { value.clone() };
        let widens = combines == Combines::Sum && !name.ends_with("Overflow") && !value.is_decimal();
        results.push(if widens { wide.clone() } else { value.clone() });
        let like_element = |of: DataType| if element.is_nullable() { of.nullable() } else { of };
        written_types.push(if call.version == Some(0) { element.clone() } else { like_element(wide.clone()) });
        stored_types.push(wide);
    }
    let key_type = elements[0].clone();
    let aggregate = MappedArrays { combines, key_type, stored_types, written_types, wanted_keys, is_tuple };
    let result_type = DataType::tuple(results.into_iter().map(DataType::array).collect());
    Ok(Bound { version: 1, ..call.bound(aggregate, result_type)? })
}

impl MappedArrays {
    fn insert(&self, entries: &mut Entries, key: &Value, values: &[Value]) {
        let start = entries.keys.insert(key) * values.len();
        if start == entries.values.len() {
            return entries.values.extend_from_slice(values);
        }
        for ((kept, value), of) in entries.values[start..].iter_mut().zip(values).zip(&self.stored_types) {
            if self.combines == Combines::Sum && !kept.is_null() {
                *kept = with_primitive!(primitive_of(of), T => kept.to::<T>().wrapping_sum(value.to()).to_value());
            } else if beats(value, kept, self.combines == Combines::Greatest) {
                kept.clone_from(value);
            }
        }
    }

    fn iter<'a>(&self, entries: &'a Entries) -> impl Iterator<Item = (&'a Value, &'a [Value])> {
        let width = self.stored_types.len();
        let (keys, mut order) = (entries.keys.keys(), entries.keys.ascending(&self.key_type));
        // A NULL key comes first here, though it sorts last.
        if order.last().is_some_and(|&last| keys[last as usize].is_null()) {
            order.rotate_right(1);
        }
        order.into_iter().map(move |at| (&keys[at as usize], &entries.values[at as usize * width..][..width]))
    }

    fn shown<'a>(&'a self, entries: &'a Entries) -> impl Iterator<Item = (String, String)> {
        self.iter(entries).map(|(key, values)| {
            let values = values.iter().zip(&self.written_types).map(|(value, of)| show(value, of));
            (show(key, &self.key_type), Vec::from_iter(values).join(" | "))
        })
    }
}

impl Aggregate for MappedArrays {
    type State = Rc<Entries>;

    fn add(&self, states: &mut [Rc<Entries>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let arrays = if self.is_tuple { arguments[0].elements() } else { arguments.into() };
        let (shape, elements) = parallel_arrays(&arrays)
            .map_err(|_| crate::error!(BadArguments, "The arrays of keys and values in one row differ in length"))?;
        let mut values = Vec::new();
        feed(states, grouping, shape.ranges(), |state, range| {
            for (at, key) in range.map(|at| (at, elements[0].value(at))) {
                if self.wanted_keys.as_ref().is_none_or(|wanted| wanted.contains(&key)) {
                    values.clear();
                    values.extend(elements[1..].iter().map(|column| column.value(at)));
                    self.insert(Rc::make_mut(state), &key, &values);
                }
            }
        });
        Ok(())
    }

    fn merge(&self, state: &mut Rc<Entries>, other: &Rc<Entries>) {
        if state.values.is_empty() {
            return state.clone_from(other);
        }
        let entries = other.keys.keys().iter().zip(other.values.chunks(self.stored_types.len()));
        entries.for_each(|(key, values)| self.insert(Rc::make_mut(state), key, values));
    }

    fn finalize(&self, state: &Rc<Entries>) -> Result<Value> {
        let is_zero = |value: &Value| value.to::<f64>() == 0.0;
        let mut arrays = vec![Vec::new(); 1 + self.stored_types.len()];
        for (key, values) in self.iter(state) {
            if self.combines != Combines::Sum || !values.iter().all(is_zero) {
                arrays
                    .iter_mut()
                    .zip([key].into_iter().chain(values))
                    .for_each(|(array, item)| array.push(item.clone()));
            }
        }
        Ok(Value::Tuple(arrays.into_iter().map(Value::Array).collect()))
    }

    fn write(&self, state: &Rc<Entries>, out: &mut StateWriter) {
        out.varint("keys", state.keys.len() as u64);
        for (key, values) in self.iter(state) {
            write_field("key", key, &self.key_type, out);
            values.iter().zip(&self.written_types).for_each(|(value, of)| write_field("value", value, of, out));
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<Entries>> {
        let mut entries = Entries::default();
        read_list(input, |input| {
            let key = read_value(&self.key_type, input)?;
            let values = self.written_types.iter().map(|of| read_value(of, input)).collect::<Result<Vec<_>>>()?;
            self.insert(&mut entries, &key, &values);
            Ok(())
        })?;
        Ok(Rc::new(entries))
    }

    fn chips(&self, state: &Rc<Entries>) -> Vec<Chip> {
        let mut texts = self.shown(state).map(|(key, values)| format!("{key}: {values}"));
        vec![chip("", listed("{}", &mut texts, state.keys.len()), self.combines)]
    }

    fn picture(&self, state: &Rc<Entries>) -> Picture {
        let (entries, total) = (self.shown(state).take(MOST_LISTED).collect(), state.keys.len() as u64);
        Picture::Entries { headings: ("key".into(), "value".into()), entries, total }
    }

    fn heap_bytes(&self, state: &Rc<Entries>) -> usize {
        state.keys.heap_bytes() + size_of_val(&state.values[..])
    }
}
