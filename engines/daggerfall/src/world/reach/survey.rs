//! The open space of one block, as regions and the ways between them.
//!
//! Space is sampled in upright columns. Since climbing never fails, wherever a crouching body fits is a way.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{Result, limits};
use greenroom_gfx::{Bounds, Vec3};

use crate::world::solids::{Solids, Triangle};
use crate::world::walker::CROUCHING;
use crate::world::{BLOCK_SIDE, Dungeon, Object, ObjectId};

pub(super) const SPACING: f32 = 32.0;
/// Off the middle, so that no column runs along a wall or a seam.
const INSET: [f32; 2] = [15.3, 16.9];
/// How high the space over a floor with no ceiling is taken to be.
const OPEN_SKY: f32 = 512.0;
/// Each is next to its opposite.
pub(super) const SIDES: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/// Along x and z.
pub(super) type Column = [i32; 2];

/// Space in which every place leads to every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Region(usize);

/// Open space from a floor up to a ceiling.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub low: f32,
    pub high: f32,
    pub region: Region,
}

/// A side of a span where the block has neither a wall nor more floor, so that another block may go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub column: Column,
    pub side: usize,
    pub span: Span,
}

/// From one region to another, once these objects are out of the way.
pub(super) type Passage = (Region, Region, BTreeSet<ObjectId>);

#[derive(Debug, Default)]
pub(super) struct Survey {
    columns: BTreeMap<Column, Vec<Span>>,
    pub passages: BTreeSet<Passage>,
    /// With what stands in each.
    pub edges: Vec<(Edge, BTreeSet<ObjectId>)>,
}

fn column_of(place: Vec3) -> Column {
    [place.x, place.z].map(|along| (along / SPACING).floor() as i32)
}

fn upright([x, z]: Column, y: f32) -> Vec3 {
    Vec3::new(x as f32 * SPACING + INSET[0], y, z as f32 * SPACING + INSET[1])
}

pub(super) fn beside([x, z]: Column, side: usize) -> Column {
    [x + SIDES[side][0], z + SIDES[side][1]]
}

/// Pieces may stand out of their block, but not by more than another.
fn extent() -> Bounds {
    Bounds::around(Vec3::new(0.5, 0.0, -0.5) * BLOCK_SIDE, Vec3::new(1.5, 4.0, 1.5) * BLOCK_SIDE)
}

fn columns_in(bounds: Bounds) -> impl Iterator<Item = Column> {
    let ([left, far], [right, near]) =
        (column_of(bounds.min.max(extent().min)), column_of(bounds.max.min(extent().max)));
    (left..=right).flat_map(move |x| (far..=near).map(move |z| [x, z]))
}

/// The triangles near each column, each with whether its object can be got out of the way.
struct Ground<'a>(BTreeMap<Column, Vec<(&'a Triangle, bool)>>);

impl<'a> Ground<'a> {
    fn new(solids: &'a Solids, gives_way: &BTreeSet<ObjectId>) -> Result<Self> {
        let (mut near, mut count) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for triangle in &solids.0 {
            for column in columns_in(Bounds::of(triangle.corners)) {
                count += 1;
                near.entry(column).or_default().push((triangle, gives_way.contains(&triangle.object)));
            }
            limits::count("samples of faces", count, limits::SURVEY_SAMPLES)?;
        }
        let most = near.values().map(Vec::len).max().unwrap_or(0);
        limits::count("faces over one place", most, limits::SURVEY_DEPTH).map(|()| Self(near))
    }

    /// From the lowest up, each with the trapdoor or lift that alone parts it from the one below.
    fn spans(&self, column: Column) -> Vec<([f32; 2], Option<ObjectId>)> {
        let levels = self.0[&column].iter().filter_map(|&(triangle, gives_way)| {
            let y = triangle.level_at(upright(column, 0.0))?;
            // At one height, a ceiling ends the space below before a floor begins the next.
            Some(((y * 2.0).round() as i32, triangle.normal.y > 0.0, gives_way.then_some(triangle.object)))
        });
        let (mut spans, mut open) = (Vec::new(), None);
        for (y, is_floor, lid) in BTreeSet::from_iter(levels) {
            let (y, was_open) = (y as f32 / 2.0, open.is_some());
            spans.extend(open.take().map(|(low, under)| ([low, y], under)));
            if is_floor || was_open && lid.is_some() {
                open = Some((y, lid.filter(|_| was_open)));
            }
        }
        spans.extend(open.map(|(low, under)| ([low, low + OPEN_SKY], under)));
        spans
    }

