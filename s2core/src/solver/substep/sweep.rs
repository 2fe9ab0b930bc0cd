//! Sweeping over a bundle's links, colour by colour, with a colour's batches in parallel.
//!
//! This is where threads share the velocities and the rows. A [`Layout`] gives each batch storage
//! of its own, and has no dynamic body twice in a colour; no other body is ever written.
#![allow(unsafe_code)]

use super::Env;
use super::bodies::{Placement, Response, Responses, Velocity};
use super::contact_pack::{ContactPack, ExtrasPack, PointRow};
use super::contacts;
use super::drives::FreeRow;
use super::joint_pack::JointPack;
use super::joints::{JointBatch, LockRow};
use super::layout::{Batch, Extent, Head, Layout, Round};
use crate::sim::link::Class;
use crate::step::plan::Edition;
use glam::DVec3;
use s2math::lanes::{Lanes, Quad, Quaternion, Spatial, Symmetric3, Vector3};
use s2math::{hot, wide};
use s2utils::{Disjoint, Stages, prefetch};
use std::mem::offset_of;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Load the links, and apply the last step's forces.
    WarmStart,
    /// Solve, with a bias that closes errors.
    Push,
    /// Catch up with the bodies' motion, and solve without the bias.
    Relax,
    /// Give back the speed that elastic impacts took.
    Bounce,
}

impl Stage {
    fn sweeps<V: Lanes>(self, layout: &Layout<V>) -> usize {
        /// A body that bounces on several contacts at once would gain energy from one sweep.
        const OF_BOUNCES: usize = 8;
        match self {
            Self::Bounce if layout.has_bounces => OF_BOUNCES,
            Self::Bounce => 0,
            _ => 1,
        }
    }
}

/// The three kinds of storage that an [`Extent`] counts.
#[derive(Default)]
pub(super) struct Storage<Packs, Rows, Extras> {
    pub packs: Packs,
    pub rows: Rows,
    pub extras: Extras,
}

pub(super) type Owned<P, R, E> = Storage<Vec<P>, Vec<R>, Vec<E>>;
pub(super) type Borrowed<'a, P, R, E> = Storage<&'a mut [P], &'a mut [R], &'a mut [E]>;
type Shared<'a, P, R, E> = Storage<Disjoint<'a, P>, Disjoint<'a, R>, Disjoint<'a, E>>;

impl<P: Default, R: Default, E: Default> Owned<P, R, E> {
    /// It only grows, and only for a new layout, whose warm start fills all that is used.
    fn grow(&mut self, extent: Extent) {
        fn grow<T: Default>(items: &mut Vec<T>, len: usize) {
            if items.capacity() < len {
                // Freed first: a copy would hold twice the memory, for contents that are stale.
                *items = Vec::new();
                items.reserve_exact(len + len / 4);
            }
            items.resize_with(items.len().max(len), T::default);
        }
        grow(&mut self.packs, extent.packs);
        grow(&mut self.rows, extent.rows);
        grow(&mut self.extras, extent.extras);
    }

    #[inline]
    fn share(&mut self) -> Shared<'_, P, R, E> {
        Storage {
            packs: Disjoint::new(&mut self.packs),
            rows: Disjoint::new(&mut self.rows),
            extras: Disjoint::new(&mut self.extras),
        }
    }

    pub fn of(&self, Range { start, end }: &Range<Extent>) -> Storage<&[P], &[R], &[E]> {
        Storage {
            packs: &self.packs[start.packs..end.packs],
            rows: &self.rows[start.rows..end.rows],
            extras: &self.extras[start.extras..end.extras],
        }
    }
}

impl<P, R, E> Shared<'_, P, R, E> {
    /// # Safety
    /// While the result lives, nothing else may use that range.
    unsafe fn of(&self, Range { start, end }: &Range<Extent>) -> Borrowed<'_, P, R, E> {
        // SAFETY: the caller has the range alone.
        unsafe {
            Storage {
                packs: self.packs.range(start.packs..end.packs),
                rows: self.rows.range(start.rows..end.rows),
                extras: self.extras.range(start.extras..end.extras),
            }
        }
    }
}

