use greenroom_daggerfall::assets::{Atlas, Library};
use greenroom_daggerfall::format::bsa::{self, Key};
use greenroom_daggerfall::format::json;
use greenroom_daggerfall::format::maps::{self, Layout, Location, Placement};
use greenroom_daggerfall::format::rdb::{Light, Model, Resource};
use greenroom_daggerfall::tools::{check, extract, floor_plans, info};
use greenroom_files::Game;
use greenroom_testkit::MemorySink;

use crate::reference::Glb;
use crate::support::{BLOCK, Play, Yard, acting, cuboid, marker};

pub fn location(name: &str, id: u16, squares: &[[i8; 2]]) -> Location {
    let blocks = squares.iter().enumerate().map(|(index, &grid)| Placement {
        grid,
        name: BLOCK.into(),
        start: index == 0,
    });
    Location {
        name: name.into(),
        exterior_id: id,
        dungeon: Some(Layout { id, blocks: blocks.collect() }),
        ..Location::default()
    }
}

pub fn with_maps(mut yard: Yard, regions: &[Vec<Location>]) -> Game {
    yard.files.push(("MAPS.BSA".into(), maps::write(regions).unwrap()));
    yard.game()
}

#[test]
fn a_name_that_two_regions_share_asks_for_the_region() {
    let [one, two] = [&[[0, 0]][..], &[[0, 0], [1, 0]]];
    let regions = [
        vec![location("The Pit", 1, one), location("The Pit", 2, two)],
        vec![location("The Pit", 3, two), location("Keep", 4, one)],
    ];
    let game = with_maps(Yard::new(), &regions);
    let error = info(&game, Some("the pit")).unwrap_err().to_string();
    assert!(
        error.contains("The Pit, Alik'r Desert") && error.contains("The Pit, Dragontail Mountains"),
        "{error}"
    );
    assert_eq!(info(&game, Some("dragontail")).unwrap().json["dungeons"].as_array().unwrap().len(), 2);
    let starts = Play::open(&game, None).engine.starts();
    let ids = starts.iter().map(|start| {
        info(&game, Some(&start.name)).unwrap().json.get("dungeon_id").and_then(|id| id.as_u64())
    });
    assert_eq!(Vec::from_iter(ids), [Some(1), Some(2), Some(3), Some(4), None]);
}

#[test]
fn orsiniums_doubled_block_is_moved() {
    let squares = Vec::from_iter((0..13).chain([5]).map(|x| [x, 0]));
    let library =
        Library::open(&with_maps(Yard::new(), &[vec![location("Orsinium", 50015, &squares)]])).unwrap();
    assert_eq!(Atlas::read(&library).find(None).unwrap().placements()[13].grid, [5, -2]);
}

#[test]
fn a_mod_in_json_hides_the_archives_block() {
    let (mut game, mut edited) = (Yard::new().game(), Yard::new());
    edited.add([0; 3], Resource::Flat(marker(19)));
    let file = ("WorldData/n0000001.rdb.json".into(), json::write_block(BLOCK, &edited.block));
    game.mods.push(Game::from_files([file]).tree);
    assert_eq!(info(&game, Some("N0000001")).unwrap().json["counts"]["flats"], 2);
    assert_eq!(greenroom_daggerfall::detect(&game), greenroom_daggerfall::detect(&Yard::new().game()));
}

#[test]
fn check_finds_broken_links_overlaps_missing_meshes_and_cycles() {
    assert_eq!(check(&Yard::new().game(), &()).unwrap().errors, []);
    let mut yard = Yard::new();
    yard.slab("XXX", acting(2, 30, 3)).slab("XXX", acting(2, 30, 777)).meshes.pop();
    let findings = check(&with_maps(yard, &[vec![location("Pit", 1, &[[0, 0], [0, 0]])]]), &()).unwrap();
    assert_eq!(findings.errors.len(), 3);
    for (error, words) in
        findings.errors.iter().zip(["broken action link", "mesh 01002 is missing", "overlap at 0, 0"])
    {
        assert!(error.to_string().contains(words), "{error}");
    }
    assert!(findings.warnings.concat().contains("cycle"));
}

