//! A game folder as an [`Engine`].

use greenroom_core::{Control, Engine, Error, Input, Key, Options, Output, Overlay, Picture, Pointer};
use greenroom_core::{Redraw, Result, Start, State};
use greenroom_files::Game;
use greenroom_rules::Rules;

use crate::assets::{Atlas, Library, Site, Way, full_name};
use crate::draw::{MapView, Scene, View, WAYS_SHOWN};
use crate::saved::{SCHEMA, Saved, Session};
use crate::title::library;
use crate::world::input::{self, CONTROLS};
use crate::world::{Ambience, Cue, Manager, Speaker, Visit};

const LONGEST_ANSWER: usize = 32;

/// The site's rules file, if it has one.
pub(crate) fn rules(library: &Library, site: &Site, manager: &Manager) -> Result<Rules> {
    let is_fact = |name: &str| Visit::default().fact(manager, name).is_some();
    let parse = |name| library.decode(name, |bytes| Rules::parse(bytes, is_fact));
    library.rules_of(site).map_or_else(|| Ok(Rules::default()), parse)
}

struct Daggerfall {
    library: Library,
    atlas: Atlas,
    manager: Manager,
    rules: Rules,
    ways: Vec<Way>,
    session: Session,
    speaker: Speaker,
    size: [usize; 2],
    view: Option<View>,
    is_drawn: bool,
}

fn enter(library: &Library, site: &Site) -> Result<(Manager, Rules)> {
    let mut manager = Manager::default();
    manager.create(library, site)?;
    manager.enable();
    let rules = rules(library, site, &manager).map_err(|error| manager.problems.push(error));
    Ok((manager, rules.unwrap_or_default()))
}

fn picture_size(text: &str) -> Result<[usize; 2]> {
    let side = |word: &str| word.trim().parse().ok().filter(|side| (160..=4096).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| Error::invalid(format!("size is WIDTHxHEIGHT, each from 160 to 4096, not {text:?}")))
}

pub fn open(game: &Game, options: Options) -> Result<Box<dyn Engine>> {
    let library = library(game)?;
    let atlas = Atlas::read(&library);
    let site = atlas.find(options.start.as_deref())?;
    let (mut manager, rules) = enter(&library, &site)?;
    manager.problems.extend(atlas.errors.iter().cloned());
    let (mut session, mut size) = (
        Session { site: site.key(), ambience: Ambience::new(options.seed), ..Session::default() },
        [640, 480],
    );
    for (name, value) in &options.parameters {
        match name.to_ascii_lowercase().as_str() {
            "size" => size = picture_size(value)?,
            _ => return Err(Error::invalid(format!("Daggerfall has no parameter {name:?}, only size"))),
        }
    }
    session.visit.arrive(manager.dungeon());
    if site.is_first() {
        session.visit.wake(manager.dungeon());
    }
    let speaker = Speaker::default();
    Ok(Box::new(Daggerfall {
        ways: atlas.ways_from(&site),
        library,
        atlas,
        manager,
        rules,
        session,
        speaker,
        size,
        view: None,
        is_drawn: false,
    }))
}

impl Daggerfall {
    fn type_answer(&mut self, inputs: &[Input]) {
        let visit = &mut self.session.visit;
        for input in inputs {
            let Some(question) = &mut visit.question else { return };
            let typed = match input {
                Input::Type(text) => text.clone(),
                Input::Press(Key::Enter) => "\n".into(),
                Input::Press(Key::Backspace) => {
                    question.answer.pop();
                    continue;
                }
                Input::Press(Key::Escape) => return visit.question = None,
                Input::Press(key) => key.character(false).into_iter().collect(),
                _ => continue,
            };
            let letters =
                question.answer.chars().chain(typed.chars().take_while(|letter| !letter.is_control()));
            question.answer = letters.take(LONGEST_ANSWER).collect();
            if typed.contains(['\n', '\r']) {
                visit.answer(self.manager.dungeon_mut(), &self.library);
            }
        }
    }

    /// Makes the dungeon anew.
    fn load(&mut self, key: &str) -> Result<()> {
        let site = self.atlas.find(Some(key))?;
        (self.manager, self.rules) = enter(&self.library, &site)?;
        (self.ways, self.view) = (self.atlas.ways_from(&site), None);
        Ok(())
    }

    /// Outside, where the player picks the next dungeon.
    fn choose(&mut self) -> Result<()> {
        let Session { controller, choice, .. } = &mut self.session;
        let lines = controller.lines(WAYS_SHOWN as i32);
        *choice = choice.saturating_add_signed(lines).min(self.ways.len() as u32 - 1);
        if controller.keys.is_pressed(input::USE) {
            let key = self.ways[*choice as usize].key.clone();
            self.load(&key)?;
            let session = &mut self.session;
            (session.site, session.visit) = (key, session.visit.next(self.manager.dungeon()));
            (session.choice, session.progress, session.map) = Default::default();
        }
        Ok(())
    }

