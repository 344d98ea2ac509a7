use super::prelude::*;
use crate::aggregates::support::items::{Form, ItemFormat, narrow_number};
use crate::aggregates::support::numbers::bits;
use crate::aggregates::support::show::{list_chip, list_picture};
use crate::runtime::memory;
use crate::types::StringBuilder;
use crate::with_primitive;

pub const GROUP_ARRAY: Family = Family {
    names: "groupArray/~array_agg groupArrayLast",
    bind,
    about: "Keeps values in order of arrival. Given a limit, groupArray keeps the first, and groupArrayLast \
        overwrites the oldest.",
};

struct GroupArray {
    format: ItemFormat,
    limit: usize,
}

/// The last values, in a ring.
struct GroupArrayLast(GroupArray);

#[derive(Clone, Default)]
struct Ring {
    items: Vec<Vec<u8>>,
    seen: u64,
}

/// The size that a parameter gives to an array.
pub fn limit_of(call: &Call) -> Result<Option<usize>> {
    call.at_most_parameters(1)?;
    Ok(call.positive_parameter(0)?.map(|limit| limit.try_into().unwrap_or(usize::MAX)))
}

fn bind(call: &Call) -> Result<Bound> {
    let [argument] = call.exactly()?;
    let (limit, result_type) = (limit_of(call)?, DataType::array(argument.clone()));
    let array = GroupArray { format: ItemFormat::for_lists(argument), limit: limit.unwrap_or(usize::MAX) };
    match (call.name, limit) {
        ("groupArray", _) => call.bound(array, result_type),
        (_, Some(_)) => call.bound(GroupArrayLast(array), result_type),
        (name, None) => bail!(BadArguments, "{name} needs a size, as in {name}(10)(x)"),
    }
}

impl GroupArray {
    fn write_items(&self, items: &mut dyn ExactSizeIterator<Item = &[u8]>, out: &mut StateWriter) {
        out.varint("values", items.len() as u64);
        items.for_each(|item| self.format.write(item, out));
    }

    fn read_items(&self, input: &mut &[u8]) -> Result<Vec<Vec<u8>>> {
        let count = read_varint(input)?;
        let most = if let Form::Number(_) = self.format.form { 0xFF_FFFF } else { u32::MAX };
        if count > u64::from(most).min(self.limit as u64) {
            bail!(TooLargeArraySize, "The bytes announce {count} values, which is more than this state can hold");
        }
        read_items(count, input, |input| self.format.read(input).map(<[u8]>::to_vec))
    }
}

fn arrays_of_numbers(lists: &[Rc<StringBuilder>], primitive: Primitive) -> Result<Column> {
    let count: u64 = lists.iter().map(|list| list.len() as u64).sum();
    memory::reserve(count * primitive.bytes() as u64)?;
    let mut offsets = vec![0];
    let values = with_primitive!(narrow: primitive, T => {
        let mut values = Vec::with_capacity(count as usize);
        for list in lists {
            values.extend(list.bytes.chunks_exact(size_of::<T>()).map(|item| T::read_le(item).unwrap_or_default()));
            offsets.push(values.len() as u32);
        }
        values.into()
    }, else unreachable!("the number is narrow"));
    Ok(Column::array(offsets, values))
}

