//! `.imt` cue maps: the file that each music state plays.

use std::collections::BTreeMap;

use super::{decode_text, encode_text};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MusicMap {
    pub files: BTreeMap<i32, String>,
}

impl MusicMap {
    pub fn read(bytes: &[u8]) -> Self {
        let (mut map, mut state) = (Self::default(), None);
        for line in decode_text(bytes).to_ascii_lowercase().lines().map(str::trim) {
            if line.starts_with(".cuebutton") {
                state = line
                    .split_whitespace()
                    .skip_while(|&word| word != "id")
                    .nth(1)
                    .and_then(|id| id.parse().ok());
            } else if line.starts_with(".playfile")
                && let Some((state, file)) = state.take().zip(line.split('"').nth(1))
            {
                map.files.insert(state, file.replace('\\', "/"));
            }
        }
        map
    }

    pub fn write(&self) -> Vec<u8> {
        let cue = |(state, file): (&i32, &String)| {
            format!(".cuebutton id {state} x 0 y 0 sync 0 type state\r\n.playfile trim 127 \"{file}\"\r\n")
        };
        encode_text(&format!("/*\r\n{}*/\r\n", self.files.iter().map(cue).collect::<String>()))
    }
}
