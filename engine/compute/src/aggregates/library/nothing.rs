use super::prelude::*;

pub const NOTHING: Family = Family {
    names: "nothing nothingNull nothingUInt64",
    bind,
    about: "Stands in for an aggregate whose argument is always NULL, and keeps nothing.",
};

struct Nothing;

fn bind(call: &Call) -> Result<Bound> {
    let result_type = match call.name {
        "nothingUInt64" => DataType::UInt64,
        "nothing" => call.arguments.first().cloned().unwrap_or_else(DataType::null),
        _ => DataType::null(),
    };
    call.bound(Nothing, result_type)
}

impl Aggregate for Nothing {
    type State = ();

    fn add(&self, _: &mut [()], _: Grouping, _: &[Column]) -> Result<()> {
        Ok(())
    }

    fn merge(&self, (): &mut (), (): &()) {}

    fn finalize(&self, (): &()) -> Result<Value> {
        Ok(Value::Null)
    }

    fn write(&self, (): &(), out: &mut StateWriter) {
        out.number("always zero", 0_u8);
    }

    fn read(&self, input: &mut &[u8]) -> Result<()> {
        read_number::<u8>(input).map(drop)
    }

    fn chips(&self, (): &()) -> Vec<Chip> {
        Vec::new()
    }

    fn picture(&self, (): &()) -> Picture {
        Picture::Empty
    }
}
