//! What a pack of contacts keeps through a step, each part in the order of use.

use super::bodies::Response;
use super::friction::PlaneMass;
use crate::sim::contact::MAX_POINTS;
use s2math::lanes::{Lanes, Spatial, Vector3};
use s2math::{hot, wide};
use std::mem::offset_of;
use std::ops::Range;

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct ContactPack<V> {
    pub normal: Vector3<V>,
    pub arms: [Vector3<V>; 2],
    pub responses: [Response<V>; 2],
    pub tangents: [Vector3<V>; 2],
    pub friction: V,
    pub slide_mass: PlaneMass<V>,
    pub slide_impulses: [V; 2],
    /// Summed over the substeps.
    pub slide_totals: [V; 2],
    pub twist_impulse: V,
    pub twist_mass: V,
    /// The slip along each tangent per unit of twist impulse.
    pub twist_coupling: [V; 2],
}

impl<V> ContactPack<V> {
    pub const BYTES_TO_STORE: Range<usize> =
        offset_of!(Self, slide_impulses)..offset_of!(Self, twist_mass);
}

/// A contact's only point has no use for `levers` and what follows.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct PointRow<V> {
    pub start_separation: V,
    /// Summed over the substeps.
    pub total: V,
    pub separation: V,
    pub impulse: V,
    pub mass: V,
    pub levers: [V; 2],
    /// How fast it and the next two round the contact open per unit of impulse at it. The matrix is
    /// symmetric, so the last one's row has the rest.
    pub coupling: [V; MAX_POINTS - 1],
    /// From the centre.
    pub radius: V,
}

impl<V> PointRow<V> {
    pub const BYTES_TO_STORE: Range<usize> = offset_of!(Self, total)..offset_of!(Self, mass);
}

#[derive(Clone, Copy, Default)]
pub(super) struct ExtrasPack<V> {
    pub rolling: V,
    pub spinning: V,
    pub surface_velocity: [V; 2],
    pub rebounds: [V; MAX_POINTS],
    /// The impulses that give those, so far.
    pub bounces: [V; MAX_POINTS],
    pub yielding: V,
    pub roll_mass: PlaneMass<V>,
    pub roll_impulses: [V; 2],
    /// How fast a tyre slides along each tangent, per unit of impulse.
    pub give: [V; 2],
    pub twist_share: V,
}

impl<V: Lanes> ContactPack<V> {
    /// Of B relative to A, at the centre.
    #[inline(always)]
    pub fn relative(&self, [a, b]: &[Spatial<V>; 2]) -> Spatial<V> {
        let linear = b.linear.add_cross(b.angular, self.arms[1])
            - a.linear.add_cross(a.angular, self.arms[0]);
        Spatial { linear, angular: b.angular - a.angular }
    }

    /// Gives B an impulse at the centre and a moment, and A their opposites.
    #[inline(always)]
    pub fn apply(
        &self,
        [a, b]: &mut [Spatial<V>; 2],
        impulse: Vector3<V>,
        moment: Option<Vector3<V>>,
    ) {
        hot!(V, {
            let [moment_a, moment_b] = match moment {
                Some(moment) => [
                    moment.add_cross(self.arms[0], impulse),
                    moment.add_cross(self.arms[1], impulse),
                ],
                None => [self.arms[0].cross(impulse), self.arms[1].cross(impulse)],
            };
            self.responses[0].apply(a, -impulse, -moment_a);
            self.responses[1].apply(b, impulse, moment_b);
        })
    }

    /// What `apply` would add to `relative`.
    #[inline(always)]
    pub fn response(&self, impulse: Vector3<V>) -> Spatial<V> {
        wide!(V, {
            let ([a, b], [arm_a, arm_b]) = (&self.responses, self.arms);
            let (spin_a, spin_b) =
                (a.angular.apply(arm_a.cross(impulse)), b.angular.apply(arm_b.cross(impulse)));
            let linear = (a.linear + b.linear)
                .product(impulse)
                .add_cross(spin_a, arm_a)
                .add_cross(spin_b, arm_b);
            Spatial { linear, angular: spin_a + spin_b }
        })
    }

    #[inline(always)]
    pub fn spin_response(&self, moment: Vector3<V>) -> Vector3<V> {
        self.responses[0].angular.apply(moment) + self.responses[1].angular.apply(moment)
    }

    #[inline(always)]
    pub fn along_tangents(&self, vector: Vector3<V>) -> [V; 2] {
        [self.tangents[0].dot(vector), self.tangents[1].dot(vector)]
    }

    #[inline(always)]
    pub fn in_world(&self, [first, second]: [V; 2]) -> Vector3<V> {
        (self.tangents[0] * first).add_scaled(self.tangents[1], second)
    }
}
