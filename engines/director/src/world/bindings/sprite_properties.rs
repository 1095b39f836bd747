//! `the ... of sprite`.

use greenroom_gfx::{Point, Rect};

use crate::draw::Quad;
use crate::format::{CellType, Colour, Hundredths, Ink, MemberKind, MemberRef, Version};
use crate::script::library::Arguments;
use crate::script::values::{Fallible, ListKind, Value, Values, fault};
use crate::world::Playback;
use crate::world::channels::{Cursor, SpriteId};
use crate::world::scene::turned;

impl Playback<'_> {
    /// A channel that does not exist reads as an empty one.
    pub(super) fn sprite_property(
        &mut self,
        values: &mut Values,
        number: i32,
        name: &str,
    ) -> Fallible<Option<Value>> {
        let sprite = self.world.channels.id(number);
        let channel = sprite.and_then(|sprite| self.world.channels.get(sprite)).cloned().unwrap_or_default();
        let (cell, movie) = (&channel.cell, self.world.cast.movie().clone());
        let mut rect = || sprite.map(|sprite| self.sprite_rect(sprite)).unwrap_or_default();
        let number_of = |slot: Option<MemberRef>| Value::from(slot.map_or(0, MemberRef::lingo_number));
        let span = || {
            movie.score.span(channel.life.span).unwrap_or_default().map(|frame| Value::count(frame as usize))
        };
        Ok(Some(match name {
            "loch" => cell.location.x.into(),
            "locv" => cell.location.y.into(),
            "loc" => values.heap.new_point(cell.location)?,
            "left" => rect().left.into(),
            "top" => rect().top.into(),
            "right" => rect().right.into(),
            "bottom" => rect().bottom.into(),
            "width" => self.cell_rect(cell).unwrap_or_default().width().into(),
            "height" => self.cell_rect(cell).unwrap_or_default().height().into(),
            "rect" => values.heap.new_rect(rect())?,
            "castnum" => number_of(cell.member),
            "membernum" => cell.member.map_or(0, |slot| slot.number).into(),
            "castlibnum" => cell.member.map_or(0, |slot| slot.library).into(),
            "member" => Value::Member(cell.member.unwrap_or(MemberRef::new(0))),
            "spritenum" => number.into(),
            "scriptnum" => number_of(
                cell.script.or_else(|| movie.score.behaviours(channel.life.span).next().map(|it| it.script)),
            ),
            "scriptinstancelist" => {
                let Some(life) = sprite
                    .and_then(|sprite| self.world.channels.get_mut(sprite))
                    .map(|channel| &mut channel.life)
                else {
                    return values.heap.new_list(ListKind::Linear, Vec::new()).map(Some);
                };
                if life.behaviours.is_void() {
                    life.behaviours = values.heap.new_list(ListKind::Linear, Vec::new())?;
                }
                life.behaviours.clone()
            }
            "scriptlist" => {
                let pair = |it: crate::format::Behaviour<'_>| {
                    values
                        .heap
                        .new_list(ListKind::Linear, vec![Value::Member(it.script), it.parameters.into()])
                };
                let pairs = movie.score.behaviours(channel.life.span).map(pair).collect::<Fallible<_>>()?;
                values.heap.new_list(ListKind::Linear, pairs)?
            }
            "startframe" => span()[0].clone(),
            "endframe" => span()[1].clone(),
            "locz" => channel.layer.unwrap_or(number).into(),
            "rotation" => cell.rotation.value().into(),
            "skew" => cell.skew.value().into(),
            "fliph" => cell.flip_h.into(),
            "flipv" => cell.flip_v.into(),
            "quad" => {
                let warped = sprite.and_then(|sprite| self.sprite(sprite)?.quad);
                let corners = warped
                    .unwrap_or_else(|| turned(cell, self.cell_rect(cell).unwrap_or_default()))
                    .corners();
                let points = corners
                    .into_iter()
                    .map(|corner| values.heap.new_list(ListKind::Point, corner.map(Value::from).into()));
                let points = points.collect::<Fallible<_>>()?;
                values.heap.new_list(ListKind::Linear, points)?
            }
            "color" => Value::Colour(cell.fore_colour),
            "bgcolor" => Value::Colour(cell.back_colour),
            "blendlevel" => cell.blend.into(),
            "tweened" => true.into(),
            "type" => cell.kind.0.into(),
            "ink" => cell.ink.number().into(),
            "blend" => ((i32::from(cell.blend) * 100 + 127) / 255).into(),
            "forecolor" => cell.fore_colour.index(&self.world.palette.colours).into(),
            "backcolor" => cell.back_colour.index(&self.world.palette.colours).into(),
            "linesize" => cell.line_size.into(),
            "pattern" => cell.pattern.into(),
            "stretch" => cell.stretch.into(),
            "trails" => cell.trails.into(),
            "moveablesprite" => cell.moveable.into(),
            "editabletext" | "editable" => cell.editable.into(),
            "puppet" => channel.puppet.into(),
            "visible" | "visibility" => (!channel.hidden).into(),
            "immediate" => channel.immediate.into(),
            "constraint" => channel.constraint.map_or(0, |sprite| sprite.0).into(),
            "scorecolor" => 0.into(),
            "cursor" => match channel.cursor {
                Cursor::Unset => 0.into(),
                Cursor::Numbered(number) => number.into(),
                Cursor::Members { image, mask } => {
                    let slots =
                        [Some(image), mask].into_iter().flatten().map(|slot| slot.lingo_number().into());
                    values.heap.new_list(ListKind::Linear, slots.collect())?
                }
            },
            _ if self.is_video_property(sprite, name) => self.video_sprite_property(sprite, name),
            "scrolltop" | "antialias" | "text" if let Some(slot) = cell.member => {
                return self.member_property(values, &Value::Member(slot), name);
            }
            _ => return Ok(None),
        }))
    }

    /// `mapStageToMember` and `mapMemberToStage`. A point outside the sprite gives void.
    pub(super) fn sprite_mapping(
        &mut self,
        values: &mut Values,
        name: &str,
        arguments: Arguments,
    ) -> Fallible<Option<Value>> {
        let ("mapstagetomember" | "mapmembertostage") = name else { return Ok(None) };
        let (id, at) = (self.sprite_id(&arguments[0])?, values.heap.point(&arguments[1])?);
        let size = id.and_then(|id| self.world.cast.kind(self.world.channels.get(id)?.cell.member?)?.rect());
        let mapped = id.and_then(|id| self.sprite(id)).zip(size).and_then(|(sprite, size)| {
            let picture = Rect::new(0, 0, size.width(), size.height());
            match name {
                "mapstagetomember" => sprite.rect.contains(at).then(|| sprite.source_of(picture)(at))?,
                _ => picture.contains(at).then(|| sprite.place_of(picture, at)),
            }
        });
        mapped.map_or(Ok(Value::Void), |point| values.heap.new_point(point)).map(Some)
    }

    pub(super) fn set_sprite_rect(&mut self, sprite: SpriteId, rect: Rect) {
        let (left, top) = (rect.left.min(rect.right), rect.top.min(rect.bottom));
        if let Some(channel) = self.world.channels.get_mut(sprite) {
            channel.quad = None;
            let cell = &mut channel.cell;
            (cell.width, cell.height, cell.stretch) =
                (rect.width().saturating_abs(), rect.height().saturating_abs(), true);
        }
        let shift = Point::new(left, top) - self.sprite_rect(sprite).top_left();
        if let Some(channel) = self.world.channels.get_mut(sprite) {
            channel.cell.location = channel.cell.location + shift;
        }
    }

    fn resize_sprite(&mut self, sprite: SpriteId, width: Option<i32>, height: Option<i32>) {
        let cell = self.world.channels.get(sprite).map(|channel| channel.cell).unwrap_or_default();
        let rect = self.cell_rect(&cell).unwrap_or(Rect::new(0, 0, cell.width, cell.height));
        if let Some(channel) = self.world.channels.get_mut(sprite) {
            channel.quad = None;
            let cell = &mut channel.cell;
            (cell.width, cell.height) =
                (width.unwrap_or(rect.width()).max(0), height.unwrap_or(rect.height()).max(0));
            cell.stretch = true;
        }
    }

    /// An unstretched sprite takes the size of its new member.
    fn set_sprite_member(&mut self, sprite: SpriteId, slot: Option<MemberRef>) {
        let kind = slot.and_then(|slot| self.world.cast.kind(slot));
        let Some(channel) = self.world.channels.get_mut(sprite).filter(|channel| channel.cell.member != slot)
        else {
            return;
        };
        if channel.is_empty() && channel.cell.fore_colour == channel.cell.back_colour {
            (channel.cell.fore_colour, channel.cell.back_colour, channel.cell.blend) =
                (Colour::BLACK, Colour::WHITE, 255);
        }
        channel.set_member(slot);
        let cell = &mut channel.cell;
        if cell.kind == CellType::EMPTY || cell.kind.shape().is_some() {
            cell.kind = CellType::MEMBER;
        }
        if let Some(rect) = kind.and_then(MemberKind::rect).filter(|_| !cell.stretch) {
            (cell.width, cell.height) = (rect.width(), rect.height());
        }
        if let Some(MemberKind::Shape(shape)) = kind {
            cell.line_size = shape.line_size;
        }
    }

    /// A list of four points.
    pub(super) fn quad_from(&self, values: &Values, list: &Value) -> Fallible<Quad> {
        let corner = |point: &Value| match &values.heap.list_of(point)?.items[..] {
            [x, y] => Ok([x.float()?, y.float()?]),
            _ => fault("expected a point"),
        };
        match &values.heap.list_of(list)?.items[..] {
            [a, b, c, d] => Ok(Quad::new([corner(a)?, corner(b)?, corner(c)?, corner(d)?])),
            _ => fault("expected four points"),
        }
    }

    fn move_edge(&mut self, sprite: SpriteId, edge: &str, to: i32) {
        let rect = self.sprite_rect(sprite);
        self.set_sprite_rect(
            sprite,
            match edge {
                "left" => Rect { left: to, ..rect },
                "top" => Rect { top: to, ..rect },
                "right" => Rect { right: to, ..rect },
                _ => Rect { bottom: to, ..rect },
            },
        );
    }

    /// Returns whether there is such a property.
    pub(super) fn set_sprite_property(
        &mut self,
        values: &Values,
        number: i32,
        name: &str,
        value: &Value,
    ) -> Fallible<bool> {
        let Some(sprite) = self.world.channels.id(number) else { return Ok(true) };
        let constraint = if name == "constraint" { self.sprite_id(value)? } else { None };
        let cursor = if name == "cursor" { self.cursor_from(values, value)? } else { Cursor::Unset };
        let colour = if name.ends_with("color") { self.colour_from(values, value)? } else { Colour::WHITE };
        let quad = (name == "quad").then(|| self.quad_from(values, value)).transpose()?;
        let Some(channel) = self.world.channels.get_mut(sprite) else { return Ok(true) };
        let (location, cell) = (channel.cell.location, &mut channel.cell);
        // The original keeps coordinates in 16 bits.
        let coordinate = || {
            value
                .integer()
                .map(|integer| if values.version < Version::D7 { i32::from(integer as i16) } else { integer })
        };
        let slot = cell.member.unwrap_or(MemberRef::new(0));
        match name {
            "loch" => self.move_sprite(sprite, Point::new(coordinate()?, location.y)),
            "locv" => self.move_sprite(sprite, Point::new(location.x, coordinate()?)),
            "loc" => self.move_sprite(sprite, values.heap.point(value)?),
            "rect" => self.set_sprite_rect(sprite, values.heap.rect(value)?),
            "width" => self.resize_sprite(sprite, Some(coordinate()?), None),
            "height" => self.resize_sprite(sprite, None, Some(coordinate()?)),
            "left" | "top" | "right" | "bottom" => self.move_edge(sprite, name, coordinate()?),
            // A plain number stays in the sprite's own library.
            "membernum" if let Value::Integer(number @ 1..=0xFFFF) = *value => {
                self.set_sprite_member(sprite, Some(MemberRef { number: number as u16, ..slot }))
            }
            "castnum" | "membernum" | "member" => self.set_sprite_member(sprite, self.slot(value)),
            "castlibnum" => {
                self.set_sprite_member(sprite, Some(MemberRef { library: self.library(value), ..slot }))
            }
            "scriptinstancelist" => channel.life.behaviours = value.clone(),
            "locz" => channel.layer = (!value.is_void()).then(|| value.integer()).transpose()?,
            "rotation" => (cell.rotation, channel.quad) = (Hundredths::of(value.float()?), None),
            "skew" => (cell.skew, channel.quad) = (Hundredths::of(value.float()?), None),
            "fliph" => cell.flip_h = value.is_true(),
            "flipv" => cell.flip_v = value.is_true(),
            "quad" => {
                channel.quad =
                    quad.map(|quad| quad.map(|[x, y]| [x - f64::from(location.x), y - f64::from(location.y)]))
            }
            "blendlevel" => cell.blend = value.integer()?.clamp(0, 255) as u8,
            "scrolltop" | "antialias" | "text" if slot.number != 0 => {
                return self.set_member_property(values, &Value::Member(slot), name, value);
            }
            "scriptnum" => cell.script = MemberRef::stored(value.integer()? as u16),
            "type" => {
                cell.kind = CellType(value.integer()? as u8);
                cell.member.take_if(|_| cell.kind == CellType::EMPTY);
            }
            "ink" => cell.ink = Ink::from_number(value.integer()? as u8).unwrap_or_default(),
            "blend" => cell.blend = ((value.integer()?.clamp(0, 100) * 255 + 50) / 100) as u8,
            "forecolor" | "color" => cell.fore_colour = colour,
            "backcolor" | "bgcolor" => cell.back_colour = colour,
            "linesize" => cell.line_size = value.integer()?.clamp(0, 15) as u8,
            "pattern" => cell.pattern = value.integer()? as u16,
            "stretch" => cell.stretch = value.is_true(),
            "trails" => cell.trails = value.is_true(),
            "moveablesprite" => cell.moveable = value.is_true(),
            "editabletext" | "editable" => cell.editable = value.is_true(),
            "puppet" => channel.set_puppet(value.is_true()),
            "visible" | "visibility" => channel.hidden = !value.is_true(),
            "immediate" => channel.immediate = value.is_true(),
            "constraint" => channel.constraint = constraint,
            "cursor" => channel.cursor = cursor,
            "scorecolor" | "tweened" => {}
            _ if self.is_video_property(Some(sprite), name) => {
                self.set_video_sprite_property(sprite, name, value)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
