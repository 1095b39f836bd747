//! An engine's state as bytes: CBOR with named fields, so that a later release can read it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub fn encode(state: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ciborium::into_writer(state, &mut bytes)
        .map_err(|error| Error::unsupported(format!("this state cannot be saved: {error}")))?;
    Ok(bytes)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    ciborium::from_reader(bytes)
        .map_err(|error| Error::damaged(format!("the saved state is unreadable: {error}")))
}
