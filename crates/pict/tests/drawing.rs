//! Pictures laid out by hand from Inside Macintosh's table of opcodes.

use greenroom_core::{ErrorKind, Reader, Rgb};

/// A picture of version 2 and 8x6 pixels, whose frame starts at 10, 20.
fn picture(words: &[u16]) -> Vec<u8> {
    let head = [0, 20, 10, 26, 18, 0x11, 0x2FF];
    head.iter().chain(words).chain(&[0xFF]).flat_map(|word| word.to_be_bytes()).collect()
}

fn rows(bytes: &[u8]) -> String {
    let pixels = greenroom_pict::read(Reader::big(bytes)).unwrap().pixels;
    let letter = |&colour: &Rgb| match colour {
        Rgb::WHITE => '.',
        Rgb::BLACK => '#',
        _ => 'o',
    };
    (0..pixels.height())
        .map(|y| pixels.row(y).iter().map(letter).collect::<String>())
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn shapes_cover_what_quickdraw_says() {
    for (words, expected) in [
        // A frame lies inside its rectangle.
        (&[0x30, 21, 11, 25, 16][..], "........ .#####.. .#...#.. .#...#.. .#####.. ........"),
        (&[0x51, 20, 10, 26, 16], ".####... ######.. ######.. ######.. ######.. .####..."),
        (&[0x61, 20, 10, 26, 16, 0, 90], "...##... ...###.. ...###.. ........ ........ ........"),
        // A pen hangs below and to the right of its line, and covers both ends.
        (&[7, 2, 2, 0x20, 20, 10, 23, 13], "##...... ###..... .###.... ..###... ...##... ........"),
        (&[0x22, 21, 11, 0x0300, 0x23, 0x0002], "........ .####... ....#... ....#... ........ ........"),
        // An L as a region, and then the same rectangle inverted.
        (
            &[0x81, 36, 20, 10, 23, 13, 20, 10, 11, 0x7FFF, 22, 11, 13, 0x7FFF, 23, 10, 13, 0x7FFF, 0x7FFF],
            "#....... #....... ###..... ........ ........ ........",
        ),
        (
            &[0x31, 20, 10, 22, 12, 0x33, 21, 11, 23, 13],
            "##...... #.#..... .##..... ........ ........ ........",
        ),
        (
            &[0x71, 26, 0, 0, 0, 0, 21, 11, 21, 14, 23, 14, 23, 11],
            "........ .###.... .###.... ........ ........ ........",
        ),
        // A pattern keeps to the coordinates, and a clip to its place.
        (
            &[1, 10, 20, 10, 22, 14, 0xA, 0xAA55, 0xAA55, 0xAA55, 0xAA55, 0x34, 20, 10, 26, 18],
            "#.#..... .#.#.... ........ ........ ........ ........",
        ),
        (
            &[0xC, 2, 1, 0x1A, 0xFFFF, 0, 0, 0x31, 21, 12, 22, 14],
            "oo...... ........ ........ ........ ........ ........",
        ),
        // Two bits by two, stretched to four by four.
        (
            &[0x90, 2, 0, 0, 2, 2, 0, 0, 2, 2, 20, 10, 24, 14, 0, 0x8000, 0x4000],
            "##...... ##...... ..##.... ..##.... ........ ........",
        ),
    ] {
        assert_eq!(rows(&picture(words)), expected, "{words:x?}");
    }
}

#[test]
fn version_1_has_opcodes_of_one_byte() {
    assert_eq!(rows(b"\0\0\0\0\0\0\0\x02\0\x03\x11\x01\x04\x01\x31\0\0\0\x01\0\x01\0\x03\xff"), ".## ...");
}

#[test]
fn arithmetic_modes_mix_colours() {
    let (under, over, operand) =
        ([0x1A, 0x8000, 0x4000, 0xF000], [0x1A, 0x9000, 0x1000, 0x2000], [0x1F, 0xC000, 0xC000, 0xC000]);
    for (mode, expected) in [(33, 0xC050C0), (34, 0x105010), (37, 0x9040F0), (38, 0xF030D0), (39, 0x801020)] {
        let words = [&under[..], &[0x31, 20, 10, 26, 18], &over, &operand, &[8, mode, 0x39]].concat();
        let pixels = greenroom_pict::read(Reader::big(&picture(&words))).unwrap().pixels;
        assert_eq!(pixels.row(0)[0], Rgb::hex(expected), "{mode}");
    }
}

#[test]
fn text_stands_on_its_baseline() {
    let drawn = rows(&picture(&[3, 21, 0xD, 6, 0x28, 25, 11, 0x0148]));
    assert!(drawn[..44].contains('#') && drawn.ends_with("........"), "{drawn}");
}

#[test]
fn damage_gives_errors_and_no_panic() {
    let whole = picture(&[
        7, 2, 3, 0x60, 20, 10, 26, 16, 0, 90, 0x80, 28, 20, 10, 23, 13, 20, 10, 11, 0x7FFF, 23, 10, 11,
        0x7FFF, 0x7FFF, 0x70, 18, 0, 0, 0, 0, 21, 11, 22, 17, 0x79, 0xB, 3, 3, 0x40, 20, 10, 26, 16, 0x90, 2,
        0, 0, 2, 2, 0, 0, 2, 2, 20, 10, 24, 14, 0, 0x8000, 0x4000,
    ]);
    for (place, flip) in (10..whole.len()).flat_map(|place| [(place, 0x80), (place, 0x7F)]) {
        let mut bytes = whole.clone();
        bytes[place] ^= flip;
        drop(greenroom_pict::read(Reader::big(&bytes)));
    }
    let cut = greenroom_pict::read(Reader::big(&whole[..40])).unwrap_err();
    assert_eq!(cut.kind(), ErrorKind::Damaged);
}
