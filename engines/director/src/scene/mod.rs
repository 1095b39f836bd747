//! What the stage shows, as plain data, and what follows from it: where text breaks and what a click hits.

pub(crate) mod canvas;
pub(crate) mod field;
mod figure;
mod hit;
mod layout;
mod mapping;
mod renderer;
mod rendering;
mod resources;
mod typeface;

use std::ops::Range;
use std::sync::Arc;

pub use greenroom_director_ink::colours::Depth;
use greenroom_gfx::{Palette, Point, Rect};
use serde::{Deserialize, Serialize};

pub(crate) use self::figure::Figure;
pub use self::layout::{Layout, Line};
pub use self::mapping::Quad;
pub(crate) use self::mapping::stretched;
pub use self::renderer::{Display, Renderer};
pub(crate) use self::rendering::cover;
pub use self::resources::Resources;
pub(crate) use self::typeface::Typeface;
use crate::assets::Image;
use crate::format::{
    BuiltInPalette, ButtonKind, Cell, Colour, FieldInfo, FilmLoopInfo, Ink, Platform, ShapeKind, StyledText,
    VectorShape,
};
use crate::lingo::library::map_point;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    pub width: u16,
    pub height: u16,
    pub depth: Depth,
    pub colour: Colour,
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
        Self {
            width,
            height,
            depth,
            colour: Colour::WHITE,
            palette,
            shown_palette: None,
            sprites: Vec::new(),
        }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width.into(), self.height.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sprite {
    pub channel: u16,
    /// `the locZ`, by which sprites are ordered before their channels.
    pub layer: i32,
    /// Bitmaps and shapes are stretched to it. For a field or a button see [`Field::size`].
    pub rect: Rect,
    /// Of a picture that is turned, skewed or warped. `rect` is then its bounds.
    pub quad: Option<Quad>,
    /// Of a part of a film loop or a linked movie that is cropped: where it may be seen.
    pub clip: Option<Rect>,
    /// Across and down, where there is no quad.
    pub flipped: [bool; 2],
    pub ink: Ink,
    pub fore_colour: Colour,
    pub back_colour: Colour,
    /// 255 is opaque.
    pub blend: u8,
    pub trails: bool,
    /// Inverted, as while the mouse is down on it.
    pub hilite: bool,
    pub look: Look,
}

/// Where a film loop or a linked movie goes within its sprite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Framing {
    pub place: Rect,
    clip: Option<Rect>,
}

impl Framing {
    /// One that is cropped keeps the size of `natural`, and any other is scaled to the sprite.
    pub(crate) fn new(info: FilmLoopInfo, natural: Rect, sprite: Rect) -> Self {
        let spare = Point::new(sprite.width() - natural.width(), sprite.height() - natural.height());
        if !info.crop || spare == Point::ZERO {
            return Self { place: sprite, clip: None };
        }
        let margin = if info.centre { Point::new(spare.x / 2, spare.y / 2) } else { Point::ZERO };
        Self {
            place: Rect::sized(sprite.top_left() + margin, natural.width(), natural.height()),
            clip: Some(sprite),
        }
    }
}

impl Sprite {
    pub(crate) fn is_invisible(&self) -> bool {
        self.blend == 0 || matches!(self.look, Look::Shape { filled: false, line_size: 0, .. })
    }

    /// Moves and scales it, as the area `from` goes to `to`. Fields and buttons keep their size.
    pub(crate) fn fit(&mut self, from: Rect, to: Rect) {
        let mapped = |rect: Rect| {
            let corners = [rect.top_left(), Point::new(rect.right, rect.bottom)];
            let [near, far] = corners.map(|corner| map_point(corner, from, to));
            Rect::new(near.x, near.y, far.x, far.y)
        };
        self.clip = self.clip.map(mapped);
        let along = |at: f64, from: (i32, i32), to: (i32, i32)| {
            f64::from(to.0) + (at - f64::from(from.0)) * (f64::from(to.1) / f64::from(from.1.max(1)))
        };
        self.quad = self.quad.map(|quad| {
            quad.map(|[x, y]| {
                [
                    along(x, (from.left, from.width()), (to.left, to.width())),
                    along(y, (from.top, from.height()), (to.top, to.height())),
                ]
            })
        });
        self.rect = match self.look {
            Look::Field(_) | Look::Button { .. } => {
                self.rect.offset(mapped(self.rect).top_left() - self.rect.top_left())
            }
            _ => self.quad.map_or(mapped(self.rect), Quad::bounds),
        };
    }

    /// As a part of the sprite of a film loop or a linked movie.
    pub(crate) fn embed(&mut self, from: Rect, framing: Framing, whole: &Cell) {
        self.fit(from, framing.place);
        self.clip = self.clip.into_iter().chain(framing.clip).reduce(Rect::intersection);
        self.trails |= whole.trails;
        self.blend = (u16::from(self.blend) * u16::from(whole.blend) / 255) as u8;
    }

    /// Black on white, in copy ink.
    pub fn new(channel: u16, rect: Rect, look: Look) -> Self {
        let ink = Ink::Copy;
        Self {
            channel,
            layer: channel.into(),
            rect,
            quad: None,
            clip: None,
            flipped: [false; 2],
            ink,
            fore_colour: Colour::BLACK,
            back_colour: Colour::WHITE,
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
        image: Image,
        mask: Option<Image>,
        /// If its alpha is used: how opaque a pixel must be to take a click.
        alpha_threshold: Option<u8>,
    },
    Text(Field),
    /// Drawn at this size, so that it stays sharp.
    VectorShape {
        shape: Arc<VectorShape>,
        size: Point,
        /// The part of its plane that is shown, if that is not just its bounds.
        view: Option<Rect>,
    },
    Flash(Arc<greenroom_flash::Scene>),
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
        mark: CheckMark,
        label: Field,
    },
    /// A shape that is filled with copies of a part of a picture.
    Tiled {
        kind: ShapeKind,
        line_size: u8,
        image: Image,
        part: Rect,
    },
}

/// `the checkBoxType`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckMark {
    Cross,
    Inset,
    Filled,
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
    /// Only a text member has this: the size from which its type is anti-aliased.
    pub smooth_from: Option<u16>,
    pub typesetting: crate::format::Typesetting,
}
