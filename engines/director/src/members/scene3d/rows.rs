//! What the tables of 3D terms are made of.

use greenroom_w3d::World;
use greenroom_w3d::world::{Id, NodeId};

use super::state::{Open, open, value_of};
use crate::lingo::terms::{Arguments, FromValue, IntoValue, Row, Table};
use crate::lingo::values::{ElementClass, Fallible, Handle, Value, Values, fault};
use crate::terms::Choices;
use crate::world::Playback;

pub type Terms = Table<Playback, Handle>;
pub type Term = Row<Playback, Handle>;

/// A piece of a world that a handle leads to. What has been deleted reads as void, and ignores what is set.
pub trait Part: 'static {
    fn of(world: &World, handle: Handle) -> Option<&Self>;

    fn of_mut(world: &mut World, handle: Handle) -> Option<&mut Self>;
}

macro_rules! parts {
    ($($part:ty => |$world:ident, $handle:ident| $of:expr, $of_mut:expr;)*) => {$(
        impl super::rows::Part for $part {
            fn of($world: &greenroom_w3d::World, $handle: Handle) -> Option<&Self> {
                $of
            }

            fn of_mut($world: &mut greenroom_w3d::World, $handle: Handle) -> Option<&mut Self> {
                $of_mut
            }
        }
    )*};
}

/// Rows for properties that are simply fields of a part. Those with `in` are symbols.
macro_rules! fields {
    ($table:expr, |$it:ident: $part:ty| { $($name:literal $(in $choices:ident)? = $field:expr),* $(,)? }) => {$(
        super::rows::fields!(@row $table, $name, |$it: &$part| $field, |$it: &mut $part, new| $field = new $(, $choices)?);
    )*};
    (@row $table:expr, $name:literal, $get:expr, $set:expr) => {
        super::rows::field($table, $name, $get, $set)
    };
    (@row $table:expr, $name:literal, $get:expr, $set:expr, $choices:ident) => {
        super::rows::choice($table, $name, &$choices, $get, $set)
    };
}

pub(super) use {fields, parts};

pub fn id<T>(handle: Handle) -> Id<T> {
    Id::new(handle.id)
}

pub fn read<P: Part, T>(
    playback: &mut Playback,
    handle: Handle,
    read: impl FnOnce(&P) -> T,
) -> Fallible<Option<T>> {
    Ok(P::of(open(playback, handle.member)?.world(), handle).map(read))
}

pub fn change<P: Part, T>(
    playback: &mut Playback,
    handle: Handle,
    change: impl FnOnce(&mut P) -> T,
) -> Fallible<Option<T>> {
    Ok(P::of_mut(open(playback, handle.member)?.edit(), handle).map(change))
}

pub fn field<'t, P: Part, T: IntoValue + FromValue + 'static>(
    table: &'t mut Terms,
    name: &str,
    get: fn(&P) -> T,
    set: fn(&mut P, T),
) -> &'t mut Term {
    table
        .row(name)
        .get(move |playback, handle| read(playback, handle, get))
        .set(move |playback, handle, new: T| change(playback, handle, |part| set(part, new)))
}

pub fn choice<'t, P: Part, T: Copy + PartialEq + Sync>(
    table: &'t mut Terms,
    name: &str,
    choices: &'static Choices<T>,
    get: fn(&P) -> T,
    set: fn(&mut P, T),
) -> &'t mut Term {
    table.row(name).get(move |playback, handle| read(playback, handle, |part| choices.symbol(get(part)))).set(
        move |playback, handle, new: Value| {
            choices.named(&new).map_or(Ok(None), |new| change(playback, handle, |part| set(part, new)))
        },
    )
}

/// Rows whose functions are given the member's world.
pub trait OfWorld {
    fn reads(
        &mut self,
        get: impl Fn(&mut Open, Handle) -> Fallible<Value> + Send + Sync + 'static,
    ) -> &mut Self;

    fn sets(
        &mut self,
        set: impl Fn(&mut Open, Handle, &Value) -> Fallible<()> + Send + Sync + 'static,
    ) -> &mut Self;

    fn does(
        &mut self,
        call: impl Fn(&mut Open, Handle, Arguments) -> Fallible<Value> + Send + Sync + 'static,
    ) -> &mut Self;

    /// `item` is given a place from 0 that is less than the count.
    fn lists(
        &mut self,
        count: fn(&mut Open, Handle) -> Option<usize>,
        item: fn(&mut Open, Handle, usize) -> Fallible<Value>,
    ) -> &mut Self;
}

type Reader = Box<dyn Fn(&mut Open, Handle) -> Fallible<Value> + Send + Sync>;
type Caller = Box<dyn Fn(&mut Open, Handle, Arguments) -> Fallible<Value> + Send + Sync>;

// Boxed, so that the table's own generic code is compiled once.
fn reads(row: &mut Term, get: Reader) -> &mut Term {
    row.get(move |playback, handle| get(&mut open(playback, handle.member)?, handle))
}

fn sets(row: &mut Term, set: Caller) -> &mut Term {
    row.set(move |playback, handle, new: Value| {
        set(&mut open(playback, handle.member)?, handle, Arguments(&[new]))
    })
}

