//! `String`

use super::array::place;
use crate::format::{Text, code_unit, from_code_unit};
use crate::script::builtins::Builder;
use crate::script::flags::BUILT_IN;
use crate::script::{Call, Done, Kind, Machine, Value};

fn length(text: &str) -> i32 {
    text.chars().count() as i32
}

/// The byte at which a character begins.
fn offset(text: &str, index: i32) -> usize {
    let index = index.max(0) as usize;
    if text.is_ascii() {
        index.min(text.len())
    } else {
        text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
    }
}

fn part(text: &str, start: i32, end: i32) -> Value {
    text[offset(text, start)..offset(text, end.max(start))].into()
}

fn integer_or(m: &mut Machine<'_>, value: Option<&Value>, usual: i32) -> Done<i32> {
    value.map_or(Ok(usual), |value| m.integer(value))
}

/// Flash's tables are of an early Unicode, and give one character for one.
fn recased(character: char, is_upper: bool) -> char {
    let code = u32::from(character);
    let early = match (code, is_upper) {
        (0x130, false) => 0x69,
        (0x10A0..=0x10C5, false) => code + 0x30,
        (0x3A2, false) => 0x3C2,
        (0x3C2, true) => 0x3A2,
        (0x3F2, true) => 0x3A3,
        (0x1F80..=0x1FA7, true) => code | 8,
        (0x1FB3 | 0x1FC3 | 0x1FF3, true) => code + 9,
        (_, true) if character.to_uppercase().len() == 1 => {
            return character.to_uppercase().next().unwrap_or(character);
        }
        (_, false) => return character.to_lowercase().next().unwrap_or(character),
        _ => code,
    };
    char::from_u32(early).unwrap_or(character)
}

fn split(m: &mut Machine<'_>, call: &Call<'_>, text: &Text) -> Done {
    let (most, is_old) = (integer_or(m, call.given(1), i32::MAX)?.max(0) as usize, m.version() == 5);
    let separator = call.given(0).map(|it| m.text(it)).transpose()?.or(is_old.then(|| ",".into()));
    let pieces: Vec<&str> = match separator.as_deref() {
        Some("") if !is_old => text.split_inclusive(|_| true).take(most).collect(),
        Some("") | None => vec![text],
        Some(separator) => text.split(separator).take(most).collect(),
    };
    m.elements(pieces.len() as i32)?;
    m.text_work(text.len())?;
    Ok(m.new_array(pieces.into_iter().map(Value::from)).into())
}

type Method = fn(&mut Machine<'_>, &Call<'_>, &Text) -> Done;

/// Each with whether it gives undefined when it has no arguments.
const METHODS: [(&str, bool, Method); 11] = [
    ("toUpperCase", false, |m, _, text| {
        m.work(text.len() / 8).map(|()| text.chars().map(|it| recased(it, true)).collect::<String>().into())
    }),
    ("toLowerCase", false, |m, _, text| {
        m.work(text.len() / 8).map(|()| text.chars().map(|it| recased(it, false)).collect::<String>().into())
    }),
    ("charAt", false, |m, call, text| m.integer(call.arg(0)).map(|at| part(text, at, at.saturating_add(1)))),
    ("charCodeAt", false, |m, call, text| {
        let at @ 0.. = m.integer(call.arg(0))? else { return Ok(f64::NAN.into()) };
        let beyond = if m.version() == 5 { 0.0 } else { f64::NAN };
        Ok(text[offset(text, at)..].chars().next().map_or(beyond, |it| code_unit(it).into()).into())
    }),
    ("concat", false, |m, call, text| {
        call.args.iter().try_fold(text.clone().into(), |all, next| {
            let (all, next) = (m.text(&all)?, m.text(next)?);
            m.join(&all, &next)
        })
    }),
    ("indexOf", true, |m, call, text| {
        let (sought, from) = (m.text(call.arg(0))?, integer_or(m, call.given(1), 0)?);
        let found = text[offset(text, from)..].find(&*sought).filter(|_| from <= length(text));
        Ok(found.map_or(-1, |at| length(&text[..offset(text, from) + at])).into())
    }),
    ("lastIndexOf", true, |m, call, text| {
        let (sought, from) = (m.text(call.arg(0))?, integer_or(m, call.given(1), i32::MAX)?);
        let found =
            text[..offset(text, from.saturating_add(length(&sought)))].rfind(&*sought).filter(|_| from >= 0);
        Ok(found.map_or(-1, |at| length(&text[..at])).into())
    }),
    ("slice", true, |m, call, text| {
        let (start, end) = (m.integer(call.arg(0))?, integer_or(m, call.given(1), i32::MAX)?);
        Ok(part(text, place(start, length(text)), place(end, length(text))))
    }),
    ("substring", true, |m, call, text| {
        let (start, end) = (m.integer(call.arg(0))?, integer_or(m, call.given(1), i32::MAX)?);
        Ok(part(text, start.min(end), start.max(end)))
    }),
    ("split", false, split),
    ("substr", true, |m, call, text| {
        let start = place(m.integer(call.arg(0))?, length(text));
        Ok(part(
            text,
            start,
            place(start.saturating_add(integer_or(m, call.given(1), length(text))?), length(text)),
        ))
    }),
];

pub fn add(b: &mut Builder<'_>) {
    b.numbered(251, 0).class("String", BUILT_IN, |m, call| {
        let text = call.args.first().map(|it| m.text(it)).transpose()?.unwrap_or_default();
        if call.is_new {
            m[call.this].properties.define("length", length(&text), BUILT_IN);
            m.make(call.this, Kind::Boxed(text.clone().into()));
        }
        Ok(text)
    });
    b.numbered(251, 1);
    for name in ["valueOf", "toString"] {
        b.method(name, |m, call| {
            Ok(if let Kind::Boxed(text @ Value::Text(_)) = &m[call.this].kind {
                Some(text.clone())
            } else {
                None
            })
        });
    }
    for (name, needs_argument, method) in METHODS {
        b.method(name, move |m, call| {
            let text = m.text(&call.this.into())?;
            let result = if needs_argument && call.args.is_empty() {
                Value::Undefined
            } else {
                method(m, call, &text)?
            };
            m.text_work(if let Value::Text(made) = &result { made.len() } else { 0 }).map(|()| result)
        });
    }
    b.on("String", BUILT_IN).numbered(251, 14).method("fromCharCode", |m, call| {
        let units = call
            .args
            .iter()
            .map(|it| m.integer(it).map(|unit| unit as u16))
            .take_while(|unit| !matches!(unit, Ok(0)));
        units.map(|unit| unit.map(from_code_unit)).collect::<Done<String>>()
    });
}
