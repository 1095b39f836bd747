//! Sound files: WAV, AIFF and Sun's AU.

use greenroom_core::{ByteOrder, Error, Reader, Result};

use crate::coding::is_stereo;
use crate::{Clip, Coding, ima, ms_adpcm};

/// What kind of sound file begins with these twelve bytes, if any does.
pub fn file_kind(head: &[u8]) -> Option<&'static str> {
    match (head.get(..4)?, head.get(8..12)?) {
        (b"RIFF", b"WAVE") => Some("WAV"),
        (b"FORM", b"AIFF" | b"AIFC") => Some("AIFF"),
        (b".snd", _) => Some("AU"),
        _ => crate::mp3::recognises(head).then_some("MP3"),
    }
}

/// Recognises the kind by content.
pub fn decode_file(bytes: &[u8]) -> Result<Clip> {
    match (bytes.get(..4), bytes.get(8..12)) {
        (Some(b"RIFF"), Some(b"WAVE")) => {
            let file = Reader::little(bytes);
            decode_wave(chunk(&file, b"fmt ")?.rest(), chunk(&file, b"data")?.rest())
        }
        (Some(b"FORM"), Some(form @ (b"AIFF" | b"AIFC"))) => aiff(Reader::big(bytes), form == b"AIFC"),
        (Some(b".snd"), _) => sun(Reader::big(bytes)),
        _ if crate::mp3::recognises(bytes) => crate::mp3::decode(bytes),
        _ => Err(Error::unsupported("a sound that is neither WAV, AIFF, AU nor MP3")),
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

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA: u16 = 0x11;
const MP3: u16 = 0x55;

/// Whether [`decode_wave`] knows the codec of this number.
pub fn is_wave_codec(codec: u16) -> bool {
    [PCM, MS_ADPCM, A_LAW, MU_LAW, IMA, MP3].contains(&codec)
}

/// Samples as a WAV file's `fmt ` chunk describes them.
pub fn decode_wave(format: &[u8], data: &[u8]) -> Result<Clip> {
    let mut format = Reader::little(format);
    let (codec, channels, rate) = (format.u16()?, format.u16()?, format.u32()?);
    let (stereo, block_bytes) = (is_stereo(channels)?, usize::from(format.at(12)?.u16()?));
    let clip = |samples| Clip { stereo, ..Clip::mono(rate, samples) };
    match codec {
        PCM => decode_pcm(data, channels, format.at(14)?.u16()?, rate, ByteOrder::Little, false),
        MS_ADPCM => ms_adpcm::decode(data, stereo, block_bytes).map(clip),
        A_LAW => Coding::ALaw.decode(data, channels, rate),
        MU_LAW => Coding::MuLaw.decode(data, channels, rate),
        IMA => Ok(clip(ima::decode_wav(data, stereo, block_bytes))),
        MP3 => crate::mp3::decode(data),
        _ => Err(Error::unsupported(format!("a WAV of codec {codec}"))),
    }
}

fn sun(file: Reader<'_>) -> Result<Clip> {
    let field = |index: usize| file.at(4 * index)?.u32();
    let coding = match field(3)? {
        1 => Coding::MuLaw,
        size @ 2..=5 => Coding::Pcm { bits: 8 * (size as u16 - 1), order: ByteOrder::Big, signed: true },
        27 => Coding::ALaw,
        codec => return Err(Error::unsupported(format!("an AU file of codec {codec}"))),
    };
    let data = file.at(field(1)? as usize)?.rest();
    coding.decode(&data[..data.len().min(field(2)? as usize)], field(5)?.min(0xffff) as u16, field(4)?)
}

fn aiff(file: Reader<'_>, names_codec: bool) -> Result<Clip> {
    let mut common = chunk(&file, b"COMM")?;
    let (channels, _frames, bits) = (common.u16()?, common.u32()?, common.u16()?);
    // The rate is an 80-bit float.
    let (exponent, mantissa) = (common.u16()?, common.u64()?);
    let rate = mantissa.checked_shr(u32::from((16383_u16 + 63).wrapping_sub(exponent))).unwrap_or(0) as u32;
    let sound = chunk(&file, b"SSND")?;
    let data = sound.at((sound.at(0)?.u32()? as usize).saturating_add(8))?.rest();
    let code = if names_codec { common.array()? } else { *b"NONE" };
    let coding = Coding::named(if &code == b"NONE" { b"twos" } else { &code }, bits);
    let unknown = || Error::unsupported(format!("an AIFF of codec {}", code.escape_ascii()));
    coding.ok_or_else(unknown)?.decode(data, channels, rate)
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
