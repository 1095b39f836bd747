//! Each sound codec, in films and in sound files, against ffmpeg's decoding.

use greenroom_core::Random;
use greenroom_testkit::{Scratch, corpus_files, corpus_test, program_test};

use crate::{ffmpeg, find, open};

/// ffmpeg also plays what pads the last packet.
fn compare(scratch: &Scratch, name: &str, label: &str) {
    let film = open(scratch.read(name));
    let ours = film.sound(&film.tracks[0]).unwrap().samples;
    let theirs = ffmpeg(scratch, &format!("-i {name} -f s16le -"));
    let theirs: Vec<_> = theirs.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
    assert!(
        ours.len() >= 4000 && theirs.len().abs_diff(ours.len()) < 2048,
        "{label}: {}, {}",
        ours.len(),
        theirs.len()
    );
    assert_eq!(ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs), None, "{label}");
}

#[program_test("ffmpeg")]
fn what_ffmpeg_writes_equals_what_it_reads() {
    let scratch = Scratch::default();
    for (codec, channels, name) in [
        ("adpcm_ms", 1, "a.avi"),
        ("adpcm_ms", 2, "a.wav"),
        ("adpcm_ms", 2, "a.mov"),
        ("pcm_mulaw", 2, "a.mov"),
        ("pcm_mulaw", 1, "a.avi"),
        ("pcm_mulaw", 1, "a.aiff"),
        ("pcm_mulaw", 1, "a.au"),
        ("pcm_alaw", 2, "a.wav"),
    ] {
        ffmpeg(
            &scratch,
            &format!("-f lavfi -i anoisesrc=r=11025:d=0.5:seed=1 -ac {channels} -c:a {codec} {name}"),
        );
        compare(&scratch, name, &format!("{codec} in {name}"));
    }
}

/// ffmpeg cannot write MACE, but any bytes are MACE. These swell and fade, to reach every level of loudness.
#[program_test("ffmpeg")]
fn mace_of_noise_equals_ffmpegs() {
    let (scratch, mut random) = (Scratch::default(), Random::new(1));
    for (code, channels, name) in [
        (b"MAC3", 1, "a.aiff"),
        (b"MAC3", 2, "a.aiff"),
        (b"MAC6", 1, "a.aiff"),
        (b"MAC6", 2, "a.aiff"),
        (b"MAC3", 2, "a.mov"),
        (b"MAC6", 1, "a.mov"),
    ] {
        ffmpeg(&scratch, &format!("-f lavfi -i anullsrc=r=24000 -t 4 -ac {channels} -c:a pcm_mulaw {name}"));
        let mut file = scratch.read(name);
        let (codec, data) =
            (find(&file, b"ulaw"), find(&file, if name == "a.mov" { b"mdat" } else { b"SSND" }) + 12);
        file[codec..][..4].copy_from_slice(code);
        for (index, byte) in file[data..][..95_000].iter_mut().enumerate() {
            let noise = random.below(256) as u8;
            *byte = match random.below(256) as usize {
                chance if chance < (index / 16 % 512).abs_diff(256) => 0x6B ^ ((noise & 1) * 0xFF),
                chance if chance % 2 == 0 => noise,
                _ => (noise & 1) * 0xFF,
            };
        }
        scratch.write(name, file);
        compare(&scratch, name, &format!("{} of {channels} in {name}", code.escape_ascii()));
    }
}

#[corpus_test]
#[program_test("ffmpeg")]
fn real_mace_equals_ffmpegs() {
    let scratch = Scratch::default();
    for path in corpus_files("director/media/mace-nanosaur") {
        scratch.write("a.aiff", std::fs::read(&path).unwrap());
        compare(&scratch, "a.aiff", &path.to_string_lossy());
    }
}
