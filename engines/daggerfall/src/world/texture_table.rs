//! Which archives stand in for the placeholders that meshes name.

use crate::format::PictureId;
use crate::format::climate::Climate;
use crate::format::json::Place;

const PLACEHOLDERS: [u16; 5] = [119, 120, 122, 123, 124];
const DOORS: u16 = 74;
const SEWERS: u16 = 168;

/// The game's random numbers, from 0 to 32767.
pub(super) fn draws(seed: u16) -> impl FnMut() -> usize {
    let mut state = u32::from(seed);
    move || {
        state = state.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (state >> 16 & 0x7fff) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureTable {
    pub archives: [u16; 5],
    /// Where the climate's own archives begin; `None` leaves them as meshes name them.
    climate_base: Option<u16>,
}

/// Changes nothing: for a block on its own.
impl Default for TextureTable {
    fn default() -> Self {
        Self { archives: PLACEHOLDERS, climate_base: None }
    }
}

impl TextureTable {
    pub fn of(place: &Place) -> Self {
        Self::new(place.location.dungeon.as_ref().map_or(0, |layout| layout.id), place.climate)
    }

    pub fn new(dungeon_id: u16, Climate(climate): Climate) -> Self {
        let base = if matches!(climate, 223 | 227..=229) { 119 } else { 19 };
        let mut random = draws(dungeon_id);
        let archives = [(); 5].map(|()| base + [0, 1, 4, 3, 4][random() % 5]);
        let climate_base = match climate {
            224 | 225 | 229 => 0,
            226 => 100,
            223 | 227 | 228 => 400,
            _ => 300,
        };
        Self { archives, climate_base: Some(climate_base) }
    }

    pub fn apply(&self, picture: PictureId) -> PictureId {
        let slot = PLACEHOLDERS.iter().position(|&archive| archive == picture.archive);
        let archive = match (slot, picture.archive, self.climate_base) {
            (Some(slot), ..) => self.archives[slot],
            (_, DOORS | SEWERS, Some(base)) => base + picture.archive % 100,
            _ => picture.archive,
        };
        PictureId { archive, ..picture }
    }
}
