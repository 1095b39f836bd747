//! The save file: a header, then named fields.

use greenroom_core::{Error, Reader, Result, Writer, snapshot, stable_hash};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const MAGIC: &[u8; 8] = b"GRNRMSAV";
const VERSION: u32 = 1;

pub(crate) struct Save {
    pub engine: String,
    pub fingerprint: u64,
    pub body: Body,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub title: String,
    pub tick: u64,
    pub seed: u64,
    pub start: Option<String>,
    pub parameters: Vec<(String, String)>,
    pub quit: bool,
    /// The engine's snapshot.
    pub state: ByteBuf,
}

impl Save {
    pub(crate) fn write(&self) -> Result<Vec<u8>> {
        let mut checked = Writer::little();
        checked.pascal(self.engine.as_bytes()).u64(self.fingerprint).bytes(&snapshot::encode(&self.body)?);
        let checked = checked.finish();
        let mut file = Writer::little();
        file.bytes(MAGIC).u32(VERSION).u64(stable_hash(&checked)).bytes(&checked);
        Ok(file.finish())
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::unsupported("not a Greenroom save"));
        }
        let mut reader = Reader::little(bytes).at(MAGIC.len())?;
        let version = reader.u32()?;
        if version != VERSION {
            return Err(Error::unsupported(format!(
                "a save of format {version}; this release reads {VERSION}"
            )));
        }
        if reader.u64()? != stable_hash(reader.rest()) {
            return Err(Error::damaged("the save fails its checksum"));
        }
        let engine = String::from_utf8_lossy(reader.pascal()?).into_owned();
        Ok(Self { engine, fingerprint: reader.u64()?, body: snapshot::decode(reader.rest())? })
    }
}
