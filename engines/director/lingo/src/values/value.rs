use std::ops::Deref;
use std::rc::Rc;

use greenroom_core::limits;
use serde::{Deserialize, Serialize};

use super::chunks::Chunk;
use super::{Date, InstanceId, ListId};
use crate::format::lingo::Name;
use crate::format::{Colour, MemberRef};
use crate::machine::Variable;

/// A script error. It ends the handlers that are running, and the movie plays on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(pub String);

pub type Fallible<T> = Result<T, Fault>;

pub fn fault<T>(message: impl Into<String>) -> Fallible<T> {
    Err(Fault(message.into()))
}

impl From<greenroom_core::Error> for Fault {
    fn from(error: greenroom_core::Error) -> Self {
        Self(error.to_string())
    }
}

/// A Lingo string: bytes in the movie's character set.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "serde_bytes::ByteBuf", into = "serde_bytes::ByteBuf")]
pub struct Text(Rc<Vec<u8>>);

impl Text {
    /// Replaces a range. Text with one owner changes in place, so that appending stays linear.
    pub fn splice(&mut self, range: std::ops::Range<usize>, with: &[u8]) -> Fallible<()> {
        if self.len() - range.len() + with.len() > limits::SCRIPT_VALUE_LENGTH {
            return fault(format!("a string grew past {} bytes", limits::SCRIPT_VALUE_LENGTH));
        }
        let bytes = Rc::make_mut(&mut self.0);
        if range.start == bytes.len() {
            bytes.extend_from_slice(with);
        } else {
            bytes.splice(range, with.iter().copied());
        }
        Ok(())
    }

    /// How many bytes such a [`Self::splice`] would move.
    pub(super) fn moved_by(&self, range: &std::ops::Range<usize>, length: usize) -> usize {
        let copied = if Rc::strong_count(&self.0) > 1 { self.len() } else { 0 };
        copied + length + if length == range.len() { 0 } else { self.len() - range.end }
    }

    pub fn append(&mut self, parts: &[&[u8]]) -> Fallible<()> {
        if Rc::strong_count(&self.0) > 1 {
            let mut own = Vec::with_capacity(self.len() + parts.iter().map(|part| part.len()).sum::<usize>());
            own.extend_from_slice(self);
            *self = own.into();
        }
        parts.iter().try_for_each(|part| self.splice(self.len()..self.len(), part))
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// This owner's share of the bytes.
    pub(super) fn weight(&self) -> usize {
        self.len() / Rc::strong_count(&self.0)
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Rc::new(bytes))
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<serde_bytes::ByteBuf> for Text {
    fn from(bytes: serde_bytes::ByteBuf) -> Self {
        bytes.into_vec().into()
    }
}

impl From<Text> for serde_bytes::ByteBuf {
    fn from(text: Text) -> Self {
        text.to_vec().into()
    }
}

/// Something that lives in the world and not in the heap, such as an XObject or a window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ExternalId(pub u32);

/// `==` is identity, as the machine needs it; Lingo's `=` is [`super::Values::equal`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Void,
    Integer(i32),
    Float(f64),
    String(Text),
    Symbol(Name),
    /// Also a property list, a point, a rect, a vector or a transform.
    List(ListId),
    /// A script, its offspring, a factory or a factory's object.
    Instance(InstanceId),
    External(ExternalId),
    Member(MemberRef),
    /// `the picture of cast`: the image of a member of the current movie.
    Picture(MemberRef),
    /// `the image of member`, which draws on the member itself.
    Image(MemberRef),
    Sprite(i32),
    SoundChannel(i32),
    /// `channel(n)`
    SpriteChannel(i32),
    CastLib(u16),
    Core(CoreObject),
    /// A numbered part of an external object, such as a node of an XML document.
    Node(ExternalId, u32),
    /// A model, a shader, a rigid body or the like.
    Element(Rc<super::Element>),
    Colour(Colour),
    Date(Date),
    Part(Rc<Part>),
    /// A bare word as a first argument, which is a method's name or a variable according to the callee.
    Word(Name),
}

/// The objects that came with version 10. Most of what they have are older terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CoreObject {
    /// By the window that it plays in.
    Movie(ExternalId),
    Player,
    System,
    Mouse,
    Key,
    Sound,
    Global,
}

impl CoreObject {
    pub const NAMES: [&str; 7] = ["_movie", "_player", "_system", "_mouse", "_key", "_sound", "_global"];

    pub fn name(self) -> &'static str {
        Self::NAMES[match self {
            Self::Movie(_) => 0,
            Self::Player => 1,
            Self::System => 2,
            Self::Mouse => 3,
            Self::Key => 4,
            Self::Sound => 5,
            Self::Global => 6,
        }]
    }
}

