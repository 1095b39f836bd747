//! Conversations: a puppet's lines, and the answers that the player chooses among.

use std::sync::Arc;

use greenroom_audio::Gain;
use greenroom_core::{Error, Result};
use greenroom_gfx::text::{Family, Font};
use greenroom_gfx::{Point, Rect};
use serde::{Deserialize, Serialize};

use super::events::absent;
use super::input::Event;
use super::jobs::{Job, Progress};
use super::scene::Stand;
use super::sound::Channel;
use super::{Lettering, Placed, Play, Scene};
use crate::assets::FileId;
use crate::format::{Name, Puppet};
use crate::script::Value;

pub const MOST_BEVELS: usize = 5;
const ROW: i32 = 24;
const MARGIN: i32 = 20;
const TEXT_SIZE: u8 = 16;
const TICKS_A_POSE: u64 = 2;
const TIMED_OUT: i32 = -2;
/// The places in `puppetparam` of the answers' colour and the frame's, and what they start as (0x439d41).
pub const COLOURS: [(i32, i32); 2] = [(3, 0xff_ffff), (4, 0xff_0000)];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Talk {
    pub file: Option<FileId>,
    pub hidden: bool,
    /// The line whose poses are shown, and the tick that it began at while it is spoken.
    pub line: usize,
    began: Option<u64>,
    /// A subtitle, or a dialog's question.
    pub caption: Name,
    pub bevels: Vec<(Name, i32)>,
    pub choosing: bool,
    /// The tick that each idle line is next due at, and the line that one has interrupted.
    fidgets: [Option<u64>; 4],
    interrupted: Option<usize>,
}

impl Lettering {
    pub fn font(size: u8) -> Font {
        Font { smooth: true, ..Font::new(Family::Serif, size) }
    }
}

