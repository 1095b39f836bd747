//! From the display list to a scene's items.

use std::sync::Arc;

use super::node::{Life, NodeId};
use crate::format::effect::{Blend, Filter};
use crate::format::shape::{Paint, Shape};
use crate::scene::{Art, Figure, Item, Items};
use crate::script::Machine;
use crate::units::{Bounds, Matrix, Tint};

pub(super) fn rectangle(bounds: Bounds, colour: [u8; 4], matrix: Matrix, tint: Tint) -> Figure {
    Figure { art: Art::Drawing(Arc::new(Shape::rectangle(bounds, Paint::Solid(colour), None))), matrix, tint }
}

impl Machine<'_> {
    /// What the stage shows now. While nothing changes it is the same list, and is not made again.
    pub fn items(&mut self) -> Items {
        if !self.is_shown_current {
            let (mut items, spent) = (Vec::new(), (self.spent, self.thread.spent));
            self.levels
                .clone()
                .into_iter()
                .for_each(|level| self.show(level, Matrix::default(), Tint::default(), &mut items));
            if items != *self.shown {
                self.shown = items.into();
            }
            // Whether a picture is asked for changes nothing.
            (self.is_shown_current, (self.spent, self.thread.spent)) = (true, spent);
        }
        self.shown.clone()
    }

    /// A mask's shapes count whatever their colour, and its own masks do not.
    fn add_mask(&mut self, node: NodeId, matrix: Matrix, figures: &mut Vec<Figure>) {
        figures.extend(self.art_of(node).map(|art| Figure { art, matrix, tint: Tint::default() }));
        if self[node].field().is_some() {
            figures.push(Figure { art: self.lettering(node), matrix, tint: Tint::default() });
        }
        for child in self[node].children.clone() {
            if !self[child].is_hidden && self[child].masks_to.is_none() {
                self.add_mask(child, matrix.around(&self.placing(child)), figures);
            }
        }
    }

    fn mask_of(&mut self, node: NodeId, matrix: Matrix) -> Item {
        let mut figures = Vec::new();
        self.add_mask(node, matrix, &mut figures);
        Item::Mask(figures)
    }

    fn show(&mut self, node: NodeId, outer: Matrix, outer_tint: Tint, items: &mut Vec<Item>) {
        let it = &self[node];
        if it.is_hidden || it.masked.is_some() || it.life != Life::Here {
            return;
        }
        let (matrix, mut tint, first) =
            (outer.around(&self.placing(node)), outer_tint.around(&it.tint), items.len());
        let (blend, filters, window) =
            (it.blend, it.filters.clone(), it.clip().and_then(|clip| clip.scroll_rect));
        items.extend(it.mask.map(|mask| self.mask_of(mask, self.to_stage(mask))));
        for filter in &filters {
            if let Filter::Other(name) = filter {
                self.unimplemented("Flash filter", name);
            }
        }
        if blend != Blend::Normal || !filters.is_empty() {
            items.push(Item::Group { blend, filters, tint: std::mem::take(&mut tint) });
        }
        items.extend(
            window.map(|window| Item::Mask(vec![rectangle(window, [255; 4], matrix, Tint::default())])),
        );
        let opened = items.len() - first;
        items.extend(self.art_of(node).map(|art| Item::Figure(Figure { art, matrix, tint })));
        if self[node].field().is_some() {
            self.show_field(node, matrix, tint, items);
        }
        let mut masks_end = Vec::new();
        for child in self[node].children.clone() {
            while masks_end.pop_if(|last| self[child].depth > *last).is_some() {
                items.push(Item::End);
            }
            match self[child].masks_to {
                Some(last) if self[child].life == Life::Here => {
                    items.push(self.mask_of(child, matrix.around(&self.placing(child))));
                    masks_end.push(last.into());
                }
                _ => self.show(child, matrix, tint, items),
            }
        }
        items.extend(std::iter::repeat_n(Item::End, opened + masks_end.len()));
    }
}
