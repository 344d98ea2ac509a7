//! Any script is run and drawn.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use mergescope_engine::inspect::workspace::Workspace;
use mergescope_fuzz::{mutate_sql, run};

fuzz_target!(|script: &str| run(&mut Workspace::new(|| 0.0), script));

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_sql(buffer, size, max_size, seed)
});
