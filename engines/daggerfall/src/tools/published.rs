//! Published figures for the game's own files. `docs/daggerfall.md` gives their sources.

use std::collections::BTreeSet;
use std::fmt::Debug;

use greenroom_core::Error;
use greenroom_core::tools::Findings;

use super::created;
use crate::assets::kind::{self, Kind};
use crate::assets::{Atlas, Library};
use crate::format::arch3d::{Mesh, Version};
use crate::format::bsa::{Archive, Key};
use crate::format::rdb::{Block, Resource};
use crate::format::{MeshId, PictureId, maps, texture};
use crate::world::TextureTable;

const MESHES: usize = 10_251;
const BLOCK_RECORDS: usize = 1_295;
const MAP_RECORDS: usize = 248;
const TEXTURE_FILES: usize = 472;

/// An archive with over half of the published records is taken for the game's own.
fn the_games<'a>(library: &'a Library, name: &str, published: usize) -> Option<&'a Archive> {
    library.archive(name).ok()?.filter(|archive| archive.records.len() > published / 2)
}

pub fn has_the_games_blocks(library: &Library) -> bool {
    the_games(library, kind::BLOCKS, BLOCK_RECORDS).is_some()
}

/// A home-made MAPS.BSA may well have every region, but not their megabytes of towns.
pub fn has_the_games_maps(library: &Library) -> bool {
    the_games(library, kind::MAPS, MAP_RECORDS).is_some()
        && library.file(kind::MAPS).is_some_and(|file| file.data.size() > 4 << 20)
}

struct Tally<'a>(&'a mut Findings);

impl Tally<'_> {
    fn exact<T: PartialEq + Debug>(&mut self, what: &str, found: T, published: T) {
        if found == published {
            self.0.notes.push(format!("{what}: {found:?}, as published"));
        } else {
            self.0.errors.push(Error::damaged(format!("{what}: {found:?}, but {published:?} is published")));
        }
    }

    /// For a figure that was taken after Daggerfall Unity's repairs, or by its way of counting.
    fn repaired<T: PartialEq + Debug>(&mut self, what: &str, found: T, published: T) {
        if found == published {
            return self.exact(what, found, published);
        }
        self.0
            .warnings
            .push(format!("{what}: {found:?}; Daggerfall Unity, with its repairs, has {published:?}"));
    }
}

pub fn check(library: &Library, atlas: &Atlas, findings: &mut Findings) {
    let tally = &mut Tally(findings);
    if let Some(archive) = the_games(library, kind::MESHES, MESHES) {
        meshes(archive, tally);
    }
    if let Some(archive) = the_games(library, kind::BLOCKS, BLOCK_RECORDS) {
        blocks(archive, tally);
    }
    if let Some(archive) = the_games(library, kind::MAPS, MAP_RECORDS).filter(|_| has_the_games_maps(library))
    {
        locations(archive, tally);
        if !library.entries().any(|(_, entry)| matches!(entry.kind, Kind::Block(_) | Kind::Location)) {
            dungeons(library, atlas, tally);
        }
    }
    textures(library, tally);
}

fn meshes(archive: &Archive, tally: &mut Tally) {
    let sizes = archive.records.iter().map(|record| record.data.size());
    tally.exact("ARCH3D.BSA records", archive.records.len(), MESHES);
    tally.exact(
        "least and greatest mesh in bytes",
        sizes.clone().min().zip(sizes.max()).unwrap_or_default(),
        (212, 81_394),
    );
    tally.exact("record of mesh 456", archive.position(&Key::Number(456)).unwrap_or(0), 5557);
    let (mut old, mut totals) = ([0; 2], [0; 3]);
    for (index, record) in archive.records.iter().enumerate() {
        let (&Key::Number(id), Ok(mesh)) =
            (&record.key, record.data.read_all().and_then(|bytes| Mesh::read(&bytes)))
        else {
            continue;
        };
        old = [
            old[0] + u32::from(mesh.version == Version::V26),
            old[1] + u32::from(mesh.version == Version::V25),
        ];
        let corners: Vec<_> = mesh.planes.iter().map(|plane| mesh.outline(MeshId(id), plane).len()).collect();
        let groups = BTreeSet::from_iter(mesh.planes.iter().map(|plane| plane.picture)).len();
        let counts =
            [corners.iter().sum(), corners.iter().map(|count| count.saturating_sub(2)).sum(), groups];
        totals = [0, 1, 2].map(|part| totals[part] + counts[part]);
        let published = match index {
            0 => (44_005, 37_094, [140, 72, 5]),
            5557 => (456, 838 * 256, [1278, 638, 7]),
            _ => continue,
        };
        tally.exact(
            &format!("id and radius of mesh record {index}"),
            (id, mesh.radius),
            (published.0, published.1),
        );
        tally.repaired(
            &format!("vertices, triangles and textures of mesh record {index}"),
            counts,
            published.2,
        );
    }
    tally.exact("meshes of versions 2.6 and 2.5", old, [135, 9]);
    tally.repaired(
        "vertices, triangles and texture groups of all meshes",
        totals,
        [797_433, 388_475, 31_922],
    );
}

