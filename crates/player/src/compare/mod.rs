//! Sets a trace beside another, or beside a table from an emulator or a spreadsheet.
//!
//! ```
//! use greenroom_player::compare::{Recording, Settings, compare};
//!
//! let ours = Recording::read(b"tick,y\n1,668\n2,544\n")?;
//! let theirs = Recording::read(b"Tick;Y\n1;668,0\n2;545\n")?;
//! let comparison = compare(&ours, &theirs, &Settings::default())?;
//! assert_eq!(comparison.first_difference(), Some((2, "y")));
//! # Ok::<(), greenroom_player::Error>(())
//! ```

mod recording;
mod report;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use greenroom_core::{Error, Result, limits};
use recording::Cell;
pub use recording::Recording;

/// How to line two recordings up, and what counts as the same. A field is named in full, by its last
/// parts, or by the object that holds it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How far apart a field's numbers may be.
    pub tolerances: Vec<(String, f64)>,
    /// The whole turn of a field that is an angle.
    pub wraps: Vec<(String, f64)>,
    pub ignored: Vec<String>,
    /// Added to the second recording's ticks, after scaling.
    pub offset: i64,
    /// Multiplies the ticks of a table; of two traces, the second's.
    pub tick_scale: Option<i64>,
    /// Lets one of the two lack ticks that the other has.
    pub is_partial: bool,
}

#[derive(Clone, Debug)]
struct Field {
    name: String,
    columns: [usize; 2],
    tolerance: f64,
    turn: Option<f64>,
    compared: usize,
    differing: usize,
    first_difference: Option<i64>,
    largest: f64,
}

/// The outcome. `to_string` gives the first difference with the ticks around it, and a summary of each field.
#[derive(Clone, Debug)]
pub struct Comparison {
    fields: Vec<Field>,
    /// The values of the first field that differs, around that tick.
    context: Vec<(i64, [Option<Cell>; 2])>,
    ticks: usize,
    /// Fields that only the first, and only the second, has.
    unmatched: [Vec<String>; 2],
}

impl Comparison {
    /// The tick and the field.
    pub fn first_difference(&self) -> Option<(i64, &str)> {
        // The picture follows from the state, so a field of the state says more.
        let differences =
            self.fields.iter().filter_map(|field| Some((field.first_difference?, field.name.as_str())));
        differences.min_by_key(|&(tick, name)| (tick, name == "picture"))
    }
}

impl Field {
    fn note(&mut self, tick: i64, one: &Cell, other: &Cell) {
        let differs = match (one, other) {
            (Cell::Number(one), Cell::Number(other)) => {
                let apart = (one - other).abs();
                let apart = self.turn.map_or(apart, |turn| (apart % turn).min(turn - apart % turn));
                self.largest = self.largest.max(apart);
                // Decimal fractions are not exact, and 0.3 must count as 0.1 from 0.2.
                apart > self.tolerance * (1.0 + 1e-9)
            }
            _ => one != other,
        };
        self.compared += 1;
        self.differing += usize::from(differs);
        self.first_difference = self.first_difference.or(differs.then_some(tick));
    }
}

fn names(pattern: &str, field: &str) -> bool {
    format!(".{}.", field.to_lowercase()).contains(&format!(".{}.", pattern.to_lowercase()))
}

/// The indices of the fields that answer to each name, which is in lower case behind a dot.
type Endings = HashMap<String, Vec<usize>>;

fn endings(recording: &Recording) -> Endings {
    let mut endings = Endings::new();
    for (index, field) in recording.fields.iter().enumerate() {
        let whole = format!(".{}", field.to_lowercase());
        for (start, _) in whole.match_indices('.').take(if recording.is_table { 1 } else { limits::NESTING })
        {
            endings.entry(whole[start..].into()).or_default().push(index);
        }
    }
    endings
}

/// A table may shorten a trace's name: `y` is `player.y`, if no other field that ends so is as short.
fn find(name: &str, among: &[String], endings: &Endings) -> Result<Option<usize>> {
    let name = name.to_lowercase();
    let ending = format!(".{}", name.strip_prefix("state.").unwrap_or(&name));
    let mut found: Vec<_> = (endings.get(&ending).into_iter().flatten())
        .map(|&index| (among[index].matches('.').count(), index))
        .collect();
    found.sort_unstable();
    match found[..] {
        [(depth, one), (other_depth, other), ..] if depth == other_depth => Err(Error::invalid(format!(
            "the column {name} could be {} or {}; name it in full",
            among[one], among[other]
        ))),
        _ => Ok(found.first().map(|&(_, index)| index)),
    }
}

fn pair_fields([first, second]: [&Recording; 2]) -> Result<Vec<[usize; 2]>> {
    if !first.is_table && !second.is_table {
        let places: BTreeMap<_, _> = second.fields.iter().zip(0..).collect();
        return Ok(first
            .fields
            .iter()
            .enumerate()
            .filter_map(|(index, name)| Some([index, *places.get(name)?]))
            .collect());
    }
    let (table, other) = if second.is_table { (second, first) } else { (first, second) };
    let endings = endings(other);
    let pair = |(index, name): (usize, &String)| {
        let found = find(name, &other.fields, &endings).transpose()?;
        Some(found.map(|found| if second.is_table { [found, index] } else { [index, found] }))
    };
    table.fields.iter().enumerate().filter_map(pair).collect()
}

