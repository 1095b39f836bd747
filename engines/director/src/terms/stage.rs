//! Commands of the stage: drawing it, transitions, palettes, the cursor and menus.

use crate::format::{BuiltInPalette, PaletteRef, Transition, TransitionKind};
use crate::lingo::terms::Arguments;
use crate::lingo::values::{Fallible, Value};
use crate::terms::{Commands, SpriteRef};
use crate::world::Playback;
use crate::world::channels::Cursor;
use crate::world::menus::MenuBar;
use crate::world::tasks::{Task, Wait};

/// From version 6, this many pictures that a handler puts up share a tick.
const UPDATES_A_TICK: u32 = 8;

/// `the paletteRef`
pub fn palette_value(palette: PaletteRef) -> Value {
    match palette {
        PaletteRef::Member(slot) => Value::Member(slot),
        PaletteRef::BuiltIn(BuiltInPalette::SystemWin5) => Value::symbol("systemWin"),
        PaletteRef::BuiltIn(palette) => Value::symbol(&palette.name().replace([' ', '-'], "")),
    }
}

pub fn cursor_from(playback: &Playback, cursor: &Value) -> Fallible<Cursor> {
    if let Ok(list) = playback.values().heap.list_of(cursor) {
        let slot = |index: usize| playback.slot(list.items.get(index)?);
        return Ok(slot(0).map_or(Cursor::Unset, |image| Cursor::Members { image, mask: slot(1) }));
    }
    if let Value::Member(image) = *cursor {
        return Ok(Cursor::Members { image, mask: None });
    }
    Ok(Some(cursor.integer()?).filter(|&number| number != 0).map_or(Cursor::Unset, Cursor::Numbered))
}

impl Playback {
    pub fn palette_named(&self, palette: &Value) -> Fallible<Option<PaletteRef>> {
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
        let name = letters(&self.values().decode(palette));
        let built_in = BuiltInPalette::ALL
            .into_iter()
            .find(|known| !name.is_empty() && letters(known.name()).starts_with(&name));
        match (self.slot(palette), built_in) {
            (None, Some(built_in)) => Ok(Some(PaletteRef::BuiltIn(built_in))),
            _ => self.filled_slot(palette).map(|slot| Some(PaletteRef::Member(slot))),
        }
    }
}

fn update_stage(playback: &mut Playback) {
    if playback.preparation().is_some() {
        return;
    }
    // The pictures that a handler puts up in a loop take time, so that they are seen.
    if !playback.scene_has_changed() {
        playback.machine.has_polled = true;
    } else if playback.stage_updates < if playback.dialect().sprite_spans { UPDATES_A_TICK } else { 1 } {
        playback.stage_updates += 1;
    } else {
        playback.wait_ticks(1);
    }
    playback.requests.extend(playback.may_step().then_some(Task::PrepareFrame));
    playback.requests.push(Task::UpdateStage);
}

fn puppet_transition(playback: &mut Playback, arguments: Arguments) -> Fallible<()> {
    let transition = match arguments[0] {
        Value::Member(slot) if let Some(transition) = playback.transition_of(slot) => transition,
        _ => Transition {
            kind: TransitionKind(arguments[0].integer()?.clamp(0, 255) as u8),
            milliseconds: arguments[1].integer()?.clamp(0, 120) as u32 * 250,
            chunk_size: arguments[2].integer()?.clamp(1, 128) as u8,
            changing_area_only: arguments[3].is_true(),
        },
    };
    playback.world.movie.playhead.puppet_transition =
        Some(transition).filter(|transition| transition.kind.0 != 0);
    Ok(())
}

/// The second sprite is looked for in this frame, then in the next, then in the one before.
fn zoom_box(playback: &mut Playback, arguments: Arguments) -> Fallible<()> {
    let (Some(from), Some(to)) =
        (SpriteRef::of(&arguments[0])?.id(playback), SpriteRef::of(&arguments[1])?.id(playback))
    else {
        return Ok(());
    };
    let (start, frame, movie) = (
        playback.sprite_rect(from),
        playback.world.movie.playhead.frame,
        playback.world.movie.cast.movie().clone(),
    );
    let scored = [frame + 1, frame.saturating_sub(1)]
        .into_iter()
        .filter_map(|frame| movie.score.frame(frame)?.cells.get(usize::from(to.0) - 1).copied());
    let live = playback.world.movie.channels.get(to).map(|channel| channel.cell);
    if let Some(end) = live.into_iter().chain(scored).find_map(|cell| playback.cell_rect(&cell)) {
        let ticks = if arguments[2].is_void() { 1 } else { arguments[2].integer()?.clamp(0, 600) };
        playback.display().zoom_box(start, end, ticks as u32);
        playback.requests.push(Task::Wait(Wait::Effects));
    }
    Ok(())
}

pub fn commands(table: &mut Commands) {
    table.row("updateStage").call(|playback, (), _| update_stage(playback));
    table.row("puppetTransition").call(|playback, (), arguments| puppet_transition(playback, arguments));
    table.row("zoomBox").call(|playback, (), arguments| zoom_box(playback, arguments));
    table.row("puppetPalette").call(|playback, (), arguments| {
        match playback.palette_named(&arguments[0])? {
            Some(palette) => {
                playback.puppet_palette(palette, arguments[1].integer()?, arguments[2].integer()?)
            }
            None => playback.restore_scored_palette(),
        }
        Ok(())
    });
    table.row("cursor").call(|playback, (), it| {
        playback.world.settings.cursor = match playback.slot(&it[0]).zip(playback.slot(&it[1])) {
            Some((image, mask)) => Cursor::Members { image, mask: Some(mask) },
            None => cursor_from(playback, &it[0])?,
        };
        Ok(())
    });
    table.row("installMenu").call(|playback, (), member| {
        let text = playback.slot(&member[0]).and_then(|slot| playback.field(slot));
        playback.world.menu_bar =
            text.map(|field| MenuBar::parse(&field.text.bytes)).transpose()?.unwrap_or_default();
        Ok(())
    });
}
