//! Projectors: a player with movies appended.

use std::collections::BTreeMap;

use greenroom_core::{ByteOrder, Context, Error, Reader, Result};
use greenroom_files::{File, Span};

use super::container::HEADER;
use super::old_movie::riff;
use super::{Container, Platform};

#[derive(Clone, Debug, Default)]
pub struct Projector {
    /// Its movies in playing order, and its casts, each named as if it lay beside the projector.
    pub movies: Vec<File>,
    /// The paths of the movies that it plays and does not hold. Only version 3 has such.
    pub linked: Vec<String>,
}

/// Where a projector keeps its movies.
enum Contents {
    /// At this offset.
    Archive(u64),
    /// Of version 3 for Windows: a list, at this offset.
    List(u64),
}

/// A projector's header is a tag and the offset of its archive.
fn header_at(data: &Span, offset: u64, order: ByteOrder) -> Option<u64> {
    let header = data.read(offset, 8).ok()?;
    let mut header = Reader::new(&header, order);
    let (tag, offset) = (header.array::<4>().ok()?, header.u32().ok()?);
    matches!(tag, [b'P', b'J', b'0'..=b'9', b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9', b'J', b'P'])
        .then_some(offset.into())
}

fn is_archive(data: &Span, offset: u64) -> bool {
    data.read(offset, 12)
        .is_ok_and(|head| Container::recognise(&head).is_some_and(|(_, form)| &form.0 == b"APPL"))
}

/// On Windows the file's last word points at the header.
fn windows_contents(data: &Span) -> Option<Contents> {
    /// A screen saver is a projector behind a small program of its own, and counts offsets from its own start.
    const LONGEST_STUB: u64 = 256 << 10;
    let pointer = u64::from(Reader::little(&data.read(data.size().checked_sub(4)?, 4).ok()?).u32().ok()?);
    if let Some(offset) = header_at(data, pointer, ByteOrder::Little) {
        return Some(Contents::Archive(offset));
    }
    if listed(data, pointer).is_ok() {
        return Some(Contents::List(pointer));
    }
    let stub = data.head(LONGEST_STUB).ok().filter(|_| (1..data.size()).contains(&pointer))?;
    let starts = (1..).zip(stub.windows(2).skip(1)).filter(|(_, mark)| mark == b"MZ");
    let mut archives =
        starts.filter_map(|(start, _)| Some(start + header_at(data, start + pointer, ByteOrder::Little)?));
    archives.find(|&offset| is_archive(data, offset)).map(Contents::Archive)
}

/// On the Mac the header comes first, or from version 10 last. A projector for the 68000 alone may have none.
fn contents(data: &Span) -> Option<Contents> {
    const HEADER_FROM_END: u64 = 32;
    let head = data.head(4).ok()?;
    let header = |offset| header_at(data, offset, ByteOrder::Big).map(Contents::Archive);
    match head.as_slice() {
        _ if is_archive(data, 0) => Some(Contents::Archive(0)),
        [b'M', b'Z', ..] => windows_contents(data),
        b"Joy!" | [0xFE, 0xED, 0xFA, 0xCE] | [0xCA, 0xFE, 0xBA, 0xBE] | [0xCE, 0xFA, 0xED, 0xFE] => {
            header(data.size().checked_sub(HEADER_FROM_END)?)
        }
        _ => header(0),
    }
}

/// Version 3's list gives each movie's size, name and folder. The movies follow it, unless they were left as files.
fn listed(data: &Span, offset: u64) -> Result<Vec<(String, Option<Span>)>> {
    let bytes = data.read(offset, data.size().saturating_sub(offset).min(64 << 10))?;
    let mut list = Reader::little(&bytes);
    let (count, _settings) = (list.u16()?, list.array::<5>()?);
    let entries = list.records(count.into(), 6, |entry| {
        let (size, name, _folder) = (entry.u32()?, entry.pascal()?, entry.pascal()?);
        match name.to_ascii_uppercase().ends_with(b".MMM") {
            true => Ok((Platform::Windows.decode(name), u64::from(size))),
            false => Err(entry.damaged("this is no movie's name")),
        }
    })?;
    let mut next = offset + list.position() as u64;
    let with_data = |(name, size)| {
        let movie = data.slice(next, data.size().saturating_sub(next)).ok();
        let movie =
            movie.filter(|movie| size > 0 && movie.head(12).is_ok_and(|head| riff::recognises(&head)));
        let stated = movie.as_ref().and_then(|movie| Reader::little(&movie.read(4, 4).ok()?).u32().ok());
        // Some writers count the RIFF header in its size, and some do not.
        let ends = [0, HEADER].map(|header| next + u64::from(stated.unwrap_or(0)) + header);
        next = ends
            .into_iter()
            .find(|&end| data.read(end, 4).is_ok_and(|tag| tag == b"RIFF"))
            .unwrap_or(ends[0]);
        (name, movie)
    };
    match entries.is_empty() {
        true => Err(Error::damaged("the list of movies is empty")),
        false => Ok(entries.into_iter().map(with_data).collect()),
    }
}

/// The paths that the files had when the projector was made, by their places in the archive.
fn paths(reader: Reader<'_>, platform: Platform) -> Result<BTreeMap<usize, String>> {
    let (table_size, count) = (reader.at(0)?.u32()? as usize, reader.at(16)?.u32()? as usize);
    let pool = reader.at(table_size.saturating_add(8))?;
    let pool = Reader::new(pool.rest(), reader.order());
    let named = reader.at(36)?.records(count, 8, |entry| {
        let (mut name, place) = (pool.at(entry.u32()? as usize)?, entry.u32()? as usize);
        let length = name.clone().with_order(ByteOrder::Big).u32()?.min(name.u32()?);
        Ok((place, platform.decode(name.bytes(length as usize)?)))
    })?;
    Ok(named.into_iter().collect())
}

impl Projector {
    /// Of any version.
    pub fn recognise(data: &Span) -> bool {
        contents(data).is_some()
    }

    pub fn is_for_mac(data: &Span) -> bool {
        Self::recognise(data) && data.head(2).is_ok_and(|start| start != b"MZ")
    }

    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    fn read(file: &File) -> Result<Self> {
        let beside = |name: &str| format!("{}/{name}", file.folder()).trim_start_matches('/').to_owned();
        let start =
            match contents(&file.data).ok_or_else(|| Error::unsupported("not a Director projector"))? {
                Contents::Archive(start) => start,
                Contents::List(offset) => {
                    let (mut movies, mut linked) = (Vec::new(), Vec::new());
                    for (name, data) in listed(&file.data, offset)? {
                        match data {
                            Some(data) => movies.push(File::new(beside(&name), data)),
                            None => linked.push(beside(&name)),
                        }
                    }
                    return Ok(Self { movies, linked });
                }
            };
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
            let name = paths.get(&index).and_then(|path| path.rsplit(['\\', ':', '/']).next());
            let name = name.map_or_else(|| format!("MOVIE{}.DIR", index + 1), String::from);
            let data = rest(start + entry.offset - HEADER)?;
            // Xtras are packed among the movies and casts.
            if Container::recognise(&data.head(12)?).is_some_and(|(_, form)| &form.0 != b"Xtra") {
                movies.push(File::new(
                    beside(&name),
                    data.slice(0, data.size().min(u64::from(entry.length) + HEADER))?,
                ));
            }
        }
        if movies.is_empty() {
            return Err(Error::damaged("the projector holds no movie"));
        }
        Ok(Self { movies, linked: Vec::new() })
    }
}
