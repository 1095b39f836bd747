//! Text, dialogue, colours and plain shapes. Scripts place them from -1 to 1, with y upwards.

use greenroom_core::limits;

use super::{Answer, Function, Request, give, handle, id_of, set};
use crate::format::tile::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::script::{Value, readable};
use crate::world::text::{Justify, SpeechMode, Style, Text};
use crate::world::{ActorId, Colour, Shape, ShapeId, ShapeKind, TextId};

const HALF_SCREEN: [f32; 2] = [SCREEN_WIDTH as f32 / 2.0, SCREEN_HEIGHT as f32 / 2.0];

pub const FUNCTIONS: &[Function] = &[
    ("MakeColor", |c| give(handle(Colour::of([0, 1, 2].map(|index| c.number(index).unwrap_or(0.0) as u8))))),
    ("GetColorComponents", |c| give(c.id::<Colour>(0)?.channels().map(f32::from))),
    ("LockFont", |c| {
        let (name, fonts) =
            (c.string(0).filter(|name| c.host.assets.has(name))?, &mut c.host.world.writing.fonts);
        let known = fonts.iter().find(|font| *font.1 == name).map(|font| font.0);
        give(known.or_else(|| fonts.add(name)).map(handle))
    }),
    ("GetFontDimensions", |c| {
        let font = c.host.assets.font(font_name(c, c.value(0)).as_deref());
        give([font.width(b"w"), font.baseline.into()])
    }),
    ("MakeTextObject", |c| {
        let text = new_text(c, Style::default())?;
        let layout = text.layout(c.host.assets);
        give([handle(c.host.world.writing.texts.add(text)?), layout.width().into(), layout.height().into()])
    }),
    ("ChangeTextObject", |c| {
        let mut changed = text(c)?.clone();
        for (index, &argument) in c.arguments.iter().enumerate().skip(1) {
            changed.words = words(c, index).unwrap_or(changed.words);
            changed.style = restyled(c, changed.style, argument);
        }
        let layout = changed.layout(c.host.assets);
        *text(c)? = changed;
        give([layout.width(), layout.height()])
    }),
    ("KillTextObject", |c| c.host.world.writing.texts.items.remove(&c.id::<TextId>(0)?).and(None)),
    ("PurgeText", |c| set(Default::default(), &mut c.host.world.writing.texts.items)),
    ("BlastText", |c| {
        let (text, blasted) = (new_text(c, Style::default())?, &mut c.host.world.writing.blasted);
        blasted.extend((blasted.len() < limits::SCREEN_TEXTS).then_some(text));
        None
    }),
    ("PrintLine", |c| {
        let mut text = new_text(c, c.host.world.writing.speech_style.clone())?;
        text.style.duration =
            text.style.duration.or(Some(c.host.world.writing.reading_milliseconds(&text.words)));
        c.host.world.writing.texts.add(text).and(None)
    }),
    ("PushText", |c| {
        let writing = &mut c.host.world.writing;
        let texts = std::mem::take(&mut writing.texts.items).into_iter().collect();
        writing.pushed.extend((writing.pushed.len() < limits::SCREEN_TEXTS).then_some(texts));
        None
    }),
    ("PopText", |c| {
        set(c.host.world.writing.pushed.pop()?.into_iter().collect(), &mut c.host.world.writing.texts.items)
    }),
    ("GetTextObjectDimensions", |c| {
        let (assets, text) = (c.host.assets, text(c)?);
        let layout = text.layout(assets);
        give([layout.width() as f32 / HALF_SCREEN[0], layout.height() as f32 / HALF_SCREEN[1]])
    }),
    ("GetTextCharPosition", |c| {
        let (assets, count) = (c.host.assets, c.number(1)? as usize);
        let layout = text(c)?.layout(assets);
        let line = layout.lines.first()?;
        give(layout.font.width(&line[..count.min(line.len())]) as f32 / HALF_SCREEN[0])
    }),
    ("LocalizeString", |c| {
        let message = c.string(0)?;
        let (id, words) = c.host.assets.texts.look_up(&message);
        give(c.words(&format!("/{}/{words}", id.unwrap_or_default())))
    }),
    ("SetTranslationMode", |c| set(c.integer(0)?, &mut c.host.world.writing.translation_mode)),
    ("GetTranslationMode", |c| give(c.host.world.writing.translation_mode)),
    ("SetTextSpeed", |c| set(c.integer(0)?.clamp(1, 10), &mut c.host.world.writing.speed)),
    ("GetTextSpeed", |c| give(c.host.world.writing.speed)),
    ("SetSpeechMode", |c| {
        let mode = [SpeechMode::TextOnly, SpeechMode::VoiceOnly, SpeechMode::Both]
            .into_iter()
            .find(|&mode| Some(mode as i32) == c.integer(0));
        set(mode?, &mut c.host.world.writing.speech_mode)
    }),
    ("GetSpeechMode", |c| give(c.host.world.writing.speech_mode as i32)),
    ("SetSayLineDefaults", |c| {
        set(
            restyled(c, c.host.world.writing.speech_style.clone(), c.value(0)),
            &mut c.host.world.writing.speech_style,
        )
    }),
    ("SetActorTalkColor", |c| set(c.id(1)?, &mut c.actor()?.talk_colour)),
    ("GetActorTalkColor", |c| give(handle(c.actor()?.talk_colour))),
    ("SayLine", |c| {
        let message =
            c.string(c.arguments.iter().rposition(|argument| matches!(argument, Value::Text(_)))?)?;
        let style =
            c.arguments.iter().fold(Style::default(), |style, &argument| restyled(c, style, argument));
        let speaker = c.id(0).or(c.host.world.selected)?;
        c.host.world.say(speaker, &message, style.x.zip(style.y).map(Into::into), c.host.assets).and(None)
    }),
    ("ShutUpActor", |c| {
        c.host.world.shut_up(c.id(0)?);
        None
    }),
    ("ExpireText", |c| {
        let ids: Vec<_> = c.host.world.actors.items.keys().copied().collect();
        ids.into_iter().for_each(|id| c.host.world.shut_up(id));
        None
    }),
    // With no actor, whether anyone is talking.
    ("IsMessageGoing", |c| {
        let wanted: Option<ActorId> = c.id(0);
        give(
            c.host
                .world
                .actors
                .iter()
                .any(|(id, actor)| actor.speech.is_some() && wanted.is_none_or(|wanted| wanted == id)),
        )
    }),
    ("DrawLine", |c| new_shape(c, ShapeKind::Line)),
    ("DrawRectangle", |c| {
        new_shape(
            c,
            if c.lua.heap.field(c.value(4), "filled").is_nil() {
                ShapeKind::Outline
            } else {
                ShapeKind::Filled
            },
        )
    }),
    ("ChangePrimitive", change_shape),
    ("KillPrimitive", |c| c.host.world.shapes.items.remove(&c.id::<ShapeId>(0)?).and(None)),
    ("PurgePrimitiveQueue", |c| set(Default::default(), &mut c.host.world.shapes.items)),
];

