//! `script.tab` and `grim.tab`: every line of text, by id.

use std::collections::BTreeMap;

use super::{decode_text, encode_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cipher {
    Plain,
    Grim,
    Emi,
}

impl Cipher {
    /// Scrambles, and unscrambles.
    fn apply(self, bytes: &[u8]) -> Vec<u8> {
        let mut seed = 0x16u32;
        let mut mask = || match self {
            Self::Plain => 0,
            Self::Grim => 0xdd,
            Self::Emi => {
                // Microsoft's `rand`, scaled to 1..=255.
                seed = seed.wrapping_mul(0x343fd).wrapping_add(0x26_9ec3);
                (((seed >> 16) & 0x7fff) as f32 / 32767.0 * 254.0 + 1.0) as u8
            }
        };
        bytes.iter().map(|byte| byte ^ mask()).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextTable {
    /// By id, in lower case.
    pub lines: BTreeMap<String, String>,
}

impl TextTable {
    pub fn read(bytes: &[u8]) -> Self {
        let plain = match bytes.split_first_chunk() {
            Some((b"RCNE", body)) => {
                // Both games use this tag. The wrong key leaves control characters.
                let noise = |cipher: &Cipher| {
                    let sample = cipher.apply(&body[..body.len().min(512)]);
                    sample
                        .iter()
                        .filter(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace())
                        .count()
                };
                [Cipher::Emi, Cipher::Grim].into_iter().min_by_key(noise).unwrap_or(Cipher::Emi).apply(body)
            }
            Some((b"DOEL", body)) => body.to_vec(),
            _ => bytes.to_vec(),
        };
        let (mut table, mut last) = (Self::default(), String::new());
        for line in decode_text(&plain).lines().filter(|line| !line.starts_with('\x1a')) {
            if let Some((id, text)) = line.split_once('\t') {
                last = id.to_ascii_lowercase();
                table.lines.insert(last.clone(), text.into());
            } else if let Some(continued) = table.lines.get_mut(&last) {
                continued.push_str(line);
            }
        }
        table
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|(id, text)| format!("{id}\t{text}\r\n")).collect()
    }

    pub fn write(&self, cipher: Cipher) -> Vec<u8> {
        let tag = if cipher == Cipher::Plain { b"DOEL" } else { b"RCNE" };
        [tag.as_slice(), &cipher.apply(&encode_text(&self.text()))].concat()
    }

    /// Splits a script's `/id/text` into its id and its words: the table's, or else its own.
    pub fn look_up<'a>(&'a self, message: &'a str) -> (Option<&'a str>, &'a str) {
        match message.strip_prefix('/').and_then(|rest| rest.split_once('/')) {
            Some((id, own)) => {
                (Some(id), self.lines.get(&id.to_ascii_lowercase()).map_or(own, String::as_str))
            }
            None => (None, message),
        }
    }
}
