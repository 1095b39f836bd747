//! A digital video member's settings. The film itself is always a linked file.

use greenroom_core::{Reader, Result};
use greenroom_gfx::Rect;
use serde::{Deserialize, Serialize};

use super::quickdraw;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VideoInfo {
    /// Empty until the film is opened, if the record gives none.
    pub rect: Rect,
    pub looped: bool,
    pub paused_at_start: bool,
    pub direct_to_stage: bool,
    pub controller: bool,
    pub video: bool,
    pub sound: bool,
    pub crop: bool,
    pub centre: bool,
    pub preload: bool,
    pub pace: Pace,
    /// A member of the QuickTime Xtra, from version 6.5.
    pub is_xtra: bool,
}

/// `the frameRate`. All but the first show every frame, without sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pace {
    WithSound,
    Normal,
    Fastest,
    FramesPerSecond(u8),
}

/// Plays once, scaled to its sprite, with picture and sound.
impl Default for VideoInfo {
    fn default() -> Self {
        Self::of(Rect::default(), 0x0A)
    }
}

impl VideoInfo {
    pub(super) fn read(reader: &mut Reader<'_>) -> Result<Self> {
        Ok(Self::of(quickdraw::rect(reader)?, reader.u32()?))
    }

    fn of(rect: Rect, flags: u32) -> Self {
        let set = |bit: u32| flags & bit != 0;
        Self {
            rect,
            looped: set(0x10),
            paused_at_start: set(0x100),
            direct_to_stage: set(0x20),
            controller: set(0x40),
            video: !set(0x200),
            sound: set(8),
            crop: !set(2),
            centre: set(1),
            preload: set(0x400),
            pace: match flags & 0x3800 {
                0x0800 => Pace::Normal,
                0x1800 => Pace::Fastest,
                0x2800 => Pace::FramesPerSecond((flags >> 24) as u8),
                _ => Pace::WithSound,
            },
            is_xtra: false,
        }
    }

    pub(super) fn flags(&self) -> u32 {
        let pace = match self.pace {
            Pace::WithSound => 0,
            Pace::Normal => 0x0800,
            Pace::Fastest => 0x1800,
            Pace::FramesPerSecond(rate) => 0x2800 | u32::from(rate) << 24,
        };
        let bits = [
            (self.looped, 0x10),
            (self.paused_at_start, 0x100),
            (self.direct_to_stage, 0x20),
            (self.controller, 0x40),
            (!self.video, 0x200),
            (self.sound, 8),
            (!self.crop, 2),
            (self.centre, 1),
            (self.preload, 0x400),
        ];
        bits.into_iter().filter(|(is_set, _)| *is_set).fold(pace, |flags, (_, bit)| flags | bit)
    }
}
