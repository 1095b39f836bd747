//! Every surface of the house, painted by formula into video memory.

use greenroom_core::{Random, Rgb};
use greenroom_gfx::Point;
use greenroom_nspace::format::Texture;
use greenroom_nspace::format::playstation::{VideoMemory, word};

const SIDE: i32 = 64;
/// Pages of 16-bit texels, in the lower half of video memory.
const DIRECT_PAGE: u16 = 0x110;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Boards,
    Tiles,
    Carpet,
    Stars,
    Stripes,
    Clouds,
    Panelling,
    Plaster,
    Window,
    Rug,
    Door,
    Wood,
    LetterA,
    LetterB,
    Books,
    Painting,
}

use Surface::*;

const ALL: [Surface; 16] = [
    Boards, Tiles, Carpet, Stars, Stripes, Clouds, Panelling, Plaster, Window, Rug, Door, Wood, LetterA,
    LetterB, Books, Painting,
];
const LETTERS: [[u8; 7]; 2] =
    [[0x0e, 0x11, 0x11, 0x1f, 0x11, 0x11, 0x11], [0x1e, 0x11, 0x11, 0x1e, 0x11, 0x11, 0x1e]];

pub fn dimmed(colour: Rgb, percent: i32) -> Rgb {
    <[u8; 3]>::from(colour).map(|level| (i32::from(level) * percent / 100).clamp(0, 255) as u8).into()
}

fn noise(x: i32, y: i32, range: u32) -> i32 {
    Random::new((x * 977 + y) as u64).below(range) as i32
}

impl Surface {
    /// `part` runs from 0 to 2 across and down: left, top, right, bottom.
    pub fn part(self, [left, top, right, bottom]: [u8; 4]) -> Texture {
        let (page, row) = (self as u16 / 4, self as u8 % 4 * 64);
        let at = |half: u8| (half * 32).min(63);
        let texels =
            [[left, top], [right, top], [left, bottom], [right, bottom]].map(|[u, v]| [at(u), row + at(v)]);
        Texture { texels, palette: 0, page: DIRECT_PAGE | page }
    }

    pub fn whole(self) -> Texture {
        self.part([0, 0, 2, 2])
    }

    fn colour(self, x: i32, y: i32) -> Rgb {
        let shade = |hex, percent| dimmed(Rgb::hex(hex), percent);
        let edge = x.min(y).min(SIDE - 1 - x).min(SIDE - 1 - y);
        let within = |cx: i32, cy: i32, radius: i32| (x - cx).pow(2) + (y - cy).pow(2) < radius * radius;
        let star = |cx: i32, cy: i32| ((x - cx).abs() + 1) * ((y - cy).abs() + 1) < 9;
        let cloud = within(20, 22, 7) || within(29, 19, 9) || within(39, 23, 6);
        let grain = 92 + noise(x / 14, y, 12);
        match self {
            Boards if y % 16 == 0 || (x + y / 16 * 23) % 64 == 0 => shade(0x7a4a26, 100),
            Boards => shade(0xd09a58, grain + noise(y / 16, 0, 14) - 7),
            Tiles if x % 32 == 0 || y % 32 == 0 => shade(0xa09888, 100),
            Tiles => shade(if (x / 32 + y / 32) % 2 == 0 { 0xf2e6cc } else { 0xc85a48 }, 96 + noise(x, y, 6)),
            Carpet => shade(
                if ((x - 32).abs() + (y - 32).abs()) % 32 < 3 { 0x78c0b0 } else { 0x4a9c94 },
                90 + noise(x, y, 18),
            ),
            Stars => shade(if star(16, 16) || star(48, 48) { 0xffe9a0 } else { 0x7c94d0 }, 100),
            Stripes => shade(
                if x % 32 < 16 {
                    0xf4e0b0
                } else if x % 32 == 24 {
                    0x88a868
                } else {
                    0xd8d094
                },
                100,
            ),
            Clouds => shade(if cloud && y < 27 { 0xffffff } else { 0xf4b0a0 }, 100),
            Panelling => shade(
                0xf4eee0,
                [if x % 16 == 0 { 78 } else { 100 }, 108, 72, 88][[(0, 1), (6, 2), (8, 0), (54, 3)]
                    .iter()
                    .rfind(|(top, _)| y >= *top)
                    .map_or(0, |band| band.1)],
            ),
            Plaster => shade(0xf0e8d8, 97 + noise(x / 2, y / 2, 5)),
            Window if edge < 4 || (30..34).contains(&x) || (30..33).contains(&y) => {
                shade(0xffffff, if edge < 1 { 70 } else { 96 })
            }
            Window if within(14, 76, 30) || within(52, 80, 30) => shade(0x70c058, 90 + noise(x, y, 14)),
            Window => shade(
                if within(48, 15, 7) {
                    0xfff4a0
                } else if cloud && y < 26 {
                    0xffffff
                } else {
                    0x88ccff
                },
                100 + y / 5,
            ),
            Rug => shade(
                [0xe85848, 0xf8d060, 0xf8f0e0, 0x58a0d8]
                    [(((x - 32).pow(2) + (y - 32).pow(2)).isqrt() / 5 % 4) as usize],
                92 + noise(x, y, 12),
            ),
            Door if within(56, 38, 3) => shade(0xffd050, 100),
            Door => shade(
                0x58a878,
                if (edge == 9 || y == 30 || y == 35) && edge >= 9 {
                    68
                } else if edge > 9 && !(30..35).contains(&y) {
                    112
                } else {
                    grain + 4
                },
            ),
            Wood => shade(0xb87840, if edge < 2 { 74 } else { grain }),
            LetterA | LetterB => {
                let (rows, ink) =
                    if self == LetterA { (LETTERS[0], 0xe04030) } else { (LETTERS[1], 0x3068d8) };
                let is_letter = (17..47).contains(&x)
                    && (11..53).contains(&y)
                    && rows[(y as usize - 11) / 6] >> (4 - (x - 17) / 6) & 1 == 1;
                shade(if is_letter || edge < 6 { ink } else { 0xfcf0d0 }, if edge < 1 { 70 } else { 100 })
            }
            Books if edge < 3 || (30..34).contains(&y) => shade(0xb87840, grain),
            Books if y % 31 < 5 + noise(x / 5, y / 32, 8) || x % 5 == 0 => shade(0x402410, 100),
            Books => shade(
                [0xd84838, 0x4880d0, 0xe8c040, 0x58a860, 0xe8e0d0][noise(x / 5, 9 + y / 32, 5) as usize],
                if y % 31 == 22 { 130 } else { 95 },
            ),
            Painting if edge < 5 => shade(0xc89830, 80 + 8 * edge),
            Painting if y > 43 + (x / 4) % 2 => shade(0x3878c0, 100),
            Painting if (38..44).contains(&y) && (x - 32).abs() < 54 - y => shade(0xc04030, 100),
            Painting => {
                shade(if y < 37 && x > 24 && x - 24 < (y - 11) * 3 / 4 { 0xffffff } else { 0xa8dcf0 }, 100)
            }
        }
    }
}

pub fn video_memory() -> VideoMemory {
    let mut memory = VideoMemory::default();
    for surface in ALL {
        let corner = Point::new(surface as i32 / 4 * SIDE, 256 + surface as i32 % 4 * SIDE);
        for (x, y) in (0..SIDE * SIDE).map(|texel| (texel % SIDE, texel / SIDE)) {
            memory.0.set(corner + Point::new(x, y), word(surface.colour(x, y)));
        }
    }
    memory
}
