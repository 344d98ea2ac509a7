//! Writes the bytes of a state and, when asked, what each field means. One `write` so serves storage and the page.

use std::fmt::Display;

use super::{ByteField, Native, binary};

pub struct StateWriter<'a> {
    bytes: &'a mut Vec<u8>,
    fields: Option<&'a mut Vec<ByteField>>,
}

const MOST_FIELDS: usize = 48;
const MOST_BYTES_SHOWN: usize = 32;

impl<'a> StateWriter<'a> {
    pub fn plain(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, fields: None }
    }

    /// The fields that `write` writes.
    pub fn annotate(write: &dyn Fn(&mut StateWriter)) -> Vec<ByteField> {
        let (mut bytes, mut fields) = (Vec::new(), Vec::new());
        write(&mut StateWriter { bytes: &mut bytes, fields: Some(&mut fields) });
        let annotated = fields.iter().map(|field| field.length as usize).sum();
        if let rest @ [_, ..] = &bytes[annotated..] {
            fields.push(byte_field("the rest", format!("{} more bytes", rest.len()), rest));
        }
        fields
    }

    pub fn field(&mut self, label: &str, write: &dyn Fn(&mut Vec<u8>), meaning: &dyn Fn() -> String) {
        let start = self.bytes.len();
        write(self.bytes);
        if let Some(fields) = self.fields.as_mut().filter(|fields| fields.len() < MOST_FIELDS) {
            fields.push(byte_field(label, meaning(), &self.bytes[start..]));
        }
    }

    /// A number in as few bytes as it needs.
    pub fn varint(&mut self, label: &str, number: u64) {
        self.field(label, &|out| binary::write_varint(number, out), &|| number.to_string());
    }

    pub fn number<T: Native + Display>(&mut self, label: &str, number: T) {
        self.field(label, &|out| number.write_le(out), &|| number.to_string());
    }

    pub fn flag(&mut self, label: &str, is_set: bool) {
        self.field(label, &|out| out.push(is_set.into()), &|| if is_set { "yes" } else { "no" }.into());
    }
}

fn byte_field(label: &str, meaning: String, bytes: &[u8]) -> ByteField {
    let shown = bytes[..bytes.len().min(MOST_BYTES_SHOWN)].to_vec();
    ByteField { label: label.into(), meaning, bytes: shown, length: bytes.len() as u64 }
}
