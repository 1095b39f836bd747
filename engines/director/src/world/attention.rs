//! What the movie is listening for, and whether it is getting anywhere. None of this changes the game.

use std::collections::BTreeSet;

use greenroom_core::{Attention, Key, Need, stable_hash};
use greenroom_gfx::{Point, Rect};

use super::Playback;
use super::channels::SpriteId;
use super::clock::Instant;
use super::events::EventKind;
use super::input::{key_typing, key_with_code};
use super::tasks::{Task, Wait};
use crate::format::lingo::{Handler, Op};
use crate::lingo::values::Value;
use crate::mentions::last_part;

/// A script that read the mouse or the keys this lately is still doing so.
const READING_TICKS: i32 = 120;
const INPUT_EVENTS: [EventKind; 4] =
    [EventKind::KeyDown, EventKind::KeyUp, EventKind::MouseDown, EventKind::MouseUp];
const MOST_SPOTS: usize = 128;

#[derive(Debug, Default)]
pub struct Interest {
    read_at: Option<Instant>,
    /// Those that `keyPressed` was asked about.
    keys: BTreeSet<Key>,
}

/// Its middle first.
fn samples(rect: Rect) -> impl Iterator<Item = Point> {
    const EIGHTHS: [i32; 5] = [4, 2, 6, 1, 7];
    let along =
        |start: i32, length: i32, eighths: i32| start.saturating_add(length.saturating_mul(eighths) / 8);
    let row = move |y| {
        EIGHTHS.map(|x| Point::new(along(rect.left, rect.width(), x), along(rect.top, rect.height(), y)))
    };
    EIGHTHS.into_iter().flat_map(row)
}

/// The constants that a handler sets against `the keyCode` or `the key`, or gives to `keyPressed`.
fn keys_in(handler: &Handler) -> Vec<Key> {
    let reads = |wanted: &str| {
        handler.code.iter().any(|op| {
            matches!(op, Op::GetThe(name) | Op::GetMovieProperty(name) | Op::GetObjectProperty(name) if name.folded() == wanted)
        })
    };
    let (reads_code, reads_character) = (reads("keycode"), reads("key") || reads("keypressed"));
    let numbers = handler.code.iter().any(|op| matches!(op, Op::Call(name) if name.folded() == "chartonum"));
    let reads_number = reads_character && numbers;
    let key = |constant: &Op, is_asked: bool| match constant {
        // Small numbers are as likely to be flags as the codes of A and S.
        &Op::PushInteger(code) if is_asked || reads_code && code > 1 => key_with_code(code),
        &Op::PushInteger(code) if reads_number => u8::try_from(code).ok().and_then(key_typing),
        Op::PushString(text) if text.len() == 1 && (is_asked || reads_character) => key_typing(text[0]),
        _ => None,
    };
    let found = handler.code.windows(3).filter_map(|code| match code {
        [constant, Op::Arguments(_), Op::Call(name) | Op::CallMethod(name)]
            if name.folded() == "keypressed" =>
        {
            key(constant, true)
        }
        [_, constant, Op::Equal | Op::NotEqual] => key(constant, false),
        _ => None,
    });
    // A code that is looked up in a list is most often an arrow's.
    let is_looked_up = |code: &[Op]| matches!(code, [Op::GetThe(name) | Op::GetMovieProperty(name), Op::Arguments(_)] if name.folded() == "keycode");
    let arrows =
        handler.code.windows(2).any(is_looked_up).then_some([Key::Up, Key::Down, Key::Left, Key::Right]);
    found.chain(arrows.into_iter().flatten()).collect()
}

impl Playback {
    pub fn note_input_read(&mut self) {
        self.interest.read_at = Some(self.world.now);
    }

    pub fn note_key_read(&mut self, key: &Value) {
        self.note_input_read();
        self.interest.keys.extend(match key {
            &Value::Integer(code) => key_with_code(code),
            Value::String(text) => text.first().copied().and_then(key_typing),
            _ => None,
        });
    }

