//! The harbour, of nodes, and the cabin, of scenes.

use std::f64::consts::PI;

use greenroom_core::Result;
use greenroom_demo_harbour::plan::{AISLE, Eye, FRAMES_A_VIEW, NODES, SCENES, TILES, TURN_FRAMES, WALKS};
use greenroom_dreamfactory::format::{
    Angle, Camera, CameraPath, ContainerWriter, Kind, Outlook, Patch, PathFrame, PathId, Place, PlaceId,
    Position, Quad, Road, Room, Route, Slot, Sphere, Star, View,
};

use super::pictures::{self, METRE};
use super::script;

const STARS: [(&str, [f32; 3]); 8] = [
    ("counter", [-5.2, -5.6, 0.18]),
    ("barrel", [-3.9, -5.3, 1.08]),
    ("bollard", [-0.6, 2.55, 0.6]),
    ("derrick", [4.4, 10.2, 3.9]),
    ("hinge", [4.05, 9.0, 0.03]),
    ("east", [10.0, -2.6, 0.0]),
    ("west", [-9.0, -0.2, 0.0]),
    ("table", [3.9, 0.0, 0.755]),
];
const WATCH: [[f32; 3]; 4] = [STARS[5].1, [1.5, -4.0, 0.0], [-2.0, -0.2, 0.0], STARS[6].1];
const VIEWS: [&str; 4] = ["stern", "shelves", "door", "bunk"];

fn position(metres: [f32; 3]) -> Position {
    Position(metres.map(|part| (part * METRE) as i32))
}

fn camera(eye: Eye) -> Camera {
    let [heading, pitch] =
        [eye.heading, eye.pitch].map(|degrees| Angle::from_radians(f64::from(degrees).to_radians()));
    Camera { position: position(eye.at), heading, pitch, ..Camera::default() }
}

fn stars(stars: &[(&str, [f32; 3])]) -> Vec<Star> {
    stars.iter().map(|&(name, at)| Star { name: name.into(), position: position(at) }).collect()
}

/// Upright, and seen square from that heading.
fn quad(file: &mut ContainerWriter, name: &str, at: [f32; 3], degrees: f64, size: [f32; 2]) -> Result<Quad> {
    let (Position([x, y, z]), [width, height]) = (position(at), size.map(|side| (side * METRE) as i32));
    let (script, heading) = (Some(file.add(script(name)?)), -degrees.to_radians());
    Ok(Quad {
        name: name.into(),
        script,
        stored_point: Position([-y, -z, x]),
        heading,
        pitch: 0.0,
        width,
        height,
    })
}

/// Adds the patch of `side` tiles that has this corner, and all within it. Only the finest have pictures.
fn patch(
    file: &mut ContainerWriter,
    patches: &mut Vec<Patch>,
    node: &str,
    [column, row]: [usize; 2],
    side: usize,
) -> Result<usize> {
    let (index, tile) = (patches.len(), PI / TILES[1] as f64);
    let [longitude, latitude] = [column, row].map(|first| (first as f64 + side as f64 / 2.0) * tile);
    patches.push(Patch {
        longitude,
        latitude,
        half_extent: side as f64 * tile / 2.0,
        picture: None,
        depth: None,
        children: [None; 4],
    });
    if side == 1 {
        let [picture, depth] = pictures::tile(&format!("{node} {column} {row}"))?;
        (patches[index].picture, patches[index].depth) =
            (Some(file.add(picture.write(None)?)), Some(file.add(depth.write(None)?)));
    }
    for quarter in (0..4).filter(|quarter| side > 1 && row + quarter / 2 * side / 2 < TILES[1]) {
        let corner = [column + quarter % 2 * side / 2, row + quarter / 2 * side / 2];
        patches[index].children[quarter] = Some(patch(file, patches, node, corner, side / 2)?);
    }
    Ok(index)
}

fn frame(file: &mut ContainerWriter, name: &str, eye: Eye) -> Result<PathFrame> {
    Ok(PathFrame {
        camera: camera(eye),
        picture: Some(file.add(pictures::frame(name)?.write(None)?)),
        view: None,
    })
}

fn add_path(room: &mut Room, destination: usize, frames: Vec<PathFrame>) -> Option<PathId> {
    room.paths.push(CameraPath { destination: Some(PlaceId(destination)), frames });
    Some(PathId(room.paths.len() - 1))
}

