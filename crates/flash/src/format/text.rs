//! Flash's strings are of UTF-16 code units. Ours hold one `char` for each, so that lengths and places agree:
//! a surrogate stands in the last plane.

use std::borrow::Cow;
use std::sync::Arc;

use greenroom_core::windows_1252;

pub type Text = Arc<str>;

const SURROGATES: u32 = 0x10_0000;

pub fn from_code_unit(unit: u16) -> char {
    char::from_u32(unit.into()).or(char::from_u32(SURROGATES + u32::from(unit))).unwrap_or_default()
}

pub fn code_unit(character: char) -> u16 {
    character as u16
}

fn is_basic(text: &str) -> bool {
    text.bytes().all(|byte| byte < 0xF0)
}

/// From ordinary text.
pub fn inward(text: &str) -> Text {
    if is_basic(text) {
        text.into()
    } else {
        text.encode_utf16().map(from_code_unit).collect::<String>().into()
    }
}

/// To ordinary text.
pub fn outward(text: &str) -> Cow<'_, str> {
    match is_basic(text) {
        true => text.into(),
        false => String::from_utf16_lossy(&text.chars().map(code_unit).collect::<Vec<_>>()).into(),
    }
}

/// Before version 6 a file's text is in its author's code page.
pub fn decoded(bytes: &[u8], version: u8) -> Text {
    if version < 6 { windows_1252::decode(bytes).into() } else { inward(&String::from_utf8_lossy(bytes)) }
}
