//! The properties and methods of vector shapes.

use std::sync::Arc;

use greenroom_core::limits;
use greenroom_gfx::Point;

use crate::format::{Colour, Fill, Hundredths, MemberKind, MemberRef, VectorShape, Vertex};
use crate::script::library::Arguments;
use crate::script::values::{Fallible, ListKind, Value, Values, fault};
use crate::world::Playback;

const FILLS: [(&str, Fill); 3] = [("none", Fill::None), ("solid", Fill::Solid), ("gradient", Fill::Gradient)];

fn vertex_list(values: &mut Values, shape: &VectorShape) -> Fallible<Value> {
    let (heap, mut entries) = (&mut values.heap, Vec::new());
    for vertex in &shape.vertices {
        if vertex.is_first {
            entries.push(heap.new_list(ListKind::Linear, vec![Value::symbol("newCurve")])?);
        }
        let points = [vertex.at]
            .into_iter()
            .chain(vertex.handles.into_iter().flatten())
            .map(|point| heap.new_point(point));
        let points = points.collect::<Fallible<Vec<_>>>()?;
        entries.push(heap.new_properties(["vertex", "handle1", "handle2"].into_iter().zip(points))?);
    }
    heap.new_list(ListKind::Linear, entries)
}

/// The original keeps them in 16 bits.
fn short(point: Point) -> Point {
    Point::new((point.x as i16).into(), (point.y as i16).into())
}

fn too_many_vertices<T>() -> Fallible<T> {
    fault(format!("a shape of more than {} vertices", limits::SHAPE_VERTICES))
}

fn vertices_from(values: &Values, list: &Value) -> Fallible<Vec<Vertex>> {
    let (mut vertices, mut is_first) = (Vec::new(), false);
    let entries = &values.heap.list_of(list)?.items;
    if entries.len() > limits::SHAPE_VERTICES {
        return too_many_vertices();
    }
    for entry in entries {
        let point = |name| {
            values.heap.entry(entry, name).map(|point| values.heap.point(point).map(short)).transpose()
        };
        let (at, out, into) = (point("vertex")?, point("handle1")?, point("handle2")?);
        let handles = out.or(into).map(|_| [out, into].map(Option::unwrap_or_default));
        vertices.extend(at.map(|at| Vertex { at, handles, is_first }));
        is_first = at.is_none();
    }
    Ok(vertices)
}

pub fn property(values: &mut Values, shape: &VectorShape, name: &str) -> Fallible<Option<Value>> {
    let colour = |colour| Value::Colour(Colour::Rgb(colour));
    Ok(Some(match name {
        "vertexlist" => vertex_list(values, shape)?,
        "vertex" => {
            let points = shape
                .vertices
                .iter()
                .map(|vertex| values.heap.new_point(vertex.at))
                .collect::<Fallible<_>>()?;
            values.heap.new_list(ListKind::Linear, points)?
        }
        "closed" => shape.closed.into(),
        "antialias" => shape.anti_alias.into(),
        "strokewidth" => shape.stroke_width.value().into(),
        "strokecolor" => colour(shape.stroke_colour),
        "fillcolor" => colour(shape.fill_colour),
        "endcolor" => colour(shape.end_colour),
        "backgroundcolor" => colour(shape.background),
        "fillmode" => Value::symbol(FILLS[shape.fill as usize].0),
        "gradienttype" => Value::symbol(if shape.is_radial { "radial" } else { "linear" }),
        "fillscale" => shape.fill_scale.value().into(),
        "filldirection" => shape.fill_direction.value().into(),
        "filloffset" => values.heap.new_point(shape.fill_offset)?,
        "fillcycles" => shape.fill_cycles.into(),
        "regpoint" => values.heap.new_point(shape.anchor(shape.bounds()))?,
        "centerregpoint" => shape.registration.is_none().into(),
        "defaultrect" => {
            values.heap.new_rect(shape.bounds().offset(Point::ZERO - shape.bounds().top_left()))?
        }
        _ => return Ok(None),
    }))
}

