//! `Date`. The clock is the game's own, and its zone keeps no summer time.

use crate::script::builtins::Builder;
use crate::script::flags::{BUILT_IN, FIXED};
use crate::script::number::truncated;
use crate::script::{Call, Done, Kind, Machine};

const DAY: f64 = 86_400_000.0;
const FURTHEST: f64 = 1e8 * DAY;
const YEAR: usize = 0;
const MONTH: usize = 1;
const HOURS: usize = 3;
const MINUTES: usize = 4;
const PARTS: [&str; 7] = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];

/// Since 1970, to the first of a month. Months count from 0.
fn days(year: f64, month: f64) -> f64 {
    // Years that begin in March end with their leap day.
    let months = year * 12.0 + month - 2.0;
    let (year, month) = ((months / 12.0).floor(), months.rem_euclid(12.0));
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    year * 365.0 + leap_days + ((153.0 * month + 2.0) / 5.0).floor() - 719_468.0
}

fn parts_of(time: f64) -> [f64; 7] {
    let day = (time / DAY).floor();
    let guess = (day / 30.436_875).floor();
    let months = [1.0, 0.0]
        .map(|more| guess + more)
        .into_iter()
        .find(|&it| days(1970.0, it) <= day)
        .unwrap_or(guess - 1.0);
    // Flash counts years in 32 bits.
    let months = if months < 12.0 * f64::from(i32::MIN) { 12.0 * f64::from(i32::MIN) } else { months };
    let clock = |time: f64, unit: f64, count: f64| (time / unit).floor().rem_euclid(count).abs();
    [
        1970.0 + (months / 12.0).floor(),
        months.rem_euclid(12.0).abs(),
        day - days(1970.0, months) + 1.0,
        // Flash adds this half, which tips the hour at the very ends of time.
        clock(time + 0.5, 3_600_000.0, 24.0),
        clock(time, 60_000.0, 60.0),
        clock(time, 1000.0, 60.0),
        clock(time, 1.0, 1000.0),
    ]
}

fn time_of(parts: [f64; 7]) -> f64 {
    let [year, month, day, hours, minutes, seconds, milliseconds] = parts.map(f64::floor);
    let first = days(truncated(year + (month / 12.0).floor()).into(), month.rem_euclid(12.0));
    (first + day - 1.0) * DAY + (hours * 3_600_000.0 + minutes * 60_000.0 + seconds * 1000.0 + milliseconds)
}

fn weekday(time: f64) -> f64 {
    ((time / DAY).floor() + 4.0).rem_euclid(7.0)
}

fn zone(m: &Machine<'_>) -> f64 {
    f64::from(m.clock.calendar.zone_minutes) * 60_000.0
}

fn now(m: &mut Machine<'_>) -> f64 {
    m.clock.calendar.milliseconds as f64 + m.read_timer()
}

fn written(m: &Machine<'_>, time: f64) -> String {
    if !time.is_finite() {
        return "Invalid Date".into();
    }
    let name = |names: &'static str, index: f64| names.split(' ').nth(index as usize).unwrap_or_default();
    let ([year, month, day, hours, minutes, seconds, _], ahead) =
        (parts_of(time + zone(m)), m.clock.calendar.zone_minutes);
    let weekday = name("Sun Mon Tue Wed Thu Fri Sat", weekday(time + zone(m)));
    let month = name("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", month);
    format!(
        "{weekday} {month} {day} {hours:02}:{minutes:02}:{seconds:02} GMT{:+05} {year}",
        ahead / 60 * 100 + ahead % 60
    )
}

