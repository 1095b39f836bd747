//! Effects, voices and music.

use greenroom_audio::{Clip, Gain, Mix, Voice};
use greenroom_core::limits;
use greenroom_gfx::Vec3;
use serde::{Deserialize, Serialize};

use super::scene::Camera;
use super::{Pool, SoundId};
use crate::assets::Assets;

pub const FULL_VOLUME: i32 = 100;
/// A placed sound is at full volume this near the camera, and falls off with the distance beyond.
const EARSHOT: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Group {
    Effects,
    Voices,
    Music,
}

impl Group {
    pub fn numbered(number: i32) -> Option<Self> {
        [Self::Effects, Self::Voices, Self::Music].get(number.checked_sub(1)? as usize).copied()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sound {
    pub file: String,
    pub group: Group,
    pub volume: i32,
    pub position: Option<Vec3>,
    /// While it plays.
    pub voice: Option<Voice>,
    /// A script has loaded it, so it outlives its playing.
    pub kept: bool,
    pub has_looped: bool,
}

impl Sound {
    pub fn playing(file: String, group: Group, looped: bool) -> Self {
        Self {
            file,
            group,
            volume: FULL_VOLUME,
            position: None,
            voice: Some(Voice::new(looped)),
            kept: false,
            has_looped: false,
        }
    }

    pub fn milliseconds(&self, assets: &Assets) -> Option<u32> {
        Some(
            (self.voice.as_ref()?.frame() as u64 * 1000
                / u64::from(assets.get::<Clip>(&self.file)?.rate.max(1))) as u32,
        )
    }

    fn gain(&self, group_volume: i32, camera: &Camera) -> Gain {
        let volume = self.volume.clamp(0, FULL_VOLUME) * group_volume.clamp(0, FULL_VOLUME);
        let heard = self.position.map_or(Vec3::ZERO, |position| camera.view().point(position));
        let gain = Gain::of(
            (volume as f32 * EARSHOT / heard.length().max(EARSHOT)) as i32,
            FULL_VOLUME * FULL_VOLUME,
        );
        gain.panned((heard.normalised().x * 100.0) as i32, 100)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sounds {
    pub pool: Pool<SoundId, Sound>,
    /// By group.
    pub volumes: [i32; 3],
    pub muted: [bool; 3],
    pub paused: bool,
    /// The folder of the music's chosen quality.
    pub music_folder: String,
    pub state: i32,
    pub music: Option<SoundId>,
    /// States that were put aside, with where their music had got to.
    pub pushed: Vec<(i32, Option<Sound>)>,
}

impl Default for Sounds {
    fn default() -> Self {
        Self {
            pool: Pool::default(),
            volumes: [FULL_VOLUME; 3],
            muted: [false; 3],
            paused: false,
            music_folder: "spago".into(),
            state: 0,
            music: None,
            pushed: Vec::new(),
        }
    }
}

impl Sounds {
    pub fn music_of(&self, state: i32) -> Option<&Sound> {
        self.pool.get(self.music.filter(|_| state == self.state)?)
    }

    fn take_music(&mut self) -> Option<Sound> {
        self.pool.items.remove(&self.music.take()?)
    }

    /// States that share a file share its playing.
    pub fn set_state(&mut self, state: i32, assets: &Assets) {
        // The map names the files that the music was made from; those on the disc end in .m4b.
        let file = assets.music.files.get(&state).map(|file| {
            let shipped = format!("{}.m4b", file.rsplit_once('.').map_or(file.as_str(), |parts| parts.0));
            format!("{}/{}", self.music_folder, if assets.has(file) { file } else { &shipped })
        });
        let going = self.take_music().filter(|music| Some(&music.file) == file.as_ref());
        self.music = going
            .or(file.map(|file| Sound::playing(file, Group::Music, true)))
            .and_then(|music| self.pool.add(music));
        self.state = state;
    }

    pub fn push_state(&mut self) {
        let music = self.take_music();
        if self.pushed.len() < limits::SOUNDS_AT_ONCE {
            self.pushed.push((std::mem::take(&mut self.state), music));
        }
    }

    pub fn pop_state(&mut self) {
        if let Some((state, music)) = self.pushed.pop() {
            self.take_music();
            (self.state, self.music) = (state, music.and_then(|music| self.pool.add(music)));
        }
    }

    /// Plays one tick.
    pub fn mix(&mut self, camera: &Camera, assets: &Assets) -> Mix {
        let mut mix = Mix::default();
        for sound in self
            .pool
            .items
            .values_mut()
            .filter(|sound| sound.voice.is_some() && !self.paused)
            .take(limits::SOUNDS_AT_ONCE)
        {
            let group = sound.group as usize;
            let gain = sound.gain(if self.muted[group] { 0 } else { self.volumes[group] }, camera);
            sound.voice.take_if(|voice| {
                let before = voice.frame();
                let plays_on =
                    assets.get::<Clip>(&sound.file).is_some_and(|clip| voice.play(&clip, gain, &mut mix));
                sound.has_looped |= voice.frame() < before;
                !plays_on
            });
        }
        self.pool.items.retain(|_, sound| sound.kept || sound.voice.is_some());
        mix
    }
}
