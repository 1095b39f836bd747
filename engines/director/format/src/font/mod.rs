//! Embedded fonts: Bitstream's Portable Font Resource, in the dialect `PFR1`.

mod outline;

use std::collections::BTreeMap;

use greenroom_core::{Error, Reader, Result, limits};
use greenroom_gfx::path::Path;

#[derive(Clone, Copy, Debug)]
struct Character {
    width: i32,
    /// Where its outline lies among all of them.
    start: usize,
    length: usize,
}

#[derive(Debug)]
pub struct EmbeddedFont {
    /// Units to the em, of outlines and of widths.
    outline_units: u16,
    width_units: u16,
    characters: BTreeMap<u32, Character>,
    outlines: Vec<u8>,
}

fn u24(reader: &mut Reader<'_>) -> Result<usize> {
    reader.array().map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]) as usize)
}

/// Each record says how it differs from the one before.
fn characters(reader: &mut Reader<'_>, width: i32) -> Result<BTreeMap<u32, Character>> {
    let (count, mut code, mut last) = (reader.u16()?, u32::MAX, Character { width, start: 0, length: 0 });
    let records = reader.records(count.into(), 2, |record| {
        let flags = record.u8()?;
        code = code.wrapping_add(match flags & 3 {
            1 => 1 + u32::from(record.u8()?),
            2 => 1 + u32::from(record.u16()?),
            _ => 1,
        });
        let width = match flags >> 2 & 3 {
            0 => last.width,
            1 => last.width + i32::from(record.u8()?),
            2 => last.width - i32::from(record.u8()?),
            _ => record.i16()?.into(),
        };
        let length = match usize::from(flags >> 4 & 3) {
            3 => record.u16()?.into(),
            pages => 256 * pages + usize::from(record.u8()?),
        };
        let start = match flags >> 6 {
            0 => last.start.saturating_add(last.length),
            1 => last.start.saturating_add(last.length + usize::from(record.u8()?)),
            2 => record.u16()?.into(),
            _ => u24(record)?,
        };
        last = Character { width, start, length };
        Ok((code, last))
    })?;
    Ok(records.into_iter().collect())
}

impl EmbeddedFont {
    pub(super) fn read(file: Reader<'_>) -> Result<Self> {
        const HAS_EXTRAS: u8 = 0x80;
        const IS_PROPORTIONAL: u8 = 4;
        if !file.rest().starts_with(b"PFR1") {
            return Err(Error::unsupported("a font that is not PFR1"));
        }
        let field = |offset| u24(&mut file.at(offset)?);
        let outlines = file.at(field(0x23)?)?.bytes(field(0x20)?)?.to_vec();
        let mut font = file.at(field(0x1B)? + 2)?;
        let (outline_units, width_units) = (font.u16()?.max(1), font.u16()?.max(1));
        let flags = font.skip(8).and_then(|()| font.u8())?;
        let width = if flags & IS_PROPORTIONAL == 0 { font.i16()?.into() } else { 0 };
        for _ in 0..if flags & HAS_EXTRAS == 0 { 0 } else { font.u8()? } {
            let length = font.u8()?;
            font.skip(1 + usize::from(length))?;
        }
        let private = u24(&mut font)?;
        let blue_zones = font.skip(private).and_then(|()| font.u8())?;
        font.skip(2 * usize::from(blue_zones) + 6)?;
        Ok(Self { outline_units, width_units, characters: characters(&mut font, width)?, outlines })
    }

    pub fn codes(&self) -> impl Iterator<Item = u32> {
        self.characters.keys().copied()
    }

    /// In ems.
    pub fn width(&self, code: u32) -> Option<f32> {
        Some(self.characters.get(&code)?.width as f32 / f32::from(self.width_units))
    }

    /// In pixels at this size, from the pen on the baseline, with y down.
    pub fn outline(&self, code: u32, size: f32) -> Result<Path> {
        let (mut path, scale) = (Path::default(), size / f32::from(self.outline_units));
        if let Some(character) = self.characters.get(&code) {
            let mut parts_left = limits::GLYPH_PARTS;
            let place = outline::Placing { scale: [scale, -scale], shift: [0.0; 2] };
            outline::trace(
                &self.outlines,
                character.start,
                character.length,
                place,
                &mut parts_left,
                &mut path,
            )?;
        }
        Ok(path)
    }

    pub fn byte_size(&self) -> usize {
        self.outlines.len() + 32 * self.characters.len()
    }
}
