//! `VWSC` and `SCVW`, where each frame is a list of patches to the one before, and `VWLB`.

use std::ops::Range;

use greenroom_core::{Context, Error, Reader, Result};

use super::Frame;

/// A whole frame is kept this often, so that any frame is a short replay away.
const FRAMES_PER_KEY: usize = 64;
const CHANNELS: usize = 48;
const FRAME_BYTES: usize = Frame::EFFECT_BYTES + CHANNELS * Frame::CELL_BYTES;

#[derive(Clone, Debug, Default)]
pub struct Score {
    bytes: Vec<u8>,
    /// Where each frame's patches lie in `bytes`.
    patches: Vec<Range<u32>>,
    keys: Vec<[u8; FRAME_BYTES]>,
}

fn apply(mut patches: Reader<'_>, frame: &mut [u8]) -> Result<()> {
    while !patches.at_end() {
        let (length, offset) = (usize::from(patches.u16()?), usize::from(patches.u16()?));
        let bytes = patches.bytes(length)?;
        let Some(target) = frame.get_mut(offset..offset + length) else {
            return Err(patches.damaged(format!("a change at byte {offset}, beyond the last channel")));
        };
        target.copy_from_slice(bytes);
    }
    Ok(())
}

impl Score {
    pub fn read(reader: Reader<'_>) -> Result<Self> {
        let mut header = reader.clone();
        let (length, first_frame) = (header.u32()? as usize, header.u32()? as usize);
        let cell_bytes = reader.at(14)?.u16()?;
        if usize::from(cell_bytes) != Frame::CELL_BYTES {
            return Err(Error::unsupported(format!("a score with cells of {cell_bytes} bytes")));
        }
        let mut frames = reader.clone().take(length.min(reader.remaining()))?;
        let mut score = Self { bytes: frames.rest().to_vec(), ..Self::default() };
        frames.seek(first_frame)?;
        let mut frame = [0; FRAME_BYTES];
        while frames.remaining() >= 2 {
            let length = usize::from(frames.u16()?).saturating_sub(2);
            let start = frames.position() as u32;
            let applied = frames.take(length).and_then(|patches| apply(patches, &mut frame));
            applied.within(|| format!("frame {}", score.patches.len() + 1))?;
            if score.patches.len().is_multiple_of(FRAMES_PER_KEY) {
                score.keys.push(frame);
            }
            score.patches.push(start..frames.position() as u32);
        }
        Ok(score)
    }

    pub fn frame_count(&self) -> u32 {
        self.patches.len() as u32
    }

    pub fn channel_count(&self) -> usize {
        CHANNELS
    }

    /// Frames count from 1.
    pub fn frame(&self, number: u32) -> Option<Frame> {
        let index = number.checked_sub(1)? as usize;
        let mut frame = *self.keys.get(index / FRAMES_PER_KEY)?;
        for range in self.patches.get(index - index % FRAMES_PER_KEY..=index)? {
            apply(Reader::big(&self.bytes[range.start as usize..range.end as usize]), &mut frame).ok()?;
        }
        Frame::read(Reader::big(&frame)).ok()
    }

    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        (1..=self.frame_count()).filter_map(|number| self.frame(number))
    }

    pub fn byte_size(&self) -> usize {
        self.bytes.len() + size_of_val(self.patches.as_slice()) + size_of_val(self.keys.as_slice())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub frame: u32,
    pub name: Vec<u8>,
}

impl Label {
    /// In the order of their frames.
    pub fn read_all(mut reader: Reader<'_>) -> Result<Vec<Self>> {
        let count = match reader.u16() {
            Ok(0) | Err(_) => return Ok(Vec::new()),
            Ok(count) => usize::from(count),
        };
        let entries = reader.records(count + 1, 4, |entry| Ok((entry.u16()?, usize::from(entry.u16()?))))?;
        let mut labels = Vec::new();
        for (&(frame, start), &(_, end)) in entries.iter().zip(&entries[1..]) {
            let text = reader.rest().get(start..end).ok_or_else(|| reader.damaged("a label lies outside"))?;
            // The lines after the first are the marker's comment.
            let name = text.split(|&byte| byte == b'\r').next().unwrap_or_default().to_vec();
            labels.push(Self { frame: frame.into(), name });
        }
        labels.sort_by_key(|label| label.frame);
        Ok(labels)
    }
}
