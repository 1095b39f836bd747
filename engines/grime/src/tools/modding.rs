//! What the `grime` commands do, on bytes.

use greenroom_core::{Context, Engine, Error, Options, Output, Result};
use greenroom_files::Tree;

use crate::assets::Assets;
use crate::assets::install::Install;
use crate::engine::Grime;
use crate::format::archive::{self, Layout};
use crate::format::patch::Patch;
use crate::format::set::Set;
use crate::format::{self, chunk, fold_name, gzip};
use crate::script::{self, Lines, Value, readable};

/// `files` are paths, with `/` between folders, and contents. They go in by name, whatever their order.
pub fn pack(mut files: Vec<(String, Vec<u8>)>, layout: Layout) -> Result<Vec<u8>> {
    files.sort_by_cached_key(|file| (fold_name(&file.0), file.0.clone()));
    if let Some(pair) = files.windows(2).find(|pair| fold_name(&pair[0].0) == fold_name(&pair[1].0)) {
        return Err(Error::invalid(format!("{} and {} are one name to the engine", pair[0].0, pair[1].0)));
    }
    archive::write(layout, &files)
}

pub fn diff(old: &[u8], new: &[u8]) -> Result<Vec<u8>> {
    Ok(format::diff::diff(old, new)?.write())
}

/// Refuses a patch that is for another file.
pub fn patch(old: &[u8], patch: &[u8]) -> Result<Vec<u8>> {
    Patch::read(patch)?.apply(old)
}

/// With a `base`, the output is laid out like that compiled script.
pub fn compile(source: &[u8], file: &str, base: Option<&[u8]>, lines: Lines) -> Result<Vec<u8>> {
    if chunk::recognises(source) {
        return Err(Error::invalid("it is already compiled").in_file(file));
    }
    let mut main = script::compile(source, file, lines)?;
    if let Some(base) = base {
        script::rebase(&mut main, &chunk::read(base).within(|| "the base")?[0]);
    }
    chunk::write(&main)
}

pub fn decompile(bytecode: &[u8]) -> Result<String> {
    chunk::read(&gzip::unwrap(bytecode.to_vec())?)?.iter().map(script::decompile).collect()
}

pub fn set_text(set: &[u8]) -> Result<String> {
    Ok(format::set_text::write(&Set::read(&gzip::unwrap(set.to_vec())?)?))
}

/// A unified diff of a script, a set or any text, before and after a patch.
pub fn show_patch(name: &str, old: &[u8], patch_bytes: &[u8]) -> Result<String> {
    let text = |bytes: &[u8]| match gzip::unwrap(bytes.to_vec())? {
        bytes if chunk::recognises(&bytes) => decompile(&bytes),
        bytes if !bytes.contains(&0) => Ok(readable(&bytes)),
        bytes => set_text(&bytes)
            .map_err(|_| Error::unsupported("the patched file is neither a script, a set nor text")),
    };
    let (new, old) = (text(&patch(old, patch_bytes)?)?, text(old)?);
    Ok(similar::TextDiff::from_lines(&old, &new)
        .unified_diff()
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string())
}

/// Runs a script, and then its tasks until they end or `frames` have passed. It has the engine's
/// functions, and reads the files in `beside`. Returns whether the script itself ran without an error.
pub fn run_lua(
    script: &[u8],
    file: &str,
    beside: Tree,
    frames: u64,
    listen: &mut dyn FnMut(&Output),
) -> Result<bool> {
    let mut engine = Grime::new(Assets::new(Install::beside(beside)), Options::default())?;
    let main = engine.start(&gzip::unwrap(script.to_vec())?, file)?;
    let mut failed = false;
    for _ in 0..frames {
        let mut output = Output::default();
        engine.step(&[], &mut output);
        listen(&output);
        failed |= engine.lua().tasks.failed.iter().any(|&id| Value::Task(id) == main);
        if output.ending.is_some() || engine.lua().tasks.iter().all(|task| task.paused || task.held > 0) {
            return Ok(!failed);
        }
    }
    let mut output = Output::default();
    output.report(greenroom_core::Problem::Asset(format!("tasks were still running after {frames} frames")));
    listen(&output);
    Ok(!failed)
}
