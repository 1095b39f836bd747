//! What a movie shows at one moment, as plain data.

use std::sync::Arc;

use greenroom_core::Rgb;
use serde::{Deserialize, Serialize};

use crate::format::effect::{Blend, Filter};
use crate::format::font::GlyphRun;
use crate::format::shape::Shape;
use crate::library::{Asset, Face, Source};
use crate::units::{Affine, Matrix, Tint};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Art {
    /// A shape, a static text, or a morph with how far it has gone.
    Character(Asset, u16),
    Drawing(Arc<Shape>),
    Glyphs(Arc<Vec<GlyphRun<Face>>>),
    /// A picture that was loaded in place of a movie.
    File(Source),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figure {
    pub art: Art,
    pub matrix: Matrix,
    pub tint: Tint,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Figure(Figure),
    /// What follows, up to its `End`, is seen only through these.
    Mask(Vec<Figure>),
    /// What follows, up to its `End`, is drawn apart and then filtered, tinted and blended as one.
    Group {
        blend: Blend,
        filters: Vec<Filter>,
        tint: Tint,
    },
    End,
}

/// Back to front, in twips of the movie's stage.
pub type Items = Arc<Vec<Item>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    /// Tells one player's scenes from another's.
    pub owner: u64,
    pub items: Items,
    /// In pixels.
    pub size: [u16; 2],
    /// From twips to those pixels.
    pub view: Affine,
    /// Without one it is clear.
    pub background: Option<Rgb>,
    /// Whether edges are anti-aliased.
    pub is_smooth: bool,
}
