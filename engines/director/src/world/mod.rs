//! The movie as it plays: the playback head, live channels, events and what Lingo can reach.

mod cast;
mod channels;
mod clock;
mod console;
mod editing;
mod events;
mod input;
mod lingo;
mod menus;
mod mouse;
mod navigation;
mod palette;
mod paths;
mod scene;
mod settings;
mod sound;
mod state;
mod tasks;
mod xobjects;

use greenroom_core::{Error, Options, Output, Random, Result, SaveFolder, limits};
use serde::{Deserialize, Serialize};

use self::cast::Cast;
use self::channels::Channels;
use self::clock::Instant;
use self::navigation::Head;
use self::tasks::Task;
use crate::assets::Assets;
use crate::draw::{Depth, Screen};
use crate::format::Platform;

/// Everything about a playing movie but Lingo's own values and the pixels.
#[derive(Debug, Serialize, Deserialize)]
pub struct World {
    now: Instant,
    random: Random,
    cast: Cast,
    head: Head,
    channels: Channels,
    /// What is under way, innermost last. Empty between events.
    tasks: Vec<Task>,
    devices: input::Devices,
    press: Option<mouse::Press>,
    /// `the clickOn`
    clicked_sprite: i32,
    editor: editing::Editor,
    menu_bar: menus::MenuBar,
    palette: palette::StagePalette,
    sounds: sound::Sounds,
    settings: settings::Settings,
    externals: xobjects::Externals,
    save_folder: SaveFolder,
    /// The last name given to a file dialog.
    chosen_file: Option<String>,
    /// Something that does not wait for the next frame has changed.
    needs_refresh: bool,
    has_quit: bool,
}

impl World {
    pub fn new(assets: &mut Assets, start: &str, playlist: Vec<String>, options: Options) -> Result<Self> {
        let cast = Cast::open(assets, start)?;
        let config = cast.movie().config.clone();
        let asked = options.parameters.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("colorDepth"));
        let depth = match asked.map(|(_, bits)| bits.as_str()) {
            Some("8") => Depth::Indexed,
            Some("32") => Depth::Direct,
            Some(other) => return Err(Error::invalid(format!("colorDepth is 8 or 32, not {other:?}"))),
            None if matches!(config.depth, 16 | 24 | 32) => Depth::Direct,
            None => Depth::Indexed,
        };
        let mut world = Self {
            now: Instant::default(),
            random: Random::new(options.seed),
            head: Head::new(playlist),
            channels: Channels::default(),
            tasks: Vec::new(),
            devices: Default::default(),
            press: None,
            clicked_sprite: 0,
            editor: Default::default(),
            menu_bar: Default::default(),
            palette: palette::StagePalette::new(config.palette, assets.palette(start, config.palette)),
            sounds: Default::default(),
            settings: settings::Settings::new(&config, depth),
            externals: Default::default(),
            save_folder: options.save_folder,
            chosen_file: None,
            needs_refresh: false,
            has_quit: false,
            cast,
        };
        world.tasks.push(Task::StartMovie(navigation::Destination::Number(1)));
        Ok(world)
    }

    /// The first movie's platform, which is the machine that scripts are told they run on.
    pub fn platform(&self) -> Platform {
        self.settings.platform
    }

    /// Finds the movies again after a load.
    pub fn relink(&mut self, assets: &mut Assets) -> Result<()> {
        self.cast.relink(assets)
    }
}

/// The world with the things that it acts on, for the length of one tick or console line.
pub struct Playback<'a> {
    world: &'a mut World,
    assets: &'a mut Assets,
    screen: &'a mut Screen,
    output: &'a mut Output,
    budget: u32,
    /// What the last command asks for, first things first.
    requests: Vec<Task>,
    control: Option<tasks::Control>,
    polled: bool,
    idled: bool,
    /// Whether the running script has changed the picture in this tick.
    updated_stage: bool,
}

impl<'a> Playback<'a> {
    pub fn new(
        world: &'a mut World,
        assets: &'a mut Assets,
        screen: &'a mut Screen,
        output: &'a mut Output,
    ) -> Self {
        Self {
            world,
            assets,
            screen,
            output,
            budget: limits::INSTRUCTIONS_PER_TICK,
            requests: Vec::new(),
            control: None,
            polled: false,
            idled: false,
            updated_stage: false,
        }
    }
}
