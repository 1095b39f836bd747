//! Cast libraries, and the commands that name, make, copy, move and erase their members.

use std::sync::Arc;

use greenroom_core::Rgb;
use greenroom_gfx::{Point, Rect};

use crate::assets::AssetId;
use crate::format::lingo::Name;
use crate::format::{
    BitmapInfo, ButtonKind, FieldInfo, Hundredths, Link, Member, MemberKind, MemberRef, Paragraph,
    ScriptType, Shape, ShapeKind, StyledText, TextInfo, TextStyle, VectorShape, Version, VideoInfo,
};
use crate::script::library::Arguments;
use crate::script::values::{Fallible, Value, Values, fault};
use crate::world::Playback;
use crate::world::cast::Edit;

/// What `new(#kind)` makes.
fn blank(kind: &Name) -> MemberKind {
    let (field, rect) = (FieldInfo::plain(Rect::new(0, 0, 200, 16)), Rect::new(0, 0, 100, 100));
    match kind.folded() {
        "bitmap" => MemberKind::Bitmap(BitmapInfo::of_size(0, 0, 32)),
        "field" => MemberKind::Field(field),
        "button" => MemberKind::Button(ButtonKind::Push, field),
        "text" => MemberKind::Text(TextInfo {
            field,
            anti_alias: true,
            anti_alias_threshold: 14,
            registration: Point::ZERO,
            drawn_in: None,
        }),
        "sound" | "swa" => MemberKind::Sound { looped: false },
        "digitalvideo" => MemberKind::Video(VideoInfo::default()),
        "quicktimemedia" => MemberKind::Video(VideoInfo { is_xtra: true, ..VideoInfo::default() }),
        "script" => MemberKind::Script(ScriptType::Movie),
        "shape" => MemberKind::Shape(Shape {
            kind: ShapeKind::Rect,
            rect,
            pattern: 1,
            fore_colour: 255,
            back_colour: 0,
            filled: true,
            line_size: 0,
        }),
        "vectorshape" => MemberKind::VectorShape(Arc::new(VectorShape {
            anti_alias: true,
            stroke_width: Hundredths(100),
            fill_scale: Hundredths(10_000),
            background: Rgb::WHITE,
            ..VectorShape::default()
        })),
        _ => MemberKind::Xtra { name: kind.to_string(), rect: Rect::default() },
    }
}

