//! A small game, and ways to ask it things.

use greenroom_audio::Clip;
use greenroom_core::{Engine, Input, Options, Output, Picture, Redraw};
use greenroom_files::Game;
use greenroom_gfx::Surface;
use greenroom_grime::format::animation::{Animation, Channel, Key, Keys};
use greenroom_grime::format::archive::{self, Layout};
use greenroom_grime::format::costume::{Chore, Costume, Track, TrackKind};
use greenroom_grime::format::mesh::{FaceGroup, Mesh, Weight};
use greenroom_grime::format::set::{Light, LightKind, Sector, SectorType, Set, Setup, Shadow};
use greenroom_grime::format::skeleton::{Joint, Skeleton};
use greenroom_grime::format::tile::{Background, Depth};

pub type Files = Vec<(String, Vec<u8>)>;

pub const SKY: [u8; 3] = [10, 20, 200];
pub const POST: [u8; 3] = [90, 60, 30];

pub fn files(list: &[(&str, &[u8])]) -> Files {
    list.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect()
}

pub fn m4b(list: &[(&str, &[u8])]) -> Vec<u8> {
    archive::write(Layout::Emi, &files(list)).unwrap()
}

pub fn tone(frames: usize) -> Clip {
    Clip::mono(22_050, (0..frames).map(|at| (libm::sinf(at as f32 * 0.07) * 9000.0) as i16).collect())
}

pub fn sector(name: &str, id: i32, kind: SectorType, [left, near, right, far]: [f32; 4]) -> Sector {
    let vertices = vec![[left, 0.0, near], [left, 0.0, far], [right, 0.0, far], [right, 0.0, near]];
    Sector { name: name.into(), id, kind, visible: true, height: 9999.0, sort_planes: vec![5, 0], vertices }
}

/// A U of walk sectors, open towards -z, with a camera sector on each arm.
pub fn set() -> Set {
    let setup = |name: &str, background: &str| {
        let (name, background) = (name.into(), background.into());
        Setup {
            name,
            background,
            position: [0.0, 1.0, -6.0],
            fov: 90.0,
            near: 0.125,
            far: 100.0,
            ..Setup::default()
        }
    };
    let ambient = Light {
        name: "glow".into(),
        kind: LightKind::Ambient,
        intensity: 1.0,
        colour: [255; 3],
        rotation: [0.0, 0.0, 0.0, 1.0],
        ..Light::default()
    };
    let shadow = Shadow {
        name: "sun".into(),
        point: [-50.0, 50.0, -50.0],
        sectors: vec!["yard".into()],
        ..Shadow::default()
    };
    Set {
        setups: vec![setup("pph_close", "pph.til"), setup("pph_closer", "pph.til"), setup("pph_topdown", "")],
        lights: vec![ambient],
        sectors: vec![
            sector("west", 1, SectorType::WALK, [-3.0, 0.0, -1.0, 6.0]),
            sector("east", 2, SectorType::WALK, [1.0, 0.0, 3.0, 6.0]),
            sector("bridge", 3, SectorType::WALK, [-3.0, 6.0, 3.0, 8.0]),
            sector("pph_closer", 4, SectorType::CAMERA, [0.0, 0.0, 3.0, 8.0]),
            sector("pph_close", 5, SectorType::CAMERA, [-3.0, 0.0, -0.5, 8.0]),
            sector("yard", 6, SectorType::SPECIAL, [-9.0, -5.0, 9.0, 9.0]),
        ],
        shadows: vec![shadow],
        ..Set::default()
    }
}

/// A sky, with a post in front of it from x = 300 to 310.
pub fn background() -> Background {
    let opaque = |[r, g, b]: [u8; 3]| [r, g, b, 255];
    let post = Surface::from_fn(640, 480, |x, _| if (300..310).contains(&x) { opaque(POST) } else { [0; 4] });
    Background::from_screens(&[post, Surface::from_fn(640, 480, |_, _| opaque(SKY))])
}

pub fn skeleton(wrist: [f32; 3]) -> Skeleton {
    let joint = |name: &str, parent: &str, translation| Joint {
        name: name.into(),
        parent: parent.into(),
        translation,
        rotation: [0.0, 0.0, 0.0, 1.0],
    };
    Skeleton { joints: vec![joint("root", "", [0.0; 3]), joint("wrist_l", "root", wrist)] }
}

/// A square that faces -z, two units a side. Its top follows the wrist.
pub fn mesh([r, g, b]: [u8; 3]) -> Mesh {
    Mesh {
        name: if r > 0 { "red" } else { "green" }.into(),
        radius: 1.25,
        centre: [0.0, 1.0, 0.0],
        bounds: [[-1.0, 0.0, 0.0], [1.0, 2.0, 0.0]],
        positions: vec![[-1.0, 2.0, 0.0], [1.0, 2.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]],
        normals: vec![[0.0, 0.0, -1.0]; 4],
        colours: vec![[r, g, b, 255]; 4],
        uvs: vec![[0.0; 2]; 4],
        groups: vec![FaceGroup { triangles: vec![[0, 1, 2], [0, 2, 3]], ..FaceGroup::default() }],
        bones: vec!["root".into(), "wrist_l".into()],
        weights: (0..4).map(|vertex| Weight { vertex, bone: usize::from(vertex < 2), share: 1.0 }).collect(),
        ..Mesh::default()
    }
}

/// Moves the wrist in a straight line for a second.
pub fn animation(priority: u32, from: [f32; 3], to: [f32; 3]) -> Animation {
    let keys = Keys::Translations(vec![Key { value: from, seconds: 0.0 }, Key { value: to, seconds: 1.0 }]);
    let turn = Keys::Rotations(vec![Key { value: [0.0, 0.0, 0.0, 1.0], seconds: 0.0 }]);
    let channels = [keys, turn].map(|keys| Channel { joint: "wrist_l".into(), priority, keys }).into();
    Animation { name: "reach".into(), seconds: 1.0, channels }
}

