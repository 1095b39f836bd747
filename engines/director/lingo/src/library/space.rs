//! Vectors and transforms.

use super::Functions;
use crate::machine::Machine;
use crate::terms::{Arguments, IntoValue, Items, Row, Table};
use crate::values::{Fallible, Heap, ListId, Transform, Value, Vector};

type Terms = Table<Machine, ListId>;

/// A vector, three numbers, or one number for all three.
fn triple(heap: &Heap, arguments: Arguments) -> Fallible<Vector> {
    match arguments.0 {
        [vector @ Value::List(_), ..] => heap.vector(vector),
        [all] => Ok(Vector([all.float()?; 3])),
        _ => Ok(Vector([arguments[0].float()?, arguments[1].float()?, arguments[2].float()?])),
    }
}

pub fn functions(table: &mut Functions) {
    table.row("vector").call(|machine, (), arguments| triple(&machine.values.heap, arguments));
    table.row("transform").call(|_, (), _| Transform::IDENTITY);
}

fn vector(machine: &Machine, id: ListId) -> Fallible<Vector> {
    machine.values.heap.vector(&Value::List(id))
}

fn with_other<T: IntoValue + 'static>(table: &mut Terms, name: &str, answer: fn(Vector, Vector) -> T) {
    table.row(name).call(move |machine, id, other| {
        Ok(answer(vector(machine, id)?, machine.values.heap.vector(&other[0])?))
    });
}

pub fn vector_terms(table: &mut Terms) {
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        table.row(name).get(move |machine, id| Ok(vector(machine, id)?.0[axis])).set(
            move |machine, id, along: f64| {
                let mut changed = vector(machine, id)?;
                changed.0[axis] = along;
                machine.values.heap.set_vector(id, changed)
            },
        );
    }
    table
        .row("length|magnitude")
        .get(|machine, id| vector(machine, id).map(Vector::length))
        .call(|machine, id, _| vector(machine, id).map(Vector::length));
    table.row("getNormalized").call(|machine, id, _| vector(machine, id).map(Vector::normalized));
    table.row("normalize").call(|machine, id, _| {
        vector(machine, id).and_then(|vector| machine.values.heap.set_vector(id, vector.normalized()))
    });
    with_other(table, "dot|dotProduct", Vector::dot);
    with_other(table, "cross|crossProduct|perpendicularTo", Vector::cross);
    with_other(table, "angleBetween", Vector::angle_to);
    with_other(table, "distanceTo", |one, other| (one - other).length());
}

fn transform(machine: &Machine, id: ListId) -> Fallible<Transform> {
    machine.values.heap.transform(&Value::List(id))
}

fn change(
    machine: &mut Machine,
    id: ListId,
    change: impl FnOnce(&Heap, Transform) -> Fallible<Transform>,
) -> Fallible<()> {
    let changed = change(&machine.values.heap, transform(machine, id)?)?;
    machine.values.heap.set_transform(id, changed)
}

fn part<'t>(
    table: &'t mut Terms,
    name: &str,
    read: fn(Transform) -> Vector,
    write: fn(Transform, Vector) -> Transform,
) -> &'t mut Row<Machine, ListId> {
    table
        .row(name)
        .get(move |machine, id| transform(machine, id).map(read))
        .set(move |machine, id, new: Vector| change(machine, id, |_, old| Ok(write(old, new))))
}

/// Three angles; or a point, a direction and an angle about that line.
fn rotation(heap: &Heap, arguments: Arguments) -> Fallible<Transform> {
    let [point @ Value::List(_), axis @ Value::List(_), angle, ..] = arguments.0 else {
        return triple(heap, arguments).map(Transform::turns);
    };
    let (to_point, turn) =
        (Transform::translation(heap.vector(point)?), Transform::turn(heap.vector(axis)?, angle.float()?));
    Ok(to_point.inverse().then(turn).then(to_point))
}

pub fn transform_terms(table: &mut Terms) {
    type Step = fn(&Heap, Arguments) -> Fallible<Transform>;
    let scaling: Step = |heap, arguments| triple(heap, arguments).map(Transform::scaling);
    let after = |step: Step| {
        move |machine: &mut Machine, id, by: Arguments| {
            change(machine, id, |heap, old| Ok(old.then(step(heap, by)?)))
        }
    };
    part(table, "position", |it| it.position, |it, position| Transform { position, ..it });
    part(table, "rotation", Transform::angles, |it, new| {
        Transform::of(it.scale(), Transform::turns(new), it.position)
    });
    part(table, "scale", Transform::scale, Transform::rescaled).call(after(scaling));
    for (axis, name) in ["xAxis", "yAxis", "zAxis"].into_iter().enumerate() {
        table.row(name).get(move |machine, id| Ok(transform(machine, id)?.axes[axis].normalized()));
    }
    table
        .row("axisAngle")
        .get(|machine, id| {
            let (axis, angle) = transform(machine, id)?.axis_angle();
            Ok(Items(vec![machine.values.heap.new_vector(axis)?, angle.into()]))
        })
        .set(|machine, id, pair: Value| {
            change(machine, id, |heap, old| {
                let pair = Arguments(&heap.list_of(&pair)?.items);
                Ok(Transform::of(
                    old.scale(),
                    Transform::turn(heap.vector(&pair[0])?, pair[1].float()?),
                    old.position,
                ))
            })
        });
    let steps: [(Option<&str>, &str, Step); 4] = [
        (Some("translate"), "preTranslate", |heap, by| triple(heap, by).map(Transform::translation)),
        (Some("rotate"), "preRotate", rotation),
        (Some("multiply"), "preMultiply", |heap, other| heap.transform(&other[0])),
        (None, "preScale", scaling),
    ];
    for (later, earlier, step) in steps {
        later.map(|name| table.row(name).call(after(step)));
        table
            .row(earlier)
            .call(move |machine, id, by| change(machine, id, |heap, old| Ok(step(heap, by)?.then(old))));
    }
    let between = |heap: &Heap, from: Transform, to: Arguments| {
        Ok(from.towards(heap.transform(&to[0])?, to[1].float()? / 100.0))
    };
    table
        .row("interpolate")
        .call(move |machine, id, to| between(&machine.values.heap, transform(machine, id)?, to));
    table
        .row("interpolateTo")
        .call(move |machine, id, to| change(machine, id, |heap, from| between(heap, from, to)));
    table.row("identity").call(|machine, id, _| change(machine, id, |_, _| Ok(Transform::IDENTITY)));
    table.row("inverse").call(|machine, id, _| transform(machine, id).map(Transform::inverse));
    table.row("invert").call(|machine, id, _| change(machine, id, |_, old| Ok(old.inverse())));
}
