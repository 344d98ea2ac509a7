//! Prints what `mergescope check` would for each file, without building the package. `--passes` lists those too.

use mergescope_engine::check::{Budget, History, Report, Status};
use mergescope_engine::runtime::run_to_end;

fn main() -> std::io::Result<()> {
    let (options, files): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word == "--passes");
    for file in files {
        let script = std::fs::read_to_string(&file)?;
        let report = run_to_end(Report::of(&History::new(&script), Budget::THOROUGH));
        print!("{}", report.to_text(&file, &script));
        for verdict in report.verdicts.iter().filter(|verdict| verdict.status == Status::Passed && !options.is_empty())
        {
            println!("  {}: {}. {}", verdict.subject, verdict.headline, verdict.notes.join(" "));
        }
    }
    Ok(())
}
