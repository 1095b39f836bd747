use super::{Callee, Code, Machine};
use crate::assets::Assets;
use crate::format::MemberRef;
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
    CastLib(u16),
    /// A member's image.
    Image(MemberRef),
}

#[derive(Clone, Copy, Debug)]
pub enum Recipient {
    Sprite(i32),
    AllSprites,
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

    /// From version 5 a member is named within a library, or within any if that is 0.
    fn member_in(&mut self, machine: &Machine, member: Value, library: &Value) -> Fallible<Value>;

    fn behaviours(&mut self, machine: &Machine, recipient: Recipient) -> Vec<Value>;

    /// Who answers a message that no behaviour has: the member, the frame or the movie. With `me`, if any.
    fn beyond_sprite(
        &mut self,
        machine: &Machine,
        recipient: Recipient,
        name: &Name,
    ) -> Option<(Callee, Option<Value>)>;

    /// Makes a window's movie the one that scripts act on, and gives the window that was. `None` if the
    /// window has no movie.
    fn tell(&mut self, machine: &Machine, window: &Value) -> Option<Value>;

    /// Whether the last call left the world something to do before the script goes on.
    fn wants_control(&self) -> bool;

    /// What its [`Work`](crate::script::values::Work) since this was last asked comes to, in instructions.
    fn take_work(&mut self) -> u32;

    /// Whether the script has read the clock or the input since this was last asked.
    fn take_polled(&mut self) -> bool;
}
