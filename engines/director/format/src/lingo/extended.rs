//! The 80-bit floats of Director 4's constants.

const BIAS: i32 = 16_383;

pub fn to_f64(bytes: [u8; 10]) -> f64 {
    let [high, low, fraction @ ..] = bytes;
    let exponent = i32::from(u16::from_be_bytes([high & 0x7f, low]));
    let magnitude = libm::scalbn(u64::from_be_bytes(fraction) as f64, exponent - BIAS - 63);
    if high & 0x80 == 0 { magnitude } else { -magnitude }
}

pub fn from_f64(value: f64) -> [u8; 10] {
    let (fraction, exponent) = libm::frexp(value.abs());
    let exponent = match value {
        0.0 => 0,
        _ if !value.is_finite() => 0x7fff,
        _ => (exponent + BIAS - 1) as u16,
    };
    let mut bytes = [0; 10];
    bytes[..2].copy_from_slice(&(exponent | u16::from(value.is_sign_negative()) << 15).to_be_bytes());
    bytes[2..].copy_from_slice(&(libm::scalbn(fraction, 64) as u64).to_be_bytes());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_rate_of_an_aiff_file() {
        let bytes = [0x40, 0x0e, 0xac, 0x44, 0, 0, 0, 0, 0, 0];
        assert_eq!(to_f64(bytes), 44_100.0);
        assert_eq!(from_f64(44_100.0), bytes);
    }

    #[test]
    fn every_kind_of_double_comes_back() {
        for value in [0.0, -0.1, 1e300, 5e-324, f64::INFINITY] {
            assert_eq!(to_f64(from_f64(value)), value);
        }
    }
}
