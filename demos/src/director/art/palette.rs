//! Eight ramps from dark to light, between Director's white at 0 and black at 255.

use greenroom_gfx::{Palette, Rgb};

pub type Colour = [f32; 3];

pub const BLACK: Colour = [0.0; 3];
const STEPS: usize = 31;

/// Five colours at even steps.
#[derive(Clone, Copy)]
pub struct Ramp([u32; 5]);

pub const NIGHT: Ramp = Ramp([0x03040c, 0x0a1230, 0x18285a, 0x32508e, 0x7c9cd0]);
pub const SLATE: Ramp = Ramp([0x070b12, 0x16222f, 0x2a3f50, 0x4f6c7c, 0xa4bcc2]);
pub const LEAF: Ramp = Ramp([0x030c0b, 0x0a2a22, 0x1a5238, 0x448a52, 0xb0dc90]);
pub const BRASS: Ramp = Ramp([0x120a05, 0x45290f, 0x8c6020, 0xd6a840, 0xfff2bc]);
pub const MOON: Ramp = Ramp([0x142c44, 0x35688c, 0x6aaccc, 0xb0e2f0, 0xf4fcff]);
pub const PETAL: Ramp = Ramp([0x160c2a, 0x42286c, 0x8a58ac, 0xd8a4dc, 0xfff0fa]);
pub const EMBER: Ramp = Ramp([0x180808, 0x52201a, 0x9c482a, 0xec8c44, 0xffe49c]);
pub const MORTAR: Ramp = Ramp([0x0a090c, 0x242028, 0x484040, 0x80705c, 0xdcd0b0]);

const RAMPS: [Ramp; 8] = [NIGHT, SLATE, LEAF, BRASS, MOON, PETAL, EMBER, MORTAR];

pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share.clamp(0.0, 1.0))
}

impl Ramp {
    /// `light` runs from 0 to 1.
    pub fn at(self, light: f32) -> Colour {
        let place = light.clamp(0.0, 0.9999) * 4.0;
        let stop = |index: usize| [16, 8, 0].map(|shift| f32::from((self.0[index] >> shift) as u8));
        mix(stop(place as usize), stop(place as usize + 1), place.fract())
    }
}

/// Entries 1 to 254.
fn colours() -> impl Iterator<Item = Colour> {
    let ramps = RAMPS.into_iter().flat_map(|ramp| (0..STEPS).map(move |step| ramp.at(step as f32 / 30.0)));
    ramps.chain((1..=6).map(|step| mix(BLACK, MOON.at(0.1), step as f32 / 7.0)))
}

pub fn palette() -> Palette {
    let mut palette = Palette::default();
    palette.0[0] = Rgb::WHITE;
    for (entry, colour) in palette.0[1..].iter_mut().zip(colours()) {
        *entry = rgb(colour);
    }
    palette
}

pub fn rgb([red, green, blue]: Colour) -> Rgb {
    Rgb::new(red as u8, green as u8, blue as u8)
}

/// Finds the nearest entry other than white, which mattes need for themselves, and remembers it.
pub struct Matcher {
    entries: Vec<[i32; 3]>,
    /// By six bits a channel; 0 until it is asked for.
    found: Vec<u8>,
}

impl Matcher {
    pub fn new() -> Self {
        let entries = colours().chain([BLACK]).map(|colour| colour.map(|channel| channel as i32)).collect();
        Self { entries, found: vec![0; 1 << 18] }
    }

    pub fn nearest(&mut self, colour: Colour) -> u8 {
        let [red, green, blue] = colour.map(|channel| i32::from(channel as u8 >> 2));
        let found = &mut self.found[(red << 12 | green << 6 | blue) as usize];
        if *found == 0 {
            let distance = |entry: &[i32; 3]| {
                let [r, g, b] = [entry[0] - red * 4 - 1, entry[1] - green * 4 - 1, entry[2] - blue * 4 - 1];
                3 * r * r + 4 * g * g + 2 * b * b
            };
            let nearest = self.entries.iter().zip(1..=255).min_by_key(|(entry, _)| distance(entry));
            *found = nearest.map_or(255, |(_, index)| index);
        }
        *found
    }
}
