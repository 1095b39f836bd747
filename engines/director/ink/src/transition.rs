//! The 52 transitions. Each is a function of time alone, so any tick can be drawn without the others.

use greenroom_core::{Picture, TICKS_PER_SECOND};
use greenroom_director_format::{Transition, TransitionKind};
use greenroom_gfx::{Point, Rect, Surface};
use serde::{Deserialize, Serialize};

use crate::blit::columns;

/// The time that "as fast as possible" is given.
const LEAST_MILLISECONDS: u32 = 250;
const MOST_MILLISECONDS: u32 = 32_000;
/// The end of a transition, on the scale of turns.
const LAST_TURN: u32 = 1 << 12;
const STRIPS: u32 = 16;
const BLINDS: u32 = 12;
const CHECKER: u32 = 32;

#[derive(Clone, Copy, Debug)]
enum Way {
    Left,
    Right,
    Up,
    Down,
}

/// The order in which pixels of the new picture appear in their places.
#[derive(Clone, Copy, Debug)]
enum Order {
    Wipe(Way),
    /// From the centre, or towards it.
    Split {
        across: bool,
        down: bool,
        inwards: bool,
    },
    Zoom {
        inwards: bool,
    },
    Blinds(Way),
    Checkerboard,
    Strips {
        grow: Way,
        build: Way,
    },
    /// In blocks of this many chunks; 0 is the whole width or height.
    Dissolve(u32, u32),
    Pixels,
    Patterns,
}

#[derive(Clone, Copy, Debug)]
enum Style {
    InPlace(Order),
    /// One picture or both travel in a direction.
    Slide {
        direction: Point,
        old_moves: bool,
        new_moves: bool,
    },
}

impl Style {
    fn of(TransitionKind(number): TransitionKind) -> Option<Self> {
        use Way::{Down, Left, Right, Up};
        let slide = |old_moves, new_moves, first: u8, directions: &[(i32, i32)]| {
            let (x, y) = directions[usize::from(number - first)];
            Some(Self::Slide { direction: Point::new(x, y), old_moves, new_moves })
        };
        let inwards = number.is_multiple_of(2);
        Some(Self::InPlace(match number {
            1..=4 => Order::Wipe([Right, Left, Down, Up][usize::from(number - 1)]),
            5..=10 => Order::Split { across: !matches!(number, 7 | 8), down: number >= 7, inwards },
            11..=14 => return slide(true, true, 11, &[(-1, 0), (1, 0), (0, 1), (0, -1)]),
            15..=22 => {
                return slide(
                    true,
                    false,
                    15,
                    &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
                );
            }
            23 | 50..=52 => Order::Pixels,
            24 => Order::Dissolve(4, 3),
            25 => Order::Dissolve(1, 1),
            26 => Order::Patterns,
            27 => Order::Dissolve(0, 1),
            28 => Order::Dissolve(1, 0),
            29..=36 => {
                return slide(
                    false,
                    true,
                    29,
                    &[(0, 1), (-1, 1), (1, 1), (-1, 0), (1, 0), (0, -1), (-1, -1), (1, -1)],
                );
            }
            37 => Order::Blinds(Down),
            38 => Order::Checkerboard,
            39 | 40 => Order::Strips { grow: Up, build: if number == 39 { Left } else { Right } },
            41 | 42 => Order::Strips { grow: Right, build: if number == 41 { Down } else { Up } },
            43 | 44 => Order::Strips { grow: Left, build: if number == 43 { Down } else { Up } },
            45 | 46 => Order::Strips { grow: Down, build: if number == 45 { Left } else { Right } },
            47 | 48 => Order::Zoom { inwards },
            49 => Order::Blinds(Right),
            _ => return None,
        }))
    }
}

fn scatter(x: u32, y: u32) -> u32 {
    let mixed = (x ^ y << 16).wrapping_add(1).wrapping_mul(0x9E37_79B1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B);
    (mixed ^ mixed >> 13).wrapping_mul(0xC2B2_AE35) >> 20
}

