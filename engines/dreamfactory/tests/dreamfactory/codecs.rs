//! The picture codec and the three sound codecs.

use greenroom_core::{ByteOrder, Reader};
use greenroom_dreamfactory::format::{Codec, Depths, Slot, Step, read_sound, write_sound};
use greenroom_gfx::Surface;
use greenroom_testkit::seeded;
use proptest::prelude::*;

use crate::layouts::envelope;

/// As vgmstream decodes the same blocks.
#[test]
fn the_sound_codecs_give_the_published_samples() {
    let cases: [(_, &[&[u8]], &[i16]); 3] = [
        (Codec::Ima, &[&[0xe8, 3, 10, 0x17, 0x9a]], &[1000, 1034, 1049, 1027, 1015]),
        (Codec::Delta16, &[&[0x90, 1, 0x7f], &[2, 2]], &[8192, 8224, 8192, 64, 128]),
        (
            Codec::Delta8,
            &[&[0x40, 0x50, 0x80, 0x1f, 0xc1], &[0x30, 0xc0]],
            &[8192, 8704, 8192, 8192, 8192, -8192],
        ),
    ];
    for (codec, blocks, expected) in cases {
        let mut samples = Vec::new();
        blocks
            .iter()
            .for_each(|block| codec.decode(Reader::new(block, ByteOrder::Little), &mut samples).unwrap());
        assert_eq!(samples, expected, "{codec:?}");
    }
}

#[test]
fn a_written_sound_comes_back_within_its_codecs_step() {
    let samples: Vec<_> =
        (0..10_000).map(|index| (libm::sin(f64::from(index) / 20.0) * 9000.0) as i16).collect();
    for (codec, step) in [(Codec::Delta8, 512), (Codec::Delta16, 512), (Codec::Ima, 200)] {
        let file = envelope("a", vec![write_sound(11_025, &samples, codec)]);
        let clip = read_sound(&file, Slot(0)).unwrap();
        assert_eq!((clip.rate, clip.frames()), (11_025, samples.len()));
        assert!(
            clip.samples.iter().zip(&samples).all(|(read, written)| read.abs_diff(*written) <= step),
            "{codec:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_frame_and_its_depths_come_back_over_the_frame_before(width in 1..400usize, runs in prop::collection::vec((0..3u8, 1..500usize), 1..40)) {
        let frame = |shift| {
            let mut pixels = runs.iter().flat_map(|&(index, length)| [index].repeat(length)).cycle().skip(shift);
            let pixels = Surface::from_fn(width, 9, |_, _| pixels.next().unwrap());
            Step { depths: Some(Depths { levels: pixels.clone(), distances: vec![1, 2, 3] }), pixels, table: [7; 256] }
        };
        let (first, second) = (frame(0), frame(3));
        prop_assert_eq!(&Step::decode(&first.write(None).unwrap().into(), None, None).unwrap(), &first);
        prop_assert_eq!(Step::decode(&second.write(Some(&first)).unwrap().into(), Some(&first), None).unwrap(), second);
    }
}
