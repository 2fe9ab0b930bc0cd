//! A number that changes with time, through keyframes. Internal to the engine.

/// How a [`Track`] gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// Each value holds until the next key.
    Step,
    /// At a steady rate.
    Linear,
    /// With a continuous rate, and never past either key.
    Cubic,
}

/// A value and its rate of change.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// In any unit.
    pub value: f64,
    /// In that unit per second.
    pub rate: f64,
}

impl Sample {
    /// A value that doesn't change.
    pub const fn still(value: f64) -> Self {
        Self { value, rate: 0.0 }
    }

    /// The point `time` along the cubic that goes from this to `end` in `span`.
    pub fn towards(self, end: Self, span: f64, time: f64) -> Self {
        let (share, mean) = (time / span, (end.value - self.value) / span);
        let square = 3.0 * mean - 2.0 * self.rate - end.rate;
        let cube = self.rate + end.rate - 2.0 * mean;
        Self {
            value: self.value + time * (self.rate + share * (square + share * cube)),
            rate: self.rate + share * (2.0 * square + 3.0 * share * cube),
        }
    }
}

/// Keys, and the curve through them. It holds its first value before them. After them it holds the
/// last, or else loops, with each lap starting at the value at which the one before ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// Each a time and a value.
    keys: Box<[(f64, f64)]>,
    interpolation: Interpolation,
    loops: bool,
}

impl Track {
    /// The other methods need a key at least, finite numbers, and times that increase.
    pub fn new(keys: Box<[(f64, f64)]>, interpolation: Interpolation, loops: bool) -> Self {
        Self { keys, interpolation, loops }
    }

    /// What [`new`](Self::new) took.
    pub fn parts(&self) -> (&[(f64, f64)], Interpolation, bool) {
        let Self { keys, interpolation, loops } = self;
        (keys, *interpolation, *loops)
    }

    /// The same, looping.
    pub fn looping(&self) -> Self {
        Self { loops: true, ..self.clone() }
    }

    /// Each a time and a value.
    pub fn keys(&self) -> &[(f64, f64)] {
        &self.keys
    }

    /// The least and greatest value that it ever has.
    pub fn range(&self) -> [f64; 2] {
        let values = || self.keys.iter().map(|&(_, value)| value);
        let gain = if self.loops { self.lap().1 } else { 0.0 };
        [
            if gain < 0.0 { f64::NEG_INFINITY } else { values().fold(f64::INFINITY, f64::min) },
            if gain > 0.0 { f64::INFINITY } else { values().fold(f64::NEG_INFINITY, f64::max) },
        ]
    }

    /// The value at a time, on the piece of the curve that `time + lean` lies in. A small `lean`
    /// picks the side of a key, whatever rounding has done to `time`.
    pub fn sample(&self, time: f64, lean: f64) -> Sample {
        let (period, gain) = self.lap();
        let loops = self.loops && period > 0.0;
        let laps = if loops { libm::floor((time + lean - self.keys[0].0) / period) } else { 0.0 };
        let (time, base) = (time - laps.max(0.0) * period, laps.max(0.0) * gain);
        let next = self.keys.partition_point(|&(at, _)| at <= time + lean);
        // Rounding may leave a later lap's time just outside the keys.
        let next = if loops && laps >= 0.0 { next.clamp(1, self.keys.len() - 1) } else { next };
        let own = match next.checked_sub(1) {
            None => Sample::still(self.keys[0].1),
            Some(last) if next == self.keys.len() => Sample::still(self.keys[last].1),
            Some(piece) => self.along(piece, time - self.keys[piece].0),
        };
        Sample { value: base + own.value, ..own }
    }

    /// The time and the change in value from the first key to the last.
    fn lap(&self) -> (f64, f64) {
        let (first, last) = (self.keys[0], self.keys[self.keys.len() - 1]);
        (last.0 - first.0, last.1 - first.1)
    }

    /// The length and the mean rate of the piece after a key.
    fn piece(&self, key: usize) -> (f64, f64) {
        let (from, to) = (self.keys[key], self.keys[key + 1]);
        (to.0 - from.0, (to.1 - from.1) / (to.0 - from.0))
    }

    fn along(&self, piece: usize, time: f64) -> Sample {
        let (start, (span, rate)) = (self.keys[piece].1, self.piece(piece));
        match self.interpolation {
            Interpolation::Step => Sample::still(start),
            Interpolation::Linear => Sample { value: start + rate * time, rate },
            Interpolation::Cubic => self.knot(piece).towards(self.knot(piece + 1), span, time),
        }
    }

    /// The rate at a key is that of the parabola through it and its neighbours, but no more than
    /// three times that of either piece, which keeps both cubics monotone.
    fn knot(&self, key: usize) -> Sample {
        let (value, last) = (self.keys[key].1, self.keys.len() - 1);
        let pieces = match key == 0 || key == last {
            true if !self.loops => return Sample::still(value),
            true => [last - 1, 0],
            false => [key - 1, key],
        };
        let [(before, coming), (after, going)] = pieces.map(|piece| self.piece(piece));
        if coming * going <= 0.0 {
            return Sample::still(value);
        }
        let most = 3.0 * coming.abs().min(going.abs());
        let rate = (after * coming + before * going) / (before + after);
        Sample { value, rate: rate.max(-most).min(most) }
    }
}
