//! The telephone's two laws of companding (ITU-T G.711): a sign, three bits of segment and four of step.

pub fn mu_law(code: u8) -> i16 {
    const BIAS: i16 = 132;
    let code = !code;
    let size = ((i16::from(code & 15) * 8 + BIAS) << (code >> 4 & 7)) - BIAS;
    if code < 0x80 { size } else { -size }
}

pub fn a_law(code: u8) -> i16 {
    let code = code ^ 0x55;
    let step = i16::from(code & 15) * 16 + 8;
    let size = (code >> 4 & 7).checked_sub(1).map_or(step, |doublings| (step + 256) << doublings);
    if code < 0x80 { -size } else { size }
}

pub fn decode(codes: &[u8], law: fn(u8) -> i16) -> Vec<i16> {
    let samples: [i16; 256] = std::array::from_fn(|code| law(code as u8));
    codes.iter().map(|&code| samples[usize::from(code)]).collect()
}
