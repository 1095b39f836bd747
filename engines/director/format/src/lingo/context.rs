//! `Lctx` and `LctX`: the list of a cast's scripts.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{ByteOrder, Context, Error, Reader, Result};

use super::{NameTable, Script, read};
use crate::Version;

/// All compiled scripts of a cast, by the number (from 1) that a cast member gives as its script.
#[derive(Clone, Debug, Default)]
pub struct ScriptContext {
    scripts: BTreeMap<u32, Result<Vec<Script>>>,
}

impl ScriptContext {
    /// `chunk` gives the contents of the chunk with an id. A damaged script spoils only its own entry.
    pub fn read<'a>(
        context: Reader<'_>,
        version: Version,
        chunk: impl Fn(u32) -> Result<Reader<'a>>,
    ) -> Result<Self> {
        let context = context.with_order(ByteOrder::Big);
        let count = context.at(8)?.u32()? as usize;
        let offset = context.at(16)?.u16()?;
        let ids = context.at(offset.into())?.records(count, 12, |entry| entry.take(12)?.at(4)?.i32())?;
        let mut scripts = BTreeMap::new();
        if ids.iter().all(|&id| id < 0) {
            return Ok(Self { scripts });
        }
        let names = chunk(context.at(32)?.u32()?).and_then(NameTable::read).within(|| "Lnam")?;

        let (mut factories, mut seen) = (Vec::new(), BTreeSet::new());
        for (number, id) in (1..).zip(ids).filter(|&(_, id)| id >= 0) {
            let bytes = if seen.insert(id) { chunk(id as u32) } else { Err(Error::damaged("listed twice")) };
            let stored = bytes.and_then(|bytes| read::script(bytes, &names, version));
            match stored.within(|| format!("script {number}")) {
                Ok(read::StoredScript { script, parent: Some(parent) }) => factories.push((parent, script)),
                stored => drop(scripts.insert(number, stored.map(|stored| vec![stored.script]))),
            }
        }
        for (parent, factory) in factories {
            if let Some(Ok(family)) = scripts.get_mut(&(parent as u32 + 1)) {
                family.push(factory);
            }
        }
        Ok(Self { scripts })
    }

    /// By number: a member's script, then the factories that its text defines, which have no member of their own.
    /// Files keep scripts that no member uses any more.
    pub fn into_scripts(self) -> BTreeMap<u32, Result<Vec<Script>>> {
        self.scripts
    }
}
