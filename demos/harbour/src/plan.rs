//! Where the cameras stand, in metres and degrees. The tracer and the room writer both follow it.

#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub at: [f32; 3],
    pub heading: f32,
    pub pitch: f32,
}

pub struct Spot {
    pub name: &'static str,
    pub ground: [f32; 2],
}

pub struct Way {
    pub name: &'static str,
    /// Indices of spots.
    pub ends: [usize; 2],
    /// The first and last heading, going and then coming back.
    pub headings: [[f32; 2]; 2],
    pub pitch: f32,
    pub frames: usize,
}

pub const NODES: [Spot; 4] = [
    Spot { name: "quay", ground: [2.7, -0.5] },
    Spot { name: "porch", ground: [-3.8, -2.2] },
    Spot { name: "pier", ground: [2.7, 9.0] },
    Spot { name: "deck", ground: [8.3, 9.0] },
];
pub const WALKS: [Way; 3] = [
    Way { name: "to tavern", ends: [0, 1], headings: [[205.0, 238.0], [25.0, 70.0]], pitch: 0.0, frames: 13 },
    Way { name: "to ship", ends: [0, 2], headings: [[85.0, 25.0], [265.0, 230.0]], pitch: 0.0, frames: 15 },
    Way { name: "aboard", ends: [2, 3], headings: [[0.0, -75.0], [180.0, 235.0]], pitch: 0.0, frames: 11 },
];
pub const SCENES: [Spot; 2] =
    [Spot { name: "doorway", ground: [0.0, 0.0] }, Spot { name: "table", ground: [2.3, 0.0] }];
pub const AISLE: Way =
    Way { name: "aisle", ends: [0, 1], headings: [[0.0; 2], [180.0; 2]], pitch: -10.0, frames: 7 };
/// A scene's turning film goes round to the left, and every third frame is a view.
pub const TURN_FRAMES: usize = 12;
pub const FRAMES_A_VIEW: usize = 3;

/// A sphere's tiles across and down, each of 256 pixels a side.
pub const TILES: [usize; 2] = [8, 4];
/// In a sprite, the index that is not drawn; among depth levels, the sky.
pub const CLEAR: u8 = 255;
/// How far a flat reaches past each edge of the screen, so that it can shake.
pub const FLAT_MARGIN: i32 = 20;
pub const FACINGS: usize = 8;
pub const STRIDES: usize = 4;
pub const CHEST_FRAMES: usize = 10;

impl Spot {
    pub fn eye(&self, heading: f32, pitch: f32) -> Eye {
        Eye { at: [self.ground[0], self.ground[1], 1.6], heading, pitch }
    }

    pub fn turning(&self, frame: usize) -> Eye {
        self.eye(360.0 * frame as f32 / TURN_FRAMES as f32, AISLE.pitch)
    }
}

impl Way {
    /// `side` is 0 going and 1 coming back.
    pub fn eye(&self, spots: &[Spot], side: usize, frame: usize) -> Eye {
        let (part, [first, last]) = (frame as f32 / (self.frames - 1) as f32, self.headings[side]);
        let [from, to] = [side, 1 - side].map(|end| spots[self.ends[end]].ground);
        let ground = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part);
        Spot { name: "", ground }.eye(first + (last - first) * part * part * (3.0 - 2.0 * part), self.pitch)
    }
}

/// The distance of each depth level: half a metre, and then 2% more each time.
pub fn distances() -> [f32; 256] {
    let mut distance = 0.5 / 1.02;
    [(); 256].map(|()| {
        distance *= 1.02;
        distance
    })
}