pub fn costume(mesh: &str) -> Costume {
    let chore =
        |name: &str, seconds, tracks: &[Track]| Chore { name: name.into(), seconds, tracks: tracks.into() };
    let track = |kind, argument: &str| Track::new(kind, argument, &[(0.0, 1.0)]);
    let held = |animation: &str| [Track::new(TrackKind::Animation, animation, &[(0.0, 3.0)])];
    let eat = [
        track(TrackKind::Animation, "raise.anim"),
        Track::new(TrackKind::LuaVariable, "bites", &[(0.25, 1.0), (0.75, 2.0)]),
        Track::new(TrackKind::LuaCode, "print('crunch')", &[(0.5, 1.0)]),
    ];
    let chores = vec![
        chore("wear_default", None, &[track(TrackKind::Mesh, mesh), track(TrackKind::Skeleton, "body.skl")]),
        chore("eat_pretzel", Some(1.0), &eat),
        chore("left", None, &held("left.anim")),
        chore("right", None, &held("right.anim")),
        chore("high", None, &held("high.anim")),
        chore("once", None, &[track(TrackKind::Animation, "high.anim")]),
        chore("keyless", None, &[Track::new(TrackKind::Animation, "high.anim", &[])]),
        chore("fading", None, &[Track::new(TrackKind::Animation, "high.anim", &[(0.0, 9.0)])]),
    ];
    Costume { chores }
}

/// Stands `a`, in red, in the set.
pub const BOOT: &str = "function BOOT()
    MakeCurrentSet('pph.set')
    a = LoadActor('a') PutActorInSet(a, 'pph.set') SetActorWalkRate(a, 1) SetActorSortOrder(a, 5)
    PlayActorChore(a, 'wear_default', 'drunk.cos')
end";

/// Earlier members hide later ones of the same name.
pub fn install(members: &[(&str, &[u8])]) -> Files {
    let held = |priority, place| animation(priority, place, place).write();
    let art = m4b(&[
        ("pph.til", &background().write(Depth::Bits32, 1)),
        ("body.sklb", &skeleton([0.0, 1.0, 0.0]).write()),
        ("red.meshb", &mesh([255, 0, 0]).write()),
        ("green.meshb", &mesh([0, 255, 0]).write()),
        ("drunk.cosb", &costume("red.mesh").write()),
        ("meathook.cosb", &costume("green.mesh").write()),
        ("raise.animb", &animation(1, [0.0, 1.0, 0.0], [0.0, 3.0, 0.0]).write()),
        ("left.animb", &held(1, [-4.0, 1.0, 0.0])),
        ("right.animb", &held(1, [2.0, 1.0, 0.0])),
        ("high.animb", &held(2, [0.0, 9.0, 0.0])),
    ]);
    let local = m4b(&[("_system.lua", BOOT.as_bytes()), ("pph.setb", &set().write())]);
    files(&[("patch.m4b", &m4b(members)), ("artAll.m4b", &art), ("local.m4b", &local)])
}

pub struct Play {
    pub engine: Box<dyn Engine>,
    pub output: Output,
}

impl Play {
    /// After the first tick.
    pub fn open(game: &Game, options: Options) -> Self {
        let mut play =
            Self { engine: greenroom_grime::open(game, options).unwrap(), output: Output::default() };
        play.ticks(1);
        play
    }

    pub fn with(members: &[(&str, &[u8])]) -> Self {
        Self::open(&Game::from_files(install(members)), Options::default())
    }

    pub fn ticks(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.engine.step(&[], &mut self.output));
        self
    }

    pub fn input(&mut self, input: Input) -> &mut Self {
        self.engine.step(&[input], &mut self.output);
        self
    }

    pub fn eval(&mut self, code: &str) -> String {
        self.engine
            .eval(code, &mut self.output)
            .unwrap_or_else(|error| panic!("{code}: {error}"))
            .unwrap_or_default()
    }

    pub fn run(&mut self, code: &str) -> &mut Self {
        self.eval(code);
        self
    }

    /// Three results, with all their digits.
    pub fn triple(&mut self, call: &str) -> [f32; 3] {
        let text = self.eval(&format!("local x, y, z = {call} return format('%.9g %.9g %.9g', x, y, z)"));
        text.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<f32>>().try_into().unwrap()
    }

    pub fn picture(&mut self) -> Picture {
        self.engine.draw(Redraw::Full, &mut self.output).clone()
    }

    pub fn pixel(&mut self, x: usize, y: usize) -> [u8; 3] {
        self.picture().get(x, y).unwrap().into()
    }

    pub fn problems(&self) -> Vec<String> {
        self.output.problems.iter().map(ToString::to_string).collect()
    }
}

#[track_caller]
pub fn assert_near(found: [f32; 3], expected: [f32; 3], tolerance: f32) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?} is not {expected:?}"
    );
}

/// What a script prints, with single spaces, and then its problems.
pub fn run_lua(script: impl AsRef<[u8]>) -> String {
    let (mut printed, mut problems) = (String::new(), String::new());
    let mut listen = |output: &Output| {
        printed += &output.printed;
        problems.extend(output.problems.iter().map(|problem| format!(" !{problem}")));
    };
    greenroom_grime::tools::run_lua(script.as_ref(), "t.lua", Default::default(), 1000, &mut listen).unwrap();
    (printed + &problems).split_whitespace().collect::<Vec<_>>().join(" ")
}
