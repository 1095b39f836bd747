//! Every dungeon, and how a user names one.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{Context, Error, Result};

use super::Library;
use super::kind::{self, Kind};
use crate::format::climate::{self, Climate};
use crate::format::json::{self, Place};
use crate::format::maps::{self, Placement};

const FIRST_DUNGEON: &str = "Privateer's Hold";
const ORSINIUM: u16 = 50015;

/// What can be created: a location's dungeon, or one block alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    Dungeon(Place),
    Block(String),
}

impl Site {
    pub fn name(&self) -> &str {
        match self {
            Self::Dungeon(place) => &place.location.name,
            Self::Block(name) => name,
        }
    }

    /// A name that [`Atlas::find`] takes and that no other site has.
    pub fn key(&self) -> String {
        match self {
            Self::Dungeon(place) => place_key(place),
            Self::Block(name) => name.clone(),
        }
    }

    pub fn place(&self) -> Option<&Place> {
        match self {
            Self::Dungeon(place) => Some(place),
            Self::Block(_) => None,
        }
    }

    /// Whether a new game begins here.
    pub(crate) fn is_first(&self) -> bool {
        self.name() == FIRST_DUNGEON
    }

    pub fn placements(&self) -> Vec<Placement> {
        let Some(layout) = self.place().and_then(|place| place.location.dungeon.as_ref()) else {
            return vec![Placement { grid: [0, 0], name: self.name().into(), start: true }];
        };
        let mut blocks = layout.blocks.clone();
        // Two of Orsinium's blocks share a square in the data, and the game moves one.
        if layout.id == ORSINIUM
            && let Some(block) = blocks.get_mut(13)
        {
            block.grid[1] = -2;
        }
        blocks
    }
}

/// A dungeon that can be chosen outside.
pub struct Way {
    /// As [`Site::key`] gives it.
    pub key: String,
    pub name: String,
}

fn place_key(place: &Place) -> String {
    format!("{}-{}", place.region, place.index)
}

#[derive(Debug, Default)]
pub struct Atlas {
    /// By region and index.
    dungeons: BTreeMap<(u8, u32), Place>,
    blocks: BTreeSet<String>,
    /// The block or location that the user named as a file.
    named: Option<Site>,
    /// What could not be read; the rest is still here.
    pub errors: Vec<Error>,
}

