//! `compare`

use std::path::{Path, PathBuf};

use clap::Args;
use greenroom_player::compare::{Recording, Settings, compare};
use greenroom_player::{Error, Result};

use crate::{Verdict, terminal};

#[derive(Args)]
pub struct Compare {
    /// A trace or a CSV table
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// Let a field's numbers lie this far apart. Repeatable
    #[arg(long, value_name = "FIELD=X", value_parser = field_and_number)]
    tolerance: Vec<(String, f64)>,
    /// Treat a field as an angle with this whole turn. Repeatable
    #[arg(long, value_name = "FIELD=TURN", value_parser = field_and_number)]
    wrap: Vec<(String, f64)>,
    /// Add N to the ticks of B, after scaling
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    offset: i64,
    /// Multiply a table's ticks by N: 2 for one that counts 30 frames a second
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    tick_scale: Option<i64>,
    /// Leave out a field, or all that an object holds. Repeatable
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<String>,
    /// Compare the ticks that both have, even if one ends early
    #[arg(long)]
    partial: bool,
}

fn field_and_number(text: &str) -> Result<(String, f64), &'static str> {
    let (field, number) = text.rsplit_once('=').ok_or("write it as FIELD=NUMBER")?;
    let number = number.replace(',', ".").parse().ok().filter(|&number: &f64| number >= 0.0);
    Ok((field.into(), number.ok_or("after = comes a number, 0 or more")?))
}

fn read(path: &Path) -> Result<Recording> {
    let bytes = std::fs::read(path).map_err(Error::from);
    bytes.and_then(|bytes| Recording::read(&bytes)).map_err(|error| error.in_file(path.display().to_string()))
}

impl Compare {
    pub fn run(self) -> Result<Verdict> {
        let mut settings = Settings::default();
        (settings.tolerances, settings.wraps, settings.ignored) = (self.tolerance, self.wrap, self.ignore);
        (settings.offset, settings.tick_scale, settings.is_partial) =
            (self.offset, self.tick_scale, self.partial);
        let comparison = compare(&read(&self.a)?, &read(&self.b)?, &settings)?;
        terminal::print(&comparison.to_string());
        Ok(if comparison.first_difference().is_some() { Verdict::Failed } else { Verdict::Done })
    }
}
