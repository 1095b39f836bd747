//! Memory tidies and measures the Mac's heap.

use serde::{Deserialize, Serialize};

use super::rows::{idle, plain};
use super::{Xtra, XtraTerms};
use crate::world::computer::FREE_MEMORY;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memory;

impl Xtra for Memory {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mAvailBytes|mAvailBlock|mStackSpace|mGetPhysicalRAM|mGetLogicalRAM", |_, _| {
            FREE_MEMORY
        });
        plain(table, "mGetVM|mGetMMU|mGetLowMemory", |_, _| 0);
        plain(table, "mGetAddressing|mGetCache", |_, _| 1);
        plain(table, "mGetLogicalPage", |_, _| 4096);
        idle(table, "mClear mCompact mPurge mSetCache", 0, crate::terms::ON_DEMAND);
    }
}
