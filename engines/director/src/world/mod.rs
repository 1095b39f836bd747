//! The movie as it plays: the playback head, live channels, events and what Lingo can reach.

mod behaviours;
mod bindings;
mod cast;
mod channels;
mod clock;
mod console;
mod editing;
mod events;
mod film_loops;
mod input;
mod menus;
mod mouse;
mod navigation;
mod palette;
mod paths;
mod recording;
mod scene;
mod settings;
mod sound;
mod state;
mod tasks;
mod timeline;
mod timeouts;
mod video;
mod windows;
mod xobjects;

use greenroom_core::{Error, Options, Output, Random, Result, SaveFolder, limits};
use serde::{Deserialize, Serialize};

use self::cast::Cast;
use self::channels::Channels;
use self::clock::Instant;
pub use self::input::CONTROLS;
use self::navigation::Head;
use self::tasks::Task;
use crate::assets::Assets;
use crate::draw::{Depth, Screen};
use crate::format::{Platform, Version};
use crate::script::values::Work;

/// Everything about a playing movie but Lingo's own values and the pixels.
#[derive(Debug, Serialize, Deserialize)]
pub struct World {
    now: Instant,
    /// What `the milliSeconds` reads: within the last tick, at the start of the latest frame.
    fine_time: Instant,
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
    windows: windows::Windows,
    net: bindings::Net,
    pub(crate) save_folder: SaveFolder,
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
            None if matches!(config.depth, 16 | 24 | 32) || config.version >= Version::D7 => Depth::Direct,
            None => Depth::Indexed,
        };
        let (mut externals, mut devices) = (xobjects::Externals::default(), input::Devices::default());
        devices.has_two_buttons = config.version >= Version::D5;
        let stage = externals.add(xobjects::External::Stage).map_err(|fault| Error::invalid(fault.0))?;
        let is_plug_in = &cast.movie().container.form().0 == b"FGDM" && playlist.is_empty();
        let world = Self {
            now: Instant::default(),
            fine_time: Instant::default(),
            random: Random::new(options.seed),
            head: Head::new(playlist),
            channels: Channels::default(),
            tasks: Vec::new(),
            devices,
            press: None,
            clicked_sprite: 0,
            editor: Default::default(),
            menu_bar: Default::default(),
            palette: palette::StagePalette::new(config.palette, assets.palette(start, config.palette)),
            sounds: Default::default(),
            settings: settings::Settings::new(&config, depth, is_plug_in),
            externals,
            windows: windows::Windows::new(stage),
            net: bindings::Net::new(options.parameters),
            save_folder: options.save_folder,
            chosen_file: None,
            needs_refresh: false,
            has_quit: false,
            cast,
        };
        world.share_fonts(assets);
        Ok(world)
    }

    /// The first movie's platform, which is the machine that scripts are told they run on.
    pub fn platform(&self) -> Platform {
        self.settings.platform
    }

    pub fn movie_path(&self) -> &str {
        self.cast.path()
    }

    /// Finds the movies again after a load.
    pub fn relink(&mut self, assets: &mut Assets) -> Result<()> {
        self.cast.relink(assets)?;
        self.windows.relink(assets)?;
        self.share_fonts(assets);
        Ok(())
    }

    /// Text in any movie that is playing may use a font that one of them embeds.
    fn share_fonts(&self, assets: &mut Assets) {
        assets.use_fonts(
            &self.windows.casts().chain([&self.cast]).flat_map(|cast| cast.fonts().clone()).collect(),
        );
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
    work: Work,
    /// How often the running script has changed the picture in this tick.
    stage_updates: u32,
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
            work: Work::default(),
            stage_updates: 0,
        }
    }
}
