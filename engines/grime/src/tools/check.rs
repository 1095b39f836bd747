//! Decodes every file, and tries every patch.

use greenroom_core::Result;
use greenroom_core::tools::{Findings, Job, Progress};
use greenroom_files::Game;

use super::contents::{Contents, full_name, kind_of, summary};
use super::kind::Kind;
use crate::assets::install::Install;

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let (contents, mut job) = (Contents::of(game)?, Job::checking());
    job.findings = contents.findings.clone();
    let files: Vec<_> = contents.files().map(|(archive, file)| (full_name(archive, file), file)).collect();
    job.each_step(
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
            Ok(())
        },
    )?;
    if contents.is_install {
        check_patches(&Install::open(game), &mut job)?;
    }
    Ok(job.findings)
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
