//! What a pack of joints keeps of its bodies and its frames.

use super::Env;
use super::bodies::{Response, quad};
use super::pivot::Pivot;
use super::sweep::PackBodies;
use crate::constraint::{Ends, Row};
use crate::sim::joint::Joint;
use s2math::Pose;
use s2math::lanes::{Lanes, MAX_LANES, Quad, Quaternion, Spatial, Symmetric3, Vector3};
use s2math::wide;
use std::mem::offset_of;

/// Rounding leaves a row along a locked axis less than this share of its bodies' whole response.
const HELD: f64 = 1e-11;

/// An impulse on B, and the moments about A's and B's centres that go with it. A gets opposites.
#[derive(Clone, Copy, Default)]
pub(super) struct Wrench<V> {
    pub linear: Vector3<V>,
    pub angular: [Vector3<V>; 2],
}

impl<V: Lanes> Wrench<V> {
    #[inline(always)]
    pub fn add(&mut self, row: &Row<V>, impulse: V) {
        self.linear = self.linear.add_scaled(row.linear, impulse);
        self.angular[0] = self.angular[0].add_scaled(row.angular[0], impulse);
        self.angular[1] = self.angular[1].add_scaled(row.angular[1], impulse);
    }

    #[inline(always)]
    pub fn dot(&self, row: &Row<V>) -> V {
        self.linear.dot(row.linear)
            + self.angular[0].dot(row.angular[0])
            + self.angular[1].dot(row.angular[1])
    }
}

/// In the order of use.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct JointPack<V> {
    pub responses: [Response<V>; 2],
    /// A kick repeats what the last substep's impulses did, along the old rows and with the old
    /// inertias. This turns it to the new: an impulse on B, and what each body's spin gains.
    pub correction: (Vector3<V>, [Vector3<V>; 2]),
    pub pivot: Pivot<V>,
    /// A row that responds less than this, times its unit squared, is one that the bodies' locks
    /// hold already.
    pub least_response: V,
    /// Whether any lane has `inverse_moments`.
    is_lopsided: bool,
    /// In the bodies' frames, as are `frames`.
    arms: [Vector3<V>; 2],
    /// From A's centre to B's, at the step's start.
    offset: Vector3<V>,
    /// The impulse on B, and the moment about its frame, summed over the substeps.
    pub total: Spatial<V>,
    frames: [Quaternion<V>; 2],
    /// Of a body whose inertia changes as it turns; otherwise zero.
    inverse_moments: [Vector3<V>; 2],
}

impl<V: Lanes> JointPack<V> {
    pub const BYTES_IN_PUSH: usize = offset_of!(Self, least_response);

    /// `has_rows` is whether it has any but a pivot's.
    #[inline(always)]
    pub fn bytes_in_relax(&self, has_rows: bool) -> usize {
        if has_rows || self.is_lopsided { size_of::<Self>() } else { offset_of!(Self, frames) }
    }

    /// Starts loading what is stored of one of some packs.
    #[inline(always)]
    pub fn prefetch_results(packs: &[Self], index: usize) {
        for start in [
            offset_of!(Self, pivot.impulse),
            offset_of!(Self, total.linear),
            offset_of!(Self, total.angular),
        ] {
            s2utils::prefetch(packs.as_ptr(), index, start..start + size_of::<Vector3<V>>());
        }
    }

    #[inline(always)]
    pub fn apply(&self, [a, b]: &mut [Spatial<V>; 2], wrench: &Wrench<V>) {
        self.responses[0].apply(a, -wrench.linear, -wrench.angular[0]);
        self.responses[1].apply(b, wrench.linear, wrench.angular[1]);
    }

    /// What a wrench adds to B's spin, and takes from A's.
    #[inline(always)]
    pub fn spins(&self, Wrench { angular, .. }: &Wrench<V>) -> [Vector3<V>; 2] {
        [self.responses[0].angular.apply(angular[0]), self.responses[1].angular.apply(angular[1])]
    }

