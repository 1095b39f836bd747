//! From a file's tags to its characters and timelines.

use std::sync::Arc;

use greenroom_core::{Error, Reader, Result, contained};
use swf::{Tag, TagCode};

use super::code::Extent;
use super::font::{FieldRecord, Font, StaticText};
use super::shape::{Morph, Shape};
use super::sound::{Cue, Sound, Stream};
use super::timeline::{Button, Command, Place, Timeline};
use super::{Character, CharacterId, Movie, decoded, inflate, recognises};
use crate::units::{Bounds, colour};

const HEADER_BYTES: usize = 8;
const MOST_DAMAGE: usize = 32;

pub(super) fn tag(bytes: &[u8], version: u8) -> Result<Tag<'_>> {
    let mut reader = swf::read::Reader::new(bytes, version);
    contained("SWF", || reader.read_tag().map_err(|error| Error::damaged(error.to_string())))
}

/// The next tag's code, and its body.
fn next_tag<'a>(tags: &mut Reader<'a>) -> Result<(u16, Reader<'a>)> {
    let head = tags.u16()?;
    let length = if head & 63 == 63 { tags.u32()? } else { (head & 63).into() };
    Ok((head >> 6, tags.take(length as usize)?))
}

impl Movie {
    /// A damaged tag is left out and noted in `damage`.
    pub fn read(file: &[u8]) -> Result<Self> {
        if !recognises(file) {
            return Err(Error::damaged("it is no SWF file"));
        }
        let mut header = Reader::little(file);
        let ([packing, .., version], length) = (header.array::<4>()?, header.u32()?);
        let bytes = match packing {
            b'C' => [&file[..HEADER_BYTES], &inflate(header.rest(), (length as usize).max(1 << 20))].concat(),
            b'Z' => return Err(Error::unsupported("a SWF file that is packed with LZMA, as Flash 11 does")),
            _ => file.to_vec(),
        };
        let mut reader = swf::read::Reader::new(&bytes[HEADER_BYTES..], version);
        let stage = contained("SWF", || {
            reader.read_rectangle().map_err(|_| header.damaged("it ends in its header"))
        })?;
        let mut tags = Reader::little(&bytes).at(bytes.len() - reader.get_ref().len())?;
        let (rate, frames) = (tags.u16()?, tags.u16()?);
        let mut movie = Self {
            version,
            stage: stage.into(),
            rate,
            sizes: [file.len() as u32, length],
            ..Self::default()
        };
        movie.timeline = movie.read_timeline(tags, frames, &bytes, true).into();
        Ok(Self { bytes, ..movie })
    }

    fn note(&mut self, error: Error) {
        if self.damage.len() < MOST_DAMAGE {
            self.damage.push(error);
        }
    }

    fn read_timeline(
        &mut self,
        mut tags: Reader<'_>,
        declared_frames: u16,
        file: &[u8],
        is_main: bool,
    ) -> Timeline {
        let mut timeline =
            Timeline { declared_frames, byte_size: tags.remaining() as u32, ..Timeline::default() };
        let (mut commands, mut is_ended) = (Vec::new(), false);
        while !tags.at_end() && !is_ended && timeline.length() < u16::MAX {
            let start = Extent::of(tags.rest(), file).0;
            let (code, mut body) = match next_tag(&mut tags) {
                Ok(next) => next,
                Err(error) => {
                    self.note(error);
                    break;
                }
            };
            let whole = Extent(start, Extent::of(tags.rest(), file).0);
            let read = match TagCode::from_u16(code) {
                Some(TagCode::End) => {
                    is_ended = true;
                    continue;
                }
                Some(TagCode::ShowFrame) => {
                    timeline.frames.push(std::mem::take(&mut commands));
                    continue;
                }
                Some(TagCode::DefineSprite) if is_main => body.u16().and_then(|id| {
                    let frames = body.u16()?;
                    let sprite = self.read_timeline(body, frames, file, false);
                    self.define(id, Character::Sprite(sprite.into()));
                    Ok(())
                }),
                Some(TagCode::DoAbc | TagCode::DoAbc2 | TagCode::DefineSprite | TagCode::Protect) | None => {
                    continue;
                }
                Some(_) => tag(whole.bytes(file), self.version).and_then(|tag| {
                    contained("SWF", || {
                        self.take_control(&tag, file, &mut timeline, &mut commands);
                        self.take_definition(&tag, file, whole);
                        Ok(())
                    })
                }),
            };
            if let Err(error) = read {
                self.note(error.at(start.into()).within(TagCode::format(code)));
            }
        }
        timeline.loops = is_ended && timeline.length() > 1;
        // A last frame need not be shown to be played.
        if !commands.is_empty() && timeline.length() < u16::MAX {
            timeline.frames.push(commands);
        }
        timeline
    }

