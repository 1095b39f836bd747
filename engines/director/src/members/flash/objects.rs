//! ActionScript's objects in Lingo's hands, and values on their way between the two.

use greenroom_core::limits;
use greenroom_flash::{self as flash, Machine, ObjectId, inward, outward};
use serde::{Deserialize, Serialize};

use super::terms::seat_of;
use super::{Seat, Serial, new_showing, with_machine};
use crate::format::flash::FlashInfo;
use crate::format::lingo::Name;
use crate::lingo::terms::Arguments;
use crate::lingo::values::{Fallible, ListKind, Unit, Value};
use crate::terms::{Commands, Request, SpriteTerms};
use crate::world::externals::External;
use crate::world::{Playback, World};
use crate::xtras::Callback;

/// Once its player has gone it stands for nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Handle(Serial, ObjectId);

/// A value of Lingo's, read before the player is at hand.
enum Passed {
    Plain(flash::Value),
    List(Vec<Passed>),
    Record(Vec<(String, Passed)>),
}

impl Passed {
    fn made(self, machine: &mut Machine) -> flash::Value {
        match self {
            Self::Plain(value) => value,
            Self::List(items) => {
                let items = items.into_iter().map(|item| item.made(machine)).collect();
                machine.make_list(items)
            }
            Self::Record(fields) => {
                let fields = fields.into_iter().map(|(name, value)| (name, value.made(machine))).collect();
                machine.make_record(fields)
            }
        }
    }
}

