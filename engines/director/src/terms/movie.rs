//! The properties of the movie that scripts act on.

use std::ops::Range;

use super::AUTHORING;
use super::cast::CastLibrary;
use crate::format::{Colour, MemberRef};
use crate::lingo::terms::Properties;
use crate::lingo::values::Value;
use crate::members::film_loop;
use crate::terms::{Commands, SpriteRef};
use crate::world::Playback;

pub fn number_of(slot: Option<MemberRef>) -> i32 {
    slot.map_or(0, MemberRef::lingo_number)
}

fn selected_characters(playback: &mut Playback) -> Range<usize> {
    playback.selection().map_or(0..0, |(_, field, bytes)| {
        let count = |end| field.platform.character_count(&field.text.bytes[..end]);
        count(bytes.start)..count(bytes.end)
    })
}

/// `change` is given the byte that follows so many `characters`, and the selected bytes.
fn set_selection(playback: &mut Playback, characters: i32, change: fn(usize, Range<usize>) -> Range<usize>) {
    if let Some((slot, field, old)) = playback.selection() {
        let at = field.platform.start_of_character(&field.text.bytes, characters.max(0) as usize);
        playback.world.movie.editor.select(Some(slot), change(at, old));
        playback.world.needs_refresh = true;
    }
}

pub fn properties(table: &mut Commands) {
    let file = |playback: &Playback| playback.world.movie.cast.movie().clone();
    table.row("frame").get(|playback, ()| {
        film_loop::told(playback).map_or(playback.world.movie.playhead.frame, |it| it.frame)
    });
    table.row("lastFrame").get(|playback, ()| {
        film_loop::told(playback).map_or(playback.last_frame(), |it| it.score.frame_count())
    });
    table.row("frameLabel").get(move |playback, ()| {
        let frame = playback.world.movie.playhead.frame;
        file(playback)
            .labels
            .iter()
            .find(|label| label.frame == frame)
            .map_or(0.into(), |label| Value::from(&label.name[..]))
    });
    table.row("labelList").get(move |playback, ()| {
        file(playback).labels.iter().flat_map(|label| [&label.name[..], b"\r"].concat()).collect::<Vec<_>>()
    });
    table.row("markerList").get(move |playback, ()| {
        Properties(file(playback).labels.iter().map(|it| (it.frame, it.name.clone())).collect())
    });
    table.row("frameScript").get(|playback, ()| number_of(playback.world.movie.playhead.script));
    table.row("frameSound1").get(|playback, ()| number_of(playback.scored_frame().sounds[0]));
    table.row("frameSound2").get(|playback, ()| number_of(playback.scored_frame().sounds[1]));
    table.row("frameTransition").get(|playback, ()| number_of(playback.scored_frame().transition_member));
    table.row("frameTempo").get(|playback, ()| playback.world.movie.playhead.tempo);
    table.row("framePalette").get(|playback, ()| playback.world.movie.palette.name.number());
    table.row("pauseState").get(|playback, ()| playback.world.movie.playhead.paused);
    table.row("lastChannel").get(|playback, ()| playback.world.movie.channels.count());
    table
        .row("currentSpriteNum")
        .get(|playback, ()| playback.addressed_sprite().map_or(0, |sprite| sprite.0));
    table.row("number of castLibs").get(move |playback, ()| file(playback).libraries.len());
    table
        .row("number of castMembers")
        .get(|playback, ()| CastLibrary(1).numbers(playback).last().copied().unwrap_or(0));
    table.row("number of menus").get(|playback, ()| playback.world.menu_bar.menus.len());
    table.row("movie|movieName").get(|playback, ()| playback.movie_name().to_owned());
    table.row("moviePath|pathName|applicationPath").get(|playback, ()| playback.movie_folder_text());
    table.row("movieFileVersion").get(move |playback, ()| file(playback).config.version.0.to_string());
    table.row("movieFileSize").get(|playback, ()| {
        playback.assets.tree().get(playback.world.movie.cast.path()).map_or(0, |file| file.data.size() as i32)
    });
    table.row("movieFileFreeSize").get(|_, ()| 0).stored(AUTHORING);
    table.row("stageLeft").get(|playback, ()| playback.world.movie.rect.left);
    table.row("stageTop").get(|playback, ()| playback.world.movie.rect.top);
    table.row("stageRight").get(|playback, ()| playback.world.movie.rect.right);
    table.row("stageBottom").get(|playback, ()| playback.world.movie.rect.bottom);
    table
        .row("stageColor")
        .get(|playback, ()| playback.world.movie.colour.index(&playback.world.movie.palette.colours))
        .set(|playback, (), colour: Colour| playback.set_stage_colour(colour));
    table
        .row("actorList")
        .get(|playback, ()| playback.machine.values.heap.list_in(&mut playback.world.movie.playhead.actors))
        .set(|playback, (), list: Value| playback.world.movie.playhead.actors = list);
    table
        .row("keyboardFocusSprite")
        .get(|playback, ()| playback.focus().map_or(0, |sprite| sprite.0))
        .set(|playback, (), number: i32| playback.world.movie.editor.chosen = SpriteRef(number).id(playback));
    table
        .row("selStart")
        .get(|playback, ()| selected_characters(playback).start)
        .set(|playback, (), at: i32| set_selection(playback, at, |at, old| at..old.end.max(at)));
    table
        .row("selEnd")
        .get(|playback, ()| selected_characters(playback).end)
        .set(|playback, (), at: i32| set_selection(playback, at, |at, old| old.start.min(at)..at));
    table.row("selection").get(|playback, ()| {
        playback.selection().map(|(_, field, range)| field.text.bytes[range].to_vec()).unwrap_or_default()
    });
    table.row("globals").get(|playback, ()| {
        Properties(playback.machine.globals.iter().map(|(name, it)| (name.clone(), it.clone())).collect())
    });
    table.missing_properties("score");
}