    fn take_control(
        &mut self,
        tag: &Tag<'_>,
        file: &[u8],
        timeline: &mut Timeline,
        commands: &mut Vec<Command>,
    ) {
        let (version, frame) = (self.version, timeline.length() + 1);
        match tag {
            Tag::PlaceObject(it) => {
                commands.extend(Place::read(it, file, version).map(Box::new).map(Command::Place))
            }
            Tag::RemoveObject(it) => commands.push(Command::Remove(it.depth)),
            Tag::DoAction(code) => commands.push(Command::Actions(Extent::of(code, file))),
            Tag::DoInitAction { id, action_data } => {
                commands.push(Command::InitActions(CharacterId(*id), Extent::of(action_data, file)));
            }
            Tag::ImportAssets { url, .. } => commands.push(Command::Import(decoded(url.as_bytes(), version))),
            Tag::StartSound(it) => commands.push(Command::Sound(Cue::read(it.id, &it.sound_info))),
            Tag::SetBackgroundColor(it) => {
                self.background.get_or_insert(colour(*it));
                commands.push(Command::Background(colour(*it)));
            }
            Tag::FrameLabel(it) => timeline.labels.push((decoded(it.label.as_bytes(), version), frame)),
            Tag::SoundStreamHead(it) | Tag::SoundStreamHead2(it)
                if timeline.stream.as_ref().is_none_or(|stream| stream.blocks.is_empty()) =>
            {
                timeline.stream = Some(Stream { format: it.stream_format.clone(), blocks: Vec::new() });
            }
            Tag::SoundStreamBlock(block) => {
                timeline
                    .stream
                    .iter_mut()
                    .for_each(|stream| stream.blocks.push((frame, Extent::of(block, file))));
            }
            Tag::ScriptLimits { max_recursion_depth, .. } => self.most_calls = Some(*max_recursion_depth),
            Tag::FileAttributes(it) => {
                self.has_action_script_3 =
                    version > 8 && it.contains(swf::FileAttributes::IS_ACTION_SCRIPT_3);
            }
            _ => {}
        }
    }

    /// The first character with a number keeps it.
    fn define(&mut self, id: u16, character: Character) {
        self.characters.entry(CharacterId(id)).or_insert(character);
    }

    fn take_definition(&mut self, tag: &Tag<'_>, file: &[u8], whole: Extent) {
        let version = self.version;
        let text = |it: &swf::SwfStr| decoded(it.as_bytes(), version);
        match tag {
            Tag::DefineShape(it) => self.define(it.id, Character::Shape(Arc::new(Shape::read(it)))),
            Tag::DefineMorphShape(it) => self.define(it.id, Character::Morph(Morph::read(it))),
            Tag::DefineText(it) | Tag::DefineText2(it) => {
                self.define(it.id, Character::Text(StaticText::read(it)))
            }
            Tag::DefineEditText(it) => self.define(it.id(), Character::Field(FieldRecord::read(it, version))),
            Tag::DefineFont(it) => self.define(it.id, Character::Font(Font::read_first(it))),
            Tag::DefineFont2(it) => self.define(it.id, Character::Font(Font::read(it, version))),
            Tag::DefineButton(it) | Tag::DefineButton2(it) => {
                self.define(it.id, Character::Button(Button::read(it, file)))
            }
            Tag::DefineBits { id, .. }
            | Tag::DefineBitsJpeg2 { id, .. }
            | Tag::DefineBitsJpeg3(swf::DefineBitsJpeg3 { id, .. })
            | Tag::DefineBitsLossless(swf::DefineBitsLossless { id, .. }) => {
                self.define(*id, Character::Picture(whole))
            }
            Tag::JpegTables(tables) => self.jpeg_tables = Extent::of(tables, file),
            Tag::DefineSound(it) => {
                let sound = Sound {
                    format: it.format.clone(),
                    samples: it.num_samples,
                    data: Extent::of(it.data, file),
                };
                self.define(it.id, Character::Sound(sound));
            }
            Tag::DefineVideoStream(it) => {
                let size = [it.width, it.height].map(|side| 20 * i32::from(side));
                self.define(it.id, Character::Video(Bounds::sized([0, 0], size)));
            }
            Tag::ExportAssets(all) => {
                self.exports.extend(all.iter().map(|it| (text(it.name), CharacterId(it.id))))
            }
            Tag::ImportAssets { url, imports } => {
                let url = text(url);
                for import in imports {
                    self.define(import.id, Character::Import { url: url.clone(), name: text(import.name) });
                    self.exports.push((text(import.name), CharacterId(import.id)));
                }
            }
            Tag::DefineFontInfo(it) => {
                if let Some(Character::Font(font)) = self.characters.get_mut(&CharacterId(it.id)) {
                    font.name(it.name, it.code_table.iter().copied(), version);
                    font.is_bold = it.flags.contains(swf::FontInfoFlag::IS_BOLD);
                    font.is_italic = it.flags.contains(swf::FontInfoFlag::IS_ITALIC);
                }
            }
            Tag::DefineButtonSound(it) => {
                if let Some(Character::Button(button)) = self.characters.get_mut(&CharacterId(it.id)) {
                    button.sounds = [
                        &it.over_to_up_sound,
                        &it.up_to_over_sound,
                        &it.over_to_down_sound,
                        &it.down_to_over_sound,
                    ]
                    .map(|sound| sound.as_ref().map(|(id, info)| Cue::read(*id, info)));
                }
            }
            Tag::DefineButtonColorTransform(it) => {
                if let Some(Character::Button(button)) = self.characters.get_mut(&CharacterId(it.id)) {
                    for ((_, part), tint) in button.parts.iter_mut().zip(&it.color_transforms) {
                        part.tint = Some((*tint).into());
                    }
                }
            }
            _ => {}
        }
    }
}
