//! The text and styles of a field, a button or a text member, whole or by chunk.

use std::ops::Range;
use std::sync::LazyLock;

use greenroom_gfx::Rect;

use crate::format::{
    Alignment, BoxType, Colour, Face, FieldInfo, MemberRef, Paragraph, StyledText, TextStyle,
};
use crate::lingo::terms::{FromValue, IntoValue, Items, Row, Symbol, Table};
use crate::lingo::values::chunks::Chunk;
use crate::lingo::values::{Fallible, Text, Unit, Value, fault};
use crate::scene::Field;
use crate::terms::Choices;
use crate::world::Playback;
use crate::world::editing::{restyle, style_at};

#[derive(Clone, Copy)]
pub struct TextRange {
    pub slot: MemberRef,
    pub chunk: Chunk,
}

pub(super) type TextTerms = Table<Playback, TextRange>;

pub static TERMS: LazyLock<TextTerms> =
    LazyLock::new(|| Table::of(&[contents, characters, paragraphs, of_box, super::typesetting::terms]));

const FACES: [(&str, Face); 7] = [
    ("bold", Face::BOLD),
    ("italic", Face::ITALIC),
    ("underline", Face::UNDERLINE),
    ("outline", Face::OUTLINE),
    ("shadow", Face::SHADOW),
    ("condense", Face::CONDENSE),
    ("extend", Face::EXTEND),
];

const ALIGNMENTS: Choices<Alignment> =
    Choices(&[("left", Alignment::Left), ("center", Alignment::Centre), ("right", Alignment::Right)]);
const BOX_TYPES: Choices<BoxType> = Choices(&[
    ("adjust", BoxType::AdjustToFit),
    ("scroll", BoxType::Scrolling),
    ("fixed", BoxType::Fixed),
    ("limit", BoxType::LimitToField),
]);

/// A range as it is now.
pub(super) struct View {
    pub field: Field,
    pub range: Range<usize>,
}

impl View {
    pub(super) fn style(&self) -> TextStyle {
        style_at(&self.field.text, self.range.start)
    }

    fn paragraph(&self) -> Paragraph {
        self.style()
            .paragraph
            .unwrap_or(Paragraph { alignment: self.field.info.alignment, ..Paragraph::default() })
    }

    /// A text member speaks in symbols where a field speaks in strings.
    fn is_rich(&self) -> bool {
        self.field.smooth_from.is_some()
    }
}

impl TextRange {
    pub fn whole(slot: MemberRef) -> Self {
        Self { slot, chunk: Chunk::default() }
    }

    pub(super) fn view(self, playback: &mut Playback) -> Fallible<View> {
        let Some(field) = playback.field(self.slot) else {
            return fault(format!("{} has no text", self.slot));
        };
        Ok(View {
            range: playback.values().chunk_range(&field.text.bytes, self.chunk).unwrap_or_default(),
            field,
        })
    }

    pub(super) fn restyle(self, playback: &mut Playback, change: impl Fn(&mut TextStyle)) -> Fallible<()> {
        let View { field, range } = self.view(playback)?;
        playback.count_work(
            field.text.bytes.len() + size_of_val(field.text.runs.as_slice()) * 16,
            Unit::CopiedByte,
        );
        playback.set_styled_text(self.slot, restyle(&field.text, range, change));
        Ok(())
    }

    fn change_box(self, playback: &mut Playback, change: impl FnOnce(&mut FieldInfo)) {
        playback.world.movie.cast.edit(self.slot).and_then(|edit| edit.member.kind.field_mut()).map(change);
        playback.world.needs_refresh = true;
    }
}

pub(super) fn row<'t, T: IntoValue + 'static>(
    table: &'t mut TextTerms,
    name: &str,
    get: fn(&mut Playback, View) -> T,
) -> &'t mut Row<Playback, TextRange> {
    table.row(name).get(move |playback, text| text.view(playback).map(|view| get(playback, view)))
}

/// What is no number counts as 0.
pub(super) fn lenient(value: &Value) -> i32 {
    value.integer().unwrap_or(0)
}

