//! Text, dialogue and colours. Scripts place them from -1 to 1, with y upwards.

use greenroom_core::limits;

use super::{Answer, Function, Request, give, handle, id_of, set};
use crate::format::tile::{SCREEN_HEIGHT, SCREEN_WIDTH};
use crate::script::{Value, readable};
use crate::world::text::{Justify, SpeechMode, Style, Text};
use crate::world::{ActorId, Colour, TextId};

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
    ("PurgeText", purge),
    ("BlastText", |c| {
        let (text, blasted) = (new_text(c, Style::default())?, &mut c.host.world.writing.blasted);
        c.host.assets.noted(limits::count("blasted texts", blasted.len() + 1, limits::SCREEN_TEXTS))?;
        blasted.push(text);
        None
    }),
    ("PrintLine", |c| {
        let mut text = new_text(c, c.host.world.writing.speech_style.clone())?;
        text.style.duration =
            text.style.duration.or(Some(c.host.world.writing.reading_milliseconds(&text.words)));
        c.host.world.writing.texts.add(text).and(None)
    }),
    ("PushText", |c| {
        depths(c).for_each(|depth| *depth = depth.saturating_add(1));
        None
    }),
    ("PopText", |c| {
        purge(c);
        depths(c).for_each(|depth| *depth = depth.saturating_sub(1));
        None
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
    ("SayLine", say_line),
    ("ShutUpActor", |c| {
        c.host.world.shut_up(c.id(0)?);
        None
    }),
    ("ExpireText", |c| {
        c.host.world.expire_subtitles();
        None
    }),
    ("IsMessageGoing", |c| match c.id::<ActorId>(0) {
        Some(_) => give(c.actor().is_some_and(|actor| actor.speech.is_some())),
        None => give(c.host.world.is_message_going()),
    }),
];

/// Texts that are put aside stay.
/// Subtitles are put aside with the other texts.
fn depths<'a>(c: &'a mut Request) -> impl Iterator<Item = &'a mut u32> {
    let world = &mut *c.host.world;
    let lines = world.actors.items.values_mut().filter_map(|actor| Some(&mut actor.speech.as_mut()?.depth));
    world.writing.texts.items.values_mut().map(|text| &mut text.depth).chain(lines)
}

fn purge(c: &mut Request) -> Answer {
    c.host.world.writing.texts.items.retain(|_, text| text.depth > 0);
    None
}

/// A line is in the background unless a number follows it, or a table that does not ask for that.
/// Unlike other text, its y points down.
fn say_line(c: &mut Request) -> Answer {
    let message = c.string(c.arguments.iter().rposition(|argument| matches!(argument, Value::Text(_)))?)?;
    let (mut place, mut is_background) = ([-1.0; 2], true);
    for &argument in c.arguments {
        if c.lua.heap.table(argument).is_some() {
            place = [0, 1].map(|axis| c.field_number(argument, ["x", "y"][axis]).unwrap_or(place[axis]));
            is_background = c.field_number(argument, "background").is_some_and(|flag| flag != 0.0);
        }
        is_background &= !matches!(argument, Value::Number(_));
    }
    let place = (place != [-1.0; 2]).then(|| [pixel(place[0], 0), pixel(-place[1], 1)]);
    let speaker = c.id(0).or(c.host.world.selected)?;
    c.host.world.say(speaker, &message, place, is_background, c.host.assets).and(None)
}

/// `axis` is 0 across and 1 down.
pub(super) fn pixel(place: f32, axis: usize) -> i32 {
    (HALF_SCREEN[axis] * (1.0 + [place, -place][axis])) as i32
}

fn font_name(c: &Request, font: Value) -> Option<String> {
    id_of(font).and_then(|id| c.host.world.writing.fonts.get(id).cloned()).or(c
        .lua
        .heap
        .to_bytes(font)
        .filter(|name| name.len() <= super::LONGEST_NAME)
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
    Some(Text { words: words(c, 0)?, style: restyled(c, usual, c.value(1)), depth: 0 })
}

fn text<'a>(c: &'a mut Request) -> Option<&'a mut Text> {
    let id = c.id(0)?;
    c.host.world.writing.texts.get_mut(id)
}
