//! Decodes every file, and looks for faults in how they fit together.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use greenroom_core::tools::{Findings, Job, Progress};
use greenroom_core::{Context, Error, ErrorKind, Result, locked};
use greenroom_files::Game;

use super::{created, published, subjects, ways};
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

/// Checks what can be checked apart from the rest.
struct Examiner<'a> {
    library: &'a Library,
    has_meshes: bool,
    /// The pictures of each mesh; `None` if it cannot be read.
    meshes: Mutex<BTreeMap<MeshId, Option<BTreeSet<PictureId>>>>,
}

struct Checker<'a> {
    library: &'a Library,
    examiner: &'a Examiner<'a>,
    job: Job<'a>,
    has_the_games_maps: bool,
    has_rules: bool,
    blocks: BTreeMap<String, Needs>,
    pictures: BTreeSet<PictureId>,
}

pub fn check(game: &Game, progress: &dyn Progress) -> Result<Findings> {
    let library = &crate::title::library(game)?;
    let has = |is_wanted: fn(&Kind) -> bool| library.entries().any(|(_, entry)| is_wanted(&entry.kind));
    let has_meshes =
        has(|kind| matches!(kind, Kind::Mesh(_))) || matches!(library.archive(kind::MESHES), Ok(Some(_)));
    let examiner = &Examiner { library, has_meshes, meshes: Mutex::default() };
    let mut checker = Checker {
        library,
        examiner,
        job: Job::checking(),
        has_the_games_maps: !has(|kind| *kind == Kind::Location) && published::has_the_games_maps(library),
        has_rules: has(|kind| *kind == Kind::Rules),
        blocks: BTreeMap::new(),
        pictures: BTreeSet::new(),
    };
    let (subjects, atlas) = (subjects(library), Atlas::read(library));
    checker.job.each_step(
        &subjects,
        progress,
        |subject| subject.0.into(),
        |&(name, entry), job| examiner.file(name, entry, job),
    )?;
    let named = library.named().map(|named| named.0);
    if named.is_none_or(|name| name == kind::BLOCKS) {
        let names = Vec::from_iter(atlas.blocks());
        let needs = checker.job.each(&names, |name, job| Ok(examiner.block(name, &mut job.findings)))?;
        checker.blocks = names.into_iter().cloned().zip(needs).collect();
    }
    let mut sites = Vec::from_iter(atlas.named().cloned());
    if named.is_none_or(|name| name == kind::MAPS) {
        for error in &atlas.errors {
            // Without CLIMATE.PAK every dungeon is in woodland.
            fault(&mut checker.job.findings, error.kind() == ErrorKind::Missing, error.clone());
        }
        sites.extend(atlas.dungeons().cloned().map(Site::Dungeon));
    }
    sites.iter().for_each(|site| checker.site(&atlas, site));
    if has_meshes {
        ways::check(library, &sites, &mut checker.job)?;
    }
    if named.is_none() {
        published::check(library, &atlas, &mut checker.job.findings);
    }
    checker.finish()
}

/// The game's own faults are no sign of a bad copy, so they only warn.
fn fault(findings: &mut Findings, is_harmless: bool, error: Error) {
    if is_harmless { findings.warnings.push(error.to_string()) } else { findings.errors.push(error) }
}

fn check_archive(name: &str, archive: &Archive, job: &mut Job) -> Result<()> {
    // A record alone is too little work for a thread.
    job.each(&Vec::from_iter(archive.records.chunks(32)), |records, job| {
        for record in *records {
            let decode =
                |bytes: Vec<u8>| if name == kind::MESHES { Mesh::read(&bytes).map(drop) } else { Ok(()) };
            let what = if name == kind::MESHES { "mesh" } else { "record" };
            let result = record.data.read_all().and_then(decode).within(|| format!("{what} {}", record.key));
            job.findings.note(result.in_file(name));
        }
        Ok(())
    })?;
    Ok(())
}

