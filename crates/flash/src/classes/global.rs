//! The functions of `_global`.

use std::fmt::Write;

use greenroom_core::windows_1252;

use super::object::add_accessor;
use crate::format::{Text, decoded, outward};
use crate::script::builtins::Builder;
use crate::script::flags::{self, HIDDEN};
use crate::script::number::{is_octal, leading_decimal, unsigned};
use crate::script::{Call, Done, Kind, Machine, ObjectId, Value};
use crate::world::events::Work;

pub fn escape(text: &str, is_unicode: bool) -> String {
    let bytes = if is_unicode { outward(text).as_bytes().to_vec() } else { windows_1252::encode(text) };
    bytes.into_iter().fold(String::new(), |mut escaped, byte| {
        _ = if byte.is_ascii_alphanumeric() {
            escaped.write_char(byte.into())
        } else {
            write!(escaped, "%{byte:02X}")
        };
        escaped
    })
}

/// A broken escape is dropped, with the character that broke it.
fn unescape(text: &str, is_unicode: bool) -> Text {
    let (mut bytes, mut digits) = (Vec::new(), None::<Option<u32>>);
    for byte in outward(text).bytes() {
        digits = match (byte, digits, char::from(byte).to_digit(16)) {
            (b'%', ..) => Some(None),
            (_, Some(None), Some(high)) => Some(Some(high)),
            (_, Some(Some(high)), Some(low)) => {
                match (high * 16 + low) as u8 {
                    byte if is_unicode => bytes.push(byte),
                    byte => bytes.extend(windows_1252::decode(&[byte]).bytes()),
                }
                None
            }
            (_, Some(_), None) => None,
            (_, None, _) => {
                bytes.push(if byte == b'+' { b' ' } else { byte });
                None
            }
        };
    }
    decoded(&bytes, 6)
}

/// `a=1&b=2`
pub fn decode_pairs(text: &str, is_unicode: bool) -> Vec<(Text, Text)> {
    let pairs = text
        .split('&')
        .filter(|pair| !pair.is_empty())
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs
        .take(crate::limits::ELEMENTS / 8)
        .map(|(name, value)| (unescape(name, is_unicode), unescape(value, is_unicode)))
        .collect()
}

fn parse_int(text: &str, radix: Option<i32>) -> f64 {
    let after_prefix = |text| str::strip_prefix(text, "0x").or(str::strip_prefix(text, "0X"));
    let (text, radix) = match (after_prefix(text), radix) {
        (_, Some(..2 | 37..)) => return f64::NAN,
        (Some(digits), _) => (digits, radix.unwrap_or(16)),
        // After a sign the prefix is taken as digits, and the sign is lost.
        (None, Some(radix @ 34..)) if after_prefix(unsigned(text).1).is_some() => (unsigned(text).1, radix),
        _ if after_prefix(unsigned(text).1).is_some() => return f64::NAN,
        (None, _) => (text, radix.unwrap_or(if is_octal(text) { 8 } else { 10 })),
    };
    let (is_negative, digits) = unsigned(text.trim_start_matches([' ', '\t', '\r', '\n']));
    let digits = digits.chars().map_while(|digit| digit.to_digit(radix as u32)).map(f64::from);
    digits
        .reduce(|sum, digit| sum * f64::from(radix) + digit)
        .map_or(f64::NAN, |size| if is_negative { -size } else { size })
}

fn start_timer(m: &mut Machine<'_>, call: &Call<'_>, repeats: bool) -> Done<Option<i32>> {
    let (work, period) = match m.object(call.arg(0)) {
        Some(function) if m[function].is_function() => {
            (Work::Function(function, call.from(2).to_vec()), call.given(1))
        }
        Some(object) => (Work::Method(object, m.text(call.arg(1))?, call.from(3).to_vec()), call.given(2)),
        None => return Ok(None),
    };
    Ok(period
        .map(|period| m.integer(period))
        .transpose()?
        .and_then(|period| m.clock.add_timer(work, period, repeats)))
}

fn set_flags(m: &mut Machine<'_>, call: &Call<'_>) -> Done<()> {
    let [object, names, ..] = call.args else { return Ok(()) };
    let (id, set, clear) =
        (m.object_or_blank(object)?, m.integer(call.arg(2))? as u16, m.integer(call.arg(3))? as u16);
    let clear = if m.version() == 5 && call.args.len() < 4 { !0 } else { clear };
    if *names == Value::Null {
        let count = m[id].properties.iter().len();
        m.work(count)?;
        return Ok(m[id]
            .properties
            .all_mut()
            .for_each(|property| property.flags = property.flags & !clear | set));
    }
    for name in m.text(names)?.split(',') {
        m.work(1)?;
        m[id]
            .properties
            .get_mut(name, false)
            .into_iter()
            .for_each(|property| property.flags = property.flags & !clear | set);
    }
    Ok(())
}

