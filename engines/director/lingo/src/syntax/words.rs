//! Words with a meaning of their own.

use crate::format::lingo::Name;

pub const STRING_CONSTANTS: [(&str, &[u8]); 6] = [
    ("BACKSPACE", b"\x08"),
    ("EMPTY", b""),
    ("ENTER", b"\x03"),
    ("QUOTE", b"\""),
    ("RETURN", b"\r"),
    ("TAB", b"\t"),
];

/// The events of `when ... then`.
pub const PRIMARY_EVENTS: [&str; 5] = ["mouseDown", "mouseUp", "keyDown", "keyUp", "timeout"];

/// Words that end a value and never begin one.
#[rustfmt::skip]
pub const CONNECTIVES: [&str; 17] = [
    "after", "and", "before", "contains", "down", "else", "end", "in", "intersects", "into", "mod", "of", "or",
    "starts", "then", "to", "within",
];

/// Functions of no arguments that are written after `the`.
#[rustfmt::skip]
const FUNCTIONS: &[&str] = &[
    "clickloc", "clickon", "colorqd", "commanddown", "controldown", "date", "doubleclick", "frame", "freeblock",
    "freebytes", "key", "keycode", "labellist", "lastclick", "lastevent", "lastkey", "lastroll", "machinetype",
    "maxinteger", "memorysize", "mousecast", "mousechar", "mousedown", "mouseh", "mouseitem", "mouseline",
    "markerlist", "mousemember", "rollover",
    "mouseup", "mousev", "mouseword", "movie", "optiondown", "paramcount", "pathname", "pausestate", "pi",
    "quicktimepresent", "result", "selection", "shiftdown", "stagebottom", "stageleft", "stageright", "stagetop",
    "stilldown", "systemdate", "ticks", "time",
];

pub fn is_function(name: &Name) -> bool {
    FUNCTIONS.contains(&name.folded())
}

/// Director 3 numbered its cast from A11 to H88.
pub fn old_cast_number(name: &Name) -> Option<i32> {
    match *name.folded().as_bytes() {
        [bank @ b'a'..=b'h', row @ b'1'..=b'8', column @ b'1'..=b'8'] => {
            Some(i32::from(bank - b'a') * 64 + i32::from(row - b'1') * 8 + i32::from(column - b'0'))
        }
        _ => None,
    }
}
