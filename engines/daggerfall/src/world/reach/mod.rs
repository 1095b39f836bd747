//! What can be reached from a dungeon's entrance, through its doors, levers, lifts and teleporters.
//!
//! Each block is surveyed once, so that thousands of dungeons of the same blocks are quickly judged.

mod survey;

use std::collections::{BTreeMap, BTreeSet};

use greenroom_core::{Error, Result};
use greenroom_gfx::{Bounds, Vec3};
use survey::{Region, SPACING, Survey, beside};

use super::manager::EXIT;
use super::visit::REACH;
use super::{ActionKind, BLOCK_SIDE, Manager, Marker, ObjectId, flipped};
use crate::assets::Library;
use crate::format::maps::Placement;

/// How far a place may lie from the nearest column, in a corner or on a ledge.
const SLACK: f32 = 48.0;

/// What may become true of a block as the player goes about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Stood(Region),
    Fired(ObjectId),
}

/// A fact of one of a dungeon's placements.
type Placed = (usize, Fact);

/// What a block on its own says about the ways through it.
pub struct Layout {
    survey: Survey,
    /// The second follows once all of the first hold.
    rules: Vec<(Vec<Fact>, Fact)>,
    teleporters: Vec<(ObjectId, Vec3)>,
    /// Each with whether only a starting block has it.
    exits: Vec<(Vec<Region>, bool)>,
    entrance: Option<Vec3>,
    quest_markers: Vec<(Marker, Vec3)>,
}

/// The regions that touch `bounds`, or else the nearest within the player's reach.
fn regions_at(survey: &Survey, bounds: Bounds) -> Vec<Region> {
    let touching = BTreeSet::from_iter(survey.near(bounds, SPACING * 0.75).map(|(_, span)| span.region));
    let nearest =
        || survey.near(bounds, REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, span)| span.region);
    if touching.is_empty() { Vec::from_iter(nearest()) } else { Vec::from_iter(touching) }
}

impl Layout {
    pub fn of(library: &Library, name: &str) -> Result<Self> {
        let mut manager = Manager::default();
        manager.load_block(library, &Placement { grid: [0, 0], name: name.into(), start: true })?;
        let block = manager.dungeon();
        if block.objects.iter().any(|object| object.shape.is_stand_in && object.shape.id.is_some()) {
            return Err(Error::missing("some of its meshes are missing").in_file(name));
        }
        let clears = |kind| matches!(kind, ActionKind::Open | ActionKind::Unlock);
        let gives_way = block.actions.iter().filter(|action| action.moves() || clears(action.kind));
        let survey = Survey::new(block, &gives_way.map(|action| action.source).collect())
            .map_err(|error| error.in_file(name))?;
        let mut rules = Vec::from_iter(survey.passages.iter().map(|(from, to, gates)| {
            (gates.iter().copied().map(Fact::Fired).chain([Fact::Stood(*from)]).collect(), Fact::Stood(*to))
        }));
        for action in &block.actions {
            let (id, fired) = (action.source, Fact::Fired(action.source));
            rules.extend(action.target.map(|next| (vec![fired], Fact::Fired(next))));
            let bounds =
                block.object(id).map(|object| object.bounds).or_else(|| Some(block.flat(id)?.bounds()));
            if let Some(bounds) = bounds.filter(|_| !action.trigger.stimuli().is_empty()) {
                rules.extend(
                    regions_at(&survey, bounds).into_iter().map(|region| (vec![Fact::Stood(region)], fired)),
                );
            }
        }
        let exits = block.exits.iter().filter_map(|exit| block.object(exit.object));
        let exits = exits
            .map(|it| (regions_at(&survey, it.doorway().transformed(&it.pose)), it.shape.id == Some(EXIT)));
        let markers = block.flats.iter().filter_map(|flat| Some((flat.marker?, flat.home)));
        Ok(Self {
            teleporters: block
                .teleporters()
                .filter_map(|(from, to)| Some((from, block.landing(to)? + Vec3::Y * 8.0)))
                .collect(),
            exits: exits.collect(),
            entrance: block.arrival.or(block.new_game),
            quest_markers: markers.filter(|marker| marker.0.is_for_quests()).collect(),
            survey,
            rules,
        })
    }
}

/// A quest marker that no way leads to.
pub struct CutOff<'a> {
    pub block: &'a str,
    pub marker: Marker,
    /// In the block, and in the dungeon.
    pub local: Vec3,
    pub place: Vec3,
}

/// All that comes within the player's reach in one dungeon.
pub struct Reach<'a> {
    blocks: Vec<(&'a Placement, &'a Layout)>,
    facts: BTreeSet<Placed>,
}

fn origin(placement: &Placement) -> Vec3 {
    let [x, z] = placement.grid.map(|square| f32::from(square) * BLOCK_SIDE);
    flipped(Vec3::new(x, 0.0, z))
}

