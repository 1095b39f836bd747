use greenroom_core::Result;

use super::lexer::Token;
use super::words::PRIMARY_EVENTS;
use super::{Block, Expression, Line, Parser, Statement};
use crate::format::lingo::{Name, Placement};

impl Parser<'_> {
    /// Statements up to a word that ends them, which stays unread.
    pub(super) fn block(&mut self) -> Result<Block> {
        self.block_until(|_| false)
    }

    fn block_until(&mut self, also_ends: fn(&Self) -> bool) -> Result<Block> {
        let mut block = Block::new();
        loop {
            self.skip_line_ends();
            let defines = ["on", "macro", "method", "factory"].iter().any(|word| self.at(word))
                && matches!(self.peek(1), Token::Word(_));
            if self.ends_statement(0) || defines || also_ends(self) {
                return Ok(block);
            }
            if !self.sees(1, "=") && (self.take("property") || self.take("instance")) {
                let names = self.names();
                self.properties.extend(names);
            } else {
                block.push(self.numbered_statement()?);
            }
            self.line_end()?;
        }
    }

    fn numbered_statement(&mut self) -> Result<Line> {
        Ok(Line { number: self.line(), statement: self.nested(Self::statement)? })
    }

    fn statement(&mut self) -> Result<Statement> {
        if let Some(assignment) = self.bare_assignment()? {
            return Ok(assignment);
        }
        let Token::Word(word) = self.peek(0).clone() else { return Err(self.expected("a command")) };
        self.position += 1;
        let command = |arguments| Statement::Command(Expression::Call(word.clone(), arguments));
        Ok(match word.folded() {
            "global" => Statement::Global(self.names()),
            "set" => {
                let target = self.target()?;
                if !self.take("=") {
                    self.expect("to")?;
                }
                Statement::Set { target, value: self.expression()? }
            }
            "put" => self.put(word)?,
            "if" => self.conditional()?,
            "case" if self.dialect.case_statement => self.case()?,
            "repeat" => self.repeat()?,
            "tell" => {
                let window = self.expression()?;
                let body =
                    if self.take("to") { vec![self.numbered_statement()?] } else { self.body("tell")? };
                Statement::Tell { window, body }
            }
            "when" => self.when()?,
            "immediate" if self.dialect.bare_words && self.ends_statement(0) => {
                Statement::Command(Expression::Call("nothing".into(), Vec::new()))
            }
            "immediate" if self.dialect.bare_words => self.nested(Self::statement)?,
            "mci" if self.dialect.bare_words && self.has_bare_words() => command(vec![self.rest_of_line()]),
            "exit" if self.take("repeat") => Statement::ExitRepeat,
            "exit" => Statement::Exit,
            "next" if self.take("repeat") => Statement::NextRepeat,
            "delete" if self.chunk_kind().is_some() || self.at("the") || self.sees(1, ".") => {
                Statement::Delete(self.target()?)
            }
            "hilite" => match <[_; 1]>::try_from(self.command_arguments()?) {
                Ok([text @ (Expression::Chunk { .. } | Expression::Reference { .. })]) => {
                    Statement::Hilite(text)
                }
                // Scripts have handlers of this name.
                other => command(other.map_or_else(|arguments| arguments, Vec::from)),
            },
            "go" | "play" => command(self.destination(word.folded() == "play")?),
            "sound" if matches!(self.peek(0), Token::Word(_)) => {
                let verb = Expression::Symbol(self.name()?);
                command([verb].into_iter().chain(self.command_arguments()?).collect())
            }
            "open" => {
                let mut arguments = self.command_arguments()?;
                if self.take("with") {
                    arguments.push(self.expression()?);
                }
                command(arguments)
            }
            _ => command(self.command_arguments()?),
        })
    }

    /// An assignment without `set`, or a call in dot syntax. Otherwise nothing is read.
    fn bare_assignment(&mut self) -> Result<Option<Statement>> {
        let dotted = self.dialect.dot_syntax
            && (self.at("(") || [".", "[", "("].iter().any(|mark| self.sees(1, mark)));
        let is_keyword = ["if", "case", "put", "return", "tell"].iter().any(|word| self.at(word));
        if is_keyword || !(self.sees(1, "=") || self.at("the") || dotted) {
            return Ok(None);
        }
        let start = self.position;
        match self.operand() {
            Ok(target) if self.take("=") => Ok(Some(Statement::Set { target, value: self.expression()? })),
            Ok(call @ Expression::Method(..)) if self.ends_statement(0) => Ok(Some(Statement::Command(call))),
            _ => {
                self.position = start;
                Ok(None)
            }
        }
    }

    /// Brackets around all of them may be left out, so `(1 + 2) * 3` has to be told from `(1, 2)`.
    /// So may the commas between them.
    fn command_arguments(&mut self) -> Result<Vec<Expression>> {
        let start = self.position;
        if self.take("(") {
            let arguments = self.list_until(")")?;
            if arguments.len() != 1 || self.ends_statement(0) {
                return Ok(arguments);
            }
            self.position = start;
        }
        self.take(",");
        let mut arguments = Vec::new();
        while !self.ends_statement(0) {
            arguments.push(self.expression()?);
            let goes_on = self.begins_operand(0) && !self.at("with") && !self.at("movie");
            if !self.take(",") && !goes_on {
                break;
            }
        }
        Ok(arguments)
    }

    fn put(&mut self, put: Name) -> Result<Statement> {
        let mut values = self.command_arguments()?;
        let placements =
            [("into", Placement::Into), ("after", Placement::After), ("before", Placement::Before)];
        match placements.into_iter().find(|(word, _)| values.len() == 1 && self.take(word)) {
            Some((_, placement)) => {
                Ok(Statement::Put { value: values.remove(0), placement, target: self.target()? })
            }
            None => Ok(Statement::Command(Expression::Call(put, values))),
        }
    }

    /// The frame, and then the movie if there is one.
    fn destination(&mut self, plays: bool) -> Result<Vec<Expression>> {
        if plays && self.take("done") {
            return Ok(Vec::new());
        }
        self.take("to");
        if ["loop", "next", "previous"].iter().any(|word| self.at(word)) && self.ends_statement(1) {
            return Ok(vec![Expression::Symbol(self.name()?)]);
        }
        if !self.ends_statement(1) && self.take("movie") {
            return Ok(vec![Expression::Integer(1), self.expression()?]);
        }
        if !self.ends_statement(1) {
            self.take("frame");
        }
        let mut arguments = self.before_of(Self::command_arguments)?;
        if self.take_all(&["of", "movie"]) || self.take("movie") || self.take("of") {
            arguments.push(self.expression()?);
        }
        Ok(arguments)
    }

    /// Sets a primary event handler to the rest of the line.
    fn when(&mut self) -> Result<Statement> {
        let event = PRIMARY_EVENTS.into_iter().find(|event| self.take(event));
        let event = event.ok_or_else(|| self.expected("mouseDown, mouseUp, keyDown, keyUp or timeOut"))?;
        self.expect("then")?;
        let target = Expression::The(format!("{event}Script").into());
        Ok(Statement::Set { target, value: self.rest_of_line() })
    }

    /// As a string.
    fn rest_of_line(&mut self) -> Expression {
        let start = self.tokens[self.position - 1].end;
        self.skip_rest_of_line();
        Expression::String(self.source[start..self.tokens[self.position - 1].end].into())
    }

    /// Whether the rest of the line is several words, and no expression.
    fn has_bare_words(&self) -> bool {
        let line = || (0..).take_while(|&ahead| !self.ends_line(ahead));
        line().count() > 1
            && line().all(|ahead| !matches!(self.peek(ahead), Token::String(_)) && !self.sees(ahead, "&"))
    }

    fn body(&mut self, keyword: &str) -> Result<Block> {
        let body = self.block()?;
        self.end(keyword).map(|()| body)
    }

    fn end(&mut self, keyword: &str) -> Result<()> {
        if self.take_all(&["end", keyword]) {
            Ok(())
        } else {
            Err(self.expected(&format!("`end {keyword}`")))
        }
    }

    /// One statement on this line, or (`true`) a block on the following ones.
    fn branch(&mut self) -> Result<(Block, bool)> {
        if !self.ends_line(0) {
            return Ok((vec![self.numbered_statement()?], false));
        }
        self.open_ifs += 1;
        let block = self.block()?;
        self.open_ifs -= 1;
        Ok((block, true))
    }

    fn take_after_line_ends(&mut self, words: &[&str]) -> bool {
        let start = self.position;
        self.skip_line_ends();
        self.take_all(words) || {
            self.position = start;
            false
        }
    }

    /// An `else` belongs to the nearest `if`, even one that stands on a single line.
    fn conditional(&mut self) -> Result<Statement> {
        let (mut arms, mut arm_lines, mut otherwise) = (Vec::new(), Vec::new(), None);
        let needs_end = loop {
            arm_lines.push(self.line());
            let condition = self.expression()?;
            if !self.take_after_line_ends(&["then"]) {
                return Err(self.expected("`then`"));
            }
            let (block, is_block) = self.branch()?;
            arms.push((condition, block));
            if !self.take_after_line_ends(&["else"]) {
                break is_block;
            }
            if !self.take("if") {
                let (block, is_block) = self.branch()?;
                otherwise = Some(block);
                break is_block;
            }
        };
        if needs_end {
            self.end("if")?;
        } else if !self.take_all(&["end", "if"]) && self.open_ifs == 0 {
            self.take_after_line_ends(&["end", "if"]);
        }
        Ok(Statement::If { arms, arm_lines, otherwise })
    }

    /// Whether the line has a colon outside brackets.
    fn at_case_label(&self) -> bool {
        let mut depth = 0;
        let mut line = (0..).take_while(|&ahead| !self.ends_line(ahead));
        self.at("otherwise")
            || line.any(|ahead| {
                depth += i32::from(self.sees(ahead, "[")) - i32::from(self.sees(ahead, "]"));
                depth == 0 && self.sees(ahead, ":")
            })
    }

    fn case(&mut self) -> Result<Statement> {
        let value = self.before_of(Self::expression)?;
        self.expect("of")?;
        self.take(":");
        let (mut arms, mut otherwise) = (Vec::new(), None);
        self.skip_line_ends();
        while !self.ends_statement(0) && otherwise.is_none() {
            if self.take("otherwise") {
                self.take(":");
                otherwise = Some(self.block()?);
            } else {
                arms.push((self.list_until(":")?, self.block_until(Self::at_case_label)?));
            }
        }
        self.end("case").map(|()| Statement::Case { value, arms, otherwise })
    }

    fn repeat(&mut self) -> Result<Statement> {
        if self.take("while") {
            return Ok(Statement::RepeatWhile { condition: self.expression()?, body: self.body("repeat")? });
        }
        if !self.take("with") {
            return Err(self.expected("`while` or `with`"));
        }
        let variable = self.name()?;
        if self.take("in") {
            return Ok(Statement::RepeatIn {
                variable,
                list: self.expression()?,
                body: self.body("repeat")?,
            });
        }
        self.expect("=")?;
        let from = self.expression()?;
        let down = self.take("down");
        self.expect("to")?;
        Ok(Statement::RepeatWith { variable, from, to: self.expression()?, down, body: self.body("repeat")? })
    }
}
