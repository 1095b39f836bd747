//! Projectors: a player with movies appended.

use greenroom_core::{Context, Error, Reader, Result};
use greenroom_files::{File, Span};

use super::container::HEADER;
use super::{Container, Platform};

#[derive(Clone, Debug)]
pub struct Projector {
    /// Its movies in playing order, and its casts, each named as if it lay beside the projector.
    pub movies: Vec<File>,
}

/// The offset of the archive. On Windows the file's last word points at the header; on the Mac it comes first,
/// and a projector for the 68000 alone has none.
fn archive_offset(data: &Span) -> Option<u64> {
    if Container::recognise(&data.head(12).ok()?).is_some_and(|(_, form)| &form.0 == b"APPL") {
        return Some(0);
    }
    let is_windows = data.head(2).ok()? == b"MZ";
    let pointer = || Reader::little(&data.read(data.size().checked_sub(4)?, 4).ok()?).u32().ok();
    let header = data.read(if is_windows { pointer()?.into() } else { 0 }, 8).ok()?;
    let mut header = if is_windows { Reader::little(&header) } else { Reader::big(&header) };
    let (tag, offset) = (header.array::<4>().ok()?, header.u32().ok()?);
    matches!(tag, [b'P', b'J', b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9', b'J', b'P'])
        .then_some(offset.into())
}

/// The paths that the movies had when the projector was made.
fn paths(reader: Reader<'_>, platform: Platform) -> Result<Vec<String>> {
    let (table_size, count) = (reader.at(0)?.u32()? as usize, reader.at(16)?.u32()? as usize);
    let pool = reader.at(table_size.saturating_add(8))?;
    let pool = Reader::big(pool.rest());
    reader.at(36)?.records(count, 8, |entry| {
        let mut name = pool.at(entry.take(8)?.u32()? as usize)?;
        let length = name.u32()? as usize;
        Ok(platform.decode(name.bytes(length)?))
    })
}

impl Projector {
    /// Of any version.
    pub fn recognise(data: &Span) -> bool {
        archive_offset(data).is_some()
    }

    pub fn is_for_mac(data: &Span) -> bool {
        Self::recognise(data) && data.head(2).is_ok_and(|start| start != b"MZ")
    }

    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    fn read(file: &File) -> Result<Self> {
        let start =
            archive_offset(&file.data).ok_or_else(|| Error::unsupported("not a Director projector"))?;
        let rest = |offset: u64| file.data.slice(offset, file.data.size().saturating_sub(offset));
        let archive = Container::open(&rest(start)?)?;
        let platform = if Self::is_for_mac(&file.data) { Platform::Mac } else { Platform::Windows };
        // The table of names has the machine's byte order from version 5, and can be done without.
        let names = |id| {
            archive.parse(id, |table| {
                paths(table.clone(), platform).or_else(|_| paths(table.with_order(archive.order()), platform))
            })
        };
        let paths = archive.first(b"Dict").and_then(|id| names(id).ok()).unwrap_or_default();
        let mut movies = Vec::new();
        for (index, (_, entry)) in archive.entries().filter(|(_, entry)| &entry.tag.0 == b"File").enumerate()
        {
            let name = paths.get(index).and_then(|path| path.rsplit(['\\', ':', '/']).next());
            let name = name.map_or_else(|| format!("MOVIE{}.DIR", index + 1), String::from);
            let path = if file.folder().is_empty() { name } else { format!("{}/{name}", file.folder()) };
            let data = rest(start + entry.offset - HEADER)?;
            // Xtras are packed among the movies and casts.
            if Container::recognise(&data.head(12)?).is_some() {
                movies
                    .push(File::new(path, data.slice(0, data.size().min(u64::from(entry.length) + HEADER))?));
            }
        }
        if movies.is_empty() {
            return Err(Error::damaged("the projector holds no movie"));
        }
        Ok(Self { movies })
    }
}
