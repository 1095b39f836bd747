//! What others have published about the US disc, for `check` to hold an owner's copy against.

use std::fmt::Debug;

use greenroom_core::tools::Findings;
use greenroom_core::{Error, Result};

use crate::format::fixed::Vector;
use crate::format::playstation::mdec::Header;
use crate::format::{
    Animations, Database, Disc, Executable, FileNumber, LevelNumber, Models, Part, Rooms, SkeletonId,
    Template,
};

const STILLS: [(&str, [u16; 3]); 5] = [
    ("LEGAL512.BS", [21408, 3, 2]),
    ("THQ512.BS", [6240, 1, 2]),
    ("NICK512.BS", [15264, 1, 2]),
    ("NSPAC512.BS", [14624, 1, 2]),
    ("E3SCR512.BS", [21568, 7, 3]),
];

fn figure<T: PartialEq + Debug>(findings: &mut Findings, what: &str, published: T, found: Result<T>) {
    match found {
        Ok(found) if found == published => findings.notes.push(format!("{what}: {found:?}, as published")),
        Ok(found) => findings
            .errors
            .push(Error::invalid(format!("{what}: {found:?}, where {published:?} is published"))),
        Err(error) => findings.errors.push(error.within(what)),
    }
}

/// How many sectors have each of the submodes 0x08, 0x64, 0x48, 0x42, 0x20 and 0, without the bits that end
/// a record or a file.
fn submodes(disc: &Disc) -> Result<[u32; 6]> {
    let mut counts = [0; 256];
    for first in (0..disc.image.sector_count()).step_by(256) {
        let sectors =
            disc.image.raw_sectors(first, (disc.image.sector_count() - first).min(256))?.read_all()?;
        sectors.chunks_exact(2352).for_each(|sector| counts[usize::from(sector[18] & 0x7e)] += 1);
    }
    Ok([0x08, 0x64, 0x48, 0x42, 0x20, 0].map(|submode| counts[submode]))
}

pub fn check(disc: &Disc, findings: &mut Findings) {
    let executable = &disc.executable;
    figure(findings, "sectors", 258_684, Ok(disc.image.sector_count()));
    figure(findings, "sectors by submode", [87_950, 132_763, 29_568, 7526, 154, 723], submodes(disc));
    figure(findings, "bytes of the executable", 743_424, Ok(executable.bytes().len()));
    figure(findings, "entry point", 0x8009_77e8, executable.entry_point());
    let entries: Result<Vec<_>> =
        (0..Executable::FILES).map(|number| executable.file(FileNumber(number))).collect();
    figure(
        findings,
        "unused entries of the file table",
        29,
        entries.map(|all| all.iter().filter(|entry| entry.is_none()).count()),
    );
    figure(
        findings,
        "sectors of OPEN.BIN",
        Some(7071),
        executable.file(FileNumber(0)).map(|entry| entry.map(|(_, size)| size / 2336)),
    );
    let templates = disc.parse(Part::Templates, LevelNumber(0), Template::read_all);
    figure(findings, "templates", 1272, templates.map(|all| all.map_or(0, |all| all.len())));

    let each_level = || disc.levels().into_iter();
    let models: Result<Vec<_>> =
        each_level().filter_map(|level| disc.parse(Part::Models, level, Models::read).transpose()).collect();
    let counts = models.map(|files| {
        let all = || files.iter().flat_map(|file| file.by_id.values());
        (all().count(), all().map(|model| model.mesh.faces.len()).sum::<usize>())
    });
    figure(findings, "models and their faces", (6286, 226_892), counts);
    let most_rooms = each_level().try_fold(0, |most, level| {
        Ok(disc.parse(Part::Rooms, level, Rooms::read)?.map_or(0, |rooms| rooms.0.len()).max(most))
    });
    figure(findings, "most rooms in a level", 76, most_rooms);
    let level = |number| Database::read(disc, LevelNumber(number));
    let count = |animations: &Animations| animations.0.len();
    figure(findings, "animations of level 0", 140, level(0).map(|data| count(&data.animations)));
    let golf = level(22).map(|data| {
        (data.models.by_id.len(), data.skeletons.0.get(&SkeletonId(1)).map(|it| it.joints.len()))
    });
    figure(findings, "models of level 22, and joints of its first skeleton", (215, Some(15)), golf);

    let hub = level(1);
    let kinds = |data: &Database| {
        let [posts, sources, rooms, spots, others] = data.landmarks.counts();
        [data.placements.len(), rooms, spots, posts, sources, others]
    };
    let of_hub = hub.as_ref().map_err(Clone::clone);
    figure(findings, "the hub's placements by kind", [264, 43, 7, 5, 4, 1], of_hub.clone().map(kinds));
    figure(findings, "the hub's rooms", 44, of_hub.clone().map(|data| data.rooms.0.len()));
    let holds_start = |data: &Database| {
        data.rooms.0.get(23).is_some_and(|room| room.bounds.holds(Vector::new(5775, 779, 19403)))
    };
    figure(findings, "room 23 of the hub holds the start", true, of_hub.map(holds_start));

    for (name, published) in STILLS {
        let file = disc.tree.find(name).ok_or_else(|| Error::missing("it is absent"));
        let header = file.and_then(|file| Header::read(&file.data.head(8)?));
        figure(
            findings,
            name,
            published,
            header.map(|header| [header.words, header.quantiser, header.version]),
        );
    }
}
