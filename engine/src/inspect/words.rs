//! Numbers and lists, as the page's sentences write them.

/// `1,234,567`.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 row`, `2,000 rows`.
pub fn count(value: impl TryInto<u64>, noun: &str) -> String {
    let value = value.try_into().unwrap_or_default();
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// `a, b and c`, or `a, b, c and 7 more`.
pub fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items[..] {
        [] => String::new(),
        [only] => only.to_owned(),
        [_, _, _, _, _, ..] => format!("{} and {} more", items[..3].join(", "), number(items.len() as u64 - 3)),
        [ref others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// At most `limit` characters, and an ellipsis if there were more.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The start of a text, with single spaces for its line breaks and indents.
pub fn one_line(text: &str, limit: usize) -> String {
    shorten(&Vec::from_iter(text.split_whitespace().take(limit)).join(" "), limit)
}

/// `2C 01`, and an ellipsis if these are only the first of `length` bytes.
pub fn hex(bytes: &[u8], length: u64) -> String {
    let digits: Vec<String> = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
    digits.join(" ") + if length > bytes.len() as u64 { " …" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_counts_and_lists() {
        assert_eq!([count(1, "row"), count(999, "row"), count(1000, "row")], ["1 row", "999 rows", "1,000 rows"]);
        assert_eq!([list(&["a"]), list(&["a", "b", "c"])], ["a", "a, b and c"]);
        assert_eq!(list(&["a", "b", "c", "d", "e"]), "a, b, c and 2 more");
        assert_eq!([shorten("書籍", 2), shorten("書籍です", 2)], ["書籍", "書籍…"]);
    }
}
