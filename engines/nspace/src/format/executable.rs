//! The tables that the game keeps in its executable, at the US release's addresses.

use std::collections::BTreeMap;

use greenroom_core::{Error, Reader, Result, Writer};
use serde::{Deserialize, Serialize};

use super::fixed::{Angle, Vector};
use super::trigonometry::Trigonometry;
use super::{AnimationId, FileNumber, LevelNumber, SkeletonId};

const MAGIC: &[u8] = b"PS-X EXE";
const LOADED_AT: u32 = 0x8001_0000;
const HEADER_BYTES: usize = 0x800;
const FILE_TABLE: u32 = 0x800b_2c40;
const STARTS: u32 = 0x800b_2940;
const START_ANGLES: u32 = 0x800b_2b40;
const DOOR_SPOTS: u32 = 0x800b_8718;
const SINE: u32 = 0x800b_cd50;
const ARC_COSINE: u32 = 0x800b_4598;
const INVERSE_ROOT: u32 = 0x800b_d584;
const ARC_TANGENT: u32 = 0x800c_1710;
const SONG_SETS: u32 = 0x800b_82e8;
/// Where a disc of one's own keeps the one song set that its levels share.
const OWN_SONG_SET: u32 = 0x800b_8030;
const SOURCE_TABLES: u32 = 0x800b_847c;
/// Where a disc of one's own keeps the one table of sources that its levels share.
const OWN_SOURCE_TABLE: u32 = 0x800b_8050;
const EFFECTS: u32 = 0x800b_84fc;
const EFFECT_COUNT: usize = 180;
const STATES: usize = 66;

/// A row of a character's table of animations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StateId(pub u8);

/// What each state plays on the four tracks.
pub type StateTable = BTreeMap<StateId, [Option<AnimationId>; 4]>;

/// A level's sound. Of a bank it names the body, whose header is the next file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SongSet {
    pub effects: FileNumber,
    /// A bank, and the songs for it.
    pub music: Option<[FileNumber; 2]>,
}

/// Where a character's rows lie, and the list that gives each state its row (0x8008a42c).
fn state_tables(character: SkeletonId) -> (u32, u32) {
    match character.0 {
        2 => (0x800b_a9e4, 0x800b_9dbc),
        3 | 37 => (0x800b_ab6c, 0x800b_9e40),
        4 | 5 => (0x800b_a5fc, 0x800b_9d38),
        6 | 45 => (0x800b_ac9c, 0x800b_9ec4),
        9 => (0x800b_a754, 0x800b_a0d4),
        10 | 11 => (0x800b_a7e4, 0x800b_9fcc),
        12 | 21 => (0x800b_ad8c, 0x800b_9f48),
        16 | 47 => (0x800b_a714, 0x800b_a2e4),
        22 => (0x800b_ae3c, 0x800b_a578),
        23 => (0x800b_a80c, 0x800b_a050),
        33 => (0x800b_a6fc, 0x800b_a1dc),
        34 => (0x800b_ae0c, 0x800b_a368),
        35 => (0x800b_add4, 0x800b_a260),
        39 => (0x800b_ae2c, 0x800b_a470),
        41 => (0x800b_ae1c, 0x800b_a3ec),
        43 => (0x800c_458c, 0x800b_a4f4),
        _ => (0x800b_a824, 0x800b_9cb4),
    }
}

