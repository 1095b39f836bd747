//! The movie as Lingo's host: its commands, functions and properties.

mod cast_commands;
mod commands;
mod image_commands;
mod member_properties;
mod menu_properties;
mod movie_properties;
mod net_commands;
mod sound_commands;
mod sprite_properties;
mod system_properties;
mod text_properties;
mod vector_properties;
mod video_properties;
mod windows;

use greenroom_core::Problem;
pub use image_commands::ImageObject;
pub use net_commands::Net;

use super::Playback;
use super::channels::{Cursor, SpriteId};
use super::xobjects::{External, Externals, XObject};
use crate::assets::Assets;
use crate::format::lingo::Name;
use crate::format::{Colour, MemberKind, MemberRef, Version};
use crate::script::library::Arguments;
use crate::script::machine::{Callee, Code, Host, Machine, Owner, Recipient, Touch};
use crate::script::values::{ExternalId, Fallible, Fault, List, ListKind, Unit, Value, Values, fault};

/// Those of Flash members and their sprites. We do not play Flash, and calls on it are harmless.
#[rustfmt::skip]
const FOREIGN_METHODS: &[&str] = &[
    "callframe", "clearerror", "endtelltarget", "findlabel", "flashtostage", "geterror", "geterrorstring", "getflashproperty",
    "getframelabel", "getvariable", "gotoframe", "hittest", "hold", "pause", "play", "print", "printasbitmap", "rewind",
    "setflashproperty", "setvariable", "showprops", "stagetoflash", "stop", "stream", "telltarget",
];

/// Properties of the dictionary that are not built. They read as 0, and setting them does nothing.
#[rustfmt::skip]
const UNBUILT_PROPERTIES: &[&str] = &[
    "bitrate", "broadcastprops", "currenttime", "curve", "defaultrectmode", "hyperlink", "hyperlinkrange", "hyperlinks",
    "hyperlinkstate", "mostrecentcuepoint", "originmode", "originpoint", "percentplayed", "regpointvertex", "scalemode",
    "score", "selection", "state", "tabcount", "tabs", "viewpoint", "viewscale",
];

