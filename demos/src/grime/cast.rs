//! The actors' meshes, skeleton and sprites, and the costumes that wear them.

use greenroom_gfx::{Bounds, Vec3};
use greenroom_grime::format::costume::{Chore, Costume, Track, TrackKind};
use greenroom_grime::format::mesh::{ADDITIVE, FaceGroup, Mesh, Weight};
use greenroom_grime::format::skeleton::{Joint, Skeleton};
use greenroom_grime::format::sprite::Sprite;
use greenroom_grime::format::texture::{write_surface, write_tga};

use super::art::shape::{Shape, tint, v};
use super::art::textures::{self, rgba};
use crate::Files;

/// Names, parents, and places in a body that stands with its arms down. Its left is -x.
const JOINTS: [(&str, &str, Vec3); 14] = [
    ("hips", "", v(0.0, 0.85, 0.0)),
    ("chest", "hips", v(0.0, 0.98, 0.0)),
    ("head", "chest", v(0.0, 1.42, 0.0)),
    ("jaw", "head", v(0.0, 1.55, 0.02)),
    ("shoulder_l", "chest", v(-0.2, 1.32, 0.0)),
    ("elbow_l", "shoulder_l", v(-0.25, 1.06, 0.0)),
    ("wrist_l", "elbow_l", v(-0.26, 0.82, 0.0)),
    ("hip_l", "hips", v(-0.09, 0.82, 0.0)),
    ("knee_l", "hip_l", v(-0.1, 0.46, 0.0)),
    ("shoulder_r", "chest", v(0.2, 1.32, 0.0)),
    ("elbow_r", "shoulder_r", v(0.25, 1.06, 0.0)),
    ("wrist_r", "elbow_r", v(0.26, 0.82, 0.0)),
    ("hip_r", "hips", v(0.09, 0.82, 0.0)),
    ("knee_r", "hip_r", v(0.1, 0.46, 0.0)),
];
const FLAME_FRAMES: usize = 4;

fn joint(name: &str) -> usize {
    JOINTS.iter().position(|joint| joint.0 == name).unwrap_or(0)
}

pub fn place(name: &str) -> Vec3 {
    JOINTS[joint(name)].2
}

/// A shape whose corners follow joints.
#[derive(Default)]
struct Body {
    shape: Shape,
    weights: Vec<Weight>,
}

impl Body {
    /// What has been added since the last call follows `upper`, and below its own place, `lower`.
    fn bind(&mut self, upper: &str, lower: &str) {
        for vertex in self.weights.last().map_or(0, |last| last.vertex + 1)..self.shape.corners.len() {
            let between = if upper == "chest" { place(upper) } else { place(lower) };
            let share = ((self.shape.corners[vertex].position.y - between.y) * 6.0 + 0.5).clamp(0.0, 1.0);
            let shares = [(upper, share), (lower, 1.0 - share)].into_iter().filter(|part| part.1 > 0.0);
            self.weights.extend(shares.map(|(name, share)| Weight { vertex, bone: joint(name), share }));
        }
    }

    fn limbs(&mut self, skin: Vec3, coat: Vec3, trousers: Vec3) {
        for side in ["l", "r"] {
            let [shoulder, elbow, wrist, hip, knee] =
                ["shoulder", "elbow", "wrist", "hip", "knee"].map(|name| format!("{name}_{side}"));
            let top = place(&shoulder);
            self.shape.tube(
                &[
                    (top * v(0.7, 1.04, 1.0), 0.02),
                    (top, 0.07),
                    (place(&elbow), 0.055),
                    (place(&wrist) + Vec3::Y * 0.02, 0.06),
                ],
                coat,
            );
            self.bind(&shoulder, &elbow);
            self.shape.ball(place(&wrist) - Vec3::Y * 0.04, v(0.045, 0.07, 0.055), skin);
            self.bind(&wrist, &wrist);
            let ankle = place(&knee) * v(1.0, 0.0, 1.0);
            self.shape
                .tube(&[(place(&hip), 0.09), (place(&knee), 0.068), (ankle + Vec3::Y * 0.3, 0.06)], trousers);
            self.shape.tube(
                &[
                    (ankle + Vec3::Y * 0.34, 0.088),
                    (ankle + Vec3::Y * 0.24, 0.068),
                    (ankle + Vec3::Y * 0.03, 0.062),
                ],
                tint(0x5a3c28),
            );
            self.shape.ball(ankle + v(0.0, 0.05, 0.06), v(0.075, 0.06, 0.15), tint(0x5a3c28));
            self.bind(&hip, &knee);
        }
    }