fn offset(address: u32) -> usize {
    address.wrapping_sub(LOADED_AT) as usize % (2 << 20) + HEADER_BYTES
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Executable(Vec<u8>);

impl Executable {
    pub(crate) const FILES: u16 = 714;

    pub fn read(bytes: Vec<u8>) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::damaged("this is no PlayStation executable"));
        }
        Ok(Self(bytes))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn at(&self, address: u32) -> Result<Reader<'_>> {
        Reader::little(&self.0).at(offset(address))
    }

    pub(crate) fn entry_point(&self) -> Result<u32> {
        Reader::little(&self.0).at(0x10)?.u32()
    }

    /// A file's first sector and size, unless its entry is unused.
    pub fn file(&self, number: FileNumber) -> Result<Option<(u32, u32)>> {
        let mut entry = self.at(FILE_TABLE + 8 * u32::from(number.0))?;
        let (sector, size) = (entry.u32()?, entry.u32()?);
        Ok((sector != 0 && number.0 < Self::FILES).then_some((sector, size)))
    }

    fn table<const N: usize>(&self, address: u32) -> Result<[i16; N]> {
        let bytes = self.at(address)?.bytes(2 * N)?;
        Ok(std::array::from_fn(|index| i16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]])))
    }

    pub fn trigonometry(&self) -> Result<Trigonometry> {
        Ok(Trigonometry {
            sine: self.table(SINE)?,
            arc_cosine: self.table(ARC_COSINE)?,
            inverse_root: self.table(INVERSE_ROOT)?,
            arc_tangent: self.table(ARC_TANGENT)?,
        })
    }

    /// Where the player starts in a level that has no placement for him.
    pub fn start(&self, level: LevelNumber) -> Result<(Vector, Angle)> {
        let heading = self.at(START_ANGLES + 8 * u32::from(level.0))?.u16()?;
        Ok((super::long_vector(&mut self.at(STARTS + 16 * u32::from(level.0))?)?, Angle::new(heading.into())))
    }

    /// Where the player stands in the hub on coming back from a level.
    pub fn door_spot(&self, from: LevelNumber) -> Result<Option<Vector>> {
        let spot = super::long_vector(&mut self.at(DOOR_SPOTS + 16 * u32::from(from.0))?)?;
        Ok((spot != Vector::ZERO).then_some(spot))
    }

    pub fn states(&self, character: SkeletonId) -> Result<StateTable> {
        let (rows, row_numbers) = state_tables(character);
        let row = |(state, number): (u8, i16)| {
            let tracks = self.table::<4>(rows + 8 * number as u32)?;
            Ok((StateId(state), tracks.map(|animation| u16::try_from(animation).ok().map(AnimationId))))
        };
        (0..)
            .zip(self.table::<STATES>(row_numbers)?)
            .filter(|(_, number)| (0..256).contains(number))
            .map(row)
            .collect()
    }

    pub(crate) fn song_set(&self, level: LevelNumber) -> Result<Option<SongSet>> {
        let set @ 1.. = self.at(SONG_SETS + 4 * u32::from(level.0))?.u32()? else { return Ok(None) };
        let [music, effects, songs, count] = self.table(set)?.map(|word| word as u16);
        let music = (count & 0xff != 0).then_some([music, songs].map(FileNumber));
        Ok(Some(SongSet { effects: FileNumber(effects), music }))
    }

    /// The program, tone and note of one of a level's sources.
    pub(crate) fn source_key(&self, level: LevelNumber, sound: u8) -> Result<Option<[u8; 3]>> {
        let table @ 1.. = self.at(SOURCE_TABLES + 4 * u32::from(level.0))?.u32()? else { return Ok(None) };
        Ok(Some(self.table(table.wrapping_add(6 * u32::from(sound)))?.map(|word| word as u8)))
    }

    /// The program, tone and note of each sound effect.
    pub fn effects(&self) -> Result<Vec<[u8; 3]>> {
        self.at(EFFECTS)?.records(EFFECT_COUNT, 3, Reader::array)
    }

    /// An executable that holds tables and no code.
    pub fn blank() -> Self {
        let size = offset(ARC_TANGENT + 0x1000).next_multiple_of(2048);
        let mut writer = Writer::little();
        writer
            .padded(MAGIC, 0x10)
            .u32(LOADED_AT)
            .u32(0)
            .u32(LOADED_AT)
            .u32((size - HEADER_BYTES) as u32)
            .pad_to(size);
        let mut blank = Self(writer.finish());
        let Trigonometry { sine, arc_cosine, inverse_root, arc_tangent } = Trigonometry::computed();
        for (address, table) in [
            (SINE, &sine[..]),
            (ARC_COSINE, &arc_cosine),
            (INVERSE_ROOT, &inverse_root),
            (ARC_TANGENT, &arc_tangent),
        ] {
            blank.set_words(address, table);
        }
        blank
    }

    fn set(&mut self, address: u32, bytes: &[u8]) {
        let start = offset(address);
        self.0.resize(self.0.len().max(start + bytes.len()), 0);
        self.0[start..start + bytes.len()].copy_from_slice(bytes);
    }

    fn set_words(&mut self, address: u32, words: &[i16]) {
        self.set(address, &words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    }

    pub(crate) fn set_file(&mut self, number: FileNumber, sector: u32, size: u32) {
        self.set(FILE_TABLE + 8 * u32::from(number.0), [sector, size].map(u32::to_le_bytes).as_flattened());
    }

    pub fn set_states(&mut self, character: SkeletonId, states: &StateTable) {
        let (rows, row_numbers) = state_tables(character);
        let row_of = |state| states.keys().position(|known| known.0 == state).map_or(-1, |row| row as i16);
        self.set_words(row_numbers, &(0..STATES as u8).map(row_of).collect::<Vec<_>>());
        self.set_words(
            rows,
            &states
                .values()
                .flatten()
                .map(|animation| animation.map_or(-1, |id| id.0 as i16))
                .collect::<Vec<_>>(),
        );
    }

    pub fn set_start(&mut self, level: LevelNumber, position: Vector, heading: Angle) {
        self.set(STARTS + 16 * u32::from(level.0), position.axes().map(i32::to_le_bytes).as_flattened());
        self.set_words(START_ANGLES + 8 * u32::from(level.0), &[heading.parts() as i16]);
    }

    pub fn set_door_spot(&mut self, from: LevelNumber, spot: Vector) {
        self.set(DOOR_SPOTS + 16 * u32::from(from.0), spot.axes().map(i32::to_le_bytes).as_flattened());
    }

    /// Gives every level these songs, after [`Self::set_effects`].
    pub fn set_music(&mut self, bank: FileNumber, songs: FileNumber, count: u8) {
        self.set(OWN_SONG_SET, &bank.0.to_le_bytes());
        self.set_words(OWN_SONG_SET + 4, &[songs.0 as i16, count.into()]);
    }

    /// Gives every level these sources, each a program, a tone and a note of the bank of effects.
    pub fn set_sources(&mut self, keys: &[[u8; 3]]) {
        self.set(SOURCE_TABLES, &OWN_SOURCE_TABLE.to_le_bytes().repeat(LevelNumber::COUNT.into()));
        self.set_words(
            OWN_SOURCE_TABLE,
            &Vec::from_iter(keys.as_flattened().iter().map(|&byte| i16::from(byte))),
        );
    }

    /// Gives every level one bank of effects.
    pub fn set_effects(&mut self, bank: FileNumber, effects: &BTreeMap<u8, [u8; 3]>) {
        self.set(SONG_SETS, &OWN_SONG_SET.to_le_bytes().repeat(LevelNumber::COUNT.into()));
        self.set(OWN_SONG_SET + 2, &bank.0.to_le_bytes());
        self.set(
            EFFECTS,
            &(0..EFFECT_COUNT as u8)
                .flat_map(|effect| effects.get(&effect).copied().unwrap_or([0xff; 3]))
                .collect::<Vec<_>>(),
        );
    }
}
