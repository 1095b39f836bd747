//! Shapes as closed outlines and lines. A file gives them as loose edges, with a style on each side.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use swf::{FillStyle, LineCapStyle, LineJoinStyle, LineStyle, ShapeRecord};

use super::CharacterId;
use crate::units::{Bounds, Matrix, Rgba, Spot, colour};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Step {
    Move(Spot),
    Line(Spot),
    /// A control point and an end.
    Curve(Spot, Spot),
}

impl Step {
    pub fn end(self) -> Spot {
        let (Self::Move(end) | Self::Line(end) | Self::Curve(_, end)) = self;
        end
    }

    pub fn map(self, place: impl Fn(Spot) -> Spot) -> Self {
        match self {
            Self::Move(end) => Self::Move(place(end)),
            Self::Line(end) => Self::Line(place(end)),
            Self::Curve(control, end) => Self::Curve(place(control), place(end)),
        }
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Self::Curve(control, end) => Bounds::at(control).union(Bounds::at(end)),
            step => Bounds::at(step.end()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Spread {
    Pad,
    Reflect,
    Repeat,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gradient {
    /// From a square that reaches 16,384 twips each way.
    pub matrix: Matrix,
    pub stops: Vec<(u8, Rgba)>,
    pub spread: Spread,
    /// Of a radial one: where it begins, in 256ths of its radius to the right of its middle.
    pub focus: Option<i16>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Paint {
    Solid(Rgba),
    Gradient(Box<Gradient>),
    Picture { id: CharacterId, matrix: Matrix, is_smooth: bool, repeats: bool },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cap {
    #[default]
    Round,
    Butt,
    Square,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Join {
    #[default]
    Round,
    Bevel,
    /// With its limit.
    Miter(u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pen {
    pub width: u16,
    pub cap: Cap,
    pub join: Join,
    /// It stays as wide however its shape is scaled.
    pub is_fixed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Part {
    pub paint: Paint,
    /// Without one it is filled.
    pub pen: Option<Pen>,
    pub path: Vec<Step>,
    /// It and the fills just before it lie side by side, and share their edges.
    pub abuts: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shape {
    pub bounds: Option<Bounds>,
    /// Back to front.
    pub parts: Vec<Part>,
    /// What an outline winds round is inside it; otherwise what an odd number enclose.
    pub is_wound: bool,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    from: Spot,
    control: Option<Spot>,
    to: Spot,
}

impl Edge {
    fn step(self) -> Step {
        self.control.map_or(Step::Line(self.to), |control| Step::Curve(control, self.to))
    }

    fn middle(self) -> Spot {
        self.control.unwrap_or([0, 1].map(|axis| self.from[axis].midpoint(self.to[axis])))
    }
}

/// An edge with the numbers of its left fill, right fill and line, which count from 1 in its set of styles.
#[derive(Clone, Copy, Debug)]
struct Styled {
    edge: Edge,
    set: usize,
    styles: [u32; 3],
}

fn edges(records: &[ShapeRecord]) -> Vec<Styled> {
    let (mut edges, mut at, mut set, mut styles) = (Vec::new(), [0, 0], 0, [0; 3]);
    let moved = |[x, y]: Spot, by: &swf::PointDelta<swf::Twips>| {
        [x.wrapping_add(by.dx.get()), y.wrapping_add(by.dy.get())]
    };
    for record in records {
        let (control, to) = match record {
            ShapeRecord::StyleChange(change) => {
                at = change.move_to.map_or(at, |to| [to.x.get(), to.y.get()]);
                if change.new_styles.is_some() {
                    (set, styles) = (set + 1, [0; 3]);
                }
                let new = [change.fill_style_0, change.fill_style_1, change.line_style];
                styles = [0, 1, 2].map(|index| new[index].unwrap_or(styles[index]));
                continue;
            }
            ShapeRecord::StraightEdge { delta } => (None, moved(at, delta)),
            ShapeRecord::CurvedEdge { control_delta, anchor_delta } => {
                let control = moved(at, control_delta);
                (Some(control), moved(control, anchor_delta))
            }
        };
        edges.push(Styled { edge: Edge { from: at, control, to }, set, styles });
        at = to;
    }
    edges
}

/// Joins edges end to end. The second of each pair says which ones meet, which a morph must not change.
fn outline(edges: &[[Edge; 2]]) -> Vec<Step> {
    let mut starting: BTreeMap<Spot, Vec<usize>> = BTreeMap::new();
    for (index, [_, key]) in edges.iter().enumerate().rev() {
        starting.entry(key.from).or_default().push(index);
    }
    let mut path = Vec::with_capacity(edges.len() + 1);
    for [_, first] in edges {
        let (mut at, mut is_begun) = (first.from, false);
        while let Some(index) = starting.get_mut(&at).and_then(Vec::pop) {
            let [edge, key] = edges[index];
            if !std::mem::replace(&mut is_begun, true) {
                path.push(Step::Move(edge.from));
            }
            path.push(edge.step());
            at = key.to;
        }
    }
    path
}

fn gradient(it: &swf::Gradient, focus: Option<i16>) -> Paint {
    let spread = match it.spread {
        swf::GradientSpread::Pad => Spread::Pad,
        swf::GradientSpread::Reflect => Spread::Reflect,
        swf::GradientSpread::Repeat => Spread::Repeat,
    };
    let stops = it.records.iter().map(|stop| (stop.ratio, colour(stop.color))).collect();
    Paint::Gradient(Box::new(Gradient { matrix: it.matrix.into(), stops, spread, focus }))
}

fn paint(style: &FillStyle) -> Paint {
    match style {
        FillStyle::Color(it) => Paint::Solid(colour(*it)),
        FillStyle::LinearGradient(it) => gradient(it, None),
        FillStyle::RadialGradient(it) => gradient(it, Some(0)),
        FillStyle::FocalGradient { gradient: it, focal_point } => gradient(it, Some(focal_point.get())),
        &FillStyle::Bitmap { id, matrix, is_smoothed, is_repeating } => Paint::Picture {
            id: CharacterId(id),
            matrix: matrix.into(),
            is_smooth: is_smoothed,
            repeats: is_repeating,
        },
    }
}

fn line(style: &LineStyle) -> (Paint, Pen) {
    let cap = match style.start_cap() {
        LineCapStyle::Round => Cap::Round,
        LineCapStyle::None => Cap::Butt,
        LineCapStyle::Square => Cap::Square,
    };
    let join = match style.join_style() {
        LineJoinStyle::Round => Join::Round,
        LineJoinStyle::Bevel => Join::Bevel,
        LineJoinStyle::Miter(limit) => Join::Miter(limit.to_f32() as u8),
    };
    let is_fixed = !style.allow_scale_x() && !style.allow_scale_y();
    (paint(style.fill_style()), Pen { width: style.width().get() as u16, cap, join, is_fixed })
}

#[derive(Debug)]
struct Styles {
    fills: Vec<Paint>,
    lines: Vec<(Paint, Pen)>,
}

impl Styles {
    fn of(fills: &[FillStyle], lines: &[LineStyle]) -> Self {
        Self { fills: fills.iter().map(paint).collect(), lines: lines.iter().map(line).collect() }
    }

    /// Each edge comes with where it lies in the picture.
    fn add_parts(&self, edges: impl Iterator<Item = (Styled, Edge)>, parts: &mut Vec<Part>) {
        let mut fills = BTreeMap::<u32, Vec<[Edge; 2]>>::new();
        let mut lines = BTreeMap::<u32, Vec<Step>>::new();
        for (Styled { edge: key, styles: [left, right, line], .. }, edge) in edges {
            if left != right {
                let reversed = |edge: Edge| Edge { from: edge.to, to: edge.from, ..edge };
                fills.entry(left).or_default().push([edge, key].map(reversed));
                fills.entry(right).or_default().push([edge, key]);
            }
            let path = lines.entry(line).or_default();
            if path.last().map(|step| step.end()) != Some(edge.from) {
                path.push(Step::Move(edge.from));
            }
            path.push(edge.step());
        }
        let index = |number: u32| (number as usize).wrapping_sub(1);
        let first = parts.len();
        for (number, edges) in fills {
            if let Some(paint) = self.fills.get(index(number)) {
                let abuts = parts.len() > first;
                parts.push(Part { paint: paint.clone(), pen: None, path: outline(&edges), abuts });
            }
        }
        for (number, path) in lines {
            if let Some((paint, pen)) = self.lines.get(index(number)) {
                parts.push(Part { paint: paint.clone(), pen: Some(*pen), path, abuts: false });
            }
        }
    }
}

/// A glyph's outline, whichever side its edges fill.
pub fn glyph(records: &[ShapeRecord]) -> Vec<Step> {
    let directed = |Styled { edge, styles: [left, right, _], .. }: Styled| match (left, right) {
        (1.., 0) => [Edge { from: edge.to, to: edge.from, ..edge }; 2],
        _ => [edge; 2],
    };
    outline(&edges(records).into_iter().map(directed).collect::<Vec<_>>())
}

impl Shape {
    pub(super) fn read(shape: &swf::Shape) -> Self {
        let later = shape.shape.iter().filter_map(|record| match record {
            ShapeRecord::StyleChange(change) => change.new_styles.as_ref(),
            _ => None,
        });
        let sets: Vec<_> = [&shape.styles].into_iter().chain(later).collect();
        let mut parts = Vec::new();
        for edges in edges(&shape.shape).chunk_by(|one, next| one.set == next.set) {
            let set = sets[edges[0].set];
            Styles::of(&set.fill_styles, &set.line_styles)
                .add_parts(edges.iter().map(|it| (*it, it.edge)), &mut parts);
        }
        let is_wound = shape.flags.contains(swf::ShapeFlag::NON_ZERO_WINDING_RULE);
        Self { bounds: Some(shape.shape_bounds.into()), parts, is_wound }
    }

    pub fn rectangle(bounds: Bounds, paint: Paint, pen: Option<Pen>) -> Self {
        let [first, rest @ ..] = bounds.corners();
        let path =
            [Step::Move(first)].into_iter().chain(rest.map(Step::Line)).chain([Step::Line(first)]).collect();
        Self { bounds: Some(bounds), parts: vec![Part { paint, pen, path, abuts: false }], is_wound: false }
    }

    pub fn steps(&self) -> usize {
        self.parts.iter().map(|part| part.path.len() + 1).sum()
    }

    /// `thinnest` is the width of a line that is one pixel wide where it is shown.
    pub fn contains(&self, spot: Spot, thinnest: f64) -> bool {
        let [x, y] = spot.map(f64::from);
        self.parts.iter().any(|part| match part.pen {
            None => {
                let mut winding = 0_i32;
                each_segment(&part.path, true, |[ax, ay], [bx, by]| {
                    if (ay <= y) != (by <= y) && ax + (y - ay) * (bx - ax) / (by - ay) <= x {
                        winding += if ay < by { 1 } else { -1 };
                    }
                });
                if self.is_wound { winding != 0 } else { winding % 2 != 0 }
            }
            Some(pen) => {
                let (reach, mut is_near) = (f64::from(pen.width).max(thinnest) / 2.0, false);
                each_segment(&part.path, false, |[ax, ay], [bx, by]| {
                    let (dx, dy) = (bx - ax, by - ay);
                    let along =
                        (((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
                    let (across, down) = (ax + along * dx - x, ay + along * dy - y);
                    is_near |= across * across + down * down <= reach * reach;
                });
                is_near
            }
        })
    }
}

fn each_segment(path: &[Step], closes: bool, mut visit: impl FnMut([f64; 2], [f64; 2])) {
    const PIECES: u8 = 16;
    let (mut first, mut at) = ([0.0; 2], [0.0; 2]);
    for step in path.iter().chain([&Step::Move([0, 0])]) {
        let end = step.end().map(f64::from);
        match step {
            Step::Move(_) => {
                if closes {
                    visit(at, first);
                }
                first = end;
            }
            Step::Line(_) => visit(at, end),
            Step::Curve(control, _) => {
                let point = |piece: u8| {
                    let t = f64::from(piece) / f64::from(PIECES);
                    [0, 1].map(|axis| {
                        (1.0 - t) * ((1.0 - t) * at[axis] + 2.0 * t * f64::from(control[axis]))
                            + t * t * end[axis]
                    })
                };
                (0..PIECES).for_each(|piece| visit(point(piece), point(piece + 1)));
            }
        }
        at = end;
    }
}

/// A shape that turns into another.
#[derive(Debug)]
pub struct Morph {
    edges: Vec<(Styled, Edge)>,
    styles: [Styles; 2],
    bounds: [Bounds; 2],
}

impl Morph {
    pub(super) fn read(morph: &swf::DefineMorphShape) -> Self {
        let ends = [&morph.start, &morph.end];
        Self {
            edges: edges(&morph.start.shape)
                .into_iter()
                .zip(edges(&morph.end.shape).iter().map(|it| it.edge))
                .collect(),
            styles: ends.map(|end| Styles::of(&end.fill_styles, &end.line_styles)),
            bounds: ends.map(|end| end.shape_bounds.into()),
        }
    }

    /// Scripts are told of its first shape's, whatever it shows.
    pub fn first_bounds(&self) -> Bounds {
        self.bounds[0]
    }

    pub fn at(&self, ratio: u16) -> Shape {
        let share = f64::from(ratio) / 65535.0;
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let number = |from: i32, to: i32| mix(from.into(), to.into()).round() as i32;
        let spot = |from: Spot, to: Spot| [0, 1].map(|axis| number(from[axis], to[axis]));
        let rgba = |from: Rgba, to: Rgba| [0, 1, 2, 3].map(|it| number(from[it].into(), to[it].into()) as u8);
        let matrix = |from: &Matrix, to: &Matrix| Matrix {
            axes: [0, 1, 2, 3].map(|it| mix(from.axes[it].into(), to.axes[it].into()) as f32),
            shift: spot(from.shift, to.shift),
        };
        let paint = |from: &Paint, to: &Paint| {
            let mut paint = from.clone();
            match (&mut paint, to) {
                (Paint::Solid(from), Paint::Solid(to)) => *from = rgba(*from, *to),
                (Paint::Picture { matrix: from, .. }, Paint::Picture { matrix: to, .. }) => {
                    *from = matrix(from, to)
                }
                (Paint::Gradient(from), Paint::Gradient(to)) => {
                    from.matrix = matrix(&from.matrix, &to.matrix);
                    for (from, to) in from.stops.iter_mut().zip(&to.stops) {
                        *from = (number(from.0.into(), to.0.into()) as u8, rgba(from.1, to.1));
                    }
                }
                _ => {}
            }
            paint
        };
        let [first, last] = &self.styles;
        let line = |(from, to): (&(Paint, Pen), &(Paint, Pen))| {
            (
                paint(&from.0, &to.0),
                Pen { width: number(from.1.width.into(), to.1.width.into()) as u16, ..from.1 },
            )
        };
        let styles = Styles {
            fills: first.fills.iter().zip(&last.fills).map(|(from, to)| paint(from, to)).collect(),
            lines: first.lines.iter().zip(&last.lines).map(line).collect(),
        };
        let edge = |&(styled, to): &(Styled, Edge)| {
            let from = styled.edge;
            let control = from.control.or(to.control).map(|_| spot(from.middle(), to.middle()));
            (styled, Edge { from: spot(from.from, to.from), control, to: spot(from.to, to.to) })
        };
        let mut parts = Vec::new();
        styles.add_parts(self.edges.iter().map(edge), &mut parts);
        let [from, to] = self.bounds.map(Bounds::corners);
        let bounds = Bounds::at(spot(from[0], to[0])).union(Bounds::at(spot(from[2], to[2])));
        Shape { bounds: Some(bounds), parts, is_wound: false }
    }
}