    /// What must give way for a body to cross to the next column between these heights; `None` at a wall.
    fn crossing(&self, column: Column, side: usize, [low, high]: [f32; 2]) -> Option<BTreeSet<ObjectId>> {
        let way = Vec3::new(SIDES[side][0] as f32, 0.0, SIDES[side][1] as f32);
        let near =
            [column, beside(column, side)].map(|column| self.0.get(&column).map_or(&[][..], Vec::as_slice));
        let mut best: Option<BTreeSet<_>> = None;
        let rungs =
            (0..64u8).map(|rung| low + f32::from(rung) * 24.0).take_while(|foot| foot + CROUCHING <= high);
        for foot in rungs {
            let is_met = |triangle: &Triangle| {
                [10.0, CROUCHING - 10.0]
                    .iter()
                    .any(|up| triangle.meets(upright(column, foot + up), way, SPACING).is_some())
            };
            let met = near.iter().copied().flatten().filter(|(triangle, _)| is_met(triangle));
            match met
                .map(|&(triangle, gives_way)| gives_way.then_some(triangle.object))
                .collect::<Option<BTreeSet<_>>>()
            {
                Some(nothing) if nothing.is_empty() => return Some(nothing),
                objects => best = best.or(objects),
            }
        }
        best
    }
}

/// Which spans have been found to be one region.
struct Merger(Vec<usize>);

impl Merger {
    fn root(&mut self, Region(mut span): Region) -> Region {
        while self.0[span] != span {
            self.0[span] = self.0[self.0[span]];
            span = self.0[span];
        }
        Region(span)
    }

    fn join(&mut self, one: Region, other: Region) {
        let (one, other) = (self.root(one), self.root(other));
        self.0[one.0] = other.0;
    }
}

impl Survey {
    /// Of a dungeon that is one block. Doors that can be forced are no obstacle.
    pub fn new(block: &Dungeon, gives_way: &BTreeSet<ObjectId>) -> Result<Self> {
        let stops =
            |it: &Object| it.flags.solid && block.door(it.id).is_none_or(|door| door.lock.is_magical());
        let solids = Solids::of(block, extent(), stops);
        let ground = Ground::new(&solids, gives_way)?;
        let (mut survey, mut merger) = (Self::default(), Merger(Vec::new()));
        for &column in ground.0.keys() {
            for ([low, high], lid) in ground.spans(column) {
                let region = Region(merger.0.len());
                merger.0.push(region.0);
                if let Some(lid) = lid {
                    let below = Region(region.0 - 1);
                    survey.passages.extend([(below, region, [lid].into()), (region, below, [lid].into())]);
                }
                survey.columns.entry(column).or_default().push(Span { low, high, region });
            }
        }
        for (&column, spans) in &survey.columns {
            for (&span, side) in spans.iter().flat_map(|span| (0..SIDES.len()).map(move |side| (span, side)))
            {
                let next = beside(column, side);
                let others = survey.columns.get(&next).into_iter().flatten();
                let mut others =
                    others.filter_map(|other| Some((other.region, span.shared(other)?))).peekable();
                if others.peek().is_none() {
                    let gates = ground.crossing(column, side, [span.low, span.high]);
                    survey.edges.extend(gates.map(|gates| (Edge { column, side, span }, gates)));
                }
                // Each pair is met from both sides, and judged from one.
                for (other, heights) in others.filter(|_| side % 2 == 0) {
                    match [ground.crossing(column, side, heights), ground.crossing(next, side + 1, heights)] {
                        [Some(there), Some(back)] if there.is_empty() && back.is_empty() => {
                            merger.join(span.region, other)
                        }
                        [there, back] => {
                            survey.passages.extend(there.map(|gates| (span.region, other, gates)));
                            survey.passages.extend(back.map(|gates| (other, span.region, gates)));
                        }
                    }
                }
            }
        }
        let spans =
            survey.columns.values_mut().flatten().chain(survey.edges.iter_mut().map(|edge| &mut edge.0.span));
        spans.for_each(|span| span.region = merger.root(span.region));
        let passages =
            survey.passages.into_iter().map(|(from, to, gates)| (merger.root(from), merger.root(to), gates));
        survey.passages = passages.filter(|passage| passage.0 != passage.1).collect();
        Ok(survey)
    }

    /// The spans with room for a body that come within `range` of `bounds`, each with how near.
    pub fn near(&self, bounds: Bounds, range: f32) -> impl Iterator<Item = (f32, &Span)> {
        let grown = Bounds { min: bounds.min - Vec3::splat(range), max: bounds.max + Vec3::splat(range) };
        let spans = columns_in(grown).flat_map(|column| {
            self.columns.get(&column).into_iter().flatten().map(move |span| (column, span))
        });
        // A floor may be thinner than the range.
        let is_roomy =
            move |span: &Span| span.high - span.low >= CROUCHING && span.high + 4.0 >= bounds.min.y;
        spans.filter(move |(_, span)| is_roomy(span)).filter_map(move |(column, span)| {
            let distance = bounds.distance(upright(column, bounds.centre().y.max(span.low).min(span.high)));
            (distance <= range).then_some((distance, span))
        })
    }
}

impl Span {
    /// The heights that both have, if a body fits between them.
    pub fn shared(&self, other: &Self) -> Option<[f32; 2]> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (high - low >= CROUCHING).then_some([low, high])
    }
}
