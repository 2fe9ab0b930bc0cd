//! What a runner tells the driver: a stream of little-endian `f64`s.
//!
//! Each sample is its step, its number of bodies, and 13 numbers for each body. After the last
//! come `END`, the four numbers of the [`Summary`], the number of step times, and those.

use std::io::{self, Write};

use bench_scenes::{Frame, State};
use glam::{DQuat, DVec3};

use crate::Result;

/// Stands where a sample's step would.
const END: f64 = -1.0;

/// The states of one world's bodies at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// The number of steps taken, not counting the warm-up.
    pub step: usize,
    /// A state for each body, in the world's order.
    pub states: Vec<State>,
}

/// A run's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    /// The mean time of a step of one world, or the whole time of a batch of rays or a world's life.
    pub step_seconds: f64,
    /// The process's peak resident memory, where the system tells.
    pub peak_bytes: Option<u64>,
    /// The number of rays that hit.
    pub hits: usize,
    /// The sum of their distances.
    pub hit_distance: f64,
}

/// All that a run has told.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// In order of time, and then of world. The final states are always there.
    pub samples: Vec<Sample>,
    /// The seconds of each timed step, for a scene of one world.
    pub step_times: Vec<f64>,
    /// The totals.
    pub summary: Summary,
}

impl Report {
    /// Reads a runner's output, or returns `None` if it is cut short.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let numbers = &mut bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes);
        let mut samples = Vec::new();
        loop {
            let step = numbers.next()?;
            if step == END {
                let [step_seconds, peak, hits, hit_distance] = take(numbers)?;
                let peak_bytes = (peak > 0.0).then_some(peak as u64);
                let summary =
                    Summary { step_seconds, peak_bytes, hits: hits as usize, hit_distance };
                let steps = numbers.next()? as usize;
                let step_times = (0..steps).map(|_| numbers.next()).collect::<Option<_>>()?;
                return Some(Self { samples, step_times, summary });
            }
            let bodies = numbers.next()? as usize;
            let states = (0..bodies).map(|_| take_state(numbers)).collect::<Option<_>>()?;
            samples.push(Sample { step: step as usize, states });
        }
    }
}

fn take<const N: usize>(numbers: &mut impl Iterator<Item = f64>) -> Option<[f64; N]> {
    let mut taken = [0.0; N];
    for number in &mut taken {
        *number = numbers.next()?;
    }
    Some(taken)
}

fn take_state(numbers: &mut impl Iterator<Item = f64>) -> Option<State> {
    let position = DVec3::from(take(numbers)?);
    // Engines that work in f32 keep their quaternions at unit length only roughly.
    let rotation = DQuat::from_array(take(numbers)?).normalize();
    let [velocity, spin] = [take(numbers)?, take(numbers)?].map(DVec3::from);
    Some(State { frame: Frame { position, rotation }, velocity, spin })
}

/// Writes a report as the run goes, or nothing if it has nowhere to write.
pub(crate) struct Writer<W> {
    output: Option<W>,
    pub step_times: Vec<f64>,
}

impl<W: Write> Writer<W> {
    pub fn new(output: Option<W>) -> Self {
        Self { output, step_times: Vec::new() }
    }

    pub fn sample(
        &mut self,
        step: usize,
        states: impl ExactSizeIterator<Item = Result<State>>,
    ) -> Result<()> {
        let Some(output) = &mut self.output else { return Ok(()) };
        put(output, [step as f64, states.len() as f64])?;
        for state in states {
            let State { frame, velocity, spin } = state?;
            put(output, frame.position.to_array())?;
            put(output, frame.rotation.to_array())?;
            put(output, velocity.to_array())?;
            put(output, spin.to_array())?;
        }
        Ok(())
    }

    pub fn finish(self, summary: Summary) -> io::Result<()> {
        let Some(mut output) = self.output else { return Ok(()) };
        let Summary { step_seconds, peak_bytes, hits, hit_distance } = summary;
        let peak = peak_bytes.unwrap_or(0) as f64;
        put(&mut output, [END, step_seconds, peak, hits as f64, hit_distance])?;
        put(&mut output, [self.step_times.len() as f64])?;
        self.step_times.iter().try_for_each(|&seconds| put(&mut output, [seconds]))?;
        output.flush()
    }
}

fn put<const N: usize>(output: &mut impl Write, numbers: [f64; N]) -> io::Result<()> {
    output.write_all(numbers.map(f64::to_le_bytes).as_flattened())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_is_read_as_written_and_a_cut_one_is_refused() {
        let rotation = DQuat::from_xyzw(0.5, -0.5, 0.5, 0.5);
        let frame = Frame { position: DVec3::new(1.0, 2.0, 3.0), rotation };
        let states = vec![State { frame, velocity: DVec3::X, spin: DVec3::Z }, State::default()];
        let summary =
            Summary { step_seconds: 0.25, peak_bytes: Some(4096), hits: 3, hit_distance: 7.5 };
        let mut bytes = Vec::new();
        let mut writer = Writer::new(Some(&mut bytes));
        writer.step_times = vec![0.2, 0.3];
        writer.sample(10, states.iter().copied().map(Ok)).unwrap();
        writer.finish(summary).unwrap();

        let samples = vec![Sample { step: 10, states }];
        assert_eq!(
            Report::decode(&bytes),
            Some(Report { samples, step_times: vec![0.2, 0.3], summary })
        );
        assert!((0..bytes.len()).all(|length| Report::decode(&bytes[..length]).is_none()));
    }
}
