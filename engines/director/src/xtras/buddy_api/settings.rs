//! Buddy API's INI files and registry.

use crate::lingo::terms::Items;
use crate::terms::Commands;
use crate::world::computer::profiles::REGISTRY;
use crate::xtras::rows::{Given, plain};

/// The first argument is a key, and the one at `branch` its root.
fn key(it: &Given, branch: usize) -> String {
    format!("{}\\{}", it.text[branch], it.text[0].trim_matches('\\'))
}

/// The name of a key's own value is empty.
fn value_name(it: &Given) -> &str {
    if it.text[1].is_empty() { "@" } else { &it.text[1] }
}

pub fn commands(table: &mut Commands) {
    plain(table, "baReadIni", |playback, it| {
        playback.profile(&it.text[3]).get(&it.text[0], &it.text[1]).unwrap_or(it.text[2].clone())
    });
    plain(table, "baWriteIni", |playback, it| {
        playback
            .change_profile(&it.text[3], |file| file.set(&it.text[0], &it.text[1], Some(&it.text[2])))
            .is_ok()
    });
    plain(table, "baDeleteIniEntry", |playback, it| {
        playback.change_profile(&it.text[2], |file| file.set(&it.text[0], &it.text[1], None)).is_ok()
    });
    plain(table, "baDeleteIniSection", |playback, it| {
        playback.change_profile(&it.text[1], |file| file.remove_section(&it.text[0])).is_ok()
    });
    plain(table, "baFlushIni", |_, _| true);
    plain(table, "baReadRegString", |playback, it| {
        playback.profile(REGISTRY).get(&key(it, 3), value_name(it)).unwrap_or(it.text[2].clone())
    });
    plain(table, "baReadRegNumber", |playback, it| {
        playback
            .profile(REGISTRY)
            .get(&key(it, 3), value_name(it))
            .and_then(|text| text.parse().ok())
            .unwrap_or(it.number[2])
    });
    plain(table, "baWriteRegString|baWriteRegNumber", |playback, it| {
        playback
            .change_profile(REGISTRY, |file| file.set(&key(it, 3), value_name(it), Some(&it.text[2])))
            .is_ok()
    });
    plain(table, "baDeleteReg", |playback, it| {
        let deleted = playback.change_profile(REGISTRY, |file| match it.text[1].as_str() {
            "" => file.remove_section(&key(it, 2)),
            name => file.set(&key(it, 2), name, None),
        });
        deleted.is_ok()
    });
    plain(table, "baRegValueList", |playback, it| {
        playback.profile(REGISTRY).entries(&key(it, 1)).map(|(name, _)| name.to_owned()).collect::<Items<_>>()
    });
    plain(table, "baRegKeyList", |playback, it| {
        let (registry, start) = (playback.profile(REGISTRY), key(it, 1) + "\\");
        let below = registry.sections().filter_map(|key| key.split_at_checked(start.len()));
        let below = below.filter(|(head, _)| head.eq_ignore_ascii_case(&start));
        let names = below.filter_map(|(_, rest)| rest.split('\\').next()).map(String::from);
        names.collect::<std::collections::BTreeSet<_>>().into_iter().collect::<Items<_>>()
    });
}
