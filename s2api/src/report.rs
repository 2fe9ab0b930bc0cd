//! Contacts, events and breaks, as plain values.

use crate::handle::Lineage;
use crate::{ConstraintHandle, ObjectHandle, PartHandle, ShapeHandle};
use glam::DVec3;
use s2core::sim::{self, ContactReport, Owner};
use s2core::universe;
use smallvec::SmallVec;

/// Which shape a hit, a contact or an event is about. It is filled in even if that has since been
/// removed, and its handles are stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Identity {
    /// The Object.
    pub object: ObjectHandle,
    /// The part of that.
    pub part: PartHandle,
    /// The shape on that.
    pub shape: ShapeHandle,
    /// The triangle of a mesh or height field, or the child of a compound. It is 0 for other
    /// shapes, and where the whole shape is meant.
    pub piece: u32,
    /// The number attached to the [shape](crate::Shape::user_data), and not that of its Object.
    pub user_data: u64,
}

impl Identity {
    #[inline]
    pub(crate) fn new(lineage: Lineage, owner: &Owner, piece: u32) -> Self {
        Self {
            object: ObjectHandle { lineage, key: owner.object },
            part: PartHandle { lineage, key: owner.part },
            shape: ShapeHandle { lineage, key: owner.shape },
            piece,
            user_data: owner.user_data,
        }
    }

    pub(crate) fn pair(lineage: Lineage, owners: &[Owner; 2], pieces: [u32; 2]) -> [Self; 2] {
        [0, 1].map(|side| Self::new(lineage, &owners[side], pieces[side]))
    }
}

/// What happened between two shapes. Each beginning is followed by one end, also if a shape is
/// removed or disabled. Sleeping, waking and switching Model send nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// They touched, and one of them asks for [contact events](crate::Shape::contact_events).
    ContactBegan,
    /// They parted again.
    ContactEnded,
    /// The second began to overlap the first, which is a [sensor](crate::Role::Sensor).
    SensorEntered,
    /// It left again.
    SensorExited,
}

/// Something that happened in a step.
///
/// Only [`ContactBegan`](EventKind::ContactBegan) has a point, a normal, a speed and the
/// [pieces](Identity::piece) of its shapes. In other kinds they are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What it was.
    pub kind: EventKind,
    /// Between which shapes. A sensor comes first.
    pub shapes: [Identity; 2],
    /// Where in the world a contact began, in metres.
    pub point: DVec3,
    /// The unit normal there, from the first shape to the second.
    pub normal: DVec3,
    /// How fast they closed along it, in m/s.
    pub approach_speed: f64,
}

impl Event {
    pub(crate) fn lift(lineage: Lineage, event: &sim::Event) -> Self {
        Self {
            kind: EventKind::lift(event.kind),
            shapes: Identity::pair(lineage, &event.owners, event.pieces),
            point: event.point,
            normal: event.normal,
            approach_speed: event.approach_speed,
        }
    }
}

/// A Constraint gave way, under more than it [bears](crate::Constraint::breaks_at).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Break {
    /// Which. It keeps its handle until it is removed.
    pub constraint: ConstraintHandle,
    /// The number attached to it.
    pub user_data: u64,
    /// The [time](crate::Universe::time) at the end of the last step through which it held.
    pub time: f64,
    /// Its [force](crate::ConstraintRef::force) in that step.
    pub force: DVec3,
    /// Its [torque](crate::ConstraintRef::torque) in that step.
    pub torque: DVec3,
}

impl Break {
    pub(crate) fn lift(lineage: Lineage, broken: &universe::Break) -> Self {
        let universe::Break { joint, user_data, time, load: (force, torque) } = *broken;
        Self {
            constraint: ConstraintHandle { lineage, key: joint },
            user_data,
            time,
            force,
            torque,
        }
    }
}

/// A patch over which two shapes touch. Forces are means over the last step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The two shapes.
    pub shapes: [Identity; 2],
    /// Of unit length, from the first shape to the second, in world axes.
    pub normal: DVec3,
    /// On the second shape, with friction, in newtons along world axes. The first gets the opposite.
    pub force: DVec3,
    points: SmallVec<[ContactPoint; 4]>,
}

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// In the world, midway between the two surfaces.
    pub position: DVec3,
    /// The gap along the normal, in metres. Negative where they overlap.
    pub separation: f64,
    /// Its share of the force along the normal, in newtons.
    pub normal_force: f64,
}

impl Contact {
    pub(crate) fn lift(lineage: Lineage, report: &ContactReport) -> Self {
        let points = report.points.iter().map(|point| ContactPoint {
            position: point.position,
            separation: point.separation,
            normal_force: point.normal_force,
        });
        let shapes = Identity::pair(lineage, &report.owners, report.pieces);
        Self { shapes, normal: report.normal, force: report.force, points: points.collect() }
    }

    /// The points that stand for the patch.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points
    }
}