fn contents(table: &mut TextTerms) {
    row(table, "text", |playback, View { field, range }| {
        playback.count_work(range.len(), Unit::CopiedByte);
        Value::from(&field.text.bytes[range])
    })
    .set(|playback, text, new: Text| {
        let View { field, range } = text.view(playback)?;
        playback.set_text(
            text.slot,
            &[&field.text.bytes[..range.start], &new, &field.text.bytes[range.end..]].concat(),
        )
    });
    let mut markup = |name, write: fn(&StyledText) -> Vec<u8>, read: fn(&[u8], TextStyle) -> StyledText| {
        table
            .row(name)
            .get(move |playback, text| {
                text.view(playback)
                    .map(|view| write(&view.field.text))
                    .inspect(|it| playback.count_work(it.len(), Unit::FormattedByte))
            })
            .set(move |playback, text, markup: Text| {
                let base = TextStyle {
                    paragraph: Some(Paragraph::default()),
                    font: "Arial".into(),
                    ..TextStyle::default()
                };
                playback.count_work(markup.len(), Unit::FormattedByte);
                playback
                    .machine
                    .values
                    .heap
                    .charge(markup.len())
                    .map(|()| playback.set_styled_text(text.slot, read(&markup, base)))
            });
    };
    markup("html", StyledText::to_html, StyledText::from_html);
    markup("rtf", StyledText::to_rtf, StyledText::from_rtf);
    row(table, "range", |_, view| Items(vec![view.range.start + 1, view.range.end]));
    row(table, "lineCount", |playback, view| view.field.layout(&mut playback.assets).lines.len());
    table
        .row("selection|selected")
        .get(|playback, text| {
            let length = text.view(playback)?.field.text.bytes.len();
            let ends =
                playback.world.movie.editor.selection_in(Some(text.slot), length, true).unwrap_or_default();
            Ok(Items(vec![ends.start, ends.end]))
        })
        .set(|playback, text, ends: Value| {
            let ends = playback
                .values()
                .heap
                .point(&ends)
                .map(|ends| ends.x.max(0) as usize..ends.y.max(0) as usize);
            let range = ends.or_else(|_| text.view(playback).map(|view| view.range))?;
            playback.world.movie.editor.select(Some(text.slot), range);
            playback.world.needs_refresh = true;
            Ok(())
        });
    table.row("missingFonts").get(|_, _| Items::<i32>(Vec::new())).stored("Every font has a stand-in");
}

fn set_colour(playback: &mut Playback, text: TextRange, colour: Value) -> Fallible<()> {
    let colour = playback.rgb(Colour::from_value(playback.values(), &colour).unwrap_or_default());
    text.restyle(playback, |style| style.colour = colour)
}

/// A new font or size brings its own line height.
fn characters(table: &mut TextTerms) {
    row(table, "font|textFont", |_, view| view.style().font).set(|playback, text, font: String| {
        text.restyle(playback, |it| (it.font, it.line_height, it.ascent) = (font.clone(), 0, 0))
    });
    row(table, "fontSize|textSize", |_, view| view.style().size).set(|playback, text, size: Value| {
        text.restyle(playback, |it| {
            (it.size, it.line_height, it.ascent) = (lenient(&size).clamp(1, 255) as u16, 0, 0)
        })
    });
    row(table, "fontStyle|textStyle", |playback, view| {
        let mut faces: Vec<_> =
            FACES.iter().filter(|(_, face)| view.style().face.has(*face)).map(|(name, _)| *name).collect();
        faces.extend(faces.is_empty().then_some("plain"));
        match view.is_rich() {
            true => {
                faces.into_iter().map(Symbol).collect::<Items<_>>().into_value(&mut playback.machine.values)
            }
            false => Ok(Value::ascii(&faces.join(","))),
        }
    })
    .set(|playback, text, words: String| {
        let words = words.to_ascii_lowercase();
        let face = Face(FACES.iter().filter(|(name, _)| words.contains(name)).map(|(_, face)| face.0).sum());
        text.restyle(playback, |style| style.face = face)
    });
    row(table, "color", |_, view| view.style().colour).set(set_colour);
    row(table, "foreColor", |playback, view| {
        Colour::Rgb(view.style().colour).index(&playback.world.movie.palette.colours)
    })
    .set(set_colour);
}

