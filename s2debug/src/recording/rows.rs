//! Tables of rows of words, of which a frame holds those that changed.
//!
//! A row is how far its slot is from the last one's and its length, as postcard's varints, and then
//! each word's exclusive or with its old value, or with zero. Words go in pairs: a byte with the
//! length of each in a nibble, and their bytes, least first, without leading zeros. A row of no
//! words is gone.

use super::format::{self, Change, Table};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct RowWriter {
    rows: Vec<Vec<u64>>,
    bytes: Vec<u8>,
    last_slot: u32,
}

impl RowWriter {
    pub fn set(&mut self, slot: u32, words: &[u64]) {
        self.write(slot, words);
    }

    /// Inlined, it is unrolled for a row of known length.
    #[inline(always)]
    fn write(&mut self, slot: u32, words: &[u64]) {
        if slot as usize >= self.rows.len() {
            if words.is_empty() {
                return;
            }
            self.rows.resize_with(slot as usize + 1, Vec::new);
        }
        let (row, bytes) = (&mut self.rows[slot as usize], &mut self.bytes);
        if row.len() == words.len() && row.iter().zip(words).all(|(old, new)| old == new) {
            return;
        }
        let gap = i64::from(slot) - i64::from(std::mem::replace(&mut self.last_slot, slot));
        push_varint(bytes, (gap << 1 ^ gap >> 63) as u64);
        push_varint(bytes, words.len() as u64);
        row.resize(words.len(), 0);

        // Each word is stored whole, and the next overwrites its leading zeros.
        let mut end = bytes.len();
        bytes.resize(end + 9 * words.len(), 0);
        let mut lengths_at = 0;
        for (index, (old, &new)) in row[..words.len()].iter_mut().zip(words).enumerate() {
            let change = std::mem::replace(old, new) ^ new;
            let length = 8 - change.leading_zeros() as u8 / 8;
            if index % 2 == 0 {
                (lengths_at, bytes[end]) = (end, length);
                end += 1;
            } else {
                bytes[lengths_at] |= length << 4;
            }
            bytes[end..end + 8].copy_from_slice(&change.to_le_bytes());
            end += usize::from(length);
        }
        bytes.truncate(end);
    }

    #[inline]
    pub fn set_numbers<const N: usize>(&mut self, slot: u32, numbers: [f64; N]) {
        self.write(slot, &numbers.map(f64::to_bits));
    }

    pub fn clear(&mut self) {
        (0..self.rows.len()).for_each(|slot| self.set(slot as u32, &[]));
        self.rows.clear();
    }

    /// Moves the changes since the last call into a frame.
    pub fn flush(&mut self, table: Table, frame: &mut Vec<u8>) {
        if !self.bytes.is_empty() {
            format::append(frame, &Change::Rows(table, self.bytes.len() as u64));
            frame.append(&mut self.bytes);
            self.last_slot = 0;
        }
    }
}

#[inline]
fn push_varint(bytes: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

pub type Rows = BTreeMap<u32, Vec<u64>>;

/// `None` if the bytes are no rows, or `is_sound` refuses one.
pub fn read(rows: &mut Rows, mut bytes: &[u8], is_sound: impl Fn(&[u64]) -> bool) -> Option<()> {
    let mut slot = 0u32;
    while !bytes.is_empty() {
        let ((gap, count), rest) = postcard::take_from_bytes::<(i64, u32)>(bytes).ok()?;
        (slot, bytes) = (i64::from(slot).checked_add(gap)?.try_into().ok()?, rest);
        if count == 0 {
            rows.remove(&slot);
            continue;
        } else if count as usize > 2 * bytes.len() {
            return None;
        }
        let row = rows.entry(slot).or_default();
        row.resize(count as usize, 0);
        for pair in row.chunks_mut(2) {
            let lengths = *bytes.split_off_first()?;
            for (word, length) in pair.iter_mut().zip([lengths & 15, lengths >> 4]) {
                let mut change = [0; 8];
                change.get_mut(..length.into())?.copy_from_slice(bytes.split_off(..length.into())?);
                *word ^= u64::from_le_bytes(change);
            }
        }
        is_sound(row).then_some(())?;
    }
    Some(())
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
        fn rows_read_back_as_they_were_set(
            edits in prop::collection::vec(
                (0..6u32, prop::collection::vec((any::<u64>(), 0..65u32), 0..6), any::<bool>()),
                0..30,
            ),
        ) {
            let (mut writer, mut expected, mut found) = (RowWriter::default(), Rows::new(), Rows::new());
            for (slot, words, ends_frame) in edits {
                let slot = slot * slot * slot;
                let words: Vec<_> =
                    words.iter().map(|&(word, shift)| word.checked_shr(shift).unwrap_or(0)).collect();
                writer.set(slot, &words);
                expected.insert(slot, words);
                expected.retain(|_, row| !row.is_empty());
                if ends_frame {
                    prop_assert!(read(&mut found, &writer.bytes, |_| true).is_some());
                    writer.flush(Table::Poses, &mut Vec::new());
                    prop_assert_eq!(&found, &expected);
                }
            }
        }
    }
}
