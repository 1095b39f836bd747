//! Cuts the browser's module into parts, so that a page fetches only the code that its game runs.
//!
//! A function that is moved to a part leaves a stub behind. The stub has the worker fetch the part, and then calls
//! the function through the table. So where a function goes decides only what is fetched, and never what happens.
//! A constant is in every part whose code can reach it, and so is a function that no part claims, such as a library's.

mod module;
mod placing;
mod plan;
mod references;
mod writing;

use std::fs;
use std::path::Path;

use module::Module;
use plan::PARTS;
use references::References;

use crate::Result;

/// Rewrites `file` without the parts, and writes those to `folder`. Gives their files' names, by number.
/// `linked` is the same module before it got its bindings.
pub fn split(file: &Path, linked: &Path, folder: &Path) -> Result<Vec<String>> {
    let (bytes, linked) = (fs::read(file)?, fs::read(linked)?);
    let mut module = Module::read(&bytes)?;
    module.find_calls()?;
    let references = References::read(&Module::read(&linked)?, &module)?;
    let cut = writing::Cut::new(&module, placing::users(&module, &references), references.data)?;
    let names = Vec::from_iter(PARTS.iter().map(|part| format!("{}.wasm", part.name)));
    for (number, name) in names.iter().enumerate() {
        fs::write(folder.join(name), cut.part(number))?;
    }
    fs::write(file, cut.base())?;
    Ok(names)
}