/// A chunk of a variable or a member, as a place that can be changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub whole: Variable,
    pub chunk: Chunk,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i32),
    Float(f64),
}

impl Number {
    /// The whole of `text` as a number, if it is one.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8((text.len() <= limits::NUMBER_BYTES).then(|| text.trim_ascii())?).ok()?;
        if !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
            return None;
        }
        text.parse().map(Self::Integer).ok().or_else(|| text.parse().map(Self::Float).ok())
    }

    pub fn float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer.into(),
            Self::Float(float) => float,
        }
    }

    /// Halves go away from zero.
    pub fn rounded(self) -> i32 {
        match self {
            Self::Integer(integer) => integer,
            Self::Float(float) => float.round() as i32,
        }
    }
}

impl Value {
    pub fn symbol(name: &str) -> Self {
        Self::Symbol(Name::new(name))
    }

    /// For ASCII, which is the same in every character set.
    pub fn ascii(text: &str) -> Self {
        text.as_bytes().into()
    }

    pub fn count(count: usize) -> Self {
        Self::Integer(count.try_into().unwrap_or(i32::MAX))
    }

    /// Whether it is the symbol or the string of this name, in any case.
    pub fn is_word(&self, word: &str) -> bool {
        match self {
            Self::Symbol(name) => name.folded().eq_ignore_ascii_case(word),
            Self::String(text) => text.eq_ignore_ascii_case(word.as_bytes()),
            _ => false,
        }
    }

    /// Whether only the host knows what it stands for.
    pub fn is_of_world(&self) -> bool {
        use Value::*;
        matches!(
            self,
            External(_)
                | Member(_)
                | Image(_)
                | Sprite(_)
                | SoundChannel(_)
                | SpriteChannel(_)
                | CastLib(_)
                | Core(_)
                | Node(..)
                | Element(_)
        )
    }

    #[inline]
    pub fn is_void(&self) -> bool {
        matches!(self, Self::Void)
    }

    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Void => Some(Number::Integer(0)),
            Self::Integer(integer) => Some(Number::Integer(*integer)),
            Self::Float(float) => Some(Number::Float(*float)),
            Self::String(text) => Number::parse(text),
            Self::Member(member) => Some(Number::Integer(member.lingo_number())),
            Self::Sprite(number) | Self::SoundChannel(number) | Self::SpriteChannel(number) => {
                Some(Number::Integer(*number))
            }
            Self::CastLib(number) => Some(Number::Integer((*number).into())),
            Self::Colour(Colour::Index(index)) => Some(Number::Integer((*index).into())),
            _ => None,
        }
    }

    #[inline]
    pub fn integer(&self) -> Fallible<i32> {
        if let Self::Integer(integer) = self { Ok(*integer) } else { self.converted_to_integer() }
    }

    fn converted_to_integer(&self) -> Fallible<i32> {
        match (self.number(), self) {
            (Some(number), _) => Ok(number.rounded()),
            (None, Self::String(_)) => Ok(0),
            (None, other) => fault(format!("expected an integer, got {}", other.kind())),
        }
    }

    pub fn float(&self) -> Fallible<f64> {
        self.number().map_or_else(|| self.integer().map(f64::from), |number| Ok(number.float()))
    }

    pub fn is_true(&self) -> bool {
        match (self.number(), self) {
            (Some(number), _) => number.float() != 0.0,
            (None, Self::String(text)) => !text.is_empty(),
            (None, _) => true,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Integer(_) => "an integer",
            Self::Float(_) => "a float",
            Self::String(_) => "a string",
            Self::Symbol(_) | Self::Word(_) => "a symbol",
            Self::List(_) => "a list",
            Self::Instance(_) | Self::External(_) | Self::Core(_) | Self::Node(..) => "an object",
            Self::SpriteChannel(_) => "a sprite channel",
            Self::Element(_) => "a 3D object",
            Self::Member(_) => "a cast member",
            Self::Picture(_) => "a picture",
            Self::Image(_) => "an image",
            Self::Sprite(_) => "a sprite",
            Self::SoundChannel(_) => "a sound channel",
            Self::CastLib(_) => "a cast library",
            Self::Colour(_) => "a colour",
            Self::Date(_) => "a date",
            Self::Part(_) => "a chunk",
        }
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(integer) => Self::Integer(integer),
            Number::Float(float) => Self::Float(float),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from!(bool => Integer, u8 => Integer, u16 => Integer, i16 => Integer, i32 => Integer, f64 => Float);
value_from!(Text => String, Vec<u8> => String, &[u8] => String);
