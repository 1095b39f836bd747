//! Flash 8's blend modes and filters.

use serde::{Deserialize, Serialize};

use crate::units::{Rgba, colour};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    #[default]
    Normal,
    Layer,
    Multiply,
    Screen,
    Lighten,
    Darken,
    Difference,
    Add,
    Subtract,
    Invert,
    Alpha,
    Erase,
    Overlay,
    HardLight,
}

impl Blend {
    /// In the order of their numbers, which count from 1.
    pub const ALL: [Self; 14] = {
        use Blend::*;
        [
            Normal, Layer, Multiply, Screen, Lighten, Darken, Difference, Add, Subtract, Invert, Alpha,
            Erase, Overlay, HardLight,
        ]
    };

    pub fn numbered(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number.saturating_sub(1))).copied()
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl From<swf::BlendMode> for Blend {
    fn from(mode: swf::BlendMode) -> Self {
        Self::numbered(mode as u8).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blur {
    /// The width and height of its box, in pixels.
    pub size: [f32; 2],
    pub passes: u8,
}

/// A drop shadow, or with no distance a glow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shadow {
    pub blur: Blur,
    pub colour: Rgba,
    pub distance: f32,
    /// In degrees.
    pub angle: f32,
    pub strength: f32,
    pub is_inner: bool,
    pub knocks_out: bool,
    pub hides_object: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Filter {
    Blur(Blur),
    DropShadow(Shadow),
    Glow(Shadow),
    ColourMatrix(Vec<f32>),
    /// By its class's name. It is reported, and changes nothing.
    Other(String),
}

/// One that holds a NaN differs from itself, and is merely drawn again.
impl Eq for Filter {}

impl From<&swf::Filter> for Filter {
    fn from(filter: &swf::Filter) -> Self {
        let blur = |x: swf::Fixed16, y: swf::Fixed16, passes| Blur { size: [x.to_f32(), y.to_f32()], passes };
        match filter {
            swf::Filter::BlurFilter(it) => Self::Blur(blur(it.blur_x, it.blur_y, it.num_passes())),
            swf::Filter::DropShadowFilter(it) => Self::DropShadow(Shadow {
                blur: blur(it.blur_x, it.blur_y, it.num_passes()),
                colour: colour(it.color),
                distance: it.distance.to_f32(),
                angle: it.angle.to_f32().to_degrees(),
                strength: it.strength.to_f32(),
                is_inner: it.is_inner(),
                knocks_out: it.is_knockout(),
                hides_object: it.hide_object(),
            }),
            swf::Filter::GlowFilter(it) => Self::Glow(Shadow {
                blur: blur(it.blur_x, it.blur_y, it.num_passes()),
                colour: colour(it.color),
                distance: 0.0,
                angle: 0.0,
                strength: it.strength.to_f32(),
                is_inner: it.is_inner(),
                knocks_out: it.is_knockout(),
                hides_object: false,
            }),
            swf::Filter::ColorMatrixFilter(it) => Self::ColourMatrix(it.matrix.to_vec()),
            swf::Filter::BevelFilter(_) => Self::Other("BevelFilter".into()),
            swf::Filter::GradientGlowFilter(_) => Self::Other("GradientGlowFilter".into()),
            swf::Filter::GradientBevelFilter(_) => Self::Other("GradientBevelFilter".into()),
            swf::Filter::ConvolutionFilter(_) => Self::Other("ConvolutionFilter".into()),
        }
    }
}
