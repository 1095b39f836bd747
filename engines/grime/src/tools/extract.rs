//! The members of archives, and files in open formats.

use std::sync::LazyLock;

use greenroom_core::tools::{Findings, Job, Progress, Sink};
use greenroom_core::{Context, Result};
use greenroom_files::{File, Game};

use super::contents::{Contents, full_name};
use super::convert::decode;
use super::kind::Kind;
use crate::assets::install::Install;
use crate::format::gzip;

/// A lone archive gives its members and nothing else, so that `pack` undoes it.
pub fn extract(game: &Game, _: Option<&str>, sink: &dyn Sink, progress: &dyn Progress) -> Result<Findings> {
    let (contents, install) = (Contents::of(game)?, LazyLock::new(|| Install::open(game)));
    let mut job = Job::extracting(sink);
    job.findings = contents.findings.clone();
    let find = |name: &str| install.load(name).ok().map(|loaded| loaded.bytes);
    let name_of = |&(archive, file): &(Option<&str>, &File)| {
        full_name(archive.filter(|_| game.named_file.is_none()), file)
    };
    job.each_step(&Vec::from_iter(contents.files()), progress, name_of, |item @ &(archive, file), job| {
        let name = name_of(item);
        let outputs = file.read().and_then(|bytes| {
            if archive.is_some() {
                job.write(&name, &bytes)?;
                if game.named_file.is_some() {
                    return Ok(Vec::new());
                }
            }
            let bytes = gzip::unwrap(bytes)?;
            let outputs = (decode(Kind::of(&name, &bytes), &name, &bytes)?.convert)(&find)?;
            if outputs.is_empty() && archive.is_none() {
                job.write(&name, &bytes)?;
            }
            Ok(outputs)
        });
        let folder = if archive.is_some() { "converted/" } else { "" };
        for (ending, contents) in job.findings.note(outputs.in_file(&name)).unwrap_or_default() {
            job.write(&format!("{folder}{name}.{ending}"), &contents)?;
        }
        Ok(())
    })?;
    Ok(job.findings)
}
