//! Clicks, drags, hilites and the cursor.

use greenroom_core::Key;
use greenroom_core::{Picture, Pointer, Rgb};
use greenroom_gfx::Point;
use serde::{Deserialize, Serialize};

use super::Playback;
use super::channels::{Channel, Cursor, SpriteId};
use super::events::{EventKind, Message};
use super::tasks::Task;
use crate::assets::Bitmap;
use crate::format::MemberRef;
use crate::format::Platform;
use crate::members::Response;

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

impl Playback {
    fn front_to_back(&self, test: impl Fn(&Self, &Channel) -> bool) -> Vec<SpriteId> {
        let sprites = self.world.movie.channels.by_depth().into_iter().rev();
        sprites.filter(|(_, channel)| test(self, channel)).map(|(sprite, _)| sprite).collect()
    }

    /// The frontmost sprite at a point that passes `test`.
    pub fn sprite_at(&mut self, at: Point, test: impl Fn(&Self, &Channel) -> bool) -> Option<SpriteId> {
        self.front_to_back(test).into_iter().find(|&sprite| self.hits(sprite, at))
    }

    /// The frontmost that has a use for the mouse.
    pub fn active_sprite_at(&mut self, at: Point) -> Option<SpriteId> {
        let may_be = |playback: &Self, it: &Channel| !it.span.behaviours.is_void() || playback.is_active(it);
        self.front_to_back(may_be).into_iter().find(|&sprite| {
            self.hits(sprite, at)
                && (self.world.movie.channels.get(sprite).is_some_and(|it| self.is_active(it))
                    || self.listens_to_mouse(sprite))
        })
    }

    pub(super) fn listens_to_mouse(&self, sprite: SpriteId) -> bool {
        let behaviours = self.behaviours_of(sprite);
        behaviours.iter().any(|object| {
            EventKind::mouse_event_names().iter().any(|name| self.machine.method(object, name).is_some())
        })
    }

    fn send_to_sprite(&mut self, kind: EventKind, sprite: Option<SpriteId>) {
        self.requests.push(Task::Send(Message::to_sprite(kind, sprite, None)));
    }

