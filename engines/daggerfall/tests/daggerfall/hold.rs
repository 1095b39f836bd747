//! Privateer's Hold, against its published figures and another program's export.

use std::collections::BTreeSet;

use greenroom_core::{Input, Key, Random};
use greenroom_daggerfall::format::PictureId;
use greenroom_daggerfall::format::arch3d::{Corner, Mesh, Plane};
use greenroom_daggerfall::world::{ActionKind, flipped};
use greenroom_files::Game;
use greenroom_gfx::Vec3;
use greenroom_testkit::{corpus_files, corpus_test};

use crate::reference::{Glb, exported_hold, layout};
use crate::support::{Play, created};

const HOLD: &str = "Privateer's Hold";

#[corpus_test]
fn it_has_the_published_counts() {
    let info =
        greenroom_daggerfall::tools::info(&Game::from_files(layout(|_, _| ())), Some("privateers hold"))
            .unwrap()
            .json;
    let counts =
        ["objects", "flats", "lights", "doors", "exits"].map(|name| info["counts"][name].as_u64().unwrap());
    assert_eq!((counts, &info["meshes"]), ([365, 186, 71, 58, 1], &137.into()));
    assert_eq!(info["texture_table"], serde_json::json!([23, 22, 19, 22, 20]));
    assert_eq!(info["exits"][0]["destination"]["exterior_id"], 50049);
}

/// Its points are the files' (x, -y, z), and its triangles are wound for those axes.
fn collada(text: &str) -> Mesh {
    let between = |from: &str, to: &str| {
        Vec::from_iter(text.split(from).skip(1).map(|rest| rest.split(to).next().unwrap()))
    };
    let numbers =
        |text: &str| Vec::from_iter(text.split_whitespace().map(|word| word.parse::<f32>().unwrap()));
    let places = numbers(between("positions-array\" count", "<")[0].split('>').nth(1).unwrap());
    let points =
        places.chunks(3).map(|at| [at[0], -at[1], at[2]].map(|part| (part * 256.0).round() as i32)).collect();
    let indices = numbers(&between("<p>", "<").join(" "));
    let planes = indices.chunks(9).map(|at| Plane {
        picture: PictureId::new(0, 0),
        normal: [0; 3],
        corners: [at[0], at[6], at[3]].map(|point| Corner { point: point as u32, uv: [0; 2] }).into(),
    });
    Mesh { points, planes: planes.collect(), ..Mesh::default() }
}

#[corpus_test]
fn placed_meshes_land_on_the_exports_vertices() {
    let meshes = corpus_files("daggerfall/models").into_iter().map(|path| {
        let name = format!("{}.3D", path.file_stem().unwrap().display());
        (name, collada(&std::fs::read_to_string(path).unwrap()).write().unwrap())
    });
    let manager = created(&Game::from_files(layout(|_, _| ()).into_iter().chain(meshes)), HOLD);
    let corners = Glb::hold().triangles().into_iter().flat_map(|triangle| triangle.1);
    let vertices = Vec::from_iter(corners.map(|corner| corner.0));
    let placed = Vec::from_iter(manager.dungeon().objects.iter().filter(|object| !object.shape.is_stand_in));
    let misses = placed.iter().flat_map(|object| {
        let near = Vec::from_iter(vertices.iter().filter(|&&vertex| object.bounds.distance(vertex) < 2.0));
        let corners = object
            .shape
            .faces
            .iter()
            .flat_map(|face| &face.corners)
            .map(|corner| object.pose.point(corner.0));
        corners.map(move |corner| near.iter().map(|vertex| vertex.distance(corner)).fold(f32::MAX, f32::min))
    });
    let worst = misses.fold(0.0, f32::max);
    println!("the worst miss is {worst} units");
    assert!(placed.len() == 87 && worst <= 0.6, "{} placements, {worst}", placed.len());
}

#[corpus_test]
fn the_lever_raises_the_platform_and_the_throne_by_224_in_104_twentieths() {
    let game = Game::from_files(layout(|_, _| ()));
    let (manager, mut play) = (created(&game, HOLD), Play::open(&game, None));
    let dungeon = manager.dungeon();
    let lever = dungeon
        .objects
        .iter()
        .find(|object| flipped(object.home) == Vec3::new(1759.0, -1024.0, 1096.0))
        .unwrap();
    let [turn, platform, throne] = Vec::from_iter(dungeon.chain(lever.id))[..] else {
        panic!("a chain of three")
    };
    assert_eq!((turn.kind, turn.delta, turn.duration), (ActionKind::Turn(-Vec3::Z), 144.0, 0.9));
    let places = |play: &mut Play| {
        let place = |id: u32| {
            Vec::from_iter(
                play.eval(&format!("object {id}")).split(' ').map(|part| part.parse::<f32>().unwrap()),
            )
        };
        [platform.source.0, throne.source.0].map(place)
    };
    let before = places(&mut play);
    play.eval(&format!("use {}", lever.id.0));
    for (ticks, rise) in [(156, 112.0), (155, 223.28), (1, 224.0), (60, 224.0)] {
        play.hold(&[], ticks - 1);
        for (now, before) in places(&mut play).iter().zip(&before) {
            assert!(
                now[0] == before[0] && now[2] == before[2] && (before[1] - now[1] - rise).abs() < 0.01,
                "{now:?}"
            );
        }
    }
}

/// From each marker in turn, with doors shut, running and jumping at random.
#[corpus_test]
fn a_wanderer_never_leaves_the_real_walls() {
    let game = Game::from_files(exported_hold());
    let (manager, mut play, mut random) = (created(&game, HOLD), Play::open(&game, None), Random::new(1));
    assert_eq!(play.hold(&[], 60)["position"], serde_json::json!([1135.0, -1537.0, 496.0]));
    let mut squares = BTreeSet::new();
    for marker in manager.dungeon().flats.iter().filter(|flat| flat.marker().unwrap().is_monster()) {
        play.eval(&format!("goto {}", marker.id.0));
        for _ in 0..30 {
            let jump = if random.below(4) == 0 { Key::Space } else { Key::Shift };
            play.input(&[Input::Look { dx: random.below(800) as i32 - 400, dy: 0 }]);
            let state = play.hold(&[Key::W, jump], 40);
            assert!(play.height() > -1.0 && state["gait"] != "flying", "from {}: {state}", marker.id.0);
            squares.insert(["x", "y", "z"].map(|axis| play.fact(axis) as i32 / 128));
        }
    }
    assert!(squares.len() > 300, "{}", squares.len());
}
