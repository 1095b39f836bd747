//! What keeping rewind costs, over a minute of each demo's tour with every tick drawn. Needs Linux.

use std::fs;

use greenroom_demos::{DEMOS, Demo};
use greenroom_player::{InputFile, Player, Redraw};

const MINUTE: u64 = 3_600;
/// The two players take turns this often, so that both meet the same noise.
const TURN: u64 = 30;

/// This thread's CPU time for `work`, in milliseconds.
fn cost(work: impl FnOnce()) -> f64 {
    let now = || {
        // The kernel brings the count up to date when the thread gives way.
        std::thread::yield_now();
        fs::read_to_string("/proc/self/schedstat").unwrap().split(' ').next().unwrap().parse::<f64>().unwrap()
    };
    let start = now();
    work();
    (now() - start) / 1e6
}

fn measure(demo: &Demo) {
    let (game, tour) = (demo.game().unwrap(), InputFile::parse(demo.tour.as_bytes()).unwrap());
    let mut players = [(); 2].map(|()| Player::open(&game, tour.options()).unwrap());
    players[1].keep_rewind();
    let mut costs = [0.0; 2];
    for turn in 0..MINUTE / TURN {
        for which in [turn % 2, 1 - turn % 2].map(|which| which as usize) {
            let player = &mut players[which];
            costs[which] += cost(|| {
                for _ in 0..TURN {
                    player.step(tour.at(player.tick() + 1));
                    player.draw(Redraw::Changed);
                    player.take_output();
                }
            });
        }
    }
    let [_, player] = &mut players;
    let (reach, megabytes) = (player.rewind_reach(), player.rewind_bytes() as f64 / 1e6);
    let back = cost(|| {
        for _ in 0..200 {
            player.rewind(3).unwrap();
            player.draw(Redraw::Changed);
        }
    });
    println!(
        "{:12} {reach} ticks: {:.0} ms, with rewind {:+.1}% and {megabytes:.2} MB; a frame of rewinding {:.1} ms",
        demo.engine,
        costs[0],
        (costs[1] / costs[0] - 1.0) * 100.0,
        back / 200.0
    );
}

fn main() {
    DEMOS.iter().for_each(measure);
}
