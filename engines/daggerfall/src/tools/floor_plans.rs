//! A dungeon's floor plans as SVG: one panel for each range of heights in which no floor hides another.

use std::collections::BTreeMap;

use greenroom_core::{Error, Result};
use greenroom_files::Game;
use greenroom_gfx::{Bounds, Vec3};

use super::created;
use crate::assets::{Atlas, full_name};
use crate::draw::plan::{self, Piece};
use crate::world::reach::{Layout, Reach};
use crate::world::{Dungeon, Lock, Marker, ObjectId};

const STOREY: f32 = 128.0;
const MOST_LEVELS: usize = 32;
const CELL: f32 = 64.0;
/// In units, as all of the drawing is.
const MARGIN: f32 = 160.0;
const STYLE: &str = "text{font:44px sans-serif;fill:#222;paint-order:stroke;stroke:#fff;stroke-width:6px}\
    .heading{font:bold 84px sans-serif}.panel{fill:#fbf8f0;stroke:#bbb;stroke-width:4}\
    .floor{fill:#dccfae;stroke:#dccfae}.water{fill:#9cc8e8;stroke:#9cc8e8}.wall{stroke:#3a3226;stroke-width:7;stroke-linecap:round}\
    .door{stroke:#e08a10;stroke-width:22}.locked{stroke:#d02818;stroke-width:22}.exit{stroke:#109030;stroke-width:34}\
    .link{stroke:#0870d0;stroke-width:7}.teleporter{stroke:#9030d0;stroke-width:7;stroke-dasharray:24 14}\
    circle.link{fill:#0870d0}circle.teleporter{fill:#c9a0f0;stroke-dasharray:none}.marker{fill:#777}\
    .monster{fill:#c06060}.treasure{fill:#d8b010}.start{fill:#109030}.missing{fill:#e020e0}\
    .cut-off{fill:#f0a0a0;stroke:#f0a0a0}circle.cut-off{stroke:#d02818;stroke-width:8}";
const KEY: [(&str, &str); 12] = [
    ("door", "door"),
    ("locked", "locked door"),
    ("exit", "exit"),
    ("link", "lever"),
    ("teleporter", "teleporter"),
    ("water", "water"),
    ("start", "start"),
    ("monster", "monster"),
    ("treasure", "treasure"),
    ("marker", "quest marker"),
    ("missing", "missing mesh"),
    ("cut-off", "cut off"),
];

/// The SVG, and what was missing.
pub fn floor_plans(game: &Game, start: Option<&str>) -> Result<(String, Vec<Error>)> {
    let library = crate::title::library(game)?;
    let site = Atlas::read(&library).find(start)?;
    let mut manager = created(&library, &site)?;
    let title = site.place().map_or_else(|| site.name().into(), full_name);
    let mut plans = Plans::new(manager.dungeon());
    let placements = site.placements();
    let layouts: Result<Vec<_>> = placements.iter().map(|block| Layout::of(&library, &block.name)).collect();
    let reach = layouts.as_ref().ok().map(|layouts| Reach::new(placements.iter().zip(layouts).collect()));
    plans.draw(reach.as_ref());
    let svg = plans.finish(&title);
    manager.problems.extend(layouts.err().map(|error| error.within("what is cut off is not shown")));
    Ok((svg, manager.problems))
}

