use super::prelude::*;
use crate::types::binary::{read_string, write_string};
use crate::types::text::{Style, Writer};

pub const GROUP_CONCAT: Family =
    Family { names: "groupConcat/~group_concat/~string_agg", bind, about: "Keeps the joined text." };

struct GroupConcat {
    writer: Writer,
    delimiter: Vec<u8>,
    limit: Option<u64>,
    /// The zeros that pad a FixedString are dropped.
    is_padded: bool,
}

#[derive(Clone, Default)]
struct Text {
    bytes: Vec<u8>,
    /// Where each value starts and ends. Only kept under a limit.
    pieces: Vec<(usize, usize)>,
}

fn bind(call: &Call) -> Result<Bound> {
    let (argument, delimiter_argument) = match call.arguments {
        [argument] => (argument, None),
        [argument, delimiter] => (argument, Some(delimiter)),
        _ => return Err(call.wrong_count("1, or 2 with a delimiter")),
    };
    call.at_most_parameters(2)?;
    let delimiter = call.parameters.first();
    if let Some(given) = delimiter_argument.or(delimiter.map(|delimiter| &delimiter.data_type)) {
        call.require(given, given.is_string(), "a string as the delimiter")?;
    }
    let aggregate = GroupConcat {
        writer: Writer::new(argument, Style::Plain, call.environment)?,
        delimiter: delimiter.and_then(|delimiter| delimiter.value.as_bytes()).unwrap_or_default().to_vec(),
        limit: call.positive_parameter(1)?,
        is_padded: matches!(argument.plain(), DataType::FixedString(_)),
    };
    call.bound(aggregate, DataType::String)
}

impl GroupConcat {
    fn push(&self, text: &mut Rc<Text>, delimiter: &[u8], piece: &[u8]) {
        if self.limit.is_some_and(|limit| text.pieces.len() as u64 >= limit) {
            return;
        }
        let text = Rc::make_mut(text);
        if !text.bytes.is_empty() {
            text.bytes.extend_from_slice(delimiter);
        }
        text.pieces.extend(self.limit.map(|_| (text.bytes.len(), text.bytes.len() + piece.len())));
        text.bytes.extend_from_slice(piece);
    }
}

fn shown(text: &Text) -> String {
    show(&Value::Bytes(text.bytes.clone()), &DataType::String)
}

impl Aggregate for GroupConcat {
    type State = Rc<Text>;

    fn add(&self, states: &mut [Rc<Text>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let (given, mut piece) = (arguments.get(1).map(|delimiters| delimiters.value(0)), Vec::new());
        let delimiter = given.as_ref().and_then(Value::as_bytes).unwrap_or(&self.delimiter);
        feed(states, grouping, 0..grouping.rows(), |text, row| {
            piece.clear();
            self.writer.write(&arguments[0], row, &mut piece);
            while piece.pop_if(|last| self.is_padded && *last == 0).is_some() {}
            self.push(text, delimiter, &piece);
        });
        Ok(())
    }

    fn merge(&self, text: &mut Rc<Text>, other: &Rc<Text>) {
        if self.limit.is_none() && !other.bytes.is_empty() {
            self.push(text, &self.delimiter, &other.bytes);
        }
        other.pieces.iter().for_each(|&(start, end)| self.push(text, &self.delimiter, &other.bytes[start..end]));
    }

    fn finalize(&self, text: &Rc<Text>) -> Result<Value> {
        Ok(Value::Bytes(text.bytes.clone()))
    }

    fn write(&self, text: &Rc<Text>, out: &mut StateWriter) {
        out.field("length, text", &|out| write_string(&text.bytes, out), &|| shown(text));
        if self.limit.is_some() {
            out.varint("values", text.pieces.len() as u64);
        }
        for &(start, end) in &text.pieces {
            out.varint("start", start as u64);
            out.varint("end", end as u64);
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Rc<Text>> {
        let bytes = read_string(input)?.to_vec();
        let piece = |input: &mut &[u8]| match (read_varint(input)?, read_varint(input)?) {
            (start, end) if start <= end && end <= bytes.len() as u64 => Ok((start as usize, end as usize)),
            _ => bail!(BadArguments, "A state of groupConcat places a value outside its text"),
        };
        let pieces = if self.limit.is_some() { read_list(input, piece)? } else { Vec::new() };
        Ok(Rc::new(Text { bytes, pieces }))
    }

    fn chips(&self, text: &Rc<Text>) -> Vec<Chip> {
        vec![chip("text", shown(text), Combines::Concatenation)]
    }

    fn heap_bytes(&self, text: &Rc<Text>) -> usize {
        text.bytes.len()
    }
}
