use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use greenroom_core::Result;

use super::{Change, Place, Shelf, Storage};

/// A copy in memory of a storage that cannot be waited for, such as a browser's. Clones share it.
#[derive(Clone, Default)]
pub struct Memory(Rc<RefCell<Contents>>);

#[derive(Default)]
struct Contents {
    now: u64,
    player_number: u32,
    records: BTreeMap<Place, (Vec<u8>, u64)>,
    journal: Vec<Change>,
}

impl Memory {
    pub fn new(player_number: u32) -> Self {
        Self(Rc::new(RefCell::new(Contents { player_number, ..Contents::default() })))
    }

    pub fn set_time(&self, now: u64) {
        self.0.borrow_mut().now = now;
    }

    /// Forgets a shelf, which [`Self::insert`] then fills from the real storage.
    pub fn clear(&self, shelf: Shelf) {
        self.0.borrow_mut().records.retain(|place, _| place.shelf != shelf);
    }

    pub fn insert(&self, place: Place, bytes: Vec<u8>, time: u64) {
        self.0.borrow_mut().records.insert(place, (bytes, time));
    }

    /// The changes that the real storage has yet to make.
    pub fn take_journal(&self) -> Vec<Change> {
        std::mem::take(&mut self.0.borrow_mut().journal)
    }
}

impl Storage for Memory {
    fn now(&self) -> u64 {
        self.0.borrow().now
    }

    fn player_number(&self) -> u32 {
        self.0.borrow().player_number
    }

    fn list(&mut self, shelf: Shelf, game: &str) -> Result<Vec<(String, u64)>> {
        let records = &self.0.borrow().records;
        let own = records.iter().filter(|(place, _)| place.shelf == shelf && place.game == game);
        Ok(own.map(|(place, (_, time))| (place.name.clone(), *time)).collect())
    }

    fn read(&mut self, place: &Place) -> Result<Option<Vec<u8>>> {
        Ok(self.0.borrow().records.get(place).map(|(bytes, _)| bytes.clone()))
    }

    fn commit(&mut self, changes: Vec<Change>) {
        let Contents { records, journal, .. } = &mut *self.0.borrow_mut();
        for change in &changes {
            match change {
                Change::Put { place, bytes, time, .. } => {
                    _ = records.insert(place.clone(), (bytes.clone(), *time))
                }
                Change::Copy { from, to, unless } => {
                    let record = records.get(from).filter(|(bytes, _)| !unless.contains(bytes)).cloned();
                    records.extend(record.map(|record| (to.clone(), record)));
                }
                Change::Remove { place, only } => {
                    if only.is_none() || only.as_ref() == records.get(place).map(|(bytes, _)| bytes) {
                        records.remove(place);
                    }
                }
            }
        }
        journal.extend(changes);
    }

    fn outcome(&mut self, _: bool) -> Result<()> {
        Ok(())
    }
}
