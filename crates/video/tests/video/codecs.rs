//! Each picture codec, on real films and on what ffmpeg writes, against ffmpeg's decoding.

use greenroom_files::File;
use greenroom_testkit::{Scratch, avi, corpus, corpus_test, program_test};
use greenroom_video::{Decoder, Film};

use crate::{ffmpeg, open};

/// How far a channel may be from ffmpeg's.
const EXACT: u8 = 0;
/// The planes are equal, and only the rounding of the conversion to RGB is open.
const FROM_PLANES: u8 = 1;
/// JPEG allows each of Y, Cb and Cr to be out by one in either decoder. Blue is Y and 1.77 times Cb.
const JPEG: u8 = 6;
/// Where chroma is stretched, JPEG does not say how. Only brightness is compared, where no channel is at an end.
const JPEG_BRIGHTNESS: u8 = 3;

fn brightnesses(ours: &[u8], theirs: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let of = |&[r, g, b]: &[u8; 3]| {
        let level = (299 * u32::from(r) + 587 * u32::from(g) + 114 * u32::from(b) + 500) / 1000;
        [r, g, b].iter().all(|it| (1..255).contains(it)).then_some(level as u8)
    };
    assert_eq!(ours.len(), theirs.len());
    ours.as_chunks()
        .0
        .iter()
        .zip(theirs.as_chunks().0)
        .filter_map(|(ours, theirs)| of(ours).zip(of(theirs)))
        .unzip()
}

fn worst(ours: &[u8], theirs: &[u8]) -> u8 {
    assert_eq!(ours.len(), theirs.len());
    ours.iter().zip(theirs).map(|(ours, theirs)| ours.abs_diff(*theirs)).max().unwrap()
}

/// Of the film `name` in `scratch`. Also seeks backwards.
fn compare(scratch: &Scratch, name: &str, bound: u8, label: &str) {
    let film = open(scratch.read(name));
    let (track, mut decoder, mut frames, mut planes) =
        (&film.tracks[0], Decoder::default(), Vec::new(), Vec::new());
    let [width, height] = track.size.map(usize::from);
    let bytes = |decoder: &mut Decoder, frame| -> Vec<u8> {
        decoder
            .picture(&film, track, frame)
            .unwrap()
            .pixels()
            .iter()
            .flat_map(|it| [it.r, it.g, it.b])
            .collect()
    };
    for frame in 0..track.frame_count() {
        frames.push(bytes(&mut decoder, frame));
        for (plane, scale) in decoder.planes().into_iter().flatten().zip([1, 4, 4]) {
            (0..height.div_ceil(scale)).for_each(|y| planes.extend(&plane.row(y)[..width.div_ceil(scale)]));
        }
    }
    for frame in [frames.len() / 2, frames.len() / 4] {
        assert!(bytes(&mut decoder, frame) == frames[frame], "{label}");
    }
    assert_eq!(decoder.take_damage(), None, "{label}");
    let unedited = if name.ends_with("avi") { "" } else { "-ignore_editlist 1" };
    let theirs =
        |options| ffmpeg(scratch, &format!("{unedited} -i {name} -map 0:v -vsync 0 {options} -f rawvideo -"));
    if bound == FROM_PLANES {
        assert_eq!(worst(&planes, &theirs("")), 0, "{label}");
    }
    // ffmpeg stretches chroma that does not divide evenly.
    if bound != FROM_PLANES || (width | height) % 4 == 0 {
        let rgb = theirs("-sws_flags neighbor+accurate_rnd+full_chroma_int -pix_fmt rgb24");
        let (ours, rgb) = if bound == JPEG_BRIGHTNESS {
            brightnesses(&frames.concat(), &rgb)
        } else {
            (frames.concat(), rgb)
        };
        let worst = worst(&ours, &rgb);
        assert!(worst <= bound, "{label}: {worst}");
    }
}

