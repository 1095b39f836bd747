//! Fields at fixed offsets, which is how the formats are laid out and published.

pub(super) use greenroom_core::windows_1252::encode as encode_text;
use greenroom_core::{Reader, Result, Rgb, Writer, windows_1252};
use greenroom_gfx::{Palette, Point, Rect};

use super::{Name, Position, Slot};

pub(super) const VERSION_5: u32 = 0x0005_0000;

pub(super) fn decode_text(bytes: &[u8]) -> Name {
    windows_1252::decode(bytes).into()
}

pub(super) trait Fields: Sized {
    fn long(&self, at: usize) -> Result<i32>;
    fn short(&self, at: usize) -> Result<i32>;
    fn double(&self, at: usize) -> Result<f64>;
    fn name(&self, at: usize) -> Result<Name>;
    /// A cursor at each record. The last may lack its tail, so each field is checked as it is read.
    fn table(&self, first: usize, count: i32, size: usize) -> Result<Vec<Self>>;
    /// Version 4's palette, through the gamma of 0.65 that it was shown with.
    fn old_palette(&self, at: usize) -> Result<Palette>;

    fn each<T>(
        &self,
        first: usize,
        count: i32,
        size: usize,
        read: impl FnMut(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.table(first, count, size)?.iter().map(read).collect()
    }

    fn slot(&self, at: usize) -> Result<Slot> {
        Ok(Slot(self.long(at)? as u32))
    }

    /// Container 0 is always the header, so it stands for none.
    fn link(&self, at: usize) -> Result<Option<Slot>> {
        Ok(Some(self.long(at)?).filter(|&slot| slot > 0).map(|slot| Slot(slot as u32)))
    }

    fn position_at(&self, at: usize) -> Result<Position> {
        Ok(Position([self.long(at)?, self.long(at + 4)?, self.long(at + 8)?]))
    }

    /// Stored y first.
    fn point(&self, at: usize) -> Result<Point> {
        Ok(Point::new(self.short(at + 2)?, self.short(at)?))
    }

    fn rect(&self, at: usize) -> Result<Rect> {
        let (corner, end) = (self.point(at)?, self.point(at + 4)?);
        Ok(Rect::new(corner.x, corner.y, end.x, end.y))
    }
}

impl Fields for Reader<'_> {
    fn long(&self, at: usize) -> Result<i32> {
        self.at(at)?.i32()
    }

    fn short(&self, at: usize) -> Result<i32> {
        self.at(at)?.i16().map(i32::from)
    }

    fn double(&self, at: usize) -> Result<f64> {
        let mut field = self.at(at)?;
        Some(field.f64()?).filter(|value| value.is_finite()).ok_or_else(|| field.damaged("not a number"))
    }

    fn name(&self, at: usize) -> Result<Name> {
        self.at(at)?.pascal().map(decode_text)
    }

    fn table(&self, first: usize, count: i32, size: usize) -> Result<Vec<Self>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let mut rest = self.at(first)?;
        if count < 0 || count as usize > rest.remaining().div_ceil(size) {
            return Err(rest.damaged(format!("{count} records of {size} bytes in {}", rest.remaining())));
        }
        (0..count).map(|_| rest.take(size.min(rest.remaining()))).collect()
    }

    fn old_palette(&self, at: usize) -> Result<Palette> {
        let shown = |level: i32| (255.0 * libm::pow(f64::from((level >> 8) as u8) / 255.0, 0.65)) as u8;
        let mut colours = self.each(at, 256, 8, |entry| {
            Ok(Rgb::new(shown(entry.short(2)?), shown(entry.short(4)?), shown(entry.short(6)?)))
        })?;
        (colours[0], colours[255]) = (Rgb::BLACK, Rgb::WHITE);
        Ok(colours.into())
    }
}

/// The counterpart of [`Fields`]: a container that grows to hold what is put in it.
pub(super) struct Layout(Writer);

impl Layout {
    pub fn new(tag: &[u8; 4]) -> Self {
        let mut writer = Writer::little();
        writer.u32(VERSION_5).u32(u32::from_be_bytes(*tag)).pad_to(0x18);
        Self(writer)
    }

    pub fn bytes(&mut self, at: usize, bytes: &[u8]) -> &mut Self {
        self.0.patch(at, |field| field.bytes(bytes));
        self
    }

    pub fn long(&mut self, at: usize, value: impl Into<i32>) -> &mut Self {
        self.bytes(at, &value.into().to_le_bytes())
    }

    pub fn short(&mut self, at: usize, value: i32) -> &mut Self {
        self.bytes(at, &(value as i16).to_le_bytes())
    }

    pub fn count(&mut self, at: usize, count: usize) -> &mut Self {
        self.long(at, count as i32)
    }

    pub(crate) fn double(&mut self, at: usize, value: f64) -> &mut Self {
        self.bytes(at, &value.to_le_bytes())
    }

    pub fn text(&mut self, at: usize, text: &str, width: usize) -> &mut Self {
        let mut bytes = encode_text(text);
        bytes.truncate(width - 1);
        self.0.patch(at, |field| field.pascal(&bytes).pad_to(width));
        self
    }

    pub fn name(&mut self, at: usize, name: &str) -> &mut Self {
        self.text(at, name, 16)
    }

    pub(crate) fn link(&mut self, at: usize, slot: impl Into<Option<Slot>>) -> &mut Self {
        self.long(at, slot.into().map_or(0, |slot| slot.0 as i32))
    }

    pub fn position(&mut self, at: usize, Position([x, y, z]): Position) -> &mut Self {
        self.long(at, x).long(at + 4, y).long(at + 8, z)
    }

    pub fn point(&mut self, at: usize, point: Point) -> &mut Self {
        self.short(at, point.y).short(at + 2, point.x)
    }

    pub(crate) fn rect(&mut self, at: usize, rect: Rect) -> &mut Self {
        self.point(at, rect.top_left()).point(at + 4, Point::new(rect.right, rect.bottom))
    }

    /// Gives `write` each item and the offset of its record.
    pub fn table<T>(
        &mut self,
        first: usize,
        size: usize,
        items: &[T],
        mut write: impl FnMut(&mut Self, usize, &T),
    ) -> &mut Self {
        self.0.pad_to(first + size * items.len());
        for (index, item) in items.iter().enumerate() {
            write(self, first + size * index, item);
        }
        self
    }

    pub fn finish(&mut self) -> Vec<u8> {
        std::mem::replace(&mut self.0, Writer::little()).finish()
    }
}
