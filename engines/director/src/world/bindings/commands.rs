//! Commands and functions of the score, the stage, sound and the system.

use greenroom_core::Problem;
use greenroom_gfx::{Point, Rect};

use crate::format::lingo::Name;
use crate::format::{BuiltInPalette, MemberKind, PaletteRef, Transition, TransitionKind, Version};
use crate::script::library::Arguments;
use crate::script::machine::Machine;
use crate::script::values::{Fallible, Unit, Value, Values};
use crate::title::stem;
use crate::world::Playback;
use crate::world::input::Event;
use crate::world::menus::MenuBar;
use crate::world::navigation::Destination;
use crate::world::scene::constrain;
use crate::world::tasks::{Control, Task, Wait};
use crate::world::xobjects::Externals;

/// What the original did for the sake of its memory or its authoring tool, and we have no need of.
#[rustfmt::skip]
const NEEDLESS: &[&str] = &[
    "closeda", "closeresfile", "closexlib", "openresfile", "setcallback", "showresfile", "showxlib", "showlocals",
    "unload", "unloadcast", "unloadmember", "unloadmovie", "preloadmovie", "cancelidleload", "finishidleload",
    "preloadbuffer",
];

/// From version 6, this many pictures that a handler puts up share a tick.
const UPDATES_A_TICK: u32 = 8;

const UNBUILT: &[&str] = &["pointinhyperlink", "recordfont", "setscriptlist"];

/// What would reach beyond the game.
const REFUSED: &[&str] = &[
    "appminimize",
    "save",
    "mci",
    "openda",
    "pasteclipboardinto",
    "copytoclipboard",
    "printfrom",
    "savemovie",
];

