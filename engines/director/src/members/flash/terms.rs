//! What Lingo can ask of a Flash member, and of its sprites' timelines.

use greenroom_flash::{Hit, Machine, outward};
use greenroom_gfx::{Point, Rect};

use super::objects::{from_flash, plain};
use super::settings::change_member;
use super::view::View;
use super::{Flash, Seat, hit, info, movie, registration, seat, source, with_machine};
use crate::format::MemberRef;
use crate::format::lingo::Name;
use crate::lingo::terms::{Arguments, IntoValue, Symbol};
use crate::lingo::values::{Fallible, Text, Value};
use crate::members::{Kind, MemberTerms};
use crate::terms::{Commands, SpriteRef, SpriteTerms};
use crate::world::Playback;

const LOADED: &str = "A movie is in memory whole as soon as it is asked for";

/// The symbols of `getFlashProperty`.
#[rustfmt::skip]
const PROPERTIES: [(&str, &str); 18] = [
    ("posx", "_x"), ("posy", "_y"), ("scalex", "_xscale"), ("scaley", "_yscale"), ("visible", "_visible"),
    ("rotate", "_rotation"), ("alpha", "_alpha"), ("name", "_name"), ("width", "_width"), ("height", "_height"),
    ("target", "_target"), ("url", "_url"), ("droptarget", "_droptarget"), ("totalframes", "_totalframes"),
    ("currentframe", "_currentframe"), ("lastframeloaded", "_framesloaded"), ("focusrect", "_focusrect"),
    ("spritesoundbuffertime", "_soundbuftime"),
];

pub fn flash_rect(playback: &mut Playback, slot: MemberRef) -> Option<Rect> {
    movie(playback, slot).map(|movie| movie.size()).map(|[width, height]| Rect::new(0, 0, width, height))
}

fn file_size(playback: &mut Playback, slot: MemberRef) -> u32 {
    movie(playback, slot).map_or(0, |movie| movie.sizes[0])
}

/// Its sprites begin again.
fn link(playback: &mut Playback, slot: MemberRef, file: Text) {
    playback.set_link(slot, &file);
    let channels = &mut playback.world.movie.channels;
    for sprite in channels
        .iter()
        .filter(|(_, it)| it.cell.member == Some(slot))
        .map(|(sprite, _)| sprite)
        .collect::<Vec<_>>()
    {
        channels.get_mut(sprite).into_iter().for_each(|channel| channel.state = None);
    }
}

fn error(playback: &mut Playback, slot: MemberRef) -> Option<&'static str> {
    match source(playback, slot) {
        None => Some("fileNotFound"),
        Some(_) => movie(playback, slot).is_none().then_some("fileFormat"),
    }
}

pub fn of_members(table: &mut MemberTerms) {
    let path = |playback: &mut Playback, slot| {
        playback
            .world
            .movie
            .cast
            .member(slot)
            .map(|it| it.link.clone().map(|it| [it.folder, it.file].concat()).unwrap_or_default())
    };
    table.row("fileName|pathName|url").get(path).set(link);
    table
        .row("frameCount")
        .get(|playback, slot| movie(playback, slot).map_or(0, |movie| movie.timeline.length()));
    table.row("frameRate").get(|playback, slot| movie(playback, slot).map_or(0, |movie| movie.rate >> 8));
    table.row("flashRect").get(|playback, slot| flash_rect(playback, slot).unwrap_or_default());
    table.row("bgColor|backgroundColor").get(|playback, slot| {
        movie(playback, slot)
            .map(|movie| movie.background.unwrap_or([255; 4]))
            .map(|[red, green, blue, _]| greenroom_core::Rgb::new(red, green, blue))
    });
    table.row("defaultRect").get(|playback, slot| Flash.bounds(playback, slot)).set(
        |playback, slot, rect: Rect| {
            change_member(playback, slot, |info| {
                (info.rect, info.has_fixed_rect) = (Rect::new(0, 0, rect.width(), rect.height()), true)
            })
        },
    );
    table
        .row("defaultRectMode")
        .get(|playback, slot| Symbol(if info(playback, slot).has_fixed_rect { "fixed" } else { "flash" }))
        .set(|playback, slot, mode: Name| {
            let is_fixed = mode.folded() == "fixed";
            let rect = if is_fixed {
                Flash.bounds(playback, slot)
            } else {
                flash_rect(playback, slot).unwrap_or_default()
            };
            change_member(playback, slot, |info| (info.rect, info.has_fixed_rect) = (rect, is_fixed))
        });
    table
        .row("regPoint")
        .get(registration)
        .set(|playback, slot, at: Point| change_member(playback, slot, |info| info.registration = Some(at)));
    table.row("centerRegPoint").get(|playback, slot| info(playback, slot).registration.is_none()).set(
        |playback, slot, centres: bool| {
            let at = (!centres).then(|| registration(playback, slot));
            change_member(playback, slot, |info| info.registration = at)
        },
    );
    table.row("state").get(|playback, slot| if error(playback, slot).is_some() { -1 } else { 4 });
    table.row("percentStreamed").get(|playback, slot| if error(playback, slot).is_some() { 0 } else { 100 });
    table.row("bytesStreamed|streamSize").get(file_size);
    table.row("getError").call(|playback, slot, _| error(playback, slot).map_or(0.into(), Value::symbol));
    table.row("stream").call(|_, _, _| 0).stored(LOADED);
    table.idle_methods("clearError", "A movie that could not be read will not be read later");
    for (name, usual, reason) in [
        ("bufferSize", (|| 32_768.into()) as fn() -> Value, LOADED),
        ("streamMode", || Value::symbol("frame"), LOADED),
        ("sourceFileName", || Value::ascii(""), "It is for authoring"),
    ] {
        table
            .row(name)
            .get(move |playback, slot| playback.held(slot, &name.into()).unwrap_or_else(usual))
            .set(move |playback, slot, new: Value| playback.hold(slot, &name.into(), &new))
            .stored(reason);
    }
}

