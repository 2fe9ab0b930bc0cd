//! Packs fields of any width, least significant bit first. `page/src/bits.js` reads them.

use std::io::{self, Write};

#[derive(Clone, Debug, Default)]
pub(super) struct BitWriter {
    words: Vec<u64>,
    bit_count: u64,
}

impl BitWriter {
    pub fn byte_count(&self) -> usize {
        self.bit_count.div_ceil(8) as usize
    }

    /// `value` must fit in `width` bits, and `width` be under 64.
    pub fn push(&mut self, value: u64, width: u32) {
        let used = (self.bit_count % 64) as u32;
        match self.words.last_mut() {
            Some(last) if used > 0 => {
                *last |= value << used;
                if used + width > 64 {
                    self.words.push(value >> (64 - used));
                }
            }
            _ if width > 0 => self.words.push(value),
            _ => {}
        }
        self.bit_count += u64::from(width);
    }

    /// The exponential Golomb code, in which zero takes one bit.
    pub fn push_count(&mut self, count: usize) {
        let shifted = count as u64 + 1;
        let width = shifted.ilog2();
        self.push(1 << width, width + 1);
        self.push(shifted - (1 << width), width);
    }

    /// A width, in six bits, then each value at that width, in the order 0, -1, 1, -2, ...
    pub fn push_signed<const N: usize>(&mut self, values: [i64; N]) {
        let folded = values.map(|value| ((value << 1) ^ (value >> 63)) as u64);
        let width = u64::BITS - folded.iter().fold(0, |all, value| all | value).leading_zeros();
        self.push(width.into(), 6);
        for value in folded {
            self.push(value, width);
        }
    }

    /// Pads the bits with zeros to a whole number of words, and then of base64 groups.
    pub fn write_base64(&self, out: &mut impl Write) -> io::Result<()> {
        const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let (mut bytes, mut text) = (Vec::new(), Vec::new());
        for words in self.words.chunks(3 * 1024) {
            bytes.clear();
            bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
            bytes.resize(bytes.len().next_multiple_of(3), 0);
            text.clear();
            for group in bytes.chunks_exact(3) {
                let bits = u32::from_be_bytes([0, group[0], group[1], group[2]]);
                text.extend([18, 12, 6, 0].map(|shift| DIGITS[(bits >> shift) as usize & 63]));
            }
            out.write_all(&text)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn base64_matches_the_standard() {
        let mut bits = BitWriter::default();
        for &byte in b"foobar" {
            bits.push(byte.into(), 8);
        }
        let mut text = Vec::new();
        bits.write_base64(&mut text).unwrap();
        assert_eq!(text, b"Zm9vYmFyAAAA");
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn fields_pack_as_they_would_bit_by_bit(
            fields in prop::collection::vec((any::<u64>(), 0..64u32), 0..40),
        ) {
            let (mut bits, mut expected) = (BitWriter::default(), Vec::new());
            for (value, width) in fields {
                bits.push(value & ((1 << width) - 1), width);
                expected.extend((0..width).map(|bit| value >> bit & 1));
            }
            expected.resize(expected.len().next_multiple_of(64), 0);
            let packed = bits.words.iter().flat_map(|word| (0..64).map(move |bit| word >> bit & 1));
            prop_assert_eq!(packed.collect::<Vec<_>>(), expected);
        }
    }
}
