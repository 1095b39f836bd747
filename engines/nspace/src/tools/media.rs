//! The console's standard pictures and sounds, as PNG and WAV.

use greenroom_audio::{Clip, wav};
use greenroom_core::tools::Job;
use greenroom_core::{Error, Picture, Result};
use greenroom_files::{File, Tree};
use greenroom_gfx::png;

use crate::format::playstation::stream::{self, Demultiplexer};
use crate::format::playstation::tim::{self, Tim};
use crate::format::playstation::vab::Bank;
use crate::format::playstation::{adpcm, mdec};

/// Sound comes at least once in so many sectors of a stream.
const INTERLEAVE: usize = 32;
const SECTORS_AT_ONCE: u64 = 256;
/// A bank gives its samples no rate. They are written as their tone plays middle C.
const MIDDLE_C: u8 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Tim,
    Still,
    Stream,
    Vag,
    Vab,
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// On a disc, a stream is known by its sectors, whatever its name.
fn is_stream(file: &File) -> bool {
    let is_raw = file.on_disc.as_ref().is_some_and(|place| place.disc.is_raw());
    let head = is_raw
        .then(|| file.raw_sectors().and_then(|sectors| sectors.head(INTERLEAVE as u64 * 2352)).ok())
        .flatten();
    head.is_some_and(|head| head.as_chunks().0.iter().any(stream::is_streamed))
}

impl Medium {
    /// Spares a search of a folder from opening every file.
    pub fn may_be(file: &File) -> bool {
        is_stream(file)
            || ["tim", "bs", "str", "xa", "isf", "vag", "vab", "vh"].contains(&extension(&file.path).as_str())
    }

    pub fn of(file: &File) -> Option<Self> {
        let head = file.data.head(32).ok()?;
        let is_stream_on_disc = is_stream(file)
            || file.on_disc.is_some() && ["str", "xa", "isf"].contains(&extension(&file.path).as_str());
        match head.get(..4)? {
            b"VAGp" => Some(Self::Vag),
            [0, 0, 0, 0] if extension(&file.path) == "vag" => Some(Self::Vag),
            b"pBAV" => Some(Self::Vab),
            _ if is_stream_on_disc || stream::sector_size(&head, file.data.size()).is_some() => {
                Some(Self::Stream)
            }
            _ if tim::recognise(&head) && extension(&file.path) == "tim" => Some(Self::Tim),
            _ => mdec::Header::read(&head).ok().map(|_| Self::Still),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Tim => "TIM picture",
            Self::Still => "BS picture",
            Self::Stream => "STR movie or XA sound",
            Self::Vag => "VAG sound",
            Self::Vab => "VAB sound bank",
        }
    }

    /// In a check, only decodes.
    pub fn convert(self, file: &File, tree: &Tree, job: &mut Job) -> Result<()> {
        let write = |job: &mut Job, ending: &str, encode: &dyn Fn() -> Result<Vec<u8>>| {
            if job.is_extracting() {
                job.write(&format!("{}{ending}", file.path), &encode()?)
            } else {
                Ok(())
            }
        };
        let picture =
            |job: &mut Job, ending: &str, picture: Picture| write(job, ending, &|| png::encode(&picture));
        let sound = |job: &mut Job, ending: &str, clip: Clip| write(job, ending, &|| Ok(wav::encode(&clip)));
        match self {
            Self::Tim => match tim::read(&file.read()?)? {
                Tim::Indexed(indices, palette, clear) => {
                    write(job, ".png", &|| png::encode_indexed(&indices, &palette, clear))
                }
                Tim::Direct(direct) => picture(job, ".png", direct),
            },
            Self::Still => {
                let bytes = file.read()?;
                let (width, height) = mdec::still_size(&bytes)?;
                picture(job, ".png", mdec::decode(&bytes, width, height)?)
            }
            Self::Vag => sound(job, ".wav", adpcm::read_vag(&file.read()?)?),
            Self::Vab => {
                let stem =
                    file.path.rsplit_once('.').filter(|_| extension(&file.path) == "vh").map(|parts| parts.0);
                let body = stem.map(|stem| tree.get(&format!("{stem}.VB")).map(File::read));
                if matches!(body, Some(None)) {
                    job.findings
                        .warnings
                        .push(format!("{}: a bank's header, with no .VB file of samples", file.path));
                    return Ok(());
                }
                let bank = Bank::read(&file.read()?, body.flatten().transpose()?.as_deref())?;
                (1..=bank.sample_count()).try_for_each(|sample| {
                    let tone = bank.programs.values().flatten().find(|tone| tone.sample == sample);
                    let rate = tone.map_or(22_050, |tone| tone.rate(MIDDLE_C).clamp(4000, 96_000));
                    sound(job, &format!("/{sample:03}.wav"), bank.clip(sample, rate).unwrap_or_default())
                })
            }
            Self::Stream => {
                let sectors = if file.on_disc.is_some() { file.raw_sectors()? } else { file.data.clone() };
                let size = stream::sector_size(&sectors.head(32)?, sectors.size())
                    .or(file.on_disc.as_ref().map(|_| 2352));
                let size = size.ok_or_else(|| Error::damaged("its sectors have no subheaders"))?;
                let (mut demultiplexer, mut count) = (Demultiplexer::default(), 0);
                let part = SECTORS_AT_ONCE * size as u64;
                for start in (0..sectors.size()).step_by(part as usize) {
                    let (bytes, mut frames) =
                        (sectors.read(start, part.min(sectors.size() - start))?, Vec::new());
                    // The frames before a damaged sector are still written.
                    let taken: Result<()> = bytes.chunks_exact(size).try_for_each(|sector| {
                        let frame = demultiplexer.take(&sector[size - 2336..])?;
                        frames.extend(frame.map(|frame| (frame, count + frames.len() + 1)));
                        Ok(())
                    });
                    job.each(&frames, |(frame, number), job| {
                        picture(
                            job,
                            &format!("/{number:04}.png"),
                            mdec::decode(&frame.bytes, frame.width, frame.height)?,
                        )
                    })?;
                    taken?;
                    count += frames.len();
                }
                demultiplexer.into_sounds().try_for_each(|((number, channel), clip)| {
                    sound(job, &format!("/file{number}-channel{channel}.wav"), clip)
                })
            }
        }
    }
}
