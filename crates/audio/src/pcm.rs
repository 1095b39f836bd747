//! Sound files: WAV and AIFF.

use greenroom_core::{ByteOrder, Error, Reader, Result};

use crate::{Clip, ima};

/// Recognises WAV, AIFF or MP3 by content.
pub fn decode_file(bytes: &[u8]) -> Result<Clip> {
    match (bytes.get(..4), bytes.get(8..12)) {
        (Some(b"RIFF"), Some(b"WAVE")) => wav(Reader::little(bytes)),
        (Some(b"FORM"), Some(form @ (b"AIFF" | b"AIFC"))) => aiff(Reader::big(bytes), form == b"AIFC"),
        _ if crate::mp3::recognises(bytes) => crate::mp3::decode(bytes),
        _ => Err(Error::unsupported("a sound that is neither WAV, AIFF nor MP3")),
    }
}

/// Writers often get the last chunk's length wrong, so it is cut to what there is.
fn chunk<'a>(file: &Reader<'a>, wanted: &[u8; 4]) -> Result<Reader<'a>> {
    let mut chunks = file.at(12)?;
    while chunks.remaining() >= 8 {
        let (tag, length) = (chunks.array::<4>()?, chunks.u32()? as usize);
        let body = chunks.take(length.min(chunks.remaining()))?;
        if tag == *wanted {
            return Ok(body);
        }
        chunks.skip((length % 2).min(chunks.remaining()))?;
    }
    Err(Error::damaged(format!("there is no {} chunk", wanted.escape_ascii())))
}

/// Bare samples. `signed` matters only for those of one byte.
pub fn decode_pcm(
    data: &[u8],
    channels: u16,
    bits: u16,
    rate: u32,
    order: ByteOrder,
    signed: bool,
) -> Result<Clip> {
    if !(1..=2).contains(&channels) || !(1..=32).contains(&bits) {
        return Err(Error::unsupported(format!("a sound of {channels} channels and {bits} bits")));
    }
    let sample = |bytes: &[u8]| match (bytes, order) {
        (&[only], _) => i16::from_be_bytes([if signed { only } else { only ^ 0x80 }, 0]),
        (&[high, low, ..], ByteOrder::Big) | (&[.., low, high], ByteOrder::Little) => {
            i16::from_be_bytes([high, low])
        }
        ([], _) => 0,
    };
    let samples = data.chunks_exact(bits.div_ceil(8).into()).map(sample).collect();
    Ok(Clip { stereo: channels == 2, ..Clip::mono(rate, samples) })
}

fn wav(file: Reader<'_>) -> Result<Clip> {
    const PCM: u16 = 1;
    const IMA: u16 = 0x11;
    const MP3: u16 = 0x55;
    let mut format = chunk(&file, b"fmt ")?;
    let (codec, channels, rate) = (format.u16()?, format.u16()?, format.u32()?);
    let (data, stereo) = (chunk(&file, b"data")?.rest(), channels == 2);
    match codec {
        PCM => decode_pcm(data, channels, format.at(14)?.u16()?, rate, ByteOrder::Little, false),
        IMA => Ok(Clip {
            stereo,
            ..Clip::mono(rate, ima::decode_wav(data, stereo, format.at(12)?.u16()?.into()))
        }),
        MP3 => crate::mp3::decode(data),
        _ => Err(Error::unsupported(format!("a WAV of codec {codec}"))),
    }
}

fn aiff(file: Reader<'_>, names_codec: bool) -> Result<Clip> {
    let mut common = chunk(&file, b"COMM")?;
    let (channels, _frames, bits) = (common.u16()?, common.u32()?, common.u16()?);
    // The rate is an 80-bit float.
    let (exponent, mantissa) = (common.u16()?, common.u64()?);
    let rate = mantissa.checked_shr(u32::from((16383_u16 + 63).wrapping_sub(exponent))).unwrap_or(0) as u32;
    let sound = chunk(&file, b"SSND")?;
    let data = sound.at((sound.at(0)?.u32()? as usize).saturating_add(8))?.rest();
    let (order, signed) = match &if names_codec { common.array()? } else { *b"NONE" } {
        b"NONE" | b"twos" => (ByteOrder::Big, true),
        b"ima4" => {
            return Ok(Clip {
                stereo: channels == 2,
                ..Clip::mono(rate, ima::decode_apple(data, channels == 2))
            });
        }
        b"sowt" => (ByteOrder::Little, true),
        b"raw " => (ByteOrder::Big, false),
        codec => return Err(Error::unsupported(format!("an AIFF of codec {}", codec.escape_ascii()))),
    };
    decode_pcm(data, channels, bits, rate, order, signed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_an_aiff_laid_out_as_published() {
        let file = b"FORM\0\0\0\x30AIFFCOMM\0\0\0\x12\0\x01\0\0\0\x02\0\x08\x40\x0d\xac\x44\0\0\0\0\0\0\
            SSND\0\0\0\x0a\0\0\0\0\0\0\0\0\x01\xff";
        assert_eq!(decode_file(file), Ok(Clip::mono(22_050, vec![256, -256])));
    }

    #[test]
    fn reads_our_wav() {
        let clip = Clip::stereo(8000, vec![1, -2, 300, -400]);
        assert_eq!(decode_file(&crate::wav::encode(&clip)), Ok(clip));
    }
}
