//! Both ways against Debian's scummvm-tools. Some of them exit with 0 on an error, so their output is checked.

use std::process::Command;

use greenroom_files::Game;
use greenroom_grime::format::archive::Layout;
use greenroom_grime::format::set::Set;
use greenroom_grime::format::sound::{self, Header};
use greenroom_grime::format::tile::Depth;
use greenroom_grime::tools;
use greenroom_testkit::{Scratch, program_test};

use crate::fixtures::{self, files, run_lua};
use crate::tools::{edited_pair, extracted};
use crate::translation::{SAMPLE, SAMPLE_PRINTS, compiled, listing};

fn output(scratch: &Scratch, line: &str) -> Vec<u8> {
    let words: Vec<_> = line.split(' ').collect();
    Command::new(words[0]).args(&words[1..]).current_dir(scratch.path()).output().unwrap().stdout
}

/// Runs one of them, and gives what it prints with single spaces.
fn theirs(scratch: &Scratch, line: &str) -> String {
    String::from_utf8_lossy(&output(scratch, &format!("/usr/games/grim_{line}")))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_reads(file: &str, bytes: &[u8], line: &str, phrases: &[&str]) {
    let scratch = Scratch::default();
    scratch.write(file, bytes);
    let text = theirs(&scratch, line);
    phrases.iter().for_each(|phrase| assert!(text.contains(phrase), "{phrase:?} is not in {text}"));
}

#[program_test("/usr/games/grim_mklab", "/usr/games/grim_unlab")]
fn archives() {
    let members = files(&[("a.lua", b"first"), ("empty", b""), ("z.bin", &[0x96; 5000])]);
    for (layout, flag) in [(Layout::Emi, "--emi"), (Layout::Grim, "--grim")] {
        let scratch = Scratch::default();
        scratch.write("ours.m4b", tools::pack(members.clone(), layout).unwrap());
        theirs(&scratch, "unlab ours.m4b");
        for (name, bytes) in &members {
            assert_eq!(&scratch.read(name), bytes);
            scratch.write(&format!("in/{name}"), bytes);
        }
        theirs(&scratch, &format!("mklab {flag} in theirs.m4b"));
        assert_eq!(Vec::from_iter(extracted(&Game::open_alone(&scratch.join("theirs.m4b")))), members);
    }
}

#[program_test("/usr/games/grim_diffr", "/usr/games/grim_patchr")]
fn patches() {
    for (size, edits) in [(40, 1), (6000, 0), (60_000, 200)] {
        let (scratch, [old, new]) = (Scratch::default(), edited_pair(size, edits, 2));
        scratch.write("old", &old);
        scratch.write("new", &new);
        scratch.write("ours", tools::diff(&old, &new).unwrap());
        theirs(&scratch, "patchr old patched ours");
        assert!(scratch.read("patched") == new);
        for flags in ["", "-n ", "-n -n "] {
            theirs(&scratch, &format!("diffr {flags}old new theirs"));
            assert!(tools::patch(&old, &scratch.read("theirs")).unwrap() == new, "{flags}");
        }
    }
}

#[program_test("/usr/games/grim_luac", "/usr/games/grim_delua")]
fn bytecode() {
    let scratch = Scratch::default();
    scratch.write("t.lua", SAMPLE);
    theirs(&scratch, "luac -o theirs.lua t.lua");
    assert_eq!(run_lua(scratch.read("theirs.lua")), SAMPLE_PRINTS);
    assert_eq!(listing(&scratch.read("theirs.lua")), listing(&compiled(SAMPLE)));
    scratch.write("back.lua", tools::decompile(&scratch.read("theirs.lua")).unwrap());
    theirs(&scratch, "luac -o again.lua back.lua");
    assert_eq!(run_lua(scratch.read("again.lua")), SAMPLE_PRINTS);
    scratch.write("ours.lua", compiled("function f(a) if a > 1 then return a .. 'x' end return 2.5 end t = {f(2), f(0)} print(t[1], t[2])"));
    assert_eq!(run_lua(output(&scratch, "/usr/games/grim_delua ours.lua")), "2x 2.5");
}

#[program_test("/usr/games/grim_setb2set")]
fn sets() {
    let (scratch, set) = (Scratch::default(), fixtures::set());
    scratch.write("a.setb", set.write());
    let read_back = Set::read(&output(&scratch, "/usr/games/grim_setb2set a.setb")).unwrap();
    assert_eq!(read_back.sectors, set.sectors);
    // It leaves out backgrounds and shadows, and misreads lights.
    let cameras = |set: &Set| {
        set.setups
            .iter()
            .map(|setup| (setup.name.clone(), setup.position, setup.aim, setup.fov, setup.far))
            .collect::<Vec<_>>()
    };
    assert_eq!(cameras(&read_back), cameras(&set));
}

#[program_test(
    "/usr/games/grim_sklb2txt",
    "/usr/games/grim_animb2txt",
    "/usr/games/grim_cosb2cos",
    "/usr/games/grim_meshb2obj"
)]
fn skeletons_animations_costumes_and_meshes() {
    assert_reads(
        "a.sklb",
        &fixtures::skeleton([0.5, 1.25, -2.0]).write(),
        "sklb2txt a.sklb",
        &["wrist_l with parent: root position: 0.5 1.25 -2 rotation: 0 0 01"],
    );
    let animation = fixtures::animation(2, [1.5, 2.5, 3.5], [4.5, 5.5, 6.5]).write();
    assert_reads(
        "a.animb",
        &animation,
        "animb2txt a.animb",
        &["reach", "wrist_l", "Time : 0 Vector: 1.5 2.5 3.5 Time : 1 Vector: 4.5 5.5 6.5"],
    );
    let costume = fixtures::costume("red.mesh").write();
    assert_reads("a.cosb", &costume, "cosb2cos a.cosb", &["wear_default", "eat_pretzel", "red.mesh"]);
    assert_reads(
        "a.cosb",
        &costume,
        "cosb2cos a.cosb eat_pretzel",
        &["tag luav, data [bites] 250 ms 1 750 ms 2"],
    );
    assert_reads(
        "a.meshb",
        &fixtures::mesh([1, 2, 3]).write(),
        "meshb2obj a.meshb",
        &["v -1 2 0 v 1 2 0", "f 1//1 3//3 4//4"],
    );
}