impl Playback<'_> {
    /// Counted as work, so that a loop that prints long lines is suspended and stopped like any other.
    pub(super) fn print_line(&mut self, line: &str) {
        self.work.add(line.len(), Unit::Item);
        self.output.print_line(line);
    }

    pub(super) fn command(
        &mut self,
        machine: &mut Machine,
        name: &Name,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        if let Some(result) = self.function(&machine.values, name.folded(), arguments)? {
            return Ok(Some(result));
        }
        let is_known = self.navigate(&machine.values, name.folded(), arguments)?
            || self.stage_command(machine, name.folded(), arguments)?
            || self.recording_command(name.folded())?
            || self.system_command(machine, name, arguments)?;
        Ok(is_known.then_some(Value::Void))
    }

    fn function(&mut self, values: &Values, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
        let first = &arguments[0];
        Ok(Some(match (name, first) {
            // The manual does not have this form, but movies of version 7 on use it.
            ("random", _) if arguments.0.len() > 1 && values.version >= Version::D7 => {
                let (one, other) = (first.integer()?, arguments[1].integer()?);
                one.min(other)
                    .wrapping_add_unsigned(self.world.random.below(one.abs_diff(other).saturating_add(1)))
                    .into()
            }
            ("random", _) => match first.integer()? {
                most @ 1.. => (self.world.random.below(most as u32) as i32 + 1).into(),
                _ => (self.world.random.below(0xffff) as i32 + 1).into(),
            },
            ("label" | "marker", Value::String(label)) => {
                (self.label_frame(label).unwrap_or(0) as i32).into()
            }
            ("label" | "marker", _) => (self.marker(first.integer()?) as i32).into(),
            ("rollover", Value::Void) => {
                self.polled = true;
                self.sprite_at(self.world.devices.mouse, |_, _| true).map_or(0, |sprite| sprite.0).into()
            }
            ("rollover", _) => {
                self.polled = true;
                let sprite = self
                    .sprite_id(first)?
                    .filter(|&sprite| self.world.channels.shown().any(|(id, _)| id == sprite));
                sprite
                    .is_some_and(|sprite| self.sprite_rect(sprite).contains(self.world.devices.mouse))
                    .into()
            }
            ("constrainh" | "constrainv", _) => {
                let bounds =
                    self.sprite_id(first)?.map(|sprite| self.sprite_rect(sprite)).unwrap_or_default();
                let along = arguments[1].integer()?;
                let point = constrain(Point::new(along, along), bounds);
                if name == "constrainh" { point.x } else { point.y }.into()
            }
            ("keypressed", Value::String(key)) => {
                self.polled = true;
                self.world
                    .devices
                    .keystrokes()
                    .any(|stroke| key.eq_ignore_ascii_case(&[stroke.character]))
                    .into()
            }
            ("keypressed", Value::Integer(_) | Value::Float(_)) => {
                self.polled = true;
                self.world.devices.is_code_held(first.integer()?).into()
            }
            // Everything is on the player's own disc, and is read when it is needed.
            ("frameready" | "idleloaddone", _) => true.into(),
            ("getnthfilenameinfolder", _) => {
                let names = self.list_folder(&values.decode(first));
                values.encode(
                    names.get((arguments[1].integer()? as usize).wrapping_sub(1)).map_or("", String::as_str),
                )
            }
            ("xfactorylist", _) => Value::ascii("FileIO\rUnitTest\r"),
            ("preload", _) => arguments.0.last().cloned().unwrap_or((self.last_frame() as i32).into()),
            ("preloadcast" | "preloadmember", _) => arguments.0.last().cloned().unwrap_or(0.into()),
            ("ramneeded", _) => 0.into(),
            _ => return Ok(None),
        }))
    }

    fn destination(&self, frame: &Value) -> Fallible<Destination> {
        let marker = |step| Destination::Number(self.marker(step).max(1) as i32);
        Ok(match frame {
            Value::Symbol(place) if place.folded() == "loop" => match self.marker(0) {
                0 => marker(1),
                _ => marker(0),
            },
            Value::Symbol(place) if place.folded() == "next" => marker(1),
            Value::Symbol(place) if place.folded() == "previous" => marker(-1),
            Value::Symbol(label) => Destination::Label(label.as_str().as_bytes().into()),
            Value::String(label) if self.label_frame(label).is_some() || frame.number().is_none() => {
                Destination::Label(label.clone())
            }
            other => Destination::Number(other.integer()?),
        })
    }

    fn navigate(&mut self, values: &Values, name: &str, arguments: Arguments) -> Fallible<bool> {
        let movie = || Some(values.decode(&arguments[1])).filter(|name| !name.is_empty());
        match name {
            "go" => self.go(self.destination(&arguments[0])?, movie().as_deref()),
            "play" if arguments.0.is_empty() => self.play_done(),
            "play" => self.play(self.destination(&arguments[0])?, movie().as_deref()),
            "pause" => self.world.head.paused = true,
            "continue" => self.world.head.paused = false,
            "delay" => {
                let until = Wait::Until(self.world.now.after_ticks(arguments[0].integer()?));
                self.world.head.waits.retain(|wait| !matches!(wait, Wait::Until(_)));
                self.world.head.waits.push(until);
            }
            "puppettempo" => {
                let head = &mut self.world.head;
                head.puppet_tempo =
                    Some(arguments[0].integer()?.clamp(0, 999) as u16).filter(|&tempo| tempo > 0);
                head.tempo = head.puppet_tempo.unwrap_or(head.tempo);
            }
            "pass" => self.set_passes(true),
            "stopevent" => self.stop_event(),
            "goloop" | "gonext" | "goprevious" => {
                self.go(self.destination(&Value::symbol(&name[2..]))?, None)
            }
            "playdone" => self.play_done(),
            "dontpassevent" => self.set_passes(false),
            "halt" | "quit" | "restart" | "shutdown" => self.control = Some(Control::Quit),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn stage_command(&mut self, machine: &Machine, name: &str, arguments: Arguments) -> Fallible<bool> {
        let (values, first) = (&machine.values, &arguments[0]);
        match name {
            "updatestage" if self.is_preparing() => {}
            "updatestage" => {
                // The pictures that a handler puts up in a loop take time, so that they are seen.
                if !self.scene_has_changed() {
                    self.polled = true;
                } else if self.stage_updates < if self.world.channels.has_spans { UPDATES_A_TICK } else { 1 }
                {
                    self.stage_updates += 1;
                } else {
                    self.wait_ticks(1);
                }
                self.requests.extend(self.may_step().then_some(Task::PrepareFrame));
                self.requests.push(Task::UpdateStage);
            }
            "puppetsprite" => {
                if let Some(channel) =
                    self.sprite_id(first)?.and_then(|sprite| self.world.channels.get_mut(sprite))
                {
                    channel.set_puppet(arguments[1].is_true());
                }
            }
            "spritebox" => {
                let [left, top, right, bottom] = [1, 2, 3, 4].map(|index| arguments[index].integer());
                let rect = Rect::new(left?, top?, right?, bottom?);
                self.sprite_id(first)?.inspect(|&sprite| self.set_sprite_rect(sprite, rect));
            }
            "moveablesprite" | "editabletext" => {
                self.set_sprite_property(values, self.world.clicked_sprite, name, &true.into())?;
            }
            "zoombox" => self.zoom_box(arguments)?,
            "puppettransition"
                if let Some(&MemberKind::Transition(transition)) = self
                    .slot(first)
                    .filter(|_| matches!(first, Value::Member(_)))
                    .and_then(|slot| self.world.cast.kind(slot)) =>
            {
                self.world.head.puppet_transition = Some(transition);
            }
            "puppettransition" => {
                let quarters = arguments[1].integer()?.clamp(0, 120) as u32;
                self.world.head.puppet_transition = Some(Transition {
                    kind: TransitionKind(first.integer()?.clamp(0, 255) as u8),
                    milliseconds: quarters * 250,
                    chunk_size: arguments[2].integer()?.clamp(1, 128) as u8,
                    changing_area_only: arguments[3].is_true(),
                })
                .filter(|transition| transition.kind.0 != 0);
            }
            "puppetpalette" => match self.palette_named(values, first)? {
                Some(palette) => {
                    self.puppet_palette(palette, arguments[1].integer()?, arguments[2].integer()?)
                }
                None => self.restore_scored_palette(),
            },
            "cursor" => self.world.settings.cursor = self.cursor_from(values, first)?,
            "installmenu" => {
                let text = self.slot(first).and_then(|slot| self.world.cast.text(slot, self.assets));
                self.world.menu_bar = text.map(|text| MenuBar::parse(&text.bytes)).unwrap_or_default();
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn palette_named(&self, values: &Values, palette: &Value) -> Fallible<Option<PaletteRef>> {
        if let Value::Member(slot) = palette {
            return Ok(Some(PaletteRef::Member(*slot)));
        }
        let (Value::String(_) | Value::Symbol(_)) = palette else {
            return Ok(PaletteRef::from_number(
                palette.integer()?.clamp(i16::MIN.into(), i16::MAX.into()) as i16
            ));
        };
        let letters = |name: &str| {
            name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
        };
        let name = letters(&values.decode(palette));
        let built_in = BuiltInPalette::ALL
            .into_iter()
            .find(|known| !name.is_empty() && letters(known.name()).starts_with(&name));
        match (self.slot(palette), built_in) {
            (None, Some(built_in)) => Ok(Some(PaletteRef::BuiltIn(built_in))),
            _ => self.filled_slot(values, palette).map(|slot| Some(PaletteRef::Member(slot))),
        }
    }

    /// `the paletteRef`
    pub(super) fn palette_value(palette: PaletteRef) -> Value {
        match palette {
            PaletteRef::Member(slot) => Value::Member(slot),
            PaletteRef::BuiltIn(BuiltInPalette::SystemWin5) => Value::symbol("systemWin"),
            PaletteRef::BuiltIn(palette) => Value::symbol(&palette.name().replace([' ', '-'], "")),
        }
    }

    /// The second sprite is looked for in this frame, then in the next, then in the one before.
    fn zoom_box(&mut self, arguments: Arguments) -> Fallible<()> {
        let (Some(from), Some(to)) = (self.sprite_id(&arguments[0])?, self.sprite_id(&arguments[1])?) else {
            return Ok(());
        };
        let (start, frame) = (self.sprite_rect(from), self.world.head.frame);
        let score = self.world.cast.movie().clone();
        let scored = [frame + 1, frame.saturating_sub(1)]
            .into_iter()
            .filter_map(|frame| score.score.frame(frame)?.cells.get(usize::from(to.0) - 1).copied());
        let live = self.world.channels.get(to).map(|channel| channel.cell);
        if let Some(end) = live.into_iter().chain(scored).find_map(|cell| self.cell_rect(&cell)) {
            let ticks = if arguments[2].is_void() { 1 } else { arguments[2].integer()?.clamp(0, 600) };
            self.screen.zoom_box(start, end, ticks as u32);
            self.requests.push(Task::Wait(Wait::Effects));
        }
        Ok(())
    }

    fn system_command(&mut self, machine: &mut Machine, name: &Name, arguments: Arguments) -> Fallible<bool> {
        let values = &machine.values;
        let shown = |value| values.platform.decode(&values.literal(value)).replace('\r', "\n");
        match name.folded() {
            "put" => self
                .print_line(&format!("-- {}", arguments.0.iter().map(shown).collect::<Vec<_>>().join(" "))),
            "alert" => {
                self.print_line(&format!("alert: {}", values.decode(&arguments[0]).replace('\r', "\n")))
            }
            "showglobals" => machine
                .globals
                .iter()
                .for_each(|(name, value)| self.print_line(&format!("{name} = {}", shown(value)))),
            "clearglobals" => machine.globals.retain(|name, _| name.folded() == "version"),
            "flushinputevents" => {
                let is_news = |event: &Event| matches!(event, Event::CuePassed(..) | Event::StreamStatus(_));
                self.world.devices.queue.retain(is_news);
            }
            "starttimer" => self.world.settings.timer_start = self.world.now,
            "openxlib" => {
                let path = values.decode(&arguments[0]);
                let library = Name::new(stem(path.rsplit([':', '\\', '/']).next().unwrap_or_default()));
                let first_word = Name::new(library.as_str().split(' ').next().unwrap_or_default());
                if Externals::built_in(&first_word).is_none() {
                    self.output.report(Problem::unimplemented("XObject library", library.as_str()));
                    self.world.externals.note_absent_library(library);
                }
            }
            needless if NEEDLESS.contains(&needless) => {}
            refused if REFUSED.contains(&refused) || UNBUILT.contains(&refused) => {
                drop(self.unimplemented("command", name.as_str()))
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
