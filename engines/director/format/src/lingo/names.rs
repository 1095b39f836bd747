//! `Lnam`: the names that all scripts of a cast share.

use std::collections::BTreeMap;

use greenroom_core::{ByteOrder, Error, Reader, Result, Writer};

use super::Name;

const HEADER_BYTES: u16 = 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameTable {
    names: Vec<Name>,
    /// Filled only while writing.
    ids: BTreeMap<Name, u16>,
}

impl NameTable {
    pub fn read(chunk: Reader<'_>) -> Result<Self> {
        let mut header = chunk.with_order(ByteOrder::Big).at(16)?;
        let (offset, count) = (header.u16()?, header.u16()?);
        let names =
            header.at(offset.into())?.records(count.into(), 1, |name| name.pascal().map(Name::from_bytes))?;
        Ok(Self { names, ids: BTreeMap::new() })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut chunk = Writer::big();
        chunk.zeros(16).u16(HEADER_BYTES).u16(self.names.len() as u16);
        for name in &self.names {
            chunk.pascal(&name.to_bytes());
        }
        let length = chunk.position() as u32;
        chunk.patch(8, |at| at.u32(length).u32(length));
        chunk.finish()
    }

    pub fn get(&self, id: u32) -> Option<&Name> {
        self.names.get(id as usize)
    }

    /// The name's id. A new name is added.
    pub fn id(&mut self, name: &Name) -> Result<u16> {
        if let Some(&id) = self.ids.get(name) {
            return Ok(id);
        }
        let id = i16::try_from(self.names.len()).map_err(|_| Error::too_large("more than 32,768 names"))?;
        self.names.push(name.clone());
        self.ids.insert(name.clone(), id as u16);
        Ok(id as u16)
    }
}
