//! The file system of a CD, with Joliet's long names and Apple's resource forks.

use std::collections::BTreeSet;

use greenroom_core::{Context, Error, Reader, Result, limits};

use super::{Disc, DiscPlace, SECTOR_BYTES};
use crate::tree::Stored;

pub(super) const FIRST_DESCRIPTOR: u32 = 16;
pub(super) const ROOT_RECORD: usize = 156;
pub(super) const FOLDER: u8 = 2;
const ASSOCIATED: u8 = 4;
const LARGEST_FOLDER: u32 = 8 << 20;

fn descriptor(disc: &Disc, index: u32) -> Result<Vec<u8>> {
    let start = disc.data_track().map_or(0, |track| track.first_sector);
    let bytes = disc.data(start.saturating_add(FIRST_DESCRIPTOR + index), SECTOR_BYTES as u64).read_all()?;
    if &bytes[1..6] == b"CD001" { Ok(bytes) } else { Err(Error::unsupported("no ISO 9660 file system")) }
}

pub(super) fn recognises(disc: &Disc) -> bool {
    descriptor(disc, 0).is_ok()
}

/// The descriptor with the best names, and whether it is Joliet's.
fn volume(disc: &Disc) -> Result<(Vec<u8>, bool)> {
    descriptor(disc, 0)?;
    let all = (0..32).map_while(|index| descriptor(disc, index).ok()).take_while(|bytes| bytes[0] != 255);
    let named = all.filter(|bytes| bytes[0] == 1 || (bytes[0] == 2 && &bytes[88..90] == b"%/"));
    let best = named.max_by_key(|bytes| bytes[0]).ok_or_else(|| Error::damaged("no primary volume"))?;
    let joliet = best[0] == 2;
    Ok((best, joliet))
}

fn text(bytes: &[u8], joliet: bool) -> String {
    let encoding = if joliet { encoding_rs::UTF_16BE } else { encoding_rs::WINDOWS_1252 };
    encoding.decode_without_bom_handling(bytes).0.into()
}

pub(super) fn volume_name(disc: &Disc) -> Result<String> {
    let (volume, joliet) = volume(disc)?;
    Ok(text(&volume[40..72], joliet).trim_end_matches([' ', '\0']).into())
}

struct Record<'a> {
    sector: u32,
    size: u32,
    flags: u8,
    name: &'a [u8],
}

fn record<'a>(reader: &Reader<'a>) -> Result<Record<'a>> {
    Ok(Record {
        sector: reader.at(2)?.u32()?.saturating_add(reader.at(1)?.u8()?.into()),
        size: reader.at(10)?.u32()?,
        flags: reader.at(25)?.u8()?,
        name: reader.at(32)?.pascal()?,
    })
}

/// Reads the folders and nothing else.
pub(super) fn files(disc: &Disc) -> Result<Vec<(String, Stored)>> {
    let (volume, joliet) = volume(disc)?;
    let root = record(&Reader::little(&volume[ROOT_RECORD..]))?;
    let (mut files, mut entered) = (Vec::new(), BTreeSet::new());
    let (mut pending, mut seen) = (vec![(String::new(), root.sector, root.size)], 0);
    while let Some((prefix, sector, size)) = pending.pop() {
        let place = || format!("the disc's folder /{prefix}");
        if size > LARGEST_FOLDER || prefix.matches('/').count() > limits::NESTING {
            return Err(Error::damaged("it is absurdly large or deep").within(place()));
        }
        let bytes = disc.data(sector, size.into()).read_all().within(place)?;
        for (block, number) in bytes.chunks(SECTOR_BYTES).zip(u64::from(sector)..) {
            if !entered.insert(number) {
                break;
            }
            let mut block = Reader::little(block).with_origin(number * SECTOR_BYTES as u64);
            while let Some(&length @ 1..) = block.rest().first() {
                let entry = block.take(length.into()).and_then(|entry| record(&entry)).within(place)?;
                seen += 1;
                if seen > limits::TREE_ENTRIES {
                    return Err(Error::too_large(format!("more than {} files", limits::TREE_ENTRIES)));
                }
                if matches!(entry.name, [] | [0] | [1]) {
                    continue;
                }
                let name = text(entry.name, joliet).replace('/', "_");
                let name = name.split(';').next().unwrap_or_default().trim_end_matches('.');
                if entry.flags & FOLDER != 0 {
                    pending.push((format!("{prefix}{name}/"), entry.sector, entry.size));
                } else {
                    let fork = if entry.flags & ASSOCIATED == 0 { "" } else { ".rsrc" };
                    let place = DiscPlace { disc: disc.clone(), first_sector: entry.sector };
                    files.push((format!("{prefix}{name}{fork}"), Stored::Disc(place, entry.size)));
                }
            }
        }
    }
    Ok(files)
}
