//! What a built-in function is given, and what it answers.

use std::rc::Rc;

use greenroom_core::{Output, Result};
use greenroom_gfx::Vec3;

use super::machine::{Guard, Machine};
use super::value::{Value, readable};

/// What the machine runs in: the engine, or the bare interpreter.
pub trait Host {
    fn output(&mut self) -> &mut Output;
    fn read(&mut self, name: &str) -> Result<Vec<u8>>;
    /// As [`Self::read`], for a debugger: it counts as no work.
    fn peek(&self, name: &str) -> Option<Vec<u8>>;
    /// `None` deletes the file.
    fn write(&mut self, name: &str, contents: Option<Vec<u8>>) -> Result<()>;
    /// A running count of what it has done, in instructions. It may wrap round.
    fn work(&self) -> usize;
    /// Since the game began.
    fn seconds(&self) -> f32;
    /// A function that is not the standard library's.
    fn call(&mut self, lua: &mut Machine, name: &[u8], arguments: &[Value]) -> Outcome;
}

pub enum Reply {
    Values(Vec<Value>),
    /// A function, and then its arguments, to call in this one's place.
    Call(Vec<Value>, Option<Guard>),
    /// Functions with their arguments, to call in turn. An error ends only its own call. There are no results.
    Calls(Vec<Vec<Value>>),
    /// The task gives way until the next frame.
    Yield,
}

/// An error is the message of a Lua error.
pub type Outcome = Result<Reply, String>;

pub trait Results {
    fn values(self) -> Vec<Value>;
}

macro_rules! single_results {
    ($($kind:ty),*) => {$(
        impl Results for $kind {
            fn values(self) -> Vec<Value> {
                vec![self.into()]
            }
        }
    )*};
}

single_results!(Value, f32, i32, usize, bool);

impl Results for () {
    fn values(self) -> Vec<Value> {
        Vec::new()
    }
}

impl<T: Into<Value>, const N: usize> Results for [T; N] {
    fn values(self) -> Vec<Value> {
        self.map(Into::into).to_vec()
    }
}

impl Results for Vec3 {
    fn values(self) -> Vec<Value> {
        self.to_array().values()
    }
}

impl<T: Results> Results for Option<T> {
    fn values(self) -> Vec<Value> {
        self.map_or_else(|| vec![Value::Nil], T::values)
    }
}

pub fn reply(results: impl Results) -> Outcome {
    Ok(Reply::Values(results.values()))
}

/// Arguments count from 0.
pub struct Call<'a, H: ?Sized> {
    pub lua: &'a mut Machine,
    pub host: &'a mut H,
    pub name: &'a str,
    pub arguments: &'a [Value],
}

impl<H: ?Sized> Call<'_, H> {
    pub fn value(&self, index: usize) -> Value {
        self.arguments.get(index).copied().unwrap_or_default()
    }

    pub fn flag(&self, index: usize) -> bool {
        !self.value(index).is_nil()
    }

    pub fn number(&self, index: usize) -> Option<f32> {
        self.lua.heap.to_number(self.value(index))
    }

    pub fn integer(&self, index: usize) -> Option<i32> {
        self.number(index).map(|number| number as i32)
    }

    pub fn string(&self, index: usize) -> Option<String> {
        self.lua.heap.to_bytes(self.value(index)).map(|bytes| readable(&bytes))
    }

    pub fn bad_argument(&self, index: usize, wanted: &str) -> String {
        format!("bad argument #{} to function `{}' ({wanted})", index + 1, self.name)
    }

    pub fn need_number(&self, index: usize) -> Result<f32, String> {
        self.number(index).ok_or_else(|| self.bad_argument(index, "number expected"))
    }

    pub fn need_bytes(&self, index: usize) -> Result<Rc<[u8]>, String> {
        self.lua.heap.to_bytes(self.value(index)).ok_or_else(|| self.bad_argument(index, "string expected"))
    }

    pub fn need_string(&self, index: usize) -> Result<String, String> {
        self.need_bytes(index).map(|bytes| readable(&bytes))
    }

    pub fn need_table(&self, index: usize) -> Result<Value, String> {
        let value = self.value(index);
        self.lua.heap.table(value).map(|_| value).ok_or_else(|| self.bad_argument(index, "table expected"))
    }

    pub fn text(&mut self, bytes: impl AsRef<[u8]>) -> Value {
        self.lua.heap.text(bytes)
    }

    pub fn reply_text(&mut self, bytes: impl AsRef<[u8]>) -> Outcome {
        reply(self.text(bytes))
    }
}