fn escaped(text: &str) -> String {
    text.replace(char::is_control, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Floors lie a little above or below whole storeys.
fn storey(y: f32) -> i32 {
    ((y + 16.0) / STOREY).floor() as i32
}

/// The lowest storey of each level. A storey joins the level below unless it would cover some of it.
fn levels(dungeon: &Dungeon) -> Vec<i32> {
    let mut storeys: BTreeMap<i32, BTreeMap<[i32; 2], f32>> = BTreeMap::new();
    for object in &dungeon.objects {
        let floors =
            plan::pieces(object).filter(|piece| matches!(piece.0, Piece::Floor(_))).map(|piece| piece.1);
        let stand_in =
            object.shape.is_stand_in.then(|| Bounds::around(object.home, Vec3::new(CELL, 0.0, CELL)));
        for Bounds { min, max } in floors.chain(stand_in) {
            let middles =
                |low: f32, high: f32| ((low / CELL).round() as i32..(high / CELL).round() as i32).take(32);
            for cell in middles(min.x, max.x).flat_map(|x| middles(min.z, max.z).map(move |z| [x, z])) {
                storeys.entry(storey(min.y)).or_default().insert(cell, min.y);
            }
        }
    }
    let (mut levels, mut covered) = (Vec::new(), BTreeMap::new());
    for (storey, cells) in storeys {
        let hidden =
            cells.iter().filter(|&(cell, y)| covered.get(cell).is_some_and(|below| y - below > 96.0));
        if levels.is_empty() || hidden.count() > 4 && levels.len() < MOST_LEVELS {
            levels.push(storey);
            covered.clear();
        }
        covered.extend(cells);
    }
    if levels.is_empty() { vec![0] } else { levels }
}

struct Plans<'a> {
    dungeon: &'a Dungeon,
    levels: Vec<i32>,
    /// For each level, its elements in the order of painting.
    panels: Vec<String>,
}

impl<'a> Plans<'a> {
    fn new(dungeon: &'a Dungeon) -> Self {
        let levels = levels(dungeon);
        Self { dungeon, panels: vec![String::new(); levels.len()], levels }
    }

    /// Counted from the top.
    fn level(&self, y: f32) -> usize {
        self.levels.len() - self.levels.partition_point(|&lowest| lowest <= storey(y)).max(1)
    }

    fn add(&mut self, y: f32, element: String) {
        let level = self.level(y);
        self.panels[level] += &(element + "\n");
    }

    fn line(&mut self, class: &str, y: f32, [a, b]: [Vec3; 2]) {
        self.add(
            y,
            format!(
                r#"<line class="{class}" x1="{:.0}" y1="{:.0}" x2="{:.0}" y2="{:.0}"/>"#,
                a.x, a.z, b.x, b.z
            ),
        );
    }

    fn dot(&mut self, class: &str, Vec3 { x, y, z }: Vec3, name: &str) {
        self.add(
            y,
            format!(
                r#"<circle class="{class}" cx="{x:.0}" cy="{z:.0}" r="15"><title>{name}</title></circle>"#
            ),
        );
    }

    fn label(&mut self, Vec3 { x, y, z }: Vec3, words: &str) {
        self.add(y, format!(r#"<text x="{:.0}" y="{:.0}">{words}</text>"#, x + 26.0, z - 20.0));
    }

    fn link(&mut self, class: &str, (from, to): (ObjectId, ObjectId)) {
        let Some((start, end)) = self.dungeon.centre(from).zip(self.dungeon.centre(to)) else { return };
        self.line(class, start.y, [start, end]);
        self.dot(class, start, &format!("object {} to {}", from.0, to.0));
        if self.level(start.y) != self.level(end.y) {
            self.label(Vec3 { y: start.y, ..end }, &format!("to level {}", self.level(end.y) + 1));
            self.dot(class, end, &format!("from object {} on level {}", from.0, self.level(start.y) + 1));
        }
    }

    fn draw(&mut self, reach: Option<&Reach>) {
        let dungeon = self.dungeon;
        let mut pieces: Vec<_> = dungeon.objects.iter().flat_map(plan::pieces).collect();
        pieces.sort_by_key(|(piece, bounds)| (matches!(piece, Piece::Wall(_)), bounds.min.y as i32));
        for (piece, bounds) in pieces {
            match piece {
                Piece::Wall(ends) => self.line("wall", bounds.min.y, ends),
                Piece::Floor(corners) => {
                    let is_wet =
                        dungeon.water_level(bounds.centre()).is_some_and(|surface| bounds.max.y < surface);
                    let points =
                        Vec::from_iter(corners.iter().map(|at| format!("{:.0},{:.0}", at.x, at.z))).join(" ");
                    let is_cut_off = reach.is_some_and(|reach| reach.misses_floor(bounds));
                    let class = if is_cut_off {
                        "cut-off"
                    } else if is_wet {
                        "water"
                    } else {
                        "floor"
                    };
                    self.add(bounds.min.y, format!(r#"<polygon class="{class}" points="{points}"/>"#));
                }
            }
        }
        for object in dungeon.objects.iter().filter(|object| !object.flags.hidden) {
            let (y, ends) = (object.bounds.min.y, plan::threshold(object));
            match dungeon.door(object.id) {
                Some(door) => {
                    self.line(if door.lock == Lock::NONE { "door" } else { "door locked" }, y, ends)
                }
                None if object.flags.exit => {
                    self.line("exit", y, ends);
                    self.label(Vec3 { y, ..ends[0].lerp(ends[1], 0.5) } + Vec3::Z * 80.0, "exit");
                }
                None if object.shape.is_stand_in => self.dot("missing", object.home, &object.shape.name()),
                None => {}
            }
        }
        for (flat, marker) in dungeon.flats.iter().filter_map(|flat| Some((flat, flat.marker?))) {
            let is_start = [dungeon.arrival, dungeon.new_game].contains(&Some(flat.home));
            let class = match marker {
                Marker::ARRIVAL | Marker::NEW_GAME if !is_start => continue,
                Marker::ARRIVAL | Marker::NEW_GAME => {
                    self.label(flat.home, marker.name());
                    "marker start"
                }
                Marker::TREASURE => "marker treasure",
                _ if marker.is_monster() => "marker monster",
                _ => "marker",
            };
            self.dot(class, flat.home, marker.name());
        }
        for cut_off in reach.into_iter().flat_map(Reach::cut_off) {
            self.dot("cut-off", cut_off.place, cut_off.marker.name());
            self.label(cut_off.place, "cut off");
        }
        dungeon.links().for_each(|link| self.link("link", link));
        dungeon.teleporters().for_each(|link| self.link("teleporter", link));
    }

    fn finish(self, title: &str) -> String {
        let Bounds { min, max } = self.dungeon.bounds();
        let (width, height) = ((max.x - min.x).max(1600.0) + 2.0 * MARGIN, max.z - min.z + 2.0 * MARGIN);
        let columns = (self.panels.len() - 1).isqrt() + 1;
        let corner = |column: usize, row: usize| {
            (MARGIN + column as f32 * (width + MARGIN), 4.0 * MARGIN + row as f32 * (height + MARGIN))
        };
        let (right, bottom) = corner(columns, self.panels.len().div_ceil(columns));
        let (right, title) = (right.max(2600.0), escaped(title));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {right:.0} {bottom:.0}\" width=\"{:.0}\" height=\"{:.0}\">\n\
             <title>{title}</title>\n<style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
             <text class=\"heading\" x=\"{MARGIN}\" y=\"{MARGIN}\">{title}</text>\n",
            right / 4.0,
            bottom / 4.0
        );
        for (index, (class, name)) in KEY.into_iter().enumerate() {
            let (x, y) = (MARGIN + 20.0 + 390.0 * (index % 6) as f32, 270 + 90 * (index / 6));
            let shape = if index < 3 {
                format!("path d=\"M{} {y}h48\"", x - 24.0)
            } else {
                format!("circle cx=\"{x}\" cy=\"{y}\" r=\"18\"")
            };
            svg += &format!(
                "<{shape} class=\"key {class}\"/><text x=\"{}\" y=\"{}\">{name}</text>\n",
                x + 44.0,
                y + 15
            );
        }
        for (index, (panel, lowest)) in self.panels.iter().zip(self.levels.iter().rev()).enumerate() {
            let ((x, y), number) = (corner(index % columns, index / columns), index + 1);
            svg += &format!(
                "<g id=\"level-{number}\" transform=\"translate({x:.0} {y:.0})\">\n\
                 <text class=\"heading\" y=\"-30\">Level {number}, from height {}</text>\n\
                 <rect class=\"panel\" width=\"{width:.0}\" height=\"{height:.0}\"/>\n\
                 <g transform=\"translate({:.0} {:.0})\">\n{panel}</g></g>\n",
                *lowest as f32 * STOREY,
                MARGIN - min.x,
                MARGIN - min.z
            );
        }
        svg + "</svg>\n"
    }
}
