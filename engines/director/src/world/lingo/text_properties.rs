//! The text and styles of a field or a button, whole or by chunk.

use greenroom_core::Rgb;

use crate::format::{Alignment, Face, MemberKind, MemberRef, TextStyle};
use crate::script::values::chunks::Chunk;
use crate::script::values::{Fallible, Value, Values};
use crate::world::Playback;
use crate::world::editing::{restyle, style_at};

const FACES: [(&str, Face); 7] = [
    ("bold", Face::BOLD),
    ("italic", Face::ITALIC),
    ("underline", Face::UNDERLINE),
    ("outline", Face::OUTLINE),
    ("shadow", Face::SHADOW),
    ("condense", Face::CONDENSE),
    ("extend", Face::EXTEND),
];

const ALIGNMENTS: [(&str, Alignment); 3] =
    [("left", Alignment::Left), ("center", Alignment::Centre), ("right", Alignment::Right)];

impl Playback<'_> {
    fn colour_index(&self, colour: Rgb) -> Value {
        let distance = |other: Rgb| {
            colour.r.abs_diff(other.r).max(colour.g.abs_diff(other.g)).max(colour.b.abs_diff(other.b))
        };
        (0..=u8::MAX).min_by_key(|&index| distance(self.world.palette.colours[index])).unwrap_or(0).into()
    }

    pub(super) fn text_property(
        &mut self,
        values: &Values,
        slot: MemberRef,
        chunk: Chunk,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let Some(field) = self.field(slot) else { return Ok(None) };
        let range = chunk.range(&field.text.bytes, values.item_delimiter).unwrap_or_default();
        let style = style_at(&field.text, range.start);
        Ok(Some(match name {
            "text" => field.text.bytes[range].into(),
            "textfont" => values.encode(&style.font),
            "textsize" => style.size.into(),
            "textheight" => field.layout(self.assets).line_of(range.start).height.into(),
            "textstyle" => {
                let names: Vec<_> =
                    FACES.iter().filter(|(_, face)| style.face.has(*face)).map(|(name, _)| *name).collect();
                Value::ascii(&if names.is_empty() { "plain".into() } else { names.join(",") })
            }
            "textalign" => Value::ascii(
                ALIGNMENTS
                    .iter()
                    .find(|(_, it)| *it == field.info.alignment)
                    .map_or("left", |(name, _)| name),
            ),
            "forecolor" => self.colour_index(style.colour),
            "backcolor" => self.colour_index(field.info.background),
            _ => return Ok(None),
        }))
    }

    /// Returns whether the member has text and this is one of its properties.
    pub(super) fn set_text_property(
        &mut self,
        values: &Values,
        slot: MemberRef,
        chunk: Chunk,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let Some(text) = self.world.cast.text(slot, self.assets) else { return Ok(false) };
        if name == "text" {
            self.set_text(slot, &values.text(value));
            return Ok(true);
        }
        let range = chunk.range(&text.bytes, values.item_delimiter).unwrap_or_default();
        let (words, number) = (values.decode(value), value.integer().unwrap_or(0));
        let (lower, colour) = (words.to_ascii_lowercase(), self.world.palette.colours[number as u8]);
        // A new font or size brings its own line height.
        let change: &dyn Fn(&mut TextStyle) = match name {
            "textfont" => &|style| (style.font, style.line_height, style.ascent) = (words.clone(), 0, 0),
            "textsize" => {
                &|style| (style.size, style.line_height, style.ascent) = (number.clamp(1, 255) as u16, 0, 0)
            }
            "textheight" => &|style| style.line_height = number.clamp(0, 1000) as u16,
            "textstyle" => &|style| {
                style.face =
                    Face(FACES.iter().filter(|(name, _)| lower.contains(name)).map(|(_, face)| face.0).sum())
            },
            "forecolor" => &|style| style.colour = colour,
            "selected" => {
                self.world.editor.select(Some(slot), range);
                self.world.needs_refresh = true;
                return Ok(true);
            }
            "textalign" | "backcolor" => {
                let kind = self.world.cast.edit(slot).map(|edit| &mut edit.member.kind);
                let Some(MemberKind::Field(info) | MemberKind::Button(_, info)) = kind else {
                    return Ok(false);
                };
                match ALIGNMENTS.iter().find(|(word, _)| *word == lower) {
                    _ if name == "backcolor" => info.background = colour,
                    found => info.alignment = found.map_or(Alignment::Left, |(_, alignment)| *alignment),
                }
                self.world.needs_refresh = true;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.set_styled_text(slot, restyle(&text, range, change));
        Ok(true)
    }
}
