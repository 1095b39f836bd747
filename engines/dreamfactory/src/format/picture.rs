//! Pictures (STEP) and the depths behind them.

use greenroom_core::{Context, Error, Reader, Result, Rgb, Writer};
use greenroom_gfx::{Palette, Point, Surface};

use super::fields::{Fields, Layout};
use super::{Block, Container, Slot, pixels};

/// The distance of the sky.
pub const NOTHING_THERE: i32 = i32::MAX;
const STREAM: usize = 0x428;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub pixels: Surface<u8>,
    /// `0xRRGGBB` for each index; in a sphere's depth tile, distances.
    pub table: [u32; 256],
    pub depths: Option<Depths>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Depths {
    pub levels: Surface<u8>,
    /// Near to far. With none, as in version 4, the levels hide nothing.
    pub distances: Vec<i32>,
}

pub(super) fn read_table(reader: &Reader, at: usize) -> Result<[u32; 256]> {
    let entries = reader.at(at)?.records(256, 4, Reader::u32)?;
    Ok(std::array::from_fn(|index| entries[index]))
}

/// From a height and then a width.
pub(super) fn blank<T: Copy>(reader: &Reader, at: usize, fill: T) -> Result<Surface<T>> {
    let Point { x, y } = reader.point(at)?;
    if !(0..=4096).contains(&x) || !(0..=4096).contains(&y) {
        return Err(reader.damaged(format!("a picture of {x}x{y}")));
    }
    Surface::new(x as usize, y as usize, fill)
}

impl Step {
    /// `before` is the frame before it in a film. A version 4 picture has its file's `palette`.
    pub fn read(
        file: &Container,
        slot: Slot,
        before: Option<&Self>,
        palette: Option<&Palette>,
    ) -> Result<Self> {
        let survive = |fault: Error| {
            file.survive::<()>(Err(fault.within(slot.to_string())));
            Ok(())
        };
        Self::decode_or(&file.block(slot)?, before, palette, survive).within(|| slot.to_string())
    }

    pub fn decode(block: &Block, before: Option<&Self>, palette: Option<&Palette>) -> Result<Self> {
        Self::decode_or(block, before, palette, Err)
    }

    /// `on_odd_end` says whether pixels that do not end where they should are shown all the same.
    fn decode_or(
        block: &Block,
        before: Option<&Self>,
        palette: Option<&Palette>,
        on_odd_end: impl FnOnce(Error) -> Result<()>,
    ) -> Result<Self> {
        let fields = block.reader();
        if palette.is_none() && block.tag() != Some(*b"STEP") {
            return Err(fields.damaged("a STEP is expected here"));
        }
        let (size, start) = if palette.is_some() { (0, 4) } else { (0x20, STREAM) };
        let (mut surface, mut stream) = (blank(&fields, size, 0)?, fields.at(start)?);
        if let Some(before) = before.filter(|before| before.pixels.bounds() == surface.bounds()) {
            surface.pixels_mut().copy_from_slice(before.pixels.pixels());
        }
        pixels::decode(&mut stream, &mut surface)?;
        let (table, distances) = match palette {
            Some(palette) => {
                let table = palette.0.map(|Rgb { r, g, b }| u32::from_be_bytes([0, r, g, b]));
                (table, (!stream.at_end()).then(Vec::new))
            }
            None => {
                // The published sources differ on whether this counts from the container or from the stream.
                let (end, read) = (fields.long(0x18)? as usize, stream.position());
                if end != read && end != read - STREAM {
                    on_odd_end(stream.damaged(format!("the pixels end at {read}, not at {end} as stated")))?;
                    // Where their depths begin cannot be known.
                    return Ok(Self { pixels: surface, table: read_table(&fields, 0x28)?, depths: None });
                }
                let distances = stream.records(fields.at(0x26)?.u16()?.into(), 4, Reader::i32)?;
                (read_table(&fields, 0x28)?, Some(distances).filter(|distances| !distances.is_empty()))
            }
        };
        let depths = distances.map(|distances| {
            let levels = read_levels(&stream.take(stream.remaining())?, blank(&fields, size, u8::MAX)?)?;
            Ok::<_, Error>(Depths { levels, distances })
        });
        Ok(Self { pixels: surface, table, depths: depths.transpose().within(|| "depths")? })
    }

    pub fn palette(&self) -> Palette {
        Palette(self.table.map(Rgb::hex))
    }

    pub(crate) fn byte_size(&self) -> usize {
        2 * self.pixels.byte_size() + size_of::<Self>()
    }

    /// With `before`, as a delta from that frame.
    pub fn write(&self, before: Option<&Self>) -> Result<Vec<u8>> {
        let stream = pixels::encode(&self.pixels, before.map(|before| &before.pixels));
        let mut header = Layout::new(b"STEP");
        header.count(0x18, STREAM + stream.len());
        header.point(0x20, Point::new(self.pixels.width() as i32, self.pixels.height() as i32));
        header.short(0x26, self.depths.as_ref().map_or(0, |depths| depths.distances.len() as i32));
        let mut bytes = header.bytes(0x28, self.table.map(u32::to_le_bytes).as_flattened()).finish();
        bytes.extend_from_slice(&stream);
        if let Some(depths) = &self.depths {
            bytes.extend(depths.distances.iter().flat_map(|distance| distance.to_le_bytes()));
            bytes.extend_from_slice(&write_levels(&depths.levels)?);
        }
        Ok(bytes)
    }
}

impl Depths {
    pub fn distance(&self, at: Point) -> i32 {
        let level = self
            .levels
            .get(at)
            .and_then(|level| self.distances.get(usize::from(level)).or(self.distances.last()));
        level.copied().unwrap_or(NOTHING_THERE)
    }
}

fn read_levels(table: &Reader, mut levels: Surface<u8>) -> Result<Surface<u8>> {
    for y in 0..levels.height() {
        let mut runs = table.at(table.at(2 * y)?.u16()?.into())?;
        let mut row = levels.row_mut(y);
        let count = runs.u8()?;
        for &[length, level] in runs.bytes(2 * usize::from(count))?.as_chunks().0 {
            let (run, rest) = row.split_at_mut(row.len().min(length.into()));
            run.fill(level);
            row = rest;
        }
    }
    Ok(levels)
}

fn write_levels(levels: &Surface<u8>) -> Result<Vec<u8>> {
    let too_busy = |_| Error::too_large("depths with more runs than the format holds");
    let (mut offsets, mut rows, mut offset) = (Writer::little(), Vec::new(), 0);
    for y in 0..levels.height() {
        if y == 0 || levels.row(y) != levels.row(y - 1) {
            let start = rows.len();
            offset = u16::try_from(2 * levels.height() + start).map_err(too_busy)?;
            rows.push(0);
            for run in levels.row(y).chunk_by(u8::eq).flat_map(|run| run.chunks(255)) {
                rows.extend([run.len() as u8, run[0]]);
            }
            rows[start] = u8::try_from((rows.len() - start) / 2).map_err(too_busy)?;
        }
        offsets.u16(offset);
    }
    offsets.bytes(&rows);
    Ok(offsets.finish())
}