#[program_test("/usr/games/grim_til2bmp")]
fn tiles() {
    let (scratch, colour) = (Scratch::default(), |x: usize, y: usize| {
        [x as u8, y as u8, (x / 256 * 64 + y / 256 * 16) as u8, 255]
    });
    let background =
        greenroom_grime::format::tile::Background::from_screens(&[greenroom_gfx::Surface::from_fn(
            640, 480, colour,
        )]);
    scratch.write("a.til", background.write(Depth::Bits32, 1));
    theirs(&scratch, "til2bmp a.til");
    let bitmap = scratch.read("a.til.bmp");
    let rows = bitmap[bitmap.len() - 640 * 480 * 4..].as_chunks::<4>().0.chunks(640).rev();
    for (y, row) in rows.enumerate() {
        assert!(row.iter().enumerate().all(|(x, &[b, g, r, _])| [r, g, b, 255] == colour(x, y)), "row {y}");
    }
}

#[program_test("/usr/games/grim_vima")]
fn vima() {
    let (scratch, clip) = (Scratch::default(), fixtures::tone(9000));
    let coded = sound::write_vima(&clip, Header::Imus);
    scratch.write("a.imc", &coded);
    assert!(
        sound::read(&output(&scratch, "/usr/games/grim_vima a.imc")).unwrap() == sound::read(&coded).unwrap()
    );
}

#[program_test("ffmpeg")]
fn ffmpeg_reads_our_aiff_and_we_read_its_mp3() {
    let scratch = Scratch::default();
    scratch.write("a.aif", sound::write_aiff(&fixtures::tone(9000)));
    output(&scratch, "ffmpeg -i a.aif -write_xing 0 a.mp3 a.wav");
    output(&scratch, "ffmpeg -i a.mp3 b.wav");
    let [copy, ours, theirs] =
        ["a.wav", "a.mp3", "b.wav"].map(|name| sound::read(&scratch.read(name)).unwrap());
    assert!(copy == fixtures::tone(9000));
    assert_eq!((ours.rate, ours.samples.len()), (22_050, theirs.samples.len()));
    assert!(ours.samples.iter().zip(&theirs.samples).all(|(a, b)| a.abs_diff(*b) <= 2));
}
