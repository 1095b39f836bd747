//! The game's own saves, and what its menus show of them.

use greenroom_core::{Context, limits};

use super::{Answer, Function, Request, give, set};
use crate::saved::GameFile;
use crate::script::{Host, Value};
use crate::world;
use crate::world::screen::SPECIALTY_TEXTURES;

const USUAL_NAME: &str = "grim.sav";
/// The menu reads a set's name from the string of this number, and fails without one.
const SET_STRING: usize = 2;
const STAND_IN_SET: &str = "mo.set";

pub const FUNCTIONS: &[Function] = &[
    ("Save", |c| set(Some(world::Request::Save(name(c))), &mut c.host.world.request)),
    ("Load", |c| set(Some(world::Request::Load(name(c))), &mut c.host.world.request)),
    ("SubmitSaveGameData", submit),
    ("GetSaveGameData", |c| {
        let strings = saved_game(c, 0).map(|file| file.strings).unwrap_or_default();
        let mut pairs: Vec<_> = (0usize..).zip(strings).map(|(at, text)| (at.into(), c.text(text))).collect();
        if pairs.is_empty() {
            pairs.push((SET_STRING.into(), c.text(STAND_IN_SET)));
        }
        give(c.lua.heap.new_table(pairs))
    }),
    ("ThumbnailFromFile", |c| {
        let texture = u8::try_from(c.integer(0)?).ok().filter(|&texture| texture < SPECIALTY_TEXTURES)?;
        let Some(thumbnail) = saved_game(c, 1).and_then(|file| file.thumbnail) else { return give(false) };
        c.host.world.screen.specialties.insert(texture, thumbnail);
        give(true)
    }),
    // Lower numbers are faults of a PlayStation 2's card.
    ("GetMemoryCardId", |_| give(4)),
];

fn name(c: &Request) -> String {
    c.string(0).unwrap_or(USUAL_NAME.into())
}

/// A file that is there but cannot be read is reported.
fn saved_game(c: &mut Request, index: usize) -> Option<GameFile> {
    let name = c.string(index)?;
    let bytes = c.host.read(&name).ok()?;
    c.lua.charge(bytes.len());
    c.host.assets.noted(GameFile::read(&bytes).in_file(&name))
}

/// The strings of a table, from 0 on.
fn submit(c: &mut Request) -> Answer {
    let (mut strings, mut length) = (Vec::new(), 0);
    while let Some(text) = c.lua.heap.to_bytes(c.lua.heap.get(c.value(0), Value::from(strings.len()))) {
        length += text.len() + 1;
        c.lua.charge(8 + text.len() / 8);
        c.host.assets.noted(limits::count(
            "bytes of a save's strings",
            length,
            limits::FALLBACK_TEXT_BYTES,
        ))?;
        strings.push(text.to_vec().into());
    }
    set(strings, &mut c.host.world.save_strings)
}
