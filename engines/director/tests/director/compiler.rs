//! The compiler and the decompiler against the code that Director stored.

use greenroom_director::format::lingo::{Op, Script};
use greenroom_director::format::{Member, Movie, Version};
use greenroom_director::script::{compile, decompile};
use greenroom_files::Game;
use greenroom_testkit::{corpus_files, corpus_test};

fn movies() -> Vec<Movie> {
    let open = |path: &std::path::PathBuf| {
        let game = Game::from_bytes(&path.file_name()?.to_string_lossy(), std::fs::read(path).ok()?).ok()?;
        Movie::open(game.named()?).ok()
    };
    corpus_files("director").iter().filter_map(open).collect()
}

pub fn version_4_movies() -> Vec<Movie> {
    movies().into_iter().filter(|movie| (Version::D4..Version::D5).contains(&movie.config.version)).collect()
}

/// A nameless handler with nothing in it has no text. Where Director has two instructions for one job, and
/// chooses by the release that compiled the script, they count as the same.
fn code(scripts: &[Script]) -> Vec<Vec<Op>> {
    let plain = |op: &Op| match op {
        Op::GetChainedProperty(name) => Op::GetObjectProperty(name.clone()),
        other => other.clone(),
    };
    let handlers = scripts.iter().flat_map(|script| &script.handlers);
    handlers
        .filter(|handler| handler.name.is_some() || handler.code.len() > 1)
        .map(|handler| handler.code.iter().map(plain).collect())
        .collect()
}

/// Compiles the text of every script that has one. Gives their number, and how each one differs.
fn compare(later: bool, text: impl Fn(&Member, &[Script]) -> Option<Vec<u8>>) -> (usize, Vec<String>) {
    let (mut count, mut differences) = (0, Vec::new());
    for movie in movies().into_iter().filter(|movie| (movie.config.version >= Version::D5) == later) {
        for (slot, member) in &movie.members {
            let Some(stored) = movie.scripts.get(slot) else {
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
        compare(false, |member, _| Some(member.script_source.clone()).filter(|text| !text.is_empty()));
    assert!(count > 300);
    // Stored as if they had lines outside handlers, which would make their variables global. They have none.
    let places: Vec<_> = differences.iter().filter_map(|difference| difference.split(':').next()).collect();
    assert_eq!(places, ["T_EVNT18.DIR member 6", "T_EVNT20.DIR member 6"]);
}

#[corpus_test]
fn decompiled_text_compiles_to_the_stored_code() {
    let (count, differences) = compare(false, |_, stored| Some(decompile::script(stored).text));
    assert!(count > 500);
    assert_eq!(differences.len(), 0);
}

#[corpus_test]
fn later_source_compiles_to_the_stored_code() {
    let (count, differences) =
        compare(true, |member, _| Some(member.script_source.clone()).filter(|text| !text.is_empty()));
    // In most of the rest Director reaches a property through `member()` where we give its number.
    assert!(count > 650 && differences.len() <= 25);
}

#[corpus_test]
fn later_decompiled_text_compiles_to_the_stored_code() {
    let (count, differences) = compare(true, |_, stored| Some(decompile::script(stored).text));
    assert!(count > 900 && differences.len() <= 13);
}
