//! Tokens to instructions, a line at a time. Shipped scripts leave blocks open and hold dead lines.

use greenroom_core::limits;

use super::Instruction::{self, *};
use super::{Handler, Program, Scope, Value, Word};
use crate::format::{Name, Token, Version};

type Parsed<T = ()> = Result<T, String>;

enum Block {
    /// The jump that skips the current arm.
    If(usize),
    Loop {
        top: usize,
        exit: usize,
        counter: Option<(Name, Name)>,
    },
    /// `miss` is the jump to the next test; cases with nothing between them share a body.
    Switch {
        subject: Name,
        miss: usize,
        body: Option<usize>,
        exits: Vec<usize>,
        default: Option<usize>,
    },
}

struct Parser<'a> {
    rest: &'a [Token],
    version: Version,
    line: u32,
    depth: usize,
    handler: Handler,
    blocks: Vec<Block>,
}

impl Program {
    pub fn parse(tokens: &[Token], version: Version) -> Self {
        let inert = |token: &&Token| matches!(token, Token::Comment(_) | Token::Word(1));
        let tokens: Vec<_> = tokens.iter().filter(|token| !inert(token)).cloned().collect();
        let mut parser =
            Parser { rest: &[], version, line: 0, depth: 0, handler: Handler::default(), blocks: Vec::new() };
        let (mut program, mut open) = (Self::default(), None);
        for line in tokens.split(|token| matches!(token, Token::LineEnd(_))) {
            (parser.rest, parser.line) = (line, parser.line + 1);
            let start = parser.here();
            let parsed = match parser.peek() {
                Some(word @ (Word::Code | Word::EndCode)) => {
                    program.finish(open.take(), &mut parser);
                    if word == Word::Code { parser.heading().map(|name| open = Some(name)) } else { Ok(()) }
                }
                _ if line.is_empty() => Ok(()),
                _ if open.is_none() => Err("this line is outside any handler".into()),
                _ => parser.statement(),
            };
            if let Err(fault) = parsed {
                parser.handler.code.truncate(start);
                parser.emit(Fault(fault.clone()));
                program.faults.push((parser.line, fault));
            } else if !parser.rest.is_empty() && !matches!(parser.peek(), Some(Word::EndCode | Word::Divide))
            {
                program.faults.push((parser.line, "the line goes on after its statement".into()));
            }
        }
        program.finish(open, &mut parser);
        program
    }

    fn finish(&mut self, name: Option<Name>, parser: &mut Parser) {
        if !parser.blocks.is_empty() {
            self.faults.push((parser.line, "a block is still open at the end of its handler".into()));
        }
        while !parser.blocks.is_empty() {
            parser.close_block();
        }
        let handler = Handler { version: parser.version, ..std::mem::take(&mut parser.handler) };
        self.handlers.extend(name.map(|name| (name, handler.into())));
    }
}

fn precedence(word: Word) -> Option<u8> {
    Some(match word {
        Word::Or => 1,
        Word::And => 2,
        Word::Equal | Word::Unequal => 3,
        Word::Less | Word::Greater | Word::AtMost | Word::AtLeast => 4,
        Word::Join => 5,
        Word::Plus | Word::Minus => 6,
        Word::Times | Word::Divide => 7,
        _ => return None,
    })
}

