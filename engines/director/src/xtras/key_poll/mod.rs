//! KeyPoll tells which keys are down.

use serde::{Deserialize, Serialize};

use super::rows::plain;
use super::{Xtra, XtraTerms};
use crate::lingo::terms::Items;
use crate::terms::Commands;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct KeyPoll;

impl Xtra for KeyPoll {
    fn terms(_: &mut XtraTerms) {}

    fn commands(table: &mut Commands) {
        plain(table, "bgOneKey", |playback, it| playback.world.devices.is_code_held(it.number[0])).polls();
        plain(table, "bgAllKeys", |playback, _| {
            (0..128).filter(|&code| playback.world.devices.is_code_held(code)).collect::<Items<_>>()
        })
        .polls();
    }
}
