//! Rules that were read from Daggerfall Unity. Each test names the file, under its `Assets/Scripts`.

use greenroom_core::Key::{Down, E, W};
use greenroom_daggerfall::assets::{Atlas, Library, Site};
use greenroom_daggerfall::format::arch3d::Mesh;
use greenroom_daggerfall::format::bsa::{self, Key};
use greenroom_daggerfall::format::maps::Location;
use greenroom_daggerfall::format::rdb::{Block, Flat, Model, Resource};
use greenroom_daggerfall::format::{PictureId, json, text};
use greenroom_daggerfall::world::{Dungeon, Manager, flipped};
use greenroom_files::Game;
use greenroom_testkit::{corpus, corpus_test};

use crate::reference::read;
use crate::support::{BLOCK, Play, Yard, acting, created, cuboid, marker};
use crate::tools::{location, with_maps};

/// A pillar whose eastern face shows a picture of `archive`.
fn pillar(archive: u16) -> Mesh {
    let mut mesh = cuboid([-20, 0, -20], [20, 96, 20]);
    mesh.planes[1].picture = PictureId::new(archive, 0);
    mesh
}

/// `MeshReader.cs`
#[test]
fn a_face_of_archive_95_is_an_exit_and_the_rest_of_its_mesh_is_not() {
    for (archive, x, yaw, leaves) in
        [(95, 1360, 1536, 1.0), (395, 1360, 1536, 1.0), (95, 1240, 512, 0.0), (94, 1360, 1536, 0.0)]
    {
        let mut play = Yard::new().model(pillar(archive), "XXX", [300, 0, 0], Model::default()).play();
        play.eval(&format!("goto {x} -20 1000"));
        play.eval(&format!("face {yaw}"));
        play.hold(&[E], 5);
        assert_eq!(play.fact("left"), leaves, "{archive} from {x}");
    }
}

/// `Internal/DaggerfallStaticDoors.cs`
#[corpus_test]
fn every_dumped_location_has_an_exit_given_mesh_58051() {
    let mut game = Game::open(&corpus("daggerfall"), &[]).unwrap();
    game.mods.push(Game::from_files([("58051.3D".into(), pillar(95).write().unwrap())]).tree);
    let library = Library::open(&game).unwrap();
    let atlas = Atlas::read(&library);
    let with_exits = atlas.dungeons().filter(|&place| {
        let mut manager = Manager::default();
        manager.create(&library, &Site::Dungeon(place.clone())).unwrap();
        !manager.dungeon().exits.is_empty()
    });
    assert_eq!(with_exits.count(), 23);
}

/// `Game/PlayerEnterExit.cs`
#[test]
fn the_player_arrives_with_the_exit_behind() {
    let mut yard = Yard::new();
    yard.model(pillar(95), "XXX", [-80, 0, 0], Model::default()).solid([60, 0, -50], [70, 100, 50]);
    assert_eq!(Play::open(&yard.game(), None).engine.state()["yaw"], 512.0);
}

fn as_the_games(name: &str, record: usize, block: &Block) -> Game {
    let others = (0..record).map(|index| (Key::Name(format!("{index}.RMB")), Vec::new()));
    let records = Vec::from_iter(others.chain([(Key::Name(name.into()), block.write().unwrap())]));
    Game::from_files([("BLOCKS.BSA".into(), bsa::write(&records).unwrap())])
}

fn pieces(dungeon: &Dungeon) -> Vec<String> {
    let objects =
        dungeon.objects.iter().map(|it| format!("{:?} {:?} {:?}", it.shape.id, it.home, it.rotation));
    let mut all = Vec::from_iter(objects.chain([format!("{:?}", dungeon.arrival)]));
    all.sort();
    all
}

/// `API/BlocksFile.cs`. These dumps were made with its repairs, so they are spoiled first.
#[corpus_test]
fn the_games_blocks_are_repaired_to_what_the_dumps_hold() {
    type Spoil = fn(&mut Block);
    fn model(block: &mut Block, cell: usize, index: usize) -> &mut Model {
        let Resource::Model(model) = &mut block.cells[cell][index].resource else { panic!("a model") };
        model
    }
    let cases: [(&str, usize, Spoil); 4] = [
        ("N0000035.RDB", 958, |block| block.cells[0][36].position[1] = 0),
        ("N0000071.RDB", 994, |block| {
            (model(block, 4, 18).reference, block.cells[4][18].position[0]) = (1, 0);
            model(block, 5, 8).reference = 1;
        }),
        ("W0000009.RDB", 1025, |block| {
            block.cells[8].pop();
            *model(block, 5, 39) = Model { reference: 1, ..Model::default() };
            for (cell, index) in [(5, 39), (8, 0), (4, 5)] {
                let [x, _, z] = &mut block.cells[cell][index].position;
                (*x, *z) = (0, 0);
            }
        }),
        ("W0000020.RDB", 1036, |block| {
            block.cells[5].pop();
            model(block, 4, 15).reference = 1;
            *model(block, 5, 34) = Model { reference: 1, ..Model::default() };
        }),
    ];
    for (name, record, spoil) in cases {
        let mut block = json::read_block(&read(&format!("blocks/{name}.json"))).unwrap();
        let expected = pieces(created(&as_the_games(name, 0, &block), name).dungeon());
        spoil(&mut block);
        assert_ne!(pieces(created(&as_the_games(name, 0, &block), name).dungeon()), expected);
        assert_eq!(pieces(created(&as_the_games(name, record, &block), name).dungeon()), expected, "{name}");
    }
    let block = json::read_block(&read("blocks/N0000022.RDB.json")).unwrap();
    let manager = created(&as_the_games("N0000022.RDB", 945, &block), "N0000022");
    let hidden = manager.dungeon().objects.iter().filter(|object| object.flags.hidden);
    assert_eq!(Vec::from_iter(hidden.map(|door| flipped(door.home).to_array())), [[2050.0, -1280.0, 665.0]]);
}

