//! TEXTURE.nnn: paletted pictures, some with several frames.

use greenroom_core::{Context, Error, Reader, Result, Writer, limits};
use greenroom_gfx::Surface;

use super::{name_bytes, narrow};

/// Archives of the game that are not in this format.
pub(crate) const UNREADABLE: [u16; 3] = [215, 217, 436];
const ROW_STRIDE: usize = 256;
const PACKED_ROW: u16 = 0x8000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub offset: [i16; 2],
    /// A sprite's size in units is its pixels times 1 + scale / 256.
    pub scale: [i16; 2],
    /// Whether rows are run-length coded.
    pub compressed: bool,
    pub frames: Vec<Surface<u8>>,
}

pub fn file_name(archive: u16) -> String {
    format!("TEXTURE.{archive:03}")
}

/// Archives 0 and 1 hold no pixels: each record is one colour of the palette.
pub fn solid(archive: u16, record: u8) -> Option<Record> {
    let index = [0, 128].get(usize::from(archive))? | record;
    Some(Record { frames: vec![Surface::from_fn(32, 32, |_, _| index)], ..Record::default() })
}

pub fn read(bytes: &[u8]) -> Result<Vec<Record>> {
    let mut room = 8 * limits::TEXTURE_PIXELS;
    let counted = |index| {
        let record = read_record(bytes, index)?;
        let pixels = record.frames.iter().map(|frame| frame.pixels().len() + 64).sum();
        room = room.checked_sub(pixels).ok_or_else(|| Error::damaged("its records have too many pixels"))?;
        Ok(record)
    };
    (0..record_count(bytes)?).map(counted).collect()
}

fn record_count(bytes: &[u8]) -> Result<usize> {
    let mut reader = Reader::little(bytes);
    let count = usize::from(reader.u16()?);
    reader.skip(24 + 20 * count).map(|()| count)
}

pub(crate) fn read_record(bytes: &[u8], index: usize) -> Result<Record> {
    let count = record_count(bytes)?;
    if index >= count {
        return Err(Error::missing(format!("no record {index} among its {count}")));
    }
    let file = Reader::little(bytes);
    read_at(&file, file.at(28 + 20 * index)?.u32()? as usize).within(|| format!("record {index}"))
}

fn read_at(file: &Reader, start: usize) -> Result<Record> {
    let mut header = file.at(start)?;
    let offset = [header.i16()?, header.i16()?];
    let (width, height) = (usize::from(header.u16()?), usize::from(header.u16()?));
    let (compressed, _) = (matches!(header.u16()?, 0x0108 | 0x1108), header.u32()?);
    let data = start.saturating_add(header.u32()? as usize);
    let (_, count, _) = (header.u16()?, usize::from(header.u16()?), header.u16()?);
    let scale = [header.i16()?, header.i16()?];
    if width.max(1).saturating_mul(height.max(1)).saturating_mul(count) > limits::TEXTURE_PIXELS {
        return Err(header.damaged(format!("{count} frames of {width}x{height}")));
    }
    let frame = |index: usize| {
        let (mut table, mut frame) = (file.at(data)?, Surface::new(width, height, 0)?);
        if compressed {
            table.skip(4 * height * index)?;
            for y in 0..height {
                let (mut row, coding) = (file.at(start + usize::from(table.u16()?))?, table.u16()?);
                if coding == PACKED_ROW {
                    read_packed_row(&mut row, frame.row_mut(y))?;
                } else {
                    frame.row_mut(y).copy_from_slice(row.bytes(width)?);
                }
            }
        } else if count == 1 {
            for y in 0..height {
                frame.row_mut(y).copy_from_slice(file.at(data + y * ROW_STRIDE)?.bytes(width)?);
            }
        } else {
            table.skip(4 * index)?;
            read_sparse_frame(&mut file.at(data.saturating_add(table.u32()? as usize))?, &mut frame)?;
        }
        Ok(frame)
    };
    Ok(Record { offset, scale, compressed, frames: (0..count).map(frame).collect::<Result<_>>()? })
}

