//! The movie's time: ticks since the start, on a calendar that begins at noon on 1 January 1996.

use greenroom_core::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use crate::lingo::values::Date;

/// Thousandths of a tick, so that a tempo that does not divide 60 carries its remainder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Instant(i64);

const PARTS_PER_TICK: i64 = 1000;

impl Instant {
    pub fn after_ticks(self, ticks: i32) -> Self {
        Self(self.0.saturating_add(i64::from(ticks) * PARTS_PER_TICK))
    }

    pub fn before_ticks(self, ticks: i32) -> Self {
        self.after_ticks(ticks.saturating_neg())
    }

    pub fn after_frame(self, frames_per_second: u16) -> Self {
        let length = i64::from(TICKS_PER_SECOND) * PARTS_PER_TICK / i64::from(frames_per_second.max(1));
        Self(self.0.saturating_add(length))
    }

    pub fn ticks_since(self, earlier: Self) -> i32 {
        (self.0.saturating_sub(earlier.0) / PARTS_PER_TICK) as i32
    }

    pub fn ticks(self) -> i32 {
        self.ticks_since(Self::default())
    }

    pub fn milliseconds(self) -> i32 {
        (self.0 / i64::from(TICKS_PER_SECOND)) as i32
    }

    pub fn date(self) -> Date {
        let (first, seconds) = (Date::new(1996, 1, 1), self.seconds_since_midnight());
        Date { days: first.days + (seconds / (24 * 3600)) as i32, seconds: (seconds % (24 * 3600)) as i32 }
    }

    fn seconds_since_midnight(self) -> u64 {
        12 * 3600 + self.ticks().unsigned_abs() as u64 / u64::from(TICKS_PER_SECOND)
    }

    pub fn time_text(self, length: Length) -> String {
        let seconds = self.seconds_since_midnight();
        let (hour, minute) = (seconds / 3600 % 24, seconds / 60 % 60);
        let half = if hour < 12 { "AM" } else { "PM" };
        let hour = (hour + 11) % 12 + 1;
        match length {
            Length::Long => format!("{hour}:{minute:02}:{:02} {half}", seconds % 60),
            Length::Short | Length::Abbreviated => format!("{hour}:{minute:02} {half}"),
        }
    }

    pub fn date_text(self, length: Length) -> String {
        let [year, month, day] = self.date().parts();
        let (weekday, name) = (WEEKDAYS[self.date().weekday()], MONTHS[month as usize - 1]);
        match length {
            Length::Short => format!("{month}/{day}/{:02}", year % 100),
            Length::Abbreviated => format!("{}, {} {day}, {year}", &weekday[..3], &name[..3]),
            Length::Long => format!("{weekday}, {name} {day}, {year}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Length {
    Short,
    Abbreviated,
    Long,
}

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calendar_knows_the_leap_day() {
        let later = Instant::default().after_ticks((59 * 24 * 3600 + 3725) * 60);
        assert_eq!(later.date_text(Length::Long), "Thursday, February 29, 1996");
        assert_eq!(later.time_text(Length::Long), "1:02:05 PM");
    }
}
