//! The envelope of every file: numbered containers behind a table of offsets.

use std::fmt;
use std::sync::Mutex;

use greenroom_core::{ByteOrder, Context, Error, Reader, Result, Writer, locked};
use greenroom_files::{File, Span};
use serde::{Deserialize, Serialize};

use super::fields::VERSION_5;

const MAGIC: u32 = 0x0001_0000;
const HEADER_BYTES: u64 = 1024;

/// A container's number in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Slot(pub u32);

impl Slot {
    pub(crate) const HEADER: Self = Self(0);
    /// Where the authoring tools put a file's main script.
    pub const MAIN: Self = Self(1);
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "container {}", self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    Four,
    #[default]
    Five,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Boot,
    Room,
    Stage,
    Film,
    Shop,
    Cast,
    Puppet,
    Bank,
}

impl Kind {
    pub(crate) const ALL: [Self; 8] =
        [Self::Boot, Self::Room, Self::Stage, Self::Film, Self::Shop, Self::Cast, Self::Puppet, Self::Bank];

    pub fn word(self) -> &'static str {
        ["boot file", "room", "stage", "film", "shop", "cast", "puppet", "sound bank"][self as usize]
    }

    /// In version 5, and then in version 4.
    pub(crate) fn endings(self) -> [&'static str; 2] {
        let new = [".boot", ".sett", ".stag", ".move", ".shop", ".cast", ".pupp", ".trak"];
        let old = ["bootfile", ".set", ".stg", ".mov", ".shp", ".cst", ".pup", ".trk"];
        [new[self as usize], old[self as usize]]
    }

    pub(crate) fn by_name(path: &str) -> Option<(Self, Version)> {
        let path = path.to_ascii_lowercase();
        Self::ALL.into_iter().find_map(|kind| {
            let which = kind.endings().iter().position(|ending| path.ends_with(ending))?;
            Some((kind, [Version::Five, Version::Four][which]))
        })
    }

    pub(super) fn tag(self) -> &'static [u8; 4] {
        [b"BOOT", b"MAZE", b"STAG", b"MHED", b"SHOP", b"CAST", b"PHED", b"SHED"][self as usize]
    }
}

const MOST_FAULTS: usize = 64;

/// An open file. Containers are read when they are asked for.
#[derive(Debug)]
pub struct Container {
    data: Span,
    order: ByteOrder,
    offsets: Vec<Option<u32>>,
    pub version: Version,
    /// `None`: a save, or some kind that is not known.
    pub kind: Option<Kind>,
    /// See [`Self::survive`].
    faults: Mutex<Vec<Error>>,
}

impl Container {
    /// One odd record is left out and the rest of the file is used. The fault waits here to be reported.
    pub(super) fn survive<T>(&self, result: Result<T>) -> Option<T> {
        let note = |fault| {
            let mut faults = locked(&self.faults);
            faults.truncate(MOST_FAULTS - 1);
            faults.push(fault);
        };
        result.map_err(note).ok()
    }

    pub fn take_faults(&self) -> Vec<Error> {
        std::mem::take(&mut locked(&self.faults))
    }
}

/// One container's payload.
pub struct Block {
    pub bytes: Vec<u8>,
    order: ByteOrder,
    origin: u64,
}

impl Block {
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(&self.bytes, self.order).with_origin(self.origin)
    }

    /// What a version 5 container says it is. Scripts say nothing.
    pub fn tag(&self) -> Option<[u8; 4]> {
        let mut reader = self.reader();
        (reader.u32().ok()? == VERSION_5).then_some(reader.u32().ok()?.to_be_bytes())
    }
}

impl From<Vec<u8>> for Block {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, order: ByteOrder::Little, origin: 0 }
    }
}

fn byte_order(head: &[u8]) -> Option<ByteOrder> {
    [ByteOrder::Little, ByteOrder::Big].into_iter().find(|&order| Reader::new(head, order).u32() == Ok(MAGIC))
}

impl Container {
    /// Icons and fonts begin alike, so the length or the name must agree too.
    pub fn recognises(file: &File) -> bool {
        let (head, by_name) = (file.data.head(8).unwrap_or_default(), Kind::by_name(&file.path));
        let length = byte_order(&head).and_then(|order| Reader::new(&head, order).at(4).ok()?.u32().ok());
        length.is_some_and(|length| u64::from(length) == file.data.size() || by_name.is_some())
            || matches!(by_name, Some((kind, Version::Five)) if kind != Kind::Cast)
    }

    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    fn read(file: &File) -> Result<Self> {
        let header = file.data.read(0, HEADER_BYTES)?;
        let order =
            byte_order(&header).ok_or_else(|| Error::damaged("not a DreamFactory container").at(0))?;
        let [_, length, _, _, _, count, gap_type, gap] = {
            let mut header = Reader::new(&header, order);
            [(); 8].map(|()| header.u32().unwrap_or(0))
        };
        if u64::from(length) > file.data.size() {
            let size = file.data.size();
            return Err(Error::damaged(format!("cut short: {size} of its {length} bytes remain")).at(4));
        }
        let table = file.data.read(HEADER_BYTES, 4 * u64::from(count)).within(|| "table of containers")?;
        let offsets = Reader::new(&table, order).records(count as usize, 4, Reader::u32)?;
        let in_gap = |index: u32| matches!((gap_type, gap.wrapping_sub(index)), (1, 0) | (2, 0 | 1));
        let offsets = offsets.into_iter().zip(0..);
        let offsets =
            offsets.map(|(at, index)| (u64::from(at) > HEADER_BYTES && !in_gap(index)).then_some(at));
        let (data, offsets) = (file.data.clone(), offsets.collect());
        let mut container =
            Self { data, order, offsets, version: Version::Five, kind: None, faults: Mutex::default() };
        let (header, by_name) = (container.block(Slot::HEADER)?, Kind::by_name(&file.path));
        if let Some(tag) = header.tag() {
            container.kind = Kind::ALL.into_iter().find(|kind| *kind.tag() == tag);
        } else if let Some((kind, Version::Five)) = by_name {
            return Err(header.reader().damaged(format!("not the header of a {}", kind.word())));
        } else if header.reader().at(2)?.u32()? == 1 {
            return Err(Error::unsupported("DreamFactory 1"));
        } else {
            // A version 4 header does not say what it is.
            container.version = Version::Four;
            container.kind = by_name.map(|(kind, _)| kind).or_else(|| {
                let room = super::room_v4::read(&container).is_ok_and(|room| !room.places.is_empty());
                let stage = || super::Stage::read(&container).is_ok_and(|stage| !stage.flats.is_empty());
                room.then_some(Kind::Room).or_else(|| stage().then_some(Kind::Stage))
            });
        }
        Ok(container)
    }