    fn play(&mut self) {
        let Session { visit, controller, lighting, map, ambience, .. } = &mut self.session;
        if controller.keys.is_pressed(input::FLY) {
            visit.toggle_flight();
        }
        if controller.keys.is_pressed(input::LIGHT) {
            *lighting = lighting.next();
        }
        if controller.keys.is_pressed(input::MAP) {
            *map = map.is_none().then(MapView::default);
        }
        if let Some(map) = map {
            map.adjust(
                controller.axis(&[Key::PageUp], &[Key::PageDown]),
                controller.axis(&[Key::Equals], &[Key::Minus]),
            );
        }
        visit.step(&mut self.manager, &self.library, &controller.intent(map.is_some()));
        let background = ambience.step(self.manager.dungeon(), visit.walker.eye());
        visit.cues.extend(background.map(|(sound, place)| Cue::Sound(sound, place)));
    }

    fn take_cues(&mut self, output: &mut Output) {
        for cue in self.session.visit.cues.drain(..) {
            match cue {
                Cue::Sound(sound, place) => {
                    self.session.sounds.start(sound, place).unwrap_or_else(|error| output.report(error))
                }
                Cue::Problem(problem) => output.report(problem),
            }
        }
        // A tick's output holds only so many, and a dungeon with no meshes has more.
        let count = self.manager.problems.len().min(200);
        self.manager.problems.drain(..count).for_each(|error| output.report(error));
        self.is_drawn = false;
    }
}

impl Engine for Daggerfall {
    fn step(&mut self, input: &[Input], output: &mut Output) {
        self.session.controller.apply(input);
        if self.session.visit.question.is_some() {
            self.type_answer(input);
        } else if self.manager.is_enabled() {
            self.play();
        } else if let Err(error) = self.choose() {
            output.report(error);
        }
        self.take_cues(output);
        let (Session { visit, sounds, progress, .. }, manager) = (&mut self.session, &self.manager);
        self.rules.step(progress, |name| visit.fact(manager, name));
        let dungeon = manager.is_enabled().then(|| manager.dungeon());
        self.speaker.play(sounds, &self.library, dungeon, &visit.walker, output);
    }

    fn draw(&mut self, redraw: Redraw, output: &mut Output) -> &Picture {
        let view = self.view.get_or_insert_with(|| View::new(self.size, &self.library));
        if !std::mem::replace(&mut self.is_drawn, true) || redraw == Redraw::Full {
            let Session { visit, progress, lighting, map, choice, .. } = &self.session;
            let (manager, ways, choice) = (&self.manager, &self.ways[..], *choice as usize);
            let scene = Scene { manager, visit, progress, lighting: *lighting, map: *map, ways, choice };
            view.draw(&self.library, &scene, output);
        }
        view.picture()
    }

    fn state(&self) -> State {
        let Session { visit, progress, lighting, map, .. } = &self.session;
        let mut state = visit.state(&self.manager);
        progress.add_to(&mut state);
        (state["light"], state["map"]) = (serde_json::json!(lighting), map.is_some().into());
        state
    }

    fn eval(&mut self, code: &str, output: &mut Output) -> Result<Option<String>> {
        let value = self.session.visit.console(&mut self.manager, &self.library, code);
        self.take_cues(output);
        value
    }

    fn snapshot(&self) -> Result<Vec<u8>> {
        let (changes, is_enabled) = (self.manager.dungeon().changes().clone(), self.manager.is_enabled());
        SCHEMA.encode(&Saved { session: self.session.clone(), changes, is_enabled })
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let Saved { session, changes, is_enabled } = SCHEMA.decode(bytes, &mut ())?;
        if !session.visit.walker.is_sound() {
            return Err(Error::damaged("the saved player is nowhere"));
        }
        if session.site != self.session.site {
            self.load(&session.site)?;
        }
        self.manager.dungeon_mut().restore(changes);
        if is_enabled {
            self.manager.enable();
        } else {
            self.manager.disable();
        }
        (self.session, self.is_drawn) = (session, false);
        Ok(())
    }

    fn pointer(&mut self) -> Pointer {
        if self.manager.is_enabled() { Pointer::Captured } else { Pointer::Arrow }
    }

    fn controls(&self) -> &'static [Control] {
        CONTROLS
    }

    fn starts(&mut self) -> Vec<Start> {
        let dungeons = self.atlas.dungeons_to_start().map(|(name, place)| Start {
            name,
            detail: format!("{}: {}", place.location.kind(), full_name(place)),
        });
        let blocks =
            self.atlas.blocks().iter().map(|name| Start { name: name.clone(), detail: "block".into() });
        dungeons.chain(blocks).collect()
    }

    fn overlays(&mut self) -> Vec<Overlay> {
        crate::draw::overlays(&self.manager, &self.session.visit.walker, self.size)
    }
}
