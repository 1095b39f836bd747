//! Named things in the order in which they were made. Copies of a table share them until one is changed.

use std::marker::PhantomData;
use std::sync::Arc;

use greenroom_core::{Result, limits};
use serde::{Deserialize, Serialize};

pub trait Named: Clone {
    fn name(&self) -> &str;

    fn rename(&mut self, name: String);
}

/// It stays the same when others are deleted.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Id<T>(pub u32, #[serde(skip)] PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub const fn new(number: u32) -> Self {
        Self(number, PhantomData)
    }
}

impl<T> Copy for Id<T> {}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<T> {
    /// In the order of their ids.
    entries: Vec<(Id<T>, Arc<T>)>,
    made: u32,
}

impl<T: Named> Table<T> {
    pub(super) fn of(things: impl IntoIterator<Item = T>) -> Self {
        let entries: Vec<_> = (0..).map(Id::new).zip(things.into_iter().map(Arc::new)).collect();
        Self { made: entries.len() as u32, entries }
    }

    #[inline]
    fn place(&self, id: Id<T>) -> Option<usize> {
        match self.entries.get(id.0 as usize) {
            Some((found, _)) if *found == id => Some(id.0 as usize),
            _ => self.entries.binary_search_by_key(&id, |entry| entry.0).ok(),
        }
    }

    #[inline]
    pub fn get(&self, id: Id<T>) -> Option<&T> {
        self.shared(id).map(|thing| &**thing)
    }

    #[inline]
    pub fn shared(&self, id: Id<T>) -> Option<&Arc<T>> {
        self.place(id).map(|place| &self.entries[place].1)
    }

    pub fn get_mut(&mut self, id: Id<T>) -> Option<&mut T> {
        self.place(id).map(|place| Arc::make_mut(&mut self.entries[place].1))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<T>, &T)> {
        self.entries.iter().map(|(id, thing)| (*id, &**thing))
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// In any letter case.
    pub fn named(&self, name: &str) -> Option<Id<T>> {
        self.iter().find(|(_, thing)| thing.name().eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    pub fn add(&mut self, thing: T) -> Result<Id<T>> {
        limits::count("things of one kind in a 3D world", self.entries.len() + 1, limits::WORLD_THINGS)?;
        let id = Id::new(self.made);
        self.made = self.made.saturating_add(1);
        self.entries.push((id, thing.into()));
        Ok(id)
    }

    /// In place of any that has its name.
    pub fn put(&mut self, thing: T) -> Result<Id<T>> {
        let Some((id, place)) = self.named(thing.name()).and_then(|id| Some((id, self.place(id)?))) else {
            return self.add(thing);
        };
        self.entries[place].1 = thing.into();
        Ok(id)
    }

    /// `name`, or if that is taken, one such as `name-clone2`.
    pub fn free_name(&self, name: &str) -> String {
        if self.named(name).is_none() {
            return name.into();
        }
        let stem = format!("{name}-clone");
        let number = |(_, thing): (_, &T)| {
            let (start, rest) = thing.name().split_at_checked(stem.len())?;
            rest.parse::<u32>().ok().filter(|_| start.eq_ignore_ascii_case(&stem))
        };
        format!("{stem}{}", u64::from(self.iter().filter_map(number).max().unwrap_or(0)) + 1)
    }

    pub fn remove(&mut self, id: Id<T>) -> bool {
        self.place(id).map(|place| self.entries.remove(place)).is_some()
    }
}

macro_rules! named {
    ($($thing:ty),*) => {$(
        impl Named for $thing {
            #[inline]
            fn name(&self) -> &str {
                &self.name
            }

            fn rename(&mut self, name: String) {
                self.name = name;
            }
        }
    )*};
}

named!(super::Node, super::Resource, super::Shader, super::Texture, super::Motion);