/// `Utility/RDBLayout.cs`, `Utility/EnemyBasics.cs`. A missing picture stands 32 high.
#[test]
fn monsters_and_treasure_stand_at_their_markers() {
    let fixed = |magnitude, trigger| Flat { magnitude, trigger, action: 99, ..marker(16) };
    for (flat, shown) in [
        (fixed(15, 0), Some((270, 15, 16.0))),
        (fixed(3, 0), Some((258, 0, 60.0))),
        (fixed(144, 1), Some((487, 15, 16.0))),
        (fixed(11, 0), None),
        (fixed(99, 0), None),
        (marker(19), Some((216, 23, 56.0))),
        (marker(11), None),
    ] {
        let manager = created(&Yard::new().add([0, 60, -100], Resource::Flat(flat)).game(), BLOCK);
        let flat = &manager.dungeon().flats[1];
        let PictureId { archive, record } = flat.sprite.picture;
        assert_eq!((!flat.flags.hidden).then_some((archive, record, flat.centre.y)), shown);
        assert_eq!(manager.dungeon().actions, [], "a monster's settings are no action");
    }
}

/// `Utility/RandomEncounters.cs`. From seed 1 the game's generator is C's: 16838, 5758, 10113, 17515, 31051,
/// 5627, 23010, 7419. So slots 1 to 3 take entries 1, 5 and 3 of an orc stronghold's list.
#[test]
fn a_random_monster_comes_from_the_dungeons_own_draws() {
    let mut yard = Yard::new();
    for trigger in 1..=3 {
        yard.add([0, 60, -100], Resource::Flat(Flat { trigger, ..marker(15) }));
    }
    let game = with_maps(yard, &[vec![Location { dungeon_type: 1, ..location("Pit", 1, &[[0, 0]]) }]]);
    let manager = created(&game, "Pit");
    let archives = manager.dungeon().flats[1..].iter().map(|flat| flat.sprite.picture.archive - 255);
    assert_eq!(Vec::from_iter(archives), [3, 7, 12]);
}

/// `Utility/RDBLayout.cs`
#[test]
fn a_pile_of_treasure_can_be_a_switch() {
    let pile = Flat { trigger: 2, action: 31, magnitude: 7, ..marker(19) };
    let mut play = Yard::new().add([0, 70, -60], Resource::Flat(pile)).play();
    play.hold(&[E], 1);
    assert_eq!(play.fact("global7"), 1.0);
}

/// `Utility/RDBLayout.cs`
#[test]
fn the_tipping_trapdoor_drops_the_player() {
    let mut trap = acting(1, 8, -1);
    let action = trap.action.as_mut().unwrap();
    (action.axis, action.magnitude) = (13, 392);
    let mut play =
        Yard::new().model(cuboid([-64, -4, -128], [64, 0, 128]), "TRP", [0, 400, -300], trap).play();
    play.eval("goto 1000 -420 1300");
    play.hold(&[], 400);
    assert_eq!(play.height(), 0.0);
}

/// `Utility/RDBLayout.cs`
#[test]
fn a_tapestry_stops_the_player_only_if_it_has_an_action() {
    for (model, is_passed) in [(Model::default(), true), (acting(2, 30, -1), false)] {
        let mut yard = Yard::new();
        yard.slab("XXX", model);
        (yard.block.references[1].model, yard.meshes[1].0) = ("42500".into(), Key::Number(42500));
        let mut play = yard.play();
        play.hold(&[W], 60);
        assert_eq!(play.north() > 100.0, is_passed);
    }
}

