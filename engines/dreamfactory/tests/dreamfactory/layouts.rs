//! Each format, from bytes that are laid out at the published offsets without our writers.

use greenroom_dreamfactory::format::*;
use greenroom_files::File;
use greenroom_gfx::{Point, Rect};

#[derive(Clone, Copy)]
enum Field<'a> {
    Long(i32),
    Short(i16),
    Double(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
}
use Field::*;

fn laid(tag: &str, size: usize, fields: &[(usize, Field)]) -> Vec<u8> {
    let mut bytes: Vec<_> = [0, 0, 5, 0].into_iter().chain(tag.bytes().rev()).collect();
    bytes.resize(size, 0);
    for &(at, field) in fields {
        let field = match field {
            Long(value) => value.to_le_bytes().into(),
            Short(value) => value.to_le_bytes().into(),
            Double(value) => value.to_le_bytes().into(),
            Text(text) => [&[text.len() as u8], text.as_bytes()].concat(),
            Bytes(bytes) => bytes.into(),
        };
        bytes[at..at + field.len()].copy_from_slice(&field);
    }
    bytes
}

pub fn envelope(name: &str, containers: Vec<Vec<u8>>) -> Container {
    let mut file = vec![0; 1536];
    let put = |file: &mut Vec<u8>, at: usize, value: usize| {
        file[at..at + 4].copy_from_slice(&(value as u32).to_le_bytes())
    };
    for (index, payload) in containers.iter().enumerate().filter(|(_, payload)| !payload.is_empty()) {
        let offset = file.len();
        put(&mut file, 1024 + 4 * index, offset);
        file.extend([index as u32, payload.len() as u32].map(u32::to_le_bytes).as_flattened());
        file.extend(payload);
    }
    for (at, value) in [(0, 0x10000), (4, file.len()), (0x10, 128), (0x14, containers.len())] {
        put(&mut file, at, value);
    }
    Container::open(&File::new(name, file)).unwrap()
}

fn names<T>(items: &[T], name: impl Fn(&T) -> &Name) -> String {
    items.iter().map(|item| name(item).to_string()).collect::<Vec<_>>().join(" ")
}

/// `code go`, a line end, `"hi"`, 7 and a comment.
fn script() -> Vec<u8> {
    let tokens = [(4001u16, 0u32), (5, 48), (6, 1), (3, 35), (4, 7), (7, 22), (0, 0)];
    let tokens =
        tokens.map(|(id, operand)| [&id.to_le_bytes()[..], &operand.to_le_bytes(), &[0, 0]].concat());
    [&tokens.concat()[..], b"\x02go\x02hi\x01c"].concat()
}

#[test]
fn a_script() {
    let tokens = read_tokens(&envelope("a.boot", vec![laid("BOOT", 24, &[]), script()]), Slot(1)).unwrap();
    let [name, text, comment] = ["go", "hi", "c"].map(Name::from);
    assert_eq!(
        tokens,
        [
            Token::Word(4001),
            Token::Name(name),
            Token::LineEnd(1),
            Token::Text(text),
            Token::Number(7),
            Token::Comment(comment)
        ]
    );
    assert_eq!(write_tokens(&tokens), script());
}

#[test]
fn a_picture_with_depths() {
    let stream = [
        &[1 << 2, 1, 2, 3, 4][..],
        // A fill of one, and then a reference that is shorter than its run.
        &[5 << 2, 1 << 3 | 6, 9, 3 << 3 | 7, 1, 0],
        // Deltas from the row above: 1, 011, 0010 and 1 are 0, +1, -2 and 0.
        &[5 << 2, 4 << 3 | 1, 0b1011_0010, 0b1000_0000],
        // A literal with no coded bits after it takes no further byte.
        &[5 << 2, 1 << 3, 6, 3 << 3 | 4],
    ]
    .concat();
    let end = 0x428 + stream.len();
    let depths = [Long(500), Long(i32::MAX), Bytes(&[8, 0, 8, 0, 8, 0, 8, 0, 2, 1, 0, 3, 1])];
    let header = [
        (0x18, Long(end as i32)),
        (0x20, Short(4)),
        (0x22, Short(4)),
        (0x26, Short(2)),
        (0x2c, Bytes(&[3, 2, 1, 0])),
        (0x428, Bytes(&stream)),
    ];
    let bytes = laid(
        "STEP",
        end + 21,
        &[&header[..], &[(end, depths[0]), (end + 4, depths[1]), (end + 8, depths[2])]].concat(),
    );
    let step = Step::decode(&bytes.into(), None, None).unwrap();
    assert_eq!(
        (step.pixels.pixels(), step.table[1]),
        (&[1, 2, 3, 4, 9, 9, 9, 9, 9, 10, 7, 9, 6, 6, 6, 6][..], 0x010203)
    );
    assert_eq!(
        [0, 1].map(|x| step.depths.as_ref().unwrap().distance(Point::new(x, 3))),
        [500, NOTHING_THERE]
    );
}

