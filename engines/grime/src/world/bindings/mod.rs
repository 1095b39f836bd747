//! The engine's Lua functions. As in the original, one that is given the wrong arguments does nothing.

mod actors;
mod chores;
mod names;
mod saves;
mod screen;
mod sets;
mod sound;
mod system;
mod text;
mod walking;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use greenroom_core::{Error, Output, Picture, Problem, Result, SaveFolder, TICKS_PER_SECOND, limits};
use greenroom_gfx::Vec3;
pub use names::{table, unbuilt};

use crate::assets::Assets;
use crate::format::encode_text;
use crate::format::set::SectorType;
use crate::script::{Call, Host, Machine, Outcome, Reply, Results, Value};
use crate::world::actor::Actor;
use crate::world::input::ControlCode;
use crate::world::{ActorId, Id, World};

/// What a call, and opening a file, count against the tick's budget.
const CALL_COST: usize = 15;
const FILE_COST: usize = 500;
const CONCAT_FALLBACK: &str = "  concatfallback";

/// What scripts act on.
pub struct Stage<'a> {
    pub world: &'a mut World,
    pub assets: &'a Assets,
    pub output: &'a mut Output,
    /// Draws the screen, for the scripts to keep.
    pub photograph: fn(&World, &Assets) -> Picture,
}

type Request<'a, 'b> = Call<'a, Stage<'b>>;
/// `None` is no results.
type Answer = Option<Reply>;
type Function = (&'static str, fn(&mut Request<'_, '_>) -> Answer);

const LONGEST_NAME: usize = 256;

/// Each with the longest string that it takes, since the world keeps what it is given.
const GROUPS: [(&[Function], usize); 9] = [
    (actors::FUNCTIONS, LONGEST_NAME),
    (chores::FUNCTIONS, LONGEST_NAME),
    (saves::FUNCTIONS, LONGEST_NAME),
    (screen::FUNCTIONS, LONGEST_NAME),
    (sets::FUNCTIONS, LONGEST_NAME),
    (sound::FUNCTIONS, LONGEST_NAME),
    (system::FUNCTIONS, limits::SCRIPT_VALUE_LENGTH),
    (text::FUNCTIONS, limits::SCREEN_TEXT_BYTES),
    (walking::FUNCTIONS, LONGEST_NAME),
];

static BY_NAME: LazyLock<HashMap<&[u8], (Function, usize)>> = LazyLock::new(|| {
    let rows = |(group, longest): (&'static [Function], usize)| {
        group.iter().map(move |function| (function.0.as_bytes(), (*function, longest)))
    };
    GROUPS.into_iter().flat_map(rows).collect()
});

fn give(results: impl Results) -> Answer {
    Some(Reply::Values(results.values()))
}

/// Stores a value, with no results.
fn set<T>(value: T, place: &mut T) -> Answer {
    *place = value;
    None
}

fn handle<I: Id>(id: I) -> Value {
    Value::User(I::TAG, id.number())
}

fn id_of<I: Id>(value: Value) -> Option<I> {
    match value {
        Value::User(tag, number) if tag == I::TAG => Some(I::new(number)),
        _ => None,
    }
}

/// Adds the engine's functions and constants, and the table `system`.
pub fn install(lua: &mut Machine) {
    names::all().filter(|name| !crate::script::is_standard(name)).for_each(|name| lua.register(name));
    let kinds = [
        ("NONE", SectorType(0)),
        ("WALK", SectorType::WALK),
        ("CAMERA", SectorType::CAMERA),
        ("SPECIAL", SectorType::SPECIAL),
        ("HOT", SectorType::HOT),
    ];
    kinds.into_iter().for_each(|(name, kind)| lua.set_global(name, kind.0 as f32));
    let [system, controls] = [(); 2].map(|()| lua.heap.new_table([]));
    ControlCode::names().into_iter().for_each(|(name, code)| lua.heap.set_field(controls, &name, code.0));
    lua.heap.set_field(system, "controls", controls);
    ["frameTime", "movieTime"].into_iter().for_each(|name| lua.heap.set_field(system, name, 0));
    let nothing = lua.native("  nothing");
    ["camChangeHandler", "axisHandler", "buttonHandler"]
        .into_iter()
        .for_each(|name| lua.heap.set_field(system, name, nothing));
    lua.set_global("system", system);
}

/// In a game, nil and actors can be joined to strings.
pub fn install_concat_fallback(lua: &mut Machine) {
    let fallback = lua.native(CONCAT_FALLBACK);
    lua.set_concat_fallback(fallback);
}

/// The call of a handler in `system`: a function, or a table with a method of the same name.
pub fn handler(lua: &Machine, name: &str, arguments: &[Value]) -> Option<Vec<Value>> {
    let found = lua.heap.field(lua.global("system"), name);
    let call = if found.is_function() { vec![found] } else { vec![lua.heap.field(found, name), found] };
    call[0].is_function().then(|| [&call, arguments].concat())
}

impl Stage<'_> {
    fn concatenate(&self, lua: &mut Machine, operands: &[Value]) -> Outcome {
        let piece = |&value: &Value| match (value, id_of(value).and_then(|id| self.world.actors.get(id))) {
            (Value::Nil, _) => Some(b"(nil)".to_vec()),
            (_, Some(actor)) => Some(format!("(actor:{})", actor.name).into()),
            _ => lua.heap.to_bytes(value).map(|bytes| bytes.to_vec()),
        };
        let pieces: Option<Vec<_>> = operands.iter().take(2).map(piece).collect();
        let joined = pieces.ok_or("unexpected type for concatenation")?.concat();
        if joined.len() > limits::SCRIPT_VALUE_LENGTH {
            return Err("string too long".into());
        }
        Ok(Reply::Values(vec![lua.heap.text(joined)]))
    }
}

