//! Where a sprite lies, and how large it is.

use greenroom_gfx::{Point, Rect};

use crate::format::Hundredths;
use crate::lingo::machine::{Host, Touch};
use crate::lingo::terms::{Arguments, Items};
use crate::lingo::values::{Fallible, ListKind, Value, Values, fault};
use crate::scene::{Quad, Sprite};
use crate::terms::{Commands, SpriteRef, SpriteTerms};
use crate::world::Playback;
use crate::world::staging::{constrain, turned};

/// A list of four points.
pub fn quad_from(values: &Values, list: &Value) -> Fallible<Quad> {
    let corner = |point: &Value| match &values.heap.list_of(point)?.items[..] {
        [x, y] => Ok([x.float()?, y.float()?]),
        _ => fault("expected a point"),
    };
    match &values.heap.list_of(list)?.items[..] {
        [a, b, c, d] => Ok(Quad::new([corner(a)?, corner(b)?, corner(c)?, corner(d)?])),
        _ => fault("expected four points"),
    }
}

fn coordinate(playback: &Playback, along: i32) -> i32 {
    if playback.dialect().wide_coordinates { along } else { (along as i16).into() }
}

impl SpriteRef {
    fn move_to(self, playback: &mut Playback, to: impl FnOnce(Point) -> Point) {
        self.id(playback).inspect(|&sprite| playback.move_sprite(sprite, to(self.cell(playback).location)));
    }

    /// Before it is turned.
    fn upright(self, playback: &mut Playback) -> Option<Rect> {
        playback.cell_rect(&self.cell(playback))
    }

    fn resize(self, playback: &mut Playback, size: impl FnOnce(Point) -> Point) {
        let cell = self.cell(playback);
        let old = self
            .upright(playback)
            .map_or(Point::new(cell.width, cell.height), |it| Point::new(it.width(), it.height()));
        let Point { x, y } = size(old);
        self.change(playback, |it| {
            (it.quad, it.cell.width, it.cell.height, it.cell.stretch) = (None, x.max(0), y.max(0), true)
        });
    }

    fn set_rect(self, playback: &mut Playback, rect: Rect) {
        self.resize(playback, |_| Point::new(rect.width().saturating_abs(), rect.height().saturating_abs()));
        let shift =
            Point::new(rect.left.min(rect.right), rect.top.min(rect.bottom)) - self.rect(playback).top_left();
        self.change(playback, |channel| channel.cell.location = channel.cell.location + shift);
    }
}

