use super::prelude::*;
use crate::aggregates::support::events::{Event, Marks, Timeline, time_type};
use crate::error::Error;

pub const FUNNEL: Family = Family {
    names: "windowFunnel",
    bind,
    about: "Keeps the time of every row that meets a condition. The chain is looked for only at the end.",
};

#[derive(Default)]
struct Funnel {
    steps: usize,
    window: u64,
    strict_order: bool,
    strict_increase: bool,
    strict_deduplication: bool,
}

fn bind(call: &Call) -> Result<Bound> {
    let Some(window) = call.parameters.first() else {
        bail!(NumberOfArgumentsDoesntMatch, "windowFunnel needs a window, as in windowFunnel(3600)(time, a, b)")
    };
    if !(2..=33).contains(&call.arguments.len()) {
        return Err(call.wrong_count("a time and from 1 to 32 conditions"));
    }
    let time_type = time_type(call)?;
    let Value::UInt(window) = window.value else { bail!(BadGet, "The window of windowFunnel must be a whole number") };
    let mut funnel = Funnel { steps: call.arguments.len() - 1, window, ..Funnel::default() };
    for mode in &call.parameters[1..] {
        match &*String::from_utf8_lossy(mode.value.as_bytes().unwrap_or_default()) {
            "strict_order" => funnel.strict_order = true,
            "strict_increase" => funnel.strict_increase = true,
            "strict_deduplication" => funnel.strict_deduplication = true,
            mode @ ("strict_once" | "allow_reentry") => {
                return Err(Error::unsupported(format_args!("windowFunnel's mode {mode}")));
            }
            mode => bail!(BadArguments, "windowFunnel has no mode named '{mode}'"),
        }
    }
    let marks = Marks::Numbered { keeps_others: funnel.strict_order };
    let evaluate = Box::new(move |events: &[Event]| Ok(funnel.longest_chain(events) as u64));
    call.bound(Timeline { time_type, marks, evaluate }, DataType::UInt8)
}

impl Funnel {
    fn longest_chain(&self, events: &[Event]) -> usize {
        // For each step reached so far: when the latest chain that reaches it began, and when it got there.
        let mut reached: Vec<(u64, u64)> = Vec::new();
        for &(time, step) in events {
            let step = step as usize;
            let begun = match step {
                0 if reached.is_empty() => continue,
                0 => break,
                1 => time,
                _ if self.strict_deduplication && step <= reached.len() => break,
                _ => match reached.get(step - 2) {
                    None if self.strict_order && !reached.is_empty() => break,
                    Some(&(begun, last)) if time - begun <= self.window && (last < time || !self.strict_increase) => {
                        begun
                    }
                    _ => continue,
                },
            };
            reached.resize(reached.len().max(step), (0, 0));
            reached[step - 1] = (begun, time);
            if reached.len() == self.steps {
                break;
            }
        }
        reached.len()
    }
}