    /// `mouseEnter` and `mouseLeave` as they happen, and `mouseWithin` once a frame.
    pub fn follow_rollover(&mut self, is_new_frame: bool) {
        if !self.world.movie.dialect().sprite_spans {
            return;
        }
        let sprite = self.active_sprite_at(self.world.mouse());
        match std::mem::replace(&mut self.world.movie.playhead.hovered, sprite) {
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

    pub(super) fn emulates_right_button(&self) -> bool {
        self.world.platform() == Platform::Mac
            && self.world.devices.is_held(Key::Control)
            && self.world.settings.is_on("emulateMultibuttonMouse")
    }

    pub fn right_click(&mut self, kind: EventKind, at: Point) {
        let sprite = self.active_sprite_at(at);
        (self.world.clicked_sprite, self.world.devices.click_loc) =
            (sprite.map_or(0, |sprite| sprite.0.into()), self.world.to_stage(at));
        self.send_to_sprite(kind, sprite);
    }

    /// Whether it has a use for clicks, its behaviours apart.
    pub(super) fn is_active(&self, channel: &Channel) -> bool {
        let has_script = |slot: Option<MemberRef>| {
            slot.is_some_and(|slot| !self.world.movie.cast.scripts(slot).is_empty())
        };
        let (cell, response) = (&channel.cell, self.response(channel));
        has_script(cell.script) || has_script(cell.member) || cell.moveable || response != Response::default()
    }

    fn hilites(&self, channel: &Channel) -> bool {
        self.response(channel).hilites
    }

    pub fn mouse_down(&mut self, at: Point) {
        if self.world.menu_bar.press(at) {
            self.world.movie.press = Some(Press { on_menus: true, ..Press::default() });
            return;
        }
        self.world.devices.note_click(self.world.to_stage(at), self.world.now);
        self.follow_rollover(false);
        let sprite = self.active_sprite_at(at);
        self.world.clicked_sprite = sprite.map_or(0, |sprite| sprite.0.into());
        let channel = sprite.and_then(|sprite| self.world.movie.channels.get(sprite));
        let press = channel.map_or_else(Press::default, |channel| Press {
            sprite,
            member: channel.cell.member,
            grip: channel.cell.moveable.then(|| channel.cell.location - at),
            hilite: self.hilites(channel),
            on_menus: false,
        });
        let shows = press.hilite;
        self.world.movie.press = Some(press);
        match sprite {
            Some(sprite) => self.click_field(sprite, at),
            None if self.world.settings.beep_on => self.beep(1),
            None => {}
        }
        if shows {
            self.present();
        }
        if !self.is_click_kept(at) {
            self.send_to_sprite(EventKind::MouseDown, sprite);
        }
    }

    pub fn mouse_up(&mut self, at: Point) {
        self.drag_to(at);
        let press = self.world.movie.press.take().unwrap_or_default();
        if press.on_menus {
            if let Some(script) = self.world.menu_bar.release(at) {
                self.present();
                self.run_menu_script(&script);
            }
            return;
        }
        // A dragged sprite keeps the mouse even where a constraint has held it back.
        let sprite = if press.grip.is_some() { press.sprite } else { self.active_sprite_at(at) };
        let shown = press.sprite.and_then(|sprite| self.world.movie.channels.get(sprite)?.cell.member);
        let slid_off = sprite != press.sprite && shown == press.member;
        let member = press.member.filter(|_| !slid_off);
        if let Some((slot, kind)) = member.and_then(|slot| Some((slot, self.kind_of(slot)?))) {
            kind.click(self, slot);
        }
        if press.hilite {
            self.present();
        }
        if self.world.movie.dialect().sprite_spans && press.sprite.is_some() && sprite != press.sprite {
            self.send_to_sprite(EventKind::MouseUpOutside, press.sprite);
        }
        self.click_hyperlink(at);
        let is_other_button = slid_off
            && sprite.and_then(|it| self.world.movie.channels.get(it)).is_some_and(|it| self.hilites(it));
        if !(is_other_button && self.world.settings.is_on("buttonStyle") || self.is_click_kept(at)) {
            self.requests.push(Task::Send(Message::to_sprite(EventKind::MouseUp, sprite, member)));
        }
    }

    /// Whether a sprite that handles clicks by itself keeps this one from Lingo.
    fn is_click_kept(&mut self, at: Point) -> bool {
        let mut keepers = self.running_sprites();
        keepers.retain(|&(sprite, kind)| kind.keeps_click(self, sprite, at));
        let front = (!keepers.is_empty()).then(|| self.sprite_at(at, |_, _| true)).flatten();
        keepers.iter().any(|&(sprite, _)| Some(sprite) == front)
    }

    fn drag_to(&mut self, at: Point) {
        if let Some(Press { sprite: Some(sprite), grip: Some(grip), .. }) = self.world.movie.press {
            self.move_sprite(sprite, at + grip);
            if let Some(channel) = self.world.movie.channels.get_mut(sprite) {
                channel.dragged_to = Some(channel.cell.location);
            }
        }
    }

    /// Once a tick, whatever scripts are doing.
    pub fn follow_mouse(&mut self) {
        let devices = &self.world.devices;
        let (at, is_down) = (self.world.mouse(), devices.still_down());
        self.world.needs_refresh |= self.world.menu_bar.follow(at, devices.last_roll.ticks() > 0);
        let Some(sprite) = self.world.movie.press.as_ref().and_then(|press| press.sprite).filter(|_| is_down)
        else {
            return;
        };
        self.drag_to(at);
        self.extend_selection(sprite, at);
        let hilite = self.world.movie.channels.get(sprite).is_some_and(|channel| self.hilites(channel))
            && self.hits(sprite, at);
        let edited = self.world.movie.editor.member;
        if let Some(press) = &mut self.world.movie.press {
            let is_selecting = edited.is_some() && edited == press.member;
            self.world.needs_refresh |= press.hilite != hilite || press.grip.is_some() || is_selecting;
            press.hilite = hilite;
        }
    }

    pub fn pointer(&mut self) -> Pointer {
        if let Some(own) = self
            .running_sprites()
            .into_iter()
            .rev()
            .find_map(|(sprite, kind)| kind.sprite_pointer(self, sprite))
        {
            return own;
        }
        let at = self.world.devices.mouse;
        let linked = self.linked_sprite_at(at).and_then(|(sprite, ..)| self.field_in(sprite));
        if linked.is_some_and(|(_, field)| field.typesetting.styles_links) {
            return Pointer::Hand;
        }
        let over = self.sprite_at(at, |playback, channel| {
            channel.cursor != Cursor::Unset || playback.is_editable(channel)
        });
        let cursor =
            match over.and_then(|sprite| self.world.movie.channels.get(sprite)).map(|channel| channel.cursor)
            {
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
        if let Some(pointer) = self.kind_of(image)?.pointer(self, image) {
            return Some(pointer);
        }
        let mut bitmap = |slot| self.image_of(slot)?.bitmap(&mut self.assets);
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
