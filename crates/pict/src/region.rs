//! Shapes as runs of pixels. Points lie between pixels, and a pen hangs below and to the right of its point.

use greenroom_core::{Reader, Result};
use greenroom_gfx::{Point, Rect};

use crate::records;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

/// Runs that do not overlap, from the top and from the left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region(Vec<Run>);

impl FromIterator<Run> for Region {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        Self(runs.into_iter().filter(|run| run.left < run.right).collect())
    }
}

/// Far more than a real shape has.
const MOST_RUNS: usize = 1 << 20;

/// The runs between the first edge and the second, the third and the fourth, and so on.
fn between(y: i32, edges: &[i32]) -> impl Iterator<Item = Run> {
    edges.as_chunks().0.iter().map(move |&[left, right]| Run { y, left, right })
}

impl Region {
    pub fn runs(&self) -> &[Run] {
        &self.0
    }

    pub fn row(&self, y: i32) -> &[Run] {
        let rest = &self.0[self.0.partition_point(|run| run.y < y)..];
        &rest[..rest.partition_point(|run| run.y == y)]
    }

    pub fn rect(rect: Rect) -> Self {
        Self::rounded(rect, Point::ZERO)
    }

    /// Its corners are quarters of an oval of the size `oval`. A pixel is inside if its centre is.
    pub fn rounded(rect: Rect, oval: Point) -> Self {
        let (across, down) =
            (i64::from(oval.x.min(rect.width()).max(0)), i64::from(oval.y.min(rect.height())));
        let run = |y: i32| {
            let from_centre = down - 2 * i64::from((y - rect.top).min(rect.bottom - 1 - y)) - 1;
            let chord = match from_centre {
                ..=0 => across,
                _ => (i128::from(across * across) * i128::from(down * down - from_centre * from_centre)
                    / i128::from(down * down))
                .isqrt() as i64,
            };
            let inset = ((across - chord) / 2) as i32;
            Run { y, left: rect.left + inset, right: rect.right - inset }
        };
        (rect.top..rect.bottom).map(run).collect()
    }

    /// After its bounds, each row that differs from the last lists the places where it does.
    pub fn read(reader: &mut Reader<'_>) -> Result<Self> {
        const END: i16 = 0x7FFF;
        let length = usize::from(reader.u16()?);
        let mut body = reader.take(length.max(10) - 2)?;
        let bounds = records::rect(&mut body)?;
        if body.at_end() {
            return Ok(Self::rect(bounds));
        }
        let (mut runs, mut edges, mut top) = (Vec::new(), Vec::new(), i32::MIN);
        while let Some(y) = body.i16().ok().filter(|&y| y != END).map(i32::from) {
            if y <= top || runs.len() + (y.abs_diff(top) as usize).saturating_mul(edges.len()) > MOST_RUNS {
                return Err(body.damaged("a region that is out of order, or absurdly intricate"));
            }
            if !edges.is_empty() {
                runs.extend((top..y).flat_map(|y| between(y, &edges)));
            }
            top = y;
            while let Some(x) = body.i16().ok().filter(|&x| x != END).map(i32::from) {
                match edges.binary_search(&x) {
                    Ok(place) => drop(edges.remove(place)),
                    Err(place) => edges.insert(place, x),
                }
            }
        }
        Ok(runs.into_iter().collect())
    }

    /// By the rule of odd and even, in the rows of `rows`.
    pub fn polygon(corners: &[Point], rows: Rect) -> Self {
        let (mut runs, mut edges) = (Vec::new(), Vec::new());
        for y in rows.top..rows.bottom {
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            edges.clear();
            edges.extend(sides.filter(|(from, to)| (from.y <= y) != (to.y <= y)).map(|(&from, &to)| {
                let (upper, lower) = if from.y < to.y { (from, to) } else { (to, from) };
                across_at(upper, lower, 2 * (y - upper.y) + 1)
            }));
            edges.sort_unstable();
            runs.extend(between(y, &edges).take(MOST_RUNS.saturating_sub(runs.len())));
        }
        runs.into_iter().collect()
    }