pub fn seat_of(playback: &mut Playback, sprite: SpriteRef) -> Option<Seat> {
    seat(playback, sprite.id(playback)?)
}

/// Acts on the clip that `tellTarget` has named, or else on the movie.
fn on_target<T>(
    playback: &mut Playback,
    sprite: SpriteRef,
    act: impl FnOnce(&mut Machine, &str) -> T,
) -> Option<T> {
    seat_of(playback, sprite).and_then(|seat| with_machine(playback, seat, act))
}

/// A sprite that was playing plays on.
fn go_to_frame(playback: &mut Playback, sprite: SpriteRef, frame: &Value) {
    let frame = match frame {
        Value::Float(_) => frame.integer().unwrap_or(0).into(),
        frame => plain(playback, frame),
    };
    on_target(playback, sprite, |machine, target| {
        let plays = machine.is_playing(target);
        machine.seek(target, &frame, plays);
    });
}

fn path(playback: &Playback, value: &Value) -> String {
    playback.values().decode(value).replace('\\', "/")
}

fn property(playback: &Playback, symbol: &Value) -> String {
    let name = playback.values().decode(symbol).to_lowercase();
    PROPERTIES.iter().find(|it| it.0 == name).map_or(name, |it| it.1.into())
}

fn method<T: IntoValue + 'static>(
    table: &mut SpriteTerms,
    name: &str,
    act: fn(&mut Playback, SpriteRef, Arguments) -> T,
) {
    table.row(name).call(act);
}

fn of_timelines(table: &mut SpriteTerms) {
    table
        .row("frame")
        .get(|playback, sprite| {
            on_target(playback, sprite, |machine, target| machine.frame_of(target).unwrap_or(0))
        })
        .set(|playback, sprite, frame: Value| go_to_frame(playback, sprite, &frame));
    table
        .row("playing")
        .get(|playback, sprite| on_target(playback, sprite, |machine, target| machine.is_playing(target)));
    method(table, "goToFrame", |playback, sprite, frame| go_to_frame(playback, sprite, &frame[0]));
    method(table, "play", |playback, sprite, _| {
        on_target(playback, sprite, |machine, target| machine.play(target, true))
    });
    method(table, "stop", |playback, sprite, _| {
        on_target(playback, sprite, |machine, target| machine.play(target, false))
    });
    method(table, "hold", |playback, sprite, _| {
        on_target(playback, sprite, |machine, target| machine.pause(target))
    });
    method(table, "rewind", |playback, sprite, _| go_to_frame(playback, sprite, &1.into()));
    method(table, "callFrame", |playback, sprite, frame| {
        let frame = plain(playback, &frame[0]);
        on_target(playback, sprite, |machine, target| machine.run_frame_scripts(target, &frame))
    });
    method(table, "findLabel", |playback, sprite, label| {
        let label = playback.values().decode(&label[0]);
        let labels =
            on_target(playback, sprite, |machine, target| machine.labels(target)).unwrap_or_default();
        labels.iter().find(|(name, _)| name.eq_ignore_ascii_case(&label)).map_or(0, |(_, frame)| *frame)
    });
    method(table, "getFrameLabel", |playback, sprite, frame| -> Fallible<String> {
        let (frame, labels) = (
            frame[0].integer()?,
            on_target(playback, sprite, |machine, target| machine.labels(target)).unwrap_or_default(),
        );
        Ok(labels
            .iter()
            .find(|it| i32::from(it.1) == frame)
            .map(|(name, _)| outward(name).into_owned())
            .unwrap_or_default())
    });
    method(table, "tellTarget|endTellTarget", |playback, sprite, target| {
        let target = target.0.first().map(|target| path(playback, target)).unwrap_or_default();
        seat_of(playback, sprite)
            .and_then(|seat| playback.world.flash_showing(seat))
            .map(|showing| showing.target = target)
    });
}

