//! The stage's palette, with its fades and cycles.

use std::sync::Arc;

use greenroom_core::{Rgb, TICKS_PER_SECOND};
use greenroom_gfx::Palette;
use serde::{Deserialize, Serialize};

use super::Playback;
use crate::format::{PaletteChange, PaletteEffect, PaletteRef};

/// The palette channel's fastest speed, at which a fade is a cut.
const TOP_SPEED: u32 = 30;
const FADE_TICKS_PER_SPEED: u32 = 16;

#[derive(Debug, Serialize, Deserialize)]
pub struct StagePalette {
    pub name: PaletteRef,
    pub colours: Arc<Palette>,
    /// What the stage is seen through, where that differs.
    pub shown: Option<Arc<Palette>>,
    pub is_puppet: bool,
    animation: Option<Animation>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Animation {
    from: Arc<Palette>,
    change: PaletteChange,
    /// Steps a second of a cycle between two frames.
    speed: u32,
    step: u32,
    steps: u32,
    /// A step is a frame, and the movie plays on; otherwise it is a tick, and the movie waits.
    by_frames: bool,
}

fn mix(from: &Palette, to: &Palette, step: u32, steps: u32) -> Palette {
    let level = |from: u8, to: u8| {
        (i64::from(from) + (i64::from(to) - i64::from(from)) * i64::from(step) / i64::from(steps.max(1)))
            as u8
    };
    from.0
        .iter()
        .zip(to.0)
        .map(|(from, to)| Rgb::new(level(from.r, to.r), level(from.g, to.g), level(from.b, to.b)))
        .collect()
}

impl Animation {
    fn palette(&self, target: &Palette) -> Palette {
        let through = |colour: Rgb| {
            let (flat, half) = (Palette([colour; 256]), self.steps / 2);
            match self.step.checked_sub(half) {
                None => mix(&self.from, &flat, self.step, half),
                Some(step) => mix(&flat, target, step, self.steps - half),
            }
        };
        match self.change {
            PaletteChange::Fade => mix(&self.from, target, self.step, self.steps),
            PaletteChange::ThroughBlack => through(Rgb::BLACK),
            PaletteChange::ThroughWhite => through(Rgb::WHITE),
            PaletteChange::Cycle { first, last, auto_reverse, .. } => {
                let mut palette = target.clone();
                let range = &mut palette.0[usize::from(first.min(last))..=usize::from(first.max(last))];
                let turns = if self.by_frames {
                    self.step
                } else {
                    self.step.saturating_mul(self.speed) / TICKS_PER_SECOND
                } as usize;
                let (round, turn) = (turns / range.len(), turns % range.len());
                if auto_reverse && round % 2 == 1 {
                    range.rotate_left(turn)
                } else {
                    range.rotate_right(turn)
                }
                palette
            }
        }
    }
}

impl StagePalette {
    pub fn new(name: PaletteRef, colours: Arc<Palette>) -> Self {
        Self { name, colours, shown: None, is_puppet: false, animation: None }
    }

    pub fn holds_the_movie(&self) -> bool {
        self.animation.as_ref().is_some_and(|animation| !animation.by_frames)
    }

    /// One tick. Returns whether what is shown has changed.
    pub fn advance(&mut self) -> bool {
        let animates = self.holds_the_movie();
        if animates {
            self.step();
        }
        animates
    }

    fn step(&mut self) {
        if let Some(animation) = &mut self.animation {
            animation.step = animation.step.saturating_add(1);
        }
        self.animation.take_if(|animation| animation.step >= animation.steps);
        self.shown = self.animation.as_ref().map(|animation| Arc::new(animation.palette(&self.colours)));
    }

    fn play(&mut self, effect: PaletteEffect, colours: Arc<Palette>) {
        let from = self.shown.take().unwrap_or_else(|| self.colours.clone());
        let speed = u32::from(effect.speed).clamp(1, TOP_SPEED);
        let steps = match effect.change {
            PaletteChange::Cycle { .. } if effect.over_time => u32::MAX,
            PaletteChange::Cycle { first, last, cycles, auto_reverse } => {
                let turns =
                    (u32::from(first.abs_diff(last)) + 1) * u32::from(cycles) * (1 + u32::from(auto_reverse));
                turns * TICKS_PER_SECOND / speed
            }
            PaletteChange::Fade if from == colours => 0,
            _ if effect.over_time => effect.frames.into(),
            _ => (TOP_SPEED - speed) * FADE_TICKS_PER_SPEED,
        };
        (self.name, self.colours) = (effect.palette, colours);
        self.animation = Some(Animation {
            from,
            change: effect.change,
            speed,
            step: 0,
            steps,
            by_frames: effect.over_time,
        });
        self.step();
    }
}

impl Playback {
    pub fn palette_colours(&mut self, palette: PaletteRef) -> Arc<Palette> {
        let media = if let PaletteRef::Member(slot) = palette.named_in(1) {
            self.world.movie.cast.media(slot)
        } else {
            None
        };
        match media {
            Some(media) => self.assets.palette(&media.file, PaletteRef::Member(media.member)),
            None => self.assets.palette(self.world.movie.cast.path(), palette),
        }
    }

    fn play_palette(&mut self, effect: PaletteEffect) {
        let colours = self.palette_colours(effect.palette);
        self.world.movie.palette.play(effect, colours);
    }

    pub fn play_scored_palette(&mut self, effect: Option<PaletteEffect>, is_new_frame: bool) {
        let stage = &mut self.world.movie.palette;
        let running = stage
            .animation
            .as_ref()
            .filter(|animation| animation.by_frames)
            .map(|animation| animation.change);
        match effect {
            _ if stage.is_puppet => stage.step(),
            Some(effect)
                if effect.over_time && running == Some(effect.change) && stage.name == effect.palette =>
            {
                stage.step()
            }
            Some(effect) if is_new_frame || matches!(effect.change, PaletteChange::Cycle { .. }) => {
                self.play_palette(effect)
            }
            Some(_) => {}
            None if is_new_frame => self.restore_scored_palette(),
            None => {}
        }
    }

    /// Cuts to the palette that the score has set by this frame.
    pub fn restore_scored_palette(&mut self) {
        let cast = &self.world.movie.cast;
        let name = cast
            .palette_at(self.world.movie.playhead.frame)
            .map_or(cast.movie().config.palette, |effect| effect.palette);
        let colours = self.assets.palette(cast.path(), name);
        let stage = &mut self.world.movie.palette;
        (stage.name, stage.shown, stage.animation, stage.is_puppet) = (name, None, None, false);
        if stage.colours != colours {
            stage.colours = colours;
        }
    }

    /// `speed` runs from 1 to 60, twice the palette channel's range.
    pub fn puppet_palette(&mut self, palette: PaletteRef, speed: i32, frames: i32) {
        let speed = if speed <= 0 { TOP_SPEED as u8 } else { (speed.min(60) as u8).div_ceil(2) };
        let frames = frames.clamp(0, u16::MAX.into()) as u16;
        self.play_palette(PaletteEffect {
            palette,
            change: PaletteChange::Fade,
            speed,
            over_time: frames > 1,
            frames,
        });
        self.world.movie.palette.is_puppet = true;
    }
}
