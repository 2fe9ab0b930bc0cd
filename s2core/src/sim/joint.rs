//! Joints: Constraints between two bodies, and what acts on their coordinates.

use super::body::{Bodies, BodyId, Twist};
use super::link::Class;
use super::settings::ARRIVED_SPEED;
use crate::constraint::{Ends, JointKind, MAX_LOCKS};
use glam::DVec3;
use s2math::Pose;
use std::f64::consts::TAU;

/// A joint of a [`Simulation`](super::Simulation).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointId(pub u32);

/// An effort on a coordinate q: `feed_forward + stiffness·(position − q) + damping·(velocity − q̇)`,
/// held within `±cap`. It is stable at any gain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drive {
    /// In N/m or N·m/rad.
    pub stiffness: f64,
    /// In N·s/m or N·m·s/rad. Infinity holds the velocity exactly, as far as the cap allows.
    pub damping: f64,
    /// In metres or radians.
    pub position: f64,
    /// In m/s or rad/s.
    pub velocity: f64,
    /// In N or N·m.
    pub feed_forward: f64,
    /// In N or N·m; may be infinite.
    pub cap: f64,
}

impl Default for Drive {
    fn default() -> Self {
        Self {
            stiffness: 0.0,
            damping: 0.0,
            position: 0.0,
            velocity: 0.0,
            feed_forward: 0.0,
            cap: f64::INFINITY,
        }
    }
}

/// What acts on one coordinate of a joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axis {
    /// The least and greatest position. They may be infinite, or equal.
    pub limits: Option<[f64; 2]>,
    /// A passive drive.
    pub spring: Option<Drive>,
    /// An active one, which keeps its bodies awake while it asks for a velocity.
    pub motor: Option<Drive>,
    /// The effort of dry friction, in N or N·m.
    pub friction: f64,
}

/// The spring, the motor and friction.
pub(crate) const DRIVES: usize = 3;
/// The drives, and then the limits, which are solved last so that they win.
pub(crate) const ROLES: usize = DRIVES + 1;

impl Axis {
    pub(crate) fn drive(&self, role: usize) -> Option<Drive> {
        let friction = || Drive { damping: f64::INFINITY, cap: self.friction, ..Drive::default() };
        match role {
            0 => self.spring,
            1 => self.motor,
            _ => (self.friction > 0.0).then(friction),
        }
    }

    /// The greater of its spring's and its servo's.
    pub(crate) fn stiffness(&self) -> f64 {
        let drives = [self.spring, self.motor].into_iter().flatten();
        drives.filter(|it| it.damping.is_finite()).map(|it| it.stiffness).fold(0.0, f64::max)
    }

    /// A bit for each role in use.
    fn roles(&self) -> u16 {
        let drives = (0..DRIVES).map(|role| u16::from(self.drive(role).is_some()) << role);
        drives.sum::<u16>() | u16::from(self.limits.is_some()) << DRIVES
    }
}

/// Where a joint is fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointEnd {
    /// None for the world.
    pub body: Option<BodyId>,
    /// In that body's frame.
    pub frame: Pose,
}

/// All of a joint but its state.
#[derive(Clone, Debug, PartialEq)]
pub struct JointDef {
    /// Its Constraint.
    pub kind: JointKind,
    /// A and B, on different bodies.
    pub ends: [JointEnd; 2],
    /// By coordinate. Those past the end are free, and a simulation drops such ones.
    pub axes: Vec<Axis>,
    /// Whether the two bodies still collide.
    pub collide: bool,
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
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AxisMemory {
    /// For a coordinate that winds, the angle with its whole turns.
    pub angle: f64,
    /// By role, in the last substep: where the next step starts from.
    pub efforts: [f64; ROLES],
    pub mean_efforts: [f64; ROLES],
}

/// The forces that a joint's next step starts from, and those reported of its last.
///
/// They are along its own rows, which depend on where its frames are in the world and not on the
/// bodies that carry them. So they suit the same joint on other bodies.
#[derive(Clone, Debug)]
pub struct JointForces {
    pub(crate) locks: [f64; MAX_LOCKS],
    pub(crate) load: (DVec3, DVec3),
    pub(crate) memory: Vec<AxisMemory>,
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub def: JointDef,
    pub link: u32,
    /// In the last substep: where the next step starts from.
    pub lock_forces: [f64; MAX_LOCKS],
    /// On B, and about its frame's origin: means over the last step.
    pub load: (DVec3, DVec3),
    /// One for each of `def.axes`.
    pub memory: Vec<AxisMemory>,
}

impl Joint {
    pub fn new(def: JointDef) -> Self {
        let (load, memory) = Default::default();
        let mut joint = Self { def, link: 0, lock_forces: [0.0; MAX_LOCKS], load, memory };
        joint.trim_axes();
        // A copy, so that the long vector is freed whole and its place is used again.
        joint.def.axes = joint.def.axes.to_vec();
        joint.memory.shrink_to_fit();
        joint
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
        let (coordinates, axes) = (self.def.kind.coordinates(), &mut self.def.axes);
        let is_needed = |&index: &usize| {
            coordinates[index].winds || axes.get(index).is_some_and(|axis| axis.roles() != 0)
        };
        let needed = (0..coordinates.len()).rfind(is_needed).map_or(0, |last| last + 1);
        axes.resize(needed, Axis::default());
        self.memory.resize(needed, AxisMemory::default());
    }

    pub fn class(&self) -> Class {
        let roles = self.def.axes.iter().enumerate().map(|(at, axis)| axis.roles() << (ROLES * at));
        Class::Joint { kind: self.def.kind, roles: roles.sum() }
    }

    /// Whether a motor asks for a velocity, or a drive is still creeping towards its target.
    pub fn is_running(&self, bodies: &Bodies) -> bool {
        self.def.axes.iter().enumerate().any(|(coordinate, axis)| {
            let pulls = [axis.spring, axis.motor].iter().flatten().any(|it| it.stiffness > 0.0);
            axis.motor.is_some_and(|motor| motor.velocity != 0.0)
                || (pulls && self.read(coordinate, bodies).velocity.abs() > ARRIVED_SPEED)
        })
    }

    /// Drops the forces that the next step would start from.
    pub fn forget_forces(&mut self) {
        (self.lock_forces, self.load) = Default::default();
        self.memory
            .iter_mut()
            .for_each(|it| *it = AxisMemory { angle: it.angle, ..Default::default() });
    }

    /// Reads a coordinate off the bodies as they are now.
    pub fn read(&self, coordinate: usize, bodies: &Bodies) -> CoordinateState {
        let ends = self.def.ends.map(|end| end.body.map(|body| &bodies[body.0]));
        let poses = ends.map(|body| body.map_or(Pose::IDENTITY, |body| body.pose));
        let twists = ends.map(|body| body.map_or(Twist::ZERO, |body| body.twist).to_lanes());
        let frames = self.def.ends.map(|end| end.frame);
        let row = self.def.kind.coordinate(Ends::from_poses(poses, frames), coordinate);
        let memory = self.memory.get(coordinate).copied().unwrap_or_default();
        let winds = self.def.kind.coordinates()[coordinate].winds;
        let turns = if winds { ((memory.angle - row.value) / TAU).round() } else { 0.0 };
        let [spring_effort, motor_effort, friction_effort, limit_effort] = memory.mean_efforts;
        CoordinateState {
            position: row.value + turns * TAU,
            velocity: row.rate(&twists),
            limit_effort,
            spring_effort,
            motor_effort,
            friction_effort,
        }
    }
}
