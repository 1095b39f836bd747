//! Cue sheets.

use greenroom_core::{Context, Error, Result, typed_text};

use super::sector::{FRAMES_PER_SECOND, Layout};
use super::{Disc, Samples, Track};
use crate::{File, Span, Tree};

const LONGEST_SHEET: u64 = 64 << 10;

pub(super) struct Sheet(Vec<Part>);

/// A `FILE` line and what follows it.
struct Part {
    name: String,
    samples: Samples,
    tracks: Vec<Listed>,
}

struct Listed {
    layout: Layout,
    stride: u64,
    /// Sectors before the track that the file does not hold.
    pregap: u32,
    /// Of its first index and of index 1, in sectors of the file.
    begins: Option<u32>,
    plays: u32,
}

impl Sheet {
    /// `None`: the file is not the cue sheet of a data disc.
    pub(super) fn read(file: &Span) -> Result<Option<Self>> {
        if file.size() > LONGEST_SHEET {
            return Ok(None);
        }
        let bytes = file.read_all()?;
        // A file that is no text is no cue sheet, unless it reads like one.
        let is_sheet = || bytes.to_ascii_uppercase().windows(8).any(|it| it == b"TRACK 01");
        let text =
            typed_text(&bytes).or_else(|error| if is_sheet() { Err(error) } else { Ok(String::new()) })?;
        let lines = || {
            text.lines()
                .filter_map(|line| line.trim().split_once([' ', '\t']))
                .map(|(word, rest)| (word.to_ascii_uppercase(), rest.trim()))
        };
        let data_track = |rest: &str| rest.to_ascii_uppercase().contains("MODE");
        if !lines().any(|(word, _)| word == "FILE")
            || !lines().any(|(word, rest)| word == "TRACK" && data_track(rest))
        {
            return Ok(None);
        }
        let mut sheet = Self(Vec::new());
        for (word, rest) in lines() {
            sheet.take(&word, rest).within(|| format!("{word} {rest}"))?;
        }
        Ok(Some(sheet))
    }

    fn take(&mut self, word: &str, rest: &str) -> Result<()> {
        let last = rest.split_whitespace().next_back().unwrap_or_default();
        match word {
            "FILE" => {
                let name = rest.split('"').nth(1).unwrap_or(rest.strip_suffix(last).unwrap_or(rest).trim());
                let name = if name.is_empty() { last } else { name };
                let samples = match last.to_ascii_uppercase().as_str() {
                    "MOTOROLA" => Samples::BigEndian,
                    _ => Samples::LittleEndian,
                };
                self.0.push(Part { name: name.replace('\\', "/"), samples, tracks: Vec::new() });
            }
            "TRACK" => {
                let (layout, stride) = match last.to_ascii_uppercase().as_str() {
                    "MODE1/2048" | "MODE2/2048" => (Layout::Data, 2048),
                    "MODE1/2352" | "MODE2/2352" => (Layout::Raw, 2352),
                    "MODE2/2336" => (Layout::Mode2, 2336),
                    "AUDIO" => (Layout::Audio, 2352),
                    _ => return Err(Error::unsupported("this kind of track")),
                };
                let part = self.0.last_mut().ok_or_else(|| Error::damaged("a track before any FILE"))?;
                part.tracks.push(Listed { layout, stride, pregap: 0, begins: None, plays: 0 });
            }
            "INDEX" | "PREGAP" => {
                let time = frames(last).ok_or_else(|| Error::damaged("a time is written MM:SS:FF"))?;
                let Some(track) = self.0.last_mut().and_then(|part| part.tracks.last_mut()) else {
                    return Ok(());
                };
                if word == "PREGAP" {
                    track.pregap = time;
                    return Ok(());
                }
                track.begins.get_or_insert(time);
                if rest.split_whitespace().next().and_then(|index| index.parse().ok()) == Some(1) {
                    track.plays = time;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The disc, and the paths of the files that hold it. `cue` is the sheet's own file in `tree`.
    pub(super) fn disc(&self, cue: &File, tree: &Tree) -> Result<(Disc, Vec<String>)> {
        let (mut tracks, mut paths, mut next) = (Vec::<Track>::new(), Vec::new(), 0u32);
        for part in &self.0 {
            let beside = |name: &str| tree.get(&format!("{}/{name}", cue.folder()));
            // Sheets often keep the folder where they were made, or a name that was changed since.
            let renamed = || beside(&format!("{}.bin", cue.name().rsplit_once('.')?.0));
            let found = beside(&part.name)
                .or_else(|| beside(part.name.rsplit('/').next()?))
                .or_else(|| renamed().or_else(|| only_bin(cue, tree)).filter(|_| self.0.len() == 1));
            let Some(file) = found else {
                if part.tracks.iter().all(|track| track.layout == Layout::Audio) && !tracks.is_empty() {
                    break;
                }
                return Err(Error::missing(format!(
                    "the cue sheet names {}, which is not beside it",
                    part.name
                )));
            };
            paths.push(file.path.clone());
            let (data, samples) = super::audio::contents(&file.data, part.samples)?;
            let (mut offset, mut position) = (0, 0);
            for (index, listed) in part.tracks.iter().enumerate() {
                let (skipped, gap) = if tracks.is_empty() { (listed.plays, 0) } else { (0, listed.pregap) };
                offset = data.size().min(offset + u64::from(skipped) * listed.stride);
                position += skipped;
                let end = part.tracks.get(index + 1).and_then(|following| following.begins);
                let size =
                    end.map_or(u64::MAX, |end| u64::from(end.saturating_sub(position)) * listed.stride);
                let stored = data.slice(offset, size.min(data.size() - offset))?;
                (offset, position) = (offset + stored.size(), end.unwrap_or(position));
                let first_sector = next.saturating_add(gap);
                let pause = listed.plays.saturating_sub(listed.begins.unwrap_or(0).max(skipped));
                let track = Track {
                    pause,
                    samples,
                    ..Track::new(first_sector, listed.layout, listed.stride, stored)
                };
                next = first_sector.saturating_add(track.sector_count());
                tracks.push(track);
            }
        }
        Ok((Disc { tracks: tracks.into() }, paths))
    }
}

/// The image in a folder that has one sheet and one BIN.
fn only_bin<'a>(cue: &File, tree: &'a Tree) -> Option<&'a File> {
    let names = tree.list(cue.folder());
    let only = |ending| {
        let mut names = names.iter().filter(|name| name.to_ascii_lowercase().ends_with(ending));
        names.next().filter(|_| names.next().is_none())
    };
    only(".cue")?;
    tree.get(&format!("{}/{}", cue.folder(), only(".bin")?))
}

fn frames(time: &str) -> Option<u32> {
    let parts: Vec<u8> = time.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [minutes, seconds, frames] = <[u8; 3]>::try_from(parts).ok()?.map(u32::from);
    Some((minutes * 60 + seconds) * FRAMES_PER_SECOND + frames)
}
