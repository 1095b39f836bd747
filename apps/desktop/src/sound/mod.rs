//! Sound on its way to the device. The game's pace is the clock's, so a queue takes up the difference.

#[cfg_attr(target_os = "linux", path = "alsa.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod device;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use greenroom_core::locked;
use greenroom_player::{SAMPLES_PER_TICK, StereoSample};

/// After running dry, the device waits for this much, so that it does not stutter.
const RESERVE: usize = 3 * SAMPLES_PER_TICK;
/// With more than this waiting, sound would lag behind the picture.
const BACKLOG: usize = 12 * SAMPLES_PER_TICK;

#[derive(Default)]
struct Queue {
    samples: VecDeque<StereoSample>,
    flowing: bool,
    /// Why nothing can be heard.
    failure: Option<String>,
}

impl Queue {
    fn push(&mut self, sound: &[StereoSample]) {
        self.samples.extend(sound);
        if self.samples.len() > BACKLOG {
            self.samples.drain(..self.samples.len() - RESERVE);
        }
    }

    fn pop(&mut self) -> StereoSample {
        self.flowing = self.samples.len() >= if self.flowing { 1 } else { RESERVE };
        self.samples.pop_front_if(|_| self.flowing).unwrap_or_default()
    }
}

/// By the square of the volume, which sounds even.
fn quieter(sample: i16, volume: u8) -> i16 {
    (i32::from(sample) * i32::from(volume.min(100)).pow(2) / 10_000) as i16
}

/// With no device it takes sound all the same.
pub(crate) struct Speaker {
    queue: Arc<Mutex<Queue>>,
}

impl Speaker {
    pub(crate) fn open() -> Self {
        let queue = Arc::default();
        let shared = Arc::downgrade(&queue);
        std::thread::spawn(move || {
            if let (Err(reason), Some(queue)) = (device::play(&shared), shared.upgrade()) {
                locked(&queue).failure = Some(reason);
            }
        });
        Self { queue }
    }

    pub(crate) fn play(&self, sound: &[StereoSample; SAMPLES_PER_TICK], volume: u8) {
        locked(&self.queue).push(&sound.map(|sample| sample.map(|side| quieter(side, volume))));
    }

    pub(crate) fn silence(&self) -> Option<String> {
        locked(&self.queue).failure.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_volume_changes_nothing() {
        assert_eq!([0, 50, 100, 255].map(|volume| quieter(i16::MIN, volume)), [0, -8192, i16::MIN, i16::MIN]);
    }

    #[test]
    fn the_queue_waits_for_a_reserve_and_never_grows_long() {
        let mut queue = Queue::default();
        queue.push(&[[1, 1]; RESERVE - 1]);
        assert_eq!(queue.pop(), [0, 0]);
        queue.push(&[[2, 2]]);
        assert_eq!([queue.pop(), queue.pop()], [[1, 1]; 2]);
        queue.push(&[[3, 3]; BACKLOG]);
        assert_eq!((queue.samples.len(), queue.pop()), (RESERVE, [3, 3]));
    }
}
