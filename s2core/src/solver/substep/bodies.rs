//! Bodies in the solver, and the two halves of their integration.

use super::Env;
use super::layout::Layout;
use super::slender::{Rods, length_axis};
use crate::sim::body::{Bodies, Body};
use crate::sim::link::NONE;
use crate::sim::{BodyProperties, Settings};
use crate::solver::tumble::{Tumble, asymmetry, decay, tumble};
use glam::{DMat3, DVec3};
use s2math::lanes::{Lanes, MAX_LANES, Quad, Quaternion, Real, Spatial, Symmetric3, Vector3};
use s2math::wide;
use s2utils::prefetch;
use std::mem::offset_of;
use std::ops::Range;

/// The bodies in a run for one of several threads.
const SHARED_RUN: usize = 256;

/// All that a sweep changes of a body.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Velocity<V: Lanes> {
    pub linear: Quad<V>,
    pub angular: Quad<V>,
}

/// Where a body has got to since the step's start.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Placement<V: Lanes> {
    /// Its translation.
    pub shift: Quad<V>,
    /// Its angular velocity, summed over time.
    pub turn: Quad<V>,
    /// Its orientation in the world.
    pub rotation: Quad<V>,
}

/// A [`Response`], as it is stored for one body. If that is lopsided, the quads end in its inverse moments.
pub(super) type Responses<V> = [Quad<V>; 3];

/// A body's inverse mass per world axis, and its inverse inertia at the step's start.
#[derive(Clone, Copy, Default)]
pub(super) struct Response<V> {
    pub linear: Vector3<V>,
    pub angular: Symmetric3<V>,
}

impl<V: Lanes> Response<V> {
    /// Applies an impulse, and a moment about the centre.
    #[inline(always)]
    pub fn apply(&self, velocity: &mut Spatial<V>, linear: Vector3<V>, angular: Vector3<V>) {
        velocity.linear = velocity.linear.add_product(self.linear, linear);
        velocity.angular = self.angular.add_applied(velocity.angular, angular);
    }
}

/// The bodies of consecutive slots, in the order of use.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct BodyPack<V> {
    is_under_way: bool,
    /// What damping leaves of the linear and the angular velocity in a substep.
    decay: [V; 2],
    /// What forces add to the velocity in a substep.
    kick: Spatial<V>,
    /// The velocity had the links not acted in this substep.
    free: Spatial<V>,
    asymmetry: Vector3<V>,
    start_rotation: Quaternion<V>,
    moved: Spatial<V>,
    /// Since the step's start, in world axes: kept apart, so that a slow turn isn't rounded away.
    pub rotation: Quaternion<V>,
    /// If it has any.
    pub rods: Option<Rods<V>>,
}

impl<V> BodyPack<V> {
    const BYTES_TO_KICK: Range<usize> = 0..offset_of!(Self, asymmetry);
    const BYTES_TO_DRIFT: Range<usize> = offset_of!(Self, free)..offset_of!(Self, rods) + 1;
    pub const BYTES_TO_STORE: Range<usize> = offset_of!(Self, rotation)..offset_of!(Self, rods) + 1;
}

#[inline(always)]
fn load<V: Lanes>(velocities: &[Velocity<V>]) -> Spatial<V> {
    wide!(V, {
        let velocities = &velocities[..V::COUNT];
        let linear = Vector3::truncate(V::gather(
            #[inline(always)]
            |lane| velocities[lane].linear,
        ));
        Spatial {
            linear,
            angular: Vector3::truncate(V::gather(
                #[inline(always)]
                |lane| velocities[lane].angular,
            )),
        }
    })
}

#[inline(always)]
fn store<V: Lanes>(velocities: &mut [Velocity<V>], Spatial { linear, angular }: Spatial<V>) {
    wide!(V, {
        let velocities = &mut velocities[..V::COUNT];
        V::scatter(
            linear.extend(V::zero()),
            #[inline(always)]
            |lane, quad| velocities[lane].linear = quad,
        );
        V::scatter(
            angular.extend(V::zero()),
            #[inline(always)]
            |lane, quad| velocities[lane].angular = quad,
        );
    })
}

#[inline(always)]
pub(super) fn quad<V: Lanes>(vector: DVec3, w: f64) -> Quad<V> {
    let round = V::Real::from_f64;
    [round(vector.x), round(vector.y), round(vector.z), round(w)]
}

/// Returns the linear kick and decay, the angular kick and decay, and the asymmetry.
#[inline(always)]
fn forcing<V: Lanes>(body: &Body, settings: &Settings, substep: f64) -> [Quad<V>; 3] {
    let properties = &body.properties;
    [
        quad::<V>(
            body.free_acceleration(settings) * substep,
            decay(properties.linear_damping, substep),
        ),
        quad::<V>(body.applied.angular * substep, decay(properties.angular_damping, substep)),
        quad::<V>(asymmetry(properties), 0.0),
    ]
}

