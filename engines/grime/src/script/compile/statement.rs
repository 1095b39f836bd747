use greenroom_core::Result;

use super::Compiler;
use super::builder::Place;
use crate::format::opcodes::{ALL_RESULTS, Op};
use crate::script::lexer::Token;

impl Compiler {
    fn block_ends(&self) -> bool {
        *self.peek() == Token::End || self.sees(&["end", "else", "elseif", "until"])
    }

    pub(super) fn statements(&mut self) -> Result<()> {
        while !self.block_ends() {
            if self.eat("return") {
                return self.return_values();
            }
            self.nested(Self::statement)?;
            self.eat(";");
        }
        Ok(())
    }

    fn return_values(&mut self) -> Result<()> {
        if !self.block_ends() && !self.sees(&[";"]) && self.expressions()?.1 == Place::Call {
            self.open.keep_results(ALL_RESULTS);
        }
        let locals = self.open.locals.len();
        self.open.emit(Op::Return, locals as u32, locals as isize - self.open.height);
        self.eat(";");
        if self.block_ends() { Ok(()) } else { Err(self.expected("the end of the block after `return'")) }
    }

    fn block(&mut self) -> Result<()> {
        let outer = self.open.locals.len();
        self.statements()?;
        self.open.adjust(outer as isize - self.open.locals.len() as isize);
        self.open.locals.truncate(outer);
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        if self.eat("if") {
            self.branches()
        } else if self.eat("while") {
            self.while_loop()
        } else if self.eat("do") {
            self.block().and_then(|()| self.expect("end"))
        } else if self.eat("repeat") {
            let start = self.open.here();
            self.block()?;
            self.expect("until")?;
            self.value()?;
            self.open.emit(Op::LoopUnless, start, -1);
            Ok(())
        } else if self.eat("local") {
            self.locals()
        } else if self.eat("function") {
            self.named_function()
        } else if matches!(self.peek(), Token::Name(_) | Token::Fixed("%" | "(")) {
            self.call_or_assignment()
        } else {
            Err(self.expected("a statement"))
        }
    }

    fn branches(&mut self) -> Result<()> {
        let mut exits = Vec::new();
        loop {
            self.value()?;
            self.expect("then")?;
            let skip = self.open.emit(Op::JumpUnless, 0, -1);
            self.block()?;
            let exit = self.open.emit(Op::Jump, 0, 0);
            self.open.land(skip);
            exits.push(exit);
            if self.eat("elseif") {
                continue;
            }
            if self.eat("else") {
                self.block()?;
            }
            if self.open.here() == exit + 1 {
                self.open.function.code.pop();
                self.open.land(skip);
                exits.pop();
            }
            exits.into_iter().for_each(|exit| self.open.land(exit));
            return self.expect("end");
        }
    }

    /// The condition goes after the body.
    fn while_loop(&mut self) -> Result<()> {
        let start = self.open.here();
        self.value()?;
        self.open.grow(-1);
        let mut condition = self.open.function.code.split_off(start as usize);
        self.expect("do")?;
        self.open.emit(Op::Jump, 0, 0);
        self.block()?;
        self.open.land(start);
        let moved = self.open.here() - start;
        condition.iter_mut().filter(|step| step.op.jumps()).for_each(|jump| jump.operand += moved);
        self.open.function.code.extend(condition);
        self.open.emit(Op::LoopIf, start + 1, 0);
        self.expect("end")
    }

    fn locals(&mut self) -> Result<()> {
        let mut names = vec![self.name()?];
        while self.eat(",") {
            names.push(self.name()?);
        }
        if self.open.locals.len() + names.len() > 200 {
            return Err(self.error("too many local variables"));
        }
        match self.eat("=") {
            true => self.values(names.len())?,
            false => self.open.adjust(names.len() as isize),
        }
        self.open.locals.extend(names);
        Ok(())
    }

    /// A list of expressions, cut or padded to `wanted` values.
    fn values(&mut self, wanted: usize) -> Result<()> {
        let (count, last) = self.expressions()?;
        let mut lacking = wanted as isize - count as isize;
        if last == Place::Call {
            self.open.keep_results((lacking + 1).max(0) as u32);
            lacking = (lacking + 1).min(0);
        }
        self.open.adjust(lacking);
        Ok(())
    }

    fn named_function(&mut self) -> Result<()> {
        let name = self.name()?;
        let mut place = self.variable(&name)?;
        let mut is_method = false;
        while !is_method && self.sees(&[".", ":"]) {
            is_method = self.sees(&[":"]);
            self.advance();
            self.open.push(place);
            let field = self.name()?;
            place = Place::Field(self.open.name(&field));
        }
        let target = self.open.target(place);
        self.function(is_method)?;
        self.open.store(&[target]);
        Ok(())
    }

    fn call_or_assignment(&mut self) -> Result<()> {
        let mut targets = Vec::new();
        loop {
            match self.suffixed()? {
                Place::Call if targets.is_empty() => return Ok(()),
                Place::Call | Place::Pushed => return Err(self.error("only a variable can be assigned to")),
                place => targets.push(self.open.target(place)),
            }
            if !self.eat(",") {
                break;
            }
        }
        self.expect("=")?;
        self.values(targets.len())?;
        self.open.store(&targets);
        Ok(())
    }
}
