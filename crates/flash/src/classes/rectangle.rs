//! `flash.geom.Point` and `Rectangle`. Their fields are ordinary properties, which may hold anything.

use crate::script::builtins::Builder;
use crate::script::{Call, Done, Machine, ObjectId, Value};
use crate::units::{Bounds, pixels};

const POINT: [&str; 2] = ["x", "y"];
const RECTANGLE: [&str; 4] = ["x", "y", "width", "height"];

pub(super) fn values<const N: usize>(m: &mut Machine<'_>, of: &Value, names: [&str; N]) -> Done<[Value; N]> {
    let (id, mut values) = (m.object_or_blank(of)?, names.map(|_| Value::Undefined));
    for (value, name) in values.iter_mut().zip(names) {
        *value = m.get(id, name)?;
    }
    Ok(values)
}

pub(super) fn numbers<const N: usize>(m: &mut Machine<'_>, of: &Value, names: [&str; N]) -> Done<[f64; N]> {
    let values = values(m, of, names)?;
    arguments(m, &values)
}

pub(super) fn arguments<const N: usize>(m: &mut Machine<'_>, values: &[Value]) -> Done<[f64; N]> {
    let mut numbers = [f64::NAN; N];
    for (number, value) in numbers.iter_mut().zip(values) {
        *number = m.number(value)?;
    }
    Ok(numbers)
}

pub(super) fn put<const N: usize>(
    m: &mut Machine<'_>,
    id: ObjectId,
    names: [&str; N],
    values: [impl Into<Value>; N],
) -> Done<()> {
    names.into_iter().zip(values).try_for_each(|(name, value)| m.set(id, name, value))
}

/// `(x=1, y=2)`
pub(super) fn listed<const N: usize>(
    m: &mut Machine<'_>,
    labels: [&str; N],
    values: [Value; N],
) -> Done<String> {
    let parts = labels.iter().zip(values).map(|(label, value)| Ok(format!("{label}={}", m.text(&value)?)));
    let text = format!("({})", parts.collect::<Done<Vec<_>>>()?.join(", "));
    m.text_work(text.len()).map(|()| text)
}

pub(super) fn point(m: &mut Machine<'_>, at: [impl Into<Value>; 2]) -> Done {
    m.construct_built_in("flash.geom.Point", &at.map(Into::into))
}

fn rectangle(m: &mut Machine<'_>, parts: [impl Into<Value>; 4]) -> Done {
    m.construct_built_in("flash.geom.Rectangle", &parts.map(Into::into))
}

pub(super) fn of_bounds(m: &mut Machine<'_>, it: Bounds) -> Done {
    rectangle(m, [it.left, it.top, it.width(), it.height()].map(pixels))
}

pub(super) fn read(m: &mut Machine<'_>, id: ObjectId) -> Done<[f64; 4]> {
    numbers(m, &id.into(), RECTANGLE)
}

/// Left, top, right and bottom.
fn edges(m: &mut Machine<'_>, of: &Value) -> Done<[f64; 4]> {
    numbers(m, of, RECTANGLE).map(|[x, y, width, height]| [x, y, x + width, y + height])
}

