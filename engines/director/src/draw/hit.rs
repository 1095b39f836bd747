//! Which pixels belong to a sprite, for clicks, `intersects` and `within`.

use std::sync::Arc;

use greenroom_gfx::{Point, Rect};

use super::painter::source_position;
use super::shape::Figure;
use super::{Look, Sprite};
use crate::assets::{Assets, Bitmap};
use crate::format::Ink;

enum Outline {
    Box(Rect),
    Matte(Rect, Arc<Bitmap>),
    Figure(Figure),
}

impl Outline {
    fn of(sprite: &Sprite, assets: &mut Assets) -> Self {
        let rect = sprite.rect;
        match (sprite.ink, &sprite.look) {
            (Ink::Matte, Look::Bitmap { image, .. }) => {
                assets.bitmap(image).map_or(Self::Box(rect), |bitmap| Self::Matte(rect, bitmap))
            }
            (Ink::Matte, &Look::Shape { kind, line_size, .. }) => {
                Self::Figure(Figure::new(kind, rect, line_size))
            }
            _ => Self::Box(rect),
        }
    }

    fn contains(&self, point: Point) -> bool {
        match self {
            Self::Box(rect) => rect.contains(point),
            Self::Figure(figure) => figure.contains(point),
            Self::Matte(rect, bitmap) => {
                rect.contains(point)
                    && bitmap.matte().get(source_position(point, *rect, bitmap.bounds())) == Some(true)
            }
        }
    }
}

/// A script can stretch a sprite to any size, so a vast area is sampled.
fn points(area: Rect) -> impl Iterator<Item = Point> {
    let along = |from: i32, to: i32| (from..to).step_by(from.abs_diff(to) as usize / 1024 + 1);
    along(area.top, area.bottom)
        .flat_map(move |y| along(area.left, area.right).map(move |x| Point::new(x, y)))
}

impl Sprite {
    /// With matte ink only the outline counts; otherwise the whole rectangle does.
    pub fn contains(&self, point: Point, assets: &mut Assets) -> bool {
        self.rect.contains(point) && Outline::of(self, assets).contains(point)
    }

    /// Outlines are compared if both have matte ink, and otherwise rectangles.
    pub fn intersects(&self, other: &Self, assets: &mut Assets) -> bool {
        if (self.ink, other.ink) != (Ink::Matte, Ink::Matte) {
            return self.rect.meets(other.rect);
        }
        let (own, others) = (Outline::of(self, assets), Outline::of(other, assets));
        points(self.rect.intersection(other.rect)).any(|point| own.contains(point) && others.contains(point))
    }

    /// Whether this lies wholly inside `other`, compared as in [`Self::intersects`].
    pub fn within(&self, other: &Self, assets: &mut Assets) -> bool {
        if (self.ink, other.ink) != (Ink::Matte, Ink::Matte) || !self.rect.meets(other.rect) {
            return other.rect.encloses(self.rect);
        }
        let (own, others) = (Outline::of(self, assets), Outline::of(other, assets));
        points(self.rect).all(|point| !own.contains(point) || others.contains(point))
    }
}
