//! MAPS.BSA: each region's locations and their dungeons. Towns' buildings are passed over.

use std::collections::BTreeMap;

use greenroom_core::{Context, Error, Reader, Result, Writer};

use super::bsa::{self, Archive, Key};
use super::{name, name_bytes, narrow};

/// In the order that the game's archive has them.
const PARTS: [&str; 4] = ["MAPPITEM", "MAPDITEM", "MAPTABLE", "MAPNAMES"];
const BLOCK_LETTERS: &[u8; 6] = b"NWLSBM";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub name: String,
    pub map_id: i32,
    /// In 1/128 of a map pixel.
    pub longitude: u32,
    pub latitude: u16,
    /// An index into `DUNGEON_TYPES`.
    pub dungeon_type: u8,
    pub exterior_id: u16,
    /// Its x and z in the world outside.
    pub world: [i32; 2],
    pub dungeon: Option<Layout>,
}

impl Location {
    pub fn kind(&self) -> &'static str {
        DUNGEON_TYPES.get(usize::from(self.dungeon_type)).unwrap_or(&"Dungeon")
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub id: u16,
    pub blocks: Vec<Placement>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The x and z of its square.
    pub grid: [i8; 2],
    /// Such as `N0000001.RDB`.
    pub name: String,
    pub start: bool,
}

/// `letter` is an index into `NWLSBM`.
pub fn block_file_name(letter: u8, number: u16) -> Option<String> {
    Some(format!("{}{number:07}.RDB", char::from(*BLOCK_LETTERS.get(usize::from(letter))?)))
}

impl Placement {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (grid, word) = ([reader.i8()?, reader.i8()?], reader.u16()?);
        let name = block_file_name((word >> 11) as u8, word & 0x3ff);
        let name = name.ok_or_else(|| reader.damaged(format!("a block of kind {}", word >> 11)))?;
        Ok(Self { grid, name, start: word & 0x400 != 0 })
    }

    fn word(&self) -> Option<u16> {
        let letter = BLOCK_LETTERS.iter().position(|letter| self.name.as_bytes().first() == Some(letter))?;
        let number =
            self.name.get(1..)?.strip_suffix(".RDB")?.parse::<u16>().ok().filter(|&number| number < 0x400)?;
        Some((letter as u16) << 11 | u16::from(self.start) << 10 | number)
    }
}

/// The numbers of the regions that the archive has.
pub fn regions(archive: &Archive) -> Vec<u8> {
    (0..=255).filter(|&region| PARTS.iter().any(|part| archive.get(&key(part, region)).is_some())).collect()
}

fn key(part: &str, region: u8) -> Key {
    Key::Name(format!("{part}.{region:03}"))
}

pub fn read_region(archive: &Archive, region: u8) -> Result<Vec<Location>> {
    let [exteriors, dungeons, table, names] = PARTS.map(|part| {
        let key = key(part, region);
        archive.get(&key).ok_or_else(|| Error::damaged(format!("{key} is absent")))?.read_all()
    });
    let (exteriors, dungeons, table, names) = (exteriors?, dungeons?, table?, names?);
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let place = |part: usize| move || key(PARTS[part], region).to_string();
    let mut locations = read_names(&names).within(place(3))?;
    read_table(&table, &mut locations).within(place(2))?;
    read_exteriors(&exteriors, &mut locations).within(place(0))?;
    read_dungeons(&dungeons, &mut locations).within(place(1))?;
    Ok(locations)
}

fn read_names(bytes: &[u8]) -> Result<Vec<Location>> {
    let mut reader = Reader::little(bytes);
    let count = reader.u32()?;
    reader
        .records(count as usize, 32, |reader| Ok(Location { name: name(reader, 32)?, ..Location::default() }))
}

fn read_table(bytes: &[u8], locations: &mut [Location]) -> Result<()> {
    let mut reader = Reader::little(bytes);
    for location in locations {
        location.map_id = reader.i32()?;
        location.longitude = reader.u32()? >> 8 & 0x1ffff;
        location.latitude = (reader.u32()? >> 8) as u16;
        location.dungeon_type = reader.u8()?;
        reader.skip(4)?;
    }
    Ok(())
}

/// Passes over the doors, and gives the place in the world and the id from the header.
fn read_header(reader: &mut Reader) -> Result<([i32; 2], u16)> {
    let doors = reader.u32()?;
    reader.skip((doors as usize).saturating_mul(6))?;
    let header = reader.take(112)?;
    Ok(([header.at(7)?.i32()?, header.at(15)?.i32()?], header.at(33)?.u16()?))
}

fn read_exteriors(bytes: &[u8], locations: &mut [Location]) -> Result<()> {
    let (mut offsets, start) = (Reader::little(bytes), 4 * locations.len());
    for location in locations {
        let offset = start.saturating_add(offsets.u32()? as usize);
        (location.world, location.exterior_id) = read_header(&mut offsets.at(offset)?)?;
    }
    Ok(())
}

