//! What release ce64598 stored while it played Director's demo. These files are never made again.

use std::fs;
use std::path::Path;

use greenroom_player::host::{DiskStorage, Session, Setup};
use greenroom_player::keeping::Slot;
use greenroom_player::saved_tick;
use greenroom_testkit::Scratch;

use crate::done;

const KEY: &str = "director-812c07e7f49eead6";

fn stored() -> Scratch {
    let (scratch, folder) =
        (Scratch::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/released"));
    let paths = [
        "saves/KEY/quick.sav",
        "saves/KEY/auto.sav",
        "games/KEY/hi.txt",
        "games/KEY/save.dat",
        "input.txt",
        "trace.jsonl",
    ];
    for path in paths.map(|path| path.replace("KEY", KEY)) {
        scratch.write(&path, fs::read(folder.join(&path)).unwrap());
    }
    scratch
}

#[test]
fn its_slots_and_its_flat_save_folder_are_found_under_the_new_fingerprint() {
    let (scratch, game) = (stored(), greenroom_demos::Demo::of("director").unwrap().game().unwrap());
    let open = || {
        let storage = Box::new(DiskStorage::new(scratch.path().into()));
        Session::open_kept(&game, Setup::default(), |_| {}, Some(storage)).unwrap()
    };
    let tick = |name| saved_tick(&scratch.read(&format!("saves/{KEY}/{name}.sav"))).unwrap();
    let mut session = open();
    session.player().eval(r#"set f = FileIO(mNew, "read", "C:\PLAYERS\ANN\SAVE.DAT")"#).unwrap();
    assert_eq!(
        session.player().eval(r#"getPref("hi") && f(mReadFile)"#).unwrap().unwrap(),
        "9000 ann level 9"
    );
    assert!(session.sitting().resume(false).unwrap().refusals.is_empty());
    assert_eq!(session.player().tick(), tick("auto"));
    session.sitting().load(&Slot::Quick).unwrap();
    assert_eq!(session.player().tick(), tick("quick"));
    assert!((0..60).all(|_| session.step(Vec::new()).unwrap().problems.is_empty()));

    session.sitting().keeper().unwrap().delete(&Slot::Quick).unwrap();
    assert!(open().sitting().load(&Slot::Quick).is_err(), "a deleted slot came back");
}

#[test]
fn its_input_file_replays_and_its_trace_compares() {
    let scratch = stored();
    let said = done(&scratch, "run demo:director --input input.txt --no-draw --eval gGarden");
    assert_eq!(said, "2\n");
    done(&scratch, "run demo:director --input input.txt --ticks 6 --trace now.jsonl");
    assert!(done(&scratch, "compare trace.jsonl now.jsonl --ignore picture").contains("over 6 ticks"));
}
