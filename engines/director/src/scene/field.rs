//! The measures of fields and buttons.

use greenroom_gfx::{Point, Rect};

use super::{Field, Resources};
use crate::format::{BoxType, ButtonKind};

pub const SCROLL_BAR: i32 = 16;
/// The side of a check box or a radio button.
pub const MARK: i32 = 12;

/// The room around a button's label: left, top, right and bottom.
pub fn padding(kind: ButtonKind) -> Rect {
    match kind {
        ButtonKind::Push => Rect::new(2, 2, 2, 2),
        ButtonKind::CheckBox | ButtonKind::Radio => Rect::new(MARK + 5, 0, 0, 0),
    }
}

impl Field {
    /// The room around the text: left, top, right and bottom.
    pub fn padding(&self) -> Rect {
        let [border, margin, shadow] =
            [self.info.border, self.info.margin, self.info.box_shadow].map(i32::from);
        let (near, far) = (border + margin / 2, border + margin - margin / 2 + shadow);
        let bar = if self.info.box_type == BoxType::Scrolling { SCROLL_BAR } else { 0 };
        // The margin is whole at each side, and shared between top and bottom.
        let side = margin - margin / 2;
        Rect::new(near + side, near, far + margin / 2 + bar, far)
    }

    fn padded_size(&self, padding: Rect, assets: &mut Resources) -> Point {
        let height = match self.info.box_type {
            BoxType::AdjustToFit => self.layout(assets).height(),
            _ => self.info.rect.height(),
        };
        Point::new(self.info.rect.width(), height)
            + padding.top_left()
            + Point::new(padding.right, padding.bottom)
    }

    /// The width and height of its sprite, with margin, border, shadow and scroll bar.
    pub fn size(&self, assets: &mut Resources) -> Point {
        self.padded_size(self.padding(), assets)
    }

    /// The width and height of the sprite of a button with this label.
    pub fn button_size(&self, kind: ButtonKind, assets: &mut Resources) -> Point {
        self.padded_size(padding(kind), assets)
    }

    /// Where the origin of [`Self::layout`] lies when the sprite has this rectangle.
    pub fn text_origin(&self, sprite: Rect) -> Point {
        sprite.top_left() + self.padding().top_left() - Point::new(0, self.info.scroll)
    }

    /// Where the scroll bar lies when the sprite has this rectangle; its arrows are its square ends.
    pub fn scroll_bar(&self, sprite: Rect) -> Option<Rect> {
        let shadow = i32::from(self.info.box_shadow);
        let far = Point::new(sprite.right, sprite.bottom) - Point::new(shadow, shadow);
        let bar = Rect::new(far.x.saturating_sub(SCROLL_BAR), sprite.top, far.x, far.y);
        (self.info.box_type == BoxType::Scrolling).then_some(bar)
    }
}
