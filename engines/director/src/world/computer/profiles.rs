//! INI files, and the registry, which is kept as one.

use super::files::{Outcome, WINDOWS_FOLDER};
use crate::lingo::values::Unit;
use crate::world::Playback;

/// In the save folder. Each key is a section, such as `[HKEY_CURRENT_USER\Software\Maker]`.
pub const REGISTRY: &str = "C:\\registry.ini";

/// An INI file's lines. Names are blind to letter case, and what is not changed stays as it was written.
pub struct Profile(Vec<String>);

fn section_name(line: &str) -> Option<&str> {
    line.trim().strip_prefix('[')?.rsplit_once(']').map(|(name, _)| name.trim())
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=').filter(|_| !line.trim_start().starts_with(';'))?;
    let value = value.trim();
    Some((name.trim(), value.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(value)))
}

impl Profile {
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|line| section_name(line))
    }

    /// Its lines, after its heading.
    fn section(&self, name: &str) -> Option<std::ops::Range<usize>> {
        let start = 1 + self
            .0
            .iter()
            .position(|line| section_name(line).is_some_and(|it| it.eq_ignore_ascii_case(name)))?;
        Some(start..start + self.0[start..].iter().take_while(|line| section_name(line).is_none()).count())
    }

    pub fn entries(&self, section: &str) -> impl Iterator<Item = (&str, &str)> {
        self.0[self.section(section).unwrap_or_default()].iter().filter_map(|line| entry(line))
    }

    pub fn get(&self, section: &str, name: &str) -> Option<String> {
        self.entries(section).find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.into())
    }

    /// No value removes the entry.
    pub fn set(&mut self, section: &str, name: &str, value: Option<&str>) {
        let one_line = |text: &str| text.replace(['\r', '\n'], " ");
        let line = value.map(|value| one_line(&format!("{name}={value}")));
        let Some(lines) = self.section(section) else {
            return self
                .0
                .extend(line.into_iter().flat_map(|line| [one_line(&format!("[{section}]")), line]));
        };
        let is_it = |at: &usize| entry(&self.0[*at]).is_some_and(|(own, _)| own.eq_ignore_ascii_case(name));
        let end =
            lines.clone().rfind(|&at| !self.0[at].trim().is_empty()).map_or(lines.start, |last| last + 1);
        let place = lines.clone().find(is_it).map_or(end..end, |at| at..at + 1);
        self.0.splice(place, line);
    }

    pub fn remove_section(&mut self, section: &str) {
        if let Some(lines) = self.section(section) {
            self.0.drain(lines.start - 1..lines.end);
        }
    }
}

/// A name with no folder is that of a file in Windows' own.
fn full_path(file: &str) -> String {
    if file.contains(['\\', ':', '/']) { file.into() } else { format!("C:\\{WINDOWS_FOLDER}\\{file}") }
}

impl Playback {
    pub fn profile(&self, file: &str) -> Profile {
        let text = self.world.platform().decode(&self.read_file(&full_path(file)).unwrap_or_default());
        self.count_work(text.len(), Unit::FormattedByte);
        Profile(text.replace("\r\n", "\n").split_terminator(['\r', '\n']).map(String::from).collect())
    }

    pub fn change_profile(&mut self, file: &str, change: impl FnOnce(&mut Profile)) -> Outcome {
        let mut profile = self.profile(file);
        change(&mut profile);
        let text: String = profile.0.iter().flat_map(|line| [line, "\r\n"]).collect();
        self.write_file(&full_path(file), self.world.platform().encode(&text))
    }
}
