//! Curves in time.

use crate::error::mismatch;
use crate::limits::{MAX_KEYFRAMES, MAX_LENGTH, MAX_MAGNITUDE, MIN_TIME_STEP};
use crate::{Result, check};
use s2math::keyframes::{Interpolation, Sample, Track};
use std::sync::Arc;

/// A number that changes with time. Clones share the keys.
///
/// Each key is a time in seconds and a value, and the times increase. The first value holds before
/// the keys, and the last after them unless the curve is [looping](Self::looping).
///
/// ```
/// # use s2api::prelude::*;
/// let sweep = Keyframes::cubic([(0.0, 0.0), (2.0, 1.5), (4.0, 0.0)]).looping();
/// assert_eq!(sweep.value(6.0)?, 1.5);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Keyframes {
    track: Arc<Track>,
    /// Found once, so that sampling doesn't go through all keys.
    verdict: Result<()>,
}

impl Keyframes {
    fn new(keys: impl IntoIterator<Item = (f64, f64)>, interpolation: Interpolation) -> Self {
        let track =
            Track::new(keys.into_iter().take(MAX_KEYFRAMES + 1).collect(), interpolation, false);
        Self { verdict: check_keys(track.keys()), track: Arc::new(track) }
    }

    /// Each value holds until the next key.
    pub fn step(keys: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(keys, Interpolation::Step)
    }

    /// It goes from key to key at a steady rate.
    pub fn linear(keys: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(keys, Interpolation::Linear)
    }

    /// It goes through the keys with no jump in its rate, and never overshoots one. It starts and
    /// ends at rest, unless it is looping.
    pub fn cubic(keys: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(keys, Interpolation::Cubic)
    }

    /// Repeats it from the first key to the last, for ever. Each lap starts at the value at which
    /// the one before ended, so one from 0 to 2π keeps turning.
    pub fn looping(self) -> Self {
        Self { track: Arc::new(self.track.looping()), ..self }
    }

    /// Its value at a time, in seconds. Fails if that or a key is bad.
    pub fn value(&self, time: f64) -> Result<f64> {
        self.sample(time).map(|sample| sample.value)
    }

    /// Its rate of change just after a time, per second.
    pub fn rate(&self, time: f64) -> Result<f64> {
        self.sample(time).map(|sample| sample.rate)
    }

    fn sample(&self, time: f64) -> Result<Sample> {
        Ok(self.lower()?.sample(check::signed("the time", time, MAX_MAGNITUDE)?, 0.0))
    }

    pub(crate) fn lower(&self) -> Result<&Arc<Track>> {
        self.verdict.clone().map(|()| &self.track)
    }

    pub(crate) fn lift(track: Arc<Track>) -> Self {
        Self { track, verdict: Ok(()) }
    }
}

fn check_keys(keys: &[(f64, f64)]) -> Result<()> {
    check_times(keys.iter().map(|key| key.0))?;
    keys.iter().enumerate().try_for_each(|(index, &(_, value))| {
        let checked = check::signed("the value", value, MAX_LENGTH);
        checked.map(drop).map_err(|error| error.within(format_args!("key {index}")))
    })
}

pub(super) fn check_times(times: impl ExactSizeIterator<Item = f64>) -> Result<()> {
    if times.len() == 0 {
        return Err(mismatch("a curve needs a key"));
    }
    check::count("keys", times.len(), MAX_KEYFRAMES)?;
    let mut previous = f64::NEG_INFINITY;
    times.enumerate().try_for_each(|(index, time)| {
        let place = |error: crate::Error| error.within(format_args!("key {index}"));
        check::signed("the time", time, MAX_MAGNITUDE).map_err(place)?;
        if time - previous < MIN_TIME_STEP {
            return Err(place(check::bad_number(
                "the time",
                time,
                format_args!("after {previous:?}"),
            )));
        }
        previous = time;
        Ok(())
    })
}
