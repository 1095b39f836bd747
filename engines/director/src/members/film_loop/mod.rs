//! Film loops, which have a score of their own.

use std::sync::LazyLock;

use greenroom_core::{Result, limits};
use greenroom_gfx::Rect;
use serde_json::json;

use crate::format::{Cell, FilmLoopInfo, Member, MemberKind, MemberRef, Movie, Score};
use crate::lingo::terms::Table;
use crate::members::{Kind, Media, MemberTerms, Placing, record, record_rows};
use crate::scene::{Look, Sprite};
use crate::world::Playback;
use crate::world::staging::centred;

pub struct FilmLoop;

fn cells_at(score: &Score, info: FilmLoopInfo, age: u32) -> Vec<Cell> {
    let count = score.frame_count().max(1);
    let index = if info.looped { age % count } else { age.min(count - 1) };
    score.filled_cells(index + 1).unwrap_or_default()
}

/// The last of `sprites` is the one that shows the cells.
fn add_cells(
    playback: &mut Playback,
    placing: Placing,
    cells: &[Cell],
    from: Rect,
    sprites: &mut Vec<Sprite>,
) {
    if let Err(refusal) =
        limits::count("film loops within each other", placing.depth + 1, limits::FILM_LOOP_NESTING)
    {
        return playback.output.report(refusal);
    }
    let (first, rect) = (sprites.len(), sprites.last().map(|whole| whole.rect).unwrap_or_default());
    for cell in cells {
        playback.add_sprites(Placing { cell, depth: placing.depth + 1, ..placing }, sprites);
    }
    sprites[first..].iter_mut().for_each(|inner| inner.embed(from, rect, placing.cell));
}

pub fn terms(table: &mut MemberTerms) {
    record_rows!(table, MemberKind::FilmLoop(info) | MemberKind::Movie(info) => {
        "loop": bool = info.looped,
        "crop": bool = info.crop,
        "center": bool = info.centre,
        "sound": bool = info.sound,
    });
}

impl Kind for FilmLoop {
    fn heading(&self) -> &'static str {
        "Film loops"
    }

    fn terms(&self) -> &'static MemberTerms {
        static TERMS: LazyLock<MemberTerms> = LazyLock::new(|| Table::of(&[terms]));
        &TERMS
    }

    fn decode(&self, movie: &Movie, slot: MemberRef, _: &Member) -> Result<Media> {
        movie.film_loop(slot).map(Media::Score)
    }

    fn details(&self, stored: &MemberKind) -> serde_json::Value {
        let (MemberKind::FilmLoop(info) | MemberKind::Movie(info)) = stored else { return json!({}) };
        json!({ "looped": info.looped })
    }

    fn appearance(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        cell: &Cell,
    ) -> Option<(Rect, Option<Look>)> {
        Some((centred(cell, self.bounds(playback, slot)), None))
    }

    fn add_parts(
        &self,
        playback: &mut Playback,
        slot: MemberRef,
        placing: Placing,
        sprites: &mut Vec<Sprite>,
    ) {
        if let Some(info) = record!(playback, slot, MemberKind::FilmLoop(info) => *info)
            && let Some(media) = playback.world.movie.cast.media(slot)
            && let Some(score) = playback.assets.film_loop(&media)
            && let Ok(file) = playback.assets.movie(&media.file)
        {
            let mut cells = cells_at(&score, info, placing.age);
            for member in cells.iter_mut().filter_map(|cell| cell.member.as_mut()) {
                *member = file.named_by(media.member.library, *member).named_in(slot.library);
            }
            add_cells(playback, placing, &cells, info.rect, sprites);
        }
    }
}
