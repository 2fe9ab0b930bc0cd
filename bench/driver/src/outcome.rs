//! What an engine's runs of a scene come to.

use bench_runner::Report;
use bench_scenes::{Check, Scene};

use crate::engines::Engine;
use crate::quality;

/// A step's time is set against the mean of this many around it.
const NEIGHBOURS: usize = 50;

/// An engine's best run of one scene at one thread count.
pub struct Outcome {
    pub scene: Scene,
    pub threads: usize,
    pub engine: &'static Engine,
    pub step_seconds: f64,
    /// The largest ratio of a step's time to the mean of its neighbours'.
    pub worst_step: Option<f64>,
    pub peak_bytes: Option<u64>,
    pub figures: Vec<(Check, f64)>,
}

impl Outcome {
    pub fn of(
        scene: Scene,
        threads: usize,
        engine: &'static Engine,
        runs: &[Report],
    ) -> Option<Self> {
        let time = |report: &Report| report.summary.step_seconds;
        let best = runs.iter().min_by(|a, b| time(a).total_cmp(&time(b)))?;
        let run = quality::Run::new(scene.world(), best);
        Some(Self {
            scene,
            threads,
            engine,
            step_seconds: time(best),
            worst_step: worst_step(runs),
            peak_bytes: best.summary.peak_bytes,
            figures: scene.checks().map(|check| (check, run.figure(check.figure))).collect(),
        })
    }

    pub fn passes(&self) -> bool {
        self.figures.iter().all(|(check, value)| check.passes(*value))
    }

    /// The peers' outcomes in `all` for the same scene and thread count.
    pub fn peers<'a>(&self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        let contest = |it: &Self| (it.scene.name, it.scene.variation, it.threads);
        all.iter().filter(move |other| other.engine.is_peer && contest(other) == contest(self))
    }

    pub fn fastest_peer<'a>(&self, all: &'a [Self]) -> Option<&'a Self> {
        self.peers(all).min_by(|a, b| a.step_seconds.total_cmp(&b.step_seconds))
    }
}

/// Each step counts with its least time over the runs: an engine's spike comes back at the same
/// step, and the machine's does not. The first step, which finds every contact, is left out.
fn worst_step(runs: &[Report]) -> Option<f64> {
    let steps = runs.iter().map(|run| run.step_times.len()).min()?;
    let least = |step: usize| runs.iter().map(|run| run.step_times[step]).fold(f64::MAX, f64::min);
    let times: Vec<_> = (1..steps).map(least).collect();
    let last_start = times.len().checked_sub(NEIGHBOURS + 1)?;
    let ratio = |(step, time): (usize, &f64)| {
        let start = step.saturating_sub(NEIGHBOURS / 2).min(last_start);
        let others = times[start..=start + NEIGHBOURS].iter().sum::<f64>() - time;
        time * NEIGHBOURS as f64 / others
    };
    times.iter().enumerate().map(ratio).reduce(f64::max)
}

#[cfg(test)]
impl Outcome {
    /// One that is inside its gates, and took 20 MB.
    pub fn example(scene: &str, threads: usize, engine: &str, step_seconds: f64) -> Self {
        let (scene, engine) = (*Scene::named(scene).unwrap(), Engine::named(engine).unwrap());
        let figures = scene.checks().map(|check| (check, 0.0)).collect();
        let peak_bytes = Some(20_000_000);
        Self { scene, threads, engine, step_seconds, worst_step: None, peak_bytes, figures }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 200 steps of one second, but for these.
    fn run(spikes: &[(usize, f64)]) -> Report {
        let mut step_times = vec![1.0; 200];
        spikes.iter().for_each(|&(step, seconds)| step_times[step] = seconds);
        Report { step_times, ..Report::default() }
    }

    #[test]
    fn a_spike_counts_anywhere_but_in_the_first_step() {
        assert_eq!(worst_step(&[run(&[(0, 9.0)])]), Some(1.0));
        for step in [1, 100, 199] {
            assert_eq!(worst_step(&[run(&[(step, 3.0)])]), Some(3.0), "{step}");
        }
    }

    #[test]
    fn neighbours_reach_25_steps_each_way() {
        assert_eq!(worst_step(&[run(&[(100, 60.0), (125, 51.0)])]), Some(30.0));
        assert_eq!(worst_step(&[run(&[(100, 60.0), (126, 51.0)])]), Some(60.0));
    }

    #[test]
    fn a_spike_counts_only_if_every_run_has_it() {
        let runs = [run(&[(40, 2.0), (120, 8.0)]), run(&[(40, 2.5)])];
        assert_eq!(worst_step(&runs), Some(2.0));
        assert_eq!(worst_step(&[Report::default()]), None);
    }
}