#[test]
fn a_room() {
    let (node, scene, road) = (0x2c, 0x2c + 64, 0x2c + 128);
    #[rustfmt::skip]
    let file = envelope("a.sett", vec![
        laid("MAZE", 0x110, &[(0x64, Long(1)), (0x68, Long(2)), (0x74, Text("shed")), (0x10a, Long(1_350_000))]),
        script(),
        laid("MAPR", road + 64, &[
            (0x10, Long(1)), (0x14, Long(1)), (0x18, Long(1)),
            (node + 2, Short(2)), (node + 4, Long(1)), (node + 8, Long(2)), (node + 12, Long(3)), (node + 16, Long(3)),
            (node + 20, Long(4)), (node + 28, Long(1)), (node + 32, Text("Node1")),
            (scene + 2, Short(1)), (scene + 16, Long(5)), (scene + 24, Long(6)), (scene + 32, Text("Scene2")),
            (road + 8, Long(41)), (road + 12, Long(42)), (road + 20, Long(6)), (road + 32, Text("Road3")),
        ]),
        laid("NODE", 0x68, &[(0x30, Long(41))]),
        laid("SPHR", 0x28 + 56, &[
            (0x24, Long(1)), (0x30, Double(1.5)), (0x38, Double(2.5)), (0x40, Double(0.5)), (0x48, Long(20)),
            (0x4c, Long(21)), (0x50, Bytes(&[255; 12])), (0x5c, Long(3)),
        ]),
        laid("SCEN", 0x4c + 56, &[(0x48, Long(1)), (0x50, Long(6)), (0x5c, Long(4_265_445)), (0x6c, Long(42)), (0x74, Text("View4"))]),
        // The last frame lacks its tail.
        laid("CMOV", 0x2c + 104, &[
            (0x1c, Long(1)), (0x20, Long(5)), (0x2c + 56, Long(7)), (0x2c + 64, Long(9)), (0x2c + 68, Long(10)),
            (0x2c + 72, Long(11)), (0x2c + 76, Long(12)), (0x2c + 80, Long(13)), (0x2c + 88, Long(22)), (0x2c + 100, Long(-1)),
        ]),
        laid("MARK", 0x20 + 66, &[(0x18, Long(1)), (0x26, Long(5)), (0x32, Text("from")), (0x42, Long(8)), (0x4e, Long(6)), (0x52, Text("to"))]),
        laid("DRIV", 0x34 + 32, &[(0x20, Long(2)), (0x34, Long(5)), (0x4c, Long(6)), (0x50, Long(8))]),
        laid("BLI3", 0x20 + 80, &[
            (0x18, Long(1)), (0x28, Long(1)), (0x3c, Text("door")), (0x54, Long(500)), (0x58, Double(0.25)),
            (0x60, Double(0.75)), (0x68, Long(30)), (0x6c, Long(40)),
        ]),
    ]);
    let room = Room::read(&file).unwrap();
    assert_eq!((&*room.name, room.script, room.far_limit), ("shed", Some(Slot(1)), 1_350_000));
    let outlook = Outlook::Node { id: 41, sphere: Slot(4) };
    assert_eq!(
        room.places[0],
        Place { name: "Node1".into(), position: Position([1, 2, 3]), script: Some(Slot(1)), outlook }
    );
    let view = View {
        name: "View4".into(),
        id: 42,
        heading: Angle::new(4_265_445),
        road: Some(PathId(0)),
        paintings: Vec::new(),
    };
    assert_eq!(room.places[1].outlook, Outlook::Scene { turns: [None, Some(PathId(0))], views: vec![view] });
    assert_eq!((room.roads[0].ends, room.exits("node1")), ([41, 42], vec![PathId(0)]));
    let [heading, pitch, roll, fov] = [10, 11, 12, 13].map(Angle::new);
    let frame = PathFrame {
        camera: Camera { position: Position([7, 0, 9]), heading, pitch, roll, fov },
        picture: Some(Slot(22)),
        view: None,
    };
    assert_eq!(room.paths, [CameraPath { destination: Some(PlaceId(1)), frames: vec![frame] }]);
    let ends = [Position([5, 0, 0]), Position([0, 0, 6])];
    assert_eq!([room.star("from"), room.star("to")], ends.map(Some));
    assert_eq!(room.routes[0].points, [(ends[0], 0), (ends[1], 8)]);
    let quad = Quad {
        name: "door".into(),
        script: Some(Slot(1)),
        stored_point: Position([0, 0, 500]),
        heading: 0.25,
        pitch: 0.75,
        width: 30,
        height: 40,
    };
    assert_eq!(room.quads, [quad]);
    let patch = Patch {
        longitude: 1.5,
        latitude: 2.5,
        half_extent: 0.5,
        picture: Some(Slot(20)),
        depth: Some(Slot(21)),
        children: [None, None, None, Some(3)],
    };
    assert_eq!(Sphere::read(&file, Slot(4)).unwrap().0, [patch]);
}

