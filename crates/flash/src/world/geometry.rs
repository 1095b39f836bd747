//! Where nodes lie, and what is under a point.

use super::Player;
use super::events::Event;
use super::node::{Content, Life, NodeId, NodeKind};
use super::text::Flag;
use crate::format::Character;
use crate::library::Asset;
use crate::scene::Art;
use crate::script::Machine;
use crate::units::{Affine, Bounds, Matrix, Spot};

/// What lies at a point of the stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    Background,
    Art,
    Button,
    EditableText,
}

impl Player {
    /// From a node's own twips to its parent's.
    pub(super) fn placing(&self, node: NodeId) -> Matrix {
        match self[node].clip().and_then(|clip| clip.scroll_rect) {
            Some(window) => {
                self[node].matrix.around(&Matrix::moving([window.left, window.top].map(i32::wrapping_neg)))
            }
            None => self[node].matrix,
        }
    }

    /// From a node's own twips to the stage's.
    pub(crate) fn to_stage(&self, node: NodeId) -> Matrix {
        self.lineage(node).skip(1).fold(self.placing(node), |inner, outer| self.placing(outer).around(&inner))
    }

    pub(crate) fn to_local(&self, node: NodeId, spot: Spot) -> Spot {
        self.to_stage(node).inverse().map_or(spot, |inverse| inverse.apply(spot))
    }

    /// What it shows apart from its children.
    pub(super) fn art_of(&self, node: NodeId) -> Option<Art> {
        let it = &self[node];
        match &it.kind {
            NodeKind::Art => Some(Art::Character(Asset(self.source(it.movie), it.character?), it.ratio)),
            NodeKind::Clip(clip) => match &clip.content {
                Content::Picture(source, _) => Some(Art::File(source.clone())),
                _ => clip.drawing.as_ref().map(|drawing| Art::Drawing(drawing.shape.clone())),
            },
            _ => None,
        }
    }
}

