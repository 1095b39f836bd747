//! A game's state and rules.

mod bindings;
mod console;
mod debugging;
mod events;
mod figures;
mod input;
mod jobs;
mod lens;
mod machine;
mod maze;
mod overlays;
mod projector;
mod save_dialog;
mod saved;
mod scene;
mod schedule;
mod sight;
mod sound;
mod state;
mod talk;
mod walks;

use std::collections::BTreeMap;

pub use bindings::{Support, support};
use greenroom_core::{Error, Input, Options, Output, Random, Result, SaveFolder, snapshot};
use greenroom_gfx::Point;
pub use input::CONTROLS;
pub use lens::Lens;
pub use scene::{Backdrop, Lettering, Placed, Reel, Scene, Shade};
use serde::{Deserialize, Serialize};
pub use sight::{Footprint, Scenery};

use self::events::Receiver;
use self::jobs::Job;
use crate::SCREEN;
use crate::assets::{Assets, FileId, Origin};
use crate::format::{Boot, Kind, Name, Permanent, Slot, Version};
use crate::script::Value;
use crate::title::Title;

/// In the game's save folder.
const PERMANENTS_FILE: &str = "permanents";

type Variables = BTreeMap<Name, Value>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct World {
    boot: Option<FileId>,
    /// The stand-in takes the boot script's place.
    alone: bool,
    /// A version 4 file is played alone.
    is_version_4: bool,
    tick: u64,
    /// Passes so far, and the ticks that each takes.
    frame: i32,
    frame_rate: i32,
    random: Random,
    stack: Vec<machine::Frame>,
    /// Instructions since a script last waited or polled.
    busy: u64,
    globals: Variables,
    permanents: Variables,
    /// Values that scripts store and read back, and that change nothing else.
    settings: Variables,
    result: Value,
    disc: Name,
    files: bindings::Files,
    input: input::Devices,
    cursor: Name,
    cursor_hidden: bool,
    room: Option<maze::Maze>,
    /// How many times a room has been opened.
    room_visit: u32,
    stage: Option<OpenStage>,
    troupes: Vec<figures::OpenTroupe>,
    figures: Vec<figures::Figure>,
    /// Those that hear `endanim` in the next pass.
    owed_ends: Vec<Receiver>,
    loops: Vec<schedule::Loop>,
    crickets: Vec<schedule::Cricket>,
    walks: Vec<walks::Walk>,
    sound: sound::Mixer,
    film: Option<projector::Projection>,
    action_frames: [bool; 2],
    talk: talk::Talk,
    letterings: Vec<Lettering>,
    shades: scene::Shades,
    /// How far the screen has faded to black, of 256.
    darkness: i32,
    pub(crate) save_folder: SaveFolder,
    /// What the last update put on the screen.
    pub shown: Scene,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct OpenStage {
    file: FileId,
    name: Name,
    flat: Name,
    origin: Point,
    visible: bool,
}

impl World {
    /// The permanents follow their file, or the next write would roll it back.
    pub(crate) fn set_save_folder(&mut self, files: SaveFolder) {
        let newer =
            files.read(PERMANENTS_FILE).filter(|it| Some(*it) != self.save_folder.read(PERMANENTS_FILE));
        if let Some(Ok(permanents)) = newer.map(snapshot::decode) {
            self.permanents = permanents;
        }
        self.save_folder = files;
    }

    pub fn new(title: &Title, assets: &mut Assets, options: Options) -> Result<Self> {
        let mut world = Self {
            boot: title.boot.map(|file| FileId::named(&file.path)),
            alone: title.lone.is_some(),
            frame_rate: 3,
            random: Random::new(options.seed),
            save_folder: options.save_folder,
            ..Self::default()
        };
        let start = match &options.start {
            Some(name) => {
                let endings = [Kind::Room, Kind::Stage, Kind::Film].into_iter().flat_map(Kind::endings);
                let mut names = [""].into_iter().chain(endings).map(|ending| format!("{name}{ending}"));
                let found = names.find_map(|name| assets.find(&name, &Name::default()).ok());
                Some(found.ok_or_else(|| Error::missing(format!("no room, stage or film is named {name}")))?)
            }
            None => title.lone.map(|file| FileId::named(&file.path)),
        };
        let mut jobs = vec![Job::send(Receiver::Boot, "boot")];
        world.shown.size = Point::new(SCREEN.right, SCREEN.bottom);
        if let Some(boot) = &world.boot {
            assets.program(&Origin::File(boot.clone(), Slot::MAIN))?;
            let stored = Boot::read(&*assets.container(boot)?).map_err(|error| error.in_file(&*boot.name))?;
            world.permanents.extend(stored.permanents.into_iter().map(|(name, value)| match value {
                Permanent::Number(number) => (name, number.into()),
                Permanent::Text(text) => (name, text.into()),
            }));
        }
        if let Some(kept) = world.save_folder.read(PERMANENTS_FILE) {
            world.permanents = snapshot::decode(kept).map_err(|error| error.in_file(PERMANENTS_FILE))?;
        }
        if let Some(file) = start {
            let container = assets.container(&file)?;
            world.is_version_4 = container.version == Version::Four;
            if world.is_version_4 {
                world.shown.size = Point::new(512, 384);
            }
            jobs.extend(match container.kind {
                Some(Kind::Room) => {
                    world.shown.size = assets.room(&file)?.viewport.unwrap_or(world.shown.size);
                    vec![
                        Job::LeaveRoom,
                        Job::OpenRoom { file, place: Name::default(), view: Name::default() },
                    ]
                }
                Some(Kind::Stage) => {
                    assets.stage(&file).map(|_| vec![Job::LeaveStage, Job::OpenStage(file)])?
                }
                Some(Kind::Film) => assets.film(&file).map(|_| vec![Job::StartFilm(file)])?,
                _ => return Err(Error::invalid("not a room, a stage or a film").in_file(&*file.name)),
            });
        }
        world.input.pointer = Point::new(world.shown.size.x / 2, world.shown.size.y / 2);
        world.then(jobs);
        Ok(world)
    }

    /// `None` while it is hidden.
    pub fn cursor(&self) -> Option<&str> {
        let is_plain = self.film.is_some() || self.talk.file.is_some() || self.talk.choosing;
        (!self.cursor_hidden).then_some(if is_plain { "arrow" } else { &self.cursor })
    }
}

/// The world in motion.
pub struct Play<'a> {
    world: &'a mut World,
    assets: &'a mut Assets,
    output: &'a mut Output,
    /// Reads of the clock and the devices during this tick.
    polls: u32,
    /// What the present step counts against the tick's budget, in instructions.
    work: usize,
    /// How the console's line came out.
    answer: Option<Result<Value>>,
}

impl<'a> Play<'a> {
    pub fn new(world: &'a mut World, assets: &'a mut Assets, output: &'a mut Output) -> Self {
        Self { world, assets, output, polls: 0, work: 0, answer: None }
    }

    pub fn tick(&mut self, input: &[Input]) {
        self.world.tick += 1;
        for input in input {
            let taken = self.world.input.take(input, self.world.is_version_4);
            self.reported(taken);
        }
        self.run(None);
        self.mix();
    }

    /// Reports a failure that play survives.
    fn reported<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.output.report(error)).ok()
    }

    fn find_file(&self, name: &str) -> Result<FileId> {
        self.assets.find(name, &self.world.disc)
    }

    /// A name with no ending gets that of its kind (0x43c88e).
    fn find_typed(&self, name: &str, kind: Kind) -> Result<FileId> {
        let ending = if FileId::named(name).name.contains('.') { "" } else { kind.endings()[0] };
        self.find_file(&format!("{name}{ending}"))
    }

    fn keep_permanents(&mut self) -> Result<()> {
        if self.world.permanents.is_empty() {
            return Ok(());
        }
        self.world.save_folder.write(PERMANENTS_FILE, snapshot::encode(&self.world.permanents)?, self.output)
    }
}
