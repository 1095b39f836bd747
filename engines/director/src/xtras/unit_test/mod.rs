//! The harness of ScummVM's Director test movies.

use greenroom_core::{Input, Key, Shot};
use serde::{Deserialize, Serialize};

use super::{Xtra, XtraTerms};
use crate::world::Playback;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct UnitTest;

fn apply(playback: &mut Playback, input: Input) -> i32 {
    let (now, platform) = (playback.world.now, playback.world.platform());
    playback.world.devices.apply(&input, now, platform);
    0
}

impl Xtra for UnitTest {
    fn terms(table: &mut XtraTerms) {
        table.row("mIsRealDirector").call(|_, _, _| false);
        table.row("mScreenshot").call(|playback, _, name| {
            let shot = Shot { name: playback.values().decode(&name[0]), picture: playback.picture().clone() };
            playback.output.shots.push(shot);
            // One picture a tick bounds what a loop can pile up.
            playback.wait_ticks(1);
            0
        });
        table.row("mMoveMouse").call(|playback, _, to| {
            Ok(apply(playback, Input::Move { x: to[0].integer()?, y: to[1].integer()? }))
        });
        table.row("mLeftMouseDown").call(|playback, _, _| apply(playback, Input::Press(Key::Mouse)));
        table.row("mLeftMouseUp").call(|playback, _, _| apply(playback, Input::Release(Key::Mouse)));
    }
}
