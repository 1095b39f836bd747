//! A plain little game, with whatever scripts a test gives it.
//!
//! Nodes `a` (the origin), `b` (along +x) and `c` (along +y); scenes `s1` and `s2`, with views `v0` to `v3`.
//! From `b`, and in every film, a wall 300,000 away covers the left half of the view along +x.

use std::array;
use std::f64::consts::PI;

use greenroom_core::{Engine, Input, Key, Options, Output, Picture, Redraw};
use greenroom_dreamfactory::format::*;
use greenroom_dreamfactory::script::compile;
use greenroom_files::Game;
use greenroom_gfx::{Point, Rect, Surface};

pub type Scripts<'a> = &'a [(&'a str, &'a str)];
pub type Files = Vec<(String, Vec<u8>)>;

pub const GREY: u32 = 0x404040;
pub const RED: u32 = 0xff0000;
pub const GREEN: u32 = 0x00ff00;
pub const BLUE: u32 = 0x0000ff;
pub const WHITE: u32 = 0xffffff;
pub const ROAD_FRAMES: usize = 10;

const BOOT: &str = r#"
code boot ()
	framerate (1)
	opentrackfile ("sounds.trak")
	openshopfile ("things.shop")
	opencastfile ("folk.cast")
	opensetfile ("hall.sett", "a")
endcode
"#;

pub fn degrees(degrees: i32) -> Angle {
    Angle::new((i64::from(degrees) * (1 << 24) / 360) as i32)
}

fn script(scripts: Scripts, name: &str) -> Vec<u8> {
    let own = scripts.iter().find(|(own, _)| *own == name).map_or("", |(_, source)| source);
    compile(&format!("{}\n{own}", if name == "boot" { BOOT } else { "" })).unwrap()
}

pub fn plain(width: usize, height: usize, colour: u32) -> Step {
    Step { pixels: Surface::new(width, height, 0).unwrap(), table: [colour; 256], depths: None }
}

fn sphere(file: &mut ContainerWriter, walled: bool) -> Slot {
    let mut table = [NOTHING_THERE as u32; 256];
    table[1] = 300_000;
    let depth =
        Step { pixels: Surface::from_fn(256, 256, |x, _| u8::from(walled && x < 128)), table, depths: None };
    let [picture, depth] =
        [plain(256, 256, GREY), depth].map(|tile| Some(file.add(tile.write(None).unwrap())));
    file.add(
        Sphere(vec![Patch {
            longitude: PI,
            latitude: PI,
            half_extent: PI,
            picture,
            depth,
            children: [None; 4],
        }])
        .write(),
    )
}

