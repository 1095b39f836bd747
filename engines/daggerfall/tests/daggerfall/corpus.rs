use greenroom_core::Redraw;
use greenroom_daggerfall::assets::{Atlas, Library, Site};
use greenroom_daggerfall::format::bsa::{self, Archive, Key};
use greenroom_daggerfall::format::climate::{self, Climate};
use greenroom_daggerfall::format::maps::{self, Location};
use greenroom_daggerfall::format::{json, palette};
use greenroom_daggerfall::world::Manager;
use greenroom_files::Game;
use greenroom_gfx::{Point, Surface};
use greenroom_testkit::{corpus, corpus_test};

use crate::reference::read;
use crate::support::Play;

fn loose() -> Game {
    Game::open(&corpus("daggerfall"), &[]).unwrap()
}

#[corpus_test]
fn every_block_and_location_is_the_same_from_json_as_from_archives() {
    let loose = Library::open(&loose()).unwrap();
    let atlas = Atlas::read(&loose);
    assert_eq!((atlas.blocks().len(), atlas.dungeons().count(), &*atlas.errors), (140, 23, &[][..]));
    let blocks = atlas.blocks().iter().map(|name| {
        let block = loose.block(name).unwrap();
        assert_eq!(json::read_block(&json::write_block(name, &block)).unwrap(), block);
        (Key::Name(name.clone()), block.write().unwrap())
    });
    let mut regions = vec![Vec::new(); 62];
    let mut map = Surface::new(climate::WIDTH, climate::HEIGHT, Climate::WOODLAND.0).unwrap();
    for place in atlas.dungeons() {
        let (region, location) = (&mut regions[usize::from(place.region)], &place.location);
        region.resize(place.index as usize, Location::default());
        region.push(location.clone());
        map.set(
            Point::new(location.longitude as i32 / 128 + 1, 499 - i32::from(location.latitude / 128)),
            place.climate.0,
        );
    }
    let files = [
        ("BLOCKS.BSA", bsa::write(&Vec::from_iter(blocks))),
        ("MAPS.BSA", maps::write(&regions)),
        ("CLIMATE.PAK", climate::write(&map)),
    ];
    let stored =
        Library::open(&Game::from_files(files.map(|(name, bytes)| (name.into(), bytes.unwrap())))).unwrap();
    let stored_atlas = Atlas::read(&stored);
    for site in
        atlas.dungeons().cloned().map(Site::Dungeon).chain(atlas.blocks().iter().cloned().map(Site::Block))
    {
        let [mut from_json, mut from_archives] = [(); 2].map(|()| Manager::default());
        assert_eq!(stored_atlas.find(Some(&site.key())).unwrap(), site);
        from_json.create(&loose, &site).unwrap();
        from_archives.create(&stored, &site).unwrap();
        assert!(from_json.dungeon() == from_archives.dungeon(), "{}", site.name());
        assert!(!from_json.dungeon().objects.is_empty());
        assert!(site.place().is_none() || from_json.dungeon().arrival.is_some(), "{}", site.name());
    }
}

#[corpus_test]
fn every_action_of_the_two_castles_can_be_fired() {
    for name in ["Wayrest", "Daggerfall"] {
        let mut play = Play::open(&loose(), Some(name));
        let info = greenroom_daggerfall::tools::info(&loose(), Some(name)).unwrap().json;
        info["actions"]
            .as_array()
            .unwrap()
            .iter()
            .for_each(|action| drop(play.eval(&format!("fire {}", action["source"]))));
        play.hold(&[greenroom_core::Key::Escape], 60);
        play.engine.draw(Redraw::Full, &mut play.output);
        assert!(play.engine.state()["moved"].as_object().unwrap().len() > 5, "{name}");
        assert_eq!(play.engine.starts().len(), 23 + 140);
    }
}

#[corpus_test]
fn the_original_archive_and_palettes_read() {
    let bytes = read("original/MONSTER.BSA");
    let records = Archive::open(&bytes.clone().into()).unwrap().records;
    assert_eq!(
        (records.len(), records.iter().filter(|record| record.key.to_string().starts_with("ENEMY")).count()),
        (103, 43)
    );
    let records =
        Vec::from_iter(records.into_iter().map(|record| (record.key, record.data.read_all().unwrap())));
    assert_eq!(bsa::write(&records).unwrap().len(), bytes.len());

    let names = ["ART_PAL.COL", "PAL.PAL", "MAP.PAL", "OLDMAP.PAL", "DANKBMAP.COL", "NIGHTSKY.COL"];
    let [art, other, map, ..] = names.map(|name| palette::read(&read(&format!("original/{name}"))).unwrap());
    assert!((0..=255).filter(|&index| art[index] != other[index]).eq((1..=31).chain(48..=59).chain([255])));
    assert!(map.0.iter().any(|colour| colour.r > 200), "six bits are widened");
    assert_eq!(palette::write(&art), read("original/ART_PAL.COL"));
}
