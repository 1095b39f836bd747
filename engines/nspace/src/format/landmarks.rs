//! The records of `DBnnLP.BIN` that are no objects.

use greenroom_core::{Reader, Result, Writer};

use super::RoomId;
use super::fixed::Vector;

const POST: u32 = 2;
const SOURCE: u32 = 3;
const ROOM: u32 = 6;
const SPOT: u32 = 7;

/// Where a fixed camera stands, or a walker turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Post {
    pub position: Vector,
    /// Posts count from 1, and 0 is none.
    pub neighbours: [u8; 4],
}

/// A sound that goes on at one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// In the level's own table.
    pub sound: u8,
    pub position: Vector,
    /// It is at its loudest within the one, and silent past the other. Both are squared distances over 16384.
    pub near: i32,
    pub far: i32,
    /// Out of 127.
    pub volume: u8,
}

/// What entering a room does. 0 changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RoomSettings {
    pub room: RoomId,
    pub cut_scene: u8,
    pub camera: u8,
    pub post: u8,
    /// 1 to 4 is a song, and a higher number a line of speech.
    pub song: u8,
}

/// Where a collectible may appear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub position: Vector,
    /// A running percentage. 100 ends a group of spots.
    pub threshold: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Landmarks {
    pub posts: Vec<Post>,
    pub sources: Vec<Source>,
    pub rooms: Vec<RoomSettings>,
    pub spots: Vec<Spot>,
    /// Of kinds that the game passes over.
    pub others: usize,
}

fn vector(reader: &mut Reader<'_>) -> Result<Vector> {
    Ok(Vector::new(reader.i32()?, reader.i32()?, reader.i32()?))
}

impl Landmarks {
    /// Posts, sources, rooms, spots and others.
    pub fn counts(&self) -> [usize; 5] {
        [self.posts.len(), self.sources.len(), self.rooms.len(), self.spots.len(), self.others]
    }

    pub(crate) fn post(&self, number: u8) -> Option<&Post> {
        self.posts.get(usize::from(number).checked_sub(1)?)
    }

    /// `record` stands after its kind.
    pub(super) fn read(&mut self, kind: u32, mut record: Reader<'_>) -> Result<()> {
        match kind {
            POST => self
                .posts
                .push(Post { position: vector(&mut record.at(8)?)?, neighbours: record.at(0x14)?.array()? }),
            SOURCE => self.sources.push(Source {
                sound: record.at(6)?.u8()?,
                position: vector(&mut record.at(8)?)?,
                near: record.at(0x18)?.i32()?,
                far: record.at(0x1c)?.i32()?,
                volume: record.at(0x20)?.u8()?,
            }),
            ROOM => {
                let [room, cut_scene, camera, post, .., song] = record.array::<8>()?;
                self.rooms.push(RoomSettings { room: RoomId(room.into()), cut_scene, camera, post, song });
            }
            SPOT => {
                self.spots.push(Spot { position: vector(&mut record)?, threshold: record.at(0x11)?.u8()? })
            }
            _ => self.others += 1,
        }
        Ok(())
    }

    /// Each without its padding.
    pub(super) fn records(&self) -> Vec<Vec<u8>> {
        let record = |kind: u32, words: &[&[i32]]| {
            let mut writer = Writer::little();
            words.concat().into_iter().fold(writer.u32(kind), Writer::i32);
            writer.finish()
        };
        let word = i32::from_le_bytes;
        let posts =
            self.posts.iter().map(|it| record(POST, &[&[0], &it.position.axes(), &[word(it.neighbours)]]));
        let sources = self.sources.iter().map(|it| {
            record(
                SOURCE,
                &[&[word([0, 0, it.sound, 0])], &it.position.axes(), &[0, it.near, it.far, it.volume.into()]],
            )
        });
        let rooms = self.rooms.iter().map(|it| {
            record(
                ROOM,
                &[&[word([it.room.0 as u8, it.cut_scene, it.camera, it.post]), word([0, 0, 0, it.song])]],
            )
        });
        let spots = self.spots.iter().scan(0u8, |group, it| {
            let own = std::mem::replace(group, group.wrapping_add((it.threshold >= 100).into()));
            Some(record(SPOT, &[&it.position.axes(), &[word([own, it.threshold, 0, 0])]]))
        });
        posts.chain(sources).chain(rooms).chain(spots).collect()
    }
}
