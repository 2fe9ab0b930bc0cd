//! The rows of joints, for any Constraint.
//!
//! A joint's locks are solved together, through LDLᵀ factors of J·M⁻¹·Jᵀ, and its coordinates on
//! what the locks leave (the Schur complement). So a motor or a limit feels the true inertia about
//! its joint at once. The rows are written again after each move of the bodies.

use super::Env;
use super::drives::{Active, FreeRow, active_coordinates};
use super::joint_pack::{JointPack, Wrench};
use super::pivot::{mass_of, pivot_locks};
use super::softness::{CLOSING_SPEED, Tuning};
use super::sweep::{BatchBodies, Borrowed, PackBodies, Stage};
use crate::constraint::{Constraint, ConstraintVisitor, Ends, MAX_COORDINATES, MAX_LOCKS, Row};
use crate::sim::joint::{DRIVES, Joint};
use glam::DVec3;
use s2math::Pose;
use s2math::lanes::{Lanes, MAX_LANES, Spatial, Vector3};
use s2math::wide;
use std::f64::consts::TAU;
use std::slice;

/// A lock that is not one of a pivot's.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct LockRow<V> {
    row: Row<V>,
    pub impulse: V,
    /// Its entry of D.
    diagonal: V,
    /// The inverse of that, or zero if earlier rows leave this one nothing to move.
    mass: V,
    /// Its row of L: under the pivot, and under the other locks.
    lean: Vector3<V>,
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
        let rows = &rows[pivot_locks(C::IS_PIVOT)..C::LOCKS];
        for (lock, row) in locks[..rows.len()].iter_mut().zip(rows) {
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

    fn visit<C: Constraint>(mut self) {
        let settings = self.env.problem.settings;
        let (mut active, mut count) = ([Active::default(); MAX_COORDINATES], 0);
        for (coordinate, roles) in active_coordinates(C::COORDINATES, self.roles) {
            let unit = settings.unit(C::COORDINATES[coordinate].angular);
            (active[count], count) = (Active { coordinate, roles, unit }, count + 1);
        }
        let (write_rows, active) = (write_rows::<V, C>, &active[..count]);
        if C::IS_PIVOT {
            const { assert!(!C::IS_PIVOT || matches!(C::LOCKS, 3 | 5), "it needs a line below") };
            return match C::LOCKS {
                3 => self.solve::<0>(0, &[1.0; MAX_LOCKS], write_rows, active),
                _ => self.solve::<2>(2, &[1.0; MAX_LOCKS], write_rows, active),
            };
        }
        // A lock that no translation changes is an angle.
        let mut locks = [Row::default(); MAX_LOCKS];
        C::locks(&Ends::between(Pose::IDENTITY, Pose::IDENTITY), &mut locks);
        let units = locks.map(|lock| settings.unit(DVec3::from(lock.linear) == DVec3::ZERO));
        self.solve::<NO_PIVOT>(C::LOCKS, &units, write_rows, active);
    }
}

/// In place of the number of locks that a joint has besides its pivot.
const NO_PIVOT: usize = usize::MAX;

impl<V: Lanes> JointBatch<'_, V> {
    fn solve<const LOCKS: usize>(
        &mut self,
        locks: usize,
        units: &[f64; MAX_LOCKS],
        write_rows: WriteRows<V>,
        active: &[Active],
    ) {
        let &mut Self { stage, env, ref bodies, ref mut storage, .. } = self;
        let driven = active.iter().rposition(|it| it.roles != 0).map_or(0, |last| last + 1);
        macro_rules! for_each_pack {
            ($method:ident($argument:expr)) => {
                wide!(V, {
                    for (index, pack) in storage.packs.iter_mut().enumerate() {
                        let locks = &mut storage.rows[index * locks..][..locks];
                        let frees = &mut storage.extras[index * active.len()..][..active.len()];
                        let bodies = bodies.pack(index);
                        Rows::<V, LOCKS> {
                            pack,
                            locks,
                            units,
                            frees,
                            active,
                            driven,
                            write_rows,
                            bodies,
                        }
                        .$method($argument);
                    }
                })
            };
        }
        let tuning = *env.tuning;
        match stage {
            Stage::WarmStart => for_each_pack!(warm_start(env)),
            Stage::Push => for_each_pack!(push(&tuning)),
            Stage::Relax => for_each_pack!(relax(&tuning)),
            Stage::Bounce => {}
        }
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
    /// Those after so many only count their turns.
    driven: usize,
    write_rows: WriteRows<V>,
    bodies: PackBodies<'a, V>,
}

