//! What an install, an archive or a file holds.

use std::collections::BTreeMap;

use greenroom_core::Result;
use greenroom_core::tools::Info;
use greenroom_files::{File, Game};
use serde_json::json;

use super::contents::{Contents, kind_of, summary};
use crate::assets::install::Install;
use crate::format::archive::Archive;
use crate::format::fold_name;

pub fn info(game: &Game, _: Option<&str>) -> Result<Info> {
    let (contents, mut lines) = (Contents::of(game)?, Vec::new());
    let title = game
        .named_file
        .is_none()
        .then(|| Install::open(game))
        .filter(|install| crate::title::identity(install).is_some())
        .map(|install| install.title());
    let is_free_demo = game.named().is_some_and(|file| fold_name(file.name()) == "magdemo.lab");
    let title = title.or(is_free_demo.then(|| Install::open(game).title()));
    lines.extend(title.map(|title| format!("{title} (LucasArts GrimE)")));
    let listed =
        |file: &File| json!({ "name": file.path, "size": file.data.size(), "kind": kind_of(file).name() });
    let row =
        |file: &File| format!("  {:>10}  {:<14}  {}", file.data.size(), kind_of(file).name(), file.path);
    let mut archives = Vec::new();
    for (path, Archive { layout, members }) in &contents.archives {
        lines.push(format!("{path}: {} archive, {} members", layout.name(), members.len()));
        if title.is_some() && game.named_file.is_none() {
            let mut counts = BTreeMap::new();
            members.iter().for_each(|member| *counts.entry(kind_of(member)).or_insert(0) += 1);
            lines.extend(counts.into_iter().map(|(kind, count)| format!("  {count:>6}  {}", kind.name())));
        } else {
            lines.extend(members.iter().map(row));
        }
        archives.push(json!({ "path": path, "layout": layout.name(), "members": members.iter().map(listed).collect::<Vec<_>>() }));
    }
    match game.named().filter(|_| contents.archives.is_empty()) {
        Some(file) => lines.push(format!(
            "{}: GrimE {}; {}",
            file.path,
            kind_of(file).name(),
            summary(file, &file.path)?
        )),
        None => lines.extend(
            (!contents.loose.is_empty())
                .then(|| "Loose files".into())
                .into_iter()
                .chain(contents.loose.iter().map(row)),
        ),
    }
    lines.extend(contents.findings.errors.iter().map(ToString::to_string));
    let files: Vec<_> = contents.loose.iter().map(listed).collect();
    let json = [("title", json!(title)), ("archives", archives.into()), ("files", files.into())];
    Ok(Info {
        text: lines.join("\n") + "\n",
        json: json.into_iter().map(|(key, value)| (key.into(), value)).collect(),
    })
}
