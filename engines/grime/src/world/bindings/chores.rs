//! Costumes and chores. A chore is given by its name or its number.

use std::collections::BTreeMap;

use greenroom_core::limits;

use super::{Answer, Function, Request, give, handle, set};
use crate::format::costume::Costume;
use crate::script::Value;
use crate::world::chore::{ChoreName, Handle, Playing, Stride, costume_file};
use crate::world::{ActorId, ChoreId};

/// The original takes a fade of this many seconds or more as none.
const LONGEST_FADE: f32 = 0.6;

pub const FUNCTIONS: &[Function] = &[
    ("PlayActorChore", |c| play(c, chore(c, 1, 2)?, c.flag(3) && c.number(3) != Some(0.0), c.finite(4))),
    ("PlayActorChoreLooping", |c| play(c, chore(c, 1, 2)?, true, None)),
    ("FadeInChore", |c| play(c, chore(c, 2, 1)?, false, Some(c.finite(3)? / 1000.0))),
    ("FadeOutChore", |c| {
        let (name, seconds) = (chore(c, 2, 1)?, c.finite(3)? / 1000.0);
        c.actor()?.chores.stop(seconds, |playing| playing.name == name);
        None
    }),
    // With no chore, all of the costume's.
    ("StopActorChore", |c| {
        let (costume, index) = (costume(c, 2)?, if c.flag(1) { Some(chore(c, 1, 2)?.index) } else { None });
        c.actor()?.chores.stop(0.0, |playing| {
            playing.name.costume == costume && index.is_none_or(|index| index == playing.name.index)
        });
        None
    }),
    // The wear chore stops too, which hides the actor.
    ("StopActorChores", |c| {
        let spares_looping = c.flag(1);
        let chores = &mut c.actor()?.chores;
        chores.stop(0.0, |playing| !(spares_looping && playing.looping));
        chores.drop_idle_costumes();
        None
    }),
    ("SetActorChoreLooping", |c| {
        let (name, looping) = (chore(c, 1, 3)?, c.flag(2));
        set(looping, &mut c.actor()?.chores.playing.iter_mut().find(|playing| playing.name == name)?.looping)
    }),
    ("IsActorChoring", |c| {
        let (ignores_looping, chores) = (c.flag(1), &c.actor()?.chores);
        let busy = chores
            .playing
            .iter()
            .find(|playing| !(ignores_looping && playing.looping || chores.is_talking(&playing.name)));
        give(busy.map(|playing| [playing.name.index, 1]))
    }),
    ("GetActorChores", |c| {
        let handles: Vec<_> = c.actor()?.chores.playing.iter().map(|playing| handle(playing.id)).collect();
        let table = c.lua.heap.new_table((0usize..).map(Value::from).zip(handles.iter().copied()));
        c.lua.heap.set_field(table, "count", handles.len());
        give(table)
    }),
    ("IsChoreValid", |c| give(held(c).is_some())),
    ("IsChorePlaying", |c| give(playing(c).is_some_and(|playing| !playing.paused))),
    ("IsChoreLooping", |c| give(playing(c).is_some_and(|playing| playing.looping))),
    ("SetChoreLooping", |c| set(c.flag(1), &mut playing(c)?.looping)),
    ("PlayChore", |c| set(false, &mut playing(c)?.paused)),
    ("PauseChore", |c| set(true, &mut playing(c)?.paused)),
    // It starts a chore that has stopped.
    ("AdvanceChore", |c| {
        let (seconds, (actor, Handle { name, looping, .. })) = (c.finite(1)?.max(0.0), held(c)?);
        if playing(c).is_none() {
            let world = &mut *c.host.world;
            world.actors.get_mut(actor)?.chores.play(
                &name,
                looping,
                0.0,
                &mut world.last_chore,
                c.host.assets,
            );
        }
        playing(c)?.skip(seconds);
        None
    }),
    ("CompleteChore", |c| {
        let assets = c.host.assets;
        playing(c)?.complete(assets);
        None
    }),
    ("CompleteActorChore", |c| {
        let (name, assets) = (chore(c, 1, 2)?, c.host.assets);
        play(c, name.clone(), false, None);
        c.actor()?.chores.playing.iter_mut().find(|playing| playing.name == name)?.complete(assets);
        give(true)
    }),
    ("StopChore", |c| {
        let (id, fade): (ChoreId, _) =
            (c.id(0)?, c.finite(1).filter(|&fade| fade < LONGEST_FADE).unwrap_or(0.0));
        c.host
            .world
            .actors
            .items
            .values_mut()
            .for_each(|actor| actor.chores.stop(fade, |playing| playing.id == id));
        None
    }),
    ("SetActorRestChore", |c| set_stride(c, Stride::Resting, 1, 2)),
    ("SetActorWalkChore", |c| set_stride(c, Stride::Walking, 1, 2)),
    ("SetActorTurnChores", |c| {
        set_stride(c, Stride::TurningLeft, 1, 3).or_else(|| set_stride(c, Stride::TurningRight, 2, 3))
    }),
    ("SetActorMumblechore", |c| set(chore(c, 1, 2), &mut c.actor()?.chores.mumble)),
    ("SetActorTalkChore", |c| {
        let (shape, name) =
            (c.number(1).filter(|shape| (0.0..16.0).contains(shape))? as usize, chore(c, 2, 3));
        replace(&mut c.actor()?.chores.talk, shape, name).and(None)
    }),
    ("SetActorCostume", |c| {
        let (new, chores) = (c.string(1).as_deref().map(costume_file), &mut c.actor()?.chores);
        let dropped = chores.costumes.split_off(if new.is_some() {
            chores.costumes.len().saturating_sub(1)
        } else {
            0
        });
        chores.stop(0.0, |playing| {
            new.is_none()
                || dropped.contains(&playing.name.costume) && new.as_ref() != Some(&playing.name.costume)
        });
        chores.drop_idle_costumes();
        chores.costumes.extend(new);
        give(true)
    }),
    ("PushActorCostume", |c| {
        let (new, count) = (costume_file(&c.string(1)?), c.actor()?.chores.costumes.len());
        c.host.assets.noted(limits::count("costumes of one actor", count + 1, limits::COSTUMES))?;
        c.actor()?.chores.costumes.push(new);
        None
    }),
    ("PopActorCostume", |c| {
        let chores = &mut c.actor()?.chores;
        let old = chores.costumes.pop()?;
        chores.stop(0.0, |playing| playing.name.costume == old);
        chores.drop_idle_costumes();
        give(c.words(&old))
    }),
    ("GetActorCostume", |c| costume(c, usize::MAX).and_then(|name| give(c.words(&name)))),
    ("GetActorCostumeDepth", |c| give(c.actor()?.chores.costumes.len())),
];

