//! Objects that send out models and sounds (0x8004e0f4). Those that send out sprites only sound.

use serde::{Deserialize, Serialize};

use super::{Cue, DT, Effect, ObjectId, World, integrate};
use crate::assets::Level;
use crate::format::ModelId;
use crate::format::fixed::{Angle, Angles, ONE, Vector};

/// The original's pool of flights. One that finds it full is not made.
const POOL: usize = 64;
const FRAME_MILLISECONDS: i32 = 33;
const DOWN: Vector = Vector::down(ONE);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Particle {
    pub model: ModelId,
    pub position: Vector,
    velocity: Vector,
    gravity: i32,
    /// In milliseconds.
    life: i32,
}

/// What a routine of the table at 0x800b7eb0 does.
struct Emission {
    /// One of them, by chance. With none it sends out sprites.
    models: &'static [u16],
    axis: Vector,
    /// Whether its speed is a throw below its template's.
    is_uneven: bool,
    sound: Option<u8>,
}

fn emission(routine: u8) -> Emission {
    let (models, axis, is_uneven, sound): (&[u16], _, _, _) = match routine {
        1 => (&[932], Vector::FORWARD, true, None),
        3 => (&[], DOWN, true, Some(149)),
        4 => (&[931], DOWN, false, None),
        7 => (&[1040], Vector::UP, false, None),
        9 => (&[1016], DOWN, true, None),
        10 => (&[], DOWN, true, Some(81)),
        13 => (&[], DOWN, true, Some(79)),
        14 => (&[1455], Vector::new(-ONE, -1848, 0), false, Some(83)),
        15 => (&[1454, 1452, 1453], Vector::new(0, -1848, ONE), false, Some(82)),
        18 => (&[1628], DOWN, true, None),
        _ => (&[], DOWN, false, None),
    };
    Emission { models, axis, is_uneven, sound }
}

impl World {
    /// It goes once more fields than its period have passed, and its clock starts again a frame later.
    pub(super) fn run_emitter(&mut self, level: &Level, id: ObjectId) -> Option<bool> {
        let object = self.object_mut(id)?;
        let fields = 2 * i32::from(object.idled);
        object.idled = object.idled.saturating_add(1);
        if fields > level.template(object.template).values.0[0].into() {
            object.idled = 0;
            self.emit(level, id);
        }
        Some(true)
    }

    fn throw(&mut self, below: i32) -> i32 {
        i32::from(u16::from_le_bytes([self.random.next(), self.random.next()])) % below.max(1)
    }

    pub(super) fn emit(&mut self, level: &Level, id: ObjectId) -> Option<()> {
        let (object, tables) = (self.object(id)?, &level.trigonometry);
        let (template, position, turn) =
            (level.template(object.template), object.position, object.outward(level));
        let routine @ 1.. = template.emission else { return None };
        let Emission { models, axis, is_uneven, sound } = emission(routine);
        sound.inspect(|&sound| self.sound(Effect(sound), position));
        if models.is_empty() {
            self.cues.push(Cue::Lacking("emitter of sprites", routine));
            return None;
        }
        let [_, least, most, _, life, gravity, speed, _] = template.values.0.map(i32::from);
        let (way, speed, life, gravity) = if matches!(routine, 14 | 15) {
            (axis, 80 + self.throw(40), 1000, 6)
        } else {
            let (tilt, round) = (Angle::new(self.throw(most).max(least)), Angle::new(self.throw(4096)));
            let aside = Vector::new(tables.cos(round), tables.sin(round), 0)
                .scaled(tables.sin(tilt).into(), ONE.into());
            let pitch = Angle::new(-axis.y / 4);
            let way = tables
                .outward(Angles { pitch, ..Angles::default() })
                .apply(Vector { z: tables.cos(tilt), ..aside });
            let speed = if is_uneven { self.throw(speed) } else { speed };
            (way, speed, if routine == 1 { 500 } else { life }, gravity & 15)
        };
        let velocity = tables.unit(turn.apply(way)).map(|axis| axis.wrapping_mul((speed << 16) / 6000) >> 12);
        let gravity = [0, -6, -3, 0, 1, 3, 6, 13, 27].get(gravity as usize).copied().unwrap_or(0);
        let model = ModelId(models[self.throw(models.len() as i32) as usize]);
        (self.particles.len() < POOL)
            .then(|| self.particles.push(Particle { model, position, velocity, gravity, life }))
    }

    /// One ends with its life, or where it meets a wall or a floor.
    pub(super) fn move_particles(&mut self, level: &Level) {
        self.particles.retain_mut(|it| {
            it.position += integrate(&mut it.velocity, Vector::down(it.gravity), DT);
            it.life = it.life.saturating_sub(FRAME_MILLISECONDS);
            it.life > 0 && level.is_open(it.position)
        });
    }
}
