//! Version 4 files that other programs made.

use greenroom_core::Key;
use greenroom_dreamfactory::format::{
    Container, Room, Slot, Stage, Step, Version, read_tokens, write_tokens,
};
use greenroom_dreamfactory::script::{decompile, tokenise};
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::fixture::Run;

fn game(path: &str) -> Game {
    Game::open_alone(&corpus(&format!("dreamfactory/{path}")))
}

fn container(path: &str) -> Container {
    Container::open(game(path).named().unwrap()).unwrap()
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn rooms() -> impl Iterator<Item = (Container, Value)> {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus("dreamfactory/fan-patches/expected.json")).unwrap())
            .unwrap();
    ["VESTPORT.SET", "LNGHALL.SET"]
        .map(|name| (container(&format!("fan-patches/{name}")), expected[name].clone()))
        .into_iter()
}

fn slot(entry: &Value) -> Slot {
    Slot(entry["container"].as_u64().unwrap() as u32)
}

#[corpus_test]
fn all_98_frames_and_their_depths_match() {
    let mut matched = 0;
    for (file, expected) in rooms() {
        let room = Room::read(&file).unwrap();
        assert_eq!(
            [file.slot_count(), room.roads.len()].map(Value::from),
            ["containers", "roads"].map(|key| expected[key].clone())
        );
        let scenes = room.places.iter().map(|scene| {
            serde_json::json!({"name": scene.name, "views": scene.views().iter().map(|view| &view.name).collect::<Vec<_>>()})
        });
        assert_eq!(scenes.collect::<Value>(), expected["scenes"]);
        for (path, ring) in room.paths.iter().zip(expected["rings"].as_array().unwrap()) {
            let mut before = None;
            for (frame, expected) in path.frames.iter().zip(ring.as_array().unwrap()) {
                assert_eq!(frame.picture, Some(slot(expected)));
                let step = before.insert(
                    Step::read(&file, slot(expected), before.as_ref(), room.palette.as_ref()).unwrap(),
                );
                assert_eq!(sha256(step.pixels.pixels()), expected["pixels_sha256"], "{expected}");
                assert_eq!(
                    sha256(step.depths.as_ref().unwrap().levels.pixels()),
                    expected["depth_sha256"],
                    "{expected}"
                );
                matched += 1;
            }
        }
    }
    assert_eq!(matched, 98);
}

/// Gives the count of tokens.
fn compiles_back(file: &Container, slot: Slot) -> usize {
    let tokens = read_tokens(file, slot).unwrap();
    let again = tokenise(&decompile(&tokens, Version::Four), Version::Four).unwrap();
    // As bytes, since names compare without their case.
    assert!(write_tokens(&again) == write_tokens(&tokens), "{slot}");
    tokens.len()
}

#[corpus_test]
fn the_rooms_scripts_decompile_and_compile_back() {
    for (file, expected) in rooms() {
        for script in expected["scripts"].as_array().unwrap() {
            assert_eq!(compiles_back(&file, slot(script)), script["tokens"]);
        }
    }
}

#[corpus_test]
fn the_stages_flats_match_and_its_scripts_compile_back() {
    let file = container("taoot-web/lang.stg");
    let stage = Stage::read(&file).unwrap();
    let hash = |name| {
        sha256(
            Step::read(&file, stage.flat(name).unwrap().picture.unwrap(), None, stage.palette.as_ref())
                .unwrap()
                .pixels
                .pixels(),
        )
    };
    assert_eq!(hash("choose"), "26bac9c7323011ccd33d4dd783ee8f1a6cc2d8ea5769b165a7e6b5fd5e84e1b5");
    assert_eq!(hash("wait"), "467a985d9e46d715b930082ada9ccd6d046d85dca703e0ef7460aa722c7553bd");
    let buttons: Vec<_> = stage.flats.iter().flat_map(|flat| &flat.buttons).collect();
    assert_eq!((file.slot_count(), buttons.len()), (12, 6));
    assert!(buttons.iter().all(|button| compiles_back(&file, button.script.unwrap()) > 0));
    assert_eq!(Run::of(&game("taoot-web/lang.stg")).value("stageflat ()"), "choose");
}

#[corpus_test]
fn a_lone_room_turns_and_walks_under_the_stand_in() {
    let mut run = Run::of(&game("fan-patches/LNGHALL.SET"));
    let (mut seen, mut pictures) = (std::collections::BTreeSet::new(), std::collections::BTreeSet::new());
    for _ in 0..2 {
        for _ in 0..6 {
            seen.insert(run.key(Key::Right).ticks(30).value("currentscene () @ currentview ()"));
            pictures.insert(run.picture().hash());
        }
        let scene = run.value("currentscene ()");
        let left = (0..6)
            .any(|_| run.key(Key::Left).ticks(30).key(Key::Up).ticks(60).value("currentscene ()") != scene);
        assert!(left, "no walk leaves {scene}");
    }
    assert_eq!(
        (seen.len(), pictures.len(), run.picture().width(), run.picture().height()),
        (12, 12, 512, 264)
    );
}
