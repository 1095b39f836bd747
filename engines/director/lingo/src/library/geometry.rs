//! Points and rects.

use greenroom_gfx::{Point, Rect};

use super::Functions;
use crate::machine::Machine;
use crate::terms::{Arguments, Table};
use crate::values::{Fallible, Heap, ListId, ListKind, Value};

fn coordinates(heap: &mut Heap, kind: ListKind, count: usize, arguments: Arguments) -> Fallible<Value> {
    let coordinate =
        |value: &Value| value.number().map_or_else(|| value.integer().map(Value::from), |it| Ok(it.into()));
    heap.new_list(kind, (0..count).map(|index| coordinate(&arguments[index])).collect::<Fallible<_>>()?)
}

pub fn functions(table: &mut Functions) {
    table
        .row("point")
        .call(|machine, (), arguments| coordinates(&mut machine.values.heap, ListKind::Point, 2, arguments));
    table.row("rect").call(|machine, (), arguments| {
        let heap = &mut machine.values.heap;
        let [near, far] = arguments.0 else { return coordinates(heap, ListKind::Rect, 4, arguments) };
        let (near, far) = (heap.point(near)?, heap.point(far)?);
        heap.new_rect(Rect::new(near.x, near.y, far.x, far.y))
    });
}

pub fn methods(table: &mut Table<Machine, ListId>) {
    let rect = |machine: &Machine, id| machine.values.heap.rect(&Value::List(id));
    let step =
        |arguments: Arguments| Fallible::Ok(Point::new(arguments[0].integer()?, arguments[1].integer()?));
    table.row("inside").call(|machine, id, arguments| {
        let heap = &machine.values.heap;
        Ok(heap.rect(&arguments[0])?.contains(heap.point(&Value::List(id))?))
    });
    table.row("intersect").call(move |machine, id, other| {
        Ok(rect(machine, id)?.intersection(machine.values.heap.rect(&other[0])?))
    });
    table
        .row("union")
        .call(move |machine, id, other| Ok(rect(machine, id)?.union(machine.values.heap.rect(&other[0])?)));
    table.row("offset|offsetRect").call(move |machine, id, by| Ok(rect(machine, id)?.offset(step(by)?)));
    table.row("inflate|inflateRect").call(move |machine, id, by| {
        let inwards = Point::ZERO - step(by)?;
        Ok(rect(machine, id)?.inset(inwards.x, inwards.y))
    });
    table.row("map").call(|machine, id, arguments| {
        let (heap, own) = (&mut machine.values.heap, Value::List(id));
        let (from, to) = (heap.rect(&arguments[0])?, heap.rect(&arguments[1])?);
        let Ok(rect) = heap.rect(&own) else { return heap.new_point(map(heap.point(&own)?, from, to)) };
        let [near, far] = [rect.top_left(), Point::new(rect.right, rect.bottom)].map(|it| map(it, from, to));
        heap.new_rect(Rect::new(near.x, near.y, far.x, far.y))
    });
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
