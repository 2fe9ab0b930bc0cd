//! The rows of contacts.
//!
//! A contact's points share its normal n, so they open at u₀ + l₁·u₁ + l₂·u₂: u₀ is the relative
//! velocity along n at the centre, u₁ and u₂ the relative spins about the tangents, and l a point's
//! levers. The points are solved against each other in those terms, and the bodies then get one
//! impulse. Friction is a cone at the centre, with a twist about n.

use super::Env;
use super::contact_pack::{ContactPack, ExtrasPack, PointRow};
use super::friction::{PlaneMass, TINY};
use super::softness::Tuning;
use super::sweep::{BatchBodies, Borrowed, PackBodies, Stage};
use crate::sim::contact::{Contact, MAX_POINTS};
use crate::sim::link::ContactClass;
use crate::solver::PUSH_SPEED;
use s2math::lanes::{Lanes, Spatial, Vector3};
use s2math::{hot, wide};
use std::mem::offset_of;
use std::ops::Range;
use std::slice;

/// Passes over a contact's points in each solve: a second evens out the order of the first.
const POINT_ROUNDS: usize = 2;
/// Solves of a new contact in each relaxation. With no forces to start from, one would leave
/// friction short, and a box set down on a slope would slip before it held.
const NEW_CONTACT_ROUNDS: usize = 6;

/// A tyre that starts a step with a lesser impulse has plain friction through it, in N·s.
const LEAST_LOAD: f64 = 1e-15;

/// One pack of contacts with `N` points.
struct Rows<'a, V: Lanes, const N: usize> {
    pack: &'a mut ContactPack<V>,
    points: &'a mut [PointRow<V>; N],
    extras: Option<&'a mut ExtrasPack<V>>,
    bodies: PackBodies<'a, V>,
}

type Batch<'a, V> = Borrowed<'a, ContactPack<V>, PointRow<V>, ExtrasPack<V>>;

pub(super) fn solve<V: Lanes>(
    stage: Stage,
    env: &Env<'_>,
    class: ContactClass,
    bodies: BatchBodies<'_, V>,
    batch: Batch<'_, V>,
) {
    match class.points {
        1 => solve_sized::<V, 1>(stage, env, class, bodies, batch),
        2 => solve_sized::<V, 2>(stage, env, class, bodies, batch),
        _ => solve_sized::<V, MAX_POINTS>(stage, env, class, bodies, batch),
    }
}

fn solve_sized<V: Lanes, const N: usize>(
    stage: Stage,
    env: &Env<'_>,
    class: ContactClass,
    bodies: BatchBodies<'_, V>,
    batch: Batch<'_, V>,
) {
    macro_rules! for_each_pack {
        ($method:ident($($argument:expr),*)) => {
            wide!(V, {
                let packs = batch.packs.iter_mut().zip(batch.rows.as_chunks_mut::<N>().0);
                for (index, (pack, points)) in packs.enumerate() {
                    let (extras, bodies) = (batch.extras.get_mut(index), bodies.pack(index));
                    Rows { pack, points, extras, bodies }.$method($($argument),*);
                }
            })
        };
    }
    let tuning = *env.tuning;
    match stage {
        Stage::WarmStart => for_each_pack!(warm_start(env)),
        Stage::Push => for_each_pack!(push(&tuning)),
        Stage::Relax => {
            for_each_pack!(relax(&tuning, if class.is_new { NEW_CONTACT_ROUNDS } else { 1 }))
        }
        Stage::Bounce if class.bounces => for_each_pack!(bounce()),
        Stage::Bounce => {}
    }
}

