//! The spin that contacts see of a rod.
//!
//! A contact's arms and responses are those of the step's start. A rod is so easy to spin about its
//! length that, once it has swung a little, a spin about where its length was would tumble it with
//! thousands of times the energy. So its slot holds its spin as if it had not swung: in axes that
//! follow its length, but not its roll. Other bodies need none of this, since only the least of
//! three moments can be far from the rest; and a jointed rod can't have it, since its joints need
//! the true spin.

use crate::sim::body::Body;
use glam::{DQuat, DVec3};
use s2math::lanes::{Lanes, MAX_LANES, Quad, Quaternion, Vector3};
use s2math::wide;

/// A body is a rod if its greatest moment is this many times its least.
const LEAST_RATIO: f64 = 16.0;

/// The direction of a rod's length in the world.
#[inline]
pub(super) fn length_axis(body: &Body) -> Option<DVec3> {
    let moments = body.lopsided_moments()?;
    (moments.max_element() > LEAST_RATIO * moments.min_element() && body.joints.is_empty())
        .then(|| body.pose.rotation * DVec3::AXES[moments.min_position()])
}

/// The rods of a pack. Every other lane keeps its bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Rods<V> {
    /// Along the length, now; zero for what is no rod.
    axis: Vector3<V>,
    /// Since the step's start.
    swing: Quaternion<V>,
}

impl<V: Lanes> Rods<V> {
    pub fn new(axes: &[Quad<V>; MAX_LANES]) -> Self {
        wide!(V, {
            let axis = Vector3::truncate(V::gather(
                #[inline(always)]
                |lane| axes[lane],
            ));
            Self { axis, swing: Quaternion::identity() }
        })
    }

    /// As [`Self::in_world`], for one lane.
    pub fn lane_in_world(&self, lane: usize, seen: DVec3) -> DVec3 {
        let is_rod = [self.axis.x, self.axis.y, self.axis.z].iter().any(|it| it.lane(lane) != 0.0);
        let swing = DQuat::from_array(self.swing.to_array().map(|it| it.lane(lane)));
        if is_rod { swing.normalize() * seen } else { seen }
    }

    #[inline(always)]
    fn select(&self, of_rod: Vector3<V>, otherwise: Vector3<V>) -> Vector3<V> {
        Vector3::select(V::zero().less(self.axis.dot(self.axis)), of_rod, otherwise)
    }

    /// The true spin, from that in the slot.
    #[inline(always)]
    pub fn in_world(&self, seen: Vector3<V>) -> Vector3<V> {
        self.select(self.swing.rotate(seen), seen)
    }

    /// Follows a substep's turn. Takes the true spin's mean and change, and returns the slot's.
    #[inline(always)]
    pub fn follow(
        &mut self,
        turn: Quaternion<V>,
        seen: Vector3<V>,
        [mean, change]: [Vector3<V>; 2],
    ) -> [Vector3<V>; 2] {
        wide!(V, {
            let (spin, axis) = (self.swing.rotate(seen) + change, turn.rotate(self.axis));
            let scale = (V::splat(1.0) + self.axis.dot(axis)).inverse_above(V::splat(1e-6));
            self.swing = Quaternion::from_tangent(self.axis.cross(axis) * scale) * self.swing;
            self.axis = axis;
            let seen_change = self.swing.inverse().rotate(spin) - seen;
            let seen_mean = seen.add_scaled(seen_change, V::splat(0.5));
            [self.select(seen_mean, mean), self.select(seen_change, change)]
        })
    }
}