impl Machine<'_> {
    fn own_bounds(&mut self, node: NodeId) -> Option<Bounds> {
        match self[node].kind {
            NodeKind::Field(_) => return Some(self.layout(node).bounds),
            NodeKind::Video(bounds) => return Some(bounds),
            NodeKind::Art => {
                if let Some(Character::Morph(morph)) =
                    self.movie(self[node].movie).characters.get(&self[node].character?)
                {
                    return Some(morph.first_bounds());
                }
            }
            _ => {}
        }
        let art = self.art_of(node)?;
        self.library.shape(&art).bounds
    }

    /// With all its children, where `matrix` puts it.
    pub(crate) fn bounds(&mut self, node: NodeId, matrix: Matrix) -> Option<Bounds> {
        self.count(4);
        if let Some(window) = self[node].clip().and_then(|clip| clip.scroll_rect) {
            return Some(matrix.bounds_of(Bounds::sized([0, 0], [window.width(), window.height()])));
        }
        let own = self.own_bounds(node).map(|bounds| matrix.bounds_of(bounds));
        let children = self[node].children.clone().into_iter();
        children
            .filter_map(|child| self.bounds(child, matrix.around(&self[child].matrix)))
            .chain(own)
            .reduce(Bounds::union)
    }

    pub(crate) fn stage_bounds(&mut self, node: NodeId) -> Option<Bounds> {
        self.bounds(node, self.to_stage(node))
    }

    /// Whether a point of the stage lies on what a node draws. Fields and videos count as their boxes.
    pub(crate) fn covers(&mut self, node: NodeId, spot: Spot, counts_hidden: bool) -> bool {
        self.covers_at(node, self.to_stage(node), spot, counts_hidden) && self.shows_through_mask(node, spot)
    }

    fn shows_through_mask(&mut self, node: NodeId, spot: Spot) -> bool {
        let Some(mask) = self[node].mask else { return true };
        // A mask may hold what it masks.
        self[node].mask = None;
        let shows = self.covers_at(mask, self.to_stage(mask), spot, true);
        self[node].mask = Some(mask);
        shows
    }

    fn covers_at(&mut self, node: NodeId, matrix: Matrix, spot: Spot, counts_hidden: bool) -> bool {
        self.count(4);
        let Some(local) = matrix.inverse().map(|inverse| inverse.apply(spot)) else { return false };
        let is_outside =
            self[node].clip().and_then(|clip| clip.scroll_rect).is_some_and(|window| !window.contains(local));
        if is_outside || self[node].is_hidden && !counts_hidden || self.callbacks >= crate::limits::CALLBACKS
        {
            return false;
        }
        let is_own = match self.art_of(node) {
            Some(art) => {
                let shape = self.library.shape(&art);
                shape.bounds.is_some_and(|bounds| bounds.contains(local)) && {
                    self.count(shape.steps() / 4);
                    shape.contains(
                        local,
                        20.0 / Affine::from(matrix).scales().into_iter().fold(1e-3, f64::max),
                    )
                }
            }
            None => self.own_bounds(node).is_some_and(|bounds| bounds.contains(local)),
        };
        self.callbacks += 1;
        let is_hit = is_own
            || self.children_under(node, matrix, spot).into_iter().any(|(child, matrix)| {
                self.covers_at(child, matrix, spot, counts_hidden) && self.shows_through_mask(child, spot)
            });
        self.callbacks -= 1;
        is_hit
    }

    /// Those that no layer's mask hides at a point, from the front, with their transforms.
    fn children_under(&mut self, node: NodeId, matrix: Matrix, spot: Spot) -> Vec<(NodeId, Matrix)> {
        let (mut shown, mut hidden_to) = (Vec::new(), -1);
        for child in self[node].children.clone() {
            let matrix = matrix.around(&self.placing(child));
            let masks_to = self[child].masks_to;
            match masks_to {
                Some(last) if !self.covers_at(child, matrix, spot, true) => {
                    hidden_to = hidden_to.max(last.into())
                }
                None if self[child].masked.is_none() && (hidden_to < 0 || self[child].depth > hidden_to) => {
                    shown.push((child, matrix))
                }
                _ => {}
            }
        }
        shown.reverse();
        shown
    }

    /// A property that is taken as true unless a script has made it false.
    pub(super) fn allows(&mut self, node: NodeId, name: &str) -> bool {
        self.within(node, |m| {
            m.get(node.0, name).map(|value| value.is_undefined() || m.truth(&value)).unwrap_or(true)
        })
    }

    pub(crate) fn acts_as_button(&mut self, node: NodeId) -> bool {
        let Some(clip) = self[node].clip().filter(|_| self[node].parent.is_some()) else { return false };
        let heard = clip.handlers.1.iter().fold(0, |events, handler| events | handler.events);
        self.within(node, |m| {
            Event::OF_BUTTONS.iter().any(|event| heard & event.0.bits() != 0 || m.has(node.0, event.1))
        })
    }

    fn pick_in(&mut self, node: NodeId, matrix: Matrix, spot: Spot) -> Option<NodeId> {
        if self[node].is_hidden || self[node].life != Life::Here || matches!(self[node].kind, NodeKind::Art) {
            return None;
        }
        let is_hit = match &self[node].kind {
            NodeKind::Button(_, area) => area
                .clone()
                .into_iter()
                .any(|part| self.covers_at(part, matrix.around(&self[part].matrix), spot, true)),
            NodeKind::Field(field) => field.has(Flag::Editable) && self.covers_at(node, matrix, spot, false),
            _ => {
                self.acts_as_button(node)
                    && match self.within(node, |m| {
                        m.get(node.0, "hitArea").ok().and_then(|it| m.as_node(m.object(&it)?))
                    }) {
                        Some(area) => self.covers(area, spot, true),
                        None => self.covers_at(node, matrix, spot, false),
                    }
            }
        };
        let found = is_hit.then_some(node).or_else(|| {
            self.children_under(node, matrix, spot)
                .into_iter()
                .find_map(|(child, matrix)| self.pick_in(child, matrix, spot))
        });
        found.filter(|_| self.shows_through_mask(node, spot))
    }

    /// The frontmost button or input field at a point.
    pub(super) fn pick(&mut self, spot: Spot) -> Option<NodeId> {
        let levels = if self.switches.buttons { self.levels.clone() } else { Vec::new() };
        levels.into_iter().rev().find_map(|level| self.pick_in(level, self[level].matrix, spot))
    }

    /// The frontmost clip that draws at a point, `except` for one and its children.
    pub(crate) fn clip_under(&mut self, spot: Spot, except: NodeId) -> Option<NodeId> {
        let mut pending: Vec<_> = self.levels.iter().map(|&level| (level, self[level].matrix)).collect();
        while let Some((node, matrix)) = pending.pop() {
            let has_children = self[node].clip().is_some() && !self[node].children.is_empty();
            match has_children {
                _ if node == except || self[node].is_hidden => {}
                true => pending.extend(self.children_under(node, matrix, spot).into_iter().rev()),
                _ if self.covers_at(node, matrix, spot, false) => {
                    return self.lineage(node).find(|&it| self[it].clip().is_some());
                }
                _ => {}
            }
        }
        None
    }

    /// Whether anything is drawn at a point. It runs no script, and changes nothing.
    pub fn is_opaque_at(&mut self, spot: Spot) -> bool {
        let spent = self.thread.spent;
        let is_opaque = self.levels.clone().into_iter().any(|level| self.covers(level, spot, false));
        self.thread.spent = spent;
        is_opaque
    }

    pub fn hit(&mut self, spot: Spot) -> Hit {
        match self.pick(spot) {
            Some(node) if self[node].field().is_some() => Hit::EditableText,
            Some(_) => Hit::Button,
            None if self.is_opaque_at(spot) => Hit::Art,
            None => Hit::Background,
        }
    }
}