fn paragraphs(table: &mut TextTerms) {
    let pixels = |value: &Value| lenient(value).clamp(-4096, 4096) as i16;
    let mut measure = |name, of: fn(&mut Paragraph) -> &mut i16| {
        table
            .row(name)
            .get(move |playback, text| text.view(playback).map(|view| *of(&mut view.paragraph())))
            .set(move |playback, text, new: Value| {
                text.restyle(playback, |style| *of(style.paragraph.get_or_insert_default()) = pixels(&new))
            });
    };
    measure("fixedLineSpace", |it| &mut it.line_space);
    measure("leftIndent", |it| &mut it.left_indent);
    measure("rightIndent", |it| &mut it.right_indent);
    measure("firstIndent", |it| &mut it.first_indent);
    measure("topSpacing", |it| &mut it.top_spacing);
    measure("bottomSpacing", |it| &mut it.bottom_spacing);
    row(table, "lineHeight|textHeight", |playback, view| {
        view.field.layout(&mut playback.assets).line_of(view.range.start).height
    })
    .set(move |playback, text, new: Value| match text.view(playback)?.is_rich() {
        true => {
            text.restyle(playback, |style| style.paragraph.get_or_insert_default().line_space = pixels(&new))
        }
        false => text.restyle(playback, |style| style.line_height = lenient(&new).clamp(0, 1000) as u16),
    });
    row(table, "alignment|textAlign", |_, view| {
        let Symbol(name) = ALIGNMENTS.symbol(view.paragraph().alignment);
        if view.is_rich() { Value::symbol(name) } else { Value::ascii(name) }
    })
    .set(|playback, text, name: Value| {
        let alignment = ALIGNMENTS.named(&name).unwrap_or_default();
        if text.view(playback)?.is_rich() {
            return text
                .restyle(playback, |style| style.paragraph.get_or_insert_default().alignment = alignment);
        }
        text.change_box(playback, |info| info.alignment = alignment);
        Ok(())
    });
}

fn of_box(table: &mut TextTerms) {
    macro_rules! parts {
        ($($name:literal: $type:ty = $part:ident),*) => {$(
            row(table, $name, |_, view| view.field.info.$part)
                .set(|playback, text, new: $type| text.change_box(playback, |info| info.$part = new));
        )*};
    }
    parts!(
        "editable": bool = editable, "autoTab": bool = auto_tab, "wordWrap": bool = word_wrap, "border": u8 = border,
        "margin": u8 = margin, "boxDropShadow": u8 = box_shadow, "dropShadow": u8 = text_shadow
    );
    let set_background = |playback: &mut Playback, text: TextRange, colour: Colour| {
        let colour = playback.rgb(colour);
        text.change_box(playback, |info| info.background = colour)
    };
    row(table, "bgColor", |_, view| view.field.info.background).set(set_background);
    row(table, "backColor", |playback, view| {
        Colour::Rgb(view.field.info.background).index(&playback.world.movie.palette.colours)
    })
    .set(set_background);
    row(table, "boxType", |_, view| BOX_TYPES.symbol(view.field.info.box_type)).set(
        |playback, text, name: Value| {
            text.change_box(playback, |info| info.box_type = BOX_TYPES.named(&name).unwrap_or_default())
        },
    );
    row(table, "scrollTop", |_, view| view.field.info.scroll)
        .set(|playback, text, top: i32| text.change_box(playback, |info| info.scroll = top.max(0)));
    row(table, "pageHeight", |_, view| view.field.info.rect.height());
    let size = |width: i32, height: i32| Rect::new(0, 0, width.clamp(0, 8192), height.clamp(0, 8192));
    table.row("rect").set(move |playback, text, new: Rect| {
        text.change_box(playback, |info| info.rect = size(new.width(), new.height()))
    });
    table.row("width").set(move |playback, text, new: i32| {
        text.change_box(playback, |info| info.rect = size(new, info.rect.height()))
    });
    table.row("height").set(move |playback, text, new: i32| {
        text.change_box(playback, |info| info.rect = size(info.rect.width(), new))
    });
}
