//! The table's rows.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::measure::{Megabytes, Seconds};

pub const HEAD: &str =
    "| Benchmark | Ours | Beside | Ratio | Target | Peak memory |\n|---|---|---|---|---|---|";
/// Ten times the input may cost this much: sorting and the processor's caches take the rest.
const TENFOLD: f64 = 15.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    what: String,
    ours: String,
    beside: String,
    ratio: f64,
    target: Target,
    peak: Option<Megabytes>,
    peak_target: Option<Megabytes>,
}

impl Row {
    /// Ours over `theirs`; or, where a target is a least speed, how many times as fast ours is.
    pub fn new<T: fmt::Display + Into<f64> + Copy>(
        what: impl Into<String>,
        ours: T,
        (whose, theirs): (&str, T),
        target: Target,
    ) -> Self {
        let share = ours.into() / theirs.into();
        let ratio = if matches!(target, Target::AtLeast(_)) { 1.0 / share } else { share };
        let (ours, beside) = (ours.to_string(), format!("{whose}: {theirs}"));
        Self { what: what.into(), ours, beside, ratio, target, peak: None, peak_target: None }
    }

    pub fn real_time(what: impl Into<String>, ours: Seconds, ticks: u64, times: f64) -> Self {
        let played = Seconds(ticks as f64 / f64::from(greenroom_core::TICKS_PER_SECOND));
        Self::new(what, ours, ("Real time", played), Target::AtLeast(times))
    }

    pub fn tenfold(what: &str, [usual, tenfold]: [Seconds; 2]) -> Self {
        Self::new(format!("Tenfold: {what}"), tenfold, ("A tenth", usual), Target::AtMost(TENFOLD))
    }

    pub fn peak(self, peak: Megabytes, target: Option<f64>) -> Self {
        Self { peak: Some(peak), peak_target: target.map(Megabytes), ..self }
    }

    pub fn is_met(&self) -> bool {
        let fits = self.peak.zip(self.peak_target).is_none_or(|(peak, most)| peak.0 < most.0);
        fits && match self.target {
            Target::None => true,
            Target::AtMost(most) => self.ratio <= most,
            Target::AtLeast(least) => self.ratio >= least,
        }
    }
}

/// Three significant figures.
pub fn rounded(number: f64) -> String {
    let decimals = [100.0, 10.0, 1.0].iter().position(|&least| number.abs() >= least).unwrap_or(3);
    format!("{number:.decimals$}")
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (speed, target) = match self.target {
            Target::None => ("", None),
            Target::AtMost(most) => ("", Some(format!("≤ {most}"))),
            Target::AtLeast(least) => ("× as fast", Some(format!("≥ {least}"))),
        };
        let targets = [
            target,
            self.peak_target.map(|most| format!("< {most}")),
            (!self.is_met()).then(|| "**missed**".into()),
        ];
        let (targets, peak) =
            (Vec::from_iter(targets.into_iter().flatten()), self.peak.map(|peak| peak.to_string()));
        let (Self { what, ours, beside, .. }, ratio) = (self, rounded(self.ratio));
        write!(
            f,
            "| {what} | {ours} | {beside} | {ratio}{speed} | {} | {} |",
            targets.join(", "),
            peak.unwrap_or_default()
        )
    }
}
