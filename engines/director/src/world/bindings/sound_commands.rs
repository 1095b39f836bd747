//! Sound, by the old commands and by sound channel objects.

use greenroom_core::{Error, limits};

use crate::assets::AssetId;
use crate::format::{MemberRef, Version};
use crate::script::library::Arguments;
use crate::script::values::{Fallible, ListKind, Value, Values, fault};
use crate::world::Playback;
use crate::world::sound::{Entry, SoundChannel, Source};

fn ticks_of(milliseconds: &Value) -> Fallible<i32> {
    Ok(if milliseconds.is_void() { 60 } else { milliseconds.integer()?.saturating_mul(3) / 50 })
}

impl Playback<'_> {
    /// The handler goes on without the sound, which often lay in a cast that is lost.
    fn sound_slot(&mut self, values: &Values, member: &Value) -> Option<MemberRef> {
        let absent =
            |fault: crate::script::values::Fault| Error::missing(fault.0).in_file(&**self.world.cast.path());
        self.filled_slot(values, member).map_err(absent).map_err(|error| self.output.report(error)).ok()
    }

    /// From a member, or a property list that names one.
    fn entry_from(&mut self, values: &Values, sound: &Value) -> Option<Entry> {
        let slot = self.sound_slot(values, values.heap.entry(sound, "member").unwrap_or(sound))?;
        let mut entry = self.sound_entry(slot)?;
        let settings = [
            ("starttime", &mut entry.start_time),
            ("endtime", &mut entry.end_time),
            ("loopcount", &mut entry.loop_count),
            ("loopstarttime", &mut entry.loop_start_time),
            ("loopendtime", &mut entry.loop_end_time),
            ("rateshift", &mut entry.rate_shift),
        ];
        for (name, setting) in settings {
            *setting =
                values.heap.entry(sound, name).and_then(|value| value.integer().ok()).unwrap_or(*setting);
        }
        Some(entry)
    }

    fn play_file(&mut self, channel: SoundChannel, file: &str) {
        match self.paths().sound(file) {
            Some(path) => self
                .world
                .sounds
                .track(channel)
                .play(Entry::new(Source::Asset(AssetId::of_file(&path))), self.world.now),
            None => self.output.report(Error::missing(format!("the sound file {file:?} is missing"))),
        }
    }

    pub(super) fn sound_command(
        &mut self,
        values: &mut Values,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        match (name, arguments.0) {
            ("beep", _) => self.beep(arguments[0].integer()?),
            ("puppetsound", [.., member]) => {
                let channel = match arguments.0 {
                    [channel, _] => SoundChannel::new(channel.integer()?),
                    _ => Some(SoundChannel::FIRST),
                };
                let is_release = member.number().is_some_and(|number| number.rounded() == 0)
                    && !matches!(member, Value::Member(_));
                let slot = (!is_release).then(|| self.sound_slot(values, member)).flatten();
                channel.inspect(|&channel| self.world.sounds.track(channel).puppet(slot));
                if values.version >= Version::D5 && arguments.0.len() == 2 {
                    self.start_puppet_sounds();
                }
            }
            ("sound", [Value::Symbol(verb), number, ..]) => {
                let Some(channel) = SoundChannel::new(number.integer()?) else {
                    return Ok(Some(Value::Void));
                };
                match verb.folded() {
                    "stop" | "close" => self.world.sounds.track(channel).stop(),
                    "fadein" | "fadeout" => {
                        let by_tempo = 15 * 60 / i32::from(self.world.head.tempo.max(1));
                        let ticks = if arguments[2].is_void() { by_tempo } else { arguments[2].integer()? };
                        self.world.sounds.track(channel).fade(
                            verb.folded() == "fadein",
                            self.world.now,
                            ticks,
                        );
                    }
                    "playfile" => self.play_file(channel, &values.decode(&arguments[2])),
                    _ => return fault(format!("there is no command sound {verb}")),
                }
            }
            ("sound", [number]) => return Ok(Some(Value::SoundChannel(number.integer()?))),
            ("soundbusy", _) | ("isbusy", [Value::SoundChannel(_), ..]) => {
                self.polled = true;
                return Ok(Some(
                    SoundChannel::new(arguments[0].integer()?)
                        .is_some_and(|it| self.world.sounds.is_busy(it))
                        .into(),
                ));
            }
            ("ispastcuepoint", [channel, cue]) => {
                self.polled = true;
                let playing = SoundChannel::new(channel.integer()?)
                    .and_then(|channel| self.world.sounds.playing(channel));
                let passed = playing
                    .iter()
                    .flat_map(|it| it.entry.cue_points(self.assets).into_iter().take(it.cues_passed.into()));
                let is_it = |(number, point): &(i32, crate::format::CuePoint)| {
                    *cue == Value::Integer(*number) || values.text(cue).eq_ignore_ascii_case(&point.name)
                };
                return Ok(Some(Value::count((1..).zip(passed).filter(is_it).count())));
            }
            (_, [Value::SoundChannel(number), ..]) => {
                let Some(channel) = SoundChannel::new(*number) else {
                    return fault(format!("there is no sound channel {number}"));
                };
                return self.channel_method(values, channel, name, arguments);
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::Void))
    }

    fn channel_method(
        &mut self,
        values: &mut Values,
        channel: SoundChannel,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let (now, first) = (self.world.now, &arguments[1]);
        let sounds = match name {
            "setplaylist" => values.heap.list_of(first)?.items.clone(),
            "play" | "queue" if !first.is_void() => vec![first.clone()],
            _ => Vec::new(),
        };
        let mut entries: Vec<_> = sounds.iter().filter_map(|sound| self.entry_from(values, sound)).collect();
        let track = self.world.sounds.track(channel);
        match name {
            "play" if !first.is_void() => entries.pop().into_iter().for_each(|entry| track.play(entry, now)),
            "play" if track.playing.is_some() => track.is_paused = false,
            "play" | "playnext" => track.play_next(now),
            "queue" if track.queue.len() >= limits::QUEUED_SOUNDS => return fault("the sound queue is full"),
            "queue" => track.queue.extend(entries),
            "setplaylist" => track.queue = entries.into(),
            "stop" => track.stop(),
            "pause" => track.is_paused = track.playing.is_some(),
            "rewind" => track.playing.take().into_iter().for_each(|playing| track.play(playing.entry, now)),
            "breakloop" => track.playing.iter_mut().for_each(|playing| playing.turns_left = Some(0)),
            "fadein" | "fadeout" => track.fade(name == "fadein", now, ticks_of(first)?),
            "fadeto" => track.slide_volume(first.integer()?, now, ticks_of(&arguments[2])?),
            "playfile" => self.play_file(channel, &values.decode(first)),
            "getplaylist" => {
                let described = |entry: &Entry| {
                    let member = entry.member.map(Value::Member).unwrap_or_default();
                    values.heap.new_properties([
                        ("member", member),
                        ("startTime", entry.start_time.into()),
                        ("endTime", entry.end_time.into()),
                        ("loopCount", entry.loop_count.into()),
                    ])
                };
                let entries = track.queue.iter().map(described).collect::<Fallible<_>>()?;
                return values.heap.new_list(ListKind::Linear, entries).map(Some);
            }
            _ => return Ok(None),
        }
        Ok(Some(Value::Void))
    }

    pub(super) fn sound_property(&mut self, number: i32, name: &str) -> Option<Value> {
        let Some(channel) = SoundChannel::new(number) else { return Some(0.into()) };
        let track = self.world.sounds.track(channel).clone();
        let (playing, now) = (track.playing.as_ref(), self.world.now);
        let clip = playing.and_then(|playing| playing.entry.clip(self.assets));
        let length = clip
            .as_ref()
            .map_or(0, |clip| (clip.frames() as u64 * 1000 / u64::from(clip.rate.max(1))) as i32);
        let of_entry = |read: fn(&Entry) -> i32| playing.map_or(0, |playing| read(&playing.entry));
        let or_length = |time: i32| if time > 0 { time } else { length };
        self.polled |= matches!(
            name,
            "status" | "currenttime" | "elapsedtime" | "mostrecentcuepoint" | "loopsremaining"
        );
        Some(Value::Integer(match name {
            "member" => {
                return Some(playing.and_then(|it| it.entry.member).map(Value::Member).unwrap_or_default());
            }
            "volume" => track.volume(),
            "pan" => track.pan,
            "status" => match playing {
                Some(_) => 3 + i32::from(track.is_paused),
                None => 2 * i32::from(!track.queue.is_empty()),
            },
            "currenttime" => playing.map_or(0, |it| it.time),
            "elapsedtime" => {
                playing.map_or(0, |it| now.milliseconds().wrapping_sub(it.started.milliseconds()))
            }
            "starttime" => of_entry(|entry| entry.start_time),
            "endtime" => or_length(of_entry(|entry| entry.end_time)),
            "loopcount" => of_entry(|entry| entry.loop_count),
            "loopstarttime" => of_entry(|entry| entry.loop_start_time),
            "loopendtime" => or_length(of_entry(|entry| entry.loop_end_time)),
            "loopsremaining" => playing.and_then(|it| it.turns_left).unwrap_or(0),
            "mostrecentcuepoint" => playing.map_or(0, |it| it.cues_passed.into()),
            "channelcount" => clip.map_or(0, |clip| 1 + i32::from(clip.stereo)),
            "samplecount" => clip.map_or(0, |clip| clip.frames() as i32),
            "samplerate" => clip.map_or(0, |clip| clip.rate as i32),
            _ => return None,
        }))
    }

    /// Returns whether there is such a property.
    pub(super) fn set_sound_property(&mut self, number: i32, name: &str, value: &Value) -> Fallible<bool> {
        let Some(track) = SoundChannel::new(number).map(|channel| self.world.sounds.track(channel)) else {
            return Ok(false);
        };
        match name {
            "volume" => track.set_volume(value.integer()?),
            "pan" => track.pan = value.integer()?.clamp(-100, 100),
            "currenttime" => {
                if let Some(playing) = track.playing.take() {
                    track.play(Entry { start_time: value.integer()?, ..playing.entry }, playing.started);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
