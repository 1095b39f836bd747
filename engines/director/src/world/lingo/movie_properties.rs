//! `the ...`, with no owner.

use greenroom_core::{Key, Random};

use crate::draw::Depth;
use crate::format::Platform;
use crate::format::lingo::ChunkKind;
use crate::script::values::{Fallible, ListKind, Value, Values, chunks};
use crate::world::Playback;
use crate::world::clock::Length;
use crate::world::events::EventKind;
use crate::world::xobjects::External;

/// What scripts are told is free: enough for any movie to be content.
const FREE_MEMORY: i32 = 32 << 20;
const WINDOWS_MACHINE: i32 = 256;
const QUADRA_800: i32 = 35;

impl Playback<'_> {
    pub(super) fn movie_property(&mut self, values: &mut Values, name: &str) -> Fallible<Option<Value>> {
        if let Some(value) = self.changing_property(values, name)? {
            self.polled = true;
            return Ok(Some(value));
        }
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
            "framescript" => world.head.script.map_or(0, |script| script.number).into(),
            "frametempo" => world.head.tempo.into(),
            "framepalette" => world.palette.name.number().into(),
            "pausestate" => world.head.paused.into(),
            "movie" | "moviename" => values.encode(self.movie_name()),
            "moviepath" | "pathname" | "applicationpath" => values.encode(&self.movie_folder_text()),
            "moviefilesize" => {
                self.assets.tree().get(world.cast.path()).map_or(0, |file| file.data.size() as i32).into()
            }
            "moviefilefreesize" => 0.into(),
            "number of castmembers" => world.cast.slots().last().map_or(0, |slot| slot.number).into(),
            "number of menus" => Value::count(world.menu_bar.menus.len()),
            "stage" => Value::External(self.world.externals.intern(External::Stage)?),
            "stageleft" => settings.stage.left.into(),
            "stagetop" => settings.stage.top.into(),
            "stageright" => settings.stage.right.into(),
            "stagebottom" => settings.stage.bottom.into(),
            "stagecolor" => settings.stage_colour.into(),
            "colordepth" => if settings.depth == Depth::Direct { 32 } else { 8 }.into(),
            "machinetype" => {
                if settings.platform == Platform::Windows { WINDOWS_MACHINE } else { QUADRA_800 }.into()
            }
            "colorqd" | "multisound" => true.into(),
            "quicktimepresent" | "videoforwindowspresent" => false.into(),
            "freeblock" | "freebytes" | "memorysize" => FREE_MEMORY.into(),
            "maxinteger" => i32::MAX.into(),
            "pi" => std::f64::consts::PI.into(),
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
            "actorlist" | "windowlist" | "searchpath" | "searchpaths"
                if !matches!(settings.plain(name), Some(Value::List(_))) =>
            {
                let list = values.heap.new_list(ListKind::Linear, Vec::new())?;
                self.world.settings.set_plain(name, list.clone());
                list
            }
            _ => {
                let handler =
                    EventKind::with_primary_handler(name).map(|kind| settings.primary_handlers.get(&kind));
                return Ok(handler
                    .map(|text| text.cloned().unwrap_or_default().into())
                    .or_else(|| settings.plain(name)));
            }
        }))
    }

    /// What the clock and the player change, which a script may be waiting for.
    fn changing_property(&mut self, values: &Values, name: &str) -> Fallible<Option<Value>> {
        let (now, devices) = (self.world.now, &self.world.devices);
        let last_click = devices.last_click.unwrap_or_default();
        Ok(Some(match name {
            "ticks" => now.ticks().into(),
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
                    .map_or(-1, |slot| slot.number.into())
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
        let at = self.world.devices.mouse;
        let sprite = self.sprite_at(at, |_, _| true)?;
        let (_, field) = self.field_in(sprite)?;
        let origin = field.text_origin(self.sprite_rect(sprite));
        let index = field.layout(self.assets).character_at(at - origin)?;
        Some(
            chunks::split(&field.text.bytes, kind, item_delimiter)
                .take_while(|chunk| chunk.start <= index)
                .count()
                .max(1),
        )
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
            "stagecolor" => {
                settings.stage_colour = value.integer()? as u8;
                self.screen.erase_trails();
                self.world.needs_refresh = true;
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
