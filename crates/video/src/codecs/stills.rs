//! Films whose every frame is a JPEG, a PNG or a GIF.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::{Palette, Surface, image};

use super::canvas::padded;
use super::{Canvas, Codec, Frame};
use crate::description::Coding;

struct Stills(Surface<Rgb>);

pub fn new(coding: Coding) -> Result<Box<dyn Codec>> {
    Ok(Box::new(Stills(padded(coding, 1, 1)?)))
}

impl Codec for Stills {
    fn decode(&mut self, frame: Reader<'_>, _: &Palette) -> Result<Frame> {
        let (bytes, height) = (frame.rest(), self.0.height());
        if super::jpeg::draw(bytes, &mut self.0).is_some() {
            return Ok(Frame::Whole);
        }
        let mut fields = vec![image::decode(bytes)?];
        // Motion JPEG from a capture card is two pictures, of every other line.
        if fields[0].height() <= height.div_ceil(2) && height > 1 {
            let second = bytes.windows(3).rposition(|mark| mark == [0xFF, 0xD8, 0xFF]).unwrap_or(0);
            fields.push(image::decode(&bytes[second..])?);
        }
        for (first, field) in fields.iter().enumerate() {
            for (y, stored) in
                (first..height).step_by(fields.len()).zip(field.pixels().chunks(field.width().max(1)))
            {
                self.0
                    .row_mut(y)
                    .iter_mut()
                    .zip(stored)
                    .for_each(|(to, &[r, g, b, _])| *to = Rgb { r, g, b });
            }
        }
        Ok(Frame::Whole)
    }

    fn canvas(&self) -> Canvas<'_> {
        Canvas::Direct(&self.0)
    }
}
