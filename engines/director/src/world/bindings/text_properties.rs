//! The text and styles of a field, a button or a text member, whole or by chunk.

use greenroom_gfx::{Point, Rect};

use crate::draw::Field;
use crate::format::lingo::ChunkKind;
use crate::format::{
    Alignment, BoxType, Colour, Face, MemberKind, MemberRef, Paragraph, StyledText, TextStyle,
};
use crate::script::library::Arguments;
use crate::script::values::chunks::{self, Chunk};
use crate::script::values::{Fallible, ListKind, Unit, Value, Values};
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

/// In the order of their enums.
const ALIGNMENTS: [(&str, Alignment); 3] =
    [("left", Alignment::Left), ("center", Alignment::Centre), ("right", Alignment::Right)];
const BOX_TYPES: [(&str, BoxType); 4] = [
    ("adjust", BoxType::AdjustToFit),
    ("scroll", BoxType::Scrolling),
    ("fixed", BoxType::Fixed),
    ("limit", BoxType::LimitToField),
];

fn named<T: Copy + Default>(table: &[(&str, T)], word: &Value) -> T {
    table.iter().find(|(name, _)| word.is_word(name)).map(|(_, it)| *it).unwrap_or_default()
}

/// The number of the chunk that holds a byte of the text.
fn chunk_number(field: &Field, index: usize, kind: ChunkKind, item_delimiter: u8) -> usize {
    chunks::split(&field.text.bytes, kind, item_delimiter)
        .take_while(|chunk| chunk.start <= index)
        .count()
        .max(1)
}

