//! Bytes laid out at the published offsets, without our writers; then the writers against the readers.

use greenroom_daggerfall::assets::{Library, SoundId};
use greenroom_daggerfall::format::arch3d::Mesh;
use greenroom_daggerfall::format::bsa::{self, Archive, Key};
use greenroom_daggerfall::format::climate::{self, Climate};
use greenroom_daggerfall::format::rdb::{Action, Block, Resource};
use greenroom_daggerfall::format::{MeshId, PictureId, implode, maps, packed, text, texture};
use greenroom_files::Game;

use crate::support::Yard;

/// Each part at its offset.
fn laid(parts: &[(usize, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for &(at, part) in parts {
        bytes.resize(bytes.len().max(at + part.len()), 0);
        bytes[at..at + part.len()].copy_from_slice(part);
    }
    bytes
}

fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn shorts(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

#[test]
fn of_two_numbered_records_the_first_counts() {
    let bytes = [b"\x02\0\0\x02abc".to_vec(), longs(&[7, 2, 7, 1])].concat();
    let archive = Archive::open(&bytes.clone().into()).unwrap();
    assert_eq!(archive.get(&Key::Number(7)).unwrap().read_all().unwrap(), b"ab");
    assert_eq!(bsa::write(&[(Key::Number(7), b"ab".into()), (Key::Number(7), b"c".into())]).unwrap(), bytes);
    assert!(Archive::open(&bytes[..bytes.len() - 1].to_vec().into()).is_err());
}

fn block(last_link: i32) -> Vec<u8> {
    laid(&[
        (0, &longs(&[0, 2, 2, 9532, 0])),
        (20, &[0xff; 6000]),
        (20, b"REF_CUBE55000DOR"),
        (9532, &longs(&[9600, -1, -1, 9700])),
        (9600, &[longs(&[-1, -1, 1, -2, 3]), vec![1], longs(&[9630])].concat()),
        (9630, &[longs(&[4, 4096, 6]), shorts(&[1]), longs(&[0x32]), vec![70], longs(&[9660])].concat()),
        (9660, &[vec![5], shorts(&[18, 144]), longs(&[9800]), vec![8]].concat()),
        (9700, &[longs(&[9800, -1, 0, 0, 0]), vec![2], longs(&[9725, 16, 0]), shorts(&[75])].concat()),
        (9800, &[longs(&[last_link, 9700, 0, 0, 0]), vec![3], longs(&[9830])].concat()),
        (9830, &[shorts(&[210 << 7 | 16, 2]), vec![3, 21], longs(&[-2]), vec![30]].concat()),
    ])
}

#[test]
fn a_block_with_no_mark_a_worded_reference_and_a_link_across_cells() {
    let block = Block::read(&block(-1)).unwrap();
    assert_eq!(
        Vec::from_iter(block.references.iter().map(|reference| reference.mesh())),
        [None, Some(MeshId(55000))]
    );
    let [model, light, flat] = Vec::from_iter(block.objects())[..] else { panic!("three objects") };
    assert_eq!(model.position, [1, -2, 3]);
    assert_eq!(
        model.action(),
        Some(Action { axis: 5, duration: 18, magnitude: 144, next: flat.offset, kind: 8 })
    );
    assert!(
        matches!(&model.resource, Resource::Model(it) if (it.angles, it.trigger, it.sound) == ([4, 4096, 6], 0x32, 70))
    );
    assert!(matches!(&light.resource, Resource::Light(it) if (it.flags, it.radius) == (16, 75)));
    assert!(
        matches!(&flat.resource, Resource::Flat(it) if (it.picture, it.sound, it.action) == (PictureId::new(210, 16), 21, 30))
    );
}

#[test]
fn a_cycle_in_a_list_is_an_error() {
    assert!(Block::read(&block(9700)).unwrap_err().to_string().contains("cycle"));
}

/// A square of side 2, with a fifth corner in the middle of its last edge.
fn mesh(version: &[u8], step: i32, first: [i32; 2]) -> Mesh {
    let uvs = [first, [320, 0], [0, 160], [999, 999], [999, 999]];
    let corners = (0..).zip(uvs).flat_map(|(point, uv)| [longs(&[point * step]), shorts(&uv)].concat());
    let bytes = laid(&[
        (0, version),
        (4, &longs(&[5, 1, 800, 0, 0, i32::MAX])),
        (48, &longs(&[64, 124, 0, 136])),
        (64, &longs(&[0, 0, 0, 512, 0, 0, 512, 512, 0, 0, 512, 0, 0, 256, 0, 0, 0, 256])),
        (136, &[vec![5, 0], shorts(&[119 << 7 | 2]), longs(&[0]), corners.collect()].concat()),
    ]);
    Mesh::read(&bytes).unwrap()
}

#[test]
fn texture_places_are_steps_and_then_an_affine_map() {
    for mesh in [mesh(b"v2.7", 12, [16, 32]), mesh(b"v2.5", 4, [16, 32])] {
        let outline = mesh.outline(MeshId(1000), &mesh.planes[0]);
        assert_eq!(
            Vec::from_iter(outline.iter().map(|at| at.texels)),
            [[1.0, 2.0], [21.0, 2.0], [21.0, 12.0], [1.0, 12.0]]
        );
        assert_eq!(mesh.planes[0].picture, PictureId::new(119, 2));
        assert_eq!(Mesh::read(&mesh.write().unwrap()).unwrap(), mesh);
    }
}

#[test]
fn only_old_meshes_have_packed_texture_places() {
    for (stored, unpacked) in [(-7168, 1024), (16400, 16), (15000, -1384), (14335, 14335), (-16400, -16)] {
        let mesh = mesh(b"v2.6", 12, [stored, 0]);
        let first = |id| mesh.outline(MeshId(id), &mesh.planes[0])[0].texels[0] * 16.0;
        assert_eq!([first(904), first(905)], [unpacked as f32, stored as f32]);
    }
}

#[test]
fn a_region_joins_locations_to_dungeons_by_id() {
    let header = |id| laid(&[(0, &longs(&[1])), (10 + 33, &shorts(&[id])), (10 + 111, &[0])]);
    let row = |id| {
        [longs(&[id, 0x7e00_0011 | 65320 << 8, 0x1100_0011 | 13096 << 8]), vec![2], longs(&[0])].concat()
    };
    let blocks = [
        laid(&[(10, &[2]), (16, &[0])]),
        vec![0, 0],
        shorts(&[3 << 11 | 1 << 10 | 999]),
        vec![255, 1],
        shorts(&[4 << 11 | 9]),
    ];
    let parts = [
        ("MAPNAMES", laid(&[(0, &[2]), (4, &[b'A'; 32]), (36, b"Hold"), (67, &[0])])),
        ("MAPTABLE", [row(5), row(6)].concat()),
        ("MAPPITEM", [longs(&[0, 122]), header(40), header(50049)].concat()),
        ("MAPDITEM", [longs(&[1, 0]), shorts(&[1, 50049]), header(50050), blocks.concat()].concat()),
    ];
    let records = parts.iter().flat_map(|(part, bytes)| {
        [(Key::Name(format!("{part}.000")), Vec::new()), (Key::Name(format!("{part}.001")), bytes.clone())]
    });
    let archive = Archive::open(&bsa::write(&Vec::from_iter(records)).unwrap().into()).unwrap();
    assert_eq!(maps::read_region(&archive, 0).unwrap(), []);
    let region = maps::read_region(&archive, 1).unwrap();
    assert_eq!((region[0].name.len(), &region[0].dungeon), (32, &None));
    let (hold, layout) = (&region[1], region[1].dungeon.as_ref().unwrap());
    assert_eq!(
        (&*hold.name, hold.map_id, hold.longitude, hold.latitude, layout.id),
        ("Hold", 6, 65320, 13096, 50050)
    );
    let blocks = Vec::from_iter(layout.blocks.iter().map(|block| (&*block.name, block.grid, block.start)));
    assert_eq!(blocks, [("S0000999.RDB", [0, 0], true), ("B0000009.RDB", [-1, 1], false)]);
}

#[test]
fn climate_rows_run_from_the_north_and_are_read_one_pixel_east() {
    let rows =
        [longs(&[2003]), longs(&[2000; 499]), vec![0xe9, 3, 223], vec![2, 0, 224, 0xe7, 3, 231]].concat();
    let map = climate::read(&rows).unwrap();
    let found = [(127, 499 * 128), (128, 499 * 128), (256, 0)]
        .map(|(east, north)| Climate::at(&map, east, north).unwrap().0);
    assert_eq!(found, [224, 231, 223]);
    assert_eq!(climate::read(&climate::write(&map).unwrap()).unwrap(), map);
}

#[test]
fn three_ways_to_store_a_picture() {
    let header = |compression, frames| {
        [shorts(&[0, 0, 3, 2, compression]), longs(&[0, 28]), shorts(&[0, frames, 0, -128, 256])].concat()
    };
    let bytes = laid(&[
        (0, &[3]),
        (28, &longs(&[100])),
        (48, &longs(&[400])),
        (68, &longs(&[500])),
        (100, &header(0x0900, 1)),
        (128, &[1, 2, 3]),
        (128 + 256, &[4, 5, 6]),
        (400, &[header(0, 2), longs(&[8, 8]), shorts(&[3, 2]), vec![1, 2, 7, 8, 0, 1, 9, 2, 0]].concat()),
        (500, &[header(0x1108, 1), shorts(&[36, 0x8000, 50, 0, 3, -2]), vec![5, 1, 0, 6]].concat()),
        (550, &[7, 8, 9]),
    ]);
    let records = texture::read(&bytes).unwrap();
    let pixels = Vec::from_iter(records.iter().map(|record| record.frames.last().unwrap().pixels()));
    assert_eq!(pixels, [[1, 2, 3, 4, 5, 6], [0, 7, 8, 9, 0, 0], [5, 5, 6, 7, 8, 9]]);
    assert_eq!((records[1].frames.len(), records[1].scale), (2, [-128, 256]));
    assert_eq!(texture::read(&texture::write("", &records).unwrap()).unwrap(), records);
}

#[test]
fn texts_have_variants_and_lose_their_layout() {
    let bytes = [
        shorts(&[12, 8600]),
        longs(&[14]),
        shorts(&[-1]),
        longs(&[0]),
        b"\xf9\x41Go\xfdon\xfd\xffStop\xfe".into(),
    ];
    let texts = text::read(&bytes.concat()).unwrap();
    assert_eq!(texts, [(8600, vec!["Go\non".into(), "Stop".into()])].into());
    assert_eq!(text::read(&text::write(&texts).unwrap()).unwrap(), texts);
}

/// The example in PKWARE's format as Ben Rudiak-Gould described it.
const IMPLODED: [u8; 8] = [0x00, 0x04, 0x82, 0x24, 0x25, 0x8f, 0x80, 0x7f];

#[test]
fn a_packed_member_is_several_imploded_chunks() {
    let entry = [longs(&[20, 0]), b"A.TXT\0\0\0\0\0\0\0\0".into(), longs(&[8])].concat();
    let bytes =
        laid(&[(0, &longs(&[96, 121])), (44, &IMPLODED), (88, &IMPLODED), (96, &entry), (121, b"ARENA2")]);
    let read = |bytes: &[u8]| packed::members(&bytes.to_vec().into()).unwrap()[0].read();
    assert_eq!(read(&bytes).unwrap(), b"AIAIAIAIAIAIAAIAIAIA");
    let damaged = [&bytes[..88], &[9], &bytes[89..]].concat();
    assert!(read(&damaged).unwrap_err().to_string().contains("A.TXT"));
}

#[test]
fn a_second_reader_explodes_what_we_implode() {
    let mut random = greenroom_core::Random::new(1);
    let runs = (0..3000).flat_map(|_| {
        vec![random.below(9) as u8; 1 + (random.below(600) * random.below(12) / 11) as usize % 530]
    });
    for bytes in [Vec::from_iter(runs), Yard::new().files().swap_remove(0).1] {
        assert!(explode::explode(&implode::implode(&bytes)).unwrap() == bytes);
    }
}

#[test]
fn meshes_and_sounds_are_found_in_packed_dat() {
    let mut files = Yard::new().files();
    let sounds = bsa::write(&[(Key::Number(9), vec![128, 255, 0])]).unwrap();
    let packed = packed::write(&[files.remove(1), ("DAGGER.SND".into(), sounds)]).unwrap();
    files.push(("arena2/packed.dat".into(), packed));
    let library = Library::open(&Game::from_files(files)).unwrap();
    assert_eq!(library.mesh(MeshId(1000)).unwrap().planes.len(), 6);
    for id in [SoundId::Number(9), SoundId::Index(0)] {
        assert_eq!(library.sound(id).unwrap().samples, [0, 32512, -32768]);
    }
}

#[test]
fn a_json_block_is_read_as_editors_save_it() {
    let text = r#"// Edited, déjà
        {"RdbBlock": {"ObjectRootList": [{"RdbObjects": [
            {"Note": "\"", "XPos": 7.00, "Type": "light", "Resources": {"LightResource": {"Radius": 90,},}}, /* the rest */
        ]}]}}"#;
    let wide =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let western = greenroom_core::windows_1252::encode(text);
    for saved in [text.into(), format!("\u{feff}{text}").into_bytes(), wide] {
        let block = greenroom_daggerfall::format::json::read_block(&saved).unwrap();
        assert_eq!(Vec::from_iter(block.cells.iter().flatten().map(|object| object.position)), [[7, 0, 0]]);
    }
    assert!(greenroom_daggerfall::format::json::read_block(&western).unwrap_err().cause().contains("UTF-8"));
    let fraction = greenroom_daggerfall::format::json::read_block(text.replace("7.00", "7.05").as_bytes());
    assert!(fraction.unwrap_err().to_string().contains("`7.05`, expected i32 at line 3"));
}
