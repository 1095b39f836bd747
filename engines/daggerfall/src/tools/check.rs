//! Decodes every file, and looks for faults in how they fit together.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::tools::{Findings, Progress};
use greenroom_core::{Context, Error, ErrorKind, Result};
use greenroom_files::Game;

use super::{created, figures, subjects};
use crate::assets::kind::{self, Kind};
use crate::assets::{Atlas, Entry, Library, Site};
use crate::format::arch3d::Mesh;
use crate::format::bsa::Archive;
use crate::format::rdb::{Block, Resource};
use crate::format::{MeshId, PictureId, climate, json, maps, packed, palette, text, texture};
use crate::world::{Marker, TextureTable};

/// The pictures that a block shows.
#[derive(Default)]
struct Needs {
    /// Before the texture table.
    walls: BTreeSet<PictureId>,
    flats: BTreeSet<PictureId>,
}

struct Checker<'a> {
    library: &'a Library,
    findings: Findings,
    has_meshes: bool,
    /// The pictures of each mesh; `None` if it cannot be read.
    meshes: BTreeMap<MeshId, Option<BTreeSet<PictureId>>>,
    blocks: BTreeMap<String, Needs>,
    pictures: BTreeSet<PictureId>,
}

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let library = &crate::engine::library(game)?;
    let has_meshes = library.entries().any(|(_, entry)| matches!(entry.kind, Kind::Mesh(_)))
        || matches!(library.archive(kind::MESHES), Ok(Some(_)));
    let (findings, meshes, blocks, pictures) = Default::default();
    let mut checker = Checker { library, findings, has_meshes, meshes, blocks, pictures };
    let (subjects, atlas) = (subjects(library), Atlas::read(library));
    progress.add_work(subjects.len());
    for (name, entry) in subjects {
        checker.file(name, entry);
        progress.step_done(name);
    }
    let named = library.named().map(|named| named.0);
    if named.is_none_or(|name| name == kind::BLOCKS) {
        atlas.blocks().iter().for_each(|name| checker.block(name));
    }
    if named.is_none_or(|name| name == kind::MAPS) {
        for error in &atlas.errors {
            // Without CLIMATE.PAK every dungeon is in woodland.
            checker.fault(error.kind() == ErrorKind::Missing, error.clone());
        }
        atlas.dungeons().for_each(|place| checker.site(&atlas, &Site::Dungeon(place.clone())));
    }
    atlas.named().into_iter().for_each(|site| checker.site(&atlas, site));
    if named.is_none() {
        figures::check(library, &atlas, &mut checker.findings);
    }
    Ok(checker.finish())
}

