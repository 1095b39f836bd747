//! Decodes every file, and looks for faults in its scripts.

use std::collections::BTreeSet;

use greenroom_core::Result;
use greenroom_core::tools::{Findings, Job, Progress};
use greenroom_files::Game;

use super::contents::{Asset, Opened};
use super::{chosen, published};
use crate::format::{Token, Version};
use crate::script::{Program, Word};
use crate::world::{Support, support};

/// Decodes everything, lists the unbuilt commands that scripts use, and tests RedJack's published figures.
pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let (files, mut job) = (chosen(game, None)?, Job::checking());
    let scripts = job.each_step(
        &files,
        progress,
        |file| file.path.clone(),
        |file, job| {
            let Some(opened) = job.findings.note(Opened::new(file)) else { return Ok(Vec::new()) };
            let faults = opened.decode(job, &|name, asset, _| Ok(script_faults(&opened, name, asset)))?;
            let odd = opened.container.take_faults().into_iter().map(|fault| fault.in_file(&file.path));
            job.findings.errors.extend(odd);
            Ok(faults.into_iter().flatten().collect())
        },
    )?;
    let (mut findings, mut unbuilt) = (job.findings, BTreeSet::new());
    for (commands, fault) in scripts.into_iter().flatten() {
        unbuilt.extend(commands);
        findings.warnings.extend(fault);
    }
    if !unbuilt.is_empty() {
        findings
            .warnings
            .push(format!("scripts use commands that are not built: {}", Vec::from_iter(unbuilt).join(", ")));
    }
    published::test(game, &files, &mut findings);
    Ok(findings)
}

/// Of a script: the commands that are not built, and the first line that does not parse.
fn script_faults(file: &Opened, name: &str, asset: Asset) -> Option<(BTreeSet<String>, Option<String>)> {
    let (Asset::Script(tokens), version) = (asset, file.container.version) else { return None };
    let first = Program::parse(tokens, version).faults.into_iter().next();
    Some((
        tokens.iter().filter_map(|token| unbuilt_command(token, version)).collect(),
        first.map(|(line, fault)| format!("{}: script {name}, line {line}: {fault}", file.path)),
    ))
}

fn unbuilt_command(token: &Token, version: Version) -> Option<String> {
    let &Token::Word(id @ 2..) = token else { return None };
    match Word::from_id(id) {
        Some(word) => (word.is_command() && support(word) == Support::Missing).then(|| word.name(version)),
        None => Some(format!("#{id}")),
    }
}
