//! The compiler and the decompiler against the code that Director 4 stored.

use greenroom_director::format::lingo::{Op, Script};
use greenroom_director::format::{Member, Movie};
use greenroom_director::script::{compile, decompile};
use greenroom_files::Game;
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
