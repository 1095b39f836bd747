//! The running game: start-up, and one frame a tick.

use greenroom_core::debugging::{Debuggee, Watched};
use greenroom_core::{
    Context, Control, Engine, Error, Input, Key, Options, Output, Overlay, Picture, Problem, Redraw, Result,
    SaveFolder, Start, State, TICKS_PER_SECOND,
};
use greenroom_files::Game;

use crate::assets::Assets;
use crate::assets::install::{Install, SYSTEM_SCRIPT};
use crate::draw::{self, Painter};
use crate::format::encode_text;
use crate::saved::{GameFile, Phase, Saved};
use crate::script::{LIBRARY_FILE, Machine, Value, readable};
use crate::title;
use crate::world::bindings::{self, Stage, handler};
use crate::world::chore::Cue;
use crate::world::input::{CONTROLS, ControlCode, Event};
use crate::world::screen::Texels;
use crate::world::{Request, World};

/// What the scripts act on.
fn stage<'a>(world: &'a mut World, assets: &'a Assets, output: &'a mut Output) -> Stage<'a> {
    Stage { world, assets, output, photograph }
}

fn photograph(world: &World, assets: &Assets) -> Picture {
    Painter::default().paint(world, assets).clone()
}

pub struct Grime {
    assets: Assets,
    saved: Saved,
    painter: Option<Painter>,
}

pub fn open(game: &Game, options: Options) -> Result<Box<dyn Engine>> {
    let install = Install::open(game);
    title::identity(&install)
        .unwrap_or_else(|| Err(Error::missing(format!("there is no {SYSTEM_SCRIPT}"))))?;
    let assets = Assets::new(install);
    let after_boot = options.start.as_deref().map(|start| title::start_script(start, &assets)).transpose()?;
    let mut engine = Grime::new(assets, options)?;
    engine.saved.after_boot = after_boot;
    bindings::install_concat_fallback(&mut engine.saved.lua);
    engine.saved.lua.skips_calls_of_nil = true;
    engine.start(format!("dofile('{SYSTEM_SCRIPT}') BOOT(nil, nil)").as_bytes(), LIBRARY_FILE)?;
    Ok(Box::new(engine))
}

impl Grime {
    /// With nothing running yet.
    pub(crate) fn new(assets: Assets, options: Options) -> Result<Self> {
        let mut saved = Saved::default();
        for (name, value) in &options.parameters {
            let length =
                value.parse().ok().filter(|length| name == "frame-ms" && (1..=1000).contains(length));
            let refusal = || {
                Error::invalid(format!("{name}={value}: GrimE's one parameter is frame-ms, from 1 to 1000"))
            };
            saved.frame_milliseconds = Some(length.ok_or_else(refusal)?);
        }
        saved.world.files = options.save_folder;
        saved.world.frame_milliseconds = saved.frame_milliseconds.unwrap_or(17).into();
        saved.lua =
            Machine::new(options.seed, &mut stage(&mut saved.world, &assets, &mut Output::default()))?;
        bindings::install(&mut saved.lua);
        Ok(Self { assets, saved, painter: None })
    }

    /// Starts source or bytecode as a task.
    pub(crate) fn start(&mut self, script: &[u8], file: &str) -> Result<Value> {
        let call = self.saved.lua.load(script, file)?;
        self.saved.lua.tasks.start(call).map(Value::Task).map_err(Error::invalid)
    }

    pub(crate) fn lua(&self) -> &Machine {
        &self.saved.lua
    }

