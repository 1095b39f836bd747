//! `info`, `extract` and `check`, for an install, an archive or loose files.

use std::collections::BTreeMap;

use greenroom_core::tools::{Findings, Info, Progress, Sink};
use greenroom_core::{Context, Result};
use greenroom_files::{File, Game};
use serde_json::json;

use super::convert::decode;
use super::kind::{HEAD_BYTES, Kind};
use crate::format::archive::{self, Archive};
use crate::format::{fold_name, gzip};
use crate::install::{Install, SYSTEM_SCRIPT, archives_in};

const OWN_ENDINGS: [&str; 11] =
    ["patchr", "lua", "set", "setb", "til", "cosb", "meshb", "sklb", "animb", "sprb", "laf"];

/// What a file holds under its gzip wrapper decides, so this is a guess from its head.
fn kind_of(file: &File) -> Kind {
    Kind::of(&file.path, &file.data.head(HEAD_BYTES).unwrap_or_default())
}

fn is_own(file: &File) -> bool {
    archive::recognises(&file.data)
        || file.data.head(HEAD_BYTES).is_ok_and(|head| Kind::of(&file.path, &head).is_own(&head))
}

pub fn recognises(game: &Game) -> bool {
    let ends_as_own =
        |path: &&str| fold_name(path).rsplit_once('.').is_some_and(|parts| OWN_ENDINGS.contains(&parts.1));
    match game.named() {
        Some(file) => is_own(file),
        None => {
            game.tree.get(SYSTEM_SCRIPT).is_some()
                || !archives_in(&game.tree, false).is_empty()
                || game.tree.paths().filter(ends_as_own).filter_map(|path| game.tree.get(path)).any(is_own)
        }
    }
}

/// The named file alone, or all that is GrimE's in a folder.
#[derive(Default)]
struct Contents {
    archives: Vec<(String, Archive)>,
    loose: Vec<File>,
    findings: Findings,
}

impl Contents {
    fn of(game: &Game) -> Result<Self> {
        let (mut contents, tree) = (Self::default(), game.modded_tree());
        let is_install = game.named_file.is_none() && crate::install::may_be_install(game);
        for file in game.named().map_or_else(|| tree.files().collect(), |file| vec![file]) {
            if archive::recognises(&file.data) {
                match Archive::open(&file.data).in_file(&file.path) {
                    Err(error) if game.named_file.is_some() => return Err(error),
                    opened => contents
                        .archives
                        .extend(contents.findings.note(opened).map(|archive| (file.path.clone(), archive))),
                }
            } else if is_own(file) || is_install && kind_of(file) != Kind::Other {
                contents.loose.push(file.clone());
            } else if is_install && crate::install::has_archive_name(&file.path) {
                contents.findings.errors.push(
                    greenroom_core::Error::damaged("neither an archive, music nor a film")
                        .in_file(&file.path),
                );
            }
        }
        Ok(contents)
    }

    /// Each with the path of its archive, if it has one.
    fn files(&self) -> Vec<(Option<&str>, &File)> {
        let members = self
            .archives
            .iter()
            .flat_map(|(path, archive)| archive.members.iter().map(|member| (Some(path.as_str()), member)));
        members.chain(self.loose.iter().map(|file| (None, file))).collect()
    }
}

fn full_name(archive: Option<&str>, file: &File) -> String {
    archive.map_or_else(|| file.path.clone(), |archive| format!("{archive}/{}", file.path))
}

fn summary(file: &File, name: &str) -> Result<String> {
    let bytes = file.data.read_all().and_then(gzip::unwrap).in_file(name)?;
    decode(Kind::of(name, &bytes), name, &bytes).map(|decoded| decoded.summary).in_file(name)
}

pub fn info(game: &Game, _: Option<&str>) -> Result<Info> {
    let (contents, mut lines) = (Contents::of(game)?, Vec::new());
    let title = game
        .named_file
        .is_none()
        .then(|| Install::open(game))
        .filter(|install| install.identity().is_some())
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

/// A lone archive gives its members and nothing else, so that `pack` undoes it.
pub fn extract(game: &Game, _: Option<&str>, sink: &dyn Sink, progress: &dyn Progress) -> Result<Findings> {
    let (contents, install) = (Contents::of(game)?, std::cell::LazyCell::new(|| Install::open(game)));
    let (files, mut findings) = (contents.files(), contents.findings.clone());
    let find = |name: &str| install.load(name).ok().map(|loaded| loaded.bytes);
    progress.add_work(files.len());
    for (archive, file) in files {
        let name = full_name(archive.filter(|_| game.named_file.is_none()), file);
        let outputs = file.read().and_then(|bytes| {
            if archive.is_some() {
                sink.write(&name, &bytes)?;
                if game.named_file.is_some() {
                    return Ok(Vec::new());
                }
            }
            let bytes = gzip::unwrap(bytes)?;
            let outputs = (decode(Kind::of(&name, &bytes), &name, &bytes)?.convert)(&find)?;
            if outputs.is_empty() && archive.is_none() {
                sink.write(&name, &bytes)?;
            }
            Ok(outputs)
        });
        let folder = if archive.is_some() { "converted/" } else { "" };
        for (ending, contents) in findings.note(outputs.in_file(&name)).unwrap_or_default() {
            sink.write(&format!("{folder}{name}.{ending}"), &contents)?;
        }
        progress.step_done(&name);
    }
    Ok(findings)
}

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let contents = Contents::of(game)?;
    let (files, mut findings) = (contents.files(), contents.findings.clone());
    progress.add_work(files.len());
    for (archive, file) in files {
        let name = full_name(archive, file);
        match kind_of(file) {
            Kind::TextPatch => findings
                .warnings
                .push(format!("{name}: a patch in the old text format, which is not applied")),
            Kind::Film => findings.warnings.push(format!("{name}: a film, which is skipped")),
            _ => _ = findings.note(summary(file, &name)),
        }
        progress.step_done(&name);
    }
    if game.named_file.is_none() && crate::install::may_be_install(game) {
        check_patches(&Install::open(game), &mut findings);
    }
    Ok(findings)
}

/// Says which patches fit this edition.
fn check_patches(install: &Install, findings: &mut Findings) {
    let stems = install.names().filter_map(|name| name.strip_suffix(".patchr"));
    let mut targets: Vec<_> = stems
        .map(|stem| stem.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('_').unwrap_or(stem))
        .collect();
    targets.dedup();
    for (target, loaded) in
        targets.into_iter().filter_map(|target| Some((target, install.load(target).ok()?)))
    {
        findings.notes.extend(loaded.patch.map(|patch| format!("{patch} applies to {target}")));
        findings.warnings.extend(loaded.misfit);
    }
}
