//! The save file: a header, then named fields.

use std::collections::BTreeSet;

use greenroom_core::snapshot::{Data, Plain, Schema};
use greenroom_core::{Error, Input, Key, Reader, Result, SaveFolder, Writer, stable_hash};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const MAGIC: &[u8; 8] = b"GRNRMSAV";
const VERSION: u32 = 1;
const BODY: Schema = Schema(&[
    |body, ()| {
        body.put("first_file", Data::Null)?;
        body.put("files_read", Data::Map(vec![("files".into(), Data::Map(Vec::new()))]))
    },
    |body, ()| body.put("run", Data::Null),
]);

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
    pub held: Held,
    /// See `Engine::first_file`.
    pub first_file: Option<String>,
    /// Files of the player's that the game read after this save was made. Only a recording's save has any.
    pub files_read: SaveFolder,
    /// Only an automatic save has one.
    pub run: Option<Run>,
    /// The engine's snapshot.
    pub state: ByteBuf,
}

/// The run of play that an automatic save is of.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    /// When the player last did something, in milliseconds since 1970; 0 if never.
    pub played_at: u64,
    /// Where it parted from a manual save or a beginning.
    pub first_tick: u64,
    /// A hash of the start and the parameters that the game was opened with.
    pub opened_as: u64,
    /// The names of files that the game sought in vain while it loaded.
    pub lacked: Vec<String>,
}

/// What the game believes the player to be holding.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Held {
    keys: BTreeSet<Key>,
    stick: bool,
}

impl Held {
    pub(crate) fn hear(&mut self, input: &Input) {
        match *input {
            Input::Press(key) => _ = self.keys.insert(key),
            Input::Release(key) => _ = self.keys.remove(&key),
            Input::Stick { x, y } => self.stick = (x, y) != (0, 0),
            _ => {}
        }
    }

    pub(crate) fn releases(&self) -> impl Iterator<Item = Input> {
        let stick = self.stick.then_some(Input::Stick { x: 0, y: 0 });
        self.keys.iter().copied().map(Input::Release).chain(stick)
    }
}

/// The tick at which a save was made. A damaged save gives an error.
pub fn saved_tick(save: &[u8]) -> Result<u64> {
    Ok(Save::read(save)?.body.tick)
}

impl Save {
    pub(crate) fn write(&self) -> Result<Vec<u8>> {
        let mut checked = Writer::little();
        checked.pascal(self.engine.as_bytes()).u64(self.fingerprint).bytes(&BODY.encode(&self.body)?);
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
                "a newer release of Greenroom made this save: it is of format {version}, and this release reads {VERSION}"
            )));
        }
        if reader.u64()? != stable_hash(reader.rest()) {
            return Err(Error::damaged("the save fails its checksum"));
        }
        let engine = String::from_utf8_lossy(reader.pascal()?).into_owned();
        Ok(Self { engine, fingerprint: reader.u64()?, body: BODY.decode(reader.rest(), &mut ())? })
    }
}
