//! Decodes every member, and looks for the files that movies link to.

use std::collections::BTreeSet;

use greenroom_core::tools::{Findings, Job, Progress};
use greenroom_core::{Error, ErrorKind, Result};
use greenroom_files::{Game, Tree};

use super::contents::{Movies, path_of, stem};
use crate::format::lingo::Op;
use crate::format::{MemberRef, Movie};
use crate::members;
use crate::source::open_movie;

/// Decodes every member and script of every movie.
pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let Movies { tree, entries } = Movies::of(game, None)?;
    let present: BTreeSet<_> = tree.paths().map(stem).collect();
    let mut job = Job::checking();
    job.each_step(&entries, progress, path_of, |entry, job| {
        let opened = entry.as_ref().map_err(Error::clone).and_then(|entry| open_movie(&entry.file));
        let Some(movie) = job.findings.note(opened) else { return Ok(()) };
        check_movie(&movie, &tree, job)?;
        let absent = links(&movie).into_iter().filter(|link| !present.contains(&stem(link)));
        let path = path_of(entry);
        job.findings.warnings.extend(absent.map(|link| format!("{path}: the linked file {link} is absent")));
        Ok(())
    })?;
    Ok(job.findings)
}

fn check_movie(movie: &Movie, tree: &Tree, job: &mut Job) -> Result<()> {
    job.findings.errors.extend(movie.damage.iter().cloned());
    job.each(&Vec::from_iter(&movie.members), |&(&slot, member), job| {
        let decoded = members::of(&member.kind).check(movie, slot, member, tree, job);
        let decoded = decoded.and_then(|()| check_script(movie, slot));
        note_member(&mut job.findings, movie, slot, decoded);
        Ok(())
    })?;
    Ok(())
}

/// A member with no media in the file is no fault: Director saves linked and emptied ones so.
pub fn note_member(findings: &mut Findings, movie: &Movie, slot: MemberRef, decoded: Result<()>) {
    match decoded.map_err(|error| error.in_file(&movie.path)) {
        Err(error) if error.kind() == ErrorKind::Missing => {
            if movie.members[&slot].link.is_none() {
                findings.warnings.push(error.to_string());
            }
        }
        decoded => _ = findings.note(decoded),
    }
}

fn check_script(movie: &Movie, slot: MemberRef) -> Result<()> {
    let scripts = movie.scripts.get(&slot);
    let code =
        scripts.into_iter().flatten().flat_map(|script| &script.handlers).flat_map(|handler| &handler.code);
    for op in code {
        if let Op::Unknown { opcode, .. } = op {
            return Err(Error::unsupported(format!("the instruction {opcode:#04x}")).within(slot.to_string()));
        }
    }
    Ok(())
}

/// The files of linked members, and the movies that scripts name outright.
pub fn links(movie: &Movie) -> BTreeSet<String> {
    let handlers = movie.scripts.values().flatten().flat_map(|script| &script.handlers);
    let movies = handlers.flat_map(|handler| handler.code.windows(3)).filter_map(|code| match code {
        [Op::PushString(name), Op::StatementArguments(2), Op::Call(command)] => {
            matches!(command.folded(), "go" | "play").then_some(&**name)
        }
        _ => None,
    });
    let media = movie.members.values().filter_map(|member| Some(&member.link.as_ref()?.file[..]));
    movies
        .chain(media)
        .chain(movie.libraries.iter().map(|library| &library.path[..]))
        .filter(|name| !name.is_empty())
        .map(|name| movie.config.platform.decode(name))
        .collect()
}
