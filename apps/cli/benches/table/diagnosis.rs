//! The debugger's step back, and `scan`.

use greenroom_player::Player;
use greenroom_player::debugger::Debugger;
use greenroom_testkit::{Scratch, corpus};

use crate::Result;
use crate::measure::{Seconds, Usage, cpu, greenroom, timed};
use crate::table::{Row, Target};

/// At each of these many places, spread over a game's input.
const PLACES: u64 = 7;
const STEPS: usize = 10;

/// The first from each place is the slowest, since its tick is replayed from the last snapshot.
fn slowest_step_back(name: &str) -> Result<Row> {
    let (game, input) = crate::games::open(name)?;
    let mut player = Player::open(&game, input.options())?;
    let (mut debugger, mut slowest) = (Debugger::new(&game, &mut player)?, 0f64);
    for place in 1..=PLACES {
        while player.tick() < input.last_tick() * place / PLACES {
            debugger.arm(&mut player);
            player.step(input.at(player.tick() + 1));
            player.take_output();
        }
        debugger.forget();
        for _ in 0..STEPS {
            let mut has_moved = Ok(false);
            slowest = slowest.max(cpu(|| has_moved = debugger.step_back(&player)).0);
            if !has_moved? {
                return Err(format!("{name} ran no line before tick {}", player.tick()).into());
            }
        }
    }
    let what = format!("Debugger: the slowest step back in {name}");
    Ok(Row::new(what, Seconds(slowest), ("Allowed", Seconds(0.5)), Target::AtMost(1.0)))
}

pub fn step_back() -> Result<Vec<Row>> {
    ["Downhill Skiing", "Junkbot", "RC Rally", "demo:dreamfactory", "demo:grime"]
        .into_iter()
        .map(slowest_step_back)
        .collect()
}

fn scan_of_copies(count: usize) -> Result<Usage> {
    let (scratch, movie) =
        (Scratch::default(), std::fs::read(corpus("director/spaced-penguin/spaced_penguin.dcr"))?);
    (0..count).for_each(|copy| drop(scratch.write(&format!("games/{copy}/penguin.dcr"), &movie)));
    let usage = timed(greenroom("scan").args(["games", "-o", "out"]).current_dir(scratch.path()), &[0])?;
    match std::fs::read_dir(scratch.join("out/games"))?.count() {
        tried if tried == count => Ok(usage),
        tried => Err(format!("{tried} of {count} games were tried").into()),
    }
}

pub fn scan() -> Result<Vec<Row>> {
    let (few, many) = (scan_of_copies(6)?, scan_of_copies(60)?);
    Ok(vec![
        Row::tenfold("`scan` of 60 games", [few.cpu, many.cpu]),
        Row::new(
            "`scan` of 60 games: its largest process",
            many.peak,
            ("Of 6", few.peak),
            Target::AtMost(1.1),
        ),
    ])
}
