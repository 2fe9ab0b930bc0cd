//! The rows of joints, for any Constraint.
//!
//! A joint's locks are solved together, through LDLᵀ factors of J·M⁻¹·Jᵀ, and its coordinates on
//! what the locks leave (the Schur complement). So a motor or a limit feels the true inertia about
//! its joint at once. The rows are written again after each move of the bodies.

use super::Env;
use super::bodies::Response;
use super::drives::{Active, FreeRow, active_coordinates};
use super::softness::{CLOSING_SPEED, Tuning};
use super::sweep::{BatchBodies, Borrowed, PackBodies, Stage};
use crate::constraint::{Constraint, ConstraintVisitor, Ends, MAX_COORDINATES, MAX_LOCKS, Row};
use crate::sim::body::Body;
use crate::sim::joint::Joint;
use glam::DVec3;
use s2math::Pose;
use s2math::lanes::{Lanes, MAX_LANES, Quaternion, Real, Spatial, Symmetric3, Vector3};
use s2math::wide;
use std::f64::consts::TAU;

/// An impulse on B, and the moments about A's and B's centres that go with it. A gets opposites.
#[derive(Clone, Copy, Default)]
struct Wrench<V> {
    linear: Vector3<V>,
    angular: [Vector3<V>; 2],
}

impl<V: Lanes> Wrench<V> {
    #[inline(always)]
    fn add(&mut self, row: &Row<V>, impulse: V) {
        self.linear = self.linear.add_scaled(row.linear, impulse);
        self.angular[0] = self.angular[0].add_scaled(row.angular[0], impulse);
        self.angular[1] = self.angular[1].add_scaled(row.angular[1], impulse);
    }

