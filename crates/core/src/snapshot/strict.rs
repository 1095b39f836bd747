//! Finds a field that a saved state and the live structs do not share.

use std::collections::BTreeMap;

use super::Data;
use crate::{Error, Result};

enum Mismatch {
    Unknown,
    Missing,
}

/// `understood` is `saved` after it was read into the structs and written again.
pub(super) fn same_fields(saved: &Data, understood: &Data) -> Result<()> {
    let Some((mismatch, mut path)) = first_mismatch(saved, understood) else { return Ok(()) };
    path.reverse();
    let path = path.join(".");
    Err(Error::damaged(match mismatch {
        Mismatch::Unknown => format!("the saved state has an unknown field {path}"),
        Mismatch::Missing => format!("the saved state lacks the field {path}"),
    }))
}

/// The path runs from the field outwards.
fn first_mismatch(saved: &Data, understood: &Data) -> Option<(Mismatch, Vec<String>)> {
    match (saved, understood) {
        (Data::Array(saved), Data::Array(understood)) => {
            saved.iter().zip(understood).find_map(|(saved, understood)| first_mismatch(saved, understood))
        }
        (Data::Map(saved), Data::Map(understood)) => {
            let (saved, understood) = (by_name(saved), by_name(understood));
            if let Some(name) = understood.keys().find(|name| !saved.contains_key(*name)) {
                return Some((Mismatch::Missing, vec![name.clone()]));
            }
            saved.into_iter().find_map(|(name, saved)| {
                let (mismatch, mut path) = match understood.get(&name) {
                    Some(understood) => first_mismatch(saved, understood)?,
                    None => (Mismatch::Unknown, Vec::new()),
                };
                path.push(name);
                Some((mismatch, path))
            })
        }
        _ => None,
    }
}

fn by_name(entries: &[(Data, Data)]) -> BTreeMap<String, &Data> {
    let name = |key: &Data| key.as_text().map_or_else(|| format!("{key:?}"), String::from);
    entries.iter().map(|(key, value)| (name(key), value)).collect()
}
