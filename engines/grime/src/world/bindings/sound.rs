//! Sounds and music. Volumes run to 100.

use greenroom_audio::Voice;
use greenroom_gfx::Vec3;

use super::{Answer, Function, Request, give, handle, set};
use crate::world::SoundId;
use crate::world::sound::{FULL_VOLUME, Group, Sound};

pub const FUNCTIONS: &[Function] = &[
    ("LoadSound", |c| {
        let sound = effect(c)?.loaded();
        give(c.host.world.sounds.pool.add(sound).map(handle))
    }),
    ("FreeSound", |c| c.host.world.sounds.pool.items.remove(&c.id::<SoundId>(0)?).and(None)),
    ("PlaySound", |c| play_once(c, None, c.integer(1))),
    ("PlaySoundFrom", |c| play_once(c, Some(c.point(1)?), c.integer(5).or(c.integer(4)))),
    ("PlayLoadedSound", |c| play_loaded(c, None, c.flag(1), c.integer(2))),
    // The fifth argument is a volume, or else says whether to loop.
    ("PlayLoadedSoundFrom", |c| {
        let volume = c.integer(4).filter(|&volume| volume > 1);
        play_loaded(
            c,
            Some(c.point(1)?),
            volume.is_none() && c.flag(4) && c.integer(4) != Some(0),
            volume.or(c.integer(5)),
        )
    }),
    ("StopSound", |c| set(None, &mut loaded(c)?.voice)),
    ("StopAllSounds", stop_all),
    ("ImStopAllSounds", stop_all),
    ("IsSoundPlaying", |c| give(loaded(c).is_some_and(|sound| sound.voice.is_some()))),
    ("GetSoundVolume", |c| give(loaded(c)?.volume)),
    ("SetSoundVolume", |c| set(c.integer(1)?.clamp(0, FULL_VOLUME), &mut loaded(c)?.volume)),
    ("UpdateSoundPosition", |c| set(Some(c.point(1)?), &mut loaded(c)?.position)),
    ("SetGroupVolume", |c| {
        set_volume(c, Group::numbered(c.integer(0)?)?, c.integer(1).unwrap_or(FULL_VOLUME))
    }),
    ("EnableAudioGroup", |c| {
        let group = Group::numbered(c.integer(0)?)?;
        set(!c.flag(1), &mut c.host.world.sounds.muted[group as usize])
    }),
    ("ImSetSfxVol", |c| set_volume(c, Group::Effects, c.integer(0)?)),
    ("ImSetVoiceVol", |c| set_volume(c, Group::Voices, c.integer(0)?)),
    ("ImSetMusicVol", |c| set_volume(c, Group::Music, c.integer(0)?)),
    ("ImGetSfxVol", |c| give(c.host.world.sounds.volumes[Group::Effects as usize])),
    ("ImGetVoiceVol", |c| give(c.host.world.sounds.volumes[Group::Voices as usize])),
    ("ImGetMusicVol", |c| give(c.host.world.sounds.volumes[Group::Music as usize])),
    ("ImPause", |c| pause(c, true)),
    ("ImResume", |c| pause(c, false)),
    ("RenderModeUser", |c| {
        let freezes = c.flag(0);
        Some(std::mem::replace(&mut c.host.world.is_frozen, freezes)).filter(|&was| was != freezes)?;
        pause(c, freezes)
    }),
    ("ImSelectSet", |c| {
        set(if c.integer(0)? == 0 { "spago" } else { "mego" }.into(), &mut c.host.world.sounds.music_folder)
    }),
    ("ImSetState", set_state),
    ("ImPushState", |c| {
        c.host.world.sounds.push_state(c.host.assets)?;
        set_state(c)
    }),
    ("ImPopState", |c| {
        c.host.world.sounds.pop_state();
        None
    }),
    ("ImFlushStack", |c| set(Vec::new(), &mut c.host.world.sounds.pushed)),
    ("ImStateHasLooped", |c| give(music(c).is_some_and(|music| music.has_looped))),
    ("ImStateHasEnded", |c| give(music(c).is_none_or(|music| music.voice.is_none()))),
    ("ImGetMillisecondPosition", |c| {
        give(music(c).and_then(|music| music.milliseconds(c.host.assets)).unwrap_or(0) as f32)
    }),
];

/// The full game's scripts leave out `.aif`.
fn effect(c: &Request) -> Option<Sound> {
    let name = c.string(0)?;
    Some(Sound::playing(
        if c.host.assets.has(&name) || name.contains('.') { name } else { name + ".aif" },
        Group::Effects,
        false,
    ))
}

fn loaded<'a>(c: &'a mut Request) -> Option<&'a mut Sound> {
    let id = c.id(0)?;
    c.host.world.sounds.pool.get_mut(id)
}

fn play_once(c: &mut Request, position: Option<Vec3>, volume: Option<i32>) -> Answer {
    let mut sound = effect(c)?;
    (sound.position, sound.volume) = (position, volume.unwrap_or(FULL_VOLUME));
    c.host.world.sounds.pool.add(sound).and(None)
}

fn play_loaded(c: &mut Request, position: Option<Vec3>, looped: bool, volume: Option<i32>) -> Answer {
    let sound = loaded(c)?;
    (sound.position, sound.volume) = (position, volume.unwrap_or(FULL_VOLUME));
    // One that is playing goes on from where it is.
    sound.paused &= sound.voice.is_some();
    set(looped, &mut sound.voice.get_or_insert_with(Voice::default).looped)
}

fn pause(c: &mut Request, paused: bool) -> Answer {
    c.lua.charge(c.host.world.sounds.pool.items.len());
    c.host.world.sounds.set_paused(paused);
    None
}

fn stop_all(c: &mut Request) -> Answer {
    c.lua.charge(c.host.world.sounds.pool.items.len());
    c.host
        .world
        .sounds
        .pool
        .items
        .values_mut()
        .filter(|sound| sound.group == Group::Effects)
        .for_each(|sound| sound.voice = None);
    None
}

fn set_volume(c: &mut Request, group: Group, volume: i32) -> Answer {
    set(volume, &mut c.host.world.sounds.volumes[group as usize])
}

fn set_state(c: &mut Request) -> Answer {
    let state = c.integer(0)?;
    c.host.world.sounds.set_state(state, c.host.assets);
    None
}

fn music<'a>(c: &'a Request) -> Option<&'a Sound> {
    c.host.world.sounds.music_of(c.integer(0)?)
}
