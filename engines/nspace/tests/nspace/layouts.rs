//! Bytes laid out at the published offsets, without the writers.

use greenroom_core::{Reader, Rgb};
use greenroom_nspace::format::fixed::{Bounds, Quaternion};
use greenroom_nspace::format::*;

use crate::yard::v;

/// Little-endian fields of one width, from an offset on.
fn lay(bytes: &mut Vec<u8>, offset: usize, width: usize, values: &[i64]) {
    bytes.resize(bytes.len().max(offset + width * values.len()), 0);
    for (index, value) in values.iter().enumerate() {
        bytes[offset + index * width..][..width].copy_from_slice(&value.to_le_bytes()[..width]);
    }
}

fn laid(size: usize, fields: &[(usize, usize, &[i64])]) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fields.iter().for_each(|&(offset, width, values)| lay(&mut bytes, offset, width, values));
    bytes
}

#[test]
fn a_template() {
    let bytes = laid(
        56,
        &[
            (0, 4, &[64, 4]),
            (0x10, 2, &[77]),
            (0x18, 2, &[512, 0, 0, 0, -896]),
            (0x28, 2, &[1]),
            (0x30, 2, &[1, 5, 3000, 2048]),
        ],
    );
    let expected = Template {
        flags: Template::CLIMBABLE,
        class: Class::HINGED_DOOR,
        shape: 77,
        values: Values::of_door(512, -896, false),
        liftable: true,
        rolls: true,
        damage: 5,
        trigger_radius: 3000,
        bounce: 2048,
        ..Template::default()
    };
    assert_eq!(Template::read_all(Reader::little(&bytes)).unwrap(), [expected]);
}

#[test]
fn a_placement() {
    let record = laid(
        96,
        &[
            (0, 4, &[1, 1164, 5775, 779, -19403]),
            (0x18, 4, &[1, 2, 3, 4]),
            (0x2a, 2, &[55]),
            (0x14, 4, &[0x10000]),
            (0x42, 2, &[16, 22, 4, 3, 1]),
        ],
    );
    let read = Placement::read_all(Reader::little(&[&[1, 0, 0, 0], &record[..]].concat())).unwrap();
    let (position, rotation) = (v(5775, 779, -19403), Quaternion([1, 2, 3, 4]));
    assert_eq!(
        read.0,
        [Placement {
            template: TemplateId(1164),
            position,
            is_liftable: true,
            rotation,
            id: 55,
            exit: 16,
            cut_scene: 22,
            values: [4, 3, 1]
        }]
    );
}

#[test]
fn the_records_that_are_no_objects() {
    let records = [
        laid(96, &[(0, 4, &[2, 0, 24571, 3526, -5418]), (0x14, 1, &[2, 3])]),
        laid(96, &[(0, 4, &[3, 5 << 16, 22043, 6920, -14094, 0, 1024, 3072, 127])]),
        laid(96, &[(0, 1, &[6, 0, 0, 0, 3, 38, 3, 1, 0, 0, 0, 2])]),
        laid(96, &[(0, 4, &[7, 24920, 5629, -7822]), (0x10, 1, &[3, 25])]),
        laid(96, &[(0, 4, &[99])]),
    ];
    let read = Placement::read_all(Reader::little(&[vec![5, 0, 0, 0], records.concat()].concat())).unwrap();
    let expected = Landmarks {
        posts: vec![Post { position: v(24571, 3526, -5418), neighbours: [2, 3, 0, 0] }],
        sources: vec![Source {
            sound: 5,
            position: v(22043, 6920, -14094),
            near: 1024,
            far: 3072,
            volume: 127,
        }],
        rooms: vec![RoomSettings { room: RoomId(3), cut_scene: 38, camera: 3, post: 1, song: 2 }],
        spots: vec![Spot { position: v(24920, 5629, -7822), threshold: 25 }],
        others: 1,
    };
    assert_eq!(read, (Vec::new(), expected));
}

#[test]
fn a_model_is_named_by_id_and_counts_offsets_from_itself() {
    #[rustfmt::skip]
    let model = laid(0, &[
        (8, 2, &[483, 1]), (0x0c, 4, &[32]), (0x10, 2, &[3, 0]), (0x14, 4, &[48, 0, 72]),
        (32, 2, &[-1, -2, -3, 0, 4, 5, 6, 0]),
        (48, 2, &[0, 0, 0, 0, 9, 0, 0, 0, 0, 9, 0, 0]),
        (72, 2, &[0x20, 1]), (80, 1, &[0, 1, 2, 0, 10, 20, 30, 0x20]), (88, 2, &[0xff, 0]),
    ]);
    let bytes = [laid(0, &[(0, 4, &[0xc0de_0001, 1, 700 << 21])]), model].concat();
    let model = &Models::read(Reader::little(&bytes)).unwrap().by_id[&ModelId(700)];
    assert_eq!(
        (model.radius, &model.boxes[..]),
        (483, &[Bounds { min: v(-1, -2, -3), max: v(4, 5, 6) }][..])
    );
    assert_eq!((model.mesh.vertices[2], model.mesh.faces[0].colours[0]), (v(0, 9, 0), Rgb::hex(0x0a141e)));
}

