//! One function while it is compiled.

use std::collections::BTreeMap;

use crate::format::chunk::{Constant, Function};
use crate::format::opcodes::{ALL_RESULTS, Instruction, Op};

/// What an expression has come to so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Its value is on the stack.
    Pushed,
    /// The last instruction is a call whose count of results is not yet known.
    Call,
    Local(u32),
    Global(u32),
    /// The table is on the stack, and this constant is the key.
    Field(u32),
    /// The table and the key are on the stack.
    Indexed,
}

#[derive(Default)]
pub struct Builder {
    pub function: Function,
    pub locals: Vec<String>,
    pub upvalues: Vec<String>,
    pub line: u16,
    pub height: isize,
    pub most_height: isize,
    texts: BTreeMap<Vec<u8>, u32>,
    numbers: BTreeMap<u32, u32>,
}

impl Builder {
    pub fn new(file: &str, line: u16) -> Self {
        Self { function: Function { file: file.into(), line, ..Function::default() }, ..Self::default() }
    }

    pub fn here(&self) -> u32 {
        self.function.code.len() as u32
    }

    pub fn grow(&mut self, by: isize) {
        self.height += by;
        self.most_height = self.most_height.max(self.height);
    }

    /// `growth` is what it adds to the stack. Gives its index.
    pub fn emit(&mut self, op: Op, operand: u32, growth: isize) -> u32 {
        self.emit_counted(op, operand, 0, growth)
    }

    pub fn emit_counted(&mut self, op: Op, operand: u32, count: u8, growth: isize) -> u32 {
        self.function.code.push(Instruction { op, operand, count, line: self.line });
        self.grow(growth);
        self.here() - 1
    }

    pub fn set_operand(&mut self, instruction: u32, operand: u32) {
        self.function.code[instruction as usize].operand = operand;
    }

    /// Makes a jump lead to the next instruction.
    pub fn land(&mut self, jump: u32) {
        self.set_operand(jump, self.here());
    }

    pub fn constant(&mut self, constant: Constant) -> u32 {
        let next = self.function.constants.len() as u32;
        let index = match &constant {
            Constant::Text(text) => *self.texts.entry(text.clone()).or_insert(next),
            Constant::Number(number) => *self.numbers.entry(number.to_bits()).or_insert(next),
            _ => next,
        };
        self.function.constants.extend((index == next).then_some(constant));
        index
    }

    pub fn name(&mut self, name: &str) -> u32 {
        self.constant(Constant::Text(name.into()))
    }

    pub fn push_constant(&mut self, constant: Constant) {
        match constant {
            Constant::Number(number) if f32::from(number as u16) == number => {
                self.emit(Op::PushNumber, number as u32, 1)
            }
            _ => {
                let index = self.constant(constant);
                self.emit(Op::PushConstant, index, 1)
            }
        };
    }

    pub fn local(&self, name: &str) -> Option<u32> {
        self.locals.iter().rposition(|local| local == name).map(|slot| slot as u32)
    }

    /// Pushes nils, or pops.
    pub fn adjust(&mut self, by: isize) {
        if by != 0 {
            self.emit(if by > 0 { Op::PushNil } else { Op::Pop }, by.unsigned_abs() as u32 - 1, by);
        }
    }

    /// Settles the call that is the last instruction.
    pub fn keep_results(&mut self, count: u32) {
        self.set_operand(self.here() - 1, count);
        self.grow(if count == ALL_RESULTS { 0 } else { count as isize });
    }

    pub fn push(&mut self, place: Place) {
        match place {
            Place::Pushed => {}
            Place::Call => self.keep_results(1),
            Place::Local(slot) => _ = self.emit(Op::PushLocal, slot, 1),
            Place::Global(name) => _ = self.emit(Op::GetGlobal, name, 1),
            Place::Field(name) => _ = self.emit(Op::GetDotted, name, 0),
            Place::Indexed => _ = self.emit(Op::GetTable, 0, -1),
        }
    }

    /// Readies a variable for a store, which has no form with a constant key.
    pub fn target(&mut self, place: Place) -> Place {
        let Place::Field(name) = place else { return place };
        self.emit(Op::PushConstant, name, 1);
        Place::Indexed
    }

    /// Stores the top values, last first, and clears away the tables and keys below them.
    pub fn store(&mut self, targets: &[Place]) {
        let mut spent = 0;
        for (index, target) in targets.iter().enumerate().rev() {
            match *target {
                Place::Local(slot) => self.emit(Op::SetLocal, slot, -1),
                Place::Global(name) => self.emit(Op::SetGlobal, name, -1),
                _ if index + spent == 0 => self.emit(Op::SetTable, 0, -3),
                _ => {
                    spent += 2;
                    self.emit(Op::SetTableBelow, (index + spent - 2) as u32, -1)
                }
            };
        }
        self.adjust(-(spent as isize));
    }
}
