//! The Macintosh's Hierarchical File System, as laid out in Inside Macintosh: Files.

use std::collections::BTreeMap;
use std::sync::Arc;

use encoding_rs::MACINTOSH;
use greenroom_core::{Context, Error, Reader, Result, limits};

use super::{Disc, DiscPlace, SECTOR_BYTES};
use crate::mac::{FinderType, Forks};
use crate::tree::Stored;
use crate::{Source, Span};

const BLOCK: u64 = 512;
const MASTER_BLOCK: u64 = 2 * BLOCK;
const MOST_PARTITIONS: u64 = 64;
const ROOT: NodeId = NodeId(2);
const EXTENTS: NodeId = NodeId(3);
const CATALOG: NodeId = NodeId(4);
/// What the Finder keeps for itself.
const LITTER: [&str; 4] = ["Desktop DB", "Desktop DF", "Icon\r", "DesktopPrinters DB"];

/// The number of a file or a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct NodeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fork {
    Data,
    Resources,
}

/// A run of allocation blocks.
#[derive(Clone, Copy)]
struct Extent {
    first: u16,
    count: u16,
}

fn extents(mut reader: Reader<'_>) -> Result<Vec<Extent>> {
    (0..3).map(|_| Ok(Extent { first: reader.u16()?, count: reader.u16()? })).collect()
}

fn text(name: &[u8]) -> String {
    MACINTOSH.decode_without_bom_handling(name).0.into()
}

/// Where a volume may begin: at the start, or where a partition map of either kind says.
fn starts(image: &Span) -> Vec<u64> {
    let mut starts = vec![0];
    for unit in [BLOCK, SECTOR_BYTES as u64] {
        let entries = (1..=MOST_PARTITIONS).map_while(|index| image.read(index * unit, 80).ok());
        for entry in entries.take_while(|entry| entry.starts_with(b"PM")) {
            if entry[48..].starts_with(b"Apple_HFS") {
                starts.extend(Reader::big(&entry[8..]).u32().map(|first| u64::from(first) * unit));
            }
        }
    }
    let old_map = image.read(BLOCK, BLOCK).unwrap_or_default();
    let entries = old_map.strip_prefix(b"TS").unwrap_or_default().chunks_exact(12);
    let firsts = entries.filter(|entry| entry.ends_with(b"TFS1")).flat_map(|entry| Reader::big(entry).u32());
    starts.extend(firsts.map(|first| u64::from(first) * BLOCK));
    starts
}

/// The volume's offset and its master directory block.
fn find(image: &Span) -> Option<(u64, Vec<u8>)> {
    starts(image).into_iter().find_map(|start| {
        let master = image.read(start + MASTER_BLOCK, 162).ok()?;
        let block_size = u64::from(Reader::big(&master[20..]).u32().ok()?);
        let sizes_fit = block_size > 0 && block_size.is_multiple_of(BLOCK) && (1..=27).contains(&master[36]);
        let is_plus = master.starts_with(b"H+\0\x04") || master.starts_with(b"HX\0\x05");
        (is_plus || master.starts_with(b"BD") && sizes_fit).then_some((start, master))
    })
}

pub(super) fn recognises(disc: &Disc) -> bool {
    find(&disc.data_bytes()).is_some()
}

pub(super) fn volume_name(disc: &Disc) -> Option<String> {
    let (_, master) = find(&disc.data_bytes()).filter(|(_, master)| master.starts_with(b"BD"))?;
    Reader::big(&master[36..]).pascal().ok().map(text)
}

/// A fork, in however many pieces. Those that are lost fail only when they are read.
struct Pieces {
    image: Span,
    blocks_start: u64,
    block_size: u64,
    first: Vec<Extent>,
    overflow: Arc<Vec<Extent>>,
    size: u64,
}

impl Source for Pieces {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
        for extent in self.first.iter().chain(self.overflow.iter()) {
            let start = self.blocks_start + u64::from(extent.first) * self.block_size;
            let length = u64::from(extent.count) * self.block_size;
            if offset < length && !buffer.is_empty() {
                let (filled, rest) = buffer.split_at_mut((length - offset).min(buffer.len() as u64) as usize);
                filled.copy_from_slice(&self.image.read(start + offset, filled.len() as u64)?);
                buffer = rest;
            }
            offset = offset.saturating_sub(length);
        }
        if buffer.is_empty() { Ok(()) } else { Err(Error::damaged("the fork is longer than its extents")) }
    }
}

struct Volume {
    image: Span,
    blocks_start: u64,
    block_size: u64,
    /// The extents after a fork's first three, in order.
    overflow: BTreeMap<(NodeId, Fork), Arc<Vec<Extent>>>,
}

impl Volume {
    fn offset(&self, extent: &Extent) -> u64 {
        self.blocks_start + u64::from(extent.first) * self.block_size
    }

    fn fork(&self, owner: (NodeId, Fork), first: &[Extent], size: u32) -> Span {
        let overflow = self.overflow.get(&owner).cloned().unwrap_or_default();
        let (image, blocks_start, block_size) = (self.image.clone(), self.blocks_start, self.block_size);
        // No fork outgrows its disc, whatever it claims.
        let size = u64::from(size).min(self.image.size());
        Span::new(Pieces { image, blocks_start, block_size, first: first.into(), overflow, size })
    }

