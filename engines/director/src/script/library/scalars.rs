//! Numbers, strings and the tests of a value's type.

use super::Arguments;
use crate::format::Version;
use crate::script::values::{Fallible, List, ListKind, Number, Unit, Value, Values};

pub fn call(values: &mut Values, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
    let first = &arguments[0];
    Ok(Some(match name {
        "abs" => match first {
            Value::Integer(integer) => integer.wrapping_abs().into(),
            other => other.float()?.abs().into(),
        },
        "sin" => libm::sin(first.float()?).into(),
        "cos" => libm::cos(first.float()?).into(),
        "tan" => libm::tan(first.float()?).into(),
        "atan" if arguments.0.len() > 1 => libm::atan2(first.float()?, arguments[1].float()?).into(),
        "atan" => libm::atan(first.float()?).into(),
        "exp" => libm::exp(first.float()?).into(),
        "log" => libm::log(first.float()?).into(),
        "power" => libm::pow(first.float()?, arguments[1].float()?).into(),
        "pi" => std::f64::consts::PI.into(),
        "space" if values.version >= Version::D6 => Value::ascii(" "),
        "sqrt" => match first {
            Value::Integer(integer) => Number::Float(f64::from(*integer).sqrt()).rounded().into(),
            other => other.float()?.sqrt().into(),
        },
        "bitand" => (first.integer()? & arguments[1].integer()?).into(),
        "bitor" => (first.integer()? | arguments[1].integer()?).into(),
        "bitxor" => (first.integer()? ^ arguments[1].integer()?).into(),
        "bitnot" => (!first.integer()?).into(),
        "integer" if first.is_void() => Value::Void,
        "integer" if first.is_word("") && values.version >= Version::D5 => 0.into(),
        "integer" => first.number().map_or(Value::Void, |number| number.rounded().into()),
        "float" => first.number().map_or_else(|| first.clone(), |number| number.float().into()),
        "string" => values.text(first).into(),
        "symbol" if matches!(first, Value::Symbol(_)) => first.clone(),
        "symbol" => Value::Symbol(values.decode(first).into()),
        "urlencode" => url_encoded(values, first).into(),
        "length" => Value::count(values.text(first).len()),
        "chars" => {
            let text = values.text(first);
            let end = (arguments[2].integer()?.max(0) as usize).min(text.len());
            let part = text.get(arguments[1].integer()?.max(1) as usize - 1..end).unwrap_or_default();
            values.heap.charge(part.len())?;
            part.into()
        }
        "chartonum" => values.text(first).first().copied().unwrap_or(0).into(),
        "numtochar" => vec![first.integer()? as u8].into(),
        "offset" if !matches!(first, Value::List(_)) => {
            let (part, text) = (values.text(first), values.text(&arguments[1]));
            Value::count(values.find(&text, &part).filter(|_| !part.is_empty()).map_or(0, |at| at + 1))
        }
        "integerp" => matches!(first, Value::Integer(_)).into(),
        "floatp" => matches!(first, Value::Float(_)).into(),
        "stringp" => matches!(first, Value::String(_)).into(),
        "symbolp" => matches!(first, Value::Symbol(_)).into(),
        "listp" => matches!(first, Value::List(_)).into(),
        "picturep" => matches!(first, Value::Picture(_)).into(),
        "objectp" => (!matches!(
            first,
            Value::Void
                | Value::Integer(_)
                | Value::Float(_)
                | Value::String(_)
                | Value::Symbol(_)
                | Value::Picture(_)
        ))
        .into(),
        "voidp" => first.is_void().into(),
        "void" | "nothing" => Value::Void,
        "ilk" => {
            let ilks = ilks(values, first);
            match &arguments[1] {
                Value::Symbol(asked) => {
                    ilks.iter().any(|ilk| ilk.eq_ignore_ascii_case(asked.as_str())).into()
                }
                _ => Value::symbol(ilks[0]),
            }
        }
        "framestohms" => values.encode(&frames_to_hms(
            first.integer()?,
            arguments[1].integer()?,
            arguments[2].is_true(),
            arguments[3].is_true(),
        )),
        "hmstoframes" => {
            hms_to_frames(&values.decode(first), arguments[1].integer()?, arguments[3].is_true()).into()
        }
        _ => return Ok(None),
    }))
}

/// `value.name`, for those that are no objects. Any function of one argument can be written so.
pub fn plain_property(values: &mut Values, value: &Value, name: &str) -> Fallible<Option<Value>> {
    match super::colours_and_dates::property(value, name) {
        None => call(values, name, Arguments(std::slice::from_ref(value))),
        found => Ok(found),
    }
}

/// A property list becomes a query.
fn url_encoded(values: &Values, value: &Value) -> Vec<u8> {
    let escaped = |value: &Value| {
        let (text, mut escaped) = (values.text(value), String::new());
        values.heap.work.add(text.len(), Unit::FormattedByte);
        for &byte in text.iter().take_while(|_| !values.heap.work.is_runaway()) {
            match byte {
                b' ' => escaped.push('+'),
                _ if byte.is_ascii_alphanumeric() || b"-_.*".contains(&byte) => escaped.push(byte.into()),
                _ => escaped += &format!("%{byte:02X}"),
            }
        }
        escaped
    };
    let pairs = |list: &List| {
        list.keys
            .iter()
            .zip(&list.items)
            .map(|(key, item)| format!("{}={}", escaped(key), escaped(item)))
            .collect::<Vec<_>>()
    };
    values.heap.list_of(value).map_or_else(|_| escaped(value), |list| pairs(list).join("&")).into()
}

/// Every type that a value counts as; its own comes first.
fn ilks(values: &Values, value: &Value) -> &'static [&'static str] {
    match value {
        Value::Void => &["void"],
        Value::Integer(_) => &["integer", "number"],
        Value::Float(_) => &["float", "number"],
        Value::String(_) => &["string"],
        Value::Symbol(_) | Value::Word(_) => &["symbol"],
        Value::List(id) => match values.heap.list(*id).map(|list| list.kind) {
            Ok(ListKind::Property) => &["propList", "list"],
            Ok(ListKind::Point) => &["point", "list"],
            Ok(ListKind::Rect) => &["rect", "list"],
            Ok(ListKind::Linear) | Err(_) => &["list", "linearList"],
        },
        Value::Instance(_) | Value::External(_) if values.version < Version::D5 => &["object", "instance"],
        Value::Instance(id) if values.heap.instance(*id).is_ok_and(|it| it.is_script) => {
            &["script", "object"]
        }
        Value::Instance(_) | Value::External(_) => &["instance", "object"],
        Value::Image(_) => &["image", "object"],
        Value::Sprite(_) => &["sprite", "object"],
        Value::SoundChannel(_) => &["instance", "sound", "object"],
        Value::CastLib(_) => &["castLib", "object"],
        Value::Colour(_) => &["color", "object"],
        Value::Date(_) => &["date", "object"],
        Value::Part(_) => &["instance", "object"],
        Value::Member(_) => &["member", "object"],
        Value::Picture(_) => &["picture"],
    }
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