impl Play<'_> {
    pub(super) fn open_puppet(&mut self) -> Result<(FileId, Arc<Puppet>)> {
        let file = self.world.talk.file.clone().ok_or_else(|| Error::missing("no puppet is open"))?;
        self.assets.puppet(&file).map(|puppet| (file, puppet))
    }

    pub(super) fn take_line(&mut self, name: &str, spoken: bool) -> Result<()> {
        let (file, puppet) = self.open_puppet()?;
        let index =
            puppet.lines.iter().position(|line| line.name.is(name)).ok_or_else(|| absent("line", name))?;
        let (world, line) = (&mut *self.world, &puppet.lines[index]);
        world.talk.line = index;
        if spoken {
            (world.talk.began, world.talk.caption) = (Some(world.tick), line.subtitle.clone());
            world.sound.start(
                Channel::Voice,
                line.name.clone(),
                file,
                line.voice.into_iter().collect(),
                Gain::FULL,
            );
            world.input.queue.clear();
            world.then([Job::Speak]);
        }
        Ok(())
    }

    /// A line lasts as long as its voice and its poses. Escape or a click cuts it short.
    pub(super) fn speak(&mut self) -> Progress {
        let poses = self
            .open_puppet()
            .ok()
            .and_then(|(_, puppet)| Some(puppet.lines.get(self.world.talk.line)?.poses.len()));
        let world = &mut *self.world;
        let skipped = world
            .input
            .queue
            .drain(..)
            .any(|event| event.is_escape() || matches!(event, Event::Click { .. }));
        let posed = world.tick >= world.talk.began.unwrap_or(0) + TICKS_A_POSE * poses.unwrap_or(0) as u64;
        let done = skipped || (posed && world.sound.is_silent(Channel::Voice));
        if done {
            world.sound.halt(Channel::Voice);
            (world.talk.began, world.talk.caption) = (None, Name::default());
        }
        self.present();
        if done { Progress::Done } else { Progress::Waiting }
    }

    fn bevel_area(&self, index: usize) -> Rect {
        let size = self.world.shown.size;
        Rect::sized(Point::new(0, size.y - ROW * (MOST_BEVELS as i32 - index as i32)), size.x, ROW)
    }

    /// Each idle line plays whenever its own timer runs out (0x44165b in version 4).
    fn fidget(&mut self) {
        let (Ok((_, puppet)), world) = (self.open_puppet(), &mut *self.world) else { return };
        let length =
            TICKS_A_POSE * puppet.lines.get(world.talk.line).map_or(0, |line| line.poses.len()) as u64;
        let ended = !world.talk.choosing || world.talk.began.is_none_or(|began| world.tick >= began + length);
        if let Some(line) = world.talk.interrupted.take_if(|_| ended) {
            (world.talk.line, world.talk.began) = (line, None);
        }
        for (index, [fewest, most]) in puppet.idle_ticks.into_iter().enumerate() {
            let line = puppet.lines.iter().position(|line| line.name.is(&format!("idle {}", index + 1)));
            match (line.filter(|_| world.talk.choosing && most > 0), world.talk.fidgets[index]) {
                (None, _) => world.talk.fidgets[index] = None,
                (Some(_), None) => {
                    let ticks = fewest.saturating_add(world.draw_lot(most.saturating_sub(fewest)));
                    world.talk.fidgets[index] = Some(world.tick + ticks.max(0) as u64);
                }
                (Some(line), Some(due)) if world.tick >= due && world.talk.interrupted.is_none() => {
                    let talk = &mut world.talk;
                    (talk.interrupted, talk.line, talk.began, talk.fidgets[index]) =
                        (Some(talk.line), line, Some(world.tick), None);
                }
                _ => {}
            }
        }
    }

    /// Takes all the waiting input.
    pub(super) fn clicked_bevel(&mut self) -> Option<i32> {
        std::mem::take(&mut self.world.input.queue).iter().find_map(|event| {
            let Event::Click { at, .. } = event else { return None };
            let mut bevels = self.world.talk.bevels.iter().enumerate();
            bevels.find(|(index, _)| self.bevel_area(*index).contains(*at)).map(|(_, bevel)| bevel.1)
        })
    }

    /// A question or a note of the engine's own, over whatever is on the screen.
    pub(super) fn ask(&mut self, caption: Name, answers: &[(&str, i32)], job: Job) {
        self.world.talk.bevels = answers.iter().map(|&(text, id)| (text.into(), id)).collect();
        self.world.talk.caption = caption;
        self.world.then([job]);
    }

    pub(super) fn note(&mut self, caption: Name) {
        self.ask(caption, &[("OK", 1)], Job::Choose { until: None, is_dialog: true });
    }

    /// Gives the script the id of the bevel that is clicked (0x42f140).
    pub(super) fn choose(&mut self, until: Option<u64>, is_dialog: bool) -> Progress {
        let answer =
            self.clicked_bevel().or(until.filter(|&until| self.world.tick >= until).map(|_| TIMED_OUT));
        self.world.talk.choosing = answer.is_none();
        self.fidget();
        if let Some(answer) = answer {
            self.world.deliver(if is_dialog { (answer != 0).into() } else { answer.into() });
            if is_dialog {
                (self.world.talk.bevels, self.world.talk.caption) = (Vec::new(), Name::default());
            }
        }
        self.present();
        if is_dialog && answer.is_none() {
            self.world.shown.darkness = 0;
        }
        if answer.is_some() { Progress::Done } else { Progress::Waiting }
    }

    pub(super) fn show_talk(&mut self, scene: &mut Scene) {
        let (talk, band) =
            (self.world.talk.clone(), self.bevel_area(0).union(self.bevel_area(MOST_BEVELS - 1)));
        let mut banded = false;
        if let (Ok((file, puppet)), false) = (self.open_puppet(), talk.hidden) {
            let line = puppet.lines.get(talk.line);
            let pose = line.and_then(|line| {
                let step = talk.began.map_or(0, |began| self.world.tick.saturating_sub(began) / TICKS_A_POSE);
                line.poses.get(step as usize).or(line.poses.last()).zip(puppet.stances.get(line.stance))
            });
            let layers = pose.into_iter().flat_map(|(pose, stance)| pose.iter().zip(stance));
            let sprites =
                layers.filter_map(|(layer, sprites)| Some((*sprites.get((*layer)?.sprite)?, (*layer)?.at)));
            let plate =
                puppet.band.map(|slot| (slot, Point::new(band.right / 2, band.top + band.height() / 2)));
            scene.sprites.extend(sprites.chain(plate).map(|(sprite, at)| Placed {
                file: file.clone(),
                sprite,
                stand: Stand::OnScreen(at),
                flip: 0,
                alpha: u8::MAX,
                shade: self.world.shades.puppet,
            }));
            banded = plate.is_some();
        }
        let mut letter = |text: Name, top: i32, colour| {
            scene.letterings.push(Lettering {
                text,
                pen: Point::new(MARGIN, top + ROW - 7),
                colour,
                size: TEXT_SIZE,
            });
        };
        let mut rows = Vec::<String>::new();
        for word in talk.caption.split_whitespace() {
            let longer = rows.last().map(|row| format!("{row} {word}"));
            match longer.filter(|row| {
                self.assets.fonts.width(Lettering::font(TEXT_SIZE), row) <= band.width() - 2 * MARGIN
            }) {
                Some(longer) => rows.iter_mut().last().into_iter().for_each(|row| row.clone_from(&longer)),
                None => rows.push(word.into()),
            }
        }
        let top = if talk.choosing { band.top - ROW * rows.len() as i32 } else { band.top + ROW / 2 };
        rows.iter()
            .zip(0..)
            .for_each(|(row, index)| letter(row.as_str().into(), top + ROW * index, 0xff_ffff));
        let [ink, frame] = COLOURS.map(|(place, usual)| {
            self.world.settings.get(&format!("PuppetParam {place}").into()).map_or(usual, Value::number)
                as u32
        });
        for (index, (text, _)) in talk.bevels.iter().enumerate().filter(|_| talk.choosing) {
            let area = self.bevel_area(index);
            letter(text.clone(), area.top, ink);
            if area.contains(self.world.input.pointer) {
                scene.outline = Some((area.inset(MARGIN / 2, 0), frame));
            }
        }
        if !banded && (talk.choosing || !rows.is_empty()) {
            scene.panels.push(Rect { top: top.min(band.top), ..band });
        }
    }
}