fn blocks(archive: &Archive, tally: &mut Tally) {
    let count = |first: &str, last: &str| {
        let names = archive.records.iter().map(|record| record.key.to_string());
        names.filter(|name| name.starts_with(first) && name.ends_with(last)).count()
    };
    tally.exact("BLOCKS.BSA records", archive.records.len(), BLOCK_RECORDS);
    tally.exact(
        "RMB, RDB and RDI records",
        [".RMB", ".RDB", ".RDI"].map(|last| count("", last)),
        [920, 187, 187],
    );
    tally.exact(
        "N, S, W, B and M blocks",
        ["N", "S", "W", "B", "M"].map(|first| count(first, ".RDB")),
        [93, 40, 30, 15, 9],
    );
    let stored = archive.records.iter().filter(|record| record.key.to_string().ends_with(".RDB"));
    let blocks: Vec<_> =
        stored.filter_map(|record| Block::read(&record.data.read_all().ok()?).ok()).collect();
    let grids = [16, 64].map(|cells| blocks.iter().filter(|block| block.cells.len() == cells).count());
    tally.exact("blocks of 16 and 64 cells", grids, [182, 5]);
    let (mut objects, mut radii) = ([0; 2], [0; 3]);
    for object in blocks.iter().flat_map(Block::objects) {
        match &object.resource {
            Resource::Model(_) => objects[0] += 1,
            Resource::Flat(_) => objects[1] += 1,
            Resource::Light(light) => radii[usize::from(light.radius / 64).min(2)] += 1,
        }
    }
    tally.repaired("models and flats of all blocks", objects, [22_962, 12_238]);
    tally.exact("lights of radius under 64, under 128 and more", radii, [1291, 2803, 174]);
}

fn locations(archive: &Archive, tally: &mut Tally) {
    let regions = maps::regions(archive)
        .into_iter()
        .map(|region| maps::read_region(archive, region).unwrap_or_default());
    let regions: Vec<_> = regions.collect();
    let sizes = regions.iter().flatten().filter_map(|location| Some(location.dungeon.as_ref()?.blocks.len()));
    tally.exact("MAPS.BSA records", archive.records.len(), MAP_RECORDS);
    tally.exact("regions with locations", regions.iter().filter(|region| !region.is_empty()).count(), 45);
    tally.exact("locations", regions.iter().flatten().count(), 15_251);
    tally.exact("dungeons", sizes.clone().count(), 4232);
    tally.exact("blocks of the largest dungeon", sizes.max().unwrap_or(0), 22);
}

fn dungeons(library: &Library, atlas: &Atlas, tally: &mut Tally) {
    let hold = atlas.find(Some("17-179")).and_then(|site| created(library, &site));
    let counts = hold.map(|manager| manager.dungeon().counts());
    let counts =
        counts.map(|counts| [counts.objects, counts.flats, counts.lights, counts.doors, counts.exits]);
    let what = "objects, flats, lights, doors and exits of Privateer's Hold";
    tally.exact(what, counts.unwrap_or_default(), [365, 186, 71, 58, 1]);
    for (id, published) in [
        (50050, [23, 22, 19, 22, 20]),
        (50027, [19, 20, 22, 23, 20]),
        (50029, [23, 19, 19, 20, 20]),
        (50033, [120, 123, 122, 122, 119]),
    ] {
        let place = atlas
            .dungeons()
            .find(|place| place.location.dungeon.as_ref().is_some_and(|layout| layout.id == id));
        let found = place.map(|place| TextureTable::of(place).archives).unwrap_or_default();
        tally.exact(&format!("texture table of dungeon {id}"), found, published);
    }
}

fn textures(library: &Library, tally: &mut Tally) {
    let files = library.entries().filter_map(|(name, entry)| match entry.kind {
        Kind::Textures(archive) => Some((name, archive)),
        _ => None,
    });
    let files: Vec<_> = files.collect();
    if files.len() <= TEXTURE_FILES / 2 {
        return;
    }
    tally.exact("TEXTURE files", files.len(), TEXTURE_FILES);
    let counts =
        files.iter().filter(|file| !texture::UNREADABLE.contains(&file.1)).map(|&(name, archive)| {
            let records = || library.decode(name, texture::read).unwrap_or_default();
            let frames = if archive < 2 {
                vec![1; 128]
            } else {
                records().iter().map(|record| record.frames.len()).collect()
            };
            [frames.len(), frames.iter().sum()]
        });
    tally.repaired(
        "texture records and frames",
        counts.fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]),
        [6713, 11_211],
    );
    for (archive, published) in [(2, 432_595), (267, 795_245), (233, 44_471), (253, 43_221)] {
        let record = library.picture(PictureId::new(archive, 0)).unwrap_or_default();
        let sum: u32 = record
            .frames
            .iter()
            .take(1)
            .flat_map(|frame| frame.pixels())
            .map(|&index| u32::from(index))
            .sum();
        tally.exact(&format!("sum of the first picture of {}", texture::file_name(archive)), sum, published);
    }
}
