//! Functions of strings.

use super::Functions;
use crate::format::Version;
use crate::format::lingo::Name;
use crate::values::{List, Unit, Value, Values};

pub fn functions(table: &mut Functions) {
    table.row("space").call(|_, (), _| " ").since(Version::D6);
    table.row("string").call(|machine, (), arguments| machine.values.text(&arguments[0]));
    table.row("symbol").call(|machine, (), arguments| {
        // On the Run makes symbols of words that end in a space.
        let name = Name::new(machine.values.name(&arguments[0]).as_str().trim_matches(' '));
        machine.values.heap.charge(name.as_str().len()).map(|()| name)
    });
    table.row("URLEncode").call(|machine, (), arguments| url_encoded(&machine.values, &arguments[0]));
    table.row("length").call(|machine, (), arguments| machine.values.text(&arguments[0]).len());
    table.row("chars").call(|machine, (), arguments| {
        let text = machine.values.text(&arguments[0]);
        let end = (arguments[2].integer()?.max(0) as usize).min(text.len());
        let part = text.get(arguments[1].integer()?.max(1) as usize - 1..end).unwrap_or_default();
        machine.values.heap.charge(part.len()).map(|()| Value::from(part))
    });
    table
        .row("charToNum")
        .call(|machine, (), arguments| machine.values.text(&arguments[0]).first().copied().unwrap_or(0));
    table.row("numToChar").call(|_, (), arguments| Ok(vec![arguments[0].integer()? as u8]));
    table.row("offset").call(|machine, (), arguments| {
        let (part, text) = (machine.values.text(&arguments[0]), machine.values.text(&arguments[1]));
        machine.values.find(&text, &part).filter(|_| !part.is_empty()).map_or(0, |at| at + 1)
    });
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