    fn begin_frame(&mut self) {
        let Saved { world, lua, frame_milliseconds, .. } = &mut self.saved;
        // The original counts whole milliseconds.
        let clock =
            |ticks: u64| (ticks * 1000 + u64::from(TICKS_PER_SECOND) / 2) / u64::from(TICKS_PER_SECOND);
        let within_second = world.ticks % u64::from(TICKS_PER_SECOND);
        world.frame_milliseconds =
            frame_milliseconds.map_or((clock(within_second + 1) - clock(within_second)) as f32, f32::from);
        world.writing.blasted.clear();
        world.screen.blasted.clear();
        world.screen.dimmed.clear();
        lua.heap.set_field(lua.global("system"), "frameTime", world.frame_milliseconds);
        lua.tasks.begin_frame(world.frame_milliseconds);
        // Each goes first among the tasks, so the last is started first.
        for event in std::mem::take(&mut world.controls.waiting).into_iter().rev() {
            let exit = handler(lua, "exitHandler", &[]).filter(|_| !world.is_frozen);
            let call = match event {
                Event::Button(code, true) if Some(code) == ControlCode::of(Key::Q) && exit.is_some() => None,
                Event::Character('q') if exit.is_some() => exit,
                Event::Character(typed) if !typed.is_ascii_alphanumeric() && typed != ' ' => None,
                Event::Button(code, _) | Event::Axis(code, _) if !world.controls.enabled.contains(&code) => {
                    None
                }
                Event::Button(code, down) => handler(
                    lua,
                    "buttonHandler",
                    &[code.0.into(), down.into(), i32::from(down).into(), 0.into()],
                ),
                Event::Axis(code, lean) => handler(lua, "axisHandler", &[code.0.into(), lean.into()]),
                Event::Character(typed) => {
                    let typed = lua.heap.text(encode_text(typed.encode_utf8(&mut [0; 4])));
                    handler(lua, "characterHandler", &[typed])
                }
            };
            _ = call.map(|call| lua.tasks.start_handler(call));
        }
    }

    /// Returns whether every task has had its turn.
    fn run_tasks(&mut self, output: &mut Output) -> bool {
        self.saved.lua.run_tasks(&mut stage(&mut self.saved.world, &self.assets, output));
        !self.saved.lua.tasks.is_busy()
    }

    fn move_world(&mut self, output: &mut Output) {
        let mut scripts = Vec::new();
        for cue in self.saved.world.update(&self.assets) {
            match cue {
                Cue::Set(name, value) => self.saved.lua.set_global(&name, value),
                Cue::Run(code) => scripts.push((code, "(chore)")),
            }
        }
        scripts.extend(self.saved.after_boot.take().map(|code| (code, LIBRARY_FILE)));
        for (code, file) in scripts.into_iter().rev() {
            if let Err(error) = self.start(&encode_text(&code), file) {
                output.report(Problem::script(code, error.cause()));
            }
        }
    }

    pub(crate) fn run_frame(&mut self, output: &mut Output) {
        if self.saved.phase == Phase::Ended {
            self.begin_frame();
            self.saved.phase = Phase::Scripts;
        }
        if self.saved.phase == Phase::Scripts && self.run_tasks(output) {
            self.move_world(output);
            self.saved.phase = Phase::Cues;
        }
        if self.saved.phase == Phase::Cues && self.run_tasks(output) {
            (self.saved.phase, self.saved.has_booted) = (Phase::Ended, true);
            let served = self.saved.world.request.take().map(|request| self.serve(request, output));
            served.and_then(|served| self.assets.noted(served));
        }
        self.saved.world.ticks += 1;
        self.assets.hand_over_problems(output);
    }

    fn serve(&mut self, request: Request, output: &mut Output) -> Result<()> {
        match request {
            Request::Save(name) => self.save_game(&name, output).in_file(&name),
            Request::Load(name) => self.load_game(&name).in_file(&name),
        }
    }

