//! Real processes on a real library.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use greenroom_core::stable_hash;
use greenroom_testkit::Scratch;

use super::keeping::sit;
use super::toy;
use crate::keeping::{Sitting, Slot};
use crate::{Action, host::DiskStorage};

const LIBRARY: &str = "GREENROOM_TEST_LIBRARY";

fn open(library: &Path) -> Sitting {
    sit(toy::game("TOY"), DiskStorage::new(library.into()), "")
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Goes on, and says each tick that has been kept. It stops by itself if nobody kills it.
fn save_for_ever(library: &Path) {
    let mut sitting = open(library);
    assert!(sitting.resume(false).unwrap().refusals.is_empty());
    for _ in 0..5_000 {
        sitting.step(vec![Action::Eval("score".into())]);
        sitting.take_output();
        sitting.save(&Slot::Quick).and_then(|()| sitting.keep_now()).unwrap();
        println!("kept {}", sitting.player().tick());
    }
}

#[test]
fn a_process_that_is_killed_while_it_saves_loses_nothing() {
    if let Some(library) = std::env::var_os(LIBRARY) {
        return save_for_ever(library.as_ref());
    }
    let scratch = Scratch::default();
    for round in 0..25u8 {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["killed_while_it_saves", "--nocapture"]).env(LIBRARY, scratch.path());
        let mut child = child.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut kept = lines.filter_map(|line| line.split_once("kept ")?.1.parse::<u64>().ok());
        let first = kept.next().expect("the child saves");
        std::thread::sleep(Duration::from_micros(stable_hash(&[round]) % 40_000));
        child.kill().and_then(|()| child.wait()).unwrap();
        let last = kept.last().unwrap_or(first);

        let mut sitting = open(scratch.path());
        let cards = sitting.keeper().unwrap().cards().unwrap();
        assert!(cards.iter().all(|card| card.tick.is_ok()), "{cards:?}");
        assert!(
            cards
                .iter()
                .any(|card| card.slot == Slot::Quick && card.tick.as_ref().is_ok_and(|it| *it >= last))
        );
        assert!(sitting.player().files().read("hi.txt").unwrap().len() as u64 >= last);
        sitting.resume(false).unwrap();
        assert!(sitting.player().tick() >= last, "round {round}");
    }
    // One that is empty may be a living process's, for a moment.
    let is_litter = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "part") && fs::metadata(path).unwrap().len() > 0
    };
    assert_eq!(files_under(scratch.path()).into_iter().find(is_litter), None);
}

#[test]
fn two_players_on_one_library_lose_nothing() {
    let scratch = Scratch::default();
    std::thread::scope(|scope| {
        for (number, ticks) in [(1, 400), (2, 600)] {
            let library = scratch.path();
            scope.spawn(move || {
                let mut sitting = open(library);
                for _ in 0..20 {
                    (0..ticks / 20).for_each(|_| sitting.step(Vec::new()));
                    sitting.keep_now().and_then(|()| sitting.save(&Slot::Numbered(number))).unwrap();
                }
                sitting.step(Vec::new());
                sitting.keep_now().unwrap();
            });
        }
    });
    let cards = open(scratch.path()).keeper().unwrap().cards().unwrap();
    let ticks: Vec<_> = cards.into_iter().map(|card| card.tick.unwrap()).collect();
    assert!([400, 401, 600, 601].iter().all(|tick| ticks.contains(tick)), "{ticks:?}");
}

#[test]
fn a_write_that_fails_is_told_and_leaves_the_rest_whole() {
    let scratch = Scratch::default();
    let mut sitting = open(scratch.path());
    sitting.step(Vec::new());
    sitting.save(&Slot::Quick).and_then(|()| sitting.keep_now()).unwrap();
    let keeper = sitting.keeper().unwrap();
    let place = keeper.place(keeper.current());
    let [newest, automatic] = ["auto", &place.name].map(|name| format!("saves/{}/{name}.sav", place.game));
    assert_eq!(scratch.read(&newest), scratch.read(&automatic));
    fs::remove_file(scratch.join(&automatic))
        .and_then(|()| fs::create_dir(scratch.join(&automatic)))
        .unwrap();
    let before = files_under(scratch.path());
    sitting.step(Vec::new());
    assert!(sitting.keep_now().unwrap_err().to_string().contains(&place.name));
    assert_eq!(files_under(scratch.path()), before);

    fs::remove_dir(scratch.join(&automatic)).unwrap();
    sitting.keep_now().unwrap();
    assert_eq!(crate::saved_tick(&scratch.read(&automatic)), Ok(2));
}
