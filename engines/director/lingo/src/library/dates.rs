//! Date objects, and time codes.

use super::Functions;
use crate::machine::Machine;
use crate::terms::Table;
use crate::values::{Date, Value};

pub fn functions(table: &mut Functions) {
    table.row("framesToHMS").call(|_, (), arguments| {
        let (frames, tempo) = (arguments[0].integer()?, arguments[1].integer()?);
        Ok(Value::ascii(&frames_to_hms(frames, tempo, arguments[2].is_true(), arguments[3].is_true())))
    });
    table.row("HMStoFrames").call(|machine, (), arguments| {
        let text = machine.values.decode(&arguments[0]);
        Ok(hms_to_frames(&text, arguments[1].integer()?, arguments[3].is_true()))
    });
}

pub fn terms(table: &mut Table<Machine, Date>) {
    for (place, name) in ["year", "month", "day"].into_iter().enumerate() {
        table.row(name).get(move |_, date| date.parts()[place]).change(move |_, date, new: i32| {
            let mut parts = date.parts();
            parts[place] = new;
            *date = Date { seconds: date.seconds, ..Date::new(parts[0], parts[1], parts[2]) };
        });
    }
    table.row("seconds").get(|_, date| date.seconds).change(|_, date, seconds: i32| date.seconds = seconds);
}

/// `sHH:MM:SS.FFd`, where the sign and the drop-frame mark may be spaces.
fn frames_to_hms(frames: i32, tempo: i32, drop_frame: bool, in_hundredths: bool) -> String {
    let (count, tempo) = (u64::from(frames.unsigned_abs()), tempo.max(1) as u64);
    let (seconds, rest) = (count / tempo, count % tempo);
    let rest = if in_hundredths { rest * 100 / tempo } else { rest };
    let (sign, mark) = (if frames < 0 { '-' } else { ' ' }, if drop_frame { 'd' } else { ' ' });
    format!("{sign}{:02}:{:02}:{:02}.{rest:02}{mark}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn hms_to_frames(text: &str, tempo: i32, in_hundredths: bool) -> i32 {
    let number =
        |digits: &str| digits.trim_matches(|c: char| !c.is_ascii_digit()).parse::<i32>().unwrap_or(0);
    let (clock, rest) = text.split_once('.').unwrap_or((text, ""));
    let seconds = clock.split(':').fold(0_i32, |sum, part| sum.wrapping_mul(60).wrapping_add(number(part)));
    let rest = if in_hundredths { number(rest).wrapping_mul(tempo) / 100 } else { number(rest) };
    let frames = seconds.wrapping_mul(tempo).wrapping_add(rest);
    if text.trim_start().starts_with('-') { frames.wrapping_neg() } else { frames }
}
