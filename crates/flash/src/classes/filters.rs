//! `flash.filters`, and the `filters` property.

use super::display::{of_node, to_node};
use crate::format::effect::{Blur, Filter, Shadow};
use crate::limits;
use crate::script::builtins::Builder;
use crate::script::{Done, Kind, Machine, Object, ObjectId, Value};
use crate::units::{packed, rgba};

const BLUR: Blur = Blur { size: [4.0; 2], passes: 1 };
const SHADOW: Shadow = Shadow {
    blur: BLUR,
    colour: [0, 0, 0, 255],
    distance: 4.0,
    angle: 45.0,
    strength: 1.0,
    is_inner: false,
    knocks_out: false,
    hides_object: false,
};
const GLOW: Shadow = Shadow {
    blur: Blur { size: [6.0; 2], passes: 1 },
    colour: [255, 0, 0, 255],
    distance: 0.0,
    strength: 2.0,
    ..SHADOW
};
const REPORTED: [&str; 5] = [
    "BevelFilter",
    "GradientGlowFilter",
    "GradientBevelFilter",
    "ConvolutionFilter",
    "DisplacementMapFilter",
];

/// Its class, and its properties in the order of the constructor's arguments.
fn described(filter: &Filter) -> (&str, &'static str) {
    match filter {
        Filter::Blur(_) => ("BlurFilter", "blurX blurY quality"),
        Filter::Glow(_) => ("GlowFilter", "color alpha blurX blurY strength quality inner knockout"),
        Filter::DropShadow(_) => (
            "DropShadowFilter",
            "distance angle color alpha blurX blurY strength quality inner knockout hideObject",
        ),
        Filter::ColourMatrix(_) => ("ColorMatrixFilter", "matrix"),
        Filter::Other(name) => (name, ""),
    }
}

fn filter(m: &Machine<'_>, id: ObjectId) -> Option<Filter> {
    if let Kind::Filter(filter) = &m[id].kind { Some((**filter).clone()) } else { None }
}

fn object(m: &mut Machine<'_>, filter: Filter) -> Value {
    let prototype = m.built_in(&format!("flash.filters.{}.prototype", described(&filter).0));
    m.heap.add(Object::new(Kind::Filter(Box::new(filter)), prototype)).into()
}

fn get(m: &mut Machine<'_>, filter: Filter, name: &str) -> Value {
    let it = match filter {
        Filter::Blur(blur) => Shadow { blur, ..SHADOW },
        Filter::Glow(shadow) | Filter::DropShadow(shadow) => shadow,
        Filter::ColourMatrix(matrix) => return m.new_array(matrix.into_iter().map(Value::from)).into(),
        Filter::Other(_) => return Value::Undefined,
    };
    match name {
        "blurX" => it.blur.size[0].into(),
        "blurY" => it.blur.size[1].into(),
        "quality" => i32::from(it.blur.passes).into(),
        "color" => packed(it.colour).into(),
        "alpha" => (f64::from(it.colour[3]) / 255.0).into(),
        "distance" => it.distance.into(),
        "angle" => it.angle.into(),
        "strength" => it.strength.into(),
        "inner" => it.is_inner.into(),
        "knockout" => it.knocks_out.into(),
        _ => it.hides_object.into(),
    }
}

fn set(m: &mut Machine<'_>, id: ObjectId, name: &str, value: &Value) -> Done<()> {
    let Some(mut filter) = filter(m, id) else { return Ok(()) };
    let mut change = |mut it: Shadow| {
        let (number, truth) = (m.number(value).map(|it| if it.is_nan() { 0.0 } else { it })?, m.truth(value));
        match name {
            "blurX" | "blurY" => it.blur.size[usize::from(name == "blurY")] = number.clamp(0.0, 255.0) as f32,
            "quality" => it.blur.passes = (number as u8).min(15),
            "color" => it.colour = rgba(number as i64 as i32, it.colour[3]),
            "alpha" => it.colour[3] = (number * 255.0) as u8,
            "distance" => it.distance = number as f32,
            "angle" => it.angle = (number % 360.0) as f32,
            "strength" => it.strength = number.clamp(0.0, 255.0) as f32,
            "inner" => it.is_inner = truth,
            "knockout" => it.knocks_out = truth,
            _ => it.hides_object = truth,
        }
        Ok(it)
    };
    match &mut filter {
        Filter::Blur(blur) => *blur = change(Shadow { blur: *blur, ..SHADOW })?.blur,
        Filter::Glow(shadow) | Filter::DropShadow(shadow) => *shadow = change(*shadow)?,
        Filter::ColourMatrix(matrix) => {
            let given = value.id().map(|list| m.all_elements(list)).transpose()?.unwrap_or_default();
            *matrix = (0..20)
                .map(|index| given.get(index).map_or(Ok(0.0), |it| m.number(it).map(|it| it as f32)))
                .collect::<Done<_>>()?;
        }
        Filter::Other(_) => {}
    }
    Ok(m[id].kind = Kind::Filter(Box::new(filter)))
}

pub(super) fn add_property(b: &mut Builder<'_>) {
    let get = of_node(|m, node, _| {
        let objects: Vec<_> = m[node].filters.clone().into_iter().map(|filter| object(m, filter)).collect();
        Ok(m.new_array(objects))
    });
    let set = to_node(|m, node, value| {
        let objects = value.id().map(|list| m.all_elements(list)).transpose()?.unwrap_or_default();
        Ok(m[node].filters =
            objects.iter().filter_map(|it| filter(m, it.id()?)).take(limits::LAYERS).collect())
    });
    b.accessor("filters", get, set);
}

pub fn add(b: &mut Builder<'_>) {
    b.on("flash.filters", 0).class("BitmapFilter", 0, |_, _| Ok(()));
    b.method("clone", |m, call| Ok(filter(m, call.this).map(|filter| object(m, filter))));
    let unchanged = Filter::ColourMatrix((0..20).map(|index| f32::from(index % 6 == 0)).collect());
    let built = [Filter::Blur(BLUR), Filter::Glow(GLOW), Filter::DropShadow(SHADOW), unchanged];
    for usual in built.into_iter().chain(REPORTED.map(|name| Filter::Other(name.into()))) {
        let (first, (class, names)) = (usual.clone(), described(&usual));
        b.on("flash.filters", 0).class(class, 0, move |m, call| {
            m.make(call.this, Kind::Filter(Box::new(first.clone())));
            names.split(' ').zip(call.args).try_for_each(|(name, value)| set(m, call.this, name, value))
        });
        b.extends("flash.filters.BitmapFilter");
        for name in names.split_whitespace() {
            b.accessor(
                name,
                move |m, call| Ok(filter(m, call.this).map(|it| get(m, it, name))),
                move |m, call| set(m, call.this, name, call.arg(0)),
            );
        }
    }
}
