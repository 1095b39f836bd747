//! Making a level's objects, with the changes that the original's code makes as it does.

use greenroom_core::{Error, Result};

use super::doors::Door;
use super::object::size_of_boxes;
use super::player::Player;
use super::{Camera, Object, ObjectId, Random, Shape, World};
use crate::assets::Level;
use crate::format::fixed::{Bounds, Vector};
use crate::format::{Class, ModelId, Placement, Release, SkeletonId, Template};

const CHARACTER_SIZE: i32 = 8192;
const COLLECTIBLE_BOX: i32 = 375;
/// The sound of a thing whose template names none.
const THUD: u8 = 19;

#[derive(Clone, Copy, Debug)]
enum Subject {
    Templates(&'static [u16]),
    TemplateAt(u16, Vector),
    Ids(u16, u16),
}

#[derive(Clone, Copy, Debug)]
enum Change {
    NotMade,
    Hidden,
    NotSolid,
    NotClimbed,
    Liftable(bool),
    /// The least y of one of its model's boxes.
    BoxTop(usize, i32),
    PlacedAtY(i32),
}

/// In these levels, or in all if none is named.
type Rule = (&'static [u8], Subject, Change);

/// The loader's (0x800455d0), the object set-up's (0x8004691c), and the hub's start (0x80078e7c).
#[rustfmt::skip]
const RUGRATS_US: &[Rule] = {
    use Change::*;
    use Subject::*;
    &[
        (&[], Templates(&[1242, 1041, 1267, 834, 382, 625]), NotMade),
        (&[], TemplateAt(1211, Vector::new(38650, 884, -13520)), NotMade),
        (&[], TemplateAt(1211, Vector::new(7900, 884, -2993)), NotMade),
        (&[16], Templates(&[391, 392, 393, 394, 395]), NotMade),
        (&[10], Templates(&[403]), NotMade),
        (&[1], Ids(55, 59), Hidden),
        (&[], Templates(&[402, 948]), Liftable(false)),
        (&[7], Templates(&[1128, 795]), Liftable(true)),
        (&[], Templates(&[527, 125]), NotSolid),
        (&[1, 10], Templates(&[1244]), NotSolid),
        (&[4], Templates(&[1189]), NotSolid),
        (&[7], Templates(&[687]), NotSolid),
        (&[10], Templates(&[61]), NotSolid),
        (&[1, 10, 12, 16], Templates(&[381]), BoxTop(4, -200)),
        (&[1, 10, 12, 16], Templates(&[381]), NotClimbed),
        (&[1, 10], Templates(&[248]), BoxTop(0, -3000)),
        (&[1, 10, 15, 18], Templates(&[248]), NotClimbed),
        (&[4], Templates(&[425, 1185]), BoxTop(0, -666)),
        (&[4], Templates(&[653, 1182, 1183, 1184]), BoxTop(0, -450)),
        (&[6], Templates(&[1028]), BoxTop(0, -1000)),
        (&[6], Templates(&[900]), PlacedAtY(-1750)),
        (&[12], Templates(&[960]), BoxTop(0, -3000)),
        (&[12], Templates(&[960]), NotClimbed),
        (&[28], Templates(&[1191]), PlacedAtY(0)),
    ]
};

fn changes(level: &Level, placement: &Placement) -> Vec<Change> {
    let rules = match level.release {
        Release::RugratsUs => RUGRATS_US,
        Release::HomeMade => &[],
    };
    let applies = |(levels, subject, _): &&Rule| {
        (levels.is_empty() || levels.contains(&level.number.0))
            && match *subject {
                Subject::Templates(templates) => templates.contains(&placement.template.0),
                Subject::TemplateAt(template, position) => {
                    (template, position) == (placement.template.0, placement.position)
                }
                Subject::Ids(first, last) => (first..=last).contains(&placement.id),
            }
    };
    rules.iter().filter(applies).map(|rule| rule.2).collect()
}

/// Who is played (0x80018598).
fn character(level: &Level) -> SkeletonId {
    SkeletonId(match (level.release, level.number.0) {
        (Release::RugratsUs, 4 | 11) => 6,
        (Release::RugratsUs, 5) => 3,
        (Release::RugratsUs, 7) => 9,
        (Release::RugratsUs, 6 | 10) => 2,
        (Release::RugratsUs, 17) => 5,
        _ => 1,
    })
}

/// An object is sized before its own changes to its model, so only later ones feel them.
fn make(level: &mut Level, placement: &Placement, changes: &[Change]) -> Option<Object> {
    let template = level.data.templates.get_mut(usize::from(placement.template.0))?;
    let (is_jointed, model) = (template.has(Template::JOINTED), ModelId(template.shape));
    let is_drawn = is_jointed
        || (level.data.models.first != Some(model) && level.data.models.by_id.contains_key(&model));
    let mut no_boxes = Vec::new();
    let boxes = level
        .data
        .models
        .by_id
        .get_mut(&model)
        .filter(|_| !is_jointed)
        .map_or(&mut no_boxes, |model| &mut model.boxes);
    if template.class == Class::COLLECTIBLE && !is_jointed {
        *boxes = vec![Bounds::about(Vector::splat(COLLECTIBLE_BOX))];
        template.flags |= Template::NOT_SOLID;
    }
    let (size, mut position) = (size_of_boxes(boxes), placement.position);
    for change in changes {
        match *change {
            Change::NotSolid => template.flags |= Template::NOT_SOLID,
            Change::NotClimbed => template.flags &= !Template::CLIMBABLE,
            Change::Liftable(liftable) => template.liftable = liftable,
            Change::BoxTop(index, y) => boxes.get_mut(index).into_iter().for_each(|bounds| bounds.min.y = y),
            Change::PlacedAtY(y) => position.y = y,
            Change::NotMade | Change::Hidden => {}
        }
    }
    template.liftable &= !is_jointed;
    if template.liftable && template.sound == 0 {
        template.sound = THUD;
    }
    let angles = level.trigonometry.placed_angles(placement.rotation);
    Some(Object {
        template: placement.template,
        id: placement.id,
        shape: if is_jointed { Shape::Character(SkeletonId(template.shape)) } else { Shape::Model(model) },
        position,
        angles,
        room: None,
        bound: Bounds::about(Vector::splat(size)),
        size: if is_jointed { CHARACTER_SIZE } else { size },
        is_drawn,
        exit: placement.exit,
        rests_on: None,
        door: Door::of(template, position, angles.heading).filter(|_| !is_jointed),
    })
}

impl World {
    pub fn new(level: &mut Level, seed: u64) -> Result<Self> {
        let character = character(level);
        let (mut objects, mut start) = (Vec::new(), None);
        for placement in level
            .data
            .placements
            .clone()
            .iter()
            .filter(|it| it.kind == Placement::OBJECT)
            .take(u16::MAX.into())
        {
            let changes = changes(level, placement);
            let is_made = !changes.iter().any(|change| matches!(change, Change::NotMade));
            let Some(object) = is_made.then(|| make(level, placement, &changes)).flatten() else { continue };
            if object.shape == Shape::Character(character) && start.is_none() {
                start = Some((object.position, object.angles.heading));
            } else {
                objects.push((object, changes.iter().any(|change| matches!(change, Change::Hidden))));
            }
        }
        let skeleton = level.data.skeletons.0.get(&character);
        let skeleton = skeleton
            .ok_or_else(|| Error::missing(format!("{} has no skeleton for its player", level.number)))?;
        let (position, heading) = start.unwrap_or((level.default_start, Default::default()));
        let mut world = Self {
            level: level.number,
            frame: 0,
            player: Player::new(character, skeleton),
            camera: Camera::default(),
            objects: Vec::new(),
            room_lists: vec![Vec::new(); level.data.rooms.0.len()],
            nearby: Vec::new(),
            thinkers: Vec::new(),
            flights: Vec::new(),
            triggers: Vec::new(),
            next_trigger: 0,
            random: Random::new(seed),
            collected: 0,
            cues: Vec::new(),
            exit: None,
        };
        for (id, (object, is_hidden)) in (0..=u16::MAX).map(ObjectId).zip(objects) {
            if object.door.as_ref().is_some_and(|door| door.is_automatic) {
                world.triggers.push(id);
            }
            world.objects.push(object);
            if !is_hidden {
                world.update_room(level, id);
            }
        }
        world.triggers.reverse();
        world.place_player(level, position, heading);
        Ok(world)
    }
}
