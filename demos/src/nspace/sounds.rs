//! The effects and the music, made of tones and noise.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use greenroom_core::{Random, Result};
use greenroom_nspace::Effect;
use greenroom_nspace::format::playstation::sep::{self, Event, Song};
use greenroom_nspace::format::playstation::vab::{Bank, Tone};
use greenroom_nspace::format::{DiscDraft, FileNumber};

use super::toys::{STAR, SWEET};

pub const BOING: Effect = Effect(20);
const THUD: Effect = Effect(19);
const RATE: f32 = 11_025.0;
/// Footsteps are played from note 22 up. Two octaves under a tone's centre, a sample plays at [`RATE`].
const NOTE: u8 = 25;
const BANK: FileNumber = FileNumber(151);
const SONGS: FileNumber = FileNumber(230);
/// The bank's programs after that of the effects.
const MUSIC_BOX: u8 = 1;
const BUBBLES: u8 = 2;
/// Eight bars in three time: a bass note, and the tune's three, of which 0 is a rest.
const TUNE: [[u8; 4]; 8] = [
    [48, 72, 76, 79],
    [52, 81, 79, 0],
    [53, 77, 81, 77],
    [55, 74, 0, 0],
    [57, 72, 76, 81],
    [53, 79, 77, 74],
    [55, 76, 74, 71],
    [48, 72, 0, 0],
];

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

/// `tempo` is the microseconds of a beat.
fn song(tempo: u32, raised: u8) -> Song {
    const BEAT: u32 = 48;
    let (mut events, mut wait) = (vec![(0, Event::Program { channel: 0, program: MUSIC_BOX })], 0);
    for [bass, first, second, third] in TUNE {
        for (note, velocity, length) in
            [(bass, 55, 0), (first, 75, BEAT), (second, 60, BEAT), (third, 60, BEAT)]
        {
            if note != 0 {
                events.push((
                    std::mem::take(&mut wait),
                    Event::Note { channel: 0, note: note + raised, velocity },
                ));
            }
            wait += length;
        }
    }
    events.push((wait, Event::Rest));
    Song { resolution: BEAT as u16, tempo, events }
}

pub fn add(disc: &mut DiscDraft) -> Result<()> {
    let fanfare = [523.0, 659.0, 784.0].map(|pitch| glide(0.13, [pitch; 2], 0.0)).concat();
    let sounds: [(&[Effect], Vec<i16>); 9] = [
        (&[], glide(0.05, [160.0, 110.0], 0.5)),
        (&[Effect::JUMP], glide(0.2, [260.0, 620.0], 0.0)),
        (&[Effect::LANDING, Effect::DOOR_SHUT], glide(0.14, [120.0, 60.0], 0.4)),
        (&[Effect::HINGE_OPENS, Effect::HINGE_CLOSES], glide(0.6, [540.0, 760.0], 0.3)),
        (&[Effect::SLIDES_OPEN, Effect::SLIDES_SHUT], glide(0.7, [70.0, 90.0], 0.8)),
        (&[THUD], glide(0.09, [330.0, 260.0], 0.3)),
        (&[BOING], glide(0.22, [140.0, 300.0], 0.05)),
        (&[Effect::collecting(SWEET)], glide(0.25, [700.0, 1400.0], 0.0)),
        (&[Effect::collecting(STAR)], [fanfare, glide(0.9, [1047.0; 2], 0.0)].concat()),
    ];
    let (mut bank, mut effects) = (Bank::default(), BTreeMap::new());
    for (tone, (uses, samples)) in (0..).zip(sounds) {
        let sample = bank.add_sample(&samples, false);
        bank.programs.entry(0).or_default().push(Tone { centre: NOTE + 24, sample, ..Tone::default() });
        effects.extend(uses.iter().map(|effect| (effect.0, [0, tone, NOTE])));
    }
    let bubbles =
        [310.0, 420.0, 0.0, 360.0, 0.0, 0.0, 480.0, 0.0].map(|pitch| glide(0.16, [pitch, 2.0 * pitch], 0.0));
    // The music box's sample is the C that MIDI numbers 72.
    let instruments = [(MUSIC_BOX, glide(1.1, [523.25; 2], 0.0), 72), (BUBBLES, bubbles.concat(), NOTE)];
    for (program, samples, note) in instruments {
        let sample = bank.add_sample(&samples, program == BUBBLES);
        bank.programs.insert(program, vec![Tone { centre: note + 24, sample, ..Tone::default() }]);
    }
    let [header, body] = bank.write();
    disc.add(Some(BANK), "DATA/SOUND/SFX.VB", &body)?;
    disc.add(Some(FileNumber(BANK.0 + 1)), "DATA/SOUND/SFX.VH", &header)?;
    disc.add(Some(SONGS), "DATA/SOUND/SONGS.SEP", &sep::write(&[song(460_000, 0), song(300_000, 5)]))?;
    disc.executable.set_effects(BANK, &effects);
    disc.executable.set_music(BANK, SONGS, 2);
    disc.executable.set_sources(&[[BUBBLES, 0, NOTE]]);
    Ok(())
}