impl Playback<'_> {
    pub(super) fn text_property(
        &mut self,
        values: &mut Values,
        slot: MemberRef,
        chunk: Chunk,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let Some(field) = self.field(slot) else { return Ok(None) };
        let range = values.chunk_range(&field.text.bytes, chunk).unwrap_or_default();
        let (style, info, palette) =
            (style_at(&field.text, range.start), field.info, &self.world.palette.colours);
        let paragraph =
            style.paragraph.unwrap_or(Paragraph { alignment: info.alignment, ..Paragraph::default() });
        // A text member speaks in symbols where a field speaks in strings.
        let is_rich = field.smooth_from.is_some();
        let word = |word| if is_rich { Value::symbol(word) } else { Value::ascii(word) };
        let mut faces: Vec<_> =
            FACES.iter().filter(|(_, face)| style.face.has(*face)).map(|(name, _)| *name).collect();
        faces.extend(faces.is_empty().then_some("plain"));
        Ok(Some(match name {
            "text" => {
                self.work.add(range.len(), Unit::CopiedByte);
                field.text.bytes[range].into()
            }
            "html" | "rtf" => {
                let markup = if name == "html" { field.text.to_html() } else { field.text.to_rtf() };
                self.work.add(markup.len(), Unit::FormattedByte);
                markup.into()
            }
            "missingfonts" => values.heap.new_list(ListKind::Linear, Vec::new())?,
            "range" => values
                .heap
                .new_list(ListKind::Linear, vec![Value::count(range.start + 1), Value::count(range.end)])?,
            "textfont" | "font" => values.encode(&style.font),
            "textsize" | "fontsize" => style.size.into(),
            "textheight" | "lineheight" => field.layout(self.assets).line_of(range.start).height.into(),
            "textstyle" | "fontstyle" if is_rich => {
                values.heap.new_list(ListKind::Linear, faces.into_iter().map(Value::symbol).collect())?
            }
            "textstyle" | "fontstyle" => Value::ascii(&faces.join(",")),
            "textalign" | "alignment" => word(ALIGNMENTS[paragraph.alignment as usize].0),
            "forecolor" => Colour::Rgb(style.colour).index(palette).into(),
            "backcolor" => Colour::Rgb(info.background).index(palette).into(),
            "color" => Value::Colour(Colour::Rgb(style.colour)),
            "bgcolor" => Value::Colour(Colour::Rgb(info.background)),
            "fixedlinespace" => paragraph.line_space.into(),
            "leftindent" => paragraph.left_indent.into(),
            "rightindent" => paragraph.right_indent.into(),
            "firstindent" => paragraph.first_indent.into(),
            "topspacing" => paragraph.top_spacing.into(),
            "bottomspacing" => paragraph.bottom_spacing.into(),
            "boxtype" => Value::symbol(BOX_TYPES[info.box_type as usize].0),
            "scrolltop" => info.scroll.into(),
            "pageheight" => info.rect.height().into(),
            "linecount" => Value::count(field.layout(self.assets).lines.len()),
            "editable" => info.editable.into(),
            "autotab" => info.auto_tab.into(),
            "wordwrap" => info.word_wrap.into(),
            "border" => info.border.into(),
            "margin" => info.margin.into(),
            "boxdropshadow" => info.box_shadow.into(),
            "dropshadow" => info.text_shadow.into(),
            "selection" => {
                let ends = self
                    .world
                    .editor
                    .selection_in(Some(slot), field.text.bytes.len(), true)
                    .unwrap_or_default();
                values
                    .heap
                    .new_list(ListKind::Linear, vec![Value::count(ends.start), Value::count(ends.end)])?
            }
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
        let range = values.chunk_range(&text.bytes, chunk).unwrap_or_default();
        if name == "text" {
            self.set_text(
                slot,
                &[&text.bytes[..range.start], &values.text(value), &text.bytes[range.end..]].concat(),
            );
            return Ok(true);
        }
        if let "html" | "rtf" = name {
            let base = TextStyle {
                paragraph: Some(Paragraph::default()),
                font: "Arial".into(),
                ..TextStyle::default()
            };
            let read = if name == "html" { StyledText::from_html } else { StyledText::from_rtf };
            let markup = values.text(value);
            self.work.add(markup.len(), Unit::FormattedByte);
            self.set_styled_text(slot, read(&markup, base));
            return Ok(true);
        }
        let (words, number) = (values.decode(value), value.integer().unwrap_or(0));
        let colour = self.colour_from(values, value).unwrap_or_default().rgb(&self.world.palette.colours);
        let (lower, pixels) = (words.to_ascii_lowercase(), number.clamp(-4096, 4096) as i16);
        let is_rich = matches!(self.world.cast.kind(slot), Some(MemberKind::Text(_)));
        // A new font or size brings its own line height.
        let change: &dyn Fn(&mut TextStyle) = match name {
            "textfont" | "font" => {
                &|style| (style.font, style.line_height, style.ascent) = (words.clone(), 0, 0)
            }
            "textsize" | "fontsize" => {
                &|style| (style.size, style.line_height, style.ascent) = (number.clamp(1, 255) as u16, 0, 0)
            }
            "textstyle" | "fontstyle" => &|style| {
                style.face =
                    Face(FACES.iter().filter(|(name, _)| lower.contains(name)).map(|(_, face)| face.0).sum())
            },
            "forecolor" | "color" => &|style| style.colour = colour,
            "textheight" | "lineheight" if !is_rich => {
                &|style| style.line_height = number.clamp(0, 1000) as u16
            }
            "textheight" | "lineheight" | "fixedlinespace" => {
                &|style| style.paragraph.get_or_insert_default().line_space = pixels
            }
            "textalign" | "alignment" if is_rich => {
                &|style| style.paragraph.get_or_insert_default().alignment = named(&ALIGNMENTS, value)
            }
            "leftindent" => &|style| style.paragraph.get_or_insert_default().left_indent = pixels,
            "rightindent" => &|style| style.paragraph.get_or_insert_default().right_indent = pixels,
            "firstindent" => &|style| style.paragraph.get_or_insert_default().first_indent = pixels,
            "topspacing" => &|style| style.paragraph.get_or_insert_default().top_spacing = pixels,
            "bottomspacing" => &|style| style.paragraph.get_or_insert_default().bottom_spacing = pixels,
            "selected" | "selection" => {
                let ends =
                    values.heap.point(value).map(|ends| ends.x.max(0) as usize..ends.y.max(0) as usize);
                self.world.editor.select(Some(slot), ends.unwrap_or(range));
                self.world.needs_refresh = true;
                return Ok(true);
            }
            _ => return self.set_box_property(values, slot, name, value),
        };
        self.set_styled_text(slot, restyle(&text, range, change));
        Ok(true)
    }

    fn set_box_property(
        &mut self,
        values: &Values,
        slot: MemberRef,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let colour = self.colour_from(values, value).map(|colour| colour.rgb(&self.world.palette.colours));
        let Some(info) = self.world.cast.edit(slot).and_then(|edit| edit.member.kind.field_mut()) else {
            return Ok(false);
        };
        let size = |width: i32, height: i32| Rect::new(0, 0, width.clamp(0, 8192), height.clamp(0, 8192));
        match name {
            "textalign" | "alignment" => info.alignment = named(&ALIGNMENTS, value),
            "backcolor" | "bgcolor" => info.background = colour?,
            "boxtype" => info.box_type = named(&BOX_TYPES, value),
            "scrolltop" => info.scroll = value.integer()?.max(0),
            "editable" => info.editable = value.is_true(),
            "autotab" => info.auto_tab = value.is_true(),
            "wordwrap" => info.word_wrap = value.is_true(),
            "border" => info.border = value.integer()? as u8,
            "margin" => info.margin = value.integer()? as u8,
            "boxdropshadow" => info.box_shadow = value.integer()? as u8,
            "dropshadow" => info.text_shadow = value.integer()? as u8,
            "rect" => info.rect = values.heap.rect(value).map(|rect| size(rect.width(), rect.height()))?,
            "width" => info.rect = size(value.integer()?, info.rect.height()),
            "height" => info.rect = size(info.rect.width(), value.integer()?),
            _ => return Ok(false),
        }
        self.world.needs_refresh = true;
        Ok(true)
    }

    /// Between places in a member's text and points.
    pub(super) fn text_function(
        &mut self,
        values: &mut Values,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let second = &arguments[1];
        if let Some(kind) = name.strip_prefix("pointto") {
            let kind = ChunkKind::ALL.into_iter().find(|it| it.name() == kind.replace("paragraph", "line"));
            let Some((kind, sprite)) = kind.zip(self.sprite_id(&arguments[0])?) else { return Ok(None) };
            let number = self.chunk_at(sprite, values.heap.point(second)?, kind, values.item_delimiter);
            return Ok(Some(number.map_or((-1).into(), Value::count)));
        }
        if name == "substitutefont" {
            let slot = self.filled_slot(values, &arguments[0])?;
            let (old, new) = (values.decode(second), values.decode(&arguments[2]));
            let swap = |style: &mut TextStyle| {
                if style.font.eq_ignore_ascii_case(&old) {
                    style.font.clone_from(&new);
                }
            };
            if let Some(text) = self.world.cast.text(slot, self.assets) {
                self.set_styled_text(slot, restyle(&text, 0..text.bytes.len(), swap));
            }
            return Ok(Some(Value::Void));
        }
        if ![
            "charpostoloc",
            "loctocharpos",
            "linepostolocv",
            "locvtolinepos",
            "lineheight",
            "scrollbyline",
            "scrollbypage",
        ]
        .contains(&name)
        {
            return Ok(None);
        }
        let slot = self.filled_slot(values, &arguments[0])?;
        let Some(field) = self.field(slot) else { return Ok(Some(0.into())) };
        let layout = field.layout(self.assets);
        let index = || second.integer().map(|number| number.max(1) as usize - 1);
        let line = || index().map(|index| &layout.lines[index.min(layout.lines.len() - 1)]);
        Ok(Some(match name {
            "charpostoloc" => values
                .heap
                .new_point(layout.position(index()?) + Point::new(0, layout.line_of(index()?).ascent))?,
            "loctocharpos" => Value::count(
                layout
                    .character_at(values.heap.point(second)?)
                    .map_or(field.text.bytes.len(), |index| index + 1),
            ),
            "linepostolocv" => line()?.top.into(),
            "lineheight" => line()?.height.into(),
            "locvtolinepos" => Value::count(
                second.integer().map(|y| layout.lines.partition_point(|line| line.top <= y))?.max(1),
            ),
            _ => {
                let step =
                    if name == "scrollbyline" { layout.line_of(0).height } else { field.info.rect.height() };
                self.scroll_to(
                    slot,
                    field.info.scroll.saturating_add(step.saturating_mul(second.integer()?)),
                );
                Value::Void
            }
        }))
    }

    pub(super) fn chunk_at(
        &mut self,
        sprite: crate::world::channels::SpriteId,
        at: Point,
        kind: ChunkKind,
        item_delimiter: u8,
    ) -> Option<usize> {
        let ((_, field), rect) =
            (self.field_in(sprite)?, Some(self.sprite_rect(sprite)).filter(|rect| rect.contains(at))?);
        let index = field.layout(self.assets).character_at(at - field.text_origin(rect))?;
        Some(chunk_number(&field, index, kind, item_delimiter))
    }
}