impl Playback<'_> {
    /// The slot that a name or a number stands for, which may be empty.
    fn slot(&self, member: &Value) -> Option<MemberRef> {
        match member {
            Value::Member(slot) => Some(*slot).filter(|slot| slot.number != 0),
            Value::String(name) => self.world.cast.named(name, 0),
            Value::Symbol(name) => self.world.cast.named(&name.to_bytes(), 0),
            other => {
                let number = u32::try_from(other.integer().ok()?).ok()?;
                MemberRef::stored(number as u16)
                    .map(|slot| MemberRef { library: ((number >> 16) as u16).max(1), ..slot })
            }
        }
    }

    /// A number is an index.
    fn colour_from(&self, values: &Values, colour: &Value) -> Fallible<Colour> {
        match colour {
            Value::Colour(colour) => Ok(*colour),
            Value::List(_) if let [r, g, b] = &values.heap.list_of(colour)?.items[..] => {
                Ok(Colour::Rgb([r.integer()?, g.integer()?, b.integer()?].map(|level| level as u8).into()))
            }
            other => Ok(Colour::Index(other.integer()? as u8)),
        }
    }

    /// The type of a member that an Xtra would draw, or of a sprite's. Anything may be asked of those.
    fn foreign_type(&self, thing: &Value) -> Option<String> {
        let slot = match *thing {
            Value::Sprite(number) => self.world.channels.get(self.world.channels.id(number)?)?.cell.member,
            Value::Member(slot) => Some(slot),
            _ => None,
        };
        self.world
            .cast
            .kind(slot?)
            .filter(|kind| matches!(kind, MemberKind::Xtra { .. }))
            .map(|kind| kind.name().into())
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

    fn foreign_property(&mut self, thing: &Value) -> Option<Value> {
        self.foreign_type(thing).map(|kind| self.unimplemented("cast member", &kind))
    }

    /// A sprite has its behaviours' properties as its own.
    fn behaviour_property<'m>(
        &self,
        machine: &'m mut Machine,
        number: i32,
        name: &str,
    ) -> Option<&'m mut Value> {
        let (name, behaviours) = (
            Name::new(name),
            self.behaviours_of(
                machine,
                if number == 0 { SpriteId::FRAME } else { self.world.channels.id(number)? },
            ),
        );
        let holder = behaviours.iter().find_map(|object| match *object {
            Value::Instance(id) => machine.inherited(id, &name).map(|_| id),
            _ => None,
        })?;
        machine.property_slot(holder, &name).ok()
    }

    fn unimplemented(&mut self, kind: &'static str, name: &str) -> Value {
        self.output.report(Problem::unimplemented(kind, name));
        0.into()
    }

    fn unknown_property(&mut self, owner: &Owner, name: &str, verb: &str) -> Fallible<Value> {
        if UNBUILT_PROPERTIES.contains(&name) {
            return Ok(self.unimplemented("property", name));
        }
        let owner = match owner {
            Owner::Movie => "the movie",
            Owner::Sprite(_) => "a sprite",
            Owner::Sound(_) => "a sound channel",
            Owner::Member(_) => "this cast member",
            Owner::Field(_) | Owner::ChunkOfField(..) => "a field",
            Owner::Menu(_) => "a menu",
            Owner::MenuItem { .. } => "a menu item",
            Owner::External(_) => "this object",
            Owner::CastLib(_) => "a cast library",
            Owner::Image(_) => "an image",
        };
        fault(format!("{owner} has no property {name} that can be {verb}"))
    }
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
        // Any string may be taken apart as a name or a path.
        let lengths =
            arguments.iter().map(|value| if let Value::String(text) = value { text.len() } else { 0 });
        self.work.add(lengths.sum(), Unit::Item);
        let (arguments, folded) = (Arguments(arguments), name.folded());
        // An object's own methods come before the commands of the same names.
        macro_rules! first_answer {
            ($($answer:expr),* $(,)?) => {$(
                if let Some(result) = $answer {
                    return Ok(Some(result));
                }
            )*};
        }
        first_answer!(
            (folded == "sprite").then(|| arguments[0].integer()).transpose()?.map(Value::Sprite),
            self.image_command(&mut machine.values, folded, arguments)?,
            self.timeout_command(machine, folded, arguments)?,
            self.xtra_command(&machine.values, name, arguments)?,
            self.sound_command(&mut machine.values, folded, arguments)?,
            self.track_function(folded, arguments)?,
            self.cast_command(&machine.values, name, arguments)?,
            FOREIGN_METHODS.contains(&folded).then(|| self.foreign_property(&arguments[0])).flatten(),
            self.command(machine, name, arguments)?,
            self.window_command(&machine.values, name, arguments)?,
            self.net_command(&mut machine.values, folded, arguments)?,
            self.sprite_mapping(&mut machine.values, folded, arguments)?,
            self.text_function(&mut machine.values, folded, arguments)?,
        );
        match arguments.0 {
            // `the mouseH` can also be written `mouseH()`.
            [] => self.movie_property(&mut machine.values, folded),
            _ if FOREIGN_METHODS.contains(&folded) => Ok(Some(self.unimplemented("cast member", "flash"))),
            _ => Ok(None),
        }
    }

    fn undefined(&mut self, name: &Name) -> Fallible<Value> {
        // An Xtra's functions are global, and a movie of version 5 or later does not say which it has.
        if self.world.cast.movie().config.version >= Version::D5 && self.world.cast.has_foreign_members() {
            return Ok(self.unimplemented("Xtra function", name.as_str()));
        }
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
            Owner::Movie if name == "globals" => {
                let (keys, items) = machine
                    .globals
                    .iter()
                    .map(|(name, it)| (Value::Symbol(name.clone()), it.clone()))
                    .unzip();
                Some(values.heap.add_list(List { kind: ListKind::Property, keys, items, sorted: false })?)
            }
            Owner::Movie => self.movie_property(values, name)?,
            Owner::Sprite(number) => match self.sprite_property(values, *number, name)? {
                None => self
                    .behaviour_property(machine, *number, name)
                    .cloned()
                    .or_else(|| self.foreign_property(&Value::Sprite(*number))),
                known => known,
            },
            Owner::CastLib(library) => self.library_property(values, *library, name),
            Owner::Image(slot) => self.image_property(values, &Value::Image(*slot), name)?,
            Owner::Sound(number) => self.sound_property(*number, name),
            Owner::Member(member) | Owner::Field(member) => self.member_property(values, member, name)?,
            Owner::ChunkOfField(member, chunk) => {
                let slot = self.filled_slot(values, member)?;
                self.text_property(values, slot, *chunk, name)?
            }
            Owner::Menu(menu) => self.menu_property(menu, name)?,
            Owner::MenuItem { menu, item } => self.menu_item_property(menu, item, name)?,
            Owner::External(id) => match self.world.externals.get(*id) {
                Some(External::Image(_)) => self.image_property(values, &Value::External(*id), name)?,
                Some(External::Timeout(_)) => self.timeout_property(values, *id, name),
                Some(External::Xtra(xtra)) => {
                    Some(if name == "name" { values.encode(xtra.as_str()) } else { 0.into() })
                }
                _ => self.window_property(values, *id, name)?,
            },
        };
        value.map_or_else(|| self.unknown_property(owner, name, "read"), Ok)
    }

    fn set(&mut self, machine: &mut Machine, owner: &Owner, name: &str, value: Value) -> Fallible<()> {
        let values = &mut machine.values;
        let is_known = match owner {
            Owner::Movie => self.set_movie_property(values, name, value)?,
            Owner::Sprite(number) => {
                self.set_sprite_property(values, *number, name, &value)?
                    || self.behaviour_property(machine, *number, name).map(|slot| *slot = value).is_some()
                    || self.foreign_property(&Value::Sprite(*number)).is_some()
            }
            Owner::CastLib(library) => self.set_library_property(values, *library, name, &value)?,
            Owner::Image(slot) => self.set_image_property(values, &Value::Image(*slot), name, &value)?,
            Owner::Sound(number) => self.set_sound_property(*number, name, &value)?,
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
            Owner::External(id) => {
                matches!(self.world.externals.get(*id), Some(External::Xtra(_)))
                    || self.set_image_property(values, &Value::External(*id), name, &value)?
                    || self.set_timeout_property(values, *id, name, &value)?
                    || self.set_window_property(values, *id, name, value)?
            }
        };
        if is_known { Ok(()) } else { self.unknown_property(owner, name, "set").map(drop) }
    }

    fn sprites_touch(&mut self, touch: Touch, sprite: i32, other: i32) -> bool {
        let [sprite, other] =
            [sprite, other].map(|number| self.world.channels.id(number).and_then(|id| self.sprite(id)));
        sprite.zip(other).is_some_and(|(sprite, other)| match touch {
            Touch::Intersects => sprite.intersects(&other, self.assets),
            Touch::Within => sprite.within(&other, self.assets),
        })
    }

    fn member_in(&mut self, _: &Machine, member: Value, library: &Value) -> Fallible<Value> {
        Ok(if self.library(library) == 0 {
            member
        } else {
            self.slot_in(&member, library).map_or(member, Value::Member)
        })
    }

    fn behaviours(&mut self, machine: &Machine, recipient: Recipient) -> Vec<Value> {
        let sprites: Vec<_> = match recipient {
            Recipient::Sprite(0) => vec![SpriteId::FRAME],
            Recipient::Sprite(number) => self.world.channels.id(number).into_iter().collect(),
            Recipient::AllSprites => self.world.channels.iter().map(|(sprite, _)| sprite).collect(),
        };
        self.listeners(machine, sprites).into_iter().map(|listener| listener.object).collect()
    }

    fn beyond_sprite(
        &mut self,
        machine: &Machine,
        recipient: Recipient,
        name: &Name,
    ) -> Option<(Callee, Option<Value>)> {
        let member = match recipient {
            Recipient::Sprite(number) => {
                self.world.channels.id(number).and_then(|sprite| self.world.channels.get(sprite)?.cell.member)
            }
            Recipient::AllSprites => None,
        };
        let of_frame = self.behaviours_of(machine, SpriteId::FRAME);
        (self.handler_in(member, name, false).map(|callee| (callee, None)))
            .or_else(|| {
                of_frame.iter().find_map(|object| {
                    Some((machine.method(self, object, name).ok()??, Some(object.clone())))
                })
            })
            .or_else(|| Some((self.world.cast.movie_handler(name)?.clone(), None)))
    }

    fn tell(&mut self, machine: &Machine, window: &Value) -> Option<Value> {
        let &Value::External(id) = window else { return None };
        self.ensure_movie(&machine.values, id);
        self.switch_to(id).map(Value::External)
    }

    fn take_work(&mut self) -> u32 {
        self.work.take_instructions()
    }

    fn wants_control(&self) -> bool {
        !self.requests.is_empty() || self.control.is_some()
    }

    fn take_polled(&mut self) -> bool {
        std::mem::take(&mut self.polled)
    }
}
