//! The movie as Lingo's host: its commands, functions and properties.

mod cast_commands;
mod commands;
mod member_properties;
mod menu_properties;
mod movie_properties;
mod sprite_properties;
mod text_properties;
mod windows;

use greenroom_core::Problem;

use super::Playback;
use super::channels::{Cursor, SpriteId};
use super::sound::SoundChannel;
use super::xobjects::{External, Externals, XObject};
use crate::assets::Assets;
use crate::format::MemberRef;
use crate::format::lingo::Name;
use crate::script::library::Arguments;
use crate::script::machine::{Callee, Code, Host, Machine, Owner, Touch};
use crate::script::values::{ExternalId, Fallible, Fault, Value, Values, fault};

impl Playback<'_> {
    /// The slot that a name or a number stands for, which may be empty.
    fn slot(&self, member: &Value) -> Option<MemberRef> {
        match member {
            Value::Member(slot) => Some(*slot).filter(|slot| slot.number != 0),
            Value::String(name) => self.world.cast.named(name),
            other => MemberRef::stored(other.integer().ok()?.try_into().ok()?),
        }
    }

    fn filled_slot(&self, values: &Values, member: &Value) -> Fallible<MemberRef> {
        let slot = self.slot(member).filter(|&slot| self.world.cast.member(slot).is_some());
        slot.ok_or_else(|| {
            Fault(format!("there is no cast member {}", values.platform.decode(&values.literal(member))))
        })
    }

    fn sprite_id(&self, number: &Value) -> Fallible<Option<SpriteId>> {
        Ok(self.world.channels.id(number.integer()?))
    }

    fn cursor_from(&self, values: &Values, cursor: &Value) -> Fallible<Cursor> {
        if let Value::List(id) = cursor {
            let slot = |index: usize| self.slot(values.heap.list(*id).ok()?.items.get(index)?);
            return Ok(slot(0).map_or(Cursor::Unset, |image| Cursor::Members { image, mask: slot(1) }));
        }
        Ok(Some(cursor.integer()?).filter(|&number| number != 0).map_or(Cursor::Unset, Cursor::Numbered))
    }

    fn unimplemented(&mut self, kind: &'static str, name: &str) -> Value {
        self.output.report(Problem::unimplemented(kind, name));
        0.into()
    }
}

fn unknown_property<T>(owner: &Owner, name: &str, verb: &str) -> Fallible<T> {
    let owner = match owner {
        Owner::Movie => "the movie",
        Owner::Sprite(_) => "a sprite",
        Owner::Sound(_) => "a sound channel",
        Owner::Member(_) => "this cast member",
        Owner::Field(_) | Owner::ChunkOfField(..) => "a field",
        Owner::Menu(_) => "a menu",
        Owner::MenuItem { .. } => "a menu item",
        Owner::External(_) => "this object",
    };
    fault(format!("{owner} has no property {name} that can be {verb}"))
}