/// The links in the solver.
#[derive(Default)]
pub(super) struct Rows<V: Lanes> {
    pub contacts: Owned<ContactPack<V>, PointRow<V>, ExtrasPack<V>>,
    pub joints: Owned<JointPack<V>, LockRow<V>, FreeRow<V>>,
    /// That of the layout which they were last loaded for.
    edition: Edition,
    stages: Stages,
}

/// The velocities and placements of more bodies than this overflow a core's cache.
const VAST: usize = 8192;

struct Field<'a, V: Lanes> {
    /// The first of a slice that is borrowed for the sweep.
    velocities: *mut Velocity<V>,
    responses: &'a [Responses<V>],
    placements: &'a [Placement<V>],
    centres: &'a [DVec3],
    dynamic: usize,
    /// Whether the rows were loaded for this layout before.
    is_reloaded: bool,
    /// Whether the rows are likely to be out of this core's cache.
    is_streamed: bool,
    /// Whether the bodies are too.
    is_vast: bool,
}

// SAFETY: threads reach the velocities only through their own batches.
unsafe impl<V: Lanes> Sync for Field<'_, V> {}

/// A batch's way to its bodies. Only a sweep makes one, for the thread that has the batch.
#[derive(Clone, Copy)]
pub(super) struct BatchBodies<'a, V: Lanes> {
    field: &'a Field<'a, V>,
    /// Its own, and then all that follow them.
    heads: &'a [Head<V>],
}

impl<'a, V: Lanes> BatchBodies<'a, V> {
    #[inline(always)]
    pub fn pack(&self, index: usize) -> PackBodies<'a, V> {
        prefetch(self.heads.as_ptr(), index + 4, 0..size_of::<Head<V>>());
        PackBodies { field: self.field, head: &self.heads[index], later: &self.heads[index + 1..] }
    }
}

/// The two ends of each link of a pack.
#[derive(Clone, Copy)]
pub(super) struct PackBodies<'a, V: Lanes> {
    field: &'a Field<'a, V>,
    head: &'a Head<V>,
    later: &'a [Head<V>],
}

