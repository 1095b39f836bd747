//! Effects and music as AIFF, and a babble for each line as VIMA.

use greenroom_audio::Clip;
use greenroom_core::Random;
use greenroom_grime::format::lip::LipSync;
use greenroom_grime::format::music_map::{MusicMap, Piece};
use greenroom_grime::format::sound::{Header, write_aiff, write_vima};
use greenroom_grime::format::text_table::TextTable;

use crate::Files;

const RATE: f32 = 11_025.0;
const SYLLABLE_SECONDS: f32 = 0.2;

/// A near enough sine of so many turns.
fn wave(turns: f32) -> f32 {
    let part = 2.0 * (turns - turns as u32 as f32) - 1.0;
    4.0 * part * (part.abs() - 1.0)
}

/// `sample` is given the time, and fresh noise.
fn clip(seconds: f32, mut sample: impl FnMut(f32, f32) -> f32) -> Clip {
    let mut random = Random::new(5);
    let samples = (0..(seconds * RATE) as u32)
        .map(|at| (sample(at as f32 / RATE, random.unit() * 2.0 - 1.0) * 16_000.0) as i16);
    Clip::mono(RATE as u32, samples.collect())
}

/// Noise that swells and dies, with less of its top the lower `brightness` is.
fn hiss(seconds: f32, peak: f32, brightness: f32, grain: f32) -> Clip {
    let mut level = 0.0;
    clip(seconds, |time, noise| {
        level += (noise - level) * brightness;
        let swell = (time / peak).min((seconds - time) / (seconds - peak));
        level * swell * swell * (1.0 + 0.6 * wave(time * grain)) * 0.5 / brightness.sqrt()
    })
}

/// Crickets and a frog.
fn night() -> Clip {
    clip(4.0, |time, _| {
        let cricket = wave(time * 3900.0) * wave(time * 30.0).max(0.0) * (wave(time * 1.5) - 0.3).max(0.0);
        let frog = wave(time * 190.0)
            * wave(time * 26.0).max(0.0)
            * (wave(time * 0.25) * wave(time * 2.0) - 0.6).max(0.0);
        0.07 * cricket + 0.7 * frog
    })
}

/// Plucked strings: a note on each beat, in semitones above a low D, and rests where it is negative.
fn tune(beat: f32, notes: &[i8]) -> Clip {
    let (beat_samples, mut random) = ((beat * RATE) as usize, Random::new(9));
    let mut samples = vec![0i16; beat_samples * notes.len()];
    for (index, &note) in notes.iter().enumerate().filter(|note| *note.1 >= 0) {
        let period = (RATE / (73.4 * libm::exp2f(f32::from(note) / 12.0))) as usize;
        let mut string: Vec<f32> =
            (0..period).map(|at| wave(at as f32 / period as f32) + random.unit() - 0.5).collect();
        for at in 0..4 * beat_samples {
            string[at % period] = (string[at % period] + string[(at + 1) % period]) * 0.497;
            let (place, dying) =
                ((index * beat_samples + at) % samples.len(), 1.0 - at as f32 / (4 * beat_samples) as f32);
            samples[place] = samples[place].saturating_add((string[at % period] * dying * 3200.0) as i16);
        }
    }
    Clip::mono(RATE as u32, samples)
}

pub fn effects() -> Files {
    let dusk = [
        0, 12, 19, 15, -1, 17, 15, 12, 5, 12, 20, 17, -1, 19, 15, -1, 3, 15, 22, 19, -1, 17, 15, 17, 7, 14,
        19, 17, 14, -1, 10, -1,
    ];
    let clips = [
        (
            "step",
            clip(0.12, |time, noise| {
                (wave(time * 120.0) + noise * 0.3) * (1.0 - time / 0.12) * (1.0 - time / 0.12)
            }),
        ),
        ("splash", hiss(0.7, 0.12, 0.25, 13.0)),
        ("crunch", hiss(0.22, 0.01, 0.8, 47.0)),
        ("whoosh", hiss(1.1, 0.2, 0.08, 5.0)),
        ("night", night()),
        ("dusk", tune(0.36, &dusk)),
        ("homeward", tune(0.24, &[0, 12, 16, 19, 24, 19, 16, 19, 5, 17, 21, 24, 7, 19, 23, 26])),
    ];
    let pieces = [(1, "dusk.aif"), (2, "homeward.aif")];
    let map =
        MusicMap { pieces: pieces.map(|(state, file)| (state, Piece { file: file.into(), sync: 0 })).into() };
    let files = clips.into_iter().map(|(name, clip)| (format!("{name}.aif"), write_aiff(&clip)));
    files.chain([("fen.imt".into(), map.write())]).collect()
}

/// The voices, and their lip files.
pub fn speech(lines: &TextTable) -> (Files, Files) {
    let spoken = |(id, words): (&String, &String)| {
        let pitch =
            [("wren", 250.0), ("moss", 112.0)].into_iter().find(|speaker| id.starts_with(speaker.0))?.1;
        let syllables: Vec<u8> = words.bytes().step_by(4).collect();
        let mut turns = 0.0;
        let voice = clip(syllables.len() as f32 * SYLLABLE_SECONDS + 0.5, |time, _| {
            let beat = time / SYLLABLE_SECONDS;
            let Some(&letter) = syllables.get(beat as usize) else { return 0.0 };
            turns = (turns + pitch * (0.9 + f32::from(letter % 5) * 0.07 - time * 0.02) / RATE) % 1.0;
            let vowel = wave(turns) + 0.6 * wave(turns * f32::from(2 + letter % 3)) * (1.0 - turns);
            vowel * wave(beat / 2.0).abs() * 0.3
        });
        let cues = syllables.iter().zip(0u16..).flat_map(|(letter, index)| {
            [(index * 12, ['a', 'o'][usize::from(letter % 2)]), (index * 12 + 8, 'm')]
        });
        Some((
            (format!("{id}.wVC"), write_vima(&voice, Header::Wav)),
            (format!("{id}.lip"), LipSync { cues: cues.collect() }.write()),
        ))
    };
    lines.lines.iter().filter_map(spoken).unzip()
}
