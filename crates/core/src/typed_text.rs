//! Text as people's editors and spreadsheets save it.

use encoding_rs::UTF_8;

use crate::{Error, Result};

/// Reads UTF-8, or the UTF-16 that a byte-order mark names. Every kind of line end becomes `\n`.
pub fn typed_text(bytes: &[u8]) -> Result<String> {
    let (text, encoding, has_errors) = UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if has_errors {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(Error::invalid(format!(
            "line {line} is not {} text; save the file as UTF-8",
            encoding.name()
        )));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::typed_text;

    #[test]
    fn marks_and_line_ends_make_no_difference_and_another_encoding_is_named() {
        for saved in [&b"\xc3\xa9\ra"[..], b"\xef\xbb\xbf\xc3\xa9\r\na", b"\xff\xfe\xe9\0\r\0\n\0a\0"] {
            assert_eq!(typed_text(saved).unwrap(), "é\na");
        }
        assert!(typed_text(b"a\r\xe9").unwrap_err().cause().starts_with("line 2 is not UTF-8"));
    }
}