impl<V: Lanes> PackBodies<'_, V> {
    #[inline(always)]
    pub fn item(&self, lane: usize) -> u32 {
        self.head.items.as_ref()[lane]
    }

    /// A quarter of the items of the pack so many ahead. They lie far apart, so it pays to fetch
    /// them early, but so many fetches in one burst would stall.
    #[inline(always)]
    pub fn upcoming(&self, ahead: usize, quarter: usize) -> impl Iterator<Item = u32> {
        let lanes = V::COUNT * quarter / 4..V::COUNT * (quarter + 1) / 4;
        self.later
            .get(ahead - 1)
            .map_or(&[][..], |head| &head.items.as_ref()[lanes])
            .iter()
            .copied()
    }

    /// Whether its storage was loaded for the same links in an earlier step, and no end is still.
    #[inline(always)]
    pub fn is_as_left(&self) -> bool {
        self.field.is_reloaded && self.head.dynamic_lanes == [self.head.lanes; 2]
    }

    /// In the world, at the step's start.
    #[inline(always)]
    pub fn centre(&self, end: usize, lane: usize) -> DVec3 {
        self.field.centres[self.slot(end, lane)]
    }

    /// How many lanes hold a link.
    #[inline(always)]
    pub fn lanes(&self) -> usize {
        usize::from(self.head.lanes).min(V::COUNT)
    }

    /// Starts loading some bytes of each of the next pack's rows of one kind, which follow
    /// this one's. A pack is read out of order, so the processor doesn't foresee that.
    #[inline(always)]
    pub fn fetch_next<T>(&self, rows: &[T], bytes: Range<usize>) {
        if self.field.is_streamed {
            (0..rows.len())
                .for_each(|row| prefetch(rows.as_ptr(), rows.len() + row, bytes.clone()));
        }
    }

    /// Starts loading the velocities of the next pack's bodies.
    #[inline(always)]
    pub fn fetch_next_velocities(&self) {
        self.fetch_next_of(self.field.velocities.cast_const(), 1);
    }

    /// The same for their placements.
    #[inline(always)]
    pub fn fetch_next_placements(&self) {
        self.fetch_next_of(self.field.placements.as_ptr(), offset_of!(Placement<V>, rotation));
    }

    #[inline(always)]
    fn fetch_next_of<T>(&self, all: *const T, bytes: usize) {
        if let Some(Head { slots: [a, b], .. }) = self.later.first().filter(|_| self.field.is_vast)
        {
            for (&a, &b) in a.as_ref().iter().zip(b.as_ref()) {
                prefetch(all, a as usize, 0..bytes);
                prefetch(all, b as usize, 0..bytes);
            }
        }
    }

    #[inline(always)]
    fn slot(&self, end: usize, lane: usize) -> usize {
        self.head.slots[end].as_ref()[lane] as usize
    }

    /// Whether an end stays where it is, and so has no slot of its own.
    #[inline(always)]
    pub fn is_still(&self, end: usize, lane: usize) -> bool {
        self.slot(end, lane) == self.field.dynamic
    }

    /// A body's part of one of the field's slices.
    #[inline(always)]
    fn record<'a, T>(&self, all: &'a [T], end: usize, lane: usize) -> &'a T {
        // SAFETY: each has a record for every slot of the layout, as `sweep` has checked.
        unsafe { all.get_unchecked(self.slot(end, lane)) }
    }

    #[inline(always)]
    fn velocity_of(&self, end: usize, lane: usize) -> *mut Velocity<V> {
        // SAFETY: as in `record`.
        unsafe { self.field.velocities.add(self.slot(end, lane)) }
    }

    #[inline(always)]
    fn vector(&self, quad: impl Fn(usize) -> Quad<V>) -> Vector3<V> {
        Vector3::truncate(V::gather(quad))
    }

    #[inline(always)]
    fn velocity(&self, end: usize) -> Spatial<V> {
        // SAFETY: a dynamic body of this pack is in no other of its colour; no other is written.
        unsafe {
            Spatial {
                linear: self.vector(
                    #[inline(always)]
                    |lane| (*self.velocity_of(end, lane)).linear,
                ),
                angular: self.vector(
                    #[inline(always)]
                    |lane| (*self.velocity_of(end, lane)).angular,
                ),
            }
        }
    }

    #[inline(always)]
    pub fn velocities(&self) -> [Spatial<V>; 2] {
        [hot!(V, { self.velocity(0) }), hot!(V, { self.velocity(1) })]
    }

    #[inline(always)]
    fn set_velocity(&self, end: usize, Spatial { linear, angular }: Spatial<V>) {
        let (slots, &Field { velocities, dynamic, .. }) = (self.head.slots[end], self.field);
        macro_rules! scatter {
            ($half:ident, $choose:ident) => {
                V::scatter(
                    $half.extend($half.z),
                    #[inline(always)]
                    |lane, quad| {
                        let slot = slots.as_ref()[lane] as usize;
                        // SAFETY: the slot is in bounds, as in `record`. A dynamic body is in no
                        // other pack of this colour, and any other's goes to the spare.
                        unsafe { (*$choose(slot, velocities.add(slot))).$half = quad };
                    },
                )
            };
        }
        match self.head.dynamic_lanes[end] {
            0 => {}
            lanes if usize::from(lanes) == V::COUNT => {
                let own = |_: usize, own: *mut Velocity<V>| own;
                scatter!(linear, own);
                scatter!(angular, own);
            }
            _ => {
                let mut spare = Velocity::default();
                let spare = &raw mut spare;
                let choose = |slot: usize, own: *mut Velocity<V>| {
                    std::hint::select_unpredictable(slot < dynamic, own, spare)
                };
                scatter!(linear, choose);
                scatter!(angular, choose);
            }
        }
    }

    #[inline(always)]
    pub fn set_velocities(&self, [a, b]: [Spatial<V>; 2]) {
        hot!(V, { self.set_velocity(0, a) });
        hot!(V, { self.set_velocity(1, b) });
    }

    /// With the inverse moments of each body whose inertia changes as it turns, or else zero.
    #[inline(always)]
    pub fn response_and_moments(&self, end: usize) -> (Response<V>, Vector3<V>) {
        wide!(V, {
            macro_rules! part {
                ($index:literal) => {
                    V::gather(
                        #[inline(always)]
                        |lane| self.record(self.field.responses, end, lane)[$index],
                    )
                };
            }
            let (linear, diagonal, products) = (part!(0), part!(1), part!(2));
            let angular = Symmetric3 {
                diagonal: Vector3::truncate(diagonal),
                products: Vector3::truncate(products),
            };
            let moments = Vector3::new(linear[3], diagonal[3], products[3]);
            (Response { linear: Vector3::truncate(linear), angular }, moments)
        })
    }

    #[inline(always)]
    pub fn shift(&self, end: usize) -> Vector3<V> {
        self.vector(
            #[inline(always)]
            |lane| self.record(self.field.placements, end, lane).shift,
        )
    }

    /// The translation and the summed turn since the step's start.
    #[inline(always)]
    pub fn displacement(&self, end: usize) -> Spatial<V> {
        wide!(V, {
            let angular = self.vector(
                #[inline(always)]
                |lane| self.record(self.field.placements, end, lane).turn,
            );
            Spatial { linear: self.shift(end), angular }
        })
    }

    #[inline(always)]
    pub fn rotation(&self, end: usize) -> Quaternion<V> {
        wide!(V, {
            Quaternion::from_array(V::gather(
                #[inline(always)]
                |lane| self.record(self.field.placements, end, lane).rotation,
            ))
        })
    }
}

