use super::prelude::*;
use crate::aggregates::support::show::{list_chip, list_picture};
use crate::types::{SortKey, sort};

pub const INTERSECTIONS: Family = Family {
    names: "maxIntersections maxIntersectionsPosition",
    bind,
    about: "Keeps the start and the end of every interval.",
};

struct Intersections {
    data_type: DataType,
    gives_position: bool,
}

/// A position, with 1 if an interval starts there and -1 if one ends.
type Edge = (Value, i64);

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    let ([start, end], gives_position) = (call.exactly()?, call.name.ends_with("Position"));
    call.require(start, is_narrow(start) && (start.is_integer() || start.is_float()), "integers or floats")?;
    call.require(end, start == end, "a start and an end of one type")?;
    let result = if gives_position { start.clone() } else { DataType::UInt64 };
    call.bound(Intersections { data_type: start.clone(), gives_position }, result)
}

impl Intersections {
    /// Each position fills eight bytes.
    fn padding(&self) -> usize {
        8 - primitive_of(&self.data_type).bytes()
    }

    fn texts<'a>(&'a self, edges: &'a [Edge]) -> impl ExactSizeIterator<Item = String> {
        edges.iter().map(|(at, step)| format!("{step:+} at {}", show(at, &self.data_type)))
    }
}

impl Aggregate for Intersections {
    type State = Rc<Vec<Edge>>;

    fn add(&self, states: &mut [Self::State], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        feed(states, grouping, 0..grouping.rows(), |edges, row| {
            let both = [(arguments[0].value(row), 1), (arguments[1].value(row), -1)];
            Rc::make_mut(edges).extend(both.into_iter().filter(|(at, _)| !at.to::<f64>().is_nan()));
        });
        Ok(())
    }

    fn merge(&self, edges: &mut Self::State, other: &Self::State) {
        Rc::make_mut(edges).extend_from_slice(other);
    }

    fn finalize(&self, edges: &Self::State) -> Result<Value> {
        let positions = Column::from_values(&self.data_type, edges.iter().map(|edge| &edge.0));
        let keys = [positions, edges.iter().map(|edge| edge.1).collect()].map(SortKey::ascending);
        let (mut open, mut most, mut position) = (0_i64, 0, &Value::Null);
        for (at, step) in sort(&keys, edges.len(), usize::MAX).into_iter().map(|edge| &edges[edge as usize]) {
            open = open.wrapping_add(*step);
            if open > most {
                (most, position) = (open, at);
            }
        }
        Ok(if self.gives_position { position.clone() } else { Value::UInt(most as u64) })
    }

    fn write(&self, edges: &Self::State, out: &mut StateWriter) {
        out.varint("starts and ends", edges.len() as u64);
        for (at, step) in edges.iter() {
            write_field("position", at, &self.data_type, out);
            if self.padding() > 0 {
                out.field("padding", &|out| out.extend(&[0; 8][..self.padding()]), &String::new);
            }
            out.number("step", *step);
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Self::State> {
        let edge = |input: &mut &[u8]| {
            let at = read_value(&self.data_type, input)?;
            read_bytes(self.padding() as u64, input)?;
            Ok((at, read_number(input)?))
        };
        read_list(input, edge).map(Rc::new)
    }

    fn chips(&self, edges: &Self::State) -> Vec<Chip> {
        vec![list_chip(&mut self.texts(edges), Combines::Concatenation)]
    }

    fn picture(&self, edges: &Self::State) -> Picture {
        list_picture(&mut self.texts(edges))
    }

    fn heap_bytes(&self, edges: &Self::State) -> usize {
        size_of_val(edges.as_slice())
    }
}
