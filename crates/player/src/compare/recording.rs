//! A trace or a table, as fields by tick.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use greenroom_core::{Context, Error, Result, typed_text};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    /// True and false are 1 and 0, as an emulator's table has them.
    Number(f64),
    Text(Box<str>),
    Nothing,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Nothing => f.write_str("(none)"),
        }
    }
}

/// In the order of their columns.
pub(super) type Row = Vec<(usize, Cell)>;

/// A trace or a CSV table. A trace's fields are `picture` and the paths in its state, such as `player.y`.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(super) is_table: bool,
    pub(super) fields: Vec<String>,
    pub(super) rows: BTreeMap<i64, Row>,
}

impl Recording {
    /// Tells a trace from a table by its content.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = typed_text(bytes)?;
        match text.trim_start().chars().next() {
            None => Err(Error::damaged("the file is empty")),
            Some('{') => Self::read_trace(&text),
            Some(_) => super::table::read(&text),
        }
    }

    /// A table's empty cell is unknown. A trace's state is whole, so what it lacks is not there.
    pub(super) fn cell<'a>(&self, row: &'a Row, column: usize) -> Option<&'a Cell> {
        let found = row.binary_search_by_key(&column, |(column, _)| *column).ok().map(|index| &row[index].1);
        found.or((!self.is_table).then_some(&Cell::Nothing))
    }

    fn read_trace(text: &str) -> Result<Self> {
        let (mut trace, mut columns) = (Self::default(), HashMap::new());
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            let line: Value = serde_json::from_str(line)
                .map_err(|error| Error::damaged(error.to_string()))
                .within(|| format!("line {number}"))?;
            if let Some(version) = line["version"].as_u64().filter(|version| *version > 1) {
                let cause = format!(
                    "a newer release of Greenroom made this trace: it is of version {version}, and this release reads 1"
                );
                return Err(Error::unsupported(cause));
            } else if line["format"].is_string() {
                continue;
            }
            let tick =
                line["tick"].as_i64().ok_or_else(|| Error::damaged(format!("line {number} has no tick")))?;
            let mut row = Row::new();
            let mut add = |path: &str, cell| {
                let column = columns.get(path).copied().unwrap_or_else(|| {
                    trace.fields.push(path.to_owned());
                    *columns.entry(path.to_owned()).or_insert(trace.fields.len() - 1)
                });
                row.push((column, cell));
            };
            flatten(&line["state"], &mut String::new(), &mut add);
            flatten(&line["picture"], &mut "picture".into(), &mut add);
            row.sort_by_key(|(column, _)| *column);
            if trace.rows.insert(tick, row).is_some() {
                return Err(Error::damaged(format!("line {number}: tick {tick} stands twice")));
            }
        }
        Ok(trace)
    }
}

fn flatten(value: &Value, path: &mut String, add: &mut impl FnMut(&str, Cell)) {
    let mut within = |path: &mut String, name: &str, value| {
        let length = path.len();
        path.extend([if length == 0 { "" } else { "." }, name]);
        flatten(value, path, add);
        path.truncate(length);
    };
    match value {
        Value::Object(fields) => fields.iter().for_each(|(name, value)| within(path, name, value)),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, value)| within(path, &index.to_string(), value))
        }
        Value::Null => {}
        Value::Bool(truth) => add(path, Cell::Number(u8::from(*truth).into())),
        Value::Number(number) => add(path, Cell::Number(number.as_f64().unwrap_or_default())),
        Value::String(text) => add(path, Cell::Text(text.as_str().into())),
    }
}
