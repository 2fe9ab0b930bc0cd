//! Finds out what has come, changed and gone between two frames.

use s2api::Pose;
use std::hash::{Hash, Hasher};

/// Stands for all that a record says, so that comparing one reads little memory.
#[derive(Default)]
pub struct Digest(u64);

impl Digest {
    #[inline]
    pub fn of(value: impl Hash) -> Self {
        let mut digest = Self::default();
        value.hash(&mut digest);
        digest
    }

    #[inline]
    pub fn numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        numbers.into_iter().for_each(|number| self.write_u64(number.to_bits()));
    }

    #[inline]
    pub fn pose(&mut self, pose: Pose) {
        if pose == Pose::IDENTITY {
            self.write_u8(1);
        } else {
            self.numbers(crate::recording::format::placement(pose));
        }
    }
}

impl Hasher for Digest {
    /// The halves of a wide product, folded. The factor is 2⁶⁴ over the golden ratio.
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
        self.write_u64(rest.iter().fold(1, |word, &byte| word << 8 | u64::from(byte)));
    }

    #[inline]
    fn write_u8(&mut self, value: u8) {
        self.write_u64(value.into());
    }

    #[inline]
    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    #[inline]
    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The digest of what the recording last said of each slot.
#[derive(Default)]
pub struct Mirror {
    slots: Vec<Option<Seen>>,
    /// Flips at each frame.
    tide: bool,
    present: usize,
    visited: usize,
}

#[derive(Clone, Copy)]
struct Seen {
    digest: u64,
    tide: bool,
}

impl Mirror {
    /// Marks a slot as present, once in a frame, and says whether it must be written.
    #[inline]
    pub fn is_news(&mut self, slot: u32, Digest(digest): Digest) -> bool {
        if slot as usize >= self.slots.len() {
            self.slots.resize(slot as usize + 1, None);
        }
        let old = self.slots[slot as usize].replace(Seen { digest, tide: self.tide });
        self.present += usize::from(old.is_none());
        self.visited += 1;
        old.is_none_or(|old| old.digest != digest)
    }

    /// Reports the slots that were present in the last frame, but not in this one.
    pub fn end_frame(&mut self, mut gone: impl FnMut(u32)) {
        if self.visited != self.present {
            for (slot, seen) in self.slots.iter_mut().enumerate() {
                if seen.take_if(|seen| seen.tide != self.tide).is_some() {
                    gone(slot as u32);
                }
            }
        }
        self.present = std::mem::take(&mut self.visited);
        self.tide = !self.tide;
    }
}
