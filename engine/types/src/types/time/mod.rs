//! The calendar and time zones. Instants are seconds since 1970 UTC, and days count from 1970-01-01.

mod calendar;
mod zone;

pub use calendar::{Civil, DAY, FIRST_DAY, LAST_DAY, MONTH_NAMES, WEEKDAY_NAMES, monday_of, weekday};
pub use zone::Zone;

use super::{DataType, IntervalUnit};

impl DataType {
    /// The digits after the point of a Decimal or a DateTime64; 0 for other types.
    pub fn scale(&self) -> u8 {
        match self.plain() {
            Self::Decimal { scale, .. } | Self::DateTime64 { scale, .. } => *scale,
            _ => 0,
        }
    }

    /// The time zone written in a DateTime or a DateTime64.
    pub fn zone_name(&self) -> Option<&std::rc::Rc<str>> {
        match self.base() {
            Self::DateTime(zone) | Self::DateTime64 { zone, .. } => zone.as_ref(),
            _ => None,
        }
    }

    /// Date and Date32.
    pub fn is_date(&self) -> bool {
        matches!(self.plain(), Self::Date | Self::Date32)
    }
}

impl IntervalUnit {
    /// The length in months for Month, Quarter and Year, and in nanoseconds for the rest.
    pub fn length(self) -> i64 {
        const SECOND: i64 = 1_000_000_000;
        match self {
            Self::Nanosecond | Self::Month => 1,
            Self::Microsecond => 1_000,
            Self::Millisecond => 1_000_000,
            Self::Second => SECOND,
            Self::Minute => 60 * SECOND,
            Self::Hour => 3_600 * SECOND,
            Self::Day => DAY * SECOND,
            Self::Week => 7 * DAY * SECOND,
            Self::Quarter => 3,
            Self::Year => 12,
        }
    }

    pub fn counts_months(self) -> bool {
        self >= Self::Month
    }
}
