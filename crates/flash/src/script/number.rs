//! Numbers to text and back. Flash works a digit at a time in floating point, and so must we to print the same.

const DIGITS: usize = 15;

/// ECMAScript's ToInt32.
pub fn wrapped(number: f64) -> i32 {
    if number.abs() < 9e18 { number as i64 as i32 } else { (number % 4_294_967_296.0) as i64 as i32 }
}

/// As the processor converts: what does not fit is the least integer.
pub fn truncated(number: f64) -> i32 {
    if (-2_147_483_648.0..2_147_483_648.0).contains(&number) { number as i32 } else { i32::MIN }
}

fn times_ten_to(number: f64, power: i32) -> f64 {
    let squares = std::iter::successors(Some(10.0_f64), |square| Some(square * square));
    let factors = squares.take(32).enumerate().filter(|(bit, _)| power.unsigned_abs() >> bit & 1 != 0);
    factors.fold(number, |number, (_, factor)| if power > 0 { number * factor } else { number / factor })
}

pub fn to_text(number: f64) -> String {
    if number == f64::from(number as i32) {
        return (number as i32).to_string();
    }
    let sign = if number < 0.0 { "-" } else { "" };
    if !number.is_finite() {
        return if number.is_nan() { "NaN".into() } else { format!("{sign}Infinity") };
    }
    let guess = (f64::from(libm::ilogb(number)) * std::f64::consts::LOG10_2).round() as i32;
    let scaled = |power: i32| times_ten_to(number.abs(), -power);
    let mut power = guess - i32::from(scaled(guess) < 1.0);
    power += i32::from(scaled(power) >= 10.0);
    let (mut rest, mut whole, is_plain) = (scaled(power), 0_u64, (-5..DIGITS as i32).contains(&power));
    for _ in 0..=DIGITS {
        (whole, rest) = (whole * 10 + rest as u64, rest.fract() * 10.0);
    }
    let digits = ((whole + 5) / 10).to_string();
    power += digits.len() as i32 - DIGITS as i32;
    let digits = digits.trim_end_matches('0');
    let pointed = |before: usize| match digits.split_at_checked(before) {
        Some((whole, fraction)) if !fraction.is_empty() => format!("{whole}.{fraction}"),
        _ => format!("{digits:0<before$}"),
    };
    match usize::try_from(power) {
        _ if !is_plain => format!("{sign}{}e{power:+}", pointed(1)),
        Ok(power) => format!("{sign}{}", pointed(power + 1)),
        Err(_) => format!("{sign}0.{}{digits}", "0".repeat(power.unsigned_abs() as usize - 1)),
    }
}

/// Whether it begins with a minus, and what follows the sign.
pub fn unsigned(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn leading_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Digits of any number, kept to 32 bits.
pub fn wrapping_integer(text: &str, radix: u32) -> Option<i32> {
    let (is_negative, digits) = unsigned(text);
    let add = |sum: i32, digit: char| {
        Some(sum.wrapping_mul(radix as i32).wrapping_add(digit.to_digit(radix)? as i32))
    };
    let size = digits.chars().try_fold(0, add).filter(|_| !digits.is_empty())?;
    Some(if is_negative { size.wrapping_neg() } else { size })
}

/// The decimal number that a text begins with, and the rest of the text.
pub fn leading_decimal(text: &str) -> Option<(f64, &str)> {
    let (is_negative, text) = unsigned(text.trim_start_matches([' ', '\t', '\r', '\n']));
    let (whole, rest) = leading_digits(text);
    let (fraction, mut rest) = rest.strip_prefix('.').map_or(("", rest), leading_digits);
    if rest.len() == text.len() {
        return None;
    }
    let (mut power, mut digits) = (whole.len() as i32, [whole, fraction].concat());
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        rest = leading_digits(unsigned(exponent).1).1;
        power =
            power.wrapping_add(wrapping_integer(&exponent[..exponent.len() - rest.len()], 10).unwrap_or(0));
    } else {
        // Further points are passed over.
        digits
            .extend(rest.chars().take_while(|&it| it == '.' || it.is_ascii_digit()).filter(|&it| it != '.'));
    }
    let worth = |(place, digit): (i32, u8)| times_ten_to((digit - b'0').into(), power.wrapping_sub(place));
    let size =
        (1..).zip(digits.bytes()).take(crate::limits::NUMBER_BYTES).map(worth).fold(0.0, |sum, it| sum + it);
    Some((if is_negative { -size } else { size }, rest))
}

pub fn is_octal(text: &str) -> bool {
    let digits = unsigned(text).1;
    digits.starts_with('0') && digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
}

pub fn from_text(text: &str, version: u8) -> f64 {
    let integer = |digits, radix| wrapping_integer(digits, radix).map_or(f64::NAN, f64::from);
    match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) if version >= 6 => integer(digits, 16),
        _ if version >= 6 && is_octal(text) => integer(text, 8),
        _ if version >= 5 => {
            leading_decimal(text).filter(|(_, rest)| rest.is_empty()).map_or(f64::NAN, |it| it.0)
        }
        _ => leading_decimal(text).map_or(0.0, |it| it.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fifteen_digits_are_printed() {
        let printed =
            [0.1 + 0.2, 1.0 / 3.0, -2.5, 1e15, 123_456_789_012.0, 0.000_025, 2.5e-7, -0.0].map(to_text);
        assert_eq!(
            printed,
            ["0.3", "0.333333333333333", "-2.5", "1e+15", "123456789012", "0.000025", "2.5e-7", "0"]
        );
    }

    #[test]
    fn each_version_reads_numbers_its_own_way() {
        assert_eq!([4, 5, 6].map(|version| to_text(from_text("0x10", version))), ["0", "NaN", "16"]);
        assert_eq!([4, 5, 6].map(|version| to_text(from_text("010", version))), ["10", "10", "8"]);
        assert_eq!([4, 5].map(|version| to_text(from_text("12 eggs", version))), ["12", "NaN"]);
    }
}
