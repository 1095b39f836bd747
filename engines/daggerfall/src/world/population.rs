//! What stands at a dungeon's markers: monsters, as a character of level 1 meets them, and piles of treasure.

use super::Marker;
use crate::format::PictureId;
use crate::format::json::Place;
use crate::format::rdb::Flat;

/// Below 43 a creature, and from 128 a class of people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Monster(u8);

/// For each type of dungeon, the six weakest of the monsters that it draws from.
#[rustfmt::skip]
const ENCOUNTERS: [[u8; 6]; 19] = [
    [0, 15, 3, 0, 15, 3], [0, 3, 7, 12, 4, 7], [144, 136, 0, 4, 141, 133], [3, 0, 134, 15, 135, 6],
    [3, 1, 132, 140, 131, 15], [0, 3, 4, 6, 15, 6], [0, 3, 4, 5, 4, 6], [1, 3, 128, 131, 13, 133],
    [0, 0, 3, 6, 9, 133], [1, 128, 131, 130, 17, 128], [0, 144, 3, 13, 3, 13], [0, 3, 144, 7, 15, 6],
    [0, 3, 3, 6, 15, 2], [0, 4, 5, 7, 16, 12], [0, 3, 8, 135, 20, 9], [144, 143, 0, 3, 144, 8],
    [3, 1, 5, 5, 143, 35], [0, 3, 6, 15, 20, 138], [0, 0, 3, 0, 138, 3],
];
const UNDER_WATER: [u8; 6] = [11, 11, 15, 11, 11, 41];
const SLOTS: usize = 256;
const TREASURES: u16 = 216;
const PILES: [u8; 20] = [0, 20, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 37, 43, 44, 45, 46, 47];

impl Monster {
    fn flies(self) -> bool {
        matches!(self.0, 1 | 3 | 13 | 34 | 40)
    }

    fn swims(self) -> bool {
        matches!(self.0, 11 | 41 | 42)
    }

    /// From the front: at rest if it has such a picture, or else on the move.
    fn picture(self, is_female: bool) -> Option<PictureId> {
        let person = |male: u16| male - u16::from(is_female);
        let archive = match self.0 {
            0..=38 | 40..=42 => 255 + u16::from(self.0),
            129 => person(476),
            131 => person(478),
            136 | 139 => person(480),
            141 | 142 => person(482),
            134 | 135 | 137 | 138 => person(484),
            128 | 132 => person(486),
            140 | 143..=145 => person(488),
            130 | 133 => person(490),
            146 => 399,
            _ => return None,
        };
        let never_rests = self.flies() || self.swims() || matches!(self.0, 9 | 14 | 18 | 20 | 23);
        Some(PictureId::new(archive, if never_rests { 0 } else { 15 }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// On the floor below the marker.
    Floor,
    /// On the foot of the marker.
    Marker,
    Afloat,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Population {
    /// What each slot holds on dry land, then under water.
    slots: Vec<Monster>,
}

/// For a block on its own.
impl Default for Population {
    fn default() -> Self {
        Self::new(0, 0)
    }
}

impl Population {
    pub fn of(place: &Place) -> Self {
        Self::new(place.location.dungeon.as_ref().map_or(0, |layout| layout.id), place.location.dungeon_type)
    }

    fn new(dungeon_id: u16, dungeon_type: u8) -> Self {
        let mut random = super::texture_table::draws(dungeon_id);
        let dry = ENCOUNTERS.get(usize::from(dungeon_type)).unwrap_or(&ENCOUNTERS[0]);
        let slots = (0..2 * SLOTS).map(|slot| {
            let choices = match random() % 100 + 1 {
                ..=80 => 6,
                81..=95 => 3,
                _ => 4,
            };
            Monster((if slot < SLOTS { dry } else { &UNDER_WATER })[random() % choices])
        });
        Self { slots: slots.collect() }
    }

    /// `depth` is how far under water the marker lies, and `salt` stands in for the original's chance.
    pub fn at(&self, flat: &Flat, depth: Option<f32>, salt: usize) -> Option<(PictureId, Footing)> {
        let (monster, is_female) = match Marker::of(flat.picture)? {
            Marker::TREASURE => {
                return Some((PictureId::new(TREASURES, PILES[salt % PILES.len()]), Footing::Marker));
            }
            Marker::FIXED_MONSTER => (Monster(flat.magnitude), flat.trigger & 3 == 1),
            Marker::RANDOM_MONSTER => {
                let slot = if flat.trigger == 0 { 1 + salt % 6 } else { usize::from(flat.trigger) % SLOTS };
                let is_wet = depth.is_some_and(|depth| depth > 0.0);
                (self.slots[slot + if is_wet { SLOTS } else { 0 }], salt % 2 == 1)
            }
            _ => return None,
        };
        if monster.swims() && depth.is_none_or(|depth| depth < -20.0) {
            return None;
        }
        Some((monster.picture(is_female)?, if monster.flies() { Footing::Afloat } else { Footing::Floor }))
    }
}
