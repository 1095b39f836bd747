//! GrimE: `diff` beside `grim_diffr`, the demo, and many actors.

use std::process::Command;

use greenroom_core::{Output, Random};
use greenroom_testkit::Scratch;

use crate::Result;
use crate::measure::{Megabytes, best_run, both_sizes, greenroom, least_cpu, run_tour, written_demo};
use crate::table::{Row, Target};
use crate::tools::{demo_under_way, drawn_tick};

/// Writes `old`, of noise or words, and `new`, with 1,000 edits that add and remove up to 16 bytes.
fn write_pair(size: usize, wordy: bool) -> Scratch {
    let (mut random, scratch) = (Random::new(1), Scratch::default());
    let noise =
        |random: &mut Random, count: usize| Vec::from_iter((0..count).map(|_| random.next_u64() as u8));
    let mut old = noise(&mut random, size);
    if wordy {
        let words = old[..8 * 2000].to_vec();
        old.chunks_exact_mut(8)
            .for_each(|word| word.copy_from_slice(&words[8 * random.below(2000) as usize..][..8]));
    }
    let mut new = Vec::with_capacity(size + 16_000);
    for part in old.chunks(size / 1000) {
        let (at, removed) = (random.below(part.len() as u32 - 16) as usize, 1 + random.below(16) as usize);
        let added = random.below(17) as usize;
        new.extend([&part[..at], &noise(&mut random, added), &part[at + removed..]].concat());
    }
    scratch.write("old", old);
    scratch.write("new", new);
    scratch
}

pub fn diff() -> Result<Vec<Row>> {
    let ours = |scratch: &Scratch| {
        let usage = best_run(
            greenroom("grime").args(["diff", "old", "new", "-o", "ours"]).current_dir(scratch.path()),
        )?;
        let patched = greenroom_grime::tools::patch(&scratch.read("old"), &scratch.read("ours"))?;
        if patched == scratch.read("new") {
            Result::Ok(usage)
        } else {
            Err("the patch does not give the new file".into())
        }
    };
    let (mut rows, mut usual) = (Vec::new(), Vec::new());
    for (name, wordy) in [("noise", false), ("words", true)] {
        let scratch = write_pair(5_000_000, wordy);
        let theirs = best_run(
            Command::new("/usr/games/grim_diffr").args(["old", "new", "theirs"]).current_dir(scratch.path()),
        )?;
        let usage = ours(&scratch)?;
        let [our_size, their_size] = ["ours", "theirs"].map(|patch| scratch.read(patch).len() as u32);
        let what = format!("GrimE: `diff` of 5 MB of {name}");
        rows.push(
            Row::new(what, usage.cpu, ("`grim_diffr`", theirs.cpu), Target::AtLeast(2.0))
                .peak(usage.peak, None),
        );
        rows.push(Row::new(
            "GrimE: that patch's bytes",
            our_size,
            ("`grim_diffr`", their_size),
            Target::AtMost(1.0),
        ));
        usual.push(usage.cpu);
    }
    let large = ours(&write_pair(50_000_000, false))?;
    rows.push(Row::new(
        "GrimE: memory for `diff` of 50 MB",
        large.peak,
        ("The file", Megabytes(50.0)),
        Target::AtMost(8.0),
    ));
    rows.push(Row::tenfold("GrimE, `diff` of 50 MB", [usual[0], large.cpu]));
    Ok(rows)
}

pub fn demo() -> Result<Vec<Row>> {
    let (scratch, ticks) = written_demo("grime")?;
    let usage = run_tour(&scratch, &[])?;
    Ok(vec![Row::real_time("GrimE: the demo's tour", usage.cpu, ticks, 4.0).peak(usage.peak, Some(150.0))])
}

pub fn growth() -> Result<Vec<Row>> {
    let times = both_sizes(30, |count| {
        let mut engine = demo_under_way("grime", greenroom_grime::open)?;
        let fly =
            "start_script(flit, fen:add('firefly', 'firefly.cos', 0, 0, 0), random() * 9 - 5, random() * 9)";
        engine
            .eval(&format!("local n = 0 while n < {count} do {fly} n = n + 1 end"), &mut Output::default())?;
        Ok(least_cpu(2, || (0..60).for_each(|_| drawn_tick(&mut *engine))))
    })?;
    Ok(vec![Row::tenfold("GrimE, a second with 300 more actors and tasks", times)])
}
