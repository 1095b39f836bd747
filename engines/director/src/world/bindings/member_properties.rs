//! `the ... of cast`.

use greenroom_gfx::{Point, Rect};

use super::vector_properties;
use crate::format::{ButtonKind, Link, MemberKind, MemberRef, ScriptType, ShapeKind, Version};
use crate::script::compile;
use crate::script::machine::Code;
use crate::script::values::chunks::Chunk;
use crate::script::values::{Fallible, ListKind, Unit, Value, Values, fault};
use crate::world::Playback;

/// On a member of another type they read as 0, and setting them does nothing.
#[rustfmt::skip]
const VIDEO_PROPERTIES: &[&str] =
    &["center", "controller", "crop", "directtostage", "duration", "framerate", "pausedatstart", "preload", "sound", "video"];

/// What a member holds for a script that sets it, and that changes nothing here.
#[rustfmt::skip]
const HELD: &[(&str, i32)] = &[
    ("centerregpoint", 1), ("charspacing", 0), ("comments", 0), ("dither", 0), ("imagequality", 0), ("kerning", 1),
    ("kerningthreshold", 14), ("preload", 0), ("preloadtime", 0), ("prerender", 0), ("savebitmap", 0), ("trimwhitespace", 1),
    ("usehypertextstyles", 1), ("directtostage", 0), ("modifiedby", 0), ("scale", 100), ("percentstreamed", 100),
];

const SHAPE_TYPES: [(&str, ShapeKind); 4] = [
    ("rect", ShapeKind::Rect),
    ("roundRect", ShapeKind::RoundRect),
    ("oval", ShapeKind::Oval),
    ("line", ShapeKind::LineDown),
];
const BUTTON_TYPES: [(&str, ButtonKind); 3] = [
    ("pushButton", ButtonKind::Push),
    ("checkBox", ButtonKind::CheckBox),
    ("radioButton", ButtonKind::Radio),
];
const SCRIPT_TYPES: [(&str, ScriptType); 3] =
    [("score", ScriptType::Score), ("movie", ScriptType::Movie), ("parent", ScriptType::Parent)];

fn symbol_of<T: PartialEq>(table: &[(&str, T)], wanted: T) -> Value {
    table
        .iter()
        .find(|(_, it)| *it == wanted)
        .or(table.last())
        .map(|(name, _)| Value::symbol(name))
        .unwrap_or_default()
}

fn named_by<T: Copy>(table: &[(&str, T)], symbol: &Value, otherwise: T) -> T {
    table.iter().find(|(name, _)| symbol.is_word(&name.to_ascii_lowercase())).map_or(otherwise, |(_, it)| *it)
}

/// What a slot with no member answers. Any other property of it is an error.
fn empty_member_property(values: &mut Values, name: &str) -> Fallible<Option<Value>> {
    Ok(Some(match name {
        "text" if values.version >= Version::D6 => Value::ascii(""),
        "name" | "filename" | "scripttext" => Value::ascii(""),
        "regpoint" => values.heap.new_point(Point::ZERO)?,
        "rect" => values.heap.new_rect(Rect::default())?,
        "casttype" | "type" => Value::symbol("empty"),
        "loaded" | "size" | "width" | "height" => 0.into(),
        _ => return Ok(None),
    }))
}

