//! `flash.geom.Matrix`, `ColorTransform` and `Transform`.

use super::display::{of_node, to_node};
use super::rectangle::{add_class, arguments, listed, numbers, of_bounds, point, put};
use crate::script::builtins::Builder;
use crate::script::flags::HIDDEN;
use crate::script::number::wrapped;
use crate::script::{Call, Done, Kind, Machine, ObjectId, Value};
use crate::units::{Affine, Matrix, Tint, pixels, rgba, twips};
use crate::world::node::NodeId;

const MATRIX: [&str; 6] = ["a", "b", "c", "d", "tx", "ty"];
const IDENTITY: [i32; 6] = [1, 0, 0, 1, 0, 0];
#[rustfmt::skip]
const CHANNELS: [&str; 8] = [
    "redMultiplier", "greenMultiplier", "blueMultiplier", "alphaMultiplier", "redOffset", "greenOffset", "blueOffset", "alphaOffset",
];

pub(super) fn read_matrix(m: &mut Machine<'_>, id: ObjectId) -> Done<Affine> {
    numbers(m, &id.into(), MATRIX).map(Affine)
}

/// From one that moves by pixels.
pub(super) fn stored_matrix(Affine([a, b, c, d, x, y]): Affine) -> Matrix {
    Matrix {
        axes: [a, b, c, d].map(|it| if it.is_nan() { 0.0 } else { it as f32 }),
        shift: [x, y].map(twips),
    }
}

fn boxed([across, down]: [f64; 2], turn: f64, [x, y]: [f64; 2]) -> Affine {
    let (sin, cos) = libm::sincos(turn);
    Affine([cos * across, sin * down, -sin * across, cos * down, x, y])
}

pub(super) fn gradient_box(size: [f64; 2], turn: f64, corner: [f64; 2]) -> Affine {
    boxed(size.map(|side| side / 1638.4), turn, [0, 1].map(|axis| corner[axis] + size[axis] / 2.0))
}

fn add_matrix(b: &mut Builder<'_>) {
    add_class(b, "Matrix", MATRIX, MATRIX, IDENTITY);
    type Change = fn(&mut Machine<'_>, Affine, &Call<'_>) -> Done<Affine>;
    fn given(m: &mut Machine<'_>, call: &Call<'_>) -> Done<[f64; 5]> {
        let given: [f64; 5] = arguments(m, call.args)?;
        Ok(std::array::from_fn(|index| if index >= call.args.len().max(2) { 0.0 } else { given[index] }))
    }
    let changes: [(&str, Change); 8] = [
        ("concat", |m, old, call| numbers(m, call.arg(0), MATRIX).map(|outer| old.then(Affine(outer)))),
        ("invert", |_, old, _| Ok(old.inverse().unwrap_or(Affine::moving(0.0, 0.0)))),
        ("createBox", |m, _, call| {
            given(m, call).map(|[across, down, turn, x, y]| boxed([across, down], turn, [x, y]))
        }),
        ("createGradientBox", |m, _, call| {
            given(m, call).map(|[width, height, turn, x, y]| gradient_box([width, height], turn, [x, y]))
        }),
        ("identity", |_, _, _| Ok(Affine::moving(0.0, 0.0))),
        ("rotate", |m, old, call| arguments(m, call.args).map(|[turn]| old.then(Affine::turning(turn)))),
        ("translate", |m, Affine([a, b, c, d, x, y]), call| {
            arguments(m, call.args).map(|[right, down]| Affine([a, b, c, d, x + right, y + down]))
        }),
        ("scale", |m, old, call| arguments(m, call.args).map(|[x, y]| old.then(Affine::scaling(x, y)))),
    ];
    for (name, change) in changes {
        b.method(name, move |m, call| {
            let Affine(new) = read_matrix(m, call.this).and_then(|old| change(m, old, call))?;
            put(m, call.this, MATRIX, new)
        });
    }
    for (name, moves) in [("deltaTransformPoint", false), ("transformPoint", true)] {
        b.method(name, move |m, call| {
            let (mut matrix, at) = (read_matrix(m, call.this)?, numbers(m, call.arg(0), ["x", "y"])?);
            matrix.0[4..].iter_mut().filter(|_| !moves).for_each(|shift| *shift = 0.0);
            point(m, matrix.apply(at))
        });
    }
}

fn channels<'a>(m: &'a mut Machine<'_>, id: ObjectId) -> Option<&'a mut [f64; 8]> {
    if let Kind::ColourTransform(channels) = &mut m[id].kind { Some(channels) } else { None }
}

