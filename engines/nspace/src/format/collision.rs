//! `LEVELnn.COL`: floors and ceilings on a grid.

use std::collections::BTreeMap;

use greenroom_core::{Error, Reader, Result, Writer};

use super::fixed::{Bounds, Vector};
use super::{Vectors, long_vector};

pub const CELL: i32 = 1024;
const COLUMNS: usize = 512;
const HEIGHT_STEP: i32 = 128;
const LAST_OF_STACK: u8 = 1;
const SPLIT: u8 = 0x80;

/// A triangle of a split cell, by the corner that only it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    HighXLowZ = 0,
    LowXLowZ = 1,
    LowXHighZ = 2,
    HighXHighZ = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    /// At the cell's corner.
    pub floor: i32,
    pub ceiling: i32,
    /// `None` is flat.
    pub floor_normal: Option<Vector>,
    pub ceiling_normal: Option<Vector>,
    pub surface: u8,
    pub shade: u8,
    pub half: Option<Half>,
    pub room: u8,
}

impl Tile {
    pub fn flat(floor: i32, ceiling: i32) -> Self {
        Self {
            floor,
            ceiling,
            floor_normal: None,
            ceiling_normal: None,
            surface: 0,
            shade: 128,
            half: None,
            room: 0,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    /// Heights lie on steps of 128 above the greatest y.
    pub bounds: Bounds,
    /// By x cell and then z cell, counted from the least corner. Tiles are stacked lowest first.
    pub columns: Vec<BTreeMap<u8, Vec<Tile>>>,
}

impl Field {
    pub fn read(file: Reader<'_>) -> Result<Self> {
        let mut reader = file.clone();
        let bounds = Bounds { min: long_vector(&mut reader)?, max: long_vector(&mut reader)? };
        let (floor_normals, _ceiling_normals, normals_at) =
            (reader.u32()? as usize, reader.u32()?, reader.u32()? as usize);
        let normal = |first: usize, index: u8| {
            let read = || -> Result<Vector> {
                let mut at =
                    file.at(normals_at.saturating_add(first.saturating_add(index.into()).saturating_mul(6)))?;
                Ok(Vector::new(at.i16()?.into(), at.i16()?.into(), at.i16()?.into()))
            };
            (index != 0).then(read).transpose()
        };
        let height = |steps: u8| bounds.max.y.wrapping_sub(i32::from(steps) * HEIGHT_STEP);
        let counts =
            reader.records(COLUMNS, 8, |column| Ok((column.u32()?, column.u16()?, column.u16()?)))?;
        let mut columns = Vec::new();
        for (_, keys, tiles) in counts {
            let keys = reader.records(keys.into(), 2, Reader::array::<2>)?;
            let tiles = reader.records(tiles.into(), 8, |record| {
                let [floor, floor_slope, ceiling, ceiling_slope, surface, shade, flags, room] =
                    record.array()?;
                let halves = [Half::HighXLowZ, Half::LowXLowZ, Half::LowXHighZ, Half::HighXHighZ];
                let half = (flags & SPLIT != 0).then_some(halves[usize::from(flags >> 5 & 3)]);
                let (floor_normal, ceiling_normal) =
                    (normal(0, floor_slope)?, normal(floor_normals, ceiling_slope)?);
                let tile = Tile {
                    floor: height(floor),
                    ceiling: height(ceiling),
                    floor_normal,
                    ceiling_normal,
                    surface,
                    shade,
                    half,
                    room,
                };
                Ok((tile, flags & LAST_OF_STACK != 0))
            })?;
            let stack = |first: u8| {
                let rest = tiles.get(usize::from(first)..).unwrap_or_default();
                let stack = rest.split_inclusive(|(_, is_last)| *is_last).next().unwrap_or_default();
                stack.iter().take(32).map(|(tile, _)| *tile).collect()
            };
            columns.push(keys.into_iter().take(256).map(|[cell, first]| (cell, stack(first))).collect());
        }
        while columns.pop_if(|column: &mut BTreeMap<_, _>| column.is_empty()).is_some() {}
        Ok(Self { bounds, columns })
    }

    pub fn write(&self) -> Result<Vec<u8>> {
        let byte = |number: i64, what: &str| {
            u8::try_from(number)
                .map_err(|_| Error::too_large(format!("{what} does not fit the collision field")))
        };
        let steps =
            |y: i32| byte((i64::from(self.bounds.max.y) - i64::from(y)) / i64::from(HEIGHT_STEP), "a height");
        let mut normals = [vec![Vector::UP], vec![-Vector::UP]];
        let mut slope = |side: usize, normal: Option<Vector>| {
            let Some(normal) = normal else { return Ok(0) };
            if !normals[side][1..].contains(&normal) {
                normals[side].push(normal);
            }
            byte(normals[side].iter().rposition(|&known| known == normal).unwrap_or(0) as i64, "a slope")
        };
        let (mut table, mut data) = (Writer::little(), Writer::little());
        for column in (0..COLUMNS).map(|index| self.columns.get(index).cloned().unwrap_or_default()) {
            let mut count = 0;
            for (&cell, stack) in &column {
                data.u8(cell).u8(byte(count, "a column")?);
                count += stack.len() as i64;
            }
            for (is_last, tile) in
                column.values().flat_map(|stack| (1..).map(|place| place == stack.len()).zip(stack))
            {
                let flags = tile.half.map_or(0, |half| SPLIT | (half as u8) << 5) | u8::from(is_last);
                data.bytes(&[
                    steps(tile.floor)?,
                    slope(0, tile.floor_normal)?,
                    steps(tile.ceiling)?,
                    slope(1, tile.ceiling_normal)?,
                ]);
                data.bytes(&[tile.surface, tile.shade, flags, tile.room]);
            }
            table.u32(0).u16(column.len() as u16).u16(count as u16);
        }
        let body = [table.finish(), data.finish()].concat();
        let mut writer = Writer::little();
        writer.long_vector(self.bounds.min).long_vector(self.bounds.max);
        writer
            .u32(normals[0].len() as u32)
            .u32(normals[1].len() as u32)
            .u32(0x2c + body.len() as u32)
            .bytes(&body);
        normals.concat().iter().fold(&mut writer, |writer, normal| {
            writer.i16(normal.x as i16).i16(normal.y as i16).i16(normal.z as i16)
        });
        Ok(writer.finish())
    }
}
