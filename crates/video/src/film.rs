//! A film's tracks, whichever container holds them.

use greenroom_audio::Clip;
use greenroom_core::{Context, Error, Result, Rgb, limits};
use greenroom_files::{File, Span};

use crate::sound::Coding;
use crate::{Time, avi, quicktime};

/// A rate of 1, in QuickTime's fixed point.
pub(crate) const FULL_RATE: i64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    QuickTime,
    Avi,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrackKind {
    Video,
    Sound,
    Text,
    Music,
    #[default]
    Other,
}

/// Opening one reads only its index.
#[derive(Clone, Debug)]
pub struct Film {
    pub format: Format,
    /// Its own units in a second.
    pub time_scale: u32,
    pub duration: Time,
    pub tracks: Vec<Track>,
    pub(crate) data: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Track {
    pub kind: TrackKind,
    /// Four letters, or a number for AVI's sound.
    pub codec: String,
    pub enabled: bool,
    /// Of its pictures as they are stored.
    pub size: [u16; 2],
    /// As it is shown.
    pub shown_size: [u16; 2],
    pub(crate) depth: u16,
    /// Of pictures of 8 bits.
    pub(crate) palette: Option<Vec<Rgb>>,
    pub(crate) coding: Option<Coding>,
    /// Of sound, each is a run of samples.
    pub(crate) samples: Vec<Sample>,
    pub(crate) edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub offset: u64,
    pub size: u32,
    /// In the track's media.
    pub time: Time,
    pub is_key: bool,
}

/// A stretch of the film, and the media that fills it, if any does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub start: Time,
    pub length: Time,
    pub media_start: Option<Time>,
    pub rate: i64,
}

impl Edit {
    pub fn whole(start: Time, length: Time) -> Self {
        Self { start, length, media_start: Some(Time::ZERO), rate: FULL_RATE }
    }
}

pub(crate) fn codec_name(code: &[u8]) -> String {
    code.escape_ascii().to_string().trim_end().into()
}

pub(crate) fn too_many_samples() -> Error {
    Error::too_large(format!("a film of more than {} frames", limits::FILM_SAMPLES))
}

impl Film {
    /// Recognises the container by content. QuickTime also plays a plain sound file as a film.
    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    fn read(file: &File) -> Result<Self> {
        let head = file.data.head(12)?;
        let film = match (head.get(..4), head.get(8..)) {
            (Some(b"RIFF"), Some(b"AVI ")) => avi::read(&file.data)?,
            (Some(b"RIFF"), Some(b"WAVE")) | (Some(b"FORM"), _) => Self::of_sound_file(&file.data)?,
            _ => quicktime::read(file)?,
        };
        for [width, height] in film.tracks.iter().flat_map(|track| [track.size, track.shown_size]) {
            limits::picture_pixels(width.into(), height.into())?;
        }
        Ok(film)
    }

    fn of_sound_file(data: &Span) -> Result<Self> {
        let clip = greenroom_audio::decode_file(&data.read_all()?)?;
        let duration = Time::of(clip.frames() as i64, clip.rate);
        let track = Track {
            kind: TrackKind::Sound,
            enabled: true,
            coding: Some(Coding::File),
            samples: vec![Sample { offset: 0, size: data.size() as u32, time: Time::ZERO, is_key: true }],
            edits: vec![Edit::whole(Time::ZERO, duration)],
            ..Track::default()
        };
        Ok(Self {
            format: Format::QuickTime,
            time_scale: 600,
            duration,
            tracks: vec![track],
            data: data.clone(),
        })
    }

    /// That of its largest picture; nothing for a film of sound alone.
    pub fn size(&self) -> [u16; 2] {
        let pictures = self.tracks.iter().filter(|track| track.kind == TrackKind::Video);
        pictures.fold([0; 2], |size, track| [0, 1].map(|axis| size[axis].max(track.shown_size[axis])))
    }

    /// The whole of a sound track, laid out from the film's start.
    pub fn sound(&self, track: &Track) -> Result<Clip> {
        crate::sound::decode(&self.data, track)
    }

    /// Of the index.
    pub fn byte_size(&self) -> usize {
        self.tracks.iter().map(|track| size_of_val(&track.samples[..]) + size_of_val(&track.edits[..])).sum()
    }
}

impl Track {
    /// Whether its codec is one that is built.
    pub fn is_decodable(&self) -> bool {
        match self.kind {
            TrackKind::Video => {
                self.codec.eq_ignore_ascii_case("cvid") && (self.depth != 8 || self.palette.is_some())
            }
            _ => self.coding.is_some(),
        }
    }

    pub fn start(&self) -> Time {
        self.edits.iter().find(|edit| edit.media_start.is_some()).map_or(Time::ZERO, |edit| edit.start)
    }

    pub fn end(&self) -> Time {
        self.edits.last().map_or(Time::ZERO, |edit| edit.start + edit.length)
    }

    pub fn frame_count(&self) -> usize {
        self.samples.len()
    }

    /// The frame that shows at `time`. The last one stays after the track's end.
    pub fn frame_at(&self, time: Time) -> Option<usize> {
        let edit = self.edits[..self.edits.partition_point(|edit| edit.start <= time)].last()?;
        let along = (time - edit.start).min(edit.length - Time::of(1, 100_000)).max(Time::ZERO);
        let media = edit.media_start? + along.scaled(edit.rate, FULL_RATE);
        self.samples.partition_point(|sample| sample.time <= media).checked_sub(1)
    }

    /// When the nearest frame, or key frame, before or after `time` begins.
    pub fn neighbour(&self, time: Time, is_later: bool, keys_only: bool) -> Option<Time> {
        let within = |edit: &Edit| {
            let media_start = edit.media_start?;
            let place =
                |sample: &Sample| edit.start + (sample.time - media_start).scaled(FULL_RATE, edit.rate);
            let until = |time: Time| self.samples.partition_point(|sample| place(sample) < time);
            let (first, end) = (until(edit.start), until(edit.start + edit.length));
            let is_wanted = |sample: &&Sample| sample.is_key || !keys_only;
            let found = if is_later {
                let after = self.samples.partition_point(|sample| place(sample) <= time);
                self.samples.get(first.max(after)..end)?.iter().find(is_wanted)
            } else {
                self.samples.get(first..end.min(until(time)))?.iter().rfind(is_wanted)
            };
            found.map(place)
        };
        if is_later { self.edits.iter().find_map(within) } else { self.edits.iter().rev().find_map(within) }
    }
}
