//! The sea, a shanty, and the noises of the game, in all three codecs.

use greenroom_core::Random;
use greenroom_dreamfactory::format::{Bank, Codec, ContainerWriter, Kind, NamedSound, Theme, write_sound};

const RATE: u32 = 11_025;
const EIGHTH: f32 = 0.21;
/// Semitones from D, an eighth each in six-eight time; 99 holds the note before.
const TUNE: [[i32; 24]; 2] = [
    [0, 99, 3, 7, 99, 7, 5, 7, 9, 7, 99, 3, -2, 99, 2, 5, 99, 5, 3, 2, 0, 2, 99, -2],
    [0, 99, 3, 7, 99, 10, 12, 10, 9, 7, 99, 5, 3, 5, 7, 2, 99, -2, 0, 99, 99, 0, 99, 99],
];
const BASS: [[i32; 4]; 2] = [[0, 0, -2, -2], [0, 3, -2, 0]];

/// A sine, near enough, with a period of 1.
fn wave(turns: f32) -> f32 {
    let phase = 2.0 * (turns - turns as i32 as f32) - 1.0;
    4.0 * phase * (1.0 - phase.abs())
}

/// `level` takes the time in seconds, the part that is left, and noise with this much of its hiss.
fn made(seconds: f32, hiss: f32, level: impl Fn(f32, f32, f32) -> f32) -> Vec<f32> {
    let (mut random, mut noise) = (Random::new(1), 0.0);
    let samples = (0..(seconds * RATE as f32) as u32).map(|index| {
        let time = index as f32 / RATE as f32;
        noise += (random.below(2001) as f32 / 1000.0 - 1.0 - noise) * hiss;
        level(time, 1.0 - time / seconds, noise)
    });
    samples.collect()
}

fn add(mix: &mut [f32], start: f32, sound: &[f32]) {
    mix.iter_mut().skip((start * RATE as f32) as usize).zip(sound).for_each(|(sum, sample)| *sum += sample);
}

/// Two reeds, a little out of tune, like a concertina.
fn reed(semitones: i32, seconds: f32, loudness: f32) -> Vec<f32> {
    let pitch = 293.66 * libm::exp2f(semitones as f32 / 12.0);
    made(seconds, 0.0, |time, left, _| {
        let turns = time * pitch;
        (wave(turns) + 0.5 * wave(turns * 2.006) + 0.3 * wave(turns * 3.0))
            * (time * 40.0).min(1.0)
            * (left * 4.0).min(1.0)
            * loudness
    })
}

fn verse(number: usize) -> Vec<f32> {
    let (tune, mut mix) = (TUNE[number], made(24.0 * EIGHTH, 0.0, |_, _, _| 0.0));
    for (beat, &note) in tune.iter().enumerate().filter(|(_, note)| **note != 99) {
        let eighths = 1 + tune[beat + 1..].iter().take_while(|&&next| next == 99).count();
        add(&mut mix, beat as f32 * EIGHTH, &reed(note, eighths as f32 * EIGHTH, 0.06));
    }
    for beat in 0..8 {
        add(
            &mut mix,
            3.0 * beat as f32 * EIGHTH,
            &reed(BASS[number][beat / 2] - 12 - 5 * (beat as i32 % 2), 2.0 * EIGHTH, 0.05),
        );
    }
    mix
}

/// A hum for each syllable, and how far the mouth is open at each thirtieth of a second.
pub fn murmur(words: &str) -> (Vec<f32>, Vec<Option<usize>>) {
    let (mut voice, mut mouths) = (Vec::new(), vec![None]);
    for syllable in words.as_bytes().chunks(4) {
        let lot = syllable.iter().map(|&letter| usize::from(letter)).sum::<usize>();
        let pitch = 175.0 + 9.0 * (lot % 7) as f32;
        voice.extend(made(0.2, 0.0, |time, left, _| {
            let turns = time * pitch * (0.95 + 0.05 * left);
            (wave(turns) + 0.5 * wave(turns * (2 + lot % 3) as f32)) * left * left * (1.0 - left) * 0.9
        }));
        mouths.extend([Some(0), Some(lot % 2), Some(lot % 2), Some(0), None, None]);
    }
    mouths.extend([None; 20]);
    (voice, mouths)
}

pub fn encode(levels: &[f32], codec: Codec) -> Vec<u8> {
    write_sound(RATE, &levels.iter().map(|level| (level * 32_767.0) as i16).collect::<Vec<_>>(), codec)
}

pub fn bank() -> Vec<u8> {
    let ring = |time: f32, pitch: f32| {
        wave(time * pitch) + 0.7 * wave(time * pitch * 1.51) + 0.5 * wave(time * pitch * 2.37)
    };
    let beats = |time: f32, rate: f32| (1.0 - (time * rate).fract()) * (1.0 - (time * rate).fract());
    let mut fanfare = made(1.2, 0.0, |_, _, _| 0.0);
    [0, 4, 7, 12]
        .into_iter()
        .zip(0u8..)
        .for_each(|(note, beat)| add(&mut fanfare, 0.13 * f32::from(beat), &reed(note, 0.8, 0.07)));
    let effects = [
        ("surf", Codec::Ima, made(5.0, 0.12, |_, left, noise| noise * (0.2 + 0.13 * wave(left)))),
        (
            "gull",
            Codec::Delta16,
            made(0.9, 0.0, |time, left, _| {
                ring(time + 0.004 * wave(time * 3.3), 1050.0) * beats(time, 3.3) * left * 0.07
            }),
        ),
        (
            "steps",
            Codec::Delta16,
            made(0.9, 0.08, |time, _, noise| {
                (noise + 0.15 * wave(time * 90.0)) * beats(time, 3.3) * beats(time, 3.3)
            }),
        ),
        (
            "rattle",
            Codec::Delta8,
            made(0.8, 0.9, |time, left, noise| {
                (noise + ring(time, 1400.0) * 0.4) * beats(time, 17.0) * left * 0.3
            }),
        ),
        (
            "thud",
            Codec::Delta8,
            made(0.3, 0.1, |time, left, noise| (noise + wave(time * 70.0) * 0.5) * left * left),
        ),
        (
            "clang",
            Codec::Ima,
            made(0.5, 0.9, |time, left, noise| {
                (ring(time, 1250.0) + noise * left * left) * left * left * left * 0.2
            }),
        ),
        ("swish", Codec::Ima, made(0.25, 0.5, |_, left, noise| noise * left * (1.0 - left) * 1.5)),
        (
            "creak",
            Codec::Delta16,
            made(1.6, 0.3, |time, left, _| {
                wave(time * 420.0) * beats(time * (1.0 + time * 0.4), 22.0) * left.min(0.3) * 0.5
            }),
        ),
        ("fanfare", Codec::Ima, fanfare),
    ];
    let mut file = ContainerWriter::new(Kind::Bank);
    let mut named = |name: &str, codec, levels: &[f32]| NamedSound {
        name: name.into(),
        slot: file.add(encode(levels, codec)),
        ..NamedSound::default()
    };
    let sounds = effects.iter().map(|(name, codec, levels)| named(name, *codec, levels)).collect();
    let theme = Theme {
        pieces: vec![named("010", Codec::Ima, &verse(0)), named("020", Codec::Ima, &verse(1))],
        order: vec![1, 2],
    };
    Bank { name: "harbour".into(), sounds, theme }.write(file)
}