fn of_variables(table: &mut SpriteTerms) {
    method(table, "getVariable", |playback, sprite, arguments| -> Fallible<Value> {
        let (name, is_text) =
            (playback.values().decode(&arguments[0]), arguments.0.get(1).is_none_or(Value::is_true));
        let Some(seat) = seat_of(playback, sprite) else { return Ok(Value::Void) };
        let value = with_machine(playback, seat, |machine, _| match machine.read_variable(&name) {
            value if is_text && !value.is_undefined() => machine.describe(&value).into(),
            value => value,
        });
        from_flash(playback, seat, value.unwrap_or_default())
    });
    method(table, "setVariable", |playback, sprite, arguments| {
        let (name, seat) = (playback.values().decode(&arguments[0]), seat_of(playback, sprite)?);
        super::objects::with_arguments(playback, seat, &[arguments[1].clone()], |machine, mut value| {
            machine.write_variable(&name, value.remove(0))
        })
    });
    method(table, "getFlashProperty", |playback, sprite, arguments| {
        let (clip, name) = (path(playback, &arguments[0]), property(playback, &arguments[1]));
        let (seat, value) =
            seat_of(playback, sprite).zip(on_target(playback, sprite, |machine, target| {
                machine.read_property(if clip.is_empty() { target } else { &clip }, &name)
            }))?;
        Some(from_flash(playback, seat, value))
    });
    method(table, "setFlashProperty", |playback, sprite, arguments| {
        let (clip, name, value) = (
            path(playback, &arguments[0]),
            property(playback, &arguments[1]),
            plain(playback, &arguments[2]),
        );
        on_target(playback, sprite, |machine, target| {
            machine.write_property(if clip.is_empty() { target } else { &clip }, &name, &value)
        })
    });
}

pub fn of_sprites(table: &mut SpriteTerms) {
    of_timelines(table);
    of_variables(table);
    table
        .row("mouseOverButton")
        .get(|playback, sprite| {
            sprite.id(playback).map(|it| hit(playback, it, playback.world.mouse()) == Hit::Button)
        })
        .polls();
    method(table, "hitTest", |playback, sprite, at| -> Fallible<Symbol> {
        let at = playback.values().heap.point(&at[0])?;
        Ok(Symbol(match sprite.id(playback).map_or(Hit::Background, |sprite| hit(playback, sprite, at)) {
            Hit::Background => "background",
            Hit::Art => "normal",
            Hit::Button => "button",
            Hit::EditableText => "editText",
        }))
    });
    fn view(playback: &mut Playback, sprite: SpriteRef) -> Option<View> {
        seat_of(playback, sprite).and_then(|_| View::of_sprite(playback, sprite.id(playback)?))
    }
    method(table, "flashToStage", |playback, sprite, at| {
        let at = playback.values().heap.point(&at[0]);
        at.map(|at| {
            view(playback, sprite)
                .map(|view| view.to_stage([at.x, at.y].map(|along| 20.0 * f64::from(along))))
        })
    });
    method(table, "stageToFlash", |playback, sprite, at| {
        let spot = playback.values().heap.point(&at[0]).map(|at| view(playback, sprite)?.to_movie(at));
        spot.map(|spot| spot.map(|[x, y]| Point::new((x / 20.0).round() as i32, (y / 20.0).round() as i32)))
    });
    table.missing_methods("print printAsBitmap settingsPanel");
}

/// Scripts also give these as commands, on sprites that may hold anything.
pub fn commands(table: &mut Commands) {
    const METHODS: &str = "callFrame clearError endTellTarget findLabel flashToStage getError getErrorString getFlashProperty \
        getFrameLabel getVariable goToFrame hitTest hold print printAsBitmap rewind setFlashProperty setVariable \
        stageToFlash stop stream tellTarget";
    for name in METHODS.split(' ') {
        if table.find(&name.into()).is_none() {
            table
                .row(name)
                .call(|_, (), _| 0)
                .stored("It does nothing to a sprite or a member of another kind");
        }
    }
}