impl Host for Playback<'_> {
    fn assets(&mut self) -> &mut Assets {
        self.assets
    }

    fn movie_handler(&mut self, name: &Name) -> Option<Callee> {
        self.world.cast.movie_handler(name).cloned()
    }

    fn factory(&mut self, name: &Name) -> Option<Code> {
        self.world.cast.factory(name).cloned()
    }

    fn member_script(&mut self, machine: &Machine, member: &Value) -> Fallible<Code> {
        let slot = self.filled_slot(&machine.values, member)?;
        self.world.cast.scripts(slot).first().cloned().ok_or_else(|| Fault(format!("{slot} has no script")))
    }

    fn xobject(&mut self, name: &Name) -> Option<ExternalId> {
        self.world.externals.intern(External::XObject(Externals::built_in(name)?)).ok()
    }

    fn call(&mut self, machine: &mut Machine, name: &Name, arguments: &[Value]) -> Fallible<Option<Value>> {
        let arguments = Arguments(arguments);
        if let Some(result) = self.command(machine, name, arguments)? {
            return Ok(Some(result));
        }
        if let Some(result) = self.cast_command(&machine.values, name, arguments)? {
            return Ok(Some(result));
        }
        match self.window_command(&machine.values, name, arguments)? {
            // `the mouseH` can also be written `mouseH()`.
            None if arguments.0.is_empty() => self.movie_property(&mut machine.values, name.folded()),
            result => Ok(result),
        }
    }

    fn undefined(&mut self, name: &Name) -> Fallible<Value> {
        if !self.world.externals.lacks_libraries() {
            return fault(format!("handler {name} is not defined"));
        }
        self.unimplemented("XObject", name.as_str());
        self.world.externals.intern(External::XObject(XObject::Absent(name.clone()))).map(Value::External)
    }

    fn call_external(
        &mut self,
        machine: &mut Machine,
        object: ExternalId,
        method: &Name,
        arguments: &[Value],
    ) -> Fallible<Value> {
        self.call_xobject(&machine.values, object, method, Arguments(arguments))
    }

    fn get(&mut self, machine: &mut Machine, owner: &Owner, name: &str) -> Fallible<Value> {
        let values = &mut machine.values;
        let value = match owner {
            Owner::Movie => self.movie_property(values, name)?,
            Owner::Sprite(number) => self.sprite_property(values, *number, name)?,
            Owner::Sound(number) => {
                Some(SoundChannel::new(*number).map_or(0, |it| self.world.sounds.track(it).volume()).into())
            }
            Owner::Member(member) | Owner::Field(member) => self.member_property(values, member, name)?,
            Owner::ChunkOfField(member, chunk) => {
                self.text_property(values, self.filled_slot(values, member)?, *chunk, name)?
            }
            Owner::Menu(menu) => self.menu_property(menu, name)?,
            Owner::MenuItem { menu, item } => self.menu_item_property(menu, item, name)?,
            Owner::External(id) => self.window_property(values, *id, name)?,
        };
        value.map_or_else(|| unknown_property(owner, name, "read"), Ok)
    }

    fn set(&mut self, machine: &mut Machine, owner: &Owner, name: &str, value: Value) -> Fallible<()> {
        let values = &mut machine.values;
        let is_known = match owner {
            Owner::Movie => self.set_movie_property(values, name, value)?,
            Owner::Sprite(number) => self.set_sprite_property(values, *number, name, &value)?,
            Owner::Sound(number) => {
                let volume = value.integer()?;
                SoundChannel::new(*number)
                    .map(|channel| self.world.sounds.track(channel).set_volume(volume))
                    .is_some()
            }
            Owner::Member(member) | Owner::Field(member) => {
                self.set_member_property(values, member, name, &value)?
            }
            Owner::ChunkOfField(member, chunk) => {
                self.set_text_property(values, self.filled_slot(values, member)?, *chunk, name, &value)?
            }
            Owner::Menu(_) => false,
            Owner::MenuItem { menu, item } => {
                self.set_menu_item_property(values, menu, item, name, &value)?
            }
            Owner::External(id) => self.set_window_property(*id, name, value),
        };
        if is_known { Ok(()) } else { unknown_property(owner, name, "set") }
    }

    fn sprites_touch(&mut self, touch: Touch, sprite: i32, other: i32) -> bool {
        let [sprite, other] =
            [sprite, other].map(|number| self.world.channels.id(number).and_then(|id| self.sprite(id)));
        sprite.zip(other).is_some_and(|(sprite, other)| match touch {
            Touch::Intersects => sprite.intersects(&other, self.assets),
            Touch::Within => sprite.within(&other, self.assets),
        })
    }

    fn can_tell(&mut self, window: &Value) -> bool {
        matches!(window, Value::External(id) if matches!(self.world.externals.get(*id), Some(External::Stage)))
    }

    fn wants_control(&self) -> bool {
        !self.requests.is_empty() || self.control.is_some()
    }

    fn take_polled(&mut self) -> bool {
        std::mem::take(&mut self.polled)
    }
}
