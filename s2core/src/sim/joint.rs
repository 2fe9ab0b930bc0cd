//! Joints: Constraints between bodies.

pub(crate) use super::axis::{DRIVES, MOTOR, ROLES};
use super::body::{Bodies, BodyId, Twist};
use super::link::Class;
use super::settings::{ARRIVED_SPEED, Settings};
use super::{Axis, Elasticity};
use crate::constraint::{Law, MAX_LOCKS, Rows};
use crate::model::PartState;
use glam::DVec3;
use s2math::Pose;
use s2utils::{CloneInPlace, Codec};
use smallvec::SmallVec;
use std::f64::consts::TAU;
use std::mem::offset_of;
use std::ops::Range;

/// A joint of a [`Simulation`](super::Simulation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Codec)]
pub struct JointId(pub u32);

/// Where a joint is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct JointEnd {
    /// None for the world.
    pub body: Option<BodyId>,
    /// In that body's frame.
    pub frame: Pose,
}

/// Springs and dampers in place of a joint's locks and limits. Each array has a number for the
/// rows that push, in N/m or N·s/m, and one for those that only turn, in N·m/rad or N·m·s/rad.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Softness {
    /// Infinity leaves such rows rigid.
    pub stiffness: [f64; 2],
    /// Finite.
    pub damping: [f64; 2],
}

/// All of a joint but its state.
#[derive(CloneInPlace, Debug, Codec)]
#[repr(C)]
pub struct JointDef {
    /// By coordinate. Those past the end are free, and a simulation drops such ones.
    pub axes: Vec<Axis>,
    /// Its Constraint.
    pub law: Law,
    /// A and B.
    pub ends: [JointEnd; 2],
    /// Those after the first two. Of all the ends, two at least are on different bodies.
    pub more_ends: Box<[JointEnd]>,
    /// None if it is rigid.
    pub softness: Option<Box<Softness>>,
    /// Only of a ball joint that has a softness.
    pub elasticity: Option<Box<Elasticity>>,
    /// The speed at which a ball joint's centre moves along A's X through a step, in m/s.
    pub feed: f64,
    /// Whether the bodies of A and B still collide.
    pub collide: bool,
    /// Whether its coordinates are all that moves B's body relative to A's, as in a reduced Model,
    /// so that its locks need no rows. Its law then has [elements](Law::elements), and such joints
    /// make a forest in which each B is dynamic and free of locks. B's body may have no mass, or no
    /// inertia, if every coordinate moves some. The caller keeps the poses and velocities such as
    /// the joint allows; if they are not, the next step puts B where its coordinates say.
    pub absorbed: bool,
}

impl JointDef {
    /// A rigid joint on which nothing acts, between bodies that collide.
    pub fn new(law: Law, ends: [JointEnd; 2]) -> Self {
        let (more_ends, axes, softness, elasticity, feed) = Default::default();
        Self {
            law,
            ends,
            more_ends,
            axes,
            softness,
            elasticity,
            feed,
            collide: true,
            absorbed: false,
        }
    }

    /// Every end, in order.
    pub fn all_ends(&self) -> impl Iterator<Item = &JointEnd> + Clone {
        self.ends.iter().chain(&self.more_ends)
    }
}

/// A reading of one coordinate. Efforts are means over the last step, positive along it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CoordinateState {
    /// In metres or radians.
    pub position: f64,
    /// In m/s or rad/s.
    pub velocity: f64,
    /// In N or N·m.
    pub limit_effort: f64,
    /// In N or N·m.
    pub spring_effort: f64,
    /// In N or N·m.
    pub motor_effort: f64,
    /// In N or N·m.
    pub friction_effort: f64,
}

/// What the solver leaves of a coordinate.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub(crate) struct AxisMemory {
    /// For a coordinate that winds, the angle with its whole turns.
    pub angle: f64,
    /// By role, in the last substep: where the next step starts from.
    pub efforts: [f64; ROLES],
    pub mean_efforts: [f64; ROLES],
    /// By drive, how far the position-based Solver has left it behind the velocity that it holds.
    pub lags: [f32; DRIVES],
}

/// The forces that a joint's next step starts from, and those reported of its last.
///
/// They are along its own rows, which depend on where its frames are in the world and not on the
/// bodies that carry them. So they suit the same joint on other bodies.
#[derive(Clone, Debug)]
pub struct JointForces {
    pub(crate) locks: [f64; MAX_LOCKS],
    pub(crate) mean_locks: [f64; MAX_LOCKS],
    pub(crate) load: (DVec3, DVec3),
    pub(crate) memory: Vec<AxisMemory>,
}

