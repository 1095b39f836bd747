//! An engine's state as bytes: CBOR with named fields and a version, so that a later release can read it.

mod plain;
mod strict;

pub use ciborium::{Value as Data, cbor};
pub use plain::{Plain, data};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Context, Error, Result};

/// Turns a state of one version into the next. It works on plain data and builds no live struct, so
/// that it stays right when the structs change. `With` is what it needs of the game, if anything.
pub type Migration<With> = fn(&mut Data, &mut With) -> Result<()>;

/// The history of an engine's state. The first migration leads from version 1 to version 2.
pub struct Schema<With: 'static = ()>(pub &'static [Migration<With>]);

/// How CBOR begins a list of two: the version and the state. Version 1 is a bare state.
const PAIR: u8 = 0x82;

impl<With> Schema<With> {
    pub const fn version(&self) -> u32 {
        self.0.len() as u32 + 1
    }

    pub fn encode(&self, state: &impl Serialize) -> Result<Vec<u8>> {
        encode(&(self.version(), state))
    }

    /// Reads a state of this version or of any earlier one.
    pub fn decode<T: Serialize + DeserializeOwned>(&self, bytes: &[u8], with: &mut With) -> Result<T> {
        let (version, state): (u32, _) = match bytes {
            [PAIR, rest @ ..] => {
                let mut rest = rest;
                (read(&mut rest)?, rest)
            }
            _ => (1, bytes),
        };
        let pending = (version as usize).checked_sub(1).and_then(|done| self.0.get(done..));
        let pending = pending.ok_or_else(|| {
            Error::unsupported(format!(
                "a newer release of Greenroom made this save: its state is of version {version}, \
                 and this release reads up to {}",
                self.version()
            ))
        })?;
        if pending.is_empty() {
            return decode(state);
        }
        let mut state: Data = read(state)?;
        for (from, migrate) in (version..).zip(pending) {
            migrate(&mut state, with).within(|| format!("a saved state of version {from}"))?;
        }
        decode(&encode(&state)?)
    }
}

pub fn encode(state: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes)
        .map_err(|error| Error::unsupported(format!("this state cannot be saved: {error}")))?;
    Ok(bytes)
}

/// An unknown or missing field is an error. Serde alone skips the one, and fills in an absent `Option`.
pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let state = read(bytes)?;
    let understood = encode(&state)?;
    if understood != bytes {
        strict::same_fields(&read(bytes)?, &read(&understood[..])?)?;
    }
    Ok(state)
}

fn read<T: DeserializeOwned>(bytes: impl std::io::Read) -> Result<T> {
    ciborium::from_reader(bytes)
        .map_err(|error| Error::damaged(format!("the saved state is unreadable: {error}")))
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Room {
        doors: Vec<Door>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Door {
        is_open: bool,
        key: Option<u8>,
    }

    const SCHEMA: Schema = Schema(&[
        |state, ()| state.each("doors.*", |door| door.rename("open", "is_open")),
        |state, ()| state.each("doors.*", |door| door.put("key", Data::Null)),
    ]);

    fn opened(state: Data) -> std::result::Result<Room, String> {
        SCHEMA.decode(&encode(&state).unwrap(), &mut ()).map_err(|error| error.to_string())
    }

    #[test]
    fn each_earlier_version_takes_the_steps_that_it_lacks() {
        let room = Room { doors: vec![Door { is_open: true, key: None }] };
        assert_eq!(opened(cbor!({"doors" => [{"open" => true}]}).unwrap()).as_ref(), Ok(&room));
        assert_eq!(opened(cbor!([2, {"doors" => [{"is_open" => true}]}]).unwrap()).as_ref(), Ok(&room));
        assert_eq!(SCHEMA.decode(&SCHEMA.encode(&room).unwrap(), &mut ()), Ok(room));
    }

    #[test]
    fn fields_may_be_in_any_order_but_none_is_unknown_or_missing() {
        let with = |door: Data| opened(cbor!([3, {"doors" => [door]}]).unwrap());
        assert!(with(cbor!({"key" => 1, "is_open" => true}).unwrap()).is_ok());
        let unknown = with(cbor!({"is_open" => true, "key" => 1, "lock" => 2}).unwrap());
        assert!(unknown.unwrap_err().contains("unknown field doors.lock"));
        assert!(with(cbor!({"is_open" => true}).unwrap()).unwrap_err().contains("lacks the field doors.key"));
    }

    #[test]
    fn a_newer_state_is_refused_by_name() {
        let refusal = opened(cbor!([4, {"doors" => []}]).unwrap()).unwrap_err();
        assert!(refusal.contains("newer release") && refusal.contains("version 4"), "{refusal}");
    }
}
