//! The input is taken as a link, as what a link unpacks to, and as a script or lesson file.
#![no_main]

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use libfuzzer_sys::fuzz_target;
use mergescope_engine::inspect::lessons::Lesson;
use mergescope_engine::inspect::saved::Saved;
use miniz_oxide::deflate::compress_to_vec_zlib;

fuzz_target!(|input: &[u8]| {
    // Hardly any change to a link gets past its checksum.
    let packed = format!("v1.{}", BASE64.encode(compress_to_vec_zlib(input, 0)));
    let opened =
        [Saved::from_link(&String::from_utf8_lossy(input)), Saved::from_link(&packed), Saved::from_file("f", input)];
    opened.into_iter().flatten().for_each(open);
});

/// What the page does with it before anything runs.
fn open(saved: Saved) {
    let shown = saved.with_setup_shown();
    let document = shown.document();
    _ = Lesson::in_setup(&document.setup).map(|lesson| lesson.is_revealed_in(&document));
    _ = (0..document.script.steps().len()).map(|step| document.script.lead_in(step)).max();
    document.expecting_failure_of(0).with_statements(document.position(), "SELECT 1;").text_to_run();
    _ = Saved::from_file("f", shown.to_file().as_bytes());
    if let Some(link) = shown.to_link() {
        assert_eq!(Saved::from_link(&link), Ok(shown));
    }
}
