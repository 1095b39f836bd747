//! Waiting, polling, loops, crickets and walks.

use greenroom_core::{Error, Key};

use super::{Arguments, Command, give, or_none};
use crate::format::{Breed, Name, Position};
use crate::script::Value;
use crate::script::Word::{self, *};
use crate::world::Play;
use crate::world::events::{Receiver, absent};
use crate::world::jobs::Job;
use crate::world::schedule::{Cricket, Loop, MOST_CRICKETS, MOST_LOOPS};
use crate::world::walks::Goal;

pub(super) fn polled(play: &mut Play, value: impl Into<Value>) -> greenroom_core::Result<Value> {
    play.polls += 1;
    give(value)
}

fn held(play: &mut Play, key: Key) -> greenroom_core::Result<Value> {
    polled(play, play.world.input.held.contains(&key))
}

/// By its name in RedJack.exe's table (0x4c1958), or by what it types.
fn key_named(name: &Name) -> Option<Key> {
    const RENAMED: [(&str, Key); 6] = [
        ("button", Key::Mouse),
        ("rbutton", Key::Mouse2),
        ("return", Key::Enter),
        ("menu", Key::Alt),
        ("pgup", Key::PageUp),
        ("pgdn", Key::PageDown),
    ];
    let renamed = RENAMED.into_iter().find(|(own, _)| name.is(own)).map(|(_, key)| key);
    let plain = || Key::ALL.iter().copied().find(|key| name.is(key.name()));
    renamed.or_else(plain).or_else(|| Key::typing(name.parse().ok()?))
}

fn means(given: &Arguments, index: usize, name: &Name) -> bool {
    given.get(index).map(Value::text).is_none_or(|wanted| wanted == *name || wanted.is("all"))
}

fn means_loop(given: &Arguments, own: &Loop) -> bool {
    means(given, 0, &own.kind) && means(given, 1, &own.name)
}

/// Pauses nest. With no flag, says whether any is paused.
fn pause<'a>(
    flag: Option<&Value>,
    mut counters: impl Iterator<Item = &'a mut u32>,
) -> greenroom_core::Result<Value> {
    let Some(flag) = flag else { return give(counters.any(|pauses| *pauses > 0)) };
    counters.for_each(|pauses| *pauses = pauses.saturating_add_signed(if flag.truth() { 1 } else { -1 }));
    give(())
}

