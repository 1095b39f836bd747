//! A level built for a test, written to a disc image and played through input.

use std::collections::BTreeMap;

use greenroom_core::{Engine, Input, Key, Options, Output, State};
use greenroom_files::{DiscWriter, Game};
use greenroom_nspace::format::fixed::{Angle, Bounds, Vector};
use greenroom_nspace::format::trigonometry::Trigonometry;
use greenroom_nspace::format::*;

pub const FLOOR: i32 = 1024;
/// The player's origin when he stands on the floor.
pub const STANDING: i32 = 814;

pub fn v(x: i32, y: i32, z: i32) -> Vector {
    Vector::new(x, y, z)
}

pub fn thing() -> Template {
    Template { liftable: true, flags: Template::CLIMBABLE, bounce: 1500, ..Template::default() }
}

pub struct Yard {
    pub level: Database,
    pub release: Release,
    pub number: u8,
    /// Adds to the disc.
    pub more: fn(&mut DiscDraft),
}

impl Yard {
    /// One room over a flat floor, walled after this many cells each way.
    pub fn new(cells_x: usize, cells_z: u8) -> Self {
        let mut level = Database::default();
        level.field.bounds = Bounds { min: v(0, -8192, 0), max: v(64 * CELL, 2048, 64 * CELL) };
        let column: BTreeMap<_, _> = (0..cells_z).map(|z| (z, vec![Tile::flat(FLOOR, -8192)])).collect();
        level.field.columns = vec![column; cells_x];
        level.rooms.0.push(Room { bounds: level.field.bounds, ..Room::default() });
        level.models.by_id.insert(ModelId(0), Model::default());
        let skeleton = Skeleton {
            body: Bounds { min: v(-250, -600, -250), max: v(250, 210, 250) },
            joints: vec![Joint { parent: None, offset: v(0, STANDING - FLOOR, 0), model: ModelId(0) }],
            ..Skeleton::default()
        };
        level.skeletons.0.extend([1, 2, 3, 5, 6, 9, 44].map(|id| (SkeletonId(id), skeleton.clone())));
        Self { level, release: Release::HomeMade, number: 1, more: |_| {} }
    }

    pub fn open() -> Self {
        Self::new(32, 32)
    }

    pub fn on_the_us_disc(self, number: u8) -> Self {
        Self { release: Release::RugratsUs, number, ..self }
    }

    /// Raises every cell from this one on.
    pub fn with_ledge(mut self, cell_z: u8, height: i32) -> Self {
        for (_, stack) in self.level.field.columns.iter_mut().flat_map(|column| column.range_mut(cell_z..)) {
            stack[0].floor -= height;
        }
        self
    }

    pub fn with_boxes(mut self, template: Template, boxes: &[Bounds], position: Vector) -> Self {
        let shape = self.level.models.by_id.len() as u16;
        self.level.models.by_id.insert(ModelId(shape), Model { boxes: boxes.into(), ..Model::default() });
        self.level.placements.push(Placement {
            template: TemplateId(self.level.templates.len() as u16),
            position,
            rotation: Trigonometry::computed().placing(Angle::new(0)),
            ..Placement::default()
        });
        let shape = if template.has(Template::JOINTED) { template.shape } else { shape };
        self.level.templates.push(Template { shape, ..template });
        self
    }

    /// A box that rests on the floor.
    pub fn with(self, template: Template, half: Vector, x: i32, z: i32) -> Self {
        self.with_boxes(template, &[Bounds::about(half)], v(x, FLOOR - half.y, z))
    }

    /// Gives the last object's template this number.
    pub fn numbered(mut self, number: u16) -> Self {
        let (placement, templates) = (self.level.placements.last_mut().unwrap(), &mut self.level.templates);
        templates.resize(templates.len().max(usize::from(number) + 1), Template::default());
        templates[usize::from(number)] = templates[usize::from(placement.template.0)];
        placement.template = TemplateId(number);
        self
    }

    /// Changes the last placement.
    pub fn placed(mut self, change: impl FnOnce(&mut Placement)) -> Self {
        change(self.level.placements.last_mut().unwrap());
        self
    }

    pub fn start(&self) -> Play {
        let options = Options { start: Some(self.number.to_string()), ..Options::default() };
        Play(greenroom_nspace::open(&self.game(), options).unwrap())
    }

    pub fn image(&self, executable: &str) -> DiscWriter {
        let mut draft = DiscDraft::new("YARD");
        self.level.write(&mut draft, LevelNumber(self.number)).unwrap();
        (self.more)(&mut draft);
        draft.finish(executable).unwrap()
    }

    pub fn game(&self) -> Game {
        let bin = self.image(self.release.executable()).bin();
        Game::from_files(vec![("Y.BIN".into(), bin), ("Y.CUE".into(), DiscWriter::cue("Y.BIN").into())])
    }

    pub fn play(&self, x: i32, z: i32, heading: i32) -> Play {
        let mut play = self.start();
        play.place(x, z, heading);
        play
    }
}

pub struct Play(pub Box<dyn Engine>);

impl Play {
    pub fn eval(&mut self, line: &str) -> String {
        self.0.eval(line, &mut Output::default()).unwrap().unwrap_or_default()
    }

    pub fn place(&mut self, x: i32, z: i32, heading: i32) {
        self.eval(&format!("place {x} {STANDING} {z} {heading}"));
    }

    pub fn frame(&mut self, input: &[Input]) {
        self.0.step(input, &mut Output::default());
        self.0.step(&[], &mut Output::default());
    }

    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame(&[]));
    }

    /// The pad acts a frame late, so it is the next frame that feels this.
    pub fn hold(&mut self, keys: &[Key]) {
        self.frame(&keys.iter().copied().map(Input::Press).collect::<Vec<_>>());
    }

    pub fn tap(&mut self, key: Key) {
        self.frame(&[Input::Press(key), Input::Release(key)]);
    }

    /// Taps a key, and waits for what it begins.
    pub fn act(&mut self, key: Key) {
        self.tap(key);
        self.wait(4);
    }

    pub fn get(&self, path: &str) -> State {
        self.0.state().pointer(&format!("/{path}")).unwrap_or_else(|| panic!("no {path}")).clone()
    }

    pub fn number(&self, path: &str) -> i32 {
        self.get(path).as_i64().unwrap_or_else(|| panic!("{path} is no number")) as i32
    }

    pub fn vector(&self, path: &str) -> Vector {
        ["x", "y", "z"].map(|axis| self.number(&format!("{path}/{axis}"))).into()
    }

    /// A field after each of the next frames.
    pub fn watch<const FRAMES: usize>(&mut self, path: &str) -> [i32; FRAMES] {
        std::array::from_fn(|_| {
            self.wait(1);
            self.number(path)
        })
    }

    /// How many frames pass before the field has this value.
    pub fn frames_until(&mut self, path: &str, value: impl Into<State>) -> Option<usize> {
        let value = value.into();
        (1..600).find(|_| {
            self.wait(1);
            self.get(path) == value
        })
    }

    /// What `bounds` says of an object.
    pub fn object(&mut self, object: usize) -> String {
        self.eval("bounds").lines().nth(object).unwrap().into()
    }

    pub fn size(&mut self, object: usize) -> i32 {
        self.eval("bounds").lines().nth(object).unwrap().rsplit(' ').next().unwrap().parse().unwrap()
    }
}
