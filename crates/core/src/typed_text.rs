//! Text as people's editors and spreadsheets save it.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// Reads UTF-8, or else Windows-1252.
pub fn guessed_text(bytes: &[u8]) -> String {
    let encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    encoding.decode_without_bom_handling(bytes).0.into_owned()
}

/// Reads UTF-8, UTF-16 with a byte-order mark, or else Windows-1252. Every kind of line end becomes `\n`.
pub fn typed_text(bytes: &[u8]) -> String {
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => guessed_text(bytes),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let saved: [&[u8]; 4] =
            [b"\xc3\xa9\na", b"\xef\xbb\xbf\xc3\xa9\r\na", b"\xff\xfe\xe9\0\r\0\n\0a\0", b"\xe9\ra"];
        assert_eq!(saved.map(super::typed_text), ["é\na"; 4]);
    }
}