#[test]
fn check_holds_a_full_sized_archive_to_the_published_figures() {
    let block = Yard::new().block.write().unwrap();
    let rdbs = [("N", 93), ("S", 40), ("W", 30), ("B", 15), ("M", 9)].into_iter();
    let rdbs =
        rdbs.flat_map(|(letter, count)| (0..count).map(move |number| format!("{letter}{number:07}.RDB")));
    let others =
        (0..920).map(|number| format!("{number}.RMB")).chain((0..187).map(|number| format!("{number}.RDI")));
    let records = rdbs.map(|name| (Key::Name(name), block.clone()));
    let records =
        Vec::from_iter(records.chain(others.chain(["FOO".into()]).map(|name| (Key::Name(name), vec![7]))));
    let findings =
        check(&Game::from_files([("BLOCKS.BSA".into(), bsa::write(&records).unwrap())]), &()).unwrap();
    assert_eq!(findings.notes.len(), 3, "the records are as published: {:?}", findings.notes);
    assert!(
        findings.errors.len() == 2
            && findings.errors[0].to_string().contains("[0, 0], but [182, 5] is published")
    );
}

#[test]
fn a_dungeon_is_exported_with_shared_meshes_in_metres() {
    let mut yard = Yard::new();
    yard.add([0, 40, 0], Resource::Light(Light { flags: 0, unknown: 0, radius: 40 }));
    let (game, kept) =
        (with_maps(yard, &[vec![location("Pit", 1, &[[0, 0], [0, 1]])]]), MemorySink::default());
    extract(&game, Some("Pit"), &kept, &()).unwrap();
    let (name, bytes) = kept.take().remove(0);
    let document = Glb::new(&bytes).document;
    let nodes = document["nodes"].as_array().unwrap().iter().filter(|node| node["mesh"] == 0);
    assert_eq!(
        Vec::from_iter(nodes.map(|node| (node["translation"][2].as_f64().unwrap() * 10.0).round())),
        [-250.0, -762.0]
    );
    assert_eq!((&*name, document["meshes"].as_array().unwrap().len()), ("Pit.glb", 1));
    assert_eq!(document["images"][0]["name"], "TEXTURE.001_100");
    assert_eq!(document["extensions"]["KHR_lights_punctual"]["lights"][1]["range"], 3.0);

    extract(&game, None, &kept, &()).unwrap();
    let paths = Vec::from_iter(kept.take().into_iter().map(|file| file.0));
    for path in ["BLOCKS.BSA/N0000001.RDB", "blocks/N0000001.RDB.json", "models/1000.glb"] {
        assert!(paths.contains(&path.into()), "{path}");
    }
}

#[test]
fn floor_plans_part_floors_that_overlap_and_join_levers_to_their_work() {
    let mut yard = Yard::new();
    yard.slab("XXX", acting(2, 30, 4)).model(cuboid([-8; 3], [8; 3]), "XXX", [300, 8, 0], acting(0, 1, -1));
    yard.slab("DOR", Model::default()).slab("EXT", Model::default()).slab("XXX", acting(3, 14, 2));
    yard.solid([-500, 500, -500], [500, 512, 500]);
    let (svg, _) =
        floor_plans(&with_maps(yard, &[vec![location("<Pit & Co>", 1, &[[0, 0]])]]), None).unwrap();
    assert_eq!(svg.matches("<g id=\"level-").count(), 2);
    assert!(svg.contains(r#"<line class="link" x1="1000" y1="-1063" x2="1300" y2="-1000"/>"#));
    for part in [
        "<line class=\"door\"",
        "<line class=\"exit\"",
        "<line class=\"teleporter\"",
        ">arrival<",
        "&lt;Pit &amp; Co",
    ] {
        assert!(svg.contains(part), "{part}");
    }
}