/// All that follows from the rules that need nothing.
fn consequences(rules: &[(Vec<Placed>, Placed)]) -> BTreeSet<Placed> {
    let mut lacking = Vec::from_iter(rules.iter().map(|rule| rule.0.len()));
    let mut waiting: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, rule) in rules.iter().enumerate() {
        rule.0.iter().for_each(|&need| waiting.entry(need).or_default().push(index));
    }
    let (mut facts, mut new) =
        (BTreeSet::new(), Vec::from_iter(rules.iter().filter(|rule| rule.0.is_empty()).map(|rule| rule.1)));
    while let Some(fact) = new.pop() {
        facts.insert(fact);
        for index in waiting.remove(&fact).unwrap_or_default() {
            lacking[index] -= 1;
            new.extend((lacking[index] == 0).then_some(rules[index].1));
        }
    }
    facts
}

impl<'a> Reach<'a> {
    pub fn new(blocks: Vec<(&'a Placement, &'a Layout)>) -> Self {
        let mut reach = Self { blocks, facts: BTreeSet::new() };
        let mut rules = reach.borders();
        for (index, &(placement, layout)) in reach.blocks.iter().enumerate() {
            let own = |(needs, fact): &(Vec<Fact>, Fact)| {
                (needs.iter().map(|&need| (index, need)).collect(), (index, *fact))
            };
            rules.extend(layout.rules.iter().map(own));
            let standing = |place: Vec3| reach.standing_at(origin(placement) + place);
            for &(teleporter, place) in &layout.teleporters {
                rules.extend(standing(place).map(|there| (vec![(index, Fact::Fired(teleporter))], there)));
            }
            rules.extend(
                layout
                    .entrance
                    .filter(|_| placement.start)
                    .and_then(standing)
                    .map(|there| (Vec::new(), there)),
            );
        }
        reach.facts = consequences(&rules);
        reach
    }

    /// The ways from one block's open edges to another's.
    fn borders(&self) -> Vec<(Vec<Placed>, Placed)> {
        let mut edges: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, (placement, layout)) in self.blocks.iter().enumerate() {
            let (east, south) =
                ((origin(placement).x / SPACING) as i32, (origin(placement).z / SPACING) as i32);
            for (edge, gates) in &layout.survey.edges {
                let column = [edge.column[0] + east, edge.column[1] + south];
                edges.entry((column, edge.side)).or_default().push((index, edge.span, gates));
            }
        }
        let mut rules = BTreeSet::new();
        for (&(column, side), here) in &edges {
            for &(other, there, _) in edges.get(&(beside(column, side), side ^ 1)).into_iter().flatten() {
                for &(index, span, gates) in here.iter().filter(|edge| edge.1.shared(&there).is_some()) {
                    let needs = gates.iter().copied().map(Fact::Fired).chain([Fact::Stood(span.region)]);
                    rules.insert((
                        needs.map(|need| (index, need)).collect(),
                        (other, Fact::Stood(there.region)),
                    ));
                }
            }
        }
        rules.into_iter().collect()
    }

    /// Each span near `bounds`: how near, the height of its floor, and the fact of standing there.
    fn spans(&self, bounds: Bounds, range: f32) -> impl Iterator<Item = (f32, f32, Placed)> {
        self.blocks.iter().enumerate().flat_map(move |(index, (placement, layout))| {
            let local = Bounds { min: bounds.min - origin(placement), max: bounds.max - origin(placement) };
            layout
                .survey
                .near(local, range)
                .map(move |(distance, span)| (distance, span.low, (index, Fact::Stood(span.region))))
        })
    }

    fn standing_at(&self, place: Vec3) -> Option<Placed> {
        self.spans(Bounds::of([place]), SLACK).min_by(|a, b| a.0.total_cmp(&b.0)).map(|span| span.2)
    }

    pub fn comes_to(&self, place: Vec3) -> bool {
        self.spans(Bounds::of([place]), SLACK).any(|span| self.facts.contains(&span.2))
    }

    /// Whether there is room to stand on this floor, but no way to it.
    pub fn misses_floor(&self, floor: Bounds) -> bool {
        let over = self
            .spans(floor, SPACING * 0.75)
            .filter(|span| (floor.min.y - 8.0..floor.max.y + 8.0).contains(&span.1));
        let reached = Vec::from_iter(over.map(|span| self.facts.contains(&span.2)));
        !reached.is_empty() && !reached.contains(&true)
    }

    /// `None` if there is no exit at all.
    pub fn comes_to_an_exit(&self) -> Option<bool> {
        let exits = self.blocks.iter().enumerate().flat_map(|(index, (placement, layout))| {
            let exits = layout.exits.iter().filter(|exit| placement.start || !exit.1);
            exits.map(move |exit| {
                exit.0.iter().any(|&region| self.facts.contains(&(index, Fact::Stood(region))))
            })
        });
        exits.max()
    }

    pub fn cut_off(&self) -> impl Iterator<Item = CutOff<'a>> {
        let markers = self.blocks.iter().flat_map(|&(placement, layout)| {
            layout.quest_markers.iter().map(move |&(marker, local)| CutOff {
                block: &placement.name,
                marker,
                local,
                place: origin(placement) + local,
            })
        });
        markers.filter(|marker| !self.comes_to(marker.place))
    }
}
