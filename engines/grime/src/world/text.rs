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
/// The middle of a spoken line stays this far from the screen's sides.
const SPEECH_MARGIN: i32 = SCREEN_WIDTH as i32 / 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Justify {
    #[default]
    Left,
    Centre,
    Right,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Style {
    /// In pixels. The first line's baseline is here.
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
    /// How many times `PushText` has put it aside. It shows at 0.
    pub depth: u32,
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
    /// With no width of its own it may reach the screen's edge.
    fn widest_line(&self) -> i32 {
        let (x, across) = (self.style.x.unwrap_or(0), SCREEN_WIDTH as i32);
        self.style.width.unwrap_or(match self.style.justify {
            Justify::Left => across.saturating_sub(x),
            Justify::Centre => x.min(across.saturating_sub(x)).saturating_mul(2),
            Justify::Right => x,
        })
    }

    /// Lines break between words. A word that is too long for any line is broken with a hyphen.
    pub fn layout(&self, assets: &Assets) -> Layout {
        let (font, mut lines, most) =
            (assets.font(self.style.font.as_deref()), Vec::new(), self.widest_line());
        let mut bytes = encode_text(self.words.trim_end_matches([' ', '\r']));
        if assets.noted(limits::count("bytes in one text", bytes.len(), limits::SCREEN_TEXT_BYTES)).is_none()
        {
            bytes.truncate(limits::SCREEN_TEXT_BYTES);
        }
        assets.charge(8 * bytes.len());
        for mut rest in bytes.split(|&byte| byte == b'\n') {
            let fitting = |text: &[u8], room: i32| {
                let ends = text.iter().scan(0i32, |width, &letter| {
                    *width = width.saturating_add(font.width(&[letter]));
                    Some(*width)
                });
                ends.take_while(|&end| end <= room).count().max(1)
            };
            while let Some(head) = rest.get(..=fitting(rest, most)) {
                let space = head.iter().rposition(|&byte| byte == b' ');
                let length = space.unwrap_or_else(|| fitting(rest, most.saturating_sub(font.width(b"-"))));
                lines.push(
                    [rest[..length].trim_ascii_end(), if space.is_some() { b"" } else { b"-" }].concat(),
                );
                rest = &rest[length + usize::from(space.is_some())..];
            }
            lines.push(rest.to_vec());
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
    /// Lines in the background count as a message until any one of them ends.
    background_counts: bool,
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
        let (texts, blasted, background_counts, fonts, speech_style, speech_mode) = Default::default();
        Self {
            texts,
            blasted,
            background_counts,
            fonts,
            speech_style,
            speech_mode,
            speed: 7,
            translation_mode: 0,
        }
    }
}

impl Writing {
    pub fn shown(&self) -> impl Iterator<Item = &Text> {
        self.texts.items.values().filter(|text| text.depth == 0)
    }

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
    is_background: bool,
    /// Its subtitle has not been taken away.
    is_shown: bool,
    /// As a [`Text`]'s.
    pub depth: u32,
    /// The middle of its foot, in pixels; otherwise over the speaker.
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
        is_background: bool,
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
        // A line in the foreground has the screen to itself.
        let mut is_shown = true;
        for other in self.actors.items.values_mut().filter_map(|actor| actor.speech.as_mut()) {
            is_shown &= !is_background || other.is_background || !other.is_shown;
            other.is_shown &= is_background || !other.is_background;
        }
        self.writing.background_counts |= is_background;
        let lips = file(&["lip"]);
        self.actors.get_mut(id)?.speech =
            Some(Speech { words, is_background, is_shown, depth: 0, place, voice, lips, milliseconds_left });
        Some(())
    }

    pub fn shut_up(&mut self, id: ActorId) {
        if let Some(speech) = self.actors.get_mut(id).and_then(|actor| actor.speech.take()) {
            self.writing.background_counts &= !speech.is_background;
            speech.voice.and_then(|voice| self.sounds.pool.items.remove(&voice));
        }
    }

    /// Voices go on. A line with no voice ends with its subtitle.
    pub fn expire_subtitles(&mut self) {
        for speech in self.actors.items.values_mut().filter_map(|actor| actor.speech.as_mut()) {
            (speech.is_shown, speech.milliseconds_left) = (false, 0.0);
        }
    }

    pub fn is_message_going(&self) -> bool {
        let mut lines = self.actors.iter().filter_map(|(_, actor)| actor.speech.as_ref());
        lines.any(|speech| !speech.is_background || self.writing.background_counts)
    }

    pub(super) fn update_speech(&mut self, id: ActorId, assets: &Assets) {
        let Some(actor) = self.actors.get_mut(id) else { return };
        let mut shape = None;
        let ended = actor.speech.take_if(|speech| {
            speech.milliseconds_left -= self.frame_milliseconds;
            let Some(voice) = speech.voice else { return speech.milliseconds_left <= 0.0 };
            let spoken = self.sounds.pool.get(voice).and_then(|sound| sound.milliseconds(assets));
            let lips = speech.lips.as_ref().and_then(|file| assets.get::<LipSync>(file));
            shape = lips.zip(spoken).map(|(lips, spoken)| lips.mouth_at(spoken));
            spoken.is_none()
        });
        self.writing.background_counts &= !ended.is_some_and(|speech| speech.is_background);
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
        let reads = |speech: &&Speech| {
            speech.depth == 0 && (speech.voice.is_none() || self.writing.speech_mode != SpeechMode::VoiceOnly)
        };
        let speech = actor.speech.as_ref().filter(|speech| speech.is_shown).filter(reads)?;
        let [across, down] = [SCREEN_WIDTH as i32, SCREEN_HEIGHT as i32];
        let top = self.placement(id, assets).position + Vec3::Y * actor.height(assets);
        let over =
            self.sets.camera(assets).project(top).filter(|_| self.is_present(actor) && !actor.in_overworld);
        let over =
            over.map(|spot| [spot.x as i32, (spot.y as i32).saturating_sub(MARGIN).min(down - MARGIN)]);
        let [x, y] = speech.place.or(over).unwrap_or([across / 2, down - MARGIN]);
        let style = Style {
            x: Some(x.clamp(SPEECH_MARGIN, across - SPEECH_MARGIN)),
            colour: Some(actor.talk_colour),
            justify: Justify::Centre,
            ..self.writing.speech_style.clone()
        };
        let mut text = Text { words: speech.words.clone(), style, depth: 0 };
        let layout = text.layout(assets);
        let half = layout.width() / 2;
        text.style.width = Some(text.widest_line());
        text.style.x = text.style.x.map(|x| x.min(across - half).max(half));
        text.style.y = Some(y.saturating_sub(layout.height()).max(layout.font.line_height.into()));
        Some(text)
    }
}
