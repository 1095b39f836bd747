//! `the ...`, with no owner.

use greenroom_core::{Key, Random};

use crate::draw::Depth;
use crate::format::lingo::ChunkKind;
use crate::format::{Colour, MemberRef};
use crate::script::values::{Fallible, List, ListKind, Value, Values};
use crate::world::Playback;
use crate::world::clock::Length;
use crate::world::events::EventKind;

impl Playback<'_> {
    pub(super) fn movie_property(&mut self, values: &mut Values, name: &str) -> Fallible<Option<Value>> {
        if let Some(value) = self.changing_property(values, name)? {
            self.polled = true;
            return Ok(Some(value));
        }
        let scored = self.scored_frame();
        let number_of = |slot: Option<MemberRef>| Value::from(slot.map_or(0, MemberRef::lingo_number));
        let (world, settings) = (&*self.world, &self.world.settings);
        let (movie, frame) = (world.cast.movie(), world.head.frame);
        Ok(Some(match name {
            "frame" => (frame as i32).into(),
            "lastframe" => (self.last_frame() as i32).into(),
            "framelabel" => movie
                .labels
                .iter()
                .find(|label| label.frame == frame)
                .map_or(0.into(), |label| label.name.clone().into()),
            "labellist" => movie
                .labels
                .iter()
                .flat_map(|label| [&label.name[..], b"\r"].concat())
                .collect::<Vec<_>>()
                .into(),
            "framescript" => number_of(world.head.script),
            "framesound1" => number_of(scored.sounds[0]),
            "framesound2" => number_of(scored.sounds[1]),
            "frametransition" => number_of(scored.transition_member),
            "markerlist" => {
                let (keys, items) = movie
                    .labels
                    .iter()
                    .map(|label| (Value::count(label.frame as usize), label.name.clone().into()))
                    .unzip();
                values.heap.add_list(List { kind: ListKind::Property, keys, items, sorted: false })?
            }
            "lastchannel" => Value::count(world.channels.count()),
            "currentspritenum" => world.clicked_sprite.into(),
            "number of castlibs" => Value::count(movie.libraries.len()),
            "moviefileversion" => Value::ascii(&movie.config.version.0.to_string()),
            "activewindow" => Value::External(world.windows.active),
            "frontwindow" => {
                Value::External(world.windows.shown.last().copied().unwrap_or(world.windows.stage))
            }
            "windowlist" => self.window_list(values)?,
            "timeoutlist" => self.timeout_list(values)?,
            "keyboardfocussprite" => self.focus().map_or(0, |sprite| sprite.0).into(),
            "actorlist" if world.head.actors.is_void() => {
                self.world.head.actors = values.heap.new_list(ListKind::Linear, Vec::new())?;
                self.world.head.actors.clone()
            }
            "actorlist" => world.head.actors.clone(),
            "frametempo" => world.head.tempo.into(),
            "framepalette" => world.palette.name.number().into(),
            "pausestate" => world.head.paused.into(),
            "movie" | "moviename" => values.encode(self.movie_name()),
            "moviepath" | "pathname" | "applicationpath" => values.encode(&self.movie_folder_text()),
            "moviefilesize" => {
                self.assets.tree().get(world.cast.path()).map_or(0, |file| file.data.size() as i32).into()
            }
            "moviefilefreesize" => 0.into(),
            "number of castmembers" => {
                world.cast.slots().iter().rfind(|slot| slot.library == 1).map_or(0, |slot| slot.number).into()
            }
            "number of menus" => Value::count(world.menu_bar.menus.len()),
            "stage" => Value::External(world.windows.stage),
            "stageleft" => settings.stage.left.into(),
            "stagetop" => settings.stage.top.into(),
            "stageright" => settings.stage.right.into(),
            "stagebottom" => settings.stage.bottom.into(),
            "stagecolor" => settings.stage_colour.index(&world.palette.colours).into(),
            "floatprecision" => values.float_precision.into(),
            "itemdelimiter" => vec![values.item_delimiter].into(),
            "clickon" => world.clicked_sprite.into(),
            "clickloc" => values.heap.new_point(world.devices.click_loc)?,
            "doubleclick" => world.devices.double_click.into(),
            "selstart" => Value::count(self.selection().map_or(0, |(.., range)| range.start)),
            "selend" => Value::count(self.selection().map_or(0, |(.., range)| range.end)),
            "selection" => self
                .selection()
                .map(|(_, field, range)| field.text.bytes[range].to_vec())
                .unwrap_or_default()
                .into(),
            "searchpath" | "searchpaths" if !matches!(settings.plain(name), Some(Value::List(_))) => {
                let list = values.heap.new_list(ListKind::Linear, Vec::new())?;
                self.world.settings.set_plain(name, list.clone());
                list
            }
            _ => {
                let handler =
                    EventKind::with_primary_handler(name).map(|kind| settings.primary_handlers.get(&kind));
                let held = handler
                    .map(|text| text.cloned().unwrap_or_default().into())
                    .or_else(|| settings.plain(name));
                return if held.is_some() { Ok(held) } else { self.system_property(values, name) };
            }
        }))
    }

    /// What the clock and the player change, which a script may be waiting for.
    fn changing_property(&mut self, values: &mut Values, name: &str) -> Fallible<Option<Value>> {
        let (now, devices) = (self.world.now, &self.world.devices);
        let last_click = devices.last_click.unwrap_or_default();
        Ok(Some(match name {
            "ticks" => now.ticks().into(),
            "milliseconds" => self.world.fine_time.milliseconds().into(),
            "systemdate" => Value::Date(now.date()),
            "mouseloc" => values.heap.new_point(devices.mouse)?,
            "rightmousedown" => devices.is_held(Key::Mouse2).into(),
            "rightmouseup" => (!devices.is_held(Key::Mouse2)).into(),
            "keypressed" => Vec::from_iter(
                devices
                    .keystrokes()
                    .find(|it| it.code == devices.key.code)
                    .or(devices.keystrokes().next())
                    .map(|it| it.character),
            )
            .into(),
            "rollover" => self.sprite_at(devices.mouse, |_, _| true).map_or(0, |sprite| sprite.0).into(),
            "mousemember" => {
                let sprite = self.sprite_at(devices.mouse, |_, _| true);
                sprite
                    .and_then(|sprite| self.world.channels.get(sprite)?.cell.member)
                    .map(Value::Member)
                    .unwrap_or_default()
            }
            "timer" => now.ticks_since(self.world.settings.timer_start).into(),
            "timeoutlapsed" => self.timeout_lapsed().into(),
            "lastclick" => now.ticks_since(last_click).into(),
            "lastkey" => now.ticks_since(devices.last_key).into(),
            "lastroll" => now.ticks_since(devices.last_roll).into(),
            "lastevent" => now.ticks_since(last_click.max(devices.last_key).max(devices.last_roll)).into(),
            "time" | "short time" | "abbr time" => Value::ascii(&now.time_text(Length::Short)),
            "long time" => Value::ascii(&now.time_text(Length::Long)),
            "date" | "short date" => Value::ascii(&now.date_text(Length::Short)),
            "abbr date" => Value::ascii(&now.date_text(Length::Abbreviated)),
            "long date" => Value::ascii(&now.date_text(Length::Long)),
            "mouseh" => devices.mouse.x.into(),
            "mousev" => devices.mouse.y.into(),
            "mousedown" => devices.mouse_is_down().into(),
            "mouseup" => (!devices.mouse_is_down()).into(),
            "stilldown" => devices.still_down().into(),
            "key" => Vec::from_iter(Some(devices.key.character).filter(|&byte| byte != 0)).into(),
            "keycode" => devices.key.code.into(),
            "shiftdown" => devices.is_held(Key::Shift).into(),
            "optiondown" => devices.is_held(Key::Alt).into(),
            "controldown" => devices.is_held(Key::Control).into(),
            "commanddown" => devices.command_down().into(),
            "mousecast" => {
                let sprite = self.sprite_at(devices.mouse, |_, _| true);
                sprite
                    .and_then(|sprite| self.world.channels.get(sprite)?.cell.member)
                    .map_or(-1, MemberRef::lingo_number)
                    .into()
            }
            _ => {
                let kind =
                    ChunkKind::ALL.into_iter().find(|kind| name.strip_prefix("mouse") == Some(kind.name()));
                return Ok(kind.map(|kind| {
                    self.chunk_under_mouse(kind, values.item_delimiter).map_or((-1).into(), Value::count)
                }));
            }
        }))
    }

    fn chunk_under_mouse(&mut self, kind: ChunkKind, item_delimiter: u8) -> Option<usize> {
        let sprite = self.sprite_at(self.world.devices.mouse, |_, _| true)?;
        self.chunk_at(sprite, self.world.devices.mouse, kind, item_delimiter)
    }

    /// Returns whether there is such a property.
    pub(super) fn set_movie_property(
        &mut self,
        values: &mut Values,
        name: &str,
        value: Value,
    ) -> Fallible<bool> {
        let (now, settings) = (self.world.now, &mut self.world.settings);
        match name {
            "floatprecision" => values.float_precision = value.integer()?.clamp(-15, 15),
            "itemdelimiter" => values.item_delimiter = values.text(&value).first().copied().unwrap_or(b','),
            "timer" => settings.timer_start = now.before_ticks(value.integer()?),
            "timeoutlapsed" => settings.timeout_start = now.before_ticks(value.integer()?),
            "colordepth" => {
                settings.depth = if value.integer()? > 8 { Depth::Direct } else { Depth::Indexed }
            }
            "stagecolor" => self.set_stage_colour(if let Value::Colour(colour) = value {
                colour
            } else {
                Colour::Index(value.integer()? as u8)
            }),
            "actorlist" => self.world.head.actors = value,
            "keyboardfocussprite" => self.world.editor.chosen = self.sprite_id(&value)?,
            "sounddevice" => {}
            "windowlist" | "timeoutlist" => {
                let (kept, old) = (
                    values.heap.list_of(&value)?.items.clone(),
                    self.movie_property(values, name)?.unwrap_or_default(),
                );
                for object in values.heap.list_of(&old)?.items.iter().filter(|object| !kept.contains(object))
                {
                    if let Value::External(id) = object {
                        self.forget_window(*id);
                    }
                }
            }
            "randomseed" => {
                self.world.random = Random::new(value.integer()? as u64);
                settings.set_plain(name, value);
            }
            "selstart" | "selend" => {
                if let Some((slot, _, old)) = self.selection() {
                    let at = value.integer()?.max(0) as usize;
                    let range = if name == "selstart" { at..old.end.max(at) } else { old.start.min(at)..at };
                    self.world.editor.select(Some(slot), range);
                    self.world.needs_refresh = true;
                }
            }
            _ => match (EventKind::with_primary_handler(name), &value) {
                (Some(kind), Value::String(text)) if !text.is_empty() => {
                    drop(settings.primary_handlers.insert(kind, text.clone()))
                }
                (Some(kind), _) => drop(settings.primary_handlers.remove(&kind)),
                (None, _) => return Ok(settings.set_plain(name, value)),
            },
        }
        Ok(true)
    }
}