#[inline(always)]
fn responses<V: Lanes>(body: &Body) -> Responses<V> {
    let BodyProperties { moments, locks, .. } = &body.properties;
    let linear = body.inverse_mass();
    if *moments == DVec3::splat(moments.x) && moments.x > 0.0 && locks.rotation == [false; 3] {
        let diagonal = DVec3::splat(moments.x.recip());
        return [quad::<V>(linear, 0.0), quad::<V>(diagonal, 0.0), Default::default()];
    }
    let DMat3 { x_axis, y_axis, z_axis } = body.inverse_inertia();
    let inverses = body.lopsided_moments().map_or(DVec3::ZERO, DVec3::recip);
    [
        quad::<V>(linear, inverses.x),
        quad::<V>(DVec3::new(x_axis.x, y_axis.y, z_axis.z), inverses.y),
        quad::<V>(DVec3::new(y_axis.z, z_axis.x, x_axis.y), inverses.z),
    ]
}

pub(super) fn load_bodies<V: Lanes>(
    env: &Env<'_>,
    layout: &Layout<V>,
    velocities: &mut Vec<Velocity<V>>,
    responses: &mut Vec<Responses<V>>,
    placements: &mut Vec<Placement<V>>,
    centres: &mut Vec<DVec3>,
    motion: &mut Vec<BodyPack<V>>,
) {
    let slots = layout.bodies.len();
    velocities.resize(slots, Velocity::default());
    responses.resize(slots, Default::default());
    placements.resize(slots, Placement::default());
    centres.resize(slots, DVec3::ZERO);
    // A last pack that has only the slot of what is still needn't be moved.
    let moving = layout
        .bodies
        .iter()
        .rposition(|&it| it != NONE)
        .map_or(0, |last| (last + 1).next_multiple_of(V::COUNT));
    velocities[moving..].fill(Velocity::default());
    responses[moving..].fill(Default::default());
    placements[moving..]
        .fill(Placement { rotation: quad::<V>(DVec3::ZERO, 1.0), ..Placement::default() });
    motion.resize(moving / V::COUNT, BodyPack::default());
    let arrays = (
        (&mut motion[..], &mut centres[..moving]),
        (&mut velocities[..moving], (&mut responses[..moving], &mut placements[..moving])),
    );
    let grain = env.grain(SHARED_RUN / V::COUNT);
    env.problem.pool.for_each_zip(
        moving / V::COUNT,
        arrays,
        grain,
        |first, ((motion, centres), (velocities, rest))| {
            wide!(V, {
                for (index, pack) in motion.iter_mut().enumerate() {
                    let lanes = index * V::COUNT..(index + 1) * V::COUNT;
                    let ids = &layout.bodies[(first + index) * V::COUNT..];
                    let (responses, placements) =
                        (&mut rest.0[lanes.clone()], &mut rest.1[lanes.clone()]);
                    let (velocities, centres) =
                        (&mut velocities[lanes.clone()], &mut centres[lanes]);
                    *pack = load_pack(env, ids, velocities, responses, placements, centres);
                }
            });
        },
    );
}

/// `ids` go on past the pack's.
#[inline(always)]
fn load_pack<V: Lanes>(
    env: &Env<'_>,
    ids: &[u32],
    velocities: &mut [Velocity<V>],
    all_responses: &mut [Responses<V>],
    placements: &mut [Placement<V>],
    centres: &mut [DVec3],
) -> BodyPack<V> {
    let unit = quad::<V>(DVec3::ZERO, 1.0);
    let mut forcings = [[unit; 3]; MAX_LANES];
    let mut lengths = None;
    for (lane, &id) in ids[..V::COUNT].iter().enumerate() {
        if let Some(&later) = ids.get(lane + Bodies::AHEAD).filter(|&&it| it != NONE) {
            env.problem.bodies.slab.prefetch(later, Body::BYTES_TO_LOAD);
        }
        (velocities[lane], all_responses[lane]) = Default::default();
        placements[lane] = Placement { rotation: unit, ..Placement::default() };
        if id == NONE {
            continue;
        }
        let body = &env.problem.bodies[id];
        centres[lane] = body.pose.position;
        velocities[lane].linear = quad::<V>(body.twist.linear, 0.0);
        velocities[lane].angular = quad::<V>(body.twist.angular, 0.0);
        placements[lane].rotation = quad::<V>(body.pose.rotation.xyz(), body.pose.rotation.w);
        if body.is_dynamic() {
            forcings[lane] = forcing::<V>(body, env.problem.settings, env.tuning.substep);
            all_responses[lane] = responses::<V>(body);
        }
        if let Some(axis) = length_axis(body) {
            lengths.get_or_insert([Quad::<V>::default(); MAX_LANES])[lane] = quad::<V>(axis, 0.0);
        }
    }
    let linear = V::gather(
        #[inline(always)]
        |lane| forcings[lane][0],
    );
    let angular = V::gather(
        #[inline(always)]
        |lane| forcings[lane][1],
    );
    BodyPack {
        kick: Spatial { linear: Vector3::truncate(linear), angular: Vector3::truncate(angular) },
        decay: [linear[3], angular[3]],
        free: load(velocities),
        is_under_way: false,
        asymmetry: Vector3::truncate(V::gather(
            #[inline(always)]
            |lane| forcings[lane][2],
        )),
        start_rotation: Quaternion::from_array(V::gather(
            #[inline(always)]
            |lane| placements[lane].rotation,
        )),
        rotation: Quaternion::identity(),
        moved: Spatial::default(),
        rods: lengths.as_ref().map(Rods::new),
    }
}

