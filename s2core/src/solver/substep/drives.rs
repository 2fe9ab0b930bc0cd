//! The rows of a joint's coordinates: springs, motors, friction and limits.

use super::softness::Tuning;
use crate::constraint::{Coordinate, MAX_COORDINATES, MAX_LOCKS, Row};
use crate::sim::Drive;
use crate::sim::joint::{DRIVES, Joint, ROLES};
use crate::solver::{PUSH_SPEED, STIFFEST_SPRING};
use s2math::lanes::{Lanes, Quad, Real, Vector3};
use s2math::wide;
use std::f64::consts::{PI, TAU};
use std::mem::offset_of;
use std::ops::Range;

/// Stands for infinity: products of it with a mass and a rate still fit in f32.
const UNBOUNDED: f64 = 1e18;

/// The coordinates that have a row, and the roles of each. One that winds needs a row even when
/// nothing acts on it, to count its turns.
#[inline(always)]
pub(super) fn active_coordinates(
    coordinates: &[Coordinate],
    roles: u16,
) -> impl Iterator<Item = (usize, u16)> + Clone {
    let all = (0..coordinates.len())
        .map(move |index| (index, roles >> (ROLES * index) & ((1 << ROLES) - 1)));
    all.filter(|&(index, roles)| roles != 0 || coordinates[index].winds)
}

/// One of those.
#[derive(Clone, Copy, Default)]
pub(super) struct Active {
    pub coordinate: usize,
    pub roles: u16,
    /// What its tolerances are multiplied by.
    pub unit: f64,
}

/// The whole turns that are taken off an angle and its targets, so that f32 can hold them.
#[inline]
pub(super) fn whole_turns(joint: &Joint, coordinate: usize) -> f64 {
    let angle = joint.memory[coordinate].angle;
    // Rounding is a library call, which most angles needn't make.
    let has_turns = angle.abs() >= PI && joint.def.law.coordinates()[coordinate].winds;
    if has_turns { (angle / TAU).round() * TAU } else { 0.0 }
}

/// A [`Drive`]'s impulse λ over a substep, as `give`·λ = `constant` + `spring`·(`position` − q) − `damper`·q̇.
#[derive(Clone, Copy, Default)]
struct DriveRow<V> {
    /// 1, or 0 for a motor that holds its velocity.
    give: V,
    constant: V,
    spring: V,
    damper: V,
    position: V,
    cap: V,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct FreeRow<V> {
    pub row: Row<V>,
    /// Its row of L in the joint's LDLᵀ factors: under the pivot, and under the other locks.
    pub lean: Vector3<V>,
    pub lower: [V; MAX_LOCKS],
    /// How fast each active coordinate moves per unit of impulse on this one, with the locks held.
    pub coupling: [V; MAX_COORDINATES],
    /// The inverse of its coupling with itself.
    pub mass: V,
    /// By role.
    pub impulses: [V; ROLES],
    /// Summed over the substeps.
    pub totals: [V; ROLES],
    limits: [V; 2],
    /// The value at the substep's start.
    start: V,
    drives: [DriveRow<V>; DRIVES],
}

impl<V: Lanes> FreeRow<V> {
    pub const BYTES_BEFORE_DRIVES: usize = offset_of!(Self, drives);
    pub const BYTES_OF_IMPULSES: Range<usize> =
        offset_of!(Self, impulses)..offset_of!(Self, limits);

    #[inline(always)]
    pub fn load(&mut self, lanes: &[&Joint], coordinate: usize, roles: u16, substep: f64) {
        wide!(V, {
            let forces = gather::<V>(lanes, |joint| joint.memory[coordinate].efforts);
            for (impulse, force) in self.impulses.iter_mut().zip(forces) {
                *impulse = force * V::splat(substep);
            }
            self.totals = [V::zero(); ROLES];
            [self.row.value, self.limits[0], self.limits[1], _] = gather(
                lanes,
                #[inline(always)]
                |joint| {
                    let [low, high] = joint.def.axes[coordinate].limits.unwrap_or_default();
                    let turns = whole_turns(joint, coordinate);
                    [joint.memory[coordinate].angle - turns, low - turns, high - turns, 0.0]
                },
            );
            for role in (0..DRIVES).filter(|role| roles >> role & 1 == 1) {
                let (row, drive) = (&mut self.drives[role], |joint: &Joint| {
                    joint.def.axes[coordinate].drive(role)
                });
                [row.give, row.constant, row.spring, row.damper] = gather(lanes, |joint| {
                    let Drive { stiffness, damping, velocity, feed_forward, .. } =
                        drive(joint).unwrap_or_default();
                    if damping >= UNBOUNDED {
                        return [0.0, velocity, 0.0, 1.0];
                    }
                    [
                        1.0,
                        substep * (feed_forward + damping * velocity),
                        substep * stiffness,
                        substep * damping,
                    ]
                });
                [row.position, row.cap, _, _] = gather(lanes, |joint| {
                    let Drive { position, cap, .. } = drive(joint).unwrap_or_default();
                    [position - whole_turns(joint, coordinate), substep * cap, 0.0, 0.0]
                });
            }
        })
    }

