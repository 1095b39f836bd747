//! Tracks, sounds and themes.

use greenroom_audio::Gain;
use greenroom_core::TICKS_PER_SECOND;

use super::time::polled;
use super::{Arguments, Command, give, or_none};
use crate::assets::FileId;
use crate::format::Kind;
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::Play;
use crate::world::sound::{Channel, LOUDEST_WAVE, Setting};

/// Of a sound, or of the theme of a track.
fn setting<'a>(play: &'a mut Play, given: &Arguments) -> greenroom_core::Result<&'a mut Setting> {
    let name = given.name(0)?;
    let key = match given.word {
        ThemeVol | ThemePan | ThemeOrder => play.find_bank(&name)?.name,
        _ => play.find_sound(&name).map(|_| name)?,
    };
    Ok(play.world.sound.settings.entry(key).or_default())
}

fn level(value: &Value) -> i32 {
    value.number().clamp(0, 255)
}

fn channel(word: Word) -> Channel {
    match word {
        HaltVoice | CurrentVoice => Channel::Voice,
        HaltTheme | CurrentTheme => Channel::Theme,
        _ => Channel::Effect,
    }
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        OpenTrackFile => |play, given| {
            let file = play.find_typed(&given.name(0)?, Kind::Bank)?;
            play.assets.bank(&file)?;
            play.world.sound.banks.retain(|open| *open != file);
            play.world.sound.banks.push(file);
            give(())
        },
        CloseTrackFile => |play, given| {
            let file = play.find_bank(&given.name(0)?)?;
            play.world.sound.banks.retain(|open| *open != file);
            play.world.sound.playing.retain(|playing| playing.file != file);
            let bank = play.assets.bank(&file)?;
            let names: Vec<_> = bank.sounds.iter().map(|sound| FileId::named(&sound.name).name).collect();
            play.world.crickets.retain(|cricket| !names.contains(&cricket.sound));
            give(())
        },
        CountTracks | IndexToTrack => {
            |play, given| given.list(play.world.sound.banks.iter().map(|file| file.name.clone()))
        }
        CountSounds | IndexToSound => |play, given| {
            let file = play.find_bank(&given.name(0)?)?;
            given.list(play.assets.bank(&file)?.sounds.iter().map(|sound| sound.name.clone()))
        },
        SoundExists => |play, given| give(play.find_sound(&given.name(0)?).is_ok()),
        ThemeExists => |play, given| give(play.find_bank(&given.name(0)?).is_ok()),
        SoundRate | SoundTicks => |play, given| {
            let (file, slot) = play.find_sound(&given.name(0)?)?;
            let clip = play.assets.sound(&file, slot)?;
            let ticks = clip.frames() as u64 * u64::from(TICKS_PER_SECOND) / u64::from(clip.rate);
            give(if given.word == SoundRate { clip.rate as i32 } else { ticks as i32 })
        },
        SingleSound | BothSound => |play, given| give(play.start_effect(&given.name(0)?, false)?),
        DualSound | MultipleSound => |play, given| give(play.start_effect(&given.name(0)?, true)?),
        VoiceSound => |play, given| give(play.start_sound(&given.name(0)?, Channel::Voice, Gain::FULL)?),
        PlayTheme => |play, given| give(play.start_theme(&given.name(0)?)?),
        HaltSound | HaltVoice | HaltTheme => |play, given| {
            play.world.sound.halt(channel(given.word));
            if given.word == HaltSound {
                play.world.sound.halt(Channel::Overlap);
            }
            give(())
        },
        SoundDone => |play, _| polled(play, play.world.sound.effects_are_done()),
        VoiceDone => |play, _| polled(play, play.world.sound.is_silent(Channel::Voice)),
        CurrentTheme => {
            |play, _| or_none(play.world.sound.on(Channel::Theme).next().map(|playing| &playing.name))
        }
        CurrentSound | CurrentVoice => |play, given| {
            let mixer = &play.world.sound;
            let others = [Channel::Overlap, Channel::Ambience, Channel::Cricket]
                .into_iter()
                .filter(|_| given.word == CurrentSound);
            let sounding =
                [channel(given.word)].into_iter().chain(others).flat_map(|channel| mixer.on(channel));
            let name = sounding
                .map(|playing| playing.name.clone())
                .nth(given.get(0).map_or(1, Value::number).max(1) as usize - 1);
            polled(play, name.unwrap_or_default())
        },
        SoundVol | ThemeVol => |play, given| given.property(1, &mut setting(play, given)?.volume, level),
        SoundPan | ThemePan => |play, given| given.property(1, &mut setting(play, given)?.pan, level),
        SoundLoop => |play, given| given.property(1, &mut setting(play, given)?.loops, Value::truth),
        ThemeOrder => |play, given| {
            setting(play, given)?.order =
                Some(given.name(1)?.split(',').map(|piece| Value::from(piece).number()).collect());
            let (name, file) = (given.name(0)?, play.find_bank(&given.name(0)?)?);
            let playing = play.world.sound.on(Channel::Theme).any(|playing| playing.file == file);
            if playing {
                play.start_theme(&name)?;
            }
            give(())
        },
        WaveVolume => |play, given| {
            let mut volume = LOUDEST_WAVE - play.world.sound.quietened;
            let answer = given.property(0, &mut volume, |value| value.number().clamp(0, LOUDEST_WAVE));
            play.world.sound.quietened = LOUDEST_WAVE - volume;
            answer
        },
        _ => return None,
    })
}
