use greenroom_core::{Error, Picture, Result, limits};
use serde::{Deserialize, Serialize};

use crate::{Point, Rect};

/// A grid of anything: palette indices, colours, depths or flags. Rows run from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<T>")]
pub struct Surface<T> {
    width: usize,
    height: usize,
    pixels: Vec<T>,
}

#[derive(Deserialize)]
struct Unchecked<T> {
    width: usize,
    height: usize,
    pixels: Vec<T>,
}

impl<T> TryFrom<Unchecked<T>> for Surface<T> {
    type Error = Error;

    fn try_from(saved: Unchecked<T>) -> Result<Self> {
        Self::from_pixels(saved.width, saved.height, saved.pixels)
    }
}

impl<T> Surface<T> {
    pub fn from_pixels(width: usize, height: usize, pixels: Vec<T>) -> Result<Self> {
        if limits::picture_pixels(width, height)? != pixels.len() {
            return Err(Error::damaged(format!("{} pixels for a picture of {width}x{height}", pixels.len())));
        }
        Ok(Self { width, height, pixels })
    }

    /// For sizes that are already trusted.
    pub fn from_fn(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> T) -> Self {
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self { width, height, pixels }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    #[inline]
    pub fn pixels(&self) -> &[T] {
        &self.pixels
    }

    #[inline]
    pub fn pixels_mut(&mut self) -> &mut [T] {
        &mut self.pixels
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.pixels[y * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    pub fn byte_size(&self) -> usize {
        size_of_val(self.pixels.as_slice())
    }
}

impl<T: Copy> Surface<T> {
    /// Refuses a size beyond the limits.
    pub fn new(width: usize, height: usize, fill: T) -> Result<Self> {
        Ok(Self { width, height, pixels: vec![fill; limits::picture_pixels(width, height)?] })
    }

    #[inline]
    pub fn get(&self, at: Point) -> Option<T> {
        self.bounds().contains(at).then(|| self.pixels[at.y as usize * self.width + at.x as usize])
    }

    /// Does nothing outside the surface.
    #[inline]
    pub fn set(&mut self, at: Point, value: T) {
        if self.bounds().contains(at) {
            self.pixels[at.y as usize * self.width + at.x as usize] = value;
        }
    }

    pub fn fill(&mut self, area: Rect, value: T) {
        let area = area.intersection(self.bounds());
        for y in area.top..area.bottom {
            self.row_mut(y as usize)[area.left as usize..area.right as usize].fill(value);
        }
    }

    /// Copies `area` of `source` so that its corner lands on `to`, clipped to both surfaces.
    pub fn copy_from(&mut self, source: &Self, area: Rect, to: Point) {
        let shift = to - area.top_left();
        let target = area.intersection(source.bounds()).offset(shift).intersection(self.bounds());
        let from = target.top_left() - shift;
        let width = target.width() as usize;
        for row in 0..target.height() {
            let line = &source.row((from.y + row) as usize)[from.x as usize..][..width];
            self.row_mut((target.top + row) as usize)[target.left as usize..][..width].copy_from_slice(line);
        }
    }

    pub fn to_picture(&self, rgba: impl Fn(T) -> [u8; 4]) -> Picture {
        let mut picture = Picture::new(self.width, self.height);
        picture.pixels_mut().iter_mut().zip(&self.pixels).for_each(|(pixel, &own)| *pixel = rgba(own));
        picture
    }

    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Surface<U> {
        Surface {
            width: self.width,
            height: self.height,
            pixels: self.pixels.iter().copied().map(convert).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_clipped_to_both_surfaces() {
        let source = Surface::from_fn(2, 2, |x, y| 1 + x + 2 * y);
        let mut target = Surface::new(3, 2, 0).unwrap();
        target.copy_from(&source, Rect::new(-1, 0, 9, 9), Point::new(1, -1));
        assert_eq!(target.pixels(), [0, 0, 3, 0, 0, 0]);
    }
}