/// What runs past the row's end is dropped.
fn put(row: &mut [u8], x: usize, pixels: impl Iterator<Item = u8>) {
    row.iter_mut().skip(x).zip(pixels).for_each(|(to, from)| *to = from);
}

fn read_packed_row(reader: &mut Reader, row: &mut [u8]) -> Result<()> {
    let (width, mut x) = (usize::from(reader.u16()?).min(row.len()), 0);
    while x < width {
        let count = reader.i16()?;
        let length = usize::from(count.unsigned_abs());
        if count < 0 {
            put(row, x, std::iter::repeat_n(reader.u8()?, length));
        } else {
            put(row, x, reader.bytes(length)?.iter().copied());
        }
        x += length;
    }
    Ok(())
}

fn read_sparse_frame(reader: &mut Reader, frame: &mut Surface<u8>) -> Result<()> {
    let (width, height) = (usize::from(reader.u16()?), usize::from(reader.u16()?));
    for y in 0..height.min(frame.height()) {
        let mut x = 0;
        while x < width {
            x += usize::from(reader.u8()?);
            let pixels = reader.pascal()?;
            put(frame.row_mut(y), x, pixels.iter().copied());
            x += pixels.len();
        }
    }
    Ok(())
}

pub fn write(title: &str, records: &[Record]) -> Result<Vec<u8>> {
    let mut file = Writer::little();
    file.i16(narrow(records.len(), "a record count")?)
        .bytes(&name_bytes(title, 23)?)
        .zeros(1 + 20 * records.len());
    for (index, record) in records.iter().enumerate() {
        let size = |frame: &Surface<u8>| (frame.width(), frame.height());
        let (width, height) = record.frames.first().map_or((0, 0), size);
        if width > ROW_STRIDE || record.frames.iter().any(|frame| size(frame) != (width, height)) {
            return Err(Error::invalid("a record's frames have one size, at most 256 pixels wide"));
        }
        let (start, data) = (file.position() as u32, write_frames(record)?);
        file.patch(28 + 20 * index, |at| at.u32(start));
        file.i16(record.offset[0]).i16(record.offset[1]).u16(width as u16).u16(height as u16);
        file.u16(if record.compressed { 0x1108 } else { 0 }).u32(28 + data.len() as u32).u32(28).u16(0);
        file.u16(narrow(record.frames.len(), "a frame count")?)
            .u16(0)
            .i16(record.scale[0])
            .i16(record.scale[1]);
        file.bytes(&data);
    }
    Ok(file.finish())
}

fn write_frames(record: &Record) -> Result<Vec<u8>> {
    let (mut table, mut body) = (Writer::little(), Writer::little());
    for frame in &record.frames {
        let rows = (0..frame.height()).map(|y| frame.row(y));
        if record.compressed {
            for row in rows {
                let offset = 28 + 4 * frame.height() * record.frames.len() + body.position();
                table.i16(narrow(offset, "a row offset")?).u16(PACKED_ROW);
                body.u16(row.len() as u16);
                for run in row.chunk_by(|a, b| a == b) {
                    body.i16(-(run.len() as i16)).u8(run[0]);
                }
            }
        } else if record.frames.len() == 1 {
            for row in rows {
                body.padded(row, ROW_STRIDE);
            }
        } else {
            table.u32((4 * record.frames.len() + body.position()) as u32);
            body.u16(frame.width() as u16).u16(frame.height() as u16);
            for mut row in rows {
                while !row.is_empty() {
                    let clear = row.iter().take(255).take_while(|&&index| index == 0).count();
                    let drawn = row[clear..].iter().take(255).take_while(|&&index| index != 0).count();
                    body.u8(clear as u8).pascal(&row[clear..][..drawn]);
                    row = &row[clear + drawn..];
                }
            }
        }
    }
    table.bytes(&body.finish());
    Ok(table.finish())
}
