//! An hour of seeded random input: no panic, no growth in memory, and saves that resume identically.

use greenroom_core::{Random, TICKS_PER_SECOND};
use greenroom_player::{Action, Input, Key, Options, Player, Redraw};

use crate::Result;
use crate::games::{GAMES, GAMES_IN_3D, GAMES_WITH_FLASH, MYLK, open};
use crate::measure::{Megabytes, memory_now, peak_memory};
use crate::table::{Row, Target};

const MINUTE: u64 = 60 * TICKS_PER_SECOND as u64;
const DEMOS: [&str; 5] =
    ["demo:director", "demo:dreamfactory", "demo:daggerfall", "demo:grime", "demo:nspace"];
/// A picture is drawn this often.
const DRAWN: u64 = 20;
/// A save is made each minute, and its resumed copy is held to the original for this long.
const SHADOWED: u64 = 300;

pub fn games() -> impl Iterator<Item = &'static str> {
    DEMOS
        .into_iter()
        .chain([MYLK.name])
        .chain(GAMES[..4].iter().chain([&GAMES_WITH_FLASH[0], &GAMES_IN_3D[0]]).map(|game| game.name))
}

/// About ten actions a second: mostly the keys on the engine's card, and now and then any other.
fn act(random: &mut Random, keys: &[Key]) -> Option<Action> {
    let mut within = |bound: i32| random.below(bound as u32) as i32;
    let (kind, x, y) = (within(96), within(680) - 20, within(520) - 20);
    let (usual, any) =
        (keys[within(keys.len() as i32) as usize], Key::ALL[within(Key::ALL.len() as i32) as usize]);
    Some(Action::Input(match kind {
        0..3 => Input::Move { x, y },
        3..7 => Input::Press(usual),
        7..12 => Input::Release(usual),
        12 => Input::Press(any),
        13 => Input::Release(any),
        14 => Input::Look { dx: x - 320, dy: (y - 240) / 8 },
        15 if x % 8 == 0 => Input::Stick { x: x % 127, y: (y - 240) / 3 },
        15 => Input::Stick { x: 0, y: 0 },
        _ => return None,
    }))
}

/// What can be seen and heard of a tick.
fn step(player: &mut Player, actions: &[Action], is_compared: bool) -> impl PartialEq + use<> {
    player.step(actions.iter().cloned());
    let picture = player.tick().is_multiple_of(DRAWN).then(|| player.draw(Redraw::Changed).hash());
    let output = player.take_output();
    (picture, output.sound, output.printed, is_compared.then(|| player.state()))
}

pub fn hour(name: &str) -> Result<Vec<Row>> {
    let ((game, opening), mut random) = (open(name)?, Random::new(1));
    let mut player = Player::open(&game, opening.options())?;
    let card = player.controls().iter().flat_map(|control| control.keys).copied();
    let keys =
        Vec::from_iter(card.chain([Key::Mouse, Key::Mouse, Key::Left, Key::Right, Key::Up, Key::Space]));
    let (mut memory, mut restarts, mut shadow) = (Vec::new(), 0, None);
    for tick in 0..60 * MINUTE {
        if player.ending().is_some() {
            (player, shadow, restarts) = (Player::open(&game, opening.options())?, None, restarts + 1);
        }
        match tick % MINUTE {
            0 => shadow = Some(Player::resume(&game, &player.save()?, Options::default())?),
            SHADOWED => shadow = None,
            moment if moment == MINUTE - 1 => memory.push(memory_now().0),
            _ => {}
        }
        let actions = match player.tick() < opening.last_tick() / 4 {
            true => Vec::from_iter(opening.at(player.tick() + 1)),
            false => Vec::from_iter(act(&mut random, &keys)),
        };
        let seen = step(&mut player, &actions, shadow.is_some());
        if shadow.as_mut().is_some_and(|shadow| step(shadow, &actions, true) != seen) {
            return Err(format!(
                "{name}: the save from minute {} differs {} ticks on",
                tick / MINUTE,
                tick % MINUTE
            )
            .into());
        }
    }
    eprintln!("{name}: {restarts} restarts; {}", player.report());
    let most = |minutes: &[f64]| Megabytes(minutes.iter().copied().fold(0.0, f64::max));
    let (early, late) = (most(&memory[..30]), most(&memory[30..]));
    let row = Row::new(
        format!("{name}: memory in the second half hour"),
        late,
        ("The first", early),
        Target::AtMost(1.1),
    );
    Ok(vec![row.peak(peak_memory(), None)])
}
