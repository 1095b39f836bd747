//! C's conversions, for `format` and for numbers as text.

use super::Library;

fn not_finite(number: f64) -> Option<String> {
    (!number.is_finite()).then(|| number.to_string().to_ascii_lowercase())
}

/// `%e`, as its digits and its exponent.
fn scientific(number: f64, decimals: usize) -> (String, i32) {
    let text = format!("{number:.decimals$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.into(), exponent.parse().unwrap_or(0))
}

/// `%g`.
pub fn general(number: f64, precision: usize, keeps_zeros: bool) -> String {
    let trimmed = |text: String| match text.contains('.') && !keeps_zeros {
        true => text.trim_end_matches('0').trim_end_matches('.').into(),
        false => text,
    };
    let precision = precision.max(1);
    not_finite(number).unwrap_or_else(|| match scientific(number, precision - 1) {
        (digits, exponent) if exponent < -4 || exponent >= precision as i32 => {
            format!("{}e{exponent:+03}", trimmed(digits))
        }
        (_, exponent) => trimmed(format!("{number:.*}", (precision as i32 - 1 - exponent) as usize)),
    })
}

struct Conversion<'a> {
    flags: &'a [u8],
    width: usize,
    precision: Option<usize>,
    letter: u8,
}

fn take<'a>(rest: &mut &'a [u8], wanted: impl Fn(&u8) -> bool) -> &'a [u8] {
    let taken;
    (taken, *rest) = rest.split_at(rest.iter().take_while(|byte| wanted(byte)).count());
    taken
}

fn size(rest: &mut &[u8]) -> Result<usize, &'static str> {
    let digits = Some(take(rest, u8::is_ascii_digit)).filter(|digits| digits.len() <= 3);
    Ok(digits
        .ok_or("invalid format (width or precision too long)")?
        .iter()
        .fold(0, |sum, digit| sum * 10 + usize::from(digit - b'0')))
}

impl<'a> Conversion<'a> {
    fn read(rest: &mut &'a [u8]) -> Result<Self, &'static str> {
        let (flags, width) = (take(rest, |byte| b"-+ #0".contains(byte)), size(rest)?);
        let precision = if take(rest, |&byte| byte == b'.').is_empty() { None } else { Some(size(rest)?) };
        Ok(Self { flags, width, precision, letter: rest.split_off_first().copied().unwrap_or(0) })
    }

    fn number(&self, number: f32) -> Result<Vec<u8>, &'static str> {
        let (whole, size, decimals) = (number as i32, f64::from(number.abs()), self.precision.unwrap_or(6));
        let (least, has) = (self.precision.unwrap_or(1), |flag: u8| self.flags.contains(&flag));
        let sign = |negative: bool| {
            [("-", negative), ("+", has(b'+')), (" ", has(b' '))]
                .into_iter()
                .find(|sign| sign.1)
                .map_or("", |sign| sign.0)
        };
        let marked = |mark: &'static str| if has(b'#') && whole != 0 { mark } else { "" };
        let (prefix, digits) = match self.letter.to_ascii_lowercase() {
            b'c' => return Ok(vec![whole as u8]),
            b'd' | b'i' => (sign(whole < 0), format!("{:0least$}", whole.unsigned_abs())),
            b'u' => ("", format!("{:0least$}", whole as u32)),
            b'o' => (marked("0"), format!("{whole:0least$o}")),
            b'x' => (marked("0x"), format!("{whole:0least$x}")),
            b'f' => (sign(number < 0.0), not_finite(size).unwrap_or_else(|| format!("{size:.decimals$}"))),
            b'g' => (sign(number < 0.0), general(size, decimals, has(b'#'))),
            b'e' => {
                let (digits, exponent) = scientific(size, decimals);
                (sign(number < 0.0), not_finite(size).unwrap_or_else(|| format!("{digits}e{exponent:+03}")))
            }
            _ => return Err("invalid option in `format'"),
        };
        let width = if has(b'0') && !has(b'-') { self.width.saturating_sub(prefix.len()) } else { 0 };
        let text = format!("{prefix}{digits:0>width$}");
        Ok(if self.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }.into())
    }
}

pub fn format(c: &Library) -> Result<Vec<u8>, String> {
    let template = c.need_bytes(0)?;
    let (mut rest, mut result, mut argument) = (&template[..], Vec::new(), 0);
    while let Some(&byte) = rest.split_off_first() {
        if byte != b'%' || rest.strip_prefix(b"%").map(|after| rest = after).is_some() {
            result.push(byte);
            continue;
        }
        argument += 1;
        if let [digit @ b'1'..=b'9', b'$', after @ ..] = rest {
            (argument, rest) = (usize::from(digit - b'0'), after);
        }
        let conversion = Conversion::read(&mut rest)?;
        let text = match conversion.letter {
            b's' => c
                .need_bytes(argument)?
                .iter()
                .copied()
                .take(conversion.precision.unwrap_or(usize::MAX))
                .collect(),
            b'q' => {
                let escaped =
                    |&byte: &u8| b"\"\\\n".contains(&byte).then_some(b'\\').into_iter().chain([byte]);
                [b'"']
                    .into_iter()
                    .chain(c.need_bytes(argument)?.iter().flat_map(escaped))
                    .chain([b'"'])
                    .collect()
            }
            _ => conversion.number(c.need_number(argument)?)?,
        };
        let padding = vec![b' '; conversion.width.saturating_sub(text.len())];
        result.extend(
            if conversion.flags.contains(&b'-') { [text, padding] } else { [padding, text] }.concat(),
        );
        super::strings::check_length(result.len())?;
    }
    Ok(result)
}