fn does(row: &mut Term, call: Caller) -> &mut Term {
    row.call(move |playback, handle, arguments| call(&mut open(playback, handle.member)?, handle, arguments))
}

impl OfWorld for Term {
    fn reads(
        &mut self,
        get: impl Fn(&mut Open, Handle) -> Fallible<Value> + Send + Sync + 'static,
    ) -> &mut Self {
        reads(self, Box::new(get))
    }

    fn sets(
        &mut self,
        set: impl Fn(&mut Open, Handle, &Value) -> Fallible<()> + Send + Sync + 'static,
    ) -> &mut Self {
        sets(self, Box::new(move |open, handle, new| set(open, handle, &new[0]).map(|()| Value::Void)))
    }

    fn does(
        &mut self,
        call: impl Fn(&mut Open, Handle, Arguments) -> Fallible<Value> + Send + Sync + 'static,
    ) -> &mut Self {
        does(self, Box::new(call))
    }

    fn lists(
        &mut self,
        count: fn(&mut Open, Handle) -> Option<usize>,
        item: fn(&mut Open, Handle, usize) -> Fallible<Value>,
    ) -> &mut Self {
        let all = move |open: &mut Open, handle| {
            let items = (0..count(open, handle).unwrap_or(0))
                .map(|place| item(open, handle, place))
                .collect::<Fallible<_>>()?;
            open.values.heap.new_list(crate::lingo::values::ListKind::Linear, items)
        };
        self.reads(all).collection(
            move |playback, handle| {
                open(playback, handle.member).ok().and_then(|mut it| count(&mut it, handle)).unwrap_or(0)
            },
            move |playback, handle, key| {
                let mut open = open(playback, handle.member)?;
                match place(key)?.filter(|&place| count(&mut open, handle).is_some_and(|count| place < count))
                {
                    Some(place) => item(&mut open, handle, place),
                    None => Ok(Value::Void),
                }
            },
        )
    }
}

impl Open<'_> {
    pub fn give(&mut self, answer: impl IntoValue) -> Fallible<Value> {
        answer.into_value(self.values)
    }

    pub fn take<T: FromValue>(&self, value: &Value) -> Fallible<T> {
        T::from_value(self.values, value)
    }

    /// `plain` if it is void.
    pub fn take_or<T: FromValue>(&self, value: &Value, plain: T) -> Fallible<T> {
        if value.is_void() { Ok(plain) } else { self.take(value) }
    }

    pub fn part<P: Part>(&self, handle: Handle) -> Option<&P> {
        P::of(self.world(), handle)
    }

    pub fn change<P: Part>(&mut self, handle: Handle, change: impl FnOnce(&mut P)) {
        P::of_mut(self.edit(), handle).map(change);
    }

    /// `None` for void or 0, which stand for no such thing.
    pub fn id_of<T>(&self, value: &Value, classes: &[ElementClass]) -> Fallible<Option<Id<T>>> {
        match value {
            Value::Void | Value::Integer(0) => Ok(None),
            Value::Element(it) if classes.contains(&it.handle.class) && it.handle.member == self.slot => {
                Ok(Some(id(it.handle)))
            }
            other => fault(format!(
                "expected a {} of {}, got {}",
                classes[0].ilks()[0],
                self.slot,
                self.values.shown(other)
            )),
        }
    }

    pub fn node_of(&self, value: &Value) -> Fallible<Option<NodeId>> {
        use ElementClass::*;
        self.id_of(value, &[Model, Group, Light, Camera])
    }

    pub fn maybe<T>(&self, class: ElementClass, id: Option<Id<T>>) -> Value {
        id.map_or(Value::Void, |id| self.element(class, id.0))
    }
}

/// From 0, for an index from 1.
pub fn place(index: &Value) -> Fallible<Option<usize>> {
    Ok(usize::try_from(index.integer()?).ok().and_then(|index| index.checked_sub(1)))
}

/// A part of the same node or resource.
pub fn aspect(handle: Handle, class: ElementClass, places: [usize; 2]) -> Value {
    value_of(Handle { class, places: places.map(|place| place as u32), ..handle }, "")
}

/// Two numbers: a place on a texture as a list, or if `IS_POINT` one in a sprite.
#[derive(Clone, Copy)]
pub struct Pair<const IS_POINT: bool>(pub [f32; 2]);

impl<const IS_POINT: bool> FromValue for Pair<IS_POINT> {
    fn from_value(values: &Values, value: &Value) -> Fallible<Self> {
        let numbers = Arguments(&values.heap.list_of(value)?.items);
        Ok(Self([numbers[0].float()? as f32, numbers[1].float()? as f32]))
    }
}

impl<const IS_POINT: bool> IntoValue for Pair<IS_POINT> {
    fn into_value(self, values: &mut Values) -> Fallible<Value> {
        use crate::lingo::values::ListKind::{Linear, Point};
        let number =
            |it: f32| if IS_POINT && it.fract() == 0.0 { (it as i32).into() } else { f64::from(it).into() };
        values.heap.new_list(if IS_POINT { Point } else { Linear }, self.0.map(number).into())
    }
}
