//! Animated GIF and PNG files. Each frame holds only the rectangle that changed.

use std::path::Path;

use greenroom_core::{Error, Picture, Reader, Result, TICKS_PER_SECOND, Writer};

use super::AtPath;
use super::whole_file::WholeFile;

/// Both formats keep a frame's delay in 16 bits.
const LONGEST_FRAME: u64 = 30_000;

enum Format {
    Gif(Option<gif::Encoder<Vec<u8>>>),
    Png { frames: u32, sequence: u32 },
}

/// A frame waits until the next one tells how long it lasts.
struct Frame {
    corner: [usize; 2],
    picture: Picture,
    first_tick: u64,
}

pub(super) struct Video {
    file: WholeFile,
    format: Format,
    ticks: u64,
    /// The whole picture, and the frame that completed it.
    shown: Option<(Picture, Frame)>,
}

impl Video {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Format::Gif(None),
            Some("png" | "apng") => Format::Png { frames: 0, sequence: 0 },
            _ => return Err(Error::invalid("a video's name must end in .gif, .png or .apng")).at_path(path),
        };
        Ok(Self { file: WholeFile::create(path)?, format, ticks: 0, shown: None })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.ticks == 0
    }

    /// Adds one tick. A picture of another size than the first is scaled to it.
    pub(super) fn add(&mut self, picture: &Picture) -> Result<()> {
        let tick = self.ticks;
        self.ticks += 1;
        // Viewers slow down GIF frames of less than 1/50 s, so a GIF takes every second tick.
        if matches!(self.format, Format::Gif(_)) && !tick.is_multiple_of(2) {
            return Ok(());
        }
        let Some((shown, frame)) = self.shown.take() else {
            let first = scaled(picture, picture.width().max(1), picture.height().max(1));
            self.shown = Some((first.clone(), Frame { corner: [0, 0], picture: first, first_tick: tick }));
            return Ok(());
        };
        let picture = scaled(picture, shown.width(), shown.height());
        let changed = changed_area(&shown, &picture)
            .or((tick - frame.first_tick >= LONGEST_FRAME).then_some([0, 0, 1, 1]));
        let frame = match changed {
            None => frame,
            Some([left, top, right, bottom]) => {
                self.write(&frame, tick)?;
                let part = sampled(&picture, right - left, bottom - top, |x, y| (left + x, top + y));
                Frame { corner: [left, top], picture: part, first_tick: tick }
            }
        };
        self.shown = Some((picture, frame));
        Ok(())
    }

    fn write(&mut self, frame: &Frame, end_tick: u64) -> Result<()> {
        let bytes = match &mut self.format {
            Format::Gif(encoder) => gif_frame(encoder, frame, end_tick)
                .map_err(|error| Error::unsupported(format!("this picture makes no GIF: {error}")))?,
            Format::Png { frames, sequence } => {
                *frames += 1;
                png_frame(sequence, frame, end_tick)?
            }
        };
        self.file.append(&bytes)
    }

    pub(super) fn finish(mut self) -> Result<()> {
        if let Some((_, frame)) = self.shown.take() {
            self.write(&frame, self.ticks)?;
        }
        match self.format {
            Format::Gif(_) => self.file.append(b";")?,
            Format::Png { frames, .. } => {
                self.file.append(&chunk(b"IEND", &[]))?;
                self.file.patch(PNG_HEADER_SIZE as u64, &animation_control(frames))?;
            }
        }
        self.file.finish()
    }
}

