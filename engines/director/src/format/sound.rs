//! `snd `: the Mac's sound resource.

use greenroom_audio::Clip;
use greenroom_core::{Error, Reader, Result};

const STANDARD: u8 = 0;
const EXTENDED: u8 = 0xFF;

pub(super) fn read(mut reader: Reader<'_>) -> Result<Clip> {
    match reader.u16()? {
        1 => {
            let synthesisers = reader.u16()?;
            reader.skip(usize::from(synthesisers) * 6)?;
        }
        2 => reader.skip(2)?,
        format => return Err(reader.damaged(format!("a sound resource of format {format}"))),
    }
    // The header follows the commands; the offset that they give is wrong in some real files.
    let commands = reader.u16()?;
    reader.skip(usize::from(commands) * 8 + 4)?;
    let (length_or_channels, rate) = (reader.u32()? as usize, reader.u32()?.saturating_add(0x8000) >> 16);
    let (loop_start, loop_end) = (reader.u32()? as usize, reader.u32()? as usize);
    let [encoding, _base_note] = reader.array()?;
    let (channels, frames, bits) = match encoding {
        STANDARD => (1, length_or_channels, 8),
        EXTENDED => {
            let extension = reader.take(42)?;
            (length_or_channels, extension.at(0)?.u32()? as usize, extension.at(26)?.u16()?)
        }
        _ => return Err(Error::unsupported("a compressed sound")),
    };
    if !matches!((channels, bits), (1 | 2, 8 | 16)) || rate == 0 {
        return Err(reader.damaged(format!("a sound of {channels} channels and {bits} bits at {rate} Hz")));
    }
    let count = frames.saturating_mul(channels);
    let samples = match bits {
        8 => reader.rest().iter().take(count).map(|&sample| (i16::from(sample) - 128) << 8).collect(),
        _ => reader.rest().as_chunks().0.iter().take(count).map(|&pair| i16::from_be_bytes(pair)).collect(),
    };
    // Sound editors mark "no loop" with a range of a frame or two.
    let loop_frames = (loop_end.saturating_sub(loop_start) > 2).then_some(loop_start..loop_end);
    Ok(Clip { rate, stereo: channels == 2, samples, loop_frames })
}
