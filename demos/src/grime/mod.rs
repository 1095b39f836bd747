//! Tallow Fen, a GrimE game: Wren must light the ferry's beacon, and has no matches.

mod art;
mod cast;
mod chores;
mod menu;
mod set;
mod sounds;

use greenroom_core::{Result, State};
use greenroom_gfx::text;
use greenroom_grime::format::archive::Layout;
use greenroom_grime::format::font::Font;
use greenroom_grime::format::text_table::{Cipher, TextTable};
use greenroom_grime::script::Lines;
use greenroom_grime::tools;

use crate::{Demo, Files};

pub const DEMO: Demo = Demo {
    engine: "grime",
    title: "Tallow Fen",
    about: "Pole through the swamp and light the beacon, without a match.",
    files,
    tour: include_str!("tour.txt"),
    won,
};

const SCRIPTS: [(&str, &str); 8] = [
    ("_menu.lua", include_str!("lua/_menu.lua")),
    ("_system.lua", include_str!("lua/_system.lua")),
    ("_actors.lua", include_str!("lua/_actors.lua")),
    ("_sets.lua", include_str!("lua/_sets.lua")),
    ("_interface.lua", include_str!("lua/_interface.lua")),
    ("_jumpscripts.lua", include_str!("lua/_jumpscripts.lua")),
    ("fen.lua", include_str!("lua/fen.lua")),
    ("story.lua", include_str!("lua/story.lua")),
];
/// It ships with a misspelling that makes the game unwinnable, and a patch mends it.
const BEACON: &str = include_str!("lua/beacon.lua");

fn files() -> Result<Files> {
    let compile = |name: &str, source: &str, base| tools::compile(source.as_bytes(), name, base, Lines::Kept);
    let mut local: Files = SCRIPTS
        .iter()
        .map(|(name, source)| Ok((name.to_string(), compile(name, source, None)?)))
        .collect::<Result<_>>()?;
    let faulty = compile("beacon.lua", &BEACON.replace("wren.fiery", "wren.firey"), None)?;
    let mend = tools::diff(&faulty, &compile("beacon.lua", BEACON, Some(&faulty))?)?;
    local.extend([("beacon.lua".into(), faulty), ("fen.setb".into(), set::fen().write())]);

    let lines = TextTable::read(include_bytes!("lines.txt"));
    let font = |size| {
        Font::outlined(text::Font { bold: true, ..text::Font::new(text::Family::Serif, size) }).write()
    };
    let i9n = vec![
        ("script.tab".into(), lines.write(Cipher::Emi)),
        ("talk.laf".into(), font(16)),
        ("title.laf".into(), font(44)),
    ];
    let (voices, lips) = sounds::speech(&lines);
    let archives = [
        ("artAll.m4b", [cast::files(), chores::files(), menu::files(), art::backgrounds()].concat()),
        ("i9n.m4b", i9n),
        ("lip.m4b", lips),
        ("local.m4b", local),
        ("patch.m4b", vec![("beacon.lua.patchr".into(), mend)]),
        ("sfx.m4b", sounds::effects()),
        ("voiceAll.m4b", voices),
    ];
    archives
        .into_iter()
        .map(|(name, members)| Ok((name.into(), tools::pack(members, Layout::Emi)?)))
        .collect()
}

fn won(state: &State) -> bool {
    state["globals"]["beacon_lit"] == 1
}
