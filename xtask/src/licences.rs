//! Holds every dependency, of every platform, to a list of licences, and gathers their notices.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use spdx::{Expression, ParseMode};

use crate::{Result, files_under, run, workspace};

/// Each lets us ship a program under our own licence, with a notice at most.
const ALLOWED: &[&str] = &[
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "Bitstream-Vera",
    "CC0-1.0",
    "ISC",
    "MIT",
    "OFL-1.1",
    "Ubuntu-font-1.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
];
const NOTICE_NAMES: [&str; 7] = ["licen", "copying", "copyright", "notice", "ofl", "ufl", "hack-regular.txt"];

fn is_allowed(licence: &str) -> bool {
    let allows = |wanted: &spdx::LicenseReq| wanted.license.id().is_some_and(|id| ALLOWED.contains(&id.name));
    Expression::parse_mode(licence, ParseMode::LAX).is_ok_and(|expression| expression.evaluate(allows))
}

pub fn check(notices: Option<&Path>) -> Result<()> {
    let query = ["metadata", "--format-version", "1", "--all-features", "--locked"];
    let metadata: Value =
        serde_json::from_str(&run(Command::new("cargo").current_dir(workspace()).args(query))?)?;
    let packages = metadata["packages"].as_array().ok_or("cargo lists no packages")?;
    let others = Vec::from_iter(packages.iter().filter(|package| !package["source"].is_null()));
    let refused = others.iter().filter(|package| !package["license"].as_str().is_some_and(is_allowed));
    let refused = Vec::from_iter(refused.map(|package| title(package)));
    if !refused.is_empty() {
        return Err(format!("these licences are not on the list:\n{}", refused.join("\n")).into());
    }
    println!("The licences of all {} dependencies are allowed", others.len());
    notices.map_or(Ok(()), |path| Ok(fs::write(path, gather(&others)?)?))
}

fn title(package: &Value) -> String {
    let [name, version, licence] =
        ["name", "version", "license"].map(|field| package[field].as_str().unwrap_or("?"));
    format!("{name} {version} ({licence})")
}

/// Each distinct text once, under the packages that carry it.
fn gather(packages: &[&Value]) -> Result<String> {
    let mut texts = BTreeMap::<String, BTreeSet<String>>::new();
    for package in packages {
        let manifest = Path::new(package["manifest_path"].as_str().unwrap_or_default());
        let folder = manifest.parent().ok_or("a package has no folder")?;
        let is_notice = |path: &String| {
            let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
            !name.ends_with(".rs") && NOTICE_NAMES.iter().any(|part| name.contains(part))
        };
        let found = files_under(folder)?.into_iter().filter(is_notice);
        let mut found = Vec::from_iter(found.filter_map(|path| fs::read_to_string(folder.join(path)).ok()));
        if found.is_empty() {
            found.push("These packages carry no text of the licences that they name.".into());
        }
        found
            .into_iter()
            .for_each(|text| _ = texts.entry(text.trim().into()).or_default().insert(title(package)));
    }
    let mut notices =
        String::from("Greenroom is built with the packages below. No one build holds all of them.\n");
    for (text, titles) in texts {
        write!(notices, "\n{:=<100}\n{}\n\n{text}\n", "", Vec::from_iter(titles).join("\n"))?;
    }
    Ok(notices)
}
