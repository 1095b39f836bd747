//! The text of stored scripts, worked out when an error or a debugger first needs it.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenroom_core::debugging::Line;

use crate::assets::{AssetId, Assets};
use crate::lingo::listing::Listing;
use crate::lingo::machine::{Callee, Code, Origin};
use crate::mods::text;

const LONGEST_QUOTATION: usize = 160;

#[derive(Default)]
pub(crate) struct Listings(BTreeMap<AssetId, Entry>);

struct Entry {
    name: Arc<str>,
    listing: Option<Listing>,
}

impl Listings {
    fn entry(&mut self, assets: &mut Assets, id: &AssetId) -> Option<&mut Entry> {
        if !self.0.contains_key(id) {
            let movie = assets.movie(&id.file).ok()?;
            let title = text(&movie, &movie.members.get(&id.member)?.name);
            let title = if title.is_empty() { title } else { format!(" \"{title}\"") };
            let name = format!("{}, script of {}{title}", id.file, id.member).into();
            self.0.insert(id.clone(), Entry { name, listing: None });
        }
        self.0.get_mut(id)
    }

    fn listed(&mut self, assets: &mut Assets, id: &AssetId) -> Option<(&Arc<str>, &Listing)> {
        let Entry { name, listing } = self.entry(assets, id)?;
        if listing.is_none() {
            let movie = assets.movie(&id.file).ok()?;
            *listing = Some(Listing::new(
                movie.scripts.get(&id.member)?,
                &movie.members.get(&id.member)?.script_source,
            ));
        }
        Some((name, listing.as_ref()?))
    }

    fn whole_text(&mut self, assets: &mut Assets, id: &AssetId) -> Option<String> {
        let movie = assets.movie(&id.file).ok()?;
        Some(text(&movie, &self.listed(assets, id)?.1.text))
    }

    pub(super) fn name(&mut self, assets: &mut Assets, code: &Code) -> Option<String> {
        let Origin::Stored { member, .. } = code.origin() else { return None };
        Some(self.entry(assets, member)?.name.to_string())
    }

    /// Of a script whose name has been given out.
    pub(super) fn text(&mut self, assets: &mut Assets, name: &str) -> Option<String> {
        let id = self.0.iter().find(|(_, entry)| *entry.name == *name)?.0.clone();
        self.whole_text(assets, &id)
    }

    pub(super) fn text_of_line(&mut self, assets: &mut Assets, code: &Code, number: u32) -> Option<String> {
        let Origin::Stored { member, .. } = code.origin() else { return None };
        let (movie, listing) = (assets.movie(&member.file).ok()?, self.listed(assets, member)?.1);
        let mut lines = listing.text.split(|byte| matches!(byte, b'\r' | b'\n'));
        let line = text(&movie, lines.nth(number.checked_sub(1)? as usize)?);
        Some(line.trim().chars().take(LONGEST_QUOTATION).collect())
    }

    /// With whether the instruction begins a statement.
    pub(super) fn line(
        &mut self,
        assets: &mut Assets,
        callee: &Callee,
        instruction: usize,
    ) -> Option<(Line, bool)> {
        let Origin::Stored { member, part } = callee.code.origin() else { return None };
        let (name, listing) = self.listed(assets, member)?;
        let (number, begins) = listing.line(*part, callee.handler, instruction)?;
        Some((Line { script: Arc::clone(name), number }, begins))
    }
}
