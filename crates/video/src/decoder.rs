use greenroom_core::{Context, Error, Reader, Result, Rgb};
use greenroom_gfx::{Palette, Surface};

use crate::codecs::{self, Canvas, Codec, Frame};
use crate::description::{Coding, Description};
use crate::{Film, Track};

struct Running {
    codec: Box<dyn Codec>,
    coding: Coding,
    /// The last frame that it was given.
    reached: usize,
}

impl Running {
    fn new(track: &Track, frame: usize) -> Result<Self> {
        let coding = track.description(frame)?.coding;
        Ok(Self { codec: codecs::new(coding)?, coding, reached: frame })
    }

    fn decode(&mut self, film: &Film, track: &Track, frame: usize) -> Result<Frame> {
        let (sample, description) = (track.samples[frame], track.description(frame)?);
        if description.coding != self.coding {
            *self = Self::new(track, frame)?;
        }
        self.reached = frame;
        let bytes = film.data.read(sample.offset, sample.size.into())?;
        if bytes.is_empty() {
            return Ok(Frame::Change);
        }
        self.codec.decode(Reader::big(&bytes).with_origin(sample.offset), &description.palette)
    }

    /// A fresh decoder that has had `frame`, if that owes nothing to those before it. Containers mark too
    /// many frames as keys, so it is tried.
    fn from_key(film: &Film, track: &Track, frame: usize) -> Option<Self> {
        let mut fresh = track.samples[frame].is_key.then(|| Self::new(track, frame))?.ok()?;
        (fresh.decode(film, track, frame) == Ok(Frame::Whole)).then_some(fresh)
    }
}

/// Gives any frame of one video track. A frame's picture does not depend on which were asked for before.
#[derive(Default)]
pub struct Decoder {
    running: Option<Running>,
    converted: Surface<Rgb>,
    damage: Option<Error>,
}

impl std::fmt::Debug for Decoder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Decoder")
    }
}

impl Decoder {
    fn seek(&mut self, film: &Film, track: &Track, frame: usize) -> Result<()> {
        if !track.is_decodable() {
            return Err(Error::unsupported(format!("codec {}", track.codec)));
        }
        track.samples.get(frame).ok_or_else(|| Error::missing(format!("frame {frame}")))?;
        let running = self.running.take().filter(|running| running.reached <= frame);
        let next = running.as_ref().map_or(0, |running| running.reached + 1);
        let fresh = (next.max(1)..frame + 1).rev().find_map(|key| Running::from_key(film, track, key));
        let (first, mut running) = match fresh.or(running) {
            Some(running) => (running.reached + 1, running),
            None => (0, Running::new(track, 0)?),
        };
        for index in first..=frame {
            if let Err(error) = running.decode(film, track, index).within(|| format!("frame {}", index + 1)) {
                self.damage.get_or_insert(error);
            }
        }
        self.running = Some(Running { reached: frame, ..running });
        Ok(())
    }

    /// A damaged frame is drawn as far as it goes; see [`Self::take_damage`].
    pub fn picture(&mut self, film: &Film, track: &Track, frame: usize) -> Result<&Surface<Rgb>> {
        self.seek(film, track, frame)?;
        let Some(running) = &self.running else { return Ok(&self.converted) };
        running.codec.canvas().colours(
            running.coding.size,
            &track.description(frame)?.palette,
            &mut self.converted,
        )
    }

    /// The last picture as it is stored, if that is with a palette.
    pub fn indices<'t>(&self, track: &'t Track) -> Option<(Surface<u8>, &'t Palette)> {
        let running = self.running.as_ref()?;
        let (Canvas::Indexed(indices), [width, height]) = (running.codec.canvas(), running.coding.size)
        else {
            return None;
        };
        let cropped = Surface::from_fn(width.into(), height.into(), |x, y| indices.row(y)[x]);
        Some((cropped, &track.description(running.reached).ok()?.palette))
    }

    /// The last picture as it is stored, if that is as Y, U and V. They are padded on the right and below.
    pub fn planes(&self) -> Option<&[Surface<u8>; 3]> {
        if let Canvas::Planes(planes) = self.running.as_ref()?.codec.canvas() { Some(planes) } else { None }
    }

    /// The first fault that was met since the last call.
    pub fn take_damage(&mut self) -> Option<Error> {
        self.damage.take()
    }
}

/// One picture that QuickTime compressed, as a PICT or a QTIF file holds it.
pub fn decode_still(mut description: Reader<'_>, data: Reader<'_>) -> Result<Surface<Rgb>> {
    let (_size, code) = (description.u32()?, description.array()?);
    let Description { coding, palette } = Description::of_quicktime(code, &Reader::big(description.rest()))?;
    let mut codec = codecs::new(coding)?;
    codec.decode(data, &palette)?;
    codec.canvas().colours(coding.size, &palette, &mut Surface::default()).cloned()
}

/// The indices and the depth of a Windows bitmap that is a header and its pixels, with no palette between.
pub fn decode_dib(mut bitmap: Reader<'_>) -> Result<(Surface<u8>, u16)> {
    let Description { coding, palette } = Description::of_avi(&bitmap.take(40)?)?;
    let pixels = usize::from(coding.size[0]) * usize::from(coding.size[1]);
    if pixels > bitmap.remaining().saturating_mul(greenroom_core::limits::PIXELS_A_BYTE) {
        return Err(bitmap.damaged(format!("{} bytes claim {pixels} pixels", bitmap.remaining())));
    }
    let mut codec = codecs::new(coding)?;
    codec.decode(bitmap, &palette)?;
    match codec.canvas() {
        Canvas::Indexed(indices) => Ok((indices.clone(), coding.depth)),
        _ => Err(Error::unsupported(format!("a DIB of {} bits", coding.depth))),
    }
}