    /// The game's own saves leave out the save folder.
    fn save_game(&mut self, name: &str, output: &mut Output) -> Result<()> {
        let Saved { world, lua, .. } = &mut self.saved;
        world.save_strings.clear();
        if let Some(call) = handler(lua, "saveGameCallback", &[])
            && let Err(error) = lua.run_now(call, &mut stage(world, &self.assets, output))
        {
            output.report(Problem::script("saveGameCallback", error.to_string()));
        }
        let strings = std::mem::take(&mut world.save_strings);
        let thumbnail = world.screen.thumbnail.clone();
        let thumbnail = thumbnail.or_else(|| Some(Texels::thumbnail(&photograph(world, &self.assets))));
        let files = std::mem::take(&mut world.files);
        let state = self.saved.write();
        self.saved.world.files = files;
        self.saved.world.files.write(
            bindings::own_path(name),
            GameFile { strings, thumbnail, state: state?.into() }.write()?,
            output,
        )
    }

    fn load_game(&mut self, name: &str) -> Result<()> {
        let bytes = self
            .saved
            .world
            .files
            .read(bindings::own_path(name))
            .ok_or_else(|| Error::missing("there is no such save"))?;
        let loaded = Saved::read(&GameFile::read(bytes)?.state, &mut self.assets)?;
        let left = std::mem::replace(&mut self.saved, loaded).world;
        (self.saved.world.files, self.saved.world.controls.held) = (left.files, left.controls.held);
        Ok(())
    }
}

impl Engine for Grime {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        input.iter().for_each(|input| self.saved.world.controls.take(input));
        self.assets.noted(self.saved.world.controls.trim());
        self.run_frame(output);
        let camera = self.saved.world.sets.camera(&self.assets);
        self.saved.world.sounds.mix(&camera, &self.assets).write_to(&mut output.sound);
        self.assets.hand_over_problems(output);
    }

    fn draw(&mut self, _: Redraw, output: &mut Output) -> &Picture {
        let picture = self.painter.get_or_insert_default().paint(&self.saved.world, &self.assets);
        self.assets.hand_over_problems(output);
        picture
    }

    fn state(&self) -> State {
        self.saved.world.state(&self.saved.lua, &self.assets)
    }

    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        // Before the first tick, or in the middle of a long start-up, there would be nothing to ask about.
        while !self.saved.has_booted && output.ending.is_none() {
            self.run_frame(output);
        }
        let lua = &mut self.saved.lua;
        let code = code.trim().trim_start_matches('=');
        let call = lua
            .load(&encode_text(&format!("return {code}")), "console")
            .or_else(|_| lua.load(&encode_text(code), "console"))?;
        // A misspelt name at the console is an error.
        let skips = std::mem::take(&mut lua.skips_calls_of_nil);
        let results = lua.run_now(call, &mut stage(&mut self.saved.world, &self.assets, output));
        lua.skips_calls_of_nil = skips;
        self.assets.hand_over_problems(output);
        let shown: Vec<_> = results?.into_iter().map(|value| readable(&lua.show(value))).collect();
        Ok((!shown.is_empty()).then(|| shown.join("\t")))
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        self.saved.write()
    }

    fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        self.saved = Saved::read(snapshot, &mut self.assets)?;
        Ok(())
    }

    fn save_folder(&self) -> Option<&SaveFolder> {
        Some(&self.saved.world.files)
    }

    fn set_save_folder(&mut self, files: SaveFolder) {
        self.saved.world.files = files;
    }

    fn controls(&self) -> &'static [Control] {
        CONTROLS
    }

    fn starts(&mut self) -> Vec<Start> {
        title::starts(&self.assets)
    }

    fn overlays(&mut self) -> Vec<Overlay> {
        draw::overlays(&self.saved.world, &self.assets)
    }

    fn debuggee(&mut self) -> Option<&mut dyn Debuggee> {
        Some(self)
    }
}

impl Debuggee for Grime {
    fn scripts(&mut self) -> Vec<String> {
        self.assets.install.names().map(str::to_lowercase).filter(|name| name.ends_with(".lua")).collect()
    }

    fn source(&mut self, script: &str) -> Option<String> {
        self.saved.lua.source(script, &stage(&mut self.saved.world, &self.assets, &mut Output::default()))
    }

    fn read(&mut self, watched: &Watched) -> Option<String> {
        self.saved.lua.watched(watched)
    }
}
