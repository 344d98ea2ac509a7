use super::prelude::*;
use crate::aggregates::call::Nulls;

pub const COUNT: Family = Family { names: "~count", bind, about: "Keeps the number of rows." };

pub struct Count;

fn bind(call: &Call) -> Result<Bound> {
    call.no_parameters()?;
    if call.arguments.len() > 1 {
        return Err(call.wrong_count("0 or 1"));
    }
    Ok(Bound { layout: "count".into(), nulls: Nulls::Skipped, ..call.bound(Count, DataType::UInt64)? })
}

impl Aggregate for Count {
    type State = u64;

    fn add(&self, counts: &mut [u64], grouping: Grouping, _: &[Column]) -> Result<()> {
        match grouping {
            Grouping::Each(groups) => groups.iter().for_each(|&group| self.merge(&mut counts[group as usize], &1)),
            Grouping::All { group, rows } => self.merge(&mut counts[group as usize], &(rows as u64)),
        }
        Ok(())
    }

    fn add_masked(&self, count: &mut u64, _: &[Column], keep: &[u8]) -> bool {
        self.merge(count, &keep.iter().map(|&flag| u32::from(flag != 0)).sum::<u32>().into());
        true
    }

    fn merge(&self, count: &mut u64, other: &u64) {
        *count = count.wrapping_add(*other);
    }

    fn finalize(&self, count: &u64) -> Result<Value> {
        Ok(Value::UInt(*count))
    }

    fn finalize_all(&self, counts: &[u64]) -> Option<Result<Column>> {
        Some(Ok(counts.to_vec().into()))
    }

    fn write(&self, count: &u64, out: &mut StateWriter) {
        out.varint("count", *count);
    }

    fn read(&self, input: &mut &[u8]) -> Result<u64> {
        read_varint(input)
    }

    fn chips(&self, count: &u64) -> Vec<Chip> {
        vec![chip("n", count, Combines::Sum)]
    }
}
