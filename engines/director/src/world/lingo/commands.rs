//! Commands and functions of the score, the stage, sound and the system.

use greenroom_core::{Error, Problem};
use greenroom_gfx::{Point, Rect};

use crate::format::lingo::Name;
use crate::format::{BuiltInPalette, PaletteRef, Transition, TransitionKind};
use crate::script::library::Arguments;
use crate::script::machine::Machine;
use crate::script::values::{Fallible, Value, Values, fault};
use crate::title::stem;
use crate::world::Playback;
use crate::world::menus::MenuBar;
use crate::world::navigation::Destination;
use crate::world::scene::constrain;
use crate::world::sound::{SoundChannel, Source};
use crate::world::tasks::{Control, Task, Wait};
use crate::world::xobjects::Externals;

/// What the original did for the sake of its memory or its authoring tool, and we have no need of.
#[rustfmt::skip]
const NEEDLESS: &[&str] = &[
    "closeda", "closeresfile", "closexlib", "openresfile", "setcallback", "showresfile", "showxlib", "showlocals",
    "unload", "unloadcast", "unloadmember", "unloadmovie", "preloadmovie",
];

/// What would reach beyond the game.
const REFUSED: &[&str] =
    &["importfileinto", "mci", "openda", "pasteclipboardinto", "copytoclipboard", "printfrom", "savemovie"];

impl Playback<'_> {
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
            || self.sound_command(&machine.values, name.folded(), arguments)?
            || self.system_command(machine, name, arguments)?;
        Ok(is_known.then_some(Value::Void))
    }

    fn function(&mut self, values: &Values, name: &str, arguments: Arguments) -> Fallible<Option<Value>> {
        let first = &arguments[0];
        Ok(Some(match (name, first) {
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
            ("soundbusy", _) => {
                self.polled = true;
                SoundChannel::new(first.integer()?)
                    .is_some_and(|channel| self.world.sounds.is_busy(channel))
                    .into()
            }
            ("getnthfilenameinfolder", _) => {
                let names = self.list_folder(&values.decode(first));
                values.encode(names.get((arguments[1].integer()? as usize).wrapping_sub(1)).unwrap_or(&""))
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
                    Some(arguments[0].integer()?.clamp(0, 500) as u16).filter(|&tempo| tempo > 0);
                head.tempo = head.puppet_tempo.unwrap_or(head.tempo);
            }
            "pass" => self.set_passes(true),
            "dontpassevent" => self.set_passes(false),
            "halt" | "quit" | "restart" | "shutdown" => self.control = Some(Control::Quit),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn stage_command(&mut self, machine: &Machine, name: &str, arguments: Arguments) -> Fallible<bool> {
        let (values, first) = (&machine.values, &arguments[0]);
        match name {
            "updatestage" => {
                // Each picture that a handler puts up in a loop is seen for a tick.
                if !self.scene_has_changed() {
                    self.polled = true;
                } else if std::mem::replace(&mut self.updated_stage, true) {
                    self.wait_ticks(1);
                }
                self.step_actors(machine);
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
        let Value::String(_) = palette else {
            return Ok(PaletteRef::from_number(
                palette.integer()?.clamp(i16::MIN.into(), i16::MAX.into()) as i16
            ));
        };
        let letters = |name: &str| {
            name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase()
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

    fn sound_command(&mut self, values: &Values, name: &str, arguments: Arguments) -> Fallible<bool> {
        match (name, arguments.0) {
            ("beep", _) => self.beep(arguments[0].integer()?),
            ("puppetsound", [.., member]) => {
                let channel = match arguments.0 {
                    [channel, _] => SoundChannel::new(channel.integer()?),
                    _ => Some(SoundChannel::FIRST),
                };
                let is_release = member.number().is_some_and(|number| number.rounded() == 0)
                    && !matches!(member, Value::Member(_));
                let slot = (!is_release).then(|| self.filled_slot(values, member)).transpose();
                // The handler goes on without the sound, which often lay in a shared cast that is lost.
                let slot = slot.unwrap_or_else(|absent| {
                    self.output.report(Error::missing(absent.0).in_file(&**self.world.cast.path()));
                    None
                });
                channel.inspect(|&channel| self.world.sounds.track(channel).puppet(slot));
            }
            ("sound", [Value::Symbol(verb), number, ..]) => {
                let Some(channel) = SoundChannel::new(number.integer()?) else { return Ok(true) };
                match verb.folded() {
                    "stop" | "close" => self.world.sounds.track(channel).stop(),
                    "fadein" | "fadeout" => {
                        let by_tempo = 15 * 60 / i32::from(self.world.head.tempo.max(1));
                        let ticks = if arguments[2].is_void() { by_tempo } else { arguments[2].integer()? };
                        self.world.sounds.track(channel).fade(
                            verb.folded() == "fadein",
                            self.world.now,
                            ticks,
                        );
                    }
                    "playfile" => {
                        let file = values.decode(&arguments[2]);
                        match self.find_sound(&file) {
                            Some(path) => self.world.sounds.track(channel).play(Source::File(path), false),
                            None => self
                                .output
                                .report(Error::missing(format!("the sound file {file:?} is missing"))),
                        }
                    }
                    _ => return fault(format!("there is no command sound {verb}")),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn system_command(&mut self, machine: &mut Machine, name: &Name, arguments: Arguments) -> Fallible<bool> {
        let values = &machine.values;
        let shown = |value| values.platform.decode(&values.literal(value)).replace('\r', "\n");
        match name.folded() {
            "put" => self
                .output
                .print_line(&format!("-- {}", arguments.0.iter().map(shown).collect::<Vec<_>>().join(" "))),
            "alert" => self
                .output
                .print_line(&format!("alert: {}", values.decode(&arguments[0]).replace('\r', "\n"))),
            "showglobals" => machine
                .globals
                .iter()
                .for_each(|(name, value)| self.output.print_line(&format!("{name} = {}", shown(value)))),
            "clearglobals" => machine.globals.retain(|name, _| name.folded() == "version"),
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
            refused if REFUSED.contains(&refused) => drop(self.unimplemented("command", name.as_str())),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
