//! How much of each pixel a shape's parts cover. `zeno` rasterises; we keep runs of equal coverage.

use greenroom_core::contained;
use greenroom_gfx::{Point, Rect};
use zeno::{Command, Mask, Scratch, Stroke, Style};

use crate::format::shape::{Cap, Join, Part, Shape, Step};
use crate::units::Affine;

/// The rasteriser counts in fixed point, so what lies further out is brought in to here.
const FARTHEST: f64 = 30_000.0;
const WIDEST_LINE: f64 = 2000.0;

#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub x: i16,
    pub length: u16,
    pub level: u8,
}

/// Of one part.
#[derive(Debug, Default)]
pub struct Coverage {
    pub area: Rect,
    runs: Vec<Run>,
    /// Where each row's runs end.
    row_ends: Vec<u32>,
}

impl Coverage {
    pub fn row(&self, y: i32) -> &[Run] {
        let index = (y - self.area.top) as usize;
        let start = index.checked_sub(1).map_or(0, |before| self.row_ends[before]);
        &self.runs[start as usize..self.row_ends[index] as usize]
    }

    pub fn byte_size(&self) -> usize {
        size_of::<Self>() + size_of_val(self.runs.as_slice()) + size_of_val(self.row_ends.as_slice())
    }
}

/// How many of the first bytes are the same, eight at a time.
fn run_length(levels: &[u8]) -> usize {
    let word = [levels[0]; 8];
    let whole = 8 * levels.as_chunks::<8>().0.iter().take_while(|next| **next == word).count();
    whole + levels[whole..].iter().take_while(|&&level| level == word[0]).count()
}

pub fn pixel_bounds(points: impl IntoIterator<Item = [f64; 2]>, reach: f64) -> Rect {
    let (mut near, mut far) = ([f64::MAX; 2], [f64::MIN; 2]);
    for point in points {
        (near, far) =
            ([0, 1].map(|axis| near[axis].min(point[axis])), [0, 1].map(|axis| far[axis].max(point[axis])));
    }
    let side = |along: f64| along.clamp(-FARTHEST, FARTHEST) as i32;
    Rect::new(
        side((near[0] - reach).floor()),
        side((near[1] - reach).floor()),
        side((far[0] + reach).ceil()),
        side((far[1] + reach).ceil()),
    )
}

/// In pixels. No line is thinner than one.
fn line_width(part: &Part, to_pixels: &Affine) -> f64 {
    let [across, down] = to_pixels.scales();
    part.pen.map_or(0.0, |pen| {
        let width = f64::from(pen.width) * if pen.is_fixed { 0.05 } else { across.midpoint(down) };
        if width.is_nan() { 1.0 } else { width.clamp(1.0, WIDEST_LINE) }
    })
}

/// How far a line may lie from its path.
fn reach(part: &Part, width: f64) -> f64 {
    part.pen.map_or(0.0, |pen| {
        1.0 + width
            * if let Join::Miter(limit) = pen.join { f64::from(limit.clamp(2, 8)) / 2.0 } else { 0.75 }
    })
}

/// What a shape may touch, whatever its file says of its bounds.
pub fn extent(shape: &Shape, to_pixels: &Affine) -> Rect {
    let part_extent = |part: &Part| {
        let corners =
            part.path.iter().map(|step| step.bounds()).reduce(crate::units::Bounds::union)?.corners();
        Some(pixel_bounds(
            corners.map(|corner| to_pixels.apply(corner.map(f64::from))),
            reach(part, line_width(part, to_pixels)),
        ))
    };
    shape.parts.iter().filter_map(part_extent).fold(Rect::default(), Rect::union)
}

#[derive(Default)]
pub struct Rasteriser {
    scratch: Scratch,
    levels: Vec<u8>,
    /// How much of each pixel the abutting fills in front have covered.
    taken: Vec<u8>,
    /// Pixels and steps that have been worked on.
    pub work: u64,
}

