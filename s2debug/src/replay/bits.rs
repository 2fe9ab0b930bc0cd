//! Packs fields of any width, least significant bit first. `page/src/bits.js` reads them.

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
    pub fn push_count(&mut self, count: u64) {
        let width = (count + 1).ilog2();
        self.push(1 << width, width + 1);
        self.push(count + 1 - (1 << width), width);
    }

    /// How far their width is from `last_width`, as a count, and then each value at that width.
    pub fn push_signed<const N: usize>(&mut self, values: [i64; N], last_width: &mut u32) {
        let folded = values.map(fold);
        let width = u64::BITS - folded.iter().fold(0, |all, value| all | value).leading_zeros();
        self.push_count(fold(i64::from(width) - i64::from(std::mem::replace(last_width, width))));
        for value in folded {
            self.push(value, width);
        }
    }

    /// Padded with zeros to a whole number of words.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// A value's place in the order 0, -1, 1, -2, ...
pub(super) fn fold(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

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
