//! The wrappers that keep a Macintosh file's two forks on other systems.

use greenroom_core::{Reader, Result};

use crate::Span;

const BLOCK: u64 = 128;

/// The two codes by which the Finder knows a file, such as `APPL` and `PJ93`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FinderType {
    pub kind: [u8; 4],
    pub creator: [u8; 4],
}

impl FinderType {
    pub(crate) fn read(finder_info: &[u8]) -> Option<Self> {
        let mut codes = Reader::big(finder_info);
        Some(Self { kind: codes.array().ok()?, creator: codes.array().ok()? }).filter(|it| it.kind != [0; 4])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Forks {
    pub data: Span,
    pub resources: Option<Span>,
    pub finder_type: Option<FinderType>,
}

impl Forks {
    pub fn plain(data: Span) -> Self {
        Self { data, resources: None, finder_type: None }
    }
}

/// The forks of a MacBinary (I, II or III) or AppleSingle file; `None` for any other file.
pub(crate) fn unwrap(file: &Span) -> Option<Forks> {
    let header = file.head(BLOCK).ok()?;
    let forks =
        if header.starts_with(&[0, 5, 0x16, 0]) { apple_file(file) } else { mac_binary(file, &header) };
    forks.ok().flatten()
}

/// What a side file holds, which is AppleDouble or the bare resource fork.
pub(crate) fn side_forks(file: Span) -> Option<Forks> {
    if file.head(4).ok()? == [0, 5, 0x16, 7] {
        return apple_file(&file).ok()?;
    }
    Some(Forks { resources: filled(file), ..Forks::plain(Vec::new().into()) })
}

fn filled(fork: Span) -> Option<Span> {
    (fork.size() > 0).then_some(fork)
}

fn mac_binary(file: &Span, header: &[u8]) -> Result<Option<Forks>> {
    let header: [u8; BLOCK as usize] = Reader::big(header).array()?;
    if header[0] != 0 || header[74] != 0 || header[82] != 0 || !(1..=63).contains(&header[1]) {
        return Ok(None);
    }
    let fields = Reader::big(&header);
    let (data_size, resources_size) = (u64::from(fields.at(83)?.u32()?), u64::from(fields.at(87)?.u32()?));
    let data_start = BLOCK + u64::from(fields.at(120)?.u16()?).next_multiple_of(BLOCK);
    let resources_start = data_start + data_size.next_multiple_of(BLOCK);
    if fields.at(124)?.u16()? != crc16(&header[..124]) {
        // MacBinary I has no checksum, so everything else must be exactly right.
        let end = resources_start + resources_size.next_multiple_of(BLOCK);
        let named = !header[2..][..usize::from(header[1])].contains(&0);
        if !named || header[101..126] != [0; 25] || end != file.size().next_multiple_of(BLOCK) {
            return Ok(None);
        }
    }
    // Forks that are cut short are kept, so that their own reader can say what is missing.
    let fork = |start: u64, size: u64| {
        file.slice(start.min(file.size()), size.min(file.size().saturating_sub(start)))
    };
    let resources = filled(fork(resources_start, resources_size)?);
    Ok(Some(Forks {
        data: fork(data_start, data_size)?,
        resources,
        finder_type: FinderType::read(&header[65..]),
    }))
}

fn apple_file(file: &Span) -> Result<Option<Forks>> {
    const DATA_FORK: u32 = 1;
    const RESOURCE_FORK: u32 = 2;
    const FINDER_INFO: u32 = 9;
    let header = file.head(1024)?;
    let mut entries = Reader::big(&header).at(24)?;
    let mut forks = Forks::plain(Vec::new().into());
    for _ in 0..entries.u16()? {
        let (id, start, size) = (entries.u32()?, entries.u32()?.into(), entries.u32()?.into());
        match id {
            DATA_FORK => forks.data = file.slice(start, size)?,
            RESOURCE_FORK => forks.resources = filled(file.slice(start, size)?),
            FINDER_INFO => forks.finder_type = FinderType::read(&file.read(start, 8).unwrap_or_default()),
            _ => {}
        }
    }
    Ok(Some(forks))
}

/// CRC-16/XMODEM.
fn crc16(bytes: &[u8]) -> u16 {
    bytes.iter().fold(0, |crc, &byte| {
        (0..8).fold(crc ^ (u16::from(byte) << 8), |crc, _| {
            (crc << 1) ^ if crc & 0x8000 == 0 { 0 } else { 0x1021 }
        })
    })
}
