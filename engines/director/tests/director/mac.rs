//! Mac projectors, and movies of versions 2 and 3.

use greenroom_core::{Options, Output, Writer};
use greenroom_director::format::ScriptType;
use greenroom_director::tools::{self, MovieBuilder};
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

use crate::tools::extracted;

/// An `APPL` archive that starts at `base` in its file, from where all its offsets count.
fn archive(base: u32) -> Vec<u8> {
    let mut builder = MovieBuilder::new(32, 24);
    builder.script("", ScriptType::Movie, "on answer\nreturn 42").unwrap();
    let mut movie = builder.finish().unwrap();
    let (names_at, movie_at) = (base + 160, base + 240);
    let count = u32::from_be_bytes(movie[60..64].try_into().unwrap()) as usize;
    for place in (0..count).map(|entry| 84 + 20 * entry).chain([24]) {
        let offset = movie[place..].first_chunk_mut().unwrap();
        *offset = (u32::from_be_bytes(*offset) + movie_at).to_be_bytes();
    }
    let mut file = Writer::big();
    file.bytes(b"RIFX").u32(0).bytes(b"APPLimap").u32(24).u32(1).u32(base + 44).pad_to(44);
    file.bytes(b"mmap").u32(64).u16(24).u16(20).u32(2).u32(2).pad_to(76);
    file.bytes(b"Dict").u32(72).u32(names_at).zeros(8);
    file.bytes(b"File").u32(movie.len() as u32 - 8).u32(movie_at).pad_to(160);
    file.bytes(b"Dict").u32(72).u32(36).pad_to(184).u32(1).pad_to(212).u32(10).bytes(b"Disk:Caf\x8e!");
    file.pad_to(240).bytes(&movie);
    file.finish()
}

#[test]
fn projectors_for_68k_and_power_pc_play() {
    let fat = |tag: &[u8]| [tag, &600_u32.to_be_bytes(), &[0; 592], &archive(600)].concat();
    for data_fork in [archive(0), fat(b"39JP"), fat(b"PJ95"), fat(b"PJ97"), fat(b"PJ00"), fat(b"PJ01")] {
        let game = Game::from_files([("My Game".into(), data_fork)]);
        let (mut engine, mut output) =
            (greenroom_director::open(&game, Options::default()).unwrap(), Output::default());
        engine.step(&[], &mut output);
        assert_eq!(engine.eval("answer() && the movie", &mut output).unwrap().unwrap(), "42 Café!");
    }
}

#[corpus_test]
fn old_movies_give_their_members_scripts_and_score() {
    let open = |path| Game::open(&corpus(&format!("director/director-tests/{path}")), &[]).unwrap();
    let game = open("D2-mac/autohilite-matte-d2.bin");
    assert!(tools::info(&game, None).unwrap().text.contains("a Director 2.0 movie (Mac)\n  stage 640x480"));
    let files = extracted(&game, None);
    let file =
        |name: &str| String::from_utf8_lossy(&files[&format!("autohilite-matte-d2.bin/{name}")]).into_owned();
    assert_eq!(file("1001.ls"), "put \"test\"");
    assert!(file("0002.png").contains("PNG") && file("score.txt").contains("1001"), "{}", file("score.txt"));

    let files = extracted(&open("D3-mac/D3-Events-NonShared"), None);
    assert!(files["D3-Events-NonShared/1000.ls"].starts_with(b"on KeyDown\n  put \"Movie SCRIPT: KeyDown\""));
    assert!(files["D3-Events-NonShared/1001.ls"].starts_with(b"on mouseUp\n  put \"Frame SCRIPT: mouseUp\""));
}
