//! The compiler and the decompiler against the code that Director stored.

use greenroom_director::format::lingo::{Op, Script};
use greenroom_director::format::{Member, Movie, Version};
use greenroom_director::lingo::{compile, decompile};
use greenroom_files::Game;
use greenroom_testkit::{assert_known_failures, corpus_files, corpus_name, corpus_test};

/// Each is named by its path in the corpus.
fn movies() -> Vec<Movie> {
    let open = |path: &std::path::PathBuf| {
        let game = Game::from_bytes(&path.file_name()?.to_string_lossy(), std::fs::read(path).ok()?).ok()?;
        let mut movie = Movie::open(game.named()?).ok()?;
        movie.path = corpus_name(path);
        Some(movie)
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

/// Compiles the text of every script that has one.
fn compare(known: &str, text: impl Fn(&Member, &[Script]) -> Option<Vec<u8>>) {
    let (mut count, mut differences) = (0, Vec::new());
    for movie in movies() {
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
                    // A jump differs because of what it jumps over.
                    let is_alike = |pair: &(&Op, &Op)| {
                        pair.0 == pair.1
                            || matches!(
                                pair,
                                (Op::Jump(_), Op::Jump(_)) | (Op::JumpIfFalse(_), Op::JumpIfFalse(_))
                            )
                    };
                    let alike = ours.iter().zip(&stored).take_while(is_alike).count().saturating_sub(1);
                    let from_there =
                        |code: &[Op]| format!("{:?}", code.iter().skip(alike).take(4).collect::<Vec<_>>());
                    format!("at {alike}, {} for {}", from_there(&ours), from_there(&stored))
                }
                Err(error) => error.to_string(),
            };
            differences.push((format!("{} {slot}", movie.path), difference));
        }
    }
    println!("{} of {count} scripts agree", count - differences.len());
    assert!(count > 0);
    assert_known_failures(known, differences);
}

#[corpus_test]
fn source_compiles_to_the_stored_code() {
    let source =
        |member: &Member, _: &[Script]| Some(member.script_source.clone()).filter(|text| !text.is_empty());
    compare(include_str!("known/compiler.txt"), source);
}

#[corpus_test]
fn decompiled_text_compiles_to_the_stored_code() {
    compare(include_str!("known/decompiler.txt"), |_, stored| Some(decompile::script(stored).text));
}
