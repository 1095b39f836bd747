//! What the inspector draws over the picture.

use greenroom_core::{Mark, Overlay, Rgb, Spot};
use greenroom_gfx::{Point, Rect};

use super::{Footprint, Lens, Scenery, World};
use crate::assets::Assets;
use crate::format::{NOTHING_THERE, Region};

/// The pixels between samples of depth, and between labels.
const DEPTH_GRID: i32 = 4;
const LABEL_GRID: usize = 80;

fn spot(point: Point) -> Spot {
    [point.x as f32, point.y as f32]
}

fn frame(area: Rect) -> Mark {
    Mark::rectangle(spot(area.top_left()), spot(Point::new(area.right, area.bottom)))
}

fn labelled(region: &Region, origin: Point) -> [Mark; 2] {
    let area = region.area.offset(origin);
    [frame(area), Mark::Label(spot(area.top_left()), region.name.to_string())]
}

/// Lines where the depth jumps by a quarter, and distances in world units.
fn depth_marks(scenery: &Scenery, size: Point) -> Vec<Mark> {
    let grid = |first: i32, step: usize| {
        (first..size.y)
            .step_by(step)
            .flat_map(move |y| (first..size.x).step_by(step).map(move |x| Point::new(x, y)))
    };
    let mut marks = Vec::new();
    for at in grid(DEPTH_GRID, DEPTH_GRID as usize) {
        let [across, down] = [Point::new(DEPTH_GRID, 0), Point::new(0, DEPTH_GRID)];
        for (back, along) in [(across, down), (down, across)] {
            let [here, there] = [at, at - back].map(|pixel| i64::from(scenery.distance(pixel)));
            if 4 * here.max(there) > 5 * here.min(there) {
                let start = at - Point::new(DEPTH_GRID / 2, DEPTH_GRID / 2);
                marks.push(Mark::Path(vec![spot(start), spot(start + along)]));
            }
        }
    }
    let distances = grid(LABEL_GRID as i32 / 2, LABEL_GRID).map(|at| (at, scenery.distance(at)));
    let known = distances.filter(|&(_, distance)| distance != NOTHING_THERE);
    marks.extend(
        known.map(|(at, distance)| Mark::Label(spot(at), format!("{:.1}", f64::from(distance) / 1e5))),
    );
    marks
}

impl World {
    pub fn overlays(&self, assets: &mut Assets) -> Vec<Overlay> {
        let (shown, lens) = (&self.shown, Lens::new(self.shown.camera));
        let (mut quads, mut stars) = (Vec::new(), Vec::new());
        if let Some(maze) = self.room.as_ref().filter(|maze| maze.visible && self.film.is_none())
            && let Ok(room) = assets.room(&maze.file)
        {
            for (quad, corners) in room.quads.iter().filter_map(|quad| Some((quad, lens.quad_corners(quad)?)))
            {
                quads.extend([
                    Mark::Outline(corners.map(spot).into()),
                    Mark::Label(spot(corners[0]), quad.name.to_string()),
                ]);
            }
            let views = room.places.get(maze.place.0).into_iter().flat_map(|place| place.views());
            let paintings =
                views.filter(|view| view.name == maze.view_name()).flat_map(|view| &view.paintings);
            quads.extend(paintings.flat_map(|painting| labelled(painting, Point::ZERO)));
            for star in &room.stars {
                let Some((at, _)) = lens.project(lens.position.to(star.position)) else { continue };
                stars.extend([
                    frame(Rect::sized(at, 0, 0).inset(-2, -2)),
                    Mark::Label(spot(at), star.name.to_string()),
                ]);
            }
        } else if let Some(open) = self.stage.as_ref().filter(|stage| stage.visible && self.film.is_none())
            && let Ok(stage) = assets.stage(&open.file)
        {
            quads.extend(
                stage
                    .flat(&open.flat)
                    .iter()
                    .flat_map(|flat| &flat.buttons)
                    .flat_map(|button| labelled(button, open.origin)),
            );
        }
        let scenery = Scenery::of(shown.backdrops.last().map(|(backdrop, _)| backdrop), shown.camera, assets);
        let depth = scenery.map_or(Vec::new(), |scenery| depth_marks(&scenery, shown.size));
        let sprites = shown.sprites.iter().filter_map(|placed| {
            Some(frame(
                Footprint::of(placed, &*assets.sprite(&placed.file, placed.sprite).ok()?, &lens)?.area,
            ))
        });
        let all = [
            ("quads", 0xff_d040, quads),
            ("depth", 0x50_e0ff, depth),
            ("sprites", 0x70_ff70, sprites.collect()),
            ("stars", 0xff_80d0, stars),
        ];
        all.map(|(name, colour, marks)| Overlay { name, colour: Rgb::hex(colour), marks }).into()
    }
}
