//! The default device of macOS and Windows, at whatever rate it runs.

use std::sync::{Mutex, Weak};
use std::time::Duration;

use ::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use greenroom_core::locked;
use greenroom_player::SAMPLE_RATE;

use super::Queue;

/// Plays until the queue is dropped.
pub(super) fn play(queue: &Weak<Mutex<Queue>>) -> Result<(), String> {
    let device = ::cpal::default_host().default_output_device().ok_or("no sound device")?;
    let config = device.default_output_config().map_err(|error| error.to_string())?.config();
    let (channels, step) = (usize::from(config.channels), SAMPLE_RATE as f32 / config.sample_rate as f32);
    let (source, mut pair, mut phase) = (queue.clone(), [[0i16; 2]; 2], 0.0f32);
    let fill = move |buffer: &mut [f32], _: &::cpal::OutputCallbackInfo| {
        buffer.fill(0.0);
        let Some(queue) = source.upgrade() else { return };
        let mut queue = locked(&queue);
        for frame in buffer.chunks_mut(channels) {
            phase += step;
            while phase >= 1.0 {
                pair = [pair[1], queue.pop()];
                phase -= 1.0;
            }
            for (side, sample) in frame.iter_mut().take(2).enumerate() {
                *sample =
                    (f32::from(pair[0][side]) * (1.0 - phase) + f32::from(pair[1][side]) * phase) / 32768.0;
            }
        }
    };
    let stream = device.build_output_stream(config, fill, |_| {}, None).map_err(|error| error.to_string())?;
    stream.play().map_err(|error| error.to_string())?;
    while queue.strong_count() > 0 {
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}
