//! Actors on the move (0x41b360).

use std::array;

use greenroom_core::{Error, Result};
use serde::{Deserialize, Serialize};

use super::Play;
use super::events::{Receiver, absent};
use super::jobs::Job;
use crate::format::{Angle, Breed, Name, Position, Room};

const MOST_WALKS: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Goal {
    Facing(Angle),
    Point(Position),
    Star(Name),
    /// `from` may be "resume".
    Route {
        from: Name,
        to: Name,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walk {
    pub actor: Name,
    pub goal: Goal,
    pub pauses: u32,
    /// `None` until the actor's set is open.
    points: Option<Vec<Position>>,
    turning_to: Option<Angle>,
    covered: i32,
}

impl Goal {
    pub fn star(&self) -> Name {
        match self {
            Self::Star(star) | Self::Route { to: star, .. } => star.clone(),
            Self::Facing(_) | Self::Point(_) => "custom".into(),
        }
    }

    fn points(&self, room: Option<&Room>, start: Position) -> Result<Vec<Position>> {
        let star = |name: &Name| room.and_then(|room| room.star(name)).ok_or_else(|| absent("star", name));
        Ok(match self {
            Self::Facing(_) => Vec::new(),
            Self::Point(end) => vec![start, *end],
            Self::Star(name) => vec![start, star(name)?],
            Self::Route { from, to } => {
                let joins = |first: &Name, last: &Name| last == to && (first == from || from.is("resume"));
                let mut routes = room.iter().flat_map(|room| &room.routes);
                let Some(route) =
                    routes.find(|route| joins(&route.from, &route.to) || joins(&route.to, &route.from))
                else {
                    // 0x41ce80
                    return Err(Error::missing(format!("no route joins {from} and {to}")));
                };
                let mut points: Vec<_> = route.points.iter().map(|point| point.0).collect();
                if route.to != *to {
                    points.reverse();
                }
                if from.is("resume") {
                    let nearest = (0..points.len().saturating_sub(1))
                        .min_by_key(|&index| start.distance(points[index]) as i64);
                    points.splice(..nearest.map_or(0, |index| index + 1), [start]);
                }
                points
            }
        })
    }
}

/// `None` at the end or past it.
fn along(points: &[Position], covered: i32) -> Option<(Position, Angle)> {
    let mut left = f64::from(covered);
    points.windows(2).find_map(|leg| {
        let (length, delta) = (leg[0].distance(leg[1]).trunc().max(1.0), leg[0].to(leg[1]));
        let place = Position(array::from_fn(|axis| {
            leg[0].0[axis].saturating_add((delta[axis] * left / length) as i32)
        }));
        left -= length;
        (left < 0.0).then(|| (place, leg[0].bearing(leg[1])))
    })
}

impl Play<'_> {
    pub(super) fn start_walk(&mut self, actor: Name, goal: Goal) -> Result<()> {
        self.world.figure(Breed::Actor, &actor)?;
        self.world.walks.retain(|walk| walk.actor != actor);
        if self.world.walks.len() >= MOST_WALKS {
            return Err(Error::missing(format!("all {MOST_WALKS} walks are in use")));
        }
        let mut walk = Walk { actor, goal, pauses: 0, points: None, turning_to: None, covered: 0 };
        self.plan(&mut walk)?;
        self.world.walks.push(walk);
        Ok(())
    }

    fn plan(&mut self, walk: &mut Walk) -> Result<()> {
        let room = self.open_room().ok().map(|(_, room)| room);
        let actor = self.world.figure(Breed::Actor, &walk.actor)?;
        let elsewhere = room.as_ref().is_none_or(|room| !actor.set.is_empty() && actor.set != room.name);
        match walk.goal {
            Goal::Star(_) | Goal::Route { .. } if elsewhere => {
                actor.star = "defer".into();
                return Ok(());
            }
            Goal::Facing(heading) => walk.turning_to = Some(heading),
            Goal::Point(_) => actor.star = "walktoxyz".into(),
            Goal::Star(_) => actor.star = "walktostar".into(),
            Goal::Route { .. } => actor.star = "walkonpath".into(),
        }
        let points = walk.goal.points(room.as_deref(), actor.position)?;
        walk.turning_to = walk.turning_to.or(along(&points, 0).map(|(_, heading)| heading));
        walk.points = Some(points);
        Ok(())
    }

    pub(super) fn service_walks(&mut self, events: &mut Vec<Job>) {
        let mut walks = std::mem::take(&mut self.world.walks);
        walks.retain_mut(|walk| walk.pauses > 0 || self.advance(walk, events).unwrap_or(false));
        self.world.walks = walks;
    }

    /// Says whether the walk goes on.
    fn advance(&mut self, walk: &mut Walk, events: &mut Vec<Job>) -> Result<bool> {
        let Some(points) = &walk.points else { return self.plan(walk).map(|()| true) };
        let actor = self.world.figure(Breed::Actor, &walk.actor)?;
        let mut tell =
            |event| events.push(Job::send(Receiver::Figure(Breed::Actor, walk.actor.clone()), event));
        if let Some(heading) = walk.turning_to {
            actor.heading =
                if actor.turn == 0 { heading } else { actor.heading.towards(heading, actor.turn) };
            if actor.heading == heading {
                walk.turning_to = None;
                tell("endturn");
            }
            return Ok(walk.turning_to.is_some() || !points.is_empty());
        }
        walk.covered = walk.covered.saturating_add(actor.speed.max(1));
        let Some((position, heading)) = along(points, walk.covered) else {
            (actor.position, actor.star) =
                (points.last().copied().unwrap_or(actor.position), walk.goal.star());
            tell("endwalk");
            return Ok(false);
        };
        (actor.position, actor.heading) = (position, heading);
        Ok(true)
    }
}