/// A row, less its parts along the locks before it.
struct Eliminated<V> {
    /// M⁻¹·Jᵀ. Beside a pivot, the first of its spins is the sum of both.
    response: Wrench<V>,
    lean: Vector3<V>,
    lower: [V; MAX_LOCKS],
    /// Those two, times D.
    scaled_lean: Vector3<V>,
    scaled: [V; MAX_LOCKS],
    diagonal: V,
    mass: V,
}

impl<V: Lanes, const LOCKS: usize> Rows<'_, V, LOCKS> {
    /// If so, every other row only turns, and is all in the first of its `angular`.
    const HAS_PIVOT: bool = LOCKS != NO_PIVOT;

    #[inline(always)]
    fn lock_count(&self) -> usize {
        if Self::HAS_PIVOT { LOCKS } else { self.locks.len().min(MAX_LOCKS) }
    }

    #[inline(always)]
    fn rate(row: &Row<V>, velocities @ [a, b]: &[Spatial<V>; 2]) -> V {
        if Self::HAS_PIVOT {
            row.angular[0].dot(b.angular - a.angular)
        } else {
            row.rate(velocities)
        }
    }

    /// Adds to a sum that [`Self::with_pivot`] completes.
    #[inline(always)]
    fn add(sum: &mut Wrench<V>, row: &Row<V>, impulse: V) {
        match Self::HAS_PIVOT {
            true => sum.angular[0] = sum.angular[0].add_scaled(row.angular[0], impulse),
            false => sum.add(row, impulse),
        }
    }

    #[inline(always)]
    fn with_pivot(&self, sum: Wrench<V>, impulse: Vector3<V>) -> Wrench<V> {
        if !Self::HAS_PIVOT {
            return sum;
        }
        let (moment, [a, b]) = (sum.angular[0], self.pack.pivot.arms);
        Wrench {
            linear: impulse,
            angular: [moment.add_cross(a, impulse), moment.add_cross(b, impulse)],
        }
    }

    /// The impulses so far, along the rows as they are now.
    #[inline(always)]
    fn wrench(&self) -> Wrench<V> {
        let mut sum = Wrench::default();
        for lock in &self.locks[..self.lock_count()] {
            Self::add(&mut sum, &lock.row, lock.impulse);
        }
        for free in &self.frees[..self.driven] {
            Self::add(&mut sum, &free.row, free.impulse());
        }
        self.with_pivot(sum, self.pack.pivot.impulse)
    }

    /// How fast one row moves per unit of impulse on another, with the pivot held.
    #[inline(always)]
    fn coupling(by: &Eliminated<V>, row: &Row<V>, lean: Vector3<V>) -> V {
        match Self::HAS_PIVOT {
            true => by.response.angular[0].dot(row.angular[0]) - by.scaled_lean.dot(lean),
            false => by.response.dot(row),
        }
    }

    #[inline(always)]
    fn eliminate(&self, row: &Row<V>, unit: f64, locks: usize) -> Eliminated<V> {
        let (JointPack { responses: [a, b], pivot, .. }, zero) = (&*self.pack, V::zero());
        let on_b = row.angular[usize::from(!Self::HAS_PIVOT)];
        let angular = [a.angular.apply(row.angular[0]), b.angular.apply(on_b)];
        let mut it = Eliminated {
            response: Wrench { linear: (a.linear + b.linear).product(row.linear), angular },
            lean: Vector3::zero(),
            lower: [zero; MAX_LOCKS],
            scaled_lean: Vector3::zero(),
            scaled: [zero; MAX_LOCKS],
            diagonal: zero,
            mass: zero,
        };
        let whole = if Self::HAS_PIVOT {
            it.response.angular[0] += angular[1];
            it.scaled_lean =
                pivot.forward(angular[0].cross(pivot.arms[0]).add_cross(angular[1], pivot.arms[1]));
            it.lean = it.scaled_lean.product(pivot.masses);
            it.response.angular[0].dot(row.angular[0])
        } else {
            it.response.dot(row)
        };
        let mut diagonal = Self::coupling(&it, row, it.lean);
        for (index, lock) in self.locks[..locks].iter().enumerate() {
            let mut scaled = Self::coupling(&it, &lock.row, lock.lean);
            for earlier in 0..index {
                scaled = scaled.sub_product(it.scaled[earlier], lock.lower[earlier]);
            }
            (it.scaled[index], it.lower[index]) = (scaled, scaled * lock.mass);
            diagonal = diagonal.sub_product(scaled, it.lower[index]);
        }
        it.mass = mass_of(diagonal, whole, self.pack.least_response * V::splat(unit * unit));
        it.diagonal = diagonal.max(zero);
        it
    }

    /// Writes and factors the rows for the bodies' present poses. Returns B's arm.
    #[inline(always)]
    fn update_rows(&mut self, tuning: &Tuning, has_moved: bool) -> Vector3<V> {
        let (ends, pack) = (self.pack.ends(self.bodies, has_moved), &mut *self.pack);
        if Self::HAS_PIVOT {
            let least = pack.least_response * V::splat(tuning.length_scale * tuning.length_scale);
            pack.pivot.update(&ends, &pack.responses, least);
        }
        if LOCKS > 0 || !self.frees.is_empty() {
            (self.write_rows)(&pack.frame(&ends), self.locks, self.frees, self.active);
            self.factor();
        }
        ends.arms[1]
    }

    #[inline(always)]
    fn factor_lock(&mut self, index: usize) {
        let Eliminated { lean, lower, diagonal, mass, .. } =
            self.eliminate(&self.locks[index].row, self.units[index], index);
        let lock = &mut self.locks[index];
        (lock.diagonal, lock.mass, lock.lean) = (diagonal, mass, lean);
        for (kept, entry) in lock.lower[..index].iter_mut().zip(&lower) {
            *kept = *entry;
        }
    }

    #[inline(always)]
    fn factor(&mut self) {
        wide!(V, {
            let count = self.lock_count();
            if LOCKS == 2 {
                // Left to itself the compiler keeps the loop, and so all its sums in memory.
                self.factor_lock(0);
                self.factor_lock(1);
            } else {
                for index in 0..count {
                    self.factor_lock(index);
                }
            }
            for index in 0..self.driven {
                let it = self.eliminate(&self.frees[index].row, self.active[index].unit, count);
                for other in 0..index {
                    let FreeRow { row, lean, lower, .. } = &self.frees[other];
                    let mut coupling = Self::coupling(&it, row, *lean);
                    for (&scaled, &lower) in it.scaled[..count].iter().zip(lower) {
                        coupling = coupling.sub_product(scaled, lower);
                    }
                    (self.frees[index].coupling[other], self.frees[other].coupling[index]) =
                        (coupling, coupling);
                }
                let free = &mut self.frees[index];
                (free.lean, free.mass) = (it.lean, it.mass);
                for (kept, entry) in free.lower[..count].iter_mut().zip(&it.lower) {
                    *kept = *entry;
                }
                free.coupling[index] = V::select(V::zero().less(it.mass), it.diagonal, V::zero());
            }
        });
    }

    /// The pivot's errors, in the basis Lᵀλ, and the changes of impulse that undo them.
    #[inline(always)]
    fn solve_pivot(
        &self,
        velocities: &[Spatial<V>; 2],
        tuning: &Tuning,
        is_biased: bool,
    ) -> [Vector3<V>; 2] {
        let pivot = &self.pack.pivot;
        if !is_biased {
            let errors = pivot.forward(pivot.rate(velocities));
            return [errors, -errors.product(pivot.masses)];
        }
        let mut held = pivot.held();
        for lock in &self.locks[..self.lock_count()] {
            held = held.add_scaled(lock.lean, lock.impulse);
        }
        // The part of the gap that only carries the load closes nothing, and so isn't capped.
        let (Vector3 { x, y, z }, give) = (held.product(pivot.diagonal), tuning.joint.give);
        let most = (x.abs() + y.abs() + z.abs())
            .mul_add(V::splat(give), V::splat(CLOSING_SPEED * tuning.length_scale));
        let Vector3 { x, y, z } = pivot.gap * V::splat(tuning.joint.rate);
        let closing =
            Vector3::new(x.clamp_magnitude(most), y.clamp_magnitude(most), z.clamp_magnitude(most));
        let errors = pivot.forward(pivot.rate(velocities) + closing);
        let wanted = held - errors.product(pivot.masses);
        [errors, (-held).add_scaled(wanted, V::splat(tuning.joint.firmness))]
    }

    /// Solves all the rows at once, and returns what that adds to the wrench.
    #[inline(always)]
    fn solve(
        &mut self,
        velocities: &[Spatial<V>; 2],
        tuning: &Tuning,
        is_biased: bool,
    ) -> Wrench<V> {
        let [pivot_errors, mut pivot_changes] = match Self::HAS_PIVOT {
            true => self.solve_pivot(velocities, tuning, is_biased),
            false => [Vector3::zero(); 2],
        };
        // In the basis Lᵀλ, where the locks don't move each other: each one's change of impulse,
        // and the change of rate that it makes.
        let (mut changes, mut effects) = ([V::zero(); MAX_LOCKS], [V::zero(); MAX_LOCKS]);
        let (mut errors, count) = ([V::zero(); MAX_LOCKS], self.lock_count());
        for (index, lock) in self.locks[..count].iter().enumerate() {
            let mut error = Self::rate(&lock.row, velocities);
            if is_biased {
                let closing = lock.row.value * V::splat(tuning.joint.rate);
                error += closing.clamp_magnitude(V::splat(CLOSING_SPEED * self.units[index]));
            }
            if Self::HAS_PIVOT {
                error -= lock.lean.dot(pivot_errors);
            }
            for (&lower, &earlier) in lock.lower.iter().zip(&errors[..index]) {
                error = error.sub_product(lower, earlier);
            }
            (errors[index], changes[index]) = (error, -error * lock.mass);
            if is_biased {
                let mut held = lock.impulse;
                for later in &self.locks[index + 1..count] {
                    held = later.lower[index].mul_add(later.impulse, held);
                }
                changes[index] =
                    (changes[index] + held).mul_add(V::splat(tuning.joint.firmness), -held);
            }
            effects[index] = changes[index] * lock.diagonal;
        }

        let (mut sum, mut added) = (Wrench::default(), [V::zero(); MAX_COORDINATES]);
        let pivot_effects = pivot_changes.product(self.pack.pivot.diagonal);
        for (index, (free, &active)) in
            self.frees[..self.driven].iter_mut().zip(self.active).enumerate()
        {
            let mut rate = Self::rate(&free.row, velocities);
            if Self::HAS_PIVOT {
                rate += free.lean.dot(pivot_effects);
            }
            for (&lower, &effect) in free.lower[..count].iter().zip(&effects) {
                rate = lower.mul_add(effect, rate);
            }
            for (&coupling, &added) in free.coupling[..index].iter().zip(&added) {
                rate = coupling.mul_add(added, rate);
            }
            let impulse = free.solve(rate, free.coupling[index], active, tuning, is_biased);
            Self::add(&mut sum, &free.row, impulse);
            (added[index], pivot_changes) =
                (impulse, pivot_changes.add_scaled(free.lean, -impulse));
            for (change, &lower) in changes[..count].iter_mut().zip(&free.lower) {
                *change = change.sub_product(lower, impulse);
            }
        }

        for (index, lock) in self.locks[..count].iter_mut().enumerate().rev() {
            let change = changes[index];
            for (earlier, &lower) in changes[..index].iter_mut().zip(&lock.lower) {
                *earlier = earlier.sub_product(lower, change);
            }
            lock.impulse += change;
            pivot_changes = pivot_changes.add_scaled(lock.lean, -change);
            Self::add(&mut sum, &lock.row, change);
        }
        let impulse = self.pack.pivot.backward(pivot_changes);
        if Self::HAS_PIVOT {
            self.pack.pivot.impulse += impulse;
        }
        self.with_pivot(sum, impulse)
    }

    #[inline(always)]
    fn fetch_next_rows(&self) {
        self.bodies.fetch_next(self.locks, 0..size_of::<LockRow<V>>());
        self.bodies.fetch_next(self.frees, 0..FreeRow::<V>::BYTES_BEFORE_DRIVES);
    }

    #[inline(always)]
    fn push(&mut self, tuning: &Tuning) {
        self.bodies.fetch_next(slice::from_ref(self.pack), 0..JointPack::<V>::BYTES_IN_PUSH);
        let mut velocities = self.bodies.velocities();
        self.fetch_next_rows();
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
        let has_rows = LOCKS > 0 || !self.frees.is_empty();
        self.bodies.fetch_next(slice::from_ref(self.pack), 0..self.pack.bytes_in_relax(has_rows));
        let applied = self.wrench();
        let old = self.pack.spins(&applied);
        let arm = self.update_rows(tuning, true);
        self.fetch_next_rows();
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
        for free in &mut self.frees[..self.driven] {
            for (total, &impulse) in free.totals.iter_mut().zip(&free.impulses) {
                *total += impulse;
            }
        }
    }

    #[inline(always)]
    fn warm_start(&mut self, env: &Env<'_>) {
        self.fetch_joints(env, 0);
        self.load(env);
        self.fetch_joints(env, 1);
        self.bodies.fetch_next(slice::from_ref(self.pack), 0..size_of::<JointPack<V>>());
        self.update_rows(env.tuning, false);
        self.fetch_joints(env, 2);
        self.fetch_next_rows();
        let mut velocities = self.bodies.velocities();
        self.pack.apply(&mut velocities, &self.wrench());
        self.fetch_joints(env, 3);
        self.bodies.set_velocities(velocities);
    }

    /// Starts loading a quarter of a later pack's joints, and what those of a nearer one point to.
    fn fetch_joints(&self, env: &Env<'_>, quarter: usize) {
        let all = env.problem.joints;
        let used =
            if self.bodies.is_as_left() { Joint::BYTES_TO_RELOAD } else { Joint::BYTES_TO_LOAD };
        self.bodies.upcoming(3, quarter).for_each(|id| all.prefetch(id, used.clone()));
        if !self.frees.is_empty() {
            let has_drives = self.active.iter().any(|it| it.roles & !(1 << DRIVES) != 0);
            self.bodies.upcoming(2, quarter).for_each(|id| all[id].prefetch_axes(has_drives));
        }
    }

    #[inline(always)]
    fn load(&mut self, env: &Env<'_>) {
        let (all, substep) = (env.problem.joints, env.tuning.substep);
        let mut joints = [&all[self.bodies.item(0)]; MAX_LANES];
        for (lane, joint) in joints[..V::COUNT].iter_mut().enumerate() {
            *joint = &all[self.bodies.item(lane)];
        }
        let in_use = &joints[..self.bodies.lanes()];
        self.pack.load(env, self.bodies, in_use);
        if Self::HAS_PIVOT {
            let forces = V::gather_f64(
                #[inline(always)]
                |lane| DVec3::from_slice(&joints[lane].lock_forces).extend(0.0).to_array(),
            );
            self.pack.pivot.impulse = Vector3::truncate(forces) * V::splat(substep);
        }
        for (lock, index) in self.locks.iter_mut().zip(pivot_locks(Self::HAS_PIVOT)..) {
            lock.impulse = V::from_fn(
                #[inline(always)]
                |lane| joints[lane].lock_forces[index] * substep,
            );
        }
        for (free, &Active { coordinate, roles, .. }) in self.frees.iter_mut().zip(self.active) {
            free.load(in_use, coordinate, roles, substep);
        }
    }
}