/// Applies the forces, and again whatever the links did to each body in the last substep. That is
/// the links' warm start, for the price of a pass over the bodies in place of a sweep.
pub(super) fn kick<V: Lanes>(
    env: &Env<'_>,
    velocities: &mut [Velocity<V>],
    motion: &mut [BodyPack<V>],
) {
    let (packs, grain) = (motion.len(), env.grain(SHARED_RUN / V::COUNT));
    let velocities = &mut velocities[..packs * V::COUNT];
    env.problem.pool.for_each_zip(packs, (motion, velocities), grain, |_, (motion, velocities)| {
        wide!(V, {
            for (pack, velocities) in motion.iter_mut().zip(velocities.chunks_exact_mut(V::COUNT)) {
                prefetch(pack, 2, BodyPack::<V>::BYTES_TO_KICK);
                let now = load(velocities);
                let (linear, angular) =
                    (now.linear - pack.free.linear, now.angular - pack.free.angular);
                // Before the first substep, the links' part has been added ahead of its time.
                let start =
                    if std::mem::replace(&mut pack.is_under_way, true) { now } else { pack.free };
                pack.free.linear = (start.linear + pack.kick.linear) * pack.decay[0];
                pack.free.angular = (start.angular + pack.kick.angular) * pack.decay[1];
                store(
                    velocities,
                    Spatial {
                        linear: pack.free.linear + linear,
                        angular: pack.free.angular + angular,
                    },
                );
            }
        });
    });
}

/// Moves each body through a substep, as if it were free.
pub(super) fn drift<V: Lanes>(
    env: &Env<'_>,
    velocities: &mut [Velocity<V>],
    motion: &mut [BodyPack<V>],
    placements: &mut [Placement<V>],
) {
    let (packs, grain) = (motion.len(), env.grain(SHARED_RUN / V::COUNT));
    let arrays =
        (motion, (&mut velocities[..packs * V::COUNT], &mut placements[..packs * V::COUNT]));
    env.problem.pool.for_each_zip(packs, arrays, grain, |_, (motion, (velocities, placements))| {
        wide!(V, {
            let lanes =
                velocities.chunks_exact_mut(V::COUNT).zip(placements.chunks_exact_mut(V::COUNT));
            for (pack, (velocities, placements)) in motion.iter_mut().zip(lanes) {
                prefetch(pack, 1, BodyPack::<V>::BYTES_TO_DRIFT);
                let (substep, velocity) = (V::splat(env.tuning.substep), load(velocities));
                let spin = match &pack.rods {
                    Some(rods) => rods.in_world(velocity.angular),
                    None => velocity.angular,
                };
                let Tumble { turn, mean_spin, spin_change } =
                    tumble(pack.rotation * pack.start_rotation, spin, pack.asymmetry, substep);
                let [mean_spin, change] = match &mut pack.rods {
                    Some(rods) => rods.follow(turn, velocity.angular, [mean_spin, spin_change]),
                    None => [mean_spin, spin_change],
                };
                pack.rotation = turn * pack.rotation;
                pack.free.angular += change;
                pack.moved.linear = pack.moved.linear.add_scaled(velocity.linear, substep);
                pack.moved.angular = pack.moved.angular.add_scaled(mean_spin, substep);

                let (zero, rotation) = (V::zero(), pack.rotation * pack.start_rotation);
                let spin = (velocity.angular + change).extend(zero);
                V::scatter(
                    spin,
                    #[inline(always)]
                    |lane, quad| velocities[lane].angular = quad,
                );
                V::scatter(
                    pack.moved.linear.extend(zero),
                    #[inline(always)]
                    |lane, quad| placements[lane].shift = quad,
                );
                V::scatter(
                    pack.moved.angular.extend(zero),
                    #[inline(always)]
                    |lane, quad| placements[lane].turn = quad,
                );
                V::scatter(
                    rotation.to_array(),
                    #[inline(always)]
                    |lane, quad| placements[lane].rotation = quad,
                );
            }
        });
    });
}
