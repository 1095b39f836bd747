//! Writes a version 5 room.

use super::fields::Layout;
use super::room::{NODE, ROAD, SCENE};
use super::{CameraPath, ContainerWriter, Outlook, PathId, Room, Slot, Star};

const MAP: Slot = Slot(2);

impl Room {
    /// `file` already holds the scripts, spheres and pictures that the room names.
    pub fn write(&self, mut file: ContainerWriter) -> Vec<u8> {
        let places: Vec<_> = self.places.iter().map(|_| file.add(Vec::new())).collect();
        let paths: Vec<_> = self.paths.iter().map(|path| file.add(self.path_bytes(path, &places))).collect();
        let film = |id: Option<PathId>| paths.get(id?.0).copied();
        let nodes = self.places.iter().filter(|place| matches!(place.outlook, Outlook::Node { .. })).count();
        let mut map = Layout::new(b"MAPR");
        map.count(0x10, places.len() - nodes).count(0x14, nodes).count(0x18, self.roads.len());
        map.table(
            0x2c,
            64,
            &self.places.iter().zip(&places).collect::<Vec<_>>(),
            |map, at, &(place, &own)| {
                map.position(at + 4, place.position).link(at + 16, own);
                map.link(at + 28, place.script).name(at + 32, &place.name);
                match &place.outlook {
                    Outlook::Node { id, sphere } => {
                        map.short(at + 2, NODE).link(at + 20, *sphere);
                        file.set(own, Layout::new(b"NODE").long(0x30, *id).name(0x58, &place.name).finish());
                    }
                    Outlook::Scene { turns, views } => {
                        map.short(at + 2, SCENE).link(at + 20, film(turns[0])).link(at + 24, film(turns[1]));
                        let mut scene = Layout::new(b"SCEN");
                        scene.count(0x48, views.len()).table(0x4c, 56, views, |scene, at, view| {
                            scene.link(at + 4, film(view.road)).double(at + 8, view.heading.radians());
                            scene
                                .long(at + 16, view.heading)
                                .long(at + 32, view.id)
                                .name(at + 40, &view.name);
                        });
                        file.set(own, scene.finish());
                    }
                }
            },
        );
        map.table(0x2c + 64 * places.len(), 64, &self.roads, |map, at, road| {
            map.short(at + 2, ROAD).long(at + 8, road.ends[0]).long(at + 12, road.ends[1]);
            map.link(at + 16, file.add(Layout::new(b"ROAD").finish())).name(at + 32, &road.name);
            map.link(at + 20, film(road.films[0])).link(at + 24, film(road.films[1]));
        });
        file.set(MAP, map.finish());
        let mut quads = Layout::new(b"BLI3");
        quads.count(0x18, self.quads.len()).table(0x20, 80, &self.quads, |out, at, quad| {
            out.link(at + 8, quad.script).name(at + 0x1c, &quad.name).position(at + 0x2c, quad.stored_point);
            out.double(at + 0x38, quad.heading).double(at + 0x40, quad.pitch);
            out.long(at + 0x48, quad.width).long(at + 0x4c, quad.height);
        });
        file.add(quads.finish());
        self.write_stars(&mut file);
        let mut maze = Layout::new(b"MAZE");
        maze.link(0x64, self.script).link(0x68, MAP).name(0x74, &self.name).long(0x10a, self.far_limit);
        file.set(Slot::HEADER, maze.finish());
        file.finish()
    }

    fn path_bytes(&self, path: &CameraPath, places: &[Slot]) -> Vec<u8> {
        let mut film = Layout::new(b"CMOV");
        film.count(0x1c, path.frames.len()).table(0x2c, 112, &path.frames, |film, at, frame| {
            let camera = frame.camera;
            for (axis, &value) in camera.position.0.iter().enumerate() {
                film.double(at + 8 * axis, f64::from(value) / 100_000.0);
            }
            for (index, angle) in
                [camera.heading, camera.pitch, camera.roll, camera.fov].into_iter().enumerate()
            {
                film.double(at + 24 + 8 * index, angle.radians()).long(at + 68 + 4 * index, angle);
            }
            film.position(at + 56, camera.position).link(at + 88, frame.picture);
            film.long(at + 100, frame.view.map_or(-1, |view| view as i32));
        });
        if let Some((place, &slot)) =
            path.destination.and_then(|id| self.places.get(id.0).zip(places.get(id.0)))
        {
            film.link(if matches!(place.outlook, Outlook::Node { .. }) { 0x14 } else { 0x20 }, slot);
        }
        film.finish()
    }

    /// A route shares a record with its two stars.
    fn write_stars(&self, file: &mut ContainerWriter) {
        let on_route =
            |star: &Star| self.routes.iter().any(|route| [&route.from, &route.to].contains(&&star.name));
        let lone: Vec<_> = self.stars.iter().filter(|star| !on_route(star)).collect();
        let mut marks = Layout::new(b"MARK");
        marks.count(0x18, lone.len() + self.routes.len()).table(0x20, 66, &lone, |marks, at, star| {
            marks.position(at + 6, star.position).name(at + 0x12, &star.name);
        });
        marks.table(0x20 + 66 * lone.len(), 66, &self.routes, |marks, at, route| {
            let mut points = Layout::new(b"DRIV");
            points.long(0x18, route.points.iter().fold(0i32, |sum, point| sum.saturating_add(point.1)));
            points.count(0x20, route.points.len()).table(0x34, 16, &route.points, |out, at, point| {
                out.position(at, point.0).long(at + 12, point.1);
            });
            marks.link(at + 0x22, file.add(points.finish()));
            for (at, name) in [(at + 6, &route.from), (at + 0x26, &route.to)] {
                marks.position(at, self.star(name).unwrap_or_default()).name(at + 12, name);
            }
        });
        file.add(marks.finish());
    }
}
