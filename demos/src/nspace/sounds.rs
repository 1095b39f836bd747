//! The bank of effects, made of tones and noise.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use greenroom_core::{Random, Result};
use greenroom_nspace::Effect;
use greenroom_nspace::format::playstation::vab::{Bank, Tone};
use greenroom_nspace::format::{DiscDraft, FileNumber};

pub const BOING: Effect = Effect(20);
const THUD: Effect = Effect(19);
const RATE: f32 = 11_025.0;
/// Footsteps are played from note 22 up. Two octaves under a tone's centre, a sample plays at [`RATE`].
const NOTE: u8 = 25;
const BANK: FileNumber = FileNumber(151);

/// A pitch that glides and dies away, with a share of noise.
fn glide(seconds: f32, [from, to]: [f32; 2], noise: f32) -> Vec<i16> {
    let (length, mut random, mut phase, mut rumble) = ((seconds * RATE) as usize, Random::new(1), 0.0, 0.0);
    let sample = |index: usize| {
        let time = index as f32 / length as f32;
        phase += (from + (to - from) * time) / RATE * TAU;
        rumble += (random.unit() * 4.0 - 2.0 - rumble) * 0.3;
        let wave = (libm::sinf(phase) + 0.3 * libm::sinf(2.0 * phase)) * (1.0 - noise) + rumble * noise;
        (wave * (1.0 - time) * (1.0 - time) * (index as f32 / 30.0).min(1.0) * 14_000.0) as i16
    };
    (0..length).map(sample).collect()
}

pub fn add(disc: &mut DiscDraft) -> Result<()> {
    let fanfare = [523.0, 659.0, 784.0].map(|pitch| glide(0.13, [pitch; 2], 0.0)).concat();
    let sounds: [(&[Effect], Vec<i16>); 8] = [
        (&[], glide(0.05, [160.0, 110.0], 0.5)),
        (&[Effect::JUMP], glide(0.2, [260.0, 620.0], 0.0)),
        (&[Effect::LANDING, Effect::DOOR_SHUT], glide(0.14, [120.0, 60.0], 0.4)),
        (&[Effect::HINGE_OPENS, Effect::HINGE_CLOSES], glide(0.6, [540.0, 760.0], 0.3)),
        (&[Effect::SLIDES_OPEN, Effect::SLIDES_SHUT], glide(0.7, [70.0, 90.0], 0.8)),
        (&[THUD], glide(0.09, [330.0, 260.0], 0.3)),
        (&[BOING], glide(0.22, [140.0, 300.0], 0.05)),
        (&[Effect::COLLECTED], [fanfare, glide(0.9, [1047.0; 2], 0.0)].concat()),
    ];
    let (mut bank, mut effects) = (Bank::default(), BTreeMap::new());
    for (tone, (uses, samples)) in (0..).zip(sounds) {
        let sample = bank.add_sample(&samples);
        bank.programs.entry(0).or_default().push(Tone { volume: 127, centre: NOTE + 24, shift: 0, sample });
        effects.extend(uses.iter().map(|effect| (effect.0, [0, tone, NOTE])));
    }
    let [header, body] = bank.write();
    disc.add(Some(BANK), "DATA/SOUND/SFX.VB", &body)?;
    disc.add(Some(FileNumber(BANK.0 + 1)), "DATA/SOUND/SFX.VH", &header)?;
    disc.executable.set_effects(BANK, &effects);
    Ok(())
}
