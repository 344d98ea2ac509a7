//! The proleptic Gregorian calendar, over the years 0 to 9999 that ClickHouse covers.

/// Seconds in a day.
pub const DAY: i64 = 86_400;
/// 0000-01-01.
pub const FIRST_DAY: i64 = -719_528;
/// 9999-12-31.
pub const LAST_DAY: i64 = 2_932_896;

#[rustfmt::skip]
pub const MONTH_NAMES: [&str; 12] = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
];
pub const WEEKDAY_NAMES: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/// Days in 400 years, after which the calendar repeats.
pub(super) const ERA: i64 = 146_097;
/// Counting from March of the year -400 keeps every number positive and puts leap days at the end of a year.
const EPOCH: i64 = 719_468 + ERA;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Civil {
    pub fn new(year: i64, month: i64, day: i64) -> Self {
        Self { year, month, day }
    }

    /// Days outside the calendar give its first or last date.
    #[inline]
    pub fn from_days(days: i64) -> Self {
        let quarters = 4 * (days.clamp(FIRST_DAY, LAST_DAY) + EPOCH) as u32 + 3;
        let (century, in_century) = (quarters / ERA as u32, (quarters % ERA as u32) | 3);
        let (year, since_march) = (100 * century + in_century / 1461, in_century % 1461 / 4);
        let month = (5 * since_march + 2) / 153;
        let day = since_march - (153 * month + 2) / 5 + 1;
        let (year, month) = if month < 10 { (year, month + 3) } else { (year + 1, month - 9) };
        Self { year: i64::from(year) - 400, month: month.into(), day: day.into() }
    }

    /// A day past the month's end runs into the next month. The month must be from 1 to 12.
    #[inline]
    pub fn days(self) -> i64 {
        let (year, month) = if self.month > 2 { (self.year, self.month - 3) } else { (self.year - 1, self.month + 9) };
        let year = year + 400;
        365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + self.day - 1 - EPOCH
    }

    /// Months since January of the year 0.
    pub fn months(self) -> i64 {
        self.year * 12 + self.month - 1
    }

    /// The first day of the month that [`Civil::months`] numbers.
    pub fn from_months(months: i64) -> Self {
        let months = months.clamp(0, 10_000 * 12 - 1);
        Self::new(months / 12, months % 12 + 1, 1)
    }

    /// Stops at the end of a shorter month.
    pub fn add_months(self, months: i64) -> Self {
        let wanted = self.months().saturating_add(months);
        let first = Self::from_months(wanted);
        // Past either end of the calendar, that end.
        let day = self.day.saturating_add((wanted - first.months()).signum() * 31);
        Self { day: day.clamp(1, first.days_in_month()), ..first }
    }

    pub fn days_in_month(self) -> i64 {
        match self.month {
            2 => 28 + i64::from(self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    pub fn exists(self) -> bool {
        (1..=12).contains(&self.month) && (1..=self.days_in_month()).contains(&self.day)
    }

    pub fn day_of_year(self) -> i64 {
        self.days() - Self::new(self.year, 1, 1).days() + 1
    }
}

/// 0 for Monday up to 6 for Sunday.
#[inline]
pub fn weekday(days: i64) -> i64 {
    (days + 3).rem_euclid(7)
}

#[inline]
pub fn monday_of(days: i64) -> i64 {
    days - weekday(days)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_jiff_over_the_whole_range() {
        for days in (FIRST_DAY..=LAST_DAY - 2).step_by(97) {
            let instant = jiff::Timestamp::from_second(days * DAY).unwrap();
            let expected = jiff::tz::Offset::UTC.to_datetime(instant);
            let civil = Civil::from_days(days);
            assert_eq!(civil, Civil::new(expected.year().into(), expected.month().into(), expected.day().into()));
            assert_eq!(civil.days(), days);
        }
    }
}