#[test]
fn a_shop_and_a_cast() {
    for (breed, [header, member, pose]) in
        [(Breed::Prop, ["SHOP", "PROP", "VIEW"]), (Breed::Actor, ["CAST", "ACTO", "POSE"])]
    {
        // Two clear pixels and a literal; a fill of two and one as above.
        let runs = [3, 0, 2 << 2 | 1, 1 << 2 | 3, 5, 3, 0, 2 << 2 | 2, 6, 1 << 2];
        #[rustfmt::skip]
        let file = envelope("a", vec![
            laid(header, 0x4c, &[(0x24, Long(1)), (0x28, Text("folk")), (0x38, Long(1)), (0x3c, Long(2))]),
            script(),
            laid(member, 94 + 64, &[
                (0x14, Short(-120)), (38, Long(1)), (42, Text("nick")), (90, Long(2)), (94, Long(3)), (110, Text("own")),
                (126, Long(4)), (142, Text("borrowed")),
            ]),
            laid(pose, 0x236 + 44, &[
                (0x14, Long(1)), (0x2e, Short(3)), (0x22e, Short(6)), (0x230, Short(1)), (0x232, Long(1)), (0x236, Long(5)),
                (0x23e, Short(2)), (0x25c, Long(1 << 22)),
            ]),
            laid(pose, 0x236, &[(0x10, Long(3))]),
            laid("SPRI", 0x42e, &[(0x1a, Short(2)), (0x1c, Short(3)), (0x20, Short(8)), (0x22, Short(9)), (0x38, Bytes(&[3, 2, 1])), (0x424, Bytes(&runs))]),
        ]);
        let frames = vec![PoseFrame { sprite: Slot(5), group: 2, angle: Angle::QUARTER }];
        let own = Pose {
            name: "own".into(),
            steps: vec![2],
            step_ticks: 6,
            plays_once: true,
            frames: frames.clone(),
        };
        let nick = Member {
            name: "nick".into(),
            script: Some(Slot(1)),
            depth_ref: -120,
            poses: vec![own, Pose { name: "borrowed".into(), frames, ..Pose::default() }],
        };
        assert_eq!(
            Troupe::read(&file, breed).unwrap(),
            Troupe { breed, name: "folk".into(), script: Some(Slot(1)), members: vec![nick] }
        );
        let sprite = Sprite::read(&file, Slot(5)).unwrap();
        assert_eq!(sprite.pixels.pixels(), [None, None, Some(5), Some(6), Some(6), Some(5)]);
        assert_eq!((sprite.hot_spot, sprite.table[5]), (Point::new(9, 8), 0x010203));
    }
}

