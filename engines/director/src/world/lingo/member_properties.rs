//! `the ... of cast`.

use greenroom_gfx::{Point, Rect};

use crate::format::{Link, MemberKind, MemberRef};
use crate::script::compile;
use crate::script::machine::Code;
use crate::script::values::chunks::Chunk;
use crate::script::values::{Fallible, Value, Values, fault};
use crate::world::Playback;

#[rustfmt::skip]
const VIDEO_PROPERTIES: &[&str] =
    &["center", "controller", "crop", "directtostage", "duration", "framerate", "pausedatstart", "preload", "sound", "video"];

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
            "number" => return Ok(Some(self.slot(member).map_or(-1, |slot| slot.number.into()).into())),
            "casttype" | "type" if is_empty => return Ok(Some(Value::symbol("empty"))),
            "name" | "filename" | "scripttext" if is_empty => return Ok(Some(Value::ascii(""))),
            "loaded" | "size" | "width" | "height" if is_empty => return Ok(Some(0.into())),
            _ => self.filled_slot(values, member)?,
        };
        let cast = &self.world.cast;
        let Some(member) = cast.member(slot) else { return Ok(None) };
        Ok(Some(match (name, &member.kind) {
            ("name", _) => member.name.clone().into(),
            ("casttype" | "type", kind) => Value::symbol(kind.name()),
            ("scripttext", _) => member.script_source.clone().into(),
            ("filename", _) => member.link.as_ref().map(|link| link.file.clone()).unwrap_or_default().into(),
            ("purgepriority", _) => member.purge_priority.into(),
            ("loaded", _) => true.into(),
            ("modified", _) => cast.is_edited(slot).into(),
            ("hilite", _) => cast.hilite(slot).into(),
            ("picture", _) => Value::Picture(slot),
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
            ("loop", MemberKind::Video(info)) => info.looped.into(),
            ("forecolor", MemberKind::Shape(shape)) => shape.fore_colour.into(),
            ("backcolor", MemberKind::Shape(shape)) => shape.back_colour.into(),
            (_, MemberKind::Field(_) | MemberKind::Button(..)) => {
                return self.text_property(values, slot, Chunk::default(), name);
            }
            ("text", _) => Value::ascii(""),
            ("depth" | "palette" | "forecolor" | "backcolor" | "loop", _) => 0.into(),
            _ if VIDEO_PROPERTIES.contains(&name) => self.unimplemented("cast member", "digitalVideo"),
            _ => return Ok(None),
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
        if let ("picture", Value::Picture(source), Some(slot)) = (name, value, self.slot(member)) {
            return self.copy_picture(*source, slot).map(|()| true);
        }
        let slot = self.filled_slot(values, member)?;
        if self.set_text_property(values, slot, Chunk::default(), name, value)? {
            return Ok(true);
        }
        let palette = if name == "palette" { self.palette_named(values, value)? } else { None };
        let version = self.world.cast.movie().config.version;
        let Some(edit) = self.world.cast.edit(slot) else { return Ok(false) };
        match (name, &mut edit.member.kind) {
            ("name", _) => edit.member.name = values.text(value).to_vec(),
            ("scripttext", _) => {
                let source = values.text(value);
                let scripts = compile::script(&source, version)?;
                edit.scripts = scripts
                    .into_iter()
                    .map(|script| Code::compiled(script, &format!("new script of {slot}")))
                    .collect();
                edit.member.script_source = source.to_vec();
            }
            ("filename", MemberKind::Sound { .. }) => {
                edit.member.link = Some(Link { folder: Vec::new(), file: values.text(value).to_vec() })
            }
            ("purgepriority", _) => edit.member.purge_priority = value.integer()? as u8,
            ("hilite", _) => (edit.hilite, self.world.needs_refresh) = (value.is_true(), true),
            ("palette", MemberKind::Bitmap(info)) => info.palette = palette.unwrap_or_default(),
            ("regpoint", MemberKind::Bitmap(info)) => info.registration = values.heap.point(value)?,
            ("loop", MemberKind::Sound { looped }) => *looped = value.is_true(),
            ("loop", MemberKind::FilmLoop(info) | MemberKind::Movie(info)) => info.looped = value.is_true(),
            ("loop", MemberKind::Video(info)) => info.looped = value.is_true(),
            ("forecolor", MemberKind::Shape(shape)) => shape.fore_colour = value.integer()? as u8,
            ("backcolor", MemberKind::Shape(shape)) => shape.back_colour = value.integer()? as u8,
            ("forecolor" | "backcolor", _) => {}
            ("filename", kind) => {
                let feature = format!("fileName of a {} member", kind.name());
                self.unimplemented("property", &feature);
            }
            _ if VIDEO_PROPERTIES.contains(&name) => drop(self.unimplemented("cast member", "digitalVideo")),
            _ => return Ok(false),
        }
        if matches!(name, "name" | "scripttext") {
            self.world.cast.reindex();
        }
        Ok(true)
    }

    /// The member keeps its name and script; an empty slot becomes a bitmap.
    fn copy_picture(&mut self, from: MemberRef, to: MemberRef) -> Fallible<()> {
        let is_picture =
            |kind: &MemberKind| matches!(kind, MemberKind::Bitmap(_) | MemberKind::Picture { .. });
        let Some(source) = self.world.cast.copy(from).filter(|source| is_picture(&source.member.kind)) else {
            return fault(format!("{from} has no picture"));
        };
        match self.world.cast.edit(to) {
            Some(target) => (target.member.kind, target.media) = (source.member.kind, source.media),
            None => {
                let mut new = source;
                (new.member.name, new.member.script_source, new.scripts) = Default::default();
                self.world.cast.replace(to, Some(new));
            }
        }
        Ok(())
    }
}
