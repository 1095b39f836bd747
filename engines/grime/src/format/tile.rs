//! `.til` backgrounds: layers of screen quads, textured from 256x256 tiles.

use greenroom_core::{Context, Error, Reader, Result, Writer, limits};
use greenroom_gfx::Surface;

use super::fields::{ReadFields, WriteFields};
use super::{Rgba, gzip};

pub const SCREEN_WIDTH: usize = 640;
pub const SCREEN_HEIGHT: usize = 480;
const SIDE: usize = 256;
const MAGIC: &[u8] = b"TIL0";
const BITMAP_HEADER_BYTES: usize = 128;

/// Where the six parts of a screen lie in five tiles: tile, place in it, place on the screen, size.
const SCREEN_PARTS: [(usize, usize, [usize; 2], [usize; 2]); 6] = [
    (0, 0, [0, 0], [256, 256]),
    (1, 0, [256, 0], [256, 256]),
    (2, 0, [512, 0], [128, 256]),
    (3, 0, [0, 256], [256, 224]),
    (4, 0, [256, 256], [256, 224]),
    (2, 128, [512, 256], [128, 224]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corner {
    /// From -1 to 1, with y upwards.
    pub screen: [f32; 2],
    pub texture: [f32; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quad {
    pub tile: usize,
    pub corners: [Corner; 4],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Background {
    /// Layer N has the sort order 10 N, so the last is the farthest.
    pub layers: Vec<Vec<Quad>>,
    pub tiles: Vec<Surface<Rgba>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The PlayStation 2's: five bits a colour and one of alpha.
    Bits16 = 16,
    Bits32 = 32,
}

impl Background {
    /// Cuts up pictures of the whole screen, nearest first. Tiles with nothing in them are left out.
    pub fn from_screens(screens: &[Surface<Rgba>]) -> Self {
        let mut background = Self { layers: vec![Vec::new(); screens.len()], tiles: Vec::new() };
        // The farthest comes first, since that is where converters look for the picture.
        for (layer, screen) in screens.iter().enumerate().rev() {
            let mut tiles = vec![Surface::from_fn(SIDE, SIDE, |_, _| [0; 4]); 5];
            for (tile, left, [x, y], [width, height]) in SCREEN_PARTS {
                for row in 0..height.min(screen.height().saturating_sub(y)) {
                    let source = screen.row(y + row).iter().skip(x).take(width);
                    tiles[tile].row_mut(row)[left..]
                        .iter_mut()
                        .zip(source)
                        .for_each(|(to, from)| *to = *from);
                }
            }
            for (number, tile) in tiles.into_iter().enumerate() {
                if layer + 1 == screens.len() || tile.pixels().iter().any(|pixel| pixel[3] != 0) {
                    let parts = SCREEN_PARTS.iter().filter(|part| part.0 == number);
                    let place = background.tiles.len();
                    background.layers[layer]
                        .extend(parts.map(|&(_, left, at, size)| quad(place, left, at, size)));
                    background.tiles.push(tile);
                }
            }
        }
        background
    }

    /// Takes the file with or without its gzip wrapper.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        if gzip::recognises(bytes) {
            return Self::read_plain(&gzip::decompress(bytes, limits::FILE_BYTES)?);
        }
        Self::read_plain(bytes)
    }

    fn read_plain(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::little(bytes);
        if !matches!(reader.bytes(4)?, MAGIC | b"0LIT") {
            return Err(Error::damaged("not a background: it does not start with TIL0"));
        }
        let bitmap_at = reader.count()?;
        let [corner_count, layer_count, batch_count] = [reader.count()?, reader.count()?, reader.count()?];
        reader.skip(16)?;
        let corners = reader.records(corner_count, 16, |from| {
            Ok(Corner { screen: from.floats()?, texture: from.floats()? })
        })?;
        let spans = reader.records(layer_count, 8, |from| Ok([from.count()?, from.count()?]))?;
        let batches =
            reader.records(batch_count, 12, |from| Ok([from.count()?, from.count()?, from.count()?]))?;
        let tiles = read_tiles(reader.at(bitmap_at)?).within(|| "the tiles")?;
        let stray = || Error::damaged("a layer names a quad or a tile that is not there");
        let (mut layers, mut total) = (Vec::new(), 0);
        for [first, count] in spans {
            let mut quads = Vec::new();
            for &[tile, first, count] in
                batches.get(first..).and_then(|rest| rest.get(..count)).ok_or_else(stray)?
            {
                let corners = corners.get(first..).and_then(|rest| rest.get(..count));
                let corners = corners.filter(|_| tile < tiles.len()).ok_or_else(stray)?;
                quads.extend(corners.as_chunks().0.iter().map(|&corners| Quad { tile, corners }));
                total += 1 + count / 4;
                if total > limits::BACKGROUND_QUADS {
                    return Err(Error::too_large(format!(
                        "a background of over {} quads",
                        limits::BACKGROUND_QUADS
                    )));
                }
            }
            layers.push(quads);
        }
        Ok(Self { layers, tiles })
    }

    /// With the gzip wrapper, at this level of compression.
    pub fn write(&self, depth: Depth, level: u8) -> Vec<u8> {
        let quads: Vec<_> = self.layers.iter().flatten().collect();
        let mut to = Writer::little();
        to.bytes(MAGIC).u32(0).count(4 * quads.len()).count(self.layers.len()).count(quads.len()).zeros(16);
        for corner in quads.iter().flat_map(|quad| &quad.corners) {
            to.floats(&corner.screen).floats(&corner.texture);
        }
        let mut first = 0;
        for layer in &self.layers {
            to.count(first).count(layer.len());
            first += layer.len();
        }
        for (index, quad) in quads.iter().enumerate() {
            to.count(quad.tile).count(4 * index).u32(4);
        }
        let bitmap_at = to.position();
        to.patch(4, |at| at.count(bitmap_at)).bytes(b"BM  F\0\0\0").zeros(8).count(self.tiles.len());
        to.zeros(12).u32(1).u32(depth as u32).pad_to(bitmap_at + BITMAP_HEADER_BYTES);
        for tile in &self.tiles {
            to.count(tile.width()).count(tile.height());
            match depth {
                Depth::Bits32 => to.bytes(tile.pixels().as_flattened()),
                Depth::Bits16 => tile.pixels().iter().fold(&mut to, |to, pixel| {
                    let [r, g, b, a] = pixel.map(u16::from);
                    to.u16(r >> 3 | g >> 3 << 5 | b >> 3 << 10 | a >> 7 << 15)
                }),
            };
        }
        gzip::compress(&to.finish(), level)
    }
}

fn quad(tile: usize, left: usize, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Quad {
    let corner = |(across, down): (usize, usize)| Corner {
        screen: [(x + across) as f32 / 320.0 - 1.0, 1.0 - (y + down) as f32 / 240.0],
        texture: [(left + across) as f32 / SIDE as f32, down as f32 / SIDE as f32],
    };
    Quad { tile, corners: [(0, 0), (width, 0), (width, height), (0, height)].map(corner) }
}

fn read_tiles(mut from: Reader) -> Result<Vec<Surface<Rgba>>> {
    let header = from.take(BITMAP_HEADER_BYTES)?;
    let (count, depth) = (header.at(16)?.count()?, header.at(36)?.u32()?);
    from.records(count, 8, |from| {
        let (width, height) = (from.count()?, from.count()?);
        let area = limits::picture_pixels(width, height)?;
        let widen = |&bytes: &[u8; 2]| {
            let pixel = u16::from_le_bytes(bytes);
            let channel = |shift: u16| (pixel >> shift << 3) as u8;
            [channel(0), channel(5), channel(10), if pixel >> 15 == 1 { 255 } else { 0 }]
        };
        let pixels = match depth {
            32 => from.bytes(4 * area)?.as_chunks().0.to_vec(),
            16 => from.bytes(2 * area)?.as_chunks().0.iter().map(widen).collect(),
            _ => return Err(Error::unsupported(format!("tiles of {depth} bits"))),
        };
        Surface::from_pixels(width, height, pixels)
    })
}