impl Checker<'_> {
    fn file(&mut self, name: &str, entry: &Entry) {
        let library = self.library;
        let result = match entry.kind {
            Kind::Archive => {
                Archive::open(&entry.file.data).map(|archive| self.archive(name, &archive)).in_file(name)
            }
            Kind::Packed => packed::members(&entry.file.data)
                .in_file(name)
                .map(|members| members.iter().for_each(|member| self.member(member))),
            Kind::Climate => library.decode(name, climate::read).map(drop),
            Kind::Texts => library.decode(name, text::read).map(drop),
            Kind::Palette => library.decode(name, palette::read).map(drop),
            Kind::Textures(0 | 1) | Kind::Block(_) | Kind::Rules => return,
            Kind::Textures(archive) => match library.decode(name, texture::read) {
                Err(error) if texture::UNREADABLE.contains(&archive) => return self.warn(error),
                records => records.map(drop),
            },
            Kind::Mesh(id) => library.mesh(id).map(drop),
            Kind::Location => library.decode(name, json::read_location).map(drop),
        };
        self.findings.note(result);
    }

    fn member(&mut self, member: &packed::Member) {
        let (library, name) = (self.library, member.name.to_ascii_uppercase());
        match library.archive(&name).transpose().filter(|_| library.file(&name).is_none()) {
            Some(Ok(archive)) => self.archive(&name, archive),
            Some(Err(error)) => self.findings.errors.push(error),
            None => drop(self.findings.note(member.read().in_file(kind::PACKED))),
        }
    }

    fn archive(&mut self, name: &str, archive: &Archive) {
        for record in &archive.records {
            let decode =
                |bytes: Vec<u8>| if name == kind::MESHES { Mesh::read(&bytes).map(drop) } else { Ok(()) };
            let what = if name == kind::MESHES { "mesh" } else { "record" };
            let result = record.data.read_all().and_then(decode).within(|| format!("{what} {}", record.key));
            self.findings.note(result.in_file(name));
        }
    }

    fn warn(&mut self, error: Error) {
        self.findings.warnings.push(error.to_string());
    }

    /// The game's own faults are no sign of a bad copy, so they only warn.
    fn fault(&mut self, is_harmless: bool, error: Error) {
        if is_harmless { self.warn(error) } else { self.findings.errors.push(error) }
    }

    fn block(&mut self, name: &str) {
        if self.blocks.contains_key(name) {
            return;
        }
        let mut needs = Needs::default();
        if let Some(block) = self.findings.note(self.library.block(name)) {
            let is_the_games =
                self.library.file(name).is_none() && figures::has_the_games_blocks(self.library);
            let faults = [self.links(name, &block), self.references(&block, &mut needs)].concat();
            faults.into_iter().for_each(|error| self.fault(is_the_games, error.in_file(name)));
        }
        self.pictures.extend(&needs.flats);
        self.blocks.insert(name.into(), needs);
    }

    fn links(&mut self, name: &str, block: &Block) -> Vec<Error> {
        let offsets = BTreeSet::from_iter(block.objects().map(|object| object.offset));
        let links = block.objects().filter_map(|object| Some((object.offset, object.action()?.next)));
        let mut links: BTreeMap<_, _> = links.filter(|&(_, next)| next > 0).collect();
        let broken = links.iter().filter(|(_, next)| !offsets.contains(next)).map(|(from, next)| {
            Error::damaged(format!(
                "broken action link: object {from} leads to {next}, where there is no object"
            ))
        });
        let broken = broken.collect();
        while let Some((&first, _)) = links.first_key_value() {
            let (mut at, mut path) = (first, BTreeSet::new());
            while let Some(next) = links.remove(&at) {
                path.insert(std::mem::replace(&mut at, next));
            }
            if path.contains(&at) {
                self.warn(
                    Error::damaged(format!("the action chain through object {at} runs in a cycle"))
                        .in_file(name),
                );
            }
        }
        broken
    }

    fn references(&mut self, block: &Block, needs: &mut Needs) -> Vec<Error> {
        let mut missing = BTreeSet::new();
        for object in block.objects() {
            match &object.resource {
                Resource::Flat(flat) if Marker::of(flat.picture).is_none() => {
                    needs.flats.extend([flat.picture])
                }
                Resource::Model(model) if self.has_meshes => {
                    let Ok(reference) = block.reference(model) else { continue };
                    let read = |id| {
                        Some(self.library.mesh(id).ok()?.planes.iter().map(|plane| plane.picture).collect())
                    };
                    match reference
                        .mesh()
                        .and_then(|id| self.meshes.entry(id).or_insert_with(|| read(id)).as_ref())
                    {
                        Some(pictures) => needs.walls.extend(pictures),
                        None => missing.extend([&reference.model]),
                    }
                }
                _ => {}
            }
        }
        missing.into_iter().map(|model| Error::missing(format!("mesh {model} is missing"))).collect()
    }

    fn site(&mut self, atlas: &Atlas, site: &Site) {
        let table = site.place().map_or_else(TextureTable::default, TextureTable::of);
        let title = site.place().map_or_else(|| site.name().into(), crate::assets::full_name);
        let (placements, mut squares, mut faults) = (site.placements(), BTreeMap::new(), Vec::new());
        for maps::Placement { grid: grid @ [x, z], name, .. } in &placements {
            if let Some(other) = squares.insert(grid, name) {
                faults.push(Error::damaged(format!("blocks {other} and {name} overlap at {x}, {z}")));
            }
            if atlas.blocks().contains(name) {
                self.block(name);
                self.pictures.extend(self.blocks[name].walls.iter().map(|&picture| table.apply(picture)));
            } else if !atlas.blocks().is_empty() {
                faults.push(Error::missing(format!("block {name} is missing")));
            }
        }
        if !placements.iter().any(|block| block.start) {
            faults.push(Error::damaged("it has no starting block"));
        }
        let is_modded = self.library.entries().any(|(_, entry)| entry.kind == Kind::Location);
        let is_the_games = !is_modded && figures::has_the_games_maps(self.library);
        faults.into_iter().for_each(|error| self.fault(is_the_games, error.within(&title)));
        if atlas.blocks().is_empty() {
            self.findings.warnings.push("every block is missing, since there is no BLOCKS.BSA".into());
        } else if self.library.rules_of(site).is_some() {
            let rules = created(self.library, site)
                .and_then(|manager| crate::engine::rules(self.library, site, &manager));
            self.findings.note(rules);
        }
    }

    fn finish(mut self) -> Findings {
        if !self.has_meshes && !self.blocks.is_empty() {
            self.findings.warnings.push("every mesh is missing, since there is no ARCH3D.BSA".into());
        } else if self.has_meshes {
            let absent =
                self.pictures.iter().filter_map(|&id| Some(self.library.picture(id).err()?.to_string()));
            self.findings.warnings.extend(absent);
        }
        let (mut errors, mut warnings) = (BTreeSet::new(), BTreeSet::new());
        self.findings.errors.retain(|error| errors.insert(error.to_string()));
        self.findings.warnings.retain(|warning| warnings.insert(warning.clone()));
        self.findings
    }
}
