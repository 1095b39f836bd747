//! Round trips, and bytes laid out at the published offsets without the writers.

use greenroom_core::Writer;
use greenroom_gfx::{Surface, text};
use greenroom_grime::format::animation::Animation;
use greenroom_grime::format::costume::Costume;
use greenroom_grime::format::font::Font;
use greenroom_grime::format::lip::LipSync;
use greenroom_grime::format::mesh::Mesh;
use greenroom_grime::format::music_map::MusicMap;
use greenroom_grime::format::set::{Aim, LightKind, SectorType, Set};
use greenroom_grime::format::skeleton::Skeleton;
use greenroom_grime::format::sound::{self, Header};
use greenroom_grime::format::sprite::Sprite;
use greenroom_grime::format::text_table::{Cipher, TextTable};
use greenroom_grime::format::tile::{Background, Depth};
use greenroom_grime::format::{set_text, texture};

use crate::fixtures;

const GRIM_SET: &str = "section: colormaps\n\tnumcolormaps 1\n\tcolormap mo.cmp\nsection: setups\n\tnumsetups 1\n\tsetup mo_ddtws\n\
    \tbackground mo_0.bm\n\tzbuffer mo_0.zbm\n\tposition 1 2 3\n\tinterest 4 5 6\n\troll 7\n\tfov 75\n\tnclip 0.01\n\tfclip 3276.8\n\
    section: lights\n\tnumlights 1\n\tlight lamp\n\ttype omni\n\tposition 0 0 1\n\tdirection 0 0 -1\n\tintensity 0.5\n\
    \tumbraangle 0\n\tpenumbraangle 0\n\tcolor 255 200 100\nsection: sectors\n\tsector door # a comment\n\tID 9\n\ttype funnel\n\
    \tdefault visibility invisible\n\theight 0\n\tnumvertices 3\n\tvertices: 0 0 0\n\t\t1 0 0\n\t\t1 1 0\n";

#[test]
fn a_grim_text_set_is_read_whatever_its_line_ends() {
    let set = Set::read(GRIM_SET.as_bytes()).unwrap();
    assert_eq!(
        (set.colormaps[0].as_str(), set.setups[0].aim),
        ("mo.cmp", Aim::Interest { point: [4.0, 5.0, 6.0], roll: 7.0 })
    );
    assert_eq!(
        (set.lights[0].colour, set.sectors[0].kind, set.sectors[0].visible),
        ([255, 200, 100], SectorType::FUNNEL, false)
    );
    assert_eq!(
        Set::read(format!("\u{feff}{}", GRIM_SET.replace('\n', "\r\n").replace('\t', "  ")).as_bytes())
            .unwrap(),
        set
    );
    assert_eq!(Set::read(set_text::write(&set).as_bytes()).unwrap(), set);
}

fn floats<'a>(to: &'a mut Writer, values: &[f32]) -> &'a mut Writer {
    values.iter().fold(to, |to, &value| to.f32(value))
}

#[test]
fn a_light_and_a_shadow_as_published() {
    let mut to = Writer::little();
    floats(to.u32(0).u32(1).padded(b"lamp", 32), &[1.0, 2.0, 3.0, 0.0, 0.0, 0.0, 1.0])
        .u32(2)
        .f32(0.5)
        .u32(0)
        .u32(10)
        .u32(20)
        .u32(30);
    floats(&mut to, &[4.0, 8.0, 0.25, 0.75]).u32(0).u32(1).u32(2).bytes(b"s\0").u32(5).bytes(b"lamp\0");
    floats(&mut to, &[7.0, 8.0, 9.0]).u32(1).u32(2).bytes(b"f\0").u32(0).u32(1).u32(2).u32(3);
    let set = Set::read(&to.finish()).unwrap();
    let (light, shadow) = (&set.lights[0], &set.shadows[0]);
    assert_eq!(
        (light.kind, light.intensity, light.colour, light.falloff, light.penumbra),
        (LightKind::Spot, 0.5, [10, 20, 30], [4.0, 8.0], 0.75)
    );
    assert_eq!(
        (shadow.light.as_str(), shadow.point, shadow.sectors[0].as_str(), shadow.colour),
        ("lamp", [7.0, 8.0, 9.0], "f", [1, 2, 3])
    );
}

#[test]
fn a_sprite_as_published() {
    let mut to = Writer::little();
    floats(to.u32(2).bytes(b"s\0").zeros(40).u32(6).bytes(b"t.tga\0").u32(0x400), &[2.0, 3.0, 0.0, 1.0, 0.0]);
    (1..=16).for_each(|channel| _ = to.u32(channel));
    floats(&mut to, &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0]).u32(0x100);
    let bytes = to.finish();
    let sprite = Sprite::read(&bytes).unwrap();
    assert_eq!(
        (sprite.texture.as_str(), sprite.size, sprite.colours[1], sprite.uvs[2]),
        ("t.tga", [2.0, 3.0], [6, 7, 8, 5], [1.0, 1.0])
    );
    assert_eq!(sprite.write(), bytes);
}

