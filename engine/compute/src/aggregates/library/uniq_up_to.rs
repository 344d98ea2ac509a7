use super::prelude::*;
use crate::aggregates::support::hashing::{Arguments, Kind};
use crate::aggregates::support::show::Members;

pub const UNIQ_UP_TO: Family = Family {
    names: "uniqUpTo",
    bind,
    about: "Keeps distinct values, or their hashes, up to a limit. Past it, it only knows that there were more.",
};

struct UniqUpTo {
    arguments: Arguments,
    limit: usize,
    /// `None` where the members are hashes.
    value_type: Option<DataType>,
    /// The widest integers are hashed with SipHash.
    is_very_wide: bool,
}

fn bind(call: &Call) -> Result<Bound> {
    call.at_most_parameters(1)?;
    let limit = call.number_parameter(0)?.unwrap_or(5.0) as usize;
    if limit > 100 {
        bail!(ArgumentOutOfBound, "The limit of uniqUpTo may be at most 100");
    }
    let mut arguments = Arguments::of(call)?;
    let is_very_wide = matches!(call.arguments, [DataType::UInt128 | DataType::UInt256 | DataType::Int256]);
    if is_very_wide || matches!(call.arguments, [DataType::Ipv4 | DataType::Ipv6]) {
        arguments.kind = Kind::Compound;
    }
    let value_type = matches!(arguments.kind, Kind::Narrow | Kind::Wide).then(|| call.arguments[0].clone());
    call.bound(UniqUpTo { arguments, limit, value_type, is_very_wide }, DataType::UInt64)
}

impl UniqUpTo {
    fn insert(&self, members: &mut Vec<Value>, member: &Value) {
        if members.len() <= self.limit && !members.contains(member) {
            members.push(member.clone());
        }
    }

    fn member_type(&self) -> &DataType {
        self.value_type.as_ref().unwrap_or(&DataType::UInt64)
    }

    fn members(&self, members: &[Value]) -> Option<Members> {
        (members.len() <= self.limit).then(|| match &self.value_type {
            Some(value_type) => Members::values(&mut members.iter().cloned(), value_type),
            None => Members::hashes(&mut members.iter().map(Value::to)),
        })
    }
}

impl Aggregate for UniqUpTo {
    /// One more than the limit once that is passed, and then only the length counts.
    type State = Vec<Value>;

    fn add(&self, states: &mut [Vec<Value>], grouping: Grouping, arguments: &[Column]) -> Result<()> {
        let members = match self.value_type {
            Some(_) => arguments[0].clone(),
            None if self.is_very_wide => {
                self.arguments.fingerprints(arguments).iter().map(|hash| (hash ^ (hash >> 64)) as u64).collect()
            }
            None => self.arguments.keys(arguments).into(),
        };
        feed(states, grouping, 0..grouping.rows(), |state, row| self.insert(state, &members.value(row)));
        Ok(())
    }

    fn merge(&self, members: &mut Vec<Value>, other: &Vec<Value>) {
        if other.len() > self.limit {
            members.clone_from(other);
        }
        other.iter().for_each(|member| self.insert(members, member));
    }

    fn finalize(&self, members: &Vec<Value>) -> Result<Value> {
        Ok(Value::UInt(members.len() as u64))
    }

    fn write(&self, members: &Vec<Value>, out: &mut StateWriter) {
        out.number("members", members.len() as u8);
        if members.len() <= self.limit {
            members.iter().for_each(|member| write_field("member", member, self.member_type(), out));
        }
    }

    fn read(&self, input: &mut &[u8]) -> Result<Vec<Value>> {
        let count = read_number::<u8>(input)?;
        if usize::from(count) > self.limit {
            return Ok(vec![Value::Null; self.limit + 1]);
        }
        read_items(count.into(), input, |input| read_value(self.member_type(), input))
    }

    fn chips(&self, members: &Vec<Value>) -> Vec<Chip> {
        let too_many = || vec![chip("", format!("more than {}", self.limit), Combines::Union)];
        self.members(members).map_or_else(too_many, |members| members.chips())
    }

    fn picture(&self, members: &Vec<Value>) -> Picture {
        let too_many = || Picture::Fields(vec![("distinct values".into(), format!("more than {}", self.limit))]);
        self.members(members).map_or_else(too_many, |members| members.picture())
    }
}
