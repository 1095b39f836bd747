//! Doors, furniture and toys, and where they stand.

use greenroom_nspace::format::fixed::{Angle, Vector};
use greenroom_nspace::format::trigonometry::Trigonometry;
use greenroom_nspace::format::{Class, Database, Placement, Template, TemplateId};

use super::bear::SKELETON;
use super::house::DOORWAY;
use super::shapes::Finish::{Covering, Paint};
use super::shapes::{Solid, v};
use super::sounds::BOING;
use super::textures::Surface::{self, Books, Door, LetterA, LetterB, Wood};

const CRIB: Vector = v(2000, 0, 8600);
const CHEST: Vector = v(8000, 0, 9500);
const TABLE: Vector = v(2100, 0, 15000);
const SHELF: Vector = v(18000, 0, 19880);
/// One block's width and a little more lie between it and the shelf.
const BENCH: Vector = v(18000, 0, 17680);
const SHELF_HEIGHT: i32 = 1920;
const BLOCK: i32 = 256;

/// On the floor, each with its radius.
pub const SHADOWS: [(Vector, i32); 5] =
    [(CRIB, 2000), (CHEST, 1500), (TABLE, 1500), (SHELF, 2600), (BENCH, 1700)];

/// The ids that `rules.txt` knows things by.
const BALL_ID: u16 = 1;
const BLOCK_ID: u16 = 2;

struct Stage<'a> {
    level: &'a mut Database,
    tables: Trigonometry,
}

impl Stage<'_> {
    fn place(&mut self, template: Template, position: Vector, heading: i32, id: u16) {
        let (template_id, rotation) =
            (TemplateId(self.level.templates.len() as u16), self.tables.placing(Angle::new(heading)));
        self.level.templates.push(template);
        self.level.placements.push(Placement {
            kind: Placement::OBJECT,
            template: template_id,
            position,
            rotation,
            id,
            exit: 0,
        });
    }

    fn put(&mut self, solid: Solid, template: Template, position: Vector, heading: i32, id: u16) {
        let shape = solid.add_to(self.level).0;
        self.place(Template { shape, ..template }, position, heading, id);
    }

    fn furnish(&mut self, solid: Solid, position: Vector) {
        self.put(solid, Template { flags: Template::CLIMBABLE, ..Template::default() }, position, 0, 0);
    }

    fn block(&mut self, letter: Surface, at: Vector, heading: i32) {
        let solid = Solid::default()
            .cuboid(Vector::ZERO, Vector::splat(BLOCK), Covering(letter))
            .blocking(Vector::ZERO, Vector::splat(BLOCK));
        let template =
            Template { flags: Template::CLIMBABLE, liftable: true, bounce: 1000, ..Template::default() };
        self.put(solid, template, at.with_y(-BLOCK), heading, BLOCK_ID);
    }

    fn ball(&mut self, colours: &[u32], at: Vector) {
        let solid = Solid::default()
            .ball(Vector::ZERO, Vector::splat(220), colours)
            .blocking(Vector::ZERO, Vector::splat(210));
        let template =
            Template { liftable: true, rolls: true, bounce: 3000, sound: BOING.0, ..Template::default() };
        self.put(solid, template, at.with_y(-210), 0, BALL_ID);
    }

    fn doors(&mut self) {
        let panel = |x: i32, half: Vector| {
            Solid::default()
                .fronted(v(x, 0, 0), half, Covering(Door), Paint(0x408060))
                .blocking(v(x, 0, 0), half)
        };
        let (half, y) = (v(1020, DOORWAY / 2, 50), -DOORWAY / 2);
        let hinged = Template {
            class: Class::HINGED_DOOR,
            door_step: v(1400, 0, 0),
            door_open: -1100,
            opens_either_way: true,
            sound: 1,
            ..Template::default()
        };
        self.put(panel(1020, half), hinged, v(4100, y, 11200), 0, 0);
        let sliding = Template {
            class: Class::SLIDING_DOOR,
            door_step: v(50, 0, 0),
            door_open: -2000,
            sound: 2,
            ..Template::default()
        };
        self.put(panel(0, half), sliding, v(11700, y, 14336), 1024, 0);
        let flap = Template {
            class: Class::SWINGING_DOOR,
            door_step: v(700, 0, 0),
            door_open: -1000,
            flags: Template::WAITS_WHEN_OPEN,
            trigger_radius: 3000,
            ..Template::default()
        };
        self.put(panel(1020, v(1020, 500, 30)), flap, v(7172, -800, 18500), 0, 0);
    }
}