#[test]
fn a_font_as_published() {
    let mut to = Writer::little();
    to.u32(1)
        .u32(2)
        .u32(12)
        .u32(9)
        .zeros(8)
        .u32(65)
        .u32(65)
        .u16(65)
        .u32(0)
        .bytes(&[7, 1, 0xfb, 0])
        .u32(2)
        .u32(1)
        .bytes(&[0x80, 0xff]);
    let font = Font::read(&to.finish()).unwrap();
    assert_eq!(
        (font.line_height, font.width(b"AA?"), font.glyphs[&65].corner, font.glyphs[&65].pixels.pixels()),
        (12, 14, [1, -5], &[0x80, 0xff][..])
    );
}

#[test]
fn a_run_length_tga_is_stored_bottom_row_first() {
    let file = [
        &[0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 24, 0][..],
        &[0x81, 1, 2, 3, 1, 4, 5, 6, 7, 8, 9],
    ]
    .concat();
    assert_eq!(
        texture::read_tga(&file).unwrap().pixels(),
        [[6, 5, 4, 255], [9, 8, 7, 255], [3, 2, 1, 255], [3, 2, 1, 255]]
    );
}

#[test]
fn text_tables_lips_and_music_maps_as_published() {
    let scrambled = |masks: &[u8]| {
        [b"RCNE".as_slice(), &b"a\tb".iter().zip(masks).map(|(byte, mask)| byte ^ mask).collect::<Vec<_>>()]
            .concat()
    };
    // Microsoft's rand() gives these after srand(0x16).
    for masks in [[0xdd; 3], [110, 14808, 21034].map(|random: u32| (random * 254 / 32767 + 1) as u8)] {
        assert_eq!(TextTable::read(&scrambled(&masks)).look_up("/A/own"), (Some("A"), "b"));
    }
    let lips = LipSync::read(b"LIP!\x08\0\0\0\0\0m\0\x1e\0o\0").unwrap();
    assert_eq!([lips.mouth_at(479), lips.mouth_at(480)], [6, 7]);
    let map = MusicMap::read(
        b"/*\r\n.cuebutton id 7 x 1 y 2 sync 0 type state\r\n.playfile trim 127 \"A\\b.wav\"\r\n*/",
    );
    assert_eq!(map.pieces[&7].file, "a/b.wav");
}

#[test]
fn every_writer_is_read_back_and_a_cut_file_is_an_error() {
    macro_rules! round_trip {
        ($($kind:ident $value:expr),*) => {$(
            let (value, bytes) = ($value, $value.write());
            assert_eq!($kind::read(&bytes).unwrap(), value);
            assert!($kind::read(&bytes[..bytes.len() - 3]).is_err());
        )*};
    }
    round_trip!(
        Set fixtures::set(), Skeleton fixtures::skeleton([1.0; 3]), Mesh fixtures::mesh([1, 2, 3]), Costume fixtures::costume("m"),
        Animation fixtures::animation(1, [0.0; 3], [1.0; 3]), Font Font::outlined(text::Font::new(text::Family::Sans, 9))
    );
    assert_eq!(Set::read(set_text::write(&fixtures::set()).as_bytes()).unwrap(), fixtures::set());
    assert_eq!(
        Background::read(&fixtures::background().write(Depth::Bits32, 1)).unwrap(),
        fixtures::background()
    );
    assert_eq!(
        Background::read(&fixtures::background().write(Depth::Bits16, 1)).unwrap().tiles[0].pixels()[0],
        [8, 16, 200, 255]
    );
    let picture = Surface::from_fn(3, 2, |x, y| [x as u8, y as u8, 7, 99]);
    assert_eq!(texture::read_tga(&texture::write_tga(&picture)).unwrap(), picture);
    let table = TextTable::read(b"DOELx01\tCaf\xe9\r\ny02\ttwo\r\n");
    [Cipher::Plain, Cipher::Grim, Cipher::Emi]
        .into_iter()
        .for_each(|cipher| assert_eq!(TextTable::read(&table.write(cipher)), table));
}

#[test]
fn sounds_are_read_back() {
    let clip = fixtures::tone(10_000);
    assert_eq!(sound::read(&sound::write_aiff(&clip)).unwrap(), clip);
    for (header, stereo) in [(Header::Wav, false), (Header::Imus, true)] {
        let read = sound::read(&sound::write_vima(&greenroom_audio::Clip { stereo, ..clip.clone() }, header))
            .unwrap();
        assert_eq!((read.rate, read.stereo, read.samples.len()), (22_050, stereo, 10_000));
        assert!(read.samples.iter().zip(&clip.samples).all(|(a, b)| a.abs_diff(*b) < 400));
    }
}

#[test]
fn a_set_or_a_skeleton_past_a_limit_is_refused_by_name() {
    let set = Set::read(GRIM_SET.as_bytes()).unwrap();
    let (light, sector) = (set.lights[0].clone(), set.sectors[0].clone());
    let mut cornered = set.clone();
    cornered.sectors[0].vertices = vec![[0.0; 3]; 300];
    for (set, cause) in [
        (Set { lights: vec![light; 257], ..set.clone() }, "257 lights"),
        (Set { sectors: vec![sector; 1025], ..set }, "1025 sectors"),
        (cornered, "corners of a sector"),
    ] {
        assert!(Set::read(&set.write()).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let joints = vec![fixtures::skeleton([0.0; 3]).joints[0].clone(); 513];
    assert!(Skeleton::read(&Skeleton { joints }.write()).unwrap_err().to_string().contains("513 joints"));
}
