//! From live channels to the scene that is drawn, and the questions that depend on where sprites lie.

use std::sync::Arc;

use greenroom_core::{Problem, Rgb, limits};
use greenroom_gfx::{Point, Rect};

use super::channels::SpriteId;
use super::film_loops::Showing;
use super::tasks::{Task, Wait};
use super::{Playback, World};
use crate::assets::Image;
use crate::draw::{Field, Look, Quad, Scene, Sprite};
use crate::format::{
    BoxType, Cell, Colour, FieldInfo, Ink, MemberKind, MemberRef, ShapeKind, StyledText, TextInfo, TextStyle,
};
use crate::script::library::map_point;

impl World {
    pub fn empty_scene(&self) -> Scene {
        let side = |length: i32| length.clamp(1, u16::MAX.into()) as u16;
        Scene {
            width: side(self.settings.stage.width()),
            height: side(self.settings.stage.height()),
            depth: self.settings.depth,
            colour: self.settings.stage_colour,
            palette: self.palette.colours.clone(),
            shown_palette: self.palette.shown.clone(),
            sprites: Vec::new(),
        }
    }
}

/// Where art of a natural size goes, with its anchor on the cell's location.
fn anchored(cell: &Cell, natural: Rect, anchor: Point) -> Rect {
    let natural = Rect::sized(Point::ZERO, natural.width(), natural.height());
    let sized = if cell.stretch { Rect::sized(Point::ZERO, cell.width, cell.height) } else { natural };
    let anchor = map_point(anchor, natural, sized);
    let mirrored =
        |is_flipped, along: i32, length: i32| if is_flipped { length.saturating_sub(along) } else { along };
    sized.offset(
        cell.location
            - Point::new(
                mirrored(cell.flip_h, anchor.x, sized.right),
                mirrored(cell.flip_v, anchor.y, sized.bottom),
            ),
    )
}

/// Skew leans the upright edges, and rotation then turns the whole about the cell's location.
pub(super) fn turned(cell: &Cell, rect: Rect) -> Quad {
    let (left, right) = if cell.flip_h { (rect.right, rect.left) } else { (rect.left, rect.right) };
    let (top, bottom) = if cell.flip_v { (rect.bottom, rect.top) } else { (rect.top, rect.bottom) };
    let [(sin, cos), (lean_sin, lean_cos)] =
        [cell.rotation.value(), cell.rotation.value() + cell.skew.value()]
            .map(|degrees| libm::sincos(degrees.to_radians()));
    let [pivot_x, pivot_y] = [cell.location.x, cell.location.y].map(f64::from);
    Quad::of(Rect::new(left, top, right, bottom)).map(|[x, y]| {
        let (x, y) = (x - pivot_x, y - pivot_y);
        [pivot_x + x * cos - y * lean_sin, pivot_y + x * sin + y * lean_cos]
    })
}

fn centred(cell: &Cell, natural: Rect) -> Rect {
    anchored(cell, natural, Point::new(natural.width() / 2, natural.height() / 2))
}

