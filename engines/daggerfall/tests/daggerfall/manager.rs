use std::sync::Arc;

use greenroom_daggerfall::assets::{Library, Site};
use greenroom_daggerfall::format::PictureId;
use greenroom_daggerfall::format::climate::Climate;
use greenroom_daggerfall::format::maps::Placement;
use greenroom_daggerfall::format::rdb::Model;
use greenroom_daggerfall::world::{Manager, ObjectId, TextureTable};

use crate::support::{BLOCK, Yard};

#[test]
fn a_thousand_dungeons_leave_no_reference() {
    let library = Library::open(&Yard::new().game()).unwrap();
    let mut manager = Manager::default();
    for round in 0..1000 {
        manager.create(&library, &Site::Block(BLOCK.into())).unwrap();
        manager.load_block(&library, &Placement { grid: [1, 0], name: BLOCK.into(), start: false }).unwrap();
        let shape = Arc::downgrade(&manager.find_object(ObjectId(3)).unwrap().shape);
        let sprite = Arc::downgrade(&manager.dungeon().flats[0].sprite);
        assert_eq!((shape.strong_count(), sprite.strong_count()), (2, 2));
        match round % 3 {
            0 => manager.reset(),
            1 => drop(std::mem::take(&mut manager)),
            _ => manager.create(&library, &Site::Block(BLOCK.into())).unwrap(),
        }
        assert_eq!((shape.strong_count(), sprite.strong_count()), (0, 0));
    }
}

#[test]
fn only_the_starting_block_has_its_exit_and_a_doorway_has_one_door() {
    let library =
        Library::open(&Yard::new().slab("EXT", Model::default()).slab("DOR", Model::default()).game())
            .unwrap();
    let mut manager = Manager::default();
    for start in [true, false] {
        manager.load_block(&library, &Placement { grid: [0, 0], name: BLOCK.into(), start }).unwrap();
    }
    let dungeon = manager.dungeon();
    assert_eq!((dungeon.exits.len(), dungeon.objects.len()), (1, 5));
    let hidden = dungeon.doors.iter().map(|door| dungeon.object(door.object).unwrap().flags.hidden);
    assert_eq!(Vec::from_iter(hidden), [false, true]);
    assert!(manager.find_object(ObjectId(99)).is_none());
}

#[test]
fn block_file_names() {
    assert_eq!(Manager::block_file_name(3, 999).unwrap(), "S0000999.RDB");
    assert_eq!(Manager::block_file_name(4, 12).unwrap(), "B0000012.RDB");
    assert_eq!(Manager::block_file_name(6, 0), None);
}

/// As read from the running game's memory.
#[test]
fn the_published_texture_tables() {
    for (id, climate, archives) in [
        (50050, 231, [23, 22, 19, 22, 20]),
        (50027, 231, [19, 20, 22, 23, 20]),
        (50029, 231, [23, 19, 19, 20, 20]),
        (50033, 229, [120, 123, 122, 122, 119]),
    ] {
        assert_eq!(TextureTable::new(id, Climate(climate)).archives, archives);
    }
    let hold = TextureTable::new(50050, Climate(231));
    let applied = [119, 124, 168, 74, 121].map(|archive| hold.apply(PictureId::new(archive, 3)).archive);
    assert_eq!(applied, [23, 20, 368, 374, 121]);
}
