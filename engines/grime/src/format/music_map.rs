//! `.imt` cue maps, which name the piece that each music state plays, and each piece's `.jmm` file.

use std::collections::BTreeMap;

use greenroom_core::{Error, Result};

use super::{decode_text, encode_text};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    pub file: String,
    /// Pieces that share a number other than 0 take over from each other at the same place.
    pub sync: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MusicMap {
    pub pieces: BTreeMap<i32, Piece>,
}

impl MusicMap {
    pub fn read(bytes: &[u8]) -> Self {
        let (mut map, mut cue) = (Self::default(), None);
        for line in decode_text(bytes).to_ascii_lowercase().lines().map(str::trim) {
            let after =
                |key: &str| line.split_whitespace().skip_while(|&word| word != key).nth(1)?.parse().ok();
            if line.starts_with(".cuebutton") {
                cue = after("id").map(|state| (state, after("sync").unwrap_or(0)));
            } else if line.starts_with(".playfile")
                && let Some(((state, sync), file)) = cue.take().zip(line.split('"').nth(1))
            {
                map.pieces.insert(state, Piece { file: file.replace('\\', "/"), sync });
            }
        }
        map
    }

    pub fn write(&self) -> Vec<u8> {
        let cue = |(state, Piece { file, sync }): (&i32, &Piece)| {
            format!(
                ".cuebutton id {state} x 0 y 0 sync {sync} type state\r\n.playfile trim 127 \"{file}\"\r\n"
            )
        };
        encode_text(&format!("/*\r\n{}*/\r\n", self.pieces.iter().map(cue).collect::<String>()))
    }
}

/// In milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CuePoints {
    pub start: f64,
    /// At the first of these it goes back to the second.
    pub jump: Option<[f64; 2]>,
}

impl CuePoints {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(bytes).to_ascii_lowercase();
        let after = |key: &str, place: usize| {
            text.split_whitespace().skip_while(|&word| word != key).nth(place)?.parse::<f64>().ok()
        };
        let start = after(".start", 1).ok_or_else(|| Error::damaged("cue points with no .start"))?;
        let jump = after(".jump", 1).zip(after(".jump", 2)).filter(|(from, to)| from > to);
        Ok(Self { start, jump: jump.map(Into::into) })
    }
}
