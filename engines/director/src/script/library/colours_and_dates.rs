//! Colour objects and date objects.

use greenroom_core::Rgb;

use super::Arguments;
use crate::format::{BuiltInPalette, Colour};
use crate::script::values::{Date, Fallible, Value, Values, fault};

/// Of an index that has not met the stage's palette.
fn rgb(colour: Colour) -> Rgb {
    match colour {
        Colour::Rgb(rgb) => rgb,
        index => index.rgb(&BuiltInPalette::SystemMac.colours()),
    }
}

fn level(value: &Value) -> Fallible<u8> {
    Ok(value.integer()?.clamp(0, 255) as u8)
}

fn from_levels(values: &Values, levels: &[Value]) -> Fallible<Value> {
    Ok(Value::Colour(Colour::Rgb(match levels {
        [red, green, blue, ..] => Rgb::new(level(red)?, level(green)?, level(blue)?),
        [Value::Colour(colour)] => rgb(*colour),
        [text @ (Value::String(_) | Value::Void)] => {
            let digits: String =
                values.decode(text).trim_start_matches('#').chars().chain(['0'; 6]).take(6).collect();
            Rgb::hex(digits.chars().fold(0, |sum, digit| sum << 4 | digit.to_digit(16).unwrap_or(0)))
        }
        [number] => Rgb::hex(number.integer()? as u32),
        _ => return fault("rgb expected three levels or a string"),
    })))
}

pub fn call(values: &Values, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
    Ok(Some(match (name, arguments.0) {
        ("rgb", levels) => from_levels(values, levels)?,
        ("color", [Value::Symbol(kind), rest @ ..]) if kind.folded() == "rgb" => from_levels(values, rest)?,
        ("paletteindex", [index]) | ("color", [Value::Symbol(_), index] | [index @ Value::Integer(_)]) => {
            Value::Colour(Colour::Index(level(index)?))
        }
        ("color", levels) => from_levels(values, levels)?,
        ("hexstring", [Value::Colour(colour)]) => {
            let Rgb { r, g, b } = rgb(*colour);
            Value::ascii(&format!("#{r:02X}{g:02X}{b:02X}"))
        }
        ("date", [year, month, day]) => {
            Value::Date(Date::new(year.integer()?, month.integer()?, day.integer()?))
        }
        ("date", [digits]) => {
            Value::Date(digits.integer().map(|all| Date::new(all / 10_000, all / 100 % 100, all % 100))?)
        }
        _ => return Ok(None),
    }))
}

pub fn property(value: &Value, name: &str) -> Option<Value> {
    Some(match (value, name) {
        (&Value::Colour(colour), "red") => rgb(colour).r.into(),
        (&Value::Colour(colour), "green") => rgb(colour).g.into(),
        (&Value::Colour(colour), "blue") => rgb(colour).b.into(),
        (Value::Colour(colour), "paletteindex") => colour.index(&BuiltInPalette::SystemMac.colours()).into(),
        (Value::Colour(Colour::Rgb(_)), "colortype") => Value::symbol("rgb"),
        (Value::Colour(Colour::Index(_)), "colortype") => Value::symbol("paletteIndex"),
        (Value::Date(date), "year") => date.parts()[0].into(),
        (Value::Date(date), "month") => date.parts()[1].into(),
        (Value::Date(date), "day") => date.parts()[2].into(),
        (Value::Date(date), "seconds") => date.seconds.into(),
        _ => return None,
    })
}

/// A copy with one property changed.
pub fn with_property(value: &Value, name: &str, new: &Value) -> Fallible<Option<Value>> {
    Ok(Some(match (value, name) {
        (&Value::Colour(old), _) => Value::Colour(match (name, new) {
            ("red", _) => Colour::Rgb(Rgb { r: level(new)?, ..rgb(old) }),
            ("green", _) => Colour::Rgb(Rgb { g: level(new)?, ..rgb(old) }),
            ("blue", _) => Colour::Rgb(Rgb { b: level(new)?, ..rgb(old) }),
            ("paletteindex", _) => Colour::Index(level(new)?),
            ("colortype", Value::Symbol(kind)) if kind.folded() == "rgb" => Colour::Rgb(rgb(old)),
            ("colortype", _) => Colour::Index(old.index(&BuiltInPalette::SystemMac.colours())),
            _ => return Ok(None),
        }),
        (&Value::Date(date), "seconds") => Value::Date(Date { seconds: new.integer()?, ..date }),
        (&Value::Date(date), _) => {
            let Some(index) = ["year", "month", "day"].iter().position(|&part| part == name) else {
                return Ok(None);
            };
            let mut parts = date.parts();
            parts[index] = new.integer()?;
            Value::Date(Date { seconds: date.seconds, ..Date::new(parts[0], parts[1], parts[2]) })
        }
        _ => return Ok(None),
    }))
}
