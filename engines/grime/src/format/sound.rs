//! Sound files: VIMA blocks in an `MCMP` table, AIFF, WAV and MP3.

use greenroom_audio::{Clip, decode_file, mp3, wav};
use greenroom_core::{Context, Error, Reader, Result, Writer};

use super::fields::{ReadFields, WriteFields};
use super::vima;

const BLOCK_SAMPLES: usize = 4096;

pub fn recognises(head: &[u8]) -> bool {
    mp3::recognises(head)
        || matches!(head.first_chunk(), Some(b"MCMP" | b"iMUS" | b"FORM" | b"RIFF" | b"SCRX"))
}

/// Recognises the kind by content.
pub fn read(bytes: &[u8]) -> Result<Clip> {
    match bytes.first_chunk() {
        Some(b"MCMP") => read_plain(&expand(bytes).within(|| "MCMP")?),
        _ => read_plain(bytes),
    }
}

fn read_plain(bytes: &[u8]) -> Result<Clip> {
    match bytes.first_chunk() {
        Some(b"iMUS") => read_imus(bytes),
        Some(b"FORM" | b"RIFF") => decode_file(bytes),
        Some(b"SCRX") => Err(Error::unsupported("the PlayStation 2's SCX sound")),
        _ => mp3::decode(bytes),
    }
}

/// The blocks make up a WAV or iMUS file.
fn expand(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut from = Reader::big(bytes).at(4)?;
    let count = from.u16()?;
    let blocks = from.records(count.into(), 9, |from| Ok((from.u8()?, from.count()?, from.count()?)))?;
    let codec_bytes = from.u16()?;
    let codecs = from.bytes(codec_bytes.into())?.as_chunks::<5>().0;
    let mut plain = Vec::new();
    for (codec, size, stored_size) in blocks {
        let block = from.bytes(stored_size)?;
        match codecs.get(usize::from(codec)) {
            Some(b"NULL\0") => plain.extend_from_slice(block),
            Some(b"VIMA\0") => {
                plain.extend(vima::decode(block, size / 2)?.into_iter().flat_map(i16::to_le_bytes))
            }
            Some(other) => {
                return Err(Error::unsupported(format!("the codec {}", other[..4].escape_ascii())));
            }
            None => return Err(from.damaged(format!("a block names codec {codec} of {}", codecs.len()))),
        }
    }
    Ok(plain)
}

fn read_imus(bytes: &[u8]) -> Result<Clip> {
    let mut from = Reader::big(bytes).at(12)?;
    let map_bytes = from.count()?;
    let mut map = from.take(map_bytes)?;
    let mut format = loop {
        let (tag, length) = (map.array()?, map.count()?);
        let body = map.take(length)?;
        if tag == *b"FRMT" {
            break body.at(8)?;
        }
    };
    let (bits, rate, channels) = (format.u32()?, format.u32()?, format.u32()?);
    if bits != 16 || !(1..=2).contains(&channels) {
        return Err(Error::unsupported(format!("iMUS sound of {bits} bits and {channels} channels")));
    }
    from.skip(8)?;
    let samples = from.rest().as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    Ok(Clip { stereo: channels == 2, ..Clip::mono(rate, samples) })
}

/// What describes the samples inside an `MCMP` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// As in voices.
    Wav,
    /// As in Grim's music.
    Imus,
}

pub fn write_vima(clip: &Clip, header: Header) -> Vec<u8> {
    let header = match header {
        Header::Wav => wav::header(clip.rate, clip.stereo, clip.frames() as u64),
        Header::Imus => {
            let mut to = Writer::big();
            to.bytes(b"iMUS")
                .count(clip.byte_size() + 44)
                .bytes(b"MAP ")
                .u32(28)
                .bytes(b"FRMT")
                .u32(20)
                .u32(52)
                .u32(0);
            to.u32(16).u32(clip.rate).u32(1 + u32::from(clip.stereo)).bytes(b"DATA").count(clip.byte_size());
            to.finish()
        }
    };
    let coded =
        clip.samples.chunks(BLOCK_SAMPLES).map(|part| (1, 2 * part.len(), vima::encode(part, clip.stereo)));
    let blocks: Vec<_> = [(0, header.len(), header)].into_iter().chain(coded).collect();
    let mut to = Writer::big();
    to.bytes(b"MCMP").u16(blocks.len() as u16);
    blocks.iter().fold(&mut to, |to, (codec, size, block)| to.u8(*codec).count(*size).count(block.len()));
    blocks.iter().fold(to.u16(10).bytes(b"NULL\0VIMA\0"), |to, (_, _, block)| to.bytes(block));
    to.finish()
}

pub fn write_aiff(clip: &Clip) -> Vec<u8> {
    let mut to = Writer::big();
    to.bytes(b"FORM").count(clip.byte_size() + 46).bytes(b"AIFFCOMM").u32(18);
    to.u16(1 + u16::from(clip.stereo)).count(clip.frames()).u16(16);
    // The rate is an 80-bit float.
    let exponent = clip.rate.max(1).ilog2();
    to.u16(16383 + exponent as u16).u64(u64::from(clip.rate) << (63 - exponent));
    to.bytes(b"SSND").count(clip.byte_size() + 8).zeros(8);
    clip.samples.iter().fold(&mut to, |to, &sample| to.i16(sample));
    to.finish()
}
