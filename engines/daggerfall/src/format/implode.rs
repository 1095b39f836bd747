//! Writes the PKWARE Data Compression Library's "implode". The `explode` crate only reads it.

/// How many codes have each length in bits, from 1. Symbols take the codes in order.
const LENGTH_CODES: [u32; 8] = [0, 1, 3, 3, 4, 3, 2, 0];
const DISTANCE_CODES: [u32; 8] = [0, 1, 0, 2, 4, 15, 26, 16];
/// For each length symbol, the least length; symbols from 8 on have one more extra bit each.
const LEAST_LENGTHS: [usize; 16] = [3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264];
const END: usize = 519;
const WINDOW_BITS: u32 = 6;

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