    /// What a pen of the size `pen` sweeps.
    pub fn line(from: Point, to: Point, pen: Point) -> Self {
        if pen.x <= 0 || pen.y <= 0 {
            return Self::default();
        }
        let (upper, lower) = if from.y <= to.y { (from, to) } else { (to, from) };
        let (height, is_steep) = (lower.y - upper.y, (lower.x - upper.x).abs() <= lower.y - upper.y);
        // Where a thin line enters one of its rows, and where it leaves it.
        let ends = |row: i32| match height {
            0 => [upper.x, lower.x],
            _ if is_steep => [across_at(upper, lower, 2 * row); 2],
            _ => {
                let leaves = across_at(upper, lower, 2 * row + 1) - (lower.x - upper.x).signum();
                [across_at(upper, lower, (2 * row - 1).max(0)), if row == height { lower.x } else { leaves }]
            }
        };
        let run = |row: i32| {
            let (first, last) = (ends((row - pen.y + 1).max(0))[0], ends(row.min(height))[1]);
            Run { y: upper.y + row, left: first.min(last), right: first.max(last) + pen.x }
        };
        (0..height + pen.y).map(run).collect()
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut runs = Vec::new();
        for &run in &self.0 {
            let mut left = run.left;
            for hole in overlapping(other.row(run.y), run) {
                runs.push(Run { left, right: hole.left, ..run });
                left = hole.right;
            }
            runs.push(Run { left, ..run });
        }
        runs.into_iter().collect()
    }

    /// The parts of `run` that lie inside.
    pub fn clip(&self, run: Run) -> impl Iterator<Item = Run> {
        let shared =
            move |own: &Run| Run { left: own.left.max(run.left), right: own.right.min(run.right), ..run };
        overlapping(self.row(run.y), run).map(shared)
    }

    pub fn offset(&self, by: Point) -> Self {
        self.0
            .iter()
            .map(|run| Run { y: run.y + by.y, left: run.left + by.x, right: run.right + by.x })
            .collect()
    }

    pub fn within(&self, other: &Self) -> Self {
        self.0.iter().flat_map(|&run| other.clip(run)).collect()
    }

    /// Its rim, as wide as a pen.
    pub fn rim(&self, pen: Point) -> Self {
        let mut inner: Self = self
            .0
            .iter()
            .map(|run| Run { left: run.left + pen.x, right: run.right - pen.x, ..*run })
            .collect();
        // Each pass may reach as far again as all those before it, and one more.
        let mut reached = 0;
        while reached < pen.y {
            let step = (pen.y - reached).min(reached + 1);
            inner =
                inner.within(&inner.offset(Point::new(0, step))).within(&inner.offset(Point::new(0, -step)));
            reached += step;
        }
        self.minus(&inner)
    }

    /// The part in a wedge of `rect`. Angles are degrees clockwise from the top, and 45 is always the corner.
    pub fn wedge(&self, rect: Rect, start: i32, extent: i32) -> Self {
        if extent.abs() >= 360 {
            return self.clone();
        }
        let (first, mut runs) = (f64::from(start + extent.min(0)), Vec::<Run>::new());
        for run in &self.0 {
            let up = f64::from(rect.top + rect.bottom - 2 * run.y - 1) * f64::from(rect.width());
            for x in run.left..run.right {
                let across = f64::from(2 * x + 1 - rect.left - rect.right) * f64::from(rect.height());
                if (libm::atan2(across, up).to_degrees() - first).rem_euclid(360.0) < f64::from(extent.abs())
                {
                    match runs.last_mut() {
                        Some(last) if (last.y, last.right) == (run.y, x) => last.right += 1,
                        _ => runs.push(Run { y: run.y, left: x, right: x + 1 }),
                    }
                }
            }
        }
        Self(runs)
    }
}

fn overlapping(row: &[Run], run: Run) -> impl Iterator<Item = &Run> {
    row[row.partition_point(|own| own.right <= run.left)..].iter().take_while(move |own| own.left < run.right)
}

/// Where a line that is not level lies, `halves` half rows below its upper end.
fn across_at(upper: Point, lower: Point, halves: i32) -> i32 {
    let (width, height) = (i64::from(lower.x - upper.x), i64::from(lower.y - upper.y));
    upper.x + (width * i64::from(halves) + height).div_euclid(2 * height) as i32
}
