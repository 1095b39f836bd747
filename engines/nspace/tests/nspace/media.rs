//! The console's standard formats, against ffmpeg's and GraphicsMagick's decodes of the same files.

use std::fs;

use greenroom_core::Picture;
use greenroom_files::Game;
use greenroom_gfx::png;
use greenroom_testkit::{MemorySink, corpus, corpus_test};

/// What `extract` writes with this ending, in the order of the names.
fn extracted(path: &str, ending: &str) -> Vec<Vec<u8>> {
    let (game, kept) = (Game::open(&corpus(&format!("nspace/{path}")), &[]).unwrap(), MemorySink::default());
    assert_eq!(greenroom_nspace::tools::extract(&game, None, &kept, &()).unwrap().errors, []);
    kept.by_path().into_iter().filter(|(name, _)| name.ends_with(ending)).map(|file| file.1).collect()
}

fn expected(path: &str, ending: &str) -> Vec<u8> {
    fs::read(corpus(&format!("nspace/expected/{}{ending}", path.rsplit('/').next().unwrap()))).unwrap()
}

fn samples(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair).into()).collect()
}

fn channels(picture: &Picture) -> Vec<f64> {
    picture.pixels().iter().flat_map(|pixel| pixel[..3].iter().map(|&level| level.into())).collect()
}

fn decibels(peak: f64, ours: &[f64], theirs: &[f64]) -> f64 {
    let squares: f64 = ours.iter().zip(theirs).map(|(a, b)| (a - b) * (a - b)).sum();
    10.0 * libm::log10(peak * peak * ours.len() as f64 / squares)
}

#[corpus_test]
fn xa_sound_is_exact() {
    for name in ["sweep-18900-mono.xa", "sweep-37800-stereo.xa", "pattern-v2.str"] {
        let wav = &extracted(&format!("made-by-other-tools/{name}"), ".wav")[0];
        assert!(wav[44..] == expected(name, ".s16le"), "{name}");
    }
}

#[corpus_test]
fn vag_sound_differs_only_by_rounding() {
    for path in ["nolibgs/hello.vag", "nolibgs/poly.vag", "ps1-tests/voice_1_left.vag"] {
        let (ours, theirs) = (samples(&extracted(path, ".wav")[0][44..]), samples(&expected(path, ".s16le")));
        let worst = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        println!(
            "{path}: {} and {} samples, at most {worst} apart, {:.1} dB",
            ours.len(),
            theirs.len(),
            decibels(32768.0, &ours, &theirs)
        );
        assert!(ours.len().abs_diff(theirs.len()) <= 56 && worst <= 64.0, "{path}");
    }
}

#[corpus_test]
fn a_bank_gives_each_sample() {
    assert_eq!(extracted("pcsx-redux/test.vab", ".wav").len(), 47);
}

#[corpus_test]
fn tim_pictures_are_exact() {
    let paletted = [
        "nolibgs/TIM4.tim",
        "nolibgs/TIM8.tim",
        "psn00bsdk/ball16c.tim",
        "psn00bsdk/dbugfont.tim",
        "psn00bsdk/texture64.tim",
        "psn00bsdk/tiles_256.tim",
    ];
    for (path, mask) in paletted.map(|path| (path, 0xf8)).into_iter().chain([("nolibgs/bace.tim", 0xff)]) {
        let bits = |file: &[u8]| {
            channels(&png::decode(file).unwrap()).iter().map(|&level| level as u8 & mask).collect::<Vec<_>>()
        };
        assert!(bits(&extracted(path, ".png")[0]) == bits(&expected(path, ".png")), "{path}");
    }
}

#[corpus_test]
fn a_still_is_above_40_decibels() {
    let [ours, theirs] = [&extracted("nolibgs/bace.bs", ".png")[0], &expected("bace.bs", ".png")]
        .map(|file| channels(&png::decode(file).unwrap()));
    let ratio = decibels(255.0, &ours, &theirs);
    println!("bace.bs: {ratio:.1} dB");
    assert!(ours.len() == theirs.len() && ratio > 40.0);
}

/// A 320x240 frame of yuvj420p by JFIF's formula, with unsmoothed chroma.
fn rgb_of_planes(frame: &[u8]) -> Vec<f64> {
    let pixel = |index: usize| {
        let chroma = |plane: usize| {
            f64::from(frame[76_800 + plane * 19_200 + index / 640 * 160 + index % 320 / 2]) - 128.0
        };
        [1.402 * chroma(1), -0.344_136 * chroma(0) - 0.714_136 * chroma(1), 1.772 * chroma(0)]
            .map(|difference| (f64::from(frame[index]) + difference).clamp(0.0, 255.0))
    };
    (0..76_800).flat_map(pixel).collect()
}

#[corpus_test]
fn movies_of_both_versions_are_above_40_decibels() {
    for name in ["pattern-v2.str", "pattern-v3.str"] {
        let frames = extracted(&format!("made-by-other-tools/{name}"), ".png");
        assert_eq!(frames.len(), 13);
        for (ours, theirs) in frames.iter().zip(expected(name, ".first2.yuv").chunks(115_200)) {
            let ratio = decibels(255.0, &channels(&png::decode(ours).unwrap()), &rgb_of_planes(theirs));
            println!("{name}: {ratio:.1} dB");
            assert!(ratio > 40.0);
        }
    }
}

#[corpus_test]
fn a_disc_gives_the_same_media_as_its_loose_files() {
    let sweep = &extracted("made-by-other-tools/sweep-37800-stereo.xa", ".wav")[0];
    let frames = extracted("made-by-other-tools/pattern-v3.str", ".png");
    for image in ["xa-disc.cue", "xa-disc.chd"] {
        let files = extracted(&format!("made-by-other-tools/{image}"), "");
        assert!(files.contains(sweep) && frames.iter().all(|frame| files.contains(frame)), "{image}");
    }
}
