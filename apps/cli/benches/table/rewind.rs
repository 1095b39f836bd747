//! What keeping rewind costs, over a minute of each demo's tour with every tick drawn.

use greenroom_demos::{DEMOS, Demo};
use greenroom_player::{InputFile, Player, Redraw};

use crate::Result;
use crate::measure::{Megabytes, Seconds, cpu};
use crate::table::{Row, Target};

const MINUTE: u64 = 3_600;
/// The two players take turns this often, so that both meet the same noise.
const TURN: u64 = 30;
/// Each goes back three ticks and draws, as the window does.
const FRAMES_BACK: u32 = 200;

fn measure(demo: &Demo) -> Result<(Row, Row)> {
    let (game, tour) = (demo.game()?, InputFile::parse(demo.tour.as_bytes())?);
    let mut players = [Player::open(&game, tour.options())?, Player::open(&game, tour.options())?];
    players[1].keep_rewind();
    let mut costs = [Seconds(0.0); 2];
    for turn in 0..MINUTE / TURN {
        for which in [turn % 2, 1 - turn % 2].map(|which| which as usize) {
            let player = &mut players[which];
            let spent = cpu(|| {
                for _ in 0..TURN {
                    player.step(tour.at(player.tick() + 1));
                    player.draw(Redraw::Changed);
                    player.take_output();
                }
            });
            costs[which].0 += spent.0;
        }
    }
    let [_, player] = &mut players;
    let (snapshots, title) = (Megabytes(player.rewind_bytes() as f64 / 1e6), player.engine().name());
    let back = cpu(|| {
        for _ in 0..FRAMES_BACK {
            player.rewind(3).expect("its own snapshot");
            player.draw(Redraw::Changed);
        }
    });
    let kept = Row::new(
        format!("Rewind: a minute of `demo:{title}`"),
        costs[1],
        ("Without", costs[0]),
        Target::AtMost(1.1),
    );
    let what = format!("Rewind: 200 frames of going back in `demo:{title}`");
    Ok((kept.peak(snapshots, Some(64.0)), Row::real_time(what, back, FRAMES_BACK.into(), 1.0)))
}

pub fn demos() -> Result<Vec<Row>> {
    let (mut kept, back): (Vec<_>, Vec<_>) = DEMOS.iter().map(measure).collect::<Result<_>>()?;
    kept.extend(back);
    Ok(kept)
}
