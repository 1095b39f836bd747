//! The parts, and the functions that each claims by name.

use super::module::{Function, Module};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Recognising,
    DirectorSaves,
    Physics,
    Shockwave3d,
    DirectorFlash,
    Flash,
    Films,
    DirectorRare,
    Xtras,
    Saves,
    Discs,
    Archives,
    Encodings,
    Pages,
    Accents,
    Rare,
    Pictures,
    Director,
    DreamFactory,
    NSpace,
    Daggerfall,
    Grime,
}

pub struct Plan {
    part: Part,
    /// Of its file.
    pub name: &'static str,
    /// The part that is loaded before it.
    within: Option<Part>,
    /// The crates and modules whose functions it takes.
    paths: &'static [&'static str],
}

const fn part(part: Part, name: &'static str, paths: &'static [&'static str]) -> Plan {
    Plan { part, name, within: None, paths }
}

const fn in_director(part: Part, name: &'static str, paths: &'static [&'static str]) -> Plan {
    Plan { part, name, within: Some(Part::Director), paths }
}

/// The first that fits a function takes it.
pub const PARTS: &[Plan] = &[
    // All that the other engines' `detect` functions call, or a game would fetch each engine that is asked about it.
    part(Part::Recognising, "recognising", &[]),
    in_director(Part::DirectorRare, "director-rare", &["greenroom_director::debugging::listings::"]),
    // What reads Director's saves, which is as large as a third of what plays it.
    in_director(
        Part::DirectorSaves,
        "director-saves",
        &["greenroom_director::migration::", "greenroom_director::debugging::"],
    ),
    in_director(
        Part::Physics,
        "physics",
        &["greenroom_havok::", "greenroom_director::members::havok::", "rapier3d::", "parry3d::"],
    ),
    in_director(Part::Shockwave3d, "3d", &["greenroom_w3d::", "greenroom_director::members::scene3d::"]),
    in_director(Part::DirectorFlash, "director-flash", &["greenroom_director::members::flash::"]),
    part(Part::Flash, "flash", &["greenroom_flash::", "swf::"]),
    in_director(
        Part::Films,
        "films",
        &["greenroom_video::", "greenroom_pict::", "greenroom_director::members::video::"],
    ),
    in_director(Part::Xtras, "xtras", &[]),
    // What reads a save of any engine.
    part(Part::Saves, "saves", &[]),
    // With projectors, which come on them.
    part(Part::Discs, "discs", &[]),
    part(
        Part::Archives,
        "archives",
        &["zip::", "sevenz_rust2::", "lzma_rust2::", "chd::", "claxon::", "zrip"],
    ),
    // Text that is all ASCII needs none of it.
    part(Part::Encodings, "encodings", &["encoding_rs::variant::"]),
    part(Part::Pages, "pages", &["html5gum::"]),
    // In the names of files.
    part(Part::Accents, "accents", &["unicode_normalization::"]),
    // Kinds of font that ours are not.
    part(
        Part::Rare,
        "rare",
        &[
            "skrifa::outline::autohint::",
            "skrifa::outline::cff::",
            "skrifa::outline::varc::",
            "read_fonts::ps::",
            "read_fonts::tables::gvar::",
        ],
    ),
    part(Part::Pictures, "pictures", &["png::", "gif::", "weezl::", "fdeflate::"]),
    part(
        Part::Director,
        "director",
        &["greenroom_director::", "greenroom_director_ink::", "greenroom_lingo::"],
    ),
    part(Part::DreamFactory, "dreamfactory", &["greenroom_dreamfactory::"]),
    part(Part::NSpace, "nspace", &["greenroom_nspace::"]),
    part(Part::Daggerfall, "daggerfall", &["greenroom_daggerfall::"]),
    part(Part::Grime, "grime", &["greenroom_grime::"]),
];

/// Functions that only some games call. Each takes to its part all that nothing else needs.
const DOORS: &[(Part, &[&str])] = &[
    (
        Part::DirectorSaves,
        &[
            "Director as greenroom_core::engine::Engine>::restore",
            "Director as greenroom_core::engine::Engine>::debuggee",
        ],
    ),
    (Part::Physics, &["Havok as greenroom_director::members::kind::Kind>::terms"]),
    (
        Part::Shockwave3d,
        &[
            "members::scene3d::terms_of",
            "Scene3d as greenroom_director::members::kind::Kind>::sprite_terms",
            "scene3d::state::reset",
            "greenroom_lingo::library::TRANSFORM::",
        ],
    ),
    (
        Part::DirectorFlash,
        &[
            "members::flash::objects::ask",
            "members::flash::objects::from_flash",
            "members::flash::messages::keep",
        ],
    ),
    (Part::Films, &["Pixels>::read_pict"]),
    (
        Part::DirectorRare,
        &[
            "Director as greenroom_core::engine::Engine>::state",
            "greenroom_lingo::decompile::script",
            "VectorShape as greenroom_director::members::kind::Kind>::terms",
            "StyledText>::from_html",
            "StyledText>::from_rtf",
        ],
    ),
    (Part::Xtras, &["xtras::Instance>::terms", "Xtra>::node_terms"]),
    (
        Part::Saves,
        &[
            "greenroom_player::save::Save>::read",
            "greenroom_core::snapshot::read",
            "greenroom_core::snapshot::strict::",
        ],
    ),
    (Part::Archives, &["archive::zip::members", "archive::seven_zip::Block as"]),
    (Part::Discs, &["disc::mount::tree_of", "Projector>::open"]),
    (Part::Accents, &["unicode_normalization::lookups::", "unicode_normalization::normalize::compose"]),
    (Part::Rare, &["HarfBuzzScaler as", "cff::Outlines>::new"]),
    (Part::Pictures, &["greenroom_gfx::png::decode", "crc32fast::baseline::"]),
];

const FOR_SOME_FILES: [Part; 7] =
    [Part::Discs, Part::Archives, Part::Encodings, Part::Pages, Part::Accents, Part::Rare, Part::Pictures];

/// What Director runs of its other parts, whatever the movie.
const IN_EVERY_MOVIE: [&str; 4] = [
    "::Kind>::terms",
    "::Kind>::add_commands",
    "<greenroom_flash::library::Library>::new",
    "::colours::mac_palette",
];

/// The compiler keeps one of any functions that are alike, under one of their names. Those are nearly all this small.
const ALIKE_BYTES: usize = 2048;
const ALIKE_CLOSURE_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Base,
    /// By its place in [`PARTS`].
    Part(usize),
}

impl Home {
    pub fn of(part: Part) -> Self {
        PARTS.iter().position(|plan| plan.part == part).map_or(Self::Base, Self::Part)
    }

    fn taking(fits: impl Fn(&str) -> bool) -> Option<Self> {
        PARTS.iter().position(|plan| plan.paths.iter().any(|path| fits(path))).map(Self::Part)
    }

    pub fn outer(self) -> Self {
        if let Self::Part(part) = self { PARTS[part].within.map_or(Self::Base, Self::of) } else { self }
    }
}

/// Whether `path` stands anywhere in `name`, and not as the end of a longer one.
fn names(name: &str, path: &str) -> bool {
    name.match_indices(path).any(|(at, _)| {
        !name[..at].ends_with(|before: char| before.is_alphanumeric() || ":_".contains(before))
    })
}

/// `None` for one that goes with its callers, such as a library's.
fn home_by_name(function: &Function, name: &str) -> Option<Home> {
    let (director, mentioned) = (Home::of(Part::Director), Home::taking(|path| names(name, path)));
    let path = name.trim_start_matches(['<', '&']);
    if name.contains("serde_core::de::") || name.contains("ciborium::de::") {
        mentioned.map(|home| if home == director { Home::of(Part::DirectorSaves) } else { home })
    } else if IN_EVERY_MOVIE.iter().any(|own| name.contains(own)) {
        Some(director)
    } else if !function.slots.is_empty() {
        // What is called by address is called only once a value of its types exists.
        mentioned
    } else {
        Home::taking(|own| path.starts_with(own))
            .filter(|_| !path.starts_with("greenroom_director::members::"))
    }
}

/// Moves `first` and all that it calls to `home`, but for what only some files need.
fn gather(module: &Module, homes: &mut [Option<Home>], first: usize, home: Home) {
    let (mut waiting, mut seen) = (vec![first], vec![false; homes.len()]);
    let libraries = FOR_SOME_FILES.map(|part| Some(Home::of(part)));
    while let Some(number) = waiting.pop() {
        if !std::mem::replace(&mut seen[number], true) && !libraries.contains(&homes[number]) {
            homes[number] = homes[number].map(|own| if own == Home::Base { own } else { home });
            waiting.extend(module.functions[number].calls.iter().map(|call| call.callee));
        }
    }
}

fn place_doors(names: &[String], homes: &mut [Option<Home>]) {
    // The types that a function is made for come after its own name.
    let own_names = Vec::from_iter(names.iter().map(|name| name.split("::<").next().unwrap_or(name)));
    for (part, door) in
        DOORS.iter().rev().flat_map(|&(part, doors)| doors.iter().map(move |door| (part, door)))
    {
        let found = homes.iter_mut().zip(&own_names).filter(|(_, name)| name.contains(door));
        let mut is_found = false;
        found.for_each(|(home, _)| (*home, is_found) = (Some(Home::of(part)), true));
        // No error: it costs only size, and another compiler may inline other functions.
        if !is_found {
            eprintln!("warning: no function is named {door}, so more games may fetch what it calls");
        }
    }
}

/// The homes that do not follow from callers.
pub fn fixed_homes(module: &Module) -> Vec<Option<Home>> {
    let names = Vec::from_iter(
        module.functions.iter().map(|function| format!("{:#}", rustc_demangle::demangle(function.name))),
    );
    let mut homes =
        Vec::from_iter(module.functions.iter().zip(&names).map(|(it, name)| home_by_name(it, name)));
    // A table of terms may take rows from any kind of member, as that of text does from 3D.
    let adds_a_row = Vec::from_iter(
        names
            .iter()
            .map(|name| name.starts_with("<greenroom_lingo::terms::Table<") && name.ends_with(">::row")),
    );
    for (home, function) in homes.iter_mut().zip(&module.functions) {
        if function.calls.iter().any(|call| adds_a_row[call.callee]) {
            *home = Some(Home::of(Part::Director));
        }
    }
    release_alike(module, &mut homes);
    place_doors(&names, &mut homes);
    for (number, name) in names.iter().enumerate() {
        match name.strip_suffix("::detect").and_then(|path| Home::taking(|own| path.starts_with(own))) {
            // It is asked first, and so about every game.
            Some(home) if home == Home::of(Part::Director) => gather(module, &mut homes, number, Home::Base),
            // It is asked last.
            Some(home) if home == Home::of(Part::Flash) => {}
            Some(_) => gather(module, &mut homes, number, Home::of(Part::Recognising)),
            None => {}
        }
    }
    let exported = module.exports.iter().filter(|export| export.kind == wasmparser::ExternalKind::Func);
    let imported = (0..homes.len()).filter(|&number| module.functions[number].body.is_empty());
    for number in exported.map(|export| export.index as usize).chain(imported) {
        homes[number] = Some(Home::Base);
    }
    homes
}

/// A small function that calls nothing of its part may stand for another part's too, so it goes with its users.
fn release_alike(module: &Module, homes: &mut [Option<Home>]) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (number, function) in module.functions.iter().enumerate() {
            let is_plain = function.calls.iter().all(|call| homes[call.callee].is_none());
            let most = if function.slots.is_empty() { ALIKE_BYTES } else { ALIKE_CLOSURE_BYTES };
            if homes[number].is_some() && function.body.len() <= most && is_plain {
                (homes[number], has_changed) = (None, true);
            }
        }
    }
}