    /// Turns the inertias with the bodies. With those of the step's start, a tumbling chain of thin
    /// links would gain energy without end.
    #[inline(always)]
    fn turn_inertias(&mut self, turns: &[Quaternion<V>; 2]) {
        wide!(V, {
            for (end, &moments) in self.inverse_moments.iter().enumerate() {
                let (old, changes) = (&mut self.responses[end].angular, V::zero().less(moments.x));
                let new = Symmetric3::from_eigen(turns[end].axes(), moments);
                old.diagonal = Vector3::select(changes, new.diagonal, old.diagonal);
                old.products = Vector3::select(changes, new.products, old.products);
            }
        })
    }

    /// With the rotations of the bodies, which [`Self::frame`] makes those of the frames.
    #[inline(always)]
    pub fn ends(&mut self, bodies: PackBodies<'_, V>, has_moved: bool) -> Ends<V> {
        let rotations = [bodies.rotation(0), bodies.rotation(1)];
        if has_moved && self.is_lopsided {
            self.turn_inertias(&rotations);
        }
        let arms = [rotations[0].rotate(self.arms[0]), rotations[1].rotate(self.arms[1])];
        let gap = (self.offset + (arms[1] - arms[0])) + (bodies.shift(1) - bodies.shift(0));
        Ends { arms, gap, rotations }
    }

    #[inline(always)]
    pub fn frame(&self, ends: &Ends<V>) -> Ends<V> {
        let [a, b] = ends.rotations;
        Ends { rotations: [a * self.frames[0], b * self.frames[1]], ..*ends }
    }

    fn load_frames(&mut self, env: &Env<'_>, bodies: PackBodies<'_, V>, joints: &[&Joint]) {
        wide!(V, {
            // For each end the arm and the frame, and then the offset.
            let mut quads = [[Quad::<V>::default(); 5]; MAX_LANES];
            for (lane, (joint, quads)) in joints.iter().zip(&mut quads).enumerate() {
                let mut centres = [bodies.centre(0, lane), bodies.centre(1, lane)];
                for (end, mount) in joint.def.ends.iter().enumerate() {
                    let mut frame = mount.frame;
                    // An end that is still is centred on its frame, however far off its body's centre is.
                    if bodies.is_still(end, lane) {
                        let body = mount.body.map(|it| env.problem.bodies[it.0].pose);
                        frame = body.unwrap_or(Pose::IDENTITY) * frame;
                        centres[end] = std::mem::take(&mut frame.position);
                    }
                    quads[2 * end] = quad::<V>(frame.position, 0.0);
                    quads[2 * end + 1] = quad::<V>(frame.rotation.xyz(), frame.rotation.w);
                }
                quads[4] = quad::<V>(centres[1] - centres[0], 0.0);
            }
            macro_rules! column {
                ($index:expr) => {
                    V::gather(
                        #[inline(always)]
                        |lane| quads[lane][$index],
                    )
                };
            }
            for end in 0..2 {
                self.arms[end] = Vector3::truncate(column!(2 * end));
                self.frames[end] = Quaternion::from_array(column!(2 * end + 1));
            }
            self.offset = Vector3::truncate(column!(4));
        })
    }

    pub fn load(&mut self, env: &Env<'_>, bodies: PackBodies<'_, V>, joints: &[&Joint]) {
        wide!(V, {
            if bodies.is_as_left() {
                self.offset = Vector3::truncate(V::gather(
                    #[inline(always)]
                    |lane| quad::<V>(bodies.centre(1, lane) - bodies.centre(0, lane), 0.0),
                ));
            } else {
                self.load_frames(env, bodies, joints);
            }
            for end in 0..2 {
                (self.responses[end], self.inverse_moments[end]) = bodies.response_and_moments(end);
            }
            let moments = self.inverse_moments[0].x + self.inverse_moments[1].x;
            self.is_lopsided = V::any(V::zero().less(moments));
            (self.correction, self.total) = Default::default();
            let [a, b] = &self.responses;
            let per_area = V::splat((env.tuning.length_scale * env.tuning.length_scale).recip());
            let sum = (a.linear + b.linear) * per_area + (a.angular.diagonal + b.angular.diagonal);
            self.least_response = (sum.x + sum.y + sum.z).mul_add(V::splat(HELD), V::splat(1e-30));
        })
    }
}