/// `Internal/DaggerfallActionCollision.cs`
#[test]
fn a_floor_is_stepped_on_and_never_bumped() {
    for (trigger, fired) in [(1, 1.0), (3, 0.0), (8, 0.0), (9, 0.0)] {
        let mut play = Yard::new()
            .model(cuboid([-40, 0, -140], [40, 4, -60]), "XXX", [0; 3], acting(trigger, 31, -1))
            .play();
        play.hold(&[W], 40);
        assert_eq!(play.fact("global4"), fired, "{trigger}");
    }
}

/// `Utility/RDBLayout.cs`
#[test]
fn a_word_that_is_no_known_trigger_is_none() {
    let mut play = Yard::new().slab("XXX", acting(0x22, 31, -1)).play();
    play.hold(&[E], 1);
    assert_eq!(play.fact("global4"), 0.0);
}

/// `Internal/DaggerfallAction.cs`, `Internal/DaggerfallActionDoor.cs`
#[test]
fn a_doors_text_takes_its_first_use() {
    for (sound, shown) in [(2, Some("Allowed")), (8, Some("Eight")), (17, None), (6, None)] {
        let mut yard = Yard::new();
        let texts = [(7702, "Allow"), (7705, "Allowed"), (7708, "Eight"), (7717, "Orcs")];
        yard.files.push((
            "TEXT.RSC".into(),
            text::write(&texts.map(|(id, words)| (id, vec![words.into()])).into()).unwrap(),
        ));
        let mut play = yard.slab("DOR", Model { sound, ..acting(10, 99, -1) }).play();
        assert_eq!(play.hold(&[E], 1)["message"].as_str(), shown);
        assert_eq!(play.fact("open3") == 1.0, shown.is_none());
        play.hold(&[], 200);
        play.eval("use 3");
        assert_eq!(
            (play.fact("open3") == 1.0, play.hold(&[], 1)["message"].as_str()),
            (shown.is_some(), None)
        );
    }
}

/// `Internal/DaggerfallActionDoor.cs`
#[test]
fn a_locked_door_fires_nothing() {
    let mut yard = Yard::new();
    yard.slab("DOR", acting(10, 16, 4))
        .add([0, 0, 300], Resource::Flat(Flat { action: 21, magnitude: 1, ..marker(1) }));
    let mut play = yard.play();
    play.eval("fire 3");
    play.hold(&[E], 1);
    assert_eq!((play.fact("damage"), play.fact("open3")), (1.0, 0.0));
}

/// `Game/AmbientEffectsPlayer.cs`: one of sounds 63 to 76 every 4 to 35 seconds, but none in a castle.
#[test]
fn a_dungeon_has_background_sounds() {
    for magnitude in [0, 1] {
        let mut yard = Yard::new();
        yard.block.cells[0][1].resource = Resource::Flat(Flat { magnitude, ..marker(10) });
        let record =
            |index| (Key::Number(index), vec![255; if (63..=76).contains(&index) { 100 } else { 0 }]);
        yard.files.push(("DAGGER.SND".into(), bsa::write(&Vec::from_iter((0..440).map(record))).unwrap()));
        let mut play = Play::open(&yard.game(), None);
        let heard = Vec::from_iter((0..120 * 60).filter(|_| {
            play.engine.step(&[], &mut play.output);
            std::mem::replace(&mut play.output.sound, [[0; 2]; 735]).iter().any(|&sample| sample != [0, 0])
        }));
        assert_eq!(heard.len() >= 3, magnitude == 0);
        assert!(heard.windows(2).all(|pair| (4 * 60..=35 * 60).contains(&(pair[1] - pair[0]))), "{heard:?}");
    }
}

#[test]
fn an_exit_leads_to_a_choice_of_dungeons_the_nearest_first() {
    let mut yard = Yard::new();
    yard.slab("EXT", Model::default());
    let at = |name, id, longitude| Location { longitude, ..location(name, id, &[[0, 0]]) };
    let game = with_maps(yard, &[vec![at("Home", 1, 500), at("Far", 2, 900), at("Near", 3, 400)]]);
    for (presses, name) in [(0, "Home"), (1, "Near"), (2, "Far"), (5, "Far")] {
        let mut play = Play::open(&game, None);
        play.eval("use 3");
        (0..presses).for_each(|_| drop(play.hold(&[Down], 1)));
        let mut resumed = Play::open(&game, Some("Far"));
        resumed.engine.restore(&play.engine.snapshot().unwrap()).unwrap();
        let state = resumed.hold(&[E], 1);
        assert_eq!((&state["dungeon"], &state["enabled"]), (&name.into(), &true.into()));
    }
}

#[test]
fn what_a_bound_leaves_out_is_reported() {
    let mut yard = Yard::new();
    for next in 4..80 {
        yard.add([0; 3], Resource::Flat(Flat { action: 30, sound: 1, next, ..marker(1) }));
    }
    let mut play = yard.play();
    play.eval("fire 3");
    assert!(play.has_problem("sounds at once") && play.has_problem("first 64 links"));
}