    fn person(skin: Vec3, coat: Vec3, trousers: Vec3, belly: f32) -> Self {
        let mut body = Self::default();
        body.limbs(skin, coat, trousers);
        body.shape.lathe(
            Vec3::ZERO,
            &[
                (0.6, belly + 0.07),
                (0.8, belly + 0.04),
                (0.96, belly),
                (1.2, belly * 0.4 + 0.11),
                (1.35, 0.16),
                (1.43, 0.05),
            ],
            coat,
        );
        body.shape.lathe(Vec3::ZERO, &[(0.9, belly + 0.022), (0.97, belly + 0.008)], tint(0x4a3020));
        [1.05, 1.16, 1.27].into_iter().for_each(|height| {
            body.shape.ball(v(0.0, height, belly * 0.6 + 0.072), Vec3::splat(0.018), tint(0x403028))
        });
        body.bind("chest", "hips");
        body.shape.ball(v(0.0, 1.6, 0.01), v(0.155, 0.175, 0.155), skin);
        body.shape.ball(v(0.0, 1.585, 0.17), v(0.03, 0.03, 0.045), skin * tint(0xffd8c8));
        body.shape.ball(v(0.0, 1.515, 0.13), v(0.05, 0.022, 0.025), tint(0x501818));
        for side in [-1.0, 1.0] {
            body.shape.ball(v(0.06 * side, 1.635, 0.135), v(0.036, 0.044, 0.026), Vec3::ONE);
            body.shape.ball(v(0.058 * side, 1.635, 0.155), v(0.018, 0.024, 0.012), tint(0x201810));
            body.shape.ball(v(0.155 * side, 1.6, 0.0), v(0.02, 0.04, 0.03), skin);
        }
        body.bind("head", "head");
        body.shape.ball(v(0.0, 1.478, 0.085), v(0.085, 0.048, 0.075), skin);
        body.bind("jaw", "jaw");
        body
    }
}

fn wren(skin: u32) -> Body {
    let mut body = Body::person(tint(skin), tint(0xf0b838), tint(0x3c6490), 0.15);
    body.shape.lathe(Vec3::ZERO, &[(1.34, 0.15), (1.4, 0.14), (1.46, 0.08)], tint(0xd83c30));
    body.shape.tube(
        &[(v(0.07, 1.38, 0.13), 0.035), (v(0.1, 1.24, 0.17), 0.045), (v(0.1, 1.12, 0.17), 0.0)],
        tint(0xd83c30),
    );
    body.bind("chest", "chest");
    body.shape.ball(v(0.0, 1.63, -0.04), v(0.17, 0.16, 0.155), tint(0x8a4020));
    body.shape.tube(
        &[(v(0.0, 1.6, -0.16), 0.05), (v(0.0, 1.45, -0.23), 0.055), (v(0.0, 1.26, -0.22), 0.0)],
        tint(0x8a4020),
    );
    body.shape.lathe(
        v(0.0, 0.0, -0.01),
        &[(1.71, 0.0), (1.715, 0.22), (1.75, 0.165), (1.85, 0.12), (1.88, 0.0)],
        tint(0x2c7c78),
    );
    body.bind("head", "head");
    body
}