impl Playback<'_> {
    pub(super) fn field(&mut self, slot: MemberRef) -> Option<Field> {
        let (info, smooth_from) = match self.world.cast.kind(slot)? {
            MemberKind::Text(text) => {
                (text.field, Some(if text.anti_alias { text.anti_alias_threshold } else { u16::MAX }))
            }
            kind => (*kind.field()?, None),
        };
        let text = self.world.cast.text(slot, self.assets)?;
        Some(Field {
            text,
            platform: self.world.cast.movie().config.platform,
            info,
            selection: None,
            smooth_from,
        })
    }

    /// Of a member that has pixels. One that is linked to a file takes its size when it is first needed.
    pub(super) fn image_of(&mut self, slot: MemberRef) -> Option<Image> {
        let (member, edit) = (self.world.cast.member(slot)?, self.world.cast.edited(slot));
        if let Some(made) = edit.and_then(|edit| edit.image.clone()) {
            return Some(Image::Made(made));
        }
        match (&member.kind, &member.link) {
            (MemberKind::Bitmap(info), Some(link)) if edit.is_none() => {
                let (info, file) = (*info, [&link.folder[..], b"/", &link.file].concat());
                let is_found = self.link_member(slot, &file);
                // The author's registration point holds for as long as the picture is of the same size.
                if let Some(MemberKind::Bitmap(new)) =
                    self.world.cast.edit(slot).map(|edit| &mut edit.member.kind)
                    && is_found
                    && (new.rect.width(), new.rect.height()) == (info.rect.width(), info.rect.height())
                {
                    new.registration = info.anchor();
                }
            }
            (MemberKind::Bitmap(_) | MemberKind::Picture { .. }, _) => {}
            (MemberKind::Text(TextInfo { drawn_in: Some(_), .. }), _)
                if edit.is_none_or(|edit| edit.text.is_none()) => {}
            _ => return None,
        }
        self.world.cast.media(slot).map(Image::Asset)
    }

    /// Of a member that we draw as a picture, at its own size.
    pub(super) fn drawn_look(&mut self, slot: MemberRef) -> Option<Look> {
        match self.world.cast.kind(slot)? {
            MemberKind::VectorShape(shape) => {
                let bounds = shape.bounds();
                Some(Look::VectorShape {
                    shape: shape.clone(),
                    size: Point::new(bounds.width(), bounds.height()),
                })
            }
            MemberKind::Text(_) => self.field(slot).map(Look::Text),
            _ => None,
        }
    }

    /// Where a cell lies before it is turned, and what it looks like. Film loops and video have no look
    /// of their own.
    fn appearance(&mut self, cell: &Cell) -> Option<(Rect, Option<Look>)> {
        let own_rect = Rect::sized(cell.location, cell.width, cell.height);
        if let Some((kind, filled)) = cell.kind.shape() {
            return Some((
                own_rect,
                Some(Look::Shape { kind, filled, pattern: cell.pattern, line_size: cell.line_size }),
            ));
        }
        let slot = cell.member?;
        let next = MemberRef { number: slot.number.wrapping_add(1), ..slot };
        let (image, mask) =
            (self.image_of(slot), (cell.ink == Ink::Mask).then(|| self.image_of(next)).flatten());
        let has_image = image.is_some();
        let bitmap = |alpha_threshold| image.map(|image| Look::Bitmap { image, mask, alpha_threshold });
        let cast = &self.world.cast;
        Some(match *cast.kind(slot)? {
            MemberKind::Bitmap(info) => (
                anchored(cell, info.rect, info.anchor()),
                bitmap(info.uses_alpha.then_some(info.alpha_threshold)),
            ),
            MemberKind::Picture { rect } => (centred(cell, rect), bitmap(None)),
            MemberKind::FilmLoop(info) | MemberKind::Movie(info) => (centred(cell, info.rect), None),
            MemberKind::Video(info) => (centred(cell, info.rect), None),
            MemberKind::Xtra { rect, .. } => (centred(cell, rect), None),
            MemberKind::Shape(shape) => (
                own_rect,
                Some(Look::Shape {
                    kind: shape.kind,
                    filled: shape.filled,
                    pattern: shape.pattern,
                    line_size: cell.line_size,
                }),
            ),
            MemberKind::VectorShape(ref shape) => {
                let bounds = shape.bounds();
                let rect = anchored(cell, bounds, shape.anchor(bounds));
                let size = Point::new(rect.width().clamp(0, 4096), rect.height().clamp(0, 4096));
                (rect, Some(Look::VectorShape { shape: shape.clone(), size }))
            }
            MemberKind::Text(_) if has_image => {
                let size = self.assets.bitmap(&cast.media(slot)?)?.bounds();
                (size.offset(cell.location), bitmap(Some(0)))
            }
            MemberKind::Text(info) => {
                let field = self.field(slot)?;
                let size = field.size(self.assets);
                let natural = Rect::sized(Point::ZERO, size.x, size.y);
                (
                    anchored(&Cell { stretch: false, ..*cell }, natural, info.registration),
                    Some(Look::Text(field)),
                )
            }
            MemberKind::Field(_) => {
                let field = self.field(slot)?;
                let size = field.size(self.assets);
                (Rect::sized(cell.location, size.x, size.y), Some(Look::Field(field)))
            }
            MemberKind::Button(kind, _) => {
                let (checked, label) = (cast.hilite(slot), self.field(slot)?);
                let size = label.button_size(kind, self.assets);
                (Rect::sized(cell.location, size.x, size.y), Some(Look::Button { kind, checked, label }))
            }
            _ => return None,
        })
    }

    fn sprite_of(&mut self, sprite: SpriteId, cell: &Cell, warp: Option<Quad>) -> Option<Sprite> {
        let (rect, look) = self.appearance(cell)?;
        let unseen = Look::Shape { kind: ShapeKind::Rect, filled: false, pattern: 1, line_size: 0 };
        let can_turn = matches!(look, Some(Look::Bitmap { .. } | Look::Text(_) | Look::VectorShape { .. }));
        let is_turned = cell.rotation.0 % 36_000 != 0 || cell.skew.0 % 36_000 != 0;
        let warp = warp
            .map(|quad| quad.map(|[x, y]| [x + f64::from(cell.location.x), y + f64::from(cell.location.y)]));
        let quad = warp.or_else(|| is_turned.then(|| turned(cell, rect))).filter(|_| can_turn);
        Some(Sprite {
            quad,
            flipped: [cell.flip_h, cell.flip_v],
            ink: if look.is_some() { cell.ink } else { Ink::Copy },
            fore_colour: cell.fore_colour,
            back_colour: cell.back_colour,
            blend: cell.blend,
            trails: cell.trails,
            ..Sprite::new(sprite.0, quad.map_or(rect, Quad::bounds), look.unwrap_or(unseen))
        })
    }

    /// A channel as one sprite, whether or not it is visible.
    pub(super) fn sprite(&mut self, sprite: SpriteId) -> Option<Sprite> {
        let (cell, quad) = self.world.channels.get(sprite).map(|channel| (channel.cell, channel.quad))?;
        self.sprite_of(sprite, &cell, quad)
    }

    pub(super) fn sprite_rect(&mut self, sprite: SpriteId) -> Rect {
        let location =
            self.world.channels.get(sprite).map(|channel| channel.cell.location).unwrap_or_default();
        self.sprite(sprite).map_or(Rect::sized(location, 0, 0), |sprite| sprite.rect)
    }

    pub(super) fn cell_rect(&mut self, cell: &Cell) -> Option<Rect> {
        self.appearance(cell).map(|(rect, _)| rect)
    }

    pub(super) fn hits(&mut self, sprite: SpriteId, at: Point) -> bool {
        self.sprite(sprite).is_some_and(|sprite| sprite.contains(at, self.assets))
    }

    /// Keeps to `the constraint`.
    pub(super) fn move_sprite(&mut self, sprite: SpriteId, to: Point) {
        let constraint = self.world.channels.get(sprite).and_then(|channel| channel.constraint);
        let bounds = constraint.map(|other| self.sprite_rect(other));
        if let Some(channel) = self.world.channels.get_mut(sprite) {
            channel.cell.location = bounds.map_or(to, |bounds| constrain(to, bounds));
        }
    }

    pub(super) fn add_sprites(&mut self, showing: Showing, sprites: &mut Vec<Sprite>) {
        let Showing { sprite, cell, depth, .. } = showing;
        let warp = self.world.channels.get(sprite).and_then(|channel| channel.quad).filter(|_| depth == 0);
        let Some(whole) = self.sprite_of(sprite, cell, warp) else { return };
        if let Err(refusal) = limits::count("sprites on the stage", sprites.len() + 1, limits::SPRITES) {
            return self.output.report(refusal);
        }
        sprites.push(whole);
        match cell.member.and_then(|slot| Some((slot, self.world.cast.kind(slot)?))) {
            Some((slot, &MemberKind::FilmLoop(info))) if depth < limits::FILM_LOOP_NESTING => {
                self.add_film_loop(showing, slot, info, sprites);
            }
            Some((slot, &MemberKind::Movie(info))) if depth < limits::FILM_LOOP_NESTING => {
                self.add_linked_movie(showing, slot, info, sprites);
            }
            Some((_, MemberKind::Video(_))) if depth > 0 => {
                self.output.report(Problem::unimplemented("cast member", "digitalVideo in a film loop"));
            }
            Some((_, kind @ MemberKind::Xtra { .. })) => {
                self.output.report(Problem::unimplemented("cast member", kind.name()));
            }
            _ => {}
        }
    }

    fn add_menus(&self, scene: &mut Scene) {
        let platform = self.world.platform();
        for cell in self.world.menu_bar.cells(self.world.devices.mouse, scene.width.into(), platform) {
            let colour = if cell.enabled { Rgb::BLACK } else { Rgb::hex(0x888888) };
            let style = TextStyle { font: "Chicago".into(), colour, ..TextStyle::default() };
            let info = FieldInfo {
                margin: 2,
                box_type: BoxType::Fixed,
                background: Rgb::hex(0xdddddd),
                word_wrap: false,
                ..FieldInfo::plain(cell.rect.inset(2, 2))
            };
            let field = Field {
                text: Arc::new(StyledText::plain(cell.text, style)),
                platform,
                info,
                selection: None,
                smooth_from: None,
            };
            scene.sprites.push(Sprite {
                hilite: cell.hilite,
                layer: i32::MAX,
                ..Sprite::new(u16::MAX, cell.rect, Look::Field(field))
            });
        }
    }

    fn scene(&mut self) -> Scene {
        let mut scene = self.world.empty_scene();
        let shown: Vec<_> = self
            .world
            .channels
            .by_depth()
            .into_iter()
            .map(|(sprite, channel)| (sprite, channel.cell, channel.age, channel.layer))
            .collect();
        let pressed = self.world.press.as_ref().filter(|press| press.hilite).and_then(|press| press.sprite);
        let focus = self.focus();
        for (sprite, cell, age, layer) in shown {
            let first = scene.sprites.len();
            self.add_sprites(Showing { sprite, cell: &cell, age, depth: 0 }, &mut scene.sprites);
            scene.sprites[first..].iter_mut().for_each(|part| part.layer = layer.unwrap_or(part.layer));
            let Some(whole) = scene.sprites.get_mut(first) else { continue };
            whole.hilite = pressed == Some(sprite);
            // Scripts select parts of a text member to style them, and that is not seen.
            let shows_selection = focus == Some(sprite) || matches!(whole.look, Look::Field(_));
            if let (Look::Field(field) | Look::Text(field), true) = (&mut whole.look, shows_selection) {
                field.selection = self.world.editor.selection_in(
                    cell.member,
                    field.text.bytes.len(),
                    focus == Some(sprite),
                );
            }
        }
        self.add_videos(&mut scene);
        self.add_menus(&mut scene);
        scene
    }

    pub(super) fn scene_has_changed(&mut self) -> bool {
        self.scene() != *self.screen.scene()
    }

    pub(super) fn present(&mut self) {
        let scene = self.scene();
        self.world.needs_refresh = false;
        self.screen.present(scene, self.assets);
    }

    /// Shows what the player has dragged or typed, and changed text, without waiting for a frame.
    pub(super) fn refresh_stage(&mut self) {
        if self.world.needs_refresh && self.world.head.puppet_transition.is_none() && !self.screen.busy() {
            self.present();
        }
    }

    pub(super) fn set_stage_colour(&mut self, colour: Colour) {
        (self.world.settings.stage_colour, self.world.needs_refresh) = (colour, true);
        self.screen.erase_trails();
    }

    /// The pointer stays where it is on the stage, and where it is on the screen for a window.
    pub(super) fn place_stage(&mut self, rect: Rect) {
        let before = std::mem::replace(&mut self.world.settings.stage, rect);
        if !self.world.windows.is_on_stage() {
            self.world.devices.shift_origin(before.top_left() - rect.top_left());
        }
    }

    pub(super) fn show_palette(&mut self) {
        let scene = Scene { shown_palette: self.world.palette.shown.clone(), ..self.screen.scene().clone() };
        self.screen.present(scene, self.assets);
    }

    pub(super) fn update_stage(&mut self) {
        self.start_puppet_sounds();
        if self.world.settings.is_on("updatelock") {
            return;
        }
        if let Some(transition) = self.world.head.puppet_transition.take() {
            self.screen.start_transition(transition);
        }
        self.present();
        if !self.is_over(Wait::Effects) {
            self.requests.push(Task::Wait(Wait::Effects));
        }
    }
}

pub(super) fn constrain(point: Point, bounds: Rect) -> Point {
    Point::new(point.x.min(bounds.right).max(bounds.left), point.y.min(bounds.bottom).max(bounds.top))
}
