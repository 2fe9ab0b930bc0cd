//! The motion stream: the poses of all tracks, frame after frame. `page/src/motion.js` decodes it.
//!
//! A track's pose is its exact first pose plus seven whole counts of a quantum, three for the
//! position and four for the quaternion. So what never moves is exact and free, and distance from
//! the origin costs no accuracy.
//!
//! A frame is the number of tracks whose counts changed; then, for each of them, how many tracks
//! were skipped to reach it, and how far the position's and the rotation's changes differ from
//! their previous changes. Smooth motion makes those differences small.

use super::bits::BitWriter;
use s2api::Pose;

/// Quanta in a part's radius.
const RESOLUTION: f64 = 4096.0;
/// Larger parts get no coarser quanta than a part of this radius, in metres.
const LARGEST_RADIUS: f64 = 0.5;
/// Keeps every difference exact in JavaScript's doubles.
const LARGEST_COUNT: i64 = 1 << 49;

#[derive(Clone, Debug, Default)]
pub(super) struct MotionEncoder {
    pub bits: BitWriter,
    tracks: Vec<TrackState>,
    /// The tracks that have moved in the open frame, and their new counts.
    moved: Vec<(usize, [i64; 7])>,
}

#[derive(Clone, Debug)]
struct TrackState {
    start: Pose,
    /// The inverses of the quanta.
    scales: [f64; 2],
    counts: [i64; 7],
    changes: [i64; 7],
    /// Of the last differences of position and of rotation.
    widths: [u32; 2],
}

/// The quanta of position and rotation for a part that reaches `radius` from its origin. Both move
/// its surface by about the same length.
pub(super) fn quanta(radius: f64) -> [f64; 2] {
    let radius = if radius.is_nan() { 1.0 } else { radius.clamp(1e-3, 1e3) };
    let position = radius.min(LARGEST_RADIUS) / RESOLUTION;
    [position, position / radius].map(power_of_two)
}

/// A power of two, at most `value` and over half of it.
pub(super) fn power_of_two(value: f64) -> f64 {
    f64::from_bits(value.to_bits() >> 52 << 52)
}

impl MotionEncoder {
    pub fn add_track(&mut self, start: Pose, quanta: [f64; 2]) {
        let scales = quanta.map(f64::recip);
        let (counts, changes, widths) = Default::default();
        self.tracks.push(TrackState { start, scales, counts, changes, widths });
    }

    /// At most once for each track in a frame.
    pub fn set_pose(&mut self, track: usize, pose: Pose) {
        let TrackState { start, scales, counts, .. } = &self.tracks[track];
        let [x, y, z] = ((pose.position - start.position) * scales[0]).to_array();
        let [i, j, k, w] = ((pose.rotation - start.rotation) * scales[1]).to_array();
        let now = [x, y, z, i, j, k, w].map(nearest_count);
        if now != *counts {
            self.moved.push((track, now));
        }
    }

    pub fn end_frame(&mut self) {
        self.moved.sort_unstable_by_key(|&(track, _)| track);
        self.bits.push_count(self.moved.len() as u64);
        let mut next = 0;
        for (track, counts) in self.moved.drain(..) {
            let state = &mut self.tracks[track];
            let changes = difference(counts, state.counts);
            let [x, y, z, i, j, k, w] = difference(changes, state.changes);
            (state.counts, state.changes) = (counts, changes);
            self.bits.push_count((track - next) as u64);
            self.bits.push_signed([x, y, z], &mut state.widths[0]);
            self.bits.push_signed([i, j, k, w], &mut state.widths[1]);
            next = track + 1;
        }
    }
}

/// `f64::round` would be a library call on plain x86-64.
pub(super) fn nearest_count(value: f64) -> i64 {
    ((value + 0.5f64.copysign(value)) as i64).clamp(-LARGEST_COUNT, LARGEST_COUNT)
}

fn difference(a: [i64; 7], b: [i64; 7]) -> [i64; 7] {
    std::array::from_fn(|index| a[index] - b[index])
}
