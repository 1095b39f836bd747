//! CSV as emulators and spreadsheets save it.

use greenroom_core::{Context, Error, Result};

use super::recording::{Cell, Recording};

const SEPARATORS: [u8; 5] = *b",;\t| ";
/// How spreadsheets write a value that they lack.
const UNKNOWN: [&str; 3] = ["", "n/a", "#n/a"];
const TICK_NAMES: [&str; 4] = ["tick", "ticks", "frame", "frames"];

/// Each row with its line.
fn records(text: &str, separator: u8) -> Vec<(u64, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let cells = |record: csv::StringRecord| {
        let cells = record
            .iter()
            .map(|cell| cell.trim().to_owned())
            .filter(|cell| separator != b' ' || !cell.is_empty());
        (record.position().map_or(0, csv::Position::line), cells.collect::<Vec<_>>())
    };
    reader
        .records()
        .map_while(Result::ok)
        .map(cells)
        .filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()))
        .collect()
}

/// The row that names the columns, and the tick column: one called so, or else the first.
fn header(records: &[(u64, Vec<String>)]) -> Option<(usize, usize)> {
    let is_wide = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count() >= 2;
    let is_number = |row: usize, column: usize| {
        records
            .get(row)
            .and_then(|(_, cells)| cells.get(column))
            .is_some_and(|cell| cell.parse::<f64>().is_ok())
    };
    let rows = || records.iter().enumerate().take(100).filter(|(_, (_, cells))| is_wide(cells));
    let called = |cells: &[String]| {
        TICK_NAMES.iter().find_map(|name| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name)))
    };
    let named = rows().filter_map(|(row, (_, cells))| Some((row, called(cells)?)));
    let first_filled =
        rows().filter_map(|(row, (_, cells))| Some((row, cells.iter().position(|cell| !cell.is_empty())?)));
    // Units or a note may stand between a named tick column and its numbers.
    let has_ticks = |&(row, column): &(usize, usize)| (row + 1..row + 10).any(|row| is_number(row, column));
    let starts_ticks =
        |&(row, column): &(usize, usize)| !is_number(row, column) && is_number(row + 1, column);
    named.filter(has_ticks).chain(first_filled.filter(starts_ticks)).next()
}

/// Without spaces and apostrophes, and with its sign in front. `None` unless it looks like a number.
fn figures(text: &str) -> Option<String> {
    let mut plain = text.replace('\u{2212}', "-").replace(['\u{a0}', '\u{202f}', ' ', '\''], "");
    if plain.starts_with('(') && plain.ends_with(')') {
        plain = format!("-{}", plain.trim_matches(['(', ')']));
    }
    if let Some(size) = plain.strip_suffix('-') {
        plain = format!("-{size}");
    }
    let is_numeric = plain.contains(|c: char| c.is_ascii_digit())
        && plain.chars().all(|c| c.is_ascii_digit() || "+-.,eE".contains(c));
    is_numeric.then_some(plain)
}

enum Marks {
    None,
    /// It can be read only one way, with this decimal mark.
    Decimal(char),
    /// As in `5.120`, where the mark may stand before decimals or between thousands.
    Either(char),
}

fn marks(figures: &str) -> Marks {
    let Some((whole, rest)) = figures.rsplit_once(['.', ',']) else { return Marks::None };
    let mark = char::from(figures.as_bytes()[whole.len()]);
    let whole = whole.trim_start_matches(['+', '-']);
    let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
    match whole.len() {
        _ if whole.contains(mark) => {
            if is_group {
                Marks::Decimal(other_mark(mark))
            } else {
                Marks::None
            }
        }
        1..=3 if is_group && !whole.starts_with('0') => Marks::Either(mark),
        _ => Marks::Decimal(mark),
    }
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

/// The mark that is decimal in a number such as `5.120`: the one that the table's other numbers have, else
/// the one that goes with its separator. `None` if they have both.
fn decimal_mark<'a>(cells: impl Iterator<Item = &'a String>, separator: u8) -> Option<char> {
    let mut shown = cells.filter_map(|cell| match marks(&figures(cell)?) {
        Marks::Decimal(mark) => Some(mark),
        _ => None,
    });
    let first = shown.next().unwrap_or(if separator == b';' { ',' } else { '.' });
    shown.all(|mark| mark == first).then_some(first)
}

