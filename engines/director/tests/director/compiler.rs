//! The compiler and the decompiler against the code that Director 4 stored.

use std::collections::BTreeMap;

use greenroom_director::format::lingo::{Op, Script, ScriptContext};
use greenroom_director::format::{Config, Container, Member, Movie, Version};
use greenroom_director::script::{compile, decompile};
use greenroom_files::{Game, Span};
use greenroom_testkit::{corpus_files, corpus_test};

pub fn version_4_movies() -> Vec<Movie> {
    let open = |path: &std::path::PathBuf| {
        let game = Game::from_bytes(&path.file_name()?.to_string_lossy(), std::fs::read(path).ok()?).ok()?;
        Movie::open(game.named()?).ok()
    };
    corpus_files("director").iter().filter_map(open).collect()
}

/// A nameless handler with nothing in it has no text.
fn code(scripts: &[Script]) -> Vec<&[Op]> {
    let handlers = scripts.iter().flat_map(|script| &script.handlers);
    handlers
        .filter(|handler| handler.name.is_some() || handler.code.len() > 1)
        .map(|handler| &handler.code[..])
        .collect()
}

/// Compiles the text of every script that has one. Gives their number, and how each one differs.
fn compare(text: impl Fn(&Member, &[Script]) -> Option<Vec<u8>>) -> (usize, Vec<String>) {
    let (mut count, mut differences) = (0, Vec::new());
    for movie in version_4_movies() {
        for (slot, member) in &movie.members {
            let Some(stored) = member.script_number.and_then(|number| movie.scripts.get(&number)) else {
                continue;
            };
            let Some(text) = text(member, stored) else { continue };
            count += 1;
            let difference = match compile::script(&text, movie.config.version) {
                Ok(ours) if code(&ours) == code(stored) => continue,
                Ok(ours) => {
                    let (ours, stored) = (code(&ours).concat(), code(stored).concat());
                    let alike = ours.iter().zip(&stored).take_while(|(ours, stored)| ours == stored).count();
                    let from_there =
                        |code: &[Op]| format!("{:?}", code.iter().skip(alike).take(4).collect::<Vec<_>>());
                    format!("at {alike}, {} for {}", from_there(&ours), from_there(&stored))
                }
                Err(error) => error.to_string(),
            };
            differences.push(format!("{} {slot}: {difference}", movie.path));
        }
    }
    println!("{} of {count} scripts agree\n{}", count - differences.len(), differences.join("\n"));
    (count, differences)
}

#[corpus_test]
fn source_compiles_to_the_stored_code() {
    let (count, differences) =
        compare(|member, _| Some(member.script_source.clone()).filter(|text| !text.is_empty()));
    assert!(count > 300);
    // Stored as if they had lines outside handlers, which would make their variables global. They have none.
    let places: Vec<_> = differences.iter().filter_map(|difference| difference.split(':').next()).collect();
    assert_eq!(places, ["T_EVNT18.DIR member 6", "T_EVNT20.DIR member 6"]);
}

#[corpus_test]
fn decompiled_text_compiles_to_the_stored_code() {
    let (count, differences) = compare(|_, stored| Some(decompile::script(stored).text));
    assert!(count > 500);
    assert_eq!(differences.len(), 0);
}

#[corpus_test]
fn scripts_of_later_versions_are_read() {
    let (mut handlers, mut failures) = (0, Vec::new());
    for path in corpus_files("director") {
        let Ok(file) = Container::open(&Span::from(std::fs::read(&path).unwrap())) else { continue };
        let Some(config) = file.first(b"DRCF").or(file.first(b"VWCF")) else { continue };
        let version = Config::version(&file.read(config).unwrap().reader()).unwrap();
        let is_lingo = |tag: [u8; 4]| version >= Version::D5 && matches!(&tag, b"Lscr" | b"Lnam");
        let parts = file.entries().filter(|(_, entry)| is_lingo(entry.tag.0));
        let parts: BTreeMap<_, _> = parts.map(|(id, _)| (id.0, file.read(id).unwrap())).collect();
        let contexts = file.entries().filter(|(_, entry)| matches!(&entry.tag.0, b"Lctx" | b"LctX"));
        for (id, _) in contexts.filter(|_| !parts.is_empty()) {
            let context =
                file.parse(id, |list| ScriptContext::read(list, version, |id| Ok(parts[&id].reader())));
            for scripts in context.unwrap().into_scripts().into_values() {
                let scripts = scripts.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
                handlers += code(&scripts).len();
                failures.extend(decompile::script(&scripts).failures.iter().map(ToString::to_string));
            }
        }
    }
    println!("{handlers} handlers");
    assert!(handlers > 500);
    // Three handlers have jumps whose shape the decompiler does not know.
    assert!(failures.len() <= 3, "{failures:?}");
}