fn read_dungeons(bytes: &[u8], locations: &mut [Location]) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    let mut reader = Reader::little(bytes);
    let count = reader.u32()?;
    let entries =
        reader.records(count as usize, 8, |reader| Ok((reader.u32()?, reader.u16()?, reader.u16()?)))?;
    let mut offsets: BTreeMap<_, _> = entries.into_iter().rev().map(|(offset, _, id)| (id, offset)).collect();
    let mut room = bytes.len() / 4;
    for location in locations {
        let Some(offset) = offsets.remove(&location.exterior_id) else { continue };
        let mut record = reader.at(reader.position().saturating_add(offset as usize))?;
        let (_, id) = read_header(&mut record)?;
        let count = usize::from(record.take(17)?.at(10)?.u16()?);
        room =
            room.checked_sub(count).ok_or_else(|| record.damaged("more blocks than the record can hold"))?;
        location.dungeon = Some(Layout { id, blocks: record.records(count, 4, Placement::read)? });
    }
    Ok(())
}

/// The whole archive, from each region's locations in order.
pub fn write(regions: &[Vec<Location>]) -> Result<Vec<u8>> {
    let mut records = Vec::new();
    for (region, locations) in regions.iter().enumerate() {
        let region = narrow(region, "a region")?;
        let parts = if locations.is_empty() { Default::default() } else { write_region(locations)? };
        records.extend(PARTS.iter().map(|part| key(part, region)).zip(parts));
    }
    bsa::write(&records)
}

fn write_region(locations: &[Location]) -> Result<[Vec<u8>; 4]> {
    let [mut offsets, mut exteriors, mut entries, mut dungeons, mut table, mut names] =
        [(); 6].map(|()| Writer::little());
    names.u32(locations.len() as u32);
    entries.u32(locations.iter().filter(|location| location.dungeon.is_some()).count() as u32);
    for location in locations {
        let name = name_bytes(&location.name, 32)?;
        names.bytes(&name);
        table
            .i32(location.map_id)
            .u32((location.longitude & 0x1ffff) << 8)
            .u32(u32::from(location.latitude) << 8);
        table.u8(location.dungeon_type).u32(0);
        offsets.u32(exteriors.position() as u32);
        // No buildings, and a map of one blank block.
        write_header(&mut exteriors, location, &name, None)
            .zeros(7)
            .bytes(&name)
            .i32(location.map_id & 0xfffff);
        exteriors.u32(0).u8(1).u8(1).zeros(374);
        let Some(layout) = &location.dungeon else { continue };
        entries.u32(dungeons.position() as u32).u16(1).u16(location.exterior_id);
        write_header(&mut dungeons, location, &name, Some(layout.id)).zeros(10);
        dungeons.u16(narrow(layout.blocks.len(), "a block count")?).zeros(5);
        for block in &layout.blocks {
            let word = block
                .word()
                .ok_or_else(|| Error::invalid(format!("MAPS cannot name block {}", block.name)))?;
            dungeons.i8(block.grid[0]).i8(block.grid[1]).u16(word);
        }
    }
    offsets.bytes(&exteriors.finish());
    entries.bytes(&dungeons.finish());
    Ok([offsets, entries, table, names].map(Writer::finish))
}

fn write_header<'a>(
    file: &'a mut Writer,
    location: &Location,
    name: &[u8],
    dungeon: Option<u16>,
) -> &'a mut Writer {
    file.u32(0).u32(1).zeros(3).i32(location.world[0]).u32(0).i32(location.world[1]);
    file.u16(dungeon.map_or(0x8000, |_| 0))
        .zeros(10)
        .u16(1)
        .u16(dungeon.unwrap_or(location.exterior_id))
        .u32(0);
    file.u16(dungeon.is_some().into()).u32(dungeon.map_or(0, |_| location.exterior_id.into()));
    file.zeros(26).bytes(name).zeros(9)
}

/// The files hold only regions' numbers.
pub(crate) fn region_name(region: u8) -> String {
    REGIONS.split(',').nth(region.into()).map_or_else(|| format!("Region {region}"), String::from)
}

const REGIONS: &str = "Alik'r Desert,Dragontail Mountains,Glenpoint Foothills,Daggerfall Bluffs,\
    Yeorth Burrowland,Dwynnen,Ravennian Forest,Devilrock,Malekna Forest,Isle of Balfiera,Bantha,Dak'fron,\
    Islands in the Western Iliac Bay,Tamarilyn Point,Lainlyn Cliffs,Bjoulsae River,Wrothgarian Mountains,\
    Daggerfall,Glenpoint,Betony,Sentinel,Anticlere,Lainlyn,Wayrest,Gen Tem High Rock village,\
    Gen Rai Hammerfell village,Orsinium Area,Skeffington Wood,Hammerfell bay coast,Hammerfell sea coast,\
    High Rock bay coast,High Rock sea coast,Northmoor,Menevia,Alcaire,Koegria,Bhoriane,Kambria,Phrygias,\
    Urvaius,Ykalon,Daenia,Shalgora,Abibon-Gora,Kairou,Pothago,Myrkwasa,Ayasofya,Tigonus,Kozanset,Satakalaam,\
    Totambu,Mournoth,Ephesus,Santaki,Antiphyllos,Bergama,Gavaudon,Tulune,Glenumbra Moors,Ilessan Hills,\
    Cybiades";

pub(crate) const DUNGEON_TYPES: [&str; 19] = [
    "Crypt",
    "OrcStronghold",
    "HumanStronghold",
    "Prison",
    "DesecratedTemple",
    "Mine",
    "NaturalCave",
    "Coven",
    "VampireHaunt",
    "Laboratory",
    "HarpyNest",
    "RuinedCastle",
    "SpiderNest",
    "GiantStronghold",
    "DragonsDen",
    "BarbarianStronghold",
    "VolcanicCaves",
    "ScorpionNest",
    "Cemetery",
];
