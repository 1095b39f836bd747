//! Collectibles: where they appear, and taking them.

use super::{DT, Effect, Object, ObjectId, Random, World};
use crate::assets::Level;
use crate::format::fixed::{Bounds, Vector};
use crate::format::{Class, Placement, Spot, Template};

const CUBE: i32 = 375;
/// The kind that is counted, and that stays found.
pub const BAR: i16 = 3;
const BATTERY: i16 = 12;
const DECORATION: i16 = 16;
/// How long the count shows, in 1/300 s.
const COUNT_SHOWN: i32 = 1500;

/// 0x80048a44
pub(super) fn prepare(template: &mut Template, boxes: &mut Vec<Bounds>) {
    let cube = Bounds::about(Vector::splat(CUBE));
    template.flags |= Template::NOT_SOLID;
    match (template.values.kind(), boxes.first_mut()) {
        (0 | 5, _) => {}
        (_, Some(first)) => *first = cube,
        // A battery borrows the box of model 0.
        (BATTERY, None) => boxes.push(cube),
        _ => {}
    }
}

/// The spots that are still free, by group.
pub(super) struct Spots(Vec<Vec<Spot>>);

impl Spots {
    pub fn new(spots: &[Spot]) -> Self {
        Self(spots.split_inclusive(|spot| spot.threshold >= 100).map(Vec::from).collect())
    }

    /// The first free spot whose threshold is above a throw, or else the first that is free (0x8004fe14).
    fn draw(&mut self, group: u16, random: &mut Random) -> Option<Vector> {
        let (free, throw) = (self.0.get_mut(usize::from(group))?, random.next() % 100);
        let index =
            [throw, 0].into_iter().find_map(|throw| free.iter().position(|spot| spot.threshold > throw))?;
        Some(free.remove(index).position)
    }

    /// Where a collectible and its copies stand. None, if they wait for the level's own code (0x80045f34).
    pub fn take(&mut self, placement: &Placement, random: &mut Random) -> Vec<Vector> {
        match placement.values {
            [0, ..] | [1, _, 0] => vec![placement.position],
            [_, _, 0] => Vec::new(),
            [copies, group, _] => {
                (0..copies).map(|_| self.draw(group, random).unwrap_or(placement.position)).collect()
            }
        }
    }
}

impl Object {
    pub fn collectible_kind(&self, level: &Level) -> Option<i16> {
        let template = level.template(self.template);
        (template.class == Class::COLLECTIBLE && !self.is_character()).then(|| template.values.kind())
    }
}

impl World {
    pub(super) fn collect(&mut self, level: &Level) {
        self.count_shown = self.count_shown.saturating_sub(DT).max(0);
        let body = self.player.own_body(level).moved(self.player.position);
        let touched = self.nearby().find_map(|(id, object)| {
            let kind = object.collectible_kind(level).filter(|&kind| kind != DECORATION)?;
            body.grown(object.first_box(level).half()).holds(object.position).then_some((id, kind))
        });
        let Some((id, kind)) = touched else { return };
        self.take_away(id);
        self.collected = self.collected.saturating_add(1);
        let effect = match kind {
            BATTERY if level.is_one_of(&[12]) => Effect(109),
            BATTERY => Effect(69),
            _ => Effect::collecting(kind),
        };
        self.sound(effect, self.camera.aim);
        if kind == BAR {
            self.count_shown = COUNT_SHOWN;
        }
    }

    pub(super) fn take_away(&mut self, id: ObjectId) {
        self.move_to_room(id, None);
        self.object_mut(id).into_iter().for_each(|object| object.is_taken = true);
    }

    /// Each with whether it has been taken.
    pub fn collectibles<'a>(&'a self, level: &'a Level, kind: i16) -> impl Iterator<Item = (ObjectId, bool)> {
        let all = (0..=u16::MAX).map(ObjectId).zip(&self.objects);
        all.filter(move |(_, it)| it.collectible_kind(level) == Some(kind)).map(|(id, it)| (id, it.is_taken))
    }

    /// The level's bars that have been found, and all that it has, while the count shows.
    pub fn count(&self, level: &Level) -> Option<[usize; 2]> {
        let bars = || self.collectibles(level, BAR);
        (self.count_shown > 0).then(|| [bars().filter(|bar| bar.1).count(), bars().count()])
    }
}
