use serde::{Deserialize, Serialize};

/// In the Gregorian calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Date {
    /// Since 1 March of the year 0, so that a leap day ends its year.
    pub days: i32,
    pub seconds: i32,
}

fn days_before_year(year: i64) -> i64 {
    year * 365 + year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400)
}

/// Counted from March. The months' lengths repeat every five.
fn days_before_month(month: i64) -> i64 {
    (153 * month + 2) / 5
}

impl Date {
    /// A month or a day beyond its range runs on into the next.
    pub fn new(year: i32, month: i32, day: i32) -> Self {
        let months = i64::from(year) * 12 + i64::from(month) - 3;
        let days = days_before_year(months.div_euclid(12))
            + days_before_month(months.rem_euclid(12))
            + i64::from(day)
            - 1;
        Self { days: days as i32, seconds: 0 }
    }

    /// The year, the month and the day.
    pub fn parts(self) -> [i32; 3] {
        let days = i64::from(self.days);
        let guess = (days * 400).div_euclid(146_097) + 1;
        let year = guess - (0..2).take_while(|back| days_before_year(guess - back) > days).count() as i64;
        let within = days - days_before_year(year);
        let month = (5 * within + 2) / 153;
        [year + i64::from(month >= 10), (month + 2) % 12 + 1, within - days_before_month(month) + 1]
            .map(|part| part as i32)
    }

    /// 0 is Monday.
    pub fn weekday(self) -> usize {
        (i64::from(self.days) + 2).rem_euclid(7) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calendar_has_its_leap_days() {
        assert_eq!(Date::new(2000, 1, 1).days - Date::new(1970, 1, 1).days, 10_957);
        assert_eq!(Date::new(2000, 2, 29).parts(), [2000, 2, 29]);
        assert_eq!(Date::new(1900, 2, 29).parts(), [1900, 3, 1]);
        assert_eq!((Date::new(1999, 13, 0).parts(), Date::new(1996, 1, 1).weekday()), ([1999, 12, 31], 0));
    }
}
