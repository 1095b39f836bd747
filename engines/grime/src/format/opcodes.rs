//! Lua 3.1-alpha's 129 opcodes, as families of instructions.

use greenroom_core::{Error, Reader, Result};

/// How a family's operand is written.
#[derive(Clone, Copy)]
struct Shape {
    /// It has an opcode that is followed by a byte.
    byte: bool,
    /// This many opcodes follow with the operands 0, 1... built in.
    built_in: u8,
    /// Then one that is followed by two bytes.
    word: bool,
}

const BARE: Shape = Shape { byte: false, built_in: 1, word: false };

const fn byte(built_in: u8) -> Shape {
    Shape { byte: true, built_in, word: false }
}

const fn word(built_in: u8) -> Shape {
    Shape { byte: true, built_in, word: true }
}

macro_rules! families {
    ($($op:ident $shape:expr),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op { $($op),* }

        const FAMILIES: &[(Op, Shape)] = &[$((Op::$op, $shape)),*];
    };
}

families! {
    End BARE, PushNil byte(1), PushNumber word(3), PushConstant word(8), PushUpvalue byte(2), PushLocal byte(8),
    GetGlobal word(8), GetTable BARE, GetDotted word(8), PushSelf word(8), CreateArray word(2),
    SetLocal byte(8), SetGlobal word(8), SetTable BARE, SetTableBelow byte(0), SetList word(1), SetMap byte(1),
    Equal BARE, NotEqual BARE, Less BARE, LessOrEqual BARE, Greater BARE, GreaterOrEqual BARE,
    Add BARE, Subtract BARE, Multiply BARE, Divide BARE, Power BARE, Concat BARE, Negate BARE, Not BARE,
    Or word(0), And word(0), Jump word(0), JumpUnless word(0), LoopIf word(0), LoopUnless word(0),
    Closure byte(2), Call byte(2), Return byte(0), SetLine word(0), Pop byte(2),
}

const FIRST_OPCODES: [u8; FAMILIES.len()] = {
    let (mut firsts, mut family) = ([0; FAMILIES.len()], 1);
    while family < FAMILIES.len() {
        firsts[family] = firsts[family - 1] + FAMILIES[family - 1].1.opcodes();
        family += 1;
    }
    firsts
};

/// As the count of a call's results: all of them.
pub(crate) const ALL_RESULTS: u32 = 255;
/// How many items one `SetList` stores at most, and how many pairs one `SetMap`.
pub(crate) const LIST_BATCH: usize = 64;
pub(crate) const MAP_BATCH: usize = 32;

impl Op {
    /// The inverse of [`Self::first_opcode`].
    pub(crate) fn starting_at(opcode: u8) -> Option<Self> {
        FIRST_OPCODES.binary_search(&opcode).ok().map(|family| FAMILIES[family].0)
    }

    fn shape(self) -> Shape {
        FAMILIES[self as usize].1
    }

    /// The file format fixes this number, so a save may hold it.
    pub(crate) fn first_opcode(self) -> u8 {
        FIRST_OPCODES[self as usize]
    }

    fn has_count(self) -> bool {
        matches!(self, Self::SetList | Self::Call)
    }

    pub fn jumps(self) -> bool {
        matches!(self, Self::Or | Self::And | Self::Jump | Self::JumpUnless) || self.loops()
    }

    fn loops(self) -> bool {
        matches!(self, Self::LoopIf | Self::LoopUnless)
    }

    pub fn names_constant(self) -> bool {
        matches!(
            self,
            Self::PushConstant | Self::GetGlobal | Self::GetDotted | Self::PushSelf | Self::SetGlobal
        )
    }
}

impl Shape {
    const fn opcodes(self) -> u8 {
        self.byte as u8 + self.built_in + self.word as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    /// For a jump, the index of the instruction that it goes to.
    pub operand: u32,
    /// A call's arguments, or a `SetList`'s items.
    pub count: u8,
    /// 0 if unknown. `SetLine` itself never appears as an instruction.
    pub line: u16,
}

pub(crate) fn disassemble(code: &[u8]) -> Result<Vec<Instruction>> {
    let variants = |&(op, shape): &(Op, Shape)| (0..shape.opcodes()).map(move |variant| (op, variant));
    let opcodes: Vec<_> = FAMILIES.iter().flat_map(variants).collect();
    let (mut from, mut line, mut instructions) = (Reader::little(code), 0, Vec::new());
    let mut index_at = vec![None; code.len()];
    while !from.at_end() {
        index_at[from.position()] = Some(instructions.len() as u32);
        let opcode = from.u8()?;
        let &(op, variant) = opcodes
            .get(usize::from(opcode))
            .ok_or_else(|| Error::damaged(format!("there is no opcode {opcode}")))?;
        let mut operand = match variant.checked_sub(op.shape().byte.into()) {
            None => from.u8()?.into(),
            Some(value) if value < op.shape().built_in => value.into(),
            Some(_) => u32::from(from.u16()?),
        };
        let count = if op.has_count() { from.u8()? } else { 0 };
        if op.jumps() {
            let next = from.position() as u32;
            operand = if op.loops() { next.wrapping_sub(operand) } else { next.saturating_add(operand) };
        }
        match op {
            Op::SetLine => line = operand as u16,
            _ => instructions.push(Instruction { op, operand, count, line }),
        }
    }
    if instructions.last().is_none_or(|last| last.op != Op::End) {
        return Err(Error::damaged("a function's code has no end"));
    }
    let count = instructions.len() as u32;
    for jump in instructions.iter_mut().filter(|instruction| instruction.op.jumps()) {
        let target = index_at.get(jump.operand as usize).copied().flatten().filter(|&index| index < count);
        jump.operand = target.ok_or_else(|| Error::damaged("a jump leads to no instruction"))?;
    }
    Ok(instructions)
}

fn put(code: &mut Vec<u8>, op: Op, operand: usize) -> Result<()> {
    let (shape, first) = (op.shape(), op.first_opcode());
    match (u8::try_from(operand), u16::try_from(operand)) {
        (Ok(small), _) if small < shape.built_in => code.push(first + u8::from(shape.byte) + small),
        (Ok(small), _) => code.extend([first, small]),
        (_, Ok(wide)) if shape.word => {
            code.extend([first + shape.opcodes() - 1, wide as u8, (wide >> 8) as u8])
        }
        _ => return Err(Error::invalid("a function, a block or an expression is too long for the bytecode")),
    }
    Ok(())
}

/// Gives each jump its shortest form. Lines that are known become `SetLine` instructions.
pub fn assemble(instructions: &[Instruction]) -> Result<Vec<u8>> {
    // Each pass measures jumps by where the last one put things. Sizes only grow, so this settles.
    let mut places = vec![(0usize, 0usize); instructions.len()];
    loop {
        let (mut code, mut found, mut line) = (Vec::new(), Vec::with_capacity(places.len()), 0);
        for (instruction, &(_, end)) in instructions.iter().zip(&places) {
            let start = code.len();
            if instruction.line != 0 && instruction.line != line {
                line = instruction.line;
                put(&mut code, Op::SetLine, line.into())?;
            }
            let operand = instruction.operand as usize;
            put(
                &mut code,
                instruction.op,
                if instruction.op.jumps() { places[operand].0.abs_diff(end) } else { operand },
            )?;
            code.extend(instruction.op.has_count().then_some(instruction.count));
            found.push((start, code.len()));
        }
        if found == places {
            return Ok(code);
        }
        places = found;
    }
}
