//! Points and rects.

use greenroom_gfx::{Point, Rect};

use super::Arguments;
use crate::script::values::{Fallible, Fault, Heap, ListKind, Value};

pub fn call(heap: &mut Heap, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
    let coordinates = |count: usize| -> Fallible<Vec<Value>> {
        let coordinate =
            |value: &Value| value.number().map_or_else(|| value.integer().map(Value::from), |n| Ok(n.into()));
        (0..count).map(|index| coordinate(&arguments[index])).collect()
    };
    let step = || Ok::<_, Fault>(Point::new(arguments[1].integer()?, arguments[2].integer()?));
    Ok(Some(match name {
        "point" => heap.new_list(ListKind::Point, coordinates(2)?)?,
        "rect" if arguments.0.len() == 2 => {
            let (near, far) = (heap.point(&arguments[0])?, heap.point(&arguments[1])?);
            heap.new_rect(Rect::new(near.x, near.y, far.x, far.y))?
        }
        "rect" => heap.new_list(ListKind::Rect, coordinates(4)?)?,
        "inside" => heap.rect(&arguments[1])?.contains(heap.point(&arguments[0])?).into(),
        "intersect" => heap.new_rect(heap.rect(&arguments[0])?.intersection(heap.rect(&arguments[1])?))?,
        "union" => heap.new_rect(heap.rect(&arguments[0])?.union(heap.rect(&arguments[1])?))?,
        "offset" | "offsetrect" => heap.new_rect(heap.rect(&arguments[0])?.offset(step()?))?,
        "inflate" | "inflaterect" => {
            let inwards = Point::ZERO - step()?;
            heap.new_rect(heap.rect(&arguments[0])?.inset(inwards.x, inwards.y))?
        }
        "map" => {
            let (from, to) = (heap.rect(&arguments[1])?, heap.rect(&arguments[2])?);
            match heap.rect(&arguments[0]) {
                Ok(rect) => {
                    let (near, far) =
                        (map(rect.top_left(), from, to), map(Point::new(rect.right, rect.bottom), from, to));
                    heap.new_rect(Rect::new(near.x, near.y, far.x, far.y))?
                }
                Err(_) => heap.new_point(map(heap.point(&arguments[0])?, from, to))?,
            }
        }
        _ => return Ok(None),
    }))
}

/// The point that lies in `to` as `point` lies in `from`.
pub fn map(point: Point, from: Rect, to: Rect) -> Point {
    let scale = |along: i32, old: i32, new: i32| {
        (i64::from(along) * i64::from(new)).checked_div(old.into()).unwrap_or(0) as i32
    };
    let within = point - from.top_left();
    to.top_left()
        + Point::new(scale(within.x, from.width(), to.width()), scale(within.y, from.height(), to.height()))
}
