//! Bells and clicks.

use greenroom_audio::Clip;

const RATE: u32 = 22_050;
/// A pentatonic scale on D, in hertz.
pub const SCALE: [f32; 7] = [587.3, 659.3, 740.0, 880.0, 987.8, 1174.7, 1318.5];

#[derive(Clone, Copy)]
struct Bell {
    start: f32,
    pitch: f32,
    /// The seconds that it takes to fade.
    ring: f32,
    loudness: f32,
}

/// A bell that rings past the end goes on at the beginning, so that a loop has no seam.
fn ring(seconds: f32, bells: impl IntoIterator<Item = Bell>) -> Clip {
    let frames = |seconds: f32| (seconds * RATE as f32) as usize;
    let mut mix = vec![0.0; frames(seconds)];
    for bell in bells {
        for frame in 0..frames(bell.ring) {
            let time = frame as f32 / RATE as f32;
            let (left, phase) = (1.0 - time / bell.ring, time * bell.pitch * std::f32::consts::TAU);
            let tone = libm::sinf(phase) + libm::sinf(phase * 3.01) * 0.3 * left * left;
            mix[(frames(bell.start) + frame) % frames(seconds)] +=
                tone * left * left * left * (time * 400.0).min(1.0) * bell.loudness;
        }
    }
    Clip::mono(RATE, mix.into_iter().map(|level: f32| (level * 32_767.0) as i16).collect())
}

fn run(pitches: &[f32], gap: f32, fade: f32, loudness: f32) -> Clip {
    let bell = |(index, &pitch)| Bell { start: index as f32 * gap, pitch, ring: fade, loudness };
    ring((pitches.len() - 1) as f32 * gap + fade, pitches.iter().enumerate().map(bell))
}

pub fn chime(pitch: f32) -> Clip {
    run(&[pitch, pitch * 2.0], 0.05, 0.7, 0.2)
}

pub fn click() -> Clip {
    run(&[1900.0, 1250.0], 0.035, 0.04, 0.3)
}

pub fn shutter() -> Clip {
    run(&[190.0, 230.0, 170.0, 110.0], 0.04, 0.1, 0.35)
}

pub fn sigh() -> Clip {
    run(&[370.0, 329.6, 246.9], 0.16, 0.5, 0.25)
}

pub fn fanfare() -> Clip {
    run(&[SCALE[0], SCALE[2], SCALE[3], SCALE[5], SCALE[3], SCALE[6], SCALE[5]], 0.09, 0.9, 0.14)
}

/// A music box, for looping.
pub fn lullaby() -> Clip {
    const TUNE: [usize; 16] = [0, 2, 3, 2, 4, 3, 2, 1, 0, 2, 3, 5, 4, 3, 1, 2];
    let bell = |beat: usize, pitch, ring| Bell { start: beat as f32 * 0.6, pitch, ring, loudness: 0.09 };
    let tune = TUNE.iter().enumerate().map(|(beat, &step)| bell(beat, SCALE[step] / 2.0, 1.5));
    let bass =
        [146.8, 123.5, 98.0, 110.0].into_iter().enumerate().map(|(bar, pitch)| bell(bar * 4, pitch, 3.0));
    ring(9.6, tune.chain(bass))
}
