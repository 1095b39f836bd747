//! What is sounding.

use std::collections::BTreeMap;

use greenroom_audio::{Gain, Mix, Voice};
use greenroom_core::Result;
use serde::{Deserialize, Serialize};

use super::Play;
use super::events::absent;
use crate::assets::FileId;
use crate::format::{Name, Slot};

pub const LOUDEST_WAVE: i32 = 9;
const MOST_OVERLAPS: usize = 4;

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
    Cricket,
    Ambience,
    Voice,
    Theme,
    FilmEffect,
    FilmTheme,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playing {
    pub channel: Channel,
    pub name: Name,
    pub file: FileId,
    pub gain: Gain,
    pieces: Vec<Slot>,
    piece: usize,
    voice: Voice,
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

    /// Effects and crickets overlap; on any other channel the new sound takes over.
    pub fn start(&mut self, channel: Channel, name: Name, file: FileId, pieces: Vec<Slot>, gain: Gain) {
        if !matches!(channel, Channel::Effect | Channel::Cricket | Channel::Ambience) {
            self.halt(channel);
        } else if self.on(channel).count() >= MOST_OVERLAPS {
            let oldest = self.playing.iter().position(|playing| playing.channel == channel);
            self.playing.remove(oldest.unwrap_or(0));
        }
        self.playing.push(Playing { channel, name, file, gain, pieces, piece: 0, voice: Voice::default() });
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
        self.world.sound.start(channel, name.clone(), file, vec![slot], gain);
        Ok(())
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
            || (setting.loops && playing.channel == Channel::Effect);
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