fn moss() -> Body {
    let mut body = Body::person(tint(0xe0b090), tint(0x6c9050), tint(0x7c6450), 0.24);
    body.shape.lathe(
        Vec3::ZERO,
        &[(1.69, 0.0), (1.695, 0.36), (1.76, 0.17), (1.93, 0.1), (1.97, 0.0)],
        tint(0xc8a860),
    );
    body.shape.ball(v(0.0, 1.56, -0.05), v(0.17, 0.13, 0.14), tint(0xd8d8d0));
    [-0.055, 0.055]
        .into_iter()
        .for_each(|x| body.shape.ball(v(x, 1.545, 0.155), v(0.06, 0.022, 0.03), tint(0xf0f0e8)));
    body.bind("head", "head");
    body.shape.tube(
        &[(v(0.0, 1.5, 0.08), 0.11), (v(0.0, 1.38, 0.16), 0.1), (v(0.0, 1.14, 0.25), 0.0)],
        tint(0xf0f0e8),
    );
    body.bind("jaw", "jaw");
    body
}

fn prop(build: impl Fn(&mut Shape)) -> Body {
    let mut body = Body::default();
    build(&mut body.shape);
    body
}

fn raft(shape: &mut Shape) {
    for log in 0..7u8 {
        let (x, reach) = (f32::from(log) * 0.21 - 0.63, 0.95 + f32::from(log * 5 % 3) * 0.06);
        shape.rod(
            v(x, 0.09, -reach),
            v(x, 0.09, reach),
            0.115,
            tint(0xb89468) * (0.8 + f32::from(log % 3) * 0.1),
        );
    }
    [-0.7, 0.7].into_iter().for_each(|z| shape.rod(v(-0.76, 0.2, z), v(0.76, 0.2, z), 0.035, tint(0xd8c090)));
    shape.tube(
        &[(v(-0.6, 0.1, 0.62), 0.03), (v(-0.6, 1.2, 0.66), 0.02), (v(-0.55, 1.22, 0.8), 0.012)],
        tint(0x907050),
    );
    shape.lathe(v(-0.55, 1.02, 0.8), &[(0.05, 0.09), (0.14, 0.01), (0.2, 0.005)], tint(0x484040));
    shape.board(v(-0.62, 0.2, -0.66), [Vec3::X * 0.4, Vec3::Y * 0.3, Vec3::Z * 0.34], tint(0xc8a070));
}

/// A knot of dough.
fn twist(shape: &mut Shape) {
    let knot = [
        [-0.05, -0.04],
        [0.03, 0.04],
        [0.08, 0.03],
        [0.085, -0.03],
        [0.0, -0.07],
        [-0.085, -0.03],
        [-0.08, 0.03],
        [-0.03, 0.04],
        [0.05, -0.04],
    ];
    knot.windows(2).for_each(|pair| {
        shape.rod(v(0.0, pair[0][1], pair[0][0]), v(0.0, pair[1][1], pair[1][0]), 0.022, tint(0xff7830))
    });
    // Askew, so that it shows from the front and the side.
    shape.corners.iter_mut().for_each(|corner| corner.position.x += corner.position.z * 0.9);
}

fn mesh(name: &str, Body { shape, weights }: Body, texture: &str) -> Mesh {
    let (corners, bounds) =
        (shape.corners.iter(), Bounds::of(shape.corners.iter().map(|corner| corner.position)));
    let triangles = shape.triangles.iter().map(|triangle| triangle.map(|index| index as usize)).collect();
    Mesh {
        name: name.into(),
        radius: bounds.max.distance(bounds.centre()),
        centre: bounds.centre().into(),
        bounds: [bounds.min.into(), bounds.max.into()],
        textures: vec![(texture.into(), 0)],
        positions: corners.clone().map(|corner| corner.position.into()).collect(),
        normals: corners.clone().map(|corner| corner.normal.into()).collect(),
        colours: corners.clone().map(|corner| rgba(corner.colour, 1.0)).collect(),
        uvs: corners.map(|corner| corner.uv).collect(),
        groups: vec![FaceGroup { flags: 0, texture: Some(0), triangles }],
        bones: JOINTS.iter().filter(|_| !weights.is_empty()).map(|joint| joint.0.into()).collect(),
        weights,
    }
}

