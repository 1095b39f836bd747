//! Plays the audio tracks of a disc image. Places are sectors, 75 to the second.

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::{Error, SAMPLE_RATE, SAMPLES_PER_TICK};
use greenroom_files::{CdTrack, Disc};
use serde::{Deserialize, Serialize};

use crate::world::Playback;

const FRAMES_A_SECTOR: u64 = 588;
pub const SECTORS_A_SECOND: u32 = 75;
/// A disc's own clock has run for two seconds at its first sector.
pub const LEAD_IN: u32 = 2 * SECTORS_A_SECOND;
pub const FULL_VOLUME: u8 = 255;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    #[default]
    Stopped,
    Playing,
    Paused,
    /// It has played to where it was to stop.
    Finished,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CdPlayer {
    pub motion: Motion,
    /// In frames of sound.
    position: u64,
    pub end: Option<u32>,
    /// By how much the left and the right are turned down.
    pub damping: [u8; 2],
    /// What `mci` was told to call it, and how it is to count time.
    pub(super) alias: String,
    pub(super) time_format: String,
}

impl CdPlayer {
    pub fn sector(&self) -> u32 {
        (self.position / FRAMES_A_SECTOR) as u32
    }

    pub fn seek(&mut self, sector: u32) {
        self.position = u64::from(sector) * FRAMES_A_SECTOR;
    }

    pub fn pause(&mut self, is_paused: bool) {
        if matches!(self.motion, Motion::Playing | Motion::Paused) {
            self.motion = if is_paused { Motion::Paused } else { Motion::Playing };
        }
    }
}

/// Of minutes, seconds and sectors.
pub fn sectors([minutes, seconds, sectors]: [i32; 3]) -> u32 {
    let [minutes, seconds, sectors] = [minutes, seconds, sectors].map(|part| part.clamp(0, 9999) as u32);
    (minutes * 60 + seconds) * SECTORS_A_SECOND + sectors
}

/// `MM:SS:FF`
pub fn time_text(sectors: u32) -> String {
    let seconds = sectors / SECTORS_A_SECOND;
    format!("{:02}:{:02}:{:02}", seconds / 60, seconds % 60, sectors % SECTORS_A_SECOND)
}

impl Playback {
    /// One with music: that of the movie that is playing, or else the first.
    fn music_disc(&self) -> Option<&Disc> {
        let with_music = self.cds().iter().filter_map(|cd| Some((cd, cd.image.as_ref()?)));
        let with_music = with_music.filter(|(_, disc)| disc.contents().iter().any(|track| track.is_audio));
        let movie = self.world.movie.stage().cast.path();
        with_music.min_by_key(|(cd, _)| !movie.starts_with(&cd.folder)).map(|(_, disc)| disc)
    }

    /// Track 1 first. With no music, there is only the track of data.
    pub fn cd_tracks(&self) -> Vec<CdTrack> {
        let data = CdTrack { first_sector: 0, sector_count: 0, is_audio: false };
        self.music_disc().map_or(vec![data], Disc::contents)
    }

    /// Its first sector, and that after its last.
    pub fn cd_track(&self, number: i32) -> Option<std::ops::Range<u32>> {
        let track = *self.cd_tracks().get((number as usize).wrapping_sub(1))?;
        Some(track.first_sector..track.first_sector.saturating_add(track.sector_count))
    }

    pub fn cd_track_at(&self, sector: u32) -> i32 {
        self.cd_tracks().iter().filter(|track| track.first_sector <= sector).count().max(1) as i32
    }

    pub fn cd_length(&self) -> u32 {
        self.music_disc().map_or(0, Disc::sector_count)
    }

    /// From where it is, if `from` is `None`.
    pub fn play_cd(&mut self, from: Option<u32>) {
        if self.music_disc().is_none() {
            let cause =
                "the game plays the music tracks of its CD; open its BIN/CUE or CHD image to hear them";
            self.output.report(Error::missing(cause));
        }
        let cd = &mut self.world.computer.cd;
        cd.motion = Motion::Playing;
        from.inspect(|&from| cd.seek(from));
    }

    /// One tick.
    pub fn mix_cd(&mut self, mix: &mut Option<Mix>) {
        let cd = &self.world.computer.cd;
        if cd.motion != Motion::Playing {
            return;
        }
        let end = u64::from(cd.end.unwrap_or(u32::MAX).min(self.cd_length())) * FRAMES_A_SECTOR;
        let count = end.saturating_sub(cd.position).min(SAMPLES_PER_TICK as u64);
        let sectors = cd.sector()..cd.position.saturating_add(count).div_ceil(FRAMES_A_SECTOR) as u32;
        let read: Result<Vec<_>, _> = sectors.filter_map(|it| Some(self.music_disc()?.sound(it))).collect();
        let turned_down = |frame: [i16; 2]| {
            [0, 1].map(|side| {
                (i32::from(frame[side]) * i32::from(!cd.damping[side]) / i32::from(FULL_VOLUME)) as i16
            })
        };
        let frames =
            read.map_err(|error| self.output.report(error)).unwrap_or_default().into_iter().flatten();
        let frames = frames.skip((cd.position % FRAMES_A_SECTOR) as usize).take(count as usize);
        let clip = Clip::stereo(SAMPLE_RATE, frames.flat_map(turned_down).collect());
        Voice::default().play(&clip, Gain::of(1, 1), mix.get_or_insert_default());
        let cd = &mut self.world.computer.cd;
        cd.position += count;
        if cd.position >= end {
            cd.motion = Motion::Finished;
        }
    }
}
