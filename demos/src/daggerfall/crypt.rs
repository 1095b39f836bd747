//! What stands in each room, and how it is wired.

use greenroom_daggerfall::format::PictureId;
use greenroom_daggerfall::format::rdb::{Action, Flat, Model, Resource};
use greenroom_gfx::Vec3;

use super::art::{CANDLES, CRACKED, DOOR, FLAME, SKULL, TORCH, WALL_FOOT, WISP};
use super::furniture;
use super::grid::Side::{self, East, North, South, West};
use super::grid::{self, Cell, GROUND, UPSTAIRS, edge, middle};
use super::site::{Site, flat};
use super::sounds::{CHIME, GRIND, RATCHET};

/// `|` parts variants.
pub const TEXTS: [(u16, &str); 5] = [
    (8601, "Here lies Orsolt the chandler, who lit every house\nin the valley and was afraid of the dark."),
    (8602, "His last work is his pride and his password:\na plain tallow CANDLE."),
    (8603, "The tomb is empty. Its owner found the way out."),
    (
        5401,
        "The skull speaks:\nI am tall when I am young and short when I am old.\nI weep while I work. What am I?",
    ),
    (5657, "candle|a candle|candles|taper|a taper"),
];

const CLICK: u32 = 2;
const BUMP: u16 = 3;
const SLIDE: u8 = 1;
const TURN: u8 = 8;
const TEXT: u8 = 11;
const QUESTION: u8 = 12;
const TELEPORT: u8 = 14;
const OPEN: u8 = 18;
const SET_GLOBAL: u8 = 31;
const ARRIVAL: PictureId = PictureId::new(199, 10);
const LANDING: PictureId = PictureId::new(199, 11);
const MONSTER: PictureId = PictureId::new(199, 16);
const TREASURE: PictureId = PictureId::new(199, 19);
const RAT: u8 = 0;
const BAT: u8 = 3;
const SKELETON: u8 = 15;
/// In eighths.
const WATER_LEVEL: u8 = 29;

fn acting(trigger: u32, sound: u8, action: Action) -> Model {
    Model { trigger, sound, action: Some(action), ..Model::default() }
}

pub fn build() -> Site {
    let mut site = Site::default();
    great_hall(&mut site);
    gallery(&mut site);
    ossuary(&mut site);
    flooded_hall(&mut site);
    lift_room(&mut site);
    balcony(&mut site);
    grid::build(&mut site);
    populate(&mut site);
    site
}

fn populate(site: &mut Site) {
    let at = |cell, east, up, south| middle(cell) + Vec3::new(east, up, south);
    let monsters = [
        (RAT, at([4, 14], -24.0, 20.0, -50.0)),
        (SKELETON, at([5, 13], -20.0, 20.0, -10.0)),
        (BAT, at([13, 12], 0.0, 110.0, 30.0)),
        (SKELETON, at([16, 11], 0.0, 20.0, 10.0)),
        (RAT, at([2, 5], 10.0, 20.0, 0.0)),
    ];
    for (magnitude, place) in monsters {
        site.add_last(place, Flat { magnitude, ..flat(MONSTER) });
    }
    for place in [at([3, 13], 50.0, 20.0, 20.0), at([13, 11], 0.0, 20.0, 0.0), at([27, 11], 0.0, 20.0, 0.0)] {
        site.add_last(place, flat(TREASURE));
    }
}

fn great_hall(site: &mut Site) {
    site.add(middle([4, 15]) + Vec3::new(0.0, 24.0, 30.0), Resource::Flat(flat(ARRIVAL)));
    for row in [12, 14] {
        colonnade(site, 2..=6, row, &[3, 5]);
    }
    brazier(site, middle([4, 13]), 150);
    for cell in [[2, 13], [6, 14], [2, 15]] {
        tomb(site, cell, Model::default());
        candles(site, middle(cell) + Vec3::new(14.0, 39.0, 10.0));
    }
    let words = site.add(middle([4, 11]), Resource::Flat(Flat { action: TEXT, sound: 3, ..flat(LANDING) }));
    tomb(
        site,
        [4, 11],
        acting(CLICK, GRIND, Action { axis: 1, duration: 30, magnitude: 30, next: words, kind: SLIDE }),
    );
    for column in [3, 5] {
        site.put(furniture::banner(), edge([column, 11], North) + Vec3::Y * 56.0, North);
    }
    torch(site, [4, 11], North);
    torch(site, [6, 11], East);
    tablet(site, [6, 13], East, 1);
    door(site, [6, 12], East, DOOR, Model { trigger: 4 << 4, ..Model::default() });
    torch(site, [8, 12], North);
}