impl Parser<'_> {
    fn peek(&self) -> Option<Word> {
        if let Token::Word(id) = self.rest.first()? { Word::from_id(*id) } else { None }
    }

    fn take(&mut self, word: Word) -> bool {
        self.peek() == Some(word) && self.rest.split_off_first().is_some()
    }

    fn expect(&mut self, word: Word) -> Parsed {
        if self.take(word) { Ok(()) } else { Err(format!("`{}` is expected", word.name(self.version))) }
    }

    fn name(&mut self) -> Parsed<Name> {
        match (self.peek(), self.rest.split_off_first()) {
            (_, Some(Token::Name(name))) => Ok(name.clone()),
            (Some(word), _) => {
                Err(format!("a name is expected, and `{}` is reserved", word.name(self.version)))
            }
            _ => Err("a name is expected".into()),
        }
    }

    fn here(&self) -> usize {
        self.handler.code.len()
    }

    fn emit(&mut self, instruction: Instruction) -> usize {
        self.handler.code.push((instruction, self.line));
        self.here() - 1
    }

    fn aim(&mut self, jump: usize, at: usize) {
        if let Some((Jump(target) | JumpUnless(target) | ShortCircuit(_, target), _)) =
            self.handler.code.get_mut(jump)
        {
            *target = at;
        }
    }

    /// Moves the top of the stack to a local that no script can name.
    fn keep(&mut self) -> Name {
        let name = Name::from(format!("#{}", self.here()));
        self.emit(Declare(Scope::Local, name.clone()));
        self.emit(Store(name.clone()));
        name
    }

    fn heading(&mut self) -> Parsed<Name> {
        self.take(Word::Code);
        let name = self.name()?;
        self.expect(Word::Open)?;
        while !self.take(Word::Close) {
            let parameter = self.name()?;
            self.handler.parameters.push(parameter);
            self.take(Word::Comma);
        }
        Ok(name)
    }

    fn statement(&mut self) -> Parsed {
        let Some(word) = self.peek().filter(|word| !word.is_command()) else {
            return self.assignment_or_call();
        };
        self.take(word);
        match word {
            Word::Local | Word::DumpLocal => self.declaration(Scope::Local, word == Word::DumpLocal)?,
            Word::Global | Word::DumpGlobal => self.declaration(Scope::Global, word == Word::DumpGlobal)?,
            Word::Permanent | Word::DumpPermanent => {
                self.declaration(Scope::Permanent, word == Word::DumpPermanent)?
            }
            Word::Return | Word::ExitCode => {
                if word == Word::Return && !self.rest.is_empty() {
                    self.expression(1)?;
                }
                self.emit(Return);
            }
            Word::PassCode => _ = self.emit(Pass),
            Word::If => {
                self.subject();
                let skip = self.emit(JumpUnless(0));
                self.blocks.push(Block::If(skip));
            }
            Word::Else => {
                self.unwind_to(word, |block| matches!(block, Block::If(_)))?;
                let skip = self.emit(Jump(0));
                self.close_block();
                self.blocks.push(Block::If(skip));
            }
            Word::While => {
                let top = self.here();
                self.subject();
                let exit = self.emit(JumpUnless(0));
                self.blocks.push(Block::Loop { top, exit, counter: None });
            }
            Word::For => self.counted_loop()?,
            Word::Switch => {
                self.subject();
                let (subject, miss) = (self.keep(), self.emit(Jump(0)));
                self.blocks.push(Block::Switch {
                    subject,
                    miss,
                    body: None,
                    exits: Vec::new(),
                    default: None,
                });
            }
            Word::Case | Word::Default => self.case(word)?,
            Word::EndIf | Word::EndWhile | Word::EndFor | Word::EndSwitch => {
                self.unwind_to(word, |block| match block {
                    Block::If(_) => word == Word::EndIf,
                    Block::Loop { counter, .. } => {
                        word == if counter.is_some() { Word::EndFor } else { Word::EndWhile }
                    }
                    Block::Switch { .. } => word == Word::EndSwitch,
                })?;
                self.close_block();
            }
            // Version 4 keeps a comment as the tokens of its words.
            Word::Divide => self.rest = &[],
            _ => return Err(format!("a statement cannot begin with `{}`", word.name(self.version))),
        }
        Ok(())
    }

    /// The expression that heads a block. The block opens even if it is faulty, so that its end finds it.
    fn subject(&mut self) {
        let start = self.here();
        if let Err(fault) = self.expression(1) {
            self.handler.code.truncate(start);
            self.emit(Fault(fault));
            self.rest = &[Token::Number(0)];
        }
    }

    fn declaration(&mut self, scope: Scope, dumps: bool) -> Parsed {
        loop {
            let name = self.name()?;
            if self.index()? {
                self.emit(Pop);
            }
            self.emit(if dumps { Dump(scope, name) } else { Declare(scope, name) });
            if !self.take(Word::Comma) {
                return Ok(());
            }
        }
    }

    fn index(&mut self) -> Parsed<bool> {
        if !self.take(Word::OpenIndex) {
            return Ok(false);
        }
        self.expression(1)?;
        self.expect(Word::CloseIndex).map(|()| true)
    }

    fn assignment_or_call(&mut self) -> Parsed {
        if let [Token::Name(name), after @ ..] = self.rest
            && after.first() != Some(&Token::Word(Word::Open as u16))
        {
            self.rest = after;
            let indexed = self.index()?;
            if self.take(Word::Equal) {
                self.expression(1)?;
                self.emit(if indexed { StoreElement(name.clone()) } else { Store(name.clone()) });
            } else {
                // A stray name does nothing when it runs, but the compiler refuses it.
                self.rest = &[Token::Number(0)];
            }
            return Ok(());
        }
        self.operand()?;
        self.emit(Pop);
        Ok(())
    }

    fn counted_loop(&mut self) -> Parsed {
        let counter = self.name()?;
        self.expect(Word::Equal)?;
        self.expression(1)?;
        self.emit(Store(counter.clone()));
        self.expect(Word::To)?;
        self.expression(1)?;
        let limit = self.keep();
        if self.take(Word::Step) {
            self.expression(1)?;
        } else {
            self.emit(Push(1.into()));
        }
        let (step, top) = (self.keep(), self.here());
        for instruction in [Load(counter.clone()), Load(limit), Load(step.clone()), InRange] {
            self.emit(instruction);
        }
        let exit = self.emit(JumpUnless(0));
        self.blocks.push(Block::Loop { top, exit, counter: Some((counter, step)) });
        Ok(())
    }

    fn case(&mut self, word: Word) -> Parsed {
        self.unwind_to(word, |block| matches!(block, Block::Switch { .. }))?;
        let Some(Block::Switch { subject, mut miss, body, mut exits, mut default }) = self.blocks.pop()
        else {
            return Ok(());
        };
        let stacked = body == Some(self.here());
        let leave = self.emit(Jump(0));
        if word == Word::Case {
            self.aim(miss, self.here());
            self.emit(Load(subject.clone()));
            self.subject();
            self.emit(Operate(Word::Equal));
            miss = self.emit(JumpUnless(0));
        } else {
            default = Some(self.here());
        }
        if stacked {
            self.aim(leave, self.here());
        } else {
            exits.push(leave);
        }
        self.blocks.push(Block::Switch { subject, miss, body: Some(self.here()), exits, default });
        Ok(())
    }

    /// Closes the blocks that were left open inside the one that `word` belongs to.
    fn unwind_to(&mut self, word: Word, wanted: impl Fn(&Block) -> bool) -> Parsed {
        let found = self.blocks.iter().rposition(wanted);
        let index = found.ok_or_else(|| format!("`{}` belongs to no open block", word.name(self.version)))?;
        while self.blocks.len() > index + 1 {
            self.close_block();
        }
        Ok(())
    }

    fn close_block(&mut self) {
        match self.blocks.pop() {
            Some(Block::If(skip)) => self.aim(skip, self.here()),
            Some(Block::Loop { top, exit, counter }) => {
                if let Some((counter, step)) = counter {
                    for instruction in
                        [Load(counter.clone()), Load(step), Operate(Word::Plus), Store(counter)]
                    {
                        self.emit(instruction);
                    }
                }
                self.emit(Jump(top));
                self.aim(exit, self.here());
            }
            Some(Block::Switch { miss, exits, default, .. }) => {
                // An instruction of its own, so that an empty inner switch is a body to an outer case.
                let end = self.emit(Jump(self.here() + 1));
                self.aim(miss, default.unwrap_or(end));
                exits.into_iter().for_each(|exit| self.aim(exit, end));
            }
            None => {}
        }
    }

    fn expression(&mut self, loosest: u8) -> Parsed {
        self.operand()?;
        while let Some(operator) = self.peek()
            && let Some(level) = precedence(operator).filter(|&level| level >= loosest)
            && !self.rest.starts_with(&[const { Token::Word(Word::Divide as u16) }; 2])
        {
            self.take(operator);
            let skips = self.version == Version::Five && matches!(operator, Word::And | Word::Or);
            let skip = skips.then(|| self.emit(ShortCircuit(operator == Word::Or, 0)));
            self.expression(level + 1)?;
            self.emit(Operate(operator));
            skip.into_iter().for_each(|skip| self.aim(skip, self.here()));
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed {
        if self.depth >= limits::NESTING {
            return Err("the expression is nested too deeply".into());
        }
        self.depth += 1;
        let last = self.operand_instruction();
        self.depth -= 1;
        last?.into_iter().for_each(|instruction| _ = self.emit(instruction));
        Ok(())
    }

    fn operand_instruction(&mut self) -> Parsed<Option<Instruction>> {
        let word = self.peek();
        Ok(Some(match (self.rest.split_off_first().ok_or("a value is expected")?, word) {
            (Token::Number(number), _) => Push(Value::Number(*number as i32)),
            (Token::Text(text), _) => Push(text.clone().into()),
            (Token::Name(name), _) if self.peek() == Some(Word::Open) => {
                Call(name.clone(), self.arguments()?)
            }
            (Token::Name(name), _) => {
                if self.index()? {
                    LoadElement(name.clone())
                } else {
                    Load(name.clone())
                }
            }
            (_, Some(word @ (Word::True | Word::False))) => Push((word == Word::True).into()),
            (_, Some(Word::Me)) => Me,
            (_, Some(Word::Target)) => Target,
            (_, Some(Word::Not)) => self.operand().map(|()| Not)?,
            (_, Some(Word::Minus)) => self.operand().map(|()| Negate)?,
            (_, Some(Word::Open)) => {
                self.expression(1)?;
                return self.expect(Word::Close).map(|()| None);
            }
            (_, Some(word)) if word.is_send() => self.send(word)?,
            (_, Some(Word::MakeLoop)) => self.make_loop()?,
            (_, Some(word)) if word.is_command() => {
                Command(word, if self.peek() == Some(Word::Open) { self.arguments()? } else { 0 })
            }
            (_, Some(word)) => return Err(format!("a value is expected, not `{}`", word.name(self.version))),
            (token, None) => return Err(format!("{token:?} is not known")),
        }))
    }

    fn arguments(&mut self) -> Parsed<usize> {
        self.expect(Word::Open)?;
        let mut count = 0;
        while !self.take(Word::Close) {
            self.expression(1)?;
            self.take(Word::Comma);
            count += 1;
        }
        Ok(count)
    }

    fn send(&mut self, word: Word) -> Parsed<Instruction> {
        let count = self.arguments()?;
        match self.handler.code.pop() {
            Some((Call(handler, arguments), _)) if count > 0 => Ok(Send(word, count - 1, handler, arguments)),
            _ => Err(format!("the last argument of {} must call a handler", word.name(self.version))),
        }
    }

    /// The handler is a name or a literal call (0x41bd5b). A call leaves its arguments and then its name.
    fn make_loop(&mut self) -> Parsed<Instruction> {
        self.expect(Word::Open)?;
        let mut count = 0;
        for place in 0..4 {
            self.expression(1)?;
            if let (2, Some((last, _))) = (place, self.handler.code.last_mut())
                && let Call(handler, arguments) = last
            {
                count += *arguments;
                *last = Push(handler.clone().into());
            }
            count += 1;
            self.expect(if place == 3 { Word::Close } else { Word::Comma })?;
        }
        Ok(Command(Word::MakeLoop, count))
    }
}
