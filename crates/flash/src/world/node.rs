//! One thing on a display list.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::MovieId;
use super::drawing::Drawing;
use super::sound::Levels;
use super::text::Field;
use crate::format::effect::{Blend, Filter};
use crate::format::timeline::Handler;
use crate::format::{CharacterId, Text};
use crate::library::Source;
use crate::script::{ObjectId, Value};
use crate::units::{Affine, Bounds, Matrix, Tint};

/// A node is also an object, whether or not scripts can reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(pub(crate) ObjectId);

/// What scripts call depth 0. A timeline's own depths lie below it.
pub const SCRIPT_DEPTHS: i32 = 16_384;
pub const LAST_DEPTH: i32 = 2_130_706_428;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Life {
    #[default]
    Here,
    /// It has been removed, and stays until the next frame so that its `unload` can run.
    Leaving,
    Gone,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    #[default]
    Empty,
    Sprite,
    /// The main timeline of its movie.
    Movie,
    /// With the size of its file.
    Picture(Source, u32),
    /// What was to be loaded into it could not be.
    Failed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Clip {
    pub content: Content,
    /// From 1, or 0 before its first.
    pub frame: u16,
    pub is_stopped: bool,
    pub has_begun: bool,
    /// With the movie that placed it, whose code they are.
    pub handlers: (MovieId, Vec<Handler>),
    pub drawing: Option<Box<Drawing>>,
    pub levels: Levels,
    pub locks_root: bool,
    /// Of what was loaded into it.
    pub url: Option<Text>,
    /// Something has been loaded into it, or unloaded from it.
    pub was_replaced: bool,
    pub scroll_rect: Option<Bounds>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ButtonState {
    #[default]
    Up,
    Over,
    Down,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum NodeKind {
    /// A shape, a morph or a static text.
    #[default]
    Art,
    Clip(Clip),
    /// With the shapes that take the mouse.
    Button(ButtonState, Vec<NodeId>),
    Field(Box<Field>),
    Video(Bounds),
}

/// A transform as scripts see it. It is kept once they have set it, since a matrix loses signs and angles.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pose {
    /// In percent.
    pub scales: [f64; 2],
    /// In degrees.
    pub rotation: f64,
    /// In radians.
    pub skew: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    pub kind: NodeKind,
    pub life: Life,
    /// It is kept after a removal, since references to a clip go by its path.
    pub parent: Option<NodeId>,
    /// By depth.
    pub children: Vec<NodeId>,
    pub depth: i32,
    pub name: Option<Text>,
    /// The name by which references find its successor.
    pub first_name: Option<Text>,
    pub movie: MovieId,
    pub version: u8,
    pub character: Option<CharacterId>,
    pub matrix: Matrix,
    pub pose: Option<Pose>,
    pub tint: Tint,
    pub ratio: u16,
    pub blend: Blend,
    pub filters: Vec<Filter>,
    pub is_hidden: bool,
    /// Its timeline moves it no more.
    pub is_moved_by_script: bool,
    pub is_made_by_script: bool,
    pub masks_to: Option<u16>,
    /// The two ends of `setMask`.
    pub mask: Option<NodeId>,
    pub masked: Option<NodeId>,
    /// What scripts have set and can read back, which changes nothing here.
    pub stored: BTreeMap<String, Value>,
}

impl Node {
    pub(super) fn nowhere() -> &'static Self {
        static NOWHERE: LazyLock<Node> = LazyLock::new(|| Node { life: Life::Gone, ..Node::default() });
        &NOWHERE
    }

    pub fn clip(&self) -> Option<&Clip> {
        if let NodeKind::Clip(clip) = &self.kind { Some(clip) } else { None }
    }

    pub fn clip_mut(&mut self) -> Option<&mut Clip> {
        if let NodeKind::Clip(clip) = &mut self.kind { Some(clip) } else { None }
    }

    pub fn field(&self) -> Option<&Field> {
        if let NodeKind::Field(field) = &self.kind { Some(field) } else { None }
    }

    /// It is laid out again afterwards.
    pub fn field_mut(&mut self) -> Option<&mut Field> {
        let NodeKind::Field(field) = &mut self.kind else { return None };
        field.layout = None;
        Some(field)
    }

    pub fn frame(&self) -> u16 {
        self.clip().map_or(0, |clip| clip.frame)
    }

    /// Its children, and a button's hit area.
    pub fn parts(&self) -> impl Iterator<Item = NodeId> {
        let area = if let NodeKind::Button(_, area) = &self.kind { area.as_slice() } else { &[] };
        self.children.iter().chain(area).copied()
    }

    pub fn add_references(&self, found: &mut Vec<ObjectId>) {
        found.extend(self.parts().chain(self.parent).chain(self.mask).chain(self.masked).map(|node| node.0));
    }

    pub fn byte_size(&self) -> usize {
        let drawn = self
            .clip()
            .and_then(|clip| clip.drawing.as_ref())
            .map_or(0, |drawing| 20 * drawing.shape.steps());
        size_of::<Self>() + drawn + self.field().map_or(0, Field::byte_size)
    }

    pub fn pose(&self) -> Pose {
        self.pose.unwrap_or_else(|| {
            let [a, b, c, d] = self.matrix.axes.map(f64::from);
            let (across, down) = (libm::atan2(b, a), libm::atan2(-c, d));
            let scales = Affine::from(self.matrix).scales().map(|scale| scale * 100.0);
            Pose { scales, rotation: across.to_degrees(), skew: down - across }
        })
    }

    pub fn set_pose(&mut self, pose: Pose) {
        let known = |number: f64| if number.is_nan() { 0.0 } else { number };
        let ([across, down], turn) =
            (pose.scales.map(|scale| known(scale) / 100.0), known(pose.rotation).to_radians());
        let ((sin, cos), (lean_sin, lean_cos)) = (libm::sincos(turn), libm::sincos(turn + pose.skew));
        if !pose.rotation.is_nan() || self.pose().rotation.is_nan() {
            self.matrix.axes =
                [across * cos, across * sin, -down * lean_sin, down * lean_cos].map(|it| known(it) as f32);
        }
        (self.pose, self.is_moved_by_script) = (Some(pose), true);
    }

    pub fn set_matrix(&mut self, matrix: Matrix) {
        (self.matrix, self.pose) = (matrix, None);
    }
}
