//! A small cast of every kind of picture, and scenes made of it.

use std::sync::Arc;

use greenroom_core::Writer;
use greenroom_director::assets::{AssetId, Assets, Image};
use greenroom_director::format::*;
use greenroom_director::scene::{Field, Look, Resources};
use greenroom_files::{File, Tree};
use greenroom_gfx::Rect;

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// A `RIFX` file laid out by hand. The chunks' ids count from 0.
fn container(chunks: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let (count, mut file) = (chunks.len() as u32, Writer::big());
    file.bytes(b"RIFX").u32(0).bytes(b"MV93imap").u32(8).u32(1).u32(28);
    file.bytes(b"mmap").u32(24 + 20 * count).u16(24).u16(20).u32(count).u32(count).zeros(12);
    let mut offset = file.position() as u32 + 20 * count;
    for (tag, bytes) in chunks {
        file.bytes(*tag).u32(bytes.len() as u32).u32(offset).zeros(8);
        offset += 8 + bytes.len() as u32;
    }
    for (tag, bytes) in chunks {
        file.bytes(*tag).u32(bytes.len() as u32).bytes(bytes);
    }
    file.finish()
}

/// Members 1 to 3 are a ring of 32x32, white inside and out: in 8 bits, in 1 bit and in 32 bits.
pub fn assets() -> Resources {
    let on_ring = |x: u8, y: u8| {
        (50..200).contains(&(u32::from(x.abs_diff(16)).pow(2) + u32::from(y.abs_diff(16)).pow(2)))
    };
    let ring: Vec<u8> =
        (0..32).flat_map(|y| (0..32).map(move |x| if on_ring(x, y) { 1 + (x + y) * 4 } else { 0 })).collect();
    let bits = ring
        .chunks(8)
        .map(|eight| eight.iter().fold(0, |byte, &level| byte << 1 | u8::from(level != 0)))
        .collect();
    let colours = ring.iter().flat_map(|&level| [0, !level, !(level / 2), 255]).collect();
    let record =
        |depth| words(&[28, 0, 0, 0x100, 4 * depth, 0, 0, 32, 32, 0, 0, 0, 0, 16, 16 + depth / 4, depth, 0]);
    let mut config = Writer::big();
    config.bytes(&words(&[80, 0x45D, 0, 0, 480, 640, 1, 3])).pad_to(36).u16(0x45D).pad_to(80);
    let mut keys = Writer::big();
    keys.u16(12).u16(12).u32(3).u32(3);
    for owner in 3..6 {
        keys.u32(owner + 3).u32(owner).bytes(b"BITD");
    }
    let movie = container(&[
        (b"KEY*", keys.finish()),
        (b"VWCF", config.finish()),
        (b"CAS*", words(&[0, 3, 0, 4, 0, 5])),
        (b"CASt", record(8)),
        (b"CASt", record(1)),
        (b"CASt", record(32)),
        (b"BITD", ring),
        (b"BITD", bits),
        (b"BITD", colours),
    ]);
    Resources::new(Assets::new(&Tree::default(), [File::new("ART.DIR", movie)]))
}

pub fn bitmap(number: u16) -> Look {
    let id = |number| Image::Asset(AssetId { file: "ART.DIR".into(), member: MemberRef::new(number) });
    Look::Bitmap { image: id(number), mask: Some(id(2)), alpha_threshold: None }
}

pub fn field(text: &str, width: i32, style: TextStyle) -> Field {
    let info =
        FieldInfo { border: 1, margin: 4, box_shadow: 2, ..FieldInfo::plain(Rect::new(0, 0, width, 64)) };
    Field {
        text: Arc::new(StyledText::plain(text, style)),
        platform: Platform::Mac,
        info,
        selection: None,
        smooth_from: None,
        typesetting: Default::default(),
    }
}
