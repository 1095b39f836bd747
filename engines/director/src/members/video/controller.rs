//! The bar under a film that is direct to the stage: a button that plays and pauses, and a slider.

use greenroom_core::Rgb;
use greenroom_gfx::{Point, Rect};
use greenroom_video::Time;

use super::Showing;
use super::showing::FULL_RATE;
use crate::format::{Colour, ShapeKind};
use crate::scene::{Look, Sprite};
use crate::world::staging::DIRECT_LAYER;

const HEIGHT: i32 = 16;
const THUMB: i32 = 8;

pub struct Controller {
    bar: Rect,
}

impl Controller {
    pub fn under(picture: Rect) -> Self {
        Self { bar: Rect::sized(Point::new(picture.left, picture.bottom), picture.width(), HEIGHT) }
    }

    fn button(&self) -> Rect {
        Rect::sized(self.bar.top_left(), HEIGHT, HEIGHT)
    }

    fn slider(&self) -> Rect {
        Rect { left: self.button().right, ..self.bar }
    }

    /// How far the thumb can move.
    fn travel(&self) -> i64 {
        i64::from(self.slider().width().saturating_sub(THUMB).max(1))
    }

    /// The mouse is down at `at`, and went down at `pressed`.
    pub fn follow(&self, showing: &mut Showing, length: Time, [pressed, at]: [Point; 2], is_new: bool) {
        if self.slider().contains(pressed) {
            let along = i64::from(at.x) - i64::from(self.slider().left) - i64::from(THUMB / 2);
            (showing.time, showing.rate) = (length.scaled(along.clamp(0, self.travel()), self.travel()), 0);
        } else if self.button().contains(pressed) && is_new {
            showing.rate = if showing.rate == 0 { FULL_RATE } else { 0 };
            if showing.rate != 0 && showing.time >= showing.stop {
                showing.time = showing.start;
            }
        }
    }

    pub fn is_part(sprite: &Sprite) -> bool {
        sprite.layer == DIRECT_LAYER && matches!(sprite.look, Look::Shape { filled: true, .. })
    }

    pub fn parts(&self, channel: u16, showing: &Showing, length: Time) -> Vec<Sprite> {
        let (black, grey, corner) = (Rgb::BLACK, Rgb::hex(0xCCCCCC), self.bar.top_left());
        let along = showing.time.count(1000).saturating_mul(self.travel()) / length.count(1000).max(1);
        let thumb = self.slider().top_left() + Point::new(along.clamp(0, self.travel()) as i32, 2);
        let mut areas = vec![
            (self.bar, black),
            (self.button().inset(1, 1), grey),
            (Rect { left: self.slider().left, ..self.bar.inset(1, 1) }, grey),
            (self.slider().inset(THUMB / 2, 7), black),
            (Rect::sized(thumb, THUMB, HEIGHT - 4), black),
            (Rect::sized(thumb, THUMB, HEIGHT - 4).inset(1, 1), Rgb::WHITE),
        ];
        let stroke = |x: i32, y: i32, width: i32| {
            (Rect::sized(corner + Point::new(x, y), width, HEIGHT - 2 * y), black)
        };
        match showing.rate {
            0 => areas.extend((0..5).map(|column| stroke(6 + column, 3 + column, 1))),
            _ => areas.extend([stroke(5, 4, 2), stroke(9, 4, 2)]),
        }
        let look = Look::Shape { kind: ShapeKind::Rect, filled: true, pattern: 1, line_size: 0 };
        let sprite = |(area, colour): (Rect, Rgb)| Sprite {
            layer: DIRECT_LAYER,
            fore_colour: Colour::Rgb(colour),
            ..Sprite::new(channel, area.intersection(self.bar), look.clone())
        };
        areas.into_iter().map(sprite).collect()
    }
}