fn add_colour_transform(b: &mut Builder<'_>) {
    b.on("flash.geom", 0).class("ColorTransform", 0, |m, call| {
        let channels = if call.args.len() >= 8 {
            arguments(m, call.args)?
        } else {
            [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0]
        };
        Ok(m.make(call.this, Kind::ColourTransform(Box::new(channels))))
    });
    for index in [3, 0, 1, 2, 7, 4, 5, 6] {
        b.accessor(
            CHANNELS[index],
            move |m, call| Ok(channels(m, call.this).map(|it| it[index])),
            move |m, call| {
                m.number(call.arg(0))
                    .map(|new| channels(m, call.this).into_iter().for_each(|it| it[index] = new))
            },
        );
    }
    b.accessor(
        "rgb",
        |m, call| {
            Ok(channels(m, call.this).map(|it| wrapped(it[4]) << 16 | wrapped(it[5]) << 8 | wrapped(it[6])))
        },
        |m, call| {
            let [red, green, blue, _] = rgba(m.integer(call.arg(0))?, 0).map(f64::from);
            Ok(channels(m, call.this)
                .into_iter()
                .for_each(|it| *it = [0.0, 0.0, 0.0, it[3], red, green, blue, it[7]]))
        },
    );
    b.method("concat", |m, call| {
        let inner = call.arg(0).id().and_then(|id| channels(m, id).copied());
        Ok(inner.zip(channels(m, call.this)).map(|(inner, own)| {
            (0..4).for_each(|at| {
                (own[at], own[at + 4]) = (own[at] * inner[at], own[at + 4] + own[at] * inner[at + 4])
            });
        }))
    });
    b.method("toString", |m, call| {
        super::rectangle::values(m, &call.this.into(), CHANNELS).and_then(|parts| listed(m, CHANNELS, parts))
    });
}

fn subject(m: &Machine<'_>, id: ObjectId) -> Option<NodeId> {
    if let Kind::Transform(node) = m[id].kind { m.living(node) } else { None }
}

fn matrix_object(m: &mut Machine<'_>, Matrix { axes, shift }: Matrix) -> Done {
    let parts: Vec<_> = axes.map(f64::from).into_iter().chain(shift.map(pixels)).map(Value::from).collect();
    m.construct_built_in("flash.geom.Matrix", &parts)
}

fn tint_object(m: &mut Machine<'_>, Tint { times, plus }: Tint) -> Done {
    let parts: Vec<_> = times
        .map(|it| f64::from(it) / 256.0)
        .into_iter()
        .chain(plus.map(f64::from))
        .map(Value::from)
        .collect();
    m.construct_built_in("flash.geom.ColorTransform", &parts)
}

fn add_transform(b: &mut Builder<'_>) {
    b.on("flash.geom", 0).class("Transform", 0, |m, call| {
        let node = m.object(call.arg(0)).and_then(|id| m.as_node(id)).filter(|_| call.args.len() == 1);
        Ok(node.map_or(Value::Null, |node| m.make(call.this, Kind::Transform(node)).into()))
    });
    let get = |act: fn(&mut Machine<'_>, NodeId) -> Done| {
        move |m: &mut Machine<'_>, call: &Call<'_>| subject(m, call.this).map(|node| act(m, node)).transpose()
    };
    b.accessor("matrix", get(|m, node| matrix_object(m, m[node].matrix)), |m, call| {
        let source = call.arg(0).id().filter(|&id| MATRIX.iter().all(|name| m.own(id, name).is_some()));
        let Some((node, source)) = subject(m, call.this).zip(source) else { return Ok(()) };
        let matrix = stored_matrix(read_matrix(m, source)?);
        m[node].set_matrix(matrix);
        Ok(m[node].is_moved_by_script = true)
    });
    b.getter("concatenatedMatrix", get(|m, node| matrix_object(m, m.to_stage(node))));
    b.accessor("colorTransform", get(|m, node| tint_object(m, m[node].tint)), |m, call| {
        let Some((node, new)) =
            subject(m, call.this).zip(call.arg(0).id().and_then(|id| channels(m, id).copied()))
        else {
            return Ok(());
        };
        m[node].tint = Tint {
            times: [0, 1, 2, 3].map(|at| (new[at] * 256.0) as i16),
            plus: [4, 5, 6, 7].map(|at| new[at] as i16),
        };
        Ok(m[node].is_moved_by_script = true)
    });
    let whole_tint = get(|m, node| {
        tint_object(m, m.lineage(node).fold(Tint::default(), |inner, outer| m[outer].tint.around(&inner)))
    });
    b.getter("concatenatedColorTransform", whole_tint);
    b.getter(
        "pixelBounds",
        get(|m, node| {
            let bounds = m.stage_bounds(node);
            of_bounds(m, bounds.unwrap_or_default())
        }),
    );
    let copy = to_node(|m, node, value| {
        let Some((matrix, tint)) =
            value.id().and_then(|id| subject(m, id)).map(|it| (m[it].matrix, m[it].tint))
        else {
            return Ok(());
        };
        m[node].set_matrix(matrix);
        Ok((m[node].tint, m[node].is_moved_by_script) = (tint, true))
    });
    let own = of_node(|m, node, _| m.construct_built_in("flash.geom.Transform", &[node.into()]));
    b.on("MovieClip.prototype", HIDDEN).since(8).accessor("transform", own, copy);
}

pub fn add(b: &mut Builder<'_>) {
    add_matrix(b);
    add_colour_transform(b);
    add_transform(b);
}