/// What is no number goes as text.
pub(super) fn plain(playback: &Playback, value: &Value) -> flash::Value {
    match value {
        Value::Void => flash::Value::Undefined,
        Value::Integer(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        other => inward(&playback.values().decode(other)).into(),
    }
}

/// `room` is how many more items may be passed, since a list may hold itself.
fn passed(playback: &Playback, serial: Serial, value: &Value, depth: usize, room: &mut usize) -> Passed {
    *room = room.saturating_sub(1);
    let mut inner = |item| {
        (*room > 0 && depth < limits::NESTING).then(|| passed(playback, serial, item, depth + 1, room))
    };
    match value {
        Value::External(id) => Passed::Plain(match playback.world.externals.get(*id) {
            Some(External::Flash(Handle(owner, object))) if *owner == serial => (*object).into(),
            _ => flash::Value::Undefined,
        }),
        Value::List(id) => match playback.values().heap.list(*id) {
            Ok(list) if list.kind == ListKind::Property => Passed::Record(
                list.keys
                    .iter()
                    .zip(&list.items)
                    .map_while(|(key, item)| Some((playback.values().decode(key), inner(item)?)))
                    .collect(),
            ),
            list => Passed::List(list.iter().flat_map(|list| &list.items).map_while(inner).collect()),
        },
        value => Passed::Plain(plain(playback, value)),
    }
}

pub(super) fn with_arguments<T>(
    playback: &mut Playback,
    seat: Seat,
    values: &[Value],
    act: impl FnOnce(&mut Machine, Vec<flash::Value>) -> T,
) -> Option<T> {
    let (serial, mut room) = (playback.world.flash_showing(seat)?.serial, limits::HOST_OBJECTS);
    let values: Vec<_> = values.iter().map(|value| passed(playback, serial, value, 0, &mut room)).collect();
    playback.count_work(limits::HOST_OBJECTS - room, Unit::Item);
    with_machine(playback, seat, |machine, _| {
        let values = values.into_iter().map(|value| value.made(machine)).collect();
        act(machine, values)
    })
}

pub(super) fn from_flash(playback: &mut Playback, seat: Seat, value: flash::Value) -> Fallible<Value> {
    Ok(match value {
        flash::Value::Undefined | flash::Value::Null => Value::Void,
        flash::Value::Bool(truth) => truth.into(),
        flash::Value::Number(number) if number == f64::from(number as i32) => (number as i32).into(),
        flash::Value::Number(number) => number.into(),
        flash::Value::Text(text) => playback.values().encode(&outward(&text)),
        flash::Value::Object(object) => {
            let Some(showing) = playback.world.flash_showing(seat) else { return Ok(Value::Void) };
            showing.player.hold(object);
            let key = (showing.serial, object);
            let known = playback.world.flash().objects.get(&key).copied();
            let id = known
                .map_or_else(|| playback.world.externals.add(External::Flash(Handle(key.0, object))), Ok)?;
            playback.world.flash().objects.insert(key, id);
            Value::External(id)
        }
    })
}

impl World {
    fn flash_seat(&self, serial: Serial) -> Option<Seat> {
        self.flash_players().find(|(_, showing)| showing.serial == serial).map(|(seat, _)| seat)
    }

    /// After a sweep, lets go of the objects and handlers that nothing can reach. Gives the size of all players.
    pub fn release_flash_objects(&mut self) -> usize {
        let players: Vec<_> = self
            .flash_players()
            .map(|(seat, showing)| (seat, showing.serial, showing.player.byte_size()))
            .collect();
        let Some(shared) = &mut self.flash else { return 0 };
        shared.objects.retain(|_, id| self.externals.get(*id).is_some());
        for (_, callback) in
            shared.callbacks.iter_mut().filter(|(serial, _)| players.iter().all(|it| it.1 != *serial))
        {
            callback.object = Value::Void;
        }
        for &(seat, serial, _) in &players {
            let held: Vec<_> =
                self.flash().objects.keys().filter(|key| key.0 == serial).map(|key| key.1).collect();
            self.flash_showing(seat)
                .into_iter()
                .for_each(|showing| showing.player.hold_only(held.iter().copied()));
        }
        players.iter().map(|it| it.2).sum()
    }
}

/// `None` if a method is called that the object lacks.
pub(super) fn ask_in(
    playback: &mut Playback,
    seat: Seat,
    object: ObjectId,
    name: &Name,
    request: Request,
) -> Option<Fallible<Value>> {
    let answer = match request {
        Request::Get => {
            with_machine(playback, seat, |machine, _| Some(machine.read_member(object, name.as_str())))
        }
        Request::Set(new) => with_arguments(playback, seat, std::slice::from_ref(new), |machine, mut new| {
            machine.write_member(object, name.as_str(), new.remove(0));
            Some(flash::Value::Undefined)
        }),
        Request::Call(arguments) => with_arguments(playback, seat, arguments.0, |machine, mut given| {
            machine.call_member(object, name.as_str(), &given).or_else(|| {
                // Square brackets reach an element or a property.
                let key = given.first().map(|key| machine.describe(key));
                match (name.folded(), key, given.len()) {
                    ("getat" | "getprop" | "getaprop", Some(key), 1) => {
                        Some(machine.read_member(object, &key))
                    }
                    ("setat" | "setprop" | "setaprop", Some(key), 2) => {
                        machine.write_member(object, &key, given.remove(1));
                        Some(flash::Value::Undefined)
                    }
                    ("count", None, _) => Some(machine.read_member(object, "length")),
                    _ => None,
                }
            })
        }),
    };
    answer.flatten().map(|answer| from_flash(playback, seat, answer))
}

pub fn ask(
    playback: &mut Playback,
    Handle(serial, object): Handle,
    name: &Name,
    request: Request,
) -> Option<Fallible<Value>> {
    playback.count_work(playback.world.movie.channels.count(), Unit::ScannedByte);
    match playback.world.flash_seat(serial) {
        Some(seat) => ask_in(playback, seat, object, name, request),
        None => (!matches!(request, Request::Call(_))).then_some(Ok(Value::Void)),
    }
}

fn global(playback: &mut Playback) -> Seat {
    if playback.world.flash().global.is_none() {
        playback.world.flash().global = Some(new_showing(playback, FlashInfo::default(), 0));
        let base = format!("{}#", playback.world.movie.cast.path());
        with_machine(playback, Seat::Global, |machine, _| machine.open_empty(&base.into()));
    }
    Seat::Global
}

fn new_object(playback: &mut Playback, seat: Seat, arguments: Arguments) -> Fallible<Value> {
    let class = playback.values().decode(&arguments[0]);
    match with_arguments(playback, seat, arguments.rest().0, |machine, given| {
        // Its objects come from `getLocal`, which Castle Conquest calls on what `newObject` gives.
        match class.as_str() {
            "SharedObject" => Some(machine.read_variable("_global.SharedObject")),
            _ => machine.instantiate(&class, &given),
        }
    })
    .flatten()
    {
        Some(object) => from_flash(playback, seat, object),
        None => Ok(playback.unimplemented("ActionScript class", &class)),
    }
}

/// Its arguments are the object, the name of its method, the handler, and the handler's own object.
fn set_callback(playback: &mut Playback, arguments: Arguments) -> Option<()> {
    let Value::External(id) = arguments[0] else { return None };
    let &External::Flash(Handle(serial, object)) = playback.world.externals.get(id)? else { return None };
    let (seat, event) = (playback.world.flash_seat(serial)?, playback.values().decode(&arguments[1]));
    let new = Callback { handler: playback.values().name(&arguments[2]), object: arguments[3].clone() };
    let alive: Vec<_> = playback.world.flash_players().map(|(_, showing)| showing.serial).collect();
    let callbacks = &mut playback.world.flash().callbacks;
    let is_same = |(owner, old): &(Serial, Callback)| {
        *owner == serial && old.handler == new.handler && old.object == new.object
    };
    let number = callbacks
        .iter()
        .position(is_same)
        .or_else(|| callbacks.iter().position(|(owner, _)| !alive.contains(owner)));
    let number = number.or((callbacks.len() < limits::WAITING_EVENTS).then_some(callbacks.len()))?;
    callbacks.splice(number..(number + 1).min(callbacks.len()), [(serial, new)]);
    with_machine(playback, seat, |machine, _| {
        let function = machine.make_callback(number as u32);
        machine.write_member(object, &event, function);
    })
}

pub(super) fn of_sprites(table: &mut SpriteTerms) {
    table.row("newObject").call(|playback, sprite, arguments| {
        seat_of(playback, sprite).map(|seat| new_object(playback, seat, arguments))
    });
    table.row("setCallback").call(|playback, _, arguments| set_callback(playback, arguments).is_some());
}

pub(super) fn commands(table: &mut Commands) {
    table.row("newObject").call(|playback, (), arguments| {
        let seat = global(playback);
        new_object(playback, seat, arguments)
    });
    table.row("setCallback").call(|playback, (), arguments| set_callback(playback, arguments).is_some());
    table.row("clearAsObjects").call(|playback, (), _| playback.world.flash().global = None);
}
