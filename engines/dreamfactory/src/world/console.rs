//! A line of script, run between ticks.

use greenroom_core::{Error, Result};

use super::Play;
use super::events::{Link, Receiver};
use super::machine::{Activation, Caller};
use crate::assets::Origin;
use crate::script::Value;

const CONSOLE: &str = "console";

impl Play<'_> {
    /// A line that waits, such as `playmovie`, goes on in later ticks and gives no value.
    pub fn console(&mut self, code: &str) -> Result<Option<String>> {
        let name_end = code.trim_start().trim_start_matches(|character: char| {
            character.is_ascii_alphanumeric() || "_[] ".contains(character)
        });
        let assigns = name_end.starts_with('=')
            && code.trim_start().starts_with(|first: char| first.is_ascii_alphabetic());
        let mut parse = |lead: &str| {
            let origin = Origin::Console(format!("code {CONSOLE} ()\n{lead}{code}\nendcode").into());
            match self.assets.program(&origin).map_err(|error| Error::invalid(error.cause()))?.faults.first()
            {
                Some((_, fault)) => Err(Error::invalid(fault.clone())),
                None => Ok(origin),
            }
        };
        let origin = if assigns {
            parse("")?
        } else {
            parse("return ").or_else(|error| parse("").map_err(|_| error))?
        };
        let mut chain = vec![Link::new(origin, CONSOLE)];
        chain.extend(self.chain(&Receiver::Room).unwrap_or_default());
        let floor = self.world.stack.len();
        self.answer = Some(Ok(Value::Nothing));
        self.begin(
            Activation { chain, handler: CONSOLE.into(), caller: Caller::Console, ..Activation::default() },
            false,
        )?;
        self.run(Some(floor));
        self.present();
        let value = self.answer.take().transpose()?;
        Ok(value.filter(|value| *value != Value::Nothing).map(|value| value.to_string()))
    }
}