#[corpus_test]
#[program_test("ffmpeg")]
fn real_films_equal_ffmpegs() {
    let scratch = Scratch::default();
    for (path, bound) in [
        ("indeo3/homer.avi", FROM_PLANES),
        ("msrle/sample.avi", EXACT),
        ("qt-animation/animation.mov", EXACT),
        ("qt-animation/png.mov", EXACT),
        ("sorenson/LOOP4.MOV", FROM_PLANES),
        ("sorenson/LOOP6.MOV", FROM_PLANES),
        ("sorenson/LOOP8.MOV", FROM_PLANES),
        ("spacejam-films/gym.mov", EXACT),
        ("spacejam-films/jordan.mov", EXACT),
        ("qt-qdm2/ibed-noclock.mov", JPEG_BRIGHTNESS),
    ] {
        let name = format!("film{}", &path[path.len() - 4..]);
        let mut film = std::fs::read(corpus(&format!("director/media/{path}"))).unwrap();
        // This one's line ends were once converted, so it is sound only up to the first line feed in a frame.
        if path.starts_with("msrle") {
            let sound = 4104 + film[4104..].iter().position(|&byte| byte == b'\n').unwrap();
            film[sound..].fill(0);
        }
        // Before version 6, ffmpeg confuses two of Sorenson's means, which speckles real films. We follow it only
        // in films that say that it made them.
        if path.starts_with("sorenson") && ffmpeg(&scratch, "-version").starts_with(b"ffmpeg version 5") {
            let packed = &film[crate::find(&film, b"cmvd") + 8..];
            let mut movie = miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap();
            let vendor = crate::find(&movie, b"SVQ1") + 16;
            movie[vendor..][..4].copy_from_slice(b"FFMP");
            film[4..8].copy_from_slice(b"free");
            film.extend(movie);
        }
        scratch.write(&name, film);
        compare(&scratch, &name, bound, path);
    }
}

/// Each is a codec with its pixel format, a size, a container and a bound.
const MADE: &[(&str, &str, &str, u8)] = &[
    ("qtrle -pix_fmt rgb24", "61x37", "mov", EXACT),
    ("qtrle -pix_fmt rgb555be", "61x37", "mov", EXACT),
    ("qtrle -pix_fmt argb", "61x37", "mov", EXACT),
    ("qtrle -pix_fmt gray", "60x37", "mov", EXACT),
    ("rpza", "64x48", "mov", EXACT),
    ("rpza", "61x37", "mov", EXACT),
    ("smc", "64x48", "mov", EXACT),
    ("smc", "60x36", "mov", EXACT),
    ("msvideo1", "60x36", "avi", EXACT),
    ("svq1", "64x48", "mov", FROM_PLANES),
    ("svq1 -q:v 2", "172x100", "mov", FROM_PLANES),
    ("svq1", "61x37", "mov", FROM_PLANES),
    ("png -pix_fmt rgb24", "61x37", "mov", EXACT),
    ("png -pix_fmt pal8", "61x37", "avi", EXACT),
    ("mjpeg -pix_fmt yuvj444p", "61x37", "mov", JPEG),
    ("mjpeg -pix_fmt yuvj420p", "62x38", "avi", JPEG_BRIGHTNESS),
    ("mjpeg -pix_fmt yuvj422p -q:v 2 -huffman default -slices 3", "62x54", "mov", JPEG_BRIGHTNESS),
    ("rawvideo -pix_fmt rgb24", "61x37", "mov", EXACT),
    ("rawvideo -pix_fmt argb", "61x37", "mov", EXACT),
    ("rawvideo -pix_fmt rgb555be", "61x37", "mov", EXACT),
    ("rawvideo -pix_fmt monow", "61x37", "mov", EXACT),
    ("rawvideo -pix_fmt pal8", "61x37", "mov", EXACT),
    ("rawvideo -pix_fmt bgr24", "61x37", "avi", EXACT),
    ("rawvideo -pix_fmt pal8", "61x37", "avi", EXACT),
];

fn make(scratch: &Scratch, (codec, size, container, _): (&str, &str, &str, u8), frames: usize) -> String {
    let name = format!("film.{container}");
    ffmpeg(
        scratch,
        &format!("-f lavfi -i testsrc2=s=160x120:r=10 -frames:v {frames} -s {size} -g 5 -c:v {codec} {name}"),
    );
    name
}

