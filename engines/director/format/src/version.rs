use std::fmt;

use serde::{Deserialize, Serialize};

/// A release of Director, in hundredths: 404 is 4.0.4 and 850 is 8.5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Version(pub u16);

impl Version {
    pub const D2: Self = Self(200);
    pub const D4: Self = Self(400);
    pub const D5: Self = Self(500);
    pub const D6: Self = Self(600);
    pub const D7: Self = Self(700);
    pub const D8: Self = Self(800);
    pub const D8_5: Self = Self(850);
    pub const D10: Self = Self(1000);
    pub const D11: Self = Self(1100);
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 100, self.0 / 10 % 10)?;
        match self.0 % 10 {
            0 => Ok(()),
            patch => write!(f, ".{patch}"),
        }
    }
}

/// Where a movie was made, which decides the character set of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Platform {
    Mac,
    Windows,
}

impl Platform {
    fn encoding(self) -> &'static encoding_rs::Encoding {
        match self {
            Self::Mac => encoding_rs::MACINTOSH,
            Self::Windows => encoding_rs::WINDOWS_1252,
        }
    }

    /// Every byte is one character, and [`Self::encode`] gives it back.
    pub fn decode(self, bytes: &[u8]) -> String {
        self.encoding().decode_without_bom_handling(bytes).0.into_owned()
    }

    pub fn narrowed(self, utf8: &[u8]) -> Vec<u8> {
        self.encode(&String::from_utf8_lossy(utf8))
    }

    /// A character that the set lacks becomes `?`.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let byte = |character: char| match *self.encoding().encode(character.encode_utf8(&mut [0; 4])).0 {
            [byte] => byte,
            _ => b'?',
        };
        if text.is_ascii() { text.as_bytes().to_vec() } else { text.chars().map(byte).collect() }
    }
}