fn cell(text: &str, decimal: Option<char>) -> Result<Cell> {
    let plain = match figures(text).map(|figures| (marks(&figures), figures)) {
        Some((Marks::Either(mark), _)) if decimal != Some(mark) => {
            return Err(Error::invalid(format!(
                "{text} could have decimals or thousands; save numbers without separators"
            )));
        }
        Some((Marks::Either(mark) | Marks::Decimal(mark), figures)) => {
            figures.replace(other_mark(mark), "").replace(mark, ".")
        }
        Some((Marks::None, figures)) => figures,
        None => String::new(),
    };
    let hexadecimal = || i64::from_str_radix(text.strip_prefix("0x")?, 16).ok().map(|number| number as f64);
    let truth = || {
        ["false", "true"].iter().position(|word| text.eq_ignore_ascii_case(word)).map(|truth| truth as f64)
    };
    let number = plain.parse::<f64>().ok().filter(|number| number.is_finite());
    Ok(number.or_else(hexadecimal).or_else(truth).map_or_else(|| Cell::Text(text.into()), Cell::Number))
}

/// Whether a row whose tick is no number was meant to have one.
fn is_mistyped(tick: Option<&Cell>, cells: &[String]) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let has_values = cells.iter().any(|cell| figures(cell).is_some());
    match tick {
        Some(Cell::Text(text)) => {
            text.starts_with(is_digit) && !text.contains(' ') || has_values && text.contains(is_digit)
        }
        _ => has_values,
    }
}

pub fn read(text: &str) -> Result<Recording> {
    let attempt = |separator: u8| {
        let records = records(text, separator);
        header(&records).map(|(row, column)| (separator, records, row, column))
    };
    let no_header =
        || Error::invalid("neither a trace nor a table with a row of names above a column of ticks");
    let (separator, records, header_row, tick_column) =
        SEPARATORS.into_iter().find_map(attempt).ok_or_else(no_header)?;
    let named = records[header_row]
        .1
        .iter()
        .enumerate()
        .filter(|&(column, name)| column != tick_column && !name.is_empty());
    let (columns, fields): (Vec<_>, Vec<_>) = named.map(|(column, name)| (column, name.clone())).unzip();
    let mut table = Recording { is_table: true, fields, ..Recording::default() };
    let decimal = decimal_mark(records[header_row + 1..].iter().flat_map(|(_, cells)| cells), separator);
    for (line, cells) in &records[header_row + 1..] {
        let is_row = |text: &str| {
            text.split(char::from(separator)).nth(1).is_some()
                && text.split(char::from(separator)).any(|cell| figures(cell).is_some())
        };
        if cells.iter().any(|cell| cell.lines().skip(1).any(is_row)) {
            return Err(Error::invalid(format!("line {line} opens a quote that takes in the rows below it")));
        }
        let read = |column: usize, name: &str| {
            let text =
                cells.get(column).filter(|text| !UNKNOWN.iter().any(|mark| text.eq_ignore_ascii_case(mark)));
            // A hash can happen to look like a number.
            let cell = text.map(|text| {
                if name.eq_ignore_ascii_case("picture") {
                    Ok(Cell::Text(text.as_str().into()))
                } else {
                    cell(text, decimal)
                }
            });
            cell.transpose().within(|| format!("line {line}"))
        };
        if cells.iter().skip(records[header_row].1.len()).any(|extra| !extra.is_empty()) {
            return Err(Error::invalid(format!(
                "line {line} has more cells than there are columns; is a decimal comma unquoted?"
            )));
        }
        let tick = match read(tick_column, "tick")? {
            Some(Cell::Number(tick)) if tick.fract() == 0.0 => tick as i64,
            Some(Cell::Number(tick)) => {
                return Err(Error::invalid(format!("line {line}: {tick} is no whole tick")));
            }
            tick if is_mistyped(tick.as_ref(), cells) => {
                let tick = tick.unwrap_or(Cell::Nothing);
                return Err(Error::invalid(format!("line {line}: {tick} is no tick")));
            }
            // A note, a total or the names again.
            _ => continue,
        };
        let row = columns.iter().zip(&table.fields).enumerate().filter_map(|(index, (&column, name))| {
            Some(read(column, name).transpose()?.map(|cell| (index, cell)))
        });
        let row: Vec<_> = row.collect::<Result<_>>()?;
        if table.rows.insert(tick, row.clone()).is_some_and(|earlier| earlier != row) {
            return Err(Error::invalid(format!(
                "line {line}: tick {tick} stands twice, with different values"
            )));
        }
    }
    Ok(table)
}