/// What every such class has. With no arguments its fields are `usual`.
pub(super) fn add_class<const N: usize>(
    b: &mut Builder<'_>,
    name: &str,
    fields: [&'static str; N],
    labels: [&'static str; N],
    usual: [i32; N],
) {
    let class = format!("flash.geom.{name}");
    b.on("flash.geom", 0).class(name, 0, move |m, call| match call.args {
        [] => put(m, call.this, fields, usual),
        _ => put(m, call.this, fields, std::array::from_fn(|index| call.arg(index).clone())),
    });
    b.method("clone", move |m, call| {
        values(m, &call.this.into(), fields).and_then(|parts| m.construct_built_in(&class, &parts))
    });
    b.method("toString", move |m, call| {
        values(m, &call.this.into(), fields).and_then(|parts| listed(m, labels, parts))
    });
}

fn equals<const N: usize>(
    m: &mut Machine<'_>,
    call: &Call<'_>,
    class: &str,
    fields: [&str; N],
) -> Done<bool> {
    let mut is_same = m.is_instance(call.arg(0), &m.built_in(class).into())?;
    for (own, other) in values(m, &call.this.into(), fields)?.iter().zip(&values(m, call.arg(0), fields)?) {
        is_same = is_same && m.equal(own, other)?;
    }
    Ok(is_same)
}

fn offset(m: &mut Machine<'_>, id: ObjectId, names: [&str; 2], by: &[Value]) -> Done<()> {
    names.into_iter().enumerate().try_for_each(|(axis, name)| {
        let sum = m.get(id, name).and_then(|old| m.add(&old, by.get(axis).unwrap_or(&Value::Undefined)))?;
        m.set(id, name, sum)
    })
}

fn add_point(b: &mut Builder<'_>) {
    add_class(b, "Point", POINT, POINT, [0; 2]);
    let length = |[x, y]: [f64; 2]| (x * x + y * y).sqrt();
    let difference = |m: &mut Machine<'_>, one: &Value, other: &Value| {
        let (one, other) = (numbers(m, one, POINT)?, numbers(m, other, POINT)?);
        Ok([one[0] - other[0], one[1] - other[1]])
    };
    b.getter("length", move |m, call| numbers(m, &call.this.into(), POINT).map(length));
    b.method("offset", |m, call| offset(m, call.this, POINT, call.args));
    b.method("equals", |m, call| equals(m, call, "flash.geom.Point", POINT));
    b.method("subtract", move |m, call| {
        difference(m, &call.this.into(), call.arg(0)).and_then(|at| point(m, at))
    });
    b.method("add", |m, call| {
        let ([x, y], [right, down]) = (values(m, &call.this.into(), POINT)?, values(m, call.arg(0), POINT)?);
        let sum = [m.add(&x, &right)?, m.add(&y, &down)?];
        point(m, sum)
    });
    b.method("normalize", move |m, call| {
        let (at, wanted) = (numbers(m, &call.this.into(), POINT)?, m.number(call.arg(0))?);
        if length(at) > 0.0 {
            put(m, call.this, POINT, at.map(|along| along * (wanted / length(at))))
        } else {
            Ok(())
        }
    });
    b.on("flash.geom.Point", 0)
        .method("distance", move |m, call| difference(m, call.arg(0), call.arg(1)).map(length));
    b.method("polar", |m, call| {
        arguments(m, call.args)
            .and_then(|[length, angle]| point(m, [length * libm::cos(angle), length * libm::sin(angle)]))
    });
    b.method("interpolate", move |m, call| {
        let (way, from, share) = (
            difference(m, call.arg(0), call.arg(1))?,
            numbers(m, call.arg(1), POINT)?,
            m.number(call.arg(2))?,
        );
        point(m, [0, 1].map(|axis| from[axis] + way[axis] * share))
    });
}

/// Moves the left or the top, and leaves the other side where it is.
fn set_near(m: &mut Machine<'_>, id: ObjectId, axis: usize, new: &Value) -> Done<()> {
    let ([old, size], to) = (numbers(m, &id.into(), [RECTANGLE[axis], RECTANGLE[axis + 2]])?, m.number(new)?);
    put(m, id, [RECTANGLE[axis], RECTANGLE[axis + 2]], [new.clone(), (size + (old - to)).into()])
}

fn far(m: &mut Machine<'_>, id: ObjectId, axis: usize) -> Done {
    values(m, &id.into(), [RECTANGLE[axis], RECTANGLE[axis + 2]]).and_then(|[near, size]| m.add(&near, &size))
}

fn set_far(m: &mut Machine<'_>, id: ObjectId, axis: usize, new: &Value) -> Done<()> {
    let size = m.number(new)? - m.get_number(id, RECTANGLE[axis])?;
    m.set(id, RECTANGLE[axis + 2], size)
}

type SetSide = fn(&mut Machine<'_>, ObjectId, usize, &Value) -> Done<()>;

fn add_sides(b: &mut Builder<'_>) {
    for (axis, [near, away]) in [["left", "right"], ["top", "bottom"]].into_iter().enumerate() {
        b.accessor(
            near,
            move |m, call| m.get(call.this, POINT[axis]),
            move |m, call| set_near(m, call.this, axis, call.arg(0)),
        );
        b.accessor(
            away,
            move |m, call| far(m, call.this, axis),
            move |m, call| set_far(m, call.this, axis, call.arg(0)),
        );
    }
    let both = |set: SetSide| {
        move |m: &mut Machine<'_>, call: &Call<'_>| {
            values(m, call.arg(0), POINT)?
                .iter()
                .enumerate()
                .try_for_each(|(axis, new)| set(m, call.this, axis, new))
        }
    };
    b.accessor(
        "topLeft",
        |m, call| values(m, &call.this.into(), POINT).and_then(|at| point(m, at)),
        both(set_near),
    );
    b.accessor(
        "bottomRight",
        |m, call| Ok([far(m, call.this, 0)?, far(m, call.this, 1)?]).and_then(|at| point(m, at)),
        both(set_far),
    );
    let size = both(|m, id, axis, new| m.set(id, RECTANGLE[axis + 2], new.clone()));
    b.accessor(
        "size",
        |m, call| values(m, &call.this.into(), ["width", "height"]).and_then(|at| point(m, at)),
        size,
    );
}

fn inflate(m: &mut Machine<'_>, id: ObjectId, by: &[Value]) -> Done<()> {
    let ([x, y, width, height], [across, down]) = (read(m, id)?, arguments(m, by)?);
    put(m, id, RECTANGLE, [x - across, y - down, width + 2.0 * across, height + 2.0 * down])
}

fn contains(m: &mut Machine<'_>, id: ObjectId, at: &[Value]) -> Done {
    let ([left, top, right, bottom], [x, y]) = (edges(m, &id.into())?, arguments(m, at)?);
    Ok((!x.is_nan() && !y.is_nan())
        .then_some((left..right).contains(&x) && (top..bottom).contains(&y))
        .into())
}

/// The outer edges of two rectangles, or the inner.
fn combined(m: &mut Machine<'_>, call: &Call<'_>, is_outer: bool) -> Done<[f64; 4]> {
    let (own, other) = (edges(m, &call.this.into())?, edges(m, call.arg(0))?);
    let [left, top, right, bottom] = std::array::from_fn(|side| match (own[side], other[side]) {
        (own, other) if own.is_nan() || other.is_nan() => f64::NAN,
        (own, other) => {
            if (own < other) == ((side < 2) == is_outer) {
                own
            } else {
                other
            }
        }
    });
    Ok(if is_outer || left < right && top < bottom {
        [left, top, right - left, bottom - top]
    } else {
        [0.0; 4]
    })
}

pub fn add(b: &mut Builder<'_>) {
    add_point(b);
    add_class(b, "Rectangle", RECTANGLE, ["x", "y", "w", "h"], [0; 4]);
    b.method("setEmpty", |m, call| put(m, call.this, RECTANGLE, [0; 4]));
    b.method("isEmpty", |m, call| {
        read(m, call.this).map(|[.., width, height]| !(width > 0.0 && height > 0.0))
    });
    add_sides(b);
    type Method = fn(&mut Machine<'_>, ObjectId, &[Value]) -> Done;
    let methods: [(&str, Method); 3] = [
        ("inflate", |m, id, by| inflate(m, id, by).map(Value::from)),
        ("offset", |m, id, by| offset(m, id, POINT, by).map(Value::from)),
        ("contains", contains),
    ];
    for (name, method) in methods {
        b.method(name, move |m, call| method(m, call.this, call.args));
        b.method(&format!("{name}Point"), move |m, call| {
            values(m, call.arg(0), POINT).and_then(|at| method(m, call.this, &at))
        });
    }
    b.method("containsRectangle", |m, call| {
        let (own, other) = (edges(m, &call.this.into())?, edges(m, call.arg(0))?);
        Ok(other
            .iter()
            .all(|it| !it.is_nan())
            .then(|| (0..2).all(|axis| own[axis] <= other[axis] && other[axis + 2] <= own[axis + 2])))
    });
    b.method("intersection", |m, call| combined(m, call, false).and_then(|parts| rectangle(m, parts)));
    b.method("intersects", |m, call| combined(m, call, false).map(|parts| parts[2] > 0.0));
    b.method("union", |m, call| combined(m, call, true).and_then(|parts| rectangle(m, parts)));
    b.method("equals", |m, call| equals(m, call, "flash.geom.Rectangle", RECTANGLE));
}
