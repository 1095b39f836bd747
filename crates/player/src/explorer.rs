//! A stand-in for a player: seeded input that seeks out what can be clicked, and tries what it has tried least.

use std::collections::{BTreeMap, VecDeque};

use greenroom_core::{Input, Key, Random};

use crate::{Action, Player, Redraw};

/// Left to a game before it is touched, so that it can load, or refuse to.
const FIRST_TICK: u64 = 120;
/// Between the pointer's arrival, the press, the release and the next move. Slow movies poll this seldom.
const STAGE_TICKS: usize = 8;
const KEY_TICKS: usize = 24;
const USUAL_KEYS: [Key; 6] = [Key::Space, Key::Enter, Key::Up, Key::Down, Key::Left, Key::Right];
/// Spots this close are the same thing, though it has moved a little.
const NEAR: i32 = 8;

pub struct Explorer {
    random: Random,
    /// What is under way, an entry a tick.
    planned: VecDeque<Vec<Input>>,
    clicks: BTreeMap<[i32; 2], u32>,
    last_click: Option<[i32; 2]>,
}

impl Explorer {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            planned: VecDeque::new(),
            clicks: BTreeMap::new(),
            last_click: None,
        }
    }

    /// The input for the next tick.
    pub fn next(&mut self, player: &mut Player) -> Vec<Action> {
        if self.planned.is_empty() && player.tick() >= FIRST_TICK {
            self.plan(player);
        }
        self.planned.pop_front().into_iter().flatten().map(Action::Input).collect()
    }

    /// After the last click has turned out to quit the game, and has been rewound.
    pub fn regret(&mut self) {
        self.planned.clear();
        self.clicks.extend(self.last_click.map(|spot| (spot, u32::MAX)));
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.random.below(choices.len() as u32) as usize).copied()
    }

    fn plan(&mut self, player: &mut Player) {
        let attention = player.attention();
        let area = |spot: &[i32; 2]| spot.map(|along| along / NEAR);
        let count = |spot: &[i32; 2]| self.clicks.get(&area(spot)).copied().unwrap_or(0);
        let fewest = attention.spots.iter().map(count).min().filter(|&count| count < u32::MAX);
        let freshest: Vec<_> =
            attention.spots.iter().copied().filter(|spot| Some(count(spot)) == fewest).collect();
        let roll = self.random.below(4);
        if let Some(spot) = self.pick(&freshest).filter(|_| fewest == Some(0) || roll < 2) {
            *self.clicks.entry(area(&spot)).or_default() += 1;
            self.last_click = Some(area(&spot));
            self.click(spot);
        } else if !attention.is_on_the_player() && roll > 0 {
            self.then([], 3 * STAGE_TICKS);
        } else if roll.is_multiple_of(2) {
            let picture = player.draw(Redraw::Changed);
            let spot = [picture.width(), picture.height()].map(|side| self.random.below(side as u32) as i32);
            self.last_click = None;
            self.click(spot);
        } else {
            let own = player.controls().iter().flat_map(|control| control.keys).copied();
            let keys: Vec<_> = own.chain(player.sought_keys()).chain(USUAL_KEYS).collect();
            let key = self.pick(&keys).unwrap_or(Key::Space);
            self.last_click = None;
            self.then([Input::Press(key)], KEY_TICKS);
            self.then([Input::Release(key)], 1);
        }
    }

    fn click(&mut self, [x, y]: [i32; 2]) {
        self.then([Input::Move { x, y }], STAGE_TICKS);
        self.then([Input::Press(Key::Mouse)], STAGE_TICKS);
        self.then([Input::Release(Key::Mouse)], 2 * STAGE_TICKS);
    }

    fn then<const N: usize>(&mut self, input: [Input; N], ticks: usize) {
        self.planned.push_back(input.into());
        self.planned.extend(vec![Vec::new(); ticks - 1]);
    }
}
