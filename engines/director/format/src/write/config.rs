use greenroom_core::Writer;

use super::{QuickDraw, stored_palette};
use crate::{Config, Platform, Version};

const LENGTH: u16 = 80;
const CHECKSUM_OFFSET: usize = 64;

pub fn write(config: &Config, first_member: u16, last_member: u16) -> Vec<u8> {
    let version = if config.version > Version::D4 { 0x45D } else { 0x45B };
    let mut chunk = Writer::big();
    chunk.u16(LENGTH).u16(version).rect(config.stage).u16(first_member).u16(last_member);
    // The font and size of the score's comments.
    chunk.pad_to(20).u16(3).u16(12);
    chunk.pad_to(26).u16(config.stage_colour.byte().into()).u16(config.depth.into()).pad_to(36).u16(version);
    chunk.pad_to(54).u16(config.tempo).u16(if config.platform == Platform::Windows { 2 } else { 1 });
    chunk.u16(if config.protected { 23 } else { 24 });
    chunk.pad_to(68).u16(last_member).i16(stored_palette(config.palette)).pad_to(LENGTH.into());
    let mut bytes = chunk.finish();
    let checksum = checksum(&bytes);
    bytes[CHECKSUM_OFFSET..][..4].copy_from_slice(&checksum.to_be_bytes());
    bytes
}

/// Each field in turn, plus its place in this list, is worked in.
fn checksum(config: &[u8]) -> u32 {
    use Step::*;
    enum Step {
        Add,
        Subtract,
        Multiply,
        Divide,
    }
    #[rustfmt::skip]
    let fields = [
        (0, 2, Add), (2, 2, Multiply), (4, 2, Divide), (6, 2, Multiply), (8, 2, Divide), (10, 2, Multiply),
        (12, 2, Subtract), (14, 2, Multiply), (16, 1, Subtract), (17, 1, Subtract), (18, 2, Add),
        (20, 2, Multiply), (22, 2, Add), (24, 1, Multiply), (26, 2, Add), (28, 2, Add), (30, 1, Add),
        (31, 1, Multiply), (32, 4, Add), (36, 2, Multiply), (38, 2, Add), (40, 4, Add), (44, 4, Add),
        (48, 4, Add), (52, 1, Multiply), (54, 2, Add), (56, 2, Multiply),
    ];
    let field = |offset: usize, size: usize| {
        let value = config[offset..][..size].iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
        if size == 2 { value as i16 as u32 } else { value }
    };
    let sum = fields.into_iter().zip(1..).fold(0_u32, |sum, ((offset, size, step), place)| {
        let operand = field(offset, size).wrapping_add(place);
        match step {
            Add => sum.wrapping_add(operand),
            Subtract => sum.wrapping_sub(operand),
            Multiply => sum.wrapping_mul(operand),
            Divide => sum.checked_div(operand).unwrap_or(0),
        }
    });
    sum.wrapping_mul(field(58, 2).wrapping_mul(0xE06).wrapping_add(0xFF45_0000))
        ^ u32::from_be_bytes(*b"ralf")
}

#[cfg(test)]
mod tests {
    use greenroom_core::Reader;
    use greenroom_files::Span;
    use greenroom_testkit::{corpus, corpus_test};

    use crate::Container;

    #[corpus_test]
    fn the_checksum_is_the_one_that_director_stores() {
        for path in ["director/mylk/MYLK.DXR", "director/director-tests/D4-unit/T_EVNT01.DIR"] {
            let container = Container::open(&Span::from(std::fs::read(corpus(path)).unwrap())).unwrap();
            let config = container.read(container.first(b"VWCF").unwrap()).unwrap().bytes;
            assert_eq!(Reader::big(&config[super::CHECKSUM_OFFSET..]).u32(), Ok(super::checksum(&config)));
        }
    }
}
