//! Making a level's objects, with the changes that the original's code makes as it does.

use greenroom_core::{Error, Result, limits};

use super::changes::{self, Change, with_axes};
use super::collectibles::{self, Spots};
use super::doors::Door;
use super::object::size_of_boxes;
use super::player::Player;
use super::rooms::is_an_ending;
use super::toys::Walker;
use super::{Camera, Object, ObjectId, Random, Shape, World};
use crate::assets::Level;
use crate::format::fixed::{Angle, Bounds, Vector};
use crate::format::{
    Class, LevelNumber, ModelId, Placement, Release, RoomId, SkeletonId, Source, Template, TemplateId,
};

const CHARACTER_SIZE: i32 = 8192;
/// The sound of a thing whose template names none.
const THUD: u8 = 19;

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

/// Level 12 has other bodies for Tommy (0x8005981c) and Spike (0x80048284).
fn body(level: &Level, character: SkeletonId) -> SkeletonId {
    match character.0 {
        1 if level.is_one_of(&[12]) => SkeletonId(44),
        6 if level.is_one_of(&[12]) => SkeletonId(45),
        _ => character,
    }
}

fn apply(change: Change, object: &mut Object, template: &mut Template, boxes: &mut Vec<Bounds>) {
    match change {
        Change::NotSolid => template.flags |= Template::NOT_SOLID,
        Change::NotClimbed => template.flags &= !Template::CLIMBABLE,
        Change::NotUsed => (object.is_usable, object.exit) = (false, 0),
        Change::Liftable(liftable) => (template.liftable, object.is_placed_liftable) = (liftable, false),
        Change::BoxFrom(index, axes) => {
            boxes.get_mut(index).into_iter().for_each(|it| it.min = with_axes(it.min, axes))
        }
        Change::WholeBox(index, bounds) => boxes.get_mut(index).into_iter().for_each(|it| *it = bounds),
        Change::OneBox => boxes.truncate(1),
        Change::PlacedAt(axes) => object.position = with_axes(object.position, axes),
        Change::Becomes(other) => object.template = TemplateId(other),
        Change::Sound(sound) => template.sound = sound,
        Change::StepY(step) => template.values.0[1] = step,
        Change::Rises => template.class = Class::RISING_DOOR,
        Change::NotMade | Change::Hidden | Change::Copies(..) | Change::Barriers(..) | Change::Hums(..) => {}
    }
}

/// An object is sized before its own changes to its model, so only later ones feel them.
fn make(level: &mut Level, placement: &Placement, changes: &[Change]) -> Option<Object> {
    let leads_home = is_an_ending(level, placement.cut_scene);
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
        collectibles::prepare(template, boxes);
    }
    let size = size_of_boxes(boxes);
    let mut object = Object {
        template: placement.template,
        id: placement.id,
        shape: if is_jointed { Shape::Character(SkeletonId(template.shape)) } else { Shape::Model(model) },
        position: placement.position,
        angles: level.trigonometry.placed_angles(placement.rotation),
        room: None,
        bound: Bounds::about(Vector::splat(size)),
        size: if is_jointed { CHARACTER_SIZE } else { size },
        is_drawn,
        exit: match placement.exit {
            _ if is_jointed => 0,
            0 if leads_home => LevelNumber::HUB.0,
            exit => exit,
        },
        is_placed_liftable: placement.is_liftable && !is_jointed,
        is_usable: true,
        is_near: false,
        is_taken: false,
        rests_on: None,
        door: None,
        platform: None,
        walker: (template.class == Class::WALKER && !is_jointed).then(|| Walker::of(placement)),
        idled: 0,
    };
    changes.iter().for_each(|&change| apply(change, &mut object, template, boxes));
    template.liftable &= !is_jointed;
    if (template.liftable || object.is_placed_liftable) && template.sound == 0 {
        template.sound = THUD;
    }
    object.door = Door::of(template, object.position, object.angles.heading).filter(|_| !is_jointed);
    Some(object)
}

fn copies(object: &Object, change: Change) -> impl Iterator<Item = Object> {
    let (places, heading, is_drawn) = match change {
        Change::Copies(places, heading) => (places, heading, object.is_drawn),
        Change::Barriers(places, heading) => (places, Some(heading), false),
        _ => (&[][..], None, false),
    };
    let angles = heading.map_or(object.angles, |heading| Angle::new(heading).into());
    places.iter().map(move |&axes| Object {
        position: with_axes(object.position, axes),
        angles,
        is_drawn,
        ..object.clone()
    })
}

/// Each object with whether it is hidden, and where the player's own placement stands.
type Cast = (Vec<(Object, bool)>, Option<(Vector, Angle)>);

/// Copies come last, so that an object's id is its place among the placements that are made.
fn make_all(level: &mut Level, random: &mut Random) -> Result<Cast> {
    let (player, mut spots) = (Shape::Character(character(level)), Spots::new(&level.data.landmarks.spots));
    let (mut objects, mut extras, mut start) = (Vec::new(), Vec::new(), None);
    for placement in &level.data.placements.clone() {
        let changes = changes::of(level, placement);
        let is_made = !changes.contains(&Change::NotMade);
        let Some(mut object) = is_made.then(|| make(level, placement, &changes)).flatten() else { continue };
        if object.shape == player && start.is_none() {
            start = Some((object.position, object.angles.heading));
            continue;
        }
        let mut is_hidden = changes.contains(&Change::Hidden);
        if let Shape::Character(character) = &mut object.shape {
            *character = body(level, *character);
        } else if level.template(object.template).class == Class::COLLECTIBLE {
            let places = spots.take(placement, random);
            is_hidden |= places.is_empty();
            object.position = places.first().copied().unwrap_or(object.position);
            extras.extend(places.into_iter().skip(1).map(|position| Object { position, ..object.clone() }));
        }
        for change in changes {
            extras.extend(copies(&object, change));
            if let Change::Hums(sound, near, far, volume) = change {
                let (sound, position) = (sound.unwrap_or_else(|| random.next() % 3), object.position);
                level.data.landmarks.sources.push(Source { sound, position, near, far, volume });
            }
        }
        objects.push((object, is_hidden));
        limits::count("objects", objects.len() + extras.len(), limits::LEVEL_OBJECTS)?;
    }
    objects.extend(extras.into_iter().map(|object| (object, false)));
    Ok((objects, start))
}

impl World {
    pub fn new(level: &mut Level, seed: u64) -> Result<Self> {
        let (character, mut random) = (body(level, character(level)), Random::new(seed));
        changes::change_landmarks(level);
        let (objects, start) = make_all(level, &mut random)?;
        let skeleton = level.data.skeletons.0.get(&character);
        let skeleton = skeleton
            .ok_or_else(|| Error::missing(format!("{} has no skeleton for its player", level.number)))?;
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
            particles: Vec::new(),
            ridden: None,
            triggers: None,
            next_trigger: 0,
            entered: None,
            random,
            collected: 0,
            count_shown: 0,
            cues: Vec::new(),
            exit: None,
        };
        for (id, (object, is_hidden)) in (0..=u16::MAX).map(ObjectId).zip(objects) {
            // One outside every room is given the first (0x80046a88).
            let room = level.room_at(object.position, None).unwrap_or(RoomId(0));
            world.objects.push(object);
            world.move_to_room(id, (!is_hidden).then_some(room));
        }
        let (position, heading) = start.unwrap_or(level.default_start);
        world.place_player(level, position, heading);
        Ok(world)
    }
}
