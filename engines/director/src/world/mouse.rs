//! Clicks, drags, hilites and the cursor.

use greenroom_core::{Picture, Pointer, Rgb};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::Playback;
use super::channels::{Channel, Cursor, SpriteId};
use super::events::{EventKind, Message};
use super::tasks::Task;
use crate::assets::Bitmap;
use crate::format::{BoxType, ButtonKind, MemberKind, MemberRef};
use crate::script::machine::Machine;

/// From the button going down until its release has been handled.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Press {
    pub sprite: Option<SpriteId>,
    member: Option<MemberRef>,
    /// Of a moveable sprite: its place less the pointer's.
    grip: Option<Point>,
    /// Whether the sprite is shown pressed.
    pub hilite: bool,
    on_menus: bool,
}

impl Playback<'_> {
    /// The frontmost sprite at a point that passes `test`.
    pub(super) fn sprite_at(
        &mut self,
        at: Point,
        test: impl Fn(&Self, &Channel) -> bool,
    ) -> Option<SpriteId> {
        let candidates: Vec<_> = self
            .world
            .channels
            .by_depth()
            .into_iter()
            .rev()
            .filter(|(_, it)| test(self, it))
            .map(|(id, _)| id)
            .collect();
        candidates.into_iter().find(|&sprite| self.hits(sprite, at))
    }

    fn kind_in(&self, channel: &Channel) -> Option<&MemberKind> {
        self.world.cast.kind(channel.cell.member?)
    }

    /// The frontmost that has a use for the mouse.
    fn active_sprite_at(&mut self, machine: &Machine, at: Point) -> Option<SpriteId> {
        let may_be = |channel: &Channel| !channel.life.behaviours.is_void() || self.is_active(channel);
        let candidates: Vec<_> = self
            .world
            .channels
            .by_depth()
            .into_iter()
            .rev()
            .filter(|(_, it)| may_be(it))
            .map(|(id, _)| id)
            .collect();
        candidates.into_iter().find(|&sprite| {
            self.hits(sprite, at)
                && (self.world.channels.get(sprite).is_some_and(|it| self.is_active(it))
                    || self.listens_to_mouse(machine, sprite))
        })
    }

    fn listens_to_mouse(&mut self, machine: &Machine, sprite: SpriteId) -> bool {
        let behaviours = self.behaviours_of(machine, sprite);
        behaviours.iter().any(|object| {
            EventKind::mouse_event_names()
                .iter()
                .any(|name| matches!(machine.method(self, object, name), Ok(Some(_))))
        })
    }

    fn send_to_sprite(&mut self, kind: EventKind, sprite: Option<SpriteId>) {
        self.requests.push(Task::Send(Message::to_sprite(kind, sprite, None)));
    }

    /// `mouseEnter` and `mouseLeave` as they happen, and `mouseWithin` once a frame.
    pub(super) fn follow_rollover(&mut self, machine: &Machine, is_new_frame: bool) {
        if !self.world.channels.has_spans {
            return;
        }
        let sprite = self.active_sprite_at(machine, self.world.devices.mouse);
        match std::mem::replace(&mut self.world.head.hovered, sprite) {
            before if before != sprite => {
                let changes = [(EventKind::MouseLeave, before), (EventKind::MouseEnter, sprite)];
                changes
                    .into_iter()
                    .filter(|(_, sprite)| sprite.is_some())
                    .for_each(|(kind, sprite)| self.send_to_sprite(kind, sprite));
            }
            Some(_) if is_new_frame => self.send_to_sprite(EventKind::MouseWithin, sprite),
            _ => {}
        }
    }

    pub(super) fn right_click(&mut self, machine: &Machine, kind: EventKind, at: Point) {
        let sprite = self.active_sprite_at(machine, at);
        (self.world.clicked_sprite, self.world.devices.click_loc) =
            (sprite.map_or(0, |sprite| sprite.0.into()), at);
        self.send_to_sprite(kind, sprite);
    }

    /// Whether it has a use for clicks, its behaviours apart.
    fn is_active(&self, channel: &Channel) -> bool {
        let has_script =
            |slot: Option<MemberRef>| slot.is_some_and(|slot| !self.world.cast.scripts(slot).is_empty());
        let is_control = match self.kind_in(channel) {
            Some(MemberKind::Field(info)) => info.box_type == BoxType::Scrolling,
            kind => matches!(kind, Some(MemberKind::Button(..))),
        };
        let cell = &channel.cell;
        has_script(cell.script)
            || has_script(cell.member)
            || cell.moveable
            || is_control
            || self.is_editable(channel)
            || self.hilites(channel)
    }

    fn hilites(&self, channel: &Channel) -> bool {
        channel.cell.member.and_then(|slot| self.world.cast.member(slot)).is_some_and(|member| {
            match member.kind {
                MemberKind::Button(..) => true,
                MemberKind::Bitmap(_) => member.auto_hilite,
                _ => false,
            }
        })
    }

    pub(super) fn mouse_down(&mut self, machine: &Machine, at: Point) {
        if self.world.menu_bar.press(at) {
            self.world.press = Some(Press { on_menus: true, ..Press::default() });
            return;
        }
        self.world.devices.note_click(at, self.world.now);
        self.follow_rollover(machine, false);
        let sprite = self.active_sprite_at(machine, at);
        self.world.clicked_sprite = sprite.map_or(0, |sprite| sprite.0.into());
        let channel = sprite.and_then(|sprite| self.world.channels.get(sprite));
        let press = channel.map_or_else(Press::default, |channel| Press {
            sprite,
            member: channel.cell.member,
            grip: channel.cell.moveable.then(|| channel.cell.location - at),
            hilite: self.hilites(channel),
            on_menus: false,
        });
        let shows = press.hilite;
        self.world.press = Some(press);
        match sprite {
            Some(sprite) => self.click_field(sprite, at),
            None if self.world.settings.is_on("beepon") => self.beep(1),
            None => {}
        }
        if shows {
            self.present();
        }
        self.send_to_sprite(EventKind::MouseDown, sprite);
    }

    pub(super) fn mouse_up(&mut self, machine: &Machine, at: Point) {
        self.drag_to(at);
        let press = self.world.press.take().unwrap_or_default();
        if press.on_menus {
            if let Some(script) = self.world.menu_bar.release(at) {
                self.present();
                self.run_menu_script(machine, &script);
            }
            return;
        }
        // A dragged sprite keeps the mouse even where a constraint has held it back.
        let sprite = if press.grip.is_some() { press.sprite } else { self.active_sprite_at(machine, at) };
        let shown = press.sprite.and_then(|sprite| self.world.channels.get(sprite)?.cell.member);
        let slid_off = sprite != press.sprite && shown == press.member;
        let member = press.member.filter(|_| !slid_off);
        if let Some(slot) = member
            && let Some(MemberKind::Button(ButtonKind::CheckBox | ButtonKind::Radio, _)) =
                self.world.cast.kind(slot)
            && let access @ (0 | 1) = self.world.settings.number("checkboxaccess")
            && let Some(button) = self.world.cast.edit(slot)
        {
            button.hilite = access == 1 || !button.hilite;
        }
        if press.hilite {
            self.present();
        }
        if self.world.channels.has_spans && press.sprite.is_some() && sprite != press.sprite {
            self.send_to_sprite(EventKind::MouseUpOutside, press.sprite);
        }
        self.requests.push(Task::Send(Message::to_sprite(EventKind::MouseUp, sprite, member)));
    }

    fn drag_to(&mut self, at: Point) {
        if let Some(Press { sprite: Some(sprite), grip: Some(grip), .. }) = self.world.press {
            self.move_sprite(sprite, at + grip);
            if let Some(channel) = self.world.channels.get_mut(sprite) {
                channel.dragged_to = Some(channel.cell.location);
            }
        }
    }

    /// Once a tick, whatever scripts are doing.
    pub(super) fn follow_mouse(&mut self) {
        let devices = &self.world.devices;
        let (at, is_down) = (devices.mouse, devices.still_down());
        self.world.needs_refresh |= self.world.menu_bar.follow(at, devices.last_roll.ticks() > 0);
        let Some(sprite) = self.world.press.as_ref().and_then(|press| press.sprite).filter(|_| is_down)
        else {
            return;
        };
        self.drag_to(at);
        self.extend_selection(sprite, at);
        let hilite = self.world.channels.get(sprite).is_some_and(|channel| self.hilites(channel))
            && self.hits(sprite, at);
        if let Some(press) = &mut self.world.press {
            let is_selecting = self.world.editor.member.is_some() && self.world.editor.member == press.member;
            self.world.needs_refresh |= press.hilite != hilite || press.grip.is_some() || is_selecting;
            press.hilite = hilite;
        }
    }

    pub fn pointer(&mut self) -> Pointer {
        let at = self.world.devices.mouse;
        let over = self.sprite_at(at, |playback, channel| {
            channel.cursor != Cursor::Unset || playback.is_editable(channel)
        });
        let cursor =
            match over.and_then(|sprite| self.world.channels.get(sprite)).map(|channel| channel.cursor) {
                Some(Cursor::Unset) => Cursor::Numbered(1),
                Some(cursor) => cursor,
                None => self.world.settings.cursor,
            };
        match cursor {
            Cursor::Members { image, mask } => self.member_pointer(image, mask).unwrap_or(Pointer::Arrow),
            Cursor::Numbered(1) => Pointer::Text,
            Cursor::Numbered(2) => Pointer::Crosshair,
            Cursor::Numbered(3) => Pointer::Cell,
            Cursor::Numbered(4) => Pointer::Wait,
            Cursor::Numbered(200) => Pointer::Hidden,
            Cursor::Numbered(260 | 280 | 290) => Pointer::Hand,
            Cursor::Numbered(_) | Cursor::Unset => Pointer::Arrow,
        }
    }

    /// The top left 16x16 pixels of a 1-bit member. White shows only where the mask is black.
    fn member_pointer(&mut self, image: MemberRef, mask: Option<MemberRef>) -> Option<Pointer> {
        const SIDE: usize = 16;
        let mut bitmap = |slot| self.image_of(slot)?.bitmap(self.assets);
        let (image, mask) = (bitmap(image)?, mask.and_then(bitmap));
        let is_black = |bitmap: &Bitmap, at| bitmap.rgba_at(at).is_some_and(|pixel| pixel[..3] != [255; 3]);
        let mut picture = Picture::new(SIDE, SIDE);
        for (index, pixel) in picture.pixels_mut().iter_mut().enumerate() {
            let at = Point::new((index % SIDE) as i32, (index / SIDE) as i32);
            if !is_black(&image, at) {
                let is_masked =
                    mask.as_ref().is_some_and(|mask| is_black(mask, at - image.anchor + mask.anchor));
                *pixel = if is_masked { Rgb::WHITE.opaque() } else { [0; 4] };
            }
        }
        let inside = |along: i32| if (0..SIDE as i32).contains(&along) { along } else { SIDE as i32 / 2 };
        Some(Pointer::Custom { picture, hot_spot: [inside(image.anchor.x), inside(image.anchor.y)] })
    }
}
