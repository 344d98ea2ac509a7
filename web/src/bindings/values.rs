//! ClickHouse's values as JavaScript's, with nothing lost.

use js_sys::{Array, BigInt, Map, Object, Uint8Array};
use mergescope_engine::aggregates::summarize;
use mergescope_engine::error::Result;
use mergescope_engine::runtime::Environment;
use mergescope_engine::types::text::{Style, Writer};
use mergescope_engine::types::{AggregateFunction, Block, Column, DataType, Field, States, Value};
use wasm_bindgen::prelude::*;

/// An object for each row.
pub fn rows(schema: &[Field], blocks: &[Block], environment: &Environment) -> Result<Array> {
    let names: Vec<JsValue> = schema.iter().map(|field| field.name.as_str().into()).collect();
    let readers = schema.iter().map(|field| Reader::new(&field.data_type, environment));
    let (readers, rows) = (readers.collect::<Result<Vec<_>>>()?, Array::new());
    for block in blocks {
        for row in 0..block.rows {
            let values = readers.iter().zip(&block.columns).map(|(reader, column)| reader.read(&column.value(row)));
            rows.push(&from_entries(names.iter().cloned().zip(values.collect::<Result<Vec<_>>>()?)));
        }
    }
    Ok(rows)
}

pub fn object(members: &[(&str, JsValue)]) -> JsValue {
    from_entries(members.iter().map(|(name, value)| ((*name).into(), value.clone())))
}

/// Converts the values of one type.
struct Reader {
    base: DataType,
    /// For a state, the one child reads its final value.
    children: Vec<Reader>,
    text: Writer,
}

impl Reader {
    fn new(data_type: &DataType, environment: &Environment) -> Result<Self> {
        let base = data_type.base().clone();
        let children = match &base {
            DataType::AggregateFunction(function) => vec![function.result_type()],
            _ => base.children().to_vec(),
        };
        let children = children.iter().map(|child| Self::new(child, environment)).collect::<Result<_>>()?;
        Ok(Self { text: Writer::new(&base, Style::Plain, environment)?, base, children })
    }

    fn read(&self, value: &Value) -> Result<JsValue> {
        use DataType::*;
        let elements = value.elements();
        Ok(match (&self.base, value) {
            (_, Value::Null) | (Nothing, _) => JsValue::NULL,
            (Bool, _) => (value.to::<u8>() != 0).into(),
            (UInt8 | UInt16 | UInt32 | Int8 | Int16 | Int32 | Float32 | Float64, _) => value.to::<f64>().into(),
            (UInt64, _) => value.to::<u64>().into(),
            (Int64 | Interval(_), _) => value.to::<i64>().into(),
            (UInt128 | UInt256 | Int128 | Int256, _) => BigInt::new(&self.as_text(value)).unwrap_throw().into(),
            (String | FixedString(_), Value::Bytes(bytes)) => text_or_bytes(bytes),
            (Array(_), _) => self.read_all(elements, |_| 0)?.into_iter().collect::<js_sys::Array>().into(),
            (Tuple(tuple), _) if tuple.names.is_empty() => {
                self.read_all(elements, |index| index)?.into_iter().collect::<js_sys::Array>().into()
            }
            (Tuple(tuple), _) => {
                from_entries(tuple.names.iter().map(JsValue::from).zip(self.read_all(elements, |index| index)?))
            }
            (DataType::Map(_), _) => self.read_map(elements)?.into(),
            (Variant(_), Value::Tuple(_)) => {
                let member = usize::from(elements[0].to::<u8>());
                self.children.get(member).map_or(Ok(JsValue::NULL), |reader| reader.read(&elements[member + 1]))?
            }
            (AggregateFunction(function), Value::State(states)) => self.read_state(&**function, &**states)?,
            _ => self.as_text(value),
        })
    }

    fn read_all(&self, values: &[Value], child: fn(usize) -> usize) -> Result<Vec<JsValue>> {
        values.iter().enumerate().map(|(index, value)| self.children[child(index)].read(value)).collect()
    }

    /// Of keys that repeat, the first counts, as it does for `map[key]`.
    fn read_map(&self, entries: &[Value]) -> Result<Map> {
        let map = Map::new();
        for entry in entries {
            let pair = self.read_all(entry.elements(), |index| index)?;
            if !map.has(&pair[0]) {
                map.set(&pair[0], &pair[1]);
            }
        }
        Ok(map)
    }

    fn read_state(&self, function: &dyn AggregateFunction, states: &dyn States) -> Result<JsValue> {
        let chips = summarize(function, states, 0)?.chips;
        let chips = chips.into_iter().map(|chip| object(&[("label", chip.label.into()), ("text", chip.text.into())]));
        let mut bytes = Vec::new();
        states.serialize(0, &mut bytes);
        Ok(object(&[
            ("type", self.base.to_string().into()),
            ("value", self.children[0].read(&states.finalize()?.value(0))?),
            ("contents", chips.collect::<Array>().into()),
            ("bytes", Uint8Array::from(&bytes[..]).into()),
        ]))
    }

    fn as_text(&self, value: &Value) -> JsValue {
        let mut text = Vec::new();
        self.text.write(&Column::from_values(&self.base, [value]), 0, &mut text);
        text_or_bytes(&text)
    }
}

fn text_or_bytes(bytes: &[u8]) -> JsValue {
    str::from_utf8(bytes).map_or_else(|_| Uint8Array::from(bytes).into(), JsValue::from_str)
}

/// Unlike assignment, this makes an ordinary member of a column named `__proto__`.
fn from_entries(members: impl Iterator<Item = (JsValue, JsValue)>) -> JsValue {
    let entries: Array = members.map(|(name, value)| Array::of2(&name, &value)).collect();
    Object::from_entries(&entries).unwrap_throw().into()
}