    /// Hands over the key and the data of each leaf record of the B-tree that `place` locates.
    fn walk(
        &self,
        id: NodeId,
        mut place: Reader<'_>,
        mut visit: impl FnMut(Reader<'_>, Reader<'_>) -> Result<()>,
    ) -> Result<()> {
        const LEAF: u8 = 0xff;
        let size = place.u32()?;
        if size == 0 {
            return Ok(());
        }
        let tree = self.fork((id, Fork::Data), &extents(place)?, size);
        let mut next = Reader::big(&tree.read(24, 4)?).u32()?;
        for _ in 0..=tree.size() / BLOCK {
            if next == 0 {
                return Ok(());
            }
            let start = u64::from(next) * BLOCK;
            let node = tree.read(start, BLOCK)?;
            let node = Reader::big(&node).with_origin(start);
            if node.at(8)?.u8()? != LEAF {
                return Err(node.damaged("a leaf was expected"));
            }
            for index in 1..=usize::from(node.at(10)?.u16()?).min(BLOCK as usize / 2) {
                let mut record = node.at(node.at(BLOCK as usize - 2 * index)?.u16()?.into())?;
                let key_length = usize::from(record.u8()?);
                let key = record.take(key_length)?;
                record.skip(1 - key_length % 2)?;
                if key_length > 0 {
                    visit(key, record.take(record.remaining())?)?;
                }
            }
            next = node.at(0)?.u32()?;
        }
        Err(Error::damaged("its leaves run in a circle"))
    }
}

/// Reads the catalog and nothing else.
pub(super) fn files(disc: &Disc) -> Result<Vec<(String, Stored)>> {
    const FOLDER: u8 = 1;
    const FILE: u8 = 2;
    let image = disc.data_bytes();
    let (start, master) = find(&image).ok_or_else(|| Error::unsupported("no HFS volume"))?;
    if !master.starts_with(b"BD") || master[124..].starts_with(b"H+") {
        return Err(Error::unsupported("an HFS Plus volume"));
    }
    let master = Reader::big(&master);
    let blocks_start = start + u64::from(master.at(28)?.u16()?) * BLOCK;
    let block_size = master.at(20)?.u32()?.into();
    let mut volume = Volume { image, blocks_start, block_size, overflow: BTreeMap::new() };

    let mut overflow = BTreeMap::<_, Vec<_>>::new();
    let note_extents = |mut key: Reader<'_>, record: Reader<'_>| {
        let fork = if key.u8()? == 0 { Fork::Data } else { Fork::Resources };
        overflow.entry((NodeId(key.u32()?), fork)).or_default().extend(extents(record)?);
        Ok(())
    };
    volume.walk(EXTENTS, master.at(130)?, note_extents).within(|| "the HFS extents file")?;
    volume.overflow = overflow.into_iter().map(|(owner, extents)| (owner, Arc::new(extents))).collect();

    let (mut folders, mut files) = (BTreeMap::new(), Vec::new());
    let track_start = disc.data_track().map_or(0, |track| track.first_sector);
    let note_entry = |key: Reader<'_>, record: Reader<'_>| {
        let (parent, name) = (NodeId(key.at(1)?.u32()?), text(key.at(5)?.pascal()?));
        match record.at(0)?.u8()? {
            FOLDER => drop(folders.insert(NodeId(record.at(6)?.u32()?), (parent, name))),
            FILE if !LITTER.contains(&name.as_str()) => {
                let id = NodeId(record.at(20)?.u32()?);
                let (data, resources) = (extents(record.at(74)?)?, extents(record.at(86)?)?);
                let resources = volume.fork((id, Fork::Resources), &resources, record.at(36)?.u32()?);
                let sector = volume.offset(&data[0]) / SECTOR_BYTES as u64;
                let first_sector = track_start.saturating_add(sector as u32);
                let forks = Forks {
                    data: volume.fork((id, Fork::Data), &data, record.at(26)?.u32()?),
                    resources: (resources.size() > 0).then_some(resources),
                    finder_type: FinderType::read(record.at(4)?.rest()),
                };
                if files.len() >= limits::TREE_ENTRIES {
                    return Err(Error::too_large(format!("more than {} files", limits::TREE_ENTRIES)));
                }
                files.push((
                    parent,
                    name,
                    Stored::Hfs(DiscPlace { disc: disc.clone(), first_sector }, forks),
                ));
            }
            _ => {}
        }
        Ok(())
    };
    volume.walk(CATALOG, master.at(146)?, note_entry).within(|| "the HFS catalog")?;
    files.into_iter().map(|(parent, name, stored)| Ok((path(&folders, parent, &name)?, stored))).collect()
}

fn path(folders: &BTreeMap<NodeId, (NodeId, String)>, mut parent: NodeId, name: &str) -> Result<String> {
    // A Mac name may hold slashes, or be nothing but dots.
    let safe = |name: &str| match name {
        "" | "." | ".." => format!("_{name}"),
        _ => name.replace(|letter: char| letter == '/' || letter.is_control(), "_"),
    };
    let mut path = safe(name);
    for _ in 0..limits::NESTING {
        if parent == ROOT {
            return Ok(path);
        }
        let Some((above, folder)) = folders.get(&parent) else { break };
        (parent, path) = (*above, format!("{}/{path}", safe(folder)));
    }
    Err(Error::damaged(format!("no chain of folders leads to {name}")).within("the HFS catalog"))
}