impl Examiner<'_> {
    fn file(&self, name: &str, entry: &Entry, job: &mut Job) -> Result<()> {
        let library = self.library;
        let result = match entry.kind {
            Kind::Archive => Archive::open(&entry.file.data)
                .and_then(|archive| check_archive(name, &archive, job))
                .in_file(name),
            Kind::Packed => packed::members(&entry.file.data)
                .in_file(name)
                .and_then(|members| job.each(&members, |member, job| self.member(member, job)).map(drop)),
            Kind::Climate => library.decode(name, climate::read).map(drop),
            Kind::Texts => library.decode(name, text::read).map(drop),
            Kind::Palette => library.decode(name, palette::read).map(drop),
            Kind::Textures(0 | 1) | Kind::Block(_) | Kind::Rules => return Ok(()),
            Kind::Textures(archive) => match library.decode(name, texture::read) {
                Err(error) if texture::UNREADABLE.contains(&archive) => {
                    job.findings.warnings.push(error.to_string());
                    return Ok(());
                }
                records => records.map(drop),
            },
            Kind::Mesh(id) => library.mesh(id).map(drop),
            Kind::Location => library.decode(name, json::read_location).map(drop),
        };
        job.findings.note(result);
        Ok(())
    }

    fn member(&self, member: &packed::Member, job: &mut Job) -> Result<()> {
        let (library, name) = (self.library, member.name.to_ascii_uppercase());
        match library.archive(&name).transpose().filter(|_| library.file(&name).is_none()) {
            Some(Ok(archive)) => check_archive(&name, archive, job)?,
            Some(Err(error)) => job.findings.errors.push(error),
            None => drop(job.findings.note(member.read().in_file(kind::PACKED))),
        }
        Ok(())
    }

    fn block(&self, name: &str, findings: &mut Findings) -> Needs {
        let mut needs = Needs::default();
        if let Some(block) = findings.note(self.library.block(name)) {
            let is_the_games =
                self.library.file(name).is_none() && published::has_the_games_blocks(self.library);
            let faults = [Self::links(name, &block, findings), self.references(&block, &mut needs)].concat();
            faults.into_iter().for_each(|error| fault(findings, is_the_games, error.in_file(name)));
        }
        needs
    }

    fn links(name: &str, block: &Block, findings: &mut Findings) -> Vec<Error> {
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
                let cycle = Error::damaged(format!("the action chain through object {at} runs in a cycle"));
                findings.warnings.push(cycle.in_file(name).to_string());
            }
        }
        broken
    }

    fn references(&self, block: &Block, needs: &mut Needs) -> Vec<Error> {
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
                    let mut meshes = locked(&self.meshes);
                    match reference
                        .mesh()
                        .and_then(|id| meshes.entry(id).or_insert_with(|| read(id)).as_ref())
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
}

impl Checker<'_> {
    fn site(&mut self, atlas: &Atlas, site: &Site) {
        let table = site.place().map_or_else(TextureTable::default, TextureTable::of);
        // By number, since a name is the game's content.
        let title = format!("dungeon {}", site.key());
        let (placements, mut squares, mut faults) = (site.placements(), BTreeMap::new(), Vec::new());
        for maps::Placement { grid: grid @ [x, z], name, .. } in &placements {
            if let Some(other) = squares.insert(grid, name) {
                faults.push(Error::damaged(format!("blocks {other} and {name} overlap at {x}, {z}")));
            }
            if atlas.blocks().contains(name) {
                let examine = || self.examiner.block(name, &mut self.job.findings);
                let needs = self.blocks.entry(name.clone()).or_insert_with(examine);
                self.pictures.extend(needs.walls.iter().map(|&picture| table.apply(picture)));
            } else if !atlas.blocks().is_empty() {
                faults.push(Error::missing(format!("block {name} is missing")));
            }
        }
        if !placements.iter().any(|block| block.start) {
            faults.push(Error::damaged("it has no starting block"));
        }
        let findings = &mut self.job.findings;
        faults.into_iter().for_each(|error| fault(findings, self.has_the_games_maps, error.within(&title)));
        if atlas.blocks().is_empty() {
            findings.warnings.push("every block is missing, since there is no BLOCKS.BSA".into());
        } else if self.has_rules && self.library.rules_of(site).is_some() {
            let rules = created(self.library, site)
                .and_then(|manager| crate::engine::rules(self.library, site, &manager));
            findings.note(rules);
        }
    }

    fn finish(self) -> Result<Findings> {
        let Self { library, examiner, mut job, blocks, mut pictures, .. } = self;
        if !examiner.has_meshes && !blocks.is_empty() {
            job.findings.warnings.push("every mesh is missing, since there is no ARCH3D.BSA".into());
        } else if examiner.has_meshes {
            pictures.extend(blocks.values().flat_map(|needs| &needs.flats));
            let absent = job.each(&Vec::from_iter(pictures), |&id, _| Ok(library.picture(id).err()))?;
            job.findings.warnings.extend(absent.iter().flatten().map(Error::to_string));
        }
        let (mut findings, mut errors, mut warnings) = (job.findings, BTreeSet::new(), BTreeSet::new());
        findings.errors.retain(|error| errors.insert(error.to_string()));
        findings.warnings.retain(|warning| warnings.insert(warning.clone()));
        Ok(findings)
    }
}
