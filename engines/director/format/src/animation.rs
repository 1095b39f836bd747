//! The frames of an animated GIF, each laid over those before it.

use gif::{ColorOutput, DecodeOptions, DisposalMethod};
use greenroom_core::{Error, Result, limits};
use greenroom_gfx::{Point, Surface};

const CLEAR: [u8; 4] = [255, 255, 255, 0];

pub struct GifFrame {
    pub pixels: Surface<[u8; 4]>,
    pub milliseconds: u32,
}

pub fn decode_animation(file: &[u8]) -> Result<Vec<GifFrame>> {
    let damaged = |error: gif::DecodingError| Error::damaged(format!("a GIF: {error}"));
    let mut options = DecodeOptions::new();
    options.set_color_output(ColorOutput::RGBA);
    let mut decoder = options.read_info(file).map_err(damaged)?;
    let (mut canvas, mut frames) =
        (Surface::new(decoder.width().into(), decoder.height().into(), CLEAR)?, Vec::new());
    while let Some(frame) = decoder.read_next_frame().map_err(damaged)? {
        let bytes = (frames.len() + 1) * (canvas.byte_size() + frame.buffer.len() + 1024);
        limits::count("bytes in an animated GIF", bytes, limits::CACHE_BYTES)?;
        let (mut pixels, corner) = (canvas.clone(), Point::new(frame.left.into(), frame.top.into()));
        let width = i32::from(frame.width).max(1);
        for (index, &pixel) in (0..).zip(frame.buffer.as_chunks::<4>().0) {
            let at = corner + Point::new(index % width, index / width);
            if pixel[3] != 0 {
                pixels.set(at, pixel);
            }
            match frame.dispose {
                DisposalMethod::Background => canvas.set(at, CLEAR),
                DisposalMethod::Keep | DisposalMethod::Any if pixel[3] != 0 => canvas.set(at, pixel),
                _ => {}
            }
        }
        frames.push(GifFrame { pixels, milliseconds: u32::from(frame.delay) * 10 });
    }
    Ok(frames)
}
