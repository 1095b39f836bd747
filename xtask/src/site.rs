//! The site: the page's own files, the module with its bindings, and the demos.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

use crate::{Options, Result, demos, files_under, licences, run, target, workspace};

const WASM: &str = "wasm32-unknown-unknown";
/// A second Rust, for the module alone, where the first cannot have the target added.
const TOOLCHAIN: &str = "GREENROOM_WASM_TOOLCHAIN";

pub fn build(options: &Options) -> Result<()> {
    let site = &options.site;
    let module = build_module(options.quick)?;
    let greenroom = options.greenroom.clone().map_or_else(build_greenroom, Ok)?;
    let page = workspace().join("apps/web/page");
    for path in files_under(&page)? {
        let copy = site.join(&path);
        fs::create_dir_all(copy.parent().unwrap_or(site))?;
        fs::copy(page.join(path), copy)?;
    }
    bind(&module, &site.join("worker"))?;
    demos::write(&greenroom, &site.join("demos"))?;
    licences::check(Some(&site.join("licences.txt")))?;
    list_build(site)?;
    println!("The site is in {}", site.display());
    Ok(())
}

/// Tells the service worker what to keep, and when that has changed.
fn list_build(site: &Path) -> Result<()> {
    const LIST: &str = "site/build.js";
    let files: Vec<_> = files_under(site)?.into_iter().filter(|path| path != LIST).collect();
    let mut hasher = DefaultHasher::new();
    for path in &files {
        hasher.write(&fs::read(site.join(path))?);
    }
    let addresses = serde_json::Value::from_iter(files.iter().map(|path| path.replace(' ', "%20")));
    let list = format!("const BUILD = \"{:x}\";\nconst FILES = {addresses};\n", hasher.finish());
    Ok(fs::write(site.join(LIST), list)?)
}

/// A program of the Rust that builds the module.
fn wasm_tool(name: &str) -> Result<Command> {
    let Some(prefix) = env::var_os(TOOLCHAIN) else { return Ok(Command::new(name)) };
    let programs = std::path::absolute(prefix)?.join("bin");
    let path = env::var_os("PATH").unwrap_or_default();
    let mut command = Command::new(programs.join(name));
    command.env("PATH", env::join_paths(iter::once(programs).chain(env::split_paths(&path)))?);
    Ok(command)
}

fn build_module(quick: bool) -> Result<PathBuf> {
    let profile = if quick { "web-quick" } else { "web" };
    let library = run(wasm_tool("rustc")?.args(["--print", "target-libdir", "--target", WASM]))?;
    if !Path::new(library.trim()).is_dir() {
        return Err(format!(
            "Rust lacks the {WASM} target: run `rustup target add {WASM}`, or set {TOOLCHAIN} (docs/browser.md)"
        )
        .into());
    }
    // Apart from the rest, since two compilers would each rebuild the other's build scripts.
    let folder = target().join("wasm");
    run(wasm_tool("cargo")?
        .current_dir(workspace())
        .args(["build", "--package", "greenroom-web", "--target", WASM, "--profile", profile, "--target-dir"])
        .arg(&folder)
        .args(quick.then_some("--no-default-features")))?;
    Ok(folder.join(WASM).join(profile).join("greenroom_web.wasm"))
}

fn build_greenroom() -> Result<PathBuf> {
    let build = ["build", "--package", "greenroom", "--no-default-features"];
    run(Command::new("cargo").current_dir(workspace()).args(build))?;
    Ok(target().join("debug").join(format!("greenroom{}", env::consts::EXE_SUFFIX)))
}

#[cfg(feature = "bindgen")]
fn bind(module: &Path, folder: &Path) -> Result<()> {
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(module)
        .web(true)?
        .typescript(false)
        .remove_name_section(true)
        .omit_default_module_path(false)
        .generate(folder)?;
    Ok(())
}

#[cfg(not(feature = "bindgen"))]
fn bind(_: &Path, _: &Path) -> Result<()> {
    Err("this build has no binding generator; run it as `cargo xtask`".into())
}
