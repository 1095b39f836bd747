//! Plain shapes, dimming, the iris, and copies of the screen.

use greenroom_core::{Picture, limits};
use greenroom_gfx::{Point, Rect};

use super::text::pixel;
use super::{Answer, Function, Request, give, handle, id_of, set};
use crate::script::Value;
use crate::world::screen::{Iris, Texels};
use crate::world::{Shape, ShapeId, ShapeKind};

/// What drawing the screen counts, in instructions.
const PICTURE_COST: usize = 190_000;

pub const FUNCTIONS: &[Function] = &[
    ("DrawLine", |c| add(c, shape(c, ShapeKind::Line)?)),
    ("DrawRectangle", |c| add(c, rectangle(c)?)),
    ("DrawPolygon", |c| {
        let number = |index: usize| c.lua.heap.to_number(c.lua.heap.get(c.value(0), (index + 1).into()));
        let corner = |index: usize| Some([pixel(number(2 * index)?, 0), pixel(number(2 * index + 1)?, 1)]);
        let (corners, more_corners) = ([corner(0)?, corner(1)?], Some([corner(2)?, corner(3)?]));
        let colour = id_of(c.lua.heap.field(c.value(1), "color")).unwrap_or_default();
        add(c, Shape { kind: ShapeKind::Line, corners, more_corners, colour })
    }),
    ("BlastRect", |c| {
        let (shape, blasted) = (rectangle(c)?, &mut c.host.world.screen.blasted);
        c.host.assets.noted(limits::count("blasted rectangles", blasted.len() + 1, limits::SCREEN_TEXTS))?;
        blasted.push(shape);
        None
    }),
    ("ChangePrimitive", change_shape),
    ("KillPrimitive", |c| c.host.world.shapes.items.remove(&c.id::<ShapeId>(0)?).and(None)),
    ("PurgePrimitiveQueue", |c| set(Default::default(), &mut c.host.world.shapes.items)),
    ("DimScreen", |c| set(c.finite(0).unwrap_or(0.7), &mut c.host.world.dimming)),
    ("UndimAll", |c| set(0.0, &mut c.host.world.dimming)),
    ("UndimRegion", |c| set(0.0, &mut c.host.world.dimming)),
    ("DimRegion", |c| {
        let [x, y, width, height] =
            [0, 1, 2, 3].map(|index| i32::from(c.number(index).unwrap_or(0.0) as i16));
        let (level, dimmed) = (c.finite(4)?, &mut c.host.world.screen.dimmed);
        c.host.assets.noted(limits::count("dimmed regions", dimmed.len() + 1, limits::SCREEN_TEXTS))?;
        dimmed.push((Rect::sized(Point::new(x, y), width, height), level));
        None
    }),
    ("IrisUp", |c| iris(c, false)),
    ("IrisDown", |c| iris(c, true)),
    ("MakeScreenTextures", |c| {
        let Some(picture) = c.number(0).map(|_| photograph(c)) else { return give(Value::Nil) };
        c.host.world.screen.copy_to_textures(&picture);
        give(true)
    }),
    ("ScreenshotForSavegame", |c| {
        set(Some(Texels::thumbnail(&photograph(c))), &mut c.host.world.screen.thumbnail)
    }),
];

fn photograph(c: &mut Request) -> Picture {
    c.lua.charge(PICTURE_COST);
    (c.host.photograph)(c.host.world, c.host.assets)
}

fn iris(c: &mut Request, closes: bool) -> Answer {
    let iris =
        Iris { centre: [c.integer(0)?, c.integer(1)?], closes, milliseconds: c.finite(2)?, elapsed: 0.0 };
    set(Some(iris), &mut c.host.world.screen.iris)
}

fn shape(c: &Request, kind: ShapeKind) -> Option<Shape> {
    let corner = |first: usize| Some([pixel(c.number(first)?, 0), pixel(c.number(first + 1)?, 1)]);
    let colour = id_of(c.lua.heap.field(c.value(4), "color")).unwrap_or_default();
    Some(Shape { kind, corners: [corner(0)?, corner(2)?], more_corners: None, colour })
}

fn rectangle(c: &Request) -> Option<Shape> {
    shape(
        c,
        if c.lua.heap.field(c.value(4), "filled").is_nil() { ShapeKind::Outline } else { ShapeKind::Filled },
    )
}

fn add(c: &mut Request, shape: Shape) -> Answer {
    give(c.host.world.shapes.add(shape).map(handle))
}

/// `x` and `y` move it; `x2` and `y2` move its second corner.
fn change_shape(c: &mut Request) -> Answer {
    let (id, table) = (c.id(0)?, c.value(1));
    let places = [["x", "x2"], ["y", "y2"]].map(|names| names.map(|name| c.field_number(table, name)));
    let shape = c.host.world.shapes.get_mut(id)?;
    for (axis, places) in places.into_iter().enumerate() {
        let ([first, second], [near, far]) =
            (places.map(|place| place.map(|place| pixel(place, axis))), &mut shape.corners);
        let moved = first.map_or(0, |first| first.saturating_sub(near[axis]));
        (near[axis], far[axis]) =
            (first.unwrap_or(near[axis]), second.unwrap_or(far[axis].saturating_add(moved)));
        let more = shape.more_corners.iter_mut().flatten();
        more.for_each(|corner| corner[axis] = corner[axis].saturating_add(moved));
    }
    set(id_of(c.lua.heap.field(table, "color"))?, &mut shape.colour)
}