/// A top on four legs.
fn table(half: Vector, height: i32, colour: u32) -> Solid {
    let leg = |solid: Solid, (x, z): (i32, i32)| {
        solid.cuboid(
            v(x * (half.x - 90), -height / 2 + 40, z * (half.z - 90)),
            v(60, height / 2 - 40, 60),
            Paint(colour),
        )
    };
    let legs = [(-1, -1), (1, -1), (-1, 1), (1, 1)].into_iter().fold(Solid::default(), leg);
    legs.cuboid(v(0, 50 - height, 0), half.with_y(50), Covering(Wood))
        .blocking(v(0, -height / 2, 0), half.with_y(height / 2))
}

fn crib() -> Solid {
    let mattress =
        table(v(800, 0, 1300), 700, 0xf8f0e0).cuboid(v(0, -760, 0), v(740, 60, 1240), Paint(0xa8c8f8));
    let bars = (-3..=3)
        .fold(mattress, |crib, bar| crib.cuboid(v(770, -1150, bar * 410), v(30, 450, 30), Paint(0xf8f0e0)));
    bars.cuboid(v(770, -1620, 0), v(45, 40, 1300), Paint(0xf8f0e0))
        .blocking(v(770, -1150, 0), v(40, 500, 1300))
}

pub fn add(level: &mut Database) {
    let mut stage = Stage { level, tables: Trigonometry::computed() };
    stage.place(
        Template { flags: Template::JOINTED, shape: SKELETON.0, ..Template::default() },
        v(5120, -300, 4900),
        0,
        0,
    );
    stage.ball(&[0xf04838, 0xffffff], v(5500, 0, 6900));
    stage.ball(&[0xf8d030, 0x3888e8], v(20500, 0, 12000));
    stage.block(LetterA, v(8600, 0, 14400), 300);
    stage.block(LetterB, v(15400, 0, 16800), 0);
    stage.block(LetterA, v(8200, 0, 21400), 700);
    stage.doors();

    stage.furnish(crib(), CRIB);
    stage.furnish(table(v(700, 0, 1000), 1000, 0x905828), TABLE);
    stage.furnish(table(v(800, 0, 900), 2 * BLOCK, 0xe8b030), BENCH);
    let chest = Solid::default().cuboid(v(0, -350, 0), v(800, 350, 500), Covering(Wood)).cuboid(
        v(0, -750, 0),
        v(840, 50, 540),
        Paint(0xd85040),
    );
    stage.furnish(chest.blocking(v(0, -400, 0), v(840, 400, 540)), CHEST);
    let (middle, half) = (v(0, -SHELF_HEIGHT / 2, 0), v(800, SHELF_HEIGHT / 2, 600));
    let bay =
        |shelf: Solid, x: i32| shelf.fronted(middle + v(x, 0, 0), half, Covering(Books), Covering(Wood));
    stage.furnish(
        [-800, 800].into_iter().fold(Solid::default(), bay).blocking(middle, half + v(800, 0, 0)),
        SHELF,
    );
    let prize = Template { class: Class::COLLECTIBLE, ..Template::default() };
    stage.put(Solid::default().star(380, 0xffd030), prize, SHELF + v(900, -SHELF_HEIGHT - 520, 200), 0, 0);
}