/// Ordered so that a Solver uses one short run of bytes.
#[derive(CloneInPlace, Debug, Codec)]
#[repr(C)]
pub(crate) struct Joint {
    /// On B, and about its frame's origin: means over the last step.
    pub load: (DVec3, DVec3),
    /// In the last substep: where the next step starts from.
    pub lock_forces: [f64; MAX_LOCKS],
    /// One for each of `def.axes`.
    pub memory: Vec<AxisMemory>,
    pub def: JointDef,
    /// The first of its chain: one from its first dynamic body to each other body.
    pub link: u32,
    /// Whether nothing acts on any coordinate.
    pub is_idle: bool,
    pub related: Option<Box<Related>>,
}

/// What is kept of a [`Relation`](super::Relation) alone.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Related {
    pub memory: Vec<f64>,
    /// Over the last step.
    pub mean_lock_forces: [f64; MAX_LOCKS],
}

impl Joint {
    // What is worth fetching early for the iterative Solver.
    pub const BYTES_TO_LOAD: Range<usize> =
        offset_of!(Self, lock_forces)..offset_of!(Self, def.more_ends);
    pub const BYTES_TO_RELOAD: Range<usize> =
        offset_of!(Self, lock_forces)..offset_of!(Self, def.ends);
    pub const BYTES_TO_STORE: Range<usize> = 0..offset_of!(Self, def.ends);

    pub fn new(def: JointDef, bodies: &Bodies) -> Self {
        let (load, memory, related) = Default::default();
        let mut joint = Self {
            def,
            link: 0,
            is_idle: true,
            lock_forces: [0.0; MAX_LOCKS],
            load,
            memory,
            related,
        };
        if let Law::Relation(relation) = &joint.def.law {
            let poses: Vec<_> = joint.end_states(bodies).map(|state| state.pose).collect();
            joint.related = Some(Box::new(Related {
                memory: relation.first_memory(&poses),
                ..Related::default()
            }));
        }
        joint.trim_axes();
        // A copy, so that the long vector is freed whole and its place is used again.
        joint.def.axes = joint.def.axes.to_vec();
        joint.memory.shrink_to_fit();
        joint
    }

    /// Starts loading what it keeps for each coordinate. Drives are most of that.
    #[inline]
    pub fn prefetch_axes(&self, has_drives: bool) {
        let used = if has_drives { size_of::<Axis>() } else { offset_of!(Axis, spring) };
        for coordinate in 0..self.def.axes.len() {
            s2utils::prefetch(self.def.axes.as_ptr(), coordinate, 0..used);
        }
        self.prefetch_memory();
    }

    #[inline]
    pub fn prefetch_memory(&self) {
        s2utils::prefetch(self.memory.as_ptr(), 0, 0..size_of_val(&self.memory[..]));
    }

    pub fn set_axis(&mut self, coordinate: usize, axis: Axis) {
        self.def.axes.resize(self.def.axes.len().max(coordinate + 1), Axis::default());
        self.def.axes[coordinate] = axis;
        self.trim_axes();
        if let Some(memory) = self.memory.get_mut(coordinate) {
            for role in (0..ROLES).filter(|role| axis.roles() >> role & 1 == 0) {
                (memory.efforts[role], memory.mean_efforts[role]) = (0.0, 0.0);
            }
        }
    }

    /// Keeps the axes up to the last that the solver has work for.
    fn trim_axes(&mut self) {
        let (coordinates, axes) = (self.def.law.coordinates(), &mut self.def.axes);
        let is_needed = |&index: &usize| {
            coordinates[index].winds || axes.get(index).is_some_and(|axis| *axis != Axis::default())
        };
        let needed = (0..coordinates.len()).rfind(is_needed).map_or(0, |last| last + 1);
        axes.resize(needed, Axis::default());
        self.is_idle = axes.iter().all(|axis| *axis == Axis::default());
        self.memory.resize(needed, AxisMemory::default());
    }

    pub fn class(&self) -> Class {
        let JointDef { law, axes, softness, absorbed, feed, .. } = &self.def;
        let is_plain =
            !absorbed && softness.is_none() && *feed == 0.0 && !axes.iter().any(Axis::is_exacting);
        let Some(kind) = law.kind().filter(|_| is_plain) else { return Class::Exact };
        let roles = axes.iter().enumerate().map(|(at, axis)| axis.roles() << (ROLES * at));
        Class::Joint { kind, roles: roles.sum() }
    }

