//! Volumes that hfsutils and genisoimage write.

use std::process::Command;

use greenroom_files::{FinderType, Game, Tree};
use greenroom_testkit::{Scratch, program_test};

use crate::paths;

fn run(scratch: &Scratch, script: &str) {
    // hfsutils remembers the mounted volume in the home folder.
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(scratch.path()).env("HOME", scratch.path());
    let output = shell.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn pattern(length: u32, step: u32) -> Vec<u8> {
    (0..length).map(|index| (index * step % 251) as u8).collect()
}

fn mac_binary(name: &[u8], data: &[u8], resources: &[u8]) -> Vec<u8> {
    let mut file = vec![0; 128];
    file[1] = name.len() as u8;
    file[2..][..name.len()].copy_from_slice(name);
    file[65..73].copy_from_slice(b"MV93MD93");
    file[83..87].copy_from_slice(&(data.len() as u32).to_be_bytes());
    file[87..91].copy_from_slice(&(resources.len() as u32).to_be_bytes());
    (file[122], file[123]) = (129, 129);
    let shift = |crc: u16, _| (crc << 1) ^ ((crc >> 15) * 0x1021);
    let crc = file[..124].iter().fold(0, |crc, &byte| (0..8).fold(crc ^ (u16::from(byte) << 8), shift));
    file[124..126].copy_from_slice(&crc.to_be_bytes());
    for fork in [data, resources] {
        file.extend(fork);
        file.resize(file.len().next_multiple_of(128), 0);
    }
    file
}

fn assert_has_movie(tree: &Tree, path: &str) {
    let file = tree.get(path).unwrap_or_else(|| panic!("{path} is not in {:?}", paths(tree)));
    assert!(file.read().unwrap() == pattern(60_000, 7));
    assert!(file.resource_fork.as_ref().unwrap().read_all().unwrap() == pattern(30_000, 11));
    assert_eq!(file.finder_type, Some(FinderType { kind: *b"MV93", creator: *b"MD93" }));
}

/// The volume is filled and every other file deleted, so that the movie's forks lie in many pieces.
fn fragmented_volume(scratch: &Scratch) -> Vec<u8> {
    scratch.write("movie.bin", mac_binary(b"Caf\x8e 1/2", &pattern(60_000, 7), &pattern(30_000, 11)));
    scratch.write("filler", [1; 8192]);
    scratch.write("disc.img", vec![0; 800 << 10]);
    run(
        scratch,
        "hformat -l 'My Disc' disc.img; hmkdir :Data :Data:Deep
         n=0; while hcopy -r filler :f$n; do n=$((n+1)); done
         hdel ':f*[02468]'; hcopy -m movie.bin :Data:Deep:; humount",
    );
    scratch.read("disc.img")
}

fn mode_1(image: &[u8], stride: usize) -> Vec<u8> {
    let sector = |data| [&[0][..], &[255; 10], &[0, 0, 2, 0, 1], data, &vec![0; stride - 2064]].concat();
    image.chunks(2048).flat_map(sector).collect()
}

#[program_test("hformat")]
fn a_volume_by_hfsutils_opens_bare_partitioned_and_in_raw_sectors() {
    let scratch = Scratch::default();
    let volume = fragmented_volume(&scratch);
    let mapped = |unit: usize| {
        let mut map = vec![0; 8192];
        map[..2].copy_from_slice(b"ER");
        for (index, kind) in [(1, &b"Apple_partition_map"[..]), (2, b"Apple_HFS")] {
            let entry = &mut map[index * unit..];
            entry[..2].copy_from_slice(b"PM");
            entry[11] = if index == 1 { 1 } else { (8192 / unit) as u8 };
            entry[48..][..kind.len()].copy_from_slice(kind);
        }
        [map, volume.clone()].concat()
    };
    for image in [volume.clone(), mapped(512), mapped(2048), mode_1(&volume, 2352), mode_1(&volume, 2448)] {
        let tree = Game::from_bytes("disc.toast", image).unwrap().tree;
        assert_has_movie(&tree, "data/deep/café 1_2");
        assert!(tree.read("f71").unwrap() == [1; 8192] && tree.get("f70").is_none());
        assert_eq!(tree.get("f1").unwrap().on_disc.as_ref().unwrap().disc.volume_name().unwrap(), "My Disc");
    }
    scratch.write("cue/a.bin", mode_1(&mapped(512), 2352));
    let cue = scratch.write("cue/a.cue", "FILE \"a.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n");
    assert_has_movie(&Game::open(&cue, &[]).unwrap().tree, "data/deep/café 1_2");
}

#[program_test("hformat")]
fn a_damaged_volume_gives_errors_and_no_panic() {
    let volume = fragmented_volume(&Scratch::default());
    let message = Game::from_bytes("cut.img", volume[..4096].into()).unwrap_err().to_string();
    assert!(message.contains("HFS") && message.contains("cut short"), "{message}");
    let mut refused = 0;
    for place in (1024..1186).chain((2048..14_000).step_by(23)) {
        let mut image = volume.clone();
        image[place] ^= 0xff;
        match Game::from_bytes("disc.img", image) {
            Ok(game) => game.tree.files().take(3).for_each(|file| drop(file.read())),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}

#[program_test("genisoimage")]
fn both_sides_of_a_hybrid_by_genisoimage_make_one_tree() {
    let scratch = Scratch::default();
    for (file, name) in [("in/DATA/SHARED", "SHARED"), ("in/mac", "Mac Game")] {
        scratch.write(file, mac_binary(name.as_bytes(), &pattern(60_000, 7), &pattern(30_000, 11)));
    }
    scratch.write("in/GAME.EXE", "MZ");
    for map in ["", "-part"] {
        run(&scratch, &format!("genisoimage -hfs --macbin {map} -hide mac -hide-hfs GAME.EXE -o a.iso in"));
        let tree = Game::open(&scratch.join("a.iso"), &[]).unwrap().tree;
        assert_eq!(paths(&tree), ["DATA/SHARED", "GAME.EXE", "Mac Game"]);
        assert_has_movie(&tree, "data/shared");
        assert_has_movie(&tree, "mac game");
    }
}
