use std::collections::BTreeSet;

use greenroom_core::tools::{Findings, Progress};
use greenroom_core::{Context, Error, ErrorKind, Result};
use greenroom_files::Game;

use super::movies::{Movies, stem};
use crate::format::lingo::Op;
use crate::format::{MemberKind, MemberRef, Movie, TextInfo};

/// Decodes every member and script of every movie.
pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let Movies { tree, entries } = Movies::of(game, None)?;
    let present: BTreeSet<_> = tree.paths().map(stem).collect();
    let mut findings = Findings::default();
    progress.add_work(entries.len());
    for entry in entries {
        let path = entry.as_ref().map(|entry| entry.file.path.clone()).unwrap_or_default();
        if let Some(movie) = findings.note(entry.and_then(|entry| Movie::open(&entry.file))) {
            check_movie(&movie, &mut findings);
            super::films::check_films(&movie, &tree, &mut findings);
            let absent = links(&movie).into_iter().filter(|link| !present.contains(&stem(link)));
            findings.warnings.extend(absent.map(|link| format!("{path}: the linked file {link} is absent")));
        }
        progress.step_done(&path);
    }
    Ok(findings)
}

fn check_movie(movie: &Movie, findings: &mut Findings) {
    findings.errors.extend(movie.damage.iter().cloned());
    for (&slot, member) in &movie.members {
        let decoded = match member.kind {
            MemberKind::Bitmap(_) | MemberKind::Picture { .. } => movie.pixels(slot).map(drop),
            MemberKind::Text(TextInfo { drawn_in: Some(_), .. }) => movie.pixels(slot).map(drop),
            MemberKind::Font => movie.font(slot).and_then(|font| {
                font.codes().try_for_each(|code| {
                    font.outline(code, 12.0).map(drop).within(|| format!("{slot}, character {code}"))
                })
            }),
            MemberKind::Xtra { ref name, .. } => {
                Err(Error::unsupported(format!("a member of the Xtra type {name}")).within(slot.to_string()))
            }
            MemberKind::FilmLoop(_) => movie.film_loop(slot).map(drop),
            MemberKind::Field(_) | MemberKind::Button(..) | MemberKind::Text(_) => movie.text(slot).map(drop),
            MemberKind::Palette => movie.palette(slot).map(drop),
            MemberKind::Sound { .. } => movie.sound(slot).and_then(|_| movie.cue_points(slot)).map(drop),
            MemberKind::Shape(_)
            | MemberKind::Movie(_)
            | MemberKind::Video(_)
            | MemberKind::Script(_)
            | MemberKind::Transition(_)
            | MemberKind::VectorShape(_) => Ok(()),
            MemberKind::Other(code) => {
                Err(Error::unsupported(format!("a member of type {code}")).within(slot.to_string()))
            }
        };
        let decoded = decoded.and_then(|()| check_script(movie, slot));
        note_member(findings, movie, slot, decoded);
    }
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