/// The one that is named, or else the actor's current one.
fn costume(c: &Request, index: usize) -> Option<String> {
    c.string(index)
        .as_deref()
        .map(costume_file)
        .or_else(|| c.host.world.actors.get(c.id(0)?)?.chores.costumes.last().cloned())
}

fn chore(c: &Request, chore_index: usize, costume_index: usize) -> Option<ChoreName> {
    let (wanted, costume) = (c.string(chore_index)?, costume(c, costume_index)?);
    let chores = &c.host.assets.get::<Costume>(&costume)?.chores;
    let named = chores.iter().position(|chore| chore.name.eq_ignore_ascii_case(&wanted));
    let index = named.or(wanted.parse().ok()).filter(|&index| index < chores.len());
    if index.is_none() {
        c.host
            .assets
            .report(greenroom_core::Problem::Asset(format!("{costume}: there is no chore {wanted}")));
    }
    Some(ChoreName { costume, index: index? })
}

fn play(c: &mut Request, name: ChoreName, looping: bool, fade: Option<f32>) -> Answer {
    let (id, world) = (c.id(0)?, &mut *c.host.world);
    let chores = &mut world.actors.get_mut(id)?.chores;
    let playing = chores.play(&name, looping, fade.unwrap_or(0.0), &mut world.last_chore, c.host.assets);
    // What is worn is the current costume.
    if chores.wears(&name) || chores.costumes.is_empty() {
        chores.costumes.retain(|costume| *costume != name.costume);
        // A game that never pops a costume would fill the stack.
        chores.costumes.drain(..(chores.costumes.len() + 1).saturating_sub(limits::COSTUMES));
        chores.costumes.push(name.costume);
    }
    give(playing.map(handle))
}

/// The chore that the first argument stands for, playing or not, and whose it is.
fn held(c: &Request) -> Option<(ActorId, Handle)> {
    let id: ChoreId = c.id(0)?;
    c.host.world.actors.iter().find_map(|(actor, own)| {
        Some((actor, own.chores.handles.iter().find(|handle| handle.id == id)?.clone()))
    })
}

fn playing<'a>(c: &'a mut Request) -> Option<&'a mut Playing> {
    let id: ChoreId = c.id(0)?;
    c.host
        .world
        .actors
        .items
        .values_mut()
        .flat_map(|actor| &mut actor.chores.playing)
        .find(|playing| playing.id == id)
}

/// Gives the old one.
fn replace<K: Ord>(names: &mut BTreeMap<K, ChoreName>, key: K, name: Option<ChoreName>) -> Option<ChoreName> {
    match name {
        Some(name) => names.insert(key, name),
        None => names.remove(&key),
    }
}

fn set_stride(c: &mut Request, stride: Stride, chore_index: usize, costume_index: usize) -> Answer {
    let (name, chores) = (chore(c, chore_index, costume_index), &mut c.actor()?.chores);
    let old = replace(&mut chores.strides, stride, name.clone()).filter(|old| Some(old) != name.as_ref())?;
    chores.stop(0.0, |playing| playing.name == old);
    None
}
