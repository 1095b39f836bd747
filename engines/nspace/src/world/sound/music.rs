//! The console library's sequencer, which runs sixty times a second, and the game's fade from song to song.

use greenroom_audio::{Gain, Mix, Voice};
use greenroom_core::{Result, limits};
use serde::{Deserialize, Serialize};

use super::Instruments;
use super::envelope::{self, Envelope};
use crate::format::playstation::sep::{Event, Song};

/// The voices that the game leaves to the sequencer.
const VOICES: usize = 14;
/// The setting that the game boots with, out of 127.
const VOLUME: i64 = 90;
const FADE_TICKS: u8 = 30;
const MICROSECONDS: u64 = 1_000_000;
const TICKS_A_SECOND: u64 = 60;

const DATA_ENTRY: u8 = 6;
const CHANNEL_VOLUME: u8 = 7;
const PAN: u8 = 10;
const EXPRESSION: u8 = 11;
const MARK: u8 = 99;
const LOOP_START: u8 = 20;
const LOOP_END: u8 = 30;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Channel {
    program: u8,
    volume: u8,
    expression: u8,
    pan: u8,
    bend: i8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sounding {
    channel: u8,
    /// Its program, tone and note.
    key: [u8; 3],
    velocity: u8,
    envelope: Envelope,
    voice: Voice,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Loop {
    /// The event after its mark.
    start: usize,
    /// `None` until the song says; 0 and 127 are for ever.
    turns: Option<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Performance {
    song: u8,
    next: usize,
    /// Since the last event, in microseconds times the song's resolution times 60, so that no tempo drifts.
    time: u64,
    /// `None` until the song changes it.
    tempo: Option<u32>,
    repeat: Option<Loop>,
    channels: [Channel; 16],
    sounding: Vec<Sounding>,
    /// Out of [`FADE_TICKS`].
    loudness: u8,
}

impl Performance {
    fn new(song: u8, loudness: u8) -> Self {
        let channels = std::array::from_fn(|program| Channel {
            program: program as u8,
            volume: 127,
            expression: 127,
            pan: 64,
            bend: 0,
        });
        Self { song, next: 0, time: 0, tempo: None, repeat: None, channels, sounding: Vec::new(), loudness }
    }

    fn advance(&mut self, song: &Song, instruments: &Instruments) -> Result<()> {
        for taken in 1.. {
            if self.next >= song.events.len() {
                (self.next, self.tempo) = (0, None);
            }
            let (steps, event) = song.events[self.next];
            let due =
                u64::from(steps) * u64::from(self.tempo.unwrap_or(song.tempo) & 0xff_ffff) * TICKS_A_SECOND;
            let Some(left) = self.time.checked_sub(due) else { break };
            limits::count("events of a song in one tick", taken, limits::WAITING_EVENTS)?;
            (self.time, self.next) = (left, self.next + 1);
            self.take(event, instruments);
        }
        self.time = self.time.saturating_add(MICROSECONDS * u64::from(song.resolution));
        Ok(())
    }

    fn take(&mut self, event: Event, instruments: &Instruments) {
        match event {
            Event::Note { channel, note, velocity: 0 } => {
                let held = self.sounding.iter_mut().filter(|it| (it.channel, it.key[2]) == (channel, note));
                held.for_each(|it| it.envelope.release());
            }
            Event::Note { channel, note, velocity } => {
                let program = self.channels[usize::from(channel)].program;
                let tones = (0..).zip(instruments.bank.programs.get(&program).into_iter().flatten());
                for (tone, _) in tones.filter(|(_, tone)| (tone.notes[0]..=tone.notes[1]).contains(&note)) {
                    if self.sounding.len() >= VOICES {
                        self.sounding.remove(
                            self.sounding.iter().position(|it| it.envelope.is_released()).unwrap_or(0),
                        );
                    }
                    let (envelope, voice) = Default::default();
                    self.sounding.push(Sounding {
                        channel,
                        key: [program, tone, note],
                        velocity,
                        envelope,
                        voice,
                    });
                }
            }
            Event::Control { channel, control, value } => self.control(usize::from(channel), control, value),
            Event::Program { channel, program } => self.channels[usize::from(channel)].program = program,
            Event::Bend { channel, bend } => self.channels[usize::from(channel)].bend = bend,
            Event::Tempo(tempo) => self.tempo = Some(tempo),
            Event::Rest => {}
        }
    }

    fn control(&mut self, channel: usize, control: u8, value: u8) {
        match (control, value, &mut self.repeat) {
            (CHANNEL_VOLUME, ..) => self.channels[channel].volume = value,
            (PAN, ..) => self.channels[channel].pan = value,
            (EXPRESSION, ..) => self.channels[channel].expression = value,
            (MARK, LOOP_START, repeat) => *repeat = Some(Loop { start: self.next, turns: None }),
            (DATA_ENTRY, _, Some(Loop { turns: turns @ None, .. })) => *turns = Some(value),
            (MARK, LOOP_END, repeat @ Some(Loop { turns: Some(1), .. })) => *repeat = None,
            (MARK, LOOP_END, Some(Loop { start, turns })) => {
                self.next = *start;
                *turns = turns.map(|turns| if (1..127).contains(&turns) { turns - 1 } else { turns });
            }
            _ => {}
        }
    }

    fn play(&mut self, instruments: &mut Instruments, mix: &mut Mix) {
        self.sounding.retain_mut(|Sounding { channel, key, velocity, envelope, voice }| {
            let (channel, Some(tone)) = (self.channels[usize::from(*channel) % 16], instruments.tone(*key))
            else {
                return false;
            };
            let level =
                i64::from(envelope.advance(tone.envelope)) * i64::from(self.loudness) / i64::from(FADE_TICKS);
            let shares = [*velocity, tone.volume, tone.level, channel.volume, channel.expression];
            let level = shares
                .into_iter()
                .map(i64::from)
                .chain([VOLUME])
                .fold(level, |level, share| level * share / 127);
            let gain = Gain::of(level as i32, envelope::FULL)
                .panned(i32::from(tone.pan) + i32::from(channel.pan) - 64, 64);
            instruments.play(tone.sample, tone.bent_rate(key[2], channel.bend), gain, voice, mix)
                && !envelope.has_died()
        });
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Music {
    playing: Option<Performance>,
    fading: Option<Performance>,
}

impl Music {
    pub fn song(&self) -> Option<u8> {
        self.playing.as_ref().map(|it| it.song)
    }

    /// The first song begins at once, and a later one fades in over the last (0x8006efcc).
    pub fn change_to(&mut self, song: u8) {
        if self.song() == Some(song) {
            return;
        }
        let returning = self.fading.take().filter(|it| it.song == song);
        let loudness = if self.playing.is_none() { FADE_TICKS } else { 0 };
        self.fading = self.playing.replace(returning.unwrap_or_else(|| Performance::new(song, loudness)));
    }

    /// A song that cannot be played is stopped.
    pub(super) fn play(
        &mut self,
        songs: &[Song],
        instruments: &mut Instruments,
        mix: &mut Mix,
    ) -> Result<()> {
        self.fading.take_if(|it| it.loudness == 0);
        for (slot, change) in [(&mut self.playing, 1), (&mut self.fading, -1)] {
            let Some((performance, song)) =
                slot.as_mut().and_then(|it| songs.get(usize::from(it.song)).map(|song| (it, song)))
            else {
                continue;
            };
            performance.loudness = performance.loudness.saturating_add_signed(change).min(FADE_TICKS);
            if let Err(error) = performance.advance(song, instruments) {
                *slot = None;
                return Err(error);
            }
            performance.play(instruments, mix);
        }
        Ok(())
    }
}
