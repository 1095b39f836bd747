//! `beginRecording` and its kin, with which scripts write the score's sprite channels.

use serde::{Deserialize, Serialize};

use super::Playback;
use crate::format::Cell;
use crate::lingo::values::{Fallible, Unit, fault};

/// The longest score that Director has.
const MOST_FRAMES: usize = 32_000;

/// A frame of a score that scripts have changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RecordedFrame {
    /// Its number in the file, or 0.
    pub stored: u32,
    /// In place of the stored ones.
    pub cells: Option<Vec<Cell>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScoreEdit {
    Update,
    Insert,
    Delete,
    Clear,
}

impl Playback {
    pub fn edit_score(&mut self, edit: ScoreEdit) -> Fallible<()> {
        if !self.world.movie.playhead.is_recording {
            return fault("changing the score needs beginRecording");
        }
        self.count_work(self.world.movie.channels.count(), Unit::Item);
        let mut cells: Vec<_> = self.world.movie.channels.iter().map(|(_, channel)| channel.cell).collect();
        cells.truncate(cells.iter().rposition(|cell| *cell != Cell::default()).map_or(0, |last| last + 1));
        self.machine.values.heap.charge(size_of_val(cells.as_slice()))?;
        let movie = &mut *self.world.movie;
        let (frame, frames) = (&mut movie.playhead.frame, movie.cast.recording_mut());
        let index = (*frame).max(1) as usize - 1;
        if index.max(frames.len()) >= MOST_FRAMES {
            return fault(format!("a score of more than {MOST_FRAMES} frames"));
        }
        frames.resize(frames.len().max(index + 1), RecordedFrame::default());
        match edit {
            ScoreEdit::Clear => frames[index] = RecordedFrame::default(),
            ScoreEdit::Delete => drop(frames.remove(index)),
            ScoreEdit::Update | ScoreEdit::Insert => {
                frames[index].cells = Some(cells);
                if edit == ScoreEdit::Insert {
                    frames.insert(index + 1, frames[index].clone());
                }
                *frame += 1;
            }
        }
        self.record_at(self.world.movie.playhead.frame);
        Ok(())
    }

    /// The head moves with no events, and may go past the end.
    pub fn record_at(&mut self, frame: u32) {
        let last =
            if self.world.movie.playhead.is_recording { MOST_FRAMES as u32 } else { self.last_frame() };
        self.world.movie.playhead.frame = frame.clamp(1, last);
        let scored = self.scored_frame();
        self.world.movie.channels.enter_frame(&scored.cells, self.machine.values.dialect.sprite_spans);
        self.world.movie.channels.drop_changes();
    }
}
