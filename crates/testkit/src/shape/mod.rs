//! The shape of a saved type, as text that changes exactly when its stored form does.

mod probe;
mod sample;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use probe::Node;
use serde::de::DeserializeOwned;

/// Fails unless `T` has the shape that `FOLDER/VERSION.txt` records. With `GREENROOM_UPDATE=1` it writes
/// that file instead, unless the version is at most `released`.
pub fn assert_shape<T: DeserializeOwned>(folder: impl AsRef<Path>, version: u32, released: u32) {
    let (path, shape) = (folder.as_ref().join(format!("{version}.txt")), shape::<T>());
    if version > released && std::env::var_os("GREENROOM_UPDATE").is_some() {
        fs::create_dir_all(&folder).and_then(|()| fs::write(&path, &shape)).expect("a writable folder");
    }
    let recorded = fs::read_to_string(&path).unwrap_or_default();
    let [old, new] = [&recorded, &shape].map(|text| text.lines().collect::<BTreeSet<_>>());
    let (gone, added): (Vec<_>, Vec<_>) = (old.difference(&new).collect(), new.difference(&old).collect());
    let advice = if version > released { "Extend the last migration" } else { "Add a migration" };
    assert!(
        gone.is_empty() && added.is_empty(),
        "The saved shape differs from {}.\nGone: {gone:#?}\nNew: {added:#?}\n\
         {advice}, then run this test with GREENROOM_UPDATE=1.",
        path.display()
    );
}

/// A line for each leaf. The names of types and the order of fields are not stored, so they are not shown.
fn shape<T: DeserializeOwned>() -> String {
    let (mut lines, mut seen) = (String::new(), BTreeMap::new());
    let mut pending = vec![(Vec::new(), String::new())];
    while let Some((route, path)) = pending.pop() {
        let (mut children, rust_type): (Vec<_>, _) = match probe::node::<T>(&route) {
            Node::Leaf(kind) => {
                lines += &format!("{path}: {kind}\n");
                continue;
            }
            Node::Parts(labels, rust_type) => (labels.into_iter().zip(0..).collect(), rust_type),
        };
        if let Some(rust_type) = rust_type {
            if let Some(first) = seen.get(rust_type) {
                lines += &format!("{path}: as {first}\n");
                continue;
            }
            seen.insert(rust_type, path.clone());
        }
        children.sort();
        let child =
            |(label, index): (String, usize)| ([&route[..], &[index]].concat(), format!("{path}{label}"));
        pending.extend(children.into_iter().rev().map(child));
    }
    lines
}

#[cfg(test)]
#[expect(dead_code, reason = "only the types are looked at")]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Deserialize)]
    struct Room {
        things: BTreeMap<(u8, String), Thing>,
        light: Option<f32>,
    }

    #[derive(Deserialize)]
    enum Thing {
        Key,
        Chest(Vec<Thing>),
        Door { is_open: bool },
    }

    #[test]
    fn every_field_and_variant_has_a_line() {
        let expected = ".light?: f32\n.things{key}.0: u8\n.things{key}.1: text\n\
            .things{}|Chest[]: as .things{}\n.things{}|Door.is_open: bool\n.things{}|Key: unit\n";
        assert_eq!(shape::<Room>(), expected);
    }
}
