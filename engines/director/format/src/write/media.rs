//! `BITD`, `CLUT`, `STXT`, `Fmap` and `snd `.

use greenroom_audio::Clip;
use greenroom_core::{Error, Result, Writer};
use greenroom_gfx::Palette;

use super::QuickDraw;
use crate::{BitmapInfo, FontMap, Pixels, Platform, StyledText};

const LONGEST_RUN: usize = 128;
/// Clear of the numbers of the Mac's own fonts.
const FIRST_FONT: u16 = 1024;

/// Also brings `info` into line with what is written: 1, 8 or 32 bits a pixel.
pub fn bitmap(pixels: &Pixels, info: &mut BitmapInfo) -> Result<Vec<u8>> {
    let (width, height) = (pixels.bounds().width() as usize, pixels.bounds().height() as usize);
    info.depth = match pixels {
        Pixels::OneBit(_) => 1,
        Pixels::Indexed(_) => 8,
        Pixels::Direct(_) => 32,
        Pixels::Alpha(_) => return Err(Error::unsupported("a bitmap with alpha in a movie of version 4")),
    };
    let pitch = (width * usize::from(info.depth)).div_ceil(16) * 2;
    if pitch > 0x3FFF {
        return Err(Error::too_large(format!("a bitmap {width} pixels wide")));
    }
    (info.pitch, info.rect) = (pitch as u16, pixels.bounds().offset(info.rect.top_left()));
    let row = |y: usize, in_planes: bool| {
        let mut row: Vec<u8> = match pixels {
            Pixels::OneBit(pixels) => {
                let byte =
                    |eight: &[u8]| eight.iter().zip(0..).map(|(pixel, bit)| (pixel & 0x80) >> bit).sum();
                pixels.row(y).chunks(8).map(byte).collect()
            }
            Pixels::Indexed(pixels) => pixels.row(y).to_vec(),
            Pixels::Alpha(_) => Vec::new(),
            Pixels::Direct(pixels) => {
                let bytes = pixels.row(y).iter().map(|pixel| [0xFF, pixel.r, pixel.g, pixel.b]);
                match in_planes {
                    true => (0..4).flat_map(|plane| bytes.clone().map(move |pixel| pixel[plane])).collect(),
                    false => bytes.flatten().collect(),
                }
            }
        };
        row.resize(pitch, 0);
        row
    };
    let mut packed = Vec::new();
    (0..height).for_each(|y| pack_bits(&row(y, true), &mut packed));
    Ok(if packed.len() < pitch * height { packed } else { (0..height).flat_map(|y| row(y, false)).collect() })
}

fn pack_bits(mut row: &[u8], packed: &mut Vec<u8>) {
    while let [first, ..] = row {
        let ahead = &row[..row.len().min(LONGEST_RUN)];
        let next_run = ahead.windows(3).position(|three| three[0] == three[1] && three[1] == three[2]);
        let length = if next_run == Some(0) {
            let length = ahead.iter().take_while(|&byte| byte == first).count();
            packed.extend([(257 - length) as u8, *first]);
            length
        } else {
            let length = next_run.unwrap_or(ahead.len());
            packed.push(length as u8 - 1);
            packed.extend(&ahead[..length]);
            length
        };
        row = &row[length..];
    }
}

pub fn palette(palette: &Palette) -> Vec<u8> {
    let mut chunk = Writer::big();
    for colour in palette.0 {
        chunk.colour(colour);
    }
    chunk.finish()
}

/// Adds the text's fonts to `fonts`.
pub fn text(text: &StyledText, fonts: &mut FontMap) -> Vec<u8> {
    let mut chunk = Writer::big();
    chunk.u32(12).u32(text.bytes.len() as u32).u32(2 + 20 * text.runs.len() as u32);
    chunk.bytes(&text.bytes).u16(text.runs.len() as u16);
    for run in &text.runs {
        let style = &run.style;
        let known = fonts.0.iter().find(|(_, name)| **name == style.font);
        let font = known.map_or(FIRST_FONT.wrapping_add(fonts.0.len() as u16), |(&number, _)| number);
        fonts.0.insert(font, style.font.clone());
        chunk.u32(run.start as u32).u16(style.line_height).u16(style.ascent).u16(font);
        chunk.u8(style.face.0).u8(0).u16(style.size).colour(style.colour);
    }
    chunk.finish()
}

pub fn font_map(fonts: &FontMap, platform: Platform) -> Vec<u8> {
    const NAMES_HEADER: usize = 18;
    let (mut map, mut names) = (Writer::big(), Writer::big());
    map.zeros(8).u32(fonts.0.len() as u32).u32(fonts.0.len() as u32).u16(28).u16(8).zeros(8);
    names.zeros(NAMES_HEADER);
    for (&number, name) in &fonts.0 {
        let name = platform.encode(name);
        map.u32(names.position() as u32).u16(if platform == Platform::Windows { 2 } else { 1 }).u16(number);
        names.u32(name.len() as u32).bytes(&name).align(2);
    }
    let length = names.position() as u32;
    names.patch(8, |header| header.u32(length).u32(length).u16(NAMES_HEADER as u16));
    let mut chunk = Writer::big();
    chunk.u32(map.position() as u32).u32(length).bytes(&map.finish()).bytes(&names.finish());
    chunk.finish()
}

/// In 8 bits where that loses nothing.
pub fn sound(clip: &Clip) -> Result<Vec<u8>> {
    let rate =
        u16::try_from(clip.rate).map_err(|_| Error::too_large(format!("a rate of {} Hz", clip.rate)))?;
    let is_plain = !clip.stereo && clip.samples.iter().all(|sample| sample & 0xFF == 0);
    let looped = clip.loop_frames.clone().unwrap_or_default();
    let mut chunk = Writer::big();
    // Format 2, with the one command to play the buffer at offset 14.
    chunk.u16(2).u16(0).u16(1).u16(0x8051).u16(0).u32(14).u32(0);
    chunk.u32(if is_plain { clip.frames() as u32 } else { 1 + u32::from(clip.stereo) }).u16(rate).u16(0);
    chunk.u32(looped.start as u32).u32(looped.end as u32).u8(if is_plain { 0 } else { 0xFF }).u8(60);
    if !is_plain {
        chunk.u32(clip.frames() as u32).zeros(22).u16(16).zeros(14);
    }
    for &sample in &clip.samples {
        if is_plain {
            chunk.u8((sample >> 8) as u8 ^ 0x80)
        } else {
            chunk.i16(sample)
        };
    }
    Ok(chunk.finish())
}
