//! How a movie lies in its sprite: its scale, origin, view point and rotation.

use greenroom_core::Rgb;
use greenroom_flash::{Affine, Items, Player, Scene};
use greenroom_gfx::{Point, Rect};

use super::Seat;
use crate::format::flash::{FlashInfo, OriginMode, ScaleMode};
use crate::format::{Ink, ShapeKind};
use crate::scene::{Look, Sprite};
use crate::world::Playback;
use crate::world::channels::SpriteId;

/// The longest side that is drawn. A larger sprite that is turned is stretched from this.
const LONGEST_SIDE: i32 = 2048;

pub struct View {
    /// Of the sprite before it is turned.
    size: [f64; 2],
    /// From the movie's twips to that sprite's pixels, and from there to the stage.
    inner: Affine,
    outer: Affine,
}

pub fn is_clear(info: &FlashInfo, ink: Ink) -> bool {
    !info.direct_to_stage && matches!(ink, Ink::BackgroundTransparent | Ink::Transparent | Ink::Matte)
}

impl View {
    pub fn new(info: &FlashInfo, player: &Player, unturned: Rect, sprite: &Sprite) -> Self {
        let (stage, size) =
            (player.stage.bounds, [unturned.width(), unturned.height()].map(|side| f64::from(side.max(1))));
        let own = [stage.width(), stage.height()].map(|side| f64::from(side.max(1)) / 20.0);
        let [across, down] = [0, 1].map(|axis| size[axis] / own[axis]);
        let [across, down] = match info.scale_mode {
            ScaleMode::AutoSize | ScaleMode::ExactFit => [across, down],
            ScaleMode::ShowAll => [across.min(down); 2],
            ScaleMode::NoBorder => [across.max(down); 2],
            ScaleMode::NoScale => [1.0; 2],
        };
        let [x, y] = match info.origin_mode {
            OriginMode::Center => own.map(|side| side / 2.0),
            OriginMode::TopLeft => [0.0; 2],
            OriginMode::Point => info.origin.map(|along| along.value()),
        };
        let (scale, zoom) = (info.scale.value() / 100.0, 100.0 / info.view_scale.value().max(0.01));
        let turn = if info.obeys_score_rotation { 0.0 } else { info.rotation.value().to_radians() };
        let inner = Affine::moving(-f64::from(stage.left), -f64::from(stage.top))
            .then(Affine([0.05, 0.0, 0.0, 0.05, -x, -y]))
            .then(Affine::scaling(scale, scale))
            .then(Affine::turning(turn))
            .then(Affine::moving(-info.view[0].value(), -info.view[1].value()))
            .then(Affine([across * zoom, 0.0, 0.0, down * zoom, size[0] / 2.0, size[1] / 2.0]));
        let outer = match sprite.quad.filter(|_| info.obeys_score_rotation).map(|quad| quad.corners()) {
            Some([[x, y], right, _, below]) => Affine([
                (right[0] - x) / size[0],
                (right[1] - y) / size[0],
                (below[0] - x) / size[1],
                (below[1] - y) / size[1],
                x,
                y,
            ]),
            None => {
                let sides = [(unturned.left, unturned.right), (unturned.top, unturned.bottom)];
                let [(across, x), (down, y)] = [0, 1].map(|axis| {
                    if sprite.flipped[axis] { (-1.0, sides[axis].1) } else { (1.0, sides[axis].0) }
                });
                Affine([across, 0.0, 0.0, down, x.into(), y.into()])
            }
        };
        Self { size, inner, outer }
    }

    pub fn of_sprite(playback: &mut Playback, sprite: SpriteId) -> Option<Self> {
        let (cell, whole) = (playback.world.movie.channels.get(sprite)?.cell, playback.sprite(sprite)?);
        let unturned = playback.cell_rect(&cell)?;
        let showing = playback.world.flash_showing(Seat::Sprite(playback.world.movie.window, sprite))?;
        Some(Self::new(&showing.info, &showing.player, unturned, &whole))
    }

    /// From twips.
    pub fn to_stage(&self, spot: [f64; 2]) -> Point {
        let [x, y] = self.inner.then(self.outer).apply(spot).map(|along| along.round() as i32);
        Point::new(x, y)
    }

    /// In twips.
    pub fn to_movie(&self, at: Point) -> Option<[f64; 2]> {
        Some(self.inner.then(self.outer).inverse()?.apply([at.x, at.y].map(f64::from)).map(f64::round))
    }

    pub fn holds(&self, at: Point) -> bool {
        let inside =
            self.outer.inverse().map(|back| back.apply([at.x, at.y].map(|along| f64::from(along) + 0.5)));
        inside.is_some_and(|inside| (0..2).all(|axis| (0.0..self.size[axis]).contains(&inside[axis])))
    }

    /// Gives a sprite its look. Of one that is larger than `stage`, only the part on the stage is drawn.
    pub fn dress(
        &self,
        sprite: &mut Sprite,
        info: &FlashInfo,
        player: &Player,
        items: Items,
        is_smooth: bool,
        stage: Option<Rect>,
    ) {
        if !info.shows_image {
            (sprite.look, sprite.ink, sprite.quad) = (
                Look::Shape { kind: ShapeKind::Rect, filled: false, pattern: 1, line_size: 0 },
                Ink::Copy,
                None,
            );
            return;
        }
        let [red, green, blue, _] = player.stage.background.unwrap_or([255; 4]);
        let background = (!is_clear(info, sprite.ink)).then_some(Rgb::new(red, green, blue));
        // With no background to turn, the art itself is turned, and stays sharp.
        let (view, size) = if sprite.quad.is_none() || background.is_none() || !info.obeys_score_rotation {
            if sprite.quad.take().is_some() && !info.obeys_score_rotation {
                let corners =
                    [[0.0; 2], self.size].map(|corner| self.outer.apply(corner).map(|along| along as i32));
                let [xs, ys] = [0, 1].map(|axis| corners.map(|corner| corner[axis]));
                sprite.rect =
                    Rect::new(xs[0].min(xs[1]), ys[0].min(ys[1]), xs[0].max(xs[1]), ys[0].max(ys[1]));
            }
            let rect = stage
                .filter(|stage| sprite.rect.area() > stage.area())
                .map_or(sprite.rect, |stage| sprite.rect.intersection(stage));
            (sprite.rect, sprite.flipped) = (rect, [false; 2]);
            let corner = Affine::moving(-f64::from(rect.left), -f64::from(rect.top));
            (self.inner.then(self.outer.then(corner)), [rect.width(), rect.height()])
        } else {
            (self.inner, self.size.map(|side| side as i32))
        };
        let drawn = size.map(|side| side.clamp(1, LONGEST_SIDE));
        let [across, down] = [0, 1].map(|axis| f64::from(drawn[axis]) / f64::from(size[axis].max(1)));
        let (view, size) = (view.then(Affine::scaling(across, down)), drawn.map(|side| side as u16));
        sprite.look =
            Look::Flash(Scene { owner: player.identity(), items, size, view, background, is_smooth }.into());
    }
}