pub(super) fn find(word: Word) -> Option<Command> {
    Some(match word {
        ForceUpdate => |play, _| {
            play.world.then([Job::Pass]);
            give(())
        },
        Delay => |play, given| {
            play.world.then([Job::WaitUntil(play.world.tick + given.number(0)?.max(0) as u64)]);
            give(())
        },
        FrameRate => {
            |play, given| given.property(0, &mut play.world.frame_rate, |ticks| ticks.number().clamp(0, 60))
        }
        Frame => |play, _| give(play.world.frame),
        Tick => |play, _| polled(play, play.world.tick as i32),
        Mouse => |play, _| polled(play, play.world.input.pointer),
        Button | StillDown => |play, _| polled(play, play.world.input.button_is_down()),
        Word::Key => |play, given| key_named(&given.name(0)?).map_or(give(false), |key| held(play, key)),
        SpaceBar => |play, _| held(play, Key::Space),
        ShiftKey => |play, _| held(play, Key::Shift),
        OptionKey => |play, _| held(play, Key::Alt),
        CommandKey => |play, _| held(play, Key::Control),
        FlushEvents => |play, _| {
            play.world.input.queue.clear();
            give(())
        },
        MakeLoop => |play, given| {
            let (kind, name) = (given.name(0)?, given.name(1)?);
            let to = match kind.to_ascii_lowercase().as_str() {
                "actor" => Receiver::Figure(Breed::Actor, name.clone()),
                "prop" => Receiver::Figure(Breed::Prop, name.clone()),
                "scene" => Receiver::Place(name.clone()),
                "flat" => Receiver::Flat(name.clone()),
                _ => return Err(Error::invalid(format!("a loop cannot belong to a {kind}"))),
            };
            let [_, _, arguments @ .., handler, period] = given.values.as_slice() else {
                return Err(Error::invalid("a loop needs a handler and a period"));
            };
            let (world, period) = (&mut *play.world, period.number());
            world.loops.retain(|own| own.to != to);
            if world.loops.len() >= MOST_LOOPS {
                return Err(Error::missing(format!("all {MOST_LOOPS} loops are in use")));
            }
            let (handler, due_tick) = (
                handler.text().trim_end_matches([' ', '(', ')']).into(),
                world.tick + u64::from(period.min(0).unsigned_abs()),
            );
            world.loops.push(Loop {
                kind,
                name,
                to,
                handler,
                arguments: arguments.to_vec(),
                passes_left: period,
                due_tick,
                pauses: 0,
            });
            give(())
        },
        StopLoop => |play, given| {
            play.world.loops.retain(|own| !means_loop(given, own));
            give(())
        },
        PauseLoop => |play, given| {
            pause(
                given.get(2),
                play.world.loops.iter_mut().filter(|own| means_loop(given, own)).map(|own| &mut own.pauses),
            )
        },
        IsLoop => |play, given| give(play.world.loops.iter().any(|own| means_loop(given, own))),
        CountLoops | IndexToLoop => {
            |play, given| given.list(play.world.loops.iter().map(|own| own.name.clone()))
        }
        MakeCricket => |play, given| {
            let (sound, set) = (given.name(0)?, play.maze()?.name.clone());
            play.find_sound(&sound)?;
            let world = &mut *play.world;
            world.crickets.retain(|own| own.sound != sound);
            if world.crickets.len() >= MOST_CRICKETS {
                // RedJack never frees them all, so one of another set makes way.
                let stale = world.crickets.iter().position(|own| own.set != set);
                world.crickets.remove(stale.ok_or_else(|| absent("free cricket", &sound))?);
            }
            let position = Position([given.number(1)?, given.number(2)?, 0]);
            let (radius, base, jitter) = (given.number(3)?.max(1), given.number(4)?.max(0), given.number(5)?);
            let countdown = base.saturating_add(world.draw_lot(jitter));
            world.crickets.push(Cricket { sound, set, position, radius, base, jitter, countdown, pauses: 0 });
            give(())
        },
        StopCricket => |play, given| {
            play.world.crickets.retain(|own| !means(given, 0, &own.sound));
            give(())
        },
        PauseCricket => |play, given| {
            pause(
                given.get(1),
                play.world
                    .crickets
                    .iter_mut()
                    .filter(|own| means(given, 0, &own.sound))
                    .map(|own| &mut own.pauses),
            )
        },
        IsCricket => |play, given| give(play.world.crickets.iter().any(|own| means(given, 0, &own.sound))),
        CountCrickets | IndexToCricket => {
            |play, given| given.list(play.world.crickets.iter().map(|own| own.sound.clone()))
        }
        TurnToDeg => |play, given| give(play.start_walk(given.name(0)?, Goal::Facing(given.angle(1)?))?),
        WalkToStar => |play, given| give(play.start_walk(given.name(0)?, Goal::Star(given.name(1)?))?),
        WalkToXyz => |play, given| give(play.start_walk(given.name(0)?, Goal::Point(given.position(1)?))?),
        WalkOnPath => |play, given| {
            give(play.start_walk(given.name(0)?, Goal::Route { from: given.name(1)?, to: given.name(2)? })?)
        },
        StopWalk => |play, given| {
            // Here "all" is only a name.
            let actor = given.name(0)?;
            play.world.walks.retain(|own| own.actor != actor);
            give(())
        },
        PauseWalk => |play, given| {
            pause(
                given.get(1),
                play.world
                    .walks
                    .iter_mut()
                    .filter(|own| means(given, 0, &own.actor))
                    .map(|own| &mut own.pauses),
            )
        },
        IsWalk => |play, given| give(play.world.walks.iter().any(|own| means(given, 0, &own.actor))),
        WalkDest => |play, given| {
            or_none(
                play.world
                    .walks
                    .iter()
                    .find(|own| means(given, 0, &own.actor))
                    .map(|own| own.goal.star())
                    .as_ref(),
            )
        },
        CountWalks | IndexToWalk => {
            |play, given| given.list(play.world.walks.iter().map(|own| own.actor.clone()))
        }
        _ => return None,
    })
}