impl Rasteriser {
    /// Leaves the part's coverage in `levels`, and gives the area that they are of.
    fn rasterise(&mut self, part: &Part, is_wound: bool, to_pixels: &Affine, clip: Rect) -> Rect {
        let place = |spot: [i32; 2]| {
            to_pixels
                .apply(spot.map(f64::from))
                .map(|it| if it.is_nan() { 0.0 } else { it.clamp(-FARTHEST, FARTHEST) })
        };
        let mut width = line_width(part, to_pixels);
        let points = part.path.iter().flat_map(|step| {
            if let Step::Curve(control, end) = *step { [control, end] } else { [step.end(); 2] }
        });
        let whole = pixel_bounds(points.map(place), reach(part, width));
        let area = whole.intersection(clip);
        if area.is_empty() {
            return Rect::default();
        }
        // A thin line that runs only across and down keeps to whole pixels, so that a box's border is sharp.
        let is_upright = |pair: &[Step]| match pair[1] {
            Step::Line(end) => {
                (0..2).any(|axis| (place(pair[0].end())[axis] - place(end)[axis]).abs() < 0.01)
            }
            step => matches!(step, Step::Move(_)),
        };
        let snaps = part.pen.is_some() && width < 1.5 && part.path.windows(2).all(is_upright);
        width = if snaps { 1.0 } else { width };
        let point = |spot| {
            let [x, y] = place(spot).map(|along| if snaps { along.floor() + 0.5 } else { along });
            zeno::Point::new((x - f64::from(area.left)) as f32, (y - f64::from(area.top)) as f32)
        };
        let (mut commands, mut first) = (Vec::with_capacity(part.path.len() + 1), [0, 0]);
        for (index, step) in part.path.iter().enumerate() {
            commands.push(match *step {
                Step::Move(end) => {
                    first = end;
                    Command::MoveTo(point(end))
                }
                Step::Curve(control, end) if control != end => Command::QuadTo(point(control), point(end)),
                step => Command::LineTo(point(step.end())),
            });
            let is_last = matches!(part.path.get(index + 1), None | Some(Step::Move(_)));
            if is_last
                && step.end() == first
                && part.pen.is_some_and(|pen| pen.join != Join::Round || pen.cap != Cap::Round)
            {
                commands.push(Command::Close);
            }
        }
        let style: Style<'_> = match part.pen {
            None => if is_wound { zeno::Fill::NonZero } else { zeno::Fill::EvenOdd }.into(),
            Some(pen) => {
                let mut stroke = Stroke::new(width as f32);
                stroke.cap(match pen.cap {
                    _ if snaps => zeno::Cap::Square,
                    Cap::Round => zeno::Cap::Round,
                    Cap::Butt => zeno::Cap::Butt,
                    Cap::Square => zeno::Cap::Square,
                });
                match pen.join {
                    _ if snaps => stroke.join(zeno::Join::Miter),
                    Join::Round => stroke.join(zeno::Join::Round),
                    Join::Bevel => stroke.join(zeno::Join::Bevel),
                    Join::Miter(limit) => {
                        stroke.join(zeno::Join::Miter).miter_limit(limit.clamp(1, 8).into())
                    }
                };
                stroke.into()
            }
        };
        self.work +=
            area.area() / 4 + commands.len() as u64 * (50 + (whole.width() + whole.height()) as u64 / 8);
        self.levels.clear();
        self.levels.resize(area.area() as usize, 0);
        let drawn = contained("Flash shape", || {
            let mut mask = Mask::with_scratch(commands.as_slice(), &mut self.scratch);
            Ok(mask
                .style(style)
                .size(area.width() as u32, area.height() as u32)
                .render_into(&mut self.levels, None))
        });
        if drawn.is_ok() { area } else { Rect::default() }
    }

    /// One coverage for each part, unless `budget` is spent first.
    ///
    /// Where fills abut, each covers part of a pixel, and painting one over the other would let the background
    /// show between them. So a fill's level is raised by as much as those in front will hide of it.
    pub fn cover(
        &mut self,
        shape: &Shape,
        to_pixels: &Affine,
        clip: Rect,
        is_smooth: bool,
        budget: u64,
    ) -> Option<Vec<Coverage>> {
        let mut all = Vec::with_capacity(shape.parts.len());
        for group in shape.parts.chunk_by(|_, next| next.abuts).rev() {
            let shares_edges = is_smooth && group.len() > 1;
            self.taken.clear();
            self.taken.resize(if shares_edges { clip.area() as usize } else { 0 }, 0);
            self.work += self.taken.len() as u64 / 16;
            for part in group.iter().rev() {
                if self.work > budget {
                    return None;
                }
                let area = self.rasterise(part, shape.is_wound, to_pixels, clip);
                let mut coverage = Coverage { area, ..Coverage::default() };
                for (y, row) in (area.top..area.bottom).zip(self.levels.chunks(area.width().max(1) as usize))
                {
                    let mut at = 0;
                    while at < row.len() {
                        let (mut level, x) = (row[at], area.left + at as i32);
                        let mut length = run_length(&row[at..]);
                        if shares_edges && (1..255).contains(&level) {
                            let Point { x: across, y: down } = Point::new(x, y) - clip.top_left();
                            let taken = &mut self.taken[(down * clip.width() + across) as usize..][..length];
                            length = run_length(taken);
                            let (before, left) = (taken[0], u32::from(255 - taken[0]));
                            taken[..length].fill(before.saturating_add(level));
                            level = ((u32::from(level) + u32::from(before > 0)) * 255 / left.max(1)).min(255)
                                as u8;
                        } else if !is_smooth {
                            level = if level >= 127 { 255 } else { 0 };
                        }
                        coverage.runs.extend((level > 0).then_some(Run {
                            x: x as i16,
                            length: length as u16,
                            level,
                        }));
                        at += length;
                    }
                    coverage.row_ends.push(coverage.runs.len() as u32);
                }
                self.work += 20 * coverage.runs.len() as u64;
                all.push(coverage);
            }
        }
        all.reverse();
        Some(all)
    }
}