/// Letter case, spacing and apostrophes make no difference.
pub(crate) fn folded(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Atlas {
    pub fn read(library: &Library) -> Self {
        let mut atlas = Self { blocks: library.block_names(), ..Self::default() };
        if let Err(error) = atlas.read_maps(library) {
            atlas.errors.push(error);
        }
        let mut loose: Vec<_> = library.entries().filter(|(_, entry)| entry.kind == Kind::Location).collect();
        let is_named = |name: &str| library.named().is_some_and(|named| named.0 == name);
        loose.sort_by_key(|(name, entry)| (entry.layer, is_named(name)));
        for (name, _) in loose {
            match library.decode(name, json::read_location) {
                Ok(place) => {
                    if is_named(name) && place.location.dungeon.is_some() {
                        atlas.named = Some(Site::Dungeon(place.clone()));
                    }
                    atlas.add(place);
                }
                Err(error) => atlas.errors.push(error),
            }
        }
        if let Some((name, super::Entry { kind: Kind::Block(_), .. })) = library.named() {
            atlas.named = Some(Site::Block(name.into()));
        }
        atlas
    }

    fn read_maps(&mut self, library: &Library) -> Result<()> {
        let Some(archive) = library.archive(kind::MAPS)? else { return Ok(()) };
        let map = library.decode(kind::CLIMATE, climate::read).map_err(|error| self.errors.push(error)).ok();
        for region in maps::regions(archive) {
            let locations = maps::read_region(archive, region).in_file(kind::MAPS);
            for (index, location) in
                (0..).zip(locations.map_err(|error| self.errors.push(error)).unwrap_or_default())
            {
                let climate =
                    map.as_ref().and_then(|map| Climate::at(map, location.longitude, location.latitude));
                self.add(Place { region, index, climate: climate.unwrap_or(Climate::WOODLAND), location });
            }
        }
        Ok(())
    }

    fn add(&mut self, place: Place) {
        match place.location.dungeon {
            Some(_) => self.dungeons.insert((place.region, place.index), place),
            None => self.dungeons.remove(&(place.region, place.index)),
        };
    }

    pub fn dungeons(&self) -> impl Iterator<Item = &Place> {
        self.dungeons.values()
    }

    /// Each with the shortest name that finds it.
    pub(crate) fn dungeons_to_start(&self) -> impl Iterator<Item = (String, &Place)> {
        let mut namesakes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.dungeons()
            .for_each(|place| namesakes.entry(folded(&place.location.name)).or_default().push(place));
        self.dungeons().map(move |place| {
            let same = &namesakes[&folded(&place.location.name)];
            let first = same.iter().find(|other| other.region == place.region);
            let name = match first.is_some_and(|first| first.index == place.index) {
                true if same.iter().all(|other| other.region == place.region) => place.location.name.clone(),
                true => full_name(place),
                false => place_key(place),
            };
            (name, place)
        })
    }

    /// Where an exit of `site` leads on to: the site itself, then every other dungeon, the nearest first.
    pub(crate) fn ways_from(&self, site: &Site) -> Vec<Way> {
        let on_map = |place: &Place| [place.location.longitude.into(), i64::from(place.location.latitude)];
        let [east, north] = site.place().map(on_map).unwrap_or_default();
        let mut others = Vec::from_iter(self.dungeons().filter(|&place| Some(place) != site.place()));
        others.sort_by_key(|place| {
            on_map(place)[0].abs_diff(east).pow(2).saturating_add(on_map(place)[1].abs_diff(north).pow(2))
        });
        let others = others.into_iter().map(|place| Way { key: place_key(place), name: full_name(place) });
        [Way { key: site.key(), name: site.name().into() }].into_iter().chain(others).collect()
    }

    pub fn blocks(&self) -> &BTreeSet<String> {
        &self.blocks
    }

    pub fn named(&self) -> Option<&Site> {
        self.named.as_ref()
    }

    /// The dungeons with `words` in their name and region.
    pub(crate) fn search(&self, words: &str) -> Vec<&Place> {
        let words: Vec<_> = words.split([' ', ',', '/']).map(folded).collect();
        let matches = |place: &&Place| {
            let text = folded(&(place.location.name.clone() + &maps::region_name(place.region)));
            words.iter().all(|word| text.contains(word))
        };
        self.dungeons().filter(matches).collect()
    }

    /// By `NAME`, `NAME, REGION`, `REGION/NAME`, `REGION-INDEX` or a block's name. A name that two
    /// regions share is an error.
    pub(crate) fn exact(&self, start: &str) -> Result<Option<Site>> {
        let numbers = |(region, index): (&str, &str)| Some((region.parse().ok()?, index.parse().ok()?));
        if let Some(place) =
            start.trim().split_once('-').and_then(numbers).and_then(|key| self.dungeons.get(&key))
        {
            return Ok(Some(Site::Dungeon(place.clone())));
        }
        let block = start.trim().to_ascii_uppercase();
        let block = format!("{}.RDB", block.trim_end_matches(".JSON").trim_end_matches(".RDB"));
        if self.blocks.contains(&block) {
            return Ok(Some(Site::Block(block)));
        }
        let wanted = folded(start);
        let with_region = |place: &&Place| {
            let (name, region) = (folded(&place.location.name), folded(&maps::region_name(place.region)));
            wanted.strip_prefix(&name).or(wanted.strip_suffix(&name)).is_some_and(|rest| rest == region)
        };
        let mut found: Vec<_> =
            self.dungeons().filter(|place| folded(&place.location.name) == wanted).collect();
        if found.is_empty() {
            found = self.dungeons().filter(with_region).collect();
        }
        found.dedup_by_key(|place| place.region);
        if found.len() > 1 {
            let choices =
                found.iter().map(|place| format!("\"{}\"", full_name(place))).collect::<Vec<_>>().join(", ");
            return Err(Error::invalid(format!(
                "{start:?} is in {} regions; say which: {choices}",
                found.len()
            )));
        }
        Ok(found.first().map(|&place| Site::Dungeon(place.clone())))
    }

    /// With no name: the named file's, else where the game begins, else the first that there is.
    pub fn find(&self, start: Option<&str>) -> Result<Site> {
        let Some(start) = start else {
            let first =
                self.dungeons().find(|place| place.location.name == FIRST_DUNGEON).or(self.dungeons().next());
            let site = self.named.clone().or(first.cloned().map(Site::Dungeon));
            let site = site.or(self.blocks.first().cloned().map(Site::Block));
            return site.ok_or_else(|| {
                self.errors.first().cloned().unwrap_or(Error::missing("it has no dungeon or block"))
            });
        };
        self.exact(start)?.ok_or_else(|| {
            let near: Vec<_> = self.search(start).into_iter().take(5).map(full_name).collect();
            let advice = match (near.is_empty(), self.errors.first()) {
                (false, _) => format!("did you mean \"{}\"?", near.join("\" or \"")),
                (true, Some(error)) => format!("not all could be read: {error}"),
                (true, None) => "`greenroom info` lists them".into(),
            };
            Error::missing(format!("no dungeon or block is named {start:?}; {advice}"))
        })
    }
}

pub(crate) fn full_name(place: &Place) -> String {
    format!("{}, {}", place.location.name, maps::region_name(place.region))
}
