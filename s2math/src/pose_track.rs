//! A pose that changes with time, through keyframes. Internal to the engine.

use crate::Pose;
use crate::keyframes::Interpolation;
use crate::rotation::{from_vector, to_vector};
use glam::DVec3;

/// Keys, and the path through them. It holds its first pose before them. After them it holds the
/// last, or else loops, with each lap starting at the pose at which the one before ended.
#[derive(Clone, Debug, PartialEq)]
pub struct PoseTrack {
    keys: Box<[(f64, Pose)]>,
    interpolation: Interpolation,
    loops: bool,
}

impl PoseTrack {
    /// The other methods need a key at least, valid poses, and times that increase.
    pub fn new(keys: Box<[(f64, Pose)]>, interpolation: Interpolation, loops: bool) -> Self {
        Self { keys, interpolation, loops }
    }

    /// What [`new`](Self::new) took.
    pub fn parts(&self) -> (&[(f64, Pose)], Interpolation, bool) {
        (&self.keys, self.interpolation, self.loops)
    }

    /// The pose at a time.
    pub fn sample(&self, time: f64) -> Pose {
        let (start, period) = (self.keys[0].0, self.keys[self.keys.len() - 1].0 - self.keys[0].0);
        let laps = if self.loops && period > 0.0 { ((time - start) / period) as u64 } else { 0 };
        let mut pose = self.in_lap(time - laps as f64 * period);
        let (mut gain, mut left) = (self.gain(), laps);
        while left > 0 {
            pose = if left & 1 == 1 { gain * pose } else { pose };
            (gain, left) = (gain * gain, left >> 1);
            gain.rotation = gain.rotation.normalize();
        }
        Pose::new(pose.position, pose.rotation.normalize())
    }

    /// What takes the first key to the last.
    fn gain(&self) -> Pose {
        let (first, last) = (self.keys[0].1, self.keys[self.keys.len() - 1].1);
        if first == last { Pose::IDENTITY } else { last * first.inverse() }
    }

    fn in_lap(&self, time: f64) -> Pose {
        let next = self.keys.partition_point(|&(at, _)| at <= time);
        let (start, from) = self.keys[next.saturating_sub(1)];
        if next == 0 || next == self.keys.len() || self.interpolation == Interpolation::Step {
            return from;
        }
        let (span, means) = self.piece(next - 1);
        let (time, share) = (time - start, (time - start) / span);
        let mut ways = means.map(|mean| mean * time);
        if self.interpolation == Interpolation::Cubic {
            let (first, mut last) = (self.knot(next - 1), self.knot(next));
            last[1] = vector_rate(means[1] * span, last[1]);
            for (at, way) in ways.iter_mut().enumerate() {
                let [early, late] = [first[at], last[at]].map(|rate| rate - means[at]);
                *way += (early * (1.0 - share) - late * share) * (time * (1.0 - share));
            }
        }
        Pose::new(from.position + ways[0], from_vector(ways[1]) * from.rotation)
    }

    /// The length of the piece after a key, and its mean velocity and spin.
    fn piece(&self, key: usize) -> (f64, [DVec3; 2]) {
        let ((start, from), (end, to)) = (self.keys[key], self.keys[key + 1]);
        let ways =
            [to.position - from.position, to_vector(to.rotation * from.rotation.conjugate())];
        (end - start, ways.map(|way| way / (end - start)))
    }

    /// The velocity and the spin at a key: those of the parabola through it and its neighbours, but
    /// no more than three times that of either piece. So a pose that is held stays put.
    fn knot(&self, key: usize) -> [DVec3; 2] {
        let last = self.keys.len() - 1;
        if (key == 0 || key == last) && !self.loops {
            return [DVec3::ZERO; 2];
        }
        let (before, mut coming) = self.piece(if key == 0 { last - 1 } else { key - 1 });
        let (after, mut going) = self.piece(if key == last { 0 } else { key });
        if key == 0 {
            coming = coming.map(|rate| self.gain().rotation.conjugate() * rate);
        } else if key == last {
            going = going.map(|rate| self.gain().rotation * rate);
        }
        [0, 1].map(|at| {
            let rate = (coming[at] * after + going[at] * before) / (before + after);
            let is_reversal = rate.dot(coming[at]) < 0.0 || rate.dot(going[at]) < 0.0;
            let most = 3.0 * coming[at].length().min(going[at].length());
            if is_reversal { DVec3::ZERO } else { rate.clamp_length_max(most) }
        })
    }
}

/// The rate of a rotation vector, of π at most, whose rotation has this angular velocity.
fn vector_rate(vector: DVec3, spin: DVec3) -> DVec3 {
    let (angle, across) = (vector.length(), vector.cross(spin));
    let factor = match angle > 1e-3 {
        true => (1.0 - angle / 2.0 / libm::tan(angle / 2.0)) / (angle * angle),
        false => 1.0 / 12.0,
    };
    spin - across / 2.0 + vector.cross(across) * factor
}
