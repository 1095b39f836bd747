use std::collections::BTreeMap;

use greenroom_core::{ErrorKind, Random};
use greenroom_files::Game;
use greenroom_grime::tools;
use greenroom_testkit::{MemorySink, seeded};
use proptest::prelude::*;

use crate::fixtures::{files, install, m4b};

pub fn extracted(game: &Game) -> BTreeMap<String, Vec<u8>> {
    let sink = MemorySink::default();
    assert_eq!(tools::extract(game, None, &sink, &()).unwrap().errors, []);
    sink.by_path()
}

/// Noise, and a copy with some bytes changed, added and removed.
pub fn edited_pair(size: usize, edits: usize, seed: u64) -> [Vec<u8>; 2] {
    let mut random = Random::new(seed);
    let old: Vec<u8> = (0..size).map(|_| random.below(1 + (seed % 3) as u32 * 127) as u8).collect();
    let mut new = old.clone();
    for _ in 0..edits {
        let at = random.below(new.len() as u32) as usize;
        let end = new.len().min(at + random.below(20) as usize);
        new.splice(at..end, (0..random.below(20)).map(|_| random.below(256) as u8).collect::<Vec<_>>());
    }
    [old, new]
}

#[test]
fn the_table_of_functions_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/grime-functions.md");
    if std::env::var_os("GREENROOM_UPDATE").is_some() {
        std::fs::write(path, tools::function_table()).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == tools::function_table(), "run with GREENROOM_UPDATE=1");
}

#[test]
fn a_patch_for_the_wrong_file_is_refused() {
    let patch = tools::diff(b"the old file", b"the new file").unwrap();
    for wrong in [b"The old file".as_slice(), b"the old file."] {
        assert!(
            tools::patch(wrong, &patch).unwrap_err().cause().starts_with("the patch is for another file")
        );
    }
}

#[test]
fn an_install_extracts_as_members_and_open_formats() {
    let outputs = extracted(&Game::from_files(install(&[])));
    let picture = greenroom_gfx::png::decode(&outputs["converted/artAll.m4b/pph.til.png"]).unwrap();
    assert_eq!(
        [0, 305].map(|x| <[u8; 3]>::from(picture.get(x, 400).unwrap())),
        [crate::fixtures::SKY, crate::fixtures::POST]
    );
    assert!(outputs["converted/artAll.m4b/red.meshb.glb"].starts_with(b"glTF"));
    assert!(outputs["converted/local.m4b/pph.setb.txt"].starts_with(b"section: colormaps"));
    assert_eq!(outputs["local.m4b/_system.lua"], crate::fixtures::BOOT.as_bytes());
}

#[test]
fn check_names_a_damaged_member_and_warns_of_a_film() {
    let game = Game::from_files(install(&[("bad.setb", b"\xff\xff\xff\x7f"), ("intro.m4b", b"BIKi....")]));
    let findings = tools::check(&game, &()).unwrap();
    assert_eq!(
        findings.errors.iter().map(|error| error.file()).collect::<Vec<_>>(),
        [Some("patch.m4b/bad.setb")]
    );
    assert_eq!(findings.warnings, ["patch.m4b/intro.m4b: a film, which is skipped"]);
}

#[test]
fn grim_fandango_is_inspected_but_not_played() {
    let game = Game::from_files(files(&[("DATA000.LAB", &m4b(&[("_system.lua", b"")]))]));
    assert_eq!(greenroom_grime::detect(&game).unwrap().unwrap_err().kind(), ErrorKind::Unsupported);
    assert!(tools::info(&game, None).unwrap().text.starts_with("Grim Fandango"));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_diff_patches_back(size in 0usize..3000, edits in 0usize..30, seed: u64) {
        let [old, new] = edited_pair(size, edits, seed);
        prop_assert_eq!(tools::patch(&old, &tools::diff(&old, &new).unwrap()).unwrap(), new.clone());
        prop_assert_eq!(tools::patch(&new, &tools::diff(&new, &old).unwrap()).unwrap(), old);
    }
}