/// A table that is known gives a function for any index.
fn native(m: &mut Machine<'_>, table: i32, index: i32) -> Option<ObjectId> {
    let is_known = (0..2).any(|index| m.numbered_native(table as u32, index).is_some());
    let found = m.numbered_native(table as u32, index as u32).or(is_known.then(|| m.built_in("nothing")))?;
    Some(m.new_function(Kind::Native(found)))
}

/// Each name may begin with the first version that has it.
fn set_natives(m: &mut Machine<'_>, call: &Call<'_>, are_accessors: bool) -> Done<()> {
    let [object, table, names, ..] = call.args else { return Ok(()) };
    let (id, table, names) = (m.object_or_blank(object)?, m.integer(table)?, m.text(names)?);
    let mut index = m.integer(call.arg(3))?.wrapping_sub(1);
    for name in names.split(',') {
        m.work(10)?;
        let versions = [("10", 10), ("1", 0), ("6", 6), ("7", 7), ("8", 8), ("9", 9)];
        let (name, since) = versions
            .iter()
            .find_map(|&(digits, version)| Some((name.strip_prefix(digits)?, version)))
            .unwrap_or((name, 0));
        let mut next = || {
            index = index.wrapping_add(1);
            native(m, table, index)
        };
        let (function, setter) = (next(), are_accessors.then(next).flatten());
        let is_flagged = are_accessors || m.own(id, name).is_none();
        match function {
            Some(getter) if are_accessors && !name.is_empty() => add_accessor(m, id, name, getter, setter, 0),
            _ if are_accessors => continue,
            function => m.set(id, name, function)?,
        }
        m[id]
            .properties
            .get_mut(name, false)
            .filter(|_| is_flagged)
            .into_iter()
            .for_each(|it| it.flags |= flags::since(since));
    }
    Ok(())
}

fn with_text<R>(
    m: &mut Machine<'_>,
    call: &Call<'_>,
    act: impl FnOnce(&mut Machine<'_>, &str) -> Done<R>,
) -> Done<Option<R>> {
    let Some(text) = call.args.first().map(|it| m.text(it)).transpose()? else { return Ok(None) };
    m.text_work(text.len())?;
    m.work(text.len() / 8)?;
    act(m, &text).map(Some)
}

pub fn add(b: &mut Builder<'_>) {
    b.unnamed("nothing", |_, _| Ok(()));
    b.method("ASnative", |m, call| match call.args {
        [table, index] => {
            Ok((m.integer(table)?, m.integer(index)?)).map(|(table, index)| native(m, table, index))
        }
        _ => Ok(None),
    });
    b.alias("ASconstructor", "ASnative").value("NaN", f64::NAN).value("Infinity", f64::INFINITY);
    b.numbered(1, 0).method("ASSetPropFlags", set_flags);
    b.numbered(2, 0)
        .unnamed("ASnew", |m, _| Ok(m.thread.frames.last().is_some_and(|frame| frame.is_constructor)));
    b.numbered(4, 0).method("ASSetNative", |m, call| set_natives(m, call, false));
    b.method("ASSetNativeAccessor", |m, call| set_natives(m, call, true));
    b.numbered(100, 0).method("escape", |m, call| {
        with_text(m, call, |m, text| Ok(escape(text, m.is_unicode(m.version()))))
    });
    b.method("unescape", |m, call| {
        with_text(m, call, |m, text| Ok(unescape(text, m.is_unicode(m.version()))))
    });
    b.method("parseInt", |m, call| {
        with_text(m, call, |m, text| {
            Ok(parse_int(text, call.args.get(1).map(|it| m.integer(it)).transpose()?))
        })
    });
    b.method("parseFloat", |m, call| {
        with_text(m, call, |_, text| Ok(leading_decimal(text).map_or(f64::NAN, |it| it.0)))
    });
    b.method("trace", |m, call| m.text(call.arg(0)).map(|text| m.trace(&text)));
    // Whatever a script changes is shown in the same tick already.
    b.numbered(9, 0).method("updateAfterEvent", |_, _| Ok(()));
    b.numbered(200, 18)
        .method("isNaN", |m, call| Ok(call.args.is_empty() || m.number(call.arg(0))?.is_nan()));
    b.method("isFinite", |m, call| Ok(!call.args.is_empty() && m.number(call.arg(0))?.is_finite()));
    b.numbered(250, 0).method("setInterval", |m, call| start_timer(m, call, true));
    b.method("clearInterval", |m, call| m.integer(call.arg(0)).map(|id| m.clock.remove_timer(id)));
    b.method("setTimeout", |m, call| start_timer(m, call, false)).alias("clearTimeout", "clearInterval");
    // Flash's own start-up script leaves this variable behind.
    b.on("_global", 0).value("o", Value::Null).on("_global", HIDDEN);
}