#[test]
fn a_stage() {
    #[rustfmt::skip]
    let file = envelope("a.stag", vec![
        // The main script's field is in doubt, and here names something else.
        laid("STAG", 0x54 + 50, &[
            (0x28, Long(2)), (0x40, Text("fight")), (0x50, Long(1)), (0x5e, Long(1)), (0x62, Long(9)), (0x66, Long(2)),
            (0x6e, Short(480)), (0x70, Short(640)), (0x76, Text("cam 1")),
        ]),
        script(),
        laid("FLAT", 0x20 + 40, &[(0x1c, Long(1)), (0x2c, Bytes(&[1, 0, 2, 0, 3, 0, 4, 0])), (0x34, Long(1)), (0x38, Text("go"))]),
    ]);
    let buttons = vec![Region { name: "go".into(), area: Rect::new(2, 1, 4, 3), script: Some(Slot(1)) }];
    let flat = Flat {
        name: "cam 1".into(),
        script: Some(Slot(1)),
        picture: Some(Slot(9)),
        size: Point::new(640, 480),
        buttons,
    };
    assert_eq!(
        Stage::read(&file).unwrap(),
        Stage { name: "fight".into(), script: Some(Slot(1)), flats: vec![flat], palette: None }
    );
}

#[test]
fn a_film_counts_containers_from_each_segment() {
    #[rustfmt::skip]
    let file = envelope("a.move", vec![
        laid("MHED", 0x7c, &[(0x2c, Long(1))]),
        laid("MHED", 0x7c + 46, &[
            (0x18, Long(1)), (0x1c, Long(4)), (0x24, Short(5)), (0x26, Short(6)), (0x40, Text("one")), (0x60, Long(2)), (0x64, Long(3)),
            (0x70, Short(480)), (0x72, Short(640)), (0x78, Long(1)), (0x8c, Long(9)), (0x90, Long(1)), (0x9a, Text("one")),
        ]),
        laid("MFRM", 0x5e + 68, &[
            (0x18, Short(3)), (0x1a, Long(30)), (0x1e, Bytes(&[5])), (0x2a, Text("bang")), (0x3a, Text("b.move")), (0x5a, Long(1)),
            (0x62, Short(2)), (0x6a, Bytes(&[1, 0, 2, 0, 3, 0, 4, 0])), (0x92, Text("one")),
        ]),
        laid("MSND", 0x20 + 48, &[(0x1c, Long(1)), (0x24, Short(64)), (0x26, Short(10)), (0x2a, Long(7)), (0x30, Text("bang")), (0x40, Text("one"))]),
        laid("MTHM", 0x226 + 34, &[(0x1c, Short(2)), (0x1e, Short(1)), (0x20, Short(1)), (0x222, Long(1)), (0x232, Long(8)), (0x238, Text("e1"))]),
    ]);
    let Film(segments) = Film::read(&file).unwrap();
    let [_, segment] = &segments[..] else { panic!("{segments:?}") };
    assert_eq!(
        (segment.escape_skips, segment.least_hold, segment.origin, segment.size),
        (true, 4, Point::new(5, 6), Point::new(640, 480))
    );
    let jump = Jump { action: Action::Chain, sound: "bang".into(), film: "b.move".into(), ..Jump::default() };
    let regions =
        vec![(Rect::new(2, 1, 4, 3), Jump { action: Action::GoTo, frame: "one".into(), ..Jump::default() })];
    let frame = FilmFrame {
        keeps_deadline: false,
        waits_for_overlaps: false,
        name: "one".into(),
        picture: Slot(10),
        hold: 30,
        waits_for_sound: true,
        plays_through: true,
        jump,
        regions,
    };
    assert_eq!(segment.frames, [frame]);
    assert_eq!(
        segment.sounds,
        [NamedSound {
            name: "bang".into(),
            slot: Slot(8),
            then_frame: "one".into(),
            pan: -64,
            loops: true,
            overlaps: true
        }]
    );
    assert_eq!(
        (segment.theme.playlist(&segment.theme.order), names(&segment.theme.pieces, |piece| &piece.name)),
        (vec![Slot(9); 2], "e1".into())
    );
}

