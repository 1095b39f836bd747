//! Springs and dashpots.

use greenroom_gfx::Vec3;
use greenroom_havok::{Link, LinkId, LinkKind};

use super::bodies::Turn;
use super::state::physics;
use super::{body_named, body_value, handle};
use crate::format::MemberRef;
use crate::lingo::terms::{Arguments, FromValue, IntoValue, Items};
use crate::lingo::values::{ElementClass, Fallible, Handle, Value, fault};
use crate::members::MemberTerms;
use crate::members::scene3d::{Terms, value_of};
use crate::world::Playback;

fn with<T>(playback: &mut Playback, handle: Handle, act: impl FnOnce(&mut Link) -> T) -> Fallible<Option<T>> {
    Ok(physics(playback, handle.member)?
        .simulation
        .links
        .iter_mut()
        .find(|link| link.id == LinkId(handle.id))
        .map(act))
}

/// Its bodies wake.
fn change(playback: &mut Playback, handle: Handle, change: impl FnOnce(&mut Link)) -> Fallible<()> {
    with(playback, handle, change)?;
    let bodies = with(playback, handle, |link| link.bodies)?.unwrap_or_default();
    physics(playback, handle.member).map(|physics| physics.simulation.wake_all(bodies))
}

fn field<T: IntoValue + FromValue + 'static>(
    table: &mut Terms,
    name: &str,
    get: fn(&mut Link) -> T,
    set: fn(&mut Link, T),
) {
    table
        .row(name)
        .get(move |playback, it| with(playback, it, get))
        .set(move |playback, it, new: T| change(playback, it, |link| set(link, new)));
}

pub fn link(table: &mut Terms) {
    macro_rules! fields {
        ($it:ident, $($name:literal = $field:expr),*) => {$(field(table, $name, |$it| $field, |$it, new| $field = new);)*};
    }
    fields!(
        it,
        "pointA" = it.points[0],
        "pointB" = it.points[1],
        "strength|elasticity" = it.strength,
        "damping" = it.damping,
        "restLength" = it.rest_length,
        "onCompression" = it.acts_on_compression,
        "onExtension" = it.acts_on_extension
    );
    field(table, "name", |it| it.name.clone(), |it, name| it.name = name);
    field(table, "rotation", |it| Turn(it.turn), |it, Turn(new)| it.turn = new);
    for (end, letter) in ["A", "B"].into_iter().enumerate() {
        table.row(&format!("setRigidBody{letter}")).call(move |playback, it, name| {
            let body = body_named(playback, it.member, &name[0])?;
            change(playback, it, |link| link.bodies[end] = body)
        });
        table.row(&format!("getRigidBody{letter}")).call(move |playback, it, _| {
            match with(playback, it, |link| link.bodies[end])?.flatten() {
                Some(body) => body_value(playback, it.member, body),
                None => Ok(Value::symbol("none")),
            }
        });
    }
}

fn all(
    playback: &mut Playback,
    slot: MemberRef,
    kind: LinkKind,
    class: ElementClass,
) -> Fallible<Vec<Value>> {
    let first = handle(playback, slot, class, 0);
    let links = physics(playback, slot)?.simulation.links.iter().filter(|link| link.kind == kind);
    Ok(links.map(|link| value_of(Handle { id: link.id.0, ..first }, &link.name)).collect())
}

/// By its name or its index.
fn find(
    playback: &mut Playback,
    slot: MemberRef,
    kind: LinkKind,
    class: ElementClass,
    which: &Value,
) -> Fallible<Option<Value>> {
    let (name, links) = (playback.values().decode(which), all(playback, slot, kind, class)?);
    Ok(match which {
        Value::Integer(index) => links.into_iter().nth((*index as usize).wrapping_sub(1)),
        _ => links
            .into_iter()
            .find(|link| matches!(link, Value::Element(it) if it.name.eq_ignore_ascii_case(&name))),
    })
}

/// From its name, a body, and another body or a point of the world.
fn make(
    playback: &mut Playback,
    slot: MemberRef,
    kind: LinkKind,
    class: ElementClass,
    arguments: Arguments,
) -> Fallible<Value> {
    let (name, point) =
        (playback.values().decode(&arguments[0]), Vec3::from_value(playback.values(), &arguments[2]).ok());
    let bodies = [body_named(playback, slot, &arguments[1])?, body_named(playback, slot, &arguments[2])?];
    if bodies[0].is_none() {
        return fault(format!("there is no rigid body {}", playback.values().shown(&arguments[1])));
    }
    let link = physics(playback, slot)?.simulation.add_link(&name, kind, bodies)?;
    link.points[1] = point.unwrap_or(link.points[1]);
    let id = link.id.0;
    Ok(value_of(handle(playback, slot, class, id), &name))
}

pub fn of_member(table: &mut MemberTerms) {
    for (word, kind, class) in [
        ("Spring", LinkKind::Spring, ElementClass::Spring),
        ("LinearDashpot", LinkKind::LinearDashpot, ElementClass::LinearDashpot),
        ("AngularDashpot", LinkKind::AngularDashpot, ElementClass::AngularDashpot),
    ] {
        table
            .row(class.ilks()[0])
            .get(move |playback, slot| all(playback, slot, kind, class).map(Items))
            .call(move |playback, slot, which| find(playback, slot, kind, class, &which[0]));
        table
            .row(&format!("make{word}"))
            .call(move |playback, slot, arguments| make(playback, slot, kind, class, arguments));
        table.row(&format!("delete{word}")).call(move |playback, slot, which| {
            let Some(Value::Element(it)) = find(playback, slot, kind, class, &which[0])? else {
                return Ok(());
            };
            change(playback, it.handle, |_| ())?;
            physics(playback, slot)
                .map(|physics| physics.simulation.links.retain(|link| link.id.0 != it.handle.id))
        });
    }
}
