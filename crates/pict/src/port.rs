//! The surface that is drawn on, with its clip and its colours.

use greenroom_core::{Error, Result, Rgb};
use greenroom_gfx::{Point, Rect, Surface};

use crate::ink::{Colours, Mode, Pattern};
use crate::region::{Region, Run};

/// A command of two bytes can fill the whole picture again, so the pixels and runs of all are counted.
const MOST_WORK: u64 = if cfg!(fuzzing) { 1 << 22 } else { 1 << 28 };

pub struct Port {
    pub pixels: Surface<Rgb>,
    /// What `pixels` covers, in the commands' coordinates.
    pub frame: Rect,
    pub clip: Option<Region>,
    pub colours: Colours,
    work: u64,
}

impl Port {
    pub fn new(frame: Rect) -> Result<Self> {
        let pixels = Surface::new(frame.width().max(0) as usize, frame.height().max(0) as usize, Rgb::WHITE)?;
        Ok(Self { pixels, frame, clip: None, colours: Colours::PLAIN, work: 0 })
    }

    /// Coordinates wrap at 16 bits.
    pub fn move_origin(&mut self, by: Point) {
        let wrapped = |at: Point| Point::new((at.x as i16).into(), (at.y as i16).into());
        self.frame =
            Rect::sized(wrapped(self.frame.top_left() + by), self.frame.width(), self.frame.height());
    }

    pub fn count_work(&mut self, steps: u64) -> Result<()> {
        self.work += steps;
        if self.work > MOST_WORK {
            return Err(Error::too_large(format!("a PICT that draws more than {MOST_WORK} pixels")));
        }
        Ok(())
    }

    /// Gives each pixel of `shape` that can be seen the colour that `colour` makes of its place and its own.
    pub fn apply(&mut self, shape: &Region, colour: impl Fn(Point, Rgb) -> Rgb) -> Result<()> {
        let frame = self.frame;
        for run in shape.runs() {
            let run = Run { left: run.left.max(frame.left), right: run.right.min(frame.right), ..*run };
            self.count_work(8 + (run.right - run.left).max(0) as u64)?;
            if run.y < frame.top || run.y >= frame.bottom || run.left >= run.right {
                continue;
            }
            let row = self.pixels.row_mut((run.y - frame.top) as usize);
            let mut paint = |Run { y, left, right }: Run| {
                for (x, pixel) in (left..right).zip(&mut row[(left - frame.left) as usize..]) {
                    *pixel = colour(Point::new(x, y), *pixel);
                }
            };
            match &self.clip {
                Some(clip) => clip.clip(run).for_each(paint),
                None => paint(run),
            }
        }
        Ok(())
    }

    pub fn fill(&mut self, shape: &Region, pattern: &Pattern, mode: Mode) -> Result<()> {
        if mode == Mode::HIDDEN {
            return Ok(());
        }
        let colours = match pattern {
            Pattern::Bits(_) => self.colours,
            Pattern::Pixels(_) => Colours { fore: Rgb::BLACK, back: Rgb::WHITE, ..self.colours },
        };
        self.apply(shape, |at, under| colours.transfer(mode, pattern.at(at), under))
    }

    /// Stretches the part `source` of `pixels` over `target`.
    pub fn copy(
        &mut self,
        pixels: &Surface<Rgb>,
        [source, target]: [Rect; 2],
        mode: Mode,
        mask: Option<Region>,
    ) -> Result<()> {
        self.count_work(pixels.bounds().area())?;
        let (whole, colours) = (Region::rect(target.intersection(self.frame)), self.colours);
        let scaled = |along: i32, from: i32, to: i32| {
            ((2 * i64::from(along) + 1) * i64::from(from) / (2 * i64::from(to))) as i32
        };
        self.apply(&mask.map_or(whole.clone(), |mask| mask.within(&whole)), |at, under| {
            let along = at - target.top_left();
            let within = Point::new(
                scaled(along.x, source.width(), target.width()),
                scaled(along.y, source.height(), target.height()),
            );
            pixels.get(source.top_left() + within).map_or(under, |over| colours.transfer(mode, over, under))
        })
    }
}
