//! What is traced, in metres. x and y are the ground and z is up, as in a room.

pub mod cabin;
pub mod harbour;
pub mod people;
mod ship;
pub mod things;
mod town;

use crate::finish::Finish::{self, *};

const TIMBER: Finish = Wood(0x5c4028);
const OAK: Finish = Wood(0x96683c);
const IRON: Finish = Shiny(0x3c3c44);
const BRASS: Finish = Shiny(0xe0a838);
const ROPE: Finish = Plain(0x8c7450);
const TAR: Finish = Plain(0x34281e);
const STONE: Finish = Masonry(0xa89c88);