pub fn terms(table: &mut SpriteTerms) {
    table.row("locH").get(|playback, sprite| sprite.cell(playback).location.x).set(
        |playback, sprite, x: i32| {
            let x = coordinate(playback, x);
            sprite.move_to(playback, |at| Point { x, ..at })
        },
    );
    table.row("locV").get(|playback, sprite| sprite.cell(playback).location.y).set(
        |playback, sprite, y: i32| {
            let y = coordinate(playback, y);
            sprite.move_to(playback, |at| Point { y, ..at })
        },
    );
    table.row("loc").get(|playback, sprite| sprite.cell(playback).location).set(
        |playback, sprite, to: Value| {
            // 15 Love gives it a number, and goes on.
            let to = playback.values().heap.point(&to).map(|to| sprite.move_to(playback, |_| to));
            if playback.dialect().tolerates_void { Ok(()) } else { to }
        },
    );
    table
        .row("locZ")
        .get(|playback, sprite| sprite.read(playback, |channel| channel.layer.unwrap_or(sprite.0)))
        .set(|playback, sprite, new: Value| {
            (!new.is_void())
                .then(|| new.integer())
                .transpose()
                .map(|layer| sprite.change(playback, |channel| channel.layer = layer))
        });
    table
        .row("rect")
        .get(|playback, sprite| sprite.rect(playback))
        .set(|playback, sprite, rect: Rect| sprite.set_rect(playback, rect));
    let mut edge = |name, of: fn(&mut Rect) -> &mut i32| {
        table.row(name).get(move |playback, sprite| *of(&mut sprite.rect(playback))).set(
            move |playback, sprite, to: i32| {
                let mut rect = sprite.rect(playback);
                *of(&mut rect) = coordinate(playback, to);
                sprite.set_rect(playback, rect);
            },
        );
    };
    edge("left", |rect| &mut rect.left);
    edge("top", |rect| &mut rect.top);
    edge("right", |rect| &mut rect.right);
    edge("bottom", |rect| &mut rect.bottom);
    table.row("width").get(|playback, sprite| sprite.upright(playback).unwrap_or_default().width()).set(
        |playback, sprite, x: i32| {
            let x = coordinate(playback, x);
            sprite.resize(playback, |size| Point { x, ..size })
        },
    );
    table.row("height").get(|playback, sprite| sprite.upright(playback).unwrap_or_default().height()).set(
        |playback, sprite, y: i32| {
            let y = coordinate(playback, y);
            sprite.resize(playback, |size| Point { y, ..size })
        },
    );
    table.row("rotation").get(|playback, sprite| sprite.cell(playback).rotation).set(
        |playback, sprite, angle: Hundredths| {
            sprite.change(playback, |it| (it.cell.rotation, it.quad) = (angle, None))
        },
    );
    table.row("skew").get(|playback, sprite| sprite.cell(playback).skew).set(
        |playback, sprite, angle: Hundredths| {
            sprite.change(playback, |it| (it.cell.skew, it.quad) = (angle, None))
        },
    );
    table
        .row("quad")
        .get(|playback, sprite| {
            let warped = sprite.id(playback).and_then(|sprite| playback.sprite(sprite)?.quad);
            let quad = warped.unwrap_or_else(|| {
                turned(&sprite.cell(playback), sprite.upright(playback).unwrap_or_default())
            });
            let heap = &mut playback.machine.values.heap;
            Items(
                quad.corners()
                    .map(|corner| heap.new_list(ListKind::Point, corner.map(Value::from).into()))
                    .into(),
            )
        })
        .set(|playback, sprite, corners: Value| {
            let (quad, at) = (quad_from(playback.values(), &corners)?, sprite.cell(playback).location);
            sprite.change(playback, |it| {
                it.quad = Some(quad.map(|[x, y]| [x - f64::from(at.x), y - f64::from(at.y)]))
            });
            Ok(())
        });
    table
        .row("constraint")
        .get(|playback, sprite| sprite.read(playback, |it| it.constraint.map_or(0, |other| other.0)))
        .set(|playback, sprite, other: i32| {
            let other = SpriteRef(other).id(playback);
            sprite.change(playback, |channel| channel.constraint = other)
        });
    for (name, touch) in [("intersects", Touch::Intersects), ("within", Touch::Within)] {
        table.row(name).call(move |playback, sprite, other| {
            Ok(playback.sprites_touch(touch, sprite.0, other[0].integer()?))
        });
    }
}

/// A point outside the sprite gives void.
fn mapped(
    playback: &mut Playback,
    arguments: Arguments,
    map: fn(&Sprite, Rect, Point) -> Option<Point>,
) -> Fallible<Option<Point>> {
    let (sprite, at) = (SpriteRef::of(&arguments[0])?, playback.values().heap.point(&arguments[1])?);
    let size = sprite.cell(playback).member.and_then(|slot| playback.world.movie.cast.kind(slot)?.rect());
    let drawn = sprite.id(playback).and_then(|sprite| playback.sprite(sprite));
    Ok(drawn
        .zip(size)
        .and_then(|(sprite, size)| map(&sprite, Rect::new(0, 0, size.width(), size.height()), at)))
}

pub fn commands(table: &mut Commands) {
    let constrained = |playback: &mut Playback, it: Arguments| {
        Fallible::Ok(constrain(
            Point::new(it[1].integer()?, it[1].integer()?),
            SpriteRef::of(&it[0])?.rect(playback),
        ))
    };
    table
        .row("constrainH")
        .call(move |playback, (), arguments| constrained(playback, arguments).map(|point| point.x));
    table
        .row("constrainV")
        .call(move |playback, (), arguments| constrained(playback, arguments).map(|point| point.y));
    table.row("spriteBox").call(|playback, (), arguments| {
        let [left, top, right, bottom] = [1, 2, 3, 4].map(|index| arguments[index].integer());
        SpriteRef::of(&arguments[0])?.set_rect(playback, Rect::new(left?, top?, right?, bottom?));
        Ok(())
    });
    table.row("mapStageToMember").call(|playback, (), arguments| {
        mapped(playback, arguments, |sprite, picture, at| {
            sprite.rect.contains(at).then(|| sprite.source_of(picture)(at))?
        })
    });
    table.row("mapMemberToStage").call(|playback, (), arguments| {
        mapped(playback, arguments, |sprite, picture, at| {
            picture.contains(at).then(|| sprite.place_of(picture, at))
        })
    });
}
