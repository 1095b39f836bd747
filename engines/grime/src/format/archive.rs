//! LAB and M4B archives.

use greenroom_core::{Context, Error, Reader, Result, Writer, limits};
use greenroom_files::{File, Span};

use super::fields::{ReadFields, WriteFields, decode_text, encode_text};

const MAGIC: &[u8] = b"LABN";
const ENTRY_BYTES: usize = 16;
const NAME_OFFSET_BIAS: u32 = 0x13d0f;
const NAME_MASK: u8 = 0x96;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Grim Fandango: plain names after the entries.
    Grim,
    /// Escape from Monkey Island: masked names at an offset that the header gives.
    Emi,
}

impl Layout {
    pub fn name(self) -> &'static str {
        match self {
            Self::Grim => "LAB",
            Self::Emi => "M4B",
        }
    }

    fn header_bytes(self) -> usize {
        match self {
            Self::Grim => 16,
            Self::Emi => 20,
        }
    }

    fn mask(self, names: &mut [u8]) {
        if self == Self::Emi {
            names
                .iter_mut()
                .filter(|byte| ![0, NAME_MASK].contains(byte))
                .for_each(|byte| *byte ^= NAME_MASK);
        }
    }
}

#[derive(Clone, Debug)]
pub struct Archive {
    pub layout: Layout,
    /// In the archive's order and letter case, with `/` between folders. Read when they are asked for.
    pub members: Vec<File>,
}

pub fn recognises(file: &Span) -> bool {
    file.head(4).is_ok_and(|head| head == MAGIC)
}

impl Archive {
    pub fn open(file: &Span) -> Result<Self> {
        let head = file.head(20)?;
        let mut header = Reader::little(&head);
        if header.bytes(4)? != MAGIC {
            return Err(Error::unsupported("not a LAB or M4B archive"));
        }
        header.skip(4)?;
        let (count, name_bytes) = (header.count()?, header.u32()?);
        let entry_bytes = count as u64 * ENTRY_BYTES as u64;
        // In Grim's layout this word is the offset of the first name.
        let (layout, names_at) = match header.u32() {
            Ok(word) if word >= NAME_OFFSET_BIAS => (Layout::Emi, u64::from(word - NAME_OFFSET_BIAS)),
            _ => (Layout::Grim, 16 + entry_bytes),
        };
        let entries_at = layout.header_bytes() as u64;
        let entries = file.read(entries_at, entry_bytes).within(|| "the entries")?;
        let mut names = file.read(names_at, name_bytes.into()).within(|| "the name table")?;
        layout.mask(&mut names);
        let members =
            Reader::little(&entries).with_origin(entries_at).records(count, ENTRY_BYTES, |entry| {
                let (name_at, start, size, _spare) =
                    (entry.count()?, entry.u32()?, entry.u32()?, entry.u32()?);
                let name = names.get(name_at..).and_then(|rest| {
                    Some(&rest[..rest.iter().take(limits::MEMBER_NAME_BYTES).position(|&byte| byte == 0)?])
                });
                let name = name.ok_or_else(|| entry.damaged("a member's name is not in the name table"))?;
                let name = decode_text(name).replace('\\', "/");
                // Packers may place an empty last member past the end.
                let start = if size == 0 { 0 } else { start };
                let data = file.slice(start.into(), size.into()).within(|| format!("member {name}"))?;
                Ok(File::new(name, data))
            })?;
        Ok(Self { layout, members })
    }
}

pub fn write(layout: Layout, members: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let (mut names, mut name_offsets) = (Vec::new(), Vec::new());
    for (name, _) in members {
        let bytes = encode_text(name);
        if decode_text(&bytes) != *name
            || bytes.contains(&NAME_MASK)
            || bytes.len() >= limits::MEMBER_NAME_BYTES
        {
            return Err(Error::invalid("an archive cannot hold this name").in_file(name));
        }
        name_offsets.push(names.len());
        names.extend(bytes.into_iter().chain([0]));
    }
    layout.mask(&mut names);
    let names_at = layout.header_bytes() + members.len() * ENTRY_BYTES;
    // Readers look at offset 16 to tell the layouts apart, so even an empty archive reaches past it.
    let first_start = (names_at + names.len()).max(20);
    let total = first_start as u64 + members.iter().map(|(_, data)| data.len() as u64).sum::<u64>();
    if total > i32::MAX as u64 {
        return Err(Error::too_large(format!("an archive of {total} bytes (its offsets reach 2 GB)")));
    }
    let mut writer = Writer::little();
    writer.bytes(MAGIC).u32(0x1_0000).count(members.len()).count(names.len());
    if layout == Layout::Emi {
        writer.u32(names_at as u32 + NAME_OFFSET_BIAS);
    }
    let mut start = first_start;
    for ((_, data), name_at) in members.iter().zip(name_offsets) {
        writer.count(name_at).count(start).count(data.len()).u32(0);
        start += data.len();
    }
    members.iter().fold(writer.bytes(&names).pad_to(first_start), |writer, (_, data)| writer.bytes(data));
    Ok(writer.finish())
}