impl Playback<'_> {
    fn vector_shape(&mut self, slot: MemberRef) -> Option<&mut VectorShape> {
        self.world.cast.kind(slot).filter(|kind| matches!(kind, MemberKind::VectorShape(_)))?;
        if let MemberKind::VectorShape(shape) = &mut self.world.cast.edit(slot)?.member.kind {
            Some(Arc::make_mut(shape))
        } else {
            None
        }
    }

    /// Returns whether it is a vector shape with such a property.
    pub(super) fn set_vector_property(
        &mut self,
        values: &Values,
        slot: MemberRef,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let colour = self.colour_from(values, value).map(|colour| colour.rgb(&self.world.palette.colours));
        let Some(shape) = self.vector_shape(slot) else { return Ok(false) };
        match name {
            "vertexlist" => shape.vertices = vertices_from(values, value)?,
            "vertex" => {
                for (vertex, at) in shape.vertices.iter_mut().zip(&values.heap.list_of(value)?.items) {
                    vertex.at = short(values.heap.point(at)?);
                }
            }
            "closed" => shape.closed = value.is_true(),
            "antialias" => shape.anti_alias = value.is_true(),
            "strokewidth" => shape.stroke_width = Hundredths::of(value.float()?),
            "strokecolor" => shape.stroke_colour = colour?,
            "fillcolor" => shape.fill_colour = colour?,
            "endcolor" => shape.end_colour = colour?,
            "backgroundcolor" => shape.background = colour?,
            "fillmode" => {
                shape.fill = FILLS.iter().find(|(name, _)| value.is_word(name)).map_or(Fill::None, |it| it.1)
            }
            "gradienttype" => shape.is_radial = value.is_word("radial"),
            "fillscale" => shape.fill_scale = Hundredths::of(value.float()?),
            "filldirection" => shape.fill_direction = Hundredths::of(value.float()?),
            "filloffset" => shape.fill_offset = values.heap.point(value)?,
            "fillcycles" => shape.fill_cycles = value.integer()?,
            "regpoint" => shape.registration = Some(values.heap.point(value)?),
            "centerregpoint" => shape.registration = (!value.is_true()).then(|| shape.anchor(shape.bounds())),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn vector_command(
        &mut self,
        values: &Values,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let (
            &Value::Member(slot),
            "addvertex" | "deletevertex" | "movevertex" | "movevertexhandle" | "newcurve",
        ) = (&arguments[0], name)
        else {
            return Ok(None);
        };
        let Some(VectorShape { vertices, .. }) = self.vector_shape(slot) else {
            return fault(format!("{slot} is no vector shape"));
        };
        let index = (arguments[1].integer()?.max(1) as usize - 1).min(vertices.len());
        let pair = |first: usize| {
            Ok::<_, crate::script::values::Fault>(short(Point::new(
                arguments[first].integer()?,
                arguments[first + 1].integer()?,
            )))
        };
        let is_full = vertices.len() >= limits::SHAPE_VERTICES;
        match (name, vertices.get_mut(index)) {
            ("addvertex", _) if is_full => {
                return too_many_vertices();
            }
            ("addvertex", _) => {
                let handles = values
                    .heap
                    .point(&arguments[3])
                    .ok()
                    .map(|out| [out, values.heap.point(&arguments[4]).unwrap_or_default()].map(short));
                vertices.insert(
                    index,
                    Vertex { at: short(values.heap.point(&arguments[2])?), handles, is_first: false },
                );
            }
            (_, None) => {}
            ("deletevertex", _) => drop(vertices.remove(index)),
            ("newcurve", Some(vertex)) => vertex.is_first = true,
            ("movevertex", Some(vertex)) => vertex.at = short(vertex.at + pair(2)?),
            (_, Some(vertex)) => {
                let handle =
                    &mut vertex.handles.get_or_insert_default()[usize::from(arguments[2].integer()? == 2)];
                *handle = short(*handle + pair(3)?);
            }
        }
        Ok(Some(Value::Void))
    }
}
