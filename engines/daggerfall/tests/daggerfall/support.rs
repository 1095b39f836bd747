//! Small games made of boxes. Places are the world's: y up, and north along -z.

use greenroom_core::{Engine, Input, Key, Options, Output, Problem, State};
use greenroom_daggerfall::assets::{Atlas, Library};
use greenroom_daggerfall::format::arch3d::{Corner, Mesh, Plane};
use greenroom_daggerfall::format::bsa::{self, Key as Record};
use greenroom_daggerfall::format::rdb::{Action, Block, Flat, Model, Object, Reference, Resource};
use greenroom_daggerfall::format::{PictureId, palette};
use greenroom_daggerfall::world::Manager;
use greenroom_files::Game;
use greenroom_gfx::Palette;

pub type Files = Vec<(String, Vec<u8>)>;

pub const BLOCK: &str = "N0000001.RDB";

pub fn created(game: &Game, start: &str) -> Manager {
    let (library, mut manager) = (Library::open(game).unwrap(), Manager::default());
    manager.create(&library, &Atlas::read(&library).find(Some(start)).unwrap()).unwrap();
    manager
}

pub fn cuboid(low: [i32; 3], high: [i32; 3]) -> Mesh {
    let point =
        |bits: usize| [0, 1, 2].map(|axis| [low, high][bits >> axis & 1][axis] * [256, -256, -256][axis]);
    let sides = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let plane = |side: [u32; 4]| Plane {
        picture: PictureId::new(1, 100),
        normal: [0; 3],
        corners: side.map(|point| Corner { point, uv: [0; 2] }).into(),
    };
    Mesh { points: (0..8).map(point).collect(), planes: sides.map(plane).into(), ..Mesh::default() }
}

pub fn acting(trigger: u32, kind: u8, next: i32) -> Model {
    Model {
        trigger,
        action: Some(Action { kind, next, axis: 4, duration: 20, magnitude: 100 }),
        ..Model::default()
    }
}

pub fn marker(record: u8) -> Flat {
    Flat { picture: PictureId::new(199, record), trigger: 0, magnitude: 0, sound: 0, next: -1, action: 0 }
}

/// One block with a floor, object 1, and the arrival marker, object 2, at (1000, 0, -1000).
/// An object's offset is its id.
pub struct Yard {
    pub block: Block,
    pub meshes: Vec<(Record, Vec<u8>)>,
    pub files: Files,
}

impl Yard {
    pub fn new() -> Self {
        let block = Block { references: Vec::new(), cells: vec![Vec::new()] };
        let greys = palette::write(&Palette::greys());
        let mut yard = Self { block, meshes: Vec::new(), files: vec![("ART_PAL.COL".into(), greys)] };
        yard.solid([-1000, -16, -1000], [1000, 0, 1000]).add([0, 20, 0], Resource::Flat(marker(10)));
        yard
    }

    /// From the arrival.
    pub fn add(&mut self, [x, y, z]: [i32; 3], resource: Resource) -> &mut Self {
        let offset = self.block.cells[0].len() as i32 + 1;
        self.block.cells[0].push(Object { offset, position: [1000 + x, -y, 1000 - z], resource });
        self
    }

    pub fn model(&mut self, mesh: Mesh, tag: &str, place: [i32; 3], model: Model) -> &mut Self {
        let reference = self.block.references.len() as u16;
        let id = if tag == "EXT" { 70300 } else { 1000 + u32::from(reference) };
        self.block.references.push(Reference { model: format!("{id:05}"), tag: tag.into() });
        self.meshes.push((Record::Number(id), mesh.write().unwrap()));
        self.add(place, Resource::Model(Model { reference, ..model }))
    }

    pub fn solid(&mut self, low: [i32; 3], high: [i32; 3]) -> &mut Self {
        self.model(cuboid(low, high), "XXX", [0; 3], Model::default())
    }

    /// A slab across the way north, 60 units from the arrival.
    pub fn slab(&mut self, tag: &str, model: Model) -> &mut Self {
        self.model(cuboid([0, 0, -6], [64, 96, 0]), tag, [-32, 0, -60], model)
    }

    pub fn files(&self) -> Files {
        let blocks = bsa::write(&[(Record::Name(BLOCK.into()), self.block.write().unwrap())]).unwrap();
        let archives =
            [("BLOCKS.BSA".into(), blocks), ("ARCH3D.BSA".into(), bsa::write(&self.meshes).unwrap())];
        [archives.into(), self.files.clone()].concat()
    }

    pub fn game(&self) -> Game {
        Game::from_files(self.files())
    }

    /// Facing north, on the ground.
    pub fn play(&self) -> Play {
        let mut play = Play::open(&self.game(), None);
        play.eval("face 0");
        play.hold(&[], 30);
        play
    }
}

pub struct Play {
    pub engine: Box<dyn Engine>,
    pub output: Output,
}

impl Play {
    pub fn open(game: &Game, start: Option<&str>) -> Self {
        let options = Options { start: start.map(String::from), ..Options::default() };
        Self { engine: greenroom_daggerfall::open(game, options).unwrap(), output: Output::default() }
    }

    pub fn input(&mut self, input: &[Input]) -> State {
        self.engine.step(input, &mut self.output);
        self.engine.state()
    }

    /// For `ticks`, and one more to let go.
    pub fn hold(&mut self, keys: &[Key], ticks: u32) -> State {
        let presses = Vec::from_iter(keys.iter().copied().map(Input::Press));
        (0..ticks).for_each(|_| self.engine.step(&presses, &mut self.output));
        self.input(&Vec::from_iter(keys.iter().copied().map(Input::Release)))
    }

    pub fn eval(&mut self, code: &str) -> String {
        self.engine.eval(code, &mut self.output).unwrap().unwrap_or_default()
    }

    pub fn fact(&mut self, name: &str) -> f32 {
        self.eval(name).parse().unwrap()
    }

    pub fn height(&mut self) -> f32 {
        -self.fact("y")
    }

    /// In a [`Yard`], from the arrival.
    pub fn north(&mut self) -> f32 {
        self.fact("z") - 1000.0
    }

    pub fn has_problem(&self, words: &str) -> bool {
        self.output.problems.iter().any(|problem: &Problem| problem.to_string().contains(words))
    }
}
