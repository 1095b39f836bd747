//! The inside of a sector (ECMA-130 and CD-ROM XA).

pub const SECTOR_BYTES: usize = 2048;
pub const RAW_SECTOR_BYTES: usize = 2352;
pub(super) const FRAMES_PER_SECOND: u32 = 75;

pub(super) type RawSector = [u8; RAW_SECTOR_BYTES];

pub(super) const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];
const FORM_2: u8 = 0x20;

/// What an image keeps of each sector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Data,
    /// All but the sync and the header.
    Mode2,
    Raw,
    Audio,
}

impl Layout {
    pub(super) fn data(self, stored: &[u8]) -> &[u8] {
        let start = match self {
            Self::Data | Self::Audio => 0,
            Self::Mode2 => 8,
            Self::Raw if stored[15] == 2 => 24,
            Self::Raw => 16,
        };
        &stored[start..][..SECTOR_BYTES]
    }

    pub(super) fn raw(self, stored: &[u8], number: u32) -> Option<RawSector> {
        match self {
            Self::Data => None,
            Self::Mode2 => Some(addressed(number, &stored[..RAW_SECTOR_BYTES - 16])),
            Self::Raw | Self::Audio => stored.first_chunk().copied(),
        }
    }
}

fn addressed(number: u32, body: &[u8]) -> RawSector {
    // Addresses count from the two seconds of lead-in.
    let frames = number.wrapping_add(2 * FRAMES_PER_SECOND);
    let seconds = frames / FRAMES_PER_SECOND;
    let address = [seconds / 60 % 100, seconds % 60, frames % FRAMES_PER_SECOND];
    let mut sector = [0; RAW_SECTOR_BYTES];
    sector[..12].copy_from_slice(&SYNC);
    sector[12..15].copy_from_slice(&address.map(|part| (part / 10 * 16 + part % 10) as u8));
    sector[15] = 2;
    sector[16..][..body.len()].copy_from_slice(body);
    sector
}

/// A Mode 2 sector with its codes. `body` is the subheader, twice, and then the data.
pub(super) fn mode_2(number: u32, body: &[u8]) -> RawSector {
    let mut sector = addressed(number, body);
    let form_2 = sector[18] & FORM_2 != 0;
    let end = if form_2 { 2348 } else { 2072 };
    let code = detection_code(&sector[16..end]);
    sector[end..end + 4].copy_from_slice(&code.to_le_bytes());
    if !form_2 {
        // Mode 2 leaves the header out of the correction code.
        let header = [12, 13, 14, 15].map(|at| std::mem::take(&mut sector[at]));
        add_parity(&mut sector[12..], 43, 24, |column, step| column + 43 * step);
        add_parity(&mut sector[12..], 26, 43, |diagonal, step| (43 * diagonal + 44 * step) % 1118);
        sector[12..16].copy_from_slice(&header);
    }
    sector
}

fn detection_code(bytes: &[u8]) -> u32 {
    const TABLE: [u32; 256] = {
        let (mut table, mut index) = ([0; 256], 0);
        while index < 256 * 8 {
            let code = if index % 8 == 0 { index as u32 / 8 } else { table[index / 8] };
            table[index / 8] = (code >> 1) ^ ((code & 1) * 0xd801_8001);
            index += 1;
        }
        table
    };
    bytes.iter().fold(0, |code, &byte| (code >> 8) ^ TABLE[usize::from(code as u8 ^ byte)])
}

/// Two Reed-Solomon check words for each of `vectors`, which run through the 16-bit words at `word`.
fn add_parity(bytes: &mut [u8], vectors: usize, length: usize, word: impl Fn(usize, usize) -> usize) {
    const fn doubled(value: u8) -> u8 {
        (value << 1) ^ ((value >> 7) * 0x1d)
    }
    const THIRD: [u8; 256] = {
        let (mut table, mut value) = ([0; 256], 0);
        while value < 256 {
            table[(doubled(value as u8) ^ value as u8) as usize] = value as u8;
            value += 1;
        }
        table
    };
    for (vector, half) in (0..vectors).flat_map(|vector| [(vector, 0), (vector, 1)]) {
        let (sum, weighted) = (0..length)
            .map(|step| bytes[2 * word(vector, step) + half])
            .fold((0, 0), |(sum, weighted), byte| (sum ^ byte, doubled(weighted ^ byte)));
        let first = THIRD[usize::from(doubled(weighted) ^ sum)];
        let at = 2 * (vectors * length + vector) + half;
        (bytes[at], bytes[at + 2 * vectors]) = (first, first ^ sum);
    }
}
