//! Points and segments against the collision field.

use greenroom_core::limits;

use crate::assets::Level;
use crate::format::fixed::Vector;
use crate::format::{CELL, Half, Tile};

/// A segment is sampled at least this often.
const STRIDE: i32 = 128;
/// 4096 over the root of 2.
const DIAGONAL: i32 = 2896;

/// The tile at a point, with its heights there.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    pub tile: &'a Tile,
    pub floor: i32,
    pub ceiling: i32,
}

/// Where a segment meets something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contact {
    pub point: Vector,
    pub normal: Vector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Free,
    Blocked(Contact),
    /// It starts where there is no room to be.
    BadStart,
}

fn is_in_half(point: Vector, half: Half) -> bool {
    let (x, z) = (point.x & (CELL - 1), point.z & (CELL - 1));
    match half {
        Half::HighXLowZ => z < x,
        Half::LowXHighZ => z >= x,
        Half::LowXLowZ => x + z < CELL,
        Half::HighXHighZ => x + z >= CELL,
    }
}

/// On the plane through the cell's corner, within a cell's width of it (0x8002af20).
fn height(at_corner: i32, normal: Option<Vector>, tile: &Tile, point: Vector) -> i32 {
    let Some(normal) = normal.filter(|normal| normal.y != 0) else { return at_corner };
    let corner = if tile.half == Some(Half::HighXHighZ) { CELL - 1 } else { 0 };
    let from_corner = point.map(|axis| (axis & (CELL - 1)) - corner).with_y(0);
    at_corner.wrapping_sub((from_corner.dot(normal) / i64::from(normal.y)).clamp(-1024, 1024) as i32)
}

impl Level {
    fn cell(&self, point: Vector) -> Vector {
        (point - self.data.field.bounds.min).map(|axis| axis / CELL).with_y(0)
    }

    /// The lowest tile whose ceiling is not below the point (0x8002b240).
    pub fn column(&self, point: Vector) -> Option<Column<'_>> {
        let (field, cell) = (&self.data.field, self.cell(point));
        if !field.bounds.holds(point.with_y(field.bounds.max.y)) {
            return None;
        }
        let stack = field.columns.get(cell.x as usize)?.get(&cell.z.try_into().ok()?)?;
        let tiles = stack.iter().filter(|tile| tile.half.is_none_or(|half| is_in_half(point, half)));
        let mut columns = tiles.map(|tile| Column {
            tile,
            floor: height(tile.floor, tile.floor_normal, tile, point),
            ceiling: height(tile.ceiling, tile.ceiling_normal, tile, point),
        });
        columns.find(|column| column.ceiling <= point.y)
    }

    pub fn is_open(&self, point: Vector) -> bool {
        self.column(point).is_some_and(|column| column.ceiling < point.y && point.y < column.floor)
    }

    pub fn way(&self, from: Vector, to: Vector) -> Way {
        if !self.is_open(from) {
            return Way::BadStart;
        }
        let length = i64::from((to - from).length().max(1));
        let stride = i64::from(STRIDE).max(length / i64::from(limits::SEGMENT_SAMPLES));
        let at = |distance: i64| from + (to - from).scaled(distance, length);
        let samples = (1..=(length + stride - 1) / stride).map(|sample| (sample * stride).min(length));
        let Some(mut shut) = samples.into_iter().find(|&distance| !self.is_open(at(distance))) else {
            return Way::Free;
        };
        let mut open = (shut - 1) / stride * stride;
        while shut - open > 1 {
            let middle = (open + shut) / 2;
            *if self.is_open(at(middle)) { &mut open } else { &mut shut } = middle;
        }
        Way::Blocked(Contact { point: at(shut), normal: self.normal_between(at(open), at(shut)) })
    }

    /// Of what parts an open point from its neighbour that is not.
    fn normal_between(&self, open: Vector, shut: Vector) -> Vector {
        let Some(Column { tile, floor, ceiling }) = self.column(open) else { return Vector::UP };
        let step = self.cell(open) - self.cell(shut);
        let left_half = tile.half.filter(|&half| !is_in_half(shut, half));
        let is_level_with_it = ceiling < shut.y && shut.y < floor;
        match left_half {
            _ if is_level_with_it
                && step.x != 0
                && (step.z == 0 || !self.is_open(Vector { x: shut.x, ..open })) =>
            {
                Vector::new(step.x.signum() * 4096, 0, 0)
            }
            _ if is_level_with_it && step.z != 0 => Vector::new(0, 0, step.z.signum() * 4096),
            Some(half) if is_level_with_it => match half {
                Half::HighXLowZ => Vector::new(DIAGONAL, 0, -DIAGONAL),
                Half::LowXHighZ => Vector::new(-DIAGONAL, 0, DIAGONAL),
                Half::LowXLowZ => Vector::new(-DIAGONAL, 0, -DIAGONAL),
                Half::HighXHighZ => Vector::new(DIAGONAL, 0, DIAGONAL),
            },
            _ if floor.wrapping_sub(shut.y) < shut.y.wrapping_sub(ceiling) => {
                tile.floor_normal.unwrap_or(Vector::UP)
            }
            _ => tile.ceiling_normal.unwrap_or(-Vector::UP),
        }
    }
}
