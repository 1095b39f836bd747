use std::ops::{Index, IndexMut};

use greenroom_core::Rgb;
use serde::{Deserialize, Serialize};

/// 256 colours; those that a file leaves out are black.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Rgb>", into = "Vec<Rgb>")]
pub struct Palette(pub [Rgb; 256]);

impl Default for Palette {
    fn default() -> Self {
        Self([Rgb::BLACK; 256])
    }
}

impl Palette {
    /// From black to white.
    pub fn greys() -> Self {
        (0..=255).map(|level| Rgb::new(level, level, level)).collect()
    }
}

impl FromIterator<Rgb> for Palette {
    fn from_iter<I: IntoIterator<Item = Rgb>>(colours: I) -> Self {
        let mut colours = colours.into_iter().fuse();
        Self(std::array::from_fn(|_| colours.next().unwrap_or_default()))
    }
}

impl From<Vec<Rgb>> for Palette {
    fn from(colours: Vec<Rgb>) -> Self {
        colours.into_iter().collect()
    }
}

impl From<Palette> for Vec<Rgb> {
    fn from(palette: Palette) -> Self {
        palette.0.to_vec()
    }
}

impl Index<u8> for Palette {
    type Output = Rgb;

    #[inline]
    fn index(&self, index: u8) -> &Rgb {
        &self.0[usize::from(index)]
    }
}

impl IndexMut<u8> for Palette {
    fn index_mut(&mut self, index: u8) -> &mut Rgb {
        &mut self.0[usize::from(index)]
    }
}
