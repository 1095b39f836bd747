//! What Lingo computes with.

pub mod chunks;
mod collation;
mod date;
mod display;
mod element;
mod heap;
mod operators;
mod space;
mod value;
mod work;

pub use collation::Collation;
pub use date::Date;
pub use element::{Element, ElementClass, Handle, Loans};
pub use heap::{Heap, Instance, InstanceId, List, ListId, ListKind};
pub use operators::Arithmetic;
pub use space::{Transform, Vector};
pub use value::{CoreObject, ExternalId, Fallible, Fault, Number, Part, Text, Value, fault};
pub use work::{Unit, Work};

use serde::{Deserialize, Serialize};

use crate::format::lingo::Name;
use crate::format::{Dialect, Platform};

/// The heap, with the settings that decide how values convert and compare.
#[derive(Debug, Serialize, Deserialize)]
pub struct Values {
    pub heap: Heap,
    pub platform: Platform,
    /// Of the movie whose scripts are running.
    #[serde(skip)]
    pub dialect: Dialect,
    pub float_precision: i32,
    pub item_delimiter: u8,
}

impl Values {
    pub fn new(platform: Platform, dialect: Dialect) -> Self {
        Self { heap: Heap::default(), platform, dialect, float_precision: 4, item_delimiter: b',' }
    }

    pub fn collation(&self) -> &'static Collation {
        Collation::of(self.platform, self.dialect.string_order)
    }

    /// Text from outside the movie, in the movie's character set.
    pub fn encode(&self, text: &str) -> Value {
        self.platform.encode(text).into()
    }

    pub fn decode(&self, value: &Value) -> String {
        let text = self.text(value);
        self.heap.work.add(text.len(), Unit::Item);
        self.platform.decode(&text)
    }

    pub fn name(&self, value: &Value) -> Name {
        match value {
            Value::Symbol(name) | Value::Word(name) => name.clone(),
            other => self.decode(other).into(),
        }
    }

    /// As a message shows it.
    pub fn shown(&self, value: &Value) -> String {
        self.platform.decode(&self.literal(value))
    }

    /// Where `part` first lies in `text`.
    pub fn find(&self, text: &[u8], part: &[u8]) -> Option<usize> {
        // Scripts take long texts apart from the front, so an early match must cost little.
        let mut reach = 256 + 2 * part.len();
        loop {
            let front = &text[..reach.min(text.len())];
            self.heap.work.add(front.len() + part.len(), Unit::ScannedByte);
            match self.collation().find(front, part) {
                None if front.len() < text.len() => reach *= 8,
                found => return found,
            }
        }
    }
}
