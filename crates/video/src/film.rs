//! A film's tracks, whichever container holds them.

use std::sync::Arc;

use greenroom_audio::Clip;
use greenroom_core::{Context, Error, Reader, Result, limits};
use greenroom_files::{File, Span};

use crate::description::Description;
use crate::sound::Coding;
use crate::{Time, avi, codecs, quicktime};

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
    /// QuickTime VR.
    Panorama,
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
    /// How many frames its header counts that cannot be found.
    pub lost_frames: usize,
    /// Each with the first frame that it holds for.
    pub(crate) descriptions: Vec<(usize, Arc<Description>)>,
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

/// How many palettes, or other descriptions, a track may have.
pub(crate) const MOST_DESCRIPTIONS: usize = 16_384;

pub(crate) fn too_many_samples() -> Error {
    Error::too_large(format!("a film of more than {} frames", limits::FILM_SAMPLES))
}

impl Film {
    /// Recognises the container by content. QuickTime also plays a plain sound file as a film.
    pub fn open(file: &File) -> Result<Self> {
        Self::read(file).in_file(&file.path)
    }

    /// Whether it begins as a QuickTime or AVI film does. It may still be damaged.
    pub fn recognises(file: &File) -> bool {
        let head = file.data.head(12).unwrap_or_default();
        matches!(head.get(4..8), Some(b"moov" | b"mdat" | b"ftyp" | b"wide" | b"pnot" | b"free" | b"skip"))
            || head.starts_with(b"RIFF") && head.ends_with(b"AVI ")
            || quicktime::movie_resource(file).is_some()
    }

    fn read(file: &File) -> Result<Self> {
        let head = file.data.head(12)?;
        let film = match (head.get(..4), head.get(8..)) {
            (Some(b"RIFF"), Some(b"AVI ")) => avi::read(&file.data)?,
            _ if greenroom_audio::file_kind(&head).is_some() && !Self::recognises(file) => {
                Self::of_sound_file(&file.data)?
            }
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

    /// The words of one sample of a text track, in the Mac's encoding.
    pub fn text(&self, track: &Track, sample: usize) -> Option<Vec<u8>> {
        let sample = track.samples.get(sample).filter(|_| track.kind == TrackKind::Text)?;
        let bytes = self.data.read(sample.offset, sample.size.min(4096).into()).ok()?;
        let mut text = Reader::big(&bytes);
        let length = usize::from(text.u16().ok()?);
        Some(text.rest()[..length.min(text.remaining())].into())
    }

    /// Sound editors keep their markers as a text track. Each is a time and a name.
    pub fn cue_points(&self) -> Vec<(Time, Vec<u8>)> {
        let Some(track) = self.tracks.iter().find(|track| track.kind == TrackKind::Text) else {
            return Vec::new();
        };
        let point = |sample: usize| {
            let name = self.text(track, sample).filter(|name| !name.is_empty())?;
            Some((track.start() + track.samples[sample].time, name))
        };
        (0..track.samples.len().min(MOST_DESCRIPTIONS)).filter_map(point).collect()
    }

    /// Of the index.
    pub fn byte_size(&self) -> usize {
        let of_track = |track: &Track| {
            size_of_val(&track.samples[..])
                + size_of_val(&track.edits[..])
                + track.descriptions.len() * size_of::<Description>()
        };
        self.tracks.iter().map(of_track).sum()
    }
}

impl Track {
    /// Whether its codec is one that is built.
    pub fn is_decodable(&self) -> bool {
        match self.kind {
            TrackKind::Video => self.description(0).is_ok_and(|first| codecs::is_built(first.coding)),
            _ => self.coding.is_some(),
        }
    }

    pub(crate) fn description(&self, frame: usize) -> Result<&Description> {
        let begun = &self.descriptions[..self.descriptions.partition_point(|(first, _)| *first <= frame)];
        begun.last().map(|(_, description)| &**description).ok_or_else(|| Error::damaged("frames of no kind"))
    }

    /// Bits a pixel.
    pub fn depth(&self) -> u16 {
        self.description(0).map_or(0, |first| first.coding.depth)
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