pub fn room(scripts: Scripts) -> Vec<u8> {
    let mut file = ContainerWriter::new(Kind::Room);
    let mut room = Room { name: "hall".into(), far_limit: 1_350_000, ..Room::default() };
    room.script = Some(file.set(Slot::MAIN, script(scripts, "room")));
    let depths = Depths {
        levels: Surface::from_fn(640, 480, |x, _| u8::from(x >= 320)),
        distances: vec![300_000, NOTHING_THERE],
    };
    let picture = Some(file.add(Step { depths: Some(depths), ..plain(640, 480, GREY) }.write(None).unwrap()));
    // A frame's height is its index, and its heading turns by `turn` each frame.
    let mut path = |destination, count: usize, heading, turn: i32, view: &dyn Fn(usize) -> Option<usize>| {
        let camera = |index| Camera {
            position: Position([0, 0, index]),
            heading: degrees(heading + turn * index),
            roll: degrees(i32::from(turn == 1) * index),
            ..Camera::default()
        };
        let frames = (0..count)
            .map(|index| PathFrame { camera: camera(index as i32), picture, view: view(index) })
            .collect();
        room.paths.push(CameraPath { destination: Some(PlaceId(destination)), frames });
        Some(PathId(room.paths.len() - 1))
    };
    let mut walk = |destination, count, heading, turn| path(destination, count, heading, turn, &|_| None);
    let roads = [
        ("east", [10, 11], [walk(1, ROAD_FRAMES, 0, 0), walk(0, ROAD_FRAMES, 180, 0)]),
        ("north", [10, 12], [walk(2, ROAD_FRAMES, 90, 1), walk(0, ROAD_FRAMES, 270, 0)]),
        ("long", [12, 12], [walk(2, 80, 0, 0), None]),
        ("aisle", [20, 26], [walk(4, 4, 0, 0), walk(3, 4, 180, 0)]),
    ];
    let mut ring = |scene, turn: i32| {
        path(scene, 8, 0, turn, &|index| {
            (index % 2 == 0).then_some((turn * index as i32).rem_euclid(360) as usize / 90)
        })
    };
    let rings = [3, 4].map(|scene| [ring(scene, -45), ring(scene, 45)]);
    room.roads = roads.map(|(name, ends, films)| Road { name: name.into(), ends, films }).into();
    for (name, at, id) in [("a", [0, 0, 0], 10), ("b", [1_000_000, 0, 0], 11), ("c", [0, 1_000_000, 0], 12)] {
        let outlook = Outlook::Node { id, sphere: sphere(&mut file, name == "b") };
        room.places.push(Place {
            name: name.into(),
            position: Position(at),
            script: Some(file.add(script(scripts, name))),
            outlook,
        });
    }
    for (side, name) in ["s1", "s2"].into_iter().enumerate() {
        let view = |index: usize| View {
            name: format!("v{index}").into(),
            id: (20 + 4 * side + index) as i32,
            heading: degrees(90 * index as i32),
            road: roads[3].2[side].filter(|_| index == 2 * side),
            paintings: Vec::new(),
        };
        let outlook = Outlook::Scene { turns: rings[side], views: (0..4).map(view).collect() };
        room.places.push(Place {
            name: name.into(),
            position: Position::default(),
            script: Some(file.add(script(scripts, name))),
            outlook,
        });
    }
    let door = Quad {
        name: "door".into(),
        stored_point: Position([0, 0, 500_000]),
        width: 200_000,
        height: 200_000,
        ..Quad::default()
    };
    let knob = Quad {
        name: "knob".into(),
        stored_point: Position([50_000, 50_000, 500_000]),
        width: 20_000,
        height: 20_000,
        ..door.clone()
    };
    room.quads = vec![Quad { script: Some(file.add(script(scripts, "quad"))), ..door }, knob];
    let corners = [[0, 0, 0], [3000, 0, 0], [3000, 4000, 0]].map(Position);
    room.stars = vec![
        Star { name: "here".into(), position: corners[0] },
        Star { name: "there".into(), position: corners[2] },
    ];
    room.routes = vec![Route {
        from: "here".into(),
        to: "there".into(),
        points: corners.into_iter().zip([0, 3000, 4000]).collect(),
    }];
    room.write(file)
}

/// 100 pixels a side, with its hot spot in the middle and these colours in reading order.
pub fn quartered(colours: [u32; 4]) -> Vec<u8> {
    let pixels = Surface::from_fn(100, 100, |x, y| Some((x / 50 + y / 50 * 2) as u8));
    Sprite { pixels, table: array::from_fn(|index| colours[index % 4]), hot_spot: Point::new(50, 50) }.write()
}

/// `flag` is red, green, blue and white. `vane` is one of those for each quarter turn, and has a `ref` of -1000.
fn troupe(scripts: Scripts, breed: Breed, name: &str) -> Vec<u8> {
    let mut file = ContainerWriter::new(breed.kind());
    let frame =
        PoseFrame { sprite: file.add(quartered([RED, GREEN, BLUE, WHITE])), group: 0, angle: degrees(0) };
    let sides = [RED, GREEN, BLUE, WHITE].into_iter().zip(0..);
    let sides = sides.map(|(colour, turn)| PoseFrame {
        sprite: file.add(quartered([colour; 4])),
        group: 0,
        angle: degrees(90 * turn),
    });
    let still = Pose { name: "still".into(), steps: vec![0], frames: vec![frame], ..Pose::default() };
    let once =
        Pose { name: "once".into(), steps: vec![0; 3], step_ticks: 2, plays_once: true, ..still.clone() };
    let vane = Member {
        name: "vane".into(),
        script: None,
        depth_ref: -1000,
        poses: vec![Pose { frames: sides.collect(), ..still.clone() }],
    };
    let flag = Member {
        name: "flag".into(),
        script: Some(file.add(script(scripts, breed.word()))),
        depth_ref: 0,
        poses: vec![still, once],
    };
    let script = Some(file.set(Slot::MAIN, script(scripts, breed.kind().word())));
    Troupe { breed, name: name.into(), script, members: vec![flag, vane] }.write(file)
}