    pub fn sought_keys(&self) -> Vec<Key> {
        let mut keys = self.interest.keys.clone();
        for cast in self.world.movie.all().map(|movie| &movie.cast) {
            let scripts = cast.slots().into_iter().flat_map(|slot| cast.scripts(slot));
            keys.extend(scripts.flat_map(|code| &code.script().handlers).flat_map(keys_in));
        }
        keys.extend(self.editable_sprites().nth(1).map(|_| Key::Tab));
        keys.into_iter().collect()
    }

    /// Of the movies, their frames and the members that they show.
    pub fn scene_number(&self) -> u64 {
        let mut bytes = Vec::new();
        for movie in self.world.movie.all() {
            bytes.extend(movie.cast.path().bytes().chain(movie.playhead.frame.to_le_bytes()));
            let members = movie.channels.shown().filter_map(|(_, channel)| channel.cell.member);
            bytes.extend(members.flat_map(|member| member.lingo_number().to_le_bytes()));
        }
        stable_hash(&bytes)
    }

    pub fn attention(&mut self) -> Attention {
        self.note_absent_casts();
        let world = &self.world;
        let pending =
            world.tasks.iter().filter_map(|task| if let Task::Wait(wait) = task { Some(wait) } else { None });
        let waits: Vec<_> = pending.chain(&world.movie.playhead.waits).copied().collect();
        let takes = |kind: &EventKind| {
            let frame = self.behaviours_of(SpriteId::FRAME);
            world.settings.primary_handlers.get(kind).is_some_and(|text| !text.is_empty())
                || world.movie.cast.movie_handler(kind.name()).is_some()
                || self.handler_in(world.movie.playhead.script, kind.name(), false).is_some()
                || frame.iter().any(|object| self.machine.method(object, kind.name()).is_some())
        };
        let hears = INPUT_EVENTS.iter().any(takes)
            || waits.contains(&Wait::Click)
            || !world.windows.shown.is_empty()
            || self.interest.read_at.is_some_and(|at| world.now.ticks_since(at) < READING_TICKS);
        let is_busy = !waits.is_empty() || world.sounds.busy_channels().next().is_some();
        Attention { spots: [self.spots(), self.members_own_buttons()].concat(), hears, is_busy }
    }

    fn members_own_buttons(&mut self) -> Vec<[i32; 2]> {
        const STEPS: i32 = 16;
        let mut spots = Vec::new();
        for (sprite, kind) in self.running_sprites() {
            let rect = self.sprite_rect(sprite);
            let along = |start: i32, length: i32, step: i32| {
                start.saturating_add(length.saturating_mul(2 * step + 1) / (2 * STEPS))
            };
            let grid = (0..STEPS * STEPS).map(|step| {
                Point::new(
                    along(rect.left, rect.width(), step % STEPS),
                    along(rect.top, rect.height(), step / STEPS),
                )
            });
            spots.extend(grid.filter(|&at| kind.has_button_at(self, sprite, at)).map(|at| [at.x, at.y]));
        }
        spots.into_iter().take(MOST_SPOTS).collect()
    }

    fn spots(&mut self) -> Vec<[i32; 2]> {
        let shown = self.world.movie.channels.shown();
        let active =
            shown.filter(|&(sprite, channel)| self.is_active(channel) || self.listens_to_mouse(sprite));
        let sprites: Vec<_> = active.map(|(sprite, _)| sprite).rev().take(MOST_SPOTS).collect();
        let stage = self.world.movie.rect;
        let stage = Rect::new(0, 0, stage.width(), stage.height());
        let spot = |sprite| {
            let mut tried =
                samples(self.sprite_rect(sprite).intersection(stage)).filter(|&at| stage.contains(at));
            tried.find(|&at| self.hits(sprite, at) && self.active_sprite_at(at) == Some(sprite))
        };
        sprites.into_iter().filter_map(spot).map(|at| [at.x, at.y]).collect()
    }

    /// Those whose members the frame would show.
    fn note_absent_casts(&mut self) {
        let movie = &self.world.movie;
        for (library, path) in movie.cast.absent_libraries() {
            if movie
                .channels
                .shown()
                .any(|(_, it)| it.cell.member.is_some_and(|slot| slot.library == library))
            {
                self.output.need(Need::Module(last_part(&path).into()));
            }
        }
    }
}
