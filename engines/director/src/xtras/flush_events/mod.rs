//! FlushXObj drops the clicks and keys that came while a script ran, as the Mac's `FlushEvents` does.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms, method};
use crate::world::Playback;
use crate::world::input::Event;

/// The Mac's masks of what is dropped, and of what ends the dropping. `None` drops all.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FlushEvents(Option<[i32; 2]>);

fn flush(playback: &mut Playback, [dropped, ending]: [i32; 2]) {
    let mut has_ended = false;
    playback.world.devices.queue.retain(|event| {
        let bit = match event {
            Event::MouseDown(_) | Event::RightMouseDown(_) => 2,
            Event::MouseUp(_) | Event::RightMouseUp(_) => 4,
            Event::KeyDown(_) => 8,
            Event::KeyUp(_) => 16,
            _ => 0,
        };
        has_ended |= bit & ending != 0;
        has_ended || bit & dropped == 0
    });
}

impl Xtra for FlushEvents {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mFlushEvents", |playback, it| flush(playback, [it.number[0], it.number[1]]));
        method(table, "mFlush", |Self(masks), playback, _| flush(playback, masks.unwrap_or([-1, 0])));
        method(table, "mClearMask", |Self(masks), _, _| *masks = Some([0; 2]));
        method(table, "mAddToMask", |Self(masks), _, more| {
            let before = masks.unwrap_or([-1, 0]);
            *masks = Some([0, 1].map(|index| before[index] | more[index].integer().unwrap_or(0)));
        });
    }
}
