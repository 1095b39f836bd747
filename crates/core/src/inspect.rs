//! What an engine shows to the inspector, as plain shapes and labels.

use crate::Rgb;

/// Across and down, in the pixels of the game's picture. It may lie outside the picture.
pub type Spot = [f32; 2];

/// One kind of thing drawn over the picture, which the user turns on by name.
#[derive(Clone, Debug, PartialEq)]
pub struct Overlay {
    pub name: &'static str,
    pub colour: Rgb,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// Straight lines from each spot to the next.
    Path(Vec<Spot>),
    /// A path that returns to its start.
    Outline(Vec<Spot>),
    /// Text with its top left corner at a spot.
    Label(Spot, String),
}

impl Mark {
    pub fn rectangle([left, top]: Spot, [right, bottom]: Spot) -> Self {
        Self::Outline(vec![[left, top], [right, top], [right, bottom], [left, bottom]])
    }
}

/// A grid of frames by channels, such as Director's score.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timeline {
    pub frame_count: u32,
    /// Frames count from 1.
    pub current_frame: u32,
    pub markers: Vec<(u32, String)>,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Track {
    pub name: String,
    /// A script has taken it over, so that it ignores its spans.
    pub is_puppet: bool,
    pub spans: Vec<Span>,
}

/// Frames in a row that hold the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    pub first_frame: u32,
    pub last_frame: u32,
    pub label: String,
}

/// A place where play can begin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// As [`crate::Options::start`] takes it.
    pub name: String,
    /// Shown beside the name and searched with it. May be empty.
    pub detail: String,
}