impl<V: Lanes, const N: usize> Rows<'_, V, N> {
    /// What is used of a pack without extras, and of each of its rows.
    const PACK_BYTES: Range<usize> = 0..if N == 1 {
        offset_of!(ContactPack<V>, twist_mass)
    } else {
        size_of::<ContactPack<V>>()
    };
    const ROW_BYTES: Range<usize> =
        0..if N == 1 { offset_of!(PointRow<V>, levers) } else { size_of::<PointRow<V>>() };

    /// How fast each point opens under a motion of the bodies, or how far.
    #[inline(always)]
    fn openings(&self, motion: &[Spatial<V>; 2]) -> [V; N] {
        let relative = self.pack.relative(motion);
        let mut openings = [self.pack.normal.dot(relative.linear); N];
        if N > 1 {
            let [first, second] = self.pack.along_tangents(relative.angular);
            for (opening, PointRow { levers, .. }) in openings.iter_mut().zip(&*self.points) {
                *opening = levers[0].mul_add(first, levers[1].mul_add(second, *opening));
            }
        }
        openings
    }

    /// The sum of impulses at the points, and their moment about the centre.
    #[inline(always)]
    fn resultant(&self, impulses: [V; N]) -> (Vector3<V>, Option<Vector3<V>>) {
        if N == 1 {
            return (self.pack.normal * impulses[0], None);
        }
        let (mut sum, mut moment) = (V::zero(), [V::zero(); 2]);
        for (impulse, PointRow { levers, .. }) in impulses.into_iter().zip(&*self.points) {
            sum += impulse;
            moment = [levers[0].mul_add(impulse, moment[0]), levers[1].mul_add(impulse, moment[1])];
        }
        (self.pack.normal * sum, Some(self.pack.in_world(moment)))
    }

    /// Projected Gauss-Seidel among the points. `excess` is how much faster than its target each
    /// one opens. `softening` has each one's firmness, and the impulse by which its target exceeds
    /// the greatest speed. Returns the impulses.
    #[inline(always)]
    fn settle(
        &self,
        mut impulses: [V; N],
        mut excess: [V; N],
        softening: Option<[[V; 2]; N]>,
        rounds: usize,
    ) -> [V; N] {
        for _ in 0..if N == 1 { 1 } else { rounds } {
            for index in 0..N {
                let (point, old) = (&self.points[index], impulses[index]);
                let wanted = old.sub_product(point.mass, excess[index]);
                impulses[index] = match &softening {
                    Some(all) => (wanted * all[index][0]).min(wanted - all[index][1]),
                    None => wanted,
                }
                .max(V::zero());
                for (other, excess) in excess.iter_mut().enumerate() {
                    let ahead = point.coupling.get((other + N - index) % N);
                    let coupling = ahead.unwrap_or(&self.points[other].coupling[1]);
                    *excess = coupling.mul_add(impulses[index] - old, *excess);
                }
            }
        }
        impulses
    }

    #[inline(always)]
    fn gap_in_push(&self, index: usize) -> V {
        let gap = self.points[index].separation;
        let Some(extras) = &self.extras else { return gap };
        gap.sub_product(extras.yielding, gap.min(V::zero()))
    }

    /// A contact that is about to bounce keeps its speed until it touches. Slowed a substep early,
    /// it would count as hit, and leave from mid-air.
    #[inline(always)]
    fn gap_in_relaxation(&self, index: usize) -> V {
        const OUT_OF_REACH: f64 = 1e9;
        let (gap, mut load) = (self.points[index].separation, V::zero());
        let Some(extras) = &self.extras else { return gap };
        for point in &*self.points {
            load += point.impulse + point.total;
        }
        let awaited = V::select(V::zero().less(load), V::zero(), extras.rebounds[index].min(gap));
        V::select(V::zero().less(awaited), V::splat(OUT_OF_REACH), gap)
    }

    #[inline(always)]
    fn solve_points(&mut self, velocities: &mut [Spatial<V>; 2], tuning: &Tuning, is_biased: bool) {
        let (mut excess, mut softening, mut old) =
            (self.openings(velocities), [[V::zero(); 2]; N], [V::zero(); N]);
        for (index, point) in self.points.iter().enumerate() {
            let gap =
                if is_biased { self.gap_in_push(index) } else { self.gap_in_relaxation(index) };
            let (target, firmness) = tuning.contact.one_sided(gap, tuning, is_biased);
            softening[index] =
                [firmness, point.mass * (target - V::splat(PUSH_SPEED * tuning.length_scale))];
            excess[index] -= target;
            old[index] = point.impulse;
        }
        let mut changes = self.settle(old, excess, is_biased.then_some(softening), POINT_ROUNDS);
        for (point, change) in self.points.iter_mut().zip(&mut changes) {
            (point.impulse, *change) = (*change, *change - point.impulse);
        }
        let (impulse, moment) = self.resultant(changes);
        self.pack.apply(velocities, impulse, moment);
    }

    #[inline(always)]
    fn solve_friction(&mut self, velocities: &mut [Spatial<V>; 2]) {
        hot!(V, {
            let (pack, mut load, mut twist_bound) = (&mut *self.pack, V::zero(), V::zero());
            for point in &*self.points {
                load += point.impulse;
                if N > 1 {
                    twist_bound = point.radius.mul_add(point.impulse, twist_bound);
                }
            }
            twist_bound = twist_bound * pack.friction;
            let mut surface_velocity = [V::zero(); 2];
            if let Some(extras) = &mut self.extras {
                let rolling = pack.along_tangents(velocities[1].angular - velocities[0].angular);
                let change = extras.roll_mass.resist(
                    &mut extras.roll_impulses,
                    rolling,
                    extras.rolling * load,
                );
                pack.apply(velocities, Vector3::zero(), Some(pack.in_world(change)));
                twist_bound = extras.spinning.mul_add(load, twist_bound * extras.twist_share);
                surface_velocity = [
                    extras.give[0].mul_add(pack.slide_impulses[0], extras.surface_velocity[0]),
                    extras.give[1].mul_add(pack.slide_impulses[1], extras.surface_velocity[1]),
                ];
            }

            let relative = pack.relative(velocities);
            let (mut slip, mut moment) = (pack.along_tangents(relative.linear), None);
            if N > 1 || self.extras.is_some() {
                let wanted = pack
                    .twist_impulse
                    .sub_product(pack.twist_mass, pack.normal.dot(relative.angular));
                let change = wanted.clamp_magnitude(twist_bound) - pack.twist_impulse;
                pack.twist_impulse += change;
                slip[0] = pack.twist_coupling[0].mul_add(change, slip[0] + surface_velocity[0]);
                slip[1] = pack.twist_coupling[1].mul_add(change, slip[1] + surface_velocity[1]);
                moment = Some(pack.normal * change);
            }
            let change =
                pack.slide_mass.resist(&mut pack.slide_impulses, slip, pack.friction * load);
            pack.apply(velocities, pack.in_world(change), moment);
        })
    }

    #[inline(always)]
    fn push(&mut self, tuning: &Tuning) {
        let used = if N == 1 {
            offset_of!(ContactPack<V>, tangents)
        } else {
            offset_of!(ContactPack<V>, friction)
        };
        self.bodies.fetch_next(slice::from_ref(self.pack), 0..used);
        let mut velocities = self.bodies.velocities();
        let used = match N {
            1 => offset_of!(PointRow<V>, levers),
            _ => offset_of!(PointRow<V>, radius),
        };
        self.bodies.fetch_next(self.points, offset_of!(PointRow<V>, separation)..used);
        self.solve_points(&mut velocities, tuning, true);
        self.bodies.set_velocities(velocities);
    }

    #[inline(always)]
    fn relax(&mut self, tuning: &Tuning, rounds: usize) {
        self.bodies.fetch_next(slice::from_ref(self.pack), Self::PACK_BYTES);
        // To first order in the turn, which unlike following the material is exact for what rolls.
        let opened = self.openings(&[self.bodies.displacement(0), self.bodies.displacement(1)]);
        for (point, opened) in self.points.iter_mut().zip(opened) {
            point.separation = point.start_separation + opened;
        }
        self.bodies.fetch_next_placements();
        let mut velocities = self.bodies.velocities();
        self.bodies.fetch_next(self.points, Self::ROW_BYTES);
        for _ in 0..rounds {
            self.solve_points(&mut velocities, tuning, false);
            self.solve_friction(&mut velocities);
        }
        self.bodies.fetch_next_velocities();
        self.bodies.set_velocities(velocities);
        for point in self.points.iter_mut() {
            point.total += point.impulse;
        }
        self.pack.slide_totals[0] += self.pack.slide_impulses[0];
        self.pack.slide_totals[1] += self.pack.slide_impulses[1];
    }

    #[inline(always)]
    fn bounce(&mut self) {
        /// With the sweeps, enough for a box that lands flat to leave without spin.
        const ROUNDS: usize = 3;
        let Some(extras) = &self.extras else { return };
        let (mut velocities, zero) = (self.bodies.velocities(), V::zero());
        let (mut excess, mut old) = (self.openings(&velocities), [zero; N]);
        // Points that don't bounce are only kept from closing faster.
        for (index, point) in self.points.iter().enumerate() {
            let (opening, rebound) = (excess[index], extras.rebounds[index]);
            let is_hit = zero.less(point.total.min(rebound));
            excess[index] = V::select(
                is_hit,
                opening - rebound,
                opening.max(zero) + point.separation.max(zero),
            );
            old[index] = extras.bounces[index];
        }
        let mut changes = self.settle(old, excess, None, ROUNDS);
        let Some(extras) = &mut self.extras else { return };
        for (bounce, change) in extras.bounces.iter_mut().zip(&mut changes) {
            (*bounce, *change) = (*change, *change - *bounce);
        }
        let (impulse, moment) = self.resultant(changes);
        self.pack.apply(&mut velocities, impulse, moment);
        self.bodies.set_velocities(velocities);
    }

    #[inline(always)]
    fn warm_start(&mut self, env: &Env<'_>) {
        let bodies = self.bodies;
        let fetch = |quarter: usize| {
            for id in bodies.upcoming(2, quarter) {
                env.problem.contacts.prefetch(id, Contact::bytes_to_load(N));
            }
        };
        fetch(0);
        let mut lanes = [&env.problem.contacts[self.bodies.item(0)]; s2math::lanes::MAX_LANES];
        for (lane, contact) in lanes[..V::COUNT].iter_mut().enumerate() {
            *contact = &env.problem.contacts[self.bodies.item(lane)];
        }
        self.load(&lanes, V::splat(env.tuning.substep));
        self.bodies.fetch_next(slice::from_ref(self.pack), Self::PACK_BYTES);
        fetch(1);
        self.weigh(&lanes);
        fetch(2);
        self.bodies.fetch_next(self.points, Self::ROW_BYTES);

        let mut impulses = [V::zero(); N];
        for (impulse, point) in impulses.iter_mut().zip(&*self.points) {
            *impulse = point.impulse;
        }
        let (pack, (impulse, moment)) = (&*self.pack, self.resultant(impulses));
        let mut moment =
            moment.unwrap_or(Vector3::zero()).add_scaled(pack.normal, pack.twist_impulse);
        if let Some(extras) = &self.extras {
            moment += pack.in_world(extras.roll_impulses);
        }
        let mut velocities = self.bodies.velocities();
        pack.apply(&mut velocities, impulse + pack.in_world(pack.slide_impulses), Some(moment));
        fetch(3);
        self.bodies.set_velocities(velocities);
    }

    #[inline(always)]
    fn load(&mut self, lanes: &[&Contact], substep: V) {
        wide!(V, {
            macro_rules! gather {
                ($contact:ident => $quad:expr) => {
                    V::gather_f64(
                        #[inline(always)]
                        |lane| {
                            let $contact = lanes[lane];
                            $quad
                        },
                    )
                };
            }
            let pack = &mut *self.pack;
            let normal = gather!(it => it.normal.extend(it.friction).to_array());
            let arm_a = gather!(it => it.arm_a.extend(it.arm_b.x).to_array());
            let rest = gather!(it => [it.arm_b.y, it.arm_b.z, it.tangent.x, it.tangent.y]);
            let [last, twist, first, second] = gather!(it => {
                [it.tangent.z, it.twist_torque, it.friction_forces[0], it.friction_forces[1]]
            });
            let tangent = Vector3::new(rest[2], rest[3], last);
            (pack.normal, pack.friction) = (Vector3::truncate(normal), normal[3]);
            pack.arms = [Vector3::truncate(arm_a), Vector3::new(arm_a[3], rest[0], rest[1])];
            pack.tangents = [tangent, pack.normal.cross(tangent)];
            pack.responses =
                [self.bodies.response_and_moments(0).0, self.bodies.response_and_moments(1).0];
            pack.twist_impulse = twist * substep;
            pack.slide_impulses = [first * substep, second * substep];
            pack.slide_totals = [V::zero(); 2];
            for (index, point) in self.points.iter_mut().enumerate() {
                let [first, second, separation, force] = gather!(it => {
                    let point = &it.points[index];
                    [point.levers[0], point.levers[1], point.separation, point.force]
                });
                (point.separation, point.start_separation) = (separation, separation);
                (point.impulse, point.total) = (force * substep, V::zero());
                if N > 1 {
                    point.levers = [first, second];
                    point.radius = first.mul_add(first, second * second).sqrt();
                }
            }
            if let Some(extras) = &mut self.extras {
                [
                    extras.rolling,
                    extras.spinning,
                    extras.surface_velocity[0],
                    extras.surface_velocity[1],
                ] = gather!(it => {
                    let ([rolling, spinning], [first, second]) = (it.extras.resistances, it.extras.surface_velocity);
                    [rolling, spinning, first, second]
                });
                extras.rebounds = gather!(it => it.extras.rebounds);
                extras.bounces = [V::zero(); MAX_POINTS];
                let [forward, side, twist_share, load] = gather!(it => {
                    let [forward, side] = it.extras.give.creep();
                    [forward, side, it.extras.give.twist_share(), it.points.iter().map(|point| point.force).sum()]
                });
                let per_load = (load * substep).inverse_above(V::splat(LEAST_LOAD));
                (extras.give, extras.twist_share) =
                    ([forward * per_load, side * per_load], twist_share);
                let [first, second, yielding, _] = gather!(it => [it.extras.rolling_torques[0], it.extras.rolling_torques[1], it.extras.yielding, 0.0]);
                extras.yielding = yielding;
                extras.roll_impulses = [first * substep, second * substep];
            }
        })
    }

    /// Finds the mass that each row moves, and how the rows move each other.
    #[inline(always)]
    fn weigh(&mut self, lanes: &[&Contact]) {
        wide!(V, {
            let (pack, tiny) = (&mut *self.pack, V::splat(TINY));
            let ([first, second], normal) = (pack.tangents, pack.normal);
            let (pushed, slid) =
                (pack.response(normal), [pack.response(first), pack.response(second)]);
            let direct = normal.dot(pushed.linear);
            let mut slips = [first.dot(slid[0].linear), second.dot(slid[1].linear)];
            if let Some(extras) = &self.extras {
                slips = [slips[0] + extras.give[0], slips[1] + extras.give[1]];
            }
            pack.slide_mass = PlaneMass::invert(slips, first.dot(slid[1].linear));
            if N == 1 {
                self.points[0].mass = direct.inverse_above(tiny);
                if self.extras.is_none() {
                    return;
                }
            }

            pack.twist_mass = normal.dot(pack.spin_response(normal)).inverse_above(tiny);
            pack.twist_coupling = [normal.dot(slid[0].angular), normal.dot(slid[1].angular)];
            let [tilt_11, tilt_12] = pack.along_tangents(pack.spin_response(first));
            let tilt_22 = second.dot(pack.spin_response(second));
            if let Some(extras) = &mut self.extras {
                extras.roll_mass = PlaneMass::invert([tilt_11, tilt_22], tilt_12);
            }
            if N == 1 {
                return;
            }
            let [tilt_1, tilt_2] = pack.along_tangents(pushed.angular);
            for index in 0..N {
                let [a, b] = self.points[index].levers;
                let opening = a.mul_add(tilt_1, b.mul_add(tilt_2, direct));
                let spins = [
                    a.mul_add(tilt_11, b.mul_add(tilt_12, tilt_1)),
                    a.mul_add(tilt_12, b.mul_add(tilt_22, tilt_2)),
                ];
                for ahead in 0..N.min(MAX_POINTS - 1) {
                    let [a, b] = self.points[(index + ahead) % N].levers;
                    self.points[index].coupling[ahead] =
                        a.mul_add(spins[0], b.mul_add(spins[1], opening));
                }
                self.points[index].mass = self.points[index].coupling[0].inverse_above(tiny);
            }
            if N == MAX_POINTS {
                // Contacts of three points share the packs of those of four.
                let count = V::from_fn(
                    #[inline(always)]
                    |lane| lanes[lane].count.into(),
                );
                let last = &mut self.points[N - 1];
                last.mass = V::select(count.less(V::splat(N as f64)), V::zero(), last.mass);
            }
        })
    }
}
