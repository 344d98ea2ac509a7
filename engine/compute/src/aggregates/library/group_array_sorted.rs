use std::cmp::Ordering;

use super::group_array::limit_of;
use super::prelude::*;
use crate::aggregates::support::items::{Form, ItemFormat};
use crate::aggregates::support::show::{list_chip, list_picture};
use crate::types::sort_items;

pub const GROUP_ARRAY_SORTED: Family =
    Family { names: "groupArraySorted", bind, about: "Keeps the least values so far, up to a limit." };

struct GroupArraySorted {
    data_type: DataType,
    limit: usize,
    /// Anything but a plain number is written after a flag.
    is_flagged: bool,
}

fn bind(call: &Call) -> Result<Bound> {
    let [argument] = call.exactly()?;
    let Some(limit) = limit_of(call)? else { bail!(BadArguments, "{0} needs a size, as in {0}(10)(x)", call.name) };
    let is_flagged = !matches!(ItemFormat::for_lists(argument).form, Form::Number(_));
    call.bound(GroupArraySorted { data_type: argument.clone(), limit, is_flagged }, DataType::array(argument.clone()))
}

impl GroupArraySorted {
    /// The values form a heap with the greatest on top, and the bytes show its exact shape.
    fn insert(&self, heap: &mut Vec<Value>, value: Value) {
        if heap.len() < self.limit {
            let mut place = heap.len();
            heap.push(value);
            while place > 0 && order(&heap[(place - 1) / 2], &heap[place]).is_lt() {
                heap.swap(place, (place - 1) / 2);
                place = (place - 1) / 2;
            }
        } else if order(&value, &heap[0]).is_lt() {
            heap[0] = value;
            let (mut place, mut child) = (0, 1);
            while child < heap.len() {
                child += usize::from(heap.get(child + 1).is_some_and(|right| order(&heap[child], right).is_lt()));
                if order(&heap[child], &heap[place]).is_lt() {
                    break;
                }
                heap.swap(place, child);
                (place, child) = (child, 2 * child + 1);
            }
        }
    }

    fn texts(&self, heap: &[Value]) -> impl ExactSizeIterator<Item = String> {
        sorted(heap).into_iter().map(|value| show(&value, &self.data_type))
    }
}

/// Unlike ORDER BY, this puts a NULL inside a tuple or an array first.
fn order(left: &Value, right: &Value) -> Ordering {
    if left.is_number() { left.cmp(right) } else { left.compare(right, Ordering::Less, Ordering::Less) }
}

fn sorted(heap: &[Value]) -> Vec<Value> {
    let mut values = heap.to_vec();
    sort_items(&mut values, &order);
    values
}

impl Aggregate for GroupArraySorted {
    type State = Rc<Vec<Value>>;

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, 0..grouping.rows(), |heap, row| {
            self.insert(Rc::make_mut(heap), arguments[0].value(row))
        });
        Ok(())
    }

    fn merge(&self, heap: &mut Self::State, other: &Self::State) {
        other.iter().for_each(|value| self.insert(Rc::make_mut(heap), value.clone()));
    }

    fn finalize(&self, heap: &Self::State) -> Result<Value> {
        Ok(Value::Array(sorted(heap)))
    }

    fn write(&self, heap: &Self::State, out: &mut StateWriter) {
        out.varint("values", heap.len() as u64);
        for value in heap.iter() {
            if self.is_flagged {
                out.flag("a value follows", true);
            }
            write_field("value", value, &self.data_type, out);
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        let values = read_list(input, |input| {
            read_bytes(self.is_flagged.into(), input)?;
            read_value(&self.data_type, input)
        })?;
        let mut heap = Vec::new();
        values.into_iter().for_each(|value| self.insert(&mut heap, value));
        Ok(Rc::new(heap))
    }

    fn chips(&self, heap: &Self::State) -> Vec<Chip> {
        vec![list_chip(&mut self.texts(heap), Combines::Otherwise)]
    }

    fn picture(&self, heap: &Self::State) -> Picture {
        list_picture(&mut self.texts(heap))
    }

    fn heap_bytes(&self, heap: &Self::State) -> usize {
        size_of_val(heap.as_slice())
    }
}