fn gallery(site: &mut Site) {
    for row in [11, 13] {
        colonnade(site, 10..=16, row, &[11, 15]);
    }
    for cell in [[12, 13], [14, 13], [12, 11]] {
        tomb(site, cell, Model::default());
    }
    candles(site, middle([12, 11]) + Vec3::new(-14.0, 39.0, 30.0));
    brazier(site, middle([13, 13]), 140);
    for aside in [-50.0, 50.0] {
        candles(site, edge([14, 11], North) + Vec3::new(aside, 0.0, 20.0));
    }
    door(site, [14, 11], North, CRACKED, Model::default());
    teleporter(site, middle([16, 12]), middle([27, 12]));
}

/// The clue to the riddle. Only a teleporter leads here.
fn ossuary(site: &mut Site) {
    brazier(site, middle([28, 11]), 130);
    tomb(site, [29, 11], Model::default());
    candles(site, middle([29, 11]) + Vec3::Y * 41.0);
    tablet(site, [29, 12], East, 2);
    teleporter(site, middle([28, 13]), middle([15, 12]));
}

fn flooded_hall(site: &mut Site) {
    flood(site, [13, 5]);
    for row in [4, 6] {
        colonnade(site, 10..=16, row, &[11, 13, 15]);
    }
    for (cell, side) in [([14, 3], North), ([12, 3], North), ([16, 5], East), ([10, 5], West)] {
        torch(site, cell, side);
    }
    for (cell, side) in [([13, 3], North), ([15, 3], North), ([10, 4], West), ([10, 6], West)] {
        site.put(furniture::banner(), edge(cell, side) + Vec3::Y * 200.0, side);
    }
    for cell in [[12, 6], [16, 6]] {
        site.put(furniture::pier(), middle(cell), North);
        brazier(site, middle(cell) + Vec3::Y * 112.0, 130);
    }
    let glow = middle([8, 5]) + Vec3::new(0.0, 26.0, -44.0);
    site.add(glow, Resource::Flat(flat(WISP)));
    site.light(glow, 110);
}

fn lift_room(site: &mut Site) {
    flood(site, [3, 5]);
    brazier(site, middle([2, 4]), 150);
    tomb(site, [5, 4], Model::default());
    candles(site, middle([5, 4]) + Vec3::Y * 41.0);
    site.put(furniture::banner(), edge([2, 5], West) + Vec3::Y * 70.0, West);
    torch(site, [4, 6], South);
    candles(site, middle([3, 6]) + Vec3::new(-74.0, 0.0, 50.0));

    // A lever at each stop works the lift, and a third calls it back. It sets a global for the hints.
    let deck = middle([3, 7]);
    let rise =
        |next| Action { axis: 4, duration: 50, magnitude: (UPSTAIRS - GROUND) as u16, next, kind: SLIDE };
    let risen = Flat { action: SET_GLOBAL, magnitude: 1, ..flat(LANDING) };
    let risen = site.add(deck + Vec3::Y * 220.0, Resource::Flat(risen));
    let lift = site.model(furniture::lift(), "LFT", deck, North, acting(0, GRIND, rise(risen)));
    let pull = Action { axis: 1, duration: 14, magnitude: 260, next: lift, kind: TURN };
    for (cell, side, floor) in [([3, 7], West, GROUND), ([3, 7], West, UPSTAIRS), ([2, 6], South, GROUND)] {
        let place = Vec3 { y: floor + 52.0, ..edge(cell, side) };
        site.model(furniture::lever(), "LVR", place, side, acting(CLICK, RATCHET, pull));
        site.put(furniture::lever_plate(), place, side);
    }
}

