//! Decodes every file, and tries every patch.

use std::collections::BTreeSet;

use greenroom_core::Result;
use greenroom_core::tools::{Findings, Job, Progress};
use greenroom_files::{File, Game};

use super::contents::{Contents, full_name, kind_of, summary};
use super::kind::Kind;
use crate::assets::install::Install;
use crate::format::chunk::{self, Constant};
use crate::world::bindings::unbuilt;

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let (contents, mut job) = (Contents::of(game)?, Job::checking());
    job.findings = contents.findings.clone();
    let files: Vec<_> = contents.files().map(|(archive, file)| (full_name(archive, file), file)).collect();
    let unbuilt = job.each_step(
        &files,
        progress,
        |(name, _)| name.clone(),
        |(name, file), job| {
            let findings = &mut job.findings;
            match kind_of(file) {
                Kind::TextPatch => findings
                    .warnings
                    .push(format!("{name}: a patch in the old text format, which is not applied")),
                Kind::Film => findings.warnings.push(format!("{name}: a film, which is skipped")),
                _ => _ = findings.note(summary(file, name)),
            }
            Ok(unbuilt_calls(file))
        },
    )?;
    let unbuilt = Vec::from_iter(BTreeSet::from_iter(unbuilt.into_iter().flatten())).join(", ");
    job.findings.warnings.extend(
        (!unbuilt.is_empty()).then(|| format!("scripts use functions that are not built: {unbuilt}")),
    );
    if contents.is_install {
        let install = Install::open(game);
        job.findings.notes.push(format!(
            "{}, {}",
            install.title(),
            if install.is_translation() { "a known translation" } else { "no known translation" }
        ));
        let sizes = install
            .archives
            .iter()
            .map(|(path, archive)| format!("{}: {} members", file_name(path), archive.members.len()));
        job.findings.notes.extend(sizes);
        check_patches(&install, &mut job)?;
    }
    Ok(job.findings)
}

/// The engine's names that a compiled script mentions and that are not built.
fn unbuilt_calls(file: &File) -> Vec<&'static str> {
    let bytes = (kind_of(file) == Kind::Bytecode).then(|| file.read().ok()).flatten();
    let (mut pending, mut found) =
        (bytes.and_then(|bytes| chunk::read(&bytes).ok()).unwrap_or_default(), Vec::new());
    while let Some(function) = pending.pop() {
        for constant in function.constants {
            match constant {
                Constant::Text(name) => found.extend(unbuilt(&name)),
                Constant::Function(inner) => pending.push(inner),
                Constant::Nil | Constant::Number(_) => {}
            }
        }
    }
    found
}

/// Says which patches fit this edition.
fn check_patches(install: &Install, job: &mut Job) -> Result<()> {
    let stems = install.names().filter_map(|name| name.strip_suffix(".patchr"));
    let mut targets: Vec<_> = stems
        .map(|stem| stem.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('_').unwrap_or(stem))
        .collect();
    targets.dedup();
    job.each(&targets, |target, job| {
        if let Ok(loaded) = install.load(target) {
            job.findings.notes.extend(loaded.patch.map(|patch| format!("{patch} applies to {target}")));
            job.findings.warnings.extend(loaded.misfit);
        }
        Ok(())
    })?;
    Ok(())
}

/// The same for any copy of the game.
fn file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_lowercase()
}
