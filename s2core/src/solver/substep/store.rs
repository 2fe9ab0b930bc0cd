//! Writing a step's results back, in f64.
//!
//! Threads write different records of one store. The plan puts each awake body and link in one
//! bundle, once, and a layout gives it one slot, or one lane below its pack's `lanes`.
#![allow(unsafe_code)]

use super::bodies::{BodyPack, Velocity};
use super::contact_pack::{ContactPack, PointRow};
use super::drives::{FreeRow, active_coordinates, whole_turns};
use super::joint_pack::JointPack;
use super::layout::{Batch, Head};
use super::pivot::pivot_locks;
use super::{Substepper, Workspace};
use crate::sim::body::{Bodies, Body};
use crate::sim::contact::{Contact, Contacts};
use crate::sim::joint::Joint;
use crate::sim::link::{Class, ContactClass};
use crate::sim::{Settings, Twist};
use crate::step::Joints;
use glam::{DQuat, DVec3};
use s2math::lanes::{Lanes, Quad, Real};
use s2utils::{Disjoint, Pool};
use std::ops::Range;

/// The bodies, and the links, in a run for one thread.
const BODY_RUN: usize = 512;
const LINK_RUN: usize = 1024;

#[inline]
pub(super) fn widen<V: Lanes>([x, y, z, _]: Quad<V>) -> DVec3 {
    DVec3::new(x.to_f64(), y.to_f64(), z.to_f64())
}

pub(super) fn bodies<V: Lanes>(
    solver: &Substepper<V>,
    bodies: &mut Bodies,
    settings: &Settings,
    pool: &Pool,
) {
    let bodies = Disjoint::new(bodies.slab.slots_mut());
    solver.for_each_solved(pool, |Workspace { layout, velocities, placements, motion, .. }| {
        pool.for_each_range(layout.dynamic, BODY_RUN, |slots| {
            for slot in slots {
                if let Some(&later) = layout.bodies[..layout.dynamic].get(slot + Bodies::AHEAD) {
                    bodies.prefetch(later as usize, Body::BYTES_TO_STORE);
                }
                s2utils::prefetch(
                    motion.as_ptr(),
                    slot / V::COUNT + 1,
                    BodyPack::<V>::BYTES_TO_STORE,
                );
                let (turn, lane) = (&motion[slot / V::COUNT].rotation, slot % V::COUNT);
                let turn = DQuat::from_array(turn.lane(lane).to_array());
                // SAFETY: the body has this slot alone, and one thread has the slot.
                let body = unsafe { bodies.live(layout.bodies[slot]) };
                let (Velocity { linear, angular }, placement) =
                    (velocities[slot], &placements[slot]);
                let mut twist = Twist { linear: widen::<V>(linear), angular: widen::<V>(angular) };
                if let Some(rods) = &motion[slot / V::COUNT].rods {
                    twist.angular = rods.lane_in_world(lane, twist.angular);
                }
                let moved = Twist {
                    linear: widen::<V>(placement.shift),
                    angular: widen::<V>(placement.turn),
                };
                body.finish_step(twist, moved, turn, settings);
            }
        });
    });
}

/// `work` gets the batch's [heads, and the later ones](super::layout::Layout::heads_from).
fn for_each_batch<V: Lanes>(
    solver: &Substepper<V>,
    pool: &Pool,
    has_work: impl Fn(&Workspace<V>) -> bool + Sync,
    work: impl Fn(&Workspace<V>, &Batch, &[Head<V>]) + Sync,
) {
    solver.for_each_solved(pool, |workspace| {
        let layout = &workspace.layout;
        let store = |batch: &Batch| work(workspace, batch, layout.heads_from(batch));
        if !has_work(workspace) {
            return;
        } else if !layout.is_shared {
            return layout.batches.iter().for_each(store);
        }
        // A run takes the same part of every colour, so a thread stores what it has solved.
        let links = (layout.contacts.packs + layout.joints.packs) * V::COUNT;
        let runs = links.div_ceil(LINK_RUN).next_multiple_of(pool.threads());
        pool.for_each_range(runs, 1, |run| {
            for batches in layout.rounds.iter().map(|it| &layout.batches[it.batches.clone()]) {
                let [start, end] = [run.start, run.end].map(|run| batches.len() * run / runs);
                batches[start..end].iter().for_each(store);
            }
        });
    });
}

/// The ids in the lanes of the first of some packs. Before each, it starts loading one of a later
/// pack's: so many fetches in one burst would stall.
#[inline]
fn items<T, V: Lanes>(
    heads: &[Head<V>],
    store: &Disjoint<'_, T>,
    bytes: Range<usize>,
) -> impl Iterator<Item = (usize, u32)> {
    s2utils::prefetch(heads.as_ptr(), 4, 0..size_of::<Head<V>>());
    let (head, later) = (&heads[0], heads.get(2).unwrap_or(&heads[0]));
    (0..usize::from(head.lanes.max(later.lanes))).filter_map(move |lane| {
        store.prefetch(later.items.as_ref()[lane] as usize, bytes.clone());
        (lane < head.lanes.into()).then(|| (lane, head.items.as_ref()[lane]))
    })
}

