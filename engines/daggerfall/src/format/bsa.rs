//! BSA archives: records back to back, then a directory of their names or numbers and sizes.

use std::collections::BTreeMap;
use std::fmt;

use greenroom_core::{Error, Reader, Result, Writer, stable_hash};
use greenroom_files::Span;

use super::{name, name_bytes, narrow};

const NAMED: u16 = 0x0100;
const NUMBERED: u16 = 0x0200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Name(String),
    Number(u32),
}

impl Key {
    fn folded(&self) -> Self {
        match self {
            Self::Name(name) => Self::Name(name.to_ascii_uppercase()),
            number => number.clone(),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Record {
    pub key: Key,
    pub data: Span,
}

/// Only the directory is read until a record is asked for.
#[derive(Clone, Debug)]
pub struct Archive {
    pub records: Vec<Record>,
    /// Of the directory.
    pub hash: u64,
    first_with_key: BTreeMap<Key, usize>,
}

impl Archive {
    pub fn open(file: &Span) -> Result<Self> {
        let head = file.read(0, 4)?;
        let mut head = Reader::little(&head);
        let (count, kind) = (head.u16()?, head.u16()?);
        let entry_size = match kind {
            NAMED => 18,
            NUMBERED => 8,
            _ => return Err(Error::damaged(format!("{kind:#06x} is no kind of BSA")).at(2)),
        };
        let length = u64::from(count) * entry_size;
        let start = file.size().checked_sub(length).filter(|&start| start >= 4);
        let start = start
            .ok_or_else(|| Error::damaged(format!("no room for a directory of {count} records")).at(0))?;
        let directory = file.read(start, length)?;
        let (mut reader, mut offset) = (Reader::little(&directory).with_origin(start), 4);
        let records = reader.records(count.into(), 8, |reader| {
            let key = if kind == NAMED { Key::Name(name(reader, 14)?) } else { Key::Number(reader.u32()?) };
            let size = u64::from(reader.u32()?);
            if offset + size > start {
                return Err(reader.damaged(format!("a record of {size} bytes runs into the directory")));
            }
            offset += size;
            Ok(Record { key, data: file.slice(offset - size, size)? })
        })?;
        if offset != start {
            return Err(Error::damaged(format!(
                "the records end {} bytes before the directory",
                start - offset
            ))
            .at(offset));
        }
        let mut first_with_key = BTreeMap::new();
        for (index, record) in records.iter().enumerate() {
            first_with_key.entry(record.key.folded()).or_insert(index);
        }
        Ok(Self { records, hash: stable_hash(&directory), first_with_key })
    }

    /// Keys repeat in ARCH3D.BSA; the first record counts.
    pub fn position(&self, key: &Key) -> Option<usize> {
        self.first_with_key.get(&key.folded()).copied()
    }

    pub fn get(&self, key: &Key) -> Option<&Span> {
        Some(&self.records.get(self.position(key)?)?.data)
    }
}

/// The keys are all names or all numbers.
pub fn write(records: &[(Key, Vec<u8>)]) -> Result<Vec<u8>> {
    let numbered = matches!(records.first(), Some((Key::Number(_), _)));
    let mut file = Writer::little();
    file.u16(narrow(records.len(), "a record count")?).u16(if numbered { NUMBERED } else { NAMED });
    for (_, bytes) in records {
        file.bytes(bytes);
    }
    for (key, bytes) in records {
        match (key, numbered) {
            (Key::Name(name), false) => file.bytes(&name_bytes(name, 14)?),
            (Key::Number(number), true) => file.u32(*number),
            _ => return Err(Error::invalid("a BSA cannot have both names and numbers")),
        };
        file.i32(narrow(bytes.len(), "a record size")?);
    }
    Ok(file.finish())
}