#[test]
fn a_puppet() {
    let jaw = 22 + 6 * 262;
    #[rustfmt::skip]
    let file = envelope("a.pupp", vec![
        laid("PHED", 0x70 + 312, &[
            (0x3a, Long(65)), (0x4a, Long(200)), (0x5e, Text("lyle")), (0x6e, Short(1)), (0x78, Long(9)), (0x7c, Long(5)),
            (0x70 + 24, Text("Ahoy.")), (0x70 + 280, Text("lyle.01")),
        ]),
        laid("PLYR", 24, &[]),
        laid("TALK", 64, &[(22, Short(1)), (24, Long(8)), (32, Text("boot script"))]),
        laid("PAGE", 22 + 256, &[(22, Long(4))]),
        laid("BASE", 2904, &[(jaw, Short(2)), (jaw + 6, Long(6)), (jaw + 10, Long(7))]),
        laid("FRMR", 0x16 + 82, &[(0x14, Short(1)), (0x26, Short(-1)), (0x26 + 36, Short(1)), (0x26 + 38, Short(20)), (0x26 + 40, Short(30))]),
    ]);
    let puppet = Puppet::read(&file).unwrap();
    let line = &puppet.lines[0];
    assert_eq!(puppet.idle_ticks[0], [65, 200]);
    assert_eq!(
        (&*puppet.name, &*line.name, &*line.subtitle, line.voice),
        ("lyle", "lyle.01", "Ahoy.", Some(Slot(9)))
    );
    assert_eq!(
        (line.poses[0][0], line.poses[0][6]),
        (None, Some(LayerPose { sprite: 1, at: Point::new(30, 20) }))
    );
    assert_eq!(
        (&puppet.stances[0][6][..], &puppet.scripts[..]),
        (&[Slot(6), Slot(7)][..], &[("boot script".into(), Slot(8))][..])
    );
}

#[test]
fn a_bank_and_a_sound() {
    #[rustfmt::skip]
    let file = envelope("a.trak", vec![
        laid("SHED", 68, &[(28, Long(1)), (32, Long(2)), (36, Text("liznite"))]),
        laid("STHM", 0x226 + 26, &[(0x1c, Short(1)), (0x1e, Short(1)), (0x222, Long(1)), (0x22a, Long(3)), (0x230, Text("010"))]),
        laid("SSND", 0x20 + 26, &[(0x1c, Long(1)), (0x24, Long(3)), (0x2a, Text("gull"))]),
        laid("SOUN", 0x39, &[
            (0x18, Short(1)), (0x1a, Short(2)), (0x1c, Long(22_050)), (0x24, Long(10)), (0x28, Long(1)), (0x2c, Long(0x34)),
            (0x30, Long(0x39)), (0x34, Bytes(&[0xe8, 3, 10, 0x17, 0x9a])),
        ]),
    ]);
    let (bank, clip) = (Bank::read(&file).unwrap(), read_sound(&file, Slot(3)).unwrap());
    assert_eq!(
        (names(&bank.theme.pieces, |piece| &piece.name), names(&bank.sounds, |sound| &sound.name)),
        ("010".into(), "gull".into())
    );
    assert_eq!(
        (&*bank.name, bank.sounds[0].slot, bank.theme.playlist(&bank.theme.order)),
        ("liznite", Slot(3), vec![Slot(3)])
    );
    assert_eq!((clip.rate, &clip.samples[..]), (22_050, &[1000, 1034, 1049, 1027, 1015][..]));
}

#[test]
fn a_boot_file() {
    #[rustfmt::skip]
    let variables = laid("VARS", 0x2c + 64 + 8, &[
        (0x18, Short(2)), (0x1a, Short(2)), (0x2c, Short(4)), (0x30, Long(7)), (0x3c, Text("volume")),
        (0x4c, Short(3)), (0x50, Long(2)), (0x5c, Text("hero")), (0x6e, Text("Nick")),
    ]);
    let boot = Boot::read(&envelope(
        "a.boot",
        vec![laid("BOOT", 24, &[]), script(), script(), Vec::new(), variables],
    ))
    .unwrap();
    assert_eq!(
        boot.permanents,
        [("volume".into(), Permanent::Number(7)), ("hero".into(), Permanent::Text("Nick".into()))]
    );
}
