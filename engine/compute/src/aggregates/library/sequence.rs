use super::prelude::*;
use crate::aggregates::support::events::{Event, Marks, Timeline, time_type};

pub const SEQUENCE: Family = Family {
    names: "sequenceMatch sequenceCount",
    bind,
    about: "Keeps the time of every row that meets a condition. The pattern is looked for only at the end.",
};

const MOST_STEPS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// An event that meets any of these conditions: `(?1)` or `.`.
    Event(u32),
    /// `.*`, or a bound on the time since the last matched event, as in `(?t<=60)`. Any events may lie between.
    Gap { shortest: i128, longest: i128 },
}

const ANY_GAP: Part = Part::Gap { shortest: 0, longest: i128::MAX };

fn bind(call: &Call) -> Result<Bound> {
    let [pattern] = call.parameters else {
        bail!(NumberOfArgumentsDoesntMatch, "{0} needs a pattern, as in {0}('(?1).*(?2)')(time, a, b)", call.name)
    };
    match call.arguments.len() {
        ..3 => bail!(TooFewArgumentsForFunction, "{} needs a time and at least 2 conditions", call.name),
        34.. => bail!(TooManyArgumentsForFunction, "{} takes at most 32 conditions", call.name),
        _ => {}
    }
    let time_type = time_type(call)?;
    let Some(pattern) = pattern.value.as_bytes() else {
        bail!(BadGet, "The pattern of {} must be a string", call.name)
    };
    let parts = parse(&String::from_utf8_lossy(pattern), call.arguments.len() - 1)?;
    let counts = call.name == "sequenceCount";
    let evaluate = Box::new(move |mut events: &[Event]| {
        if !counts {
            return Ok(find(&parts, events)?.is_some().into());
        }
        let mut count = 0;
        while let Some(end) = find(&parts, events)?.filter(|_| !events.is_empty()) {
            (count, events) = (count + 1, &events[end.max(1)..]);
        }
        Ok(count)
    });
    call.bound(
        Timeline { time_type, marks: Marks::Bits, evaluate },
        if counts { DataType::UInt64 } else { DataType::UInt8 },
    )
}

fn parse(pattern: &str, conditions: usize) -> Result<Vec<Part>> {
    let (mut parts, mut rest) = (vec![ANY_GAP], pattern);
    while !rest.is_empty() {
        let bracket = rest.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
        let (part, after) = match (bracket, rest.strip_prefix(".*"), rest.strip_prefix('.')) {
            (Some((inside, after)), ..) => (parse_bracket(inside, conditions)?, after),
            (_, Some(after), _) => (Some(ANY_GAP), after),
            (_, _, after) => (after.map(|_| Part::Event(u32::MAX)), after.unwrap_or(rest)),
        };
        let Some(part) = part else { bail!(SyntaxError, "The pattern '{pattern}' cannot be read from '{rest}' on") };
        let is_timed = |part: &Part| matches!(part, Part::Gap { .. }) && *part != ANY_GAP;
        if is_timed(&part) && parts.last().is_some_and(is_timed) {
            bail!(BadArguments, "A bound on time must follow an event in the pattern '{pattern}'");
        }
        parts.push(part);
        rest = after;
    }
    Ok(parts)
}

fn parse_bracket(inside: &str, conditions: usize) -> Result<Option<Part>> {
    let (operator, digits) = inside.split_at(inside.find(|letter: char| letter.is_ascii_digit()).unwrap_or(0));
    let Ok(number) = digits.parse::<u64>().map(i128::from) else { return Ok(None) };
    let (shortest, longest) = match operator {
        "" if (1..=conditions as i128).contains(&number) => return Ok(Some(Part::Event(1 << (number - 1)))),
        "" => bail!(BadArguments, "The pattern names condition {number}, but there are only {conditions}"),
        "t<=" => (0, number),
        "t<" => (0, number - 1),
        "t>=" => (number, u64::MAX.into()),
        "t>" => (number + 1, u64::MAX.into()),
        "t==" => (number, number),
        _ => return Ok(None),
    };
    Ok(Some(Part::Gap { shortest, longest }))
}

/// The end of the first match. Each gap is tried as short as it can be, and lengthened when what follows fails.
fn find(parts: &[Part], events: &[Event]) -> Result<Option<usize>> {
    let is_timed = parts.iter().any(|part| matches!(part, Part::Gap { .. }) && *part != ANY_GAP);
    let (mut part, mut event, mut last, mut steps) = (0, 0, 0, 0);
    let mut open_gaps = Vec::new();
    while part < parts.len() && event < events.len() {
        let elapsed = i128::from(events[event].0) - i128::from(events[last].0);
        match parts[part] {
            Part::Event(wanted) if events[event].1 & wanted != 0 => (part, last, event) = (part + 1, event, event + 1),
            Part::Gap { shortest, longest } if (shortest..=longest).contains(&elapsed) => {
                // Without bounds on time, lengthening an earlier gap cannot help a later one.
                open_gaps.truncate(if is_timed { usize::MAX } else { 0 });
                open_gaps.push((part, event + 1, last));
                (part, last) = (part + 1, event);
            }
            Part::Gap { shortest, .. } if elapsed < shortest && event + 1 < events.len() => event += 1,
            _ => match std::iter::from_fn(|| open_gaps.pop()).find(|gap| gap.1 < events.len()) {
                Some(gap) => (part, event, last) = gap,
                None => break,
            },
        }
        steps += usize::from(is_timed);
        if steps > MOST_STEPS {
            bail!(TooSlow, "Matching the pattern takes more than {MOST_STEPS} steps");
        }
    }
    Ok(parts[part..].iter().all(|part| matches!(part, Part::Gap { shortest: 0, .. })).then_some(event))
}