fn stage(scripts: Scripts) -> Vec<u8> {
    let mut file = ContainerWriter::new(Kind::Stage);
    let flats = [("fight 1", GREY), ("fight 2", 0x808080)].map(|(name, colour)| Flat {
        name: name.into(),
        script: Some(file.add(script(scripts, "flat"))),
        picture: Some(file.add(plain(640, 480, colour).write(None).unwrap())),
        size: Point::new(640, 480),
        buttons: ["go", "under"]
            .map(|name| Region { name: name.into(), area: Rect::new(10, 20, 30, 40), script: None })
            .into(),
    });
    let script = Some(file.set(Slot::MAIN, script(scripts, "stage")));
    Stage { name: "fight".into(), script, flats: flats.into(), palette: None }.write(file)
}

/// Each frame is held for five ticks. A frame named `wait` waits for a click on its left half.
pub fn film(frames: &[(&str, u32)]) -> Vec<u8> {
    let mut file = ContainerWriter::new(Kind::Film);
    let frames = frames.iter().map(|&(name, colour)| {
        let region = (
            Rect::new(0, 0, 320, 480),
            Jump { action: Action::GoTo, frame: "last".into(), ..Jump::default() },
        );
        let picture = file.add(plain(640, 480, colour).write(None).unwrap());
        FilmFrame {
            name: name.into(),
            picture,
            regions: [region].into_iter().filter(|_| name == "wait").collect(),
            ..FilmFrame::default()
        }
    });
    let segment = Segment {
        escape_skips: true,
        least_hold: 5,
        action_frames: ["last".into(), "skipped".into()],
        frames: frames.collect(),
        ..Segment::default()
    };
    Film(vec![segment]).write(file)
}

/// A tenth of a second at one level.
fn hum(file: &mut ContainerWriter) -> Slot {
    file.add(write_sound(22_050, &[8192; 2205], Codec::Delta16))
}

fn puppet(scripts: Scripts) -> Vec<u8> {
    let (mut file, mut stance) = (ContainerWriter::new(Kind::Puppet), Stance::default());
    stance[6] = [RED, GREEN].map(|colour| file.add(quartered([colour; 4]))).into();
    let pose = |sprite| {
        array::from_fn(|layer| (layer == 6).then_some(LayerPose { sprite, at: Point::new(100, 100) }))
    };
    let line = Line {
        name: "hello".into(),
        subtitle: "Hello.".into(),
        stance: 0,
        voice: Some(hum(&mut file)),
        poses: [0, 0, 1, 1, 1].map(pose).into(),
    };
    let idle = Line { name: "idle 1".into(), poses: vec![pose(1)], ..Line::default() };
    let scripts = vec![("talk".into(), file.add(script(scripts, "puppet")))];
    Puppet {
        name: "pat".into(),
        idle_ticks: [[19, 20], [0; 2], [0; 2], [0; 2]],
        lines: vec![line, idle],
        scripts,
        stances: vec![stance],
        ..Puppet::default()
    }
    .write(file)
}