fn balcony(site: &mut Site) {
    torch(site, [3, 9], East);
    torch(site, [5, 10], North);
    for column in 2..=6 {
        site.put(furniture::balustrade(), edge([column, 10], South), South);
    }
    let held = 15 << 4;
    let gate = door(
        site,
        [2, 10],
        West,
        DOOR,
        acting(held, CHIME, Action { kind: OPEN, next: -1, ..Action::default() }),
    );
    let plinth = middle([2, 10]) + Vec3::new(-30.0, 0.0, -46.0);
    site.put(furniture::plinth(), plinth, North);
    candles(site, plinth + Vec3::X * 36.0);
    let skull = Flat { trigger: CLICK as u16, action: QUESTION, sound: 1, next: gate, ..flat(SKULL) };
    site.add(plinth + Vec3::Y * 56.0, Resource::Flat(skull));
    site.put(furniture::way_out(), edge([0, 10], West), West);
    site.light(middle([0, 10]) + Vec3::Y * 64.0, 45);
}

/// A rib across the ceiling, on pillars.
fn colonnade(site: &mut Site, columns: std::ops::RangeInclusive<i32>, row: i32, pillars: &[i32]) {
    for column in columns {
        let (foot, [floor, ceiling]) =
            (middle([column, row]), grid::heights([column, row]).unwrap_or_default());
        site.put(furniture::rib(), Vec3 { y: ceiling, ..foot }, North);
        if pillars.contains(&column) {
            site.put(furniture::pillar(ceiling - floor), foot, North);
            site.obstacles.push((foot, 22.0, ceiling));
        }
    }
}

fn tomb(site: &mut Site, cell: Cell, lid: Model) {
    site.put(furniture::tomb(), middle(cell), North);
    site.model(furniture::lid(), "XXX", middle(cell), North, lid);
    site.obstacles.extend([-28.0, 0.0, 28.0].map(|along| (middle(cell) + Vec3::Z * along, 26.0, 39.0)));
}

fn brazier(site: &mut Site, foot: Vec3, radius: u16) {
    site.put(furniture::brazier(), foot, North);
    site.add(foot + Vec3::Y * 63.0, Resource::Flat(flat(FLAME)));
    site.light(foot + Vec3::Y * 84.0, radius);
    site.obstacles.push((foot, 14.0, 44.0));
}

fn candles(site: &mut Site, foot: Vec3) {
    site.add(foot + Vec3::Y * 12.0, Resource::Flat(flat(CANDLES)));
    site.light(foot + Vec3::Y * 30.0, 36);
}

fn torch(site: &mut Site, cell: Cell, side: Side) {
    let wall = edge(cell, side);
    let cup = Vec3 { y: wall.y.max(GROUND) + 88.0, ..wall };
    site.put(furniture::sconce(), cup, side);
    site.add(cup + Vec3::Y * 9.0 - side.way() * 12.0, Resource::Flat(flat(TORCH)));
    site.light(cup + Vec3::Y * 10.0 - side.way() * 30.0, 88);
}

fn tablet(site: &mut Site, cell: Cell, side: Side, text: u8) {
    let read = acting(CLICK, text, Action { kind: TEXT, next: -1, ..Action::default() });
    site.model(furniture::tablet(), "XXX", edge(cell, side), side, read);
}

/// A cracked one has no frame, and passes for wall.
fn door(site: &mut Site, cell: Cell, side: Side, picture: PictureId, model: Model) -> i32 {
    let place = edge(cell, side);
    site.put(furniture::doorway(if picture == CRACKED { CRACKED } else { WALL_FOOT }), place, side);
    if picture != CRACKED {
        site.put(furniture::door_frame(), place, side);
    }
    site.model(furniture::door(picture), "DOR", place + Vec3::Y.cross(side.way()) * 32.0, side, model)
}

/// An action's target is in its own block's list, wherever it stands.
fn teleporter(site: &mut Site, from: Vec3, to: Vec3) {
    site.put(furniture::dais(), from, North);
    site.light(from + Vec3::Y * 56.0, 50);
    let next = site.add_to(from, to + Vec3::Y * 24.0, Resource::Flat(flat(LANDING)));
    let wisp = Flat { trigger: BUMP, action: TELEPORT, sound: CHIME, next, ..flat(WISP) };
    site.add(from + Vec3::Y * 52.0, Resource::Flat(wisp));
}

fn flood(site: &mut Site, cell: Cell) {
    site.add(middle(cell), Resource::Flat(Flat { sound: WATER_LEVEL, ..flat(ARRIVAL) }));
}
