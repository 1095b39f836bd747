//! What is sounding.

use std::collections::BTreeMap;

use greenroom_audio::{Gain, Mix, Voice};
use greenroom_core::{Result, limits};
use serde::{Deserialize, Serialize};

use super::Play;
use super::events::absent;
use crate::assets::FileId;
use crate::format::{Name, NamedSound, Slot};

pub const LOUDEST_WAVE: i32 = 9;
/// How many of a film's overlapping sounds are heard at once.
const FILM_OVERLAPS: usize = 2;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mixer {
    pub banks: Vec<FileId>,
    pub playing: Vec<Playing>,
    /// By the name of a sound or of a theme's file.
    pub settings: BTreeMap<Name, Setting>,
    /// How many steps `wavevolume` is below its loudest.
    pub quietened: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub volume: i32,
    /// 128 is the middle.
    pub pan: i32,
    pub loops: bool,
    pub order: Option<Vec<i32>>,
}

impl Default for Setting {
    fn default() -> Self {
        Self { volume: 255, pan: 128, loops: false, order: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Effect,
    /// Effects that overlap, and those that loop.
    Overlap,
    Cricket,
    Ambience,
    Voice,
    Theme,
    FilmEffect,
    FilmOverlap,
    FilmTheme,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    pub channel: Channel,
    pub name: Name,
    pub file: FileId,
    pub gain: Gain,
    /// These two are for a film's sounds. The later in its table, the higher the rank.
    loops: bool,
    rank: usize,
    pieces: Vec<Slot>,
    piece: usize,
    voice: Voice,
}

/// The far side is quietened by 10 decibels times the logarithm of how near the pan is to the end (0x4721e0).
fn film_gain(pan: i32) -> Gain {
    let nearness = if pan < 0 { f64::from(128 + pan) / 128.0 } else { f64::from(127 - pan) / 127.0 };
    let far = (256.0 * libm::pow(nearness.max(0.0), std::f64::consts::LN_10 / 2.0)) as u16;
    if pan < 0 { Gain { right: far, ..Gain::FULL } } else { Gain { left: far, ..Gain::FULL } }
}

impl Mixer {
    pub fn setting(&self, name: &Name) -> Setting {
        self.settings.get(name).cloned().unwrap_or_default()
    }

    pub fn on(&self, channel: Channel) -> impl Iterator<Item = &Playing> {
        self.playing.iter().filter(move |playing| playing.channel == channel)
    }

    pub fn is_silent(&self, channel: Channel) -> bool {
        self.on(channel).next().is_none()
    }

    pub fn halt(&mut self, channel: Channel) {
        self.playing.retain(|playing| playing.channel != channel);
    }

    /// On most channels the new sound takes over.
    pub fn start(&mut self, channel: Channel, name: Name, file: FileId, pieces: Vec<Slot>, gain: Gain) {
        if !matches!(channel, Channel::Overlap | Channel::FilmOverlap | Channel::Cricket | Channel::Ambience)
        {
            self.halt(channel);
        }
        let voice = Voice::default();
        self.playing.push(Playing {
            channel,
            name,
            file,
            gain,
            loops: false,
            rank: 0,
            pieces,
            piece: 0,
            voice,
        });
    }

    /// One that overlaps takes its own place, or a free one, or that of a lower rank (0x471720).
    pub fn start_in_film(&mut self, file: &FileId, sound: &NamedSound, rank: usize) -> Option<Channel> {
        let channel = if sound.overlaps { Channel::FilmOverlap } else { Channel::FilmEffect };
        self.playing.retain(|playing| playing.channel != channel || playing.rank != rank);
        if self.on(channel).count() >= FILM_OVERLAPS {
            let lowest =
                self.on(channel).map(|playing| playing.rank).min().filter(|&lowest| lowest < rank)?;
            self.playing.retain(|playing| playing.channel != channel || playing.rank != lowest);
        }
        self.start(channel, sound.name.clone(), file.clone(), vec![sound.slot], film_gain(sound.pan));
        let playing = self.playing.last_mut()?;
        (playing.loops, playing.rank) = (sound.loops, rank);
        Some(channel)
    }

    /// Whether every effect that will end has ended.
    pub fn effects_are_done(&self) -> bool {
        self.is_silent(Channel::Effect)
            && self.on(Channel::Overlap).all(|playing| self.setting(&playing.name).loops)
    }
}

impl Play<'_> {
    /// The bank that was opened last is searched first.
    pub(super) fn find_sound(&mut self, name: &str) -> Result<(FileId, Slot)> {
        let found = self.world.sound.banks.iter().rev().find_map(|file| {
            let bank = self.assets.bank(file).ok()?;
            let sound = bank.sounds.iter().find(|sound| FileId::named(&sound.name).name.is(name))?;
            Some((file.clone(), sound.slot))
        });
        found.ok_or_else(|| absent("sound", name))
    }

    /// By its file's name, or the one that it gives itself.
    pub(super) fn find_bank(&mut self, name: &str) -> Result<FileId> {
        let mut banks = self.world.sound.banks.iter();
        let found = banks.rfind(|file| {
            file.answers_to(name)
                || self.assets.bank(file).is_ok_and(|bank| FileId::named(&bank.name).answers_to(name))
        });
        found.cloned().ok_or_else(|| absent("open track", name))
    }

    pub(super) fn start_sound(&mut self, name: &Name, channel: Channel, gain: Gain) -> Result<()> {
        let (file, slot) = self.find_sound(name)?;
        let count = self.world.sound.on(channel).count();
        if self.reported(limits::count("sounds at once", count + 1, limits::SOUNDS_AT_ONCE)).is_none() {
            return Ok(());
        }
        self.world.sound.start(channel, name.clone(), file, vec![slot], gain);
        Ok(())
    }

    /// A sound that loops is known by its name, and is not started twice.
    pub(super) fn start_effect(&mut self, name: &Name, overlaps: bool) -> Result<()> {
        let mixer = &self.world.sound;
        let loops = mixer.setting(name).loops;
        if loops && mixer.on(Channel::Overlap).any(|playing| playing.name == *name) {
            return Ok(());
        }
        self.start_sound(name, if overlaps || loops { Channel::Overlap } else { Channel::Effect }, Gain::FULL)
    }

    pub(super) fn start_theme(&mut self, name: &Name) -> Result<()> {
        let file = self.find_bank(name)?;
        let bank = self.assets.bank(&file)?;
        let pieces = bank
            .theme
            .playlist(self.world.sound.setting(&file.name).order.as_ref().unwrap_or(&bank.theme.order));
        self.world.sound.start(Channel::Theme, name.clone(), file, pieces, Gain::FULL);
        Ok(())
    }

    pub(super) fn mix(&mut self) {
        let (mut mix, mut all) = (Mix::default(), std::mem::take(&mut self.world.sound.playing));
        all.retain_mut(|playing| self.mix_one(playing, &mut mix).is_some());
        self.world.sound.playing = all;
        mix.write_to(&mut self.output.sound);
    }

    /// `None` once it has ended.
    fn mix_one(&mut self, playing: &mut Playing, mix: &mut Mix) -> Option<()> {
        let mixer = &self.world.sound;
        let setting =
            mixer.setting(if playing.channel == Channel::Theme { &playing.file.name } else { &playing.name });
        let own = Gain::of(setting.volume * (LOUDEST_WAVE - mixer.quietened), 255 * LOUDEST_WAVE)
            .panned(setting.pan - 128, 128);
        let side = |placed: u16, own: u16| (u32::from(placed) * u32::from(own) / 256) as u16;
        let gain =
            Gain { left: side(playing.gain.left, own.left), right: side(playing.gain.right, own.right) };
        let loops = matches!(playing.channel, Channel::Theme | Channel::FilmTheme | Channel::Ambience)
            || playing.loops
            || (setting.loops && matches!(playing.channel, Channel::Effect | Channel::Overlap));
        let mut first = 0;
        for _ in 0..=playing.pieces.len() {
            let clip = self.assets.sound(&playing.file, *playing.pieces.get(playing.piece)?);
            let Some(next) = playing.voice.play_from(first, &*self.reported(clip)?, gain, mix) else {
                return Some(());
            };
            let following = playing.piece + 1;
            (first, playing.voice) = (next, Voice::default());
            playing.piece = if loops { following % playing.pieces.len() } else { following };
        }
        None
    }
}