fn costume(name: &str, seconds: Option<f32>, tracks: Vec<Track>) -> (String, Vec<u8>) {
    (
        format!("{name}.cosb"),
        Costume { chores: vec![Chore { name: "wear_default".into(), seconds, tracks }] }.write(),
    )
}

fn sprite(name: &str, texture: &str, size: f32, colour: u32) -> (String, Vec<u8>) {
    let sprite = Sprite {
        name: name.into(),
        texture: texture.into(),
        texture_flags: ADDITIVE,
        size: [size; 2],
        colours: [rgba(tint(colour), 1.0); 4],
        uvs: [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
        flags: Sprite::DEPTH_TESTED,
        ..Sprite::default()
    };
    (format!("{name}.sprb"), sprite.write())
}

pub fn files() -> Files {
    let bone = |&(name, parent, at): &(&str, &str, Vec3)| {
        let translation = (at - if parent.is_empty() { Vec3::ZERO } else { place(parent) }).into();
        Joint { name: name.into(), parent: parent.into(), translation, rotation: [0.0, 0.0, 0.0, 1.0] }
    };
    let frames: Vec<_> = (0..FLAME_FRAMES).map(|frame| format!("flame{frame}.tga")).collect();
    let flicker: Vec<_> = (0..FLAME_FRAMES).map(|frame| (frame as f32 * 0.09, frame as f32)).collect();
    let shown = |kind, file: &str| Track::new(kind, file, &[(0.0, 1.0)]);
    let mut files = vec![
        ("person.sklb".into(), Skeleton { joints: JOINTS.iter().map(bone).collect() }.write()),
        ("cloth.tga".into(), write_tga(&textures::cloth())),
        ("wood.tga".into(), write_tga(&textures::wood())),
        ("glow.tga".into(), write_tga(&textures::glow())),
        ("flame.sur".into(), write_surface("flame", &frames.iter().map(String::as_str).collect::<Vec<_>>())),
        sprite("firefly", "glow.tga", 0.8, 0xffe878),
        sprite("flame", "flame.sur", 1.2, 0xffffff),
        costume("firefly", None, vec![shown(TrackKind::Sprite, "firefly.spr")]),
        costume(
            "flame",
            Some(0.36),
            vec![
                shown(TrackKind::Sprite, "flame.spr"),
                Track::new(TrackKind::TextureIndex, "flame.sur", &flicker),
            ],
        ),
    ];
    files.extend(
        frames.into_iter().enumerate().map(|(frame, name)| (name, write_tga(&textures::flame(frame)))),
    );
    let bodies = [
        ("wren", wren(0xf8c8a0), "cloth.tga"),
        ("wren_fiery", wren(0xff5038), "cloth.tga"),
        ("moss", moss(), "cloth.tga"),
        ("raft", prop(raft), "wood.tga"),
        ("pole", prop(|shape| shape.rod(Vec3::Y * -1.35, Vec3::Y * 1.05, 0.024, tint(0xf0d8a0))), "wood.tga"),
        (
            "bowl",
            prop(|shape| {
                shape.lathe(
                    Vec3::ZERO,
                    &[(0.0, 0.08), (0.05, 0.16), (0.11, 0.2), (0.111, 0.0)],
                    tint(0x88b8d0),
                )
            }),
            "cloth.tga",
        ),
        ("twist", prop(twist), "cloth.tga"),
    ];
    for (name, body, texture) in bodies {
        let skeleton = (!body.weights.is_empty()).then(|| shown(TrackKind::Skeleton, "person.skl"));
        files.push(costume(
            name,
            None,
            skeleton.into_iter().chain([shown(TrackKind::Mesh, &format!("{name}.mesh"))]).collect(),
        ));
        files.push((format!("{name}.meshb"), mesh(name, body, texture).write()));
    }
    files
}
