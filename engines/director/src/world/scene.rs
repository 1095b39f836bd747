//! From live channels to the scene that is drawn, and the questions that depend on where sprites lie.

use std::sync::Arc;

use greenroom_core::{Problem, Rgb};
use greenroom_gfx::{Point, Rect};

use super::channels::SpriteId;
use super::tasks::{Task, Wait};
use super::{Playback, World};
use crate::draw::{Field, Look, Scene, Sprite};
use crate::format::{
    Alignment, BoxType, Cell, FieldInfo, FilmLoopInfo, Ink, MemberKind, MemberRef, ShapeKind, StyledText,
    TextStyle,
};
use crate::script::library::map_point;

/// Film loops may hold film loops; these bound what one channel can come to.
const DEEPEST_LOOP: usize = 4;
const MOST_SPRITES: usize = 4096;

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
    sized.offset(cell.location - map_point(anchor, natural, sized))
}

fn centred(cell: &Cell, natural: Rect) -> Rect {
    anchored(cell, natural, Point::new(natural.width() / 2, natural.height() / 2))
}

impl Playback<'_> {
    pub(super) fn field(&mut self, slot: MemberRef) -> Option<Field> {
        let (MemberKind::Field(info) | MemberKind::Button(_, info)) = *self.world.cast.kind(slot)? else {
            return None;
        };
        let text = self.world.cast.text(slot, self.assets)?;
        Some(Field { text, platform: self.world.cast.movie().config.platform, info, selection: None })
    }

    /// Where a cell lies and what it looks like. Film loops and video have no look of their own.
    fn appearance(&mut self, cell: &Cell) -> Option<(Rect, Option<Look>)> {
        let own_rect = Rect::sized(cell.location, cell.width, cell.height);
        if let Some((kind, filled)) = cell.kind.shape() {
            return Some((
                own_rect,
                Some(Look::Shape { kind, filled, pattern: cell.pattern, line_size: cell.line_size }),
            ));
        }
        let (slot, cast) = (cell.member?, &self.world.cast);
        let bitmap = || {
            let next = MemberRef { number: slot.number.wrapping_add(1), ..slot };
            let has_mask = cell.ink == Ink::Mask && matches!(cast.kind(next), Some(MemberKind::Bitmap(_)));
            Some(Look::Bitmap { image: cast.media(slot)?, mask: cast.media(next).filter(|_| has_mask) })
        };
        Some(match *cast.kind(slot)? {
            MemberKind::Bitmap(info) => (anchored(cell, info.rect, info.anchor()), bitmap()),
            MemberKind::Picture { rect } => (centred(cell, rect), bitmap()),
            MemberKind::FilmLoop(info) | MemberKind::Movie(info) => (centred(cell, info.rect), None),
            MemberKind::Video(info) => (centred(cell, info.rect), None),
            MemberKind::Shape(shape) => {
                let look = Look::Shape {
                    kind: shape.kind,
                    filled: shape.filled,
                    pattern: shape.pattern,
                    line_size: cell.line_size,
                };
                (own_rect, Some(look))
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

    fn sprite_of(&mut self, sprite: SpriteId, cell: &Cell) -> Option<Sprite> {
        let (rect, look) = self.appearance(cell)?;
        let unseen = Look::Shape { kind: ShapeKind::Rect, filled: false, pattern: 1, line_size: 0 };
        Some(Sprite {
            ink: if look.is_some() { cell.ink } else { Ink::Copy },
            fore_colour: cell.fore_colour,
            back_colour: cell.back_colour,
            blend: cell.blend,
            trails: cell.trails,
            ..Sprite::new(sprite.0, rect, look.unwrap_or(unseen))
        })
    }

    /// A channel as one sprite, whether or not it is visible.
    pub(super) fn sprite(&mut self, sprite: SpriteId) -> Option<Sprite> {
        let cell = self.world.channels.get(sprite)?.cell;
        self.sprite_of(sprite, &cell)
    }

    pub(super) fn sprite_rect(&mut self, sprite: SpriteId) -> Rect {
        let cell = self.world.channels.get(sprite).map(|channel| channel.cell).unwrap_or_default();
        self.cell_rect(&cell).unwrap_or(Rect::sized(cell.location, 0, 0))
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

    fn add_sprites(
        &mut self,
        sprite: SpriteId,
        cell: &Cell,
        age: u32,
        depth: usize,
        sprites: &mut Vec<Sprite>,
    ) {
        let Some(whole) = self.sprite_of(sprite, cell).filter(|_| sprites.len() < MOST_SPRITES) else {
            return;
        };
        let rect = whole.rect;
        sprites.push(whole);
        match cell.member.and_then(|slot| Some((slot, self.world.cast.kind(slot)?.clone()))) {
            Some((slot, MemberKind::FilmLoop(info))) if depth < DEEPEST_LOOP => {
                let first = sprites.len();
                for inner in self.film_loop_cells(slot, info, age) {
                    self.add_sprites(sprite, &inner, age, depth + 1, sprites);
                }
                for inner in &mut sprites[first..] {
                    let corners = [inner.rect.top_left(), Point::new(inner.rect.right, inner.rect.bottom)];
                    let [near, far] = corners.map(|corner| map_point(corner, info.rect, rect));
                    (inner.rect, inner.trails) =
                        (Rect::new(near.x, near.y, far.x, far.y), inner.trails || cell.trails);
                }
            }
            Some((_, kind @ (MemberKind::Video(_) | MemberKind::Movie(_)))) => {
                self.output.report(Problem::unimplemented("cast member", kind.name()));
            }
            _ => {}
        }
    }

    fn film_loop_cells(&mut self, slot: MemberRef, info: FilmLoopInfo, age: u32) -> Vec<Cell> {
        let Some(score) = self.world.cast.media(slot).and_then(|media| self.assets.film_loop(&media)) else {
            return Vec::new();
        };
        let count = score.frame_count().max(1);
        let index = if info.looped { age % count } else { age.min(count - 1) };
        score.frame(index + 1).map(|frame| frame.cells).unwrap_or_default()
    }

    fn add_menus(&self, scene: &mut Scene) {
        let platform = self.world.platform();
        for cell in self.world.menu_bar.cells(self.world.devices.mouse, scene.width.into(), platform) {
            let colour = if cell.enabled { Rgb::BLACK } else { Rgb::hex(0x888888) };
            let style = TextStyle { font: "Chicago".into(), colour, ..TextStyle::default() };
            let info = FieldInfo {
                rect: cell.rect.inset(2, 2),
                border: 0,
                margin: 2,
                box_shadow: 0,
                text_shadow: 0,
                box_type: BoxType::Fixed,
                alignment: Alignment::Left,
                background: Rgb::hex(0xdddddd),
                scroll: 0,
                editable: false,
                auto_tab: false,
                word_wrap: false,
            };
            let field = Field {
                text: Arc::new(StyledText::plain(cell.text, style)),
                platform,
                info,
                selection: None,
            };
            scene
                .sprites
                .push(Sprite { hilite: cell.hilite, ..Sprite::new(u16::MAX, cell.rect, Look::Field(field)) });
        }
    }

    fn scene(&mut self) -> Scene {
        let mut scene = self.world.empty_scene();
        let shown: Vec<_> = self
            .world
            .channels
            .shown()
            .map(|(sprite, channel)| (sprite, channel.cell, channel.age))
            .collect();
        let pressed = self.world.press.as_ref().filter(|press| press.hilite).and_then(|press| press.sprite);
        let focus = self.focus();
        for (sprite, cell, age) in shown {
            let first = scene.sprites.len();
            self.add_sprites(sprite, &cell, age, 0, &mut scene.sprites);
            let Some(whole) = scene.sprites.get_mut(first) else { continue };
            whole.hilite = pressed == Some(sprite);
            if let Look::Field(field) = &mut whole.look {
                field.selection = self.world.editor.selection_in(
                    cell.member,
                    field.text.bytes.len(),
                    focus == Some(sprite),
                );
            }
        }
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

    pub(super) fn show_palette(&mut self) {
        let scene = Scene { shown_palette: self.world.palette.shown.clone(), ..self.screen.scene().clone() };
        self.screen.present(scene, self.assets);
    }

    pub(super) fn update_stage(&mut self) {
        self.start_puppet_sounds();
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