    #[inline(always)]
    fn dot(&self, row: &Row<V>) -> V {
        self.linear.dot(row.linear)
            + self.angular[0].dot(row.angular[0])
            + self.angular[1].dot(row.angular[1])
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct JointPack<V> {
    responses: [Response<V>; 2],
    /// A kick repeats what the last substep's impulses did, along the old rows and with the old
    /// inertias. This turns it to the new: an impulse on B, and what each body's spin gains.
    correction: (Vector3<V>, [Vector3<V>; 2]),
    /// A row that responds less than this, times its unit squared, is one that the bodies' locks
    /// hold already.
    least_response: V,
    /// Whether any lane has `inverse_moments`.
    is_lopsided: bool,
    /// In the bodies' frames.
    arms: [Vector3<V>; 2],
    frames: [Quaternion<V>; 2],
    /// From A's centre to B's, at the step's start.
    offset: Vector3<V>,
    /// The impulse on B, and the moment about its frame, summed over the substeps.
    pub total: Spatial<V>,
    /// Of a body whose inertia changes as it turns; otherwise zero.
    inverse_moments: [Vector3<V>; 2],
}

impl<V: Lanes> JointPack<V> {
    #[inline(always)]
    fn apply(&self, [a, b]: &mut [Spatial<V>; 2], wrench: &Wrench<V>) {
        wide!(V, {
            self.responses[0].apply(a, -wrench.linear, -wrench.angular[0]);
            self.responses[1].apply(b, wrench.linear, wrench.angular[1]);
        })
    }

    /// What a wrench adds to B's spin, and takes from A's.
    #[inline(always)]
    fn spins(&self, Wrench { angular, .. }: &Wrench<V>) -> [Vector3<V>; 2] {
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

    #[inline(always)]
    fn ends(&mut self, bodies: PackBodies<'_, V>) -> Ends<V> {
        wide!(V, {
            let turns = [bodies.rotation(0), bodies.rotation(1)];
            if self.is_lopsided {
                self.turn_inertias(&turns);
            }
            let arms = [turns[0].rotate(self.arms[0]), turns[1].rotate(self.arms[1])];
            let gap = (self.offset + (arms[1] - arms[0])) + (bodies.shift(1) - bodies.shift(0));
            Ends { arms, gap, rotations: [turns[0] * self.frames[0], turns[1] * self.frames[1]] }
        })
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct LockRow<V> {
    row: Row<V>,
    pub impulse: V,
    /// Its entry of D.
    pivot: V,
    /// The inverse of that, or zero if earlier rows leave this one nothing to move.
    mass: V,
    /// Its row of L.
    lower: [V; MAX_LOCKS - 1],
}

pub(super) struct JointBatch<'a, V: Lanes> {
    pub stage: Stage,
    pub env: &'a Env<'a>,
    pub roles: u16,
    pub bodies: BatchBodies<'a, V>,
    pub storage: Borrowed<'a, JointPack<V>, LockRow<V>, FreeRow<V>>,
}

/// Writes the rows of a pack: the one part of the work that depends on the Constraint.
type WriteRows<V> = fn(&Ends<V>, &mut [LockRow<V>], &mut [FreeRow<V>], &[Active]);

fn write_rows<V: Lanes, C: Constraint>(
    ends: &Ends<V>,
    locks: &mut [LockRow<V>],
    frees: &mut [FreeRow<V>],
    active: &[Active],
) {
    wide!(V, {
        let mut rows = [Row::default(); MAX_LOCKS];
        C::locks(ends, &mut rows);
        for (lock, row) in locks[..C::LOCKS].iter_mut().zip(&rows) {
            lock.row = *row;
        }
        for (free, &Active { coordinate, .. }) in frees.iter_mut().zip(active) {
            let mut row = C::coordinate(ends, coordinate);
            if C::COORDINATES[coordinate].winds {
                let turns = ((free.row.value - row.value) * V::splat(1.0 / TAU)).round();
                row.value = turns.mul_add(V::splat(TAU), row.value);
            }
            free.row = row;
        }
    });
}

impl<V: Lanes> ConstraintVisitor for JointBatch<'_, V> {
    type Output = ();

    fn visit<C: Constraint>(self) {
        let settings = self.env.problem.settings;
        let (mut active, mut count) = ([Active::default(); MAX_COORDINATES], 0);
        for (coordinate, roles) in active_coordinates(C::COORDINATES, self.roles) {
            let unit = settings.unit(C::COORDINATES[coordinate].angular);
            (active[count], count) = (Active { coordinate, roles, unit }, count + 1);
        }
        // A lock that no translation changes is an angle.
        let mut locks = [Row::default(); MAX_LOCKS];
        C::locks(&Ends::between(Pose::IDENTITY, Pose::IDENTITY), &mut locks);
        let units = locks.map(|lock| settings.unit(DVec3::from(lock.linear) == DVec3::ZERO));
        // The commonest counts get their loops unrolled.
        match C::LOCKS {
            3 => self.solve::<3>(3, &units, write_rows::<V, C>, &active[..count]),
            5 => self.solve::<5>(5, &units, write_rows::<V, C>, &active[..count]),
            locks => self.solve::<ANY_COUNT>(locks, &units, write_rows::<V, C>, &active[..count]),
        }
    }
}

/// Rounding leaves a row along a locked axis less than this share of its bodies' whole response.
const HELD: f64 = 1e-11;

const ANY_COUNT: usize = usize::MAX;

impl<V: Lanes> JointBatch<'_, V> {
    fn solve<const LOCKS: usize>(
        self,
        locks: usize,
        units: &[f64; MAX_LOCKS],
        write_rows: WriteRows<V>,
        active: &[Active],
    ) {
        let Self { stage, env, bodies, storage, .. } = self;
        wide!(V, {
            for (index, pack) in storage.packs.iter_mut().enumerate() {
                let locks = &mut storage.rows[index * locks..][..locks];
                let frees = &mut storage.extras[index * active.len()..][..active.len()];
                let mut rows = Rows::<V, LOCKS> {
                    pack,
                    locks,
                    units,
                    frees,
                    active,
                    write_rows,
                    bodies: bodies.pack(index),
                };
                match stage {
                    Stage::WarmStart => rows.warm_start(env),
                    Stage::Push => rows.push(env.tuning),
                    Stage::Relax => rows.relax(env.tuning),
                    Stage::Bounce => {}
                }
            }
        });
    }
}

/// One pack of joints.
struct Rows<'a, V: Lanes, const LOCKS: usize> {
    pack: &'a mut JointPack<V>,
    locks: &'a mut [LockRow<V>],
    /// For each of `locks`, what its tolerances are multiplied by.
    units: &'a [f64; MAX_LOCKS],
    frees: &'a mut [FreeRow<V>],
    /// One for each of `frees`.
    active: &'a [Active],
    write_rows: WriteRows<V>,
    bodies: PackBodies<'a, V>,
}

/// A row, less its parts along the locks before it.
struct Eliminated<V> {
    /// M⁻¹·Jᵀ.
    response: Wrench<V>,
    lower: [V; MAX_LOCKS],
    /// `lower` times D.
    scaled: [V; MAX_LOCKS],
    pivot: V,
    mass: V,
}

impl<V: Lanes, const LOCKS: usize> Rows<'_, V, LOCKS> {
    #[inline(always)]
    fn lock_count(&self) -> usize {
        if LOCKS == ANY_COUNT { self.locks.len().min(MAX_LOCKS) } else { LOCKS }
    }