    /// Whether a motor or a prescription asks for a velocity, or a drive is still creeping towards its target.
    pub fn is_running(&self, bodies: &Bodies, settings: &Settings) -> bool {
        self.def.axes.iter().enumerate().any(|(coordinate, axis)| {
            let pulls = [axis.spring, axis.active()].iter().flatten().any(|it| it.stiffness > 0.0);
            axis.active().is_some_and(|motor| motor.velocity != 0.0)
                || axis.prescription.is_some_and(|it| it.velocities != [0.0; 2])
                || ((pulls || axis.prescription.is_some())
                    && self.read(coordinate, bodies).velocity.abs()
                        > ARRIVED_SPEED
                            * settings.unit(self.def.law.coordinates()[coordinate].angular))
        })
    }

    /// Drops the forces that the next step would start from.
    pub fn forget_forces(&mut self) {
        (self.lock_forces, self.load) = Default::default();
        self.related.iter_mut().for_each(|it| it.mean_lock_forces = Default::default());
        self.memory
            .iter_mut()
            .for_each(|it| *it = AxisMemory { angle: it.angle, ..Default::default() });
    }

    /// Takes a Solver's result but for the efforts: the mean load, the positions of the coordinates,
    /// and what its Relation remembers.
    pub fn finish_step(&mut self, load: Twist, positions: [f64; MAX_LOCKS], memory: &[f64]) {
        self.forget_forces();
        self.load = (load.linear, load.angular);
        for (memory, value) in self.memory.iter_mut().zip(positions) {
            memory.angle = if value.is_finite() { value } else { memory.angle };
        }
        for related in self.related.iter_mut().filter(|_| memory.iter().all(|it| it.is_finite())) {
            related.memory.copy_from_slice(memory);
        }
    }

    /// Adds a row's effort in the last substep, and its mean. Only a coordinate's has a role.
    pub fn add_efforts(&mut self, row: usize, role: Option<usize>, [last, mean]: [f64; 2]) {
        match (row.checked_sub(self.def.law.locks()), role) {
            (None, _) => {
                self.lock_forces[row] = last;
                self.related.iter_mut().for_each(|it| it.mean_lock_forces[row] = mean);
            }
            (Some(coordinate), Some(role)) => {
                self.memory[coordinate].efforts[role] += last;
                self.memory[coordinate].mean_efforts[role] += mean;
            }
            (Some(_), None) => {}
        }
    }

    /// Each number that is a mean over the last step.
    pub fn means(&mut self) -> impl Iterator<Item = &mut f64> {
        let load =
            [&mut self.load.0, &mut self.load.1].into_iter().flat_map(AsMut::<[f64; 3]>::as_mut);
        let efforts = self.memory.iter_mut().flat_map(|it| &mut it.mean_efforts);
        load.chain(efforts).chain(self.related.iter_mut().flat_map(|it| &mut it.mean_lock_forces))
    }

    /// Whether the position-based Solver can't take it.
    pub fn needs_direct_solver(&self) -> bool {
        self.def.absorbed || self.def.axes.iter().any(|axis| axis.armature > 0.0)
    }

    fn end_states(&self, bodies: &Bodies) -> impl Iterator<Item = PartState> {
        self.def.all_ends().map(|end| {
            let body = end.body.map(|body| &bodies[body.0]);
            let state = body.map(|body| PartState { pose: body.pose, twist: body.twist });
            state.unwrap_or_default().carrying(&end.frame)
        })
    }

    /// A copy of what its Relation remembers.
    pub fn relation_memory(&self) -> SmallVec<[f64; 8]> {
        self.related.iter().flat_map(|it| &it.memory).copied().collect()
    }

    /// Its locks and its first few coordinates, for the bodies as they are now.
    pub fn rows(&self, coordinates: usize, bodies: &Bodies) -> Rows {
        let poses: SmallVec<[Pose; 8]> = self.end_states(bodies).map(|state| state.pose).collect();
        let mut rows = Rows::default();
        self.def.law.write(&poses, coordinates, &mut self.relation_memory(), &mut rows);
        rows
    }

    /// Reads a coordinate off the bodies as they are now.
    pub fn read(&self, coordinate: usize, bodies: &Bodies) -> CoordinateState {
        let (rows, row) = (self.rows(coordinate + 1, bodies), self.def.law.locks() + coordinate);
        let memory = self.memory.get(coordinate).copied().unwrap_or_default();
        let winds = self.def.law.coordinates()[coordinate].winds;
        let turns = if winds { ((memory.angle - rows.value(row)) / TAU).round() } else { 0.0 };

        let [spring_effort, motor_effort, friction_effort, limit_effort] = memory.mean_efforts;
        CoordinateState {
            position: rows.value(row) + turns * TAU,
            velocity: rows.rate(row, self.end_states(bodies).map(|state| state.twist)),
            limit_effort,
            spring_effort,
            motor_effort,
            friction_effort,
        }
    }
}
