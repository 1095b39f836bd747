//! `.lip` files: which sound a speaker is making, in frames of 16 ms.

use greenroom_core::{Error, Reader, Result, Writer};

const MAGIC: &[u8] = b"LIP!";

/// The phonemes, as IPA letters, that share each talk chore. Any other closes the mouth.
const MOUTH_SHAPES: [&str; 10] =
    ["_", "ɑaæɔəe", "ʧdʤkrɻɹsʃtɾzʒ.", "i", "fv", "ðlɫθ", "bmp", "o", "ʌɛɨgɡhɪnŋj", "ɚɝʊuw"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LipSync {
    /// Frames, in rising order, with the phoneme that starts at each.
    pub cues: Vec<(u16, char)>,
}

impl LipSync {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut from = Reader::little(bytes);
        if from.bytes(4)? != MAGIC {
            return Err(Error::damaged("not a lip file: it does not start with LIP!"));
        }
        from.skip(from.remaining().min(4))?;
        let cue = |from: &mut Reader| Ok((from.u16()?, char::from_u32(from.u16()?.into()).unwrap_or('_')));
        Ok(Self { cues: from.records(from.remaining() / 4, 4, cue)? })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut to = Writer::little();
        to.bytes(MAGIC).u32(4 * self.cues.len() as u32);
        self.cues.iter().fold(&mut to, |to, &(frame, phoneme)| to.u16(frame).u16(phoneme as u16));
        to.finish()
    }

    /// The index of the talk chore for this moment.
    pub fn mouth_at(&self, milliseconds: u32) -> usize {
        let frame = u64::from(milliseconds) / 16;
        let cue = self.cues.iter().take_while(|cue| u64::from(cue.0) <= frame).last();
        cue.and_then(|cue| MOUTH_SHAPES.iter().position(|shape| shape.contains(cue.1))).unwrap_or(0)
    }
}
