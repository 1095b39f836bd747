//! Masters ISO 9660 discs.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{ByteOrder, Error, Result, Writer};

use super::iso9660::{FIRST_DESCRIPTOR, FOLDER, ROOT_RECORD};
use super::{RAW_SECTOR_BYTES, SECTOR_BYTES, sector};

const FIRST_FILE_SECTOR: usize = 24;
const SUBHEADER_BYTES: usize = 8;
/// Submodes: data, and data that ends its file.
const DATA: u8 = 0x08;
const LAST_DATA: u8 = 0x89;

/// Files lie in the order they are added, and the folders after them, so each file's sector is known at once.
#[derive(Clone, Debug)]
pub struct DiscWriter {
    volume: String,
    /// Each is a subheader and its data.
    sectors: Vec<Vec<u8>>,
    files: BTreeMap<String, Extent>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Extent {
    sector: u32,
    size: u32,
}

fn form_1(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let count = bytes.len().div_ceil(SECTOR_BYTES);
    bytes.chunks(SECTOR_BYTES).zip(1..).map(move |(data, number)| {
        let subheader = [0, 0, if number == count { LAST_DATA } else { DATA }, 0];
        let mut body = Writer::little();
        body.bytes(&subheader).bytes(&subheader).padded(data, SECTOR_BYTES);
        body.finish()
    })
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn both_orders(writer: &mut Writer, value: u32) -> &mut Writer {
    writer.bytes(&value.to_le_bytes()).bytes(&value.to_be_bytes())
}

fn record(name: &[u8], extent: Extent, flags: u8) -> Vec<u8> {
    let mut record = Writer::little();
    both_orders(both_orders(record.u16(0), extent.sector), extent.size);
    record.bytes(&[98, 1, 1, 0, 0, 0, 0, flags, 0, 0, 1, 0, 0, 1]).pascal(name).align(2);
    let length = record.position() as u8;
    record.patch(0, |at| at.u8(length));
    record.finish()
}

impl DiscWriter {
    pub fn new(volume: &str) -> Self {
        let sectors = form_1(&[0; FIRST_FILE_SECTOR * SECTOR_BYTES]).collect();
        Self { volume: volume.into(), sectors, files: BTreeMap::new() }
    }

    /// Where the next file will begin.
    pub fn next_sector(&self) -> u32 {
        self.sectors.len() as u32
    }

    /// Gives the file's first sector. Its name is kept as it is.
    pub fn add(&mut self, path: &str, contents: &[u8]) -> Result<u32> {
        let first = self.list(path, contents.len())?;
        self.sectors.extend(form_1(contents));
        Ok(first)
    }

    /// Adds a file of 2352-byte Mode 2 sectors of either form. Their addresses and codes are made anew.
    pub fn add_raw(&mut self, path: &str, sectors: &[u8]) -> Result<u32> {
        let (sectors, []) = sectors.as_chunks::<RAW_SECTOR_BYTES>() else {
            return Err(Error::invalid("not a whole number of 2352-byte sectors").in_file(path));
        };
        let first = self.list(path, sectors.len() * SECTOR_BYTES)?;
        self.sectors.extend(sectors.iter().map(|sector| sector[16..].to_vec()));
        Ok(first)
    }

    fn list(&mut self, path: &str, size: usize) -> Result<u32> {
        let fits = |name: &str| (1..=200).contains(&name.len()) && name.is_ascii() && !name.contains(';');
        let size = u32::try_from(size).ok().filter(|_| path.split('/').all(fits));
        let size =
            size.ok_or_else(|| Error::invalid("a disc cannot hold this name or size").in_file(path))?;
        self.files.insert(path.into(), Extent { sector: self.next_sector(), size });
        Ok(self.next_sector())
    }

    /// An image of 2048-byte sectors, which loses the tail of each Form 2 sector.
    pub fn iso(&self) -> Vec<u8> {
        let sectors = self.mastered();
        sectors.iter().map(|body| &body[SUBHEADER_BYTES..][..SECTOR_BYTES]).collect::<Vec<_>>().concat()
    }

    /// An image of raw Mode 2 sectors.
    pub fn bin(&self) -> Vec<u8> {
        let raw: Vec<_> =
            self.mastered().iter().zip(0..).map(|(body, at)| sector::mode_2(at, body)).collect();
        raw.into_flattened()
    }

    /// The cue sheet for [`Self::bin`] under that name.
    pub fn cue(bin_name: &str) -> String {
        format!("FILE \"{bin_name}\" BINARY\r\n  TRACK 01 MODE2/2352\r\n    INDEX 01 00:00:00\r\n")
    }

    fn mastered(&self) -> Vec<Vec<u8>> {
        let parents = self.files.keys().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        let mut order: Vec<_> = parents.chain([""]).collect::<BTreeSet<_>>().into_iter().collect();
        order.sort_by_key(|path| (!path.is_empty(), path.matches('/').count(), split(path)));
        let mut folders: BTreeMap<_, _> = order.iter().map(|&path| (path, Extent::default())).collect();
        let mut sector = self.next_sector();
        for &path in &order {
            let size = self.folder(path, &folders).len() as u32;
            folders.insert(path, Extent { sector, size });
            sector += size / SECTOR_BYTES as u32;
        }
        let mut sectors = self.sectors.clone();
        order.iter().for_each(|path| sectors.extend(form_1(&self.folder(path, &folders))));
        let [(little, table_size), (big, _)] = [ByteOrder::Little, ByteOrder::Big].map(|byte_order| {
            let mut table = Writer::new(byte_order);
            for path in &order {
                let (parent, name) = split(path);
                let name = if name.is_empty() { "\0" } else { name };
                let parent = order.iter().position(|path| *path == parent).unwrap_or(0) + 1;
                table.u8(name.len() as u8).u8(0).u32(folders[path].sector).u16(parent as u16);
                table.bytes(name.as_bytes()).align(2);
            }
            let place = (sectors.len() as u32, table.position() as u32);
            sectors.extend(form_1(&table.finish()));
            place
        });
        let mut volume = Writer::little();
        volume.bytes(b"\x01CD001\x01\0").bytes(format!("{:32}{:32.32}", "", self.volume).as_bytes());
        both_orders(volume.pad_to(80), sectors.len() as u32).pad_to(120);
        both_orders(volume.bytes(&[1, 0, 0, 1, 1, 0, 0, 1, 0, 8, 8, 0]), table_size);
        volume.u32(little).u32(0).bytes(&big.to_be_bytes()).pad_to(ROOT_RECORD);
        volume.bytes(&record(&[0], folders[""], FOLDER)).bytes(&[b' '; 623]);
        volume.bytes(&b"0000000000000000\0".repeat(4)).u8(1).pad_to(SECTOR_BYTES).bytes(b"\xffCD001\x01");
        sectors.splice(FIRST_DESCRIPTOR as usize..FIRST_DESCRIPTOR as usize + 2, form_1(&volume.finish()));
        sectors
    }

    fn folder(&self, path: &str, folders: &BTreeMap<&str, Extent>) -> Vec<u8> {
        let files = self.files.iter().map(|(path, extent)| (split(path), *extent, 0, ";1"));
        let inner = folders.iter().map(|(path, extent)| (split(path), *extent, FOLDER, ""));
        let mut inside: Vec<_> =
            files.chain(inner).filter(|((parent, name), ..)| *parent == path && !name.is_empty()).collect();
        inside.sort_by_key(|entry| entry.0);
        let mut writer = Writer::little();
        writer.bytes(&record(&[0], folders[path], FOLDER)).bytes(&record(
            &[1],
            folders[split(path).0],
            FOLDER,
        ));
        for ((_, name), extent, flags, version) in inside {
            let record = record(format!("{name}{version}").as_bytes(), extent, flags);
            if writer.position() % SECTOR_BYTES + record.len() > SECTOR_BYTES {
                writer.align(SECTOR_BYTES);
            }
            writer.bytes(&record);
        }
        writer.align(SECTOR_BYTES);
        writer.finish()
    }
}
