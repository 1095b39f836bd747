//! Text on the screen, and actors' lines.

use std::sync::Arc;

use greenroom_core::limits;
use greenroom_gfx::Vec3;
use serde::{Deserialize, Serialize};

use super::sound::{Group, Sound};
use super::{ActorId, Colour, FontId, Pool, SoundId, TextId, World};
use crate::assets::Assets;
use crate::format::encode_text;
use crate::format::font::Font;
use crate::format::lip::LipSync;
use crate::format::tile::{SCREEN_HEIGHT, SCREEN_WIDTH};

const MARGIN: i32 = 12;
const SPEECH_WIDTH: i32 = 400;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Justify {
    #[default]
    Left,
    Centre,
    Right,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Style {
    /// In pixels. The first line's top is here.
    pub x: Option<i32>,
    pub y: Option<i32>,
    pub font: Option<String>,
    pub colour: Option<Colour>,
    pub justify: Justify,
    /// Where lines wrap, in pixels.
    pub width: Option<i32>,
    /// Milliseconds until it goes.
    pub duration: Option<f32>,
    pub layer: i32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Text {
    pub words: String,
    pub style: Style,
}

pub struct Layout {
    pub font: Arc<Font>,
    /// In the font's encoding.
    pub lines: Vec<Vec<u8>>,
}

impl Layout {
    pub fn width(&self) -> i32 {
        self.lines.iter().map(|line| self.font.width(line)).max().unwrap_or(0)
    }

    pub fn height(&self) -> i32 {
        self.lines.len() as i32 * i32::from(self.font.line_height)
    }
}

impl Text {
    pub fn layout(&self, assets: &Assets) -> Layout {
        let (font, mut lines) = (assets.font(self.style.font.as_deref()), Vec::new());
        let most = self.style.width.unwrap_or(SCREEN_WIDTH as i32 - 2 * MARGIN);
        let bytes = encode_text(&self.words[..self.words.floor_char_boundary(limits::SCREEN_TEXT_BYTES)]);
        assets.charge(4 * bytes.len());
        for paragraph in bytes.split(|&byte| byte == b'\n') {
            let mut line = Vec::new();
            for word in paragraph.split_inclusive(|&byte| byte == b' ') {
                if !line.is_empty()
                    && font.width(&line).saturating_add(font.width(word.trim_ascii_end())) > most
                {
                    lines.push(std::mem::take(&mut line).trim_ascii_end().to_vec());
                }
                line.extend_from_slice(word);
            }
            lines.push(line);
        }
        Layout { font, lines }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpeechMode {
    TextOnly = 1,
    VoiceOnly = 2,
    #[default]
    Both = 3,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Writing {
    pub texts: Pool<TextId, Text>,
    /// Shown for this frame only.
    pub blasted: Vec<Text>,
    /// What `PushText` has put aside.
    pub pushed: Vec<Vec<(TextId, Text)>>,
    pub fonts: Pool<FontId, String>,
    pub speech_style: Style,
    pub speech_mode: SpeechMode,
    /// From 1 to 10.
    pub speed: i32,
    /// 1 shows the scripts' own words, and 2 their ids as well.
    pub translation_mode: i32,
}

impl Default for Writing {
    fn default() -> Self {
        let (texts, blasted, pushed, fonts, speech_style, speech_mode) = Default::default();
        Self { texts, blasted, pushed, fonts, speech_style, speech_mode, speed: 7, translation_mode: 0 }
    }
}

impl Writing {
    /// The words for a script's `/id/words`.
    pub fn translate(&self, message: &str, assets: &Assets) -> String {
        match (self.translation_mode, assets.texts.look_up(message)) {
            (1, (Some(id), _)) => &message[id.len() + 2..],
            (2, _) => message,
            (_, (_, words)) => words,
        }
        .into()
    }

    pub fn reading_milliseconds(&self, words: &str) -> f32 {
        500.0 + words.len() as f32 * 15.0 * (11 - self.speed.clamp(1, 10)) as f32
    }

    pub(super) fn expire(&mut self, milliseconds: f32) {
        self.texts.items.retain(|_, text| {
            text.style.duration = text.style.duration.map(|left| left - milliseconds);
            text.style.duration.is_none_or(|left| left > 0.0)
        });
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Speech {
    pub words: String,
    /// In pixels; otherwise over the speaker.
    place: Option<[i32; 2]>,
    voice: Option<SoundId>,
    lips: Option<String>,
    /// For a line with no voice.
    milliseconds_left: f32,
}

impl World {
    pub fn say(
        &mut self,
        id: ActorId,
        message: &str,
        place: Option<[i32; 2]>,
        assets: &Assets,
    ) -> Option<()> {
        self.shut_up(id);
        let file = |suffixes: &[&str]| {
            let line = assets.texts.look_up(message).0?;
            suffixes.iter().map(|suffix| format!("{line}.{suffix}")).find(|file| assets.has(file))
        };
        let voice = file(&["wvc", "wav"]).filter(|_| self.writing.speech_mode != SpeechMode::TextOnly);
        let voice = voice.and_then(|file| self.sounds.pool.add(Sound::playing(file, Group::Voices, false)));
        let words = self.writing.translate(message, assets);
        let milliseconds_left = self.writing.reading_milliseconds(&words);
        self.actors.get_mut(id)?.speech =
            Some(Speech { words, place, voice, lips: file(&["lip"]), milliseconds_left });
        Some(())
    }

    pub fn shut_up(&mut self, id: ActorId) {
        if let Some(voice) = self.actors.get_mut(id).and_then(|actor| actor.speech.take()?.voice) {
            self.sounds.pool.items.remove(&voice);
        }
    }

    pub(super) fn update_speech(&mut self, id: ActorId, assets: &Assets) {
        let Some(actor) = self.actors.get_mut(id) else { return };
        let mut shape = None;
        actor.speech.take_if(|speech| {
            speech.milliseconds_left -= self.frame_milliseconds;
            let Some(voice) = speech.voice else { return speech.milliseconds_left <= 0.0 };
            let spoken = self.sounds.pool.get(voice).and_then(|sound| sound.milliseconds(assets));
            let lips = speech.lips.as_ref().and_then(|file| assets.get::<LipSync>(file));
            shape = lips.zip(spoken).map(|(lips, spoken)| lips.mouth_at(spoken));
            spoken.is_none()
        });
        let chores = &actor.chores;
        let mouth = actor
            .speech
            .as_ref()
            .and_then(|_| shape.and_then(|shape| chores.talk.get(&shape)).or(chores.mumble.as_ref()));
        actor.chores.set_mouth(mouth.cloned(), &mut self.last_chore, assets);
    }

    /// What an actor is saying, over its head and inside the screen.
    pub fn subtitle(&self, id: ActorId, assets: &Assets) -> Option<Text> {
        let actor = self.actors.get(id)?;
        let speech = actor
            .speech
            .as_ref()
            .filter(|speech| speech.voice.is_none() || self.writing.speech_mode != SpeechMode::VoiceOnly)?;
        let usual = self.writing.speech_style.clone();
        let style = Style {
            colour: Some(actor.talk_colour),
            justify: Justify::Centre,
            width: usual.width.or(Some(SPEECH_WIDTH)),
            ..usual
        };
        let mut text = Text { words: speech.words.clone(), style };
        let (layout, [across, down]) = (text.layout(assets), [SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32]);
        let top = self.placement(id, assets).position + Vec3::Y * actor.height(assets);
        let over =
            self.sets.camera(assets).project(top).filter(|_| self.is_present(actor) && !actor.in_overworld);
        let over = over.map(|spot| [spot.x as i32, (spot.y as i32).saturating_sub(layout.height() + MARGIN)]);
        let [x, y] = speech.place.or(over).unwrap_or([across / 2, down]);
        let half = layout.width() / 2 + MARGIN;
        text.style.x = Some(x.min(across - half).max(half));
        text.style.y = Some(y.min(down - MARGIN - layout.height()).max(MARGIN));
        Some(text)
    }
}