/// `axis` is 0 across and 1 down.
fn pixel(place: f32, axis: usize) -> i32 {
    (HALF_SCREEN[axis] * (1.0 + [place, -place][axis])) as i32
}

fn font_name(c: &Request, font: Value) -> Option<String> {
    id_of(font).and_then(|id| c.host.world.writing.fonts.get(id).cloned()).or(c
        .lua
        .heap
        .to_bytes(font)
        .map(|name| readable(&name)))
}

/// What is not a table changes nothing.
fn restyled(c: &Request, old: Style, table: Value) -> Style {
    let (field, number) =
        (|name: &str| c.lua.heap.field(table, name), |name: &str| c.field_number(table, name));
    let ways = [("center", Justify::Centre), ("ljustify", Justify::Left), ("rjustify", Justify::Right)];
    Style {
        x: number("x").map(|x| pixel(x, 0)).or(old.x),
        y: number("y").map(|y| pixel(y, 1)).or(old.y),
        font: font_name(c, field("font")).or(old.font),
        colour: id_of(field("fgcolor")).or(old.colour),
        justify: ways.into_iter().rfind(|way| !field(way.0).is_nil()).map_or(old.justify, |way| way.1),
        width: number("width").map(|width| width as i32).filter(|&width| width > 0).or(old.width),
        duration: number("duration").or(old.duration),
        layer: number("layer").map_or(old.layer, |layer| layer as i32),
    }
}

fn words(c: &Request, index: usize) -> Option<String> {
    Some(c.host.world.writing.translate(&c.string(index)?, c.host.assets))
}

fn new_text(c: &Request, usual: Style) -> Option<Text> {
    Some(Text { words: words(c, 0)?, style: restyled(c, usual, c.value(1)) })
}

fn text<'a>(c: &'a mut Request) -> Option<&'a mut Text> {
    let id = c.id(0)?;
    c.host.world.writing.texts.get_mut(id)
}

fn new_shape(c: &mut Request, kind: ShapeKind) -> Answer {
    let corner = |first: usize| Some([pixel(c.number(first)?, 0), pixel(c.number(first + 1)?, 1)]);
    let shape = Shape {
        kind,
        corners: [corner(0)?, corner(2)?],
        colour: id_of(c.lua.heap.field(c.value(4), "color")).unwrap_or_default(),
    };
    give(c.host.world.shapes.add(shape).map(handle))
}

/// `x` and `y` move it; `x2` and `y2` move its second corner.
fn change_shape(c: &mut Request) -> Answer {
    let (id, table) = (c.id(0)?, c.value(1));
    let places = [["x", "x2"], ["y", "y2"]].map(|names| names.map(|name| c.field_number(table, name)));
    let shape = c.host.world.shapes.get_mut(id)?;
    for (axis, places) in places.into_iter().enumerate() {
        let ([first, second], [near, far]) =
            (places.map(|place| place.map(|place| pixel(place, axis))), &mut shape.corners);
        let moved = first.map_or(0, |first| first.saturating_sub(near[axis]));
        (near[axis], far[axis]) =
            (first.unwrap_or(near[axis]), second.unwrap_or(far[axis].saturating_add(moved)));
    }
    set(id_of(c.lua.heap.field(table, "color"))?, &mut shape.colour)
}
