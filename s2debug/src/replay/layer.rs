//! Numbers that change from frame to frame, for many items. `page/src/layer.js` reads them.
//!
//! An item is written only when one of its numbers has strayed beyond its tolerance. A layer that
//! is too large is thinned: it then speaks only of the frames that are multiples of its stride.

use super::motion::power_of_two;

#[derive(Clone, Default)]
pub(super) struct Layer {
    /// The stride is two to this power.
    thinnings: u32,
    /// The one that is being added.
    frame: u32,
    items: Vec<Item>,
    numbers: usize,
}

#[derive(Clone, Default)]
struct Item {
    /// The frame from which each value holds, and its length.
    updates: Vec<(u32, u32)>,
    values: Vec<f32>,
    is_set: bool,
}

/// A number, and how far from it the page may be.
pub(super) type Reading = (f64, f64);

impl Item {
    fn last(&self) -> &[f32] {
        let length = self.updates.last().map_or(0, |&(_, length)| length as usize);
        &self.values[self.values.len() - length..]
    }

    fn numbers(&self) -> usize {
        self.updates.len() + self.values.len()
    }

    /// Replaces the last value if that is of the same frame.
    fn push(&mut self, frame: u32, value: impl ExactSizeIterator<Item = f32>) {
        if let Some((_, length)) = self.updates.pop_if(|last| last.0 >= frame) {
            self.values.truncate(self.values.len() - length as usize);
        }
        self.updates.push((frame, value.len() as u32));
        self.values.extend(value);
    }
}

/// The roundest number within the tolerance, as zeros compress well.
fn rounded(&(value, tolerance): &Reading) -> f32 {
    let quantum = power_of_two(tolerance);
    (if quantum.is_normal() { (value / quantum).round_ties_even() * quantum + 0.0 } else { value })
        as f32
}

impl Layer {
    /// Whether the layer speaks of the frame that is being added. If not, nothing need be set.
    pub fn is_due(&self) -> bool {
        self.frame.trailing_zeros() >= self.thinnings
    }

    /// An item that isn't set in a frame that is due has no value.
    pub fn set(&mut self, item: usize, readings: &[Reading]) {
        if !self.is_due() || readings.is_empty() {
            return;
        } else if item >= self.items.len() {
            self.items.resize_with(item + 1, Item::default);
        }
        let item = &mut self.items[item];
        item.is_set = true;
        let holds = |(old, &(new, tolerance)): (&f32, &Reading)| {
            (f64::from(*old) - new).abs() <= tolerance || old.to_bits() == (new as f32).to_bits()
        };
        if item.last().len() != readings.len() || !item.last().iter().zip(readings).all(holds) {
            self.numbers -= item.numbers();
            item.push(self.frame, readings.iter().map(rounded));
            self.numbers += item.numbers();
        }
    }

    pub fn end_frame(&mut self) {
        if self.is_due() {
            for item in &mut self.items {
                if !std::mem::take(&mut item.is_set) && !item.last().is_empty() {
                    self.numbers -= item.numbers();
                    item.push(self.frame, std::iter::empty());
                    self.numbers += item.numbers();
                }
            }
        }
        self.frame += 1;
    }

    pub fn numbers(&self) -> usize {
        self.numbers
    }

    /// Whether it speaks of more frames than its first.
    pub fn can_thin(&self) -> bool {
        self.numbers > 0 && 1 << self.thinnings < self.frame
    }

    /// Doubles the stride.
    pub fn thin(&mut self) {
        self.thinnings += 1;
        for item in &mut self.items {
            let old = std::mem::take(item);
            let mut values = old.values.iter().copied();
            for (frame, length) in old.updates {
                let frame = frame.next_multiple_of(1 << self.thinnings);
                item.push(frame, values.by_ref().take(length as usize));
            }
        }
        self.numbers = self.items.iter().map(Item::numbers).sum();
    }

    /// Words of 32 bits: the stride; the number of items, and that of each one's updates; for each
    /// update, the frames since the item's last; the length of each; and their numbers, each as its
    /// exclusive or with that of the item's last update. All their lowest bytes come first, and so on.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![1 << self.thinnings, self.items.len() as u32];
        let (mut gaps, mut lengths, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for item in &self.items {
            let (mut last_frame, mut last, mut rest) = (0, &[][..], item.values.as_slice());
            let updates = &item.updates[..item.updates.partition_point(|it| it.0 < self.frame)];
            words.push(updates.len() as u32);
            for &(frame, length) in updates {
                let value;
                (value, rest) = rest.split_at(length as usize);
                gaps.push(frame - last_frame);
                lengths.push(length);
                let olds = last.iter().chain(std::iter::repeat(&0.0f32));
                values
                    .extend(value.iter().zip(olds).map(|(new, old)| new.to_bits() ^ old.to_bits()));
                (last_frame, last) = (frame, value);
            }
        }
        words.extend([gaps, lengths, values].into_iter().flatten());
        let plane = |shift: u32| words.iter().map(move |word| (word >> shift) as u8);
        [0, 8, 16, 24].into_iter().flat_map(plane).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn value_at(layer: &Layer, frame: u32) -> Option<f32> {
        let item = layer.items.first()?;
        let before = item.updates.iter().take_while(|update| update.0 <= frame);
        let end: u32 = before.clone().map(|update| update.1).sum();
        (before.last()?.1 > 0).then(|| item.values[end as usize - 1])
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn a_thinned_layer_is_right_at_the_frames_that_it_keeps(
            values in prop::collection::vec(prop::option::weighted(0.8, -1.0..1.0), 1..80),
            thin_after in prop::collection::vec(0..80usize, 0..4),
        ) {
            let mut layer = Layer::default();
            for (frame, value) in values.iter().enumerate() {
                layer.set(0, value.map(|value| (value, 0.3)).as_slice());
                layer.end_frame();
                if thin_after.contains(&frame) {
                    layer.thin();
                }
            }
            for (frame, value) in values.iter().enumerate().step_by(1 << layer.thinnings) {
                let found = value_at(&layer, frame as u32).map(f64::from);
                prop_assert_eq!(found.is_some(), value.is_some());
                prop_assert!((found.unwrap_or_default() - value.unwrap_or_default()).abs() <= 0.3);
            }
        }
    }
}