/// Up to the first that is undefined.
fn numbers(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Vec<f64>> {
    call.args.iter().take(PARTS.len()).take_while(|it| !it.is_undefined()).map(|it| m.number(it)).collect()
}

fn time_from(given: &[f64]) -> f64 {
    let mut parts = [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    parts[..given.len()].copy_from_slice(given);
    parts[YEAR] += if parts[YEAR] < 100.0 { 1900.0 } else { 0.0 };
    time_of(parts)
}

fn time(m: &Machine<'_>, call: &Call<'_>) -> Option<f64> {
    if let Kind::Date(time) = m[call.this].kind { Some(time) } else { None }
}

fn set_time(m: &mut Machine<'_>, call: &Call<'_>, new: f64) -> Option<f64> {
    let new = if new.abs() <= FURTHEST { new.floor() } else { f64::NAN };
    time(m, call).map(|_| m[call.this].kind = Kind::Date(new)).map(|()| new)
}

/// Sets one part, and as many of the smaller parts of the date or of the time as are given.
fn set_parts(
    m: &mut Machine<'_>,
    call: &Call<'_>,
    first: usize,
    ahead: f64,
    mut given: Vec<f64>,
) -> Option<f64> {
    let local = time(m, call)? + ahead;
    let mut parts = parts_of(local);
    if first < HOURS {
        parts[HOURS..].copy_from_slice(&[0.0, 0.0, 0.0, local.rem_euclid(DAY)]);
    }
    given.resize(given.len().clamp(1, if first < HOURS { HOURS } else { PARTS.len() } - first), f64::NAN);
    match first {
        MONTH if given[0].is_nan() => given[0] = 0.0,
        MINUTES => given.iter_mut().for_each(|part| *part = truncated(*part).into()),
        _ => {}
    }
    parts[first..first + given.len()].copy_from_slice(&given);
    set_time(m, call, time_of(parts) - ahead)
}

pub fn add(b: &mut Builder<'_>) {
    b.numbered(103, 256).class("Date", BUILT_IN, |m, call| {
        let time = match *numbers(m, call)? {
            [time] if call.is_new => time,
            ref parts @ [_, _, ..] if call.is_new => time_from(parts) - zone(m),
            _ => now(m),
        };
        if call.is_new {
            m.make(call.this, Kind::Date(time));
        }
        Ok((!call.is_new).then(|| written(m, time)))
    });
    for (zone_name, first) in [("", 0), ("UTC", 128)] {
        let ahead = move |m: &Machine<'_>| if first == 0 { zone(m) } else { 0.0 };
        let getter = |b: &mut Builder<'_>, name: &str, part: Box<dyn Fn(f64) -> f64 + Send + Sync>| {
            b.method(&format!("get{zone_name}{name}"), move |m, call| {
                Ok(time(m, call).map(|time| part(time + ahead(m))))
            });
        };
        b.numbered(103, first);
        for (index, name) in PARTS.into_iter().enumerate() {
            if index == HOURS {
                getter(b, "Day", Box::new(weekday));
            }
            getter(b, name, Box::new(move |time| parts_of(time)[index]));
            if index == YEAR {
                getter(b, "Year", Box::new(|time| parts_of(time)[YEAR] - 1900.0));
            }
        }
        for (index, name) in PARTS.into_iter().enumerate() {
            b.method(&format!("set{zone_name}{name}"), move |m, call| {
                numbers(m, call).map(|given| set_parts(m, call, index, ahead(m), given))
            });
        }
    }
    b.numbered(103, 16)
        .method("getTime", |m, call| Ok(time(m, call)))
        .alias("valueOf", "Date.prototype.getTime");
    b.method("setTime", |m, call| {
        numbers(m, call).map(|given| set_time(m, call, given.first().copied().unwrap_or(f64::NAN)))
    });
    b.method("getTimezoneOffset", |m, call| {
        Ok(time(m, call).map(|time| (time - (time + zone(m))) / 60_000.0))
    });
    b.method("toString", |m, call| Ok(time(m, call).map(|time| written(m, time))));
    b.method("setYear", |m, call| {
        let mut given = numbers(m, call)?;
        given
            .first_mut()
            .filter(|year| (0.0..=99.0).contains(*year))
            .into_iter()
            .for_each(|year| *year += 1900.0);
        Ok(set_parts(m, call, YEAR, zone(m), given))
    });
    b.on("Date", FIXED)
        .numbered(103, 257)
        .method("UTC", |m, call| numbers(m, call).map(|given| (given.len() > 1).then(|| time_from(&given))));
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_billionth_second_was_on_a_sunday_in_september_2001() {
        let parts = [2001.0, 8.0, 9.0, 1.0, 46.0, 40.0, 0.0];
        assert_eq!((super::parts_of(1e12), super::time_of(parts), super::weekday(1e12)), (parts, 1e12, 0.0));
    }
}
