//! `beginRecording` and its kin, with which scripts write the score's sprite channels.

use serde::{Deserialize, Serialize};

use super::Playback;
use crate::format::Cell;
use crate::script::values::{Fallible, fault};

/// The longest score that Director has.
const MOST_FRAMES: usize = 32_000;

/// A frame of a score that scripts have changed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Take {
    /// Its number in the file, or 0.
    pub stored: u32,
    /// In place of the stored ones.
    pub cells: Option<Vec<Cell>>,
}

impl Playback<'_> {
    /// Returns whether it is such a command.
    pub(super) fn recording_command(&mut self, name: &str) -> Fallible<bool> {
        let edits = ["updateframe", "insertframe", "duplicateframe", "deleteframe", "clearframe"];
        match name {
            "beginrecording" | "endrecording" => self.world.head.is_recording = name == "beginrecording",
            _ if !edits.contains(&name) => return Ok(false),
            _ if self.world.head.is_recording => self.edit_score(name)?,
            _ => return fault(format!("{name} needs beginRecording")),
        }
        self.record_at(self.world.head.frame);
        Ok(true)
    }

    fn edit_score(&mut self, name: &str) -> Fallible<()> {
        let mut cells: Vec<_> = self.world.channels.iter().map(|(_, channel)| channel.cell).collect();
        cells.truncate(cells.iter().rposition(|cell| *cell != Cell::default()).map_or(0, |last| last + 1));
        let (frame, takes) = (&mut self.world.head.frame, self.world.cast.takes_mut());
        let index = (*frame).max(1) as usize - 1;
        if index.max(takes.len()) >= MOST_FRAMES {
            return fault(format!("a score of more than {MOST_FRAMES} frames"));
        }
        takes.resize(takes.len().max(index + 1), Take::default());
        match name {
            "clearframe" => takes[index] = Take::default(),
            "deleteframe" => drop(takes.remove(index)),
            _ => {
                takes[index].cells = Some(cells);
                if name != "updateframe" {
                    takes.insert(index + 1, takes[index].clone());
                }
                *frame += 1;
            }
        }
        Ok(())
    }

    /// The head moves with no events, and may go past the end.
    pub(super) fn record_at(&mut self, frame: u32) {
        let last = if self.world.head.is_recording { MOST_FRAMES as u32 } else { self.last_frame() };
        self.world.head.frame = frame.clamp(1, last);
        let scored = self.scored_frame();
        self.world.channels.enter_frame(&scored.cells);
        self.world.channels.drop_changes();
    }
}
