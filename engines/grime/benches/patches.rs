//! `grime diff` against `grim_diffr`, in CPU time, and its peak memory. For Linux.

use std::fs;
use std::process::Command;

use greenroom_core::Random;
use greenroom_grime::tools;
use greenroom_testkit::Scratch;

const THEIRS: &str = "/usr/games/grim_diffr";

/// User and system seconds: our own, and those of the programs that we have waited for.
fn cpu_seconds() -> [f64; 2] {
    let stat = fs::read_to_string("/proc/self/stat").expect("Linux");
    let fields: Vec<f64> =
        stat.split(' ').skip(13).take(4).map(|field| field.parse().expect("clock ticks")).collect();
    [(fields[0] + fields[1]) / 100.0, (fields[2] + fields[3]) / 100.0]
}

fn peak_megabytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").expect("Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).expect("a peak");
    line.trim_end_matches("kB").trim().parse::<f64>().expect("kilobytes") * 1024.0 / 1e6
}

/// Noise or words, and a copy with 1,000 edits of up to 16 bytes. With `shifts` they also add and remove bytes.
fn pair(size: usize, wordy: bool, shifts: bool) -> [Vec<u8>; 2] {
    let mut random = Random::new(1);
    let noise =
        |random: &mut Random, count: usize| (0..count).map(|_| random.next_u64() as u8).collect::<Vec<_>>();
    let mut old = noise(&mut random, size);
    if wordy {
        let words = old[..8 * 2000].to_vec();
        old.chunks_exact_mut(8)
            .for_each(|word| word.copy_from_slice(&words[8 * random.below(2000) as usize..][..8]));
    }
    let mut new = Vec::with_capacity(size + 16_000);
    for part in old.chunks(size / 1000) {
        let (at, removed) = (random.below(part.len() as u32 - 16) as usize, 1 + random.below(16) as usize);
        let added = if shifts { random.below(17) as usize } else { removed };
        new.extend([&part[..at], &noise(&mut random, added), &part[at + removed..]].concat());
    }
    [old, new]
}

/// The patch, and the CPU time of making it.
fn ours([old, new]: &[Vec<u8>; 2], runs: u32) -> (Vec<u8>, f64) {
    let start = cpu_seconds()[0];
    let patch =
        (0..runs).map(|_| tools::diff(old, new).expect("a patch")).reduce(|_, last| last).expect("a run");
    (patch, (cpu_seconds()[0] - start) / f64::from(runs))
}

fn main() {
    let (patch, seconds) = ours(&pair(50_000_000, false, true), 1);
    println!(
        "50 MB: {seconds:.2} s, {} bytes, peak memory {:.1} times its size",
        patch.len(),
        peak_megabytes() / 50.0
    );
    for (name, wordy, shifts) in [
        ("noise, overwritten", false, false),
        ("noise, shifted", false, true),
        ("words, shifted", true, true),
    ] {
        let (files, scratch) = (pair(5_000_000, wordy, shifts), Scratch::default());
        let (patch, seconds) = ours(&files, 5);
        assert!(tools::patch(&files[0], &patch).expect("a fitting patch") == files[1]);
        println!("5 MB, {name}: {seconds:.3} s, {} bytes", patch.len());
        let (paths, start) = (
            [scratch.write("old", &files[0]), scratch.write("new", &files[1]), scratch.join("patch")],
            cpu_seconds()[1],
        );
        if Command::new(THEIRS).args(paths).output().is_ok() {
            let theirs = cpu_seconds()[1] - start;
            println!(
                "  grim_diffr: {theirs:.2} s ({:.0} times ours), {} bytes",
                theirs / seconds,
                scratch.read("patch").len()
            );
        }
    }
}
