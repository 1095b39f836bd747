use std::collections::BTreeSet;

use greenroom_core::tools::{Findings, Progress};
use greenroom_core::{Error, Result};
use greenroom_files::Game;

use super::contents::{Asset, Opened};
use super::{chosen, published};
use crate::format::{Token, Version};
use crate::script::{Program, Word};
use crate::world::{Support, support};

/// Decodes everything, lists the unbuilt commands that scripts use, and tests RedJack's published figures.
pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let (files, mut findings) = (chosen(game, None)?, Findings::default());
    let (mut unbuilt, mut faults) = (BTreeSet::new(), Vec::new());
    progress.add_work(files.len());
    for file in &files {
        if let Some(opened) = findings.note(Opened::new(file)) {
            let version = opened.container.version;
            opened.decode(&mut findings, &mut |name, asset| {
                if let Asset::Script(tokens) = asset {
                    unbuilt.extend(tokens.iter().filter_map(|token| unbuilt_command(token, version)));
                    let first = Program::parse(tokens, version).faults.into_iter().next();
                    faults.extend(
                        first.map(|(line, fault)| {
                            format!("{}: script {name}, line {line}: {fault}", file.path)
                        }),
                    );
                }
                Ok::<_, Error>(())
            })?;
        }
        progress.step_done(&file.path);
    }
    findings.warnings.extend(faults);
    if !unbuilt.is_empty() {
        findings
            .warnings
            .push(format!("scripts use commands that are not built: {}", Vec::from_iter(unbuilt).join(", ")));
    }
    published::test(game, &files, &mut findings);
    Ok(findings)
}

fn unbuilt_command(token: &Token, version: Version) -> Option<String> {
    let &Token::Word(id @ 2..) = token else { return None };
    match Word::from_id(id) {
        Some(word) => (word.is_command() && support(word) == Support::Missing).then(|| word.name(version)),
        None => Some(format!("#{id}")),
    }
}