impl Playback<'_> {
    fn member_rect(&mut self, slot: MemberRef) -> Rect {
        let size = self.field(slot).map(|field| field.size(self.assets));
        let stored = self.world.cast.kind(slot).and_then(MemberKind::rect).unwrap_or_default();
        size.map_or(stored, |size| Rect::sized(Point::ZERO, size.x, size.y))
    }

    pub(super) fn member_property(
        &mut self,
        values: &mut Values,
        member: &Value,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let is_empty = self.slot(member).is_none_or(|slot| self.world.cast.member(slot).is_none());
        let slot = match name {
            "number" => return Ok(Some(self.slot(member).map_or(-1, MemberRef::lingo_number).into())),
            "membernum" => {
                return Ok(Some(
                    self.slot(member)
                        .map_or(if let Value::Member(_) = member { 0 } else { -1 }, |slot| slot.number.into())
                        .into(),
                ));
            }
            "castlibnum" => return Ok(Some(self.slot(member).map_or(0, |slot| slot.library).into())),
            "member" => return Ok(Some(Value::Member(self.slot(member).unwrap_or(MemberRef::new(0))))),
            "mediaready" => return Ok(Some(true.into())),
            _ if is_empty && let Some(value) = empty_member_property(values, name)? => {
                return Ok(Some(value));
            }
            _ => self.filled_slot(values, member)?,
        };
        if let Some(value) = self.video_member_property(values, slot, name)? {
            return Ok(Some(value));
        }
        self.image_of(slot);
        let cast = &self.world.cast;
        let Some(member) = cast.member(slot) else { return Ok(None) };
        if let Some(held) = cast.edited(slot).and_then(|edit| edit.held.get(name)) {
            return Ok(Some(held.clone()));
        }
        if let MemberKind::VectorShape(shape) = &member.kind
            && let Some(value) = vector_properties::property(values, shape, name)?
        {
            return Ok(Some(value));
        }
        Ok(Some(match (name, &member.kind) {
            ("name", _) => member.name.clone().into(),
            ("casttype", MemberKind::Field(_)) => Value::symbol("text"),
            ("type", MemberKind::Field(_)) if values.version < Version::D5 => Value::symbol("text"),
            ("casttype" | "type", kind) => Value::symbol(kind.name()),
            ("scripttext", _) => member.script_source.clone().into(),
            ("filename", _) => member.link.as_ref().map(|link| link.file.clone()).unwrap_or_default().into(),
            ("purgepriority", _) => member.purge_priority.into(),
            ("loaded", _) => true.into(),
            ("modified", _) => cast.is_edited(slot).into(),
            ("hilite", _) => cast.hilite(slot).into(),
            ("picture" | "media" | "thumbnail", _) => Value::Picture(slot),
            ("imagecompression", _) => Value::symbol("movieSetting"),
            ("image", _) => self.member_image(values, slot)?,
            ("linked", _) => member.link.is_some().into(),
            ("modifieddate" | "creationdate", _) => {
                Value::Date(crate::world::clock::Instant::default().date())
            }
            ("paletteref", MemberKind::Bitmap(info)) => {
                Self::palette_value(info.palette.named_in(slot.library))
            }
            ("usealpha", MemberKind::Bitmap(info)) => info.uses_alpha.into(),
            ("alphathreshold", MemberKind::Bitmap(info)) => info.alpha_threshold.into(),
            ("regpoint", MemberKind::Bitmap(info)) if values.version >= Version::D7 => {
                values.heap.new_point(info.anchor())?
            }
            ("regpoint", MemberKind::Text(info)) => values.heap.new_point(info.registration)?,
            ("antialias", MemberKind::Text(info)) => info.anti_alias.into(),
            ("antialiasthreshold", MemberKind::Text(info)) => info.anti_alias_threshold.into(),
            ("filled", MemberKind::Shape(shape)) => shape.filled.into(),
            ("pattern", MemberKind::Shape(shape)) => shape.pattern.into(),
            ("linesize", MemberKind::Shape(shape)) => shape.line_size.into(),
            ("linedirection", MemberKind::Shape(shape)) => (shape.kind == ShapeKind::LineUp).into(),
            ("shapetype", MemberKind::Shape(shape)) => symbol_of(&SHAPE_TYPES, shape.kind),
            ("buttontype", MemberKind::Button(kind, _)) => symbol_of(&BUTTON_TYPES, *kind),
            ("scripttype", MemberKind::Script(kind)) => symbol_of(&SCRIPT_TYPES, *kind),
            ("transitiontype", MemberKind::Transition(it)) => it.kind.0.into(),
            ("duration", MemberKind::Transition(it)) => (it.milliseconds as i32).into(),
            ("chunksize", MemberKind::Transition(it)) => it.chunk_size.into(),
            ("changearea", MemberKind::Transition(it)) => it.changing_area_only.into(),
            ("crop", MemberKind::FilmLoop(info)) => info.crop.into(),
            ("center", MemberKind::FilmLoop(info)) => info.centre.into(),
            ("sound", MemberKind::FilmLoop(info)) => info.sound.into(),
            (
                "duration" | "channelcount" | "samplerate" | "samplesize" | "samplecount" | "cuepointnames"
                | "cuepointtimes" | "numchannels" | "bitspersample",
                MemberKind::Sound { .. },
            ) => self.sound_member_property(values, slot, name)?,
            ("width", _) => self.member_rect(slot).width().into(),
            ("height", _) => self.member_rect(slot).height().into(),
            ("rect", _) => values.heap.new_rect(self.member_rect(slot))?,
            ("size", MemberKind::Bitmap(info)) => {
                (i32::from(info.pitch).saturating_mul(info.rect.height())).into()
            }
            ("size", _) => {
                let clip = matches!(member.kind, MemberKind::Sound { .. })
                    .then(|| self.assets.clip(&cast.media(slot)?))
                    .flatten();
                let text = cast.text(slot, self.assets);
                Value::count(
                    clip.map(|clip| clip.samples.len())
                        .or(text.map(|text| text.bytes.len()))
                        .unwrap_or(member.script_source.len()),
                )
            }
            ("depth", MemberKind::Bitmap(info)) => info.depth.into(),
            ("palette", MemberKind::Bitmap(info)) => info.palette.number().into(),
            ("regpoint", MemberKind::Bitmap(info)) => values.heap.new_point(info.registration)?,
            ("loop", MemberKind::Sound { looped }) => (*looped).into(),
            ("loop", MemberKind::FilmLoop(info) | MemberKind::Movie(info)) => info.looped.into(),
            ("forecolor", MemberKind::Shape(shape)) => shape.fore_colour.into(),
            ("backcolor", MemberKind::Shape(shape)) => shape.back_colour.into(),
            ("regpoint", kind) => {
                let size = kind
                    .rect()
                    .filter(|_| !matches!(kind, MemberKind::Shape(_)) && kind.field().is_none())
                    .unwrap_or_default();
                values.heap.new_point(Point::new(size.width() / 2, size.height() / 2))?
            }
            _ if let Some(&(_, initial)) = HELD.iter().find(|(other, _)| *other == name) => initial.into(),
            (_, MemberKind::Field(_) | MemberKind::Button(..) | MemberKind::Text(_)) => {
                return self.text_property(values, slot, Chunk::default(), name);
            }
            (_, MemberKind::Xtra { .. }) => return Ok(self.foreign_property(&Value::Member(slot))),
            ("text", _) => Value::ascii(""),
            ("depth" | "palette" | "forecolor" | "backcolor" | "loop", _) => 0.into(),
            _ if VIDEO_PROPERTIES.contains(&name) => 0.into(),
            _ => return Ok(None),
        }))
    }

    fn sound_member_property(&mut self, values: &mut Values, slot: MemberRef, name: &str) -> Fallible<Value> {
        let Some(entry) = self.sound_entry(slot) else { return Ok(0.into()) };
        if name.starts_with("cuepoint") {
            let part = |cue: crate::format::CuePoint| {
                if name == "cuepointnames" { cue.name.into() } else { cue.milliseconds.into() }
            };
            return values
                .heap
                .new_list(ListKind::Linear, entry.cue_points(self.assets).into_iter().map(part).collect());
        }
        let clip = entry.clip(self.assets).unwrap_or_default();
        Ok(Value::count(match name {
            "duration" => (clip.frames() as u64 * 1000 / u64::from(clip.rate.max(1))) as usize,
            "channelcount" | "numchannels" => 1 + usize::from(clip.stereo),
            "samplerate" => clip.rate as usize,
            "samplecount" => clip.frames(),
            _ => 16,
        }))
    }

    /// Returns whether the member has such a property.
    pub(super) fn set_member_property(
        &mut self,
        values: &Values,
        member: &Value,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        if let ("picture" | "media", Value::Picture(source), Some(slot)) = (name, value, self.slot(member)) {
            return self.copy_media(*source, slot).map(|()| true);
        }
        let slot = self.filled_slot(values, member)?;
        if self.set_text_property(values, slot, Chunk::default(), name, value)?
            || self.set_video_member_property(values, slot, name, value)?
            || self.set_vector_property(values, slot, name, value)?
        {
            return Ok(true);
        }
        if let ("image" | "picture", Some(image)) = (name, self.image(value)) {
            self.set_member_image(slot, image);
            return Ok(true);
        }
        if let ("filename" | "url", Some(MemberKind::Bitmap(_) | MemberKind::Picture { .. })) =
            (name, self.world.cast.kind(slot))
        {
            if !self.link_member(slot, &values.text(value)) {
                self.output.report(greenroom_core::Error::missing(format!(
                    "the linked file {:?} is missing",
                    values.decode(value)
                )));
            }
            return Ok(true);
        }
        let is_recent = values.version >= Version::D7;
        let palette =
            if matches!(name, "palette" | "paletteref") { self.palette_named(values, value)? } else { None };
        let version = self.world.cast.movie().config.version;
        let Some(edit) = self.world.cast.edit(slot) else { return Ok(false) };
        match (name, &mut edit.member.kind) {
            ("name", _) => {
                let old_name = std::mem::replace(&mut edit.member.name, values.text(value).to_vec());
                self.world.cast.note_name(slot, &old_name);
            }
            ("scripttext", _) => {
                let source = values.text(value);
                self.work.add(source.len(), Unit::FormattedByte);
                let scripts = compile::script(&source, version)?;
                edit.scripts = scripts
                    .into_iter()
                    .map(|script| Code::compiled(script, &format!("new script of {slot}")))
                    .collect();
                edit.member.script_source = source.to_vec();
            }
            ("filename" | "url", MemberKind::Sound { .. } | MemberKind::Movie(_)) => {
                edit.member.link = Some(Link { folder: Vec::new(), file: values.text(value).to_vec() })
            }
            ("purgepriority", _) => edit.member.purge_priority = value.integer()? as u8,
            ("hilite", _) => (edit.hilite, self.world.needs_refresh) = (value.is_true(), true),
            ("palette" | "paletteref", MemberKind::Bitmap(info)) => {
                info.palette = palette.unwrap_or_default()
            }
            ("usealpha", MemberKind::Bitmap(info)) => info.uses_alpha = value.is_true() && info.has_alpha,
            ("alphathreshold", MemberKind::Bitmap(info)) => info.alpha_threshold = value.integer()? as u8,
            ("regpoint", MemberKind::Bitmap(info)) if is_recent => {
                info.registration = info.rect.top_left() + values.heap.point(value)?
            }
            ("centerregpoint", MemberKind::Bitmap(info)) if value.is_true() => {
                info.registration =
                    info.rect.top_left() + Point::new(info.rect.width() / 2, info.rect.height() / 2);
            }
            ("regpoint", MemberKind::Text(info)) => info.registration = values.heap.point(value)?,
            ("antialias", MemberKind::Text(info)) => info.anti_alias = value.is_true(),
            ("antialiasthreshold", MemberKind::Text(info)) => {
                info.anti_alias_threshold = value.integer()? as u16
            }
            ("filled", MemberKind::Shape(shape)) => shape.filled = value.is_true(),
            ("pattern", MemberKind::Shape(shape)) => shape.pattern = value.integer()? as u16,
            ("linesize", MemberKind::Shape(shape)) => shape.line_size = value.integer()? as u8,
            ("linedirection", MemberKind::Shape(shape)) => {
                shape.kind = if value.is_true() { ShapeKind::LineUp } else { ShapeKind::LineDown }
            }
            ("shapetype", MemberKind::Shape(shape)) => shape.kind = named_by(&SHAPE_TYPES, value, shape.kind),
            ("buttontype", MemberKind::Button(kind, _)) => *kind = named_by(&BUTTON_TYPES, value, *kind),
            ("scripttype", MemberKind::Script(kind)) => *kind = named_by(&SCRIPT_TYPES, value, *kind),
            ("transitiontype", MemberKind::Transition(it)) => it.kind.0 = value.integer()? as u8,
            ("duration", MemberKind::Transition(it)) => {
                it.milliseconds = value.integer()?.clamp(0, 60_000) as u32
            }
            ("chunksize", MemberKind::Transition(it)) => it.chunk_size = value.integer()?.clamp(1, 128) as u8,
            ("changearea", MemberKind::Transition(it)) => it.changing_area_only = value.is_true(),
            ("crop", MemberKind::FilmLoop(info)) => info.crop = value.is_true(),
            ("center", MemberKind::FilmLoop(info)) => info.centre = value.is_true(),
            ("sound", MemberKind::FilmLoop(info)) => info.sound = value.is_true(),
            (_, kind)
                if matches!(kind, MemberKind::Xtra { .. }) && !matches!(name, "name" | "scripttext")
                    || HELD.iter().any(|(other, _)| *other == name) =>
            {
                if !matches!(value, Value::List(_) | Value::Instance(_) | Value::External(_)) {
                    edit.held.insert(name.into(), value.clone());
                }
            }
            ("regpoint", MemberKind::Bitmap(info)) => info.registration = values.heap.point(value)?,
            ("loop", MemberKind::Sound { looped }) => *looped = value.is_true(),
            ("loop", MemberKind::FilmLoop(info) | MemberKind::Movie(info)) => info.looped = value.is_true(),
            ("forecolor", MemberKind::Shape(shape)) => shape.fore_colour = value.integer()? as u8,
            ("backcolor", MemberKind::Shape(shape)) => shape.back_colour = value.integer()? as u8,
            ("forecolor" | "backcolor", _) => {}
            ("filename", kind) => {
                let feature = format!("fileName of a {} member", kind.name());
                self.unimplemented("property", &feature);
            }
            _ if VIDEO_PROPERTIES.contains(&name) => {}
            _ => return Ok(false),
        }
        if matches!(name, "scripttext" | "scripttype") {
            self.world.cast.reindex();
        }
        Ok(true)
    }

    /// The member keeps its name and script; an empty slot is filled.
    fn copy_media(&mut self, from: MemberRef, to: MemberRef) -> Fallible<()> {
        let Some(source) = self.world.cast.copy(from) else { return fault(format!("there is no {from}")) };
        match self.world.cast.edit(to) {
            Some(target) => {
                (target.member.kind, target.media, target.image, target.text) =
                    (source.member.kind, source.media, source.image, source.text)
            }
            None => {
                let mut new = source;
                (new.member.name, new.member.script_source, new.scripts) = Default::default();
                self.world.cast.replace(to, Some(new));
            }
        }
        Ok(())
    }
}