fn start(name: &str) -> Result<(Room, ContainerWriter)> {
    let mut file = ContainerWriter::new(Kind::Room);
    let script = Some(file.set(Slot::MAIN, script(name)?));
    Ok((Room { name: name.into(), script, far_limit: 1_350_000, ..Room::default() }, file))
}

pub fn harbour() -> Result<Vec<u8>> {
    let (mut room, mut file) = start("harbour")?;
    for (node, id) in NODES.iter().zip(0..) {
        let mut patches = Vec::new();
        patch(&mut file, &mut patches, node.name, [0, 0], TILES[0])?;
        let outlook = Outlook::Node { id, sphere: file.add(Sphere(patches).write()) };
        let script = if node.name == "deck" { Some(file.add(script("deck")?)) } else { None };
        room.places.push(Place {
            name: node.name.into(),
            position: position(node.eye(0.0, 0.0).at),
            script,
            outlook,
        });
    }
    for way in &WALKS {
        let mut films = [None; 2];
        for (side, film) in films.iter_mut().enumerate() {
            let frames = (0..way.frames).map(|index| {
                frame(&mut file, &format!("{} {side} {index}", way.name), way.eye(&NODES, side, index))
            });
            *film = add_path(&mut room, way.ends[1 - side], frames.collect::<Result<_>>()?);
        }
        room.roads.push(Road { name: way.name.into(), ends: way.ends.map(|end| end as i32), films });
    }
    room.quads = vec![
        quad(&mut file, "spyglass", [4.7, 1.6, 1.3], 46.0, [0.9, 0.5])?,
        quad(&mut file, "pull", [4.4, 10.2, 2.0], 35.0, [0.4, 2.2])?,
        quad(&mut file, "hatch", [8.4, 6.4, 1.0], 270.0, [1.0, 2.0])?,
    ];
    room.stars = stars(&STARS[..7]);
    let legs = [WATCH[0]]
        .into_iter()
        .chain(WATCH)
        .zip(WATCH)
        .map(|(from, to)| (position(to), position(from).distance(position(to)) as i32));
    room.routes.push(Route { from: "east".into(), to: "west".into(), points: legs.collect() });
    Ok(room.write(file))
}

pub fn cabin() -> Result<Vec<u8>> {
    let ((mut room, mut file), mut rings) = (start("cabin")?, Vec::new());
    for scene in &SCENES {
        let ring = (0..TURN_FRAMES).map(|index| {
            let view = (index % FRAMES_A_VIEW == 0).then_some(index / FRAMES_A_VIEW);
            Ok(PathFrame {
                view,
                ..frame(&mut file, &format!("{} {index}", scene.name), scene.turning(index))?
            })
        });
        rings.push(ring.collect::<Result<Vec<_>>>()?);
    }
    let mut films = [None; 2];
    for (side, scene) in SCENES.iter().enumerate() {
        let facing = side * TURN_FRAMES / 2;
        let mut frames = vec![rings[side][facing].clone()];
        for index in 1..AISLE.frames - 1 {
            frames.push(frame(
                &mut file,
                &format!("{} {side} {index}", AISLE.name),
                AISLE.eye(&SCENES, side, index),
            )?);
        }
        frames.push(rings[1 - side][facing].clone());
        films[side] = add_path(&mut room, 1 - side, frames);
        let views = VIEWS.iter().enumerate().map(|(index, &name)| View {
            name: name.into(),
            id: (VIEWS.len() * side + index) as i32,
            heading: rings[side][index * FRAMES_A_VIEW].camera.heading,
            road: films[side].filter(|_| index * FRAMES_A_VIEW == facing),
            paintings: Vec::new(),
        });
        let turns = [rings[side].iter().rev().cloned().collect(), rings[side].clone()]
            .map(|ring| add_path(&mut room, side, ring));
        let outlook = Outlook::Scene { turns, views: views.collect() };
        room.places.push(Place {
            name: scene.name.into(),
            position: rings[side][0].camera.position,
            script: None,
            outlook,
        });
    }
    room.roads.push(Road { name: AISLE.name.into(), ends: [0, 6], films });
    room.stars = stars(&STARS[7..]);
    Ok(room.write(file))
}
