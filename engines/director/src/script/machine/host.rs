use super::{Callee, Code, Machine};
use crate::assets::Assets;
use crate::format::lingo::Name;
use crate::script::values::chunks::Chunk;
use crate::script::values::{ExternalId, Fallible, Value};

/// Whose property a script asks for. Members and menus are named by a name or a number.
#[derive(Clone, Debug)]
pub enum Owner {
    Movie,
    Sprite(i32),
    Sound(i32),
    Member(Value),
    /// The member must have text.
    Field(Value),
    ChunkOfField(Value, Chunk),
    Menu(Value),
    MenuItem {
        menu: Value,
        item: Value,
    },
    External(ExternalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Intersects,
    Within,
}

/// The world as the machine sees it.
pub trait Host {
    fn assets(&mut self) -> &mut Assets;

    fn movie_handler(&mut self, name: &Name) -> Option<Callee>;

    fn factory(&mut self, name: &Name) -> Option<Code>;

    fn member_script(&mut self, machine: &Machine, member: &Value) -> Fallible<Code>;

    /// The XObject of this name, if one is open.
    fn xobject(&mut self, name: &Name) -> Option<ExternalId>;

    /// `None` if no command or function has this name.
    fn call(&mut self, machine: &mut Machine, name: &Name, arguments: &[Value]) -> Fallible<Option<Value>>;

    fn call_external(
        &mut self,
        machine: &mut Machine,
        object: ExternalId,
        method: &Name,
        arguments: &[Value],
    ) -> Fallible<Value>;

    /// `name` is in lower case.
    fn get(&mut self, machine: &mut Machine, owner: &Owner, name: &str) -> Fallible<Value>;

    fn set(&mut self, machine: &mut Machine, owner: &Owner, name: &str, value: Value) -> Fallible<()>;

    fn sprites_touch(&mut self, touch: Touch, sprite: i32, other: i32) -> bool;

    /// What a call gives when nothing has its name: an error, unless native code may have had it.
    fn undefined(&mut self, name: &Name) -> Fallible<Value>;

    /// Whether commands told to this window can be carried out.
    fn can_tell(&mut self, window: &Value) -> bool;

    /// Whether the last call left the world something to do before the script goes on.
    fn wants_control(&self) -> bool;

    /// Whether the script has read the clock or the input since this was last asked.
    fn take_polled(&mut self) -> bool;
}