    pub fn slot_count(&self) -> usize {
        self.offsets.len()
    }

    pub fn has(&self, slot: Slot) -> bool {
        matches!(self.offsets.get(slot.0 as usize), Some(Some(_)))
    }

    /// Those that are not empty.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.offsets.iter().zip(0..).filter_map(|(offset, index)| offset.map(|_| Slot(index)))
    }

    pub fn block(&self, slot: Slot) -> Result<Block> {
        self.start_of(slot, u32::MAX).within(|| slot.to_string())
    }

    /// Reads only the start of the container.
    pub fn tag(&self, slot: Slot) -> Option<[u8; 4]> {
        self.start_of(slot, 8).ok()?.tag()
    }

    fn start_of(&self, slot: Slot, most: u32) -> Result<Block> {
        let offset = self.offsets.get(slot.0 as usize).copied().flatten();
        let offset = u64::from(offset.ok_or_else(|| Error::damaged("the file has no such container"))?);
        let size = Reader::new(&self.data.read(offset + 4, 4)?, self.order).u32()?;
        let bytes = self.data.read(offset + 8, size.min(most).into())?;
        Ok(Block { bytes, order: self.order, origin: offset + 8 })
    }

    /// Reads a container, which in version 5 must carry `tag`.
    pub(super) fn parse<T>(
        &self,
        slot: Slot,
        tag: &[u8; 4],
        read: impl FnOnce(&Reader) -> Result<T>,
    ) -> Result<T> {
        let block = self.block(slot)?;
        if self.version == Version::Five && block.tag() != Some(*tag) {
            let cause = format!("a {} is expected here", tag.escape_ascii());
            return Err(block.reader().damaged(cause).within(slot.to_string()));
        }
        read(&block.reader()).within(|| slot.to_string())
    }

    /// Reads the header of a kind of file that we know only in version 5.
    pub(super) fn header<T>(&self, kind: Kind, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        match self.version {
            Version::Four => Err(Error::unsupported(format!("a version 4 {}", kind.word()))),
            Version::Five => self.parse(Slot::HEADER, kind.tag(), read),
        }
    }
}

/// Gathers the containers of a version 5 file. Those with fixed numbers are kept free from the start.
#[derive(Clone, Debug)]
pub struct ContainerWriter {
    kind: Kind,
    blocks: Vec<Vec<u8>>,
}

impl ContainerWriter {
    pub fn new(kind: Kind) -> Self {
        let fixed = match kind {
            Kind::Boot => 5,
            Kind::Film | Kind::Puppet => 4,
            Kind::Room | Kind::Bank => 3,
            Kind::Stage | Kind::Shop | Kind::Cast => 2,
        };
        Self { kind, blocks: vec![Vec::new(); fixed] }
    }

    pub fn add(&mut self, bytes: Vec<u8>) -> Slot {
        self.blocks.push(bytes);
        Slot(self.blocks.len() as u32 - 1)
    }

    pub fn set(&mut self, slot: Slot, bytes: Vec<u8>) -> Slot {
        let index = slot.0 as usize;
        self.blocks.resize(self.blocks.len().max(index + 1), Vec::new());
        self.blocks[index] = bytes;
        slot
    }

    pub fn finish(self) -> Vec<u8> {
        let signature = match self.kind {
            Kind::Boot => b"TOOBDP5D",
            Kind::Room => b"TTESDP5D",
            Kind::Stage => b"GATSDP5D",
            Kind::Film => b"EVOMEM5D",
            Kind::Shop => b"POHSDP5D",
            Kind::Cast => b"TSACCC5D",
            Kind::Puppet => b"PPUPDP5D",
            Kind::Bank => b"KARTTS5D",
        };
        let (count, table) = (self.blocks.len(), HEADER_BYTES as usize);
        let capacity = count.next_multiple_of(128);
        let mut file = Writer::little();
        file.u32(MAGIC).pad_to(0x10).u32(capacity as u32).u32(count as u32).pad_to(0x20).bytes(signature);
        file.pad_to(table + 4 * capacity);
        for (index, block) in self.blocks.iter().enumerate().filter(|(_, block)| !block.is_empty()) {
            let offset = file.position() as u32;
            file.patch(table + 4 * index, |entry| entry.u32(offset));
            file.u32(index as u32).u32(block.len() as u32).bytes(block).align(64);
        }
        let length = file.position() as u32;
        file.patch(4, |field| field.u32(length));
        file.finish()
    }
}
