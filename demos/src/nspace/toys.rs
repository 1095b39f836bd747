//! Doors, furniture and toys, and where they stand.

use greenroom_nspace::format::fixed::{Angle, Vector};
use greenroom_nspace::format::trigonometry::Trigonometry;
use greenroom_nspace::format::{Class, Database, Face, Placement, Post, Spot, Template, TemplateId, Values};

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
const LIFT: Vector = v(7500, -100, 7400);
const SHELF_HEIGHT: i32 = 1920;
const BLOCK: i32 = 256;

/// On the floor, each with its radius.
pub const SHADOWS: [(Vector, i32); 5] =
    [(CRIB, 2000), (CHEST, 1500), (TABLE, 1500), (SHELF, 2600), (BENCH, 1700)];

/// The ids that `rules.txt` knows things by.
const BALL_ID: u16 = 1;
const BLOCK_ID: u16 = 2;
/// Kinds of collectible. The game shows a count of the second.
pub const STAR: i16 = 1;
pub const SWEET: i16 = 3;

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
            template: template_id,
            position,
            rotation,
            id,
            ..Placement::default()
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

    /// What the last object's class reads from its placement.
    fn tune(&mut self, values: [u16; 3]) {
        self.level.placements.last_mut().into_iter().for_each(|placement| placement.values = values);
    }

    fn collectible(&mut self, solid: Solid, kind: i16, at: Vector) {
        let template = Template {
            class: Class::COLLECTIBLE,
            values: Values::of_collectible(kind),
            ..Template::default()
        };
        self.put(solid.blocking(Vector::ZERO, Vector::splat(200)), template, at, 0, 0);
    }

    /// One hangs over the lift, and four lie at spots that are drawn from six.
    fn sweets(&mut self) {
        let sweet = || {
            let twist = |sweet: Solid, x| sweet.cuboid(v(x, 0, 0), v(45, 70, 15), Paint(0xf8d030));
            [-190, 190]
                .into_iter()
                .fold(Solid::default().ball(Vector::ZERO, v(150, 110, 110), &[0xf05090, 0xffffff]), twist)
        };
        self.collectible(sweet(), SWEET, LIFT.with_y(-2000));
        self.collectible(sweet(), SWEET, Vector::ZERO);
        self.tune([4, 0, 1]);
        let spots =
            [(3600, 6400), (5200, 12800), (9800, 17200), (8200, 20000), (13500, 11000), (21400, 18800)];
        let spot = |((x, z), threshold)| Spot { position: v(x, -260, z), threshold };
        self.level.landmarks.spots = spots.into_iter().zip([17, 33, 50, 67, 83, 100]).map(spot).collect();
    }

    /// A cloud that is a lift, a mobile over the crib, and an engine that goes round the playroom.
    fn moving_toys(&mut self) {
        let moving = |class, values, flags| Template {
            class,
            values,
            flags,
            trigger_radius: 15_000,
            ..Template::default()
        };
        let puff = |cloud: Solid, (x, z)| cloud.ball(v(x, 0, z), v(330, 130, 330), &[0xffffff, 0xe0ecff]);
        let cloud = [(-220, -180), (230, -120), (0, 220)].into_iter().fold(Solid::default(), puff);
        let rise = Values::of_platform(v(0, -14, 0), v(0, -1400, 0));
        let lift = moving(Class::PLATFORM, rise, Template::TO_AND_FRO | Template::CLIMBABLE);
        self.put(cloud.blocking(Vector::ZERO, v(480, 100, 480)), lift, LIFT, 0, 0);

        let hanging = |mobile: Solid, (way, colour): (Vector, u32)| {
            let arm = way.scaled(1, 2).zip(Vector::splat(14), |half, least| half.abs().max(least));
            let mobile = mobile.cuboid(way.scaled(1, 2), arm, Covering(Wood));
            mobile.cuboid(way.with_y(130), v(8, 130, 8), Paint(0xf8f0e0)).ball(
                way.with_y(360),
                v(70, 110, 70),
                &[colour],
            )
        };
        let cord = Solid::default().cuboid(v(0, -600, 0), v(10, 600, 10), Paint(0xf8f0e0));
        let arms = [
            (v(450, 0, 0), 0xf04838),
            (v(-450, 0, 0), 0x3888e8),
            (v(0, 0, 450), 0xf8d030),
            (v(0, 0, -450), 0x50b860),
        ];
        let spinner = moving(Class::SPINNER, Values([8, 0, 0, 0, 0, 0, 0, 0]), Template::NOT_SOLID);
        self.put(arms.into_iter().fold(cord, hanging), spinner, CRIB.with_y(-2900), 0, 0);

        let wheel = |engine: Solid, (x, z)| engine.ball(v(x, 130, z), v(30, 90, 90), &[0xf8d030]);
        let engine = Solid::default()
            .cuboid(v(0, 20, 90), v(130, 100, 210), Paint(0x50b860))
            .cuboid(v(0, -60, -210), v(150, 180, 110), Paint(0xf04838))
            .cuboid(v(0, -150, 200), v(45, 70, 45), Paint(0x384058));
        let engine = [(-160, -190), (160, -190), (-160, 170), (160, 170)].into_iter().fold(engine, wheel);
        let walker = moving(Class::WALKER, Values::default(), 0);
        self.put(engine.blocking(Vector::ZERO, v(190, 220, 320)), walker, v(17000, -220, 10200), 1024, 0);
        let corners = [(19000, 10200, 2), (19000, 12400, 3), (15400, 12400, 4), (15400, 10200, 1)];
        let posts = &mut self.level.landmarks.posts;
        let before = posts.len() as u8;
        posts.extend(
            corners.map(|(x, z, next)| Post { position: v(x, 0, z), neighbours: [before + next, 0, 0, 0] }),
        );
        self.tune([(before + 1).into(), 9000, 150]);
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
            values: Values::of_door(1400, -1100, true),
            sound: 1,
            ..Template::default()
        };
        self.put(panel(1020, half), hinged, v(4100, y, 11200), 0, 0);
        let sliding = Template {
            class: Class::SLIDING_DOOR,
            values: Values::of_door(50, -2000, false),
            sound: 2,
            ..Template::default()
        };
        self.put(panel(0, half), sliding, v(11700, y, 14336), 1024, 0);
        let flap = Template {
            class: Class::SWINGING_DOOR,
            values: Values::of_door(700, -1000, false),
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
    stage.collectible(Solid::default().star(380, 0xffd030), STAR, SHELF + v(900, -SHELF_HEIGHT - 520, 200));
    stage.sweets();
    stage.moving_toys();
    let fish = Solid::default().ball(Vector::ZERO, v(60, 80, 130), &[0xff8020]);
    stage.put(fish, Template::default(), TABLE.with_y(-1300), 0, 0);
    let bowl =
        Solid::default().ball(Vector::ZERO, Vector::splat(320), &[0x80c8ff]).flagged(Face::TRANSLUCENT);
    stage.put(bowl, Template::default(), TABLE.with_y(-1300), 0, 0);
}