impl Playback<'_> {
    /// By its number or its name; 0 stands for none in particular.
    pub(super) fn library(&self, library: &Value) -> u16 {
        match library {
            Value::String(name) => self.world.cast.library_named(name).unwrap_or(0),
            Value::Member(slot) => slot.library,
            other => other.integer().ok().and_then(|number| number.try_into().ok()).unwrap_or(0),
        }
    }

    pub(super) fn slot_in(&self, member: &Value, library: &Value) -> Option<MemberRef> {
        match (member, self.library(library)) {
            (_, 0) | (Value::Member(_), _) => self.slot(member),
            (Value::String(name), library) => self.world.cast.named(name, library),
            (_, library) => self.slot(member).map(|slot| MemberRef { library, ..slot }),
        }
    }

    fn empty_slot_from(&self, first: MemberRef) -> Fallible<MemberRef> {
        let mut slots = (first.number.max(1)..=u16::MAX).map(|number| MemberRef { number, ..first });
        slots
            .find(|&slot| self.world.cast.member(slot).is_none())
            .map_or_else(|| fault("the cast is full"), Ok)
    }

    /// A slot, or the first that is empty in a library.
    fn destination_slot(&self, place: &Value, otherwise: u16) -> Fallible<MemberRef> {
        match *place {
            Value::CastLib(library) => self.empty_slot_from(MemberRef { library, number: 1 }),
            _ => self
                .slot(place)
                .map_or_else(|| self.empty_slot_from(MemberRef { library: otherwise, number: 1 }), Ok),
        }
    }

    fn add_member(&mut self, slot: MemberRef, kind: MemberKind) {
        let paragraph = matches!(kind, MemberKind::Text(_)).then(Paragraph::default);
        let text = kind.field().map(|_| {
            StyledText::plain("", TextStyle { paragraph, font: "Arial".into(), ..TextStyle::default() })
                .into()
        });
        let image = matches!(kind, MemberKind::Bitmap(_))
            .then(|| crate::assets::Bitmap::of_pixels(Default::default()).into());
        let media = AssetId { file: self.world.cast.path().clone(), member: slot };
        self.world.cast.replace(slot, Some(Edit { text, image, ..Edit::new(Member::new(kind), media) }));
    }

    /// Makes a member of a picture or a sound among the game's files. Returns whether there was one.
    pub(in crate::world) fn link_member(&mut self, slot: MemberRef, file: &[u8]) -> bool {
        let link = Link { folder: Vec::new(), file: file.into() };
        let Some(path) = self.find_linked(&link) else { return false };
        let head = self.assets.tree().get(&path).and_then(|file| file.data.head(40).ok()).unwrap_or_default();
        let is_sound = [&b"RIFF"[..], b"FORM", b"ID3", b"\xFF\xFB", b"\xFF\xF3"]
            .iter()
            .any(|magic| head.starts_with(magic))
            || head.ends_with(b"MACR");
        if !matches!(
            (self.world.cast.kind(slot), is_sound),
            (Some(MemberKind::Sound { .. }), true) | (Some(MemberKind::Bitmap(_)), false)
        ) {
            let name = self.world.cast.member(slot).map(|member| member.name.clone()).unwrap_or_default();
            self.add_member(slot, blank(&if is_sound { "sound" } else { "bitmap" }.into()));
            self.world.cast.edit(slot).into_iter().for_each(|edit| edit.member.name.clone_from(&name));
            self.world.cast.reindex();
        }
        let (media, Some(edit)) = (AssetId::of_file(&path), self.world.cast.edit(slot)) else { return false };
        if let Some(size) =
            (!is_sound).then(|| self.assets.bitmap(&media)).flatten().map(|bitmap| bitmap.bounds())
        {
            edit.member.kind = MemberKind::Bitmap(BitmapInfo::of_size(size.width(), size.height(), 32));
        }
        (edit.member.link, edit.media, edit.image) = (Some(link), media, None);
        true
    }

    pub(super) fn cast_command(
        &mut self,
        values: &Values,
        name: &Name,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let first = &arguments[0];
        let answer = |slot: MemberRef| {
            if values.version >= Version::D5 { Value::Member(slot) } else { slot.number.into() }
        };
        Ok(Some(match (name.folded(), first) {
            // Slot 0 stands for a name that no member has.
            ("cast" | "member", _) => {
                Value::Member(self.slot_in(first, &arguments[1]).unwrap_or(MemberRef::new(0)))
            }
            ("field", _) => {
                let slot = self.filled_slot(
                    values,
                    &self.slot_in(first, &arguments[1]).map_or_else(|| first.clone(), Value::Member),
                )?;
                self.world
                    .cast
                    .text(slot, self.assets)
                    .map(|text| text.bytes.clone())
                    .unwrap_or_default()
                    .into()
            }
            ("castlib", _) => Value::CastLib(self.library(first)),
            ("findempty", _) => {
                let start = match *first {
                    Value::CastLib(library) => {
                        self.slot(&arguments[1]).unwrap_or(MemberRef { library, number: 1 })
                    }
                    _ => self.slot(first).unwrap_or(MemberRef::new(1)),
                };
                self.empty_slot_from(start)?.number.into()
            }
            ("new", Value::Symbol(kind)) => {
                let slot = self.destination_slot(&arguments[1], 1)?;
                self.add_member(slot, blank(kind));
                Value::Member(slot)
            }
            ("erase", _) => {
                self.slot(first).inspect(|&slot| self.world.cast.replace(slot, None));
                Value::Void
            }
            ("duplicate" | "move", _) => {
                let from = self.filled_slot(values, first)?;
                let (to, member) =
                    (self.destination_slot(&arguments[1], from.library)?, self.world.cast.copy(from));
                if name.folded() == "move" {
                    self.world.cast.replace(from, None);
                }
                self.world.cast.replace(to, member);
                answer(to)
            }
            ("importfileinto", _) => {
                let Some(slot) = self.slot(first) else { return fault("importFileInto expected a member") };
                self.link_member(slot, &values.text(&arguments[1])).into()
            }
            ("crop", &Value::Member(slot)) => {
                let Some(image) = self.image(&Value::Image(slot)) else {
                    return fault(format!("{slot} has no picture"));
                };
                self.set_member_image(slot, image.part(values.heap.rect(&arguments[1])?)?);
                Value::Void
            }
            _ => return self.vector_command(values, name.folded(), arguments),
        }))
    }

    pub(super) fn library_property(&mut self, values: &Values, library: u16, name: &str) -> Option<Value> {
        let cast = &self.world.cast;
        let numbers =
            || cast.slots().into_iter().filter(|slot| slot.library == library).map(|slot| slot.number);
        Some(match name {
            "number" => library.into(),
            "name" => cast.library_name(library)?.into(),
            "filename" => values.encode(&self.path_text(cast.library_path(library))),
            "number of castmembers" | "maxmember" => numbers().next_back().unwrap_or(0).into(),
            "minmember" => numbers().next().unwrap_or(0).into(),
            "preloadmode" => 0.into(),
            _ => return None,
        })
    }

    /// Returns whether there is such a property.
    pub(super) fn set_library_property(
        &mut self,
        values: &Values,
        library: u16,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        match name {
            "filename" => match self.paths().cast(&values.decode(value)) {
                Some(path) => {
                    self.world.cast.link_library(library, &path, self.assets)?;
                    self.world.share_fonts(self.assets);
                }
                None => self.output.report(greenroom_core::Error::missing(format!(
                    "the cast {:?} is missing",
                    values.decode(value)
                ))),
            },
            "name" => self.world.cast.rename_library(library, &values.text(value)),
            "preloadmode" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }
}