pub(super) fn contacts<V: Lanes>(
    solver: &Substepper<V>,
    contacts: &mut Contacts,
    settings: &Settings,
    pool: &Pool,
) {
    let contacts = Disjoint::new(contacts.slots_mut());
    let per_step = settings.time_step.recip();
    for_each_batch(
        solver,
        pool,
        |it| it.layout.contacts.packs > 0,
        |workspace, batch, heads| {
            let per_substep = workspace.frequency;
            let Class::Contact(ContactClass { points: count, .. }) = batch.class else { return };
            let storage = workspace.rows.contacts.of(&batch.storage);
            let packs = storage.packs.iter().zip(storage.rows.chunks_exact(count.into()));
            for (index, (pack, points)) in packs.enumerate() {
                s2utils::prefetch(pack, 1, ContactPack::<V>::BYTES_TO_STORE);
                for row in points.len()..2 * points.len() {
                    s2utils::prefetch(points.as_ptr(), row, PointRow::<V>::BYTES_TO_STORE);
                }
                for (lane, id) in
                    items(&heads[index..], &contacts, Contact::bytes_to_store(count.into()))
                {
                    // SAFETY: the contact has this lane alone, and one thread has the batch.
                    let contact = unsafe { contacts.live(id) };
                    let forces = |impulses: &[V; 2], rate: f64| {
                        [impulses[0].lane(lane) * rate, impulses[1].lane(lane) * rate]
                    };
                    contact.twist_torque = pack.twist_impulse.lane(lane) * per_substep;
                    contact.friction_forces = forces(&pack.slide_impulses, per_substep);
                    contact.mean_friction_forces = forces(&pack.slide_totals, per_step);
                    for (row, point) in points.iter().zip(&mut contact.points) {
                        (point.separation, point.force) =
                            (row.separation.lane(lane), row.impulse.lane(lane) * per_substep);
                        point.mean_force = row.total.lane(lane) * per_step;
                    }
                    if let Some(extras) = storage.extras.get(index) {
                        contact.extras.rolling_torques = forces(&extras.roll_impulses, per_substep);
                        for (point, bounce) in contact.points.iter_mut().zip(&extras.bounces) {
                            point.mean_force += bounce.lane(lane) * per_step;
                        }
                    }
                }
            }
        },
    );
}

pub(super) fn joints<V: Lanes>(
    solver: &Substepper<V>,
    joints: &mut Joints,
    settings: &Settings,
    pool: &Pool,
) {
    let joints = Disjoint::new(joints.slots_mut());
    let per_step = settings.time_step.recip();
    for_each_batch(
        solver,
        pool,
        |it| it.layout.joints.packs > 0,
        |workspace, batch, heads| {
            let per_substep = workspace.frequency;
            let Class::Joint { kind, roles } = batch.class else { return };
            let (storage, active) = (
                workspace.rows.joints.of(&batch.storage),
                active_coordinates(kind.coordinates(), roles),
            );
            let first_lock = pivot_locks(kind.is_pivot());
            let (lock_count, free_count) = (kind.locks() - first_lock, active.clone().count());
            for (index, pack) in storage.packs.iter().enumerate() {
                JointPack::prefetch_results(storage.packs, index + 1);
                // In a shared layout, another thread may have the next batch's joints.
                let is_own = !workspace.layout.is_shared || index + 1 < storage.packs.len();
                let next = heads.get(index + 1).filter(|_| is_own && free_count > 0);
                for free in (index + 1) * free_count..(index + 2) * free_count {
                    s2utils::prefetch(
                        storage.extras.as_ptr(),
                        free,
                        FreeRow::<V>::BYTES_OF_IMPULSES,
                    );
                }
                let locks = &storage.rows[index * lock_count..][..lock_count];
                let frees = &storage.extras[index * free_count..][..free_count];
                for (lane, id) in items(&heads[index..], &joints, Joint::BYTES_TO_STORE) {
                    if let Some(next) = next {
                        // SAFETY: this thread has that joint, and holds no other borrow of it.
                        unsafe { joints.live(next.items.as_ref()[lane]) }.prefetch_memory();
                    }
                    // SAFETY: the joint has this lane alone, and one thread has the batch.
                    let joint = unsafe { joints.live(id) };
                    joint.load = (
                        DVec3::from(pack.total.linear.lane(lane)) * per_step,
                        DVec3::from(pack.total.angular.lane(lane)) * per_step,
                    );
                    if first_lock > 0 {
                        (DVec3::from(pack.pivot.impulse.lane(lane)) * per_substep)
                            .write_to_slice(&mut joint.lock_forces);
                    }
                    for (force, lock) in joint.lock_forces[first_lock..].iter_mut().zip(locks) {
                        *force = lock.impulse.lane(lane) * per_substep;
                    }
                    for (free, (coordinate, _)) in frees.iter().zip(active.clone()) {
                        let angle = whole_turns(joint, coordinate) + free.row.value.lane(lane);
                        let memory = &mut joint.memory[coordinate];
                        memory.angle = if angle.is_finite() { angle } else { memory.angle };
                        memory.efforts =
                            free.impulses.each_ref().map(|it| it.lane(lane) * per_substep);
                        memory.mean_efforts =
                            free.totals.each_ref().map(|it| it.lane(lane) * per_step);
                    }
                }
            }
        },
    );
}
