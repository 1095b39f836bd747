//! Members that have a score of their own: film loops and linked movies.

use greenroom_core::Problem;
use greenroom_gfx::{Point, Rect};

use super::Playback;
use super::cast::Cast;
use super::channels::SpriteId;
use crate::draw::{Quad, Sprite};
use crate::format::{Cell, FilmLoopInfo, MemberRef, Score};
use crate::script::library::map_point;

/// A sprite that plays a score.
#[derive(Clone, Copy)]
pub struct Showing<'a> {
    pub sprite: SpriteId,
    pub cell: &'a Cell,
    /// Frames since it came.
    pub age: u32,
    /// How many such members it lies in.
    pub depth: usize,
}

fn cells_at(score: &Score, info: FilmLoopInfo, age: u32, library: u16) -> Vec<Cell> {
    let count = score.frame_count().max(1);
    let index = if info.looped { age % count } else { age.min(count - 1) };
    let cells = score.frame(index + 1).map(|frame| frame.cells).unwrap_or_default();
    cells
        .into_iter()
        .map(|cell| Cell { member: cell.member.map(|it| it.named_in(library)), ..cell })
        .collect()
}

/// Moves and scales a part, so that the area `from` fills its sprite's `rect`.
fn fit(inner: &mut Sprite, from: Rect, rect: Rect, cell: &Cell) {
    let corners = [inner.rect.top_left(), Point::new(inner.rect.right, inner.rect.bottom)];
    let [near, far] = corners.map(|corner| map_point(corner, from, rect));
    let along = |at: f64, from: (i32, i32), to: (i32, i32)| {
        f64::from(to.0) + (at - f64::from(from.0)) * (f64::from(to.1) / f64::from(from.1.max(1)))
    };
    inner.quad = inner.quad.map(|quad| {
        quad.map(|[x, y]| {
            [
                along(x, (from.left, from.width()), (rect.left, rect.width())),
                along(y, (from.top, from.height()), (rect.top, rect.height())),
            ]
        })
    });
    inner.rect = inner.quad.map_or(Rect::new(near.x, near.y, far.x, far.y), Quad::bounds);
    inner.trails |= cell.trails;
    inner.blend = (u16::from(inner.blend) * u16::from(cell.blend) / 255) as u8;
}

impl Playback<'_> {
    /// The last of `sprites` is the showing itself.
    fn add_parts(&mut self, showing: Showing, cells: &[Cell], from: Rect, sprites: &mut Vec<Sprite>) {
        let (first, rect) = (sprites.len(), sprites.last().map(|whole| whole.rect).unwrap_or_default());
        for cell in cells {
            self.add_sprites(Showing { cell, depth: showing.depth + 1, ..showing }, sprites);
        }
        sprites[first..].iter_mut().for_each(|inner| fit(inner, from, rect, showing.cell));
    }

    pub(super) fn add_film_loop(
        &mut self,
        showing: Showing,
        slot: MemberRef,
        info: FilmLoopInfo,
        sprites: &mut Vec<Sprite>,
    ) {
        if let Some(score) = self.world.cast.media(slot).and_then(|media| self.assets.film_loop(&media)) {
            self.add_parts(showing, &cells_at(&score, info, showing.age, slot.library), info.rect, sprites);
        }
    }

    /// It plays as a film loop of its own cast.
    pub(super) fn add_linked_movie(
        &mut self,
        showing: Showing,
        slot: MemberRef,
        info: FilmLoopInfo,
        sprites: &mut Vec<Sprite>,
    ) {
        let Some(link) = self.world.cast.member(slot).and_then(|member| member.link.as_ref()) else { return };
        let name = self.world.platform().decode(&link.file);
        let path = self.find_linked(link).or_else(|| self.paths().movie(&name));
        let Some(path) = path else {
            return self.output.report(Problem::Asset(format!("the linked movie {name:?} is missing")));
        };
        let mut cast = match self
            .world
            .cast
            .linked_movies()
            .remove(&path)
            .map_or_else(|| Cast::open(self.assets, &path), Ok)
        {
            Ok(cast) => cast,
            Err(error) => return self.output.report(error),
        };
        let movie = cast.movie().clone();
        if !movie.scripts.is_empty() {
            self.output.report(Problem::unimplemented("cast member", "scripts of a linked movie"));
        }
        let stage = Rect::sized(Point::ZERO, movie.config.stage.width(), movie.config.stage.height());
        std::mem::swap(&mut self.world.cast, &mut cast);
        self.add_parts(showing, &cells_at(&movie.score, info, showing.age, 1), stage, sprites);
        std::mem::swap(&mut self.world.cast, &mut cast);
        self.world.cast.linked_movies().insert(path, cast);
    }
}
