//! `the ... of sprite`.

use greenroom_gfx::{Point, Rect};

use crate::format::{CellType, Ink, MemberKind, MemberRef};
use crate::script::values::{Fallible, ListKind, Value, Values};
use crate::world::Playback;
use crate::world::channels::{Cursor, SpriteId};

const VIDEO_PROPERTIES: &[&str] = &["movierate", "movietime", "starttime", "stoptime", "volume"];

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
        let cell = &channel.cell;
        let mut rect = || sprite.map(|sprite| self.sprite_rect(sprite)).unwrap_or_default();
        let number_of = |slot: Option<MemberRef>| Value::from(slot.map_or(0, |slot| slot.number));
        Ok(Some(match name {
            "loch" => cell.location.x.into(),
            "locv" => cell.location.y.into(),
            "loc" => values.heap.new_point(cell.location)?,
            "left" => rect().left.into(),
            "top" => rect().top.into(),
            "right" => rect().right.into(),
            "bottom" => rect().bottom.into(),
            "width" => rect().width().into(),
            "height" => rect().height().into(),
            "rect" => values.heap.new_rect(rect())?,
            "castnum" | "membernum" => number_of(cell.member),
            "scriptnum" => number_of(cell.script),
            "type" => cell.kind.0.into(),
            "ink" => cell.ink.number().into(),
            "blend" => ((i32::from(cell.blend) * 100 + 127) / 255).into(),
            "forecolor" => cell.fore_colour.into(),
            "backcolor" => cell.back_colour.into(),
            "linesize" => cell.line_size.into(),
            "pattern" => cell.pattern.into(),
            "stretch" => cell.stretch.into(),
            "trails" => cell.trails.into(),
            "moveablesprite" => cell.moveable.into(),
            "editabletext" => cell.editable.into(),
            "puppet" => channel.puppet.into(),
            "visible" => (!channel.hidden).into(),
            "immediate" => channel.immediate.into(),
            "constraint" => channel.constraint.map_or(0, |sprite| sprite.0).into(),
            "scorecolor" => 0.into(),
            "cursor" => match channel.cursor {
                Cursor::Unset => 0.into(),
                Cursor::Numbered(number) => number.into(),
                Cursor::Members { image, mask } => {
                    let slots = [Some(image), mask].into_iter().flatten().map(|slot| slot.number.into());
                    values.heap.new_list(ListKind::Linear, slots.collect())?
                }
            },
            _ if VIDEO_PROPERTIES.contains(&name) => self.unimplemented("cast member", "digitalVideo"),
            _ => return Ok(None),
        }))
    }

    pub(super) fn set_sprite_rect(&mut self, sprite: SpriteId, rect: Rect) {
        let (left, top) = (rect.left.min(rect.right), rect.top.min(rect.bottom));
        if let Some(channel) = self.world.channels.get_mut(sprite) {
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
        let rect = self.sprite_rect(sprite);
        if let Some(channel) = self.world.channels.get_mut(sprite) {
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
            (channel.cell.fore_colour, channel.cell.back_colour, channel.cell.blend) = (255, 0, 255);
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
        let Some(channel) = self.world.channels.get_mut(sprite) else { return Ok(true) };
        let (location, cell) = (channel.cell.location, &mut channel.cell);
        // The original keeps coordinates in 16 bits.
        let coordinate = || value.integer().map(|integer| i32::from(integer as i16));
        match name {
            "loch" => self.move_sprite(sprite, Point::new(coordinate()?, location.y)),
            "locv" => self.move_sprite(sprite, Point::new(location.x, coordinate()?)),
            "loc" => self.move_sprite(sprite, values.heap.point(value)?),
            "rect" => self.set_sprite_rect(sprite, values.heap.rect(value)?),
            "width" => self.resize_sprite(sprite, Some(coordinate()?), None),
            "height" => self.resize_sprite(sprite, None, Some(coordinate()?)),
            "castnum" | "membernum" => self.set_sprite_member(sprite, self.slot(value)),
            "scriptnum" => cell.script = MemberRef::stored(value.integer()? as u16),
            "type" => {
                cell.kind = CellType(value.integer()? as u8);
                cell.member.take_if(|_| cell.kind == CellType::EMPTY);
            }
            "ink" => cell.ink = Ink::from_number(value.integer()? as u8).unwrap_or_default(),
            "blend" => cell.blend = ((value.integer()?.clamp(0, 100) * 255 + 50) / 100) as u8,
            "forecolor" => cell.fore_colour = value.integer()? as u8,
            "backcolor" => cell.back_colour = value.integer()? as u8,
            "linesize" => cell.line_size = value.integer()?.clamp(0, 15) as u8,
            "pattern" => cell.pattern = value.integer()? as u16,
            "stretch" => cell.stretch = value.is_true(),
            "trails" => cell.trails = value.is_true(),
            "moveablesprite" => cell.moveable = value.is_true(),
            "editabletext" => cell.editable = value.is_true(),
            "puppet" => channel.set_puppet(value.is_true()),
            "visible" => channel.hidden = !value.is_true(),
            "immediate" => channel.immediate = value.is_true(),
            "constraint" => channel.constraint = constraint,
            "cursor" => channel.cursor = cursor,
            "scorecolor" => {}
            _ if VIDEO_PROPERTIES.contains(&name) => drop(self.unimplemented("cast member", "digitalVideo")),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
