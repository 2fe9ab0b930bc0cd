//! What a step reports, and the hook through which a caller steers its contacts.

use super::body::BodyId;
use super::collider::{Colliders, Owner};
use super::pair::{Pair, Purpose};
use glam::DVec3;
use s2utils::{CloneInPlace, Codec, Key};

/// What happened. For one pair of colliders, beginnings and ends alternate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
#[allow(missing_docs)]
pub enum EventKind {
    ContactBegan,
    ContactEnded,
    SensorEntered,
    SensorExited,
}

/// Something that happened to two colliders. All past `owners` is zero but in a `ContactBegan`.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// A and B; a sensor is A.
    pub owners: [Owner; 2],
    /// The triangle or child of each.
    pub pieces: [u32; 2],
    /// In the world.
    pub point: DVec3,
    /// From A to B.
    pub normal: DVec3,
    /// Along the normal, before the impact, in m/s.
    pub approach_speed: f64,
}

impl Event {
    /// The event that says the opposite of the pair's last.
    pub(crate) fn toggling(pair: &Pair, colliders: &Colliders) -> Self {
        let mut owners = pair.colliders.map(|collider| colliders[collider].def.owner);
        let kinds = match pair.purpose {
            Purpose::Contact { .. } => [EventKind::ContactBegan, EventKind::ContactEnded],
            Purpose::Sensor { sensor } => {
                owners.swap(0, sensor.into());
                [EventKind::SensorEntered, EventKind::SensorExited]
            }
        };
        let (kind, zero) = (kinds[usize::from(pair.is_announced)], DVec3::ZERO);
        Self { kind, owners, pieces: [0; 2], point: zero, normal: zero, approach_speed: 0.0 }
    }
}

/// The events of the last step, and those that edits have made for the next.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Events {
    pub published: Vec<Event>,
    pub pending: Vec<Event>,
}

/// The bodies that the last step moved, and those that it couldn't.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Movers {
    /// Each with its Object.
    pub moved: Vec<(BodyId, Key)>,
    pub faults: Vec<BodyId>,
    /// Links that must go back by so much, but whose base can't follow.
    pub strays: Vec<(BodyId, DVec3)>,
}

/// A manifold, as a [`ContactHook`] sees it. Changes that are not finite, or negative, are ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactEdit {
    /// From A to B.
    pub normal: DVec3,
    /// The centre, in the world.
    pub point: DVec3,
    /// The least gap; negative in overlap.
    pub separation: f64,
    /// Of B relative to A, at the centre.
    pub relative_velocity: DVec3,
    /// The triangle or child of each.
    pub pieces: [u32; 2],
    /// Clear it to drop the manifold for this step.
    pub enabled: bool,
    /// The pair's coefficient.
    pub friction: f64,
    /// The pair's coefficient.
    pub restitution: f64,
    /// Of B's surface relative to A's, beyond the bodies' own motion, in world axes.
    pub surface_velocity: DVec3,
}

/// Steers the contacts of colliders that ask for it. It is called at each detection, from any thread.
pub trait ContactHook: Sync {
    /// Whether the two collide in this step.
    fn keeps_pair(&self, owners: &[Owner; 2]) -> bool;

    /// Changes one of their manifolds.
    fn adjust(&self, owners: &[Owner; 2], contact: &mut ContactEdit);
}
