//! `TextFormat`

use crate::script::builtins::Builder;
use crate::script::flags::BUILT_IN;
use crate::script::number::truncated;
use crate::script::{Done, Kind, Machine, Object, ObjectId, Value};
use crate::units::{Bounds, pixels, twips};
use crate::world::text::Attribute::{self, *};
use crate::world::text::{Anchor, Field, Flag, Format, Setting};

/// The constructor takes the first thirteen, in this order.
#[rustfmt::skip]
const ATTRIBUTES: [(&str, Attribute); 19] = [
    ("font", Font), ("size", Size), ("color", Color), ("bold", Bold), ("italic", Italic), ("underline", Underline),
    ("url", Url), ("target", Target), ("align", Align), ("leftMargin", LeftMargin), ("rightMargin", RightMargin),
    ("indent", Indent), ("leading", Leading), ("blockIndent", BlockIndent), ("tabStops", TabStops), ("bullet", Bullet),
    ("display", Display), ("kerning", Kerning), ("letterSpacing", LetterSpacing),
];

pub(super) fn object(m: &mut Machine<'_>, format: Format) -> ObjectId {
    let prototype = m.built_in("TextFormat.prototype");
    m.heap.add(Object::new(Kind::Format(format), prototype))
}

/// Version 8 rounds a length, where earlier ones and the constructor drop its fraction.
fn set(m: &mut Machine<'_>, id: ObjectId, attribute: Attribute, value: &Value, rounds: bool) -> Done<()> {
    let rounded = |number: f64| f64::from(truncated(number.round_ties_even()));
    let setting = match attribute {
        Display => {
            let name = value.something().map(|it| m.text(it)).transpose()?;
            Some(Setting::Text(
                name.filter(|name| matches!(&**name, "inline" | "none")).unwrap_or("block".into()),
            ))
        }
        Align if value.is_nothing() => return Ok(()),
        _ if value.is_nothing() => None,
        Align => match m.text(value)?.to_lowercase() {
            name if matches!(&*name, "left" | "center" | "right" | "justify") => {
                Some(Setting::Text(name.into()))
            }
            _ => return Ok(()),
        },
        Font => Some(Setting::Text(m.text(value)?.chars().take(64).collect::<String>().into())),
        Url | Target => Some(Setting::Text(m.text(value)?)),
        Bold | Italic | Underline | Bullet | Kerning => Some(Setting::Flag(m.truth(value))),
        Color => Some(Setting::Number((m.integer(value)? as u32).into())),
        LetterSpacing => Some(Setting::Number(m.number(value)?)),
        TabStops => {
            let stops = value.id().map(|list| m.all_elements(list)).transpose()?;
            stops
                .map(|stops| stops.iter().take(256).map(|it| m.number(it).map(rounded)).collect::<Done<_>>())
                .transpose()?
                .map(Setting::Numbers)
        }
        Size | LeftMargin | RightMargin | Indent | Leading | BlockIndent => {
            let is_signed =
                attribute == Size || m.version() >= 8 && !matches!(attribute, LeftMargin | RightMargin);
            let number = if rounds { m.number(value)? } else { m.integer(value)?.into() };
            Some(Setting::Number(rounded(if is_signed { number } else { number.max(0.0) })))
        }
    };
    if let Kind::Format(Format(settings)) = &mut m[id].kind {
        match setting {
            Some(setting) => settings.insert(attribute, setting),
            None => settings.remove(&attribute),
        };
    }
    Ok(())
}

fn get(m: &mut Machine<'_>, id: ObjectId, attribute: Attribute) -> Value {
    let Kind::Format(Format(settings)) = &m[id].kind else { return Value::Undefined };
    match settings.get(&attribute).cloned() {
        None => Value::Null,
        Some(Setting::Flag(flag)) => flag.into(),
        Some(Setting::Number(number)) => number.into(),
        Some(Setting::Text(text)) => text.into(),
        Some(Setting::Numbers(numbers)) => m.new_array(numbers.into_iter().map(Value::from)).into(),
    }
}

pub fn add(b: &mut Builder<'_>) {
    b.class("TextFormat", BUILT_IN, |m, call| {
        m.make(call.this, Kind::Format(Format([(Display, Setting::Text("block".into()))].into())));
        ATTRIBUTES[..13]
            .iter()
            .zip(call.args)
            .try_for_each(|(&(_, attribute), value)| set(m, call.this, attribute, value, false))
    });
    b.method("getTextExtent", |m, call| {
        let Kind::Format(format) = m[call.this].kind.clone() else { return Ok(None) };
        let (text, width) = (m.text(call.arg(0))?, call.given(1).map(|it| m.number(it)).transpose()?);
        let mut field = Field::new(Bounds::sized([0, 0], [width.map_or(0, twips), 0]));
        field.format.take_in(&format);
        field.set(Flag::WordWrap, width.is_some());
        field.auto_size = Some(Anchor::Left);
        field.set_text(&text);
        m.work(text.len())?;
        let layout = m.lay_out(&field, m[m.base()].movie);
        let names = ["ascent", "descent", "width", "height", "textFieldHeight", "textFieldWidth"];
        let lengths = [layout.heights, layout.size, [layout.bounds.height(), layout.bounds.width()]].concat();
        Ok(Some(m.new_record(names.into_iter().zip(lengths.into_iter().map(|length| pixels(length).into())))))
    });
    b.on("TextFormat.prototype", 0);
    let mut listed = ATTRIBUTES;
    listed.sort_by_key(|it| it.1);
    for (name, attribute) in listed {
        b.accessor(
            name,
            move |m, call| Ok(get(m, call.this, attribute)),
            move |m, call| set(m, call.this, attribute, call.arg(0), m.version() >= 8),
        );
    }
}