fn gif_frame(
    encoder: &mut Option<gif::Encoder<Vec<u8>>>,
    frame: &Frame,
    end_tick: u64,
) -> Result<Vec<u8>, gif::EncodingError> {
    let (width, height) = (frame.picture.width() as u16, frame.picture.height() as u16);
    let encoder = match encoder {
        Some(encoder) => encoder,
        None => {
            let encoder = encoder.insert(gif::Encoder::new(Vec::new(), width, height, &[])?);
            encoder.set_repeat(gif::Repeat::Infinite)?;
            encoder
        }
    };
    let hundredths = |tick: u64| tick * 100 / u64::from(TICKS_PER_SECOND);
    let mut image = gif::Frame::from_rgba_speed(width, height, &mut frame.picture.bytes().to_vec(), 10);
    [image.left, image.top] = frame.corner.map(|place| place as u16);
    image.delay = (hundredths(end_tick) - hundredths(frame.first_tick)).max(2) as u16;
    image.dispose = gif::DisposalMethod::Keep;
    encoder.write_frame(&image)?;
    Ok(std::mem::take(encoder.get_mut()))
}

/// The signature and the `IHDR` chunk.
const PNG_HEADER_SIZE: usize = 33;

/// The `png` crate must know the count of frames beforehand, so we wrap its stills ourselves.
fn png_frame(sequence: &mut u32, frame: &Frame, end_tick: u64) -> Result<Vec<u8>> {
    let still = greenroom_gfx::png::encode(&frame.picture)?;
    let first = *sequence == 0;
    let mut next = || std::mem::replace(sequence, *sequence + 1);
    let mut bytes =
        if first { [&still[..PNG_HEADER_SIZE], &animation_control(1)].concat() } else { Vec::new() };
    let mut control = Writer::big();
    control.u32(next()).u32(frame.picture.width() as u32).u32(frame.picture.height() as u32);
    control.u32(frame.corner[0] as u32).u32(frame.corner[1] as u32);
    control.u16((end_tick - frame.first_tick) as u16).u16(TICKS_PER_SECOND as u16).zeros(2);
    bytes.extend(chunk(b"fcTL", &control.finish()));
    let mut chunks = Reader::big(&still).at(PNG_HEADER_SIZE)?;
    while !chunks.at_end() {
        let (size, kind) = (chunks.u32()? as usize, chunks.array()?);
        let data = &chunks.bytes(size + 4)?[..size];
        match &kind {
            b"IDAT" if first => bytes.extend(chunk(b"IDAT", data)),
            b"IDAT" => bytes.extend(chunk(b"fdAT", &[&next().to_be_bytes(), data].concat())),
            _ => {}
        }
    }
    Ok(bytes)
}

fn animation_control(frames: u32) -> Vec<u8> {
    chunk(b"acTL", &[frames.to_be_bytes(), [0; 4]].concat())
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let checked = [kind, data].concat();
    [&(data.len() as u32).to_be_bytes(), checked.as_slice(), &crc32fast::hash(&checked).to_be_bytes()]
        .concat()
}

/// Left, top, right and bottom.
fn changed_area(old: &Picture, new: &Picture) -> Option<[usize; 4]> {
    let rows = old.pixels().chunks(old.width()).zip(new.pixels().chunks(old.width()));
    let changes = rows.enumerate().filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let differs = |&x: &usize| old[x] != new[x];
        Some([(0..old.len()).find(differs)?, y, (0..old.len()).rfind(differs)? + 1, y + 1])
    });
    changes.reduce(|all, row| [all[0].min(row[0]), all[1], all[2].max(row[2]), row[3]])
}

fn scaled(picture: &Picture, width: usize, height: usize) -> Picture {
    if (picture.width(), picture.height()) == (width, height) {
        return picture.clone();
    }
    sampled(picture, width, height, |x, y| (x * picture.width() / width, y * picture.height() / height))
}

fn sampled(
    picture: &Picture,
    width: usize,
    height: usize,
    from: impl Fn(usize, usize) -> (usize, usize),
) -> Picture {
    let mut result = Picture::new(width, height);
    for (index, pixel) in result.pixels_mut().iter_mut().enumerate() {
        let (x, y) = from(index % width, index / width);
        *pixel = picture.get(x, y).unwrap_or_default().opaque();
    }
    result
}
