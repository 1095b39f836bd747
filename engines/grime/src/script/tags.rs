//! Tags, and the methods that scripts give them.

use greenroom_core::limits;
use serde::{Deserialize, Serialize};

use super::heap::Heap;
use super::value::Value;

pub const USERDATA: i32 = 0;
pub const NUMBER: i32 = -1;
pub const STRING: i32 = -2;
pub const TABLE: i32 = -3;
pub const FUNCTION: i32 = -4;
pub const NATIVE: i32 = -5;
pub const TASK: i32 = -6;
pub const NIL: i32 = -7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    GetTable,
    SetTable,
    Index,
    GetGlobal,
    SetGlobal,
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Unm,
    Lt,
    Le,
    Gt,
    Ge,
    Concat,
    Gc,
    Function,
}

impl Event {
    pub const ALL: [Self; 18] = {
        use Event::*;
        [
            GetTable, SetTable, Index, GetGlobal, SetGlobal, Add, Sub, Mul, Div, Pow, Unm, Lt, Le, Gt, Ge,
            Concat, Gc, Function,
        ]
    };

    pub fn name(self) -> String {
        format!("{self:?}").to_ascii_lowercase()
    }

    pub fn named(name: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|event| event.name() == name)
            .ok_or_else(|| format!("`{name}' is not a valid event name"))
    }

    /// What a built-in type already does cannot be changed.
    pub fn is_open_for(self, tag: i32) -> bool {
        let indexes = matches!(self, Self::GetTable | Self::SetTable);
        let operates = (Self::Add..=Self::Concat).contains(&self);
        match tag {
            USERDATA => indexes || operates || self == Self::Function,
            NUMBER => indexes || matches!(self, Self::Pow | Self::Function),
            STRING => indexes || self == Self::Function,
            TABLE => self == Self::Index || self >= Self::Add,
            FUNCTION | NATIVE => indexes || operates || self == Self::SetGlobal,
            _ => true,
        }
    }
}

/// The methods of tag 0, -1, -2 and so on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tags(Vec<[Value; 18]>);

impl Default for Tags {
    fn default() -> Self {
        Self(vec![Default::default(); 1 + NIL.unsigned_abs() as usize])
    }
}

#[inline]
pub fn tag_of(value: Value, heap: &Heap) -> i32 {
    match value {
        Value::Nil => NIL,
        Value::Number(_) => NUMBER,
        Value::Text(_) => STRING,
        Value::Table(_) => heap.table(value).and_then(|table| table.tag).unwrap_or(TABLE),
        Value::Function(_) | Value::Closure(_) => FUNCTION,
        Value::Native(_) => NATIVE,
        Value::User(tag, _) => tag,
        Value::Task(_) => TASK,
    }
}

impl Tags {
    pub fn new_tag(&mut self) -> Result<i32, String> {
        if self.0.len() >= limits::SCRIPT_TAGS {
            return Err("too many tags".into());
        }
        self.0.push(Default::default());
        Ok(1 - self.0.len() as i32)
    }

    pub fn check(&self, tag: i32) -> Result<i32, String> {
        let known = tag <= 0 && (tag.unsigned_abs() as usize) < self.0.len();
        if known { Ok(tag) } else { Err(format!("{tag} is not a valid tag")) }
    }

    /// The engine's own tags, which are positive, share the methods of userdata.
    #[inline]
    pub fn method(&self, tag: i32, event: Event) -> Option<Value> {
        Some(self.0.get(tag.min(0).unsigned_abs() as usize)?[event as usize])
            .filter(|method| !method.is_nil())
    }

    /// Gives the method that it replaces.
    pub fn set(&mut self, tag: i32, event: Event, method: Value) -> Result<Value, String> {
        if !event.is_open_for(self.check(tag)?) {
            return Err(format!("cannot change tag method `{}' for tag {tag}", event.name()));
        }
        Ok(std::mem::replace(&mut self.0[tag.unsigned_abs() as usize][event as usize], method))
    }

    /// For every built-in type that allows it, as Lua 2.5's fallbacks were.
    pub fn set_fallback(&mut self, event: Event, method: Value) {
        (NIL..=USERDATA).for_each(|tag| drop(self.set(tag, event, method)));
    }

    pub fn methods(&self) -> &[Value] {
        self.0.as_flattened()
    }
}
