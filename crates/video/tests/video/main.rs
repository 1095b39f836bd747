//! Films that ffmpeg makes, against what ffmpeg decodes from them.

mod codecs;
mod sounds;

use std::process::Command;

use greenroom_files::{File, Resource, ResourceFork};
use greenroom_testkit::{Scratch, program_test};
use greenroom_video::{Decoder, Film, Time, TrackKind};

const SOURCES: &str = "-f lavfi -i testsrc=s=64x48:r=10:d=1.2 -f lavfi -i sine=r=22050:d=1.2";

fn ffmpeg(scratch: &Scratch, arguments: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-y"]).args(arguments.split_whitespace()).current_dir(scratch.path());
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn made(scratch: &Scratch, options: &str, name: &str) -> Vec<u8> {
    ffmpeg(scratch, &format!("{SOURCES} {options} {name}"));
    scratch.read(name)
}

fn open(bytes: Vec<u8>) -> Film {
    Film::open(&File::new("film", bytes)).unwrap()
}

fn pictures(film: &Film, order: impl Iterator<Item = i64>) -> Vec<Vec<u8>> {
    let (track, mut decoder) = (&film.tracks[0], Decoder::default());
    let picture = |tenths| {
        let picture = decoder.picture(film, track, track.frame_at(Time::of(tenths, 10)).unwrap()).unwrap();
        picture.pixels().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect()
    };
    let pictures = order.map(picture).collect();
    assert_eq!(decoder.take_damage(), None);
    pictures
}

fn find(bytes: &[u8], tag: &[u8]) -> usize {
    bytes.windows(4).rposition(|window| window == tag).unwrap()
}

#[program_test("ffmpeg")]
fn pictures_and_sound_equal_ffmpegs() {
    let scratch = Scratch::default();
    for (options, name) in [
        ("-c:a pcm_s16be -ac 2", "a.mov"),
        ("-c:a pcm_u8 -pix_fmt gray -movflags faststart", "b.mov"),
        ("-c:a adpcm_ima_qt -ac 2 -min_strips 3", "c.mov"),
        ("-c:a pcm_s16le -min_strips 2", "d.avi"),
        ("-c:a adpcm_ima_wav", "e.avi"),
    ] {
        let film = open(made(&scratch, &format!("-c:v cinepak -g 5 {options}"), name));
        assert_eq!((film.size(), film.tracks[0].end()), ([64, 48], Time::of(12, 10)), "{name}");
        let theirs = ffmpeg(&scratch, &format!("-i {name} -vsync 0 -f rawvideo -pix_fmt rgb24 -"));
        assert!(pictures(&film, 0..12).concat() == theirs, "{name}");
        let backwards = pictures(&film, (0..12).rev());
        assert!(backwards.into_iter().rev().flatten().eq(theirs), "{name}");

        let theirs = ffmpeg(&scratch, &format!("-i {name} -f s16le -"));
        let theirs: Vec<_> = theirs.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let ours = film.sound(&film.tracks[1]).unwrap();
        assert_eq!(ours.rate, 22_050);
        assert!(ours.frames() >= 26_460, "{name}: {}", ours.frames());
        let worst =
            ours.samples.iter().zip(theirs).map(|(ours, theirs)| ours.abs_diff(theirs)).max().unwrap();
        // For WAV's IMA, ffmpeg multiplies where the standard adds up shifted steps.
        assert!(worst <= if name == "e.avi" { 256 } else { 0 }, "{name}: {worst}");
    }
}

#[program_test("ffmpeg")]
fn another_codec_keeps_its_duration_and_is_named() {
    let scratch = Scratch::default();
    for (codec, name, letters) in [("mpeg4", "a.mov", "mp4v"), ("mpeg4", "b.avi", "FMP4")] {
        let film = open(made(&scratch, &format!("-c:v {codec} -c:a ac3 -ar 32000"), name));
        assert_eq!(film.tracks[0].end().count(60), 72);
        assert_eq!((film.tracks[0].codec.as_str(), film.tracks[1].kind), (letters, TrackKind::Sound));
        assert!(film.tracks.iter().all(|track| !track.is_decodable()));
    }
}

#[program_test("ffmpeg")]
fn the_index_may_be_a_resource_compressed_or_absent() {
    let scratch = Scratch::default();
    let (mov, avi) =
        (made(&scratch, "-c:v cinepak -g 5 -an", "a.mov"), made(&scratch, "-c:v cinepak -g 5 -an", "a.avi"));
    let expected = pictures(&open(mov.clone()), 0..12);
    let (data, movie) = mov.split_at(find(&mov, b"moov") - 4);

    let resources = vec![Resource { kind: *b"moov", id: 128, name: None, data: movie.to_vec().into() }];
    let mut forked = File::new("film", data.to_vec());
    assert!(Film::open(&forked).is_err());
    forked.resource_fork = Some(ResourceFork { resources }.write().unwrap().into());

    let atom = |tag: &[u8], body: &[u8]| [&(body.len() as u32 + 8).to_be_bytes(), tag, body].concat();
    let stream =
        [&(movie.len() as u32).to_be_bytes(), &miniz_oxide::deflate::compress_to_vec_zlib(movie, 6)[..]];
    let packed = atom(b"cmov", &[atom(b"dcom", b"zlib"), atom(b"cmvd", &stream.concat())].concat());
    let compressed = open([data, &atom(b"moov", &packed)].concat());

    for film in [Film::open(&forked).unwrap(), compressed, open(avi[..find(&avi, b"idx1")].into())] {
        assert!(pictures(&film, (0..12).rev()).iter().rev().eq(&expected));
    }
    let track = &open(mov).tracks[0];
    let neighbour =
        |is_later, keys_only| track.neighbour(Time::of(7, 10), is_later, keys_only).unwrap().count(10);
    assert_eq!(
        [neighbour(false, false), neighbour(true, false), neighbour(false, true), neighbour(true, true)],
        [6, 8, 5, 10]
    );
}

#[program_test("ffmpeg")]
fn a_damaged_film_gives_errors_and_no_panic() {
    let scratch = Scratch::default();
    for name in ["a.mov", "a.avi"] {
        let (whole, mut refused) =
            (made(&scratch, "-t 0.3 -s 16x16 -c:v cinepak -c:a pcm_u8 -ar 800", name), 0);
        for place in 0..whole.len() {
            let mut bytes = whole.clone();
            bytes[place] ^= [0xff, 0x80, 0x01][place % 3];
            let Ok(film) = Film::open(&File::new(name, bytes)) else {
                refused += 1;
                continue;
            };
            for track in &film.tracks {
                let frame = track.frame_at(film.duration).unwrap_or(0);
                let _ = (Decoder::default().picture(&film, track, frame), film.sound(track));
                track.neighbour(film.duration, false, true);
            }
        }
        assert!(refused > 0);
    }
}
