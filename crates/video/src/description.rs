//! How a run of frames is coded.

use greenroom_core::{Reader, Result, Rgb};
use greenroom_gfx::Palette;

use crate::colours::{mac_greys, mac_palette};

/// What a decoder is made for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coding {
    /// In lower case.
    pub code: [u8; 4],
    pub size: [u16; 2],
    /// Bits a pixel.
    pub depth: u16,
    pub is_grey: bool,
    /// Of an AVI film's bare pixels.
    pub is_top_down: bool,
    /// Whether ffmpeg wrote it before version 6, from which on it adds a `glbl` atom to Sorenson.
    pub is_old_ffmpegs: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Description {
    pub coding: Coding,
    /// For a depth of 8 or less.
    pub palette: Palette,
}

impl Description {
    /// QuickTime's image description, after its size and its codec.
    pub fn of_quicktime(code: [u8; 4], body: &Reader<'_>) -> Result<Self> {
        let (size, stated) = ([body.at(24)?.u16()?, body.at(26)?.u16()?], body.at(74)?.u16()?);
        let (is_grey, depth) =
            if (33..=40).contains(&stated) { (true, stated - 32) } else { (false, stated) };
        let mut palette = if is_grey { mac_greys(depth) } else { mac_palette(depth) };
        if depth <= 8
            && body.at(76)?.u16()? == 0
            && let Ok(last) = body.at(84).and_then(|mut field| field.u16())
        {
            let entries = body.at(86)?.rest().as_chunks().0.iter().take(usize::from(last) + 1);
            palette = entries.map(|&[_, _, r, _, g, _, b, _]| Rgb { r, g, b }).collect();
        }
        let code = code.map(|letter| letter.to_ascii_lowercase());
        let is_old_ffmpegs =
            &body.at(12)?.array()? == b"FFMP" && !body.rest().windows(4).any(|tag| tag == b"glbl");
        Ok(Self { coding: Coding { code, size, depth, is_grey, is_top_down: true, is_old_ffmpegs }, palette })
    }

    /// Windows' `BITMAPINFO`.
    pub fn of_avi(format: &Reader<'_>) -> Result<Self> {
        let (width, height, depth) = (format.at(4)?.i32()?, format.at(8)?.i32()?, format.at(14)?.u16()?);
        let size = [width, height].map(|side| side.unsigned_abs().min(0xffff) as u16);
        let code = match format.at(16)?.array()?.map(|letter: u8| letter.to_ascii_lowercase()) {
            [0, 0, 0, 0] => *b"dib ",
            [1 | 2, 0, 0, 0] | [b'r', b'l', b'e', _] => *b"mrle",
            code => code,
        };
        let colours = format.at(40)?.rest().as_chunks().0;
        let palette = colours.iter().map(|&[b, g, r, _]| Rgb { r, g, b }).collect();
        let is_grey = depth == 8 && colours.is_empty();
        let coding = Coding { code, size, depth, is_grey, is_top_down: height < 0, is_old_ffmpegs: false };
        Ok(Self { coding, palette: if is_grey { Palette::greys() } else { palette } })
    }
}
