//! The Tallow Crypt: five blocks in the game's own archives.

mod art;
mod crypt;
mod furniture;
mod grid;
mod shapes;
mod site;
mod sounds;

use greenroom_core::Result;
use greenroom_daggerfall::assets::kind;
use greenroom_daggerfall::format::climate::{self, Climate};
use greenroom_daggerfall::format::maps::{self, Layout, Location};
use greenroom_daggerfall::format::{palette, text};
use greenroom_daggerfall::world::TextureTable;
use greenroom_gfx::Surface;

use crate::{Demo, Files};

pub const DEMO: Demo = Demo {
    engine: "daggerfall",
    title: "The Tallow Crypt",
    about: "Sealed in a chandler's tomb, you force a lock, find a hidden door and swim for the way out.",
    files,
    tour: include_str!("tour.txt"),
    won: |state| state["won"] == true,
};

const DUNGEON_ID: u16 = 1001;

fn files() -> Result<Files> {
    let site = crypt::build();
    let blocks = site.placements();
    let location = Location {
        name: DEMO.title.into(),
        exterior_id: DUNGEON_ID - 1,
        longitude: 64_000,
        latitude: 32_000,
        dungeon: Some(Layout { id: DUNGEON_ID, blocks }),
        ..Location::default()
    };
    let mut regions = vec![Vec::new(); 62];
    regions[2].push(location);
    let texts = crypt::TEXTS.iter().map(|&(id, words)| (id, words.split('|').map(String::from).collect()));
    let mut files = vec![
        (kind::BLOCKS.into(), site.block_archive()?),
        (kind::MESHES.into(), site.mesh_archive()?),
        (kind::MAPS.into(), maps::write(&regions)?),
        (
            kind::CLIMATE.into(),
            climate::write(&Surface::new(climate::WIDTH, climate::HEIGHT, Climate::WOODLAND.0)?)?,
        ),
        (kind::PALETTE.into(), palette::write(&art::palette())),
        (kind::TEXTS.into(), text::write(&texts.collect())?),
        (kind::SOUNDS.into(), sounds::archive()?),
        ("THE TALLOW CRYPT.RULES".into(), include_bytes!("rules.txt").into()),
    ];
    files.extend(art::archives(&TextureTable::new(DUNGEON_ID, Climate::WOODLAND), site.floors)?);
    Ok(files.into_iter().map(|(name, bytes)| (format!("ARENA2/{name}"), bytes)).collect())
}