/// A path in the save folder, which scripts know both as `Saves` and as the current folder.
pub(crate) fn own_path(path: &str) -> &str {
    path.split_once(['/', '\\'])
        .filter(|(folder, _)| folder.eq_ignore_ascii_case("saves"))
        .map_or(path, |it| it.1)
}

impl Host for Stage<'_> {
    fn output(&mut self) -> &mut Output {
        self.output
    }

    fn read(&mut self, name: &str) -> Result<Vec<u8>> {
        let own = self.world.files.read(own_path(name));
        let bytes = own.map_or_else(|| self.assets.read(name), |own| Ok(own.to_vec()));
        self.assets.charge(FILE_COST + bytes.as_ref().map_or(0, |bytes| bytes.len() / 4));
        bytes
    }

    fn peek(&self, name: &str) -> Option<Vec<u8>> {
        self.assets.install.load(name).ok().map(|loaded| loaded.bytes)
    }

    fn write(&mut self, name: &str, contents: Option<Vec<u8>>) -> Result<()> {
        let (length, files) = (contents.as_ref().map_or(0, Vec::len), self.world.files.names().count());
        self.assets.charge(FILE_COST + length / 16 + files + self.output.file_changes.len());
        match contents {
            Some(contents) => self.world.files.write(own_path(name), contents, self.output),
            None if self.world.files.delete(own_path(name), self.output) => Ok(()),
            None => Err(Error::missing("there is no such file").in_file(SaveFolder::file_name(name))),
        }
    }

    fn work(&self) -> usize {
        self.assets.work()
    }

    fn seconds(&self) -> f32 {
        self.world.ticks as f32 / TICKS_PER_SECOND as f32
    }

    fn call(&mut self, lua: &mut Machine, name: &[u8], arguments: &[Value]) -> Outcome {
        // Many functions look through all the actors or texts.
        lua.charge(CALL_COST + (self.world.actors.items.len() + self.world.writing.texts.items.len()) / 4);
        if let Some(&((name, function), longest)) = BY_NAME.get(name) {
            let mut arguments = Cow::from(arguments);
            for index in 0..arguments.len() {
                if let Value::Text(slot) = arguments[index]
                    && let Some(kept) = lua.heap.bytes(slot).get(..=longest)
                {
                    self.output.report(Problem::script(name, format!("a string is cut at {longest} bytes")));
                    arguments.to_mut()[index] = lua.heap.text(&kept[..longest]);
                }
            }
            let arguments = &*arguments;
            return Ok(
                function(&mut Call { lua, host: self, name, arguments }).unwrap_or(Reply::Values(Vec::new()))
            );
        }
        let name = String::from_utf8_lossy(name);
        if name == CONCAT_FALLBACK {
            return self.concatenate(lua, arguments);
        }
        lua.charge(100);
        if !names::has_nothing_to_do(&name) {
            self.output.report(Problem::unimplemented("function", name));
        }
        Ok(Reply::Values(Vec::new()))
    }
}

impl Request<'_, '_> {
    fn id<I: Id>(&self, index: usize) -> Option<I> {
        id_of(self.value(index))
    }

    /// The first argument.
    fn actor(&mut self) -> Option<&mut Actor> {
        let id = self.id(0)?;
        self.host.world.actors.get_mut(id)
    }

    fn finite(&self, index: usize) -> Option<f32> {
        self.number(index).filter(|number| number.is_finite())
    }

    /// Three numbers, or a table with `x`, `y` and `z`.
    fn point(&self, index: usize) -> Option<Vec3> {
        let part = |offset: usize| {
            self.field_number(self.value(index), ["x", "y", "z"][offset]).or(self.number(index + offset))
        };
        Some(Vec3::new(part(0)?, part(1)?, part(2)?)).filter(|point| point.is_finite())
    }

    /// A point, or where an actor is.
    fn target(&self, index: usize) -> Option<Vec3> {
        let of_actor = |id: ActorId| self.host.world.placement(id, self.host.assets).position;
        self.id(index).map(of_actor).or_else(|| self.point(index))
    }

    fn field_number(&self, table: Value, name: &str) -> Option<f32> {
        self.lua.heap.to_number(self.lua.heap.field(table, name))
    }

    fn words(&mut self, text: &str) -> Value {
        self.text(encode_text(text))
    }

    fn warn(&mut self, message: String) {
        self.host.output.report(Problem::script(self.name, message));
    }
}
