//! MPEG audio, layer III.

use greenroom_core::{Error, Result, limits};

use crate::Clip;

/// Whether these first bytes are an ID3 tag or a frame's header.
pub fn recognises(head: &[u8]) -> bool {
    matches!(head, [b'I', b'D', b'3', ..] | [0xff, 0xe2..=0xfb, ..])
}

/// Tags and other bytes between frames are passed over.
pub fn decode(bytes: &[u8]) -> Result<Clip> {
    // At the lowest bit rates a byte becomes up to 48 bytes of samples.
    limits::file_bytes(bytes.len() as u64 * 12)?;
    let decoded = nanomp3::decode_all::<i16>(bytes);
    match decoded.channels.filter(|_| !decoded.samples.is_empty()) {
        Some(nanomp3::Channels::Mono) => Ok(Clip::mono(decoded.sample_rate, decoded.samples)),
        Some(nanomp3::Channels::Stereo) => Ok(Clip::stereo(decoded.sample_rate, decoded.samples)),
        None => Err(Error::damaged("there is no MP3 frame in it")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_frame_with_no_data_is_1152_samples_of_silence() {
        // MPEG-1, 128 kbit/s, 44.1 kHz, mono: 417 bytes a frame.
        let frame = [[0xff, 0xfb, 0x90, 0xc0].as_slice(), &[0; 413]].concat();
        let clip = crate::decode_file(&frame.repeat(4)).unwrap();
        assert_eq!(clip, crate::Clip::mono(44_100, vec![0; 4 * 1152]));
        assert!(super::decode(b"ID3 and no more").is_err());
    }
}
