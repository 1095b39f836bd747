//! MovUtils: Windows' folders, and small jobs on text and bits.

use serde::{Deserialize, Serialize};

use super::rows::{NO_DESKTOP, idle, plain};
use super::{Xtra, XtraTerms};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MovieUtilities;

/// How many characters come before the word or line of this number, from 1, and how many up to its end.
fn place_of(text: &str, number: i32, is_word: bool) -> [usize; 2] {
    let (mut start, mut parts) = (0, Vec::new());
    for part in text.split(|letter: char| if is_word { letter.is_ascii_whitespace() } else { letter == '\r' })
    {
        let end = start + part.chars().count();
        parts.extend((!is_word || end > start).then_some([start + 1, end]));
        start = end + 1;
    }
    parts.get((number as usize).wrapping_sub(1)).copied().unwrap_or_default()
}

fn dollars(text: &str) -> String {
    let amount = text.trim().parse::<f64>().ok().filter(|it| it.is_finite()).unwrap_or(0.0);
    let mut written = format!("{:.2}", amount.abs());
    for comma in (1..written.len().saturating_sub(5)).rev().step_by(3) {
        written.insert(comma, ',');
    }
    format!("{}${written}", if amount < 0.0 { "-" } else { "" })
}

fn of_text(table: &mut XtraTerms) {
    type Change = fn(&str) -> String;
    type Test = fn(&char) -> bool;
    let changes: [(&str, Change); 7] = [
        ("mNoPunct", |text| text.replace(|letter: char| letter.is_ascii_punctuation(), "")),
        ("mToUpperCase", str::to_ascii_uppercase),
        ("mToLowerCase", str::to_ascii_lowercase),
        ("mTrimWhiteChars", |text| text.trim_ascii().into()),
        ("mCRtoCRLF", |text| text.replace("\r\n", "\r").replace('\r', "\r\n")),
        ("mCRLFtoCR", |text| text.replace("\r\n", "\r")),
        ("mDollarFormat", dollars),
    ];
    for (name, change) in changes {
        plain(table, name, move |_, it| change(&it.text[0]));
    }
    let tests: [(&str, Test); 11] = [
        ("mIsAlphaNum", char::is_ascii_alphanumeric),
        ("mIsAlpha", char::is_ascii_alphabetic),
        ("mIsUpper", char::is_ascii_uppercase),
        ("mIsLower", char::is_ascii_lowercase),
        ("mIsDigit", char::is_ascii_digit),
        ("mIsPunctuation", char::is_ascii_punctuation),
        ("mIsWhiteSpace", char::is_ascii_whitespace),
        ("mIsPrintable", |letter| (' '..='~').contains(letter)),
        ("mIsGraphic", char::is_ascii_graphic),
        ("mIsControl", char::is_ascii_control),
        ("mIsHex", char::is_ascii_hexdigit),
    ];
    for (name, test) in tests {
        plain(table, name, move |_, it| it.text[0].chars().next().is_some_and(|first| test(&first)));
    }
    for (part, is_word) in [("Word", true), ("Line", false)] {
        for (side, end) in ["Start", "End"].into_iter().enumerate() {
            plain(table, &format!("mGet{part}{end}"), move |_, it| {
                place_of(&it.text[0], it.number[1], is_word)[side]
            });
        }
    }
}

fn of_bits(table: &mut XtraTerms) {
    type Sum = fn(i32, i32) -> i32;
    let sums: [(&str, Sum); 9] = [
        ("mBitSet", |bits, place| bits | 1i32.wrapping_shl(place as u32)),
        ("mBitClear", |bits, place| bits & !1i32.wrapping_shl(place as u32)),
        ("mBitTest", |bits, place| bits.wrapping_shr(place as u32) & 1),
        ("mBitShiftL", |bits, _| bits << 1),
        ("mBitShiftR", |bits, _| bits >> 1),
        ("mBitAnd", |one, other| one & other),
        ("mBitOr", |one, other| one | other),
        ("mBitXOr", |one, other| one ^ other),
        ("mBitNot", |bits, _| !bits),
    ];
    for (name, sum) in sums {
        plain(table, name, move |_, it| sum(it.number[0], it.number[1]));
    }
    plain(table, "mBitStringToNumber", |_, it| u32::from_str_radix(it.text[0].trim(), 2).unwrap_or(0) as i32);
}

impl Xtra for MovieUtilities {
    fn terms(table: &mut XtraTerms) {
        plain(table, "mGetVolName", |playback, it| {
            playback.drive(&it.text[0]).map(|it| playback.volume_name(it)).unwrap_or_default()
        });
        plain(table, "mGetSystemPath", |playback, _| playback.system_folder("SYSTEM", ""));
        plain(table, "mGetWindowsPath", |playback, _| playback.system_folder("", ""));
        of_text(table);
        of_bits(table);
        idle(table, "mSetDefaultPath mGetNamedWindowHdl", 0, NO_DESKTOP);
        table.missing_methods(
            "mGetChildWindowNames mDrawLine mDrawOval mDrawRect mDrawRoundRect mDrawPoly mDrawPie mPrintLandscape \
             mStageToCast mStageToDIB mStageToPICT mGetMessage",
        );
    }
}
