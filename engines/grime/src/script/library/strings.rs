//! Strings are bytes, counted from 1, or from the end if negative.

use greenroom_core::limits;

use super::pattern::Matcher;
use super::{Function, Library, printf};
use crate::script::native::{Outcome, Reply, reply};
use crate::script::value::Value;

pub const FUNCTIONS: &[Function] = &[
    ("strlen", |c| reply(c.need_bytes(0)?.len())),
    ("strlower", |c| made(c, &c.need_bytes(0)?.to_ascii_lowercase())),
    ("strupper", |c| made(c, &c.need_bytes(0)?.to_ascii_uppercase())),
    ("strsub", |c| {
        let text = c.need_bytes(0)?;
        let first = place(c.need_number(1)? as i32, &text).max(1);
        let last = place(c.integer(2).unwrap_or(-1), &text).min(text.len());
        made(c, text.get(first - 1..last).unwrap_or_default())
    }),
    ("strrep", |c| {
        let (text, count) = (c.need_bytes(0)?, c.need_number(1)? as usize);
        check_length(text.len().saturating_mul(count))?;
        made(c, &text.repeat(count))
    }),
    ("ascii", byte),
    ("strbyte", byte),
    ("strchar", |c| {
        let bytes = (0..c.arguments.len()).map(|index| Ok(c.need_number(index)? as u8));
        made(c, &bytes.collect::<Result<Vec<_>, String>>()?)
    }),
    ("format", |c| made(c, &printf::format(c)?)),
    ("strfind", find),
    ("gsub", substitute),
    ("  split", split),
];

pub fn check_length(length: usize) -> Result<(), &'static str> {
    if length > limits::SCRIPT_VALUE_LENGTH { Err("string too long") } else { Ok(()) }
}

fn made(c: &mut Library, text: &[u8]) -> Outcome {
    c.lua.charge(text.len() / 32);
    c.reply_text(text)
}

fn place(position: i32, text: &[u8]) -> usize {
    if position < 0 { (text.len() + 1).saturating_add_signed(position as isize) } else { position as usize }
}

fn byte(c: &mut Library) -> Outcome {
    let text = c.need_bytes(0)?;
    let byte = text.get(place(c.integer(1).unwrap_or(1), &text).wrapping_sub(1));
    reply(i32::from(*byte.ok_or_else(|| c.bad_argument(1, "out of range"))?))
}

fn find(c: &mut Library) -> Outcome {
    let (text, pattern) = (c.need_bytes(0)?, c.need_bytes(1)?);
    let start = place(c.integer(2).unwrap_or(1), &text).wrapping_sub(1);
    if start > text.len() {
        return Err(c.bad_argument(2, "out of range"));
    }
    let plain = c.arguments.len() > 3 || !pattern.iter().any(|byte| b"^$*?.([%-".contains(byte));
    let escaped =
        |&byte: &u8| (plain && !byte.is_ascii_alphanumeric()).then_some(b'%').into_iter().chain([byte]);
    let pattern: Vec<u8> = pattern.iter().flat_map(escaped).collect();
    let mut matcher = Matcher::new(&text, &pattern);
    let found = matcher.find(start);
    c.lua.charge(matcher.steps / 4);
    let Some(found) = found? else { return reply(Value::Nil) };
    let mut values = vec![Value::from(found.start + 1), found.end.into()];
    values.extend(matcher.captures()?.into_iter().map(|capture| c.text(capture)));
    Ok(Reply::Values(values))
}

/// Gives `visit` the text before each match, and the match. Returns the text after the last.
fn each_match(
    c: &mut Library,
    most: Option<i32>,
    mut visit: impl FnMut(&mut Library, &[u8], &Matcher) -> Result<(), &'static str>,
) -> Result<Vec<u8>, String> {
    let (text, pattern) = (c.need_bytes(0)?, c.need_bytes(1)?);
    let (mut matcher, mut copied, mut start) = (Matcher::new(&text, &pattern), 0, 0);
    for _ in 0..most.unwrap_or(i32::MAX) {
        let before = matcher.steps;
        let found = matcher.find(start);
        c.lua.charge((matcher.steps - before) / 4);
        let Some(found) = found? else { break };
        visit(c, &text[copied..found.start], &matcher)?;
        (copied, start) = (found.end, found.end + usize::from(found.is_empty()));
        if matcher.anchored {
            break;
        }
    }
    Ok(text[copied..].to_vec())
}

fn substitute(c: &mut Library) -> Outcome {
    let (replacement, mut result, mut count) = (c.need_bytes(2)?, Vec::new(), 0);
    let rest = each_match(c, c.integer(3), |_, before, matcher| {
        result.extend_from_slice(before);
        count += 1;
        let mut bytes = replacement.iter().copied();
        while let Some(byte) = bytes.next() {
            match if byte == b'%' { bytes.next() } else { None } {
                Some(digit @ b'0'..=b'9') => result.extend_from_slice(matcher.capture(digit)?),
                escaped => result.push(escaped.unwrap_or(byte)),
            }
            check_length(result.len())?;
        }
        Ok(())
    })?;
    check_length(result.len() + rest.len())?;
    reply([c.text([result, rest].concat()), count.into()])
}

fn split(c: &mut Library) -> Outcome {
    let mut parts = Vec::new();
    let rest = each_match(c, c.integer(2), |c, before, matcher| {
        let captures: Vec<_> = matcher.captures()?.into_iter().map(|capture| c.text(capture)).collect();
        parts.extend([c.text(before), c.lua.heap.pack(&captures)]);
        check_length(parts.len() * 16)
    })?;
    parts.push(c.text(rest));
    reply(c.lua.heap.pack(&parts))
}
