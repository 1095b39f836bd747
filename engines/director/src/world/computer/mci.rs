//! Windows' Media Control Interface, as far as its CD player goes.

use super::cd_player::{LEAD_IN, Motion, SECTORS_A_SECOND, sectors, time_text};
use crate::world::Playback;

const DEVICE: &str = "cdaudio";

impl Playback {
    /// A place on the disc, in the format that was set.
    fn mci_place(&self, text: &str) -> u32 {
        let mut parts = text.split(':').map(|part| part.parse::<i32>().unwrap_or(0));
        let mut next = || parts.next().unwrap_or(0);
        match self.world.computer.cd.time_format.as_str() {
            "tmsf" => {
                let start = self.cd_track(next()).map_or(self.cd_length(), |track| track.start);
                start.saturating_add(sectors([next(), next(), next()]))
            }
            "ms" | "milliseconds" => ((next().max(0) as u64 * 75 / 1000) as u32).saturating_sub(LEAD_IN),
            _ => sectors([next(), next(), next()]).saturating_sub(LEAD_IN),
        }
    }

    fn mci_length_text(&self, sectors: u32) -> String {
        match self.world.computer.cd.time_format.as_str() {
            "ms" | "milliseconds" => (u64::from(sectors) * 1000 / u64::from(SECTORS_A_SECOND)).to_string(),
            _ => time_text(sectors),
        }
    }

    fn mci_place_text(&self, sector: u32) -> String {
        let number = self.cd_track_at(sector);
        match (self.world.computer.cd.time_format.as_str(), self.cd_track(number)) {
            ("tmsf", Some(track)) => format!("{number:02}:{}", time_text(sector.saturating_sub(track.start))),
            _ => self.mci_length_text(sector.saturating_add(LEAD_IN)),
        }
    }

    fn mci_status(&self, question: &[&str]) -> Option<String> {
        let cd = &self.world.computer.cd;
        let track = |number: &str| self.cd_track(number.parse().ok()?);
        Some(match question {
            ["mode", ..] if cd.motion == Motion::Playing => "playing".into(),
            ["mode", ..] => "stopped".into(),
            ["media" | "ready", ..] => "true".into(),
            ["number", ..] => self.cd_tracks().len().to_string(),
            ["current", ..] => self.cd_track_at(cd.sector()).to_string(),
            ["position", "track", number, ..] => self.mci_place_text(track(number)?.start),
            ["position", ..] => self.mci_place_text(cd.sector()),
            ["length", "track", number, ..] => self.mci_length_text(track(number)?.len() as u32),
            ["length", ..] => self.mci_length_text(self.cd_length()),
            _ => return None,
        })
    }

    /// Gives the command's answer. `None`: it is for another device, or not known.
    pub fn mci(&mut self, command: &str) -> Option<String> {
        let command = command.to_ascii_lowercase();
        let words: Vec<_> = command.split_whitespace().collect();
        let [verb, device, rest @ ..] = words.as_slice() else { return None };
        let after =
            |word: &str| rest.iter().position(|it| *it == word).and_then(|at| rest.get(at + 1)).copied();
        if ![DEVICE, "all", &self.world.computer.cd.alias].contains(device) && after("type") != Some(DEVICE) {
            return None;
        }
        let [from, to] = ["from", "to"].map(|word| after(word).map(|place| self.mci_place(place)));
        let cd = &mut self.world.computer.cd;
        match *verb {
            "open" => (cd.alias, cd.time_format) = (after("alias").unwrap_or(device).into(), String::new()),
            "set" => cd.time_format = after("format").unwrap_or(&cd.time_format).into(),
            "play" => {
                cd.end = to;
                self.play_cd(from);
            }
            "seek" => {
                cd.motion = Motion::Stopped;
                cd.seek(to.unwrap_or(0));
            }
            "stop" => cd.motion = Motion::Stopped,
            "pause" | "resume" => cd.pause(*verb == "pause"),
            // The drive plays on by itself.
            "close" => {}
            "status" => return self.mci_status(rest),
            _ => return None,
        }
        Some(String::new())
    }
}
