//! Loops, which fire once, and crickets, which are sounds with a place.

use greenroom_audio::Gain;
use serde::{Deserialize, Serialize};

use super::events::Receiver;
use super::jobs::Job;
use super::sound::Channel;
use super::{Play, World};
use crate::format::{Name, Position};
use crate::script::Value;

pub const MOST_LOOPS: usize = 64;
pub const MOST_CRICKETS: usize = 16;
/// Of the looping crickets in range, only the loudest are heard.
const LOOPING_VOICES: usize = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loop {
    pub kind: Name,
    pub name: Name,
    pub to: Receiver,
    pub handler: Name,
    pub arguments: Vec<Value>,
    pub passes_left: i32,
    pub due_tick: u64,
    pub pauses: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cricket {
    pub sound: Name,
    pub set: Name,
    pub position: Position,
    pub radius: i32,
    /// It sounds every `base` passes and up to `jitter` more; only once if that is below 0.
    pub base: i32,
    pub jitter: i32,
    pub countdown: i32,
    pub pauses: u32,
}

impl World {
    /// From 1 to `most`; 0 if that is not positive (0x469340).
    pub(super) fn draw_lot(&mut self, most: i32) -> i32 {
        if most > 0 { self.random.below(most as u32) as i32 + 1 } else { 0 }
    }

    /// 0x41bff0. A loop waits while its last firing is still running.
    pub(super) fn service_loops(&mut self, events: &mut Vec<Job>) {
        for mut own in std::mem::take(&mut self.loops) {
            own.passes_left = own.passes_left.saturating_sub((own.pauses == 0).into());
            let running =
                || self.activations().any(|frame| frame.handler == own.handler && frame.target == own.name);
            if own.pauses > 0 || own.passes_left > 0 || own.due_tick > self.tick || running() {
                self.loops.push(own);
            } else {
                events.push(Job::Send { to: own.to, handler: own.handler, arguments: own.arguments });
            }
        }
    }
}

impl Play<'_> {
    /// 0x41d810
    pub(super) fn service_crickets(&mut self) {
        let here = self.world.room.as_ref().map(|maze| (maze.name.clone(), maze.camera));
        let mut looping = Vec::new();
        for mut cricket in std::mem::take(&mut self.world.crickets) {
            let Some((_, camera)) =
                here.as_ref().filter(|(set, _)| *set == cricket.set && cricket.pauses == 0)
            else {
                self.world.crickets.push(cricket);
                continue;
            };
            let volume = 255
                - (camera.position.ground_distance(cricket.position) * 255.0 / f64::from(cricket.radius))
                    as i32;
            let leftwards = (camera.position.bearing(cricket.position) - camera.heading).sin_cos().0;
            let gain = Gain::of(volume, 255).panned((leftwards * -160.0) as i32, 255);
            if cricket.jitter >= 0 && self.world.sound.setting(&cricket.sound).loops {
                looping.extend((volume > 0).then(|| (volume, cricket.sound.clone(), gain)));
            } else {
                cricket.countdown = cricket.countdown.saturating_sub(1);
                if cricket.countdown <= 0 {
                    if volume > 0 {
                        let started = self.start_sound(&cricket.sound, Channel::Cricket, gain);
                        self.reported(started);
                    }
                    if cricket.jitter < 0 {
                        continue;
                    }
                    cricket.countdown = cricket.base.saturating_add(self.world.draw_lot(cricket.jitter));
                }
            }
            self.world.crickets.push(cricket);
        }
        looping.sort_by_key(|(volume, ..)| -volume);
        looping.truncate(LOOPING_VOICES);
        let sounding = &mut self.world.sound.playing;
        sounding.retain(|own| {
            own.channel != Channel::Ambience || looping.iter().any(|(_, sound, _)| *sound == own.name)
        });
        for (_, sound, gain) in looping {
            match self
                .world
                .sound
                .playing
                .iter_mut()
                .find(|own| own.channel == Channel::Ambience && own.name == sound)
            {
                Some(playing) => playing.gain = gain,
                None => {
                    let started = self.start_sound(&sound, Channel::Ambience, gain);
                    self.reported(started);
                }
            }
        }
    }
}
