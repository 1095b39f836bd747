use std::sync::Arc;

use crate::format::lingo::{ChunkKind, Name, Op, Placement};

/// The text of one cast member: its own script, then its factories.
pub type Text = Vec<Unit>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    pub factory: Option<Name>,
    pub properties: Vec<Name>,
    pub globals: Vec<Name>,
    pub handlers: Vec<Definition>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definition {
    /// `None` for lines outside any handler.
    pub name: Option<Name>,
    /// Without a method's `me`.
    pub parameters: Vec<Name>,
    pub body: Block,
}

pub type Block = Vec<Line>;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// From 1; 0 in decompiled code.
    pub number: u32,
    pub statement: Statement,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Global(Vec<Name>),
    Set {
        target: Expression,
        value: Expression,
    },
    Put {
        value: Expression,
        placement: Placement,
        target: Expression,
    },
    Delete(Expression),
    Hilite(Expression),
    /// A call whose result is not wanted. `go`, `play` and the like are calls too.
    Command(Expression),
    If {
        arms: Vec<(Expression, Block)>,
        /// The line of each arm's condition. Empty in decompiled code.
        arm_lines: Vec<u32>,
        otherwise: Option<Block>,
    },
    Case {
        value: Expression,
        arms: Vec<(Vec<Expression>, Block)>,
        otherwise: Option<Block>,
    },
    RepeatWhile {
        condition: Expression,
        body: Block,
    },
    RepeatWith {
        variable: Name,
        from: Expression,
        to: Expression,
        down: bool,
        body: Block,
    },
    RepeatIn {
        variable: Name,
        list: Expression,
        body: Block,
    },
    Tell {
        window: Expression,
        body: Block,
    },
    Exit,
    ExitRepeat,
    NextRepeat,
    Comment(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Integer(i32),
    Float(f64),
    String(Arc<[u8]>),
    Symbol(Name),
    Variable(Name),
    List(Vec<Self>),
    /// Each property, then its value.
    PropertyList(Vec<Self>),
    Negate(Box<Self>),
    Not(Box<Self>),
    /// Operators of one precedence, applied from the left. Flat, so that a long one is not deep.
    Chain {
        first: Box<Self>,
        rest: Vec<(&'static Operator, Self)>,
    },
    Chunk {
        kind: ChunkKind,
        first: Box<Self>,
        last: Option<Box<Self>>,
        of: Box<Self>,
    },
    LastChunk(ChunkKind, Box<Self>),
    ChunkCount(ChunkKind, Box<Self>),
    /// `sprite 1`, `field "a" of castLib 2`, `menuItem 1 of menu 2`.
    Reference {
        noun: Noun,
        id: Box<Self>,
        within: Option<Box<Self>>,
    },
    SpriteTest {
        sprite: Box<Self>,
        within: bool,
        other: Box<Self>,
    },
    /// The name may be several words: `long date`.
    The(Name),
    PropertyOf(Name, Box<Self>),
    Call(Name, Vec<Self>),
    /// `object.name`
    Dot(Box<Self>, Name),
    /// `object.name(...)`, with the object as the first argument. `list[1]` is a call of `getAt`.
    Method(Name, Vec<Self>),
    /// `object.name[index]`, or with two indices `object.name[first..last]`.
    Indexed(Box<Self>, Name, Vec<Self>),
    /// `new script("a", ...)`
    New(Name, Vec<Self>),
}

/// A word that takes the next value as the name or number of a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noun {
    Cast,
    CastLib,
    Field,
    Member,
    Menu,
    MenuItem,
    Script,
    Sound,
    Sprite,
    Window,
    Xtra,
}

impl Noun {
    pub const ALL: [Self; 11] = {
        use Noun::*;
        [Cast, CastLib, Field, Member, Menu, MenuItem, Script, Sound, Sprite, Window, Xtra]
    };

    pub fn word(self) -> &'static str {
        match self {
            Self::Cast => "cast",
            Self::CastLib => "castLib",
            Self::Field => "field",
            Self::Member => "member",
            Self::Menu => "menu",
            Self::MenuItem => "menuItem",
            Self::Script => "script",
            Self::Sound => "sound",
            Self::Sprite => "sprite",
            Self::Window => "window",
            Self::Xtra => "xtra",
        }
    }

    /// What may follow `of`.
    pub fn container(self) -> Option<Self> {
        match self {
            Self::Cast | Self::Field | Self::Member | Self::Script => Some(Self::CastLib),
            Self::MenuItem => Some(Self::Menu),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Operator {
    pub text: &'static str,
    /// Higher binds tighter.
    pub precedence: u8,
    pub op: Op,
}

pub const LOGIC: u8 = 1;
pub const COMPARISON: u8 = 2;

const fn operator(text: &'static str, precedence: u8, op: Op) -> Operator {
    Operator { text, precedence, op }
}

pub static OPERATORS: [Operator; 17] = [
    operator("and", LOGIC, Op::And),
    operator("or", LOGIC, Op::Or),
    operator("<", COMPARISON, Op::Less),
    operator("<=", COMPARISON, Op::LessOrEqual),
    operator("<>", COMPARISON, Op::NotEqual),
    operator("=", COMPARISON, Op::Equal),
    operator(">", COMPARISON, Op::Greater),
    operator(">=", COMPARISON, Op::GreaterOrEqual),
    operator("contains", COMPARISON, Op::Contains),
    operator("starts", COMPARISON, Op::Starts),
    operator("&", 3, Op::Join),
    operator("&&", 3, Op::JoinWithSpace),
    operator("+", 4, Op::Add),
    operator("-", 4, Op::Subtract),
    operator("*", 5, Op::Multiply),
    operator("/", 5, Op::Divide),
    operator("mod", 5, Op::Modulo),
];

impl Expression {
    pub fn joined(self, operator: &'static Operator, right: Self) -> Self {
        match self {
            Self::Chain { first, mut rest } if rest[0].0.precedence == operator.precedence => {
                rest.push((operator, right));
                Self::Chain { first, rest }
            }
            left => Self::Chain { first: left.into(), rest: vec![(operator, right)] },
        }
    }
}