    /// The impulses so far, along the rows as they are now.
    #[inline(always)]
    fn wrench(&self) -> Wrench<V> {
        wide!(V, {
            let mut wrench = Wrench::default();
            for lock in &self.locks[..self.lock_count()] {
                wrench.add(&lock.row, lock.impulse);
            }
            for free in &*self.frees {
                wrench.add(&free.row, free.impulse());
            }
            wrench
        })
    }

    #[inline(always)]
    fn eliminate(&self, row: &Row<V>, unit: f64, locks: usize) -> Eliminated<V> {
        let [a, b] = &self.pack.responses;
        let angular = [a.angular.apply(row.angular[0]), b.angular.apply(row.angular[1])];
        let response = Wrench { linear: (a.linear + b.linear).product(row.linear), angular };
        let (mut lower, mut scaled) = ([V::zero(); MAX_LOCKS], [V::zero(); MAX_LOCKS]);
        let whole = response.dot(row);
        let mut pivot = whole;
        for (index, lock) in self.locks[..locks].iter().enumerate() {
            scaled[index] = response.dot(&lock.row);
            for earlier in 0..index {
                scaled[index] = scaled[index].sub_product(scaled[earlier], lock.lower[earlier]);
            }
            lower[index] = scaled[index] * lock.mass;
            pivot = pivot.sub_product(scaled[index], lower[index]);
        }
        let least = self.pack.least_response * V::splat(unit * unit);
        let rounding = whole.mul_add(V::splat(8.0 * V::Real::EPSILON), least);
        let mass = pivot.inverse_above(rounding);
        Eliminated { response, lower, scaled, pivot: pivot.max(V::zero()), mass }
    }

    /// Writes and factors the rows for the bodies' present poses. Returns B's arm.
    #[inline(always)]
    fn update_rows(&mut self) -> Vector3<V> {
        let ends = self.pack.ends(self.bodies);
        (self.write_rows)(&ends, self.locks, self.frees, self.active);
        self.factor();
        ends.arms[1]
    }

    #[inline(always)]
    fn factor(&mut self) {
        wide!(V, {
            let count = self.lock_count();
            for index in 0..count {
                let Eliminated { lower, pivot, mass, .. } =
                    self.eliminate(&self.locks[index].row, self.units[index], index);
                let lock = &mut self.locks[index];
                (lock.pivot, lock.mass) = (pivot, mass);
                for (kept, entry) in lock.lower[..index].iter_mut().zip(&lower) {
                    *kept = *entry;
                }
            }
            for index in 0..self.frees.len() {
                let Eliminated { response, lower, scaled, pivot, mass } =
                    self.eliminate(&self.frees[index].row, self.active[index].unit, count);
                for other in 0..index {
                    let mut coupling = response.dot(&self.frees[other].row);
                    for (&scaled, &lower) in scaled[..count].iter().zip(&self.frees[other].lower) {
                        coupling = coupling.sub_product(scaled, lower);
                    }
                    (self.frees[index].coupling[other], self.frees[other].coupling[index]) =
                        (coupling, coupling);
                }
                let free = &mut self.frees[index];
                (free.lower, free.mass) = (lower, mass);
                free.coupling[index] = V::select(V::zero().less(mass), pivot, V::zero());
            }
        });
    }