#[test]
fn rooms_skip_a_whole_word_after_lists_that_end_on_one() {
    let portal = laid(48, &[(0, 2, &[1, 2, 3, 2]), (0x0e, 2, &[7])]);
    let room =
        laid(112, &[(0, 4, &[10, 20, 30]), (0x10, 4, &[-1, -2, -3]), (0x20, 4, &[4, 5, 6]), (0x30, 4, &[1])]);
    #[rustfmt::skip]
    let mesh = laid(0, &[
        (20, 4, &[1, 40]), (28, 2, &[7, 8, 9, 0]), (36, 1, &[1, 2, 3, 0]),
        (40, 2, &[0x61, 1, 0, 0, 0, 0, 0xff, 0]),
    ]);
    let words = |values: &[i64]| laid(0, &[(0, 4, values)]);
    let texture = laid(12, &[(2, 2, &[0x7fc0]), (6, 2, &[0x15])]);
    let lists = vec![3, 1, 5, 9];
    let parts = [
        words(&[0, 1]),
        portal,
        words(&[0, 1]),
        room,
        lists,
        words(&[0, 64, 1, 56]),
        mesh,
        words(&[1]),
        texture,
    ];
    let room = &Rooms::read(Reader::little(&parts.concat())).unwrap().0[0];
    assert_eq!((room.centre, room.bounds), (v(10, 20, 30), Bounds { min: v(-1, -2, -3), max: v(4, 5, 6) }));
    assert_eq!((room.portals[0].beyond, room.portals[0].closed), (RoomId(7), true));
    assert_eq!(room.visible, [0, 4, 8].map(RoomId));
    let face = room.meshes[0].faces[0];
    assert_eq!((face.is_quad, face.colours[3], face.texture.unwrap().page), (true, Rgb::hex(0x010203), 0x15));
}

#[test]
fn a_collision_field_counts_heights_from_its_greatest_y() {
    let data = 0x2c + 512 * 8;
    #[rustfmt::skip]
    let bytes = laid(0, &[
        (0x10, 4, &[9000, 1024, 9000]), (0x20, 4, &[2, 1, data as i64 + 18]), (0x2c + 8 + 4, 2, &[1, 2]),
        (data, 1, &[5, 0, 1, 1, 9, 0, 3, 4, 0, 23, 10, 0, 20, 0, 0, 0, 0xe1, 24]),
        (data + 18, 2, &[0, -4096, 0, 2896, -2896, 0, 0, 4096, 0]),
    ]);
    let field = Field::read(Reader::little(&bytes)).unwrap();
    let lower = Tile {
        floor_normal: Some(v(2896, -2896, 0)),
        surface: 3,
        shade: 4,
        room: 23,
        ..Tile::flat(896, -128)
    };
    let upper = Tile { half: Some(Half::HighXHighZ), shade: 0, room: 24, ..Tile::flat(-256, -1536) };
    assert_eq!(field.columns[1][&5], [lower, upper]);
}

#[test]
fn a_skeleton_finds_parents_by_depth() {
    let joint = |depth, model| laid(40, &[(2, 2, &[depth]), (0x14, 4, &[1, -245, 3]), (0x24, 4, &[model])]);
    let header = laid(
        0x34,
        &[(0, 4, &[4]), (4, 2, &[-250, -600, -250]), (0x0c, 2, &[250, 245, 250]), (0x14 + 15, 1, &[2])],
    );
    let bytes =
        [laid(1024, &[(8, 4, &[1024])]), header, joint(1, 5), joint(2, 6), joint(3, 7), joint(2, 8)].concat();
    let skeleton = &Skeletons::read(Reader::little(&bytes)).unwrap().0[&SkeletonId(2)];
    assert_eq!(
        skeleton.joints.iter().map(|joint| joint.parent).collect::<Vec<_>>(),
        [None, Some(0), Some(1), Some(0)]
    );
    assert_eq!((skeleton.body.max.y, skeleton.channels[15]), (245, Some(2)));
    assert_eq!((skeleton.joints[3].offset, skeleton.joints[3].model), (v(1, -245, 3), ModelId(8)));
}

#[test]
fn an_animation_has_turns_and_root_moves() {
    let (index, frames) = (laid(0, &[(0, 2, &[-1, 0, 0, 1])]), laid(0, &[(0, 2, &[2048, 4, 0, 2])]));
    let keys =
        laid(0, &[(0, 4, &[0x3fff | 2 << 14, 3 | 2048 << 14 | 15 << 27, 1 << 29 | 5 | 0x3ffa << 14, 7])]);
    let animations =
        Animations::read(Reader::little(&index), Reader::little(&frames), Reader::little(&keys)).unwrap();
    let keys =
        vec![Key::Turn { channel: 15, rotation: Quaternion([-1, 2, 3, 2048]) }, Key::RootMove(v(5, -6, 7))];
    assert_eq!(
        animations.0[&AnimationId(1)],
        [AnimationFrame { events: AnimationFrame::GRAB, duration: 20, keys }]
    );
}

#[test]
fn the_executables_file_table() {
    let mut bytes = Executable::blank().bytes().to_vec();
    lay(&mut bytes, 0x800b_2c40 - 0x8001_0000 + 0x800 + 8 * (434 + 8), 4, &[119_391, 314_092]);
    let executable = Executable::read(bytes).unwrap();
    assert_eq!(executable.file(Part::Rooms.number(LevelNumber(8))).unwrap(), Some((119_391, 314_092)));
    assert_eq!(executable.file(Part::Rooms.number(LevelNumber(19))).unwrap(), None);
}
