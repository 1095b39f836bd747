//! `MovieClip`'s methods for drawing.

use greenroom_core::Error;

use super::geometry::{gradient_box, read_matrix, stored_matrix};
use super::movie_clip::of_clip;
use crate::format::shape::{Cap, Gradient, Join, Paint, Pen, Spread, Step};
use crate::limits;
use crate::script::builtins::Builder;
use crate::script::flags::BUILT_IN;
use crate::script::{Call, Done, Machine, Value};
use crate::units::{Affine, Rgba, Spot, rgba, twips};
use crate::world::drawing::Drawing;
use crate::world::node::NodeId;

fn draw<T>(m: &mut Machine<'_>, clip: NodeId, act: impl FnOnce(&mut Drawing) -> T) -> Option<T> {
    m.heap.note_bytes(64);
    m[clip].clip_mut().map(|clip| act(clip.drawing.get_or_insert_default()))
}

fn colour(m: &mut Machine<'_>, rgb: &Value, percent: Option<&Value>) -> Done<Rgba> {
    let (rgb, percent) = (m.integer(rgb)?, percent.map_or(Ok(100.0), |it| m.number(it))?);
    Ok(rgba(rgb, (percent * 255.0 / 100.0) as u8))
}

fn gradient(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Option<Paint>> {
    let [
        kind,
        Value::Object(colours),
        Value::Object(alphas),
        Value::Object(ratios),
        Value::Object(matrix),
        ..,
    ] = call.args
    else {
        return Ok(None);
    };
    let focus = match &*m.text(kind)? {
        "linear" => None,
        "radial" => Some((m.number(call.arg(7))?.clamp(-1.0, 1.0) * 256.0) as i16),
        _ => return Ok(None),
    };
    let (colours, alphas, ratios) =
        (m.all_elements(*colours)?, m.all_elements(*alphas)?, m.all_elements(*ratios)?);
    if colours.len() != alphas.len() || colours.len() != ratios.len() {
        return Ok(None);
    }
    let stops = (0..colours.len().min(15))
        .map(|it| Ok((m.number(&ratios[it])? as u8, colour(m, &colours[it], Some(&alphas[it]))?)));
    let stops = stops.collect::<Done<_>>()?;
    let mut numbers =
        |names: &[&str]| names.iter().map(|name| m.get_number(*matrix, name)).collect::<Done<Vec<_>>>();
    let (boxed, old) = (numbers(&["w", "h", "r", "x", "y"])?, numbers(&["a", "b", "d", "e", "g", "h"])?);
    let matrix = if m.get(*matrix, "matrixType")? == "box".into() {
        gradient_box([boxed[0], boxed[1]], boxed[2], [boxed[3], boxed[4]])
    } else if m.has(*matrix, "tx") {
        read_matrix(m, *matrix)?
    } else {
        // Flash 6's matrix of nine takes a gradient that is one pixel wide.
        Affine::scaling(1.0 / 1638.4, 1.0 / 1638.4).then(Affine(std::array::from_fn(|index| old[index])))
    };
    let spread = match &*m.text(call.arg(5))? {
        "reflect" => Spread::Reflect,
        "repeat" => Spread::Repeat,
        _ => Spread::Pad,
    };
    Ok(Some(Paint::Gradient(Box::new(Gradient { matrix: stored_matrix(matrix), stops, spread, focus }))))
}

fn line(m: &mut Machine<'_>, call: &Call<'_>) -> Done<Option<(Paint, Pen)>> {
    let Some(width) = call.given(0).map(|it| m.number(it)).transpose()? else { return Ok(None) };
    let (paint, is_fixed) =
        (Paint::Solid(colour(m, call.arg(1), call.given(2))?), *call.arg(4) == "none".into());
    let cap = match &*m.text(call.arg(5))? {
        "none" => Cap::Butt,
        "square" => Cap::Square,
        _ => Cap::Round,
    };
    let join = match &*m.text(call.arg(6))? {
        "miter" => Join::Miter(call.given(7).map_or(Ok(3.0), |it| m.number(it))? as u8),
        "bevel" => Join::Bevel,
        _ => Join::Round,
    };
    Ok(Some((paint, Pen { width: twips(width.clamp(0.0, 255.0)) as u16, cap, join, is_fixed })))
}

fn add_step(
    m: &mut Machine<'_>,
    clip: NodeId,
    args: &[Value],
    points: usize,
    step: fn(&[Spot]) -> Step,
) -> Done<()> {
    let Some(args) = args.get(..2 * points) else { return Ok(()) };
    let numbers = args.iter().map(|it| m.number(it).map(twips)).collect::<Done<Vec<_>>>()?;
    if draw(m, clip, |drawing| drawing.add(step(numbers.as_chunks().0))) == Some(false) {
        m.output.report(Error::too_large(format!(
            "a script draws over {} lines in one clip",
            limits::DRAWN_STEPS
        )));
    }
    Ok(())
}

pub fn add(b: &mut Builder<'_>) {
    b.on("MovieClip.prototype", BUILT_IN).since(6).numbered(901, 1);
    b.method(
        "beginFill",
        of_clip(|m, clip, call| {
            let paint = call.given(0).map(|rgb| colour(m, rgb, call.given(1))).transpose()?.map(Paint::Solid);
            Ok(draw(m, clip, |drawing| drawing.set_fill(paint)))
        }),
    );
    b.method(
        "beginGradientFill",
        of_clip(|m, clip, call| {
            gradient(m, call).map(|paint| draw(m, clip, |drawing| drawing.set_fill(paint)))
        }),
    );
    b.method(
        "moveTo",
        of_clip(|m, clip, call| add_step(m, clip, call.args, 1, |spots| Step::Move(spots[0]))),
    );
    b.method(
        "lineTo",
        of_clip(|m, clip, call| add_step(m, clip, call.args, 1, |spots| Step::Line(spots[0]))),
    );
    b.method(
        "curveTo",
        of_clip(|m, clip, call| add_step(m, clip, call.args, 2, |spots| Step::Curve(spots[0], spots[1]))),
    );
    b.method(
        "lineStyle",
        of_clip(|m, clip, call| line(m, call).map(|line| draw(m, clip, |drawing| drawing.set_line(line)))),
    );
    b.method("endFill", of_clip(|m, clip, _| Ok(draw(m, clip, |drawing| drawing.set_fill(None)))));
    b.method("clear", of_clip(|m, clip, _| Ok(m[clip].clip_mut().map(|clip| clip.drawing = None))));
    b.since(8).method(
        "lineGradientStyle",
        of_clip(|m, clip, call| {
            Ok(gradient(m, call)?.and_then(|paint| draw(m, clip, |drawing| drawing.set_line_paint(paint))))
        }),
    );
    b.unnumbered().missing("beginBitmapFill");
}
