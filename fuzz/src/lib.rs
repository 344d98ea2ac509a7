//! What the fuzz targets share. `npm run fuzz` runs them.

mod allocator;
mod mutation;

use mergescope_engine::error::Error;
use mergescope_engine::inspect::script::Document;
use mergescope_engine::inspect::workspace::{Run, Workspace};
pub use mutation::mutate_sql;

/// Work that pauses this often can be cancelled, so it need not end.
const MOST_PAUSES: usize = 3;

/// Runs a script as the page does, and draws the step at which it stops.
pub fn run(workspace: &mut Workspace, script: &str) {
    let document = Document::new("", script);
    workspace.start(Run::new(&document, Vec::new()));
    (0..=document.position() + MOST_PAUSES).for_each(|_| workspace.work());
    workspace.cancel();
    workspace.show();
}

pub fn assert_underlines_text(error: &Error, text: &str) {
    assert!(error.span().is_none_or(|span| text.get(span.range()).is_some()), "{error} points outside the text");
}

/// The first line as text, and the bytes after it.
pub fn split_heading(input: &[u8]) -> Option<(&str, &[u8])> {
    let end = input.iter().position(|&byte| byte == b'\n')?;
    Some((str::from_utf8(&input[..end]).ok()?, &input[end + 1..]))
}
