//! Windows projectors: a player with movies appended.

use greenroom_core::{Context, Error, Reader, Result};
use greenroom_files::{File, Span};

use super::{Container, Platform};

#[derive(Clone, Debug)]
pub struct Projector {
    /// In playing order, each named as if it lay beside the projector.
    pub movies: Vec<File>,
}

/// The header's tag, and the offset of the archive.
fn header(data: &Span) -> Option<([u8; 4], u64)> {
    data.head(2).ok().filter(|head| head == b"MZ")?;
    let offset = Reader::little(&data.read(data.size().checked_sub(4)?, 4).ok()?).u32().ok()?;
    let header = data.read(offset.into(), 8).ok()?;
    let mut header = Reader::little(&header);
    let mut tag: [u8; 4] = header.array().ok()?;
    if tag.ends_with(b"JP") {
        tag.reverse();
    }
    tag.starts_with(b"PJ").then_some((tag, header.u32().ok()?.into()))
}

/// The paths that the movies had when the projector was made.
fn paths(reader: Reader<'_>) -> Result<Vec<String>> {
    let (table_size, count) = (reader.at(0)?.u32()? as usize, reader.at(16)?.u32()? as usize);
    let pool = reader.at(table_size.saturating_add(8))?;
    let pool = Reader::big(pool.rest());
    reader.at(36)?.records(count, 8, |entry| {
        let mut name = pool.at(entry.take(8)?.u32()? as usize)?;
        let length = name.u32()? as usize;
        Ok(Platform::Windows.decode(name.bytes(length)?))
    })
}

impl Projector {
    /// Of any version.
    pub fn recognise(data: &Span) -> bool {
        header(data).is_some()
    }

    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    fn read(file: &File) -> Result<Self> {
        let (tag, start) =
            header(&file.data).ok_or_else(|| Error::unsupported("not a Director projector"))?;
        if &tag != b"PJ93" {
            let version = match &tag {
                b"PJ95" => "5 or 6",
                b"PJ97" => "6",
                _ => "7 or later",
            };
            return Err(Error::unsupported(format!(
                "a projector of Director {version}; only version 4 is read"
            )));
        }
        let rest = |offset: u64| file.data.slice(offset, file.data.size().saturating_sub(offset));
        let archive = Container::open(&rest(start)?)?;
        let paths =
            archive.first(b"Dict").map(|id| archive.parse(id, paths)).transpose()?.unwrap_or_default();
        let mut movies = Vec::new();
        for (_, entry) in archive.entries().filter(|(_, entry)| &entry.tag.0 == b"File") {
            let name = paths.get(movies.len()).and_then(|path| path.rsplit(['\\', ':', '/']).next());
            let name = name.map_or_else(|| format!("MOVIE{}.DIR", movies.len() + 1), String::from);
            let path = if file.folder().is_empty() { name } else { format!("{}/{name}", file.folder()) };
            let data = rest(start + entry.offset)?;
            movies.push(File::new(path, data.slice(0, data.size().min(u64::from(entry.length) + 8))?));
        }
        if movies.is_empty() {
            return Err(Error::damaged("the projector holds no movie"));
        }
        Ok(Self { movies })
    }
}