impl Aggregate for GroupArray {
    type State = Rc<StringBuilder>;

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let (mut spare, width) = (Vec::new(), narrow_number(&self.format.data_type).map(Primitive::bytes));
        let words = width.map(|_| bits(&arguments[0]));
        feed_together(states, grouping, &mut |list, rows| {
            let rows = &rows[..rows.len().min(self.limit - list.len())];
            if let (Some(width), Some(words), 2..) = (width, &words, rows.len()) {
                return Rc::make_mut(list).push_words(rows.iter().map(|&row| words[row as usize]), width);
            }
            for &row in rows {
                let item = self.format.item(&arguments[0], row as usize, &mut spare);
                if list.is_empty() {
                    // Growing from nothing would move most lists three times.
                    *list = Rc::new(StringBuilder::with_capacity(7, (4 * item.len()).clamp(32, 256)));
                }
                Rc::make_mut(list).push(item);
            }
        });
        Ok(())
    }

    fn merge(&self, list: &mut Self::State, other: &Self::State) {
        if list.is_empty() {
            return list.clone_from(other);
        }
        let count = other.len().min(self.limit - list.len());
        Rc::make_mut(list).append_first(other, count);
    }

    fn finalize(&self, list: &Self::State) -> Result<Value> {
        Ok(self.format.array(&mut list.iter()))
    }

    fn finalize_all(&self, lists: &[Self::State]) -> Option<Result<Column>> {
        Some(match narrow_number(&self.format.data_type) {
            Some(primitive) => arrays_of_numbers(lists, primitive),
            None => self.format.arrays(lists.len(), &|row, push| lists[row].iter().for_each(push)),
        })
    }

    fn write(&self, list: &Self::State, out: &mut StateWriter) {
        self.write_items(&mut list.iter(), out);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        let mut list = StringBuilder::default();
        self.read_items(input)?.iter().for_each(|item| list.push(item));
        Ok(Rc::new(list))
    }

    fn chips(&self, list: &Self::State) -> Vec<Chip> {
        vec![list_chip(&mut list.iter().map(|item| self.format.show(item)), Combines::Concatenation)]
    }

    fn picture(&self, list: &Self::State) -> Picture {
        list_picture(&mut list.iter().map(|item| self.format.show(item)))
    }

    fn heap_bytes(&self, list: &Self::State) -> usize {
        list.bytes.len() + 4 * list.len()
    }
}

impl GroupArrayLast {
    /// The emptied place of the next value.
    fn next<'a>(&self, ring: &'a mut Ring) -> &'a mut Vec<u8> {
        let place = ((ring.seen % self.0.limit as u64) as usize).min(ring.items.len());
        ring.seen = ring.seen.wrapping_add(1);
        ring.items.resize(ring.items.len().max(place + 1), Vec::new());
        ring.items[place].clear();
        &mut ring.items[place]
    }
}

impl Aggregate for GroupArrayLast {
    type State = Rc<Ring>;

    fn add(&self, states: &mut [Rc<Ring>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let encode = |ring: &mut Rc<Ring>, row| self.0.format.encode(&arguments[0], row, self.next(Rc::make_mut(ring)));
        feed(states, grouping, 0..grouping.rows(), encode);
        Ok(())
    }

    fn merge(&self, ring: &mut Rc<Ring>, other: &Rc<Ring>) {
        let (seen, ring) = (ring.seen.wrapping_add(other.seen), Rc::make_mut(ring));
        other.items.iter().for_each(|item| self.next(ring).clone_from(item));
        ring.seen = seen;
    }

    fn finalize(&self, ring: &Rc<Ring>) -> Result<Value> {
        Ok(self.0.format.array(&mut ring.items.iter().map(Vec::as_slice)))
    }

    fn write(&self, ring: &Rc<Ring>, out: &mut StateWriter) {
        self.0.write_items(&mut ring.items.iter().map(Vec::as_slice), out);
        out.number("values seen", ring.seen);
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<Ring>> {
        Ok(Rc::new(Ring { items: self.0.read_items(input)?, seen: read_number(input)? }))
    }

    fn chips(&self, ring: &Rc<Ring>) -> Vec<Chip> {
        let list = list_chip(&mut ring.items.iter().map(|item| self.0.format.show(item)), Combines::Concatenation);
        vec![list, chip("n", ring.seen, Combines::Sum)]
    }

    fn picture(&self, ring: &Rc<Ring>) -> Picture {
        list_picture(&mut ring.items.iter().map(|item| self.0.format.show(item)))
    }

    fn heap_bytes(&self, ring: &Rc<Ring>) -> usize {
        ring.items.len() * 48
    }
}
