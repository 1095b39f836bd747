//! Props and actors.

use super::{Arguments, Command, give};
use crate::format::{Angle, Breed, Position};
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::Play;
use crate::world::events::{Receiver, absent};
use crate::world::figures::Figure;
use crate::world::jobs::Job;

fn figure<'a>(play: &'a mut Play, given: &Arguments) -> greenroom_core::Result<&'a mut Figure> {
    play.world.figure(given.breed(), &given.name(0)?)
}

fn angle(value: &Value) -> Angle {
    value.number().into()
}

macro_rules! property {
    ($field:ident, $convert:expr) => {
        |play, given| given.property(1, &mut figure(play, given)?.$field, $convert)
    };
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        OpenShopFile | OpenCastFile => |play, given| give(play.open_troupe(given.breed(), &given.name(0)?)?),
        CloseShopFile | CloseCastFile => {
            |play, given| give(play.world.close_troupe(given.breed(), &given.name(0)?)?)
        }
        CountShops | CountCasts | IndexToShop | IndexToCast => |play, given| {
            given.list(
                play.world
                    .troupes
                    .iter()
                    .filter(|troupe| troupe.breed == given.breed())
                    .map(|troupe| troupe.name.clone()),
            )
        },
        CountProps | CountActors | IndexToProp | IndexToActor => |play, given| {
            let all = play.world.figures.iter().filter(|figure| figure.breed == given.breed());
            let answer = given.list(all.map(|figure| figure.name.clone()))?;
            if let Ok(figure) = play.world.figure(given.breed(), &answer.text()) {
                play.world.result = figure.file.name.clone().into();
            }
            Ok(answer)
        },
        PropExists | ActorExists => |play, given| give(figure(play, given).is_ok()),
        PropInstance | ActorInstance => |play, given| {
            let copy = Figure { name: given.name(1)?, ..figure(play, given)?.clone() };
            give(play.world.add_figure(copy)?)
        },
        // 0x4017f0
        ActorDelete => |play, given| {
            let name = given.name(0)?;
            let farewell = Job::send(Receiver::Figure(Breed::Actor, name.clone()), "closeactor");
            play.world.then([farewell, Job::DropActor(name)]);
            give(())
        },
        PropDelete => |play, given| {
            let name = given.name(0)?;
            play.world.figures.retain(|figure| figure.breed != given.breed() || figure.name != name);
            give(())
        },
        PropVisible | ActorVisible => |play, given| {
            let figure = figure(play, given)?;
            let Some(visible) = given.get(1) else { return give(figure.is_visible()) };
            figure.visibility = visible.truth().into();
            give(())
        },
        // 0x4296cb
        PropHide | ActorHide => |play, given| {
            let change = if given.value(0)?.truth() { -1 } else { 1 };
            for figure in play.world.figures.iter_mut().filter(|figure| figure.breed == given.breed()) {
                figure.visibility = figure.visibility.saturating_add(change).min(1);
            }
            give(())
        },
        PropView | ActorPose => |play, given| {
            play.with_poses(given.breed(), &given.name(0)?, |figure, poses| {
                let Some(name) = given.get(1).map(Value::text) else {
                    return give(poses.get(figure.pose).map_or("", |pose| &pose.name));
                };
                figure.pose = poses
                    .iter()
                    .position(|pose| pose.name == name)
                    .ok_or_else(|| absent("view or pose", &name))?;
                (figure.step, figure.started, figure.ended) = (0, None, false);
                give(())
            })?
        },
        PropOrder | ActorOrder => |play, given| {
            let what = given.number(1)?;
            play.with_poses(given.breed(), &given.name(0)?, |figure, poses| {
                match (what, poses.get(figure.pose)) {
                    (1, Some(pose)) => pose.steps.len().max(1).into(),
                    (2, _) => (figure.step + 1).into(),
                    (3, Some(pose)) => pose.steps.get(figure.step).copied().unwrap_or(0).into(),
                    (7, Some(pose)) => pose.frames.len().into(),
                    _ => Value::default(),
                }
            })
        },
        PropXy | ActorXy => |play, given| {
            let figure = figure(play, given)?;
            if given.values.len() < 3 {
                return if given.number(1)? == 3 {
                    give(figure.screen)
                } else {
                    given.axis(1, Position([figure.screen.x, figure.screen.y, 0]))
                };
            }
            (figure.screen, figure.in_room) = (given.pixel(1)?, false);
            give(())
        },
        PropXyz | ActorXyz => |play, given| {
            let figure = figure(play, given)?;
            if given.values.len() < 3 {
                return given.axis(1, figure.position);
            }
            (figure.position, figure.in_room) = (given.position(1)?, true);
            give(())
        },
        PropStar | ActorStar => |play, given| {
            if given.word == ActorStar && given.get(1).is_some() {
                play.world.walks.retain(|walk| walk.actor != given.name_or_none(0));
            }
            let star = play.open_room().ok().and_then(|(_, room)| room.star(&given.name_or_none(1)));
            let figure = figure(play, given)?;
            if let Some(position) = star {
                (figure.position, figure.in_room) = (position, true);
            }
            given.property(1, &mut figure.star, Value::text)
        },
        PropDist | ActorDist => |play, given| {
            let eye = play.world.room.as_ref().map(|maze| maze.camera.position);
            let figure = figure(play, given)?;
            match eye.filter(|_| figure.in_room && given.values.len() < 2) {
                Some(eye) => give(eye.distance(figure.position) as i32),
                None => given.property(1, &mut figure.layer, Value::number),
            }
        },
        PropDeg | ActorDeg => property!(heading, angle),
        PropPitch | ActorPitch => property!(pitch, angle),
        PropRoll | ActorRoll => property!(roll, angle),
        PropIs3d | ActorIs3d => property!(in_room, Value::truth),
        PropIsTrue3d | ActorIsTrue3d => property!(is_card, Value::truth),
        PropIsFacer | ActorIsFacer => property!(is_facer, Value::truth),
        PropSnap | ActorSnap => property!(snaps, Value::truth),
        PropInk | ActorInk => property!(ink, Value::number),
        PropFlip | ActorFlip => property!(flip, Value::number),
        PropScale | ActorScale => property!(scale, Value::number),
        PropZClip | ActorZClip => property!(zclip, Value::number),
        PropValue | ActorValue => property!(value, Value::clone),
        PropOwner | ActorOwner => property!(owner, Value::text),
        PropSet | ActorSet => property!(set, Value::text),
        ActorSpeed => property!(speed, Value::number),
        ActorTurn => property!(turn, Value::number),
        PropBrightness | ActorBrightness => {
            |play, given| given.channels(1, &mut figure(play, given)?.shade.brightness, 255)
        }
        PropContrast | ActorContrast => {
            |play, given| given.channels(1, &mut figure(play, given)?.shade.contrast, 128)
        }
        PointInProp | PointInActor => {
            |play, given| give(play.figure_covers(given.breed(), &given.name(0)?, given.point(1)?)?)
        }
        _ => return None,
    })
}
