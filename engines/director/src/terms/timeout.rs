//! Timeout objects.

use std::sync::LazyLock;

use crate::format::lingo::Name;
use crate::lingo::terms::{Items, Table};
use crate::lingo::values::{ExternalId, Fallible, Value};
use crate::terms::Commands;
use crate::world::Playback;
use crate::world::externals::External;
use crate::world::timeouts::{Running, Timeout};

type TimeoutTerms = Table<Playback, ExternalId>;

pub static TERMS: LazyLock<TimeoutTerms> = LazyLock::new(|| Table::of(&[terms]));

fn running(playback: &mut Playback, id: ExternalId) -> Option<&mut Running> {
    playback.timeout(id)?.running.as_mut()
}

fn all(playback: &Playback) -> Vec<ExternalId> {
    playback.running_timeouts().map(|(id, _)| id).collect()
}

fn named(playback: &mut Playback, name: &Value) -> Fallible<ExternalId> {
    playback.intern(External::Timeout(Timeout { name: playback.values().name(name), running: None }))
}

fn terms(table: &mut TimeoutTerms) {
    table
        .row("name")
        .get(|playback, id| playback.timeout(id).map(|timeout| timeout.name.to_string()))
        .set(|playback, id, name: Name| playback.timeout(id).map(|timeout| timeout.name = name));
    table.row("period").get(|playback, id| running(playback, id).map(|it| it.period)).set(
        |playback, id, period: i32| {
            let due = playback.world.now.milliseconds().saturating_add(period);
            running(playback, id).map(|it| (it.period, it.due) = (period, due))
        },
    );
    macro_rules! parts {
        ($($name:literal: $type:ty = $part:ident),*) => {$(
            table
                .row($name)
                .get(|playback, id| running(playback, id).map(|it| <$type>::clone(&it.$part)))
                .set(|playback, id, new: $type| running(playback, id).map(|it| it.$part = new));
        )*};
    }
    parts!("time": i32 = due, "target": Value = target, "timeoutHandler": Name = handler, "persistent": bool = persistent);
    table.row("new").call(|playback, id, arguments| {
        // From version 10 the name comes here: `timeout().new(name, period, handler, target)`.
        let is_unnamed = playback.timeout(id).is_some_and(|timeout| timeout.name.as_str().is_empty());
        let (id, arguments) =
            if is_unnamed { (named(playback, &arguments[0])?, arguments.rest()) } else { (id, arguments) };
        let (period, handler) = (arguments[0].integer()?, playback.values().name(&arguments[1]));
        let due = playback.world.now.milliseconds().saturating_add(period);
        let running = Running { period, due, handler, target: arguments[2].clone(), persistent: false };
        Ok(playback.timeout(id).map(|timeout| timeout.running = Some(running)).map(|()| id))
    });
    table.row("forget").call(|playback, id, _| playback.timeout(id).map(|timeout| timeout.running = None));
}

pub fn lists(table: &mut Commands) {
    table.row("timeoutList").get(|playback, ()| Items(all(playback))).set(|playback, (), kept: Value| {
        let kept = playback.values().heap.list_of(&kept)?.items.clone();
        all(playback)
            .into_iter()
            .filter(|&id| !kept.contains(&Value::External(id)))
            .for_each(|id| playback.world.externals.remove(id));
        Ok(())
    });
}

pub fn commands(table: &mut Commands) {
    table.row("timeout").call(|playback, (), which| match &which[0] {
        Value::Integer(place) => Ok(all(playback).get((*place as usize).wrapping_sub(1)).copied()),
        name => named(playback, name).map(Some),
    });
}
