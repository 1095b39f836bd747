//! What the original's code changes as it makes a level's objects and starts the level.

use crate::assets::Level;
use crate::format::fixed::{Bounds, Vector};
use crate::format::{Placement, Release, RoomId, RoomSettings, Source};

/// Each axis that is given.
pub(super) type Axes = [Option<i32>; 3];

const fn xyz(x: i32, y: i32, z: i32) -> Axes {
    [Some(x), Some(y), Some(z)]
}

const fn x(x: i32) -> Axes {
    [Some(x), None, None]
}

const fn y(y: i32) -> Axes {
    [None, Some(y), None]
}

const fn z(z: i32) -> Axes {
    [None, None, Some(z)]
}

const fn xy(x: i32, y: i32) -> Axes {
    [Some(x), Some(y), None]
}

const fn xz(x: i32, z: i32) -> Axes {
    [Some(x), None, Some(z)]
}

pub(super) fn with_axes(vector: Vector, axes: Axes) -> Vector {
    [0, 1, 2].map(|axis| axes[axis].unwrap_or(vector.axes()[axis])).into()
}

#[derive(Clone, Copy, Debug)]
enum Subject {
    Templates(&'static [u16]),
    TemplateAt(u16, Axes),
    TemplateIn(u16, RoomId),
    Ids(&'static [u16]),
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    NotMade,
    Hidden,
    NotSolid,
    NotClimbed,
    NotUsed,
    Liftable(bool),
    /// The least corner of one of its model's boxes.
    BoxFrom(usize, Axes),
    WholeBox(usize, Bounds),
    OneBox,
    PlacedAt(Axes),
    /// It keeps its model.
    Becomes(u16),
    Sound(u8),
    StepY(i16),
    Rises,
    /// At each place, with a heading if it has not the original's.
    Copies(&'static [Axes], Option<i32>),
    /// Likewise, but not drawn.
    Barriers(&'static [Axes], i32),
    /// A source at its place: the sound, its two distances and its volume. `None` is one of three, by chance.
    Hums(Option<u8>, i32, i32, u8),
}

const fn bounds(min: [i32; 3], max: [i32; 3]) -> Bounds {
    Bounds { min: Vector::new(min[0], min[1], min[2]), max: Vector::new(max[0], max[1], max[2]) }
}

/// In these levels, or in all if none is named.
type Rule = (&'static [u8], Subject, Change);

#[rustfmt::skip]
const RUGRATS_US: &[Rule] = {
    use Change::*;
    use Subject::*;
    &[
        // The loader (0x800455d0).
        (&[], Templates(&[1242, 1041, 1267, 834, 382, 625]), NotMade),
        (&[], TemplateAt(1211, xyz(38650, 884, -13520)), NotMade),
        (&[], TemplateAt(1211, xyz(7900, 884, -2993)), NotMade),
        (&[16], Templates(&[391, 392, 393, 394, 395]), NotMade),
        (&[10], Templates(&[403]), NotMade),
        // The set-up of objects (0x8004691c) and of doors (0x8004845c).
        (&[], Templates(&[402, 948]), Liftable(false)),
        (&[], Templates(&[527, 125]), NotSolid),
        (&[], Templates(&[1164]), Sound(20)),
        (&[], Templates(&[843]), Rises),
        (&[], Templates(&[1178]), Hums(None, 1024, 4000, 127)),
        (&[1, 10], Templates(&[1244]), NotSolid),
        (&[1, 10], Templates(&[248]), BoxFrom(0, y(-3000))),
        (&[1, 10, 15, 18], Templates(&[248]), NotClimbed),
        (&[1, 10, 12, 16], Templates(&[381]), BoxFrom(4, y(-200))),
        (&[1, 10, 12, 16], Templates(&[381]), NotClimbed),
        (&[1, 10, 13], TemplateIn(112, RoomId(1)), PlacedAt(x(17000))),
        (&[1, 10, 13], TemplateIn(132, RoomId(1)), PlacedAt(x(20000))),
        (&[3], TemplateAt(883, x(114_006)), BoxFrom(0, z(-2000))),
        (&[3], TemplateAt(336, xyz(0, -28, 0)),
            Barriers(&[xyz(2368, -28, -14250), xyz(21382, -500, 6843), xyz(21800, -200, 6843)], 1024)),
        (&[3], Templates(&[98, 674]), PlacedAt(z(-16000))),
        (&[3], TemplateAt(100, xyz(2549, 516, -13770)), Becomes(623)),
        (&[3], TemplateAt(100, xyz(2547, 516, -14810)), Becomes(623)),
        (&[3], Templates(&[624]), Copies(&[x(94103)], Some(0))),
        (&[3], Templates(&[91]), Hums(Some(4), 1024, 4000, 127)),
        (&[3], Templates(&[614]), Hums(Some(5), 993, 4000, 64)),
        (&[4], TemplateAt(203, xz(-226_738, 78666)), PlacedAt(y(-400))),
        (&[4], TemplateAt(543, xyz(-244_131, -1047, 94470)),
            Copies(&[xyz(-281_957, -2313, 64739), xyz(-280_950, -2318, 64044)], None)),
        (&[4], Templates(&[1189]), NotSolid),
        (&[4], Templates(&[425, 1185]), BoxFrom(0, y(-666))),
        (&[4], Templates(&[653, 1182, 1183, 1184]), BoxFrom(0, y(-450))),
        (&[5], Templates(&[855]), StepY(60)),
        (&[6], Templates(&[1028]), BoxFrom(0, y(-1000))),
        (&[6], Templates(&[900]), PlacedAt(y(-1750))),
        (&[6], Templates(&[1102]), NotUsed),
        (&[7], Templates(&[1138]), Copies(&[xyz(52000, -279, -15500)], Some(0))),
        (&[7], Templates(&[1128, 795]), Liftable(true)),
        (&[7], Templates(&[687]), NotSolid),
        (&[10], Templates(&[126]), Barriers(&[xyz(15385, 512, 800)], 0)),
        (&[10], TemplateAt(527, xz(15184, -135)), PlacedAt(x(16184))),
        (&[10], Templates(&[61]), NotSolid),
        (&[11], Templates(&[204]), Copies(&[xyz(14585, 950, 48715), xyz(13815, 852, 51960)], Some(0))),
        (&[12], Templates(&[1070]), WholeBox(1, bounds([-900, -339, -1200], [1500, 1463, 1200]))),
        (&[12], Templates(&[1271]), Copies(&[xy(21900, -2380), xyz(15200, -5550, 161)], Some(0))),
        (&[12], Templates(&[960]), BoxFrom(0, y(-3000))),
        (&[12], Templates(&[960]), NotClimbed),
        (&[12], Templates(&[954]), Sound(20)),
        (&[12], Templates(&[678]), Sound(167)),
        (&[15], Templates(&[223]), Barriers(&[
            xyz(19100, 2443, 6800), xyz(20600, 2443, 6800), xyz(22100, 2443, 6800),
            xyz(23600, 2443, 6800), xyz(25100, 2443, 6800), xyz(26100, 2443, 6800),
        ], 0)),
        (&[15], Templates(&[248]), Barriers(&[y(2443), xy(6800, 2443)], 0)),
        (&[15], Templates(&[54]), Barriers(&[z(3000), xz(22000, 3000)], 0)),
        (&[16], Templates(&[1164]), Sound(175)),
        (&[16], Templates(&[227]), Hums(Some(0), 993, 2990, 64)),
        (&[18], All, NotUsed),
        (&[18], Templates(&[248]), Barriers(&[y(-800)], 0)),
        (&[20], TemplateAt(27, xyz(29689, 152, 3088)), PlacedAt(z(5120))),
        (&[23], Templates(&[1264]), WholeBox(0, bounds([-4000, -2000, -1000], [4000, 500, 1000]))),
        (&[23], Templates(&[1264]), OneBox),
        (&[23], Templates(&[657]), Hums(Some(0), 1024, 10000, 127)),
        (&[24], Templates(&[770]), StepY(50)),
        (&[27], Templates(&[232, 712]), BoxFrom(0, z(-3100))),
        (&[28], Templates(&[1191]), PlacedAt(y(0))),
        (&[28], Templates(&[1168]), BoxFrom(0, x(-2000))),
        (&[28], Templates(&[1191]), Hums(Some(0), 1024, 2000, 127)),
        (&[28], Templates(&[920]), Hums(Some(1), 1024, 2000, 127)),
        (&[28], Templates(&[535]), Hums(Some(2), 1024, 2000, 127)),
        (&[31], Templates(&[789]), Hums(Some(0), 1024, 4000, 127)),
        // The hooks of the opening cut-scenes (0x80072ef0, 0x800732d4), and the hub's start (0x80078e7c).
        (&[1], Ids(&[55, 56, 57, 58, 59, 127, 514, 608, 609, 1776]), Hidden),
        (&[1], Ids(&[350, 351, 352, 353, 354, 355, 5555]), Hidden),
        (&[1], Ids(&[80]), PlacedAt(y(746))),
        (&[1], Ids(&[14]), PlacedAt(xyz(47762, 727, 32948))),
        (&[5], Ids(&[130, 131, 132, 134, 514, 608, 609, 1492, 1776, 8801]), Hidden),
        (&[5], Templates(&[1231]), Hidden),
        (&[9], Ids(&[91, 93, 94, 95, 97, 800, 802, 804]), Hidden),
        (&[12], Ids(&[14]), Hidden),
    ]
};

pub(super) fn of(level: &Level, placement: &Placement) -> Vec<Change> {
    let rules = match level.release {
        Release::RugratsUs => RUGRATS_US,
        Release::HomeMade => &[],
    };
    let Placement { template, position, id, .. } = *placement;
    let applies = |(levels, subject, _): &&Rule| {
        (levels.is_empty() || levels.contains(&level.number.0))
            && match *subject {
                Subject::Templates(templates) => templates.contains(&template.0),
                Subject::TemplateAt(wanted, axes) => {
                    wanted == template.0 && with_axes(position, axes) == position
                }
                Subject::TemplateIn(wanted, room) => {
                    wanted == template.0 && level.room_at(position, None) == Some(room)
                }
                Subject::Ids(ids) => ids.contains(&id),
                Subject::All => true,
            }
    };
    rules.iter().filter(applies).map(|rule| rule.2).collect()
}

/// What the loader (0x80045e08) and the levels' starts (0x8007e058, 0x8007ee54, 0x80078e3c) do to spots and sounds.
pub(super) fn change_landmarks(level: &mut Level) {
    let source = |sound, position: [i32; 3], [near, far]: [i32; 2], volume| Source {
        sound,
        position: position.into(),
        near,
        far,
        volume,
    };
    let song = |room, song| RoomSettings { room: RoomId(room), cut_scene: 0, camera: 0, post: 0, song };
    let landmarks = &mut level.data.landmarks;
    match (level.release, level.number.0) {
        (Release::RugratsUs, 4) => {
            landmarks.sources.push(source(2, [-83212, -688, 42873], [1024, 10000], 127));
            for (index, y) in [(1, 900), (5, 825)] {
                landmarks.spots.get_mut(index).into_iter().for_each(|spot| spot.position.y = y);
            }
        }
        (Release::RugratsUs, 7) => landmarks.rooms.push(song(9, 1)),
        (Release::RugratsUs, 10) => {
            let places = [[30714, -611, 14314], [629, -1, -5204], [37941, 76, 19831]];
            landmarks.sources =
                (0..).zip(places).map(|(sound, place)| source(sound, place, [993, 2990], 64)).collect();
        }
        (Release::RugratsUs, 12) => landmarks.rooms.extend([song(10, 2), song(17, 1)]),
        _ => {}
    }
}
