//! `_movie`, `_player` and their kin. Each also has every property and command that has no receiver.

use std::sync::LazyLock;

use super::window::NO_FRAME;
use super::{COMMANDS, Commands, PROPERTIES, window};
use crate::lingo::terms::{Arguments, Items, Properties, Support, Table, Term};
use crate::lingo::values::{CoreObject, Fallible, Value};
use crate::world::Playback;
use crate::world::sound::CHANNELS;
use crate::xtras;
use crate::xtras::Form;

static MOVIE: LazyLock<Commands> = LazyLock::new(|| Table::of(&[movie]));
static PLAYER: LazyLock<Commands> = LazyLock::new(|| Table::of(&[player]));
static SOUND: LazyLock<Commands> = LazyLock::new(|| Table::of(&[sound]));

pub fn dictionary() -> [(&'static str, Vec<Term>); 3] {
    [("`_movie`", MOVIE.terms()), ("`_player`", PLAYER.terms()), ("`_sound`", SOUND.terms())]
}

/// Lets `act` use an object's own table, if it has one, within its movie.
pub fn within<T>(
    playback: &mut Playback,
    object: CoreObject,
    act: impl FnOnce(&mut Playback, Option<&'static Commands>) -> Option<T>,
) -> Option<T> {
    match object {
        CoreObject::Movie(window) => playback.in_window(window, |playback| act(playback, Some(&MOVIE)))?,
        CoreObject::Player => act(playback, Some(&PLAYER)),
        CoreObject::Sound => act(playback, Some(&SOUND)),
        _ => act(playback, None),
    }
}

pub fn properties(table: &mut Commands) {
    use CoreObject::*;
    table.row("_movie").get(|playback, ()| Movie(playback.world.movie.window));
    for object in [Player, System, Mouse, Key, Sound, Global] {
        table.row(object.name()).get(move |_, ()| object);
    }
}

/// Each new name, with the older one that it stands for.
fn renamed(table: &mut Commands, pairs: &[(&str, &'static str)]) {
    for &(new, old) in pairs {
        let row = table.row(new).get(move |playback, ()| PROPERTIES.get(playback, (), &old.into()));
        row.term.support = PROPERTIES.find(&old.into()).map_or(Support::Missing, |old| old.term.support);
    }
}

fn command(playback: &mut Playback, name: &str, argument: &Value) -> Option<Fallible<Value>> {
    COMMANDS.call(playback, (), &name.into(), Arguments(std::slice::from_ref(argument)))
}

/// `name[key]` is `name(key)`.
fn indexed(table: &mut Commands, name: &'static str, count: fn(&mut Playback) -> usize) {
    table.row(name).collection(
        move |playback, ()| count(playback),
        move |playback, (), key| command(playback, name, key),
    );
}

fn movie(table: &mut Commands) {
    renamed(
        table,
        &[
            ("name", "movieName"),
            ("path", "moviePath"),
            ("aboutInfo", "movieAboutInfo"),
            ("copyrightInfo", "movieCopyrightInfo"),
            ("fileSize", "movieFileSize"),
            ("fileFreeSize", "movieFileFreeSize"),
            ("fileVersion", "movieFileVersion"),
            ("imageCompression", "movieImageCompression"),
            ("imageQuality", "movieImageQuality"),
        ],
    );
    let channels = |playback: &mut Playback| playback.world.movie.channels.count();
    indexed(table, "member", |playback| playback.world.movie.cast.size());
    indexed(table, "castLib", |playback| playback.world.movie.cast.movie().libraries.len());
    indexed(table, "sprite", channels);
    indexed(table, "channel", channels);
    table.row("script").collection(
        |playback, ()| playback.world.movie.cast.size(),
        |playback, (), member| playback.slot(member).map(|slot| playback.script_object(slot)),
    );
    table.row("stage").get(|playback, ()| playback.world.stage());
    table.row("window").get(|playback, ()| playback.world.movie.window);
    table.row("newMember").call(|playback, (), it| {
        let kind = Value::Symbol(playback.values().name(&it[0]));
        COMMANDS.call(playback, (), &"new".into(), Arguments(&[kind, it[1].clone()]))
    });
    table
        .row("displayTemplate")
        .get(|_, ()| Properties::<i32, i32>(Vec::new()))
        .set(|_, (), _: Value| ())
        .stored(NO_FRAME);
    table.idle_methods("mergeDisplayTemplate", NO_FRAME);
}

fn player(table: &mut Commands) {
    renamed(table, &[("scriptingXtraList", "xtraList")]);
    for name in ["mediaXtraList", "toolXtraList", "transitionXtraList"] {
        table.row(name).get(|_, ()| Items::<i32>(Vec::new()));
    }
    table.row("externalParamCount").get(|playback, ()| playback.world.net.parameters.len());
    indexed(table, "sound", |_| CHANNELS);
    indexed(table, "xtra", |_| xtras::names(Form::Xtra).count());
    indexed(table, "window", |playback| window::all(playback).len());
}

fn sound(table: &mut Commands) {
    let channel = |number: &Value| number.integer().map(Value::SoundChannel);
    table
        .row("channel")
        .call(move |_, (), it| channel(&it[0]))
        .collection(|_, ()| CHANNELS, move |_, (), it| channel(it));
}