#[program_test("ffmpeg")]
fn what_ffmpeg_writes_equals_what_it_reads() {
    let scratch = Scratch::default();
    for &case in MADE {
        compare(&scratch, &make(&scratch, case, 8), case.3, &format!("{case:?}"));
    }
}

#[program_test("ffmpeg")]
fn damaged_frames_give_errors_and_no_panic() {
    let scratch = Scratch::default();
    for index in [0, 3, 4, 6, 8, 9, 15] {
        let whole = scratch.read(&make(&scratch, (MADE[index].0, "24x20", MADE[index].2, EXACT), 3));
        for place in 0..whole.len() {
            let mut bytes = whole.clone();
            bytes[place] ^= [0xff, 0x80, 0x01, 0x20][place % 4];
            let film = Film::open(&File::new("film", bytes)).ok().filter(|film| !film.tracks.is_empty());
            if let Some(film) = film.filter(|film| film.tracks[0].size.iter().all(|&side| side < 256)) {
                drop(Decoder::default().picture(&film, &film.tracks[0], 2));
            }
        }
    }
}

#[program_test("ffmpeg")]
fn paletted_avi_films_equal_ffmpegs() {
    let scratch = Scratch::default();
    let new_colours: (&[u8; 4], &[u8]) = (b"00pc", b"\x01\x02\0\0\xff\x80\x00\0\x01\x02\x03\0");
    let full = b"\x08\x12\0\0\x03\x02\0\x05\x01\x23\x45\x67\x09\0\0\0\x08\x03\0\0\x08\x21\0\x01";
    let nibbles = b"\x08\x12\0\0\x03\x02\0\x05\x01\x23\x40\0\0\0\x08\x03\0\0\x08\x21\0\x01";
    let jump = b"\0\x02\x02\x01\x03\x01\0\x01";
    let blocks = b"\x5a\x3c\x01\x02\x96\xa5\x01\x02\x03\x04\x05\x06\x07\x08\0\0";
    for (code, depth, first, second) in [
        (b"\x01\0\0\0", 8, full.as_slice(), jump.as_slice()),
        (b"\x02\0\0\0", 4, nibbles, jump),
        (b"CRAM", 8, blocks, b"\x01\x84\x02\x80\0\0"),
    ] {
        scratch.write(
            "film.avi",
            avi(code, depth, [8, 4], &[(b"00dc", first), (b"00dc", second), new_colours, (b"00dc", second)]),
        );
        compare(&scratch, "film.avi", EXACT, &format!("{code:?}"));
    }
}

#[program_test("ffmpeg")]
fn animation_of_few_bits_equals_ffmpegs() {
    let scratch = Scratch::default();
    // Two lines, each a run, a skip and a copy. At one bit the codes are of another kind.
    let lines = b"\x01\xfe\x1b\xe4\x5a\x0f\0\x02\x01\x12\x34\x56\x78\xff\x02\xff".as_slice();
    let bits = b"\x80\xfe\xa5\x0f\x01\x01\x12\x34\x81\x01\xf0\x33\0\0".as_slice();
    for (depth, body) in [(1, bits), (33, bits), (2, lines), (34, lines), (4, lines), (36, lines), (8, lines)]
    {
        ffmpeg(&scratch, "-f lavfi -i testsrc=s=64x2:r=10 -frames:v 2 -c:v rawvideo -pix_fmt rgb24 film.mov");
        let mut film = scratch.read("film.mov");
        let (description, data) = (crate::find(&film, b"raw "), crate::find(&film, b"mdat") + 4);
        film[description..][..4].copy_from_slice(b"rle ");
        film[description + 79] = depth;
        for frame in film[data..][..2 * 384].chunks_mut(384) {
            frame.fill(0);
            frame[2..4].copy_from_slice(&384u16.to_be_bytes());
            frame[6..][..body.len()].copy_from_slice(body);
        }
        scratch.write("film.mov", film);
        compare(&scratch, "film.mov", EXACT, &format!("depth {depth}"));
    }
}