pub fn files(scripts: Scripts) -> Files {
    let (mut boot, mut bank) = (ContainerWriter::new(Kind::Boot), ContainerWriter::new(Kind::Bank));
    boot.set(Slot::MAIN, script(scripts, "boot"));
    boot.set(Boot::LIBRARY, script(scripts, "library"));
    let sounds = vec![NamedSound { name: "hum".into(), slot: hum(&mut bank), ..NamedSound::default() }];
    let theme = Theme { pieces: sounds.clone(), order: vec![1] };
    let files = [
        (
            "bootfile.boot",
            Boot {
                permanents: vec![
                    ("volume".into(), Permanent::Number(7)),
                    ("hero".into(), Permanent::Text("Nick".into())),
                ],
            }
            .write(boot),
        ),
        ("hall.sett", room(scripts)),
        ("things.shop", troupe(scripts, Breed::Prop, "things")),
        ("folk.cast", troupe(scripts, Breed::Actor, "folk")),
        ("fight.stag", stage(scripts)),
        ("clip.move", film(&[("first", RED), ("wait", GREEN), ("skipped", BLUE), ("last", WHITE)])),
        ("pat.pupp", puppet(scripts)),
        ("sounds.trak", Bank { name: "sounds".into(), sounds, theme }.write(bank)),
    ];
    files.map(|(path, bytes)| (path.into(), bytes)).into()
}

pub struct Run {
    pub engine: Box<dyn Engine>,
    pub output: Output,
}

/// After one tick, at node `a`, with a pass on every tick.
pub fn play(scripts: Scripts) -> Run {
    Run::of(&Game::from_files(files(scripts)))
}

/// A handler that prints its name, `me` and `target`, and then does `last`.
pub fn telling(handler: &str, last: &str) -> String {
    format!("code {handler} (given)\nmessage (\"{handler}\", me, target)\n{last}\nendcode\n")
}

impl Run {
    pub fn of(game: &Game) -> Self {
        let mut run = Self {
            engine: greenroom_dreamfactory::open(game, Options::default()).unwrap(),
            output: Output::default(),
        };
        run.ticks(1);
        run
    }

    pub fn ticks(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.input(&[]);
        }
        self
    }

    pub fn input(&mut self, input: &[Input]) -> &mut Self {
        self.output.sound.fill([0; 2]);
        self.engine.step(input, &mut self.output);
        self
    }

    pub fn key(&mut self, key: Key) -> &mut Self {
        self.input(&[Input::Press(key), Input::Release(key)])
    }

    pub fn click(&mut self, x: i32, y: i32) -> &mut Self {
        self.input(&[Input::Move { x, y }, Input::Press(Key::Mouse), Input::Release(Key::Mouse)])
    }

    /// Runs lines that are parted by semicolons.
    pub fn run(&mut self, lines: &str) -> &mut Self {
        lines.split(';').for_each(|line| _ = self.value(line));
        self
    }

    pub fn value(&mut self, code: &str) -> String {
        self.engine
            .eval(code, &mut self.output)
            .unwrap_or_else(|error| panic!("{code}: {error}"))
            .unwrap_or_default()
    }

    /// The value after each of so many ticks.
    pub fn watch(&mut self, code: &str, ticks: usize) -> String {
        (0..ticks).map(|_| self.ticks(1).value(code)).collect::<Vec<_>>().join(" ")
    }

    pub fn printed(&mut self) -> String {
        std::mem::take(&mut self.output.printed).lines().collect::<Vec<_>>().join("; ")
    }

    pub fn problems(&mut self) -> Vec<String> {
        self.output.problems.drain(..).map(|problem| problem.to_string()).collect()
    }

    pub fn picture(&mut self) -> &Picture {
        self.engine.draw(Redraw::Changed, &mut self.output)
    }

    pub fn colour(&mut self, x: usize, y: usize) -> u32 {
        let colour = self.picture().get(x, y).unwrap();
        u32::from_be_bytes([0, colour.r, colour.g, colour.b])
    }

    /// The box around all that is not grey.
    pub fn covered(&mut self) -> Rect {
        let pixels = self.picture().pixels().iter().zip(0..).filter(|(pixel, _)| pixel[..3] != [0x40; 3]);
        pixels.fold(Rect::default(), |all, (_, index)| {
            all.union(Rect::sized(Point::new(index % 640, index / 640), 1, 1))
        })
    }

    /// The colours a little way from the middle of the screen, in reading order.
    pub fn quarters(&mut self) -> [u32; 4] {
        [(310, 230), (330, 230), (310, 250), (330, 250)].map(|(x, y)| self.colour(x, y))
    }
}
