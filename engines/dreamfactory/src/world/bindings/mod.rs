//! The commands of the language, a family to a file.

mod figures;
mod files;
mod numbers;
mod room;
mod screen;
mod sound;
mod system;
mod time;

pub use files::Files;
use greenroom_core::{Error, Problem, Result};
use greenroom_gfx::Point;

use super::Play;
use super::events::Receiver;
use crate::format::{Angle, Breed, Name, Position, Version};
use crate::script::{Value, Word};

type Command = fn(&mut Play, &Arguments) -> Result<Value>;

/// How far a command is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    Built,
    /// What it is given can be read back, and changes nothing else.
    Stored,
    /// It has nothing to do here: loading ahead, the editors and the debug menus.
    Idle,
    Missing,
}

fn find(word: Word) -> Option<Command> {
    [
        room::find,
        figures::find,
        numbers::find,
        time::find,
        screen::find,
        sound::find,
        system::find,
        files::find,
    ]
    .iter()
    .find_map(|find| find(word))
}

pub fn support(word: Word) -> Support {
    match word {
        _ if system::is_idle(word) => Support::Idle,
        _ if system::setting_keys(word).is_some() => Support::Stored,
        _ if find(word).is_some() || Receiver::of(word, &[]).is_some() => Support::Built,
        _ => Support::Missing,
    }
}

/// What a command counts against the tick's budget, so that an endless loop of slow ones is soon stopped.
fn cost(play: &Play, given: &Arguments) -> usize {
    use Word::*;
    let world = &*play.world;
    let letters = |value: &Value| if let Value::Text(text) = value { text.len() } else { 0 };
    let letters: usize = given.values.iter().map(letters).sum();
    letters / 2
        + match given.word {
            HitTest | VisualEffect | BlackToScreen => 500 + 40 * world.figures.len(),
            PointInProp | PointInActor | PointInQuad | WalkOnPath | NearExit | IndexToExit | CountExits => {
                300
            }
            OpenSetFile | OpenStageFile | OpenShopFile | OpenCastFile | OpenPuppetFile | OpenTrackFile => {
                2000
            }
            PlayMovie | SoundRate | SoundTicks | DrawString => 1000,
            SaveGame | OpenGame => 100_000 + 100 * world.globals.len() + 1000 * world.figures.len(),
            StringWidth | FindWord | PutWord | Message => 50 + 10 * letters,
            CountGlobals | IndexToGlobal => world.globals.len(),
            CountPermanents | IndexToPermanent => world.permanents.len(),
            _ => 20,
        }
}

pub(super) fn run(play: &mut Play, arguments: &Arguments) -> Result<Value> {
    play.work += cost(play, arguments);
    let name = || arguments.word.name(Version::Five);
    match find(arguments.word) {
        Some(command) => command(play, arguments).map_err(|error| error.within(name())),
        None => {
            play.output.report(Problem::unimplemented("command", name()));
            Ok(Value::Nothing)
        }
    }
}

pub(super) struct Arguments {
    pub word: Word,
    pub values: Vec<Value>,
}

impl Arguments {
    fn get(&self, index: usize) -> Option<&Value> {
        self.values.get(index)
    }

    fn value(&self, index: usize) -> Result<&Value> {
        self.get(index).ok_or_else(|| Error::invalid(format!("argument {} is missing", index + 1)))
    }

    fn number(&self, index: usize) -> Result<i32> {
        self.value(index).map(Value::number)
    }

    fn angle(&self, index: usize) -> Result<Angle> {
        self.number(index).map(Angle::new)
    }

    fn name(&self, index: usize) -> Result<Name> {
        self.value(index).map(Value::text)
    }

    fn name_or_none(&self, index: usize) -> Name {
        self.get(index).map(Value::text).unwrap_or_default()
    }

    fn point(&self, index: usize) -> Result<Point> {
        self.value(index).map(Value::point)
    }

    fn position(&self, first: usize) -> Result<Position> {
        Ok(Position([
            self.number(first)?,
            self.number(first + 1)?,
            self.get(first + 2).map_or(0, Value::number),
        ]))
    }

    /// Coordinates on the screen have 16 bits.
    fn pixel(&self, first: usize) -> Result<Point> {
        Ok(Point::new((self.number(first)? as i16).into(), (self.number(first + 1)? as i16).into()))
    }

    /// Prop and actor commands come in pairs.
    fn breed(&self) -> Breed {
        let name = self.word.identifier();
        if name.contains("Actor") || name.contains("Cast") { Breed::Actor } else { Breed::Prop }
    }

    /// A property is read, or written if its argument is given.
    fn property<T: Clone + Into<Value>>(
        &self,
        index: usize,
        field: &mut T,
        convert: impl FnOnce(&Value) -> T,
    ) -> Result<Value> {
        let Some(value) = self.get(index) else { return give(field.clone()) };
        *field = convert(value);
        give(())
    }

    /// `countthings`, or `indextothing` from 1, whose index is the last argument.
    fn list(&self, mut names: impl Iterator<Item = Name>) -> Result<Value> {
        if self.word.identifier().starts_with("Count") {
            return give(names.count());
        }
        let index = self.number(self.values.len().saturating_sub(1))?;
        give(names.nth((index as usize).wrapping_sub(1)).unwrap_or_default())
    }

    /// Axes count from 1, and the fourth is x and y as a point.
    fn axis(&self, index: usize, Position([x, y, z]): Position) -> Result<Value> {
        give(match self.number(index)? {
            1 => x,
            2 => y,
            3 => z,
            _ => Value::from(Point::new(x, y)).number(),
        })
    }

    /// Red, green and blue are written together, and read by their number.
    fn channels(&self, first: usize, levels: &mut [i32; 3], most: i32) -> Result<Value> {
        if self.values.len() < first + 3 {
            return give(levels[self.get(first).map_or(1, Value::number).clamp(1, 3) as usize - 1]);
        }
        *levels = self.position(first)?.0.map(|level| level.clamp(-most, most));
        give(())
    }
}

fn give(value: impl Into<Value>) -> Result<Value> {
    Ok(value.into())
}

fn or_none(name: Option<&Name>) -> Result<Value> {
    give(name.map_or("none", |name| name))
}
