//! Recognising a game, and where play can begin: a jump in the story, or a set.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{Error, Identity, Result, Start, stable_hash};
use greenroom_files::Game;

use crate::assets::Assets;
use crate::assets::install::{Entry, Install, SYSTEM_SCRIPT, archives_in};
use crate::format::chunk::{self, Constant, Function};
use crate::format::opcodes::Op;
use crate::format::set::Set;
use crate::format::{archive, fold_name, gzip};
use crate::script::{Lines, compile, readable};
use crate::world::scene::set_file;

const JUMP_SCRIPTS: &str = "_jumpscripts.lua";

/// Cheap: it opens no archive.
pub fn may_be_install(game: &Game) -> bool {
    match game.named() {
        Some(file) => {
            let name = fold_name(file.name());
            archive::recognises(&file.data)
                || name == SYSTEM_SCRIPT
                || name.starts_with("monkey") && name.ends_with(".exe")
        }
        None => game.tree.get(SYSTEM_SCRIPT).is_some() || !archives_in(&game.tree, false).is_empty(),
    }
}

pub fn detect(game: &Game) -> Option<Result<Identity>> {
    may_be_install(game).then(|| identity(&Install::open(game))).flatten()
}

/// `None` if there is nothing to start.
pub(crate) fn identity(install: &Install) -> Option<Result<Identity>> {
    if install.is_grim_fandango() {
        let refusal = "Grim Fandango: its files can be inspected and patched, but not played";
        return Some(Err(Error::unsupported(refusal)));
    }
    let Some(system) = install.own(SYSTEM_SCRIPT).min_by_key(|entry| !entry.is_local) else {
        let lacking = || Error::missing(format!("{} has no {SYSTEM_SCRIPT}", install.title()));
        return install.errors.first().cloned().or_else(|| install.is_free_demo().then(lacking)).map(Err);
    };
    Some(
        fingerprint(install, system)
            .map(|fingerprint| Identity { title: install.title().into(), fingerprint }),
    )
}

/// Covers the first script and those that it names, so that two games behind one loader differ. The copies
/// in its own archive count, so that no file that is added beside the game changes it.
fn fingerprint(install: &Install, system: &Entry) -> Result<u64> {
    let (mut bytes, mut named) = (system.file.read()?, BTreeSet::new());
    let chunks = gzip::unwrap(bytes.clone()).and_then(|script| chunks(&script, SYSTEM_SCRIPT));
    chunks.iter().flatten().for_each(|main| scripts_named(main, &mut named));
    for name in named {
        if let Some(entry) = install.own(&name).min_by_key(|entry| entry.rank != system.rank) {
            bytes.extend(entry.file.read()?);
        }
    }
    Ok(stable_hash(&bytes))
}

fn scripts_named(function: &Function, found: &mut BTreeSet<String>) {
    for constant in &function.constants {
        match constant {
            Constant::Text(text) => {
                found.extend(Some(fold_name(&readable(text))).filter(|name| name.ends_with(".lua")))
            }
            Constant::Function(inner) => scripts_named(inner, found),
            Constant::Nil | Constant::Number(_) => {}
        }
    }
}

/// Release ce64598's covered the first script and the names of all the others.
pub fn former_fingerprints(game: &Game) -> Vec<u64> {
    let install = Install::open(game);
    let system = install.own(SYSTEM_SCRIPT).next().and_then(|system| system.file.read().ok());
    let scripts = install.names().filter(|name| name.ends_with(".lua") && install.own(name).next().is_some());
    let bytes = system.map(|system| Vec::from_iter(system.into_iter().chain(scripts.flat_map(str::bytes))));
    bytes.iter().map(|bytes| stable_hash(bytes)).collect()
}

fn chunks(script: &[u8], file: &str) -> Result<Vec<Function>> {
    if chunk::recognises(script) {
        chunk::read(script)
    } else {
        Ok(vec![compile(script, file, Lines::Dropped)?])
    }
}

/// The Lua that goes there, once the game has booted.
pub fn start_script(start: &str, assets: &Assets) -> Result<String> {
    let is_plain = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-. ".contains(c))
    };
    if let Some(target) = start.to_ascii_lowercase().strip_prefix("jump:").map(str::trim) {
        let number = target
            .parse::<i32>()
            .map_err(|_| Error::invalid(format!("{start}: a jump is a number, as in jump:3")))?;
        if !assets.has(JUMP_SCRIPTS) {
            return Err(Error::missing(format!("{start}: this game has no {JUMP_SCRIPTS}")));
        }
        return Ok(format!(
            "dofile('{JUMP_SCRIPTS}') if not start_script(jump_script, {number}) then error('there is no jump_script') end"
        ));
    }
    let file = set_file(start);
    if !is_plain(start) || !assets.has(&file) {
        return Err(Error::missing(format!("there is no set {start:?}; a start is a set or jump:N")));
    }
    Ok(format!(
        "if switch_to_set then switch_to_set('{}') else MakeCurrentSet('{file}') end",
        file.trim_end_matches(".set")
    ))
}

/// The numbers that a function compares its first argument with, and the first name that follows each.
fn jumps(function: &Function, found: &mut BTreeMap<u32, String>) {
    for steps in function.code.windows(5) {
        if (steps[0].op, steps[0].operand, steps[1].op, steps[2].op)
            == (Op::PushLocal, 0, Op::PushNumber, Op::Equal)
        {
            let name = match function.constants.get(steps[4].operand as usize) {
                Some(Constant::Text(name)) if steps[4].op.names_constant() => readable(name),
                _ => String::new(),
            };
            found.entry(steps[1].operand).or_insert(name);
        }
    }
}

fn jump_targets(assets: &Assets) -> Result<BTreeMap<u32, String>> {
    let mut found = BTreeMap::new();
    for main in &chunks(&assets.read(JUMP_SCRIPTS)?, JUMP_SCRIPTS)? {
        for pair in
            main.code.windows(2).filter(|pair| (pair[0].op, pair[1].op) == (Op::PushConstant, Op::SetGlobal))
        {
            if let [Some(Constant::Function(function)), Some(Constant::Text(name))] =
                [0, 1].map(|index| main.constants.get(pair[index].operand as usize))
                && name == b"jump_script"
            {
                jumps(function, &mut found);
            }
        }
    }
    Ok(found)
}

pub fn starts(assets: &Assets) -> Vec<Start> {
    let jumps = jump_targets(assets)
        .unwrap_or_default()
        .into_iter()
        .map(|(number, detail)| Start { name: format!("jump:{number}"), detail });
    let sets = assets.install.names().filter_map(|file| {
        let name = file.strip_suffix(".setb").or(file.strip_suffix(".set"))?;
        let setups: Vec<_> =
            Set::read(&assets.read(file).ok()?).ok()?.setups.into_iter().map(|setup| setup.name).collect();
        Some(Start { name: name.into(), detail: setups.join(", ") })
    });
    jumps.chain(sets).collect()
}
