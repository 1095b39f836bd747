//! The text of Windows games, in which every byte is a character.

use encoding_rs::WINDOWS_1252;

pub fn decode(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

/// A character that it lacks becomes `&#NUMBER;`.
pub fn encode(text: &str) -> Vec<u8> {
    WINDOWS_1252.encode(text).0.into_owned()
}

pub fn can_encode(text: &str) -> bool {
    !WINDOWS_1252.encode(text).2
}
