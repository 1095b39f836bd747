//! A copy of what the browser keeps of one game. The page fills it, and makes its changes in IndexedDB.

use std::collections::VecDeque;

use greenroom_player::keeping::{Change, Memory, Place, Shelf};
use serde_json::{Value, json};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Store {
    memory: Memory,
    /// Those of the changes that were last taken, in the order of their mention.
    bytes: VecDeque<Vec<u8>>,
}

fn shelf(is_saves: bool) -> Shelf {
    if is_saves { Shelf::Saves } else { Shelf::Files }
}

impl Store {
    pub(crate) fn memory(&self) -> Memory {
        self.memory.clone()
    }

    fn mention(&mut self, bytes: Vec<u8>) -> Value {
        self.bytes.push_back(bytes);
        json!({ "bytesFollow": true })
    }

    fn described(&mut self, change: Change) -> Value {
        // In the order of their names, which is the order of the text.
        match change {
            Change::Put { place, bytes, picture, time } => {
                let bytes = self.mention(bytes);
                let picture = picture
                    .map(|it| json!({ "width": it.width(), "pixels": self.mention(it.bytes().into()) }));
                json!({ "bytes": bytes, "picture": picture, "put": place, "time": time })
            }
            Change::Copy { from, to, unless } => {
                json!({ "copy": from, "to": to, "unless": Value::from_iter(unless.into_iter().map(|it| self.mention(it))) })
            }
            Change::Remove { place, only } => {
                json!({ "only": only.map(|it| self.mention(it)), "remove": place })
            }
        }
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Store {
    pub fn empty(player_number: u32) -> Self {
        Self { memory: Memory::new(player_number), bytes: VecDeque::new() }
    }

    pub fn set_time(&self, milliseconds: f64) {
        self.memory.set_time(milliseconds as u64);
    }

    pub fn clear(&self, is_saves: bool) {
        self.memory.clear(shelf(is_saves));
    }

    pub fn insert(&self, is_saves: bool, game: String, name: String, bytes: Vec<u8>, time: f64) {
        self.memory.insert(Place { shelf: shelf(is_saves), game, name }, bytes, time as u64);
    }

    /// Each `bytesFollow` in it stands for the next answer of [`Self::take_bytes`].
    pub fn take_changes(&mut self) -> String {
        Value::from_iter(self.memory.take_journal().into_iter().map(|change| self.described(change)))
            .to_string()
    }

    pub fn take_bytes(&mut self) -> Vec<u8> {
        self.bytes.pop_front().unwrap_or_default()
    }
}
