//! Quality figures, from poses and velocities alone. No engine's contacts or code are used.

mod depth;
mod joints;
mod motion;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use bench_runner::Report;
use bench_scenes::{Figure, RAY_COUNT, State, World};
use glam::{DVec3, Vec3Swizzles};

/// A finished run, to be measured.
pub struct Run<'a> {
    world: World,
    report: &'a Report,
    /// In ascending order.
    depths: OnceCell<Vec<f64>>,
}

impl<'a> Run<'a> {
    pub fn new(world: World, report: &'a Report) -> Self {
        Self { world, report, depths: OnceCell::new() }
    }

    /// Every figure is NaN if any state is missing or not finite.
    pub fn figure(&self, figure: Figure) -> f64 {
        let sound = |states: &[State]| {
            states.len() == self.world.bodies.len() && states.iter().all(is_finite)
        };
        let samples = &self.report.samples;
        match samples.last() {
            Some(end) if samples.iter().all(|sample| sound(&sample.states)) => {
                self.measure(figure, &end.states)
            }
            _ => f64::NAN,
        }
    }

    fn measure(&self, figure: Figure, end: &[State]) -> f64 {
        let (world, summary) = (&self.world, &self.report.summary);
        let followed = world.followed_body();
        let level = |state: &State| world.tilt.inverse() * state.frame.position;
        let moved = |now: &[State]| level(&now[followed]) - level(&world.bodies[followed].start());
        let depths = || self.depths.get_or_init(|| depth::overlaps(world, end));
        match figure {
            Figure::Sink => -moved(end).y,
            Figure::Slide => moved(end).xz().length(),
            Figure::Speed => motion::root_mean_square_speed(world, end),
            Figure::DepthP99 => percentile(depths(), 99),
            Figure::DepthMax => percentile(depths(), 100),
            Figure::Escaped => {
                let outside = |at: DVec3| at.y < -0.5 || at.xz().abs().cmpgt(world.reach).any();
                motion::moving(world, end).filter(|(_, state)| outside(level(state))).count() as f64
            }
            Figure::Gap => self.worst(|now| joints::gaps(world, now).fold(0.0, f64::max)),
            Figure::Stretch(length) => self.worst(|now| joints::gaps(world, now).sum()) / length,
            Figure::Limits => joints::count_past_limits(world, end) as f64,
            Figure::Energy => self.worst(|now| motion::energy_error(world, now)),
            Figure::Tip { step, expected } => {
                let sample = self.report.samples.iter().find(|sample| sample.step == step);
                let error = sample.map_or(f64::NAN, |at| moved(&at.states).distance(expected));
                error / expected.length()
            }
            Figure::Momentum => self.worst(|now| motion::momentum_error(world, now)),
            Figure::Top(point) => self.worst(|now| level(&now[followed]).distance(point)),
            Figure::Misses => RAY_COUNT as f64 - summary.hits as f64,
            Figure::MeanDistance => summary.hit_distance / summary.hits as f64,
        }
    }

    fn worst(&self, measure: impl Fn(&[State]) -> f64) -> f64 {
        self.report.samples.iter().map(|sample| measure(&sample.states)).fold(0.0, f64::max)
    }
}

fn is_finite(state: &State) -> bool {
    let vectors = [state.frame.position, state.velocity, state.spin];
    state.frame.rotation.is_finite() && vectors.iter().all(|vector| vector.is_finite())
}

/// The least of `ascending` that `percent` of them don't exceed; zero if there are none.
fn percentile(ascending: &[f64], percent: usize) -> f64 {
    let rank = (ascending.len() * percent).div_ceil(100);
    rank.checked_sub(1).map_or(0.0, |index| ascending[index])
}
