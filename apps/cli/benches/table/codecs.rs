//! Each film and sound codec beside ffmpeg on one thread. Both give finished pictures and samples.

use std::fs;
use std::hint::black_box;
use std::process::Command;

use greenroom_files::{File, Span};
use greenroom_testkit::{Scratch, avi, corpus};
use greenroom_video::{Decoder, Film, TrackKind};

use crate::Result;
use crate::measure::{Seconds, best_run, least_cpu, timed};
use crate::table::{Row, Target};

enum Source {
    /// ffmpeg's arguments, from a test picture or a sound.
    Made(&'static str),
    Real(&'static str),
    Written(fn() -> Vec<u8>),
}
use Source::{Made, Real, Written};

/// With the number of times that each is decoded.
const PICTURES: [(&str, Source, u32); 11] = [
    ("Animation", Made("-c:v qtrle -f mov"), 20),
    ("Apple Video", Made("-c:v rpza -f mov"), 20),
    ("Graphics", Made("-c:v smc -f mov"), 20),
    ("Microsoft RLE", Written(microsoft_rle), 20),
    ("Video 1", Made("-c:v msvideo1 -f avi"), 20),
    ("JPEG", Made("-c:v mjpeg -f mov"), 10),
    ("PNG", Made("-c:v png -f mov"), 5),
    ("Raw pictures", Made("-c:v rawvideo -pix_fmt rgb555be -f mov"), 20),
    ("Cinepak", Real("spacejam-films/jordan.mov"), 20),
    ("Indeo 3", Real("indeo3/homer.avi"), 20),
    ("Sorenson 1", Real("sorenson/LOOP4.MOV"), 5),
];
const SOUNDS: [(&str, Source, u32); 5] = [
    ("MACE 3", Written(|| mace(*b"MAC3", 2)), 10),
    ("MACE 6", Written(|| mace(*b"MAC6", 1)), 10),
    ("MS ADPCM", Made("-c:a adpcm_ms -f wav"), 10),
    ("IMA ADPCM", Made("-c:a adpcm_ima_wav -f wav"), 10),
    ("mu-law", Made("-c:a pcm_mulaw -f wav"), 40),
];

/// Lines of runs and of copied pixels in turn. ffmpeg cannot write it.
fn microsoft_rle() -> Vec<u8> {
    let line = |y: u8| (0..16).flat_map(move |x| [12, x + y / 2, 0, 8, 1, 2, 3, y, 5, 6, x, 8]).chain([0, 0]);
    let frame = Vec::from_iter((0..240).flat_map(line).chain([0, 1]));
    avi(b"\x01\0\0\0", 8, [320, 240], &[(b"00dc", frame.as_slice()); 50])
}

/// A minute of a real song's bytes, as either kind. ffmpeg cannot write it.
fn mace(code: [u8; 4], packet: usize) -> Vec<u8> {
    let (song, packets) = (fs::read(corpus("director/media/mace-nanosaur/Song_Pangea.aiff")), 220_500);
    let data = Vec::from_iter(song.expect("the corpus").into_iter().cycle().take(packets * packet));
    let chunk = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_be_bytes(), body].concat();
    let rate = b"\0\x08\x40\x0d\xac\x44\0\0\0\0\0\0";
    let common = [&[0, 1], &(packets as u32).to_be_bytes()[..], rate, &code, &[0, 0]].concat();
    let (version, samples) = (chunk(b"FVER", b"\xa2\x80\x51\x40"), [&[0; 8], &data[..]].concat());
    chunk(b"FORM", &[b"AIFC".to_vec(), version, chunk(b"COMM", &common), chunk(b"SSND", &samples)].concat())
}

fn ffmpeg(scratch: &Scratch, arguments: &str) -> Command {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args("-v error -nostdin -filter_threads 1".split(' ')).args(arguments.split(' '));
    ffmpeg.current_dir(scratch.path());
    ffmpeg
}

fn decode(bytes: &Span, kind: TrackKind) -> greenroom_core::Result<()> {
    let film = Film::open(&File::new("film", bytes.clone()))?;
    let mut decoder = Decoder::default();
    for track in film.tracks.iter().filter(|track| track.kind == kind) {
        match kind {
            TrackKind::Video => (0..track.frame_count())
                .try_for_each(|frame| decoder.picture(&film, track, frame).map(|it| _ = black_box(it)))?,
            _ => _ = black_box(film.sound(track)?),
        }
    }
    Ok(())
}

fn row((name, source, times): (&str, Source, u32), kind: TrackKind) -> Result<Row> {
    let scratch = Scratch::default();
    let (input, output) = match kind {
        TrackKind::Video => ("testsrc2=s=320x240:r=10:d=5", "-an -vsync passthrough -pix_fmt rgb24"),
        _ => ("anoisesrc=r=22050:d=60:c=pink:s=1", "-c:a pcm_s16le"),
    };
    match source {
        Made(how) => _ = timed(&ffmpeg(&scratch, &format!("-f lavfi -i {input} {how} film")), &[0])?,
        Real(path) => _ = scratch.write("film", fs::read(corpus(&format!("director/media/{path}")))?),
        Written(write) => _ = scratch.write("film", write()),
    }
    let bytes = Span::from(scratch.read("film"));
    decode(&bytes, kind)?;
    let ours = least_cpu(3, || (0..times).for_each(|_| _ = decode(&bytes, kind)));
    let looped = |again: u32| {
        best_run(&ffmpeg(&scratch, &format!("-threads 1 -stream_loop {again} -i film {output} -f null -")))
    };
    let theirs = Seconds(looped(times)?.cpu.0 - looped(0)?.cpu.0);
    Ok(Row::new(
        format!("Codec: {name}"),
        ours.each(times),
        ("ffmpeg", theirs.each(times)),
        Target::AtLeast(0.5),
    ))
}

pub fn beside_ffmpeg() -> Result<Vec<Row>> {
    let pictures = PICTURES.into_iter().map(|codec| row(codec, TrackKind::Video));
    pictures.chain(SOUNDS.into_iter().map(|codec| row(codec, TrackKind::Sound))).collect()
}