    /// Solves all the rows at once, and returns what that adds to the wrench.
    #[inline(always)]
    fn solve(
        &mut self,
        velocities: &[Spatial<V>; 2],
        tuning: &Tuning,
        is_biased: bool,
    ) -> Wrench<V> {
        wide!(V, {
            // In the basis Lᵀλ, where the locks don't move each other: each one's change of impulse,
            // and the change of rate that it makes.
            let (mut changes, mut effects) = ([V::zero(); MAX_LOCKS], [V::zero(); MAX_LOCKS]);
            let (mut errors, count) = ([V::zero(); MAX_LOCKS], self.lock_count());
            for (index, lock) in self.locks[..count].iter().enumerate() {
                errors[index] = lock.row.rate(velocities);
                if is_biased {
                    let closing = lock.row.value * V::splat(tuning.joint.rate);
                    errors[index] +=
                        closing.clamp_magnitude(V::splat(CLOSING_SPEED * self.units[index]));
                }
                for earlier in 0..index {
                    errors[index] = errors[index].sub_product(lock.lower[earlier], errors[earlier]);
                }
                changes[index] = -errors[index] * lock.mass;
                if is_biased {
                    let mut held = lock.impulse;
                    for later in &self.locks[index + 1..count] {
                        held = later.lower[index].mul_add(later.impulse, held);
                    }
                    changes[index] =
                        (changes[index] + held).mul_add(V::splat(tuning.joint.firmness), -held);
                }
                effects[index] = changes[index] * lock.pivot;
            }

            let (mut wrench, mut added) = (Wrench::default(), [V::zero(); MAX_COORDINATES]);
            for (index, (free, &active)) in self.frees.iter_mut().zip(self.active).enumerate() {
                let mut rate = free.row.rate(velocities);
                for (&lower, effect) in free.lower[..count].iter().zip(effects) {
                    rate = lower.mul_add(effect, rate);
                }
                for (&coupling, added) in free.coupling[..index].iter().zip(added) {
                    rate = coupling.mul_add(added, rate);
                }
                added[index] = free.solve(rate, free.coupling[index], active, tuning, is_biased);
                wrench.add(&free.row, added[index]);
                for (change, lower) in changes[..count].iter_mut().zip(free.lower) {
                    *change = change.sub_product(lower, added[index]);
                }
            }

            for (index, lock) in self.locks[..count].iter_mut().enumerate().rev() {
                for earlier in 0..index {
                    changes[earlier] =
                        changes[earlier].sub_product(lock.lower[earlier], changes[index]);
                }
                lock.impulse += changes[index];
                wrench.add(&lock.row, changes[index]);
            }
            wrench
        })
    }

    #[inline(always)]
    fn push(&mut self, tuning: &Tuning) {
        let mut velocities = self.bodies.velocities();
        let ((impulse, spins), [a, b]) = (self.pack.correction, &mut velocities);
        a.linear = a.linear.add_product(self.pack.responses[0].linear, -impulse);
        b.linear = b.linear.add_product(self.pack.responses[1].linear, impulse);
        (a.angular, b.angular) = (a.angular - spins[0], b.angular + spins[1]);
        let added = self.solve(&velocities, tuning, true);
        self.pack.apply(&mut velocities, &added);
        self.bodies.set_velocities(velocities);
    }

    #[inline(always)]
    fn relax(&mut self, tuning: &Tuning) {
        let applied = self.wrench();
        let old = self.pack.spins(&applied);
        let arm = self.update_rows();
        let turned = self.wrench();
        let new = self.pack.spins(&turned);
        self.pack.correction = (turned.linear - applied.linear, [new[0] - old[0], new[1] - old[1]]);
        let mut velocities = self.bodies.velocities();
        let added = self.solve(&velocities, tuning, false);
        self.pack.apply(&mut velocities, &added);
        self.bodies.set_velocities(velocities);

        let (total, impulse) = (&mut self.pack.total, applied.linear + added.linear);
        total.linear += impulse;
        total.angular +=
            (turned.angular[1] + added.angular[1]).add_cross(turned.linear + added.linear, arm);
        for free in self.frees.iter_mut() {
            for (total, impulse) in free.totals.iter_mut().zip(free.impulses) {
                *total += impulse;
            }
        }
    }