    #[inline(always)]
    pub fn impulse(&self) -> V {
        let [spring, motor, friction, limit] = self.impulses;
        (spring + motor) + (friction + limit)
    }

    /// Solves each role in turn, given the coordinate's rate and its coupling with itself. Returns
    /// the impulse added.
    #[inline(always)]
    pub fn solve(
        &mut self,
        mut rate: V,
        response: V,
        Active { roles, unit, .. }: Active,
        tuning: &Tuning,
        is_biased: bool,
    ) -> V {
        wide!(V, {
            if is_biased {
                self.start = self.row.value;
            }
            let mut added = V::zero();
            for role in 0..ROLES {
                if roles >> role & 1 == 0 {
                    continue;
                }
                let old = self.impulses[role];
                let unaided = rate.sub_product(response, old);
                self.impulses[role] = match self.drives.get(role) {
                    Some(drive) => drive.impulse(self.start, unaided, response, tuning),
                    None => self.limit_impulse(unaided, unit, tuning, is_biased),
                };
                rate = response.mul_add(self.impulses[role], unaided);
                added += self.impulses[role] - old;
            }
            added
        })
    }

    #[inline(always)]
    fn limit_impulse(&self, unaided: V, unit: f64, tuning: &Tuning, is_biased: bool) -> V {
        let (value, [low, high]) = (self.row.value, self.limits);
        let (least, low_firmness) = tuning.joint.one_sided(value - low, tuning, is_biased);
        let (most, high_firmness) = tuning.joint.one_sided(high - value, tuning, is_biased);
        let (fastest, zero) = (V::splat(PUSH_SPEED * unit), V::zero());
        let up = ((least - unaided) * low_firmness).min(fastest - unaided).max(zero);
        let down = ((most + unaided) * high_firmness).min(fastest + unaided).max(zero);
        self.mass * (up - down)
    }
}

impl<V: Lanes> DriveRow<V> {
    /// `unaided` is the rate without this drive's impulse.
    #[inline(always)]
    fn impulse(&self, value: V, unaided: V, response: V, tuning: &Tuning) -> V {
        // The spring acts at q + θ·h·q̇. With θ = 0 it keeps its energy, but only θ near 1 is stable
        // when it is stiff, so θ rises with (ω·h)².
        let (one, substep) = (V::splat(1.0), V::splat(tuning.substep));
        let stiffness = self.spring * substep * response;
        let theta = (stiffness / (stiffness + one)).max(V::splat(tuning.least_theta));
        // A stiffer spring on a light link that carries a load would shake it.
        let spring = self.spring / (stiffness * V::splat(1.0 / STIFFEST_SPRING)).max(one);
        let damper = (spring * substep).mul_add(theta, self.damper);
        let wanted =
            spring.mul_add(self.position - value, self.constant).sub_product(damper, unaided);
        (wanted * damper.mul_add(response, self.give).inverse_above(V::zero()))
            .clamp_magnitude(self.cap)
    }
}

#[inline(always)]
fn gather<V: Lanes>(lanes: &[&Joint], quad: impl Fn(&Joint) -> [f64; 4]) -> [V; 4] {
    let mut quads = [Quad::<V>::default(); s2math::lanes::MAX_LANES];
    for (result, joint) in quads.iter_mut().zip(lanes) {
        let ([a, b, c, d], round) = (quad(joint), V::Real::from_f64);
        *result = [round(a), round(b), round(c), round(d)];
    }
    let mut values = V::gather(
        #[inline(always)]
        |lane| quads[lane],
    );
    for value in &mut values {
        *value = value.clamp_magnitude(V::splat(UNBOUNDED));
    }
    values
}
