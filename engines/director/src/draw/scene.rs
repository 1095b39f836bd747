//! What the stage shows, as plain data.

use std::ops::Range;
use std::sync::Arc;

use greenroom_gfx::{Palette, Rect};
use serde::{Deserialize, Serialize};

use crate::assets::AssetId;
use crate::format::{BuiltInPalette, ButtonKind, FieldInfo, Ink, Platform, ShapeKind, StyledText};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Depth {
    /// 8 bits: the stage holds palette indices.
    Indexed,
    /// 32 bits.
    Direct,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    pub width: u16,
    pub height: u16,
    pub depth: Depth,
    pub colour: u8,
    /// What colours are matched against.
    pub palette: Arc<Palette>,
    /// What an 8-bit stage is seen through instead, while a fade or a cycle is under way.
    pub shown_palette: Option<Arc<Palette>>,
    /// Back to front. A film loop's sprites all carry its channel.
    pub sprites: Vec<Sprite>,
}

impl Scene {
    /// Empty and white, with the Mac's system palette.
    pub fn new(width: u16, height: u16, depth: Depth) -> Self {
        let palette = Arc::new(BuiltInPalette::SystemMac.colours());
        Self { width, height, depth, colour: 0, palette, shown_palette: None, sprites: Vec::new() }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width.into(), self.height.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sprite {
    pub channel: u16,
    /// Bitmaps and shapes are stretched to it. For a field or a button see [`Field::size`].
    pub rect: Rect,
    pub ink: Ink,
    pub fore_colour: u8,
    pub back_colour: u8,
    /// 255 is opaque.
    pub blend: u8,
    pub trails: bool,
    /// Inverted, as while the mouse is down on it.
    pub hilite: bool,
    pub look: Look,
}

impl Sprite {
    pub(super) fn is_invisible(&self) -> bool {
        self.blend == 0 || matches!(self.look, Look::Shape { filled: false, line_size: 0, .. })
    }

    /// Black on white, in copy ink.
    pub fn new(channel: u16, rect: Rect, look: Look) -> Self {
        let ink = Ink::Copy;
        Self {
            channel,
            rect,
            ink,
            fore_colour: 255,
            back_colour: 0,
            blend: 255,
            trails: false,
            hilite: false,
            look,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    /// `mask` is the next member, if that is a bitmap; only mask ink uses it.
    Bitmap {
        image: AssetId,
        mask: Option<AssetId>,
    },
    /// Unfilled with a line size of 0, it is an invisible hotspot.
    Shape {
        kind: ShapeKind,
        filled: bool,
        pattern: u16,
        line_size: u8,
    },
    Field(Field),
    Button {
        kind: ButtonKind,
        checked: bool,
        label: Field,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    pub text: Arc<StyledText>,
    /// The character set of `text`.
    pub platform: Platform,
    /// With the current scroll.
    pub info: FieldInfo,
    /// In bytes of the text; an empty range is the caret.
    pub selection: Option<Range<usize>>,
}