    #[inline(always)]
    fn warm_start(&mut self, env: &Env<'_>) {
        load(env, self.bodies, self.pack, self.locks, self.frees, self.active);
        self.update_rows();
        let mut velocities = self.bodies.velocities();
        self.pack.apply(&mut velocities, &self.wrench());
        self.bodies.set_velocities(velocities);
    }
}

fn load<V: Lanes>(
    env: &Env<'_>,
    bodies: PackBodies<'_, V>,
    pack: &mut JointPack<V>,
    locks: &mut [LockRow<V>],
    frees: &mut [FreeRow<V>],
    active: &[Active],
) {
    wide!(V, {
        bodies.upcoming().for_each(|id| env.problem.joints.prefetch(id, size_of::<Joint>()));
        let mut lanes = [&env.problem.joints[bodies.item(0)]; MAX_LANES];
        let (mut frames, mut offsets) =
            ([[Pose::IDENTITY; MAX_LANES]; 2], [DVec3::ZERO; MAX_LANES]);
        let mut moments = [[DVec3::ZERO; MAX_LANES]; 2];
        pack.is_lopsided = false;
        for lane in 0..V::COUNT {
            lanes[lane] = &env.problem.joints[bodies.item(lane)];
            let mut centres = [DVec3::ZERO; 2];
            for (end, mount) in lanes[lane].def.ends.iter().enumerate() {
                let body = mount.body.map(|body| &env.problem.bodies[body.0]);
                if let Some(lopsided) = body.and_then(Body::lopsided_moments) {
                    (moments[end][lane], pack.is_lopsided) = (lopsided.recip(), true);
                }
                let body = body.map_or(&Pose::IDENTITY, |body| &body.pose);
                (centres[end], frames[end][lane]) = (body.position, mount.frame);
                // An end that is still is centred on its frame, however far off its body's centre is.
                if bodies.is_still(end, lane) {
                    let frame = *body * mount.frame;
                    (centres[end], frames[end][lane]) =
                        (frame.position, Pose::from_rotation(frame.rotation));
                }
            }
            offsets[lane] = centres[1] - centres[0];
        }

        for (end, frames) in frames.iter().enumerate() {
            let arm = V::gather_f64(
                #[inline(always)]
                |lane| frames[lane].position.extend(0.0).to_array(),
            );
            let frame = V::gather_f64(
                #[inline(always)]
                |lane| frames[lane].rotation.to_array(),
            );
            (pack.arms[end], pack.frames[end]) =
                (Vector3::truncate(arm), Quaternion::from_array(frame));
            pack.responses[end] = bodies.response(end);
            if pack.is_lopsided {
                pack.inverse_moments[end] = Vector3::truncate(V::gather_f64(
                    #[inline(always)]
                    |lane| moments[end][lane].extend(0.0).to_array(),
                ));
            }
        }
        pack.offset = Vector3::truncate(V::gather_f64(
            #[inline(always)]
            |lane| offsets[lane].extend(0.0).to_array(),
        ));
        (pack.correction, pack.total) = Default::default();
        let [a, b] = &pack.responses;
        let per_area = V::splat(env.tuning.length_scale.powi(-2));
        let sum = (a.linear + b.linear) * per_area + (a.angular.diagonal + b.angular.diagonal);
        pack.least_response = (sum.x + sum.y + sum.z).mul_add(V::splat(HELD), V::splat(1e-30));

        let substep = env.tuning.substep;
        for (index, lock) in locks.iter_mut().enumerate() {
            lock.impulse = V::from_fn(
                #[inline(always)]
                |lane| lanes[lane].lock_forces[index] * substep,
            );
        }
        for (free, &Active { coordinate, roles, .. }) in frees.iter_mut().zip(active) {
            free.load(&lanes, coordinate, roles, substep);
        }
    })
}