fn sweep<V: Lanes>(
    stage: Stage,
    env: &Env<'_>,
    layout: &Layout<V>,
    (responses, placements, centres): (&[Responses<V>], &[Placement<V>], &[DVec3]),
    velocities: &mut [Velocity<V>],
    rows: &mut Rows<V>,
) {
    // Every slot in a layout's heads is an index into its bodies.
    assert!([velocities.len(), responses.len(), placements.len()] == [layout.bodies.len(); 3]);
    let (velocities, dynamic) = (velocities.as_mut_ptr(), layout.dynamic);
    let is_streamed = env.bundle.is_large || stage == Stage::WarmStart;
    let is_vast = dynamic > VAST;
    let is_reloaded = stage == Stage::WarmStart
        && std::mem::replace(&mut rows.edition, layout.edition) == layout.edition;
    let field = &Field {
        velocities,
        responses,
        placements,
        centres,
        dynamic,
        is_reloaded,
        is_streamed,
        is_vast,
    };
    if stage == Stage::WarmStart {
        rows.contacts.grow(layout.contacts);
        rows.joints.grow(layout.joints);
    }
    let (contacts, joints) = (rows.contacts.share(), rows.joints.share());
    let solve = |batch: &Batch| {
        // Made in each arm: a copy of what has just been written field by field stalls.
        let bodies = || BatchBodies { field, heads: layout.heads_from(batch) };
        match batch.class {
            Class::Contact(class) => {
                // SAFETY: the batch's storage is its own, and one thread has the batch.
                contacts::solve(stage, env, class, bodies(), unsafe {
                    contacts.of(&batch.storage)
                });
            }
            Class::Joint { kind, roles } => {
                // SAFETY: as above.
                let storage = unsafe { joints.of(&batch.storage) };
                kind.visit(JointBatch { stage, env, roles, bodies: bodies(), storage });
            }
            Class::Exact | Class::Bond => unreachable!("a layout has none"),
        }
    };
    if !layout.is_shared {
        return layout.batches.iter().for_each(solve);
    }
    env.problem.pool.for_each_stage(
        &mut rows.stages,
        &layout.rounds,
        Round::tasks,
        |round, task| {
            layout.batches[round.task(task)].iter().for_each(solve);
        },
    );
}

pub(super) fn warm_start<V: Lanes>(
    env: &Env<'_>,
    layout: &Layout<V>,
    responses: &[Responses<V>],
    placements: &[Placement<V>],
    centres: &[DVec3],
    velocities: &mut [Velocity<V>],
    rows: &mut Rows<V>,
) {
    sweep(Stage::WarmStart, env, layout, (responses, placements, centres), velocities, rows);
}

macro_rules! stage {
    ($block:ident, $stage:expr) => {
        pub(super) fn $block<V: Lanes>(
            env: &Env<'_>,
            layout: &Layout<V>,
            responses: &[Responses<V>],
            placements: &[Placement<V>],
            velocities: &mut [Velocity<V>],
            rows: &mut Rows<V>,
        ) {
            for _ in 0..$stage.sweeps(layout) {
                sweep($stage, env, layout, (responses, placements, &[]), velocities, rows);
            }
        }
    };
}

stage!(push, Stage::Push);
stage!(relax, Stage::Relax);
stage!(bounce, Stage::Bounce);