/// What keeps two recordings that agree so far from being called the same.
fn incomplete(both: [&Recording; 2], ticks: &[Vec<i64>; 2], settings: &Settings) -> Option<String> {
    let are_aligned_traces =
        !both[0].is_table && !both[1].is_table && settings.offset == 0 && settings.tick_scale.is_none();
    [0, 1].into_iter().filter(|_| !settings.is_partial).find_map(|side| {
        let (own, other) = (&ticks[side], &ticks[1 - side]);
        // A table may hold a few of a trace's ticks, and a trace from a save begins late.
        let lacked = match are_aligned_traces {
            true => other.iter().find(|&tick| Some(tick) > own.first() && own.binary_search(tick).is_err()),
            false => other.iter().find(|&tick| both[1 - side].is_table && Some(tick) > own.last()),
        }?;
        let [own, other] = if side == 0 { ["A", "B"] } else { ["B", "A"] };
        Some(format!("{own} is cut short: it lacks tick {lacked}, which {other} has; --partial compares the ticks that both have"))
    })
}

/// Fails if the two share no field or no tick, or if a setting names no field. Two that agree also fail if one
/// is cut short, or a column is empty.
pub fn compare(first: &Recording, second: &Recording, settings: &Settings) -> Result<Comparison> {
    let (both, pairs) = ([first, second], pair_fields([first, second])?);
    let numbered = settings.tolerances.iter().chain(&settings.wraps).map(|(pattern, _)| pattern);
    for pattern in numbered.chain(&settings.ignored) {
        if !first.fields.iter().chain(&second.fields).any(|field| names(pattern, field)) {
            return Err(Error::invalid(format!("no field is named {pattern}")));
        }
    }
    let field = |&columns: &[usize; 2]| {
        let name = [0, 1]
            .map(|side| &both[side].fields[columns[side]])
            .into_iter()
            .rev()
            .max_by_key(|name| name.len())?
            .clone();
        let setting = |all: &[(String, f64)]| {
            all.iter().rfind(|(pattern, _)| names(pattern, &name)).map(|&(_, value)| value)
        };
        let (tolerance, turn) = (
            setting(&settings.tolerances).unwrap_or(0.0),
            setting(&settings.wraps).filter(|&turn| turn > 0.0),
        );
        let is_wanted = !settings.ignored.iter().any(|pattern| names(pattern, &name));
        is_wanted.then_some(Field {
            name,
            columns,
            tolerance,
            turn,
            compared: 0,
            differing: 0,
            first_difference: None,
            largest: 0.0,
        })
    };
    let mut fields: Vec<_> = pairs.iter().filter_map(field).collect();
    if fields.is_empty() {
        return Err(Error::invalid("the two share no field"));
    }

    let rows = [0, 1].map(|side| {
        let is_scaled = both[side].is_table || (side == 1 && !first.is_table);
        let (scale, offset) =
            (settings.tick_scale.filter(|_| is_scaled).unwrap_or(1), settings.offset * side as i64);
        both[side]
            .rows
            .iter()
            .map(|(tick, row)| (tick.saturating_mul(scale).saturating_add(offset), row))
            .collect::<BTreeMap<_, _>>()
    });
    let shared: Vec<_> =
        rows[0].iter().filter_map(|(&tick, &row)| Some((tick, [row, *rows[1].get(&tick)?]))).collect();
    for (tick, rows) in &shared {
        for field in &mut fields {
            let cells = [0, 1].map(|side| both[side].cell(rows[side], field.columns[side]));
            if let [Some(one), Some(other)] = cells {
                field.note(*tick, one, other);
            }
        }
    }
    if fields.iter().all(|field| field.compared == 0) {
        return Err(Error::invalid(
            "the two share no tick with a value; --offset and --tick-scale line them up",
        ));
    }

    let unmatched = [0, 1].map(|side| {
        let paired = BTreeSet::from_iter(pairs.iter().map(|pair| pair[side]));
        let is_alone = |&(index, name): &(usize, &String)| {
            !paired.contains(&index) && !settings.ignored.iter().any(|pattern| names(pattern, name))
        };
        // A table is expected to hold only a few of a trace's fields.
        let is_worth_telling = both[side].is_table || !both[1 - side].is_table;
        both[side]
            .fields
            .iter()
            .enumerate()
            .filter(|field| is_worth_telling && is_alone(field))
            .map(|(_, name)| name.clone())
            .collect()
    });
    let mut comparison = Comparison { fields, context: Vec::new(), ticks: shared.len(), unmatched };
    if comparison.first_difference().is_none() {
        let empty = comparison.fields.iter().find(|field| field.compared == 0);
        let empty = empty.map(|field| {
            format!("the column {} has no value to compare; --ignore leaves it out", field.name)
        });
        let ticks = rows.each_ref().map(|rows| rows.keys().copied().collect());
        if let Some(cause) = empty.or_else(|| incomplete(both, &ticks, settings)) {
            return Err(Error::invalid(cause));
        }
    }
    if let Some((tick, name)) = comparison.first_difference() {
        let columns =
            comparison.fields.iter().find(|field| field.name == name).map_or([0; 2], |field| field.columns);
        let at = shared.partition_point(|&(earlier, _)| earlier < tick);
        let around = shared.iter().take(at + 4).skip(at.saturating_sub(3));
        comparison.context = around
            .map(|(tick, rows)| {
                (*tick, [0, 1].map(|side| both[side].cell(rows[side], columns[side]).cloned()))
            })
            .collect();
    }
    Ok(comparison)
}
