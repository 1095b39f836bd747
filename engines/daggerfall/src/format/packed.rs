//! PACKED.DAT, where some copies of the game keep ARCH3D.BSA and DAGGER.SND.

use std::io::Read;

use explode::ExplodeReader;
use greenroom_core::{Context, Error, Reader, Result, Writer, limits};
use greenroom_files::Span;

use super::{implode, name, name_bytes, narrow};

const ENTRY_BYTES: u32 = 25;
/// Stands before each imploded stream. Its fields are not known, and not needed.
const CHUNK_HEADER_BYTES: usize = 36;

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub size: u32,
    start: u32,
    /// From `start` to the end of the archive.
    stored: Span,
}

pub fn members(file: &Span) -> Result<Vec<Member>> {
    let head = file.read(0, 8)?;
    let mut head = Reader::little(&head);
    let (entries, folders) = (head.u32()?, head.u32()?);
    let length =
        folders.checked_sub(entries).ok_or_else(|| Error::damaged("its tables are out of order").at(0))?;
    let table = file.read(entries.into(), length.into())?;
    Reader::little(&table).with_origin(entries.into()).records(
        (length / ENTRY_BYTES) as usize,
        25,
        |reader| {
            let (size, _folder, name, start) =
                (reader.u32()?, reader.u32()?, name(reader, 13)?, reader.u32()?);
            let stored = file.slice(start.into(), file.size().saturating_sub(start.into()))?;
            Ok(Member { name, size, start, stored })
        },
    )
}

impl Member {
    pub fn read(&self) -> Result<Vec<u8>> {
        let size = limits::file_bytes(self.size.into())?;
        // No stream takes more than 14 bits a byte; the rest is room for the headers.
        let stored = self.stored.head(2 * u64::from(self.size) + 4096)?;
        let (mut rest, mut bytes) = (&stored[..], Vec::new());
        while bytes.len() < size {
            let start = u64::from(self.start) + (stored.len() - rest.len()) as u64;
            rest = rest.get(CHUNK_HEADER_BYTES..).unwrap_or_default();
            let chunk =
                ExplodeReader::new(&mut rest).take((size - bytes.len()) as u64).read_to_end(&mut bytes);
            chunk.map_err(|error| Error::damaged(error.to_string()).at(start)).within(|| &self.name)?;
        }
        Ok(bytes)
    }
}

/// Every file goes in the folder ARENA2. The chunks' headers are left blank.
pub fn write(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let (mut file, mut table) = (Writer::little(), Writer::little());
    file.zeros(8);
    for (name, bytes) in files {
        table.u32(narrow(bytes.len(), "a size")?).u32(0).bytes(&name_bytes(name, 13)?);
        table.u32(narrow(file.position(), "an offset")?);
        for chunk in bytes.chunks(256 << 10) {
            file.zeros(CHUNK_HEADER_BYTES).bytes(&implode::implode(chunk));
        }
    }
    let entries = narrow(file.position(), "an offset")?;
    let folders = narrow(file.bytes(&table.finish()).position(), "an offset")?;
    file.padded(b"ARENA2", 60).patch(0, |at| at.u32(entries).u32(folders));
    Ok(file.finish())
}