impl Order {
    /// When a pixel appears, below [`LAST_TURN`].
    fn turn(self, [x, y]: [u32; 2], [width, height]: [u32; 2], chunk: u32) -> u32 {
        let share = |(at, length): (u32, u32)| (at - at % chunk) * LAST_TURN / length;
        let along = |way| match way {
            Way::Right => (x, width),
            Way::Left => (width - 1 - x, width),
            Way::Down => (y, height),
            Way::Up => (height - 1 - y, height),
        };
        let from_centre =
            |at: u32, length: u32| share(((2 * at + 1).abs_diff(length) / 2, length.div_ceil(2)));
        let facing = |turn, inwards| if inwards { LAST_TURN - 1 - turn } else { turn };
        match self {
            Self::Wipe(way) => share(along(way)),
            Self::Split { across, down, inwards } => {
                let turns =
                    [from_centre(x, width) * u32::from(across), from_centre(y, height) * u32::from(down)];
                facing(turns[0].max(turns[1]), inwards)
            }
            Self::Zoom { inwards } => {
                // It gathers speed as it opens.
                facing((from_centre(x, width).max(from_centre(y, height)) * LAST_TURN).isqrt(), inwards)
            }
            Self::Blinds(way) => {
                let (at, length) = along(way);
                let slat = length.div_ceil(BLINDS);
                share((at % slat, slat))
            }
            Self::Checkerboard => share(((y + x / CHECKER * CHECKER) % (2 * CHECKER), 2 * CHECKER)),
            Self::Strips { grow, build } => {
                let (at, length) = along(build);
                (share(along(grow)) + at * STRIPS / length * LAST_TURN / STRIPS) / 2
            }
            Self::Dissolve(across, down) => {
                scatter(x.checked_div(across * chunk).unwrap_or(0), y.checked_div(down * chunk).unwrap_or(0))
            }
            Self::Pixels => scatter(x, y),
            Self::Patterns => {
                // An ordered dither of 8 by 8.
                let level =
                    (0..3).fold(0, |level, bit| level << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1);
                level * LAST_TURN / 64
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playing {
    transition: Transition,
    area: Rect,
    elapsed: u32,
}

impl Playing {
    /// `None` if there is nothing to show.
    pub fn new(transition: Transition, area: Rect) -> Option<Self> {
        Style::of(transition.kind).filter(|_| !area.is_empty()).map(|_| Self { transition, area, elapsed: 0 })
    }

    fn ticks(&self) -> u32 {
        self.transition.milliseconds.clamp(LEAST_MILLISECONDS, MOST_MILLISECONDS) * TICKS_PER_SECOND / 1000
    }

    /// False once it is over.
    pub fn advance(&mut self) -> bool {
        self.elapsed = self.elapsed.saturating_add(1);
        self.elapsed < self.ticks()
    }

    /// How much of `length` has been covered.
    fn covered(&self, length: u32) -> u32 {
        length * self.elapsed.min(self.ticks()) / self.ticks()
    }

    fn chunk(&self) -> u32 {
        self.transition.chunk_size.max(1).into()
    }
}

/// What drawing a transition needs, worked out once.
#[derive(Debug)]
pub struct Sweep {
    old: Picture,
    area: Rect,
    turns: Surface<u16>,
}

/// Copies `area` of a picture, moved by `shift` and cut to `area` again.
fn copy_shifted(source: &Picture, area: Rect, shift: Point, target: &mut Picture) {
    let (to, width) = (area.offset(shift).intersection(area), source.width());
    let from = to.offset(Point::ZERO - shift);
    for (to_y, from_y) in (to.top..to.bottom).zip(from.top..from.bottom) {
        let row = &source.pixels()[from_y as usize * width..][columns(from)];
        target.pixels_mut()[to_y as usize * width..][columns(to)].copy_from_slice(row);
    }
}

// Inlined, they would be built for size in the browser, as their callers are.
impl Sweep {
    #[inline(never)]
    pub fn new(playing: &Playing, old: Picture) -> Self {
        let area = playing.area.intersection(Rect::new(0, 0, old.width() as i32, old.height() as i32));
        let size = [area.width() as u32, area.height() as u32];
        let turns = match Style::of(playing.transition.kind) {
            Some(Style::InPlace(order)) => Surface::from_fn(size[0] as usize, size[1] as usize, |x, y| {
                order.turn([x as u32, y as u32], size, playing.chunk()) as u16
            }),
            _ => Surface::default(),
        };
        Self { old, area, turns }
    }

    /// `target` holds `new` already.
    #[inline(never)]
    pub fn draw(&self, playing: &Playing, new: &Picture, target: &mut Picture) {
        let (area, width) = (self.area, new.width());
        if let Some(Style::Slide { direction, old_moves, new_moves }) = Style::of(playing.transition.kind) {
            let travelled =
                |length: i32| (playing.covered(length as u32) / playing.chunk() * playing.chunk()) as i32;
            let shift =
                Point::new(direction.x * travelled(area.width()), direction.y * travelled(area.height()));
            copy_shifted(&self.old, area, if old_moves { shift } else { Point::ZERO }, target);
            if new_moves {
                copy_shifted(
                    new,
                    area,
                    shift - Point::new(direction.x * area.width(), direction.y * area.height()),
                    target,
                );
            }
        }
        let now = playing.covered(LAST_TURN) as u16;
        for y in 0..self.turns.height() {
            let start = (area.top as usize + y) * width;
            let pixels = target.pixels_mut()[start..][columns(area)]
                .iter_mut()
                .zip(&self.old.pixels()[start..][columns(area)]);
            for ((pixel, &old), &turn) in pixels.zip(self.turns.row(y)) {
                // A mask, since a dissolve defeats branch prediction.
                let waits = 0u32.wrapping_sub(u32::from(turn >= now));
                *pixel =
                    (u32::from_ne_bytes(old) & waits | u32::from_ne_bytes(*pixel) & !waits).to_ne_bytes();
            }
        }
    }
}
