//! Recognising a game, and where play can begin: a jump in the story, or a set.

use std::collections::BTreeMap;

use greenroom_core::{Error, Identity, Result, Start};
use greenroom_files::Game;

use crate::assets::Assets;
use crate::assets::install::{Install, SYSTEM_SCRIPT, archives_in};
use crate::format::chunk::{self, Constant, Function};
use crate::format::opcodes::Op;
use crate::format::set::Set;
use crate::format::{archive, fold_name};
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
    may_be_install(game).then(|| Install::open(game).identity()).flatten()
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
    let (bytes, mut found) = (assets.read(JUMP_SCRIPTS)?, BTreeMap::new());
    let chunks = if chunk::recognises(&bytes) {
        chunk::read(&bytes)?
    } else {
        vec![compile(&bytes, JUMP_SCRIPTS, Lines::Dropped)?]
    };
    for main in &chunks {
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
