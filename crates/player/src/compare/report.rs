//! A comparison in words.

use std::fmt;

use super::Comparison;

/// Two whole traces have hundreds of fields; past this many, those that agree are only counted.
const MOST_LISTED: usize = 40;

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first_difference() {
            None => {
                let counted =
                    |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
                writeln!(
                    f,
                    "No difference in {} over {}.",
                    counted(self.fields.len(), "field"),
                    counted(self.ticks, "tick")
                )?
            }
            Some((first, name)) => {
                writeln!(
                    f,
                    "First difference at tick {first}, in {name}:\n\n  {:>8} {:>20} {:>20}",
                    "tick", "A", "B"
                )?;
                for (tick, cells) in &self.context {
                    let [one, other] =
                        cells.each_ref().map(|cell| cell.as_ref().map_or(String::new(), ToString::to_string));
                    writeln!(
                        f,
                        "{} {tick:>8} {one:>20} {other:>20}",
                        if *tick == first { '>' } else { ' ' }
                    )?;
                }
            }
        }
        let listed: Vec<_> = self
            .fields
            .iter()
            .filter(|field| field.differing > 0 || self.fields.len() <= MOST_LISTED)
            .collect();
        let width =
            listed.iter().map(|field| field.name.chars().count()).max().unwrap_or(0).max("field".len());
        if !listed.is_empty() {
            writeln!(
                f,
                "\n{:width$} {:>9} {:>9} {:>9} {:>9}",
                "field", "compared", "differ", "first", "largest"
            )?;
        }
        for field in &listed {
            let first = field.first_difference.map_or("-".into(), |tick| tick.to_string());
            writeln!(
                f,
                "{:width$} {:>9} {:>9} {first:>9} {:>9}",
                field.name, field.compared, field.differing, field.largest as f32
            )?;
        }
        if !listed.is_empty() && listed.len() < self.fields.len() {
            writeln!(f, "The other {} fields agree.", self.fields.len() - listed.len())?;
        }
        for (side, names) in ["A", "B"].iter().zip(&self.unmatched).filter(|(_, names)| !names.is_empty()) {
            let more = if names.len() > MOST_LISTED { ", ..." } else { "" };
            writeln!(
                f,
                "Only in {side}, so not compared: {}{more}",
                names[..names.len().min(MOST_LISTED)].join(", ")
            )?;
        }
        Ok(())
    }
}
