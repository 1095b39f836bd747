//! The PKWARE Data Compression Library's "implode", with uncoded literals.

use greenroom_core::{Error, Reader, Result};

/// How many codes have each length in bits, from 1. Symbols take the codes in order.
const LENGTH_CODES: [u32; 8] = [0, 1, 3, 3, 4, 3, 2, 0];
const DISTANCE_CODES: [u32; 8] = [0, 1, 0, 2, 4, 15, 26, 16];
/// For each length symbol, the least length; symbols from 8 on have one more extra bit each.
const LEAST_LENGTHS: [usize; 16] = [3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264];
const END: usize = 519;
const WINDOW_BITS: u32 = 6;

struct Bits<'a, 'b> {
    reader: &'a mut Reader<'b>,
    held: u32,
    count: u32,
}

impl Bits<'_, '_> {
    #[inline]
    fn take(&mut self, count: u32) -> Result<u32> {
        if self.count < count {
            self.held |= u32::from(self.reader.u8()?) << self.count;
            self.count += 8;
        }
        let value = self.held & ((1 << count) - 1);
        (self.held, self.count) = (self.held >> count, self.count - count);
        Ok(value)
    }

    /// Codes are stored inverted, and both sets are complete.
    fn symbol(&mut self, codes: &[u32; 8]) -> Result<u32> {
        let (mut rank, mut shorter) = (0, 0);
        for &count in codes {
            rank = rank * 2 + (self.take(1)? ^ 1);
            if rank < count {
                break;
            }
            (rank, shorter) = (rank - count, shorter + count);
        }
        Ok(shorter + rank)
    }
}

/// Appends one stream to `output`, and stops early once that is `limit` bytes long.
pub fn explode(reader: &mut Reader, output: &mut Vec<u8>, limit: usize) -> Result<()> {
    let window_bits = match reader.array()? {
        [0, bits @ 4..=6] => u32::from(bits),
        [1, 4..=6] => return Err(Error::unsupported("an imploded stream with coded literals")),
        _ => return Err(reader.damaged("not an imploded stream")),
    };
    let (start, mut bits) = (output.len(), Bits { reader, held: 0, count: 0 });
    while output.len() < limit {
        if bits.take(1)? == 0 {
            output.push(bits.take(8)? as u8);
            continue;
        }
        let symbol = bits.symbol(&LENGTH_CODES)?;
        let length = LEAST_LENGTHS[symbol as usize] + bits.take(symbol.saturating_sub(7))? as usize;
        if length == END {
            break;
        }
        let low_bits = if length == 2 { 2 } else { window_bits };
        let distance = 1 + (bits.symbol(&DISTANCE_CODES)? << low_bits | bits.take(low_bits)?) as usize;
        if distance > output.len() - start {
            return Err(bits.reader.damaged("a copy reaches back before the stream"));
        }
        for _ in 0..length.min(limit - output.len()) {
            output.push(output[output.len() - distance]);
        }
    }
    Ok(())
}

#[derive(Default)]
struct BitWriter {
    bytes: Vec<u8>,
    count: usize,
}

impl BitWriter {
    fn put(&mut self, value: usize, count: u32) {
        for bit in 0..count {
            self.bytes.resize(self.count / 8 + 1, 0);
            self.bytes[self.count / 8] |= ((value >> bit & 1) << (self.count % 8)) as u8;
            self.count += 1;
        }
    }

    fn symbol(&mut self, codes: &[u32; 8], mut symbol: u32) {
        let mut first = 0;
        for (length, &count) in (1..).zip(codes) {
            if symbol < count {
                return self.put(!(first + symbol).reverse_bits() as usize >> (32 - length), length);
            }
            (symbol, first) = (symbol - count, (first + count) * 2);
        }
    }

    /// Of at least 3.
    fn length(&mut self, length: usize) {
        let symbol =
            if length == 3 { 0 } else { LEAST_LENGTHS.partition_point(|&least| least <= length) - 1 };
        self.put(1, 1);
        self.symbol(&LENGTH_CODES, symbol as u32);
        self.put(length - LEAST_LENGTHS[symbol], symbol.saturating_sub(7) as u32);
    }
}

pub fn implode(bytes: &[u8]) -> Vec<u8> {
    let (mut bits, mut last_seen, mut at) = (BitWriter::default(), vec![0; 4096], 0);
    bits.put((WINDOW_BITS as usize) << 8, 16);
    while at < bytes.len() {
        let hash = bytes[at..].iter().take(3).fold(0, |hash, &byte| (hash * 61 + usize::from(byte)) % 4096);
        let earlier = std::mem::replace(&mut last_seen[hash], at);
        let length =
            bytes[at..].iter().zip(&bytes[earlier..]).take(END - 1).take_while(|(a, b)| a == b).count();
        if length >= 3 && (1..=64 << WINDOW_BITS).contains(&(at - earlier)) {
            bits.length(length);
            bits.symbol(&DISTANCE_CODES, (at - earlier - 1) as u32 >> WINDOW_BITS);
            bits.put(at - earlier - 1, WINDOW_BITS);
            at += length;
        } else {
            bits.put(usize::from(bytes[at]) << 1, 9);
            at += 1;
        }
    }
    bits.length(END);
    bits.bytes
}
