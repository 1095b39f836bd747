//! DAGGER.SND, made from noise and sines.

use std::f32::consts::TAU;

use greenroom_core::{Random, Result};
use greenroom_daggerfall::assets::SoundId;
use greenroom_daggerfall::format::bsa::{self, Key};
use greenroom_daggerfall::format::sound::{self, RATE};
use libm::{expf, powf, sinf};

// Each record's number is its index here.
pub const RATCHET: u8 = 1;
pub const GRIND: u8 = 2;
pub const CHIME: u8 = 3;

/// `level` takes the time, and noise that is the duller the lower `brightness` is.
fn made(seconds: f32, brightness: f32, level: impl Fn(f32, f32) -> f32) -> Vec<u8> {
    let (mut random, mut noise) = (Random::new(5), 0.0);
    let samples = (0..(seconds * RATE as f32) as u32).map(|sample| {
        noise += (2.0 * random.unit() - 1.0 - noise) * brightness;
        (level(sample as f32 / RATE as f32, noise / brightness.sqrt()) * 30_000.0) as i16
    });
    sound::write(&samples.collect::<Vec<_>>())
}

fn tone(time: f32, pitch: f32, decay: f32) -> f32 {
    if time < 0.0 { 0.0 } else { sinf(time * pitch * TAU) * expf(-time * decay) }
}

fn record(index: u16) -> Vec<u8> {
    let swell = |time: f32, length: f32| sinf(time / length * TAU / 2.0).max(0.0).sqrt();
    let creak = move |time: f32, pitch: f32| {
        ((time * pitch + 9.0 * sinf(time * 3.0)).fract() - 0.5) * 0.3 * swell(time, 1.0)
    };
    match (u8::try_from(index), SoundId::Index(index)) {
        (Ok(RATCHET), _) => made(0.7, 0.7, |time, noise| {
            (noise * 0.5 + tone(time, 900.0, 0.0) * 0.3) * expf(-(time % 0.1) * 70.0)
        }),
        (Ok(GRIND), _) => {
            made(2.5, 0.06, |time, noise| noise * (0.5 + 0.2 * tone(time, 9.0, 0.0)) * swell(time, 2.5))
        }
        (Ok(CHIME), _) => made(1.4, 1.0, |time, _| {
            [(0.0, 587.0), (0.1, 698.0), (0.2, 880.0)]
                .iter()
                .map(|&(start, pitch)| 0.25 * tone(time - start, pitch, 3.5))
                .sum()
        }),
        (_, SoundId::BLOW) => {
            made(0.35, 0.3, |time, noise| 0.6 * (noise * expf(-time * 25.0) + tone(time, 85.0, 12.0)))
        }
        (_, SoundId::DOOR_OPENS) => made(1.0, 0.2, |time, noise| creak(time, 150.0) * (1.0 + noise)),
        (_, SoundId::DOOR_SHUTS) => {
            made(1.8, 0.2, |time, _| creak(time, 120.0) + 0.7 * tone(time - 1.45, 70.0, 12.0))
        }
        (_, SoundId::FOOTSTEP) => made(0.14, 0.15, |time, noise| 0.4 * noise * expf(-time * 35.0)),
        (_, SoundId::SPLASH) => {
            made(0.9, 0.5, |time, noise| noise * expf(-time * 4.5) * (0.5 + 0.2 * tone(time, 17.0, 0.0)))
        }
        (_, SoundId::FIRE) => made(2.0, 0.1, |_, noise| noise * 0.12 + (noise.abs() - 1.0).max(0.0) * 2.0),
        (_, SoundId::LAPPING) => made(1.2, 0.2, |time, noise| 0.2 * noise * powf(swell(time, 1.2), 4.0)),
        (_, SoundId::BUBBLES) => {
            made(0.6, 1.0, |time, _| 0.2 * tone(time % 0.12, 300.0 + time * 700.0, 30.0))
        }
        // Drips and draughts, each of its own pitch.
        _ if SoundId::BACKGROUND.contains(&index) => match f32::from(index % 7) {
            step if index.is_multiple_of(2) => made(0.9, 1.0, |time, _| {
                0.4 * tone(time % 0.3, 900.0 + 90.0 * step + 2000.0 * (time % 0.3), 35.0) * expf(-time * 4.0)
            }),
            step => made(2.0, 0.02, |time, noise| {
                (0.3 + 0.3 * tone(time, 150.0 + 20.0 * step, 0.0)) * noise * powf(swell(time, 2.0), 4.0)
            }),
        },
        _ => Vec::new(),
    }
}

pub fn archive() -> Result<Vec<u8>> {
    bsa::write(&Vec::from_iter((0..=439).map(|index| (Key::Number(index.into()), record(index)))))
}
