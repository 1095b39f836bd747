//! The room, its camera and its exits.

use greenroom_gfx::Point;

use super::{Command, give, or_none};
use crate::format::{Angle, Kind};
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::Lens;
use crate::world::events::absent;
use crate::world::jobs::Job;
use crate::world::maze::Motion;

const BEHIND_THE_CAMERA: Point = Point::new(32_000, 32_000);

fn field_of_view(value: &Value) -> Angle {
    Angle::new(value.number().clamp(Angle::TURN / 360, Angle::TURN / 2 - 1))
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        OpenSetFile => |play, given| {
            let file = play.find_typed(&given.name(0)?, Kind::Room)?;
            play.assets.room(&file)?;
            play.world.then([
                Job::LeaveRoom,
                Job::OpenRoom { file, place: given.name_or_none(1), view: given.name_or_none(2) },
            ]);
            give(())
        },
        CloseSetFile => |play, _| {
            play.world.then([Job::LeaveRoom]);
            give(())
        },
        CurrentSet => |play, _| {
            play.world.result = or_none(play.world.room.as_ref().map(|maze| &maze.file.name))?;
            or_none(play.world.room.as_ref().map(|maze| &maze.name))
        },
        CurrentScene => |play, given| match given.get(0) {
            Some(way) => give(play.go(&way.text())?),
            None => or_none(play.world.room.as_ref().map(|maze| &maze.place_name)),
        },
        CurrentView => |play, given| match given.get(0) {
            Some(view) => give(play.face_view(&view.text())?),
            None => or_none(play.world.room.as_ref().map(|maze| maze.view_name()).as_ref()),
        },
        SetVisible => |play, given| {
            given.property(0, play.maze().map_or(&mut false, |maze| &mut maze.visible), Value::truth)
        },
        SetWidth | StageWidth => |play, _| give(play.world.shown.size.x),
        SetHeight | StageHeight => |play, _| give(play.world.shown.size.y),
        CurrentDeg => |play, given| {
            let old = play.world.is_version_4;
            let heading = &mut play.maze()?.camera.heading;
            // Version 4 counts 256 to a turn.
            if old {
                give(heading.parts() >> 16)
            } else {
                given.property(0, heading, |value| value.number().into())
            }
        },
        CameraPitch => {
            |play, given| given.property(0, &mut play.maze()?.camera.pitch, |value| value.number().into())
        }
        CameraRoll => {
            |play, given| given.property(0, &mut play.maze()?.camera.roll, |value| value.number().into())
        }
        CameraFov => |play, given| given.property(0, &mut play.maze()?.camera.fov, field_of_view),
        CameraXyz | OldCameraXyz | PlayerXyz => |play, given| given.axis(0, play.maze()?.camera.position),
        SceneXyz => |play, given| {
            let (room, name) = (play.open_room()?.1, given.name(0)?);
            given.axis(1, room.place(&name).ok_or_else(|| absent("scene", &name))?.1.position)
        },
        StarXyz => |play, given| {
            let name = given.name(0)?;
            given.axis(1, play.open_room()?.1.star(&name).ok_or_else(|| absent("star", &name))?)
        },
        CalcPoint => |play, given| {
            let lens = Lens::new(play.maze()?.camera);
            let pixel = lens
                .project(lens.position.to(given.position(0)?))
                .map_or(BEHIND_THE_CAMERA, |(pixel, _)| pixel);
            give(Point::new(pixel.x.clamp(-32_000, 32_000), pixel.y.clamp(-32_000, 32_000)))
        },
        NodeScroll => |play, given| {
            let (camera, step) = (&mut play.maze()?.camera, given.number(3)?);
            let before = *camera;
            camera.heading = camera.heading.towards(given.angle(0)?, step);
            camera.pitch = camera.pitch.towards(given.angle(1)?, step);
            camera.fov = camera.fov.towards(field_of_view(given.value(2)?), step);
            give(*camera != before)
        },
        CountExits => |play, given| give(play.open_room()?.1.exits(&given.name(0)?).len()),
        IndexToExit => |play, given| {
            let room = play.open_room()?.1;
            let exit = room.exits(&given.name(0)?).get((given.number(1)? as usize).wrapping_sub(1)).copied();
            let camera = exit
                .and_then(|exit| room.frames(exit).first())
                .map_or(play.maze()?.camera, |frame| frame.camera);
            give([camera.heading, camera.pitch, camera.fov][given.number(2)?.clamp(1, 3) as usize - 1])
        },
        NearExit => |play, given| {
            let (room, heading) = (play.open_room()?.1, given.angle(1)?);
            let exits = room.exits(&given.name(0)?).into_iter().zip(1..);
            let nearest = exits
                .filter_map(|(exit, number)| {
                    Some((room.frames(exit).first()?.camera.heading.distance(heading), number))
                })
                .min();
            give(nearest.map_or(0i32, |(_, number)| number))
        },
        LaunchExit => |play, given| match play
            .open_room()?
            .1
            .exits(&given.name(0)?)
            .get((given.number(1)? as usize).wrapping_sub(1))
        {
            Some(&path) if play.maze()?.motion.is_none() => {
                give(play.leave_scene(Job::Launch(Motion::Walk { path, next: 0 }))?)
            }
            _ => give(()),
        },
        LaunchRoad => |play, given| {
            let (room, name, back) = (play.open_room()?.1, given.name(0)?, !given.value(1)?.truth());
            let path = room
                .roads
                .iter()
                .find(|road| road.name == name)
                .and_then(|road| road.films[usize::from(back)]);
            play.maze()?.launch_road(path.ok_or_else(|| absent("road", &name))?, given.number(2)?);
            give(())
        },
        RoadAhead => |play, given| {
            give(
                play.view(&given.name(0)?, &given.name(1)?)
                    .ok()
                    .and_then(|view| view.road)
                    .map_or(0, |path| path.0 + 1),
            )
        },
        CountScenes | IndexToScene => {
            |play, given| given.list(play.open_room()?.1.places.iter().map(|place| place.name.clone()))
        }
        CountQuads | IndexToQuad => {
            |play, given| given.list(play.open_room()?.1.quads.iter().map(|quad| quad.name.clone()))
        }
        CountViews | IndexToView => |play, given| {
            let room = play.open_room()?.1;
            given.list(
                room.place(&given.name(0)?)
                    .iter()
                    .flat_map(|(_, place)| place.views())
                    .map(|view| view.name.clone()),
            )
        },
        CountPaintings | IndexToPainting => |play, given| {
            let view = play.view(&given.name(0)?, &given.name(1)?).unwrap_or_default();
            given.list(view.paintings.into_iter().map(|painting| painting.name))
        },
        PointInPainting => |play, given| {
            let (view, name, pixel) =
                (play.view(&given.name(0)?, &given.name(1)?)?, given.name(2)?, given.point(3)?);
            give(view.paintings.iter().any(|painting| painting.name == name && painting.area.contains(pixel)))
        },
        PointInQuad => |play, given| {
            let (lens, name, pixel) = (Lens::new(play.maze()?.camera), given.name(0)?, given.point(1)?);
            give(
                play.open_room()?
                    .1
                    .quads
                    .iter()
                    .rfind(|quad| lens.quad_holds(quad, pixel))
                    .is_some_and(|topmost| topmost.name == name),
            )
        },
        PointInSet => |play, given| give(play.room_covers(given.point(0)?)),
        HitTest => |play, given| {
            let (name, kind) = play.hit_test(given.point(0)?)?;
            play.world.result = kind.into();
            give(name)
        },
        _ => return None,
    })
}
