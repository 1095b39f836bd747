//! The game's assets, with the type that has been set and the pictures that have been made from them.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use greenroom_core::{Cache, limits};
use greenroom_gfx::text::{Fonts, Glyph};

use super::{Field, Layout, Look};
use crate::assets::{AssetId, Assets, Bitmap, Recent};

const TYPE_BYTES: usize = 2 << 20;

#[derive(Debug)]
pub struct Resources {
    assets: Assets,
    pub(crate) fonts: Fonts,
    /// Of the movies that play, by their names in lower case.
    pub(super) embedded_fonts: BTreeMap<String, AssetId>,
    /// By font, size, smoothness and character.
    pub(super) embedded_glyphs: Cache<(AssetId, u16, bool, char), Glyph>,
    pub(super) layouts: Recent<Field, Layout>,
    pub(super) renderings: Recent<(Look, bool), Bitmap>,
}

impl Resources {
    pub fn new(assets: Assets) -> Self {
        Self {
            assets,
            fonts: Fonts::default(),
            embedded_fonts: BTreeMap::new(),
            embedded_glyphs: Cache::new(TYPE_BYTES),
            layouts: Recent::new(TYPE_BYTES),
            renderings: Recent::new(limits::CACHE_BYTES / 4),
        }
    }

    pub(crate) fn use_fonts(&mut self, fonts: BTreeMap<String, AssetId>) {
        if self.embedded_fonts != fonts {
            self.embedded_fonts = fonts;
            self.layouts.clear();
            self.renderings.clear();
        }
    }
}

impl Deref for Resources {
    type Target = Assets;

    fn deref(&self) -> &Assets {
        &self.assets
    }
}

impl DerefMut for Resources {
    fn deref_mut(&mut self) -> &mut Assets {
        &mut self.assets
    }
}
